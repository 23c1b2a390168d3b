"""From counts to probabilities.

A term is drawn in three steps: whether it is the terminator, then its category, then the word within the category.
Every context that was seen gives evidence on each step, weighted by its kind, its connector, and how much and how
varied its data are. For the terminator the evidence is log odds. For the other two steps it is shares of a mixture in
which the first sighting of a term has a weight of its own, as with a discount. Evidence from different contexts
simply adds, and each step is divided by its own total, so the result is a distribution whatever the weights are.
"""

from typing import NamedTuple

import numpy as np

from ull_graph.grammar.kernels import entry, inlined, kernel
from ull_graph.lm.contexts import GROUPS, OF_PATH
from ull_graph.lm.counts import WORDS, Counts, find, seek, total
from ull_graph.lm.events import (
    ABSENT,
    CONNECTOR,
    CONNECTORS,
    FIRST_RIGHT,
    GRANDPARENT,
    HEAD,
    PATH,
    SIDE,
    mix,
    short_path,
)
from ull_graph.lm.terms import TERMINATOR
from ull_graph.ragged import Array

SIZES, VARIETIES = 12, 4
BUCKETS = SIZES * VARIETIES
# The last axis of the weights: for repeated and for first sightings in the two mixtures, and for the log odds.
CATEGORY_REPEAT, CATEGORY_FIRST, WORD_REPEAT, WORD_FIRST, ODDS, ODDS_BIAS = range(6)
WEIGHTS_SHAPE = (len(CONNECTORS), BUCKETS, 6)
# Evidence is an array of three columns. Row 0 is about the context, and the other rows are each about one term.
LOG_ODDS, CATEGORY_TOTAL = range(2)
CATEGORY_SHARE, WORD_SHARE, WORD_TOTAL = range(3)


class Estimate(NamedTuple):
    counts: Counts
    weights: Array  # (kinds of context, *WEIGHTS_SHAPE)
    smoothing: bool  # if not, the longest context that was seen gives all the evidence
    width: int  # of a vector of slots


@inlined
def bucket(sightings: int, distinct: int) -> int:
    """Grade a run by its size, and by how often a term in it is repeated."""
    size, limit = min(sightings, 3) - 1, 4
    while sightings > limit and size < SIZES - 1:
        size, limit = size + 1, limit * (2 if limit < 64 else 4)
    variety = (sightings > distinct) + (sightings >= 2 * distinct) + (sightings >= 5 * distinct)
    return size * VARIETIES + variety


@inlined
def odds(closed: int, continued: int) -> tuple[int, float]:
    """The bucket and the log odds of the terminator."""
    fewer = min(closed, continued)
    size = bucket(closed + continued, closed + continued)
    return size + (fewer > 0) + 2 * (closed > continued), np.log((closed + 0.4) / (continued + 0.4))


@inlined
def rates(weights: Array, step: int, sightings: int, distinct: int) -> tuple[float, float]:
    """What a repeated and a first sighting are worth in a run. `weights` are those of one context and connector."""
    row = bucket(sightings, distinct)
    return weights[row, step] / sightings, weights[row, step + 1] / sightings


@inlined
def share(rate: tuple[float, float], sightings: int, distinct: int) -> float:
    return rate[0] * (sightings - distinct) + rate[1] * distinct


@inlined
def past_terminator(counts: Counts, context: int, start: int) -> int:
    return start + (counts.keys[start] == context)


@inlined
def category_run(counts: Counts, context: int, start: int, end: int, term: int) -> tuple[int, int]:
    low = seek(counts.keys, start, end, context | counts.ranges[term, 0])
    if low == end or counts.keys[low] >= context | counts.ranges[term, 1]:
        return low, low
    size = counts.ranges[term, 1] - counts.ranges[term, 0]
    return low, seek(counts.keys, low + 1, min(end, low + size), context | counts.ranges[term, 1])


@inlined
def sightings_of(counts: Counts, key: int, start: int, end: int) -> int:
    at = seek(counts.keys, start, end, key)
    return total(counts, at, at + 1) if at < end and counts.keys[at] == key else 0


@inlined
def open_context(model: Estimate, kind: int, slots: Array, evidence: Array) -> tuple[int, int, int]:
    """Add a context's evidence on the terminator. Returns as `find` does; the run is of the other terms.

    The key is ABSENT if the context was never seen.
    """
    context, first, end = find(model.counts, kind, slots)
    if first == end:
        return ABSENT, 0, 0
    start = past_terminator(model.counts, context, first)
    closed, continued = total(model.counts, first, start), total(model.counts, start, end)
    weights = model.weights[kind, slots[CONNECTOR]]
    if model.smoothing:
        row, log_odds = odds(closed, continued)
        evidence[0, LOG_ODDS] += weights[row, ODDS] * log_odds + weights[row, ODDS_BIAS]
    else:
        evidence[0, LOG_ODDS] += np.log(closed / continued)
    if continued:
        rate = rates(weights, CATEGORY_REPEAT, continued, end - start)
        evidence[0, CATEGORY_TOTAL] += share(rate, continued, end - start)
    return context, start, end


@kernel
def gather(
    model: Estimate,
    group: int,
    slots: Array,
    terms: Array,
    origin: int,
    step: int,
    near: int,
    far: int,
    evidence: Array,
) -> None:
    """Add one group's evidence, in row `d` for `terms[origin + step * d]`, from `d = near` to `far`."""
    counts = model.counts
    for kind in range(counts.groups[group + 1] - 1, counts.groups[group] - 1, -1):
        context, start, end = open_context(model, kind, slots, evidence)
        if start < end:
            weights = model.weights[kind, slots[CONNECTOR]]
            rate = rates(weights, CATEGORY_REPEAT, total(counts, start, end), end - start)
            for row in range(near, far + 1):
                term = terms[origin + step * row]
                low, high = category_run(counts, context, start, end, term)
                if low == high:
                    continue
                sightings = total(counts, low, high)
                evidence[row, CATEGORY_SHARE] += share(rate, sightings, high - low)
                if counts.layout[kind, WORDS]:
                    word_rate = rates(weights, WORD_REPEAT, sightings, high - low)
                    own = sightings_of(counts, context | term, low, high)
                    evidence[row, WORD_SHARE] += share(word_rate, own, min(own, 1))
                    evidence[row, WORD_TOTAL] += share(word_rate, sightings, high - low)
        if context != ABSENT and not model.smoothing:
            break


@inlined
def clear(evidence: Array, near: int, far: int) -> None:
    for column in range(3):
        evidence[0, column] = 0.0
        for row in range(near, far + 1):
            evidence[row, column] = 0.0


@inlined
def must_continue(model: Estimate, slots: Array) -> bool:
    """No sentence is empty."""
    return slots[CONNECTOR] == FIRST_RIGHT and slots[HEAD] == len(model.counts.ranges)


@inlined
def log_logistic(x: float) -> float:
    return min(x, 0.0) - np.log1p(np.exp(-abs(x)))


@inlined
def log_share(category: float, categories: float, word: float, words: float) -> float:
    return np.log(category * word / (categories * words)) if word > 0 else -np.inf


@kernel
def descend(model: Estimate, parent: Array, term: int, side: int, child: Array) -> int:
    """Fill a child's path slots from its parent's. Returns the longest path hash that was seen, or ABSENT.

    A path that was never seen has no longer one that was, so it is cut there and nothing is lost.
    """
    child[HEAD], child[GRANDPARENT], child[SIDE], child[CONNECTOR] = term, parent[HEAD], side, FIRST_RIGHT
    longest, path = ABSENT, short_path(parent[HEAD], parent[GRANDPARENT], parent[SIDE])
    alive = parent[HEAD] != len(model.counts.ranges)
    for slot in range(PATH, model.width):
        child[slot] = mix(path, 2 * term + side) if alive and path != ABSENT else ABSENT
        # Every word has an event at `first+`, and the paths are the last kinds of context.
        _, start, end = find(model.counts, model.counts.groups[OF_PATH + 1] - model.width + slot, child)
        alive = start < end
        if alive:
            longest = child[slot]
        else:
            child[slot] = ABSENT
        path = parent[slot]
    return longest


@inlined
def at_wall(model: Estimate, slots: Array) -> None:
    wall = len(model.counts.ranges)
    slots[HEAD], slots[GRANDPARENT], slots[SIDE] = wall, wall + 1, 1
    for slot in range(PATH, model.width):
        slots[slot] = ABSENT


def log_probabilities(model: Estimate, table: Array, outcomes: Array) -> Array:
    """Of each outcome, given the slots in the same row of `table`."""
    found = np.empty(len(outcomes))
    _log_probabilities(model, table, outcomes, np.empty((2, 3)), found)
    return found


@entry
def _log_probabilities(model: Estimate, table: Array, outcomes: Array, evidence: Array, found: Array) -> None:
    for event in range(len(outcomes)):
        closes = outcomes[event] == TERMINATOR
        near = np.int64(len(evidence) - 1)
        clear(evidence, near, near)
        for group in range(GROUPS):
            gather(model, group, table[event], outcomes, event - near, near, near, near - closes, evidence)
        log_odds = -np.inf if must_continue(model, table[event]) else evidence[0, LOG_ODDS]
        found[event] = log_logistic(log_odds if closes else -log_odds)
        if not closes:
            category, word, words = evidence[1, CATEGORY_SHARE], evidence[1, WORD_SHARE], evidence[1, WORD_TOTAL]
            found[event] += log_share(category, evidence[0, CATEGORY_TOTAL], word, words)
