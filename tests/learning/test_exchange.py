import numpy as np
import pytest
from scipy import sparse
from scipy.special import xlogy

from ull_graph.learning.exchange import exchange


def likelihood(pairs, features, labels):
    members = np.eye(labels.max() + 1)[labels].T
    between, with_features = members @ pairs @ members.T, members @ features
    totals = between.sum(0) + between.sum(1) + with_features.sum(1)
    return xlogy(between, between).sum() + xlogy(with_features, with_features).sum() - xlogy(totals, totals).sum()


@pytest.mark.parametrize("seed", range(10))
def test_no_single_move_raises_the_likelihood(seed):
    random = np.random.default_rng(seed)
    pairs, features = random.poisson(0.8, (14, 14)), random.poisson(1, (14, 3))
    labels = exchange(sparse.csr_array(pairs), pairs.sum(1), 4, seed, features=sparse.csr_array(features), rounds=99)
    assert set(labels) == {0, 1, 2, 3}
    for word in np.flatnonzero(np.bincount(labels)[labels] > 1):
        for category in range(4):
            moved = labels.copy()
            moved[word] = category
            assert likelihood(pairs, features, moved) <= likelihood(pairs, features, labels) + 1e-6


def test_more_categories_than_words_gives_each_word_its_own():
    assert sorted(exchange(sparse.csr_array(np.ones((3, 3), int)), np.ones(3), 10)) == [0, 1, 2]
