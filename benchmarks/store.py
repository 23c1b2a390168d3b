"""Ingestion on both stores: a first load, and a small addition to a big and to a small graph."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from benchmarks.common import Figure, ull_graph
from ull_graph.corpus.reading import read_parses
from ull_graph.corpus.writing import write_ull
from ull_graph.store.launcher import LocalServer, ServerOptions, free_port


@contextmanager
def _empty_graph(store: str, folder: Path) -> Iterator[str]:
    if store == "Embedded":
        yield str(folder)
        return
    os.environ.update(NEO4J_USERNAME="neo4j", NEO4J_PASSWORD=secrets.token_hex(8))
    with LocalServer(ServerOptions(folder, free_port(), None), os.environ["NEO4J_PASSWORD"]) as server:
        yield server.uri


def run(corpora: Path, scratch: Path) -> Iterator[Figure]:
    train, tenth, addition = corpora / "gutenberg" / "train", scratch / "tenth.ull", scratch / "addition.ull"
    whole = read_parses(train)
    write_ull(whole.select(np.arange(0, len(whole), 10)), tenth)
    write_ull(read_parses(corpora / "gutenberg" / "dev.ull").select(np.arange(1000)), addition)
    for store, limit in (("Embedded", 120), ("Neo4j", 360)):
        with _empty_graph(store, scratch / f"{store} small") as db:
            ull_graph("ingest", tenth, "--db", db)
            to_small = ull_graph("ingest", addition, "--db", db)
        with _empty_graph(store, scratch / f"{store} big") as db:
            first = ull_graph("ingest", train, "--db", db)
            to_big = ull_graph("ingest", addition, "--db", db)
            removal = ull_graph("remove", addition, "--db", db)
        yield Figure(f"{store}: first ingest of Gutenberg", first.seconds, "s", target=f"under {limit} s")
        if store == "Embedded":
            yield Figure(f"{store}: its peak memory", first.gigabytes, "GB", target="under 4 GB")
        yield Figure(
            f"{store}: adding 1,000 sentences",
            to_big.seconds,
            "s",
            "the same on a tenth of the graph",
            to_small.seconds,
            "under 15 s, and at most twice as long",
        )
        yield Figure(f"{store}: removing them", removal.seconds, "s")
