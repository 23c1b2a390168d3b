"""The Link Grammar parser: exact cheapest linkages, the k cheapest, and link probabilities."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from ull_graph import progress
from ull_graph.corpus.corpus import Corpus, Link, Parse
from ull_graph.executor import Executor
from ull_graph.grammar.candidates import new_sentence
from ull_graph.grammar.chart import GOAL, Chart, new_chart
from ull_graph.grammar.forest import Forest
from ull_graph.grammar.lexicon import Lexicon, Sense
from ull_graph.grammar.linkage import Linkage, Parsed, Ranked, Status
from ull_graph.grammar.model import Grammar
from ull_graph.grammar.search import Batch, Found, Proposals, no_proposals, search
from ull_graph.grammar.tables import MAX_SENTENCE_LENGTH, connector_table, disjunct_table
from ull_graph.ragged import Array, owners, starts_of, take_rows

if TYPE_CHECKING:
    from ull_graph.grammar.guide import Guide

BUDGET = 300_000_000  # chart steps for one sentence: a few seconds, and the same on every machine


class Parser:
    """Finds planar, connected linkages, with cycles. Fewest null words come first, then least cost."""

    def __init__(self, lexicon: Lexicon, guide: "Guide | None" = None, *, budget: int = BUDGET) -> None:
        self.guide, self.budget = guide, budget
        self._disjuncts, self._names = disjunct_table(lexicon.expansions, guide.names if guide else ())
        self._connectors = connector_table(self._names, {} if guide else lexicon.max_lengths)
        self._words, self._wall, self._unknown = lexicon.words, lexicon.wall, lexicon.unknown
        self._patterns = [(re.compile(expression), senses) for expression, senses in lexicon.patterns]

    @classmethod
    def of(cls, grammar: Grammar, *, budget: int = BUDGET) -> "Parser":
        """A parser that uses all that the grammar holds, which can be more than its dictionary does."""
        from ull_graph.grammar.dictionary import lexicon_of

        if not grammar.link_costs:
            return cls(lexicon_of(grammar), budget=budget)
        from ull_graph.grammar.guide import Guide

        return cls.guided(Guide(grammar), budget=budget)

    @classmethod
    def guided(cls, guide: "Guide", *, budget: int = BUDGET) -> "Parser":
        return cls(guide.lexicon(), guide, budget=budget)

    def parse(self, corpus: Corpus, executor: Executor | None = None) -> Parsed:
        status = np.where(corpus.lengths > MAX_SENTENCE_LENGTH, Status.TOO_LONG, Status.PARSED)
        chosen = np.flatnonzero((status == Status.PARSED) & (corpus.lengths > 0))
        if not len(chosen):
            no_links = corpus.keep_links(np.zeros(len(corpus.links), bool))
            return Parsed(no_links, np.empty(0, object), np.where(status == Status.PARSED, 0.0, np.nan), status)
        chunks = _chunks(chosen)
        costs, counts, found = np.where(status == Status.PARSED, 0.0, np.nan), np.zeros(len(corpus), np.int64), []
        with progress.stage("Parsing", len(chosen)) as advance:
            parts = (corpus.select(chunk).compact() for chunk in chunks)
            for chunk, result in zip(chunks, (executor or Executor()).map(_parse_part, parts, self), strict=True):
                costs[chunk], counts[chunk], rows = result
                found.append(rows)
                advance(len(chunk))
        status[np.isinf(costs)] = Status.OVER_BUDGET
        costs[np.isinf(costs)] = np.nan
        rows = np.concatenate(found)
        labels = np.array([name.lstrip("@") for name in self._names], object)[rows[:, 2]]
        return Parsed(replace(corpus, links=rows[:, :2].copy(), link_starts=starts_of(counts)), labels, costs, status)

    def rank(self, tokens: Sequence[str], k: int = 1) -> Ranked:
        """The `k` cheapest linkages of one sentence, with each link's probability."""
        tokens = tuple(tokens)
        if len(tokens) > MAX_SENTENCE_LENGTH:
            return Ranked((Linkage(Parse(tokens), (), None, Status.TOO_LONG),))
        if not tokens:
            return Ranked((Linkage(Parse(tokens)),))
        chart, found, _ = self._search(Corpus.of([Parse(tokens)]), keep_edges=True)
        if np.isinf(found.costs[0]):
            return Ranked((Linkage(Parse(tokens), (), None, Status.OVER_BUDGET),))
        if not chart.tally[GOAL]:
            return Ranked((Linkage(Parse(tokens)),))
        forest, shift = Forest(chart), int(not self._wall)
        probabilities, cheapest = forest.link_probabilities(), forest.cheapest(k)
        offset = found.costs[0] - cheapest[0][0]

        def linkage(cost: float, connectors: dict[Link, int]) -> Linkage:
            links = sorted(connectors)
            parse = Parse(tokens, tuple((i + shift, j + shift) for i, j in links))
            labels = tuple(self._names[connectors[link]].lstrip("@") for link in links)
            return Linkage(
                parse,
                labels,
                round(float(cost + offset), 3),
                Status.PARSED,
                tuple(probabilities.get(link, 0.0) for link in links),
            )

        return Ranked(tuple(linkage(*derivation) for derivation in cheapest), forest.count())

    def rank_all(self, corpus: Corpus, k: int, executor: Executor | None = None) -> list[Ranked]:
        rankings: list[Ranked] = []
        parts = (corpus.select(chunk).compact() for chunk in _chunks(np.arange(len(corpus))))
        with progress.stage("Parsing", len(corpus)) as advance:
            for part in (executor or Executor()).map(_rank_part, parts, (self, k)):
                rankings += part
                advance(len(part))
        return rankings

    def _senses(self, word: str) -> Sequence[Sense]:
        if (senses := self._words.get(word)) is not None:
            return senses
        return next((senses for expression, senses in self._patterns if expression.search(word)), self._unknown)

    def _search(self, corpus: Corpus, *, keep_edges: bool) -> tuple[Chart, Found, Array]:
        entries = [*map(self._senses, corpus.words), self._wall]
        senses = np.array([sense for entry in entries for sense in entry], np.float64).reshape(-1, 2)
        words, word_starts = corpus.tokens, corpus.token_starts
        if self._wall:
            words, word_starts = np.insert(words, word_starts[:-1], len(corpus.words)), starts_of(corpus.lengths + 1)
        taken, sense_starts = take_rows(starts_of([len(entry) for entry in entries]), words)
        batch = Batch(word_starts, sense_starts, senses[taken, 0].astype(np.int64), senses[taken, 1].copy())
        proposals: Proposals = self.guide.propose(corpus) if self.guide else no_proposals()

        heads = int(self._connectors.head.max(initial=0)) + 1
        chart = new_chart(heads, keep_edges)
        sentence = new_sentence(heads, max(len(self._disjuncts.parent), len(proposals.disjuncts.parent)))
        found = Found(np.empty(len(corpus)), np.empty(len(corpus), np.int64), np.empty((2 * len(words), 3), np.int64))
        search(chart, sentence, self._connectors, self._disjuncts, batch, proposals, self.budget, found)
        return chart, found, word_starts


def _chunks(sentences: Array) -> list[Array]:
    """Small enough to keep every core busy to the end, and large enough to hide the cost of each call."""
    return np.array_split(sentences, max(min(len(sentences) // 32, 16), len(sentences) // 1000, 1))


def _rank_part(shared: tuple[Parser, int], corpus: Corpus) -> list[Ranked]:
    parser, k = shared
    return [parser.rank(parse.tokens, k) for parse in corpus]


def _parse_part(parser: Parser, corpus: Corpus) -> tuple[Array, Array, Array]:
    """Each sentence's cost and number of links, and a row (left, right, connector) for each link, in order."""
    _, found, word_starts = parser._search(corpus, keep_edges=False)
    starts = starts_of(found.counts)
    sentences = owners(starts)
    links = found.links[np.arange(starts[-1]) + (2 * word_starts[:-1] - starts[:-1])[sentences]]
    links[:, :2] += not parser._wall
    return found.costs.round(6), found.counts, links[np.lexsort((links[:, 1], links[:, 0], sentences))].astype(np.int32)
