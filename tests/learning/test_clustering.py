import numpy as np
import pytest
from scipy import sparse
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import cdist
from sklearn.cluster import AgglomerativeClustering, MeanShift
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score, silhouette_score

from ull_graph.errors import UllGraphError
from ull_graph.learning import clustering
from ull_graph.learning.clustering import cluster
from ull_graph.learning.distances import Silhouette, distance_blocks
from ull_graph.learning.mean_shift import mean_shift
from ull_graph.learning.options import LearnOptions
from ull_graph.learning.space import embed, filtered, vectors_of
from ull_graph.learning.ward import ward


def random_rows(seed, rows=60, columns=25, density=0.3, low=0.1):
    """Real values, so that no two merges tie, and no empty row."""
    rng = np.random.default_rng(seed)
    present = rng.random((rows, columns)) < density
    present[np.arange(rows), rng.integers(0, columns, rows)] = True
    return rng.uniform(low, 1, (rows, columns)) * present


def same_partition(a, b):
    return adjusted_rand_score(a, b) == 1


@pytest.mark.parametrize("seed", range(10))
def test_ward_has_scipys_heights(seed):
    dense = random_rows(seed, rows=2 + 15 * seed, low=-1)
    assert np.allclose(ward(sparse.csr_array(dense))[1], linkage(dense, "ward")[:, 2])


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    ("link", "distance"),
    [
        ("ward", "euclidean"),
        *((link, d) for link in ("complete", "average") for d in ("euclidean", "cosine", "manhattan")),
    ],
)
def test_ale_gives_scikit_learns_partition(seed, link, distance):
    dense = random_rows(seed, density=0.6)
    dense = np.vstack((dense, dense[:7], dense[:3]))  # equal rows weigh on the result
    for count in (2, 9, 40):
        options = LearnOptions(method="ale", categories=count, weighting="counts", linkage=link, distance=distance)
        expected = AgglomerativeClustering(count, linkage=link, metric=distance).fit_predict(dense)
        assert same_partition(cluster(sparse.csr_array(dense), options).labels, expected)


@pytest.mark.parametrize("seed", range(10))
def test_on_binary_rows_full_of_ties_every_ward_merge_is_a_cheapest_one(seed):
    dense = (random_rows(seed, rows=30, columns=8) > 0).astype(float)
    groups = [[row] for row in range(len(dense))]

    def cost(a, b):
        return len(a) * len(b) / (len(a) + len(b)) * ((dense[a].mean(axis=0) - dense[b].mean(axis=0)) ** 2).sum()

    for pair, height in zip(*ward(sparse.csr_array(dense)), strict=True):
        first, second = (next(group for group in groups if row in group) for row in pair)
        cheapest = min(cost(a, b) for k, a in enumerate(groups) for b in groups[:k])
        assert cost(first, second) == pytest.approx(cheapest) == height**2 / 2
        first += second
        groups = [group for group in groups if group is not second]


@pytest.mark.parametrize("metric", ["euclidean", "cosine", "manhattan", "chebyshev", "jaccard"])
@pytest.mark.parametrize("seed", range(3))
def test_distances_and_silhouette_match_the_dense_ones(metric, seed):
    dense = random_rows(seed, columns=8, low=-1)
    rows, points = sparse.csr_array(dense), dense != 0 if metric == "jaccard" else dense
    expected = cdist(points, points, metric.replace("manhattan", "cityblock"))
    assert np.allclose(np.vstack(list(distance_blocks(rows, metric))), expected, atol=1e-7)
    labels = np.arange(len(dense)) % 4
    assert Silhouette(rows, metric, 0)(labels) == pytest.approx(
        silhouette_score(points, labels, metric=metric), abs=1e-5
    )


@pytest.mark.parametrize("method", ["ale", "kmeans"])
def test_the_search_finds_the_number_of_blobs(method):
    points, truth = make_blobs(140, 10, centers=7, cluster_std=0.3, center_box=(5, 25), random_state=1)
    options = LearnOptions(
        method=method, categories=40, search=True, silhouette="euclidean", weighting="counts", dimensions=0
    )
    found = cluster(sparse.csr_array(points), options)
    assert same_partition(found.labels, truth)
    assert found.silhouette == pytest.approx(silhouette_score(points, truth), abs=1e-5)


@pytest.mark.parametrize("seed", range(4))
def test_mean_shift_gives_scikit_learns_partition(seed):
    points, _ = make_blobs(80, 3, centers=5, random_state=seed)
    assert same_partition(mean_shift(points, 2.5, 0), MeanShift(bandwidth=2.5).fit_predict(points))


def test_a_full_embedding_keeps_the_cosines_even_of_columns_that_one_word_has():
    dense = np.hstack((random_rows(0, rows=12, columns=6), np.eye(12), 2 * np.eye(12)))
    points = embed(sparse.csr_array(dense), 100, 0)
    assert np.allclose(1 - points @ points.T, cdist(dense, dense, "cosine"), atol=1e-5)


def test_shifted_positive_pmi():
    counts = np.array([[8.0, 1, 0], [1, 4, 2]])
    ratio = counts * counts.sum() / np.outer(counts.sum(axis=1), counts.sum(axis=0))
    found = vectors_of(sparse.csr_array(counts), LearnOptions(method="ale", weighting="ppmi", shift=1.7))
    assert np.allclose(found.toarray(), np.log2(np.maximum(ratio / 1.7, 1)))


@pytest.mark.parametrize(
    ("setting", "kept"),
    [
        ({"min_word_count": 8}, [[8, 1, 0], [0, 0, 0]]),
        ({"min_context_count": 5}, [[8, 1, 0], [1, 4, 0]]),
        ({"min_link_count": 3}, [[8, 0, 0], [0, 4, 0]]),
        ({"min_pmi": 0.8}, [[0, 0, 0], [0, 4, 2]]),
    ],
)
def test_each_filter(setting, kept):
    counts = sparse.csr_array(np.array([[8.0, 1, 0], [1, 4, 2]]))
    assert filtered(counts, np.array([9, 7]), LearnOptions(method="ale", **setting)).toarray().tolist() == kept


def test_a_linkage_that_needs_every_distance_refuses_too_many_words(monkeypatch):
    monkeypatch.setattr(clustering, "MOST_LINKAGE_WORDS", 10)
    with pytest.raises(UllGraphError, match="min_word_count"):
        cluster(sparse.csr_array(random_rows(0)), LearnOptions(method="ale", linkage="average"))
