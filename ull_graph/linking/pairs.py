"""Counts of ordered word pairs within a window, and their mutual information."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from ull_graph.corpus.corpus import Corpus
from ull_graph.ragged import Array, owners


@dataclass(frozen=True, eq=False)
class PairStatistics:
    """One entry for each (left word, right word) that was seen, sorted, in the layout of a CSR matrix."""

    starts: Array  # (words + 1,) where each left word's entries start
    rights: Array
    counts: Array  # weighted by distance
    information: Array  # pointwise mutual information, in bits


def pairs_at(corpus: Corpus, distance: int) -> sparse.csr_array:
    """Words by words: how often the second stands `distance` tokens after the first in a sentence."""
    sentences = owners(corpus.token_starts)
    same = sentences[distance:] == sentences[:-distance]
    ends = corpus.tokens[:-distance][same], corpus.tokens[distance:][same]
    return sparse.csr_array((np.ones(len(ends[0]), np.int32), ends), shape=(len(corpus.words),) * 2)


def pair_statistics(corpus: Corpus, window: int, decay: float) -> PairStatistics:
    """A pair at distance d, up to `window`, counts 1 / d ** `decay`."""
    counts = sparse.csr_array((len(corpus.words),) * 2)
    for distance in range(1, min(window + 1, int(corpus.lengths.max(initial=0)))):
        counts += pairs_at(corpus, distance) * float(distance) ** -decay
    counts.sort_indices()
    expected = counts.sum(axis=1)[owners(counts.indptr)] * counts.sum(axis=0)[counts.indices]
    information = np.log2(counts.data * counts.data.sum() / expected)
    return PairStatistics(counts.indptr.astype(np.int64), counts.indices.astype(np.int32), counts.data, information)
