"""From the rows of a word space to a category for each: ILE, ALE, k-means, mean shift and a random control."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from ull_graph.errors import UllGraphError
from ull_graph.learning.distances import Silhouette, distance_blocks
from ull_graph.learning.mean_shift import mean_shift
from ull_graph.learning.options import LearnOptions
from ull_graph.learning.space import vectors_of
from ull_graph.progress import note, stage
from ull_graph.ragged import Array

MOST_LINKAGE_WORDS = 20_000  # complete and average linkage hold every distance twice: 3.2 GB
_MOST_DENSE = 200_000_000
_SEARCH_STEPS = 16
_WEAK_SILHOUETTE = 0.05


class Clustering(NamedTuple):
    labels: Array  # (rows,) from 0, with none unused
    silhouette: float | None = None


def cluster(counts: sparse.csr_array, options: LearnOptions) -> Clustering:
    """Cluster the rows, none of them empty. Equal rows stay together, so there may be fewer clusters than asked."""
    vectors = vectors_of(counts, options)
    into = _CLUSTERERS[options.method](vectors, options)
    most = min(options.effective_categories, counts.shape[0])
    if not options.search and options.silhouette is None:
        return Clustering(_renumbered(into(most)))
    silhouette = Silhouette(vectors, options.silhouette or "cosine", options.seed)
    tried: dict[int, Clustering] = {}

    def best_of(counts: Array) -> int:
        for count in set(counts.round().astype(int).tolist()) - tried.keys():
            labels = _renumbered(into(count))
            tried[count] = Clustering(labels, silhouette(labels))
        return max(sorted(tried), key=lambda count: tried[count].silhouette or 0.0)

    if not options.search or most < 3:
        return tried[best_of(np.array([most]))]
    with stage("Searching for the number of categories"):
        rough = best_of(np.geomspace(2, most, _SEARCH_STEPS))
        below = max((count for count in tried if count < rough), default=rough)
        above = min((count for count in tried if count > rough), default=rough)
        best = tried[best_of(np.linspace(below, above, _SEARCH_STEPS // 2 + 1))]
    if (best.silhouette or 0.0) < _WEAK_SILHOUETTE:
        note(f"The best silhouette is only {best.silhouette:.3f}, so it says little; `sweep` compares counts by F1")
    return best


def identical(rows: sparse.csr_array) -> tuple[Array, Array]:
    """Number the distinct rows in order of appearance: (each row's number, the first row with each number)."""
    rows = rows.sorted_indices()
    numbers: dict[tuple[bytes, bytes], int] = {}
    spans = map(slice, rows.indptr[:-1].tolist(), rows.indptr[1:].tolist())
    keys = ((rows.indices[span].tobytes(), rows.data[span].tobytes()) for span in spans)
    labels = np.fromiter((numbers.setdefault(key, len(numbers)) for key in keys), np.int64)
    return labels, np.unique(labels, return_index=True)[1]


def _renumbered(labels: Array) -> Array:
    return np.unique(labels, return_inverse=True)[1]


# Each method does once what all numbers of clusters share, and returns the function from a number to labels.
Clusterer = Callable[[int], Array]


def _ile(vectors: sparse.csr_array, options: LearnOptions) -> Clusterer:
    return lambda count: identical(vectors)[0]


def _ale(vectors: sparse.csr_array, options: LearnOptions) -> Clusterer:
    same, firsts = identical(vectors)
    if options.linkage == "ward":
        from ull_graph.learning.ward import ward

        pairs, _ = ward(vectors[firsts], np.bincount(same))
    else:
        pairs = _linkage(vectors, same, options)

    def into(count: int) -> Array:
        taken = pairs[: max(len(firsts) - count, 0)]
        joined = sparse.coo_array((np.ones(len(taken)), tuple(taken.T)), shape=(len(firsts),) * 2)
        return connected_components(joined, directed=False)[1][same]

    return into


def _linkage(vectors: sparse.csr_array, same: Array, options: LearnOptions) -> Array:
    """Complete or average linkage, as pairs of distinct rows like those of `ward`."""
    from scipy.cluster.hierarchy import linkage

    count = vectors.shape[0]
    if count > MOST_LINKAGE_WORDS:
        raise UllGraphError(
            f"{options.linkage} linkage takes at most {MOST_LINKAGE_WORDS:,} words, not {count:,}; use linkage=ward, "
            "or raise min_word_count and set classify=true for the rarer words"
        )
    if count < 2:
        return np.empty((0, 2), np.int64)
    condensed, filled = np.empty(count * (count - 1) // 2), 0
    with stage("Clustering", count) as advance:
        for row, distances in enumerate(row for block in distance_blocks(vectors, options.distance) for row in block):
            condensed[filled : filled + count - row - 1] = distances[row + 1 :]
            filled += count - row - 1
            advance(1)
        merges = linkage(condensed, options.linkage)[:, :2].astype(np.int64)
    named = same.tolist()
    for first, _ in merges.tolist():
        named.append(named[first])
    pairs = np.array(named)[merges]
    return pairs[pairs[:, 0] != pairs[:, 1]]


def _kmeans(vectors: sparse.csr_array, options: LearnOptions) -> Clusterer:
    from sklearn.cluster import KMeans
    from threadpoolctl import threadpool_limits

    same, firsts = identical(vectors)
    points = _dense(vectors[firsts])

    def into(count: int) -> Array:
        with stage("Clustering"), threadpool_limits(1):
            model = KMeans(min(count, len(points)), n_init=3, random_state=options.seed)
            return model.fit_predict(points, sample_weight=np.bincount(same))[same]

    return into


def _mean_shift(vectors: sparse.csr_array, options: LearnOptions) -> Clusterer:
    with stage("Clustering"):
        labels = mean_shift(_dense(vectors), options.bandwidth, options.seed)
    return lambda count: labels


def _random(vectors: sparse.csr_array, options: LearnOptions) -> Clusterer:
    return lambda count: np.random.default_rng(options.seed).permutation(vectors.shape[0]) % count


def _dense(vectors: sparse.csr_array) -> Array:
    if vectors.shape[0] * vectors.shape[1] > _MOST_DENSE:
        raise UllGraphError(
            "this word space is too large for a method that needs it dense; set dimensions to 100 or so"
        )
    return vectors.toarray()


_CLUSTERERS = {"ile": _ile, "ale": _ale, "kmeans": _kmeans, "mean-shift": _mean_shift, "random": _random}
