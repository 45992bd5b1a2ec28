"""An RDF file that stands in for Wikidata."""

import hashlib
from functools import cached_property
from pathlib import Path

from pyoxigraph import Store

from tfwin_kb.errors import InputError
from tfwin_kb.rdf.store import from_file, select
from tfwin_kb.wikidata.source import Row


class RdfFile:
    def __init__(self, path: Path) -> None:
        if not path.is_file():
            raise InputError(path, "no such file; give an RDF file or the http(s) URL of a SPARQL endpoint")
        self._path = path
        self.name = str(path)
        self.requests = 0
        with path.open("rb") as file:
            self.identity = hashlib.file_digest(file, "sha256").hexdigest()

    def select(self, query: str) -> list[Row]:
        self.requests += 1
        return select(self._store, query)

    @cached_property
    def _store(self) -> Store:
        """Loaded only when the cache lacks an answer."""
        store = from_file(self._path)
        if not store.query("ASK { ?item ?property ?value }"):
            raise InputError(self._path, "holds no triples")
        return store
