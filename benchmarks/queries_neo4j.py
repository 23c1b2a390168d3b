"""The stored queries on a copy of the Gutenberg graph in Neo4j, and whether both stores give the same rows."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.common import Figure, ull_graph
from benchmarks.queries import learned, questions, timings
from benchmarks.store import _empty_graph
from ull_graph import Graph


def run(corpora: Path, scratch: Path) -> Iterator[Figure]:
    folder = learned(corpora, scratch)
    with Graph(folder) as graph:
        asked = questions(graph)
        expected = [graph.query(name, parameters) for name, values in asked.items() for parameters in values]
    answers: list[object] = []
    with _empty_graph("Neo4j", scratch / "neo4j") as uri:
        ull_graph("copy", uri, "--db", folder)
        with Graph(uri) as graph:
            yield from timings(graph, asked, "Neo4j", answers)
    differing = sum(ours != theirs for ours, theirs in zip(answers, expected, strict=True))
    yield Figure(f"Answers that differ between the stores, of {len(answers)}", differing, target="none")
