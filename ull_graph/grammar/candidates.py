"""The disjuncts of one sentence, less those that no linkage can use.

This is Sleator and Temperley's power pruning, done on shared connector tails. Each connector finds the nearest word
that it could link to; a connector with no such word kills every disjunct that holds it, which may kill others.
"""

from typing import Any, NamedTuple

import numpy as np

from ull_graph.grammar.kernels import inlined, kernel
from ull_graph.grammar.tables import MAX_SENTENCE_LENGTH, Connectors, Disjuncts
from ull_graph.ragged import Array

CAPACITY = 1 << 21  # nodes, and disjuncts, in one sentence
LEFT, RIGHT = 0, 1

# Columns of `Sentence.nodes`. REACH is the least distance at which the connector can link, and INNER_REACH the
# least when a farther connector follows it; -1 is never. USE holds the bits below.
PARENT, CONNECTOR, SIDE, REACH, INNER_REACH, USE = range(6)
LAST, INNER = 1, 2  # the farthest connector of some disjunct; followed by a farther one in some disjunct
_DEEP = 2  # in an offer, beside LAST: some connector of this head has a nearer one


class Sentence(NamedTuple):
    """Working arrays, reused from sentence to sentence. A word's first two nodes are its empty left and right."""

    link_costs: Array  # (words, words), infinite where no link may go
    nodes: Array  # (CAPACITY, 6)
    node_starts: Array  # (words + 1,)
    halves: Array  # (CAPACITY, 2), each disjunct's left and right node
    costs: Array  # (CAPACITY,)
    bounds: Array  # (words + 1, 2), where each word's disjuncts start and end
    offers: Array  # (2, heads, words, 2): the least reach of a word's connectors with that side and head, and bits
    local: Array  # (2, trie nodes): the sentence's node for a node of the trie; -1 for a dead one
    touched: Array  # the entries of `local` to clear


def new_sentence(heads: int, trie_nodes: int) -> Sentence:
    words = MAX_SENTENCE_LENGTH + 1
    return Sentence(
        np.empty((words, words)),
        np.empty((CAPACITY, 6), np.int32),
        np.zeros(words + 1, np.int32),
        np.empty((CAPACITY, 2), np.int32),
        np.empty(CAPACITY),
        np.zeros((words + 1, 2), np.int32),
        np.zeros((2, heads, words, 2), np.uint8),
        np.zeros((2, trie_nodes), np.int32),
        np.empty(max(2 * trie_nodes, CAPACITY), np.int32),
    )


@inlined
def _measure(s: Sentence, table: Connectors, node: int, word: int, length: int, nulls: bool, blind: Any) -> bool:
    """Set a node's two reaches from its parent's. `blind` assumes that every word offers every connector."""
    nodes, offers = s.nodes, s.offers
    side, connector, nearer = nodes[node, SIDE], nodes[node, CONNECTOR], nodes[nodes[node, PARENT], INNER_REACH]
    nodes[node, REACH] = nodes[node, INNER_REACH] = -1
    if nearer < 0:
        return False
    head, room = table.head[connector], length - 1 - word if side == RIGHT else word
    for distance in range(nearer + 1, min(room, table.max_length[connector]) + 1):
        other = word + distance if side == RIGHT else word - distance
        if s.link_costs[word, other] == np.inf:
            continue
        bits = LAST | _DEEP
        if not blind:
            if not 0 < offers[1 - side, head, other, 0] <= distance:
                continue
            bits = offers[1 - side, head, other, 1]
        # Words under a link must hang from one of its ends.
        if distance > 1 and nearer == 0 and not (nulls or bits & _DEEP):
            continue
        if nodes[node, REACH] < 0:
            nodes[node, REACH] = distance
        # If both ends of a link had farther links, those would cross.
        if bits & LAST:
            nodes[node, INNER_REACH] = distance
            break
    return nodes[node, REACH] > 0


@kernel
def withdraw(s: Sentence, table: Connectors, word: int) -> None:
    """Clear a word's offers."""
    for node in range(s.node_starts[word] + 2, s.node_starts[word + 1]):
        if s.nodes[node, USE]:
            side, head = s.nodes[node, SIDE], table.head[s.nodes[node, CONNECTOR]]
            s.offers[side, head, word, 0] = s.offers[side, head, word, 1] = 0
            s.nodes[node, USE] = 0


@kernel
def publish(s: Sentence, table: Connectors, word: int) -> None:
    """Mark the nodes that a word's disjuncts use, and offer their connectors to the other words."""
    nodes, offers, first = s.nodes, s.offers, s.node_starts[word]
    for d in range(s.bounds[word, 0], s.bounds[word, 1]):
        nodes[s.halves[d, LEFT], USE] = nodes[s.halves[d, RIGHT], USE] = LAST
    for node in range(s.node_starts[word + 1] - 1, first + 1, -1):
        if nodes[node, USE]:
            parent, connector, side = nodes[node, PARENT], nodes[node, CONNECTOR], nodes[node, SIDE]
            head, multi = table.head[connector], table.multi[connector]
            nodes[parent, USE] |= INNER
            if multi:
                nodes[node, USE] |= INNER
            if not 0 < offers[side, head, word, 0] <= nodes[node, REACH]:
                offers[side, head, word, 0] = nodes[node, REACH]
            offers[side, head, word, 1] |= nodes[node, USE] & LAST | (_DEEP if multi or parent > first + 1 else 0)


@inlined
def _append(s: Sentence, word: int, parent: Any, connector: Any, side: int) -> int:
    node = s.node_starts[word + 1]
    s.node_starts[word + 1] += 1
    s.nodes[node, PARENT], s.nodes[node, CONNECTOR], s.nodes[node, SIDE] = parent, connector, side
    s.nodes[node, REACH] = s.nodes[node, INNER_REACH] = s.nodes[node, USE] = 0
    return node


@kernel
def begin_word(s: Sentence, word: int) -> None:
    s.node_starts[word + 1] = s.node_starts[word]
    for side in range(2):
        _append(s, word, np.int64(0), np.int64(0), side)
    s.bounds[word, 0] = s.bounds[word, 1] = s.bounds[word - 1, 1] if word else 0


@kernel
def gather(
    s: Sentence, table: Connectors, source: Disjuncts, lists: Array, extra: Array, word: int, length: int, nulls: bool
) -> bool:
    """Give the newest word the disjuncts in `lists` that the words before it allow. False when there is no room."""
    local, touched, starts = s.local, s.touched, s.node_starts
    first, count, fits = starts[word], 0, True
    for k in range(len(lists)):
        for d in range(source.starts[lists[k]], source.starts[lists[k] + 1]):
            end = s.bounds[word, 1]
            for side in range(2):
                half = source.right[d] if side == RIGHT else source.left[d]
                if half and not local[side, half]:
                    fits = fits and starts[word + 1] < CAPACITY - 2 * (MAX_SENTENCE_LENGTH + 2)
                    top, above = count, half
                    while above and not local[side, above]:
                        touched[count] = 2 * above + side
                        count, above = count + 1, source.parent[above]
                    parent = np.int64(local[side, above] if above else first + side)
                    for place in range(count - 1, top - 1, -1):
                        if fits and parent >= 0:
                            parent = _append(s, word, parent, np.int64(source.connector[touched[place] // 2]), side)
                            if not _measure(s, table, parent, word, length, nulls, side == RIGHT):
                                starts[word + 1] -= 1
                                parent = np.int64(-1)
                        local[side, touched[place] // 2] = parent if fits else -1
                s.halves[end, side] = local[side, half] if half else first + side
                if s.halves[end, side] < 0:
                    break
            else:
                s.costs[end] = source.cost[d] + extra[k]
                fits = fits and end < CAPACITY - 1
                s.bounds[word, 1] += fits
    for place in range(count):
        local[touched[place] % 2, touched[place] // 2] = 0
    return fits


@kernel
def prune(s: Sentence, table: Connectors, length: int, nulls: bool) -> bool:
    """Sweep back and forth until a sweep drops few disjuncts. False when a word that may not be null has none left."""
    for sweep in range(2 * length):
        before = after = 0
        for step in range(length):
            word = step if sweep % 2 else length - 1 - step
            for node in range(s.node_starts[word] + 2, s.node_starts[word + 1]):
                if s.nodes[node, USE]:
                    _measure(s, table, node, word, length, nulls, np.bool_(False))
            start = end = s.bounds[word, 0]
            for d in range(start, s.bounds[word, 1]):
                left, right = s.halves[d, LEFT], s.halves[d, RIGHT]
                if s.nodes[left, REACH] >= 0 and s.nodes[right, REACH] >= 0:
                    s.halves[end, LEFT], s.halves[end, RIGHT], s.costs[end] = left, right, s.costs[d]
                    end += 1
            before, after = before + s.bounds[word, 1] - start, after + end - start
            s.bounds[word, 1] = end
            withdraw(s, table, word)
            publish(s, table, word)
            if end == start and not nulls:
                return False
        if 16 * after >= 15 * before:
            break
    return True
