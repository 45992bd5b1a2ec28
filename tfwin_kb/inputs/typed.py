"""Tables whose columns have types: Parquet files and DataFrames."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import accumulate, islice
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from tfwin_kb import limits
from tfwin_kb.inputs.lines import BLOCK_BYTES
from tfwin_kb.inputs.sheet import LINE, Roles, Segment, Sheet, Tally
from tfwin_kb.inputs.sources import Source
from tfwin_kb.spreadsheet import as_arrow

PARQUET = b"PAR1"

_TEXT_TYPES = (pa.string(), pa.large_string(), pa.binary(), pa.large_binary())
_LEAST_ROW_BYTES = 16
_MOST_BATCH_BYTES = 64 * limits.MEGABYTE
_DOCUMENTS_AT_ONCE = 2000


class FrameSheet(Sheet):
    is_typed, unit = True, "row"

    def __init__(self, frame: pd.DataFrame) -> None:
        named_index = [name for name in frame.index.names if name is not None and name not in frame]
        self._frame = frame.reset_index(named_index) if named_index else frame
        for name in self._frame.columns.drop_duplicates(keep=False):
            cells = self._frame[name]
            if cells.dtype == object and isinstance(next(iter(cells.dropna()), None), dict):
                inner = pd.json_normalize([cell if isinstance(cell, dict) else {} for cell in cells])
                outer = self._frame.drop(columns=name).reset_index(drop=True)
                self._frame = pd.concat([outer, inner.add_prefix(f"{name}.")], axis=1)
        self.name, self.header = "DataFrame", tuple(map(str, self._frame.columns))
        self.segments = [Segment(None, int(frame.memory_usage().sum()))]

    def batches(self, roles: Roles, tally: Tally, *, prose: bool = False) -> Iterator[pa.Table]:
        places = self.places(roles)
        step = _DOCUMENTS_AT_ONCE if prose else max(len(self._frame), 1)
        for first in range(0, len(self._frame), step):
            rows = self._frame.iloc[first : first + step]
            try:
                columns = {role: as_arrow(rows.iloc[:, place]) for role, place in places.items()}
            except (UnicodeError, pa.ArrowException) as error:
                raise self.error(f"a column cannot be read as text ({error})") from None
            tally.stored = self.segments[0].size * (first + len(rows)) // len(self._frame)
            yield pa.table({**columns, LINE: first + 1 + np.arange(len(rows))})


class ParquetSheet(Sheet):
    is_typed, unit = True, "row"

    def __init__(self, source: Source) -> None:
        self.name, self._source = str(source), source
        with self._open() as open_file:
            file = open_file()
            self._schema = _flat(file.schema_arrow.empty_table()).schema
            groups = [file.metadata.row_group(number) for number in range(file.num_row_groups)]
        sizes = [group.total_byte_size + group.num_rows * _LEAST_ROW_BYTES for group in groups]
        source.check_expansion(declared := sum(sizes))
        firsts = accumulate((group.num_rows for group in groups), initial=0)
        self.header = tuple(self._schema.names)
        self.segments = [
            Segment(source.path, source.size * sizes[number] // max(declared, 1), (number, first))
            for number, first in enumerate(islice(firsts, len(groups)))
        ]

    def batches(self, roles: Roles, tally: Tally, *, prose: bool = False) -> Iterator[pa.Table]:
        places = self.places(roles)
        names = [self.header[place] for place in places.values()]
        texts, unpacked = [name for name in names if self._schema.field(name).type in _TEXT_TYPES], 0
        with self._open() as open_file:
            file, coded_file = open_file(), open_file(read_dictionary=texts)
            for _, size, (number, rows_before) in self.segments:
                group = file.metadata.row_group(number)
                # A row group's size counts a repeated cell once, but a batch holds it in each row.
                rows = _MOST_BATCH_BYTES // _longest_repeatable_row(coded_file, number, texts)
                if prose:
                    rows = min(rows, group.num_rows * BLOCK_BYTES // max(group.total_byte_size, 1), 2**14)
                for batch in map(_flat, file.iter_batches(max(rows, 1), [number], names, use_threads=False)):
                    unpacked += sum(batch[name].nbytes for name in texts)
                    self._source.check_expansion(unpacked)
                    batch.validate(full=True)
                    tally.stored += size * len(batch) // group.num_rows
                    numbers = rows_before + 1 + np.arange(len(batch))
                    yield pa.table([*map(batch.column, names), numbers], [*places, LINE])
                    rows_before += len(batch)

    @contextmanager
    def _open(self) -> Iterator[Callable[..., Any]]:
        from pyarrow.parquet import ParquetFile

        with self._source.path.open("rb") as file:
            # Parquet is read from its end, so a packed file is unpacked first, and all at once.
            self.can_split = file.read(4) == PARQUET
            whole = file if self.can_split else pa.BufferReader(self._source.open().read())
            try:
                yield partial(ParquetFile, whole, buffer_size=BLOCK_BYTES, pre_buffer=False)
            except (pa.ArrowException, OSError, UnicodeError) as error:
                raise self.error(f"the Parquet file is damaged or cut short ({error})") from None


def _longest_repeatable_row(coded_file: Any, group: int, texts: list[str]) -> int:
    """Bytes of the longest cells in a row group's dictionaries, which come whole with its first row."""
    first = next(coded_file.iter_batches(1, [group], texts, use_threads=False), None)
    columns = _flat(first).columns if first else []
    return _LEAST_ROW_BYTES + sum(
        pc.max(pc.binary_length(each.chunk(0).dictionary)).as_py() or 0 for each in columns
    )


def _flat(rows: pa.Table | pa.RecordBatch) -> pa.Table:
    """With a column such as `meta.date` for each field of a struct."""
    table = pa.table(rows)
    return _flat(table.flatten()) if any(map(pa.types.is_struct, table.schema.types)) else table
