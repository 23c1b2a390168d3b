import random
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.linking.planar import cross, is_planar_tree, is_tree
from ull_graph.corpus.corpus import Corpus, Parse
from ull_graph.corpus.reading import read_parses
from ull_graph.corpus.text import tokenize
from ull_graph.errors import UllGraphError
from ull_graph.evaluation.metrics import score
from ull_graph.executor import Executor
from ull_graph.linking import stretches
from ull_graph.linking.methods import link_corpus
from ull_graph.linking.options import LinkOptions

TREE_METHODS = ["default", "mst", "adjacent", "random"]
tokens = st.sampled_from([*"abcdefgh", "The", ",", ".", "?", "(", ")", "»", "日本"])


@pytest.fixture(scope="module")
def reference(examples):
    return read_parses(examples / "train.ull")


def particle_language(mirrored):
    """Subject, verb, object. A noun has an article and perhaps an adjective before it; or all that in a mirror."""
    generator, parses = random.Random(0), []

    def word(kind, count):
        return f"{generator.randrange(count)}{kind}"

    for _ in range(1500):
        words, links, nouns = [], [], []
        for _ in range(2):
            modifiers = [word("art", 2)] + [word("adj", 100)] * (generator.random() < 0.5)
            nouns.append(len(words) + len(modifiers) + 1)
            links += [(nouns[-1] - step - 1, nouns[-1]) for step in range(len(modifiers))]
            words += [*modifiers, word("noun", 300), word("verb", 100)]
        words.pop()
        links += [(nouns[0], nouns[0] + 1), (nouns[0] + 1, nouns[1])]
        flipped = Parse(words[::-1], [(len(words) + 1 - j, len(words) + 1 - i) for i, j in links])
        parses.append(flipped if mirrored else Parse(words, links))
    return Corpus.of(parses)


@pytest.mark.parametrize("method", TREE_METHODS)
@settings(max_examples=30)
@given(st.lists(st.lists(tokens, min_size=1, max_size=12), min_size=1, max_size=10), st.booleans())
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_any_text_gets_planar_trees_over_the_same_tokens(method, sentences, senses):
    parses = list(link_corpus(Corpus.of(map(Parse, sentences)), LinkOptions(method=method, senses=senses)))
    assert [[token.partition("@")[0] for token in parse.tokens] for parse in parses] == sentences
    assert all(map(is_planar_tree, parses))


@pytest.mark.parametrize("method", TREE_METHODS)
def test_a_sentence_past_the_longest_stretch_is_still_one_planar_tree(method):
    words = random.Random(1).choices(["a", "b", "c", ",", "d"], k=520)
    long, short = link_corpus(Corpus.of([Parse([*words, "."]), Parse(["a", "b"])]), LinkOptions(method=method))
    assert is_planar_tree(long)
    assert is_planar_tree(short)


@pytest.mark.parametrize("mirrored", [False, True])
def test_the_default_beats_adjacent_words_whichever_way_a_language_runs(mirrored):
    language = particle_language(mirrored)
    scores = score(link_corpus(language), language)
    assert scores.f1 > scores.adjacent_f1 + 0.05


def test_the_default_sees_neither_links_nor_tags_nor_the_numbering_of_words(reference):
    tagged = replace(reference, unscored=reference.tokens % 3 == 0).compact()
    assert list(link_corpus(tagged)) == list(link_corpus(Corpus.of(Parse(parse.tokens) for parse in reference)))


@pytest.mark.parametrize("method", ["default", "mst", "random"])
def test_threads_give_the_same_parses_as_one_worker(method, reference, monkeypatch):
    monkeypatch.setattr(stretches, "_BATCH_CELLS", 2000)
    one, three = (link_corpus(reference, LinkOptions(method=method), Executor(workers=count)) for count in (1, 3))
    assert np.array_equal(one.links, three.links)


def test_the_seed_changes_random_parses(reference):
    first, second = (link_corpus(reference, LinkOptions(method="random", seed=seed)) for seed in (0, 1))
    assert not np.array_equal(first.links, second.links)


def test_marks_hang_on_their_neighbours_and_the_last_on_the_wall():
    parse = link_corpus(tokenize("yes , we ( all ) came !"))[0]
    marks = {2, 4, 6, 8}
    assert [link for link in parse.links if marks & set(link)] == [(0, 8), (2, 3), (4, 5), (5, 6)]


def test_no_sentences_is_an_error():
    with pytest.raises(UllGraphError, match="no sentences"):
        link_corpus(Corpus.of([]))


def test_a_noun_and_a_verb_of_one_spelling_are_split_and_plain_words_are_not():
    people, things = ["mom", "dad", "ann", "bob"], ["saw", "hammer", "nail"]
    lines = [f"{a} {verb} {b} ." for a in people for verb in ("saw", "met", "likes") for b in people if a != b]
    lines += [f"{a} {verb} a {thing} ." for a in people for verb in ("has", "needs") for thing in things]
    parses = link_corpus(tokenize("\n".join(lines), pretokenized=True), LinkOptions(method="mst", senses=True))
    tagged = {(word, position) for parse in parses for position, word in enumerate(parse.tokens) if "@" in word}
    assert tagged == {("saw@a", 1), ("saw@b", 3)}


def test_a_word_with_two_topics_is_split():
    people = ["mom", "dad", "ann", "bob"] * 2
    lines = [f"{who} sits on the board of directors" for who in people]
    lines += [f"{who} writes with chalk on the board" for who in people]
    parses = link_corpus(tokenize("\n".join(lines), pretokenized=True), LinkOptions(method="adjacent", senses=True))
    assert [w for parse in parses for w in parse.tokens if w.startswith("board")] == ["board@a"] * 8 + ["board@b"] * 8


@pytest.mark.usefixtures("link_parser")
class TestWithTheRealParser:
    def test_links_land_on_our_tokens_even_where_it_splits_them(self):
        text = tokenize("the café's dog runs .\ni saw a dog", pretokenized=True)
        first, second = link_corpus(text, LinkOptions(method="link-grammar"))
        assert {(1, 2), (2, 3), (3, 4), (0, 5)} <= set(first.links)
        assert [link for link in second.links if link[0]] == [(1, 2), (2, 4), (3, 4)]

    def test_the_hybrid_keeps_its_links_and_joins_what_it_left_out(self):
        lines = ["the dog the runs of .", "she the likes him", "a dog runs .", "the", "dog " * 300]
        text = tokenize("\n".join(lines), pretokenized=True)
        alone, hybrid = (list(link_corpus(text, LinkOptions(method=name))) for name in ("link-grammar", "hybrid"))
        assert alone[1] != hybrid[1]
        assert alone[2] == hybrid[2]
        assert not alone[4].links
        for partial, whole in zip(alone, hybrid, strict=True):
            assert set(partial.links) <= set(whole.links)
            assert not cross(whole.links)
            assert {end for link in whole.links for end in link} == set(range(len(whole.tokens) + 1))
        assert is_tree(hybrid[4].links, range(301))

    def test_a_folder_serves_as_the_dictionary(self, tmp_path):
        (tmp_path / "4.0.dict").write_text("LEFT-WALL: W+;\nx: W- & A+;\ny: B+;\nz: B- & A-;\n")
        for name in ("affix", "regex"):
            (tmp_path / f"4.0.{name}").touch()
        for name in ("knowledge", "constituent-knowledge"):
            (tmp_path / f"4.0.{name}").write_text("STARTING_LINK_TYPE_TABLE:\n")
        parses = link_corpus(tokenize("x y z"), LinkOptions(method="link-grammar", dictionary=str(tmp_path)))
        assert parses[0].links == ((0, 1), (1, 3), (2, 3))

    def test_a_missing_dictionary_is_named(self):
        with pytest.raises(UllGraphError, match="cannot open the dictionary 'nowhere'"):
            link_corpus(tokenize("a b"), LinkOptions(method="link-grammar", dictionary="nowhere"))
