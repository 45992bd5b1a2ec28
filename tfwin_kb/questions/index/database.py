"""The graph's terms, names and titles in one SQLite file. It is only a cache, made at the first question."""

import contextlib
import json
import sqlite3
import zlib
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from tfwin_kb.files import replacing
from tfwin_kb.names import NameIndex, Style
from tfwin_kb.questions import lexicon
from tfwin_kb.questions.index import spans
from tfwin_kb.questions.index.rows import TermRow
from tfwin_kb.questions.index.statements import Statements
from tfwin_kb.questions.lexicon import Entry
from tfwin_kb.version import __version__

# The last columns are the statement as a query sees it.
_SCHEMA = f"""
CREATE TABLE terms (id INTEGER PRIMARY KEY, {", ".join(TermRow._fields[1:])},
    is_copy, statement, "start", "end", "from", "until");
CREATE TABLE items (id INTEGER PRIMARY KEY, iri, label);
CREATE TABLE words (names, phrases);
"""
_INDEXES = """
CREATE INDEX by_entity ON terms (entity, attribute);
CREATE INDEX by_value ON terms (value, attribute);
CREATE INDEX by_attribute ON terms (attribute, entity);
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


def load(statements: Statements, cache: Path) -> Index:
    """`cache` is a folder of this version of the graph."""
    # A mapping's wording can change while the graph does not.
    key = zlib.crc32(repr((__version__, _SCHEMA, statements.attributes)).encode())
    path = cache / f"questions-{key:08x}.sqlite"
    with contextlib.suppress(OSError, ValueError, TypeError, sqlite3.Error):
        return _open(path, path.stat().st_mtime_ns)
    database = _make(statements)
    with contextlib.suppress(OSError):
        cache.mkdir(parents=True, exist_ok=True)
        with replacing(path) as file:
            file.write(database.serialize())
    return Index(database)


@lru_cache(maxsize=2)
def _open(path: Path, _version: int) -> Index:
    return Index(sqlite3.connect(f"{path.resolve().as_uri()}?immutable=1", uri=True, check_same_thread=False))


def _make(statements: Statements) -> sqlite3.Connection:
    items: dict[str, int] = {}
    terms = statements.all(items)
    spans.place(terms, statements.attributes)
    # In the order in which answers list them.
    terms.sort(key=lambda term: (term.turn, term.seen.last, term.statement))
    labels = {iri: label for iri, label in statements.pairs("rdfs:label") if iri in items}
    database = sqlite3.connect(":memory:")
    database.executescript(_SCHEMA)
    places = ", ".join("?" * (len(TermRow._fields) + 6))
    database.executemany(f"INSERT INTO terms VALUES ({places})", _cells(terms))
    database.executemany(
        "INSERT INTO items VALUES (?, ?, ?)", ((n, iri, labels.get(iri, iri)) for iri, n in items.items())
    )
    styles: dict[int, Style] = {}
    by_attribute = {
        name: (each.entity_type.style, each.value_type.style) for name, each in statements.attributes.items()
    }
    for term in terms:
        styles[term.entity], styles[term.value] = by_attribute[term.attribute]
    names = NameIndex(
        (name, str(items[iri]), styles[items[iri]])
        for iri, name in sorted([*labels.items(), *statements.pairs("skos:altLabel")])
        if items.get(iri) in styles
    )
    phrases = json.dumps(lexicon.phrases(statements.attributes), default=sorted)
    database.execute("INSERT INTO words VALUES (?, ?)", (names.dumps(), phrases))
    database.executescript(_INDEXES)
    return database


def _cells(terms: list[spans.Placed]) -> Iterator[tuple[object, ...]]:
    for number, term in enumerate(terms):
        dates = term.dates
        yield (
            *(number, term.attribute, term.entity, term.value, term.flags, term.end_cause),
            *(term.turn, term.years, *term.start, *term.end, *term.likely_start, *term.likely_end),
            *(term.presumed_until, term.is_copy, term.statement),
            *(date and date.first for date in (dates.start, dates.end, dates.held_from)),
            dates.held_until and dates.held_until.last,
        )
