"""A sentence's probability, summed over all its trees, and its most probable tree.

A node is a word together with as much of its path as the model can tell apart: its parent at order 2, and beyond that
only the paths seen in training, as in an n-gram automaton. So the sum is exact at every order. Each node has a cell for
every point in the sentence that its left or its right side may reach. Time is n**3 at order 1 and n**4 above.

A cell holds the log probability of its best derivation, and the sum over all derivations as a multiple of that, which
cannot overflow at the lengths allowed.
"""

from typing import NamedTuple

import numpy as np
from numba.extending import register_jitable

from ull_graph.grammar.kernels import entry, inlined, kernel
from ull_graph.lm.contexts import OF_BOTH, OF_HEAD, OF_NEIGHBOURS, OF_PATH
from ull_graph.lm.events import CONNECTOR, FIRST_LEFT, FIRST_RIGHT, HEAD, NEXT_LEFT, NEXT_RIGHT, look_left
from ull_graph.lm.evidence import (
    CATEGORY_SHARE,
    CATEGORY_TOTAL,
    LOG_ODDS,
    WORD_SHARE,
    WORD_TOTAL,
    Estimate,
    at_wall,
    clear,
    descend,
    gather,
    log_logistic,
    log_share,
)
from ull_graph.lm.options import EXACT_LENGTH
from ull_graph.ragged import Array

_REACH = 12  # the longest link in a sentence of over EXACT_LENGTH words
_NODES_PER_LINK = 6  # past this, as when one word is repeated many times, the reach is halved
# Cells, by the last word placed. On the left: the whole side from there on, drawn through `first-` (DONE) or `next-`
# (OPEN). On the right: the side up to there, closed (DONE) or not (OPEN). By dependent, LINK: on the left all that
# follows it; on the right all up to it.
_DONE, _OPEN, _LINK = range(3)
_POSITION, _START, _END, _PATH_HASH, _SAME_LINK = range(5)  # a node's word, the span it must stay in, its identity


class Sums(NamedTuple):
    log_probabilities: Array  # (sentences,)
    exact: Array  # (sentences,) bool; if not, trees with long links were left out and the sum is a lower bound
    heads: Array  # (tokens,) the most probable tree; all 0 if the sentence is impossible


class _Work(NamedTuple):
    words: Array  # (n + 1,) the wall first
    slots: Array  # (width,)
    nodes: Array  # (nodes, 5)
    paths: Array  # (nodes + 1, width): the slots of each node
    newest: Array  # (n + 1, n + 1): the last node made for (parent, word)
    children: Array  # (nodes, 2, reach + 1): by side and distance
    of_head: Array  # (4, reach + 1, 3) evidence, by connector
    of_neighbours: Array  # (n + 1, 4, n + 1, 3) by last word and connector
    of_place: Array  # (n + 1, n + 1, 2, reach + 1, 3) the three groups added, by head, last word, and first or next
    of_path: Array  # (nodes, 4, reach + 1, 3)
    going_on: Array  # (nodes, n + 1): log probability that the right side does not close there
    cells: Array  # (nodes, 3, n + 1, 2)
    choices: Array  # (nodes, 3, n + 1)
    stack: Array  # (2 * n + 2, 2)


def sum_trees(model: Estimate, tokens: Array, token_starts: Array, grandparents: bool) -> Sums:
    """`tokens` are terms, and no sentence is empty. `grandparents` is false at order 1."""
    lengths = np.diff(token_starts)
    sums = Sums(np.empty(len(lengths)), np.empty(len(lengths), bool), np.zeros(len(tokens), np.int32))
    for long in (False, True):
        chosen = np.flatnonzero((lengths > EXACT_LENGTH) == long)
        if len(chosen):
            n = int(lengths[chosen].max())
            work = _allocate(n, _REACH if long else n, model.width)
            _sum_all(model, tokens, token_starts, chosen, grandparents, work, sums)
    return sums


def _allocate(n: int, reach: int, width: int) -> _Work:
    size, nodes = n + 1, _room(n, reach)
    return _Work(
        np.empty(size, np.int32),
        np.zeros(width, np.int64),
        np.empty((nodes, 5), np.int64),
        np.zeros((nodes + 1, width), np.int64),
        np.empty((size, size), np.int64),
        np.empty((nodes, 2, reach + 1), np.int32),
        np.empty((4, reach + 1, 3)),
        np.empty((size, 4, size, 3)),
        np.empty((size, size, 2, reach + 1, 3)),
        np.empty((nodes, 4, reach + 1, 3)),
        np.empty((nodes, size)),
        np.empty((nodes, 3, size, 2)),
        np.empty((nodes, 3, size), np.int16),
        np.empty((2 * size, 2), np.int64),
    )


@register_jitable
def _room(n: int, reach: int) -> int:
    """How many nodes a sentence may have. It depends on that sentence alone, so no score depends on the others."""
    return _NODES_PER_LINK * n * min(n, 2 * reach) + 1000


@entry
def _sum_all(
    model: Estimate, tokens: Array, starts: Array, chosen: Array, grandparents: bool, work: _Work, sums: Sums
) -> None:
    work.words[0] = len(model.counts.ranges)
    for sentence in chosen:
        n = starts[sentence + 1] - starts[sentence]
        for word in range(n):
            work.words[word + 1] = tokens[starts[sentence] + word]
        reach = n if n <= EXACT_LENGTH else _REACH
        room = _room(n, reach)
        count = _find_nodes(model, work, n, reach, grandparents, room)
        while count == 0 and reach > 1:
            reach //= 2
            count = _find_nodes(model, work, n, reach, grandparents, room)
        sums.exact[sentence], sums.log_probabilities[sentence] = reach == n, -np.inf
        if count:
            _gather_places(model, work, n, reach)
            _gather_paths(model, work, count, reach)
            for distance in range(n + 1):
                for node in range(count):
                    head = work.nodes[node, _POSITION]
                    if head + distance <= work.nodes[node, _END]:
                        _fill_right(work, node, head, head + distance, reach)
                    if head - distance >= work.nodes[node, _START]:
                        _fill_left(work, node, head, head - distance - 1, reach)
            if work.cells[0, _DONE, n, 0] > -np.inf:
                sums.log_probabilities[sentence] = work.cells[0, _DONE, n, 0] + np.log(work.cells[0, _DONE, n, 1])
                _trace(work, n, sums.heads[starts[sentence] :])


@kernel
def _find_nodes(model: Estimate, work: _Work, n: int, reach: int, grandparents: bool, room: int) -> int:
    """Make the nodes that can be reached from the wall. Returns how many, or 0 if there is no room for them."""
    nodes = work.nodes
    for head in range(n + 1):
        for word in range(n + 1):
            work.newest[head, word] = -1
    nodes[0, _POSITION], nodes[0, _START], nodes[0, _END] = 0, 1, n
    at_wall(model, work.paths[0])
    node, count = 0, 1
    while node < count:
        head = nodes[node, _POSITION]
        above = head if grandparents else 0
        for word in range(max(nodes[node, _START], head - reach), min(nodes[node, _END], head + reach) + 1):
            if word == head:
                continue
            side = np.int64(word > head)
            path = descend(model, work.paths[node], work.words[word], side, work.paths[count])
            child = work.newest[above, word]
            while child >= 0 and nodes[child, _PATH_HASH] != path:
                child = nodes[child, _SAME_LINK]
            if child < 0:
                if count == room:
                    return 0
                child, count = count, count + 1
                nodes[child, _POSITION], nodes[child, _PATH_HASH] = word, path
                nodes[child, _START] = above + 1 if side else 1
                nodes[child, _END] = head - 1 if grandparents and not side else n
                nodes[child, _SAME_LINK], work.newest[above, word] = work.newest[above, word], child
            work.children[node, side, abs(word - head)] = child
        node += 1
    return count


@kernel
def _gather_places(model: Estimate, work: _Work, n: int, reach: int) -> None:
    """The evidence that does not depend on the path above the head."""
    words, slots = work.words, work.slots
    for last in range(n + 1):
        for connector in range(0, 4, 1 if last else 2):
            if last == n and connector < FIRST_RIGHT:
                continue
            evidence = work.of_neighbours[last, connector]
            look_left(slots, words, 0, last, connector)
            far = min(n, last + reach) if connector >= FIRST_RIGHT else n - 1
            clear(evidence, last + 1, far)
            gather(model, np.int64(OF_NEIGHBOURS), slots, words, np.int64(0), np.int64(1), last + 1, far, evidence)
    for head in range(n + 1):
        slots[HEAD] = words[head]
        for connector in range(4):
            step = 1 if connector >= FIRST_RIGHT else -1
            far = min(reach, n - head if step > 0 else head - 1)
            own = work.of_head[connector]
            slots[CONNECTOR] = connector
            clear(own, 1, far)
            gather(model, np.int64(OF_HEAD), slots, words, head, step, np.int64(1), far, own)
            start = (connector & 1) + (head if step > 0 else 0)
            for last in range(start, head if step < 0 else head + 1 if connector == FIRST_RIGHT else n + 1):
                evidence, beside = work.of_place[head, last, connector & 1], work.of_neighbours[last, connector]
                near, farthest = (last + 1 - head, far) if step > 0 else (1, min(far, head - last - 1))
                for column in range(3):
                    evidence[0, column] = own[0, column] + beside[0, column]
                    for row in range(near, farthest + 1):
                        evidence[row, column] = own[row, column] + beside[head + step * row, column]
                look_left(slots, words, head, last, connector)
                gather(model, np.int64(OF_BOTH), slots, words, head, step, near, farthest, evidence)
    work.of_place[0, 0, 0, 0, LOG_ODDS] = -np.inf  # no sentence is empty


@kernel
def _gather_paths(model: Estimate, work: _Work, count: int, reach: int) -> None:
    for node in range(count):
        head, slots = work.nodes[node, _POSITION], work.paths[node]
        for connector in range(4):
            step = 1 if connector >= FIRST_RIGHT else -1
            room = work.nodes[node, _END] - head if step > 0 else head - work.nodes[node, _START]
            if room < connector & 1:  # a `next` connector needs a word before it
                continue
            near, far = 1 + (connector == NEXT_RIGHT), min(reach, room - (connector == NEXT_LEFT))
            evidence = work.of_path[node, connector]
            slots[CONNECTOR] = connector
            clear(evidence, near, far)
            gather(model, np.int64(OF_PATH), slots, work.words, head, step, near, far, evidence)


@inlined
def _log_term(place: Array, path: Array, row: int) -> float:
    """The log probability of the word in that row, given that it is not the terminator."""
    return log_share(
        place[row, CATEGORY_SHARE] + path[row, CATEGORY_SHARE],
        place[0, CATEGORY_TOTAL] + path[0, CATEGORY_TOTAL],
        place[row, WORD_SHARE] + path[row, WORD_SHARE],
        place[row, WORD_TOTAL] + path[row, WORD_TOTAL],
    )


Cell = tuple[float, float, int]  # the best log probability, the sum as a multiple of it, and the best choice


@inlined
def _add(cell: Cell, score: float, multiple: float, choice: int) -> Cell:
    if score > cell[0]:
        return score, multiple + cell[1] * np.exp(cell[0] - score), choice
    if score > -np.inf:
        return cell[0], cell[1] + multiple * np.exp(score - cell[0]), cell[2]
    return cell


@inlined
def _put(work: _Work, node: int, plane: int, at: int, cell: Cell, factor: float) -> None:
    work.cells[node, plane, at, 0], work.cells[node, plane, at, 1] = cell[0] + factor, cell[1]
    work.choices[node, plane, at] = cell[2]


@inlined
def _fill_right(work: _Work, node: int, head: int, end: int, reach: int) -> None:
    cells, own = work.cells, work.cells[node]
    if 0 < end - head <= reach:
        below, cell = cells[work.children[node, 1, end - head], _DONE], (-np.inf, 0.0, 0)
        for last in range(head, end):
            later = np.int64(last > head)
            term = _log_term(work.of_place[head, last, later], work.of_path[node, FIRST_RIGHT + later], end - head)
            score = own[_OPEN, last, 0] + work.going_on[node, last] + term + below[last, 0]
            cell = _add(cell, score, own[_OPEN, last, 1] * below[last, 1], last)
        _put(work, node, _LINK, end, cell, 0.0)
    cell = (0.0, 1.0, head) if end == head else (-np.inf, 0.0, 0)
    for word in range(head + 1, min(end, head + reach) + 1):
        below = cells[work.children[node, 1, word - head], _DONE]
        cell = _add(cell, own[_LINK, word, 0] + below[end, 0], own[_LINK, word, 1] * below[end, 1], word)
    later = np.int64(end > head)
    log_odds = work.of_place[head, end, later, 0, LOG_ODDS] + work.of_path[node, FIRST_RIGHT + later, 0, LOG_ODDS]
    work.going_on[node, end] = log_logistic(-log_odds)
    _put(work, node, _OPEN, end, cell, 0.0)
    _put(work, node, _DONE, end, cell, log_logistic(log_odds))


@inlined
def _fill_left(work: _Work, node: int, head: int, last: int, reach: int) -> None:
    cells, own = work.cells, work.cells[node]
    if 0 < head - last - 1 <= reach:
        below, cell = cells[work.children[node, 0, head - last - 1], _DONE], (-np.inf, 0.0, 0)
        for end in range(last + 1, head):
            cell = _add(cell, below[end, 0] + own[_OPEN, end, 0], below[end, 1] * own[_OPEN, end, 1], end)
        _put(work, node, _LINK, last + 1, cell, 0.0)
    for connector in range(FIRST_LEFT, NEXT_LEFT + (last >= work.nodes[node, _START])):
        place, path = work.of_place[head, last, connector], work.of_path[node, connector]
        closes = last + 1 == head
        cell = (0.0, 1.0, head) if closes else (-np.inf, 0.0, 0)
        for word in range(max(last + 1, head - reach), head):
            below = cells[work.children[node, 0, head - word], _DONE]
            score = _log_term(place, path, head - word) + below[last, 0] + own[_LINK, word, 0]
            cell = _add(cell, score, below[last, 1] * own[_LINK, word, 1], word)
        log_odds = place[0, LOG_ODDS] + path[0, LOG_ODDS]
        _put(work, node, _OPEN if connector else _DONE, last, cell, log_logistic(log_odds if closes else -log_odds))


@kernel
def _trace(work: _Work, n: int, heads: Array) -> None:
    stack, size = work.stack, 1
    stack[0, 0], stack[0, 1] = 0, n
    while size:
        size -= 1
        node, at, plane = stack[size, 0], stack[size, 1], _DONE
        head = work.nodes[node, _POSITION]
        while work.choices[node, plane, at] != head:
            word = np.int64(work.choices[node, plane, at])
            beyond = np.int64(work.choices[node, _LINK, word])
            heads[word - 1] = head
            stack[size, 0] = stack[size + 1, 0] = work.children[node, np.int64(word > head), abs(word - head)]
            stack[size, 1], stack[size + 1, 1] = at, beyond
            size, at, plane = size + 2, beyond, _OPEN
