import os
import signal
import socket
import time
from contextlib import suppress

import distributed
import pytest

from ull_graph.errors import InputError, UllGraphError
from ull_graph.executor import Executor


def slow_at_first(offset, item):
    time.sleep(0.02 if item < 2 else 0)
    return offset + item


def refuse(file, line):
    raise InputError(file, line, "bad")


class DiesOnce(distributed.WorkerPlugin):
    """Kills the first worker to finish an item, before it can hand in the result."""

    def __init__(self, marker):
        self.marker = marker

    def transition(self, key, start, finish, **_):
        if finish == "memory" and key.startswith("_run_pickled"):
            with suppress(FileExistsError):
                self.marker.touch(exist_ok=False)
                os.kill(os.getpid(), signal.SIGKILL)


@pytest.fixture(scope="module")
def scheduler():
    with distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", scheduler_port=0, dashboard_address="127.0.0.1:0"
    ) as cluster:
        yield cluster.scheduler_address


@pytest.mark.parametrize("workers", [1, 3])
def test_results_come_in_the_order_of_the_items(workers):
    assert list(Executor(workers=workers).map(slow_at_first, iter(range(60)), 100)) == list(range(100, 160))


def test_an_error_in_a_task_reaches_the_caller_whole(scheduler):
    for executor in (Executor(workers=2), Executor(scheduler)):
        with pytest.raises(InputError, match=r"a\.ull:3: bad"):
            list(executor.map(refuse, [3, 4], "a.ull"))


@pytest.fixture
def killed(scheduler, tmp_path):
    """A file that exists once a worker has been killed."""
    with distributed.Client(scheduler, set_as_default=False) as client:
        client.register_plugin(DiesOnce(tmp_path / "killed"), name="dies")
        yield tmp_path / "killed"
        client.wait_for_workers(2, 60)
        client.unregister_worker_plugin("dies")


@pytest.mark.parametrize("name", ["link", "parse", "evaluate", "sweep"])
def test_a_cluster_that_loses_a_worker_gives_the_local_result(name, scheduler, killed, command, examples, tmp_path):
    plan, test = tmp_path / "plan.toml", examples / "test.ull"
    plan.write_text('[grid]\nmethod = ["ale", "random"]\ncategories = [5, 10]\n')
    arguments = {
        "link": [examples / "train.ull"],
        "parse": [test, "-o", "-"],
        "evaluate": [test, "--json"],
        "sweep": [plan, "--reference", test, "--json"],
    }[name]
    results = []
    for db, where in ((tmp_path / "here", []), (tmp_path / "there", ["--scheduler", scheduler])):
        if name != "link":
            command("ingest" if name == "sweep" else "learn", examples / "train.ull", "--db", db)
        results.append(command(name, *arguments, "--db", db, *where).stdout)
    assert killed.exists()
    assert results[0] and results[1] == results[0]


def test_an_absent_scheduler_gets_one_line(monkeypatch):
    monkeypatch.setattr("ull_graph.executor._CONNECT_SECONDS", 0.3)
    with socket.socket() as ours:  # bound but not listening, so that nothing else can be at the port
        ours.bind(("127.0.0.1", 0))
        with pytest.raises(UllGraphError, match="No Dask scheduler answers"):
            list(Executor(f"tcp://127.0.0.1:{ours.getsockname()[1]}").map(slow_at_first, [1], 0))
