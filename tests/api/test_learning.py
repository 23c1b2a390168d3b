"""Learning, updating and editing through the graph."""

from dataclasses import replace

import pytest

from tests.learning.toy_language import CLASSES, assert_whole, category_of, partition, toy_parses
from ull_graph import Graph, UllGraphError
from ull_graph.corpus.text_options import TextOptions
from ull_graph.corpus.writing import write_parses
from ull_graph.evaluation.metrics import score
from ull_graph.grammar.dictionary import dictionary_options, read_dictionary
from ull_graph.grammar.parser import Parser

ALE = {"method": "ale", "categories": 4, "settings": {"context": "connectors"}}
YAKS = toy_parses(6, seed=2, classes=CLASSES | {"noun": ["yak"]})


@pytest.fixture(scope="module")
def shared_graph(tmp_path_factory):
    with Graph(tmp_path_factory.mktemp("learning") / "graph") as graph:
        graph.ingest(toy_parses(200))
        yield graph


@pytest.fixture
def graph(shared_graph):
    """The toy parses and no grammar. Making a store takes longer than putting one back as it was."""
    before = shared_graph.sources()
    yield shared_graph
    added = [source.path for source in shared_graph.sources() if source not in before]
    shared_graph.store.remove(sources=added, grammars=[info.name for info in shared_graph.grammars()])


def ingest_yaks(graph, folder):
    write_parses(YAKS, folder / "yaks.ull")
    graph.ingest(folder / "yaks.ull")


def f1(parser, reference):
    return score(parser.parse(reference).corpus, reference).f1


def test_learn_goes_from_a_file_to_a_dictionary_that_the_real_parser_opens(command, link_parser, tmp_path):
    write_parses(toy_parses(200), tmp_path / "toy.ull")
    options = ["--method", "ale", "--categories", 4, "--set", "context=connectors", "--json"]
    first = command("learn", tmp_path / "toy.ull", *options, "-o", tmp_path / "a").json()
    assert (first["grammar"], first["sentences"], first["words"], first["categories"]) == ("ale-4", 200, 15, 4)
    assert link_parser(tmp_path / "a", ["some old fox runs"])[0].links == {(1, 3), (2, 3), (3, 4)}
    assert "kept as ale-4.1" in command("learn", *options, "-o", tmp_path / "b").stderr
    assert (tmp_path / "a/4.0.dict").read_bytes() == (tmp_path / "b/4.0.dict").read_bytes()


def test_raw_text_is_linked_first_and_the_grammar_remembers_the_tokenizer(command, tmp_path):
    for name, seed in (("one.txt", 0), ("two.txt", 1)):
        sentences = (" ".join(parse.tokens[:-1]).capitalize() + "." for parse in toy_parses(40, seed))
        (tmp_path / name).write_text(" ".join(sentences))
    files = [tmp_path / "one.txt", tmp_path / "two.txt"]
    text = ["--language", "fr", "--set", "text.max_length=30"]
    assert command("learn", *files, "--method", "ile", *text, "--json").json()["sentences"] == 80
    assert [source["sentences"] for source in command("stats", "--sources", "--json").json()] == [40, 40]
    command("learn", "--method", "ale", "-o", tmp_path / "out")
    assert TextOptions.of(dictionary_options(tmp_path / "out")) == TextOptions(language="fr", max_length=30)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--set", "categries=4"], "did you mean categories"),
        (["--categories", 4, "--set", "categories=5"], "given twice"),
        (["--name", "two\nlines"], "one line"),
        (["-o", __file__], "is a file"),
    ],
)
def test_a_mistake_in_the_options_shows_before_a_store_is_made(command, examples, tmp_path, arguments, message):
    assert message in command("learn", examples / "train.ull", *arguments, status=1).stderr
    assert not list(tmp_path.iterdir())


def test_a_named_grammar_is_replaced_unless_it_was_edited(graph):
    graph.learn(name="mine", method="ile")
    graph.learn(name="mine", **ALE)
    assert [info.name for info in graph.grammars()] == ["mine"]
    graph.rename("AA", "precious")
    graph.learn(name="mine", method="ile")
    assert graph.grammar("mine.1").by_code["AA"].name == "precious"


def test_sense_tags_become_senses_of_one_dictionary_word(graph, tmp_path):
    graph.ingest(toy_parses(9, classes=CLASSES | {"noun": ["saw@a"], "transitive": ["saw@b"]}))
    graph.learn(**ALE, output=tmp_path / "out")
    assert len(read_dictionary(tmp_path / "out").words["saw"]) == 2


def test_update_adds_words_keeps_the_earlier_version_and_reports(graph, tmp_path):
    graph.learn(name="toy", **ALE)
    before = graph.grammar()
    assert graph.update().earlier_version is None
    ingest_yaks(graph, tmp_path)
    report = graph.update()
    assert (report.earlier_version, report.new_sentences, report.new_words, report.relearn_due) == (
        "toy.1",
        6,
        1,
        False,
    )
    assert graph.grammar("toy.1") == replace(before, name="toy.1")
    assert category_of(graph.grammar(), "yak").code == category_of(before, "dog").code
    graph.remove(tmp_path / "yaks.ull")
    assert graph.update().dropped_words == 1
    assert graph.grammar().categories == before.categories


def test_a_relearn_is_due_once_the_corpus_has_doubled(graph):
    graph.learn(**ALE)
    graph.ingest(toy_parses(250, seed=5))
    report = graph.update()
    assert report.relearn_due
    assert "times the size" in report.reason


def test_update_refreshes_a_stored_language_model(graph, tmp_path):
    graph.learn(name="toy", **ALE)
    graph.estimate()
    ingest_yaks(graph, tmp_path)
    graph.update()
    assert graph.store.query("MATCH (:Word {text: 'yak'})-[:HAS_DISTRIBUTION]->(d) RETURN d.grammar AS grammar")


@pytest.mark.parametrize("options", [ALE, {"categories": 6}], ids=["ale", "default"])
def test_rules_follow_edits_and_edits_survive_update(graph, tmp_path, options):
    graph.learn(**options)
    graph.rename(category_of(graph.grammar(), "sees").code, "verb")
    graph.merge(["verb", category_of(graph.grammar(), "sleeps").name])
    assert graph.move(["Big", "red", "old"], "adjective", create=True).words == 3
    graph.move("fox", "adjective")
    graph.move("fox", category_of(graph.grammar(), "dog").name)
    graph.move("bird", "animal", create=True)
    ingest_yaks(graph, tmp_path)
    graph.update()

    grammar = graph.grammar()
    assert frozenset(CLASSES["adjective"]) in partition(grammar)
    names = [category_of(grammar, word).name for word in ("big", "sees", "sleeps", "bird")]
    assert names == ["adjective", "verb", "verb", "animal"]
    adjectives = category_of(grammar, "big")
    assert sum(adjectives.rule.counts) == sum(member.frequency for member in adjectives.members)
    assert f1(Parser.of(grammar), toy_parses(20, seed=7)) == 1


def test_an_edit_does_not_bring_in_parses_ingested_since(graph, tmp_path):
    graph.learn(name="toy", **ALE)
    ingest_yaks(graph, tmp_path)
    graph.move("big", "size", create=True, save_as="copy")
    assert set().union(*partition(graph.grammar("copy"))) == set().union(*partition(graph.grammar("toy")))
    assert category_of(graph.grammar("toy"), "big").name != "size"
    graph.update(grammar="toy")
    graph.remove(tmp_path / "yaks.ull")
    with pytest.raises(UllGraphError, match="run update first"):
        graph.merge(["AA", "AB"], grammar="toy")


def test_merging_a_named_node_passes_its_name_on(graph):
    graph.learn(method="ile")
    graph.rename(next(c.code for c in graph.grammar().categories if c.parent is None), "everything")
    assert graph.merge("everything").words == 15
    assert [leaf.name for leaf in graph.grammar().leaves] == ["everything"]
    assert_whole(graph.grammar())


def test_impossible_edits_are_refused_and_change_nothing(graph):
    graph.learn(**ALE)
    before = graph.grammar()
    root = next(category.code for category in before.categories if category.parent is None)
    for edit, message in [
        (lambda: graph.rename("aa", "noun"), "did you mean AA"),
        (lambda: graph.rename("AA", "AB"), "already has"),
        (lambda: graph.rename("AA", "\x1b[2J"), "one line"),
        (lambda: graph.merge(["AA", "AA"]), "two categories"),
        (lambda: graph.merge(["AA", "AB"], save_as=before.name), "already"),
        (lambda: graph.move("unicorn", "AA"), "has not seen"),
        (lambda: graph.move("dog", root), "node above"),
        (lambda: graph.move(".", "stop", create=True), "no rule"),
        (lambda: graph.move("dog", "AA", source=category_of(before, "runs").code), "does not hold"),
    ]:
        with pytest.raises(UllGraphError, match=message):
            edit()
    assert graph.grammar() == before


@pytest.mark.parametrize("options", [{"method": "ile"}, {"categories": 8}], ids=["ile", "default"])
def test_a_grammar_exports_at_a_cut_of_its_tree(graph, tmp_path, options):
    graph.learn(**options)
    before = graph.grammar()
    assert graph.export(tmp_path / "cut", categories=4).categories == 4 < len(before.leaves)
    assert f1(Parser(read_dictionary(tmp_path / "cut")), toy_parses(20, seed=7)) > 0.9
    assert graph.grammar() == before
