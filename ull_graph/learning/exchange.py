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
    return table[x] if x < _TABLE_SIZE else x * np.log(x)


@njit(cache=True, nogil=True)
def _shift(joint: Array, category: int, seen: Array, profile: Array, loops: int, sign: int) -> None:
    """Add a word's counts to a category, or take them out.

    Column c of `joint` holds the counts of c before each category, of c after each category, and of c with each
    feature. So each pair of categories stands in it twice, and every gain is read along rows.
    """
    width = joint.shape[1]
    for context in seen:
        joint[context, category] += sign * profile[context]
        if context < width:
            joint[width + category, context] += sign * profile[context]
        elif context < 2 * width:
            joint[category, context - width] += sign * profile[context]
    joint[category, category] += sign * loops
    joint[width + category, category] += sign * loops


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
    gains = np.empty(width)
    moved = 0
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
        _shift(joint, old, seen, profile, loops[word], -1)
        sums[old] -= totals[word]
        for c in range(width):
            # The loop below adds both sides to the pair (c, c) one at a time; here that is put right.
            own, before, after = joint[c, c], profile[c], profile[width + c]
            gains[c] = _xlogx(sums[c], table) - _xlogx(sums[c] + totals[word], table)
            if loops[word] or (before and after):
                gains[c] += _xlogx(own + before + after + loops[word], table) + _xlogx(own, table)
                gains[c] -= _xlogx(own + before, table) + _xlogx(own + after, table)
        for context in seen:
            row, added = joint[context], profile[context]
            for c in range(width):
                gains[c] += _xlogx(row[c] + added, table) - _xlogx(row[c], table)
        new = old
        for c in range(width):
            if gains[c] > gains[new] + 1e-7:
                new = c
        _shift(joint, new, seen, profile, loops[word], 1)
        sums[new] += totals[word]
        for context in seen:
            profile[context] = 0
        if new != old:
            labels[word] = new
            sizes[old] -= 1
            sizes[new] += 1
            moved += totals[word]
    return moved
