import doctest
import random
from itertools import combinations
from xml.etree import ElementTree

import pytest
from rich.cells import cell_len

from ull_graph.corpus.corpus import Parse
from ull_graph.view.diagram import Diagram

SVG = "{http://www.w3.org/2000/svg}"
WORDS = ["a", "dog", "日本語", "naïve", "extraordinarily", "犬", "<b>", "привет"]


def random_parse(seed):
    rng = random.Random(seed)
    tokens = rng.choices(WORDS, k=rng.randint(2, 12))
    pairs = list(combinations(range(len(tokens) + 1), 2))
    return Parse(tokens, sorted(rng.sample(pairs, rng.randint(1, min(len(pairs), 14)))))


def links_read_off(text):
    """Follow the lines as a reader would, knowing only how wide characters are."""
    *levels, sentence = text.split("\n")
    owner, column = {}, 0
    words = iter(range(0 if sentence.startswith("LEFT-WALL") else 1, 100))
    for word in sentence.split(" "):
        if word:
            owner.update(dict.fromkeys(range(column, column + cell_len(word)), next(words)))
        column += cell_len(word) + 1
    links = []
    for line in levels:
        opened = None
        for column, stroke in enumerate(line):
            if stroke in "╮┤┬┼":
                links.append((opened, owner[column]))
            if stroke in "╭├┬┼":
                opened = owner[column]
    return sorted(links)


def test_draws_a_cycle_with_labels_and_a_null_word():
    parse = Parse(["the", "dog", "um", "barks"], [(0, 2), (0, 4), (1, 2), (2, 4)])
    assert Diagram(parse, ["W", "V", "D", "S"]).text().split("\n") == [
        "    ╭─────────V──────────╮",
        "    ├────W─────╮         │",
        "    │      ╭─D─┼────S────┤",
        "LEFT-WALL the dog [um] barks",
    ]


@pytest.mark.parametrize("seed", range(60))
def test_the_links_can_be_read_back_from_the_text(seed):
    parse = random_parse(seed)
    assert links_read_off(Diagram(parse).text()) == parse.links


@pytest.mark.parametrize("seed", range(30))
def test_wrapping_keeps_every_word_and_caption_within_the_width(seed):
    parse = random_parse(seed)
    labels = [f"L{k:02}" for k in range(len(parse.links))]
    text = Diagram(parse, labels, [0.5] * len(labels)).text(50)
    assert max(map(cell_len, text.split("\n"))) <= 50
    assert all(text.count(f"{label} 0.50") == 1 for label in labels)
    last_lines = [band.split("\n")[-1] for band in text.split("\n\n")]
    shown = [word.strip("[]") for line in last_lines for word in line.split()]
    assert [word for word in shown if word in WORDS] == parse.tokens


@pytest.mark.parametrize("seed", range(20))
def test_svg_has_an_arc_for_each_link_and_the_words_in_order(seed):
    parse = random_parse(seed)
    picture = ElementTree.fromstring(Diagram(parse).svg())
    assert len(list(picture.iter(SVG + "path"))) == len(parse.links)
    texts = sorted(picture.iter(SVG + "text"), key=lambda text: int(text.get("x")))
    assert [text.text.strip("[]") for text in texts if text.text != "LEFT-WALL"] == parse.tokens


def test_markup_and_control_characters_stay_text():
    diagram = Diagram(Parse(["<script>&", "\x1b[2J\x00"], [(1, 2)]), ['"/><x\u202e'])
    assert "\\x1b[2J\\x00" in diagram.text()
    assert not {"\x1b", "\x00", "\u202e"} & set(diagram.text())
    texts = [text.text for text in ElementTree.fromstring(diagram._repr_svg_()).iter(SVG + "text")]
    assert texts == ['"/><x\\u202e', "<script>&", "\\x1b[2J\\x00"]


def test_sentences_with_no_links_or_no_words():
    assert str(Diagram(Parse(["hello"]))) == "hello"
    assert str(Diagram(Parse(["a", "b"]))) == "[a] [b]"
    assert str(Diagram(Parse([]))) == ""
    assert not list(ElementTree.fromstring(Diagram(Parse([])).svg()).iter(SVG + "text"))


def test_refuses_a_link_outside_the_sentence():
    with pytest.raises(ValueError, match="cannot have the link"):
        Diagram(Parse(["a", "b"], [(1, 3)])).text()


def test_the_example_in_the_manual(examples):
    results = doctest.testfile(str(examples.parent / "docs" / "browsing.md"), module_relative=False, encoding="utf-8")
    assert results.attempted and not results.failed
