// The right-hand pane: the whole grammar, a branch, or a category with its words, rule and links.

const section = (title, remark, ...content) =>
  html("section", {}, html("h2", {}, title, remark && html("small", {}, remark)), ...content);

/** A list that starts with `first` items and grows on request, so that a long one costs nothing. */
function growing(className, items, first, drawItem) {
  const list = html("div", { class: className });
  const button = html("button", { class: "grow", onclick: () => grow(Math.min(4 * list.childElementCount, 2000)) });
  function grow(count) {
    const shown = list.childElementCount;
    list.append(...items.slice(shown, shown + count).map(drawItem));
    button.textContent = `${figure(items.length - list.childElementCount)} more…`;
    button.hidden = list.childElementCount === items.length;
  }
  grow(first);
  return html("div", {}, list, button);
}

function pathTo(category) {
  const path = ancestors(category);
  const step = (above) => html("a", { href: address(above), title: above.commonest.join(" ") }, above.name);
  const gap = html("span", { title: counted(path.length - 10, "more level") }, "…");
  return html("p", { class: "path" }, path.length > 12 ? [...path.slice(0, 3).map(step), gap, ...path.slice(-7).map(step)] : path.map(step));
}

function heading(category, facts) {
  return html("div", { class: "heading" },
    pathTo(category),
    html("h1", {}, badge(category), category.label ? html("bdi", {}, category.label) : gloss(category, 5)),
    html("p", { class: "facts" }, facts.filter((fact) => fact).map((fact) => html("span", {}, fact))));
}

function card(category) {
  const kinds = category.children.length > 0 && `${counted(category.leaves, "category", "categories")} · `;
  return html("a", { class: "card tinted", style: tint(category), href: address(category) },
    html("div", {}, badge(category), html("small", {}, kinds, counted(category.size, "word"))),
    gloss(category, 12));
}

function overview() {
  return [
    html("div", { class: "heading" },
      html("h1", {}, counted(leaves.length, "word category", "word categories")),
      html("p", { class: "lead" },
        "Words of one category link to their neighbours in the same ways, and categories on one branch are alike. ",
        "Find a word, or open a branch. In the tree, a click on a fork folds it.")),
    section("Main branches", "", growing("cards", mainBranches, 24, card)),
  ];
}

function branchDetails(branch) {
  const below = leaves.filter((leaf) => leaf.id > branch.id).slice(0, branch.leaves);
  const similarity = branch.children[0].similarity;
  return [
    heading(branch, [counted(branch.leaves, "category", "categories"), counted(branch.size, "word"),
      counted(branch.tokens, "occurrence"), similarity !== null && `joined at similarity ${similarity}`]),
    section("Divides into", "", growing("cards", branch.children, 12, card)),
    below.length > branch.children.length &&
      section("Categories", "commonest first", growing("cards", below.sort((a, b) => b.tokens - a.tokens), 18, card)),
  ];
}

function categoryDetails(category, detail, word) {
  const partners = new Map(Object.entries(detail.partners).map(([connector, ends]) => [
    connector,
    ends.map(([id, count]) => ({ category: categories[id], count }))
      .sort((a, b) => b.count - a.count || b.category.tokens - a.category.tokens),
  ]));
  const rule = html("div");
  const showRule = (connector) => rule.replaceChildren(ruleSection(category, detail, partners, connector, showRule));
  showRule();
  const facts = category === wall ? [] : [counted(category.size, "word"), counted(category.tokens, "occurrence")];
  return [
    heading(category, [...facts, counted(category.disjuncts, "disjunct")]),
    category !== wall && wordSection(category, word),
    exampleSection(category, detail, word),
    rule,
    partners.size > 0 && linkSection(partners, (connector) => {
      showRule(connector);
      rule.scrollIntoView();
    }),
  ];
}

function wordSection(category, word) {
  const FIRST = 40;
  const ranks = category.words.map((_, rank) => rank);
  const found = category.words.indexOf(word);
  if (found >= FIRST) ranks.splice(FIRST - 1, 0, ...ranks.splice(found, 1));
  const drawWord = (rank) => html("a", { href: address(category, category.words[rank]), class: rank === found ? "found" : undefined },
    html("bdi", {}, category.words[rank]), html("small", {}, figure(category.frequencies[rank])));
  const others = (senses.get(word) ?? []).filter((sense) => sense.category !== category);
  return section("Words", "with their frequencies",
    growing("words", ranks, FIRST, drawWord),
    others.length > 0 && html("p", { class: "aside" }, html("mark", { dir: "auto" }, word), " is also in ",
      others.map((sense) => html("a", { class: "partner", href: address(sense.category, word) },
        badge(sense.category), gloss(sense.category, 3), html("small", {}, counted(sense.frequency, "time"))))),
    category.shapes.length > 0 && html("p", { class: "aside" }, "Also unknown words of these shapes: ",
      category.shapes.slice(0, 16).join(", "), category.shapes.length > 16 && `, and ${category.shapes.length - 16} more`));
}

function exampleSection(category, detail, word) {
  const own = detail.wordExamples[category.words.indexOf(word)];
  const general = [...detail.disjunctExamples, ...detail.wordExamples].filter((example) => example);
  const distinct = [...new Map(general.slice(0, 60).map((example) => [example[0].join(" "), example])).values()];
  const examples = own ? [own, ...distinct.filter((example) => example[0].join(" ") !== own[0].join(" "))] : distinct;
  return examples.length > 0 && section("Examples", "from the parses in the graph", growing("examples", examples, 2, arcDiagram));
}

/** A connector, explained by the categories at its other end. */
function connectorChip(connector, partners, onclick) {
  const all = partners.get(connector) ?? [];
  const ends = all.map((end) => end.category);
  const main = all.filter((end) => 10 * end.count >= all[0].count).map((end) => end.category);
  const firstWords = [...new Set(main.flatMap((end) => end.commonest.slice(0, 1)))];
  const words = main.length > 1 && main[0] !== wall ? gloss({ commonest: firstWords }, 3) : main[0] && gloss(main[0], 3);
  const title = ends.slice(0, 8).map((end) => `${end.name}: ${end.commonest.slice(0, 6).join(" ")}`).join("\n");
  return html("button", { class: "connector tinted", style: tint(ends[0]), title, onclick }, html("code", {}, connector), words);
}

function ruleSection(category, detail, partners, only, showRule) {
  if (!detail.disjuncts.length) return section("Rule", "", html("p", { class: "aside" }, "No link of these words was learned."));
  const ranks = detail.disjuncts.map((_, rank) => rank).filter((rank) => !only || detail.disjuncts[rank].split(" & ").includes(only));
  const chip = (connector) => connectorChip(connector, partners, () => showRule(connector));
  function drawDisjunct(rank) {
    const connectors = detail.disjuncts[rank].split(" & ").filter((connector) => connector);
    const [count, example] = [detail.counts[rank], detail.disjunctExamples[rank]];
    const line = html("div", { class: "line", title: detail.disjuncts[rank] },
      example && html("button", { class: "opener", "aria-label": "Example", "aria-expanded": false }),
      // A disjunct lists each side from nearest to farthest. Here the connectors stand as their words would.
      html("span", { class: "side left" }, connectors.filter((connector) => connector.endsWith("-")).reverse().map(chip)),
      html("span", { class: "badge holder" }, category.name),
      html("span", { class: "side" }, connectors.filter((connector) => connector.endsWith("+")).map(chip)),
      html("span", { class: "share", style: `--share:${count / (detail.counts[0] || 1)}`,
        title: count ? `${percent(count / detail.uses)} of all uses` : "Not seen, but allowed" }, figure(count)),
      html("span", { class: "cost" }, detail.costs[rank].toFixed(2)));
    if (example) {
      line.addEventListener("click", ({ target }) => {
        if (target.closest("figure, .connector")) return;
        const shown = line.querySelector("figure");
        if (shown) shown.remove();
        else line.append(arcDiagram(example));
        line.firstChild.setAttribute("aria-expanded", !shown);
      });
    }
    return line;
  }
  const kept = detail.disjuncts.length < category.disjuncts ? `the ${detail.disjuncts.length} commonest disjuncts` : "each line is a disjunct";
  return section("Rule", `${kept}: one way for a word of this category to link`,
    only && html("p", { class: "aside" }, `${counted(ranks.length, "disjunct")} with `, html("code", {}, only), " ",
      html("button", { class: "grow", onclick: () => showRule() }, "Show all")),
    html("div", { class: "rule" },
      html("div", { class: "line titles" }, ["left", "", "right", "count", "cost"].map((title) => html("span", {}, title))),
      growing("disjuncts", ranks, 8, drawDisjunct)));
}

function linkSection(partners, choose) {
  const total = (connector) => partners.get(connector).reduce((sum, end) => sum + end.count, 0);
  const drawPartner = ({ category, count }) => html("a", { class: "partner", href: address(category) },
    badge(category), gloss(category, 5), count > 0 && html("small", {}, figure(count)));
  const drawLink = (connector) => html("div", { class: "link" },
    html("button", { title: "Show the disjuncts with this connector", onclick: () => choose(connector) }, html("code", {}, connector)),
    growing("ends", partners.get(connector), 3, drawPartner));
  const side = (title, sign) => {
    const connectors = [...partners.keys()].filter((connector) => connector.endsWith(sign));
    const totals = new Map(connectors.map((connector) => [connector, total(connector)]));
    return html("div", {}, html("h3", {}, title), growing("links", connectors.sort((a, b) => totals.get(b) - totals.get(a)), 6, drawLink));
  };
  return section("Link types", "and the categories that they join this one to",
    html("div", { class: "columns" }, side("To the left", "-"), side("To the right", "+")));
}
