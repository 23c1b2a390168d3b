"""Makes a change to the graph all or nothing.

Where the database can do that itself, it does. A change too big for one transaction on a server keeps a journal on
the state node, and goes in two halves:

1. The new bundles are written. If this dies, the journal lists them, and the next command deletes them.
2. One transaction commits the change, by rewriting the journal. Then the counts are adjusted and the old bundles are
   deleted. Each batch notes how far the work has come, so if this dies, the next command finishes it.

No command reads a graph that has a journal.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from hashlib import sha256
from itertools import count
from typing import Any

from ull_graph.errors import UllGraphError
from ull_graph.progress import note, stage
from ull_graph.store.bundles import Bundle
from ull_graph.store.catalog import GRAMMAR, SOURCE, Catalog, Head
from ull_graph.store.counts import DELETED_AT_ONCE, Counter, Found, find
from ull_graph.store.database import FORMAT, Database, batches
from ull_graph.store.reading import read_parses
from ull_graph.store.sources import PARSES, unpack
from ull_graph.store.statements import statement
from ull_graph.store.tally import Tally, tally
from ull_graph.store.writing import CHUNK, Writer


@dataclass(frozen=True)
class Change:
    add: Sequence[Bundle] = ()  # a grammar comes before the bundles that it owns
    drop: Sequence[Head] = ()
    edits: Sequence[tuple[str, Mapping[str, Any]]] = ()  # small statements, by name, with their parameters
    settings: Mapping[str, Any] | None = None  # all of them


@dataclass(frozen=True)
class Journal:
    """What is left to do, as `ull_owner`s."""

    delete: Sequence[str]  # the new bundles until the change is committed, and the old ones after that
    labels: Sequence[str]  # of the nodes to delete
    count: Sequence[str] = ()  # sources to add to the counts
    uncount: Sequence[str] = ()


def apply(database: Database, catalog: Catalog, change: Change) -> None:
    """The caller has the writer's turn, and the graph has no journal."""
    drop = catalog.with_parts(list(change.drop))
    new_sources = [bundle for bundle in change.add if bundle.label == SOURCE]
    old_sources = [head for head in drop if head.label == SOURCE]
    with stage("Finding disjuncts"):
        counts = tally([unpack(bundle.blobs[PARSES]) for bundle in new_sources], read_parses(database, old_sources))
    numbers = count(max((head.serial for head in catalog.heads), default=0) + 1)
    serials = [None if bundle.label == SOURCE else next(numbers) for bundle in change.add]
    owners = list(map(_owner, change.add, serials))
    size = counts.size // (3 if catalog.of(SOURCE) else 1)  # where there are counts already, most rows exist
    size += sum(bundle.size for bundle in change.add) + sum(head.stored["ull_size"] for head in drop)
    undo = Journal(owners, _labels([bundle.labels for bundle in change.add]))
    redo = Journal(
        [head.owner for head in drop],
        _labels([head.stored["ull_labels"] for head in drop]),
        [owner for owner, bundle in zip(owners, change.add, strict=True) if bundle.label == SOURCE],
        [head.owner for head in old_sources],
    )
    with database.change(size) as atomic:
        write = _Write(database, catalog, atomic)
        graph = write.begin(undo)
        texts = [*counts.words, *sorted(set().union(*(bundle.words for bundle in change.add)) - set(counts.words))]
        words = write.words(texts)
        with stage("Writing to the graph", sum(bundle.size for bundle in change.add)) as advance:
            writer = Writer(database, write.step, advance, graph, dict(zip(texts, words.ids, strict=True)))
            _add(writer, catalog, change.add, serials)
            write.commit(redo, change)
            write.count(counts, words, done=0)
            database.join()
        write.finish(redo)


def recover(database: Database, catalog: Catalog) -> None:
    """Finish or undo the change that left a journal. The caller has the writer's turn."""
    journal = Journal(**json.loads(catalog.state["journal"]))
    note("Finishing a write that was interrupted" if "done" in catalog.state else "Undoing an interrupted write")
    added, removed = (
        read_parses(database, [head for head in catalog.heads if head.owner in owners])
        for owners in (set(journal.count), set(journal.uncount))
    )
    counts = tally(added, removed)
    write = _Write(database, catalog, atomic=False)
    done = write.take_over()
    write.count(counts, find(database, "Word", counts.words, counts.words), done)
    write.finish(journal)


class _Write:
    """One change in progress. Its revision number marks the state node as its own."""

    def __init__(self, database: Database, catalog: Catalog, atomic: bool) -> None:
        self.database, self.state, self.atomic = database, catalog.state, atomic
        self.revision = self.state.get("revision", 0) + 1

    def begin(self, undo: Journal) -> str:
        """Gives the id of the state node."""
        with self.step(expected=self.revision - 1):
            return self._set({"format": FORMAT, "revision": self.revision, "journal": json.dumps(asdict(undo))})

    def take_over(self) -> int:
        """Gives the rows done. A dead writer's last batch may still be committing, so they are read afterwards."""
        with self.step(expected=self.revision - 1):
            self._set({"revision": self.revision})
        state = Catalog.read(self.database).state
        if state.get("journal") != self.state["journal"]:
            raise UllGraphError("another process was still writing to the graph: try again")
        return state.get("done", 0)

    @contextmanager
    def step(self, done: int | None = None, *, expected: int | None = None) -> Iterator[None]:
        """One transaction. It fails if this process lost its turn unawares, as it does when the server restarts."""
        if self.atomic:
            yield
            return
        with self.database.transaction():
            rows = self.database.run(statement("store/fence"))
            if (rows[0]["revision"] if rows else 0) != (self.revision if expected is None else expected):
                raise UllGraphError("another process took over the graph during this write: run the command again")
            yield
            if done is not None:
                self._set({"done": done})

    def words(self, texts: Sequence[str]) -> Found:
        """Missing words are made before the commit: a user's own constraint on :Word could refuse one."""
        words = find(self.database, "Word", texts, texts)
        for rows in batches(words.missing.tolist(), self.database.batch_size):
            with self.step():
                nodes = [{"text": texts[row], "count": 0, "ull_key": texts[row]} for row in rows]
                words.ids[rows] = self.database.create_nodes("Word", nodes)
        return words

    def commit(self, redo: Journal, change: Change) -> None:
        with self.step(done=0):
            settings = {} if change.settings is None else {"settings": json.dumps(change.settings, sort_keys=True)}
            self._set({"journal": json.dumps(asdict(redo)), **settings})
            for name, parameters in change.edits:
                self.database.run(statement(name), parameters)

    def count(self, counts: Tally, words: Found, done: int) -> None:
        if counts.words:
            Counter(self.database, counts, words, self.step, done).apply()

    def finish(self, journal: Journal) -> None:
        if journal.delete:
            with self.step():  # the counts can no longer be worked out once their sources start to go
                self._set({"journal": json.dumps(asdict(Journal(journal.delete, journal.labels)))})
            for label in journal.labels:
                self._delete(statement("bundles/owned", label=label), {"owners": journal.delete})
            if SOURCE in journal.labels:
                self._delete(statement("counts/unused_connectors"), {})
            self._delete(statement("counts/unused_words"), {})
        with self.step():
            self._set({"journal": None, "done": None})

    def _delete(self, selection: str, parameters: Mapping[str, Any]) -> None:
        ids = [row["id"] for row in self.database.run(selection, parameters)]
        with stage("Deleting", len(ids)) as advance:
            for batch in batches(ids, DELETED_AT_ONCE):
                with self.step():
                    self.database.run(statement("store/delete_nodes"), {"ids": batch})
                advance(len(batch))

    def _set(self, properties: Mapping[str, Any]) -> str:
        return self.database.run(statement("store/set_state"), {"properties": properties})[0]["id"]


def _add(writer: Writer, catalog: Catalog, bundles: Sequence[Bundle], serials: Sequence[int | None]) -> None:
    grammars: dict[str | None, tuple[str | None, str | None]] = {None: (None, None)}
    grammars |= {head.name: (head.id, head.owner) for head in catalog.of(GRAMMAR)}
    for bundle, serial in zip(bundles, serials, strict=True):
        owner = _owner(bundle, serial)
        grammar, parent = grammars[bundle.grammar]
        extra = {"serial": serial, "ull_parent": parent, "ull_size": bundle.size}
        head = writer.write(bundle, owner, extra, grammar)
        if bundle.label == GRAMMAR:
            grammars[bundle.name] = (head, owner)


def _owner(bundle: Bundle, serial: int | None) -> str:
    """A source's does not depend on when it came, so the same sources always make the same nodes."""
    if bundle.label == SOURCE:
        return sha256(f"{bundle.properties['digest']} {bundle.name}".encode()).hexdigest()[:16]
    return f"{bundle.label} {serial}"


def _labels(of_bundles: Sequence[Sequence[str]]) -> list[str]:
    """In the order in which to delete: heads last, since they have the most relationships."""
    heads = {labels[0] for labels in of_bundles}
    return sorted({CHUNK}.union(*of_bundles), key=lambda label: (label in heads, label))
