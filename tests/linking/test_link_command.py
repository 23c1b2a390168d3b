from math import log2

import pytest

from ull_graph.api.graph import Graph
from ull_graph.api.linking import link
from ull_graph.corpus.reading import read_parses
from ull_graph.corpus.text import tokenize


def test_a_story_becomes_parses_and_no_graph_is_made(command, examples, tmp_path):
    summary = command("link", examples / "story.txt", "-o", tmp_path / "story.ull", "--json").json()
    parses = read_parses(tmp_path / "story.ull")
    assert [parse.tokens for parse in parses] == [
        p.tokens for p in tokenize((examples / "story.txt").read_text("utf-8"))
    ]
    assert (summary["sentences"], summary["tokens"]) == (len(parses), len(parses.tokens))
    assert [path.name for path in tmp_path.iterdir()] == ["story.ull"]


def test_the_pre_cleaner_takes_options_and_reports(command):
    output = command("link", "-", "--method", "adjacent", "--numbers", "drop", stdin="Take 3 eggs")
    assert output.stdout == "take eggs\n0 ###LEFT-WALL### 1 take\n1 take 2 eggs\n\n"
    assert "numbers: 1" in output.stderr


@pytest.mark.parametrize("given", ["Cafe\u0301 X\n", "Cafe\u0301 X\n1 Cafe\u0301 2 X\n"])
def test_given_tokens_come_out_as_written(command, given):
    assert command("link", "-", "--pretokenized", stdin=given).stdout.startswith("Cafe\u0301 X\n0 ")


def test_the_output_may_not_replace_the_text(command, tmp_path):
    (book := tmp_path / "book.txt").write_text("The end.")
    assert "part of the input" in command("link", tmp_path, "-o", book, status=1).stderr
    assert book.read_text() == "The end."


def test_an_option_of_another_method_is_refused(command):
    assert "--window is for --method mst" in command("link", "-", "--window", 3, stdin="a b", status=2).stderr


def test_kept_pairs_can_be_queried_replaced_and_removed(location):
    def pairs(word):
        return [tuple(row.values()) for row in graph.store.query("word-pairs", {"word": word})]

    text = tokenize("a b\na b\nc d", pretokenized=True)
    with Graph(location) as graph:
        link(graph, text, method="mst", keep_pairs=5)
        assert pairs("b") == [("a", "b", 2, pytest.approx(log2(1.5)))]
        assert pairs("c") == [("c", "d", 1, pytest.approx(log2(3)))]
        link(graph, text, method="mst", keep_pairs=1)
        assert (len(pairs("a")), pairs("c")) == (1, [])
        link(graph, text, method="mst", keep_pairs=0)
        assert pairs("a") == []
