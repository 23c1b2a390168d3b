"""ArcadeDB's bulk loader. It links the two ends of an edge in separate commits, so it is safe only on a draft."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from typing import Any

from ull_graph.store.database import Row, batches
from ull_graph.store.jvm import arcade, as_json

_CROSSING = 4_000  # rows sent to Java at once: few enough to be garbage by the next collection
_MOST_BUFFERED_EDGES = 500_000


class Loader:
    """Belongs to the thread that made it. A second thread may create unrelated nodes meanwhile, with Cypher."""

    def __init__(self, database: Any) -> None:
        self._database = database
        self._batch: Any = None
        self._buffered = 0
        self._thread = threading.current_thread()
        self._helper = ThreadPoolExecutor(1)
        self._jobs: list[Future[object]] = []
        self._stopped = False

    def is_mine(self) -> bool:
        """False in the second thread, which is also told here when to give up."""
        if self._stopped:
            raise CancelledError
        return threading.current_thread() is self._thread

    def aside(self, label: str, work: Callable[[], object]) -> None:
        self._database.getSchema().getOrCreateVertexType(label)  # only this thread changes the schema
        self._jobs.append(self._helper.submit(work))

    def join(self) -> None:
        for job in self._jobs:
            job.result()

    def create_nodes(self, label: str, rows: Sequence[Row]) -> list[str]:
        self._database.getSchema().getOrCreateVertexType(label)
        create = arcade("python.VertexBatcher").createVerticesJson
        joined = (str(create(self._open(), label, as_json(part))) for part in batches(rows, _CROSSING))
        return [id for ids in joined for id in ids.split(";")]

    def create_edges(self, type: str, starts: Sequence[str], ends: Sequence[str], rows: Sequence[Row]) -> None:
        self._database.getSchema().getOrCreateEdgeType(type)
        # Most edges share their properties with many others, so each object is turned into JSON once.
        endings = {key: "," + as_json(row)[1:] if row else "}" for key, row in {id(row): row for row in rows}.items()}
        edges = [f'{{"_src":"{a}","_dst":"{b}"{endings[id(row)]}' for a, b, row in zip(starts, ends, rows, strict=True)]
        for part in batches(edges, _CROSSING):
            arcade("python.EdgeBatcher").newEdgesJson(self._open(), type, f"[{','.join(part)}]")
        self._batch.flush()  # it writes edges several times faster when all that it holds are of one type
        self._buffered += len(edges)
        if self._buffered > _MOST_BUFFERED_EDGES:
            self.flush()

    def flush(self) -> None:
        """Link up the buffered edges, so that Cypher sees them."""
        if self._batch is not None:
            self._batch.close()
            self._batch, self._buffered = None, 0

    def stop(self) -> None:
        """Drop whatever is unfinished."""
        self._stopped = True
        self._helper.shutdown(cancel_futures=True)
        if self._batch is not None:
            self._batch.abandon()

    def _open(self) -> Any:
        if self._batch is None:
            builder = self._database.batch().withWAL(False).withParallelFlush(False).withPreAllocateEdgeChunks(False)
            self._batch = builder.withLightEdges(False).withBatchSize(200_000).build()
        return self._batch
