import itertools
import json
import resource
import shutil
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from benchmarks.faults import WRONG, contents, disturb
from tests.store.samples import as_big_writes, chain, expected_counts, pets, stored_counts
from tests.store_fixtures import empty_server
from ull_graph.errors import UllGraphError
from ull_graph.store import open_store
from ull_graph.store.database import FORMAT
from ull_graph.store.launcher import free_port

OLD, NEW = chain("the cat runs", "the dog runs"), chain("the cat sleeps", "a bird runs")


def ull_graph(*arguments, **options):
    command = [sys.executable, "-m", "ull_graph", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False, **options)


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def before_each_statement(patch, store, action):
    run, numbers = store._database.run, itertools.count()

    def hooked(*arguments):
        action(next(numbers))
        return run(*arguments)

    patch.setattr(store._database, "run", hooked)


def interrupt_at(statement):
    def action(number):
        if number == statement:
            raise KeyboardInterrupt

    return action


def test_random_kills_leave_the_graph_before_or_after(location, tmp_path):
    outcomes = disturb(location, tmp_path, ["kill", "interrupt", "kill"])
    assert (outcomes[WRONG], outcomes.total()) == (0, 3)


@pytest.mark.parametrize("big", [False, True])
def test_ctrl_c_at_any_statement_leaves_the_graph_before_or_after(store, big, monkeypatch):
    """Replacing a source adds and deletes at once. Each run goes a little further, and so does each recovery."""
    states = []
    for corpus in (NEW, OLD):
        store.ingest([("/a", corpus)])
        states.insert(0, contents(store))
    seen = []
    for statement in itertools.count(0, 7 if big else 5):
        with monkeypatch.context() as patch, suppress(KeyboardInterrupt):
            if big:
                as_big_writes(patch, 8)
            before_each_statement(patch, store, interrupt_at(statement))
            store.ingest([("/a", NEW)])
            break
        with monkeypatch.context() as patch, suppress(KeyboardInterrupt):
            before_each_statement(patch, store, interrupt_at(6 + statement % 13))
            store.sources()
        seen.append(states.index(contents(store)))
        store.ingest([("/a", OLD)])
    assert contents(store) == states[1]
    assert seen.count(0) >= 3
    assert 1 in seen or not (big and "://" in store.location)  # only a journal can finish a write


def test_a_server_restart_in_mid_write_gets_one_line_and_loses_nothing(own_neo4j, monkeypatch):
    server, password = own_neo4j
    monkeypatch.setenv("NEO4J_PASSWORD", password)
    empty_server(server.uri)
    with open_store(server.uri) as store:
        with monkeypatch.context() as patch:
            as_big_writes(patch, 5)
            patch.setattr("ull_graph.store.counts.Counter._links", lambda *_: server.stop(kill=True))
            with pytest.raises(UllGraphError, match=r"\Acannot reach Neo4j at .*\Z"):
                store.ingest([("/a", OLD)])
        server.start()
        assert stored_counts(store) == expected_counts(OLD)


def test_a_writer_that_lost_its_turn_stops(neo4j_uri, monkeypatch):
    as_big_writes(monkeypatch)
    with open_store(neo4j_uri) as first, open_store(neo4j_uri) as second:
        first.ingest([("/a", OLD)])
        first._has_turn = True  # as after a restart of the server, which frees the lock without telling its holder
        monkeypatch.setattr("ull_graph.store.changes.Counter.apply", taken_over_by(second))
        with pytest.raises(UllGraphError, match="took over"):
            first.ingest([("/b", NEW)])
        assert stored_counts(second) == expected_counts([*OLD, *NEW])


def taken_over_by(other):
    from ull_graph.store.counts import Counter

    apply = Counter.apply

    def hooked(counter):
        if counter.database is not other._database:
            other.sources()
        apply(counter)

    return hooked


def test_writers_take_turns_and_readers_see_whole_writes(location, monkeypatch):
    as_big_writes(monkeypatch, 20)
    parts, start = [chain(f"the cat w{number}", "the dog runs") for number in range(3)], threading.Barrier(4)

    def write(number):
        with open_store(location, create=True) as store:
            start.wait()
            store.ingest([(f"/{number}", parts[number])])

    with ThreadPoolExecutor(3) as pool, open_store(location, create=True) as reader:
        writes = [pool.submit(write, number) for number in range(3)]
        start.wait()
        while not all(future.done() for future in writes):
            [row] = reader.query(
                "CALL { MATCH (s:Sentence) RETURN 3 * count(s) AS tokens } "
                "CALL { MATCH (w:Word) RETURN sum(w.count) AS counted } RETURN tokens, counted"
            )
            assert row["tokens"] == row["counted"]
        assert [future.result() for future in writes] == [None] * 3
        assert stored_counts(reader) == expected_counts(parse for part in parts for parse in part)


def test_ctrl_c_while_waiting_for_the_turn_stops_at_once(neo4j_uri):
    with open_store(neo4j_uri) as first, open_store(neo4j_uri) as second:
        second.remember({"connected": True})
        with first.writing(), pytest.raises(KeyboardInterrupt):
            threading.Timer(0.5, signal.pthread_kill, (threading.get_ident(), signal.SIGINT)).start()
            second.ingest([("/a", OLD)])
        second.ingest([("/b", NEW)])
        assert stored_counts(first) == expected_counts(NEW)


def test_a_callers_own_error_during_its_turn_is_not_blamed_on_the_store(store):
    with pytest.raises(FileNotFoundError), store.writing():
        raise FileNotFoundError


def test_a_folder_that_another_process_holds_gets_a_clear_message(tmp_path, monkeypatch):
    monkeypatch.setenv("ULL_GRAPH_WAIT", "0.1")
    with open_store(tmp_path / "g", create=True):
        finished = ull_graph("stats", "--db", tmp_path / "g")
    assert finished.returncode == 1
    assert "is open in another process" in finished.stderr.splitlines()[-1]


@pytest.mark.parametrize("sentences", [300, 2500], ids=["transaction", "bulk load"])
def test_a_full_disk_leaves_the_graph_as_it_was(tmp_path, sentences):
    """A limit on the size of a file makes writes fail as a full disk does."""
    blocks = (f"a{n} b{n % 50}\n1 a{n} 2 b{n % 50}\n\n" for n in range(sentences))
    (tmp_path / "big.ull").write_text("".join(blocks))
    with open_store(tmp_path / "g", create=True) as store:
        store.ingest([("/a", OLD)])
        before = contents(store)

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (270_000 if sentences > 1000 else 100_000,) * 2)

    finished = ull_graph("ingest", tmp_path / "big.ull", "--db", tmp_path / "g", preexec_fn=limit)
    assert finished.returncode == 1
    assert "File too large" in finished.stderr.splitlines()[-1] and "Traceback" not in finished.stderr
    with open_store(tmp_path / "g") as store:
        assert contents(store) == before
        store.ingest([("/b", NEW)])
        assert stored_counts(store) == expected_counts([*OLD, *NEW])


def test_a_commit_whose_pages_did_not_fit_on_the_disk_is_not_lost(tmp_path):
    """The write-ahead log is small and gets written; the files that the pages belong in are past the limit."""
    many = chain(*(f"a{n} b{n % 50}" for n in range(2500)))
    (tmp_path / "small.ull").write_text("a1 c\n0 ###LEFT-WALL### 1 a1\n1 a1 2 c\n")
    with open_store(tmp_path / "g", create=True) as store:
        store.ingest([("/many", many)])
    finished = ull_graph(
        *("ingest", tmp_path / "small.ull", "--db", tmp_path / "g"),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000)),
    )
    assert finished.returncode == 0, finished.stderr
    with open_store(tmp_path / "g") as store:
        assert stored_counts(store) == expected_counts([*many, *chain("a1 c")])


def test_a_folder_that_was_deleted_while_open_can_be_made_again(tmp_path):
    with open_store(tmp_path / "g", create=True) as forgotten:
        forgotten.ingest([("/a", OLD)])
        shutil.rmtree(tmp_path / "g")
        with open_store(tmp_path / "g", create=True) as store:
            store.ingest([("/b", NEW)])
            with pytest.raises(UllGraphError, match="was deleted"):
                forgotten.sources()
    with open_store(tmp_path / "g") as store:
        assert stored_counts(store) == expected_counts(NEW)


def test_a_bulk_load_leaves_the_write_ahead_log_on(tmp_path, monkeypatch):
    as_big_writes(monkeypatch)
    with open_store(tmp_path, create=True) as store:
        store.ingest([("/a", OLD)])
        monkeypatch.setattr("ull_graph.store.embedded._MOST_TRANSACTION_ROWS", 1000)
        store.remember({"later": True})
        assert sum(path.stat().st_size for path in tmp_path.rglob("*.wal")) > 0


def test_a_newer_format_is_refused(store):
    store.save_grammar(pets())
    store.query("MATCH (g:UllGraph) SET g.format = $newer", {"newer": FORMAT + 1}, write=True)
    for action in (lambda: open_store(store.location, create=True), lambda: store.ingest([("/a", OLD)])):
        with pytest.raises(UllGraphError, match="upgrade ull-graph"):
            action()
    assert store._database.run("MATCH (s:Sentence) RETURN count(s) AS n") == [{"n": 0}]


def test_a_folder_of_a_newer_format_is_left_untouched(tmp_path):
    open_store(tmp_path, create=True).close()
    (tmp_path / "store.json").write_text(json.dumps({"format": FORMAT + 1}))
    before = files(tmp_path)
    with pytest.raises(UllGraphError, match="upgrade ull-graph"):
        open_store(tmp_path, create=True)
    assert files(tmp_path) == before


def test_a_graph_is_made_only_when_asked_and_never_among_other_files(tmp_path):
    with pytest.raises(UllGraphError, match="there is no graph"):
        open_store(tmp_path / "missing")
    (tmp_path / "database-1").mkdir()
    (tmp_path / "database-1" / "thesis.tex").write_text("mine")
    before = files(tmp_path)
    with pytest.raises(UllGraphError, match="holds other files"):
        open_store(tmp_path, create=True)
    with pytest.raises(UllGraphError, match="is a file"):
        open_store(tmp_path / "database-1" / "thesis.tex", create=True)
    assert files(tmp_path) == before


def test_the_embedded_store_is_silent_and_leaves_nothing_behind(tmp_path, examples):
    finished = ull_graph("ingest", examples / "more.ull", "--db", "g", "--json", cwd=tmp_path)
    assert json.loads(finished.stdout)[0]["status"] == "added"
    assert "WARNING" not in finished.stderr and "INFO" not in finished.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["g"]


def test_a_wrong_password_gets_one_line_without_the_password(neo4j_uri, monkeypatch):
    monkeypatch.setenv("NEO4J_PASSWORD", "not-the-password")
    with pytest.raises(UllGraphError, match=r"\A.* refused the login as neo4j: check .*NEO4J_PASSWORD\Z") as caught:
        open_store(neo4j_uri)
    assert "not-the-password" not in str(caught.value)


@pytest.mark.parametrize(
    ("uri", "message"),
    [
        ("bolt://127.0.0.1:{port}", "cannot reach Neo4j"),
        ("neo4j://127.0.0.1:{port}", "cannot reach Neo4j"),
        ("bolt://neo4j:hunter22@127.0.0.1:{port}", "take the credentials out"),
        ("bolt://127.0.0.1:{port}?password=hunter22", "a URI like"),
        ("bolt://127.0.0.1:hunter22", "should look like"),
        ("http://127.0.0.1:{port}", "a URI like"),
    ],
)
def test_a_bad_address_gets_one_line_without_the_password(uri, message):
    with pytest.raises(UllGraphError, match=rf"\A.*{message}.*\Z") as caught:
        open_store(uri.format(port=free_port()))
    assert "hunter22" not in str(caught.value)


def test_sigterm_during_a_query_ends_the_process_without_a_crash(tmp_path):
    script = (
        "import os, signal, sys, threading; from ull_graph.store import open_store\n"
        "store = open_store(sys.argv[1], create=True)\n"
        "threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGTERM)).start()\n"
        "while True: store.query('UNWIND range(1, 100000) AS i RETURN sum(i)')"
    )
    finished = subprocess.run([sys.executable, "-c", script, tmp_path], capture_output=True, timeout=300, check=False)
    assert (finished.returncode, finished.stdout, finished.stderr) == (-signal.SIGTERM, b"", b"")
