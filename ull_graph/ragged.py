"""Rows of unequal length, kept as one flat array and the offset at which each row starts.

`starts` has one entry more than there are rows: row `r` is `values[starts[r]:starts[r + 1]]`.
"""

from collections.abc import Iterator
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


def stable_order(keys: Array) -> Array:
    """A stable argsort of integers from 0 up. Sorting each key together with its index is several times quicker."""
    bits = len(keys).bit_length()
    if int(keys.max(initial=0)).bit_length() + bits > 63:
        return np.argsort(keys, kind="stable")
    packed = np.left_shift(keys, bits, dtype=np.int64)
    packed |= np.arange(len(keys), dtype=np.int32)
    packed.sort()
    packed &= (1 << bits) - 1
    return packed


def ranked(keys: Array) -> tuple[Array, Array]:
    """The distinct ones among integers from 0 up, sorted, and each key's int32 rank among them, as from `np.unique`."""
    if (top := int(keys.max(initial=0))) < 4 * len(keys):
        present = np.zeros(top + 1, bool)
        present[keys] = True
        return np.flatnonzero(present), (np.cumsum(present, dtype=np.int32) - 1)[keys]
    order = stable_order(keys)
    keys, new, ranks = keys[order], np.ones(len(keys), bool), np.empty(len(keys), np.int32)
    new[1:] = keys[1:] != keys[:-1]
    ranks[order] = np.cumsum(new, dtype=np.int32) - 1
    return keys[new].astype(np.int64), ranks


def prefixes(values: Array, starts: Array) -> Iterator[tuple[Array, Array, Array]]:
    """Walk the rows' trie. For each column: the rows that reach it, and `ranked` of their prefixes up to it.

    A prefix's key is the rank of the prefix before, times `values.max() + 1`, plus its last value, which is 0 or more.
    """
    width, lengths = int(values.max(initial=0)) + 1, np.diff(starts).astype(np.int32)
    rows = np.flatnonzero(lengths)
    ranks = np.zeros(len(rows), np.int32)
    for column in range(int(lengths.max(initial=0))):
        keys, ranks = ranked(np.multiply(ranks, width, dtype=np.int64) + values[starts[rows] + column])
        yield rows, keys, ranks
        longer = lengths[rows] > column + 1
        rows, ranks = rows[longer], ranks[longer]


def distinct_rows(values: Array, starts: Array) -> tuple[Array, Array]:
    """Number the distinct rows of an integer array: (each row's number, the first row with each number).

    Exact, with no hashing. Numbers rise with length and then with the values, so they do not depend on the order
    of the rows.
    """
    low = int(values.min(initial=0))
    nodes, used = np.zeros(len(starts) - 1, np.int32), 1
    for rows, keys, ranks in prefixes(values - low if low else values, starts):
        nodes[rows] = used + ranks
        used += len(keys)
    first = np.full(used, len(nodes), np.int32)
    np.minimum.at(first, nodes, np.arange(len(nodes), dtype=np.int32))
    whole = first < len(nodes)
    return (np.cumsum(whole) - 1)[nodes], first[whole].astype(np.int64)
