"""The events that build a tree, and what is known at each.

A word has four connectors. Its dependents on the left are drawn from left to right, each with its whole subtree, the
first through `first-` and the others through `next-`, until the terminator is drawn. Then the word takes its place, and
its right side is drawn in the same way. So at every event the path from the root is known, and so is every word to
the left of where the new subtree begins. What is known is kept in a vector of slots.
"""

from dataclasses import dataclass

import numpy as np
from numba import njit

from ull_graph.grammar.kernels import inlined
from ull_graph.lm.terms import TERMINATOR
from ull_graph.ragged import Array

CONNECTORS = ("first-", "next-", "first+", "next+")
FIRST_LEFT, NEXT_LEFT, FIRST_RIGHT, NEXT_RIGHT = range(4)

# Slots that hold numbers: the connector, how far the head is behind, and the side of its parent that the head is on.
CONNECTOR, DISTANCE, SIDE = range(3)
# Slots that hold terms: the head and its parent; the last three words placed; the word after the head.
HEAD, GRANDPARENT, LAST, SECOND_LAST, THIRD_LAST, AFTER_HEAD = range(3, 9)
PATH = 9  # slot PATH + k holds a hash of the nearest k + 3 ancestors, or ABSENT if there are fewer
ABSENT = -1


@inlined
def mix(state: int, value: int) -> int:
    """Extend a hash. The result is never negative, and its high bits depend on everything before."""
    x = (np.uint64(state) + np.uint64(value) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    x = (x ^ (x >> np.uint64(29))) * np.uint64(0xBF58476D1CE4E5B9)
    return int(np.int64(x >> np.uint64(1)))


@inlined
def short_path(head: int, grandparent: int, side: int) -> int:
    return mix(mix(0, grandparent), 2 * head + side)


@inlined
def look_left(slots: Array, words: Array, head: int, last: int, connector: int) -> None:
    """Fill the slots that are not about the path. `words[:last + 1]` are placed, the wall first.

    `head` is a position, and is read only for a connector to the right: until then it is not known.
    """
    nothing = words[0] + 1
    slots[CONNECTOR] = connector
    slots[LAST] = words[last]
    slots[SECOND_LAST] = words[last - 1] if last > 0 else nothing
    slots[THIRD_LAST] = words[last - 2] if last > 1 else nothing
    slots[DISTANCE], slots[AFTER_HEAD] = 0, nothing
    if connector == NEXT_RIGHT:
        gap = last - head
        slots[DISTANCE] = gap if gap < 4 else 4 if gap < 6 else 5 if gap < 10 else 6 if gap < 16 else 7
        slots[AFTER_HEAD] = words[head + 1]


@dataclass(frozen=True, eq=False)
class Events:
    """Nodes are the words of all sentences, each sentence's wall before them. A node has up to three events.

    Takes 44 bytes an event.
    """

    slots: Array  # (PATH, events) int32
    outcomes: Array  # (events,) int32: the term drawn
    holders: Array  # (events,) int32: the node whose connector it is
    nodes: Array  # (nodes, 3) int32: term, parent node (-1 for a wall), and the event that drew it (-1 for a wall)

    @classmethod
    def of(cls, tokens: Array, token_starts: Array, heads: Array, wall: int) -> "Events":
        """`tokens` are terms, and `heads` are as from `heads_of`. No sentence may be empty."""
        sentences = len(token_starts) - 1
        count = 3 * len(tokens) + sentences
        events = cls(
            np.empty((PATH, count), np.int32),
            np.empty(count, np.int32),
            np.empty(count, np.int32),
            np.empty((len(tokens) + sentences, 3), np.int32),
        )
        words, parents = np.insert(tokens, token_starts[:-1], wall), np.insert(heads, token_starts[:-1], -1)
        starts = token_starts + np.arange(sentences + 1)
        _list_events(words, parents, starts, events.slots, events.outcomes, events.holders, events.nodes)
        return events

    def longer_paths(self, shorter: Array | None) -> Array:
        """Each node's hash with one ancestor more than in `shorter`; with three ancestors if that is None."""
        longer = np.full(len(self.nodes), ABSENT, np.int64)
        _lengthen(self.nodes, longer[:0] if shorter is None else shorter, longer)
        return longer

    def table(self, width: int) -> Array:
        """(events, width) int64: every slot of every event."""
        table = np.empty((len(self.outcomes), width), np.int64)
        table[:, :PATH], paths = self.slots.T, None
        for slot in range(PATH, width):
            paths = self.longer_paths(paths)
            table[:, slot] = paths[self.holders]
        return table


@njit(cache=True, nogil=True)
def _list_events(
    all_words: Array, all_heads: Array, starts: Array, table: Array, outcomes: Array, holders: Array, nodes: Array
) -> None:
    slots, edges, event = np.zeros(PATH, np.int64), np.empty((2, len(all_words)), np.int32), 0
    for sentence in range(len(starts) - 1):
        base, end = starts[sentence], starts[sentence + 1]
        words, heads = all_words[base:end], all_heads[base:end]
        for word in range(end - base):
            edges[0, word] = edges[1, word] = word
        for word in range(end - base):
            if heads[word] > word:
                edges[0, heads[word]] = min(edges[0, heads[word]], edges[0, word])
        for word in range(end - base - 1, 0, -1):
            if heads[word] < word:
                edges[1, heads[word]] = max(edges[1, heads[word]], edges[1, word])
        for word in range(end - base):
            nodes[base + word, 0] = words[word]
            nodes[base + word, 1] = base + heads[word] if word else -1
            nodes[base + word, 2] = event if word else -1
            for step in range(0 if word else 2, 3):  # the word is drawn, its left side closes, its right side closes
                head = heads[word] if step == 0 else word
                last = edges[0, word] - 1 if step == 0 else word - 1 if step == 1 else edges[1, word]
                if last < head:
                    connector = FIRST_LEFT if last + 1 == edges[0, head] else NEXT_LEFT
                else:
                    connector = FIRST_RIGHT if last == head else NEXT_RIGHT
                look_left(slots, words, head, last, connector)
                slots[HEAD], slots[SIDE] = words[head], heads[head] < head
                slots[GRANDPARENT] = words[heads[head]] if head else words[0] + 1
                for slot in range(PATH):
                    table[slot, event] = slots[slot]
                outcomes[event], holders[event] = words[word] if step == 0 else TERMINATOR, base + head
                event += 1


@njit(cache=True, nogil=True)
def _lengthen(nodes: Array, shorter: Array, longer: Array) -> None:
    for node in range(len(nodes)):
        parent = nodes[node, 1]
        if parent < 0 or nodes[parent, 1] < 0:
            continue
        above = nodes[parent, 1]
        path = shorter[parent] if len(shorter) else short_path(nodes[parent, 0], nodes[above, 0], above < parent)
        if path != ABSENT:
            longer[node] = mix(path, 2 * nodes[node, 0] + (parent < node))
