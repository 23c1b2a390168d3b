"""The exchange algorithm: move words between categories while that raises the likelihood of word pairs."""

import numpy as np
from numba import njit
from scipy import sparse

from ull_graph.ragged import Array

_TABLE_SIZE = 1 << 16


def exchange(
    pairs: sparse.sparray,
    weights: Array,
    categories: int,
    seed: int = 0,
    *,
    features: sparse.sparray | None = None,
    start: Array | None = None,
    rounds: int = 12,
) -> Array:
    """A category in `range(categories)` for each word. None is left empty unless `start` leaves it so.

    `pairs` is words by words, whole counts of (left word, right word). `features`, words by anything, counts events
    whose other side is not clustered. The model draws a pair of categories, or a category and a feature, and then
    each word from its category. `weights` orders the words: the heaviest go first and found the categories.
    A round costs `categories` times the number of (word, neighbouring category) pairs; memory is `categories` squared.
    """
    count = len(weights)
    categories = min(categories, count)
    order = np.argsort(-weights, kind="stable")
    if start is None:
        labels = np.random.default_rng(seed).integers(0, max(categories, 1), count)
        labels[order[:categories]] = np.arange(categories)
    else:
        labels = start.astype(np.int64)
    rightward = sparse.csr_array(pairs, dtype=np.int64)
    loops = rightward.diagonal()
    rightward = rightward - sparse.diags_array(loops, dtype=np.int64)
    features = sparse.csr_array((count, 0) if features is None else features, dtype=np.int64)
    contexts = sparse.hstack((rightward, rightward.T, features), format="csr")
    rows = tuple(part.astype(np.int64) for part in (contexts.indptr, contexts.indices, contexts.data))
    totals = contexts.sum(axis=1) + 2 * loops
    steps = np.arange(_TABLE_SIZE, dtype=np.float64)
    table = steps * np.log(np.maximum(steps, 1))

    members = sparse.csr_array((np.ones(count, np.int64), (labels, np.arange(count))), shape=(categories, count))
    between = (members @ sparse.csr_array(pairs, dtype=np.int64) @ members.T).toarray()
    joint = np.ascontiguousarray(np.vstack((between.T, between, (members @ features).toarray().T)))
    sums, sizes = members @ totals, np.bincount(labels, minlength=categories)
    for _ in range(rounds):
        if _round(order, labels, *rows, loops, totals, joint, sums, sizes, table) <= totals.sum() // 2000:
            break
    return labels


@njit(cache=True, nogil=True, inline="always")
def _xlogx(x: int, table: Array) -> float:
    return table[np.uint64(x)] if x < _TABLE_SIZE else x * np.log(x)


@njit(cache=True, nogil=True, inline="always")
def _rise(x: int, by: int, table: Array) -> float:
    return _xlogx(x + by, table) - _xlogx(x, table)


@njit(cache=True, nogil=True)
def _shift(
    joint: Array, units: Array, table: Array, category: int, seen: Array, profile: Array, loops: int, sign: int
) -> None:
    """Add a word's counts to a category, or take them out.

    Column c of `joint` holds the counts of c before each category, of c after each category, and of c with each
    feature. So each pair of categories stands in it twice, and every gain is read along rows. `units` holds what one
    more count would gain in each cell, since most of a word's contexts occur once.
    """

    def add(row: int, column: int, count: int) -> None:
        joint[row, column] += sign * count
        units[row, column] = _rise(joint[row, column], 1, table)

    width = joint.shape[1]
    for context in seen:
        add(context, category, profile[context])
        if context < width:
            add(width + category, context, profile[context])
        elif context < 2 * width:
            add(category, context - width, profile[context])
    if loops:
        add(category, category, loops)
        add(width + category, category, loops)


@njit(cache=True, nogil=True)
def _round(
    order: Array,
    labels: Array,
    starts: Array,
    columns: Array,
    counts: Array,
    loops: Array,
    totals: Array,
    joint: Array,
    sums: Array,
    sizes: Array,
    table: Array,
) -> int:
    """Offer every word its best category. Returns the number of events that the moved words take part in."""
    words, width = len(labels), len(sizes)
    profile, found = np.zeros(len(joint), np.int64), np.empty(len(joint), np.int64)
    gains, losses, units = np.empty(width), np.empty(width), np.empty(joint.shape)
    for context in range(len(joint)):
        for c in range(width):
            units[context, c] = _rise(joint[context, c], 1, table)
    moved, total, new = 0, -1, 0
    for word in order:
        old = labels[word]
        if sizes[old] == 1:
            continue
        distinct = 0
        for k in range(starts[word], starts[word + 1]):
            side = min(columns[k] // words, 2)
            context = side * width + (columns[k] - 2 * words if side == 2 else labels[columns[k] - side * words])
            if profile[context] == 0:
                found[distinct] = context
                distinct += 1
            profile[context] += counts[k]
        seen = found[:distinct]
        _shift(joint, units, table, old, seen, profile, loops[word], -1)
        sums[old] -= totals[word]
        for c in range(width):
            if totals[word] != total or c in (old, new):  # else as for the word before
                losses[c] = _rise(sums[c], totals[word], table)
            # The loop below adds both sides to the pair (c, c) one at a time; here that is put right.
            own, before, after = joint[c, c], profile[c], profile[width + c]
            gains[c] = -losses[c]
            if loops[word] or (before and after):
                gains[c] += _xlogx(own + before + after + loops[word], table) + _xlogx(own, table)
                gains[c] -= _xlogx(own + before, table) + _xlogx(own + after, table)
        for context in seen:
            added = profile[context]
            if added == 1:
                for c in range(width):
                    gains[c] += units[context, c]
            else:
                for c in range(width):
                    gains[c] += _rise(joint[context, c], added, table)
        new, total = old, totals[word]
        for c in range(width):
            if gains[c] > gains[new] + 1e-7:
                new = c
        _shift(joint, units, table, new, seen, profile, loops[word], 1)
        sums[new] += totals[word]
        for context in seen:
            profile[context] = 0
        if new != old:
            labels[word] = new
            sizes[old] -= 1
            sizes[new] += 1
            moved += totals[word]
    return moved
