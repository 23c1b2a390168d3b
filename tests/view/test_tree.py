from dataclasses import replace

import networkx
import pytest
from rich.cells import cell_len

from tests.view.grammars import AWKWARD, PLAIN, chain, random_corpus, random_grammar
from ull_graph.errors import UllGraphError
from ull_graph.grammar.model import Category, Grammar, Member
from ull_graph.view.tree import CategoryTree

SMALL = Grammar(
    (
        Category("AA", "AA", parent="AE", members=(Member("day", 9), Member("night", 4))),
        Category("AB", "AB", parent="AE", members=(Member("dog", 5),)),
        Category("AC", "AC", parent="AF", members=(Member("the", 30), Member("a", 20))),
        Category("AD", "AD", parent="AF", members=(Member("日本\x1b", 2),)),
        Category("AE", "nouns", parent="AG"),
        Category("AF", "AF", parent="AG"),
        Category("AG", "AG"),
        Category("WALL", "WALL"),
    ),
    (),
    "small",
)


def test_draws_one_line_for_each_leaf_and_named_fork():
    assert str(CategoryTree(SMALL)).split("\n") == [
        "┬┬─ AC    2 words  the a",
        "│╰─ AD     1 word  日本\\x1b",
        "╰┬┄ nouns 3 words",
        " ├─ AA    2 words  day night",
        " ╰─ AB     1 word  dog",
    ]


def test_a_word_opens_only_its_own_path():
    assert str(CategoryTree(SMALL, word="night")).split("\n") == [
        "┬─▸ AF    3 words  (2 categories) the a 日本\\x1b",
        "╰┬┄ nouns 3 words",
        " ├─ AA    2 words  »night« day",
        " ╰─ AB     1 word  dog",
    ]


def test_depth_and_category_choose_the_rows():
    assert [row["name"] for row in CategoryTree(SMALL, depth=1).rows()] == ["AG", "AF", "nouns"]
    for name in ("nouns", "AE"):
        assert [row["name"] for row in CategoryTree(SMALL, category=name).rows()] == ["nouns", "AA", "AB"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"word": "Day"}, "no word 'Day'.*lower case"),
        ({"category": "verbs"}, "no category 'verbs'"),
        ({"category": "nouns", "word": "the"}, "Category 'nouns' has no word 'the'"),
        ({"depth": -1}, "0 or more"),
    ],
)
def test_says_what_is_missing(options, message):
    with pytest.raises(UllGraphError, match=message):
        CategoryTree(SMALL, **options)


@pytest.mark.parametrize("seed", range(5))
def test_totals_agree_with_networkx(seed):
    grammar = random_grammar(random_corpus(seed, PLAIN + AWKWARD), 12, seed)
    tree = CategoryTree(grammar)
    graph = tree.to_networkx()
    assert networkx.is_arborescence(graph)
    assert set(graph.edges) == {(c.parent, c.code) for c in grammar.categories if c.parent}
    for code, row in graph.nodes(data=True):
        members = [m for below in {code} | networkx.descendants(graph, code) for m in grammar.by_code[below].members]
        assert (row["words"], row["tokens"]) == (len(members), sum(member.frequency for member in members))
    assert len(tree.text(70).split("\n")) == 12
    assert max(map(cell_len, tree.text(70).split("\n"))) <= 70


def test_a_very_deep_tree_stays_narrow():
    lines = CategoryTree(chain(3000)).text().split("\n")
    assert len(lines) == 3000
    assert max(map(len, lines)) < 50


def test_categories_with_no_tree_above_them():
    flat = replace(SMALL, categories=tuple(replace(category, parent=None) for category in SMALL.categories[:2]))
    assert str(CategoryTree(flat)) == "─ AA 2 words  day night\n─ AB  1 word  dog"
