"""The embedded adapter: ArcadeDB, in a folder and in this process."""

import atexit
import os
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any, ClassVar

import jpype
from arcadedb_embedded import ArcadeDBError, ResultSet, convert_java_to_python

from ull_graph.errors import UllGraphError
from ull_graph.store import jvm
from ull_graph.store.database import Database, Row, batches, visible
from ull_graph.store.folder import Folder
from ull_graph.store.jvm import arcade, as_json
from ull_graph.store.loader import Loader
from ull_graph.store.statements import schema

# A bulk load must first copy the database. It wins back about this many bytes of copying for each row,
_BYTES_PER_ROW = 20_000
_FEWEST_BULK_ROWS = 8_000  # and this many rows pay for closing and opening it.
_MOST_TRANSACTION_ROWS = 40_000  # a transaction holds every page that it changes in memory
_BULK_BATCH_SIZE = 40_000
_MANY_TOKENS, _MANY_BYTES = 250_000, 50_000_000  # of a load and of a graph, for which Java is tuned to long work


class Embedded(Database):
    _opened: ClassVar[dict[Path, "Embedded"]] = {}
    _opening = threading.RLock()

    @classmethod
    def open(cls, location: str | os.PathLike[str], *, create: bool, tokens: int) -> "Embedded":
        """A process can open a database only once, so all its stores on one folder share an adapter."""
        path = Path(location).expanduser().resolve()
        with cls._opening:
            if path in cls._opened and cls._opened[path]._folder.current() is None:
                with suppress(UllGraphError):  # the folder was deleted while open, as happens in a notebook
                    cls._opened[path]._retire()
            if path not in cls._opened:
                cls._opened[path] = cls(path, create=create, tokens=tokens)
            cls._opened[path]._users += 1
            return cls._opened[path]

    def __init__(self, path: Path, *, create: bool, tokens: int) -> None:
        super().__init__(str(path))
        self._users, self._retired = 0, False
        self._java: Any = None  # the open database
        self._loader: Loader | None = None  # during a bulk load
        with self._failures():
            self._folder = Folder(path, create=create)
            try:
                jvm.start(long_job=tokens > _MANY_TOKENS or self._folder.size() > _MANY_BYTES)
                self._folder.tidy()
                if self._folder.current() is None:
                    with self._draft():
                        for text in schema():
                            self.run(text)
            except BaseException:
                self._folder.release()
                raise
        atexit.register(self._retire)  # before Java's own shutdown, which cannot close a database and complains

    def run(self, text: str, parameters: Mapping[str, Any] | None = None) -> list[Row]:
        with self._failures():
            if self._loader and self._loader.is_mine():
                self._loader.flush()
            with self.transaction() if self._loader else nullcontext():
                return _rows(self._database().command, text, parameters or {})

    def query(self, text: str, parameters: Mapping[str, Any], *, write: bool) -> list[Row]:
        with self._failures("the query failed"), self.transaction():
            database = self._database()
            if not write and not database.getQueryEngine("opencypher").analyze(text).isIdempotent():
                raise UllGraphError("this query would change the graph: add --write (write=True) to allow that")
            return _plain(_rows(database.command if write else database.query, text, parameters))

    def turn(self) -> AbstractContextManager[None]:
        return nullcontext()  # the folder's lock is held for as long as the store is open

    @contextmanager
    def change(self, size: int) -> Iterator[bool]:
        with self._failures():
            break_even = min(_FEWEST_BULK_ROWS + self._folder.size() // _BYTES_PER_ROW, _MOST_TRANSACTION_ROWS)
            with self._bulk_load() if size > break_even else self.transaction():
                yield True

    @contextmanager
    def transaction(self) -> Iterator[None]:
        database = self._database()
        try:
            database.begin()
            yield
            database.commit()
        finally:
            if database.isOpen() and database.isTransactionActive():
                database.rollback()

    def close(self) -> None:
        with self._opening:
            self._users -= 1
            if self._users == 0:
                self._retire()

    def aside(self, label: str, work: Callable[[], object]) -> None:
        if self._loader:
            self._loader.aside(label, work)
        else:
            work()

    def join(self) -> None:
        if self._loader:
            self._loader.join()

    def create_nodes(self, label: str, rows: Sequence[Row]) -> list[str]:
        if rows and self._loader and self._loader.is_mine():
            return self._loader.create_nodes(label, rows)
        return [
            id for part in batches(rows, Database.batch_size // 2) for id in Database.create_nodes(self, label, part)
        ]

    def create_edges(self, type: str, starts: Sequence[str], ends: Sequence[str], rows: Sequence[Row]) -> None:
        if rows and self._loader:
            self._loader.create_edges(type, starts, ends, rows)
        else:
            super().create_edges(type, starts, ends, rows)

    def _retire(self) -> None:
        with self.mutex, self._failures():
            atexit.unregister(self._retire)
            self._users = 0
            del self._opened[self._folder.path]
            self._retired = True
            try:
                self._shut()
            finally:
                self._folder.release()

    def _database(self) -> Any:
        if self._retired:
            raise UllGraphError(f"{self.location} was deleted while it was open: open it again")
        if self._java is None:
            self._java = arcade("database.DatabaseFactory")(str(self._folder.current())).open()
        return self._java

    def _shut(self) -> None:
        database, self._java = self._java, None
        if database is not None and database.isOpen():
            database.close()

    @contextmanager
    def _draft(self) -> Iterator[None]:
        """Work on a copy of the database, which takes the original's place only if all goes well."""
        self._shut()
        try:
            draft = self._folder.draft()
            factory = arcade("database.DatabaseFactory")(str(draft))
            factory.getContextConfiguration().setValue("arcadedb.bucketReuseSpaceMode", "low")  # append, don't search
            factory.getContextConfiguration().setValue("arcadedb.txWAL", False)  # `publish` syncs it all at the end
            with jvm.logged_errors_raised():
                self._java = factory.open() if factory.exists() else factory.create()
                self._java.setAsyncFlush(False)  # or a full disk would fail in another thread, and only be logged
                yield
                self._shut()
            (draft / "configuration.json").unlink(missing_ok=True)  # the settings above are for drafts alone
            self._folder.publish(draft)
        finally:
            with suppress(jpype.JException):  # a failed draft is thrown away, and the first error is the one to show
                self._shut()
            self._folder.tidy()

    @contextmanager
    def _bulk_load(self) -> Iterator[None]:
        with self._draft():
            self._loader, self.batch_size = Loader(self._java), _BULK_BATCH_SIZE
            try:
                yield
                self._loader.join()
                self._loader.flush()
            finally:
                try:
                    self._loader.stop()
                finally:
                    self._loader, self.batch_size = None, Database.batch_size

    @contextmanager
    def _failures(self, what: str | None = None) -> Iterator[None]:
        try:
            yield
        except (jpype.JException, ArcadeDBError, OSError) as error:
            raise UllGraphError(f"{what or 'cannot use the graph at ' + self.location}: {_cause(error)}") from error


def _rows(execute: Any, text: str, parameters: Mapping[str, Any]) -> list[Row]:
    values = arcade("serializer.json.JSONObject")(as_json(dict(parameters))).toMap()
    with ResultSet(execute("opencypher", text, values)) as results:
        return results.to_list()


def _plain(value: Any) -> Any:
    if isinstance(value, list):
        return [_plain(item) for item in value]
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if not isinstance(value, jpype.JObject):
        return value
    if isinstance(value, arcade("database.Document")):
        return visible(convert_java_to_python(value.propertiesAsMap()))
    if isinstance(value, arcade("query.opencypher.traversal.TraversalPath")):
        nodes, edges = list(value.getVertices()), list(value.getEdges())
        return _plain([nodes[0], *(part for step in zip(edges, nodes[1:], strict=True) for part in step)])
    return str(value)


def _cause(error: BaseException) -> str:
    """The innermost message, on one line. Java's wrappers repeat it, and some of its errors have none."""
    while not isinstance(error, jpype.JException) and error.__cause__ is not None:
        error = error.__cause__
    message, cause = str(error), error if isinstance(error, jpype.JException) else None
    while cause is not None:
        message, cause = str(cause.getMessage() or message), cause.getCause()
    return " ".join(message.split())
