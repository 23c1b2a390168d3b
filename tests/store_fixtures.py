"""Real graphs for tests: `location` and `store` run a test on the embedded store and then on Neo4j.

The tests start a Neo4j of their own, on a free port, once `ull-graph neo4j --download-only` has fetched it. To save
that start-up, set `ULL_GRAPH_TEST_NEO4J` to the URI of a scratch server, with `NEO4J_PASSWORD`. IT WILL BE EMPTIED.
"""

import os
import secrets
import shutil

import pytest

from ull_graph.store import open_store

QUICK_START = ("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC")


def local_server(home):
    """A server that is not yet started, and its password."""
    from ull_graph.store.launcher import LocalServer, ServerOptions, free_port, jar_folder

    if not jar_folder().is_dir() or not shutil.which("java"):
        pytest.skip("Neo4j is not installed: it needs Java and Maven, then `ull-graph neo4j --download-only`")
    password = secrets.token_hex(8) + ' "\\#'
    return LocalServer(ServerOptions(home, free_port(), None, "1g", QUICK_START), password), password


@pytest.fixture(scope="session")
def own_neo4j(tmp_path_factory):
    """A running `LocalServer`, which a test may restart, and its password."""
    server, password = local_server(tmp_path_factory.mktemp("neo4j"))
    server.start()
    yield server, password
    server.stop(kill=True)


@pytest.fixture
def neo4j_uri(request, monkeypatch):
    """The URI of an empty Neo4j database, whose credentials are in the environment."""
    uri = os.environ.get("ULL_GRAPH_TEST_NEO4J")
    if not uri:
        server, password = request.getfixturevalue("own_neo4j")
        uri = server.uri
        monkeypatch.setenv("NEO4J_USERNAME", "neo4j")
        monkeypatch.setenv("NEO4J_PASSWORD", password)
        monkeypatch.delenv("NEO4J_DATABASE", raising=False)
    empty_server(uri)
    return uri


def empty_server(uri):
    from ull_graph.store.server import Server

    server = Server(uri)
    server.run("MATCH (node) DETACH DELETE node")
    server.close()


@pytest.fixture(params=["embedded", "neo4j"])
def location(request, tmp_path):
    """What to give `--db`, `Graph` or `open_store` for an empty graph."""
    return str(tmp_path / "test.graph") if request.param == "embedded" else request.getfixturevalue("neo4j_uri")


@pytest.fixture
def store(location):
    with open_store(location, create=True) as opened:
        yield opened
