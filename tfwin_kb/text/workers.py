"""Running one function over a stream of batches: here, on all cores, or on a Dask cluster."""

import multiprocessing
import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import (
    BrokenExecutor,
    CancelledError,
    Future,
    ThreadPoolExecutor,
)
from itertools import chain, islice
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tfwin_kb.errors import ServiceError, TfwinError
from tfwin_kb.text.pool import ForkedPool

Result = TypeVar("Result")

BATCH_BYTES = 2 << 20  # a batch's arrays stay in the processor's cache, and numpy's overheads are small
_POOL_BATCHES = 3  # fewer are read sooner than a pool starts
_IN_FLIGHT = 3  # batches per worker
_CONNECT_SECONDS = 10
_WORKER_SECONDS = 60


def rebatch(tables: Iterable[pa.Table]) -> Iterator[pa.Table]:
    """The same rows, in batches of about BATCH_BYTES."""
    waiting: list[pa.Table] = []
    size = 0
    for table in tables:
        sizes = pc.add(pc.binary_length(table["text"]), pc.binary_length(table["title"])).to_numpy()
        totals = size + np.cumsum(sizes + 1)
        start = 0
        for end in np.flatnonzero(np.diff(totals // BATCH_BYTES, prepend=0)).tolist():
            yield pa.concat_tables([*waiting, table.slice(start, end + 1 - start)])
            waiting, start = [], end + 1
        if start < len(table):
            waiting.append(table.slice(start))
        size = int(totals[-1]) % BATCH_BYTES if len(table) else size
    if waiting:
        yield pa.concat_tables(waiting)


def run(
    function: Callable[[pa.Table], Result],
    batches: Iterable[pa.Table],
    jobs: int | None,
    scheduler: str | None,
) -> Iterator[Result]:
    """The function's result for each batch, in order. Only a few batches per worker are held at a time."""
    if scheduler is not None:
        yield from _on_cluster(function, batches, scheduler)
        return
    jobs = jobs or (len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1)
    batches = iter(batches)
    first = list(islice(batches, max(jobs, _POOL_BATCHES) if jobs > 1 else 0))
    if len(first) < _POOL_BATCHES:
        yield from map(function, chain(first, batches))
        return
    jobs = min(jobs, len(first))
    # Where forking is unsafe, threads still share the array work.
    forks = sys.platform == "linux" and not multiprocessing.current_process().daemon
    pool = ForkedPool(function, jobs, _IN_FLIGHT * jobs) if forks else ThreadPoolExecutor(jobs)

    def submit(batch: pa.Table) -> Future[Result]:
        return pool.submit_batch(batch) if isinstance(pool, ForkedPool) else pool.submit(function, batch)

    try:
        yield from _bounded(submit, chain(first, batches), lambda: jobs)
    except BrokenExecutor:
        raise TfwinError("a process that was reading text died, perhaps for lack of memory") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _compact(batch: pa.Table) -> pa.Table:
    """A slice would be pickled with the whole of its table."""
    return pa.table([pa.concat_arrays(column.chunks) for column in batch.columns], names=batch.column_names)


def _bounded(
    submit: Callable[[pa.Table], Any], batches: Iterable[pa.Table], workers: Callable[[], int]
) -> Iterator[Any]:
    pending: deque[Any] = deque()
    for batch in batches:
        pending.append(submit(batch))
        while len(pending) >= _IN_FLIGHT * workers():
            yield pending.popleft().result()
    while pending:
        yield pending.popleft().result()


def _on_cluster(
    function: Callable[[pa.Table], Result], batches: Iterable[pa.Table], scheduler: str
) -> Iterator[Result]:
    try:
        from distributed import Client, KilledWorker
        from distributed.client import ClosedClientError
    except ImportError:
        raise TfwinError("a scheduler needs Dask: pip install 'tfwin-kb[cluster]'") from None
    try:
        client = Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ServiceError(f"cannot reach the Dask scheduler at {scheduler}: {error}") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=_WORKER_SECONDS)
            # A batch travels inside its task, so the scheduler can hand it to another worker if one dies.
            yield from _bounded(
                lambda batch: client.submit(function, _compact(batch), pure=False),
                batches,
                lambda: max(1, sum(client.nthreads().values())),
            )
        except (OSError, KilledWorker, CancelledError, ClosedClientError) as error:
            if getattr(error, "filename", None):  # reading a document failed
                raise
            raise ServiceError(f"the Dask cluster at {scheduler} failed: {error}") from None
