"""The language model as a value that scores and generates sentences."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np

from ull_graph.corpus.corpus import Corpus
from ull_graph.corpus.inputs import excerpt
from ull_graph.errors import UllGraphError
from ull_graph.executor import Executor
from ull_graph.grammar.model import Grammar
from ull_graph.lm.chart import Sums, sum_trees
from ull_graph.lm.estimation import counted, estimate, fit_weights
from ull_graph.lm.events import Events
from ull_graph.lm.evidence import Estimate, log_probabilities
from ull_graph.lm.options import MAX_LENGTH, ModelOptions, SamplingOptions
from ull_graph.lm.sampling import NO_PATH, Paths, Samples, paths_to, sample
from ull_graph.lm.terms import TERMINATOR, UNKNOWN
from ull_graph.lm.treebank import Treebank
from ull_graph.progress import stage
from ull_graph.ragged import Array, distinct_rows, owners, starts_of, take_rows

_BATCH_COST = 30_000  # in cubes of sentence lengths: a fraction of a second
_BATCH_TOKENS = 100_000
_ATTEMPTS = 250  # a batch of samples. It is fixed, so that asking for more sentences only adds to those for a seed
_HOPELESS = 1000  # attempts for each sentence found
_OCCURRENCES = 2000  # of a given word, whose paths are used


@dataclass(frozen=True, eq=False)
class Scores:
    """Natural logarithms; minus infinity for what the plain estimate has never seen."""

    trees: Corpus  # the sentences, linked by their most probable trees
    heads: Array  # (tokens,) the position of each word's parent in that tree; 0 is the wall
    log_probabilities: Array  # (sentences,) summed over trees
    exact: Array  # (sentences,) bool; if not, some trees were left out and the probability is a lower bound
    unknown: Array  # (tokens,) bool

    @property
    def perplexity(self) -> float:
        """Per word, with one more for the end of each sentence."""
        return math.exp(-self.log_probabilities.sum() / (len(self.heads) + len(self.trees)))


@dataclass(frozen=True, eq=False)
class LanguageModel:
    options: ModelOptions
    treebank: Treebank  # what was counted
    estimate: Estimate

    @classmethod
    def of(
        cls, treebank: Treebank, options: ModelOptions, weights: Array | None = None, only: Sequence[str] | None = None
    ) -> "LanguageModel":
        """`weights` are from `fit_weights`, which is called if there are none.

        A model for `only` some words is quicker to make, and is good for nothing but scoring sentences of those words.
        """
        weights = fit_weights(treebank, options) if weights is None else weights
        treebank = counted(treebank, options)
        terms = None if only is None else treebank.terms.numbers(only)
        return cls(options, treebank, estimate(treebank, options, weights, terms))

    @classmethod
    def train(cls, corpus: Corpus, grammar: Grammar, options: ModelOptions) -> "LanguageModel":
        treebank = Treebank.of(corpus, grammar)
        return cls.of(treebank, options.within(treebank.depth(options.order)))

    def score(self, sentences: Corpus) -> Scores:
        """From the words alone: any links are ignored."""
        check_lengths(sentences)
        tokens = self.treebank.terms.numbers(sentences.words)[sentences.tokens]
        with stage("Scoring"):
            sums = self.sum_trees(tokens, sentences.token_starts)
        possible = np.repeat(sums.log_probabilities > -np.inf, sentences.lengths)
        trees = _with_heads(sentences, sums.heads).keep_links(possible)
        return Scores(trees, sums.heads, sums.log_probabilities, sums.exact, tokens == UNKNOWN)

    def sum_trees(self, tokens: Array, starts: Array) -> Sums:
        """For sentences of terms. Each distinct sentence is worked out once, and those of one length together."""
        texts, examples = distinct_rows(tokens, starts)
        lengths = np.diff(starts)[examples]
        batches = np.split(examples, np.flatnonzero(np.diff(np.cumsum(lengths**3 + 20) // _BATCH_COST)) + 1)
        parts = Executor().map(_sum_batch, batches, (self, tokens, starts))
        found, exact, heads = (np.concatenate(column) for column in zip(*parts, strict=True))
        return Sums(found[texts], exact[texts], heads[take_rows(starts_of(lengths), texts)[0]])

    def surprisals(self, sentences: Corpus, heads: Array) -> tuple[Array, Array]:
        """Along the given trees, in nats: each word's with its two terminators, and that of each sentence's end."""
        tokens = self.treebank.terms.numbers(sentences.words)[sentences.tokens]
        words, ends = list[Array](), list[Array]()
        cuts = np.flatnonzero(np.diff(sentences.token_starts[:-1] // _BATCH_TOKENS)) + 1
        for batch in np.split(np.arange(len(sentences)), cuts):
            taken, starts = take_rows(sentences.token_starts, batch)
            events = Events.of(tokens[taken], starts, heads[taken], len(self.treebank.terms))
            costs = 0.0 - log_probabilities(self.estimate, events.table(self.estimate.width), events.outcomes)
            closed = events.outcomes == TERMINATOR
            by_node, walls = np.bincount(events.holders[closed], costs[closed]), events.nodes[:, 1] < 0
            words.append(by_node[~walls] + costs[~closed])
            ends.append(by_node[walls])
        return np.concatenate(words), np.concatenate(ends)

    def generate(self, options: SamplingOptions) -> Corpus:
        """Sentences with their trees. One that holds the unknown word or passes the length limit is drawn again."""
        given = NO_PATH if options.word is None else self._paths_to(options.word)
        seeds = (int(np.random.SeedSequence((options.seed, batch)).generate_state(1)[0]) for batch in count())
        parts, found = [], 0
        with stage("Generating", options.count) as advance:
            batches: Iterator[Samples] = Executor().map(_sample_batch, seeds, (self.estimate, given, options))
            for part in batches:
                parts.append(part)
                new = min(int((part.lengths > 0).sum()), options.count - found)
                advance(new)
                found += new
                if found == options.count:
                    break
                if len(parts) * _ATTEMPTS > _HOPELESS * (found + 10):
                    raise UllGraphError(
                        f"Hardly any sentence ends within {options.max_length} words; "
                        "raise the length limit, or bring the temperature nearer to 1"
                    )
        tokens, heads, lengths = (np.concatenate(column) for column in zip(*parts, strict=True))
        starts = starts_of(lengths[lengths > 0][: options.count])
        return _with_heads(Corpus.plain(self.treebank.terms.texts, tokens[: starts[-1]], starts), heads[: starts[-1]])

    def _paths_to(self, word: str) -> Paths:
        term = int(self.treebank.terms.numbers([word])[0])
        if term == UNKNOWN:
            raise UllGraphError(f"The training sentences do not hold the word {excerpt(word)}")
        places = np.flatnonzero(self.treebank.tokens == term)
        if not len(places):
            raise UllGraphError(f"No training parse links the word {excerpt(word)}; try with smoothing")
        holding = np.searchsorted(self.treebank.token_starts, places[:: len(places) // _OCCURRENCES + 1], "right") - 1
        return paths_to(term, self.treebank.select(np.unique(holding)).events())


def check_lengths(sentences: Corpus) -> None:
    if not len(sentences):
        raise UllGraphError("There is no sentence to score")
    for index in np.flatnonzero((sentences.lengths > MAX_LENGTH) | (sentences.lengths == 0))[:1].tolist():
        raise UllGraphError(
            f"Sentence {index + 1}, {excerpt(' '.join(sentences[index].tokens))}, has {sentences.lengths[index]:,} "
            f"words; the language model takes 1 to {MAX_LENGTH}"
        )


def _with_heads(sentences: Corpus, heads: Array) -> Corpus:
    holders = owners(sentences.token_starts)
    positions = np.arange(len(heads)) - sentences.token_starts[holders] + 1
    return sentences.with_links(holders, np.column_stack((heads, positions)))


def _sum_batch(shared: tuple[LanguageModel, Array, Array], sentences: Array) -> Sums:
    model, tokens, starts = shared
    taken, starts = take_rows(starts, sentences)
    return sum_trees(model.estimate, tokens[taken], starts, model.options.order > 1)


def _sample_batch(shared: tuple[Estimate, Paths, SamplingOptions], seed: int) -> Samples:
    model, given, options = shared
    return sample(model, _ATTEMPTS, given, options.temperature, options.max_length, seed)
