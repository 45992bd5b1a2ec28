"""What was read from documents: small Parquet files, which never change once they are written.

A part holds the readings of one batch, with their sentences. The stages load only its keys and its short
columns. A knowledge base keeps its parts in packs, which are zip files without compression.
"""

import hashlib
import mmap
import zipfile
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import BinaryIO

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from tfwin_kb import keys, tables
from tfwin_kb.errors import KnowledgeBaseError
from tfwin_kb.sorting import among
from tfwin_kb.workers import Workers

Part = Path | bytes  # a file, or its content

PACKS = "parts-*.zip"
_TEXTS = pa.schema([*keys.KEYS.items(), *((name, "string") for name in keys.TEXTS)])


@dataclass(frozen=True)
class Parts:
    packs: Mapping[Path, mmap.mmap] = field(default_factory=dict)  # stored ones, the oldest first
    loose: Sequence[Part] = ()  # a file is named after its content
    threads: int = 1  # that may decode them

    def __bool__(self) -> bool:
        return bool(self.packs or self.loose)

    def __add__(self, new: "Parts") -> "Parts":
        return Parts({**self.packs, **new.packs}, [*self.loose, *new.loose], new.threads)

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        """A pack may be gone from the disk by now, so its content travels."""
        return Parts, ({}, [*Parts(self.packs)._contents(), *self.loose])

    def for_workers(self, workers: Workers) -> "Parts":
        """In memory, if they do not share this machine's disk."""
        folders = sorted({each.parent for each in self.loose if isinstance(each, Path)})
        return self if workers.see(folders) else Parts(loose=list(self._contents()))

    def rows(self, schema: tables.Schema) -> pd.DataFrame:
        """Some columns of all the parts."""
        columns: dict[str, _Column] = defaultdict(_Column)
        for table in self._each(partial(_table, names=schema)):
            for name, column in zip(table.column_names, table.columns, strict=True):
                columns[name].extend(column.combine_chunks())
        return tables.conform(
            pd.DataFrame({name: columns.pop(name).whole() for name in list(columns)}, copy=False), schema
        )

    def texts(self, wanted: np.ndarray) -> pd.DataFrame:
        """The keys and the texts of each row that has one of some sorted quotations."""
        found = [each for each in self._each(partial(_quoted, wanted)) if each] if len(wanted) else []
        return pa.concat_tables(found).to_pandas() if found else pd.DataFrame()

    def without(self, quotations: np.ndarray) -> "Parts":
        """New parts, in memory, without the rows of some sorted quotations."""
        whole = self._each(partial(pq.ParquetFile.read, use_threads=False))
        kept = (each.filter(~among(keys.of_quotations(each), quotations)) for each in whole)
        return Parts(loose=[written(each) for each in kept if len(each)])

    def packed(self) -> dict[str, Callable[[BinaryIO], None] | None]:
        """The name of each pack to store, with a way to write it unless it is stored already.

        A new pack takes in the last ones that are no larger, so that the files stay few over years of `add`.
        """
        kept, taken = dict(self.packs), dict[Path, mmap.mmap]()
        size = sum(len(each) if isinstance(each, bytes) else each.stat().st_size for each in self.loose)
        while size and kept and len(next(reversed(kept.values()))) <= 2 * size:
            path, content = kept.popitem()
            taken, size = {path: content, **taken}, size + len(content)
        packs: dict[str, Callable[[BinaryIO], None] | None] = {path.name: None for path in kept}
        if self.loose:
            new, digest = Parts(taken, self.loose), hashlib.sha256()
            for each in (*self.packs, *self.loose):
                digest.update(each if isinstance(each, bytes) else each.name.encode())
            packs[PACKS.replace("*", digest.hexdigest()[:16])] = partial(_write_pack, new._contents())
        return packs

    def _each(self, read: Callable[[pq.ParquetFile], pa.Table | None]) -> Iterator[pa.Table]:
        files = (pq.ParquetFile(pa.BufferReader(each)) for each in self._contents())
        return Workers(self.threads).map(read, files, large=True)

    def _contents(self) -> Iterator[bytes]:
        for path, content in self.packs.items():
            try:
                with zipfile.ZipFile(pa.BufferReader(content)) as pack:
                    for member in pack.infolist():
                        yield pack.read(member)
                        content.madvise(mmap.MADV_DONTNEED)  # or else all of the pack would stay in memory
            except (zipfile.BadZipFile, OSError) as error:
                raise KnowledgeBaseError(f"{path} is damaged: {error}; build again") from None
        for each in self.loose:
            yield each if isinstance(each, bytes) else each.read_bytes()


def written(rows: pa.Table) -> bytes:
    """A part's content."""
    sink = pa.BufferOutputStream()
    repeating = [each.name for each in rows.schema if each.type != pa.int64()]
    pq.write_table(rows.combine_chunks(), sink, use_dictionary=repeating, write_statistics=False)
    return bytes(sink.getvalue())


def _write_pack(contents: Iterable[bytes], file: BinaryIO) -> None:
    with zipfile.ZipFile(file, "w") as pack:
        for number, content in enumerate(contents):
            pack.writestr(zipfile.ZipInfo(f"{number:06}.parquet"), content)


def _table(file: pq.ParquetFile, names: Collection[str]) -> pa.Table:
    """Those of the columns that it has."""
    return file.read([name for name in file.schema.names if name in names], use_threads=False)


def _quoted(wanted: np.ndarray, file: pq.ParquetFile) -> pa.Table | None:
    rows = np.flatnonzero(among(keys.of_quotations(_table(file, keys.KEYS)), wanted))
    # As plain text, since a dictionary would bring all the other rows' texts along.
    return _table(file, _TEXTS.names).select(_TEXTS.names).take(rows).cast(_TEXTS) if len(rows) else None


class _Column:
    """It grows in one block. Thousands of small arrays would leave holes that the system never gets back."""

    def __init__(self) -> None:
        self._block, self._kind = bytearray(), np.dtype("int32")
        self._codes: dict[str, int] = {}

    def extend(self, cells: pa.Array) -> None:
        if pa.types.is_dictionary(cells.type):
            codes = self._codes
            known = [codes.setdefault(each, len(codes)) for each in cells.dictionary.to_pylist()]
            numbers = np.array(known, "int32")[cells.indices.to_numpy()]
        else:
            numbers = cells.to_numpy()
        self._block += numbers.data.cast("B")
        self._kind = numbers.dtype

    def whole(self) -> object:
        numbers = np.frombuffer(self._block, self._kind)
        if not self._codes:
            return numbers
        return pd.Categorical.from_codes(numbers, pd.Index(list(self._codes), dtype="str"), validate=False)
