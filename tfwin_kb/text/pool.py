"""A pool of forked processes. They need no `__main__` guard, and take their batches from shared memory."""

import mmap
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import Future, ProcessPoolExecutor
from itertools import cycle
from typing import Any

import pyarrow as pa

_SLOT_BYTES = 16 << 20  # only the pages that are written take memory

Function = Callable[[pa.Table], Any]
_inherited: list[tuple[Function, list[mmap.mmap]]] = []  # in a worker, what its pool gave it


class ForkedPool(ProcessPoolExecutor):
    """Runs one function. A slot is written again after `in_flight` batches, so no more may be pending."""

    def __init__(self, function: Function, jobs: int, in_flight: int) -> None:
        self._function, self._slots = function, [mmap.mmap(-1, _SLOT_BYTES) for _ in range(in_flight)]
        self._turns = cycle(range(in_flight))
        super().__init__(jobs, multiprocessing.get_context("fork"), _start_worker, (function, self._slots))

    def submit_batch(self, batch: pa.Table) -> Future[Any]:
        slot = next(self._turns)
        try:
            sink = pa.FixedSizeBufferWriter(pa.py_buffer(self._slots[slot]))
            with pa.ipc.new_stream(sink, batch.schema) as writer:
                writer.write_table(batch)
        except OSError:  # a very long document does not fit, and goes through the pipe
            return self.submit(self._function, batch)
        return self.submit(_run_slot, slot)


def _start_worker(function: Function, slots: list[mmap.mmap]) -> None:
    _inherited.append((function, slots))
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """An orphan would keep its parent's files and locks open."""
    if parent := multiprocessing.parent_process():
        parent.join()
    os._exit(1)


def _run_slot(slot: int) -> Any:
    function, slots = _inherited[-1]
    return function(pa.ipc.open_stream(pa.py_buffer(slots[slot])).read_all())
