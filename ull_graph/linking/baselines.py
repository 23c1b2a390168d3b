"""Parses that know nothing of the words, for comparison."""

import zlib

import numpy as np

from ull_graph.corpus.corpus import Corpus
from ull_graph.executor import Executor
from ull_graph.linking.stretches import Batch, link_stretches, with_token_links
from ull_graph.linking.trees import best_trees, square_starts
from ull_graph.ragged import Array


def link_adjacent(corpus: Corpus) -> Corpus:
    """Each token to the next, and the wall to the first."""
    rights = np.arange(len(corpus.tokens))
    lefts = rights - 1
    lefts[corpus.token_starts[:-1][corpus.lengths > 0]] = -1
    return with_token_links(corpus, np.column_stack((lefts, rights)))


def link_random(corpus: Corpus, seed: int, executor: Executor) -> Corpus:
    """The best planar tree under random scores."""
    return link_stretches(corpus, _random_trees, seed, executor)


def _random_trees(seed: int, batch: Batch) -> Array:
    generator = np.random.default_rng([seed, zlib.crc32(batch.tokens.tobytes())])
    return best_trees(generator.random(square_starts(batch.starts)[-1]), batch.starts)
