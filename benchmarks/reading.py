"""Reading parses, beside a reader that takes one line at a time and checks nothing."""

import gzip
from collections.abc import Iterator
from pathlib import Path

from benchmarks.common import Figure, timed
from ull_graph import read_parses


def _line_by_line(files: list[Path]) -> int:
    parses = []
    for file in files:
        for block in gzip.decompress(file.read_bytes()).decode().strip().split("\n\n"):
            sentence, *links = map(str.split, block.lower().split("\n"))
            parses.append((sentence, [(int(link[0]), int(link[2])) for link in links]))
    return len(parses)


def run(corpora: Path, scratch: Path) -> Iterator[Figure]:
    files = sorted((corpora / "gutenberg/train").glob("*.ull.gz"))
    seconds, corpus = timed(lambda: read_parses(files))
    peer, sentences = timed(lambda: _line_by_line(files))
    assert sentences == len(corpus)
    yield Figure(f"Reading and checking {sentences:,} parses", seconds, "s", "plain Python, unchecked", peer)
