// The search box: exact matches first, then beginnings, then the rest, each by frequency.

(() => {
  const MOST = 10;
  const [input, list] = ["search", "matches"].map((id) => document.getElementById(id));
  const folded = (text) => text.normalize("NFC").toLowerCase();
  let entries;
  let matches = [];
  let active = 0;

  function find(typed) {
    entries ??= [
      ...[...senses].flatMap(([word, found]) => found.map((sense) => ({ key: folded(word), word, ...sense })))
        .sort((a, b) => b.frequency - a.frequency),
      ...categories.map((category) => ({ key: folded(category.name), category })),
    ];
    const key = folded(typed);
    const holding = entries.filter((entry) => entry.key.includes(key));
    const rank = (entry) => ((entry.word ?? entry.category.name) === typed ? 0 : entry.key === key ? 1 : entry.key.startsWith(key) ? 2 : 3);
    return [0, 1, 2, 3].flatMap((wanted) => holding.filter((entry) => rank(entry) === wanted).slice(0, MOST)).slice(0, MOST);
  }

  function show(open) {
    list.hidden = !open;
    input.setAttribute("aria-expanded", open);
    input.setAttribute("aria-activedescendant", open ? `match-${active}` : "");
    list.replaceChildren(...matches.map((match, k) =>
      html("div", { role: "option", id: `match-${k}`, "aria-selected": k === active, onmousedown: () => choose(match) },
        match.word === undefined ? html("i", { class: "faint" }, "category") : html("bdi", { class: "match" }, match.word),
        badge(match.category), gloss(match.category, 4), html("small", {}, figure(match.frequency ?? match.category.tokens)))));
    if (!matches.length) list.append(html("p", {}, "No such word or category in this grammar."));
  }

  function choose({ category, word }) {
    input.value = word ?? category.name;
    show(false);
    go(address(category, word));
  }

  input.addEventListener("input", () => {
    const typed = input.value.trim();
    [matches, active] = [typed ? find(typed) : [], 0];
    show(typed !== "");
  });
  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing || !matches.length) return;
    if (event.key === "Enter") choose(matches[active]);
    if (step) {
      event.preventDefault();
      active = (active + step + matches.length) % matches.length;
      show(true);
    }
  });
  input.addEventListener("blur", () => show(false));
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === input) return;
    event.preventDefault();
    input.select();
  });
})();
