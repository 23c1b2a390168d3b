"""Generation: fill loose connectors, left to right, until terminators have closed them all."""

from typing import NamedTuple

import numpy as np

from ull_graph.grammar.kernels import entry, inlined, kernel
from ull_graph.lm.counts import WORDS, seek, total
from ull_graph.lm.events import ABSENT, CONNECTOR, FIRST_LEFT, FIRST_RIGHT, Events, look_left
from ull_graph.lm.evidence import (
    CATEGORY_REPEAT,
    LOG_ODDS,
    WORD_REPEAT,
    Estimate,
    at_wall,
    category_run,
    descend,
    log_logistic,
    must_continue,
    open_context,
    rates,
    share,
)
from ull_graph.lm.terms import TERMINATOR, UNKNOWN
from ull_graph.ragged import Array

_TERM, _PARENT, _CONNECTOR, _POSITION, _OWED = range(5)  # _OWED: the step of the given path that it must take


class Samples(NamedTuple):
    tokens: Array  # terms
    heads: Array  # as from `heads_of`
    lengths: Array  # 0 for an attempt that drew the unknown word, -1 for one that grew too long


class Paths(NamedTuple):
    steps: Array  # (steps, 2) a term, and the connector of the term before it that it plugs into
    starts: Array


NO_PATH = Paths(np.empty((0, 2), np.int64), np.zeros(2, np.int64))


class _Work(NamedTuple):
    words: Array  # (max_length + 1,) the wall first
    nodes: Array  # (max_length + 1, 5) in the order drawn
    slots: Array  # (max_length + 1, width)
    runs: Array  # (kinds of context, 3)
    evidence: Array  # (1, 3)
    shares: Array  # (terms,) zero between draws
    choices: Array  # (terms,)


def paths_to(term: int, events: Events) -> Paths:
    """The path from the wall to each occurrence of a term."""
    rows, starts = [], [0]
    for node in np.flatnonzero(events.nodes[:, 0] == term).tolist():
        path = []
        while events.nodes[node, 1] >= 0:
            path.append((events.nodes[node, 0], events.slots[CONNECTOR, events.nodes[node, 2]]))
            node = events.nodes[node, 1]
        rows += reversed(path)
        starts.append(len(rows))
    return Paths(np.array(rows, np.int64).reshape(-1, 2), np.array(starts, np.int64))


def sample(model: Estimate, attempts: int, given: Paths, temperature: float, max_length: int, seed: int) -> Samples:
    """Each tree is grown around one of the `given` paths, picked at random. `seed` is below 2**32."""
    size, terms = max_length + 1, len(model.counts.ranges)
    work = _Work(
        np.empty(size, np.int32),
        np.empty((size, 5), np.int64),
        np.zeros((size, model.width), np.int64),
        np.empty((len(model.weights), 3), np.int64),
        np.zeros((1, 3)),
        np.zeros(terms),
        np.empty(terms, np.int64),
    )
    room = attempts * max_length
    samples = Samples(np.empty(room, np.int32), np.empty(room, np.int32), np.empty(attempts, np.int64))
    used = _sample_all(model, given, float(temperature), seed, work, samples)
    return Samples(samples.tokens[:used].copy(), samples.heads[:used].copy(), samples.lengths)


@entry
def _sample_all(model: Estimate, given: Paths, temperature: float, seed: int, work: _Work, samples: Samples) -> int:
    np.random.seed(seed)  # numba's generator, which is private to this thread
    used = 0
    for attempt in range(len(samples.lengths)):
        pick = int(np.random.random() * (len(given.starts) - 1))
        path = given.steps[given.starts[pick] : given.starts[pick + 1]]
        length = samples.lengths[attempt] = _grow(model, path, temperature, work)
        for node in range(1, length + 1):
            at = used + work.nodes[node, _POSITION] - 1
            samples.tokens[at] = work.nodes[node, _TERM]
            samples.heads[at] = work.nodes[work.nodes[node, _PARENT], _POSITION]
        used += max(length, 0)
    return used


@kernel
def _grow(model: Estimate, path: Array, temperature: float, work: _Work) -> int:
    nodes = work.nodes
    work.words[0], nodes[0, _PARENT], nodes[0, _POSITION] = len(model.counts.ranges), -1, 0
    nodes[0, _CONNECTOR], nodes[0, _OWED] = FIRST_RIGHT, 0
    at_wall(model, work.slots[0])
    node, drawn, placed = 0, 0, 0
    while node >= 0:
        connector, slots = nodes[node, _CONNECTOR], work.slots[node]
        look_left(slots, work.words, nodes[node, _POSITION], placed, connector)
        step = nodes[node, _OWED]
        owes = step < len(path) and path[step, 1] | 1 == connector | 1  # on this side
        pays = owes and path[step, 1] == connector
        term = path[step, 0] if pays else _draw(model, slots, owes or must_continue(model, slots), temperature, work)
        if term == UNKNOWN:
            return 0
        if term != TERMINATOR:
            drawn += 1
            if drawn == len(nodes):
                return -1
            nodes[node, _CONNECTOR], nodes[drawn, _OWED] = connector | 1, len(path)
            if pays:
                nodes[node, _OWED], nodes[drawn, _OWED] = len(path), step + 1
            nodes[drawn, _TERM], nodes[drawn, _PARENT], nodes[drawn, _CONNECTOR] = term, node, FIRST_LEFT
            descend(model, slots, term, np.int64(connector >= FIRST_RIGHT), work.slots[drawn])
            node = drawn
        elif connector < FIRST_RIGHT:
            placed += 1
            work.words[placed], nodes[node, _POSITION], nodes[node, _CONNECTOR] = (
                nodes[node, _TERM],
                placed,
                FIRST_RIGHT,
            )
        else:
            node = nodes[node, _PARENT]
    return drawn


@kernel
def _draw(model: Estimate, slots: Array, goes_on: bool, temperature: float, work: _Work) -> int:
    counts, runs, shares = model.counts, work.runs, work.shares
    work.evidence[0, LOG_ODDS], kinds, lowest = 0.0, len(runs), 0
    for kind in range(kinds - 1, -1, -1):
        runs[kind, 0], runs[kind, 1], runs[kind, 2] = open_context(model, kind, slots, work.evidence)
        if runs[kind, 0] != ABSENT and not model.smoothing:
            lowest = kind
            break
    # A heated terminator would tend to even odds, at which trees grow without end.
    log_odds = work.evidence[0, LOG_ODDS] / min(temperature, 1.0)
    if not goes_on and np.random.random() < np.exp(log_logistic(log_odds)):
        return TERMINATOR

    size = 0
    for kind in range(lowest, kinds):
        context, low, end = runs[kind, 0], runs[kind, 1], runs[kind, 2]
        if low < end:
            rate = rates(model.weights[kind, slots[CONNECTOR]], CATEGORY_REPEAT, total(counts, low, end), end - low)
            while low < end:
                category = counts.ranges[counts.keys[low] - context, 0]
                high = _category_end(counts.keys, low, end, context | counts.ranges[category, 1])
                size = _offer(work, size, category, share(rate, total(counts, low, high), high - low))
                low = high
    category = _choose(shares, work.choices[:size], temperature)

    size = 0
    for kind in range(lowest, kinds):
        context = runs[kind, 0]
        low, high = category_run(counts, context, runs[kind, 1], runs[kind, 2], category)
        if low < high and counts.layout[kind, WORDS]:
            rate = rates(model.weights[kind, slots[CONNECTOR]], WORD_REPEAT, total(counts, low, high), high - low)
            for at in range(low, high):
                size = _offer(work, size, counts.keys[at] - context, share(rate, total(counts, at, at + 1), 1))
    return _choose(shares, work.choices[:size], temperature)


@inlined
def _category_end(keys: Array, low: int, end: int, beyond: int) -> int:
    """Gallop, since most runs are short."""
    step = 1
    while low + step < end and keys[low + step] < beyond:
        low, step = low + step, 2 * step
    return seek(keys, low + 1, min(low + step, end), beyond)


@inlined
def _offer(work: _Work, size: int, term: int, amount: float) -> int:
    if work.shares[term] == 0:
        work.choices[size] = term
        size += 1
    work.shares[term] += amount
    return size


@kernel
def _choose(shares: Array, choices: Array, temperature: float) -> int:
    """Draw one of the choices, and set their shares back to zero."""
    largest = whole = 0.0
    for term in choices:
        largest = max(largest, shares[term])
    for term in choices:
        if temperature != 1:
            shares[term] = (shares[term] / largest) ** (1 / temperature)
        whole += shares[term]
    left, chosen = np.random.random() * whole, UNKNOWN
    for term in choices:
        if left >= 0 and shares[term] > 0:
            chosen, left = term, left - shares[term]
        shares[term] = 0.0
    return chosen
