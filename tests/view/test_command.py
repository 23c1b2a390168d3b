"""`ull-graph tree`, on a graph."""

import pytest

from tests.view.grammars import random_corpus, random_grammar
from ull_graph import Graph
from ull_graph.view.page import page
from ull_graph.view.tree import CategoryTree

CORPUS = random_corpus(0)
GRAMMAR = random_grammar(CORPUS, 5, name="first")


@pytest.fixture(scope="module")
def tree(command, tmp_path_factory):
    with Graph(tmp_path_factory.mktemp("view") / "tree.graph") as graph:
        store = graph.open(create=True)
        store.ingest([("/parses.ull", CORPUS)])
        store.save_grammar(GRAMMAR)
        store.save_grammar(random_grammar(CORPUS, 2, name="newest"))
        yield lambda *arguments, status=0: command("tree", "--db", graph.location, *arguments, status=status)


def test_prints_the_newest_grammar_unless_one_is_named(tree):
    assert len(tree().stdout.splitlines()) == 2
    assert tree("--grammar", "first", "--word", "day").stdout == f"{CategoryTree(GRAMMAR, word='day')}\n"
    assert tree("--grammar", "first", "--depth", 1, "--json").json() == CategoryTree(GRAMMAR, depth=1).rows()


def test_writes_the_page_with_or_without_examples(tree, tmp_path):
    tree("--grammar", "first", "-o", tmp_path / "tree.html")
    assert (tmp_path / "tree.html").read_text(encoding="utf-8") == page(GRAMMAR, CORPUS)
    assert tree("--grammar", "first", "--no-examples", "-o", "-").stdout == page(GRAMMAR) != page(GRAMMAR, CORPUS)


def test_an_unknown_word_gets_one_line_and_no_file(tree, tmp_path):
    assert "no word 'absent'" in tree("--word", "absent", "-o", tmp_path / "tree.html", status=1).stderr
    assert not (tmp_path / "tree.html").exists()
