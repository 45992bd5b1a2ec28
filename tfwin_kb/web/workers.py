"""The server's pool of worker processes."""

import asyncio
import os
import pickle
import signal
import sys
from asyncio.subprocess import PIPE, Process
from collections.abc import Awaitable, Callable
from contextlib import suppress
from http import HTTPStatus
from pathlib import Path
from typing import Any, TypeVar

from tfwin_kb.errors import TfwinError
from tfwin_kb.web import worker
from tfwin_kb.web.limits import MEGABYTE, Limits, RequestError

Outcome = TypeVar("Outcome")

# About what a new worker takes to start. Once each core has one, a request first waits this long for them.
_PATIENCE_SECONDS = 0.2
_STOP_AGAIN_SECONDS = 0.1


class Workers:
    """Runs tasks in processes that can be killed. The pool grows only when all of them are busy."""

    def __init__(self, path: Path, limits: Limits) -> None:
        self.path, self.limits = path, limits
        self._all: set[Process] = set()
        self._idle: asyncio.LifoQueue[Process] = asyncio.LifoQueue()
        self._turns = asyncio.Semaphore(limits.workers)
        self._starting = 0
        self._is_closed = False

    async def run(
        self, abandoned: Callable[[], Awaitable[None]], task: Callable[..., Outcome], *arguments: Any
    ) -> Outcome:
        """The result of `task(kb, *arguments)`. The task is stopped if `abandoned()` returns first."""
        async with self._turns:
            process = await self._take()
            stopper = asyncio.create_task(_stop_after(abandoned, process))
            try:
                outcome = await _exchange(process, (task, arguments))
            except (asyncio.IncompleteReadError, ConnectionError):
                self._all.discard(process)
                raise self._cause_of_death(await process.wait()) from None
            finally:
                stopper.cancel()
            self._idle.put_nowait(process)
        if isinstance(outcome, TfwinError):
            raise outcome
        return outcome

    async def close(self) -> None:
        self._is_closed = True
        for process in list(self._all):
            with suppress(ProcessLookupError):
                process.kill()
            await process.wait()

    async def _take(self) -> Process:
        has_spare_core = len(self._all) + self._starting < (os.cpu_count() or 1)
        with suppress(TimeoutError):
            async with asyncio.timeout(_PATIENCE_SECONDS):
                while not self._idle.empty() or not has_spare_core:
                    if (process := await self._idle.get()).returncode is None:
                        return process
                    self._all.discard(process)
        if self._is_closed:
            raise self._cause_of_death(0)
        self._starting += 1
        try:
            return await self._start()
        finally:
            self._starting -= 1

    async def _start(self) -> Process:
        # -P keeps the working folder's modules out. Its own session keeps Ctrl-C for the server alone.
        command = [sys.executable, "-P", "-c", f"from {worker.__name__} import main; main()"]
        process = await asyncio.create_subprocess_exec(
            *command, stdin=PIPE, stdout=PIPE, start_new_session=True
        )
        self._all.add(process)
        assert process.stdin
        process.stdin.writelines(worker.message((str(self.path), self.limits, os.getpid())))
        return process

    def _cause_of_death(self, exit_status: int) -> RequestError:
        if self._is_closed:
            return RequestError(HTTPStatus.SERVICE_UNAVAILABLE, "the server is shutting down")
        if -exit_status in (signal.SIGSEGV, signal.SIGBUS):  # the parser and the planner are recursive
            return RequestError(HTTPStatus.BAD_REQUEST, "the query is too long or too deeply nested")
        megabytes = self.limits.memory_bytes // MEGABYTE
        passed = {
            -worker.STOP: f"it ran for more than {self.limits.seconds:g} s",
            worker.OUT_OF_MEMORY: f"it needed more than {megabytes:,} MB of memory",
        }
        if exit_status in passed:
            return RequestError(
                HTTPStatus.SERVICE_UNAVAILABLE, f"the query was stopped: {passed[exit_status]}"
            )
        return RequestError(HTTPStatus.INTERNAL_SERVER_ERROR, f"the query's process ended with {exit_status}")


async def _exchange(process: Process, request: object) -> Any:
    assert process.stdin and process.stdout
    process.stdin.writelines(worker.message(request))
    (length,) = worker.LENGTH.unpack(await process.stdout.readexactly(worker.LENGTH.size))
    return pickle.loads(await process.stdout.readexactly(length))


async def _stop_after(abandoned: Callable[[], Awaitable[None]], process: Process) -> None:
    await abandoned()
    with suppress(ProcessLookupError):
        while True:
            await asyncio.sleep(_STOP_AGAIN_SECONDS)
            process.send_signal(worker.STOP)
