"""Fixtures for every test. Where `CI` is set, a skipped test is a failure."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path
from typing import NamedTuple

import pytest
from click.testing import CliRunner
from hypothesis import settings

pytest_plugins = ["tests.store_fixtures"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.register_profile("fuzz", deadline=None, max_examples=3000)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "seeded"))

ROOT = Path(__file__).parent.parent


def _fail_if_skipped(report):
    if report.skipped and os.environ.get("CI") and not hasattr(report, "wasxfail"):
        report.outcome, report.longrepr = "failed", f"Nothing may be skipped in CI. {report.longrepr[2]}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _fail_if_skipped((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _fail_if_skipped((yield))


@pytest.fixture(autouse=True)
def _no_default_graph(monkeypatch, tmp_path):
    """A test that gives no `--db` gets a graph of its own, never the developer's."""
    monkeypatch.setenv("ULL_GRAPH_DB", str(tmp_path / "default.graph"))


@pytest.fixture(scope="session")
def examples():
    return ROOT / "examples"


class Output(NamedTuple):
    stdout: str
    stderr: str

    def json(self):
        return json.loads(self.stdout)


@pytest.fixture(scope="session")
def command():
    """Run `ull-graph` in this process: `command("stats", "--json").json()`. It must end with `status`."""
    from ull_graph.cli import cli

    def run(*arguments, stdin=None, status=0):
        result = CliRunner().invoke(cli, [str(argument) for argument in arguments], stdin, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return Output(result.stdout, result.stderr)

    return run


class RealLinkage(NamedTuple):
    """The best linkage that `link-parser` found. Positions are as in `Parse`."""

    links: frozenset[tuple[int, int]]
    cost: float
    null_words: int


@pytest.fixture(scope="session")
def link_parser():
    """The real parser: `link_parser(folder, sentences)` gives a `RealLinkage`, or None, for each sentence.

    Any error or warning that it prints fails the test.
    """
    program = shutil.which("link-parser") or pytest.skip("link-parser is not installed (Debian: link-grammar)")

    def run(folder, sentences, *, limit=10_000):
        switches = ["-graphics=0", "-postscript=1", "-walls=1", "-spell=0", "-panic=0", "-short=254", "-echo=1"]
        finished = subprocess.run(
            [program, str(Path(folder).resolve()), *switches, f"-limit={limit}"],
            input="".join(f" {sentence}\n" for sentence in sentences),  # after a space, `!` and `%` are words
            capture_output=True,
            encoding="utf-8",
            env={**os.environ, "LC_ALL": "C.UTF-8"},
            timeout=120,
            check=True,
        )
        # It warns about the program's locale, whatever the dictionary, on a machine without en_US.UTF-8.
        complaint = "(?im)^link-grammar: (error|fatal|warning(?!: Program locale))"
        assert not re.search(complaint, finished.stdout + finished.stderr), finished
        answers, rest = [], "\n" + finished.stdout
        for sentence in reversed(sentences):
            rest, echo, answer = rest.rpartition(f"\n {sentence}\n")
            assert echo, finished
            answers.append(_real_linkage(answer))
            rest += "\n"
        return answers[::-1]

    return run


def _real_linkage(answer):
    vector = re.search(r"UNUSED=(\d+) DIS=\s*(-?[\d.]+)", answer)
    if not vector:
        return None
    shift = 0 if re.search(r"^\[\(\[?LEFT-WALL", answer, re.MULTILINE) else 1
    links = frozenset((int(i) + shift, int(j) + shift) for i, j in re.findall(r"\[(\d+) (\d+) -?\d+ \(", answer))
    return RealLinkage(links, float(vector[2]), int(vector[1]))
