"""The best planar spanning tree of a sentence, exactly, in cubic time."""

import numpy as np
from numba import njit

from ull_graph.ragged import Array, starts_of


def square_starts(starts: Array) -> Array:
    """Where each sentence's words-by-words table starts, when the tables lie one after another in a flat array."""
    return starts_of(np.diff(starts) ** 2)


@njit(cache=True, nogil=True)
def best_trees(scores: Array, starts: Array) -> Array:
    """(tokens, 2): for each sentence of n tokens, the wall's link and the n - 1 links with the highest total score.

    `scores` holds an n by n table for each sentence, of which the upper triangle scores the links. The wall goes to
    the word with the highest score on the diagonal, among those that no link passes over. Ends are token indices,
    and -1 is the wall.
    """
    longest = 1
    for s in range(len(starts) - 1):
        longest = max(longest, starts[s + 1] - starts[s])
    # tree[i, j] is the best tree on words i..j, and is mirrored so that both loops below read along rows.
    # arch[i, j] is the best that holds the link (i, j).
    tree, arch = np.zeros((longest, longest)), np.zeros((longest, longest))
    reach, gap = np.zeros((longest, longest), np.int32), np.zeros((longest, longest), np.int32)
    pending = np.empty((2 * longest, 2), np.int64)
    links = np.empty((starts[-1], 2), np.int64)
    cell = 0
    for s in range(len(starts) - 1):
        first, n = starts[s], starts[s + 1] - starts[s]
        for width in range(1, n):
            for i in range(n - width):
                j = i + width
                best, at = -np.inf, i
                for k in range(i, j):
                    if tree[i, k] + tree[j, k + 1] > best:
                        best, at = tree[i, k] + tree[j, k + 1], k
                arch[i, j], gap[i, j] = best + scores[cell + i * n + j], at
                best, at = -np.inf, j
                for k in range(i + 1, j + 1):
                    if arch[i, k] + tree[j, k] > best:
                        best, at = arch[i, k] + tree[j, k], k
                tree[i, j], tree[j, i], reach[i, j] = best, best, at
        root, word = 0, 0
        while word < n - 1:
            word = reach[word, n - 1]
            if scores[cell + word * (n + 1)] > scores[cell + root * (n + 1)]:
                root = word
        links[first, 0], links[first, 1] = -1, first + root
        pending[0, 0], pending[0, 1] = 0, n - 1
        waiting, found = 1, first + 1
        while waiting:
            waiting -= 1
            i, j = pending[waiting, 0], pending[waiting, 1]
            while i < j:
                k = reach[i, j]
                links[found, 0], links[found, 1] = first + i, first + k
                pending[waiting, 0], pending[waiting, 1] = i, gap[i, k]
                pending[waiting + 1, 0], pending[waiting + 1, 1] = gap[i, k] + 1, k
                found, waiting, i = found + 1, waiting + 2, k
        cell += n * n
    return links
