import re
from pathlib import Path

import pytest

from benchmarks.faults import contents
from tests.store.samples import chain, pets
from ull_graph.errors import UllGraphError
from ull_graph.store import open_store
from ull_graph.store.library import Parameter, StoredQuery, library

DOCS = Path(__file__).parents[2] / "docs"
WRITES = [
    "CREATE (:Note)",
    "MATCH (w:Word) SET w.count = 0",
    "MATCH (n) DETACH DELETE n",
    "MERGE (:Word {text: 'new'})",
    "CALL { CREATE (:Note) } RETURN 1",
    "MATCH (w:Word) FOREACH (x IN [1] | REMOVE w.count)",
    "MATCH (w:Word) RETURN w.text AS t UNION CREATE (:Note) RETURN 'x' AS t",
    "DROP INDEX ull_word_text",
]


def test_a_query_is_read_only_unless_it_may_write(store):
    store.ingest([("/a", chain("the cat"))])
    before = contents(store)
    for text in WRITES:
        with pytest.raises(UllGraphError, match="--write"):
            store.query(text)
    assert contents(store) == before
    assert store.query("CREATE (n:Note {text: $t}) RETURN n.text AS t", {"t": "') DELETE n //"}, write=True)
    assert store.query("MATCH (n:Note) RETURN n.text AS t") == [{"t": "') DELETE n //"}]


def test_a_graph_emptied_with_cypher_can_be_filled_again(store):
    store.ingest([("/a", chain("the cat"))])
    whole = contents(store)
    store.query("MATCH (n) DETACH DELETE n", write=True)
    store.ingest([("/a", chain("the cat"))])
    assert contents(store) == whole


def test_nodes_relationships_and_paths_come_back_as_plain_values(store):
    store.ingest([("/a", chain("the cat"))])
    the, link, cat = {"count": 1, "text": "the"}, {"count": 1}, {"count": 1, "text": "cat"}
    [row] = store.query(
        "MATCH p = (a:Word)-[r:LINKS_TO]->(b) RETURN p, r, {all: [a, b]} AS m, 1.0 AS f, date('2020-01-02') AS d"
    )
    assert list(row.items()) == [
        ("p", [the, link, cat]),
        ("r", link),
        ("m", {"all": [the, cat]}),
        ("f", 1.0),
        ("d", "2020-01-02"),
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [("MATCH (n RETURN n", "line 1"), ("RETURN $absent", "absent"), ("RETURN 1 / 0", "zero"), ("RETURN nil(1)", "nil")],
)
def test_a_faulty_query_gets_one_line_with_its_cause(store, text, cause):
    with pytest.raises(UllGraphError, match=rf"\Athe query failed: .*{cause}.*\Z"):
        store.query(text)
    assert store.query("RETURN 1 AS one") == [{"one": 1}]


def test_a_query_cannot_read_the_users_files(store, tmp_path):
    (tmp_path / "private.csv").write_text("secret\n")
    with pytest.raises(UllGraphError):
        store.query(f"LOAD CSV FROM '{(tmp_path / 'private.csv').as_uri()}' AS line RETURN line")


def test_a_stored_query_is_run_by_name_on_the_newest_grammar(store, tmp_path, monkeypatch):
    (tmp_path / "library").mkdir()
    (tmp_path / "library" / "first-words.cypher").write_text(
        "// Which words come first?\n// More about it.\n// $grammar = null: a name\n// $after: a word\n"
        "// $limit = 1: how many\n"
        "MATCH (w:Word) WHERE w.text > $after RETURN $grammar AS g, w.text AS w ORDER BY w LIMIT $limit"
    )
    store.save_grammar(pets("old"))
    store.save_grammar(pets("new"))
    monkeypatch.setattr("ull_graph.store.library.LIBRARY", tmp_path / "library")
    assert library()["first-words"].question == "Which words come first?"
    assert store.query("first-words", {"after": "7"}) == [{"g": "new", "w": "cat"}]
    assert len(store.query("first_words", {"after": "7", "limit": "2", "grammar": "old"})) == 2
    with pytest.raises(UllGraphError, match="try first-words"):
        store.query("frist-words")


@pytest.mark.parametrize(
    ("given", "message"),
    [({}, "needs word="), ({"word": "a", "lmit": 1}, "no parameter 'lmit'"), ({"word": "a", "limit": "x"}, "a number")],
)
def test_a_stored_query_checks_its_parameters(given, message):
    query = StoredQuery("q", "", "", (Parameter("word", "a word", True), Parameter("limit", "rows", False, 5)), "")
    with pytest.raises(UllGraphError, match=message):
        query.bind(given)


def test_the_py2neo_recipe_in_the_manual_reads_the_graph(neo4j_uri, capsys):
    pytest.importorskip("py2neo")
    with open_store(neo4j_uri) as store:
        store.save_grammar(pets())
    page = (DOCS / "neo4j.md").read_text()
    recipe = page.partition("## py2neo")[2].partition("```python")[2].partition("```")[0]
    exec(recipe.replace("bolt://127.0.0.1:7687", neo4j_uri), {})
    assert capsys.readouterr().out == "pets noun ['cat', 'dog']\n"


def test_the_schema_pages_examples_give_the_same_rows_on_both_stores(neo4j_uri, tmp_path):
    queries = re.findall(r"```cypher\n(.*?)```", (DOCS / "graph.md").read_text(), re.DOTALL)
    answers = []
    for location in (neo4j_uri, tmp_path / "g"):
        with open_store(location, create=True) as store:
            store.ingest([("/pets.ull", chain("the cat runs", "the dog runs"))])
            store.save_grammar(pets())
            answers.append([store.query(query) for query in queries])
    assert answers[0] == answers[1]
    assert queries and all(answers[0])
