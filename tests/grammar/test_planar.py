import numpy as np
import pytest

from tests.grammar.brute_force import planar_graphs
from ull_graph.corpus.corpus import Corpus, Parse
from ull_graph.grammar.link_costs import Features, LinkCosts, traits_of
from ull_graph.grammar.planar import CLOSING, PLANES, ROLES, to_probabilities


@pytest.fixture(scope="module")
def probabilities():
    from numba import njit

    call = njit(lambda scores, work, n: to_probabilities(scores, work, n))

    def run(scores):
        scores, n = scores.copy(), scores.shape[1]
        call(scores, np.zeros((PLANES, n, n)), n)
        return np.triu(scores, 1).sum(axis=0)

    return run


@pytest.mark.parametrize("cycles", [True, False])
@pytest.mark.parametrize("size", [2, 3, 4, 5, 6])
def test_link_probabilities_match_enumeration(probabilities, size, cycles):
    weights = np.random.default_rng(size).normal(size=(size, size))
    scores = np.stack([weights] * ROLES)
    if not cycles:
        scores[CLOSING] = -np.inf
    expected, total = np.zeros((size, size)), 0
    for links in planar_graphs(range(size)):
        if cycles or len(links) == size - 1:
            weight = np.exp(sum(weights[link] for link in links))
            total += weight
            expected[tuple(np.array(links).T)] += weight
    assert probabilities(scores) == pytest.approx(expected / total)


def test_a_long_sentence_with_extreme_scores_stays_finite(probabilities):
    found = probabilities(np.random.default_rng(0).normal(0, 30, (ROLES, 120, 120)))
    assert found.min() >= 0
    assert found.max() <= 1 + 1e-9
    assert found.sum() >= 119 - 1e-6


def test_training_learns_a_parse_with_a_cycle_and_survives_storage():
    parse = Parse(("they", "want", "to", "go"), ((0, 2), (1, 2), (2, 3), (2, 4), (3, 4)))
    corpus = Corpus.of([parse] * 50)
    traits = np.array([traits_of(word, word, "G") for word in corpus.words])
    features, costs = Features.of(corpus.token_starts, traits[corpus.tokens]), LinkCosts.untrained(14)
    costs.train(features, corpus, cycles=True, rate=0.1)
    sentences, links, p = LinkCosts.from_bytes(costs.to_bytes()).probabilities(features, cycles=True)
    assert corpus.with_links(sentences[p > 0.1], links[p > 0.1])[0] == parse
    assert p[p > 0.1].min() > 0.9


def test_feature_hashes_stay_as_stored_grammars_know_them():
    features = Features.of(np.array([0, 2]), np.array([traits_of("naïve", "AB", "G1"), traits_of("cats", "AC", "G2")]))
    assert [int(part.sum()) for part in features[1:]] == [
        2676763476433945699,
        9226514206346035305,
        16714766925178577160,
        18060877890108537603,
    ]
