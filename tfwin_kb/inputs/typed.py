"""Tables whose columns have types: Parquet files and DataFrames."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from tfwin_kb.inputs.lines import BLOCK_BYTES
from tfwin_kb.inputs.sheet import LINE, Roles, Sheet
from tfwin_kb.inputs.sources import Source, check_expansion
from tfwin_kb.spreadsheet import as_arrow

PARQUET = b"PAR1"


class FrameSheet(Sheet):
    is_typed = True

    def __init__(self, frame: pd.DataFrame) -> None:
        named_index = [name for name in frame.index.names if name is not None and name not in frame]
        self._frame = frame.reset_index(named_index) if named_index else frame
        self.name, self.header = "DataFrame", [str(name) for name in self._frame.columns]

    def batches(self, roles: Roles, *, prose: bool = False) -> Iterator[pa.Table]:
        places = self.places(roles)
        step = 2000 if prose else max(len(self._frame), 1)
        for first in range(0, len(self._frame), step):
            rows = self._frame.iloc[first : first + step]
            try:
                columns = {role: as_arrow(rows.iloc[:, place]) for role, place in places.items()}
            except UnicodeError as error:
                raise self.error(f"a cell is not valid Unicode ({error})") from None
            yield _numbered(pa.table(columns), first)


class ParquetSheet(Sheet):
    is_typed = True

    def __init__(self, source: Source) -> None:
        self.name, self._source = str(source), source
        with self._open() as file:
            self.header = file.schema_arrow.names

    def batches(self, roles: Roles, *, prose: bool = False) -> Iterator[pa.Table]:
        places = self.places(roles)
        names = [self.header[place] for place in places.values()]
        first = 0
        with self._open() as file:
            groups = [file.metadata.row_group(number) for number in range(file.num_row_groups)]
            check_expansion(
                self.name, self._source.path.stat().st_size, sum(g.total_byte_size for g in groups)
            )
            for number, group in enumerate(groups):
                rows = min(max(group.num_rows * BLOCK_BYTES // max(group.total_byte_size, 1), 1), 2**16)
                for batch in file.iter_batches(rows, [number], names, use_threads=False):
                    batch.validate(full=True)
                    yield _numbered(pa.table([batch[name] for name in names], names=list(places)), first)
                    first += len(batch)

    @contextmanager
    def _open(self) -> Iterator[Any]:
        from pyarrow import parquet

        with tempfile.TemporaryFile() as copy, self._source.path.open("rb") as stored:
            is_packed = stored.read(4) != PARQUET
            if is_packed:  # Parquet is read from its end
                copy.writelines(self._source.chunks(BLOCK_BYTES))
            try:
                yield parquet.ParquetFile(
                    copy if is_packed else stored, buffer_size=BLOCK_BYTES, pre_buffer=False
                )
            except (pa.ArrowException, OSError, UnicodeError) as error:
                raise self.error(f"the Parquet file is damaged or cut short ({error})") from None


def _numbered(table: pa.Table, rows_before: int) -> pa.Table:
    return table.append_column(LINE, pa.array(np.arange(len(table)) + rows_before + 1))
