"""A Neo4j server on this machine, without Docker."""

import os
import signal
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from pathlib import Path

from ull_graph.errors import UllGraphError
from ull_graph.progress import note


def download_neo4j() -> Path:
    """Fetch the server from Maven Central, once, and say where it is kept."""
    from ull_graph.store.launcher import download

    return download()


def serve_neo4j(
    home: str | os.PathLike[str],
    *,
    port: int = 7687,
    http_port: int = 7474,
    heap: str = "2g",
    settings: Iterable[str] = (),
) -> None:
    """Run the server until Ctrl-C or SIGTERM. A new `home` takes its password from `NEO4J_PASSWORD`."""
    from ull_graph.store.launcher import LocalServer, ServerOptions, browser_guide

    password = os.environ.get("NEO4J_PASSWORD", "")
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)  # or the server would outlive this process
    try:
        with suppress(KeyboardInterrupt), ExitStack() as running:
            guide = running.enter_context(browser_guide()) if http_port else ()
            options = ServerOptions(Path(home), port, http_port or None, heap, settings=(*guide, *settings))
            server = running.enter_context(LocalServer(options, password))
            note(f"Neo4j is ready: use --db {server.uri}. Ctrl-C stops it.")
            if server.has_browser:
                note(f"Neo4j Browser is at http://127.0.0.1:{http_port}/browser/")
            server.wait()
            raise UllGraphError(f"Neo4j has stopped: see {server.log}")
    finally:
        signal.signal(signal.SIGTERM, previous)
