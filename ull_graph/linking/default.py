"""The default method: a prior from the words' traits, refined by valence models, and the likeliest links under both."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ull_graph.corpus.corpus import Corpus
from ull_graph.executor import Executor
from ull_graph.linking.chart import Cells, Decisions, expected_decisions
from ull_graph.linking.marks import CLOSING, hang_marks, without_marks
from ull_graph.linking.prior import Prior, mutual_information
from ull_graph.linking.stretches import Batch, batches, link_stretches, matching
from ull_graph.linking.traits import word_traits
from ull_graph.linking.trees import best_trees
from ull_graph.linking.valence import Valence
from ull_graph.linking.word_classes import Neighbours, word_classes
from ull_graph.progress import stage
from ull_graph.ragged import Array, distinct_rows

_COARSE = (16, 24, 36)  # numbers of classes
_FINEST = 128
_REPEATED_TOKENS = 1_000_000
_MOST_REPEATS = 5
_LONGEST = 100  # tokens in one tree
_TRAINING_LENGTH = 25
_TRAINING_TOKENS = 300_000
_FIRST_POWER = 5.0  # the prior is sharpened for the first round, in which it stands alone
_ROUNDS = 2  # more raise the likelihood and lower the agreement with reference parses
_NEARNESS = 1e-6  # breaks ties between links


@dataclass(frozen=True, eq=False)
class _Model:
    is_mark: Array  # (words,)
    closes: Array  # (words,) a mark that belongs to the word before it
    prior: Prior
    power: float  # of the prior
    valences: Sequence[Valence]

    def expect(self, cells: Cells, words: Array, pause_after: Array) -> tuple[Decisions, list[Decisions]]:
        """The probability of each decision, and each valence model's events."""
        weights = [self.power * logs for logs in self.prior.log_weights(cells, words, pause_after)]
        events = [valence.events(cells, words) for valence in self.valences]
        for valence, places in zip(self.valences, events, strict=True):
            for logs, table, place in zip(weights, valence.tables, places, strict=True):
                logs += (table / len(self.valences))[place]
        return expected_decisions(cells, Decisions(*map(np.exp, weights))), events


def link_default(corpus: Corpus, seed: int, executor: Executor) -> Corpus:
    return link_stretches(corpus, _trees, _train(corpus, seed, executor), executor, _LONGEST)


def _train(corpus: Corpus, seed: int, executor: Executor) -> _Model:
    neighbours = Neighbours.of(corpus)
    fine = min(max(int(len(corpus.tokens) ** 0.5 / 4), _COARSE[0]), _FINEST)
    most = max(int(np.count_nonzero(neighbours.counts)) // 4, 1)  # a class of one word says nothing about it
    # Classes found in little text vary with the seed, and cost little, so the traits are averaged over more of them.
    repeats = min(max(_REPEATED_TOKENS // len(corpus.tokens), 1), _MOST_REPEATS)
    sizes = (*_COARSE * repeats, fine)
    requests = [(min(size, most), seed * len(sizes) + number) for number, size in enumerate(sizes)]
    clusterings = []
    with stage("Clustering words", len(requests)) as advance:
        for (size, _), classes in zip(requests, executor.map(word_classes, requests, neighbours), strict=True):
            clusterings.append((classes, size))
            advance(1)
    finest = clusterings[-2:]
    attractions = [(classes, mutual_information(neighbours.between(classes, size))) for classes, size in finest]
    prior = Prior(word_traits(neighbours, clusterings[:-1]), attractions)
    valences = [Valence.untrained(classes, size + 1) for classes, size in finest]
    model = _Model(neighbours.is_mark, matching(corpus, CLOSING), prior, _FIRST_POWER, valences)

    sample = _training_sentences(corpus, seed)
    parts = list(batches(sample.tokens, sample.token_starts))
    with stage("Learning links", _ROUNDS) as advance:
        for _ in range(_ROUNDS if parts else 0):
            by_model = zip(*executor.map(_counts, parts, model), strict=True)
            totals = (Decisions(*(np.sum(kind, axis=0) for kind in zip(*counts, strict=True))) for counts in by_model)
            model = replace(model, power=1.0, valences=list(map(Valence.refit, model.valences, totals)))
            advance(1)
    return replace(model, power=1.0)


def _training_sentences(corpus: Corpus, seed: int) -> Corpus:
    """A sample of the short sentences, each once, so that a stock phrase counts for no more than another."""
    short = np.flatnonzero((corpus.lengths > 1) & (corpus.lengths <= _TRAINING_LENGTH))
    drawn = corpus.select(np.random.default_rng(seed).permutation(short)[:_TRAINING_TOKENS])
    distinct = np.sort(distinct_rows(drawn.tokens, drawn.token_starts)[1])
    return drawn.select(distinct[np.cumsum(drawn.lengths[distinct]) <= _TRAINING_TOKENS])


def _counts(model: _Model, batch: Batch) -> list[Decisions]:
    kept, starts, pause_after = without_marks(batch, model.is_mark)
    expected, events = model.expect(Cells.of(starts), batch.tokens[kept], pause_after)
    return [valence.count(places, expected) for valence, places in zip(model.valences, events, strict=True)]


def _trees(model: _Model, batch: Batch) -> Array:
    """The trees with the most links expected to be right, whichever way they point."""
    kept, starts, pause_after = without_marks(batch, model.is_mark)
    cells = Cells.of(starts)
    arcs = model.expect(cells, batch.tokens[kept], pause_after)[0].arc
    scores = arcs + arcs[cells.mirror] + _NEARNESS * (cells.dependent == cells.head + 1)
    return hang_marks(batch, kept, best_trees(scores[cells.is_arc], starts), model.closes)
