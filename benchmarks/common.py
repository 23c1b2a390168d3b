"""What the benchmark topics share: a figure, and ways to time a process or a call."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

Result = TypeVar("Result")

# A child's peak memory starts from its parent's, so a small process in between does the starting and the measuring.
_TIMER = """
import os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ), 0)
with open(sys.argv[1], "w") as report:
    print(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss, file=report)
sys.exit(status != 0)
"""


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    unit: str = ""  # such as "s", "GB" or "F1"
    peer: str = ""  # what it is compared with, measured in the same run
    peer_value: float | None = None  # in the same unit
    target: str = ""  # such as "at least 5 times faster"


@dataclass(frozen=True)
class Run:
    """A finished process."""

    seconds: float
    cpu_seconds: float
    gigabytes: float  # peak resident memory
    stdout: str
    stderr: str

    def json(self) -> Any:
        return json.loads(self.stdout)


def process(*command: object, stdin: Path | None = None, env: Mapping[str, str] | None = None) -> Run:
    """Run and time a whole process. `env` is added to this one's environment. A failure raises, with its messages."""
    arguments = [str(argument) for argument in command]
    with tempfile.NamedTemporaryFile("r") as report, (stdin or Path(os.devnull)).open() as source:
        timer = [sys.executable, "-S", "-c", _TIMER, report.name, *arguments]
        finished = subprocess.run(
            timer,
            stdin=source,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            env=os.environ | dict(env or {}),
        )
        if finished.returncode:
            raise RuntimeError(f"{' '.join(arguments)} failed:\n{finished.stderr[-2000:]}")
        seconds, cpu_seconds, peak = map(float, report.read().split())
    gigabytes = peak * (1 if sys.platform == "darwin" else 1024) / 1e9
    return Run(seconds, cpu_seconds, gigabytes, finished.stdout, finished.stderr)


def ull_graph(*arguments: object, stdin: Path | None = None, env: Mapping[str, str] | None = None) -> Run:
    """Run and time one `ull-graph` command."""
    return process(sys.executable, "-m", "ull_graph", *arguments, stdin=stdin, env=env)


def timed(call: Callable[[], Result]) -> tuple[float, Result]:
    """(seconds, result) of a call in this process."""
    start = time.perf_counter()
    result = call()
    return time.perf_counter() - start, result
