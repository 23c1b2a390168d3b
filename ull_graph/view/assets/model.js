"use strict";
// The grammar, and the helpers that every view uses. Text reaches the page only as text nodes.

const grammar = JSON.parse(document.getElementById("index").textContent);
const categories = grammar.categories; // parents before children
const wall = categories[grammar.wall];

categories.forEach((category, id) => {
  Object.assign(category, { id, children: [], parent: categories[category.parent] });
  category.parent?.children.push(category);
});
const roots = categories.filter((category) => !category.parent && category !== wall);
const leaves = categories.filter((category) => !category.children.length && category !== wall);

/** For each word, where it is a member: [{category, rank, frequency}], the commonest first. */
const senses = new Map();
for (const category of categories) {
  category.words.forEach((word, rank) => {
    const sense = { category, rank, frequency: category.frequencies[rank] };
    senses.set(word, [...(senses.get(word) ?? []), sense].sort((a, b) => b.frequency - a.frequency));
  });
}

/** Split the largest of these branches, again and again, until there are `count` of them. */
function cut(branches, count) {
  const parts = [...branches];
  const forks = [];
  while (parts.length < count) {
    const largest = parts.reduce((best, part) => (part.leaves > best.leaves ? part : best), parts[0]);
    if (!largest?.children.length) break;
    parts.splice(parts.indexOf(largest), 1, ...largest.children);
    forks.push(largest);
  }
  return { parts, forks };
}

// The main branches each get a hue, which their categories keep wherever they appear.
const HUES = [255, 45, 160, 330, 85, 205, 20, 295, 135, 230, 65, 355];
const mainBranches = cut(roots, 18).parts;
mainBranches.forEach((part, k) => (part.hue = HUES[k % HUES.length]));
for (const category of categories) category.hue ??= category.parent?.hue;

function ancestors(category) {
  const path = [];
  for (let above = category.parent; above; above = above.parent) path.push(above);
  return path.reverse();
}

const packed = document.getElementById("packed").textContent.split("\n");

/** A category's disjuncts, partners and examples. */
function unpack(category) {
  const bytes = Uint8Array.from(atob(packed[category.id]), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== undefined) element.setAttribute(name, value);
  }
  element.append(...children.flat().filter((child) => child));
  return element;
}
const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const figure = (count) => count.toLocaleString("en");
const counted = (count, noun, plural = noun + "s") => `${figure(count)} ${count === 1 ? noun : plural}`;
const percent = (share) => (share < 0.001 ? "<0.1%" : `${(100 * share).toFixed(share < 0.1 ? 1 : 0)}%`);
const tint = (category) => (category?.hue === undefined ? "--hue:260;--vivid:0.12" : `--hue:${category.hue};--vivid:1`);

function address(category, word) {
  return "#" + new URLSearchParams({ ...(word !== undefined && { word }), category: category.code });
}

const badge = (category) => html("span", { class: "badge tinted", style: tint(category) }, category.name);

/** A few of the words of a category. Each is isolated, so that right-to-left words keep their order. */
function gloss(category, count, first) {
  if (category === wall) return html("span", { class: "gloss faint" }, "start of sentence");
  const words = category.commonest.filter((word) => word !== first).slice(0, count);
  const marked = first === undefined ? [] : [html("mark", { dir: "auto" }, first), " "];
  return html("span", { class: "gloss" }, marked, words.flatMap((word) => [html("bdi", {}, word), " "]));
}
