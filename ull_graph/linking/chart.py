"""The probability of every link under a model of projective trees with valence, by the inside-outside algorithm."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numba import njit

from ull_graph.ragged import Array, owners, starts_of


@dataclass(frozen=True, eq=False)
class Cells:
    """The decisions in some sentences, as flat arrays. A word of a sentence of n words has a row of n + 1 cells.

    Cell k of a row stands for two things. One is the arc from the row's word to word k, or from the wall if k is the
    word itself; the last cell has no arc. The other is the half of the word's phrase that reaches the gap before
    word k, so that each row has an empty half on either side.
    """

    starts: Array  # (sentences + 1,) offsets of words
    head: Array  # the row's word
    dependent: Array  # word k
    edge: Array  # the outermost word of the half
    side: Array  # 0 left of the head, 1 right of it
    is_arc: Array
    mirror: Array  # the cell of the same arc in the other direction
    roots: Array  # (words,) the cell of each word's arc from the wall, which is also its empty left half

    @classmethod
    def of(cls, starts: Array) -> "Cells":
        sentence = owners(starts)
        first, end = starts[sentence], starts[sentence + 1]
        widths = end - first + 1
        rows = starts_of(widths)[:-1] - first
        head = np.repeat(np.arange(len(first)), widths)
        gap = np.arange(len(head)) - np.repeat(rows, widths)
        is_arc = gap < np.repeat(end, widths)
        dependent, side = gap - ~is_arc, (gap > head).astype(np.int64)
        return cls(
            starts, head, dependent, gap - side, side, is_arc, rows[dependent] + head, rows + np.arange(len(rows))
        )


class Decisions(NamedTuple):
    """A number for each cell and each kind of decision. A tree's weight is the product over its decisions."""

    arc: Array
    go: Array  # the half takes one more dependent
    stop: Array  # the half is complete


def expected_decisions(cells: Cells, weights: Decisions) -> Decisions:
    """The probability of each decision. All are zero in a sentence whose total weight is out of a float's range."""
    found = Decisions(*np.zeros((3, len(cells.head))))
    _inside_outside(*weights, cells.starts, *found)
    return found


@njit(cache=True, nogil=True, error_model="numpy")
def _inside_outside(arc: Array, go: Array, stop: Array, starts: Array, arcs: Array, goes: Array, stops: Array) -> None:
    size = 1
    for s in range(len(starts) - 1):
        size = max(size, starts[s + 1] - starts[s] + 1)
    # Inside weights of halves that go on, of halves that stop, and of spans under an arc; then their outside weights.
    going, done, linked = np.zeros((size, size)), np.zeros((size, size)), np.zeros((size, size))
    out_going, out_done, out_linked = np.zeros((size, size)), np.zeros((size, size)), np.zeros((size, size))
    end = 0
    for s in range(len(starts) - 1):
        n = starts[s + 1] - starts[s]
        base, end = end, end + n * (n + 1)
        for h in range(n):
            for k in range(n + 1):
                out_going[h, k] = out_done[h, k] = out_linked[h, k] = 0.0
            for k in range(h, h + 2):
                going[h, k], done[h, k] = go[base + h * (n + 1) + k], stop[base + h * (n + 1) + k]
        for width in range(1, n):
            for i in range(n - width):
                j = i + width
                ij, ji = base + i * (n + 1) + j, base + j * (n + 1) + i
                right = left = 0.0
                for k in range(i + 1, j + 1):
                    right += going[i, k] * done[j, k]
                    left += done[i, k] * going[j, k]
                linked[i, j], linked[j, i] = right * arc[ij], left * arc[ji]
                right = left = 0.0
                for k in range(i + 1, j + 1):
                    right += linked[i, k] * done[k, j + 1]
                    left += linked[j, k - 1] * done[k - 1, i]
                going[i, j + 1], done[i, j + 1] = right * go[ij + 1], right * stop[ij + 1]
                going[j, i], done[j, i] = left * go[ji], left * stop[ji]
        total = 0.0
        for h in range(n):
            total += arc[base + h * (n + 2)] * done[h, 0] * done[h, n]
        if not 1e-280 < total < 1e280:
            continue
        for h in range(n):
            root = arc[base + h * (n + 2)] / total
            out_done[h, 0], out_done[h, n] = root * done[h, n], root * done[h, 0]
            arcs[base + h * (n + 2)] = root * done[h, 0] * done[h, n]
        for width in range(n - 1, 0, -1):
            for i in range(n - width):
                j = i + width
                ij, ji = base + i * (n + 1) + j, base + j * (n + 1) + i
                right = out_going[i, j + 1] * go[ij + 1] + out_done[i, j + 1] * stop[ij + 1]
                left = out_going[j, i] * go[ji] + out_done[j, i] * stop[ji]
                for k in range(i + 1, j + 1):
                    out_linked[i, k] += right * done[k, j + 1]
                    out_done[k, j + 1] += right * linked[i, k]
                    out_linked[j, k - 1] += left * done[k - 1, i]
                    out_done[k - 1, i] += left * linked[j, k - 1]
                arcs[ij], arcs[ji] = out_linked[i, j] * linked[i, j], out_linked[j, i] * linked[j, i]
                right, left = out_linked[i, j] * arc[ij], out_linked[j, i] * arc[ji]
                for k in range(i + 1, j + 1):
                    out_going[i, k] += right * done[j, k]
                    out_done[j, k] += right * going[i, k]
                    out_done[i, k] += left * going[j, k]
                    out_going[j, k] += left * done[i, k]
        for h in range(n):
            for k in range(n + 1):
                goes[base + h * (n + 1) + k] = out_going[h, k] * going[h, k]
                stops[base + h * (n + 1) + k] = out_done[h, k] * done[h, k]
