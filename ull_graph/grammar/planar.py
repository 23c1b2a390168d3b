"""Link probabilities over all planar, connected linkages, when each link is scored on its own.

This is the recurrence of `chart` with no connectors to match, so every span has one item of each kind and the sums
fit in dense arrays. That makes it quick enough to run on every training sentence. A link plays one of three roles:
its right word hangs from its left, its left word hangs from its right, or it closes a cycle.
"""

import numpy as np

from ull_graph.grammar.kernels import kernel
from ull_graph.ragged import Array

RIGHTWARD, LEFTWARD, CLOSING = range(3)
ROLES = 3
_RIGHT, _LEFT, _CHAIN, _UNDER = range(ROLES, ROLES + 4)  # planes of the work array, after the three kinds of link
PLANES = 2 * (ROLES + 4) + ROLES


@kernel
def _inside(weights: Array, sums: Array, n: int) -> None:
    for j in range(n):
        sums[_RIGHT, j, j] = sums[_LEFT, j, j] = 1.0
        for i in range(j - 1, -1, -1):
            chain = gap = right = left = 0.0
            for k in range(i + 1, j):
                chain += sums[RIGHTWARD, i, k] * (sums[CLOSING, k, j] + sums[_CHAIN, k, j])
            for k in range(i, j):
                gap += sums[_RIGHT, i, k] * sums[_LEFT, k + 1, j]
            sums[_CHAIN, i, j], sums[_UNDER, i, j] = chain, chain + gap
            for role in range(ROLES):
                sums[role, i, j] = (chain + gap) * weights[role, i, j]
            for k in range(i, j):
                right += sums[RIGHTWARD, i, k + 1] * sums[_RIGHT, k + 1, j]
                left += sums[_LEFT, i, k] * sums[LEFTWARD, k, j]
            sums[_RIGHT, i, j], sums[_LEFT, i, j] = right, left


@kernel
def _outside(weights: Array, sums: Array, slopes: Array, n: int) -> None:
    """The derivative of the log of the total with respect to each sum: `_inside` run backwards."""
    for plane in range(len(slopes)):
        for i in range(n):
            for j in range(i, n):
                slopes[plane, i, j] = 0.0
    slopes[_RIGHT, 0, n - 1] = 1 / sums[_RIGHT, 0, n - 1]
    for j in range(n - 1, 0, -1):
        for i in range(j):
            right, left, under = slopes[_RIGHT, i, j], slopes[_LEFT, i, j], 0.0
            for k in range(i, j):
                slopes[RIGHTWARD, i, k + 1] += right * sums[_RIGHT, k + 1, j]
                slopes[_RIGHT, k + 1, j] += right * sums[RIGHTWARD, i, k + 1]
                slopes[_LEFT, i, k] += left * sums[LEFTWARD, k, j]
                slopes[LEFTWARD, k, j] += left * sums[_LEFT, i, k]
            for role in range(ROLES):
                under += slopes[role, i, j] * weights[role, i, j]
            for k in range(i, j):
                slopes[_RIGHT, i, k] += under * sums[_LEFT, k + 1, j]
                slopes[_LEFT, k + 1, j] += under * sums[_RIGHT, i, k]
            chain = under + slopes[_CHAIN, i, j]
            for k in range(i + 1, j):
                slopes[RIGHTWARD, i, k] += chain * (sums[CLOSING, k, j] + sums[_CHAIN, k, j])
                slopes[CLOSING, k, j] += chain * sums[RIGHTWARD, i, k]
                slopes[_CHAIN, k, j] += chain * sums[RIGHTWARD, i, k]


@kernel
def to_probabilities(scores: Array, work: Array, n: int) -> None:
    """Replace `scores[role, i, j]`, for i < j < n, by the probability of that link in that role. Word 0 is the wall.

    `work` is (PLANES, n, n) or larger.
    """
    weights, sums, slopes = work[:ROLES], work[ROLES : 2 * ROLES + 4], work[2 * ROLES + 4 :]
    sharpness = 1.0
    while True:
        # Every word hangs from exactly one other, so its best score can be taken out to keep the sums in range.
        for word in range(1, n):
            best = -np.inf
            for other in range(word):
                best = max(best, scores[RIGHTWARD, other, word])
            for other in range(word + 1, n):
                best = max(best, scores[LEFTWARD, word, other])
            for other in range(word):
                weights[RIGHTWARD, other, word] = np.exp(sharpness * (scores[RIGHTWARD, other, word] - best))
                weights[CLOSING, other, word] = np.exp(sharpness * scores[CLOSING, other, word])
            for other in range(word + 1, n):
                weights[LEFTWARD, word, other] = np.exp(sharpness * (scores[LEFTWARD, word, other] - best))
            weights[LEFTWARD, 0, word] = 0.0
        _inside(weights, sums, n)
        if 1e-250 < sums[_RIGHT, 0, n - 1] < 1e250 or sharpness < 1e-3:
            break
        sharpness /= 2  # only very long sentences get here
    _outside(weights, sums, slopes, n)
    for role in range(ROLES):
        for i in range(n):
            for j in range(i + 1, n):
                scores[role, i, j] = sums[role, i, j] * slopes[role, i, j]
