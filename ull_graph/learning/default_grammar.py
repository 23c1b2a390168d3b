"""The default learner's grammar for one set of categories: members, shapes, link types, rules and the tree."""

import json
from collections.abc import Sequence
from dataclasses import replace
from hashlib import blake2b
from typing import Any

import numpy as np
from scipy import sparse

from ull_graph.corpus.corpus import Corpus
from ull_graph.grammar.model import WALL_CODE, Category, Grammar, Member, Shape, codes
from ull_graph.learning import word_classes
from ull_graph.learning.link_types import cluster_link_types, keep_link_types
from ull_graph.learning.linkages import has_cycles
from ull_graph.learning.rules import Typing, induce_rules
from ull_graph.learning.senses import find_senses, tag_senses
from ull_graph.learning.tree import assemble, merges_by_links, relabel
from ull_graph.learning.word_classes import Contexts
from ull_graph.ragged import Array

METHOD = "default"
_LENGTH_SHARE = 0.99  # of a link type's links, within the length that the dictionary allows it
_MOST_TYPES = 85  # with more, a dictionary of the default size lacks the disjuncts to link many words


def new_grammar(linkages: Corpus, count: int, size: int | None, seed: int) -> Grammar:
    """At most `count` categories, from what `as_linkages` gave, for a dictionary of `size`. It has no link costs."""
    labels = word_classes.cluster_words(linkages, count, seed)
    names = codes(labels.max() + 1)
    contexts = Contexts.of(linkages, labels, len(names))
    shares = find_senses(linkages, labels, contexts, seed)
    tags = tag_senses(linkages, shares, contexts)
    types = min(10 + 0.55 * len(tags) ** (1 / 3), 4 + 0.4 * size**0.5 if size else _MOST_TYPES)
    typing = cluster_link_types(linkages, tags, names, round(types), seed)
    shapes = word_classes.unknown_shapes(linkages, labels)
    leaves = [
        Category(code, code, shapes=tuple(Shape(pattern, cost) for pattern, label, cost in shapes if label == k))
        for k, code in enumerate(names)
    ]
    groups = word_classes.cluster_categories(linkages, labels, seed)
    options: dict[str, Any] = {"groups": {code: f"G{group}" for code, group in zip(names, groups, strict=True)}}
    options |= {"size": size, "seed": seed}
    tree = assemble(
        [*leaves, Category(WALL_CODE, WALL_CODE, "the left wall")], merges_by_links(linkages, tags, len(names))
    )
    return _filled(Grammar(tree, (), method=METHOD, options=options), names, linkages, labels, tags, typing)


def _memberships(grammar: Grammar, corpus: Corpus) -> tuple[Array, sparse.csr_array]:
    """Each of the corpus's words' main category, or -1, and words by categories: the shares of its senses."""
    ids = {word: k for k, word in enumerate(corpus.words)}
    entries = [(ids[m.word], k, m.cost) for k, leaf in enumerate(grammar.leaves) for m in leaf.members if m.word in ids]
    words, categories, costs = np.array(entries).reshape(-1, 3).T
    words, categories = words.astype(np.int64), categories.astype(np.int64)
    labels, dearest_first = np.full(len(ids), -1), np.argsort(-costs, kind="stable")
    labels[words[dearest_first]] = categories[dearest_first]
    return labels, sparse.csr_array((np.exp(-costs), (words, categories)), shape=(len(ids), len(grammar.leaves)))


def with_new_words(grammar: Grammar, linkages: Corpus) -> Grammar:
    """The grammar with the words that it lacks in the categories that they fit best. Its rules are as they were."""
    labels, _ = _memberships(grammar, linkages)
    new = np.flatnonzero(labels < 0)
    if not len(new):
        return grammar
    added: dict[str, list[Member]] = {category.code: [] for category in grammar.categories}
    labels = word_classes.classify(linkages, labels, new, len(grammar.leaves))
    for word in new.tolist():
        added[grammar.leaves[labels[word]].code].append(Member(linkages.words[word]))
    categories = tuple(replace(c, members=(*c.members, *added[c.code])) for c in grammar.categories)
    return replace(grammar, categories=categories)


def refilled(grammar: Grammar, linkages: Corpus) -> Grammar:
    """The grammar's words where they are, with all counts and rules from `linkages`."""
    if grammar.options.get("basis") == _basis(grammar, linkages):
        return grammar
    names, (labels, shares) = [leaf.code for leaf in grammar.leaves], _memberships(grammar, linkages)
    if labels.min() < 0:
        linkages = linkages.keep_links(np.append(labels[linkages.tokens], 0)[linkages.link_tokens].min(axis=1) >= 0)
    tags = tag_senses(linkages, shares, Contexts.of(linkages, labels, len(names)))
    return _filled(grammar, names, linkages, labels, tags, keep_link_types(linkages, tags, names, grammar.link_types))


def _filled(
    grammar: Grammar, names: Sequence[str], linkages: Corpus, labels: Array, tags: Array, typing: Typing
) -> Grammar:
    induced = induce_rules(linkages, tags, names, typing=typing, length_share=_LENGTH_SHARE)
    members = dict(zip(names, _members(linkages, labels, tags, len(names)), strict=True))
    categories = (
        replace(c, members=members.get(c.code, ()), rule=induced.rules.get(c.code)) for c in grammar.categories
    )
    options = {**grammar.options, "cost_shift": induced.shift, "cycles": has_cycles(linkages)}
    grammar = replace(grammar, categories=relabel(categories), link_types=induced.link_types)
    return replace(grammar, options=options | {"basis": _basis(grammar, linkages)})


def _basis(grammar: Grammar, linkages: Corpus) -> str:
    """A digest of what the rules follow from. Tagging senses again would shift a few tokens even if nothing changed."""
    digest = blake2b(json.dumps([linkages.words, [(leaf.code, leaf.members) for leaf in grammar.leaves]]).encode())
    for array in (linkages.tokens, linkages.token_starts, linkages.links, linkages.link_starts):
        digest.update(array.tobytes())
    return digest.hexdigest()[:16]


def _members(corpus: Corpus, labels: Array, tags: Array, count: int) -> list[tuple[Member, ...]]:
    """Each category's words. A word stays in its main category even if no token of it was tagged so."""
    words, categories = np.append(corpus.tokens, np.arange(len(labels))), np.append(tags, labels)
    keys, counts = np.unique((words * count + categories)[categories >= 0], return_counts=True)
    words, categories = np.divmod(keys, count)
    costs = np.log(np.bincount(words, counts)[words] / counts).round(1)
    counts -= categories == labels[words]
    members: list[list[Member]] = [[] for _ in range(count)]
    for word, category, frequency, cost in zip(*(a.tolist() for a in (words, categories, counts, costs)), strict=True):
        members[category].append(Member(corpus.words[word], frequency, cost))
    return [tuple(sorted(group, key=lambda member: (-member.frequency, member.word))) for group in members]
