"""Reading one whole version of a knowledge base, without a lock.

A writer renames a finished draft to `.committed` and then moves its files up one by one (see `writer`). So a
file's newest version is in `.committed` if it is there at all, and files that were opened between two equal
readings of the manifest belong together.
"""

import copy
import hashlib
import json
import mmap
from collections.abc import Mapping
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, Self

from tfwin_kb.english.grammar import abridged, joined
from tfwin_kb.errors import KnowledgeBaseError, TfwinError
from tfwin_kb.mapping import Attribute
from tfwin_kb.settings import Settings

if TYPE_CHECKING:
    import pandas as pd

    from tfwin_kb.parts import Parts

FORMAT, FORMAT_VERSION = "tfwin-kb", 3
MANIFEST, GRAPH = "manifest.json", "graph.ttl"
LINKS, CORRECTIONS = "links.csv", "corrections.csv"
# The files that people edit, each with the manifest's key for the digest of what was last applied.
SHEETS = {LINKS: "links_digest", CORRECTIONS: "corrections_digest"}
COMMITTED, CACHE, UNFINISHED = ".committed", ".cache", ".unfinished"


class Snapshot:
    """A version of a knowledge base. It stays readable after writers have replaced it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        while True:
            self._manifest_bytes = _read_manifest(path)
            self.manifest = _parse_manifest(path, self._manifest_bytes)
            self._contents = {name: _map(path, name) for name in self.manifest["files"]}
            if self.is_current():
                break
        self._tables: dict[str, pd.DataFrame] = {}
        self._unedited: dict[str, tuple[int, int, int]] = {}
        self._amendments: Mapping[str, pd.DataFrame] = {}
        self.derived: dict[str, Any] = {}  # what is worked out from the stored tables, and worth keeping

    def amended(self, manifest: Mapping[str, Any], **tables: "pd.DataFrame") -> Self:
        """This version with other manifest entries and tables, in memory only."""
        other = copy.copy(self)
        other.manifest, other._amendments, other._unedited = self.manifest | dict(manifest), tables, {}
        return other

    @property
    def is_amended(self) -> bool:
        return bool(self._amendments)

    def is_current(self) -> bool:
        return _read_manifest(self.path) == self._manifest_bytes

    def has_new_edits(self) -> bool:
        """Whether links.csv or corrections.csv was saved after this version was written."""
        return any(map(self._was_edited, SHEETS))

    def _was_edited(self, sheet: str) -> bool:
        try:
            status = (self.path / sheet).stat()
        except FileNotFoundError:
            return False
        if (stamp := (status.st_ino, status.st_size, status.st_ctime_ns)) != self._unedited.get(sheet):
            if digest(read_sheet(self.path, sheet) or b"") != self.manifest.get(SHEETS[sheet]):
                return True
            self._unedited[sheet] = stamp
        return False

    @cached_property
    def settings(self) -> Settings:
        return Settings(**self.manifest["settings"])

    @cached_property
    def declared_attributes(self) -> list[Attribute]:
        return [Attribute.from_dict(each, self.path / MANIFEST) for each in self.manifest["attributes"]]

    @cached_property
    def attributes(self) -> dict[str, Attribute]:
        return attributes_in_force(self.manifest)

    def attribute(self, name: str | None = None) -> Attribute:
        """The attribute of this name or, without a name, the only one."""
        known = self.attributes
        if name is None and len(known) == 1:
            return next(iter(known.values()))
        if name not in known:
            from difflib import get_close_matches

            problem = f"has no attribute {name!r}" if name else "has several attributes"
            close = get_close_matches(name, known, 8) if name and len(known) > 8 else []
            choices = joined(abridged(close or list(known), 8), "or")
            raise TfwinError(f"{self.path} {problem}; choose {choices} with --attribute")
        return known[name]

    @property
    def cache(self) -> Path:
        """A folder for what is derived from this version's graph. It may not exist yet."""
        return self.path / CACHE / f"graph-{self.manifest['graph_id']}"

    @property
    def graph_file(self) -> Path:
        unmoved = self.path / COMMITTED / GRAPH
        return unmoved if unmoved.exists() else self.path / GRAPH

    def content(self, name: str) -> mmap.mmap:
        content = self._contents.get(name)
        if content is None or len(content) != self.manifest["files"][name]:
            raise KnowledgeBaseError(f"{self.path / name} is missing or was changed; build again")
        return content

    def turtle(self) -> bytes:
        return self.content(GRAPH)[:]

    def has(self, table: str) -> bool:
        """Whether the table's file is there, at the size at which it was written."""
        content = self._contents.get(name := f"{table}.parquet")
        return content is not None and len(content) == self.manifest["files"][name]

    def table(self, name: str) -> "pd.DataFrame":
        if name in self._amendments:
            return self._amendments[name].copy(deep=False)
        if name not in self._tables:
            self._tables[name] = self._load(name)
        return self._tables[name].copy(deep=False)

    def parts(self) -> "Parts":
        """What was read from documents."""
        from tfwin_kb.parts import Parts

        return Parts({self.path / name: self.content(name) for name in self.manifest.get("packs", ())})

    def _load(self, name: str) -> "pd.DataFrame":
        import pyarrow as pa
        import pyarrow.parquet as pq

        try:
            return pq.ParquetFile(pa.BufferReader(self.content(f"{name}.parquet"))).read().to_pandas()
        except (pa.ArrowException, OSError) as error:
            raise KnowledgeBaseError(f"{self.path / name}.parquet is damaged: {error}") from None


def attributes_in_force(manifest: Mapping[str, Any]) -> dict[str, Attribute]:
    """The attributes by name, with the invariants that were used: their own, or those found in the data."""
    found = manifest["invariants"]
    declared = manifest["attributes"]
    return {
        each["name"]: _attribute(json.dumps(each | {"invariants": found[each["name"]]})) for each in declared
    }


@lru_cache(maxsize=1 << 12)
def _attribute(declaration: str) -> Attribute:
    """Successive versions share most of theirs, and checking hundreds takes a while."""
    return Attribute.from_dict(json.loads(declaration))


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def read_sheet(path: Path, name: str) -> bytes | None:
    try:
        return (path / name).read_bytes()
    except FileNotFoundError:
        return None


def has_manifest(path: Path) -> bool:
    return _read_manifest(path) is not None


def _open_newest(path: Path, name: str) -> BinaryIO | None:
    for candidate in (path / COMMITTED / name, path / name):
        try:
            return candidate.open("rb")
        except (FileNotFoundError, NotADirectoryError):
            continue
    return None


def _read_manifest(path: Path) -> bytes | None:
    if (file := _open_newest(path, MANIFEST)) is None:
        return None
    with file:
        return file.read()


def _map(path: Path, name: str) -> mmap.mmap | None:
    if (file := _open_newest(path, name)) is None:
        return None
    with file:
        return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) if file.read(1) else None


def _parse_manifest(path: Path, content: bytes | None) -> dict[str, Any]:
    if content is None:
        cause = f"it has no {MANIFEST}" if path.is_dir() else "there is no such folder"
        if (path / UNFINISHED).is_dir():
            cause = "its build has not finished; run it again, and it goes on where it stopped"
        raise KnowledgeBaseError(f"{path} is not a knowledge base: {cause}")
    try:
        manifest = json.loads(content)
    except ValueError as error:
        raise KnowledgeBaseError(f"{path / MANIFEST} is not valid JSON: {error}") from None
    if not isinstance(manifest, dict) or manifest.get("format") != FORMAT:
        raise KnowledgeBaseError(f"{path} is not a knowledge base: its {MANIFEST} belongs to something else")
    if manifest.get("format_version") not in range(1, FORMAT_VERSION + 1):
        raise KnowledgeBaseError(
            f"{path} has format version {manifest.get('format_version')}, and this release reads up to "
            f"version {FORMAT_VERSION}; upgrade tfwin-kb to open it"
        )
    if any(Path(name).name != name for name in manifest["files"]):
        raise KnowledgeBaseError(f"{path / MANIFEST} names a file outside the knowledge base")
    return manifest
