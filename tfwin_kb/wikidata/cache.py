"""Answers on disk, one per key and not per request, so that a run resumes however it is batched."""

import hashlib
import json
import sqlite3
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from tfwin_kb.errors import KnowledgeBaseError
from tfwin_kb.wikidata.source import Row

LIFETIME_HOURS = 24

_TABLE = """CREATE TABLE IF NOT EXISTS answers
    (source TEXT, query TEXT, key TEXT, fetched REAL, rows TEXT, PRIMARY KEY (source, query, key))"""


class Cache:
    def __init__(self, folder: Path, source_identity: str, refresh: bool) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._path = folder / "answers.sqlite"
        self._source = _digest(source_identity)
        self.oldest_used: float | None = None
        self.answered_by: set[str] = set()  # the names of the sources whose answers were read or written
        with self._explained():
            try:
                self._open(refresh)
            except sqlite3.DatabaseError as error:
                self.close()
                if isinstance(error, sqlite3.OperationalError):
                    raise
                self._path.unlink()  # it is damaged, and holds nothing that cannot be asked again
                self._open(refresh)

    def read(self, query: str, keys: Iterable[str]) -> dict[str, list[Row]]:
        """The answers that are known."""
        found = {}
        lookup = "SELECT fetched, rows FROM answers WHERE source = ? AND query = ? AND key = ?"
        place = (self._source, _digest(query))
        with self._explained():
            for key in keys:
                if stored := self._database.execute(lookup, (*place, key)).fetchone():
                    self.oldest_used = min(stored[0], self.oldest_used or stored[0])
                    name, found[key] = json.loads(stored[1])
                    self.answered_by.add(name)
        return found

    def write(self, query: str, answers: Mapping[str, list[Row]], source_name: str) -> None:
        self.answered_by.add(source_name)
        place, now = (self._source, _digest(query)), time.time()
        entries = [(*place, key, now, json.dumps([source_name, rows])) for key, rows in answers.items()]
        with self._explained(), self._database:
            self._database.executemany("INSERT OR REPLACE INTO answers VALUES (?, ?, ?, ?, ?)", entries)

    def close(self) -> None:
        self._database.close()

    def _open(self, refresh: bool) -> None:
        self._database = sqlite3.connect(self._path, timeout=60)
        now = time.time()
        with self._database:
            self._database.execute(_TABLE)
            # A refresh forgets everything first, so that resuming it brings no older answer back.
            self._database.execute(
                "DELETE FROM answers WHERE fetched NOT BETWEEN ? AND ? OR (? AND source = ?)",
                (now - LIFETIME_HOURS * 3600, now + 60, refresh, self._source),
            )

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise KnowledgeBaseError(f"{self._path}: {error}; this file is a cache, and may go") from None


def _digest(text: str) -> str:
    return hashlib.blake2b(text.encode(), digest_size=12).hexdigest()
