"""Kills commands at random moments, and checks that each leaves the graph as it was before or as it should be after.

A worker process goes round a cycle of commands on the example corpus. The parent kills it, interrupts it or restarts
the server under it, part-way through one of them. The next worker compares every node and relationship with those of
an undisturbed run, repeats the command if it was undone, compares again, and goes on. The commit comes in the last
moments of a write, so about half of the faults are aimed at those.
"""

import json
import os
import random
import secrets
import select
import signal
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from hashlib import sha256
from pathlib import Path

from benchmarks.common import Figure
from ull_graph import Graph
from ull_graph.store.changes import _Write
from ull_graph.store.launcher import LocalServer, ServerOptions, free_port
from ull_graph.store.store import Store

ROOT = Path(__file__).parent.parent
FIRST, SECOND = ROOT / "examples" / "test.ull", ROOT / "examples" / "more.ull"
WRONG = "wrong"


def _copy(graph: Graph, scratch: Path) -> None:
    with Graph(scratch / "original.graph") as original:
        original.copy(graph.location, replace=True)


COMMANDS: Sequence[tuple[str, Callable[[Graph, Path], object]]] = (
    ("ingest", lambda graph, _: graph.ingest(FIRST)),
    ("learn", lambda graph, _: graph.learn(name="g", method="ile")),
    ("ingest", lambda graph, _: graph.ingest(SECOND)),
    ("update", lambda graph, _: graph.update()),
    ("remove", lambda graph, _: graph.remove(sources=FIRST)),
    ("copy", _copy),
    ("remove", lambda graph, _: graph.remove(sources=FIRST, grammars=["original"])),
)


def contents(store: Store) -> list[str]:
    """Every node and relationship, as sorted lines, read with plain Cypher and told apart by content alone."""
    nodes = store.query("MATCH (n) RETURN elementId(n) AS id, labels(n)[0] AS label, properties(n) AS p")
    edges = store.query(
        "MATCH (a)-[r]->(b) RETURN elementId(a) AS a, type(r) AS type, properties(r) AS p, elementId(b) AS b"
    )
    incoming = store.query("MATCH (b) WITH b MATCH (b)<-[r]-() RETURN count(r) AS n")[0]["n"]
    lines = {row["id"]: json.dumps([row["label"], row["p"]], sort_keys=True) for row in nodes}
    state = {row["id"] for row in nodes if row["label"] in ("UllGraph", "UllGraphLock")}  # these count the writes
    names = {id: "graph" if id in state else sha256(line.encode()).hexdigest()[:12] for id, line in lines.items()}
    found = [line for id, line in lines.items() if id not in state]
    found += [json.dumps([row["type"], names[row["a"]], names[row["b"]], row["p"]], sort_keys=True) for row in edges]
    return sorted(found) + ([] if incoming == len(edges) else ["some relationships are known at one end only"])


def _fingerprint(graph: Graph) -> str:
    return sha256("\n".join(contents(graph.open(create=True))).encode()).hexdigest()


def _treat_writes_as(big: bool) -> None:
    """The examples are small, so the thresholds are moved to send them down the path of big writes too."""
    from ull_graph.store import database, embedded, server

    embedded._FEWEST_BULK_ROWS = -(10**6) if big else 10**6
    server._MOST_TRANSACTION_ROWS = 0 if big else 10**6
    database.Database.batch_size = 200


def _say(**event: object) -> None:
    print(json.dumps(event), flush=True)


def _rehearse(location: str, scratch: Path) -> None:
    """An undisturbed cycle: the state before each command, and how long each takes."""
    with Graph(scratch / "original.graph") as original:
        original.learn(FIRST, name="original", method="ile")
    states, seconds = [], []
    with Graph(location) as graph:
        for _, command in COMMANDS:
            states.append(_fingerprint(graph))
            start = time.perf_counter()
            command(graph, scratch)
            seconds.append(time.perf_counter() - start)
        assert _fingerprint(graph) == states[0]
    _say(states=states, seconds=seconds)


def _work(location: str, scratch: Path, number: int, states: list[str], go_on: bool) -> None:
    """Check what became of command `number`, then run the following ones until something stops this process."""
    with Graph(location) as graph:
        before, after = states[number % len(states)], states[(number + 1) % len(states)]
        outcome = {before: "undone", after: "finished"}.get(_fingerprint(graph), WRONG)
        if outcome == "undone":
            COMMANDS[number % len(COMMANDS)][1](graph, scratch)
            outcome = outcome if _fingerprint(graph) == after else WRONG
        _say(outcome=outcome)
        finish = _Write.finish
        _Write.finish = lambda *arguments: (_say(started=number, ending=True), finish(*arguments))
        while go_on:
            number += 1
            _treat_writes_as(big=number // len(COMMANDS) % 3 != 2)
            _say(started=number, ending=False)
            COMMANDS[number % len(COMMANDS)][1](graph, scratch)


def _worker(*arguments: object) -> "subprocess.Popen[bytes]":
    command = [sys.executable, "-m", "benchmarks.faults", json.dumps(arguments, default=str)]
    return subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.PIPE, bufsize=0)


def _event(worker: "subprocess.Popen[bytes]") -> dict:
    assert worker.stdout and worker.stderr
    if not (line := worker.stdout.readline()):
        raise RuntimeError(f"the worker failed:\n{worker.stderr.read().decode()[-3000:]}")
    return json.loads(line)


def disturb(
    location: str, scratch: Path, faults: Sequence[str], server: LocalServer | None = None, seed: int = 0
) -> Counter[str]:
    """Inflict each fault ("kill", "interrupt" or "restart") on the empty graph at `location`, and count outcomes."""
    chance, outcomes = random.Random(seed), Counter[str]()
    with _worker(location, scratch) as worker:
        rehearsal = _event(worker)
    seconds = [[whole, whole / 10] for whole in rehearsal["seconds"]]  # of each command's main part, and of its end
    number = len(COMMANDS) - 1  # the last command has just finished
    for count, fault in enumerate((*faults, None)):
        with _worker(location, scratch, number, rehearsal["states"], fault is not None) as worker:
            try:
                outcome = _event(worker)["outcome"]
                outcomes[outcome] += count > 0
                if fault is None or outcome == WRONG:
                    return outcomes
                while True:  # a part that ends before its moment comes passes the fault on to the next
                    event, start = _event(worker), time.perf_counter()
                    number, ending = event["started"], event["ending"]
                    parts = seconds[number % len(COMMANDS)]
                    moment = chance.uniform(0, 1.2 if ending else 2) * parts[ending]
                    if not select.select([worker.stdout], [], [], moment)[0]:
                        parts[ending] *= 1.3  # in case it has slowed down, and its end is out of reach
                        break
                    parts[ending] = time.perf_counter() - start
                if fault == "restart":
                    assert server is not None
                    server.stop(kill=True)
                else:
                    worker.send_signal(signal.SIGKILL if fault == "kill" else signal.SIGINT)
                for line in worker.communicate(timeout=120)[0].splitlines():
                    number = json.loads(line)["started"]
                if fault == "restart" and server is not None:
                    server.start()
            finally:
                worker.kill()
    return outcomes


def _figures(name: str, outcomes: Counter[str]) -> Iterator[Figure]:
    yield Figure(f"{name}: wrong graphs", outcomes[WRONG], target="0")
    yield Figure(f"{name}: undone, then completed on a second run", outcomes["undone"])
    yield Figure(f"{name}: found finished", outcomes["finished"])


def run(corpora: Path, scratch: Path) -> Iterator[Figure]:
    for name, faults in (("100 kills", ["kill"] * 100), ("10 interrupts", ["interrupt"] * 10)):
        folder = scratch / faults[0]
        yield from _figures(f"Embedded, {name}", disturb(str(folder / "killed.graph"), folder, faults))
    os.environ.update(NEO4J_USERNAME="neo4j", NEO4J_PASSWORD=secrets.token_hex(8))
    with LocalServer(ServerOptions(scratch / "neo4j", free_port(), None), os.environ["NEO4J_PASSWORD"]) as server:
        faults = ["kill"] * 20 + ["interrupt"] * 4 + ["restart"] * 4
        yield from _figures("Neo4j, 20 kills, 4 interrupts, 4 restarts", disturb(server.uri, scratch, faults, server))


if __name__ == "__main__":
    where, folder, *rest = json.loads(sys.argv[1])
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's background job starts out ignoring it
    _treat_writes_as(big=True)
    (_work if rest else _rehearse)(where, Path(folder), *rest)
