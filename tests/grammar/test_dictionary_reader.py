import re
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ull_graph.corpus.corpus import Corpus, Parse
from ull_graph.errors import InputError
from ull_graph.grammar.dictionary import read_dictionary, write_dictionary
from ull_graph.grammar.model import Grammar
from ull_graph.grammar.parser import Parser
from ull_graph.progress import Reporter, reporting

HEAD = "#define dictionary-version-number 5.12.0; #define dictionary-locale C; <UNKNOWN-WORD>: ();"


def folder_with(folder, entries, regexes=""):
    write_dictionary(Grammar((), ()), folder)
    (folder / "4.0.dict").write_text(f"{HEAD}\n{entries}\n", "utf-8")
    (folder / "4.0.regex").write_text(regexes, "utf-8")
    return folder


def choices(lexicon, word):
    """Each disjunct of a word, with its least cost."""
    best = {}
    for sense in lexicon.words[word]:
        for disjunct, cost in zip(*lexicon.expansions[sense.expansion], strict=True):
            best[disjunct] = min(round(cost + sense.cost, 4), best.get(disjunct, 99))
    return best


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("A+ & B- & C+ & D-", {"B- & D- & A+ & C+": 0}),
        ("(A+ & B-) or (A- & B+) or [C+ & D-]1 or E+", {"B- & A+": 0, "A- & B+": 0, "D- & C+": 1, "E+": 0}),
        ("(A- or B-) and {@C+}", {"A-": 0, "B-": 0, "A- & @C+": 0, "B- & @C+": 0}),
        ("[A+] | [[B+]] | [C+].5 | [D+]-1", {"A+": 1, "B+": 2, "C+": 0.5, "D+": -1}),
        ("A- & (B+ or [])", {"A- & B+": 0, "A-": 1}),
        ("Ss*b$", {"Ss*b+": 0, "Ss*b-": 0}),
        ("[<m>]1 or (<m> & C+) % a comment; with: everything\n", {"A-": 1, "B-": 2, "A- & C+": 0, "B- & C+": 1}),
        ("[<m>]2", {"A-": 2}),  # over the default max-disjunct-cost
        ("[Aor-]1 or [B- & Cor+]2 or (D+)", {"Aor-": 1, "B- & Cor+": 2, "D+": 0}),
    ],
)
def test_expressions_multiply_out(tmp_path, expression, expected):
    assert choices(read_dictionary(folder_with(tmp_path, f"<m>: A- or [B-];\nword: {expression};")), "word") == expected


def test_words_share_a_macro_rather_than_copy_it(tmp_path):
    lexicon = read_dictionary(folder_with(tmp_path, '<m>: A- or B+; a "b.x": <m>; b.y: [<m>]2;'))
    assert len({sense.expansion for word in "ab" for sense in lexicon.words[word]}) == 1
    assert [sense.cost for sense in lexicon.words["b"]] == [0, 2]


def test_the_original_implementations_lone_file_is_read(tmp_path):
    (tmp_path / "dict_2C.4.0.dict").write_text(
        "% Learned\n<dictionary-version-number>: V0v0v7+;\n<dictionary-locale>: EN4us+;\n\n"
        '% B\n"a" "the":\n(BC+);\n\n% C\n"cat" "saw.a":\n{BC- or CC-} & {CC+};\n\nUNKNOWN-WORD: XXX+;\n% 2 clusters'
    )
    for path in (tmp_path, tmp_path / "dict_2C.4.0.dict"):
        lexicon = read_dictionary(path)
        assert choices(lexicon, "the") == {"BC+": 0}
        assert set(choices(lexicon, "saw")) == {"", "BC-", "CC-", "CC+", "BC- & CC+", "CC- & CC+"}
        assert lexicon.unknown and not lexicon.wall


def test_a_file_saved_on_windows_reads_alike(tmp_path):
    (tmp_path / "a.dict").write_bytes('\ufeff% c\r\n"cafe\u0301":\r\n\t[A-]1 or \r\n\t(B+) or\r\n C+ ;'.encode())
    assert choices(read_dictionary(tmp_path / "a.dict"), "café") == {"A-": 1, "B+": 0, "C+": 0}


def test_a_word_defined_twice_keeps_its_first_entry_and_gets_a_note(tmp_path):
    notes, reporter = [], Reporter()
    reporter.note = notes.append
    with reporting(reporter):
        assert choices(read_dictionary(folder_with(tmp_path, "a: A+;\nb a: B+;")), "a") == {"A+": 0}
    assert "4.0.dict:3: 'a' is defined again" in notes[0]


def agree(folder, link_parser, sentences):
    ours = Parser(read_dictionary(folder)).parse(Corpus.of(Parse(sentence.split()) for sentence in sentences))
    for sentence, real, parse, cost in zip(
        sentences, link_parser(folder, sentences), ours.corpus, ours.costs, strict=True
    ):
        complete = len({position for link in parse.links for position in link}) == len(parse.tokens)
        assert complete == (real is not None and real.null_words == 0), sentence
        assert not complete or cost == pytest.approx(real.cost, abs=0.011), sentence


def test_regexes_and_length_limits_agree_with_the_real_parser(tmp_path, link_parser):
    entries = "go: Ab+ or [C+]; it: A- or (D- & A-) or (D- & C-); x: D+; LENGTH-LIMIT-1: A+; <n>: [A-]0.5; <o>: [A-]2;"
    regexes = "% numbers\n<n>: !/7/\n<n>: /^[[:digit:]]+$/\n<o>: /\\/|7/ % with a comment\n"
    agree(
        folder_with(tmp_path, entries, regexes), link_parser, ["go it", "go x it", "go 12", "go 17", "go a/b", "go z"]
    )


EXPRESSIONS = st.recursive(
    st.sampled_from(["A+", "A-", "Ax+", "Ay-", "B+", "B-", "@A-"]),
    lambda inner: st.one_of(
        st.builds("({} & {})".format, inner, inner),
        st.builds("({} or {} or {})".format, inner, inner, inner),
        st.builds("{{{}}}".format, inner),
        st.builds("[{}]{}".format, inner, st.sampled_from(["", "0.25", "1.5"])),
    ),
    max_leaves=6,
)


@given(EXPRESSIONS, EXPRESSIONS, EXPRESSIONS)
def test_random_expressions_agree_with_the_real_parser(tmp_path_factory, link_parser, macro, a, b):
    entries = f"<m>: {macro};\na: {a} or [<m>]0.5;\nb: {b} or ({{<m>}} & (A- or B+));"
    sentences = [" ".join(words) for length in (2, 3) for words in product("ab", repeat=length)]
    agree(folder_with(tmp_path_factory.mktemp("random"), entries), link_parser, sentences)


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ("b: A+ & B+ or C+;", "mixed at one level"),
        ("b: (A+) or (B+) & C+;", "mixed at one level"),
        ("b: A+ c: B+;", "expected ';'"),
        ("b A+;", "expected ':'"),
        ("b: (A+;", r"expected '\)'"),
        ("b: ;", "expected a connector"),
        ("b: <later>;", "nor defined above"),
        ("b: Aabcdefghi+;", "at most 8"),
        ("b: hA+;", "head and dependent marks"),
        ("b: A+ ^ B+;", "not supported"),
        ("b: [A+]slang;", "dialect"),
        ("b: [A+]100;", "under 100"),
        ('"b: A+;', "not closed"),
        ("RIGHT-WALL: A-;", "RIGHT-WALL is not supported"),
        ("#include other.dict;", "#include is not supported"),
        ("/en/words.n: A+;", "files of words"),
        ("LENGTH-LIMIT-x: A+;", "needs a length"),
        ("#define max-disjunct-cost high;", "must be a number"),
        pytest.param("b: " + "(" * 100_000, "nested deeper than the limit", id="nesting"),
        pytest.param("b: " + " & ".join(["{A+}"] * 60) + ";", "multiply out", id="product"),
        pytest.param(
            "m0: A+;" + "".join(f"m{k + 1}: m{k} & m{k};" for k in range(60)), "500 connectors", id="doubling"
        ),
    ],
)
def test_a_fault_names_its_line_and_cause(tmp_path, entry, cause):
    with pytest.raises(InputError, match=rf"4\.0\.dict:3: .*{cause}"):
        read_dictionary(folder_with(tmp_path, f"a: A+;\n{entry}"))


@pytest.mark.parametrize(("line", "cause"), [("a /x/", "expected"), ("a: /(/", "wrong"), ("b: /x/", "no entry")])
def test_a_fault_in_the_regex_file_names_its_line(tmp_path, line, cause):
    with pytest.raises(InputError, match=rf"4\.0\.regex:2: .*{cause}"):
        read_dictionary(folder_with(tmp_path, "a: A+;", f"% c\n{line}\n"))


SAMPLE = """#define max-disjunct-cost 9;
<m>: [A- & B+]1.5 or (C+) or {@Dx-};
"a.b" c: [<m>]2 & B$; % a comment
LENGTH-LIMIT-2: A+ & D*+;"""
PIECES = re.findall(r"\s+|\w+|.", SAMPLE)


@given(
    st.lists(
        st.tuples(st.integers(0, len(PIECES) - 1), st.sampled_from([*PIECES, ""]) | st.text(max_size=2)), max_size=4
    )
)
def test_a_damaged_dictionary_gives_a_lexicon_or_a_located_error(tmp_path_factory, edits):
    path = tmp_path_factory.getbasetemp() / "damaged.dict"
    path.write_text("".join(dict(edits).get(index, piece) for index, piece in enumerate(PIECES)), "utf-8")
    try:
        lexicon = read_dictionary(path)
    except InputError as error:
        assert error.line >= 1
    else:
        Parser(lexicon)  # which checks every connector
