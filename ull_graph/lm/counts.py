"""How often each term followed each context, as one sorted array.

A key is a context's hash in the high bits and a term in the low ones. So the terms seen after a context are a run of
keys, a category is a run within it, and running totals give the count of any run. Two contexts that share a hash
(about one look-up in ten million) share their counts, which leaves every distribution whole.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ull_graph.executor import Executor
from ull_graph.grammar.kernels import entry, inlined
from ull_graph.lm.contexts import GROUPS, Context
from ull_graph.lm.events import ABSENT, CONNECTOR, HEAD, PATH, Events, mix
from ull_graph.lm.terms import FIRST_WORD, UNKNOWN, Terms
from ull_graph.progress import stage
from ull_graph.ragged import Array, starts_of

# The columns of `Counts.layout`. After FIELDS, the number of fields, come the slot and the level of each.
MASK, WORDS, DIRECTORY, SHIFT, FIELDS = range(5)
_WIDTH = FIELDS + 1 + 2 * 4
_SKIPPED = -9  # in `Counts.levels`


class Counts(NamedTuple):
    """Takes about 13 bytes for each distinct pair of context and term."""

    keys: Array  # int64, sorted within each kind of context
    totals: Array  # (keys + 1,) uint32: the count of all keys before, modulo 2**32
    directory: Array  # uint32: for each kind of context, where the keys with given top bits start
    layout: Array  # (kinds of context, _WIDTH)
    groups: Array  # (GROUPS + 1,) the first kind of context in each group
    levels: Array  # see `Terms.levels`
    ranges: Array  # see `Terms.ranges`
    bits: int  # taken by the term in a key


def count(
    events: Events, terms: Terms, contexts: Sequence[Context], smoothing: bool, only: Array | None = None
) -> Counts:
    """With smoothing, a word seen once is also counted as the unknown word, and a context with no field sees all.

    Given `only` some terms, the contexts that cannot arise in sentences made of them are skipped.
    """
    frequencies = np.bincount(events.outcomes, minlength=len(terms))
    rare = (frequencies == 1) & (np.arange(len(terms)) >= FIRST_WORD) & smoothing
    layout = np.zeros((len(contexts), _WIDTH), np.int64)
    for row, context in zip(layout, contexts, strict=True):
        row[MASK], row[WORDS] = sum(1 << connector for connector in context.connectors), context.words
        row[FIELDS : FIELDS + 1 + 2 * len(context.fields)] = len(context.fields), *sum(context.fields, ())
    groups = np.searchsorted([context.group for context in contexts], np.arange(GROUPS + 1))
    none, levels = np.empty(0, np.uint32), terms.levels(rare)
    if only is not None:
        for level in levels:
            level[: len(terms)][~np.isin(level[: len(terms)], level[only])] = _SKIPPED
    counts = Counts(np.empty(0, np.int64), none, none, layout, groups, levels, terms.ranges, len(terms).bit_length())

    def tasks() -> Iterator[tuple[int, Array]]:
        paths = None
        for kind, context in enumerate(contexts):
            if context.fields and context.fields[0][0] >= PATH:
                paths = events.longer_paths(paths)
            yield kind, np.empty(0, np.int64) if paths is None else paths

    parts = []
    with stage("Counting contexts", len(contexts)) as advance:
        for part in Executor().map(_count_kind, tasks(), (counts, events, rare)):
            parts.append(part)
            advance(1)
    keys, tallies, directories = zip(*parts, strict=True)
    starts = starts_of([len(part) for part in keys])
    layout[:, DIRECTORY] = starts_of([len(part) for part in directories])[:-1]
    layout[:, SHIFT] = [64 - (len(part) - 1).bit_length() for part in directories]
    totals = np.concatenate((np.zeros(1, np.uint32), *tallies))
    return counts._replace(
        keys=np.concatenate(keys),
        totals=np.cumsum(totals, out=totals),
        directory=np.concatenate([part + np.uint32(start) for part, start in zip(directories, starts, strict=False)]),
    )


def _count_kind(shared: tuple[Counts, Events, Array], task: tuple[int, Array]) -> tuple[Array, Array, Array]:
    (counts, events, rare), (kind, paths) = shared, task
    keys = np.empty(len(events.outcomes) + 5 * len(counts.ranges), np.int64)
    keys = keys[: _list_keys(counts, kind, events.slots, events.outcomes, events.holders, paths, rare, keys)]
    keys.sort()
    tallies = np.empty(len(keys), np.uint32)
    distinct = _tally(keys, tallies)
    top_bits = (distinct // 8).bit_length()
    directory = np.zeros(2**top_bits + 1, np.uint32)
    _index(keys[:distinct], 63 - top_bits, directory)
    return keys[:distinct].copy(), tallies[:distinct].copy(), directory


@inlined
def _context(counts: Counts, kind: int, slots: Array, path: int) -> int:
    """The key of the terminator after this context, or ABSENT where this kind of context does not apply.

    `path` stands for the slot from PATH on, if the context has one.
    """
    layout = counts.layout
    if not layout[kind, MASK] >> slots[CONNECTOR] & 1 or path == ABSENT:
        return ABSENT
    state = mix(0, slots[CONNECTOR])
    for field in range(layout[kind, FIELDS]):
        slot, level = layout[kind, FIELDS + 1 + 2 * field], layout[kind, FIELDS + 2 + 2 * field]
        value = path if slot >= PATH else slots[slot] if slot < HEAD else counts.levels[level, slots[slot]]
        if value == _SKIPPED:
            return ABSENT
        state = mix(state, value)
    return state >> counts.bits << counts.bits


@entry
def _list_keys(
    counts: Counts, kind: int, table: Array, outcomes: Array, holders: Array, paths: Array, rare: Array, keys: Array
) -> int:
    size, slot, level = 0, counts.layout[kind, FIELDS + 1], counts.layout[kind, FIELDS + 2]
    for event in range(len(outcomes)):
        if HEAD <= slot < PATH and counts.levels[level, table[slot, event]] == _SKIPPED:
            continue  # as `_context` would find, but sooner
        context = _context(counts, kind, table[:, event], paths[holders[event]] if len(paths) else 0)
        if context != ABSENT:
            term = outcomes[event]
            keys[size] = context | (term if counts.layout[kind, WORDS] else counts.ranges[term, 0])
            size += 1
            if rare[term]:
                keys[size] = context | UNKNOWN
                size += 1
    if counts.layout[kind, FIELDS] == 0:
        for connector in range(4):
            for term in range(len(counts.ranges)):
                keys[size] = mix(0, connector) >> counts.bits << counts.bits | term
                size += 1
    return size


@entry
def _tally(keys: Array, tallies: Array) -> int:
    distinct = 0
    for k in range(len(keys)):
        if distinct == 0 or keys[k] != keys[distinct - 1]:
            keys[distinct], tallies[distinct] = keys[k], 0
            distinct += 1
        tallies[distinct - 1] += 1
    return distinct


@entry
def _index(keys: Array, shift: int, directory: Array) -> None:
    for key in keys:
        directory[(key >> shift) + 1] += 1
    for k in range(1, len(directory)):
        directory[k] += directory[k - 1]


@inlined
def seek(keys: Array, start: int, end: int, key: int) -> int:
    """The first index from `start` to `end` whose key is at least `key`."""
    size = end - start
    while size > 1:
        half = size >> 1
        start = start + half if keys[np.uint64(start + half - 1)] < key else start
        size -= half
    return start + (size == 1 and keys[np.uint64(start)] < key)


@inlined
def total(counts: Counts, start: int, end: int) -> int:
    return int(np.int64(counts.totals[np.uint64(end)]) - np.int64(counts.totals[np.uint64(start)])) & 0xFFFFFFFF


@inlined
def find(counts: Counts, kind: int, slots: Array) -> tuple[int, int, int]:
    """The context's key, and the start and end of its run, which is empty if it was never seen."""
    slot = counts.layout[kind, FIELDS + 1]
    context = _context(counts, kind, slots, slots[slot] if slot >= PATH else 0)
    if context == ABSENT:
        return context, 0, 0
    bucket = counts.layout[kind, DIRECTORY] + (context >> counts.layout[kind, SHIFT])
    end = np.int64(counts.directory[bucket + 1])
    start = seek(counts.keys, np.int64(counts.directory[bucket]), end, context)
    return context, start, seek(counts.keys, start, end, context | (1 << counts.bits) - 1)
