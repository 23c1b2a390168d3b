import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ull_graph.ragged import distinct_rows, ranked, stable_order, starts_of


@pytest.mark.parametrize("top", [5, 10**6, 2**62])
@pytest.mark.parametrize("size", [0, 1, 300])
def test_ranks_and_order_agree_with_numpy(top, size):
    random = np.random.default_rng(size)
    keys = random.choice(random.integers(0, top, 40), size)
    assert stable_order(keys).tolist() == np.argsort(keys, kind="stable").tolist()
    assert [part.tolist() for part in ranked(keys)] == [part.tolist() for part in np.unique(keys, return_inverse=True)]


@given(st.lists(st.lists(st.sampled_from([-2, 0, 1, 2**30]), max_size=4), max_size=30))
def test_rows_are_numbered_by_length_and_then_by_value(rows):
    values = np.array([value for row in rows for value in row], np.int32)
    numbers, firsts = distinct_rows(values, starts_of([len(row) for row in rows]))
    distinct = sorted(map(list, set(map(tuple, rows))), key=lambda row: (len(row), row))
    assert numbers.tolist() == [distinct.index(row) for row in rows]
    assert firsts.tolist() == [rows.index(row) for row in distinct]
