import os
import signal
import socket
import time

import pytest

from ull_graph.corpus.reading import read_parses
from ull_graph.errors import InputError, UllGraphError
from ull_graph.executor import Executor
from ull_graph.grammar.lexicon import Expansion, Lexicon, Sense
from ull_graph.grammar.parser import Parser


def slow_at_first(offset, item):
    time.sleep(0.02 if item < 2 else 0)
    return offset + item


def refuse(file, line):
    raise InputError(file, line, "bad")


def die_once(marker, item):
    if item == 20 and not marker.exists():
        marker.write_text(str(os.getpid()))
        os.kill(os.getpid(), signal.SIGKILL)
    return item * item


@pytest.fixture(scope="module")
def scheduler():
    distributed = pytest.importorskip("distributed")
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


def test_a_killed_worker_loses_nothing(scheduler, tmp_path):
    assert list(Executor(scheduler).map(die_once, range(50), tmp_path / "died")) == [n * n for n in range(50)]
    assert int((tmp_path / "died").read_text()) != os.getpid()


def test_a_cluster_parses_as_this_machine_does(scheduler, examples):
    rule = Expansion(["A+", "A-", "A- & A+", "A- & A- & A+"], [0.3, 0.1, 0.9, 0.2])
    parser, corpus = Parser(Lexicon([rule], {}, unknown=[Sense(0)])), read_parses(examples / "test.ull")
    here, there = parser.parse(corpus), parser.parse(corpus, Executor(scheduler))
    assert len(here.corpus.links) > len(corpus)
    assert list(there.corpus) == list(here.corpus) and there.costs.tolist() == here.costs.tolist()


def test_an_absent_scheduler_gets_one_line(monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr("ull_graph.executor._CONNECT_SECONDS", 0.3)
    with socket.socket() as ours:  # bound but not listening, so that nothing else can be at the port
        ours.bind(("127.0.0.1", 0))
        with pytest.raises(UllGraphError, match="No Dask scheduler answers"):
            list(Executor(f"tcp://127.0.0.1:{ours.getsockname()[1]}").map(slow_at_first, [1], 0))
