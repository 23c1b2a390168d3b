import random
from dataclasses import replace

import numpy as np
import pytest

from benchmarks.faults import contents
from tests.store.samples import AWKWARD, as_big_writes, chain, expected_counts, pets, random_corpus, stored_counts
from ull_graph import Graph
from ull_graph.corpus.corpus import Corpus, Parse
from ull_graph.errors import UllGraphError
from ull_graph.store import open_store
from ull_graph.store.hashes import row_hashes
from ull_graph.store.sources import source_bundle
from ull_graph.store.store import Stats


def dictionary(location, folder):
    with Graph(location) as graph:
        graph.learn(name="g", method="ile", output=folder)
    return (folder / "4.0.dict").read_bytes()


@pytest.mark.parametrize(("seed", "big"), [(0, False), (1, False), (2, True), (3, True)])
def test_any_order_of_ingests_and_removals_gives_the_graph_of_what_remains(store, seed, big, monkeypatch, tmp_path):
    chance = random.Random(seed)
    words = chance.sample(AWKWARD, 5) if seed % 2 else ["a", "b", "c", "d"]
    parts = [random_corpus(chance, words[chance.randrange(2) :], chance.randint(2, 9)) for _ in range(6)]
    held = {}
    with monkeypatch.context() as patch:
        if big:
            as_big_writes(patch, 25)
        for _ in range(9):
            if len(held) > 1 and chance.random() < 0.35:
                store.remove(sources=[path := chance.choice(sorted(held))])
                del held[path]
            else:
                given = {f"/{name}.ull": chance.choice(parts) for name in chance.sample("pqrst", chance.randint(1, 3))}
                store.ingest(given.items())
                held = {path: part for path, part in held.items() if given.get(path, part) is part}
                for path, part in given.items():
                    if part not in held.values():
                        held[path] = part
            assert stored_counts(store) == expected_counts(parse for part in held.values() for parse in part)
    with open_store(tmp_path / "same files", create=True) as fresh:
        fresh.ingest(held.items())
        assert contents(store) == contents(fresh)
    with open_store(tmp_path / "one file", create=True) as fresh:
        fresh.ingest([("/all.ull", Corpus.concatenate(list(held.values())[::-1]))])
        assert list(store.corpus()) == list(fresh.corpus())
        assert dictionary(store.location, tmp_path / "a") == dictionary(fresh.location, tmp_path / "b")
    store.remove(sources=held, grammars=["g"])
    assert contents(store) == []


@pytest.mark.parametrize("big", [False, True])
def test_words_that_look_like_code_stay_text(store, big, monkeypatch):
    if big:
        as_big_writes(monkeypatch, 100)
    words = [*AWKWARD, "x" * 1000, "a\0b", "\u2028"]
    parses = [Parse(tuple(words), tuple((i, i + 1) for i in range(len(words)))), *(Parse((word,)) for word in words)]
    store.ingest([("/it's {a} $file.ull", Corpus.of(parses))])
    store.ingest([("/again.ull", Corpus.of(parses[::-1]))])
    assert stored_counts(store) == expected_counts(parses * 2)
    assert sorted(store.corpus()) == sorted(parses * 2)


def test_disjuncts_that_are_spelled_alike_stay_apart(store):
    one, two = Parse(("a- & b", "x"), ((1, 2),)), Parse(("b", "a", "x"), ((1, 3), (2, 3)))
    store.ingest([("/one", Corpus.of([one, Parse(("a", "y", "b", "z"), ((1, 2), (3, 4)))]))])
    store.ingest([("/two", Corpus.of([two]))])
    assert store.query("MATCH (d:Disjunct {text: 'a- & b-'}) RETURN d.count AS n") == [{"n": 1}, {"n": 1}]


def test_ingest_says_what_became_of_each_file(store):
    a, b, c = chain("a b", "a b"), chain("b c"), chain("c")

    def ingest(**files):
        return [(done.status, done.same_as) for done in store.ingest(files.items())]

    assert ingest(p=a, q=b, r=a) == [("added", None), ("added", None), ("duplicate", "p")]
    assert store.stats() == Stats(sentences=3, tokens=6, words=3, links=3, disjuncts=4, sources=2, grammars=0)
    state = store.query("MATCH (g:UllGraph) RETURN g")
    assert ingest(p=a, s=b) == [("unchanged", None), ("duplicate", "q")]
    assert store.query("MATCH (g:UllGraph) RETURN g") == state
    assert ingest(p=b, q=a) == [("replaced", None), ("replaced", None)]
    assert ingest(p=c, q=c) == [("replaced", None), ("replaced", "p")]
    assert list(store.corpus()) == list(c)


def test_one_pipe_does_not_replace_another(store):
    for text in ("a b", "b c", "a b"):
        store.ingest([("-", chain(text))])
    assert [source.path[:6] for source in store.sources()] == ["stdin:", "stdin:"]


def test_a_treebanks_punctuation_marks_come_back(store):
    store.ingest([("/tagged", replace(chain("a , b"), unscored=np.array([False, True, False]))), ("/no", chain("a ."))])
    assert store.corpus().left_out.tolist() == [False, True, False, True, False]


def test_a_source_is_removed_by_path_folder_or_file_name(store):
    paths = ["/x/a.ull", "/x/b.ull", "/x/deep/c.ull", "/xy/a.ull", "/z\udce9/d.ull"]
    store.ingest((path, chain(f"w{number}")) for number, path in enumerate(paths))
    for wrong, message in (("a.ull", "could be /x/a.ull or /xy/a.ull"), ("e.ull", "no source"), ("", "no source")):
        with pytest.raises(UllGraphError, match=message):
            store.remove(sources=["d.ull", wrong])
    assert store.remove(sources=["d.ull"]).sources == ("/z\\xe9/d.ull",)
    assert store.remove(sources=["/x"]).sources == tuple(paths[:3])
    assert [source.path for source in store.sources()] == ["/xy/a.ull"]


def test_settings_are_remembered(store):
    store.ingest([("/a", chain("A"))], {"keep_case": True})
    store.remember({"text": {"marks": ("'",)}})
    with open_store(store.location) as again:
        assert again.settings() == {"keep_case": True, "text": {"marks": ["'"]}}


def test_a_users_own_nodes_are_never_touched(store):
    store.query(
        "CREATE (w:Word {text: 'cat', count: 0})-[:LINKS_TO {count: 9}]->(:Word {text: 'cat'}), "
        "(w)-[:MEMBER_OF]->(:Category {name: 'noun'})<-[:HAS_CATEGORY]-(:Grammar {name: 'pets'}), "
        "(:Word {text: 'dog', count: 0}), (:Connector {count: 0}), (:Disjunct {text: 'the-'}), "
        "(:Sentence {source: '/a'}), (:Source {path: '/a'}), (:Rule)",
        write=True,
    )
    theirs = contents(store)
    store.ingest([("/a", chain("the cat runs", "the dog runs"))])
    store.save_grammar(pets())
    assert store.stats() == Stats(sentences=2, tokens=6, words=4, links=4, disjuncts=5, sources=1, grammars=1)
    assert store.grammar() == pets()
    store.remove(sources=["/a"], grammars=["pets"])
    assert contents(store) == theirs


def test_a_word_stays_while_a_users_note_points_to_it(store):
    store.ingest([("/a", chain("the cat"))])
    store.query("MATCH (w:Word {text: 'cat'}) CREATE (:Note)-[:ABOUT]->(w)", write=True)
    store.remove(sources=["/a"])
    assert store.query("MATCH (w:Word) RETURN w") == [{"w": {"count": 0, "text": "cat"}}]
    assert store.query("MATCH (:Note)-[r:ABOUT]->(:Word) RETURN count(r) AS n") == [{"n": 1}]


def test_stored_hashes_never_change():
    """Graphs on users' disks hold these values."""
    hashes = row_hashes(["the-", "é+"], np.array([0, 1, 1, 0, 0]), np.array([0, 2, 4, 4, 5]))
    assert hashes.tolist() == [6287225731411643401, 7952257636845313727, 0, 4811050465084471846]
    assert source_bundle("/a", chain("é b", "b")).properties["digest"][:16] == "b0d8394b72fe2c95"
