// What is shown follows the address (#word=day, #category=AB), so links and the Back button work.

let showing;

function go(hash) {
  // In a notebook the page is a frame with no address of its own, and following a link would leave it.
  if (location.protocol === "about:" || location.hash === hash) show(hash);
  else location.hash = hash;
}

async function show(hash) {
  const asked = new URLSearchParams(hash.slice(1));
  const named = categories.find(({ name, code }) => code === asked.get("category")) ??
    categories.find(({ name }) => name === asked.get("category"));
  const found = senses.get(asked.get("word")) ?? [];
  const category = (found.find((sense) => sense.category === named) ?? found[0])?.category ?? named;
  const word = found.length ? asked.get("word") : undefined;
  const request = (showing = {});
  dendrogram.select(category, word);
  const content = !category ? overview()
    : category.children.length ? branchDetails(category)
    : categoryDetails(category, await unpack(category), word);
  if (request !== showing) return;
  const pane = document.getElementById("details");
  pane.replaceChildren(html("article", { class: "tinted", style: tint(category) }, content));
  pane.scrollTop = 0;
}

addEventListener("click", (event) => {
  const link = event.target.closest("a[href]");
  if (!link || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  go(link.getAttribute("href"));
});
addEventListener("hashchange", () => show(location.hash));

document.getElementById("totals").append(...[
  grammar.method && `${grammar.method} method`,
  counted(senses.size, "word"),
  counted(leaves.length, "category", "categories"),
  counted(grammar.linkTypes, "link type"),
  counted(categories.reduce((sum, category) => sum + category.disjuncts, 0), "disjunct"),
].filter((total) => total).map((total) => html("span", {}, total)));
show(location.hash || "#" + new URLSearchParams(Object.entries(grammar.start).filter(([, value]) => value)));
