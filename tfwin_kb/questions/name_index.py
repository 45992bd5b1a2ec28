"""Every label and alias in the graph, searchable by word. The copy on disk is only a cache."""

import contextlib
import json
from functools import cached_property, lru_cache
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from pyoxigraph import QueryResultsFormat, QuerySolutions, Store

from tfwin_kb.files import replacing
from tfwin_kb.names import fold
from tfwin_kb.rdf.vocabulary import PREFIXES

_FILE = "names.1.json"
_REMEMBERED = 512
_LABELS = "SELECT ?item ?name { { ?item rdfs:label ?name } UNION { ?item skos:altLabel ?name } }"


class NameIndex:
    def __init__(self, names: list[str], iris: list[str]) -> None:
        self.names, self.iris = names, iris
        # Searching one long text takes a millisecond; loading a table by word would take fifty.
        self._text = "".join([" ", " \n ".join(names), " "])
        self.holding = lru_cache(_REMEMBERED)(self._holding)

    def _holding(self, words: str) -> list[tuple[str, str]]:
        """The names in which these words stand, each with its item."""
        found, line, counted = [], 0, 0
        while (place := self._text.find(f" {words} ", counted)) >= 0:
            line += self._text.count("\n", counted, place)
            counted = place + 1
            found.append((self.names[line], self.iris[line]))
        return found

    @cached_property
    def words(self) -> dict[str, list[str]]:
        """The names' words, by their first letter."""
        return {
            letter: list(words) for letter, words in groupby(sorted(set(self._text.split())), itemgetter(0))
        }


def load(store: Store, cache: Path) -> NameIndex:
    path = cache / _FILE
    with contextlib.suppress(OSError, ValueError, TypeError):
        return _read(path, path.stat().st_mtime_ns)
    names, iris = _gather(store)
    with contextlib.suppress(OSError):
        cache.mkdir(parents=True, exist_ok=True)
        with replacing(path) as file:
            file.write(json.dumps([names, iris]).encode())
    return NameIndex(names, iris)


@lru_cache(maxsize=2)
def _read(path: Path, _version: int) -> NameIndex:
    return NameIndex(*json.loads(path.read_bytes()))


def _gather(store: Store) -> tuple[list[str], list[str]]:
    solutions = store.query(_LABELS, prefixes=PREFIXES)
    assert isinstance(solutions, QuerySolutions)
    rows = json.loads(solutions.serialize(format=QueryResultsFormat.JSON) or b"")["results"]["bindings"]
    return [fold(row["name"]["value"]) for row in rows], [row["item"]["value"] for row in rows]
