from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st

from ull_graph.corpus.corpus import Corpus, Parse
from ull_graph.grammar.link_typing import places_of


def place(link, links):
    left, right = link
    rights, lefts = [j for i, j in links if i == left], [i for i, j in links if j == right]
    return 4 * (min(rights) < right) + 8 * (max(rights) > right) + (max(lefts) > left) + 2 * (min(lefts) < left)


@given(st.lists(st.sets(st.sampled_from(list(combinations(range(6), 2)))), max_size=4))
def test_a_place_tells_of_nearer_and_farther_links_at_both_ends(link_sets):
    corpus = Corpus.of(Parse("abcde", list(links)) for links in link_sets)
    assert places_of(corpus).tolist() == [place(link, parse.links) for parse in corpus for link in parse.links]
