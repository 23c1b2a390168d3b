"""What a default grammar gives the parser beyond its dictionary: link costs, and back-off disjuncts.

For each sentence the link costs name the few links worth trying. Every likely set of a word's links that its rule
might lack becomes a back-off disjunct. The same exact chart then weighs these against the rules.
"""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, replace

import numpy as np

from ull_graph.corpus.corpus import Corpus
from ull_graph.corpus.disjuncts import connectors_of
from ull_graph.grammar.backoff import Backoff
from ull_graph.grammar.dictionary import lexicon_of
from ull_graph.grammar.lexicon import Expansion, Lexicon, Sense
from ull_graph.grammar.link_costs import Features, LinkCosts
from ull_graph.grammar.link_typing import types_of
from ull_graph.grammar.model import WALL_CODE, Grammar
from ull_graph.grammar.pruning import for_export
from ull_graph.grammar.search import Proposals
from ull_graph.grammar.tables import disjuncts_from
from ull_graph.grammar.vocabulary import Vocabulary
from ull_graph.ragged import Array, owners, starts_of, take_rows

_LEAST = 0.02  # probability of a link that is worth trying
_BEAM = 4.0  # how much less likely, in log odds, a set of links may be than the word's likeliest
_TEMPER = 0.6  # rival links' odds already reflect each other; at full weight the chart would count that twice
_MOST_DOUBTS = 7  # links of one word that back-off disjuncts differ in
_LAST_RESORT = 12.0  # cost of a disjunct that takes any links; it matches only its like
_ANY = "X"  # a code has two letters or more, so no link type has this name


@dataclass(frozen=True)
class Weights:
    """How the parts of a linkage's cost are weighed. The default learner picks them on held-out sentences."""

    rules: float  # times the disjunct costs
    link: float  # added for each link: more gives fewer cycles


class Guide:
    def __init__(self, grammar: Grammar, weights: Weights | None = None) -> None:
        self.weights = weights or Weights(**grammar.options["weights"])
        self._grammar, self._vocabulary = grammar, Vocabulary(grammar)
        self._costs = LinkCosts.from_bytes(grammar.link_costs)
        codes = [*self._vocabulary.codes, WALL_CODE]
        rules = [grammar.by_code[code].rule if code in grammar.by_code else None for code in codes]
        self._backoff = Backoff(rules, ["@" + _ANY, _ANY + _ANY, *(kind.name for kind in grammar.link_types)])
        self.names: Sequence[str] = self._backoff.names
        pairs = np.indices((len(codes), len(codes))).reshape(2, -1).T
        self._types = types_of(grammar.link_types, codes, pairs).reshape(len(codes), -1) + 2  # 1 if never seen linked

    def weighed(self, weights: Weights) -> "Guide":
        other = copy(self)
        other.weights = weights
        return other

    def lexicon(self) -> Lexicon:
        """The grammar's own disjuncts, at their weight."""
        plain, scale = lexicon_of(for_export(self._grammar)), self.weights.rules

        def scaled(senses: Sequence[Sense]) -> list[Sense]:
            return [Sense(expansion, scale * cost) for expansion, cost in senses]

        return replace(
            plain,
            expansions=[Expansion(texts, [scale * c for c in costs]) for texts, costs in plain.expansions],
            words={word: scaled(senses) for word, senses in plain.words.items()},
            patterns=[(expression, scaled(senses)) for expression, senses in plain.patterns],
            unknown=scaled(plain.unknown),
        )

    def propose(self, corpus: Corpus) -> Proposals:
        cycles = self._grammar.options["cycles"]
        features = Features.of(corpus.token_starts, self._vocabulary.traits(corpus.words)[corpus.tokens])
        sentences, links, p = self._costs.probabilities(features, cycles=cycles)
        kept = (p > _LEAST) | (links[:, 1] - links[:, 0] == 1)  # neighbours can always be linked, so all sentences can
        likely, p = corpus.with_links(sentences[kept], links[kept]), p[kept].clip(1e-4, 1 - 1e-4)
        log_odds = np.log((1 - p) / p) + self.weights.link
        link_costs = _TEMPER * log_odds

        main, sense_costs = self._vocabulary.main_senses(corpus.words)
        categories = np.append(main[corpus.tokens], np.full(len(corpus), len(self._types) - 1))
        types = self._types[tuple(categories[likely.link_tokens].T)]
        connectors = connectors_of(likely)
        holders, ends, starts = _link_sets(connectors.starts, log_odds[connectors.link])
        symbols = 2 * types[connectors.link[ends]] + connectors.rightward[ends]
        costs = np.maximum(
            self._backoff.costs(categories[holders], symbols, starts) + self._grammar.options["cost_shift"], 0
        )
        costs += np.append(sense_costs[corpus.tokens], np.zeros(len(corpus)))[holders]

        everyone = np.arange(len(categories))
        disjuncts = disjuncts_from(
            np.append(symbols, np.tile([0, 1, 0, 1], len(everyone))),
            np.append(starts, starts[-1] + starts_of(np.tile([1, 1, 2], len(everyone)))[1:]),
            np.append(holders, everyone.repeat(3)),
            np.append(self.weights.rules * costs, np.full(3 * len(everyone), _LAST_RESORT)),
            len(everyone),
        )
        lists = np.insert(everyone[: len(corpus.tokens)], corpus.token_starts[:-1], everyone[len(corpus.tokens) :])
        offsets = np.bincount(likely.link_sentences, np.maximum(-link_costs, 0), len(corpus))
        return Proposals(
            likely.link_starts, likely.links, link_costs, offsets, disjuncts, lists, np.zeros(len(lists)), cycles
        )


def _link_sets(starts: Array, costs: Array) -> tuple[Array, Array, Array]:
    """The likely subsets of each row: its links of negative cost, with the most doubtful ones changed within the beam.

    Returns each subset's row, the flat indices of the subsets' members, and where each subset starts among those.
    """
    sizes, doubt = np.diff(starts), np.abs(costs)
    order = np.lexsort((doubt, owners(starts)))
    ranks = np.empty(len(costs), np.int64)
    ranks[order] = np.arange(len(costs)) - starts[:-1].repeat(sizes)
    rows, changed, spent = np.arange(len(sizes)), np.zeros(len(sizes), np.int64), np.zeros(len(sizes))
    for rank in range(_MOST_DOUBTS):
        more = spent + doubt[order.take(starts[rows] + rank, mode="clip")]
        grows = (sizes[rows] > rank) & (more < _BEAM)
        rows, spent = np.append(rows, rows[grows]), np.append(spent, more[grows])
        changed = np.append(changed, changed[grows] | 1 << rank)
    members, bounds = take_rows(starts, rows)
    subset = owners(bounds)
    taken = (costs[members] < 0) ^ (changed[subset] >> ranks[members].clip(0, _MOST_DOUBTS) & 1).astype(bool)
    counts = np.bincount(subset[taken], minlength=len(rows))
    return rows[counts > 0], members[taken], starts_of(counts[counts > 0])
