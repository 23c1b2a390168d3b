"""The folder of an embedded graph.

`store.json` gives the format and names the subfolder that holds the database. A bulk load fills another subfolder
and then replaces `store.json`, so whenever it dies, the graph is the old one or the new one.
"""

import json
import os
import re
import shutil
from pathlib import Path

from filelock import FileLock, Timeout

from ull_graph.errors import UllGraphError
from ull_graph.progress import note
from ull_graph.store.database import FORMAT, check_format

_DATABASE = re.compile(r"database-(\d+)")
_POINTER, _NEXT_POINTER, _LOCK = "store.json", "store.json.next", "lock"


class Folder:
    """Held by one process at a time."""

    def __init__(self, path: Path, *, create: bool) -> None:
        self.path = path
        if self.current() is None:
            if not create:
                raise UllGraphError(f"there is no graph at {path}: `ull-graph ingest` makes one, --db names another")
            if path.is_file():
                raise UllGraphError(f"{path} is a file: give --db a new or empty folder")
            path.mkdir(parents=True, exist_ok=True)
            names = {entry.name for entry in path.iterdir() if not entry.name.startswith(".")}
            if (names and _LOCK not in names) or any(map(_is_foreign, names)):
                raise UllGraphError(f"{path} holds other files and no graph: give --db a new or empty folder")
        self._lock = FileLock(path / _LOCK, thread_local=False)
        self._wait_for_lock()

    def current(self) -> Path | None:
        pointer = self.path / _POINTER
        if not pointer.is_file():
            return None
        try:
            content = json.loads(pointer.read_bytes())
            check_format(content["format"], str(self.path))
            if not _DATABASE.fullmatch(content["database"]):
                raise ValueError
        except (ValueError, KeyError, TypeError):
            raise UllGraphError(f"{pointer} is damaged or is not ull-graph's: restore the graph from a copy") from None
        return self.path / content["database"]

    def size(self) -> int:
        current = self.current()
        return sum(file.stat().st_size for file in current.iterdir()) if current else 0

    def draft(self) -> Path:
        """Where to build the next database: a copy of the current one, which must be closed, if there is one."""
        self.tidy()
        current = self.current()
        if current is None:
            return self.path / "database-1"
        return Path(shutil.copytree(current, self.path / f"database-{int(current.name.split('-')[1]) + 1}"))

    def publish(self, draft: Path) -> None:
        """Make a closed draft the current database."""
        pointer = self.path / _NEXT_POINTER
        pointer.write_text(json.dumps({"format": FORMAT, "database": draft.name}) + "\n")
        for path in (*draft.iterdir(), draft, pointer):
            _sync(path)
        pointer.replace(self.path / _POINTER)
        _sync(self.path)

    def tidy(self) -> None:
        """Delete databases that were replaced or never finished."""
        current = self.current()
        for path in self.path.iterdir():
            if _DATABASE.fullmatch(path.name) and path != current:
                shutil.rmtree(path)

    def release(self) -> None:
        self._lock.release()

    def _wait_for_lock(self) -> None:
        patience = float(os.environ.get("ULL_GRAPH_WAIT", "300"))
        try:
            self._lock.acquire(timeout=0)
        except Timeout:
            note(f"Waiting for another process to close {self.path}")
            try:
                self._lock.acquire(timeout=patience)
            except Timeout:
                raise UllGraphError(
                    f"{self.path} is open in another process: close it there or let it finish, then try again"
                ) from None


def _is_foreign(name: str) -> bool:
    return name not in (_POINTER, _NEXT_POINTER, _LOCK) and not _DATABASE.fullmatch(name)


def _sync(path: Path) -> None:
    if path.is_dir() and os.name == "nt":
        return  # Windows cannot open a folder
    descriptor = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
