import socket
from pathlib import Path

import psutil
import pytest
import yaml

from ull_graph.errors import UllGraphError
from ull_graph.store.launcher import VERSION, LocalServer, ServerOptions, free_port

COMPOSE = yaml.safe_load((Path(__file__).parents[2] / "docker-compose.yml").read_text())


def test_compose_runs_the_same_neo4j_on_local_ports_with_no_default_password():
    neo4j = COMPOSE["services"]["neo4j"]
    assert neo4j["image"] == f"neo4j:{VERSION}-community"
    assert neo4j["environment"]["NEO4J_AUTH"].startswith("neo4j/${NEO4J_PASSWORD:?")
    assert all(port.startswith("127.0.0.1:") for service in COMPOSE["services"].values() for port in service["ports"])


def test_neo4j_knows_every_setting_in_the_compose_file(own_neo4j):
    """The image turns NEO4J_a_b__c into the setting a.b_c, and an unknown setting stops the server."""
    import neo4j

    server, password = own_neo4j
    with neo4j.GraphDatabase.driver(server.uri, auth=("neo4j", password)) as driver:
        known = {record["name"] for record in driver.execute_query("SHOW SETTINGS").records}
    variables = set(COMPOSE["services"]["neo4j"]["environment"]) - {"NEO4J_AUTH"}
    assert {name.removeprefix("NEO4J_").replace("_", ".").replace("..", "_") for name in variables} <= known


def test_neo4j_listens_on_this_machine_only_and_keeps_no_plain_password(own_neo4j):
    server, password = own_neo4j
    process = psutil.Process(server.process.pid)
    addresses = {c.laddr.ip for c in process.net_connections() if c.status == psutil.CONN_LISTEN}
    assert addresses and all(address.endswith("127.0.0.1") for address in addresses)
    texts = [path.read_text(errors="replace") for path in server.home.rglob("*") if path.suffix in (".log", ".conf")]
    assert not any(password[:16] in text for text in (*texts, *process.cmdline()))


def test_the_launcher_needs_a_password_a_free_port_and_a_folder_of_its_own(tmp_path):
    with pytest.raises(UllGraphError, match="set NEO4J_PASSWORD"):
        LocalServer(ServerOptions(tmp_path), "")
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(UllGraphError, match="is in use"):
        LocalServer(ServerOptions(tmp_path, taken.getsockname()[1], None), "long enough").start()
    (tmp_path / "notes.txt").touch()
    with pytest.raises(UllGraphError, match="holds other files"):
        LocalServer(ServerOptions(tmp_path, free_port(), None), "long enough").start()
