"""As `commands`, on the last twelve books of the Gutenberg corpus, with the 2,000 sentences of `dev` as new text."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.commands import Input, on_both_stores
from benchmarks.common import Figure
from ull_graph import read_parses


def run(corpora: Path, scratch: Path) -> Iterator[Figure]:
    *train, more = sorted((corpora / "gutenberg/train").glob("*.ull.gz"))[-13:]
    size = f"{len(read_parses(train)):,} sentences"
    yield from on_both_stores(Input(size, train, more, corpora / "gutenberg/dev.ull"), scratch)
