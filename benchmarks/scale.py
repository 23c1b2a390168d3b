"""The main jobs on the Gutenberg corpus, and on ten times as many sentences with a growing vocabulary."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.common import Figure, Run, ull_graph
from ull_graph.corpus.corpus import Corpus
from ull_graph.corpus.reading import read_parses
from ull_graph.corpus.writing import write_ull

_COPIES = 10
_COMMON = 2_000  # a word seen this often keeps its places
_RARE = 5  # a word seen less often is a new word in each copy


def variation(corpus: Corpus, copy: int) -> Corpus:
    """The same links over other words, so that a copy brings new sentences, word pairs and disjuncts, as new books do.

    Tokens of all but the common words trade places with others that follow the same word and have as many links.
    """
    counts = corpus.word_counts
    movable = np.flatnonzero(counts[corpus.tokens] < _COMMON)
    leftward, rightward = (np.bincount(ends + 1, minlength=len(corpus.tokens) + 1)[1:] for ends in corpus.link_tokens.T)
    places = (np.roll(corpus.tokens, 1)[movable], leftward[movable], rightward[movable])
    shuffled = np.lexsort((np.random.default_rng(copy).random(len(movable)), *places))
    tokens = corpus.tokens.copy()
    tokens[movable[np.lexsort(places)]] = tokens[movable[shuffled]]
    words = [f"{copy}{word}" if count < _RARE else word for word, count in zip(corpus.words, counts, strict=True)]
    return replace(corpus, words=words, tokens=tokens)


def write_copies(corpus: Corpus, copies: int, folder: Path) -> None:
    """The corpus and its variations as files in `parses/`, and all their sentences in `text.txt`."""
    (folder / "parses").mkdir(parents=True)
    with (folder / "text.txt").open("w", encoding="utf-8") as text:
        for copy in range(copies):
            part = variation(corpus, copy) if copy else corpus
            write_ull(part, folder / "parses" / f"{copy}.ull")
            text.writelines(" ".join(parse.tokens) + "\n" for parse in part)


def _jobs(folder: Path) -> dict[str, Run]:
    graph = {"ULL_GRAPH_DB": str(folder / "graph")}
    text = [folder / "text.txt", "--pretokenized", "-o", folder / "out.ull"]
    jobs = {"ingest": [folder / "parses"], "learn": [], "link": text, "parse": text}
    return {command: ull_graph(command, *arguments, env=graph) for command, arguments in jobs.items()}


def run(corpora: Path, scratch: Path) -> Iterator[Figure]:
    corpus = read_parses(corpora / "gutenberg/train")
    write_copies(corpus, 1, scratch / "once")
    write_copies(corpus, _COPIES, scratch / "tenfold")
    once, tenfold = _jobs(scratch / "once"), _jobs(scratch / "tenfold")
    for command, big in tenfold.items():
        name = f"`{command}`, {_COPIES * len(corpus):,} sentences"
        yield Figure(name, big.seconds, "s", "on a tenth of them", once[command].seconds, "at most 12 times as long")
        yield Figure(f"{name}, peak memory", big.gigabytes, "GB", "on a tenth", once[command].gigabytes, "within 12 GB")
