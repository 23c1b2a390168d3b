"""What the store needs of a database. The two adapters differ in connection set-up and bulk loading alone."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Any, TypeVar

from ull_graph.errors import UllGraphError
from ull_graph.store.statements import statement

FORMAT = 1  # of the graph; raised when an earlier release could no longer read or safely change it

Row = dict[str, Any]
T = TypeVar("T")


def check_format(found: int, location: str) -> None:
    if found > FORMAT:
        raise UllGraphError(
            f"{location} has graph format {found} and this release reads up to {FORMAT}: upgrade ull-graph to open it"
        )


def batches(items: Sequence[T], size: int) -> Iterator[Sequence[T]]:
    return (items[start : start + size] for start in range(0, len(items), size))


def visible(properties: Mapping[str, Any]) -> Row:
    """Without our own book-keeping."""
    return {key: value for key, value in sorted(properties.items()) if not key.startswith("ull_")}


class Database(ABC):
    """Runs Cypher. A node's id is its `elementId`. Failures come out as `UllGraphError`."""

    batch_size = 10_000  # rows in one statement

    def __init__(self, location: str) -> None:
        self.location = location  # fit to show: it holds no password
        self.mutex = threading.RLock()  # a transaction belongs to one thread, so threads take turns

    @abstractmethod
    def run(self, text: str, parameters: Mapping[str, Any] | None = None) -> list[Row]:
        """One of our statements, inside the open transaction if there is one."""

    @abstractmethod
    def query(self, text: str, parameters: Mapping[str, Any], *, write: bool) -> list[Row]:
        """A user's statement. Nodes and relationships come back as their `visible` properties, paths as lists."""

    @abstractmethod
    def turn(self) -> AbstractContextManager[None]:
        """Keep other processes from writing. It ends with the process, however that dies."""

    @abstractmethod
    def change(self, size: int) -> AbstractContextManager[bool]:
        """Surround a write of about `size` nodes and relationships.

        Gives True if the database itself makes the whole of it atomic. If not, the caller must split it with
        `transaction` and keep a journal.
        """

    @abstractmethod
    def transaction(self) -> AbstractContextManager[None]:
        """Commit at the end, or roll back on an exception."""

    @abstractmethod
    def close(self) -> None: ...

    def aside(self, label: str, work: Callable[[], object]) -> None:
        """`work` creates nodes that nothing else in this change refers to: now, or in the background until `join`."""
        work()

    def join(self) -> None:  # noqa: B027 - there is nothing to wait for unless `aside` is overridden
        """Wait for the work that was put aside."""

    def create_nodes(self, label: str, rows: Sequence[Row]) -> list[str]:
        """Gives their ids, in order."""
        created = self.run(statement("store/create_nodes", label=label), {"rows": rows}) if rows else []
        return [row["id"] for row in created]

    def create_edges(self, type: str, starts: Sequence[str], ends: Sequence[str], rows: Sequence[Row]) -> None:
        if rows:
            self.run(statement("store/create_edges", type=type), {"rows": list(zip(starts, ends, rows, strict=True))})
