"""`link` on the Gutenberg text and on ten copies of it, in each of which the rare words are new."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from benchmarks.common import Figure, ull_graph
from ull_graph.corpus.text import read_text

_RARE = 20


def run(corpora: Path, scratch: Path) -> Iterator[Figure]:
    corpus, text, runs = read_text(corpora / "gutenberg/train"), scratch / "books.txt", []
    for copy in range(10):
        counted = zip(corpus.words, corpus.word_counts, strict=True)
        renamed = replace(corpus, words=[f"{copy}{word}" if count < _RARE else word for word, count in counted])
        with text.open("a", encoding="utf-8") as file:
            file.writelines(" ".join(parse.tokens) + "\n" for parse in renamed)
        if copy in (0, 9):
            runs.append(ull_graph("link", text, "--pretokenized", "-o", scratch / "books.ull"))
    once, tenfold = runs
    yield Figure("link, ten times the text", tenfold.seconds / once.seconds, "times as long", target="at most 12")
    yield Figure("link, ten times the text, peak memory", tenfold.gigabytes, "GB", target="within 12 GB")
