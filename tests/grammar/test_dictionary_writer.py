import os
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ull_graph.corpus.corpus import Corpus, Parse
from ull_graph.errors import UllGraphError
from ull_graph.grammar.dictionary import dictionary_options, lexicon_of, read_dictionary, write_dictionary
from ull_graph.grammar.model import WALL_CODE, Category, Grammar, LinkType, Member, Rule, Shape, codes
from ull_graph.grammar.parser import Parser

AWKWARD = r"""
    two_words _ end_ a_b.c e.g. a.b .a 2.5 ... me@example.com % %x ; : ( ) [ ] {y} \ \x41 a\ / /etc a/b <y> < #define
    #include # or and & | ^ " "" a"b a": a"; = =cmd() a.= * a* A+ B- $x ! ~ 'tis café 東京 слово left-wall LEFT-WALL
    RIGHT-WALL UNKNOWN-WORD LENGTH-LIMIT-1 UNLIMITED-CONNECTORS EMPTY-WORD.zzz <dictionary-locale> <b>bold</b>
""".split()  # noqa: SIM905
AWKWARD += ["x" * 1000, "é" * 200, "a\x1b[2Jb"]
CHAIN = {(1, 2), (2, 3)}


def category(code, words, disjuncts, shapes=()):
    members = tuple(word if isinstance(word, Member) else Member(word, 1) for word in words)
    rule = Rule(tuple(disjuncts), (1,) * len(disjuncts), tuple(disjuncts.values())) if disjuncts else None
    return Category(code, code, members=members, shapes=tuple(shapes), rule=rule)


def frame(*middle, link_types=(), **options):
    """`open X shut`, where the categories in `middle` say what X may be."""
    ends = category("AA", ["open"], {"A+": 0}), category("AB", ["shut"], {"B-": 0})
    return Grammar((*ends, *middle), tuple(link_types), options=options)


@pytest.fixture
def parsed(tmp_path, link_parser):
    """(links, cost) of each sentence. The real parser, and ours from the file and from the grammar, must agree."""

    def parse(grammar, sentences):
        write_dictionary(grammar, tmp_path / "out")
        real = [(set(linkage.links), linkage.cost) for linkage in link_parser(tmp_path / "out", sentences)]
        corpus = Corpus.of(Parse(sentence.split()) for sentence in sentences)
        for lexicon in (read_dictionary(tmp_path / "out"), lexicon_of(grammar)):
            ours = Parser(lexicon).parse(corpus)
            assert [(set(p.links), round(c, 2)) for p, c in zip(ours.corpus, ours.costs, strict=True)] == real
        return real

    return parse


def test_every_awkward_word_links(parsed):
    grammar = frame(category("AC", AWKWARD, {"A- & B+": 1.5}))
    assert parsed(grammar, [f"open {word} shut" for word in AWKWARD]) == [(CHAIN, 1.5)] * len(AWKWARD)


def test_every_awkward_word_links_from_several_categories(parsed):
    cheap, dear = ([Member(word, 1, cost) for word in AWKWARD] for cost in (0.25, 2))
    grammar = frame(category("AC", dear, {"A- & B+": 1}), category("AD", cheap, {"A- & B+": 1.5}))
    assert parsed(grammar, [f"open {word} shut" for word in AWKWARD]) == [(CHAIN, 1.75)] * len(AWKWARD)


def test_an_awkward_word_does_not_make_other_words_known(parsed):
    grammar = frame(category("AC", ["two_words", "a.b"], {"A- & B+": 0}))
    assert parsed(grammar, ["open two words shut", "open a shut"]) == [(set(), 0), (set(), 0)]


@given(st.lists(st.text('ab._"\\/<>:;%x#|$', min_size=1, max_size=4), min_size=1, max_size=30, unique=True))
def test_any_string_of_special_characters_is_a_word(tmp_path_factory, link_parser, words):
    folder = tmp_path_factory.mktemp("words")
    write_dictionary(frame(category("AC", words, {"A- & B+": 0})), folder)
    sentences = [f"open {word} shut" for word in words]
    assert all(linkage.links == CHAIN for linkage in link_parser(folder, sentences))
    ours = Parser(read_dictionary(folder)).parse(Corpus.of(Parse(sentence.split()) for sentence in sentences))
    assert all(set(parse.links) == CHAIN for parse in ours.corpus)


def test_unknown_and_ruleless_words_are_null_words(parsed):
    grammar = frame(category("AC", ["it"], {"A- & B+": 0}), category("AD", ["um"], {}))
    assert parsed(grammar, ["open zzz it shut", "open it um shut"]) == [({(1, 3), (3, 4)}, 0), ({(1, 2), (2, 4)}, 0)]


def test_unknown_words_take_their_first_shape_and_known_words_none(parsed):
    shapes = [Shape("-ing", 1), Shape("-g", 2), Shape("digit", 3), Shape("any", 4), Shape("-ée", 5)]
    grammar = frame(category("AC", [], {"A- & B+": 0}, shapes), category("AD", ["sing"], {"A- & B+": 9}))
    words = ["going", "dog", "4ing", "other", "idée", "ing", "sing"]
    assert [cost for _, cost in parsed(grammar, [f"open {word} shut" for word in words])] == [1, 2, 3, 4, 5, 2, 9]


def test_the_wall_links_and_dear_disjuncts_survive(parsed):
    grammar = frame(category("AC", ["it"], {"A- & W- & B+": 40.25}), category(WALL_CODE, [], {"W+": 0.5}))
    assert parsed(grammar, ["open it shut"]) == [({(0, 2), *CHAIN}, 40.75)]


def test_a_link_type_reaches_no_farther_than_its_limit(parsed):
    kinds = [LinkType("A", (("AA", "AC"),), 1, 2), LinkType("B", (("AC", "AB"),), 1)]
    grammar = frame(category("AC", ["it"], {"A- & B+": 0}), link_types=kinds)
    results = parsed(grammar, ["open x it shut", "open x x it shut", f"open it {'x ' * 30}shut"])
    assert [len(links) for links, _ in results] == [2, 0, 2]


def test_sense_tags_become_subscripts_only_when_senses_are_on(parsed):
    senses = category("AC", ["saw@a", "saw@1"], {"A- & B+": 1}), category("AD", ["saw@b", "saw@a"], {"A-": 2})
    assert parsed(frame(*senses, senses=True), ["open saw shut", "open saw"]) == [(CHAIN, 1), ({(1, 2)}, 2)]
    assert parsed(frame(*senses), ["open saw shut", "open saw@a shut"]) == [(set(), 0), (CHAIN, 1)]


def test_a_rule_of_megabytes_loads(parsed, tmp_path):
    names = codes(400)
    rule = {f"{a}- & {b}- & {b}+": 1.5 for a in names for b in names} | {"A- & B+": 2}
    assert parsed(frame(category("AC", ["it"], rule)), ["open it shut"]) == [(CHAIN, 2)]
    assert (tmp_path / "out/4.0.dict").stat().st_size > 3_000_000


def test_comments_name_categories_and_link_types_and_stay_comments(parsed, tmp_path):
    named = replace(category("AC", [Member("it", 1200)], {"A- & B+": 0}), name="pro\nit: X+;", label="it, this")
    parsed(
        frame(named, link_types=[LinkType("A", (("AA", "AB"), ("AA", "AC")), 7, pair_counts=(2, 5))]), ["open it shut"]
    )
    text = (tmp_path / "out/4.0.dict").read_text()
    assert "% AC (pro\\nit: X+;): it, this\n% 1 word. Most frequent: it (1,200)\n" in text
    assert "% A (7): AA (open) > AC (pro" in text


def test_the_same_grammar_under_another_name_gives_the_same_bytes(tmp_path):
    grammar = frame(category("AC", AWKWARD, {"A- & B+": 0}), keep_case=True)
    write_dictionary(grammar, tmp_path / "one")
    write_dictionary(replace(grammar, name="other"), tmp_path / "two")
    one, two = ({file.name: file.read_bytes() for file in (tmp_path / name).iterdir()} for name in ("one", "two"))
    assert one == two and len(one) == 5
    assert dictionary_options(tmp_path / "one") == {"keep_case": True}


def test_an_export_replaces_its_own_files_and_keeps_all_others(tmp_path):
    write_dictionary(frame(), tmp_path)
    write_dictionary(frame(category("AC", ["it"], {"A-": 0})), tmp_path)
    assert len(list(tmp_path.iterdir())) == 5
    edited = (tmp_path / "4.0.dict").read_text().replace('"it"', '"it" "that"')
    (tmp_path / "4.0.dict").write_text(edited)
    (tmp_path / "notes.txt").write_text("mine")
    write_dictionary(frame(), tmp_path)
    assert (tmp_path / "4.0.dict.kept-1").read_text() == edited
    assert (tmp_path / "notes.txt").read_text() == "mine"
    assert "it" not in read_dictionary(tmp_path).words


def test_a_full_disk_leaves_the_earlier_export_or_none(tmp_path, monkeypatch):
    write_dictionary(frame(), tmp_path / "old")
    before = {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}

    def fsync(descriptor):
        if os.fstat(descriptor).st_size > 2000:
            raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", fsync)
    for folder in ("old", "new"):
        with pytest.raises(UllGraphError, match="No space left"):
            write_dictionary(frame(category("AC", ["a_b", *codes(900)], {"A-": 0})), tmp_path / folder)
    assert {path: path.read_bytes() for path in tmp_path.rglob("*") if path != tmp_path / "old"} == before
