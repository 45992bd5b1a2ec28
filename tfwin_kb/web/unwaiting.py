"""A knowledge base for the explorer, whose pages do not wait for a large graph to be inferred again."""

import subprocess
import sys
import threading
from collections import deque
from concurrent.futures import ThreadPoolExecutor

from tfwin_kb.assembly.interim import interim
from tfwin_kb.assembly.operations import stored_evidence
from tfwin_kb.assembly.versions import newest
from tfwin_kb.knowledge_base import KnowledgeBase
from tfwin_kb.limits import MEGABYTE
from tfwin_kb.storage.snapshot import Snapshot

QUICK_BYTES = MEGABYTE  # a knowledge base up to this size takes a decision in at once
_RECENT = 4  # stored versions that are kept, so that undoing is quick too
_APPLY_EDITS = "import sys, tfwin_kb; tfwin_kb.KnowledgeBase.open(sys.argv[1]).snapshot()"


class UnwaitingKnowledgeBase(KnowledgeBase):
    """While another process applies the newest edits, its version is an interim one."""

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot)
        self._recent, self._lock = deque([snapshot], _RECENT), threading.Lock()
        self._background, self._has_failed = ThreadPoolExecutor(1), False

    def snapshot(self) -> Snapshot:
        with self._lock:
            if self._snapshot.is_current() and not self._snapshot.has_new_edits() and not self._has_failed:
                return self._snapshot
            if not self._recent[0].is_current():
                self._recent.appendleft(newest(self.path))
            self._snapshot = stored = self._recent[0]
            is_quick = sum(stored.manifest["files"].values()) <= QUICK_BYTES
            if is_quick or stored.manifest.get("outdated") or self._has_failed or not stored.has_new_edits():
                self._has_failed = False  # applying the edits here shows the cause
                return super().snapshot()
            self._snapshot = interim(self._recent)
            self._background.submit(self._catch_up)
            return self._snapshot

    def _catch_up(self) -> None:
        """In a process of its own, since a thread would slow every page."""
        if newest(self.path).has_new_edits():
            command = [sys.executable, "-P", "-c", _APPLY_EDITS, str(self.path)]
            self._has_failed = subprocess.run(command, capture_output=True).returncode != 0
        if not self._has_failed:  # the next decision then finds the new version loaded
            stored_evidence(self.snapshot())
