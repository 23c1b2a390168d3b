"""The server adapter: Neo4j, through its official driver."""

import contextvars
import os
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext, suppress
from functools import partial
from typing import Any
from urllib.parse import urlsplit

import neo4j
from neo4j.exceptions import AuthError, DriverError, Neo4jError, ServiceUnavailable, SessionExpired
from neo4j.graph import Node, Path, Relationship

from ull_graph.errors import UllGraphError
from ull_graph.progress import note
from ull_graph.store.database import Database, Row, visible
from ull_graph.store.statements import schema, statement

_MOST_TRANSACTION_ROWS = 30_000  # a transaction is held in the server's memory
_SCHEMES = ("neo4j", "neo4j+s", "neo4j+ssc", "bolt", "bolt+s", "bolt+ssc")


class Server(Database):
    def __init__(self, uri: str) -> None:
        # Neither message repeats the URI, which may hold a password.
        if "@" in uri:
            raise UllGraphError("take the credentials out of the URI and set NEO4J_USERNAME and NEO4J_PASSWORD")
        if uri.partition("://")[0] not in _SCHEMES or "?" in uri:
            raise UllGraphError("a graph is a folder, or a URI like neo4j://HOST:7687 or bolt://HOST:7687")
        super().__init__(uri)
        self._user = os.environ.get("NEO4J_USERNAME") or "neo4j"
        self._name = os.environ.get("NEO4J_DATABASE") or None
        self._transaction: neo4j.Transaction | None = None
        self._has_schema = False
        password = os.environ.get("NEO4J_PASSWORD")
        self._connect = partial(
            neo4j.GraphDatabase.driver,
            uri,
            auth=(self._user, password) if password else None,
            connection_timeout=10,
            notifications_min_severity="OFF",
            telemetry_disabled=True,
        )
        try:
            urlsplit(uri).port  # noqa: B018 - raises if it is not a number
            self._driver = self._connect()
        except (ValueError, DriverError):
            raise UllGraphError("the server's URI should look like neo4j://HOST:7687") from None
        self._bookmarks = neo4j.GraphDatabase.bookmark_manager()  # on a cluster, each session sees the one before

    def run(self, text: str, parameters: Mapping[str, Any] | None = None) -> list[Row]:
        with nullcontext(self._transaction) if self._transaction else self._session() as runner, self._failures():
            return [dict(zip(row.keys(), row, strict=True)) for row in runner.run(text, dict(parameters or {}))]

    def query(self, text: str, parameters: Mapping[str, Any], *, write: bool) -> list[Row]:
        with self._session(write=write) as session, self._failures("the query failed"):
            return [_plain(dict(record.items())) for record in session.run(text, dict(parameters))]

    @contextmanager
    def turn(self) -> Iterator[None]:
        """The server drops a transaction's locks when its client goes, so a dead writer holds nobody up."""
        if not self._has_schema:
            self._create_schema()
        waiting = threading.Timer(3, contextvars.copy_context().run, (note, "Waiting for another writer to finish"))
        with self._session() as session:
            try:
                waiting.start()
                with self._failures():
                    # A timeout of 0 lifts any limit that the server sets.
                    session.begin_transaction(timeout=0).run(statement("store/lock")).consume()
            finally:
                waiting.cancel()
            yield

    @contextmanager
    def change(self, size: int) -> Iterator[bool]:
        small = size <= _MOST_TRANSACTION_ROWS
        with self.transaction() if small else nullcontext():
            yield small

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self._session() as session, self._failures():
            try:
                self._transaction = session.begin_transaction()
                yield
                self._transaction.commit()
            finally:
                self._transaction = None

    def close(self) -> None:
        self._driver.close()

    @contextmanager
    def _session(self, *, write: bool = True) -> Iterator[neo4j.Session]:
        """Its end rolls back a transaction that was not committed."""
        session = self._driver.session(
            database=self._name,
            default_access_mode=neo4j.WRITE_ACCESS if write else neo4j.READ_ACCESS,
            bookmark_manager=self._bookmarks,
            fetch_size=-1,
        )
        try:
            yield session
        finally:
            with suppress(Neo4jError, DriverError, OSError):  # if the connection has gone, so has the transaction
                session.close()

    def _create_schema(self) -> None:
        for text in schema():
            try:
                self.run(text)
            except UllGraphError:  # two first writers can both find it missing; the loser now finds it there
                self.run(text)
        self.run(statement("store/await_indexes"))
        self._has_schema = True

    @contextmanager
    def _failures(self, what: str | None = None) -> Iterator[None]:
        try:
            yield
        except KeyboardInterrupt:
            # A connection may be in mid-message, and a rollback would wait for its statement to end.
            self._driver.close()
            self._driver = self._connect()
            raise
        except (Neo4jError, DriverError, OSError) as error:
            raise UllGraphError(self._explain(error, what)) from None
        except ValueError as error:
            if not isinstance(error.__cause__, OSError):  # the driver's way to report an unknown host
                raise
            raise UllGraphError(self._explain(error.__cause__, what)) from None

    def _explain(self, error: BaseException, what: str | None) -> str:
        code = getattr(error, "code", None) or ""
        if isinstance(error, AuthError) or code.endswith("AuthenticationRateLimit"):
            return f"{self.location} refused the login as {self._user}: check NEO4J_USERNAME and NEO4J_PASSWORD"
        if isinstance(error, ServiceUnavailable | SessionExpired | OSError):
            return f"cannot reach Neo4j at {self.location}: check the address and that it is running, then try again"
        if code.endswith("Statement.AccessMode"):
            return "this query would change the graph: add --write (write=True) to allow that"
        message = str(getattr(error, "message", None) or error).partition("\n")[0]
        return f"{what or 'cannot use the graph at ' + self.location}: {message}"


def _plain(value: Any) -> Any:
    if isinstance(value, list):
        return [_plain(item) for item in value]
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, Node | Relationship):
        return visible(dict(value))
    if isinstance(value, Path):
        steps = zip(value.relationships, value.nodes[1:], strict=True)
        return _plain([value.start_node, *(part for step in steps for part in step)])
    return value if value is None or isinstance(value, str | int | float) else str(value)
