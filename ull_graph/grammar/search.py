"""The cheapest linkage of each sentence in a batch: gather disjuncts, prune, fill the chart, read off the links."""

from typing import NamedTuple

import numpy as np

from ull_graph.grammar.candidates import CONNECTOR, Sentence, begin_word, gather, prune, publish, withdraw
from ull_graph.grammar.chart import ENDS, FIRST, GOAL, NULL_COST, SECOND, WORK, A, Chart, fill
from ull_graph.grammar.kernels import entry, kernel
from ull_graph.grammar.tables import Connectors, Disjuncts, disjunct_table
from ull_graph.ragged import Array

LENGTH_COST = 1e-7  # for each word that a link spans: among linkages of equal cost, short links win, as in link-parser


class Batch(NamedTuple):
    """Sentences as the parser sees them. Their words include the wall, if the grammar has one."""

    word_starts: Array  # (sentences + 1,)
    sense_starts: Array  # (words + 1,)
    sense_lists: Array  # (senses,) lists of the grammar's `Disjuncts`
    sense_costs: Array  # (senses,)


class Proposals(NamedTuple):
    """What a `Guide` adds for one batch: the only links that may be made, their costs, and back-off disjuncts."""

    link_starts: Array  # (sentences + 1,); empty when any link may be made, at no cost
    links: Array  # (links, 2) int32 positions
    link_costs: Array  # (links,)
    offsets: Array  # (sentences,) added to every linkage's cost, so that none is negative
    disjuncts: Disjuncts
    lists: Array  # (words,) each word's list in `disjuncts`; empty when there are none
    list_costs: Array  # like `lists`
    cycles: bool


def no_proposals() -> Proposals:
    none = np.empty(0, np.int64)
    return Proposals(
        none, np.empty((0, 2), np.int32), np.empty(0), np.empty(0), disjunct_table([])[0], none, np.empty(0), True
    )


class Found(NamedTuple):
    """Room for a batch's results. A planar linkage of n words has fewer than 2n links."""

    costs: Array  # (sentences,), without null words; infinite when over the budget
    counts: Array  # (sentences,) links in each
    links: Array  # (2 * words, 3): left, right, connector; a sentence's start at twice its first word


@kernel
def _price_links(s: Sentence, proposed: Proposals, sentence: int, length: int) -> None:
    free = len(proposed.link_starts) == 0
    for i in range(length):
        for j in range(length):
            s.link_costs[i, j] = LENGTH_COST * abs(i - j) if free else np.inf
    if not free:
        for k in range(proposed.link_starts[sentence], proposed.link_starts[sentence + 1]):
            i, j = proposed.links[k, 0], proposed.links[k, 1]
            s.link_costs[i, j] = s.link_costs[j, i] = proposed.link_costs[k] + LENGTH_COST * (j - i)


@kernel
def _read_links(c: Chart, stack: Array, found: Found, sentence: int, start: int) -> None:
    stack[0], depth, count = c.tally[GOAL], 1, 0
    cost = c.best[stack[0]]
    while depth:
        depth -= 1
        item = stack[depth]
        ends = c.items[item, ENDS]
        if ends:
            found.links[start + count, 0], found.links[start + count, 1] = ends // 256, ends % 256
            found.links[start + count, 2] = c.nodes[c.items[item, A], CONNECTOR]
            cost -= LENGTH_COST * (ends % 256 - ends // 256)
            count += 1
        for part in range(FIRST, SECOND + 1):
            if c.items[item, part]:
                stack[depth] = c.items[item, part]
                depth += 1
    found.counts[sentence] = count
    found.costs[sentence] = cost - NULL_COST * np.floor(cost / NULL_COST + 0.5)


@entry
def search(
    c: Chart,
    s: Sentence,
    table: Connectors,
    source: Disjuncts,
    batch: Batch,
    proposed: Proposals,
    budget: int,
    found: Found,
) -> None:
    """Parse a batch. Null words are allowed only when no linkage does without. `c` keeps the last sentence's chart."""
    for sentence in range(len(batch.word_starts) - 1):
        first = batch.word_starts[sentence]
        length = batch.word_starts[sentence + 1] - first
        _price_links(s, proposed, sentence, length)
        c.tally[WORK] = c.tally[GOAL] = 0
        fits = True
        for attempt in range(2):
            nulls = attempt == 1
            for word in range(length):
                begin_word(s, word)
                start, end = batch.sense_starts[first + word], batch.sense_starts[first + word + 1]
                lists, costs = batch.sense_lists[start:end], batch.sense_costs[start:end]
                fits = fits and gather(s, table, source, lists, costs, word, length, nulls)
                start = first + word
                lists, costs = proposed.lists[start : start + 1], proposed.list_costs[start : start + 1]
                fits = fits and gather(s, table, proposed.disjuncts, lists, costs, word, length, nulls)
                publish(s, table, word)
            if fits and prune(s, table, length, nulls):
                fits = fill(c, s, table, length, nulls, proposed.cycles, budget)
            for word in range(length):
                withdraw(s, table, word)
            if c.tally[GOAL] or not fits:
                break
        if fits:
            _read_links(c, s.touched, found, sentence, 2 * first)
            found.costs[sentence] += proposed.offsets[sentence] if len(proposed.offsets) else 0.0
        else:
            found.costs[sentence], found.counts[sentence] = np.inf, 0
