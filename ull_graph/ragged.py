"""Rows of unequal length, kept as one flat array and the offset at which each row starts.

`starts` has one entry more than there are rows: row `r` is `values[starts[r]:starts[r + 1]]`.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]


def starts_of(lengths: ArrayLike) -> Array:
    """The offsets of rows with these lengths."""
    return np.concatenate(([0], np.cumsum(lengths, dtype=np.int64)))


def owners(starts: Array) -> Array:
    """The row of each flat element."""
    return np.repeat(np.arange(len(starts) - 1, dtype=np.int32), np.diff(starts))


def take_rows(starts: Array, rows: Array) -> tuple[Array, Array]:
    """The flat indices of the given rows, in that order, and the offsets of the rows within them."""
    lengths = starts[rows + 1] - starts[rows]
    taken = starts_of(lengths)
    return np.repeat(starts[rows] - taken[:-1], lengths) + np.arange(taken[-1]), taken


def distinct_rows(values: Array, starts: Array) -> tuple[Array, Array]:
    """Number the distinct rows of an integer array: (each row's number, the first row with each number).

    Exact, with no hashing. Numbers rise with length and then with the values, so they do not depend on the order
    of the rows. Takes one sort of the rows still running for each column.
    """
    lengths = np.diff(starts)
    prefix = np.zeros(len(lengths), np.int64)
    low, high = int(values.min(initial=0)), int(values.max(initial=0))
    running, column, used = np.flatnonzero(lengths), 0, 1
    while len(running):
        keys = prefix[running] * (high - low + 1) + (values[starts[running] + column].astype(np.int64) - low)
        distinct, rank = np.unique(keys, return_inverse=True)
        prefix[running] = used + rank
        used, column = used + len(distinct), column + 1
        running = running[lengths[running] > column]
    first = np.full(used, -1, np.int64)
    first[prefix[::-1]] = np.arange(len(prefix))[::-1]
    return (np.cumsum(first >= 0) - 1)[prefix], first[first >= 0]
