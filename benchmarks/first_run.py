"""Each command that compiles, on the example corpus, as the very first to run after installation."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.commands import TINY, steps
from benchmarks.common import Figure, ull_graph


def run(corpora: Path, scratch: Path) -> Iterator[Figure]:
    for number, step in enumerate(steps(TINY, scratch / "work")):
        empty_cache = {"ULL_GRAPH_DB": str(scratch / "graph"), "NUMBA_CACHE_DIR": str(scratch / f"cache-{number}")}
        first = ull_graph(*step.arguments, env=empty_cache)
        if "Compiling" in first.stderr:
            yield Figure(f"`{step.name}`, first run", first.seconds, "s", target="under 30 s")
