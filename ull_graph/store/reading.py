"""Reads stored bundles back."""

from base64 import b64decode
from collections.abc import Sequence
from operator import itemgetter

from ull_graph.corpus.corpus import Corpus
from ull_graph.store.bundles import Bundle, Edges, Ends, Nodes
from ull_graph.store.catalog import Head
from ull_graph.store.database import Database, batches, visible
from ull_graph.store.sources import PARSES, unpack
from ull_graph.store.statements import INWARD, OUTWARD, statement


def read_blobs(database: Database, heads: Sequence[Head], blob: str) -> list[bytes]:
    """The blob of this name from each bundle; empty where there is none."""
    chunks: dict[str, list[bytes]] = {head.id: [] for head in heads}
    for ids in batches(list(chunks), 64):
        rows = database.run(statement("bundles/chunks"), {"heads": ids, "blob": blob})
        for row in sorted(rows, key=itemgetter("position")):
            chunks[row["id"]].append(b64decode(row["data"]))
    return [b"".join(chunks[head.id]) for head in heads]


def read_parses(database: Database, sources: Sequence[Head]) -> list[Corpus]:
    return [unpack(blob) for blob in read_blobs(database, sources, PARSES)]


def read_bundle(database: Database, head: Head, grammar: str | None) -> Bundle:
    """Nodes come back in the order in which they were given, and edges sorted by their ends."""
    return Bundle(
        head.label,
        head.name,
        head.properties,
        [_nodes(database, head, label) for label in head.stored["ull_labels"][1:]],
        [_edges(database, head, *kind.split()) for kind in head.stored["ull_edges"]],
        {blob: read_blobs(database, [head], blob)[0] for blob in head.stored["ull_blobs"]},
        grammar,
    )


def _nodes(database: Database, head: Head, label: str) -> Nodes:
    rows = [row["properties"] for row in database.run(statement("bundles/nodes", label=label), {"owner": head.owner})]
    return Nodes(label, [visible(row) for row in sorted(rows, key=itemgetter("ull_row"))])


def _edges(database: Database, head: Head, start: str, type: str, end: str) -> Edges:
    labels = head.stored["ull_labels"]
    own, other, arrow = (start, end, OUTWARD) if start in labels else (end, start, INWARD)
    key = "ull_row" if other in labels else {"Word": "text", "Category": "code"}[other]
    text = statement("bundles/edges", own=own, type=type, other=other, key=key, **arrow)
    first, second = ("own", "other") if start in labels else ("other", "own")
    rows = sorted(database.run(text, {"owner": head.owner}), key=itemgetter(first, second))
    return Edges(
        type,
        Ends(start, [row[first] for row in rows]),
        Ends(end, [row[second] for row in rows]),
        [visible(row["properties"]) for row in rows],
    )
