"""A process that runs one task at a time for the server, and dies rather than pass a limit.

Oxigraph cannot be interrupted, so ending the process is the only way to stop a query.
"""

import logging
import os
import pickle
import resource
import signal
import struct
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

from tfwin_kb.errors import TfwinError
from tfwin_kb.knowledge_base import KnowledgeBase
from tfwin_kb.web import tasks
from tfwin_kb.web.limits import Limits

LENGTH = struct.Struct("!Q")
OUT_OF_MEMORY = 70  # an exit status
# A worker ignores it except during a task, so it never cuts short the indexing that all workers wait for.
STOP = signal.SIGALRM

_WATCH_SECONDS = 0.02


def message(content: object) -> list[bytes]:
    pickled = pickle.dumps(content)
    return [LENGTH.pack(len(pickled)), pickled]


def _messages(source: BinaryIO) -> Iterator[tuple]:
    while header := source.read(LENGTH.size):
        yield pickle.loads(source.read(*LENGTH.unpack(header)))


def _peak_bytes() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


class _Worker:
    def __init__(self, path: str, limits: Limits, server: int) -> None:
        self.path, self.limits, self.server = path, limits, server
        self.kb: KnowledgeBase | None = None
        self.indexed: dict[bool, object] = {}  # the version that is ready for questions, and for queries
        self.ceiling = 0
        self.is_busy = threading.Event()

    def watch(self) -> None:
        while self.is_busy.wait():
            if self.ceiling and _peak_bytes() > self.ceiling:
                os._exit(OUT_OF_MEMORY)
            if os.getppid() != self.server:
                os._exit(0)
            time.sleep(_WATCH_SECONDS)

    @contextmanager
    def limited(self, is_question: bool) -> Iterator[KnowledgeBase]:
        """The knowledge base, for one task. Indexing a new version does not count against the limits."""
        self.is_busy.set()
        try:
            ceiling, self.ceiling = self.ceiling, 0
            self.kb = self.kb or KnowledgeBase.open(self.path)
            if self.indexed.get(is_question) is not (version := self.kb.snapshot()):
                _ = tasks.example_questions(self.kb) if is_question else self.kb.store
                self.indexed[is_question], ceiling = version, _peak_bytes() + self.limits.memory_bytes
            self.ceiling = ceiling
            signal.signal(STOP, signal.SIG_DFL)
            signal.setitimer(signal.ITIMER_REAL, self.limits.seconds)
            yield self.kb
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
            signal.signal(STOP, signal.SIG_IGN)
            self.is_busy.clear()


def main() -> None:
    signal.signal(STOP, signal.SIG_IGN)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # an overflowing stack must not leave a core file
    logging.basicConfig(format="%(message)s")
    logging.getLogger("tfwin_kb").setLevel(logging.INFO)
    replies, sys.stdout = sys.stdout.buffer, sys.stderr
    requests = _messages(sys.stdin.buffer)
    worker = _Worker(*next(requests))
    threading.Thread(target=worker.watch, daemon=True).start()
    for task, arguments in requests:
        try:
            with worker.limited(task in (tasks.answer, tasks.example_questions)) as kb:
                outcome = task(kb, *arguments)
        except TfwinError as error:
            outcome = error
        replies.writelines(message(outcome))
        replies.flush()
        del outcome  # or an idle worker would hold its last result
