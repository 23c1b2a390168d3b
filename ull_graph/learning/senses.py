"""Words that belong to several categories, and which of them each token is in."""

import numpy as np
from scipy import sparse

from ull_graph.corpus.corpus import Corpus
from ull_graph.learning.word_classes import Contexts, count_matrix
from ull_graph.ragged import Array, owners, take_rows

_SAMPLE = 200  # tokens of a word that are searched for further senses
_GAIN = 3.0  # log odds by which a token must prefer another category to count towards a sense
_SHARE, _COUNT = 0.1, 4  # of a word's tokens that a sense needs
_BATCH = 20_000  # tokens


def find_senses(corpus: Corpus, labels: Array, contexts: Contexts, seed: int) -> sparse.csr_array:
    """Words by categories: the share of each word's tokens that belong to each of its categories, roughly.

    A word gets a further category when a good part of its tokens fit that one far better than its main one.
    """
    count, frequency = contexts.of_category.shape[1], corpus.word_counts[corpus.tokens]
    draws = np.random.default_rng(seed).random(len(frequency)) * frequency
    sample = np.flatnonzero((frequency >= 2 * _COUNT) & (draws < _SAMPLE))
    # A category of a few function words is a poor home for another word, however well its links fit.
    openness = np.log(np.bincount(labels, minlength=count).clip(1, 50) / 50).round(6)
    votes = []
    for tokens in np.array_split(sample, len(sample) // _BATCH + 1):
        fit, main = contexts.of_token[tokens] @ contexts.of_category, labels[corpus.tokens[tokens]]
        own = fit[np.arange(len(tokens)), main] + _GAIN
        fit += 0.5 * openness
        votes.append(np.where(fit.max(axis=1) > own, fit.argmax(axis=1), main))
    tally = count_matrix(corpus.tokens[sample], np.concatenate(votes), (len(labels), count)).tocoo()
    shares = tally.data / np.bincount(tally.row, tally.data)[tally.row]
    further = (tally.col != labels[tally.row]) & (tally.data >= _COUNT) & (shares >= _SHARE)
    words, categories, shares = tally.row[further], tally.col[further], shares[further]
    rest = np.maximum(1 - np.bincount(words, shares, len(labels)), _SHARE)
    entries = (np.append(words, np.arange(len(labels))), np.append(categories, labels))
    return sparse.csr_array((np.append(shares, rest), entries), shape=(len(labels), count))


def tag_senses(corpus: Corpus, shares: sparse.csr_array, contexts: Contexts) -> Array:
    """Each token's category: the one among its word's that its links fit best. -1 for a word with none."""
    senses = np.diff(shares.indptr)[corpus.tokens]
    tags = np.where(senses > 0, np.append(shares.indices, 0).astype(np.int32)[shares.indptr[corpus.tokens]], -1)
    ambiguous = np.flatnonzero(senses > 1)
    for tokens in np.array_split(ambiguous, len(ambiguous) // _BATCH + 1):
        entries, starts = take_rows(shares.indptr, corpus.tokens[tokens])
        token_of, categories = owners(starts), shares.indices[entries]
        around, bounds = take_rows(contexts.of_token.indptr, tokens[token_of])
        option = owners(bounds)
        terms = contexts.of_category[contexts.of_token.indices[around], categories[option]]
        fit = np.bincount(option, terms * contexts.of_token.data[around], len(entries))
        fit = fit + np.log(shares.data[entries]).round(6)
        tags[tokens] = categories[np.lexsort((-fit, token_of))[starts[:-1]]]
    return tags
