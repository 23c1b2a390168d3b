import gzip
import json
import textwrap
import unicodedata
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ull_graph.corpus.text import TextOptions, read_text, tokenize
from ull_graph.errors import InputError, UllGraphError

PROSE = (
    "The old ferryman looked across the river and said nothing for a long while. Nobody on the bank dared to ask him "
    "whether the boat would go that night, for the water was high and the wind was rising over the hills."
)


def lines_of(corpus):
    return [" ".join(parse.tokens) for parse in corpus]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("What's that? I don't know, let's see.", ["what 's that ?", "i don't know , let's see ."]),
        ("They’d’ve gone", ["they 'd 've gone"]),
        ("what 's that", ["what 's that"]),
        ("Mr. Gray met Dr. Lee. They talked.", ["mr. gray met dr. lee .", "they talked ."]),
        ("He saw me. I ran.", ["he saw me .", "i ran ."]),
        ("“Stop!” cried Ann. “It’s late. Go home.”", ["stop ! cried ann .", "it 's late .", "go home ."]),
        ("'Come in,' he said of the boys' hats", ["come in , he said of the boys hats"]),
        ("A well-kept _secret_—or not--at all…", ["a well-kept secret -- or not -- at all ..."]),
        ("It cost $1,200.50 (in 1999). (Really.)", ["it cost $ 1,200.50 ( in 1999 ) .", "( really . )"]),
        ("See https://example.org/a?b=1, or ann@example.org.", ["see @url@ , or @email@ ."]),
        ("mom saw@b a saw@a .", ["mom saw@b a saw@a ."]),
        ("Он пришёл. Она ушла!", ["он пришёл .", "она ушла !"]),
        ("यह घर है। वह आया।", ["यह घर है ।", "वह आया ।"]),
        ("هل أنت هنا؟ نعم، أنا هنا.", ["هل أنت هنا ؟", "نعم ، أنا هنا ."]),
        ("می\u200cروم خانه", ["می\u200cروم خانه"]),
        ("\x1b[32mGreen\x1b[0m tea", ["green tea"]),
        ("Cafe\u0301 hy\u00adphen\u00a0here\x1b", ["café hyphen here"]),
    ],
)
def test_sentences_and_tokens(text, expected):
    assert lines_of(tokenize(text)) == expected


@pytest.mark.parametrize(
    ("options", "text", "expected"),
    [
        ({"keep_case": True}, "Ann ran.", ["Ann ran ."]),
        ({"keep_quotes": True}, '"Go." "No."', ['" go . "', '" no . "']),
        ({"numbers": "mask"}, "3.5 of 10 on the 2nd", ["@number@ of @number@ on the 2nd"]),
        ({"numbers": "drop"}, "take 3 eggs", ["take eggs"]),
        ({"addresses": "keep"}, "see www.example.org/a.", ["see www.example.org/a ."]),
        ({"addresses": "drop"}, "ask ann@example.org now", ["ask now"]),
        ({"language": "fr"}, "L’homme qu'il voit aujourd'hui", ["l' homme qu' il voit aujourd'hui"]),
        ({"language": "de"}, "Am 3. Mai kam er. Ja.", ["am 3 . mai kam er .", "ja ."]),
        ({"lines": "wrapped"}, "one\ntwo\n\nthree", ["one two", "three"]),
        ({"lines": "separate"}, "one\ntwo", ["one", "two"]),
    ],
)
def test_options(options, text, expected):
    assert lines_of(tokenize(text, TextOptions(**options))) == expected


@pytest.mark.parametrize("width", [40, 72, 100])
def test_hard_wrapping_is_undone(width):
    assert lines_of(tokenize(textwrap.fill(PROSE, width))) == lines_of(tokenize(PROSE))


def test_a_sentence_a_line_is_not_taken_for_wrapping():
    lines = ["look at the doggie", "is that a big one over there by the door", "yes", "give it to me"]
    assert lines_of(tokenize("\n".join(lines))) == lines


def test_a_very_long_paragraph_is_split_like_a_short_one():
    assert lines_of(tokenize(" ".join([PROSE] * 60))) == lines_of(tokenize(PROSE)) * 60


def test_each_book_of_a_file_loses_its_boilerplate():
    book = (
        "The Project Gutenberg eBook of Boats\nTitle: Boats\n\n*** START OF THE PROJECT GUTENBERG EBOOK BOATS ***\n\n"
        f"Produced by volunteers\n\n{textwrap.fill(PROSE)}\n\n[Illustration: A boat]\n\n"
        "End of Project Gutenberg's Boats\n\n*** END OF THE PROJECT GUTENBERG EBOOK BOATS ***\nThe licence.\n"
    )
    skipped = Counter()
    assert lines_of(tokenize(book * 2, skipped=skipped)) == lines_of(tokenize(PROSE)) * 2
    assert skipped == {"lines of Project Gutenberg boilerplate": 14, "captions of illustrations": 2}


def test_what_is_skipped_is_counted():
    skipped, options = Counter(), TextOptions(min_length=2, max_length=3, max_token_length=5, numbers="drop")
    assert lines_of(tokenize('"a" 1 b\na\na b c d\na lengthy\n* * *', options, skipped=skipped)) == ["a b"]
    assert skipped == {
        "quotation marks": 2,
        "numbers": 1,
        "sentences of under 2 tokens": 1,
        "sentences of over 3 tokens": 1,
        "sentences with a token of over 5 characters": 1,
        "sentences with no word": 1,
    }


@given(st.text(st.sampled_from("abé AZ1.,!?'\"’“()_-—@\n\t।") | st.characters(categories=["L", "P", "S", "Z"])))
def test_no_letter_is_lost_or_moved(text):
    corpus = tokenize(text, TextOptions(keep_case=True, addresses="keep"))
    tokens = [token for parse in corpus for token in parse.tokens]
    assert all(token.split() == [token] for token in tokens)
    assert [*filter(str.isalpha, "".join(tokens))] == [*filter(str.isalpha, unicodedata.normalize("NFC", text))]


def test_pretokenized_text_is_only_split_at_white_space():
    assert lines_of(tokenize("\" What's\tthis. A ?\r\n\n***\n", pretokenized=True)) == ["\" what's this. a ?", "***"]


def test_a_pretokenized_line_past_the_limit_is_refused_by_number(tmp_path):
    (tmp_path / "long.txt").write_text("a b\n" + "a " * 10_001)
    with pytest.raises(InputError, match=r"long\.txt:2: .*10,000 tokens"):
        read_text(tmp_path / "long.txt", pretokenized=True)


def test_files_as_people_save_them_read_alike(tmp_path):
    saved = "\ufeff" + textwrap.fill(PROSE).replace("\n", " \r\n")
    (tmp_path / "a.txt.gz").write_bytes(gzip.compress(saved.encode()))
    (tmp_path / "b.txt").write_text(PROSE)
    (tmp_path / ".hidden").write_text("Not this.")
    assert lines_of(read_text(tmp_path)) == lines_of(tokenize(PROSE)) * 2


def test_another_encoding_gets_advice(tmp_path):
    (tmp_path / "a.txt").write_bytes("One.\nCafé.".encode("cp1252"))
    with pytest.raises(InputError, match=r"a\.txt:2: .*--encoding"):
        read_text(tmp_path)
    assert lines_of(read_text(tmp_path, encoding="cp1252")) == ["one .", "café ."]


def test_parses_give_their_tokens_and_no_links_whatever_their_name(tmp_path):
    (tmp_path / "a.txt").write_text("It's here\n1 It's 2 here\n")
    (tmp_path / "b.txt").write_text("1\tGo\t_\tVERB\t_\t_\t0\troot\t_\t_\n2\t!\t_\tPUNCT\t_\t_\t1\tpunct\t_\t_\n")
    (tmp_path / "LICENSE").write_text("Free for all.")
    corpus = read_text(tmp_path)
    assert (lines_of(corpus), len(corpus.links), corpus.unscored) == (["it's here", "go !"], 0, None)


def test_a_grammar_remembers_the_options():
    options = TextOptions(language="fr", numbers="mask", max_length=20)
    assert TextOptions.of(json.loads(json.dumps({"text": options.to_json()}))) == options
    assert TextOptions.of({}) == TextOptions()


@pytest.mark.parametrize("options", [{"numbers": "hide"}, {"min_length": 5, "max_length": 4}, {"max_token_length": 0}])
def test_wrong_options_are_refused(options):
    with pytest.raises(UllGraphError, match=next(iter(options))):
        TextOptions(**options)
