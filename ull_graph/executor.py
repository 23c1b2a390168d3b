"""The one seam for parallel work: threads on this machine, or a Dask cluster."""

import os
import pickle
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sized
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import dataclass
from typing import Any, TypeVar

from ull_graph.errors import UllGraphError

Shared = TypeVar("Shared")
Item = TypeVar("Item")
Result = TypeVar("Result")

_CONNECT_SECONDS = 5
_WORKER_SECONDS = 30


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@dataclass(frozen=True)
class Executor:
    """Threads pay only where the work releases the interpreter's lock, as the numba kernels do."""

    scheduler: str | None = None  # a Dask scheduler's address
    workers: int | None = None  # local threads; all cores by default

    def map(
        self, function: Callable[[Shared, Item], Result], items: Iterable[Item], shared: Shared
    ) -> Iterator[Result]:
        """`function(shared, item)` for each item, in the order of the items, each as soon as it is ready.

        For a cluster the arguments must pickle, and `function` must be at the top level of a module. `shared` is sent
        once. An item whose worker dies is run again, so `function` must have no side effects.
        """
        if self.scheduler:
            return _on_cluster(self.scheduler, function, items, shared)
        threads = self.workers or available_cores()
        if threads == 1 or (isinstance(items, Sized) and len(items) < 2):
            return (function(shared, item) for item in items)
        return _on_threads(threads, function, items, shared)


def _in_order(futures: Iterable[Any], ahead: int) -> Iterator[Any]:
    """Futures are submitted as they are drawn, so at most `ahead` items and results are in memory."""
    running: deque[Any] = deque()
    for future in futures:
        running.append(future)
        if len(running) >= ahead:
            yield running.popleft().result()
    while running:
        yield running.popleft().result()


def _on_threads(threads: int, function: Callable[..., Result], items: Iterable[Any], shared: Any) -> Iterator[Result]:
    pool = ThreadPoolExecutor(threads)
    try:
        yield from _in_order((pool.submit(copy_context().run, function, shared, item) for item in items), 8 * threads)
    finally:
        pool.shutdown(cancel_futures=True)


def _run_pickled(function: Callable[..., Result], shared: Any, item: bytes) -> Result:
    return function(shared, pickle.loads(item))


def _on_cluster(address: str, function: Callable[..., Result], items: Iterable[Any], shared: Any) -> Iterator[Result]:
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise UllGraphError("--scheduler needs Dask: pip install 'dask[distributed]'") from None
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError):
        raise UllGraphError(f"No Dask scheduler answers at {address}; start one, or leave out --scheduler") from None

    def submit(task: Callable[..., Any], *arguments: Any) -> Any:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            return client.submit(task, *arguments, pure=False)

    with client:
        try:
            client.wait_for_workers(1, _WORKER_SECONDS)
        except TimeoutError:
            raise UllGraphError(
                f"The Dask scheduler at {address} has no workers; run `dask worker {address}`"
            ) from None
        # A task, not scattered data: the scheduler can make it again when the workers that hold it die.
        # Pickled here, because Dask would look for tasks and keys inside tuples and lists.
        common = submit(pickle.loads, pickle.dumps(shared))
        futures = (submit(_run_pickled, function, common, pickle.dumps(item)) for item in items)
        try:
            yield from _in_order(futures, 8 * max(sum(client.nthreads().values()), 1))
        except KilledWorker:
            raise UllGraphError(f"Workers of {address} keep dying on the same task; give them more memory") from None
