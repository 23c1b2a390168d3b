"""Learning from 80% of a corpus and updating with the rest, beside learning again from all of it."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.common import Figure, ull_graph
from ull_graph.corpus.reading import read_parses
from ull_graph.corpus.writing import write_parses

_METHODS = {"default": (), "ale-50": ("--method", "ale", "--categories", 50)}


def run(corpora: Path, scratch: Path) -> Iterator[Figure]:
    for name, train, dev in (
        ("CDS", "cds/train.ull", "cds/dev.ull"),
        ("Gutenberg", "gutenberg/train", "gutenberg/dev.ull"),
    ):
        yield from _compare(name, corpora / train, corpora / dev, scratch / name)


def _compare(name: str, train: Path, dev: Path, scratch: Path) -> Iterator[Figure]:
    scratch.mkdir()
    corpus, db = read_parses(train), ("--db", scratch / "graph")
    for file, sentences in zip(
        ("first.ull", "rest.ull"), np.split(np.arange(len(corpus)), [len(corpus) * 4 // 5]), strict=True
    ):
        write_parses(corpus.select(sentences), scratch / file)
    ull_graph("ingest", scratch / "first.ull", *db)
    for method, options in _METHODS.items():
        ull_graph("learn", "--name", method, *options, *db)
    ull_graph("ingest", scratch / "rest.ull", *db)
    for method, options in _METHODS.items():
        updated = ull_graph("update", "--grammar", method, *db)
        relearned = ull_graph("learn", "--name", "relearned", *options, *db)
        ours, theirs = (
            ull_graph("evaluate", dev, "--grammar", g, "--json", *db).json()["f1"] for g in (method, "relearned")
        )
        yield Figure(f"{name}, {method}: dev after update", ours, "F1", "learning again", theirs, "within 0.01")
        target = "at most a third" if name == "Gutenberg" else ""
        yield Figure(f"{name}, {method}: update", updated.seconds, "s", "learning again", relearned.seconds, target)
