// The tree. Only leaves and folded branches take a row, and forks share a gutter of fixed width, so depth costs
// no room. Only the rows in sight exist in the document.

const dendrogram = (() => {
  const ROW = 26;
  const MARGIN = 12;
  const [viewport, canvas, rowList, lines] = ["tree", "canvas", "rows", "lines"].map((id) => document.getElementById(id));
  const unfolded = new Set();
  let visible = [];
  let rows = [];
  let gutter = 0;
  let selected;
  let word;

  function layOut() {
    const seen = new Set();
    for (const category of categories) {
      if (!category.parent || (seen.has(category.parent) && unfolded.has(category.parent))) seen.add(category);
    }
    visible = [...seen];
    rows = visible.filter((category) => !unfolded.has(category));
    rows.forEach((row, k) => Object.assign(row, { y: (k + 0.5) * ROW, height: 0, span: 1 }));
    const forks = visible.filter((category) => unfolded.has(category)).reverse();
    for (const fork of forks) {
      fork.y = (fork.children[0].y + fork.children.at(-1).y) / 2;
      fork.height = 1 + fork.children.reduce((most, child) => Math.max(most, child.height), 0);
      fork.span = fork.children.reduce((sum, child) => sum + child.span, 0);
    }
    const tallest = forks.reduce((most, fork) => Math.max(most, fork.height), 0);
    const width = Math.min(16 * tallest, 0.34 * viewport.clientWidth);
    // Height alone would squeeze the small branches of a very deep tree against the rows.
    const reach = (fork) => 0.6 * (fork.height / tallest) + 0.4 * (Math.log(fork.span) / Math.log(rows.length + 1));
    gutter = MARGIN + width + 14;
    for (const category of visible) category.x = unfolded.has(category) ? MARGIN + width * (1 - reach(category)) : gutter;
    canvas.style.height = `${rows.length * ROW}px`;
    lines.style.width = `${gutter + 8}px`;
    draw();
  }

  function draw() {
    const [top, bottom] = [viewport.scrollTop - 4 * ROW, viewport.scrollTop + viewport.clientHeight + 4 * ROW];
    const inSight = (a, b) => Math.max(a, b) >= top && Math.min(a, b) <= bottom;
    const path = new Set(selected ? [...ancestors(selected), selected] : []);
    const edges = visible.filter((category) => category.parent && inSight(category.y, category.parent.y));
    lines.replaceChildren(
      ...edges.sort((a, b) => path.has(a) - path.has(b)).map((category) => drawEdge(category, path.has(category))),
      ...visible.filter((category) => inSight(category.y, category.y)).map(drawNode),
    );
    rowList.replaceChildren(...rows.filter((row) => inSight(row.y, row.y)).map(drawRow));
  }

  function drawEdge(category, onPath) {
    const { x, y, parent } = category;
    const bend = Math.min(6, x - parent.x, Math.abs(y - parent.y));
    const d = `M${parent.x} ${parent.y}V${y - bend * Math.sign(y - parent.y)}Q${parent.x} ${y} ${parent.x + bend} ${y}H${x}`;
    return svg("path", { d, class: onPath ? "edge on-path tinted" : "edge tinted", style: tint(onPath ? selected : category) });
  }

  function drawNode(category) {
    const { x, y } = category;
    const style = tint(category);
    if (!category.children.length) return svg("circle", { cx: x, cy: y, r: 3, class: "tip tinted", style });
    if (!unfolded.has(category)) return svg("path", { d: `M${x - 7} ${y}l12 -7v14z`, class: "tip tinted", style });
    return svg("g", { class: category === selected ? "fork chosen tinted" : "fork tinted", style, onclick: () => fold(category) },
      svg("title", {}, `Fold ${category.name}: ${category.commonest.slice(0, 6).join(" ")}`),
      svg("circle", { cx: x, cy: y, r: 8, class: "target" }),
      svg("circle", { cx: x, cy: y, r: 2.75 }),
      category.name !== category.code && svg("text", { x: Math.max(x - 5, 2), y: y - 6, "text-anchor": x > 60 ? "end" : "start" }, category.name));
  }

  function drawRow(category) {
    const folded = category.children.length > 0;
    const holdsWord = senses.get(word)?.some((sense) => sense.category === category);
    return html("div", {
      class: "row tinted", role: "treeitem", id: `row-${category.id}`,
      style: `${tint(category)};top:${category.y - ROW / 2}px;padding-left:${gutter + 12}px`,
      "aria-selected": category === selected, "aria-expanded": folded ? false : undefined,
      onclick: () => {
        unfold(category);
        go(address(category, holdsWord ? word : undefined));
      },
    },
      badge(category),
      gloss(category, 10, holdsWord ? word : undefined),
      folded && html("span", { class: "more", title: counted(category.leaves, "category", "categories") }, `+${figure(category.leaves)}`),
      html("span", { class: "size", title: "Words" }, category !== wall && figure(category.size)));
  }

  /** Opening one fork of a binary tree shows next to nothing, so a few are opened at once. */
  function unfold(category) {
    const before = category.y;
    for (const fork of cut([category], 8).forks) unfolded.add(fork);
    layOut();
    if (category.children.length) reveal(before);
  }

  function fold(category) {
    const offset = category.y - viewport.scrollTop;
    unfolded.delete(category);
    layOut();
    viewport.scrollTop = category.y - offset;
    go(address(category));
  }

  function reveal(y) {
    const [top, height] = [viewport.scrollTop, viewport.clientHeight];
    if (y < top - 2 * ROW || y > top + height + 2 * ROW) viewport.scrollTop = y - height / 2;
    else viewport.scrollTop = Math.min(Math.max(top, y + 1.5 * ROW - height), y - ROW);
  }

  function unfoldOnly(forks) {
    unfolded.clear();
    for (const fork of forks) unfolded.add(fork);
    layOut();
  }

  function foldToScreen() {
    unfoldOnly(cut(roots, Math.max(8, Math.floor(viewport.clientHeight / ROW) - 2)).forks);
  }

  function select(category, foundWord) {
    [selected, word] = [category, foundWord];
    const shown = category ? [category, ...(senses.get(word) ?? []).map((sense) => sense.category)] : [];
    for (const fork of shown.flatMap(ancestors)) unfolded.add(fork);
    layOut();
    if (category) reveal(category.y);
    viewport.setAttribute("aria-activedescendant", category ? `row-${category.id}` : "");
    draw();
  }

  viewport.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const at = selected ? rows.findIndex((row) => row.id >= selected.id) : -1;
    if (step) go(address(rows[unfolded.has(selected) && step > 0 ? at : at + step] ?? rows[Math.max(at, 0)]));
    else if (event.key === "ArrowRight" && selected) unfold(selected);
    else if (event.key === "ArrowLeft" && selected) fold(unfolded.has(selected) ? selected : (selected.parent ?? selected));
    else return;
    event.preventDefault();
  });
  viewport.addEventListener("scroll", draw, { passive: true });
  addEventListener("resize", layOut);
  document.getElementById("fold").addEventListener("click", foldToScreen);
  document.getElementById("unfold").addEventListener("click", () => {
    unfoldOnly(categories.filter((category) => category.children.length));
    if (selected) reveal(selected.y);
  });
  foldToScreen();
  return { select };
})();
