"""Writes the nodes and edges of bundles, a batch at a time."""

from base64 import b64encode
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from functools import partial
from typing import Any

from ull_graph.progress import Advance
from ull_graph.store.bundles import Bundle, Edges, Ends, Nodes, Properties
from ull_graph.store.database import Database, Row
from ull_graph.store.statements import statement

CHUNK = "UllChunk"
_CHUNK_BYTES = 384 * 1024
_ITEMS_PER_ROW = 32  # a row with longer texts or lists counts as several

Ids = Mapping[str, Any]  # by label, the id for each key


class Writer:
    def __init__(
        self,
        database: Database,
        step: Callable[[], AbstractContextManager[None]],
        advance: Advance,
        graph: str,
        words: Mapping[str, str],
    ) -> None:
        """`step` surrounds each batch, `graph` is the id of the state node, and `words` has the id of each word."""
        self.database, self.step, self.advance, self.graph, self.words = database, step, advance, graph, words

    def write(self, bundle: Bundle, owner: str, extra: Properties, grammar: str | None) -> str:
        """`extra` goes on the head node, whose id is returned. `grammar` is the id of the grammar that owns it."""
        head = {
            **bundle.properties,
            **extra,
            "name": bundle.name,
            "ull_labels": bundle.labels,
            "ull_edges": [f"{edges.starts.label} {edges.type} {edges.ends.label}" for edges in bundle.edges],
            "ull_blobs": list(bundle.blobs),
        }
        ids: dict[str, Any] = {"UllGraph": [self.graph], "Word": self.words}
        links = [Edges("HOLDS", Ends("UllGraph", [0]), Ends(bundle.label, [0]))]
        if grammar is not None:
            rows = self.database.run(statement("grammars/category_ids"), {"grammar": grammar})
            ids |= {"Grammar": [grammar], "Category": {row["code"]: row["id"] for row in rows}}
            links.append(Edges("HAS_PART", Ends("Grammar", [0]), Ends(bundle.label, [0])))
        chunks, has_chunk = _chunks(bundle)
        links += [*bundle.edges, has_chunk]
        joined = {end.label for edges in links for end in (edges.starts, edges.ends)}
        for nodes in (Nodes(bundle.label, [head]), *bundle.nodes, chunks):
            if nodes.label in joined:
                ids[nodes.label] = self._nodes(nodes, owner)
            else:
                self.database.aside(nodes.label, partial(self._nodes, nodes, owner))
        for edges in links:
            self._edges(edges, ids)
        return ids[bundle.label][0]

    def _nodes(self, nodes: Nodes, owner: str) -> list[str]:
        ids: list[str] = []
        rows = (_stored(row) | {"ull_owner": owner, "ull_row": number} for number, row in enumerate(nodes.rows))
        for batch in _by_weight(rows, self.database.batch_size * _ITEMS_PER_ROW):
            with self.step():
                ids += self.database.create_nodes(nodes.label, batch)
            self.advance(len(batch))
        return ids

    def _edges(self, edges: Edges, ids: Ids) -> None:
        starts, ends = ([ids[end.label][key] for key in end.keys] for end in (edges.starts, edges.ends))
        rows: Sequence[Properties] = [{}] * len(starts) if edges.rows is None else edges.rows
        for first in range(0, len(starts), self.database.batch_size):
            batch = slice(first, first + self.database.batch_size)
            with self.step():
                self.database.create_edges(edges.type, starts[batch], ends[batch], list(map(_stored, rows[batch])))
            self.advance(len(starts[batch]))


def _stored(properties: Properties) -> Row:
    return {key: value for key, value in properties.items() if value is not None}


def _chunks(bundle: Bundle) -> tuple[Nodes, Edges]:
    """Blobs are kept as base64 text, which both stores and every client can carry."""
    rows, places = [], []
    for name, blob in bundle.blobs.items():
        for position, start in enumerate(range(0, len(blob), _CHUNK_BYTES)):
            rows.append({"data": b64encode(blob[start : start + _CHUNK_BYTES]).decode()})
            places.append({"blob": name, "position": position})
    heads, chunks = Ends(bundle.label, [0] * len(rows)), Ends(CHUNK, range(len(rows)))
    return Nodes(CHUNK, rows), Edges("HAS_CHUNK", heads, chunks, places)


def _by_weight(rows: Iterable[Row], limit: int) -> Iterator[list[Row]]:
    batch, weight = [], 0
    for row in rows:
        batch.append(row)
        weight += max(_ITEMS_PER_ROW, *(len(value) for value in row.values() if isinstance(value, str | list | tuple)))
        if weight >= limit:
            yield batch
            batch, weight = [], 0
    if batch:
        yield batch
