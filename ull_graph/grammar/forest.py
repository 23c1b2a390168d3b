"""Questions about all the linkages of one sentence: how many, how probable each link is, and the k cheapest."""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count, islice

import numpy as np

from ull_graph.corpus.corpus import Link
from ull_graph.grammar.candidates import CONNECTOR
from ull_graph.grammar.chart import EDGES, ENDS, GOAL, ITEMS, NULL_COST, A, Chart
from ull_graph.grammar.kernels import entry
from ull_graph.ragged import Array, starts_of

Derivation = tuple[float, dict[Link, int]]  # the cost, and each link's connector


@entry
def _sum_edges(edges: Array, weights: Array, inside: Array, outside: Array, goal: int) -> None:
    """Inside and outside sums of products, as logarithms."""
    inside[0] = outside[goal] = 0.0
    for e in range(len(edges)):
        item, first, second = edges[e, 0], edges[e, 1], edges[e, 2]
        inside[item] = np.logaddexp(inside[item], inside[first] + inside[second] + weights[e])
    for e in range(len(edges) - 1, -1, -1):
        item, first, second = edges[e, 0], edges[e, 1], edges[e, 2]
        if outside[item] > -np.inf:
            outside[first] = np.logaddexp(outside[first], outside[item] + inside[second] + weights[e])
            outside[second] = np.logaddexp(outside[second], outside[item] + inside[first] + weights[e])


@dataclass(frozen=True, eq=False)
class Forest:
    """A view of a chart that kept its edges, valid until the chart is filled again. Positions are the chart's."""

    chart: Chart

    def _sums(self, weights: Array) -> tuple[Array, Array]:
        inside, outside = np.full((2, self.chart.tally[ITEMS]), -np.inf)
        _sum_edges(self.chart.edges[: len(weights)], weights, inside, outside, self.chart.tally[GOAL])
        return inside, outside

    def _costs(self) -> Array:
        return self.chart.edge_costs[: self.chart.tally[EDGES]]

    def count(self) -> float:
        """The number of linkages that have the fewest null words."""
        goal = self.chart.tally[GOAL]
        inside, _ = self._sums(-NULL_COST * np.round(self._costs() / NULL_COST))
        return float(np.round(np.exp(inside[goal] + NULL_COST * np.round(self.chart.best[goal] / NULL_COST))))

    def link_probabilities(self) -> dict[Link, float]:
        """Each link's share of all linkages, where a linkage weighs exp(-cost)."""
        inside, outside = self._sums(-self._costs())
        ends = self.chart.items[: len(inside), ENDS]
        shares = np.bincount(ends[ends > 0], np.exp((inside + outside - inside[self.chart.tally[GOAL]])[ends > 0]))
        return {divmod(key, 256): min(float(shares[key]), 1.0) for key in np.flatnonzero(shares).tolist()}

    def cheapest(self, k: int) -> list[Derivation]:
        """Up to `k` linkages with the fewest null words, cheapest first. No two have the same links."""
        ranked = list(islice(_Ranking(self.chart).of(int(self.chart.tally[GOAL])), k))
        nulls = NULL_COST * round(ranked[0][0] / NULL_COST)
        return [(cost - nulls, links) for cost, links in ranked if cost - nulls < NULL_COST / 2]


class _Ranking:
    """Huang and Chiang's lazy k-best search. An item's derivations are ranked only as far as they are asked for."""

    def __init__(self, chart: Chart) -> None:
        self.chart = chart
        heads = chart.edges[: chart.tally[EDGES], 0]
        self.order, self.starts = np.argsort(heads, kind="stable"), starts_of(np.bincount(heads))
        self.ranked: dict[int, list[Derivation]] = {0: [(0.0, {})]}
        self.heaps: dict[int, list[tuple[float, int, int, int]]] = {0: []}
        self.seen: dict[int, set[frozenset[Link]]] = {}

    def of(self, item: int) -> Iterator[Derivation]:
        for rank in count():
            # A stack in place of recursion: a long sentence's derivations are deeper than Python allows.
            stack = [self._reach(item, rank)]
            while stack:
                if (needed := next(stack[-1], None)) is None:
                    stack.pop()
                else:
                    stack.append(self._reach(*needed))
            if rank == len(self.ranked[item]):
                return
            yield self.ranked[item][rank]

    def _reach(self, item: int, rank: int) -> Iterator[tuple[int, int]]:
        """Extend an item's list to `rank`, if it goes that far. Yields each (item, rank) that must be known first."""
        chart = self.chart
        if item not in self.heaps:
            edges = self.order[self.starts[item] : self.starts[item + 1]]
            totals = chart.best[chart.edges[edges, 1:]].sum(axis=1) + chart.edge_costs[edges]
            self.heaps[item] = sorted(
                (total, e, 0, 0) for total, e in zip(totals.tolist(), edges.tolist(), strict=True)
            )
            self.ranked[item], self.seen[item] = [], set()
        heap, ranked = self.heaps[item], self.ranked[item]
        while heap and len(ranked) <= rank:
            # An entry's key is a lower bound until its parts are known; then it goes back in with its true cost.
            bound, edge, i, j = heapq.heappop(heap)
            first, second = chart.edges[edge, 1:].tolist()
            yield first, i
            yield second, j
            if i >= len(self.ranked[first]) or j >= len(self.ranked[second]):
                continue
            (first_cost, first_links), (second_cost, second_links) = self.ranked[first][i], self.ranked[second][j]
            cost = first_cost + second_cost + float(chart.edge_costs[edge])
            if cost > bound:
                heapq.heappush(heap, (cost, edge, i, j))
                continue
            heapq.heappush(heap, (cost, edge, i, j + 1))
            if j == 0:
                heapq.heappush(heap, (cost, edge, i + 1, 0))
            links = first_links | second_links
            if ends := int(chart.items[item, ENDS]):
                links[divmod(ends, 256)] = int(chart.nodes[chart.items[item, A], CONNECTOR])
            if (key := frozenset(links)) not in self.seen[item]:
                self.seen[item].add(key)
                ranked.append((cost, links))
