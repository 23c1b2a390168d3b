"""The property graph: the only code that knows a database. Start from `open_store`."""

import os
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ull_graph.store.store import Store as Store


def open_store(location: str | os.PathLike[str], *, create: bool = False, tokens: int = 0) -> "Store":
    """Open the graph in a folder (embedded) or at a `neo4j://` or `bolt://` URI.

    A folder that holds no graph is an error unless `create` is set. A server that holds none reads as empty.
    `tokens` is about how many are about to be ingested, so that the embedded store can start tuned for a long load.
    """
    from ull_graph.store.store import Store

    if "://" in os.fspath(location):
        from ull_graph.store.server import Server

        return Store(Server(os.fspath(location)))
    from ull_graph.store.embedded import Embedded

    return Store(Embedded.open(location, create=create, tokens=tokens))
