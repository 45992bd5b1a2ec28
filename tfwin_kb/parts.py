"""What was read from documents: small Parquet files, which never change once they are written.

A part holds the readings of one batch, with their sentences. The stages load only its keys and its short
columns. A knowledge base keeps its parts in packs, which are zip files without compression.
"""

import hashlib
import mmap
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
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
_AT_ONCE = 64  # parts whose names are held with their repeats


@dataclass(frozen=True)
class Parts:
    packs: Mapping[Path, mmap.mmap] = field(default_factory=dict)  # stored ones, the oldest first
    loose: Sequence[Part] = ()

    def __bool__(self) -> bool:
        return bool(self.packs or self.loose)

    def __add__(self, new: "Parts") -> "Parts":
        return Parts({**self.packs, **new.packs}, [*self.loose, *new.loose])

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        """A pack may be gone from the disk by now, so its content travels."""
        return Parts, ({}, [*Parts(self.packs)._contents(), *self.loose])

    def for_workers(self, workers: Workers) -> "Parts":
        """In memory, if they do not share this machine's disk."""
        folders = sorted({each.parent for each in self.loose if isinstance(each, Path)})
        return self if workers.see(folders) else Parts(loose=list(self._contents()))

    def rows(self, schema: tables.Schema) -> pd.DataFrame:
        """Some columns of all the parts."""
        read, groups = (_table(each, schema) for each in self._files()), []
        while group := list(islice(read, _AT_ONCE)):
            groups.append(_frame(group))
        return tables.concat(groups, schema, consume=True)

    def texts(self, wanted: np.ndarray) -> pd.DataFrame:
        """The keys and the texts of each row that has one of some sorted quotations."""
        found = []
        for file in self._files() if len(wanted) else ():
            numbers = keys.of_quotations(_table(file, keys.KEYS))
            rows = np.flatnonzero(among(numbers, wanted))
            if len(rows):
                found.append(_table(file, [*keys.KEYS, *keys.TEXTS], plain=True).take(rows))
        return pa.concat_tables(found).to_pandas() if found else pd.DataFrame()

    def without(self, quotations: np.ndarray) -> "Parts":
        """New parts, in memory, without the rows of some sorted quotations."""
        whole = (file.read(use_threads=False) for file in self._files())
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
            new, digest = Parts(taken, self.loose), hashlib.sha256(" ".join(map(str, packs)).encode())
            for part in new._contents():
                digest.update(part)
            packs[PACKS.replace("*", digest.hexdigest()[:16])] = partial(_write_pack, new._contents())
        return packs

    def _files(self) -> Iterator[pq.ParquetFile]:
        return (pq.ParquetFile(pa.BufferReader(each)) for each in self._contents())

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


def _table(file: pq.ParquetFile, names: Iterable[str], plain: bool = False) -> pa.Table:
    """With `plain`, a few rows can be kept without the dictionaries of all the others."""
    table = file.read([name for name in names if name in file.schema_arrow.names], use_threads=False)
    if not plain:
        return table
    return table.cast(
        pa.schema((each.name, getattr(each.type, "value_type", each.type)) for each in table.schema)
    )


def _frame(group: Sequence[pa.Table]) -> pd.DataFrame:
    whole = pa.concat_tables(group)
    return pd.DataFrame({name: _column(whole[name]) for name in whole.column_names}, copy=False)


def _column(column: pa.ChunkedArray) -> object:
    if not pa.types.is_dictionary(column.type):
        return np.concatenate([each.to_numpy() for each in column.chunks])
    whole = column.unify_dictionaries().combine_chunks()
    names = pd.Index(pd.array(whole.dictionary, dtype="str"))
    return pd.Categorical.from_codes(whole.indices.to_numpy().copy(), names, validate=False)
