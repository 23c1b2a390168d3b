"""The Link Grammar recurrence, written once. It builds a forest from which every other question is answered.

Items are over a span of words i..j and name the connectors used so far at its ends, as trie nodes `a` (i's right)
and `b` (j's left). Words strictly inside the span are complete.

    right(i, j)[a]    the words up to j hang from i          left(i, j)[b]    the words from i on hang from j
    link(i, j)[a, b]  i and j are linked                     chain(i, j)[a, b]  they are joined through other words

    link(i, j)  = (chain(i, j) or right(i, k) left(k + 1, j)), and one more matching connector at each end
    chain(i, j) = link(i, k) disjunct(k) (link(k, j) or chain(k, j))
    right(i, j) = link(i, k) disjunct(k) right(k, j), or i and then null words
    left(i, j)  = left(i, k) disjunct(k) link(k, j)

Each linkage has exactly one derivation. Time is cubic in the sentence's length.
"""

from typing import Any, NamedTuple

import numpy as np

from ull_graph.grammar.candidates import CAPACITY, CONNECTOR, INNER, LEFT, PARENT, REACH, RIGHT, SIDE, USE, Sentence
from ull_graph.grammar.kernels import inlined, kernel
from ull_graph.grammar.tables import MAX_SENTENCE_LENGTH, Connectors
from ull_graph.ragged import Array

NULL_COST = 1e6  # above any sum of disjunct costs, so that fewer null words always win
MAX_ITEMS = 1 << 23
MAX_EDGES = 1 << 25
_CELLS = 1 << 25

# Columns of `Chart.items`. ENDS is 256 * i + j for a link and 0 otherwise; FIRST and SECOND are the parts of the
# cheapest derivation. Item 0 is the empty derivation, and as a table entry it means "none".
A, B, ENDS, FIRST, SECOND, NEXT = range(6)
# Entries of `Chart.tally`.
ITEMS, EDGES, WORK, KEEP_EDGES, GOAL, _NODES = range(6)
# Columns of `Chart.nodes`, the live nodes renumbered so that those of one word and side are together.
_PARENT, _CONNECTOR, _REACH, _COLUMN, _SAME_HEAD, _LEFTMOST, _HUNG, _CHAINED, _DISJUNCT = range(9)


class Chart(NamedTuple):
    """Working arrays. They are large, but only the pages that a sentence touches take memory."""

    items: Array  # (MAX_ITEMS, 6)
    best: Array  # (MAX_ITEMS,), the cost of each item's cheapest derivation
    edges: Array  # (MAX_EDGES, 3): item, first part, second part; all of an item's edges come before it is used
    edge_costs: Array
    tally: Array
    nodes: Array
    starts: Array  # (2 * words + 1,), the first node of each word's side, which is the empty one
    next_disjunct: Array  # with the same right half
    spans: Array  # (words, words, 2), a range of items; those with ENDS set are link(i, j)
    by_head: Array  # (heads, 2): a left node of the current word; 1 + the first word with a right node
    cells: Array  # zeros between sentences


def new_chart(heads: int, keep_edges: bool) -> Chart:
    words, edges = MAX_SENTENCE_LENGTH + 1, MAX_EDGES if keep_edges else 1
    return Chart(
        np.zeros((MAX_ITEMS, 6), np.int32),
        np.zeros(MAX_ITEMS),
        np.empty((edges, 3), np.int32),
        np.empty(edges),
        np.array([1, 0, 0, keep_edges, 0, 0], np.int64),
        np.empty((CAPACITY, 9), np.int32),
        np.empty(2 * words + 1, np.int32),
        np.empty(CAPACITY, np.int32),
        np.empty((words, words, 2), np.int32),
        np.zeros((heads, 2), np.int32),
        np.zeros(_CELLS, np.int32),
    )


@inlined
def _derive(c: Chart, item: Any, first: Any, second: Any, cost: float) -> Any:
    """Record one way to make an item, a new one if `item` is 0. Overflow reuses the last slot; `fill` sees it."""
    total = c.best[first] + c.best[second] + cost
    if item == 0:
        item = min(c.tally[ITEMS], MAX_ITEMS - 1)
        c.tally[ITEMS] = item + 1
        c.best[item], c.items[item, A], c.items[item, ENDS] = np.inf, -1, 0
    if total < c.best[item]:
        c.best[item], c.items[item, FIRST], c.items[item, SECOND] = total, first, second
    c.tally[WORK] += 1
    if c.tally[KEEP_EDGES]:
        edge = min(c.tally[EDGES], MAX_EDGES - 1)
        c.tally[EDGES] = edge + 1
        c.edges[edge, 0], c.edges[edge, 1], c.edges[edge, 2], c.edge_costs[edge] = item, first, second, cost
    return np.int32(item)


@kernel
def _renumber(c: Chart, s: Sentence, length: int) -> int:
    """Copy the live nodes and point the disjuncts at the copies. Returns the most cells that a span can need."""
    count = rows = columns = 0
    for word in range(length):
        for side in range(2):
            c.starts[2 * word + side], inner = count, 0
            for node in range(s.node_starts[word] + side, s.node_starts[word + 1]):
                empty = node == s.node_starts[word] + side
                if s.nodes[node, SIDE] == side and (empty or s.nodes[node, USE]):
                    s.touched[node] = count
                    c.nodes[count, _PARENT] = count if empty else s.touched[s.nodes[node, PARENT]]
                    c.nodes[count, _CONNECTOR], c.nodes[count, _REACH] = s.nodes[node, CONNECTOR], s.nodes[node, REACH]
                    c.nodes[count, _COLUMN], c.nodes[count, _DISJUNCT] = inner, -1
                    inner += empty or s.nodes[node, USE] & INNER > 0
                    count += 1
            rows = max(rows, count - c.starts[2 * word + side])
            columns = max(columns, (inner + 1) * (side == LEFT))
        for d in range(s.bounds[word, 0], s.bounds[word, 1]):
            right = s.touched[s.halves[d, RIGHT]]
            s.halves[d, LEFT], s.halves[d, RIGHT] = s.touched[s.halves[d, LEFT]], right
            c.next_disjunct[d], c.nodes[right, _DISJUNCT] = c.nodes[right, _DISJUNCT], d
    c.starts[2 * length] = count
    return rows * columns


@kernel
def _index(c: Chart, table: Connectors, j: int) -> int:
    """List word j's left nodes by head, and find how far left each could be extended. Returns its inner nodes."""
    nodes, first, end = c.nodes, c.starts[2 * j], c.starts[2 * j + 1]
    for node in range(end):
        nodes[node, _HUNG] = nodes[node, _CHAINED] = 0
        nodes[node, _LEFTMOST] = j
    for b in range(first + 1, end):
        connector = nodes[b, _CONNECTOR]
        head = table.head[connector]
        nodes[b, _SAME_HEAD], c.by_head[head, 0] = c.by_head[head, 0], b
        leftmost = max(c.by_head[head, 1] - 1, j - table.max_length[connector])
        nodes[nodes[b, _PARENT], _LEFTMOST] = min(nodes[nodes[b, _PARENT], _LEFTMOST], leftmost)
        if table.multi[connector]:
            nodes[b, _LEFTMOST] = leftmost
    return nodes[end - 1, _COLUMN] + 1


@kernel
def _chains(c: Chart, i: int, j: int, grid: Array, width: int) -> None:
    """chain(i, j), into `grid` at row `a` and the column of `b`."""
    items, nodes, first = c.items, c.nodes, c.starts[2 * i + 1]
    for k in range(i + 1, j):
        for link in range(c.spans[i, k, 0], c.spans[i, k, 1]):
            a, rest = items[link, A], nodes[items[link, B], _CHAINED] if items[link, ENDS] else np.int32(0)
            while rest and c.tally[ITEMS] < MAX_ITEMS:
                b = items[rest, B]
                if nodes[b, _LEFTMOST] <= i:
                    cell = (a - first) * width + nodes[b, _COLUMN]
                    item = grid[cell] = _derive(c, grid[cell], np.int32(link), rest, 0.0)
                    items[item, A], items[item, B] = a, b
                rest = items[rest, NEXT]


@kernel
def _links(
    c: Chart, table: Connectors, i: int, j: int, cost: float, hung: Array, grid: Array, gaps: Array, width: int
) -> None:
    """link(i, j). `gaps` remembers the sum over k of right(i, k) left(k + 1, j), laid out as `grid` is."""
    items, nodes, first, count = c.items, c.nodes, c.starts[2 * i + 1], c.tally[_NODES]
    none = np.int32(0)
    for a in range(first + 1, c.starts[2 * i + 2]):
        plus = nodes[a, _CONNECTOR]
        b = c.by_head[table.head[plus], 0] if nodes[a, _REACH] <= j - i <= table.max_length[plus] else none
        while b:
            minus, item = nodes[b, _CONNECTOR], none
            differ = (table.subscript[plus] ^ table.subscript[minus]) & table.mask[plus] & table.mask[minus]
            c.tally[WORK] += 1
            if not differ and nodes[b, _REACH] <= j - i <= table.max_length[minus]:
                # A multi-connector may also follow itself.
                for again_a in range(1 + table.multi[plus]):
                    for again_b in range(1 + table.multi[minus]):
                        under_a = np.int32(a) if again_a else nodes[a, _PARENT]
                        under_b = b if again_b else nodes[b, _PARENT]
                        cell = (under_a - first) * width + nodes[under_b, _COLUMN]
                        if gaps[cell] == 0:
                            region = _derive(c, none, grid[cell], none, 0.0) if grid[cell] else none
                            for k in range(i, j):
                                right, left = hung[k * count + under_a], hung[(k + 1) * count + under_b]
                                if right and left:
                                    region = _derive(c, region, right, left, 0.0)
                            gaps[cell] = region if region else -1
                        if gaps[cell] > 0:
                            item = _derive(c, item, gaps[cell], none, cost)
                if item:
                    items[item, A], items[item, B], items[item, ENDS] = a, b, 256 * i + j
            b = nodes[b, _SAME_HEAD]
    for cell in range((c.starts[2 * i + 2] - first) * width):
        gaps[cell] = 0


@kernel
def _hang(c: Chart, s: Sentence, i: int, j: int, hung: Array, closed: Array, nulls: bool) -> None:
    """right(i, j) and left(i, j), into `hung`; then each with its own word's disjunct, ready for a link to it."""
    items, nodes, count, none = c.items, c.nodes, c.tally[_NODES], np.int32(0)
    rights, lefts = j * count, i * count
    if nulls or i == j:
        hung[rights + c.starts[2 * i + 1]] = _derive(c, none, none, none, NULL_COST * (j - i))
    if i == j:
        hung[lefts + c.starts[2 * j]] = _derive(c, none, none, none, 0.0)
    for k in range(i, j):
        for link in range(c.spans[i, k + 1, 0], c.spans[i, k + 1, 1]):
            if items[link, ENDS] and nodes[items[link, B], _HUNG]:
                cell = rights + items[link, A]
                hung[cell] = _derive(c, hung[cell], np.int32(link), nodes[items[link, B], _HUNG], 0.0)
        for link in range(c.spans[k, j, 0], c.spans[k, j, 1]):
            if items[link, ENDS] and closed[lefts + items[link, A]]:
                cell = lefts + items[link, B]
                hung[cell] = _derive(c, hung[cell], closed[lefts + items[link, A]], np.int32(link), 0.0)
    for d in range(s.bounds[i, 0], s.bounds[i, 1]):
        left, right = s.halves[d, LEFT], s.halves[d, RIGHT]
        if hung[rights + right]:
            nodes[left, _HUNG] = _derive(c, nodes[left, _HUNG], hung[rights + right], none, s.costs[d])
    for d in range(s.bounds[j, 0], s.bounds[j, 1]):
        left, right = s.halves[d, LEFT], s.halves[d, RIGHT]
        if hung[lefts + left]:
            closed[lefts + right] = _derive(c, closed[lefts + right], hung[lefts + left], none, s.costs[d])


@kernel
def _extend(c: Chart, s: Sentence, i: int, start: int, end: int, grid: Array, width: int) -> None:
    """Give word i its disjunct in the links and chains `start:end`, and list the results by its left half."""
    items, nodes, first = c.items, c.nodes, c.starts[2 * i]
    for joined in range(start, end):
        b = items[joined, B]
        if items[joined, A] >= 0 and nodes[b, _LEFTMOST] < i:
            d = nodes[items[joined, A], _DISJUNCT]
            while d >= 0 and c.tally[ITEMS] < MAX_ITEMS:
                left = s.halves[d, LEFT]
                if left != first:
                    cell = (left - first) * width + nodes[b, _COLUMN]
                    item = _derive(c, grid[cell], np.int32(joined), np.int32(0), s.costs[d])
                    if grid[cell] == 0:
                        items[item, A], items[item, B], items[item, NEXT] = left, b, nodes[left, _CHAINED]
                        grid[cell] = nodes[left, _CHAINED] = item
                d = c.next_disjunct[d]


@kernel
def _clear(c: Chart, start: int, end: int, first: int, grid: Array, width: int) -> None:
    """Take the items `start:end` out of `grid`."""
    for item in range(start, min(end, MAX_ITEMS - 1)):
        grid[(c.items[item, A] - first) * width + c.nodes[c.items[item, B], _COLUMN]] = 0


@kernel
def fill(c: Chart, s: Sentence, table: Connectors, length: int, nulls: bool, cycles: bool, budget: int) -> bool:
    """Build the chart; `tally[GOAL]` is then the item of all linkages, or 0. False when budget or room ran out."""
    tally, nodes, none = c.tally, c.nodes, np.int32(0)
    tally[ITEMS], tally[EDGES], tally[GOAL] = 1, 0, 0
    area = _renumber(c, s, length)
    count = tally[_NODES] = c.starts[2 * length]
    size = length * count
    if 2 * (size + area) > len(c.cells):
        return False
    hung, closed, grid, gaps = c.cells, c.cells[size:], c.cells[2 * size :], c.cells[2 * size + area :]
    fits = True
    for j in range(length):
        width = _index(c, table, j)
        for i in range(j, -1, -1):
            if not fits:
                break
            chains = tally[ITEMS]
            _chains(c, i, j, grid, width)
            links = tally[ITEMS]
            if i < j and s.link_costs[i, j] < np.inf:
                _links(c, table, i, j, s.link_costs[i, j], hung, grid, gaps, width)
            end = c.spans[i, j, 1] = tally[ITEMS]
            c.spans[i, j, 0] = links
            _clear(c, chains, links, c.starts[2 * i + 1], grid, width)
            if cycles:
                _extend(c, s, i, chains, end, grid, width)
                _clear(c, end, tally[ITEMS], c.starts[2 * i], grid, width)
            _hang(c, s, i, j, hung, closed, nulls)
            fits = tally[WORK] <= budget and tally[ITEMS] < MAX_ITEMS and tally[EDGES] < MAX_EDGES - length
        for node in range(c.starts[2 * j] + 1, c.starts[2 * j + 2]):
            head = table.head[nodes[node, _CONNECTOR]]
            c.by_head[head, 0] = 0
            if node > c.starts[2 * j + 1] and c.by_head[head, 1] == 0:
                c.by_head[head, 1] = j + 1
    for first in range(length if nulls else 1):
        whole = nodes[c.starts[2 * first], _HUNG]
        if whole:
            tally[GOAL] = _derive(c, np.int32(tally[GOAL]), whole, none, NULL_COST * first)
    for node in range(count):
        c.by_head[table.head[nodes[node, _CONNECTOR]], 1] = 0
    for cell in range(2 * (size if fits else size + area)):
        c.cells[cell] = 0
    return fits
