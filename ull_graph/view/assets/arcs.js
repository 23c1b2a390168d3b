// Arc diagrams of example sentences. The browser draws them because only it knows how wide the words are.

const ruler = document.createElement("canvas").getContext("2d");

function measure(text, size, family) {
  ruler.font = `600 ${size}px ${getComputedStyle(document.documentElement).getPropertyValue(family)}`;
  return ruler.measureText(text).width;
}

function arcDiagram([tokens, tags, links, focus]) {
  const LEVEL = 21;
  const words = ["wall", ...tokens].map((text, position) => {
    const category = position ? categories[tags[position - 1]] : wall;
    const name = position && category ? category.name : "";
    const width = Math.max(measure(text, 17, "--serif"), measure(name, 10, "--mono"));
    return { text, category, name, width, position, arriving: [], leaving: [] };
  });

  const heights = words.map(() => 0);
  const arcs = links.toSorted((a, b) => a[1] - a[0] - (b[1] - b[0])).map(([left, right, label]) => {
    const arc = { left, right, label, level: Math.max(...heights.slice(left, right)) + 1 };
    heights.fill(arc.level, left, right);
    words[left].leaving.unshift(arc);
    words[right].arriving.push(arc);
    return arc;
  });

  const floor = LEVEL * Math.max(...heights) + 14;
  const shown = words.slice(words[0].leaving.length ? 0 : 1);
  let free = 8;
  for (const word of shown) {
    const feet = [...word.arriving, ...word.leaving];
    const offset = (arc) => 5 * (feet.indexOf(arc) - (feet.length - 1) / 2);
    const needs = word.arriving.map((arc) => arc.from + measure(arc.label, 10, "--mono") + 18 - offset(arc));
    word.x = Math.max(free + word.width / 2, ...needs);
    for (const arc of word.arriving) arc.to = word.x + offset(arc);
    for (const arc of word.leaving) arc.from = word.x + offset(arc);
    free = word.x + word.width / 2 + 20;
  }

  const drawArc = ({ left, right, label, level, from, to }) => {
    const top = floor - LEVEL * level;
    const partner = left === focus ? words[right] : right === focus ? words[left] : undefined;
    return svg("g", { class: partner ? "arc own tinted" : "arc", style: partner && tint(partner.category) },
      svg("path", { d: `M${from} ${floor}V${top + 10}q0 -10 10 -10H${to - 10}q10 0 10 10V${floor}` }),
      svg("text", { x: (from + to) / 2, y: top - 4 }, label));
  };
  const drawWord = ({ text, category, name, width, position, x }) =>
    svg("a", { class: position ? "token tinted" : "token tinted wall", style: tint(category),
      href: category && address(category, position ? text : undefined) },
      position === focus && svg("rect", { x: x - width / 2 - 5, y: floor + 2, width: width + 10, height: 23, rx: 5 }),
      svg("text", { x, y: floor + 19 }, text),
      svg("text", { x, y: floor + 37, class: "tag" }, name));
  const [width, height] = [Math.ceil(free - 12), floor + 43];
  return html("figure", { style: `--width:${width}px` },
    svg("svg", { width, height, viewBox: `0 0 ${width} ${height}`, role: "group", "aria-label": tokens.join(" "),
      style: `min-width:${0.7 * width}px` }, arcs.map(drawArc), shown.map(drawWord)));
}
