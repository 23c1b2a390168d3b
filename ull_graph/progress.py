"""How long jobs report. They call `stage` and `note`; whoever wants to show them installs a `Reporter`."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar

Advance = Callable[[int], None]


class Reporter:
    """Shows nothing. The command line has a subclass that draws on standard error."""

    def stage(self, title: str, total: int | None) -> AbstractContextManager[Advance]:
        return nullcontext(lambda steps: None)

    def note(self, message: str) -> None:
        """Tell the user something that is not a result."""


_SILENT = Reporter()
_reporter: ContextVar[Reporter] = ContextVar("reporter", default=_SILENT)


def stage(title: str, total: int | None = None) -> AbstractContextManager[Advance]:
    """A piece of long work: `with stage("Parsing", n) as advance: ...; advance(1)`."""
    return _reporter.get().stage(title, total)


def note(message: str) -> None:
    _reporter.get().note(message)


@contextmanager
def reporting(reporter: Reporter) -> Iterator[None]:
    token = _reporter.set(reporter)
    try:
        yield
    finally:
        _reporter.reset(token)
