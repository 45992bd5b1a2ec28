"""Cutting documents into batches. Each is read as a whole, and gives one part."""

import hashlib
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tfwin_kb.arrays import bytes_of
from tfwin_kb.text.excerpts import WHOLE_BYTES

BATCH_BYTES = 4 << 20  # of text to read. numpy's overheads are then small, and so is a worker's memory
_SHARE_READ = 4  # of a long document, about one byte in so many is read
_DOCUMENTS = pa.schema([(name, pa.string()) for name in ("id", "date", "title", "url", "text")])


class Batch(NamedTuple):
    documents: pa.Table
    size: int  # the stored bytes that it stands for, roughly

    def digest(self, stamp: bytes) -> str:
        """Equal documents that are read in the same way have the same one."""
        digest = hashlib.sha256(stamp)
        for column in self.documents.columns:
            letters, starts = bytes_of(column.chunk(0))
            digest.update(starts.data)
            digest.update(letters.data)
        return digest.hexdigest()[:32]


def batches(tables: Iterable[tuple[pa.Table, int]]) -> Iterator[Batch]:
    """The same rows, in batches of about BATCH_BYTES. Each table comes with the stored bytes read so far."""
    waiting: list[pa.Table] = []
    filled = before = counted = 0
    for given, so_far in tables:
        table = given.select(_DOCUMENTS.names).cast(_DOCUMENTS)
        sizes = pc.add(pc.binary_length(table["text"]), pc.binary_length(table["title"])).to_numpy()
        sizes = np.maximum(np.minimum(sizes, WHOLE_BYTES), sizes // _SHARE_READ)
        totals, start = filled + np.cumsum(sizes + 1), 0
        for end in (np.flatnonzero(np.diff(totals // BATCH_BYTES, prepend=0)) + 1).tolist():
            place = before + (so_far - before) * end // len(table)
            yield Batch(_compact([*waiting, table[start:end]]), place - counted)
            waiting, start, counted = [], end, place
        if start < len(table):
            waiting.append(table[start:])
        filled, before = int(totals[-1]) % BATCH_BYTES if len(table) else filled, so_far
    if waiting:
        yield Batch(_compact(waiting), before - counted)


def _compact(slices: list[pa.Table]) -> pa.Table:
    """A slice would be pickled with the whole of its table."""
    whole = pa.concat_tables(slices)
    return pa.table([pa.concat_arrays(column.chunks) for column in whole.columns], schema=_DOCUMENTS)
