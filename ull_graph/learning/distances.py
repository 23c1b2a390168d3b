"""Distances between all pairs of sparse rows, and the silhouette index that they give a clustering."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from ull_graph.learning.contexts import binary
from ull_graph.ragged import Array

SILHOUETTE_WORDS = 2000
_BLOCK = 1 << 22


def distance_blocks(rows: sparse.csr_array, metric: str) -> Iterator[Array]:
    """The square matrix of distances, a few rows at a time. Rounded, so that equal distances are ties."""
    count = rows.shape[0]
    if metric in ("manhattan", "chebyshev"):
        yield from _entrywise(rows, metric)
        return
    rows = binary(rows) if metric == "jaccard" else rows
    squares, columns = rows.multiply(rows).sum(axis=1), sparse.csr_array(rows.T)
    step = max(1, _BLOCK // count)
    for start in range(0, count, step):
        products, own = (rows[start : start + step] @ columns).toarray(), squares[start : start + step, None]
        if metric == "euclidean":
            block = np.sqrt((own + squares - 2 * products).clip(0))
        else:
            whole = np.sqrt(own * squares) if metric == "cosine" else own + squares - products
            block = 1 - products / np.maximum(whole, 1e-300)
        np.fill_diagonal(block[:, start:], 0)
        yield np.round(block, 10).clip(0)


def _entrywise(rows: sparse.csr_array, metric: str) -> Iterator[Array]:
    """One row at a time against all, looking closely only at the columns where it has entries."""
    count, columns = rows.shape[0], rows.tocsc()
    totals = abs(rows).sum(axis=1)
    for row in range(count):
        span = slice(rows.indptr[row], rows.indptr[row + 1])
        used, values = rows.indices[span], rows.data[span]
        shared = columns[:, used].tocoo()
        theirs, ours = shared.data, values[shared.col]
        if metric == "manhattan":
            saved = np.bincount(shared.row, np.abs(theirs) + np.abs(ours) - np.abs(theirs - ours), count)
            distances = totals + totals[row] - saved
        else:
            distances = _largest_gaps(rows, used, values, shared)
        yield np.round(distances, 10).clip(0)[None]


def _largest_gaps(rows: sparse.csr_array, used: Array, values: Array, shared: sparse.coo_array) -> Array:
    """Chebyshev distances from one row: over each other row's entries, then over the entries that it lacks."""
    own = np.zeros(rows.shape[1])
    own[used] = values
    gaps = np.append(np.abs(rows.data - own[rows.indices]), 0)
    largest = np.where(np.diff(rows.indptr) > 0, np.maximum.reduceat(gaps, rows.indptr[:-1]), 0)
    lacking, holders = np.ones(rows.shape[0], bool), shared.tocsc()
    for column in np.argsort(-np.abs(values)):
        has = np.zeros(rows.shape[0], bool)
        has[holders.indices[holders.indptr[column] : holders.indptr[column + 1]]] = True
        largest[lacking & ~has] = np.maximum(largest[lacking & ~has], abs(values[column]))
        lacking &= has
        if lacking.sum() <= 1:  # the row itself
            break
    return largest


class Silhouette:
    """The mean silhouette of any clustering of the rows, on a seeded sample of at most `SILHOUETTE_WORDS` of them."""

    def __init__(self, rows: sparse.csr_array, metric: str, seed: int) -> None:
        self._sample = np.sort(np.random.default_rng(seed).permutation(rows.shape[0])[:SILHOUETTE_WORDS])
        self._distances = np.vstack(list(distance_blocks(rows[self._sample], metric)))

    def __call__(self, labels: Array) -> float:
        """From -1 to 1; 0 where the index is not defined: one cluster, or one for each row."""
        from sklearn.metrics import silhouette_score

        labels = labels[self._sample]
        if not 1 < len(np.unique(labels)) < len(labels):
            return 0.0
        return round(float(silhouette_score(self._distances, labels, metric="precomputed")), 6)
