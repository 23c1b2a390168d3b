import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from ull_graph.learning import generalization
from ull_graph.learning.contexts import Contexts
from ull_graph.learning.generalization import FALL, generalize
from ull_graph.ragged import starts_of


@st.composite
def rule_sets(draw):
    """For each category a set of disjuncts, each a tuple of (category, rightward)."""
    count = draw(st.integers(1, 12))
    disjunct = st.lists(st.tuples(st.integers(0, count - 1), st.booleans()), min_size=1, max_size=2).map(tuple)
    pool = draw(st.lists(disjunct, min_size=1, max_size=10))
    return [draw(st.sets(st.sampled_from(pool), min_size=1)) for _ in range(count)]


def as_contexts(sets):
    disjuncts = sorted(set().union(*sets))
    counts = sparse.csr_array(np.array([[d in own for d in disjuncts] for own in sets], float))
    connectors = np.array([2 * category + rightward for d in disjuncts for category, rightward in d])
    return Contexts(counts, connectors, starts_of([len(d) for d in disjuncts]))


def quadratic(sets, lowest, rename):
    """The same algorithm on Python sets, comparing every pair: the groups, and each merge's members and similarity."""
    groups, merges, threshold = [[k] for k in range(len(sets))], [], 1.0
    while True:
        name = {k: g if rename else k for g, group in enumerate(groups) for k in group}
        pooled = [{tuple((name[c], side) for c, side in d) for k in group for d in sets[k]} for group in groups]
        alike = [[len(a & b) / len(a | b) if a is not b else 0 for b in pooled] for a in pooled]
        best = max(map(max, alike))
        if best < lowest:
            return groups, merges
        threshold = max(lowest, FALL * min(threshold, best))
        free, after = sorted(range(len(groups)), key=lambda g: -len(pooled[g])), []
        while free:
            leader = free.pop(0)
            taken = [g for g in free if alike[leader][g] >= threshold]
            free = [g for g in free if g not in taken]
            after.append(sorted(k for g in (leader, *taken) for k in groups[g]))
            if taken:
                merges.append((after[-1], min(alike[leader][g] for g in taken)))
        groups = sorted(after)


@given(rule_sets(), st.sampled_from([0.01, 0.3, 0.5, 0.8, 1.0]), st.booleans())
def test_sparse_products_match_the_quadratic_version(sets, lowest, rename):
    found = generalize(as_contexts(sets), lowest, rename=rename)
    groups, merges = quadratic(sets, lowest, rename)
    assert [np.flatnonzero(found.labels == g).tolist() for g in range(found.labels.max() + 1)] == groups
    below = [[k] for k in range(len(sets))]
    for merge in found.merges:
        below.append(sorted(k for child in merge.children for k in below[child]))
    assert list(zip(below[len(sets) :], (merge.similarity for merge in found.merges), strict=True)) == merges


def test_the_size_of_the_blocks_changes_nothing(monkeypatch):
    rng = np.random.default_rng(0)
    contexts = as_contexts([{((int(c), True),) for c in rng.integers(0, 40, rng.integers(1, 9))} for _ in range(40)])
    whole = generalize(contexts, 0.2, rename=True)
    monkeypatch.setattr(generalization, "_BLOCK", 100)
    assert generalize(contexts, 0.2, rename=True).merges == whole.merges != []


def test_merging_rules_makes_their_neighbours_alike():
    # 0 and 1 have the same rule; 2 links only to 0, and 3 only to 1.
    contexts = as_contexts([{((4, True),)}, {((4, True),)}, {((0, True),)}, {((1, True),)}, {((0, False),)}])
    assert generalize(contexts, 1.0).labels.tolist() == [0, 0, 1, 2, 3]
    assert generalize(contexts, 1.0, rename=True).labels.tolist() == [0, 0, 1, 1, 2]
