"""Progress bars and notes, on standard error."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click

from ull_graph.progress import Advance, Reporter, reporting
from ull_graph.view.text import printable

_PATIENCE = 0.4  # seconds before a bar appears: quick work shows none, and does not pay for importing rich
_LOG_EVERY = 30  # seconds between lines where standard error is not a terminal


class _Stage:
    def __init__(self, title: str, total: int | None) -> None:
        self.title, self.total, self.done, self.start = printable(title), total, 0, time.monotonic()

    def advance(self, steps: int) -> None:
        self.done += steps

    def __str__(self) -> str:
        share = f"{min(self.done / self.total, 1):.0%}, " if self.total else ""
        return f"{self.title} ({share}{time.monotonic() - self.start:.0f} s)"


class TerminalReporter(Reporter):
    """One line that shows the innermost running stage, redrawn by a thread of its own."""

    def __init__(self) -> None:
        self._stages: list[_Stage] = []
        self._lock = threading.Lock()
        self._drawn = False
        self.finished = threading.Event()

    @contextmanager
    def stage(self, title: str, total: int | None) -> Iterator[Advance]:
        stage = _Stage(title, total)
        self._stages.append(stage)
        try:
            yield stage.advance
        finally:
            with self._lock:
                self._stages.remove(stage)
                self._erase()

    def note(self, message: str) -> None:
        with self._lock:
            self._erase()
            click.echo("\n".join(map(printable, message.split("\n"))), err=True)

    def watch(self) -> None:
        terminal = sys.stderr.isatty()
        while not self.finished.wait(0.15 if terminal else _LOG_EVERY):
            with self._lock:
                if self._stages and not terminal:
                    click.echo(str(self._stages[-1]), err=True)
                elif self._stages and time.monotonic() - self._stages[0].start > _PATIENCE:
                    self._draw(self._stages[-1])

    def _draw(self, stage: _Stage) -> None:
        from rich.console import Console
        from rich.progress_bar import ProgressBar

        console = Console(stderr=True)
        with console.capture() as bar:
            console.print(ProgressBar(stage.total or None, stage.done, width=24), end="")
        sys.stderr.write(f"\r{bar.get()} {str(stage)[: max(console.width - 26, 0)]}\x1b[K")
        sys.stderr.flush()
        self._drawn = True

    def _erase(self) -> None:
        if self._drawn:
            sys.stderr.write("\r\x1b[K")
            sys.stderr.flush()
            self._drawn = False


class _CompileNotice:
    """Says so the first time that numba compiles, which it does only when its cache has no machine code.

    Numba is slow to import and many commands never need it, so this waits on `sys.meta_path` until it is there.
    """

    def __init__(self, reporter: Reporter) -> None:
        self.reporter: Reporter | None = reporter
        self.listening = False

    def find_spec(self, *request: Any) -> None:
        events = sys.modules.get("numba.core.event")
        if events and not self.listening and hasattr(events, "RecordingListener"):
            self.listening = True
            methods = {"on_start": lambda listener, event: self.say(), "on_end": lambda listener, event: None}
            events.register("numba:compile", type("CompileListener", (events.Listener,), methods)())

    def say(self) -> None:
        reporter, self.reporter = self.reporter, None
        if reporter:
            reporter.note("Compiling for this machine. Only the first run needs this; it takes up to half a minute.")


@contextmanager
def terminal_reporting() -> Iterator[None]:
    reporter = TerminalReporter()
    notice = _CompileNotice(reporter)
    sys.meta_path.insert(0, notice)
    threading.Thread(target=reporter.watch, daemon=True).start()
    try:
        with reporting(reporter):
            yield
    finally:
        reporter.finished.set()
        notice.reporter = None
        sys.meta_path.remove(notice)
