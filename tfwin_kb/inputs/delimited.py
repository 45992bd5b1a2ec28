"""The one reader of delimited text: CSV with commas, semicolons or bars, and tab-separated files."""

import logging
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from tfwin_kb import limits
from tfwin_kb.errors import InputError
from tfwin_kb.inputs import lines
from tfwin_kb.inputs.quoting import Dialect, Records, unquote
from tfwin_kb.inputs.sheet import LINE, Roles, Sheet, shown
from tfwin_kb.inputs.sources import Source

log = logging.getLogger(__name__)

HeaderScore = Callable[[Sequence[str]], int]  # how many columns are known in a row; 0 if it is no header
ImpliedHeader = Callable[[Sequence[str]], Sequence[str] | None]  # of a format without one, given a row

_DELIMITERS = (b"\t", b",", b";", b"|")
_HEAD_LINES = 50
_HEAD_BYTES = 2**16


@dataclass(frozen=True)
class _Row:
    line: int
    delimiter: bytes
    cells: list[str]

    @property
    def filled(self) -> int:
        return sum(map(bool, self.cells))

    @property
    def is_title(self) -> bool:
        return self.filled < 2 or self.cells[0].startswith("#")


class DelimitedSheet(Sheet):
    """Finds the delimiter and the first row by what the caller can recognise."""

    def __init__(self, source: Source, score: HeaderScore, implied: ImpliedHeader = lambda _: None) -> None:
        self.name, self._source = str(source), source
        head = _head(source)
        top, implied_header = _find_top(head, score, implied)
        if len(top.cells) > limits.COLUMNS:
            raise self.error(f"there are more than {limits.COLUMNS:,} columns, which is the limit", top.line)
        self.header = implied_header or top.cells
        self.is_spreadsheet = not implied_header
        self._delimiter, self._width = top.delimiter, max(len(top.cells), len(self.header))
        self._first_line = top.line if implied_header else top.line + 1
        titles = [row for row in head if row.delimiter == top.delimiter and row.line < top.line]
        if titles:
            first = shown(top.delimiter.decode().join(filter(None, titles[0].cells)))
            self.report_skipped(len(titles), f"line(s) above the table, starting with {first}")

    def batches(self, roles: Roles, *, prose: bool = False) -> Iterator[pa.Table]:
        places = self.places(roles)
        # In running text, lines with as many commas as a row are chance.
        dialect = Dialect(self._delimiter, 0 if prose and self._delimiter != b"\t" else self._width)
        skipped = 0
        for records in dialect.records(self._source, self._blocks()):
            try:
                table = self._parse(records.data, places)
            except pa.ArrowInvalid:
                table = self._parse(self._evened(dialect, records, prose), places)
            table = table.append_column(LINE, pa.array(records.lines))
            rows = self._data_rows(table, places)
            skipped += len(table) - len(rows)
            yield rows
        self.report_skipped(skipped, "empty row(s) or repeated header(s)")

    def _blocks(self) -> Iterator[lines.Block]:
        for block in lines.blocks(self._source):
            above = self._first_line - block.first_line
            if above <= 0:
                yield block
            elif above < len(block.line_ends):
                start = block.line_ends[above - 1] + 1
                yield lines.Block(block.data[start:], self._first_line, block.line_ends[above:] - start)

    def _parse(self, data: bytes, places: dict[str, int]) -> pa.Table:
        wanted = [str(place) for place in places.values()]
        return csv.read_csv(
            pa.BufferReader(data),
            csv.ReadOptions(
                use_threads=False, block_size=len(data) + 1, column_names=list(map(str, range(self._width)))
            ),
            csv.ParseOptions(
                delimiter=self._delimiter.decode(), newlines_in_values=True, ignore_empty_lines=False
            ),
            csv.ConvertOptions(
                check_utf8=False, column_types=dict.fromkeys(wanted, pa.string()), include_columns=wanted
            ),
        ).rename_columns(list(places))

    def _evened(self, dialect: Dialect, records: Records, prose: bool) -> bytes:
        """The rows at the table's width, where they differ only by empty cells at their ends."""
        evened = []
        for line, record in records.numbered():
            cells = dialect.split(record)
            filled = len(cells)
            while filled and not unquote(cells[filled - 1]):
                filled -= 1
            # A short row of prose is the rest of a cell that lacks its quotes.
            if filled > len(self.header) or (prose and filled and len(cells) < len(self.header)):
                raise self.error(
                    f"the row has {len(cells)} cell(s) where the table has {len(self.header)}; a cell that "
                    f"holds {self._delimiter.decode()!r} or a line break needs double quotes around it",
                    line,
                )
            evened.append(self._delimiter.join(cells[:filled] + [b""] * (self._width - filled)))
        return b"\n".join([*evened, b""])

    def _data_rows(self, table: pa.Table, places: dict[str, int]) -> pa.Table:
        """Without empty rows, and without the headers of files that were joined end to end."""
        rows = np.arange(len(table))
        for role, place in places.items():
            cells = table[role] if len(rows) == len(table) else table[role].take(rows)
            name = self.header[place]
            idle = pc.is_in(pc.utf8_trim_whitespace(cells), pa.array(["", name, f"\ufeff{name}"]))
            rows = rows[idle.to_numpy()]
            if not len(rows):
                return table
        kept = np.ones(len(table), bool)
        kept[rows] = False
        return table.filter(kept)


def _head(source: Source) -> list[_Row]:
    """The first rows that are not blank, split at each of the delimiters in turn."""
    first: list[lines.Block] = []
    for block in lines.blocks(source, _HEAD_BYTES):
        if first or block.data.strip():
            first.append(block)
        if sum(len(each.line_ends) for each in first) >= _HEAD_LINES or len(first) > 2:
            break
    rows = []
    data = b"".join(block.data for block in first)
    text = data.lstrip(b"\n")
    for delimiter in _DELIMITERS if text else ():
        dialect = Dialect(delimiter)
        # Line by line, so that a stray quote in a title hides nothing.
        numbered = enumerate(text.split(b"\n", _HEAD_LINES), first[0].first_line + len(data) - len(text))
        for line, record in islice(numbered, _HEAD_LINES):
            standard = dialect.standardise(
                record[:_HEAD_BYTES].decode(errors="ignore").encode() + b"\n", final=True
            )
            cells = [unquote(cell) for cell in dialect.split(standard[:-1])]
            if any(cells):
                rows.append(_Row(line, delimiter, cells))
    if not rows:
        raise InputError(source, "the file is empty")
    return sorted(rows, key=lambda row: row.line)


def _find_top(
    head: list[_Row], score: HeaderScore, implied: ImpliedHeader
) -> tuple[_Row, Sequence[str] | None]:
    """The header; or, in a format without one, the first row and the header that the format implies."""
    example, implied_header = next(
        ((row, found) for row in head if (found := implied(row.cells))), (None, None)
    )
    header = max(head, key=lambda row: (score(row.cells), -row.line, row.filled))
    if score(header.cells) and not (example and example.line <= header.line and score(header.cells) < 2):
        return header, None
    if example:
        alike = [row for row in head if row.delimiter == example.delimiter]
        return next(row for row in alike if row is example or not row.is_title), implied_header
    # Nothing is recognised: the first row of several cells is the one to show to the user.
    return max(head, key=lambda row: (not row.is_title, -row.line, row.filled)), None
