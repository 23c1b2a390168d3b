"""Generalization: merging categories whose sets of contexts are alike, by Jaccard similarity with a falling threshold.

Each round finds the highest similarity and sets the threshold a step below it, or below the last threshold if that is
lower. Then the largest category takes in all that reach the threshold with it, the largest of the rest does the same,
and so on. Every member is thus close to its group's leader; taking connected groups would chain unlike categories.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from ull_graph.learning.contexts import Contexts, binary
from ull_graph.learning.tree import Merge
from ull_graph.progress import stage
from ull_graph.ragged import Array

FALL = 0.8
USUAL = 0.2
LOWEST = 0.01  # the similarity at which the tree's merges stop
_BLOCK = 1 << 23


class Generalized(NamedTuple):
    labels: Array  # (categories,) the group that each ends in, numbered by first member
    merges: list[Merge]


def generalize(contexts: Contexts, similarity: float | None, *, rename: bool = False) -> Generalized:
    """Merge the rows of `contexts` until no two are as alike as `similarity`. A group has its members' contexts.

    With `rename` the contexts' neighbours are these same categories, as in rules, and follow each merge, which can
    make other categories alike. That can run away until one category is left, so with no `similarity` given, merging
    goes down to `USUAL` but stops before a merge that would leave fewer than half of the categories.
    """
    count = contexts.counts.shape[0]
    labels, nodes, threshold = np.arange(count), list(range(count)), 1.0
    merges: list[Merge] = []
    with stage("Generalizing"):
        while True:
            sets = binary(contexts.counts)
            close, threshold = _close_pairs(sets, threshold, similarity or USUAL)
            groups = _groups(close, np.diff(sets.indptr))
            if similarity is None:
                groups.sort(key=lambda group: -group[1])
                left = len(nodes) - np.cumsum([len(group) - 1 for group, _ in groups])
                groups = groups[: np.count_nonzero(2 * left >= count)]
            if not groups:
                return Generalized(labels, merges)
            firsts = np.arange(len(nodes))
            for group, loosest in groups:
                firsts[group] = min(group)
                merges.append(Merge(tuple(nodes[member] for member in group), loosest))
                nodes[min(group)] = count + len(merges) - 1
            kept, step = np.unique(firsts, return_inverse=True)
            labels, nodes = step[labels], [nodes[first] for first in kept]
            contexts = contexts.pooled(step).renamed(step) if rename else contexts.pooled(step)


def _close_pairs(sets: sparse.csr_array, last: float, lowest: float) -> tuple[sparse.csr_array, float]:
    """The next threshold, and the similarities that reach it. The product is formed a few rows at a time."""
    count, sizes = sets.shape[0], np.diff(sets.indptr)
    columns, step = sparse.csr_array(sets.T), max(1, _BLOCK // max(count, 1))
    threshold, found = lowest, [(np.empty(0), np.empty(0, np.int64), np.empty(0, np.int64))]
    for start in range(0, count, step):
        shared = (sets[start : start + step] @ columns).tocoo()
        rows, others = shared.row + start, shared.col
        jaccard = np.where(rows == others, 0, shared.data / (sizes[rows] + sizes[others] - shared.data))
        threshold = max(threshold, FALL * min(last, jaccard.max(initial=0)))
        keep = jaccard >= threshold
        found.append((jaccard[keep], rows[keep], others[keep]))
    jaccard, rows, others = (np.concatenate(part) for part in zip(*found, strict=True))
    keep = jaccard >= threshold
    return sparse.csr_array((jaccard[keep], (rows[keep], others[keep])), shape=(count, count)), threshold


def _groups(close: sparse.csr_array, sizes: Array) -> list[tuple[list[int], float]]:
    """Each leader with those that it takes in, and the least of their similarities to it."""
    free, groups = np.diff(close.indptr) > 0, []
    for leader in np.argsort(-sizes, kind="stable").tolist():
        if not free[leader]:
            continue
        span = slice(close.indptr[leader], close.indptr[leader + 1])
        taken = free[close.indices[span]]
        group = [leader, *close.indices[span][taken].tolist()]
        free[group] = False
        if taken.any():
            groups.append((group, float(close.data[span][taken].min())))
    return groups
