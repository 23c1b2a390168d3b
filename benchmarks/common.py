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
    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err, (stdin or Path(os.devnull)).open() as source:
        start = time.perf_counter()
        child = subprocess.Popen(arguments, stdin=source, stdout=out, stderr=err, env={**os.environ, **(env or {})})
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
        child.returncode = os.waitstatus_to_exitcode(status)
        out.seek(0)
        err.seek(0)
        stdout, stderr = out.read().decode(errors="replace"), err.read().decode(errors="replace")
    if child.returncode:
        raise RuntimeError(f"{' '.join(arguments)} ended with status {child.returncode}:\n{stderr[-2000:]}")
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Run(seconds, usage.ru_utime + usage.ru_stime, peak / 1e9, stdout, stderr)


def ull_graph(*arguments: object, stdin: Path | None = None, env: Mapping[str, str] | None = None) -> Run:
    """Run and time one `ull-graph` command."""
    return process(sys.executable, "-m", "ull_graph", *arguments, stdin=stdin, env=env)


def timed(call: Callable[[], Result]) -> tuple[float, Result]:
    """(seconds, result) of a call in this process."""
    start = time.perf_counter()
    result = call()
    return time.perf_counter() - start, result
