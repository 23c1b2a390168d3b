"""The paper's parser: the planar spanning tree with the most mutual information between linked words."""

import numpy as np
from numba import njit

from ull_graph.corpus.corpus import Corpus
from ull_graph.executor import Executor
from ull_graph.linking.pairs import PairStatistics
from ull_graph.linking.stretches import Batch, link_stretches
from ull_graph.linking.trees import best_trees, square_starts
from ull_graph.ragged import Array

UNSEEN = -100.0  # the score of a pair that was never within the window: lower than any that was


def link_mst(corpus: Corpus, pairs: PairStatistics, nearness: float, executor: Executor) -> Corpus:
    """A link of length d scores its pair's mutual information plus `nearness` / d."""
    return link_stretches(corpus, _trees, (pairs, nearness), executor)


def link_scores(pairs: PairStatistics, nearness: float, batch: Batch) -> Array:
    """The tables that `best_trees` takes."""
    scores = np.zeros(square_starts(batch.starts)[-1])
    _fill(scores, batch.tokens, batch.starts, pairs.starts, pairs.rights, pairs.information, float(nearness))
    return scores


def _trees(model: tuple[PairStatistics, float], batch: Batch) -> Array:
    return best_trees(link_scores(*model, batch), batch.starts)


@njit(cache=True, nogil=True)
def _fill(
    scores: Array, tokens: Array, starts: Array, rows: Array, rights: Array, information: Array, nearness: float
) -> None:
    cell = 0
    for s in range(len(starts) - 1):
        first, n = starts[s], starts[s + 1] - starts[s]
        for i in range(n):
            word = tokens[first + i]
            for j in range(i + 1, n):
                low, high = rows[word], rows[word + 1]
                while low < high:
                    middle = (low + high) // 2
                    if rights[middle] < tokens[first + j]:
                        low = middle + 1
                    else:
                        high = middle
                seen = low < rows[word + 1] and rights[low] == tokens[first + j]
                scores[cell + i * n + j] = (information[low] if seen else UNSEEN) + nearness / (j - i)
        cell += n * n
