"""`ingest`, `stats`, `query`, `remove`, `copy` and `export`, as a user runs them."""

import shutil

import pytest

from ull_graph import Graph, UllGraphError, read_dictionary, read_parses

CATS = "The cat sleeps\n0 ###LEFT-WALL### 3 sleeps\n1 The 2 cat\n2 cat 3 sleeps\n"
NUMBERS = "the 3.14 =sum(a1)\n1 the 2 3.14\n2 3.14 3 =sum(a1)\n"
WORDS = "MATCH (w:Word) RETURN w.text AS text ORDER BY text"


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "cats.ull").write_text(CATS)
    (tmp_path / "numbers.ull").write_text(NUMBERS)
    (tmp_path / "bad.ull").write_text("a b\n1 a 3 c\n")
    return tmp_path


def test_parses_go_in_are_queried_copied_and_come_out_again(command, files, location, monkeypatch):
    monkeypatch.setenv("ULL_GRAPH_DB", location)
    assert [row["status"] for row in command("ingest", "cats.ull", "-", "--json", stdin=NUMBERS).json()] == [
        "added"
    ] * 2
    stats = command("stats", "--json").json()
    assert [stats[key] for key in ("sentences", "tokens", "words", "links")] == [2, 6, 5, 4]
    assert "Nothing changed" in command("ingest", "cats.ull", "numbers.ull").stderr

    count = "MATCH (w:Word {text: $word}) WHERE w.count >= $n RETURN w.text AS text"
    assert command("query", count, "word=3.14", "n=1", "--json").json() == [{"text": "3.14"}]
    assert command("query", "RETURN $x AS x", 'x:=["a", 1]', "--json").json() == [{"x": ["a", 1]}]
    assert "'=sum(a1)" in command("query", WORDS, "--csv").stdout
    assert "sleeps" in command("query", "word-links", "word=CAT").stdout
    assert "--write" in command("query", "MATCH (w:Word) SET w.count = 0", status=1).stderr

    assert command("copy", "backup", "--json").json() == stats
    command("remove", "cats.ull")
    assert command("stats", "--json").json()["words"] == 3
    assert command("copy", "backup", location, "--json").json() == stats


def test_a_malformed_file_changes_nothing_and_creates_no_store(command, files):
    assert "bad.ull:2: position 3" in command("ingest", "cats.ull", "bad.ull", "--db", "g", status=1).stderr
    assert not (files / "g").exists()
    command("ingest", "numbers.ull", "--db", "g")
    command("ingest", "cats.ull", "bad.ull", "--db", "g", status=1)
    assert command("stats", "--sources", "--json", "--db", "g").json()[0]["path"] == str(files / "numbers.ull")
    assert command("stats", "--json", "--db", "g").json()["sources"] == 1


def test_a_graph_remembers_its_case(files):
    with Graph("kept") as graph:
        graph.ingest("numbers.ull", keep_case=True)
        graph.ingest(read_parses("cats.ull", keep_case=True))
        assert {"The", "the"} <= set(graph.query(WORDS).to_dataframe()["text"])
    with Graph("lowered") as graph:
        graph.ingest("numbers.ull")
        with pytest.raises(UllGraphError, match="lower-cased"):
            graph.ingest("cats.ull", keep_case=True)


def test_listing_the_queries_needs_no_store(command, files):
    assert "similar-words" in command("query", "--db", "none").stdout
    assert "no parameter 'wrod'" in command("query", "similar-words", "wrod=a", "--db", "none", status=1).stderr
    assert not (files / "none").exists()


@pytest.fixture(scope="module")
def learned(tmp_path_factory, examples):
    folder = tmp_path_factory.mktemp("learned") / "graph"
    with Graph(folder) as graph:
        graph.ingest(examples / "train.ull")
        graph.learn(name="toy")
    return folder


def test_an_export_parses_new_sentences_in_the_real_parser(command, files, learned, link_parser):
    whole = command("export", "out", "--db", learned, "--json").json()
    [linkage] = link_parser("out", ["the little fox sees a red ball ."])
    assert linkage.links == {(0, 4), (0, 8), (1, 3), (2, 3), (3, 4), (4, 7), (5, 7), (6, 7)}
    small = command("export", "small", "--size", 60, "--db", learned, "--json").json()
    written = sum(bool(d) for expansion in read_dictionary("small").expansions for d in expansion.disjuncts)
    assert written == small["disjuncts"] <= 60 < whole["disjuncts"]
    assert command("export", "coarse", "--categories", 4, "--db", learned, "--json").json()["categories"] == 4


def test_remove_takes_a_grammar_by_name_unless_a_source_has_it_too(command, files, learned):
    shutil.copytree(learned, "g")
    shutil.copy("cats.ull", "toy")
    command("ingest", "toy", "--db", "g")
    assert "both" in command("remove", "toy", "--db", "g", status=1).stderr
    command("remove", "--source", "toy", "--db", "g")
    assert command("remove", "toy", "--db", "g", "--json").json() == {"sources": [], "grammars": ["toy"]}
    assert "learn" in command("export", "out", "--db", "g", status=1).stderr


def test_links_come_out_as_networkx_graphs(learned, examples):
    pairs = [(p.tokens[i - 1], p.tokens[j - 1]) for p in read_parses(examples / "train.ull") for i, j in p.links if i]
    with Graph(learned) as graph:
        words, categories = graph.link_graph(min_count=3), graph.category_graph()
    expected = {pair: pairs.count(pair) for pair in set(pairs) if pairs.count(pair) >= 3}
    assert {(left, right): count for left, right, count in words.edges(data="count")} == expected
    holding = {
        word: [name for name, held in categories.nodes(data="words") if word in (held or ())] for word in ("the", "cat")
    }
    assert any(categories.has_edge(left, right) for left in holding["the"] for right in holding["cat"])


def test_rows_show_as_text_in_a_notebook(learned):
    with Graph(learned) as graph:
        assert "<td>&lt;b&gt;</td>" in graph.query("RETURN $x AS x", {"x": "<b>"})._repr_html_()
