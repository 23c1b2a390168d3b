from itertools import combinations

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from tests.lm.small_models import GRAMMAR, is_tree, links_of, trees
from ull_graph.corpus.corpus import Corpus, Parse
from ull_graph.lm.treebank import Treebank
from ull_graph.lm.trees import heads_of


@st.composite
def parses(draw):
    tokens = draw(st.lists(st.sampled_from(["a", "b", ".", "é'\"\\"]), min_size=1, max_size=9))
    return Parse(tokens, draw(st.lists(st.sampled_from(list(combinations(range(len(tokens) + 1), 2))), max_size=12)))


def test_a_tree_is_kept_as_it_is():
    corpus = Corpus.of(Parse("abcd", links_of(heads)) for heads in trees(4))
    assert heads_of(corpus).reshape(-1, 4).tolist() == [list(heads) for heads in trees(4)]


def test_the_longest_link_of_a_cycle_goes_and_a_null_word_joins_the_word_before():
    corpus = Corpus.of([Parse("abcde", ((0, 1), (0, 2), (1, 2), (2, 5), (4, 5)))])
    assert heads_of(corpus).tolist() == [0, 1, 2, 5, 2]


@given(st.lists(parses(), min_size=1, max_size=4))
def test_any_linkage_gives_a_planar_tree_that_survives_storage(drawn):
    treebank = Treebank.of(Corpus.of(drawn), GRAMMAR)
    stored = Treebank.from_bytes(treebank.to_bytes())
    assert stored.terms.words == treebank.terms.words
    for original, copy in ((treebank, stored), (treebank.linked(), stored.linked())):
        assert all(is_tree(heads.tolist()) for heads in np.split(original.heads, original.token_starts[1:-1]))
        for name in ("tokens", "token_starts", "heads"):
            np.testing.assert_array_equal(getattr(original, name), getattr(copy, name), strict=True)
