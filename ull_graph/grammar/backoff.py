"""Costs for disjuncts that a rule does not list: a Markov chain over a category's connectors."""

from collections.abc import Sequence

import numpy as np

from ull_graph.grammar.model import Rule
from ull_graph.grammar.tables import spell
from ull_graph.ragged import Array, owners, starts_of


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

        rows, following, contexts = self._events(categories, symbols, starts)
        self._levels = []
        for context in contexts:
            events, event_of = np.unique(context * (self._boundary + 1) + following, return_inverse=True)
            known, context_of = np.unique(events // (self._boundary + 1), return_inverse=True)
            times, novelty = np.bincount(event_of, counts[rows]), np.bincount(context_of)
            totals = np.bincount(context_of, times) + novelty
            # A last key above all others, so that a search always lands on an entry.
            events, known = np.append(events, 2**62), np.append(known, 2**62)
            self._levels.append(
                (events, np.append(times / totals[context_of], 0), known, np.append(novelty / totals, 1))
            )

    def _events(self, categories: Array, symbols: Array, starts: Array) -> tuple[Array, Array, list[Array]]:
        """For each connector and each end of a disjunct: its row, its symbol, and its contexts from coarse to fine."""
        rows = owners(starts + np.arange(len(starts)))
        before, following = (
            np.insert(symbols, starts[:-1], self._boundary),
            np.insert(symbols, starts[1:], self._boundary),
        )
        category, side = categories[rows].astype(np.int64), np.where(before == self._boundary, 2, before % 2)
        return rows, following, [before, 3 * category + side, category * (self._boundary + 1) + before]

    def costs(self, categories: Array, symbols: Array, starts: Array) -> Array:
        """The cost of each disjunct, given as in `Spelled`, on the scale of a rule's costs before their shift."""
        rows, following, contexts = self._events(categories, symbols, starts)
        probability = np.full(len(rows), 1 / (self._boundary + 1))
        for context, (events, shares, known, rests) in zip(contexts, self._levels, strict=True):
            event = context * (self._boundary + 1) + following
            at, context_at = np.searchsorted(events, event), np.searchsorted(known, context)
            probability *= np.where(known[context_at] == context, rests[context_at], 1)
            probability += np.where(events[at] == event, shares[at], 0)
        refunds = np.bincount(owners(starts), self._refunds[symbols // 2], len(categories))
        return self._escapes[categories] + refunds - np.bincount(rows, np.log(probability), len(categories))
