"""The category tree: building it from merges, labelling it, keeping it whole after a change, and cutting it."""

import heapq
import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ull_graph.corpus.corpus import Corpus
from ull_graph.errors import UllGraphError
from ull_graph.grammar.model import WALL_CODE, Category, codes
from ull_graph.ragged import Array

ROOT_LABEL = "all words"
_LABEL_WORDS = 4


class Merge(NamedTuple):
    """A node above others. As in scipy, `n` leaves are numbered from 0 and merge `k` is node `n + k`."""

    children: tuple[int, ...]
    similarity: float


def assemble(leaves: Sequence[Category], merges: Sequence[Merge] = ()) -> tuple[Category, ...]:
    """The leaves and the nodes above them, with parents, similarities and labels, sorted by code.

    What the merges leave apart goes under one root, at similarity 0. The wall's category, which may come last in
    `leaves`, stays outside the tree.
    """
    nodes = [leaf for leaf in leaves if leaf.code != WALL_CODE]
    walls = [leaf for leaf in leaves if leaf.code == WALL_CODE]
    taken = {child for merge in merges for child in merge.children}
    tops = tuple(node for node in range(len(nodes) + len(merges)) if node not in taken)
    if len(tops) > 1 or (tops and not merges):
        merges = [*merges, Merge(tops, 0.0)]
    for merge, code in zip(merges, fresh_codes({node.code for node in nodes}, len(merges)), strict=True):
        for child in merge.children:
            nodes[child] = replace(nodes[child], parent=code, similarity=round(float(merge.similarity), 4))
        nodes.append(Category(code, code))
    return relabel([*nodes, *walls])


def merges_by_links(corpus: Corpus, tags: Array, count: int) -> list[Merge]:
    """Merges of `count` categories that put together those whose links go to the same categories.

    `tags` is (tokens,), a category or -1. Average linkage on the Bhattacharyya coefficient, which unlike Jaccard
    similarity does not depend on a category's size. Memory is `count` squared.
    """
    from scipy.cluster.hierarchy import linkage

    if count < 2:
        return []
    lefts, rights = np.append(tags, count)[corpus.link_tokens].T
    known = (lefts >= 0) & (rights >= 0)
    pairs = sparse.coo_array((np.ones(known.sum()), (lefts[known], rights[known])), (count + 1, count + 1)).toarray()
    profiles = np.hstack((pairs, pairs.T))[:count]
    roots = np.sqrt(profiles / np.maximum(profiles.sum(axis=1, keepdims=True), 1))
    # Rounding keeps the last bits, which vary with the BLAS library, from deciding ties.
    distances = np.round(1 - roots @ roots.T, 9).clip(0)[np.triu_indices(count, 1)]
    return [Merge((int(a), int(b)), 1 - distance) for a, b, distance, _ in linkage(distances, "average")]


def fresh_codes(taken: Collection[str], count: int) -> list[str]:
    """`count` codes that are not in `taken`, as short as there is room for: longer ones lengthen connectors."""
    size = 25 * 26 - 1  # the most two-letter codes that `codes` gives
    while len(free := [code for code in codes(size) if code not in taken]) < count:
        size *= 26
    return free[:count]


def relabel(categories: Iterable[Category]) -> tuple[Category, ...]:
    """The categories, sorted by code, each labelled with its most telling words.

    A word tells most when it is common and has no other category. A node above the leaves takes words from its
    children in turn, so that its label is not just that of its largest child.
    """
    ordered, children = _bottom_up(categories)
    telling: dict[str, list[str]] = {}
    weights: dict[str, int] = {}
    labelled = []
    for category in ordered:
        below = sorted(children[category.code], key=lambda code: (-weights[code], code))
        best = heapq.nsmallest(_LABEL_WORDS, category.members, lambda m: (-m.frequency * math.exp(-m.cost), m.word))
        in_turn = (word for rank in zip_longest(*(telling[code] for code in below)) for word in rank if word)
        telling[category.code] = list(dict.fromkeys([*(member.word for member in best), *in_turn]))[:_LABEL_WORDS]
        weights[category.code] = sum(m.frequency for m in category.members) + sum(weights[code] for code in below)
        label = ROOT_LABEL if below and category.parent is None else " ".join(telling[category.code])
        labelled.append(replace(category, label=label or category.label))
    return tuple(sorted(labelled, key=lambda category: category.code))


def without_empty(categories: Iterable[Category]) -> tuple[Category, ...]:
    """Relabelled, and without the categories that hold no word or shape, nor the nodes that then join nothing.

    A node with one child gives way to it, unless it is the root or a user has named it.
    """
    ordered, children = _bottom_up(categories)
    kept: dict[str, Category] = {}
    stands_for: dict[str, str] = {}
    for category in ordered:
        below = [stands_for[code] for code in children[category.code] if code in stands_for]
        holds = bool(category.members or category.shapes) or category.code == WALL_CODE
        if len(below) == 1 and not holds and category.parent is not None and category.name == category.code:
            kept[below[0]] = replace(kept[below[0]], parent=category.parent, similarity=category.similarity)
            stands_for[category.code] = below[0]
        elif below or holds:
            kept[category.code], stands_for[category.code] = category, category.code
    return relabel(kept.values())


def cut(
    categories: Iterable[Category], *, count: int | None = None, similarity: float | None = None
) -> list[list[str]]:
    """The groups of leaves, as codes, that a cut leaves together: `count` groups, or those joined at `similarity`.

    A merge is only as close as the loosest one below it, so a cut never takes a merge without those it builds on.
    """
    if (count is None) == (similarity is None):
        raise UllGraphError("cut the tree either at a number of categories or at a similarity")
    if (count is not None and count < 1) or (similarity is not None and not 0 <= similarity <= 1):
        raise UllGraphError("a cut needs at least 1 category, or a similarity from 0 to 1")
    ordered, children = _bottom_up(category for category in categories if category.code != WALL_CODE)
    loosest: dict[str, float] = {}
    first_leaf: dict[str, str] = {}
    joins: list[tuple[float, str, str]] = []
    for category in ordered:
        below = sorted(children[category.code], key=lambda code: -loosest[code])
        first_leaf[category.code] = first_leaf[below[0]] if below else category.code
        joins += [(loosest[code], first_leaf[below[0]], first_leaf[code]) for code in below[1:]]
        loosest[category.code] = min([category.similarity or 0.0, *(loosest[code] for code in below)])
    groups = {category.code: [category.code] for category in ordered if not children[category.code]}
    joined: dict[str, str] = {}
    for closeness, into, leaf in sorted(joins, key=lambda join: -join[0]):
        if (count is not None and len(groups) <= count) or (similarity is not None and closeness < similarity):
            break
        while into in joined:
            into = joined[into]
        groups[into] += groups.pop(leaf)
        joined[leaf] = into
    return sorted(sorted(group) for group in groups.values())


def _bottom_up(categories: Iterable[Category]) -> tuple[list[Category], Mapping[str, list[str]]]:
    """The categories with children before parents, and each one's children."""
    by_code = {category.code: category for category in categories}
    children: dict[str, list[str]] = {code: [] for code in by_code}
    order: list[str] = []
    for code, category in sorted(by_code.items()):
        children.get(category.parent or "", order).append(code)
    for code in order:
        order.extend(children[code])
    if len(order) < len(by_code):
        looped = min(by_code.keys() - set(order))
        raise UllGraphError(f"the CHILD_OF edges above category {by_code[looped].name} form a cycle; remove one")
    return [by_code[code] for code in reversed(order)], children
