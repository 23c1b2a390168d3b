"""Classification: finding new or rare words a place among existing categories."""

import numpy as np
from scipy import sparse

from ull_graph.corpus.corpus import Corpus
from ull_graph.learning.contexts import membership, pool, with_values
from ull_graph.ragged import Array

_SMOOTHING = 5.0  # how many of a category's connectors are drawn from the corpus at large
_PASSES = 3
_BLOCK = 1 << 22


def classify(corpus: Corpus, labels: Array, wanted: Array, min_fit: float) -> Array:
    """`labels`, a category or -1 for each word, with the `wanted` words placed where they fit.

    Naive Bayes on a word's connectors to categories, with the number of a category's words as its prior. A word's
    fit is how many bits a connector its category saves over the corpus at large; below `min_fit` it stays at -1.
    A word whose neighbours are all new waits until they have been placed.
    """
    labels = labels.copy()
    lefts, rights = corpus.tokens[corpus.link_tokens[corpus.links[:, 0] > 0]].T
    pairs = sparse.csr_array((np.ones(len(lefts)), (lefts, rights)), shape=(len(labels),) * 2)
    waiting = wanted & (labels < 0)
    for _ in range(_PASSES):
        if not waiting.any():
            break
        counts = _connectors(pairs, labels)
        words = np.flatnonzero(waiting & (np.diff(counts.indptr) > 0))
        if not len(words):
            break
        best, fits = _likeliest(counts[words], pool(counts, labels), np.bincount(labels[labels >= 0]))
        labels[words] = np.where(fits >= min_fit, best, -1)
        waiting[words] = False
    return labels


def _connectors(pairs: sparse.csr_array, labels: Array) -> sparse.csr_array:
    """Words by the categories to their right and then those to their left."""
    categories = membership(labels).T
    return sparse.hstack((pairs @ categories, pairs.T @ categories), format="csr")


def _likeliest(words: sparse.csr_array, categories: sparse.csr_array, members: Array) -> tuple[Array, Array]:
    """Each word's category and fit. The log ratio of smoothed to background probability is sparse plus rank one."""
    background = categories.sum(axis=0) + 0.5
    background /= background.sum()
    seen = with_values(categories, np.log2(1 + categories.data / (_SMOOTHING * background[categories.indices])))
    seen, unseen = sparse.csr_array(seen.T), np.log2(_SMOOTHING / (categories.sum(axis=1) + _SMOOTHING))
    priors = np.log2(members, where=members > 0, out=np.full(len(members), -np.inf))
    best, fits, step = [], [], max(1, _BLOCK // len(members))
    for start in range(0, words.shape[0], step):
        block = words[start : start + step]
        totals = block.sum(axis=1)
        bits = np.round((block @ seen).toarray() + totals[:, None] * unseen, 9)
        best.append((bits + priors).argmax(axis=1))
        fits.append(bits[np.arange(len(bits)), best[-1]] / totals)
    return np.concatenate(best), np.concatenate(fits)
