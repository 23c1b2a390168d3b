import numpy as np
import pytest

from tests.linking.planar import planar_trees
from ull_graph.linking.chart import Cells, Decisions, expected_decisions
from ull_graph.ragged import starts_of


def decisions_of(links, root, size):
    """The (kind, cell) of every decision that makes this tree."""
    made = [(0, root * (size + 1) + root)]

    def grow(head, parent):
        dependents = [sum(link) - head for link in links if head in link and parent not in link]
        low, high = head, head + 1
        for dependent in sorted(dependents, key=lambda word: abs(word - head)):
            made.extend(
                [(1, head * (size + 1) + (low if dependent < head else high)), (0, head * (size + 1) + dependent)]
            )
            start, end = grow(dependent, head)
            low, high = min(low, start), max(high, end)
        made.extend([(2, head * (size + 1) + low), (2, head * (size + 1) + high)])
        return low, high

    grow(root, None)
    return made


def enumerated(weights, size):
    expected, total = np.zeros_like(weights), 0
    for links in planar_trees(size):
        for root in range(size):
            if not any(i < root < j for i, j in links):
                kinds, cells = np.array(decisions_of(links, root, size)).T
                weight = weights[kinds, cells].prod()
                expected[kinds, cells] += weight
                total += weight
    return expected / total


@pytest.mark.parametrize("seed", range(4))
def test_probabilities_agree_with_enumeration(seed):
    generator = np.random.default_rng(seed)
    sizes = generator.permutation(5) + 1
    weights = [np.exp(generator.normal(size=(3, size * (size + 1)))) for size in sizes]
    found = expected_decisions(Cells.of(starts_of(sizes)), Decisions(*np.hstack(weights)))
    assert np.array(found) == pytest.approx(np.hstack(list(map(enumerated, weights, sizes))))


@pytest.mark.parametrize("weight", [1e-100, 1e100])
def test_a_sentence_out_of_range_gives_zeros_and_spares_the_next(weight):
    weights = np.hstack((np.full((3, 20), weight), np.ones((3, 6))))
    arcs = expected_decisions(Cells.of(starts_of([4, 2])), Decisions(*weights)).arc
    assert arcs.tolist() == [0] * 20 + [0.5, 0.5, 0] * 2
