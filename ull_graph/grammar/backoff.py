"""Costs for disjuncts that a rule does not list: a Markov chain over a category's connectors."""

from collections.abc import Sequence

import numpy as np

from ull_graph.grammar.model import Rule
from ull_graph.grammar.tables import spell
from ull_graph.ragged import Array, owners, ranked, starts_of


class Backoff:
    """P(disjunct | category) as the product of each connector's probability after the one before, and of ending.

    It is estimated from the rules' counts. Witten-Bell smoothing falls back from the category and the connector
    before, to the category and that connector's side, to the connector before alone.
    """

    def __init__(self, rules: Sequence[Rule | None], names: Sequence[str]) -> None:
        present = [rule or Rule((), (), ()) for rule in rules]
        counts = np.array([max(count, 1) for rule in present for count in rule.counts], np.float64)
        categories = owners(starts_of([len(rule.counts) for rule in present]))
        self.names, symbols, starts = spell([disjunct for rule in present for disjunct in rule.disjuncts], names)
        self._boundary = 2 * len(self.names)
        uses = np.bincount(symbols // 2, counts[owners(starts)], len(self.names)) + 1
        self._refunds = 0.5 * np.log(uses / uses.sum())  # as in `induce_rules`
        seen, kinds = np.bincount(categories, counts, len(rules)), np.bincount(categories, counts < 3, len(rules))
        self._escapes = np.log((seen + 1) / (kinds + 1))

        rows, event_of_row, following, contexts = self._events(categories, symbols, starts)
        weights = np.bincount(event_of_row, counts[rows])
        self._levels = []
        for context in contexts:
            events, event_of = np.unique(context * (self._boundary + 1) + following, return_inverse=True)
            known, context_of = np.unique(events // (self._boundary + 1), return_inverse=True)
            times, novelty = np.bincount(event_of, weights), np.bincount(context_of)
            totals = np.bincount(context_of, times) + novelty
            # A last key above all others, so that a search always lands on an entry.
            events, known = np.append(events, 2**62), np.append(known, 2**62)
            self._levels.append(
                (events, np.append(times / totals[context_of], 0), known, np.append(novelty / totals, 1))
            )

    def _events(self, categories: Array, symbols: Array, starts: Array) -> tuple[Array, Array, Array, list[Array]]:
        """Each connector and each end of a disjunct is an event: its row, and which of the distinct events it is.

        Then for each distinct event, its symbol, and its contexts from coarse to fine.
        """
        rows, width = owners(starts + np.arange(len(starts))), self._boundary + 1
        before, following = (np.insert(symbols, places, self._boundary) for places in (starts[:-1], starts[1:]))
        events, event_of_row = ranked((categories.astype(np.int64)[rows] * width + before) * width + following)
        finest, following = np.divmod(events, width)
        category, before = np.divmod(finest, width)
        side = np.where(before == self._boundary, 2, before % 2)
        return rows, event_of_row, following, [before, 3 * category + side, finest]

    def costs(self, categories: Array, symbols: Array, starts: Array) -> Array:
        """The cost of each disjunct, given as in `Spelled`, on the scale of a rule's costs before their shift."""
        rows, event_of_row, following, contexts = self._events(categories, symbols, starts)
        probability = np.full(len(following), 1 / (self._boundary + 1))
        for context, (events, shares, known, rests) in zip(contexts, self._levels, strict=True):
            event = context * (self._boundary + 1) + following
            at, context_at = np.searchsorted(events, event), np.searchsorted(known, context)
            probability *= np.where(known[context_at] == context, rests[context_at], 1)
            probability += np.where(events[at] == event, shares[at], 0)
        refunds = np.bincount(owners(starts), self._refunds[symbols // 2], len(categories))
        return (
            self._escapes[categories] + refunds - np.bincount(rows, np.log(probability)[event_of_row], len(categories))
        )
