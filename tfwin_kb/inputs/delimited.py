"""The one reader of delimited text: CSV with commas, semicolons or bars, and tab-separated files."""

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
        self._delimiter, self._width = top.delimiter, len(self.header)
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
                table = self._parse(records, places)
            except pa.ArrowInvalid:
                table = self._parse_uneven(dialect, records, places, prose)
            rows = self._data_rows(table, places)
            skipped += len(records.lines) - len(rows)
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

    def _parse(self, records: Records, places: dict[str, int]) -> pa.Table:
        names = [str(place) for place in range(self._width)]
        wanted = [names[place] for place in places.values()]
        table = csv.read_csv(
            pa.BufferReader(records.data),
            csv.ReadOptions(use_threads=False, block_size=len(records.data) + 1, column_names=names),
            csv.ParseOptions(delimiter=self._delimiter.decode(), newlines_in_values=True),
            csv.ConvertOptions(
                check_utf8=False, column_types=dict.fromkeys(wanted, pa.string()), include_columns=wanted
            ),
        )
        filled = np.diff(records.ends, prepend=-1) > 1
        return pa.table([*table.columns[: len(places)], records.lines[filled]], names=[*places, LINE])

    def _parse_uneven(
        self, dialect: Dialect, records: Records, places: dict[str, int], prose: bool
    ) -> pa.Table:
        """Read rows that differ in their empty last cells, or name the row that does not fit."""
        name_places = [places[role] for role in ("entity", "value") if role in places]
        split = ((line, list(map(unquote, dialect.split(record)))) for line, record in records.numbered())
        rows = {line: cells for line, cells in split if any(cells)}
        for line, cells in rows.items():
            # A short row may be the rest of some unquoted prose, or have a date where it lost a name.
            is_broken = len(cells) < self._width and (
                prose or any(cells[place][:1].isdigit() for place in name_places if place < len(cells))
            )
            if is_broken or any(cells[self._width :]):
                raise self.error(
                    f"the row has {len(cells)} cell(s) where the table has {self._width}; a cell that holds "
                    f"{self._delimiter.decode()!r} or a line break needs double quotes around it",
                    line,
                )
        columns = {
            role: pa.array(
                [cells[place] if place < len(cells) else "" for cells in rows.values()], pa.string()
            )
            for role, place in places.items()
        }
        return pa.table({**columns, LINE: pa.array(rows, pa.int64())})

    def _data_rows(self, table: pa.Table, places: dict[str, int]) -> pa.Table:
        """Without empty rows, and without the headers of files that were joined end to end."""
        rows = np.arange(len(table))
        for role, place in places.items():
            cells = table[role] if len(rows) == len(table) else table[role].take(rows)
            idle = pc.is_in(pc.utf8_trim_whitespace(cells), pa.array(["", self.header[place]]))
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
    if header := _find_header(head, score, implied, example):
        return header, None
    if example:
        alike = (row for row in head if row.delimiter == example.delimiter)
        first = next(row for row in alike if row is example or not row.is_title)
        is_data = first is example or any(map(str.isdigit, "".join(first.cells)))
        return first, implied_header if is_data else None
    # Nothing is recognised: the first row of several cells is the one to show to the user.
    return max(head, key=lambda row: (not row.is_title, -row.line, row.filled)), None


def _find_header(
    head: list[_Row], score: HeaderScore, implied: ImpliedHeader, example: _Row | None
) -> _Row | None:
    """The first row of known names. Later ones may be lines of an article, or cells such as `team`."""
    candidates = []
    for row in head:
        known = score(row.cells)
        if not known or (implied(row.cells) and any(cell[:1].isdigit() for cell in row.cells)):
            continue
        # One known word may as well be a cell of the data, unless no row like it comes earlier.
        earlier = (each for each in head if each.line < row.line and not each.is_title)
        if known > 1 or not any(each is example or each.filled >= row.filled for each in earlier):
            candidates.append((row, known))
    # A lone word is a title if a fuller header follows it closely.
    candidates.sort(key=lambda each: (each[0].line + 3 * (each[0].filled < 2), -each[1], -each[0].filled))
    return candidates[0][0] if candidates else None
