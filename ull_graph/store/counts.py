"""Brings words, connectors, disjuncts and links into line with a `Tally`, a batch at a time."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ull_graph.progress import Advance, stage
from ull_graph.ragged import Array, take_rows
from ull_graph.store.database import Database, Row, batches
from ull_graph.store.statements import INWARD, OUTWARD, statement
from ull_graph.store.tally import Tally

DELETED_AT_ONCE = 2_000  # nodes, each with its relationships
_UPDATED_AT_ONCE = 10_000  # fewer than a bulk load creates, since each may be on a page of its own

# Surrounds one batch. It is given the number of rows that will be done once the batch is.
Step = Callable[[int], AbstractContextManager[None]]


@dataclass(frozen=True, eq=False)
class Found:
    """Nodes that were looked up. One that is missing has the id None and the count 0."""

    ids: Array
    counts: Array

    def __getitem__(self, rows: Array | slice) -> "Found":
        return Found(self.ids[rows], self.counts[rows])

    @property
    def missing(self) -> Array:
        return np.flatnonzero(~self.ids.astype(bool))


def find(database: Database, label: str, keys: Sequence[str | int], texts: Sequence[str]) -> Found:
    """A disjunct's key is a hash, so the text must agree too."""
    found = Found(np.full(len(keys), None), np.zeros(len(keys), np.int64))
    rows = {pair: row for row, pair in enumerate(zip(keys, texts, strict=True))}
    for batch in batches(keys, database.batch_size):
        for node in database.run(statement("counts/find", label=label), {"keys": list(batch)}):
            row = rows.get((node["key"], node["key"] if isinstance(node["key"], str) else node["text"]))
            if row is not None:
                found.ids[row], found.counts[row] = node["id"], node["count"]
    return found


class Counter:
    """The rows of a tally are numbered through words, connectors, disjuncts and links; the first `done` are skipped."""

    def __init__(self, database: Database, tally: Tally, words: Found, step: Step, done: int) -> None:
        self.database, self.tally, self.words, self.step, self.done = database, tally, words, step, done
        self.connector_texts = np.array(tally.connectors, object)
        self.connectors = find(database, "Connector", tally.connectors, tally.connectors)
        self.passed = 0

    def apply(self) -> None:
        tally = self.tally
        stages = (
            (self._words, len(tally.words)),
            (self._connectors, len(tally.connectors)),
            (self._disjuncts, len(tally.disjunct_keys)),
            (self._links, len(tally.links)),
        )
        with stage("Counting links and disjuncts", sum(rows for _, rows in stages) - self.done) as advance:
            for write, rows in stages:
                for batch in self._remaining(rows, advance):
                    with self.step(self.passed + batch.stop):
                        write(batch)

    def _remaining(self, rows: int, advance: Advance) -> Iterator[slice]:
        for start in range(max(self.done - self.passed, 0), rows, self.database.batch_size):
            stop = min(start + self.database.batch_size, rows)
            yield slice(start, stop)
            advance(stop - start)
        self.passed += rows

    def _words(self, rows: slice) -> None:
        self._add_to_nodes(self.words[rows], self.tally.word_changes[rows])

    def _connectors(self, rows: slice) -> None:
        found, changes = self.connectors[rows], self.tally.connector_changes[rows]
        self._add_to_nodes(found, changes)
        new = found.missing
        nodes = [
            {"text": text, "direction": text[-1], "count": count, "ull_key": text}
            for text, count in zip(self.connector_texts[rows][new], changes[new].tolist(), strict=True)
        ]
        found.ids[new] = self.database.create_nodes("Connector", nodes)
        words = self.words.ids[self.tally.connector_words[rows][new]]
        self.database.create_edges("TO", found.ids[new].tolist(), words.tolist(), [{}] * len(new))

    def _disjuncts(self, rows: slice) -> None:
        tally = self.tally
        flat, starts = take_rows(tally.disjunct_starts, np.arange(rows.start, rows.stop))
        connectors, keys, changes = tally.disjuncts[flat], tally.disjunct_keys[rows], tally.disjunct_changes[rows]
        spelled = self.connector_texts[connectors].tolist()
        texts = np.array([" & ".join(spelled[start:stop]) for start, stop in pairwise(starts.tolist())], object)

        # A disjunct with a connector that the graph did not have cannot be there either.
        possible = (np.minimum.reduceat(self.connectors.counts[connectors], starts[:-1]) > 0) | (changes <= 0)
        found = Found(np.full(len(keys), None), np.zeros(len(keys), np.int64))
        looked = find(self.database, "Disjunct", keys[possible].tolist(), texts[possible].tolist())
        found.ids[possible], found.counts[possible] = looked.ids, looked.counts
        spent = found.counts + changes <= 0
        self._add_to_nodes(found[~spent], changes[~spent])

        new = np.flatnonzero((found.counts == 0) & ~spent)
        nodes = [
            {"text": text, "count": count, "ull_key": key}
            for text, count, key in zip(texts[new], changes[new].tolist(), keys[new].tolist(), strict=True)
        ]
        found.ids[new] = self.database.create_nodes("Disjunct", nodes)
        uses = tally.uses[slice(*np.searchsorted(tally.uses[:, 0], (rows.start, rows.stop)))]
        uses = uses[~spent[uses[:, 0] - rows.start]]
        self._add_to_edges("HAS_DISJUNCT", self.words[uses[:, 1]], found[uses[:, 0] - rows.start], uses[:, 2])
        parts, part_starts = take_rows(starts, new)
        lengths = np.diff(part_starts)
        self.database.create_edges(
            "HAS_CONNECTOR",
            np.repeat(found.ids[new], lengths).tolist(),
            self.connectors.ids[connectors[parts]].tolist(),
            _properties("position", parts - np.repeat(starts[new], lengths)),
        )
        for ids in batches(found.ids[spent].tolist(), DELETED_AT_ONCE):
            self.database.run(statement("store/delete_nodes"), {"ids": ids})

    def _links(self, rows: slice) -> None:
        lefts, rights, changes = self.tally.links[rows].T
        self._add_to_edges("LINKS_TO", self.words[lefts], self.words[rights], changes)

    def _add_to_nodes(self, nodes: Found, changes: Array) -> None:
        changed = nodes.ids.astype(bool) & (changes != 0)
        for rows in batches(list(zip(nodes.ids[changed], changes[changed].tolist(), strict=True)), _UPDATED_AT_ONCE):
            self.database.run(statement("counts/add_to_nodes"), {"rows": rows})

    def _add_to_edges(self, type: str, starts: Found, ends: Found, changes: Array) -> None:
        """Finding an edge means scanning the edges of one end, so it starts from the rarer: never from "the"."""
        new = changes > 0
        possible = ((starts.counts > 0) & (ends.counts > 0)) | ~new
        outward = 3 * starts.counts <= ends.counts  # a start is a word, whose outgoing edges are of both types
        for arrow, chosen, quiet, busy in ((OUTWARD, outward, starts, ends), (INWARD, ~outward, ends, starts)):
            at = np.flatnonzero(possible & chosen)
            wanted = list(zip(quiet.ids[at], busy.ids[at], changes[at].tolist(), at.tolist(), strict=True))
            for rows in batches(wanted, _UPDATED_AT_ONCE):
                updated = self.database.run(statement("counts/add_to_edges", type=type, **arrow), {"rows": rows})
                new[[row["found"] for row in updated]] = False
        counts = _properties("count", changes[new])
        self.database.create_edges(type, starts.ids[new].tolist(), ends.ids[new].tolist(), counts)


def _properties(name: str, values: Array) -> list[Row]:
    """`{name: value}` for each value. Equal ones are the same object."""
    distinct, which = np.unique(values, return_inverse=True)
    return np.array([{name: value} for value in distinct.tolist()], object)[which].tolist()
