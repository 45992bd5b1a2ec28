"""Where the work is done: in this process, on all cores, or on a Dask cluster."""

import logging
import multiprocessing
import os
import signal
import sys
import threading
import uuid
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import (
    BrokenExecutor,
    CancelledError,
    Executor,
    ProcessPoolExecutor,
    ThreadPoolExecutor,
)
from contextlib import contextmanager
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any, TypeVar

from tfwin_kb.errors import ServiceError, TfwinError

Item = TypeVar("Item")
Key = TypeVar("Key")
Result = TypeVar("Result")
Message = tuple[str, int, str]  # a logger's name, a level and a text

_IN_FLIGHT = 2  # items per worker
_THREADS = 3  # more would only wait for the interpreter
_CONNECT_SECONDS = 10
_WORKER_SECONDS = 60
_PROCESS = uuid.uuid4()  # with the process id, tells this process from any other on any machine
_inherited: list[Callable[[Any], object]] = []  # a forked worker's function, which is never pickled


class Workers:
    """This machine's cores. Forked workers need no `__main__` guard, and live only while `map` runs."""

    def __init__(self, jobs: int | None = None) -> None:
        self._jobs = jobs

    @property
    def count(self) -> int:
        cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
        return max(self._jobs or cores or 1, 1)

    def see(self, paths: Sequence[Path]) -> bool:
        """Whether every worker finds these same files."""
        return True

    def sparing(self) -> "Workers":
        """For tasks of which one machine should run only one at a time."""
        return Workers(1)

    def call(self, function: Callable[..., Result], *arguments: object) -> Result:
        """One step that cannot be shared out. A cluster takes it from its client."""
        return function(*arguments)

    def map(
        self, function: Callable[[Item], Result], items: Iterable[Item], *, large: bool = False
    ) -> Iterator[Result]:
        """The function's result for each item, in order. Only a few items per worker are held at a time.

        `large` items go to a few threads, which share their memory and overlap in their array work.
        """
        items = iter(items)
        first = list(islice(items, min(self.count, _THREADS) if large else self.count))
        jobs, items = len(first), chain(_draining(first), items)
        if jobs < 2:
            yield from map(function, items)
            return
        pool: Executor
        sent = function
        # Forking is safe only on Linux.
        if large or sys.platform != "linux" or multiprocessing.current_process().daemon:
            pool = ThreadPoolExecutor(jobs)
        else:
            pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("fork"), _start_worker, (function,))
            sent = _call_inherited
        try:
            yield from _in_order(pool.submit, sent, items, lambda: jobs)
        except BrokenExecutor:
            raise ServiceError("a worker process died, perhaps for lack of memory") from None
        except BaseException:
            # A worker may be minutes from the end of its file.
            for process in getattr(pool, "_processes", {}).values():
                process.kill()
            raise
        finally:
            pool.shutdown(cancel_futures=True)

    def map_from(
        self,
        fetch: Callable[[Key], Item],
        function: Callable[[Item], Result],
        keys: Iterable[Key],
        *,
        large: bool = False,
    ) -> Iterator[Result]:
        """Like `map`, for items cut from a large table. Forked workers share it, and cut their own."""
        return self.map(lambda key: function(fetch(key)), keys, large=large)


class _Cluster(Workers):
    """An item travels inside its task, so the scheduler can hand it to another worker if one dies."""

    def __init__(self, client: Any) -> None:
        client.wait_for_workers(1, timeout=_WORKER_SECONDS)
        self._client = client

    @property
    def count(self) -> int:
        """Workers may come and go."""
        return max(sum(self._client.nthreads().values()), 1)

    def see(self, paths: Sequence[Path]) -> bool:
        ours, theirs = _stamps(paths), self._client.run(_stamps, paths, on_error="return")
        return bool(theirs) and all(each == ours for each in theirs.values())

    def sparing(self) -> Workers:
        return self

    def call(self, function: Callable[..., Result], *arguments: object) -> Result:
        return next(self.map(partial(_with_arguments, function), [arguments]))

    def map(
        self, function: Callable[[Item], Result], items: Iterable[Item], *, large: bool = False
    ) -> Iterator[Result]:
        return _in_order(self._submit, function, items, lambda: self.count)

    def map_from(
        self,
        fetch: Callable[[Key], Item],
        function: Callable[[Item], Result],
        keys: Iterable[Key],
        *,
        large: bool = False,
    ) -> Iterator[Result]:
        return self.map(function, map(fetch, keys))

    def _submit(self, task: Callable[[], object]) -> Any:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            return self._client.submit(task, key=f"tfwin-kb-{uuid.uuid4().hex}")


@contextmanager
def hired(jobs: int | None = None, scheduler: str | None = None) -> Iterator[Workers]:
    if scheduler is None:
        yield Workers(jobs)
        return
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
            yield _Cluster(client)
        except (OSError, KilledWorker, CancelledError, ClosedClientError) as error:
            if getattr(error, "filename", None):  # a file failed, and not the cluster
                raise
            raise ServiceError(f"the Dask cluster at {scheduler} failed: {error}") from None


def _draining(items: list[Item]) -> Iterator[Item]:
    while items:
        yield items.pop(0)


def _in_order(
    submit: Callable[..., Any],
    function: Callable[[Item], Result],
    items: Iterable[Item],
    workers: Callable[[], int],
) -> Iterator[Result]:
    pending: deque[Any] = deque()

    def oldest() -> Any:
        result, messages = pending.popleft().result()
        for name, level, text in messages:
            logging.getLogger(name).log(level, "%s", text)
        return result

    for item in items:
        pending.append(submit(_Task(function, item)))
        while len(pending) >= _IN_FLIGHT * workers():
            yield oldest()
    while pending:
        yield oldest()


class _Task:
    """A call that brings back what it logs in another process."""

    def __init__(self, function: Callable[[Any], object], item: object) -> None:
        self._function, self._item, self._home = function, item, (_PROCESS, os.getpid())

    def __call__(self) -> tuple[object, list[Message]]:
        if self._home == (_PROCESS, os.getpid()):
            return self._function(self._item), []
        logger, collector = logging.getLogger(__package__), _Collector()
        logger.setLevel(logging.INFO)
        logger.addHandler(collector)
        try:
            return self._function(self._item), collector.messages
        finally:
            logger.removeHandler(collector)


class _Collector(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self.messages: list[Message] = []
        self._thread = threading.get_ident()

    def emit(self, record: logging.LogRecord) -> None:
        if record.thread == self._thread:
            self.messages.append((record.name, record.levelno, record.getMessage()))


def _with_arguments(function: Callable[..., Result], arguments: Sequence[object]) -> Result:
    return function(*arguments)


def _stamps(paths: Sequence[Path]) -> list[tuple[int, int] | None]:
    usable = (
        each.stat() if os.access(each, os.W_OK if each.is_dir() else os.R_OK) else None for each in paths
    )
    return [each and (each.st_size, each.st_mtime_ns) for each in usable]


def _call_inherited(item: object) -> Any:
    return _inherited[-1](item)


def _start_worker(function: Callable[[Any], object]) -> None:
    _inherited.append(function)
    logger = logging.getLogger(__package__)
    logger.handlers, logger.propagate = [], False  # the parent says it, in order
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """An orphan would keep its parent's files and locks open."""
    if parent := multiprocessing.parent_process():
        parent.join()
    os._exit(1)
