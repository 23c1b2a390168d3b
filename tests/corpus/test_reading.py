import gzip
import io
import os
import sys
import threading
import unicodedata

import conllu
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ull_graph.corpus import inputs
from ull_graph.corpus.conllu import read_tags
from ull_graph.corpus.corpus import Corpus, Parse
from ull_graph.corpus.reading import holds_parses, read_parses
from ull_graph.corpus.writing import write_conllu, write_parses, write_ull
from ull_graph.errors import InputError, UllGraphError

ULL = """\
the café [er] opens .
0 ###LEFT-WALL### 4 opens
1 the 2 café 2.5
4 opens 2 café -1e-3

[hm]

2 hens 3 eggs
1 2 2 hens
3 3 4 eggs

birds try to sing
1 birds 2 try
2 try 3 to
2 try 4 sing
3 to 4 sing
"""
PARSES = [
    Parse(("the", "café", "er", "opens", "."), ((0, 4), (1, 2), (2, 4))),
    Parse(("hm",), ()),
    Parse(("2", "hens", "3", "eggs"), ((1, 2), (3, 4))),
    Parse(("birds", "try", "to", "sing"), ((1, 2), (2, 3), (2, 4), (3, 4))),
]
CONLLU = """\
# text = Vamos al café.
1\tVamos\tir\tVERB\t_\t_\t0\troot\t_\t_
2-3\tal\t_\t_\t_\t_\t_\t_\t_\t_
2\ta\ta\tADP\t_\t_\t4\tcase\t_\t_
3\tel\tel\tDET\t_\t_\t4\tdet\t_\t_
3.1\tbuen\t_\t_\t_\t_\t_\t_\t4:amod\t_
4\tcafé\tcafé\tNOUN\t_\t_\t1\tobl\t_\tSpaceAfter=No
5\t.\t.\tPUNCT\t_\t_\t1\tpunct\t_\t_

1\t10 000\t_\tNUM\t_\t_\t2\tnummod\t_\t_
2\t#\t_\tSYM\t_\t_\t_\t_\t_\t_
"""
TREES = [
    Parse(("vamos", "a", "el", "café", "."), ((0, 1), (1, 4), (1, 5), (2, 4), (3, 4))),
    Parse(("10_000", "#"), ((1, 2),)),
]
SAVED = {
    "clean": str.encode,
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "joined with marks": lambda text: text.replace("\n\n", "\n\n\ufeff").encode("utf-8-sig"),
    "trailing spaces": lambda text: text.replace("\n", " \t\n").encode(),
    "extra blank lines": lambda text: ("\n\n" + text.replace("\n\n", "\n\n \n\n") + "\n\n").encode(),
    "double spaced": lambda text: text.replace("\n", "\n\n").encode(),
    "no blank lines": lambda text: text.replace("\n\n", "\n").strip().encode(),
    "upper case": lambda text: text.upper().encode(),
    "decomposed": lambda text: unicodedata.normalize("NFD", text).encode(),
    "gzipped": lambda text: gzip.compress(text.encode()),
}


@pytest.fixture
def read(tmp_path):
    def run(content, name="parses.txt", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_parses(tmp_path / name, **options))

    return run


@pytest.mark.parametrize("chunk", [7, 1 << 20])
@pytest.mark.parametrize("way", SAVED)
def test_files_as_people_save_them_read_alike(read, monkeypatch, way, chunk):
    monkeypatch.setattr(inputs, "CHUNK", chunk)
    assert read(SAVED[way](ULL)) == PARSES
    assert read(SAVED[way](CONLLU)) == TREES


def test_ull_may_use_tabs_and_start_its_sentences_with_the_wall(read):
    assert read(ULL.replace(" ", "\t")) == PARSES
    assert read("###LEFT-WALL### a b\n0 ###LEFT-WALL### 1 a\n1 a 2 b") == [Parse(("a", "b"), ((0, 1), (1, 2)))]


def test_a_sentence_may_repeat_the_link_above_it(read):
    first, second = Parse(("a", "b"), ((1, 2),)), ("1", "a", "2", "b")
    assert read("a b\n1 a 2 b\n\n1 a 2 b\n") == [first, Parse(second, ())]
    assert read("a b\n1 a 2 b\n\n1 a 2 b\n1 1 2 a\n") == [first, Parse(second, ((1, 2),))]


def test_case_is_kept_on_request(read):
    assert read("The Cat\n1 the 2 CAT", keep_case=True) == [Parse(("The", "Cat"), ((1, 2),))]


def test_punctuation_in_a_treebank_is_not_scored(tmp_path):
    (tmp_path / "t").write_text(CONLLU, "utf-8")
    assert read_parses(tmp_path / "t").unscored.tolist() == [tag == "PUNCT" for tag in read_tags(tmp_path / "t")]
    assert read_tags(tmp_path / "t") == ["VERB", "ADP", "DET", "NOUN", "PUNCT", "NUM", "SYM"]


@pytest.mark.parametrize("chunk", [7, 1 << 20])
@pytest.mark.parametrize(
    ("text", "good", "bad", "line", "cause"),
    [
        (ULL, "2 try 3 to", "2 try 9 to", 14, "position 9 is outside the sentence on line 12"),
        (ULL, "2 try 3 to", "2 try 3 too", 14, "word 3 of the sentence on line 12 is 'to', not 'too'"),
        (ULL, "2 try 3 to", "2 try 3", 14, "a link line is"),
        (ULL, "2 try 3 to", "2 try x to", 14, "a link line is"),
        (ULL, "2 try 3 to", "-2 try 3 to", 14, "a link line is"),
        (ULL, "2 try 3 to", "2 try 3 to heavy", 14, "a link line is"),
        (ULL, "2 try 3 to", "2 try 2 try", 14, "to itself"),
        (ULL, "3 to 4 sing\n", "3 to", 16, "a link line is"),
        (ULL, "3 to 4 sing\n", "3", 16, "a link line is"),
        (ULL, "the café [er] opens .\n", "", 1, "no sentence line above"),
        (ULL, "[hm]", "x" * 1001, 6, "limit of 1,000 characters"),
        (ULL, "[hm]", "x " * 10_001, 6, "limit of 10,000"),
        (ULL, "[hm]", "x" * 1_100_000, 6, "limit of 1,000,000 characters"),
        (CONLLU, "\t4\tdet", "\t9\tdet", 5, "HEAD 9 is outside"),
        (CONLLU, "\t4\tdet", "\t3\tdet", 5, "HEAD '3'"),
        (CONLLU, "\t4\tdet", "\tfour\tdet", 5, "HEAD 'four'"),
        (CONLLU, "\t4\tdet", "", 5, "10 columns"),
        (CONLLU, "3\tel", "7\tel", 5, "ID is '7' where 3 was due"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_fault_names_its_file_line_and_cause(read, monkeypatch, chunk, text, good, bad, line, cause):
    monkeypatch.setattr(inputs, "CHUNK", chunk)
    with pytest.raises(InputError, match=f"parses.txt:{line}: .*{cause}"):
        read(text.replace(good, bad))


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_another_encoding_needs_the_option(read, encoding):
    with pytest.raises(InputError, match=r":1: .*--encoding"):
        read(ULL.encode(encoding))
    assert read(ULL.encode(encoding), encoding=encoding) == PARSES


def test_an_unknown_encoding_a_cut_archive_and_a_missing_file_are_named(read):
    with pytest.raises(UllGraphError, match="'klingon' is not a known encoding"):
        read(ULL, encoding="klingon")
    with pytest.raises(InputError, match="cut short"):
        read(gzip.compress(ULL.encode())[:-12])
    with pytest.raises(InputError, match="no such file"):
        read_parses("nowhere.ull")


@pytest.mark.parametrize("name", ["story.txt", "story.ull"])
@pytest.mark.parametrize("text", ["It rained.\nWe stayed in.\n", "One.\n\n2 cups 3 eggs\n", "Take:\n2 cups 3 eggs\n"])
def test_raw_text_is_never_taken_for_parses(read, tmp_path, name, text):
    with pytest.raises(InputError, match="raw text" if name == "story.txt" else "story.ull"):
        read(text, name)
    assert not holds_parses(tmp_path / name)


def test_a_folder_gives_its_parses_in_order_and_nothing_else(tmp_path):
    (tmp_path / "b/.git").mkdir(parents=True)
    (tmp_path / "b/trees").write_text(CONLLU, "utf-8")
    (tmp_path / "a.txt").write_text(ULL, "utf-8")
    for stray in (".DS_Store", "._a.ull", "Thumbs.db", "a.txt~", "b/.git/x.ull"):
        (tmp_path / stray).write_text(ULL, "utf-8")
    (tmp_path / "LICENSE").write_text("Free for all.")
    (tmp_path / "logo.png").write_bytes(bytes(range(256)))
    assert list(read_parses([tmp_path, tmp_path / "a.txt"])) == PARSES + TREES


def test_a_pipe_can_be_looked_at_and_then_read(monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(CONLLU.encode()))))
    assert holds_parses("-")
    assert list(read_parses("-")) == TREES
    os.mkfifo(tmp_path / "pipe")
    threading.Thread(target=(tmp_path / "pipe").write_text, args=(ULL, "utf-8")).start()
    assert list(read_parses(tmp_path / "pipe")) == PARSES


@st.composite
def parses(draw, words):
    tokens = draw(st.lists(st.sampled_from(words), min_size=2, max_size=6))
    link = st.lists(st.integers(0, len(tokens)), min_size=2, max_size=2, unique=True).map(sorted).map(tuple)
    return Parse(tuple(tokens), tuple(sorted(draw(st.sets(link, min_size=1)))))


@given(st.lists(parses(["a", "B", "1", "2", "0", "[x]", "[", "#", "é"]), min_size=1, max_size=5))
def test_what_is_written_as_ull_reads_back(tmp_path_factory, written):
    path = tmp_path_factory.getbasetemp() / "written.ull.gz"
    write_parses(Corpus.of(written), path)
    assert list(read_parses(path, keep_case=True)) == written


@given(st.lists(parses(["a", "1", "#", "_"]), min_size=1, max_size=3))
def test_an_independent_reader_finds_every_link_in_written_conllu(written):
    write_conllu(Corpus.of(written), text := io.StringIO())
    for parse, sentence in zip(written, conllu.parse(text.getvalue()), strict=True):
        assert tuple(row["form"] for row in sentence) == parse.tokens
        links = {tuple(sorted((row["id"], head))) for row in sentence for _, head in row["deps"] or ()}
        assert links == set(parse.links)
        assert links >= {tuple(sorted((row["id"], row["head"]))) for row in sentence if row["head"] is not None}


def test_trees_and_weights_are_written(tmp_path):
    write_parses(Corpus.of(TREES), tmp_path / "trees.conllu")
    assert list(read_parses(tmp_path / "trees.conllu")) == TREES
    write_ull(corpus := Corpus.of(PARSES[2:3]), text := io.StringIO(), corpus.links[:, 0] / 4)
    assert text.getvalue() == "2 hens 3 eggs\n1 2 2 hens 0.25\n3 3 4 eggs 0.75\n\n"


EDITS = st.tuples(
    st.integers(0, 300), st.integers(0, 12), st.binary(max_size=3) | st.text("019 \n\t[]-#²").map(str.encode)
)


@given(st.sampled_from([ULL, CONLLU]), st.lists(EDITS, max_size=4))
def test_a_damaged_file_gives_sound_parses_or_an_input_error(tmp_path_factory, text, edits):
    data = text.encode()
    for start, length, replacement in edits:
        data = data[:start] + replacement + data[start + length :]
    path = tmp_path_factory.getbasetemp() / "damaged"
    path.write_bytes(data)
    try:
        corpus = read_parses(path)
    except InputError as error:
        assert error.line or "raw text" in error.cause or "no sentences" in error.cause or "gzip" in error.cause
    else:
        assert all(0 <= i < j <= len(parse.tokens) for parse in corpus for i, j in parse.links)
        assert all(word.split() == [word] for word in corpus.words)
