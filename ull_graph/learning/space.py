"""Word spaces: filtered counts of words in contexts, their weighting, and SVD embeddings."""

import numpy as np
from scipy import sparse

from ull_graph.errors import UllGraphError
from ull_graph.learning.contexts import binary, with_values
from ull_graph.learning.options import LearnOptions
from ull_graph.ragged import Array, owners

FILTERS = ("min_word_count", "min_context_count", "min_link_count", "min_pmi")


def filtered(counts: sparse.csr_array, word_counts: Array, options: LearnOptions) -> sparse.csr_array:
    """The counts with the entries that the options' filters refuse left out. Each filter sees the whole corpus."""
    tests = {
        "min_word_count": word_counts[owners(counts.indptr)],
        "min_context_count": counts.sum(axis=0)[counts.indices],
        "min_link_count": counts.data,
    }
    if options.min_pmi is not None:
        tests["min_pmi"] = pmi(counts)
    keep = np.ones(counts.nnz, bool)
    for name, values in tests.items():
        limit = getattr(options, name)
        if values[keep].max() < limit:
            highest = f"{values[keep].max():.4g}"
            raise UllGraphError(f"{name}={limit} filters out every word; lower it (the highest is {highest})")
        keep &= values >= limit
    return with_values(counts, counts.data * keep)


def pmi(counts: sparse.csr_array) -> Array:
    """The pointwise mutual information, in bits, of each stored entry's word and context."""
    expected = counts.sum(axis=1)[owners(counts.indptr)] * counts.sum(axis=0)[counts.indices] / counts.sum()
    return np.log2(counts.data / expected)


def vectors_of(counts: sparse.csr_array, options: LearnOptions) -> sparse.csr_array:
    """The rows to cluster: the counts weighted, and embedded if the options ask for dimensions."""
    if options.effective_weighting == "binary":
        counts = binary(counts)
    elif options.effective_weighting == "ppmi":
        counts = with_values(counts, (pmi(counts) - np.log2(options.shift)).clip(0))
        if options.shift > 1 and not counts.nnz:
            raise UllGraphError(f"shift={options.shift} leaves no positive PMI; lower it")
    if not options.effective_dimensions:
        return counts
    return sparse.csr_array(embed(counts, options.effective_dimensions, options.seed))


def embed(rows: sparse.csr_array, dimensions: int, seed: int) -> Array:
    """(rows, at most `dimensions`): the leading left singular vectors times their values, each row of length 1."""
    from sklearn.preprocessing import normalize
    from sklearn.utils.extmath import randomized_svd
    from threadpoolctl import threadpool_limits

    # Most disjuncts belong to one word. One column for all of a word's own leaves every dot product as it is.
    shared = np.bincount(rows.indices, minlength=rows.shape[1]) > 1
    own = rows[:, np.flatnonzero(~shared)]
    own_lengths = sparse.diags_array(np.sqrt(own.multiply(own).sum(axis=1)))
    narrow = sparse.hstack((rows[:, np.flatnonzero(shared)], own_lengths), format="csr")
    with threadpool_limits(1):  # the order of a sum over threads would show in the last bits
        left, values, _ = randomized_svd(narrow, min(dimensions, rows.shape[0]), random_state=seed)
    return np.round(normalize(np.round(left * values, 9)), 7)
