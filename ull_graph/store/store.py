"""The one interface to a graph, whichever database holds it."""

import json
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Self, TypeVar

from ull_graph.corpus.corpus import Corpus
from ull_graph.errors import UllGraphError
from ull_graph.grammar.model import Grammar
from ull_graph.store.bundles import Bundle
from ull_graph.store.catalog import GRAMMAR, SOURCE, Catalog, Head, read_state
from ull_graph.store.changes import Change, apply, recover
from ull_graph.store.copying import plan_copy, read_contents
from ull_graph.store.database import Database, Row
from ull_graph.store.grammars import GrammarInfo, TrainingData, grammar_bundle, read_grammar, read_training_data
from ull_graph.store.library import stored_query
from ull_graph.store.reading import read_blobs, read_bundle, read_parses
from ull_graph.store.sources import Ingested, Source, plan_ingest, select_sources, source_bundle
from ull_graph.store.statements import statement

T = TypeVar("T")
PathLike = str | os.PathLike[str]


@dataclass(frozen=True)
class Stats:
    sentences: int
    tokens: int
    words: int
    links: int  # occurrences, wall links not counted
    disjuncts: int
    sources: int
    grammars: int


@dataclass(frozen=True)
class Removed:
    sources: tuple[str, ...]
    grammars: tuple[str, ...]


class Store:
    """Every method is atomic: it writes all or nothing, and never reads half of another process's write."""

    def __init__(self, database: Database) -> None:
        self.location = database.location
        self._database, self._closed = database, False
        self._has_turn = False
        self._last_read: tuple[tuple[Source, ...], Corpus] | None = None
        try:
            with database.mutex:
                read_state(database)  # a wrong password or a newer format shows now, before any work is done
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        if not self._closed:
            self._closed = True
            self._database.close()

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Keep other writers out, as around reading a grammar and saving an edit of it."""
        with self._in_use():
            if self._has_turn:
                yield
                return
            with self._database.turn():
                self._has_turn = True
                try:
                    yield
                finally:
                    self._has_turn = False

    # Settings

    def settings(self) -> dict[str, Any]:
        return self._read(lambda catalog: catalog.settings)

    def remember(self, settings: Mapping[str, Any]) -> None:
        """Add or change settings, which are JSON values."""
        with self._changing() as catalog:
            self._apply(catalog, Change(settings=_merged(catalog, settings)))

    # Sentences

    def ingest(
        self, sources: Iterable[tuple[PathLike, Corpus]], settings: Mapping[str, Any] | None = None
    ) -> list[Ingested]:
        """Record each (path, parses), and remember `settings` with them.

        Content that the graph has changes nothing, and new content at a known path replaces the old.
        """
        given = [source_bundle(os.fspath(path), corpus) for path, corpus in sources]
        with self._changing() as catalog:
            outcomes, added, dropped = plan_ingest(catalog.of(SOURCE), given)
            self._apply(catalog, Change(added, dropped, settings=_merged(catalog, settings or {})))
        return outcomes

    def sources(self) -> list[Source]:
        """Sorted by path."""
        return self._read(lambda catalog: list(map(Source.of, catalog.of(SOURCE))))

    def corpus(self) -> Corpus:
        """All parses, in an order that does not depend on how they came."""

        def read(catalog: Catalog) -> tuple[tuple[Source, ...], Corpus]:
            sources = tuple(map(Source.of, catalog.of(SOURCE)))
            if self._last_read is not None and self._last_read[0] == sources:
                return self._last_read
            return sources, Corpus.concatenate(read_parses(self._database, catalog.of(SOURCE))).canonical()

        self._last_read = self._read(read)
        return self._last_read[1]

    def stats(self) -> Stats:
        def read(catalog: Catalog) -> Stats:
            sources = list(map(Source.of, catalog.of(SOURCE)))
            [counted] = self._database.run(statement("store/stats"))
            return Stats(
                sum(source.sentences for source in sources),
                sum(source.tokens for source in sources),
                counted["words"],
                sum(source.links for source in sources),
                counted["disjuncts"],
                len(sources),
                len(catalog.of(GRAMMAR)),
            )

        return self._read(read)

    # Grammars

    def save_grammar(
        self, grammar: Grammar, data: TrainingData | None = None, *, keep_previous_as: str | None = None
    ) -> None:
        """Store it as the newest grammar. One of the same name is replaced, or renamed to `keep_previous_as`.

        `data` is the record of what it came from: by default, what `corpus` last read.
        """
        if not grammar.name:
            raise UllGraphError("a grammar needs a name to be stored under")
        if data is None:
            if self._last_read is None:
                self.corpus()
            assert self._last_read is not None
            data = TrainingData.of(*self._last_read)
        bundle = grammar_bundle(grammar, data)
        with self._changing() as catalog:
            displaced, edits = catalog.find(GRAMMAR, grammar.name), []
            if displaced and keep_previous_as:
                edits.append(("grammars/rename", {"grammar": displaced.id, "name": keep_previous_as}))
                displaced = catalog.find(GRAMMAR, keep_previous_as)
            self._apply(catalog, Change([bundle], [displaced] if displaced else [], edits))

    def save_name(self, grammar: Grammar, code: str) -> None:
        """Store one category's name and the options alone, in place, and make the grammar the newest."""
        with self._changing() as catalog:
            head = catalog.grammar(grammar.name)
            values = {"grammar": head.id, "code": code, "name": grammar.by_code[code].name}
            values["options"] = json.dumps(dict(grammar.options), sort_keys=True)
            later = catalog.heads[-1].serial + 1 - head.serial
            self._apply(catalog, Change(edits=[("grammars/rename_category", values | {"later": later})]))

    def grammar(self, name: str | None = None, *, link_costs: bool = True) -> Grammar:
        """The grammar of that name, or the newest. Without `link_costs`, that table is left unread and empty."""
        return self._read(lambda catalog: read_grammar(self._database, catalog.grammar(name), link_costs=link_costs))

    def grammar_info(self, name: str | None = None) -> GrammarInfo:
        return self._read(lambda catalog: GrammarInfo.of(catalog.grammar(name)))

    def grammars(self) -> list[GrammarInfo]:
        """Oldest first."""
        return self._read(lambda catalog: list(map(GrammarInfo.of, catalog.of(GRAMMAR))))

    def training_data(self, name: str | None = None) -> TrainingData:
        return self._read(lambda catalog: read_training_data(self._database, catalog.grammar(name)))

    # Removing and copying

    def remove(self, *, sources: Iterable[PathLike] = (), grammars: Iterable[str] = ()) -> Removed:
        """A source is named by its path, its folder or the end of its path. A word stays while a grammar has it."""
        with self._changing() as catalog:
            heads = [head for name in sources for head in select_sources(catalog.of(SOURCE), os.fspath(name))]
            heads = catalog.with_parts([*heads, *map(catalog.grammar, grammars)])
            self._apply(catalog, Change(drop=heads))
        return Removed(*(tuple(head.name for head in heads if head.label == label) for label in (SOURCE, GRAMMAR)))

    def copy_to(self, target: "Store", *, replace: bool = False) -> None:
        """Make `target` hold what this graph holds. Unless `replace` is set, refuse if it would lose anything."""
        if target.location == self.location:
            raise UllGraphError(f"cannot copy {self.location} onto itself")
        contents = self._read(lambda catalog: read_contents(self._database, catalog))
        with target._changing() as catalog:
            target._apply(catalog, plan_copy(contents, target._database, catalog, replace=replace))

    # Other features' nodes

    def put(self, *bundles: Bundle) -> None:
        """Store bundles, each in place of any with the same label, name and grammar."""
        if any(bundle.label in (SOURCE, GRAMMAR) for bundle in bundles):
            raise ValueError("sources and grammars have methods of their own")
        with self._changing() as catalog:
            previous = [_find(catalog, bundle.label, bundle.name, bundle.grammar) for bundle in bundles]
            self._apply(catalog, Change(bundles, [head for head in previous if head]))

    def bundles(self, label: str, grammar: str | None = None) -> list[Head]:
        """Their head nodes, each with `name` and `properties`, oldest first."""
        return self._read(lambda catalog: catalog.of(label, catalog.grammar(grammar) if grammar else None))

    def bundle(self, label: str, name: str, grammar: str | None = None) -> Bundle | None:
        def read(catalog: Catalog) -> Bundle | None:
            head = _find(catalog, label, name, grammar)
            return read_bundle(self._database, head, grammar) if head else None

        return self._read(read)

    def blob(self, label: str, name: str, blob: str, grammar: str | None = None) -> bytes | None:
        """One blob of a bundle, without its nodes."""

        def read(catalog: Catalog) -> bytes | None:
            head = _find(catalog, label, name, grammar)
            return read_blobs(self._database, [head], blob)[0] if head and blob in head.stored["ull_blobs"] else None

        return self._read(read)

    def remove_bundle(self, label: str, name: str, grammar: str | None = None) -> bool:
        """Says whether there was one."""
        with self._changing() as catalog:
            head = _find(catalog, label, name, grammar)
            self._apply(catalog, Change(drop=[head] if head else []))
        return head is not None

    # Cypher

    def query(self, query: str, parameters: Mapping[str, Any] | None = None, *, write: bool = False) -> list[Row]:
        """Run Cypher, or the stored query of that name, whose `$grammar` is the newest unless given."""
        stored = stored_query(query)

        def run(catalog: Catalog) -> list[Row]:
            values = dict(parameters or {})
            if stored is not None:
                if any(parameter.name == "grammar" for parameter in stored.parameters):
                    values["grammar"] = catalog.grammar(values.get("grammar")).name
                values = stored.bind(values)
            return self._database.query(stored.text if stored else query, values, write=write)

        if not write:
            return self._read(run)
        with self._in_use():
            # Not under the writer's turn: a query that touches every node would wait for ever on our own lock.
            return run(self._read(lambda catalog: catalog))

    @contextmanager
    def _in_use(self) -> Iterator[None]:
        if self._closed:
            raise UllGraphError(f"the graph at {self.location} has been closed")
        with self._database.mutex:
            yield

    def _read(self, read: Callable[[Catalog], T]) -> T:
        """Readers take no lock, unless a write is under way, died, or starts while they read."""
        with self._in_use():
            catalog = Catalog.read(self._database)
            if "journal" not in catalog.state:
                try:
                    result = read(catalog)
                except Exception:
                    if read_state(self._database) == catalog.state:
                        raise
                else:
                    if read_state(self._database) == catalog.state:
                        return result
            with self._changing() as catalog:
                return read(catalog)

    @contextmanager
    def _changing(self) -> Iterator[Catalog]:
        with self.writing():
            while "journal" in (catalog := Catalog.read(self._database)).state:
                recover(self._database, catalog)
            yield catalog

    def _apply(self, catalog: Catalog, change: Change) -> None:
        if change.add or change.drop or change.edits or change.settings not in (None, catalog.settings):
            apply(self._database, catalog, change)
        if any(bundle.label == SOURCE for bundle in change.add) or any(head.label == SOURCE for head in change.drop):
            self._last_read = None


def _find(catalog: Catalog, label: str, name: str, grammar: str | None) -> Head | None:
    return catalog.find(label, name, catalog.grammar(grammar) if grammar else None)


def _merged(catalog: Catalog, settings: Mapping[str, Any]) -> dict[str, Any]:
    return catalog.settings | json.loads(json.dumps(dict(settings)))
