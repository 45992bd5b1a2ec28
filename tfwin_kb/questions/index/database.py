"""The graph's terms, names and evidence in one SQLite file, so that a question needs no store and no pandas.

It is only a cache. The commands that change a graph make it, and a question does if it is missing.
"""

import contextlib
import json
import sqlite3
import zlib
from functools import lru_cache
from pathlib import Path

from tfwin_kb.files import replacing
from tfwin_kb.names import NameIndex
from tfwin_kb.questions.lexicon import Entry
from tfwin_kb.storage.snapshot import Snapshot
from tfwin_kb.version import __version__

DETAILS = ("start_basis", "end_basis", "end_cause", "verdict", "verdict_note", "confidence")
EVIDENCE = ("pattern", "document", "title", "url", "sentence", "count", "published")
# Those of a term's numbers that also have columns of their own.
SEARCHED = ("entity", "value", "flags", "years", "likely_start_from", "likely_end_to", "presumed_until")
# A marriage is one statement and two terms. The last columns of a term are its statement as a query sees it.
_SCHEMA = f"""
CREATE TABLE terms (id INTEGER PRIMARY KEY, attribute, end_cause, numbers, {", ".join(SEARCHED)},
    is_copy, statement, "start", "end", "from", "until");
CREATE TABLE statements (id INTEGER PRIMARY KEY, term, dates, {", ".join(DETAILS)});
CREATE TABLE evidence (statement, {", ".join(EVIDENCE)});
CREATE TABLE items (id INTEGER PRIMARY KEY, iri, label);
CREATE TABLE words (names, phrases);
"""
# `by_pair` has all that a total over the whole graph needs, in the order of its groups.
_INDEXES = """
CREATE INDEX by_pair ON terms (entity, value, attribute, is_copy, flags, years);
CREATE INDEX by_entity ON terms (entity, attribute);
CREATE INDEX by_value ON terms (value, attribute);
CREATE INDEX by_attribute ON terms (attribute, entity);
CREATE INDEX by_statement ON evidence (statement);
"""


class Index:
    def __init__(self, database: sqlite3.Connection) -> None:
        self.database = database
        names, phrases = database.execute("SELECT names, phrases FROM words").fetchone()
        self.names = NameIndex.loads(names)
        self.phrases = {
            phrase: Entry(kind, is_plural, frozenset(attributes), frozenset(forms), frozenset(types), *rest)
            for phrase, (kind, is_plural, attributes, forms, types, *rest) in json.loads(phrases).items()
        }


def load(snapshot: Snapshot) -> Index:
    path = _path(snapshot)
    with contextlib.suppress(OSError, ValueError, TypeError, sqlite3.Error):
        return _open(path, path.stat().st_mtime_ns)
    return Index(make(snapshot))


def is_made(snapshot: Snapshot) -> bool:
    return _path(snapshot).is_file()


def make(snapshot: Snapshot) -> sqlite3.Connection:
    """Make the index of a version, and keep it if the disk allows."""
    from tfwin_kb.questions.index.filling import fill

    database = sqlite3.connect(":memory:")
    database.executescript(_SCHEMA)
    fill(database, snapshot)
    database.executescript(_INDEXES)
    if not snapshot.is_amended:  # which shares the stored version's cache
        with contextlib.suppress(OSError):
            snapshot.cache.mkdir(parents=True, exist_ok=True)
            with replacing(_path(snapshot)) as file:
                file.write(database.serialize())
    return database


def _path(snapshot: Snapshot) -> Path:
    # A mapping's wording can change while the graph does not.
    wording = snapshot.manifest["attributes"], snapshot.manifest["invariants"]
    key = zlib.crc32(repr((__version__, _SCHEMA, wording)).encode())
    return snapshot.cache / f"questions-{key:08x}.sqlite"


@lru_cache(maxsize=2)
def _open(path: Path, _version: int) -> Index:
    return Index(sqlite3.connect(f"{path.resolve().as_uri()}?immutable=1", uri=True, check_same_thread=False))
