"""What was read from documents: small Parquet files, which never change once they are written.

A part holds the readings of one batch, with their sentences. The stages load only its keys and its short
columns. A knowledge base keeps its parts in packs, which are zip files without compression.
"""

import hashlib
import mmap
import zipfile
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import accumulate
from pathlib import Path
from typing import BinaryIO

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from tfwin_kb import keys, spilling, tables
from tfwin_kb.errors import KnowledgeBaseError
from tfwin_kb.sorting import among, distinct
from tfwin_kb.workers import Workers

Part = Path | bytes  # a file, or its content

PACKS = f"parts-{'[0-9a-f]' * 16}.zip"  # as a glob, which no file of the user's is likely to fit
_IN_ITS_TEXT = keys.KEYS | {"fingerprint": "int64"}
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
                for chunk in column.chunks:
                    columns[name].extend(chunk)
        names = list(columns)
        whole = Workers(self.threads).map(_Column.whole, map(columns.pop, names), large=True)
        return tables.conform(pd.DataFrame(dict(zip(names, whole, strict=True)), copy=False), schema)

    def texts(self, wanted: np.ndarray) -> pd.DataFrame:
        """The keys and the texts of each row that has one of some sorted quotations."""
        found = [each for each in self._each(partial(_quoted, wanted)) if each] if len(wanted) else []
        return pa.concat_tables(found).to_pandas() if found else pd.DataFrame()

    def without(self, outdated: "Parts") -> "Parts":
        """Without the sentences of some other parts, but for the copies that they do not account for."""
        quotations = distinct(keys.of_quotations(outdated.rows(keys.KEYS)))
        owed = Counter(number for each in outdated._each(_whole) for number in _row_numbers(each))

        def is_spare(number: int) -> bool:
            if not owed[number]:
                return number in owed
            owed[number] -= 1
            return False

        def kept(rows: pa.Table) -> np.ndarray:
            is_kept = ~among(keys.of_quotations(rows), quotations)
            is_kept[~is_kept] = list(map(is_spare, _row_numbers(rows.filter(~is_kept))))
            return is_kept

        return self._where(kept)

    def beyond(self, earlier: "Parts") -> "Parts":
        """Without the sentences that some others have from the same documents."""
        known = distinct(_in_its_text(earlier.rows(_IN_ITS_TEXT)))
        return self._where(lambda rows: ~among(_in_its_text(rows), known))

    def packed(self) -> dict[str, Callable[[BinaryIO], None] | None]:
        """The name of each pack to store, with a way to write it unless it is stored already.

        A new pack takes in the last ones unless they are over twice its size, so that the files stay few.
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
            packs[f"parts-{digest.hexdigest()[:16]}.zip"] = partial(_write_pack, new._contents())
        return packs

    def _where(self, kept: Callable[[pa.Table], np.ndarray]) -> "Parts":
        """New parts, in memory."""
        chosen = (each.filter(kept(each)) for each in self._each(_whole))
        return Parts({}, [written(each) for each in chosen if len(each)], self.threads)

    def _each(self, read: Callable[[pq.ParquetFile], pa.Table | None]) -> Iterator[pa.Table]:
        files = (pq.ParquetFile(pa.BufferReader(each)) for each in self._contents())
        try:
            yield from Workers(self.threads).map(read, files, large=True)
        except (pa.ArrowInvalid, OSError) as error:  # a pack's parts have checksums, so it is a loose one
            folder = next((each.parent for each in self.loose if isinstance(each, Path)), None)
            if not folder:
                raise
            raise KnowledgeBaseError(f"cannot read {folder}: {error}; delete it and run again") from None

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
    # Snappy, the default, takes nearly three times as long to give the sentences back.
    pq.write_table(
        rows.combine_chunks(), sink, compression="lz4", use_dictionary=repeating, write_statistics=False
    )
    return bytes(sink.getvalue())


def _write_pack(contents: Iterable[bytes], file: BinaryIO) -> None:
    with zipfile.ZipFile(file, "w") as pack:
        for number, content in enumerate(contents):
            pack.writestr(zipfile.ZipInfo(f"{number:06}.parquet"), content)


def _whole(file: pq.ParquetFile) -> pa.Table:
    return file.read(use_threads=False)


def _row_numbers(rows: pa.Table) -> list[int]:
    """Equal rows have the same one. The keys stand for the texts."""
    frame = rows.drop_columns(list(keys.TEXTS)).to_pandas(use_threads=False)
    return pd.util.hash_pandas_object(frame, index=False).tolist()


def _in_its_text(rows: pd.DataFrame | pa.Table) -> np.ndarray:
    return keys.mixed(*(rows[name].to_numpy() for name in _IN_ITS_TEXT))


def _table(file: pq.ParquetFile, names: Collection[str]) -> pa.Table:
    """Those of the columns that it has."""
    return file.read([name for name in file.schema.names if name in names], use_threads=False)


def _quoted(wanted: np.ndarray, file: pq.ParquetFile) -> pa.Table | None:
    rows = np.flatnonzero(among(keys.of_quotations(_table(file, keys.KEYS)), wanted))
    # As plain text, since a dictionary would bring all the other rows' texts along.
    return _table(file, _TEXTS.names).select(_TEXTS.names).take(rows).cast(_TEXTS) if len(rows) else None


class _Column:
    """One column of all the parts, each of which has its own dictionary."""

    def __init__(self) -> None:
        self._numbers = spilling.Growing()
        self._dictionaries: list[pa.Array] = []

    def extend(self, cells: pa.Array) -> None:
        if pa.types.is_dictionary(cells.type):
            self._numbers.extend(cells.indices.to_numpy().astype(np.min_scalar_type(len(cells.dictionary))))
            self._dictionaries.append(cells.dictionary.cast(pa.large_string()))
        else:
            self._numbers.extend(cells.to_numpy())

    def whole(self) -> object:
        if not self._dictionaries:
            return self._numbers.whole()
        texts, entries = tables.sorted_texts(*self._dictionaries)
        codes, starts = spilling.Growing(), accumulate(map(len, self._dictionaries), initial=0)
        for numbers, start in zip(self._numbers.pieces(), starts, strict=False):
            codes.extend(entries[start:].take(numbers))
        return pd.Categorical.from_codes(codes.whole(), dtype=texts, validate=False)
