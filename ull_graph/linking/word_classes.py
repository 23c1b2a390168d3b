"""Classes of words that have like neighbours and like endings."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from ull_graph.corpus.corpus import Corpus
from ull_graph.learning.exchange import exchange
from ull_graph.linking.marks import MARK
from ull_graph.linking.stretches import matching
from ull_graph.ragged import Array


@dataclass(frozen=True, eq=False)
class Neighbours:
    """What stands next to what. Punctuation marks and the edges of sentences are pauses."""

    is_mark: Array  # (words,) bool
    counts: Array  # (words,) zero for marks
    pairs: sparse.csr_array  # (words + 1, words + 1) adjacent pairs; the last row and column are a sentence's edge
    endings: sparse.csr_array  # (words, endings) the last letter and the last two

    @classmethod
    def of(cls, corpus: Corpus) -> "Neighbours":
        size, is_mark = len(corpus.words), matching(corpus, MARK)
        stream = np.insert(corpus.tokens, corpus.token_starts, size)
        ones = np.ones(len(stream) - 1, np.int32)
        pairs = sparse.csr_array((ones, (stream[:-1], stream[1:])), shape=(size + 1, size + 1))
        ids: dict[tuple[int, str], int] = {}
        columns = [ids.setdefault((width, word[-width:]), len(ids)) for word in corpus.words for width in (1, 2)]
        endings = sparse.csr_array((np.ones(2 * size, np.int32), columns, np.arange(0, 2 * size + 1, 2)))
        return cls(is_mark, corpus.word_counts * ~is_mark, pairs, endings)

    @property
    def is_pause(self) -> Array:
        return np.append(self.is_mark, True)

    def between(self, classes: Array, size: int) -> Array:
        """(size + 1, size + 1): the adjacent pairs of classes, with pauses last."""
        members = sparse.csr_array((np.ones(len(classes) + 1), (np.append(classes, size), np.arange(len(classes) + 1))))
        return (members @ self.pairs @ members.T).toarray()


def word_classes(neighbours: Neighbours, request: tuple[int, int]) -> Array:
    """For a (number of classes, seed), each word's class. Marks get the number of classes itself."""
    size, seed = request
    words, pauses = np.flatnonzero(~neighbours.is_mark), np.flatnonzero(neighbours.is_pause)
    after, before = neighbours.pairs[words], neighbours.pairs.T.tocsr()[words]
    features = sparse.hstack((after[:, pauses], before[:, pauses], neighbours.endings[words]))
    classes = np.full(len(neighbours.counts), size)
    classes[words] = exchange(after[:, words], neighbours.counts[words], size, seed, features=features, rounds=8)
    return classes
