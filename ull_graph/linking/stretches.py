"""The part of each sentence that a tree is built on, and the way back from those trees to parses."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import TypeVar

import numpy as np
import regex

from ull_graph.corpus.corpus import Corpus
from ull_graph.executor import Executor
from ull_graph.linking.trees import square_starts
from ull_graph.progress import stage
from ull_graph.ragged import Array, owners, starts_of

Model = TypeVar("Model")

LONGEST = 250  # tokens in one tree; a longer sentence is cut, so that time stays linear
_BATCH_CELLS = 1 << 17
_STOP = regex.compile(r"[\p{Sentence_Terminal}\u2026]+")


@dataclass(frozen=True, eq=False)
class Batch:
    """Some stretches, as a worker gets them."""

    tokens: Array  # word numbers
    starts: Array  # (stretches + 1,), from 0


def matching(corpus: Corpus, pattern: regex.Pattern[str]) -> Array:
    """(words,) bool."""
    return np.array([pattern.fullmatch(word) is not None for word in corpus.words], bool)


def final_stops(corpus: Corpus) -> Array:
    """(tokens,) bool: the marks that end a sentence of several tokens. Link Grammar links them to the wall."""
    stops = np.zeros(len(corpus.tokens), bool)
    last = corpus.token_starts[1:][corpus.lengths > 1] - 1
    stops[last] = matching(corpus, _STOP)[corpus.tokens[last]]
    return stops


def stretches_of(corpus: Corpus, kept: Array, longest: int = LONGEST) -> tuple[Array, Array]:
    """The indices of the `kept` tokens, and the offsets that cut each sentence into even stretches."""
    tokens = np.flatnonzero(kept)
    lengths = np.diff(starts_of(kept)[corpus.token_starts])
    counts = -(-lengths // longest)
    first = starts_of(counts)
    sentence = owners(first)
    within = (np.arange(len(sentence)) - first[sentence]) * lengths[sentence] // counts[sentence]
    return tokens, np.append(starts_of(lengths)[sentence] + within, len(tokens))


def batches(tokens: Array, starts: Array) -> Iterator[Batch]:
    """Runs of stretches whose tables take about the same memory."""
    cells = square_starts(starts)
    cuts = np.unique(np.append(np.searchsorted(cells, np.arange(0, cells[-1], _BATCH_CELLS)), len(starts) - 1))
    for low, high in pairwise(cuts):
        yield Batch(tokens[starts[low] : starts[high]], starts[low : high + 1] - starts[low])


def link_stretches(
    corpus: Corpus, trees: Callable[[Model, Batch], Array], model: Model, executor: Executor, longest: int = LONGEST
) -> Corpus:
    """Parses from `trees(model, batch)`, which answers as `best_trees` does.

    The wall is linked to each sentence's root and to its final stop. The roots of a cut sentence form a chain.
    """
    stops = final_stops(corpus)
    tokens, starts = stretches_of(corpus, ~stops, longest)
    links, done = np.empty((len(tokens), 2), np.int64), 0
    with stage("Linking", len(tokens)) as advance:
        for found in executor.map(trees, batches(corpus.tokens[tokens], starts), model):
            links[done : done + len(found)] = np.where(found < 0, -1, tokens[found + done])
            done += len(found)
            advance(len(found))
    roots = links[starts[:-1], 1]
    sentences = np.searchsorted(corpus.token_starts, roots, "right")
    later = np.flatnonzero(sentences[1:] == sentences[:-1]) + 1
    links[starts[later], 0] = roots[later - 1]
    ends = np.flatnonzero(stops)
    return with_token_links(corpus, np.concatenate((links, np.column_stack((np.full_like(ends, -1), ends)))))


def with_token_links(corpus: Corpus, links: Array) -> Corpus:
    """`links` is (links, 2) of token indices; the first of a pair may be -1, the wall."""
    sentences = owners(corpus.token_starts)[links[:, 1]]
    positions = links - (corpus.token_starts[sentences] - 1)[:, None]
    return corpus.with_links(sentences, np.maximum(positions, 0, out=positions))
