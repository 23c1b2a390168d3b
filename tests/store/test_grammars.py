from dataclasses import replace

import pytest

from benchmarks.faults import contents
from tests.store.samples import as_big_writes, chain, pets
from ull_graph.errors import UllGraphError
from ull_graph.grammar.model import Member
from ull_graph.learning.editing import recorded, renamed
from ull_graph.store import open_store
from ull_graph.store.bundles import Bundle, Edges, Ends, Nodes

MODEL = Bundle(
    "Model",
    "first",
    {"order": 2, "weights": [0.1, 1.0], "note": "it's"},
    [Nodes("Context", [{"p": 0.5}, {"p": 1e-30, "words": ["a", "7"]}])],
    [
        Edges("HAS_CONTEXT", Ends("Model", [0, 0]), Ends("Context", [0, 1]), [{}, {}]),
        Edges("AFTER", Ends("Word", ["cat", "unseen"]), Ends("Context", [1, 0]), [{"n": 1}, {"n": 2.5}]),
        Edges("PREDICTS", Ends("Context", [1]), Ends("Category", ["NN"]), [{"why": "#1:0"}]),
    ],
    {"table": b"\0\xff" * 300_000, "empty": b""},
    grammar="pets",
)


@pytest.fixture
def learned(store):
    store.ingest([("/pets.ull", chain("the cat runs", "the dog runs"))], {"keep_case": True})
    store.save_grammar(pets())
    return store


@pytest.mark.parametrize("big", [False, True])
def test_a_grammar_and_a_bundle_come_back_as_they_were_saved(store, big, monkeypatch):
    if big:
        as_big_writes(monkeypatch)
    store.save_grammar(pets())
    store.put(MODEL)
    assert store.grammar() == pets()
    assert store.grammar("pets", link_costs=False) == replace(pets(), link_costs=b"")
    assert store.bundle("Model", "first", "pets") == MODEL
    assert store.blob("Model", "first", "table", "pets") == MODEL.blobs["table"]
    assert [(head.name, head.properties) for head in store.bundles("Model", "pets")] == [("first", MODEL.properties)]
    assert store.bundle("Model", "first") is None


def test_roots_and_leaves_are_easy_to_find(learned):
    assert learned.query("MATCH (c:Category {root: true}) RETURN c.name AS name, c.size AS size") == [
        {"name": "RR", "size": 5}
    ]
    leaves = learned.query("MATCH (c:Category {grammar: 'pets', leaf: true, depth: 1}) RETURN c.name AS n ORDER BY n")
    assert [row["n"] for row in leaves] == ["DD", "VV", "noun"]


def test_a_word_moved_with_cypher_is_in_its_new_category(learned):
    learned.query(
        "MATCH (w:Word {text: 'dog'})-[old:MEMBER_OF]->(), (c:Category {name: 'DD'}) "
        "DELETE old CREATE (w)-[:MEMBER_OF]->(c)",
        write=True,
    )
    categories = learned.grammar().by_code
    assert categories["DD"].members == (Member("the", 2), Member("dog", 1))
    assert categories["NN"].members == (Member("cat", 1),)


def test_saving_replaces_a_grammar_or_keeps_it_under_another_name(learned):
    learned.put(MODEL)
    learned.save_grammar(pets("other"))
    learned.save_grammar(replace(pets(), method="second"), keep_previous_as="pets.1")
    assert [(g.name, g.method) for g in learned.grammars()] == [
        ("pets.1", "by rote"),
        ("other", "by rote"),
        ("pets", "second"),
    ]
    assert learned.bundle("Model", "first", "pets.1") == replace(MODEL, grammar="pets.1")
    assert learned.query("MATCH (c:Category {grammar: 'pets.1'}) RETURN count(c) AS n") == [{"n": 5}]
    learned.save_grammar(pets("pets.1"))
    assert learned.grammar() == pets("pets.1")
    assert learned.query("MATCH (n) WHERE n:Model OR n:Context OR n.text = 'unseen' RETURN n") == []


def test_removing_a_grammar_or_a_bundle_leaves_no_orphan(learned):
    before = contents(learned)
    learned.save_grammar(pets("other"))
    learned.put(replace(MODEL, grammar="other"), MODEL)
    learned.put(MODEL)
    learned.remove(grammars=["other"])
    assert learned.remove_bundle("Model", "first", "pets")
    assert not learned.remove_bundle("Model", "first", "pets")
    assert contents(learned) == before


def test_a_grammar_outlives_its_sources_and_remembers_them(learned):
    sources = tuple(learned.sources())
    learned.remove(sources=["pets.ull"])
    assert (learned.grammar(), learned.stats().words) == (pets(), 0)
    data = learned.training_data()
    assert data.sources == learned.grammar_info().sources == sources
    asked = chain("the dog runs", "dog the runs", "the dog", "the cat runs")
    assert data.seen(asked).tolist() == [True, False, False, True]
    learned.remove(grammars=["pets"])
    assert contents(learned) == []


def test_the_record_is_of_the_data_that_was_read_though_more_came_since(learned):
    learned.corpus()
    with open_store(learned.location) as other:
        other.ingest([("/later.ull", chain("a b"))])
    learned.save_grammar(pets())
    assert [source.path for source in learned.training_data().sources] == ["/pets.ull"]


def test_a_missing_grammar_gets_a_line_that_says_what_to_do(store):
    with pytest.raises(UllGraphError, match=r"no grammar in this graph: `ull-graph learn`"):
        store.grammar()
    store.save_grammar(pets())
    with pytest.raises(UllGraphError, match=r"no grammar 'pest': choose from pets$"):
        store.remove(grammars=["pest"])


def test_a_copy_there_and_back_is_the_same_graph(learned, tmp_path):
    learned.put(MODEL, Bundle("Run", "r", {"f1": 0.5}))
    learned.save_grammar(pets("newer"))
    whole, settings = contents(learned), learned.settings()
    with open_store(tmp_path / "backup", create=True) as backup:
        learned.copy_to(backup)
        learned.copy_to(backup)
        assert (contents(backup), backup.settings()) == (whole, settings)
        learned.remove(sources=["pets.ull"], grammars=["newer"])
        learned.save_grammar(replace(pets(), method="edited"))
        with pytest.raises(UllGraphError, match=r"holds grammar 'pets'.*--replace"):
            backup.copy_to(learned)
        backup.copy_to(learned, replace=True)
    assert [learned.grammar(info.name) for info in learned.grammars()] == [pets(), pets("newer")]
    assert learned.bundle("Model", "first", "pets") == MODEL
    assert (len(contents(learned)), learned.settings()) == (len(whole), settings)  # the serial numbers are new


def test_a_label_cannot_carry_cypher(store):
    with pytest.raises(ValueError, match="not a plain Cypher name"):
        store.put(Bundle("X) DETACH DELETE (n", "name"))
    assert contents(store) == []


def test_a_name_saved_in_place_gives_the_graph_that_saving_the_whole_grammar_would(store, tmp_path):
    first, second = pets("first"), pets("second")
    code = next(category.code for category in first.categories if category.rule)
    named = recorded(renamed(first, code, "it's \\ new"), {"rename": code})
    store.save_grammar(first)
    store.put(Bundle("Part", "part", grammar="first"))
    store.save_grammar(second)
    store.save_name(named, code)
    assert store.grammar() == named and store.grammar("second") == second
    assert store.query("MATCH (r:Rule {name: $name}) RETURN count(r) AS n", {"name": "it's \\ new"}) == [{"n": 1}]
    with open_store(tmp_path / "copy", create=True) as copy:
        store.copy_to(copy)
        assert copy.grammar() == named and [head.name for head in copy.bundles("Part", "first")] == ["part"]
