from dataclasses import replace

import numpy as np
import pytest

from tests.learning.toy_language import CLASSES, toy_parses
from ull_graph.errors import UllGraphError
from ull_graph.grammar.model import Category, Member, codes
from ull_graph.learning.tree import Merge, assemble, cut, fresh_codes, merges_by_links, relabel, without_empty

WORDS = [("he", "she"), ("they",), ("cat", "dog"), ("ran",), ("of",)]
LEAVES = [
    Category(code, code, members=tuple(Member(word, 50 - 10 * k - rank) for rank, word in enumerate(words)))
    for k, (code, words) in enumerate(zip(codes(5), WORDS, strict=True))
]
# The third merge is closer than one that it builds on, as happens when rules are renamed.
TREE = assemble(LEAVES, [Merge((0, 1), 0.6), Merge((2, 3), 0.3), Merge((5, 6), 0.4)])


def test_what_is_left_apart_goes_under_one_root():
    (root,) = [category for category in TREE if category.parent is None]
    assert root.label == "all words"
    assert [(c.label, c.similarity) for c in TREE if c.parent == root.code] == [("of", 0), ("he cat they ran", 0)]


def test_one_leaf_gets_a_root_and_the_wall_stays_outside():
    leaf, root, wall = assemble([LEAVES[0], Category("WALL", "WALL")])
    assert (leaf.parent, root.parent, wall.parent) == (root.code, None, None)


def test_a_word_that_mostly_belongs_elsewhere_tells_less():
    (category,) = relabel([Category("AA", "AA", members=(Member("saw", 10, 2.0), Member("axe", 5)))])
    assert category.label == "axe saw"


@pytest.mark.parametrize(
    ("where", "groups"),
    [
        ({"count": 9}, "AA AB AC AD AE"),
        ({"count": 4}, "AA+AB AC AD AE"),
        ({"count": 3}, "AA+AB AC+AD AE"),
        ({"count": 1}, "AA+AB+AC+AD+AE"),
        ({"similarity": 0.4}, "AA+AB AC AD AE"),
        ({"similarity": 0.3}, "AA+AB+AC+AD AE"),
    ],
)
def test_cuts(where, groups):
    assert " ".join(map("+".join, cut(TREE, **where))) == groups


def test_an_emptied_leaf_goes_and_its_sibling_takes_its_parents_place():
    by_code = {c.code: c for c in without_empty(replace(c, members=()) if c.code == "AB" else c for c in TREE)}
    assert len(by_code) == len(TREE) - 2
    assert (by_code[by_code["AA"].parent].label, by_code["AA"].similarity) == ("he cat she ran", 0.4)


def test_a_cycle_made_with_cypher_is_reported():
    with pytest.raises(UllGraphError, match="cycle"):
        relabel([replace(LEAVES[0], parent="AB"), replace(LEAVES[1], parent="AA")])


def test_categories_with_the_same_links_merge_first():
    corpus = toy_parses(200).between_words()
    kinds = {word: k for k, words in enumerate(CLASSES.values()) for word in words}
    tags = np.array([kinds.get(word, -1) for word in corpus.words])[corpus.tokens]
    first, *_ = merges_by_links(corpus, tags, len(CLASSES))
    assert first == ((0, 1), pytest.approx(1))


def test_fresh_codes_stay_short_while_there_is_room():
    taken = {*codes(400), *codes(700)}
    assert fresh_codes(taken, 2) == codes(402)[400:]
    assert taken.isdisjoint(fresh_codes(taken, 300)) and len(set(fresh_codes(taken, 300))) == 300
