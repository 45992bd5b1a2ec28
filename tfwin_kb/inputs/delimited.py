"""Delimited text: CSV with commas, semicolons or bars, and tab-separated files.

Arrow reads every block that is standard CSV. Files that people type also hold uneven rows, and quotes that
are plain text (`"Weird Al" Yankovic`, or one that never closes). Such a block is split by `_Splitter`, so
that a stray quote cannot swallow the rows after it.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice, zip_longest
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from tfwin_kb import limits
from tfwin_kb.errors import InputError
from tfwin_kb.inputs import lines
from tfwin_kb.inputs.sheet import LINE, HeaderScore, Roles, Sheet, Tally, shown
from tfwin_kb.inputs.sources import Source

ImpliedHeader = Callable[[Sequence[str]], tuple[str, ...] | None]  # of a format without one, given a row

_HEAD_LINES = 50
_IDLE = "empty row(s) or repeated header(s)"


class _Splitter:
    def __init__(self, delimiter: str, row_cells: int = 0) -> None:
        """A quote is plain text if its line and the next each have `row_cells` cells. With 0 it never is."""
        self.delimiter, self.row_cells, mark = delimiter, row_cells, re.escape(delimiter)
        self._quoted = re.compile(rf' *"([^"]*+(?:""[^"]*+)*+)(?:" *[{mark}\n]|(\Z))')
        self._plain = re.compile(rf"([^{mark}\n]*)[{mark}\n]")

    def rows(self, text: str, final: bool) -> Iterator[tuple[list[str], int]]:
        """Each row's cells, and where it ends. A quote that is still open waits, unless the text is final."""
        at, cells = 0, []
        while at < len(text):
            cell = self._quoted.match(text, at)
            if cell and "\n" in cell[1] and self._would_swallow(text, at):
                cell = None
            if cell and cell[2] is not None and not final:
                return
            if cell and cell[2] is None:
                cells.append(cell[1].replace('""', '"'))
            else:
                cell = next(self._plain.finditer(text, at))
                cells.append(cell[1])
            at = cell.end()
            if text[at - 1] == "\n":
                yield cells, at
                cells = []

    def _would_swallow(self, text: str, at: int) -> bool:
        two = islice(re.compile("[^\n]+").finditer(text, text.rfind("\n", 0, at) + 1), 2)
        return (
            self.row_cells > 1
            and sum(each[0].count(self.delimiter) >= self.row_cells - 1 for each in two) == 2
        )


_SPLITTERS = [_Splitter(delimiter) for delimiter in "\t,;|"]


class Row(NamedTuple):
    """One of a file's first lines, split at the delimiter that makes the most sense of it."""

    known: int  # how many of its cells are known names of columns
    implied: tuple[str, ...]  # the header of the format that has none, if it is a row of one
    filled: int
    cells: tuple[str, ...]
    delimiter: str
    line: int

    @classmethod
    def of(cls, text: str, line: int, score: HeaderScore, implied: ImpliedHeader) -> "Row":
        rows = []
        for splitter in [each for each in _SPLITTERS if each.delimiter in text] or _SPLITTERS[:1]:
            cells = tuple(map(str.strip, next(splitter.rows(f"{text[: lines.HEAD_BYTES]}\n", True))[0]))
            header = implied(cells) or ()
            known = 0 if header and any(cell[:1].isdigit() for cell in cells) else score(cells)
            rows.append(cls(known, header, sum(map(bool, cells)), cells, splitter.delimiter, line))
        return max(rows, key=lambda row: (row.known, bool(row.implied), row.filled))

    @property
    def is_title(self) -> bool:
        return self.filled < 2 or self.cells[0].startswith("#")


class DelimitedSheet(Sheet):
    """Finds the delimiter and the first row by what the caller can recognise."""

    def __init__(self, source: Source, score: HeaderScore, implied: ImpliedHeader) -> None:
        self.name, self._source, self.unit = str(source), source, "row" if source.part else "line"
        numbered = (
            (line, text)
            for first, data in lines.blocks(source, lines.HEAD_BYTES)
            if data.strip()
            for line, text in enumerate(data.decode().split("\n"), first)
        )
        filled = islice((each for each in numbered if each[1].strip()), _HEAD_LINES)
        head = [row for line, text in filled if (row := Row.of(text, line, score, implied)).filled]
        if not head:
            raise InputError(source, "the file is empty")
        top, self.header, self._first_line = _find_top(head, score)
        if len(top.cells) > limits.COLUMNS:
            raise self.error(f"there are more than {limits.COLUMNS:,} columns, which is the limit", top.line)
        self.is_spreadsheet, self._delimiter = True, top.delimiter
        self._titles = [row.delimiter.join(filter(None, row.cells)) for row in head if row.line < top.line]

    def batches(self, roles: Roles, tally: Tally, *, prose: bool = False) -> Iterator[pa.Table]:
        places, rest, line = self.places(roles), b"", self._first_line
        if self._titles:
            tally.skipped[f"line(s) above the table, starting with {shown(self._titles[0])}"] += len(
                self._titles
            )
        # In running text, lines with as many commas as a row are chance.
        splitter = _Splitter(self._delimiter, 0 if prose and self._delimiter != "\t" else len(self.header))
        for first_line, block in chain(lines.blocks(self._source), [(line, None)]):
            if block and first_line < self._first_line:
                block = b"".join(block.split(b"\n", self._first_line - first_line)[-1:])
            data = rest + (block or b"")
            read = self._standard(data, line, places, splitter) if block else None
            table, cut, line = read or self._uneven(data, line, places, splitter, tally, prose, block is None)
            if len(rest := data[cut:]) > limits.LINE_BYTES:
                limit = limits.megabytes(limits.LINE_BYTES)
                raise self.error(f"a quote in this row is not closed within {limit}, the limit", line)
            if len(table):
                rows = self._data_rows(table, places)
                tally.skipped[_IDLE] += len(table) - len(rows)
                yield rows

    def _standard(
        self, data: bytes, line: int, places: dict[str, int], splitter: _Splitter
    ) -> tuple[pa.Table, int, int] | None:
        """The whole rows of standard CSV, and the offset and the line at which the rest begins."""
        text, quote = np.frombuffer(data, "uint8"), ord('"')
        ends = np.flatnonzero(text == lines.NEWLINE)
        quotes = np.flatnonzero(text == quote) if quote in data else ends[:0]
        closing = np.flatnonzero(np.searchsorted(quotes, ends) % 2 == 0)  # the lines on which rows end
        outside = np.concatenate([text[quotes[0::2] - 1], text[quotes[1::2] + 1]])
        is_standard = (
            (outside == ord(self._delimiter)) | (outside == lines.NEWLINE) | (outside == quote)
        ).all()
        if not (is_standard and len(closing)) or (splitter.row_cells and len(closing) < len(ends)):
            return None
        cut, names = int(ends[closing[-1]]) + 1, list(map(str, range(len(self.header))))
        wanted = dict.fromkeys((names[place] for place in places.values()), pa.string())
        try:
            table = csv.read_csv(
                pa.BufferReader(memoryview(data)[:cut]),
                csv.ReadOptions(use_threads=False, block_size=cut + 1, column_names=names),
                csv.ParseOptions(
                    delimiter=self._delimiter, newlines_in_values=True, ignore_empty_lines=False
                ),
                csv.ConvertOptions(check_utf8=False, column_types=wanted, include_columns=list(wanted)),
            )
        except pa.ArrowInvalid:
            return None
        columns = [*table.columns[: len(places)], line + np.r_[0, closing[:-1] + 1]]
        return pa.table(columns, names=[*places, LINE]), cut, line + int(closing[-1]) + 1

    def _uneven(
        self,
        data: bytes,
        line: int,
        places: dict[str, int],
        splitter: _Splitter,
        tally: Tally,
        prose: bool,
        final: bool,
    ) -> tuple[pa.Table, int, int]:
        """The same for any other text. Rows may differ in their empty last cells."""
        text, start, width = data.decode(), 0, len(self.header)
        names = [places[role] for role in ("entity", "value") if role in places]
        rows: dict[int, list[str]] = {}
        for cells, end in splitter.rows(text, final):
            padded = cells + [""] * (width - len(cells))
            # A short row may be the rest of some unquoted prose, or have a date where it lost a name.
            is_broken = len(cells) < width and (
                prose or any(padded[at].lstrip()[:1].isdigit() for at in names)
            )
            if (is_broken and any(map(str.strip, cells))) or any(map(str.strip, cells[width:])):
                advice = (
                    f"a cell that holds {self._delimiter!r} or a line break needs double quotes around it"
                )
                tally.unreadable(
                    line, f"the row has {len(cells)} cell(s) where the table has {width}; {advice}"
                )
            else:
                rows[line] = padded
            start, line = end, line + text.count("\n", start, end)
        columns = {
            role: pa.array([row[at] for row in rows.values()], pa.string()) for role, at in places.items()
        }
        return pa.table({**columns, LINE: pa.array(rows, pa.int64())}), len(text[:start].encode()), line

    def _data_rows(self, table: pa.Table, places: dict[str, int]) -> pa.Table:
        """Without empty rows, and without the headers of files that were joined end to end."""
        idle = np.arange(len(table))
        for role, place in places.items():
            cells = pc.utf8_trim_whitespace(
                table[role] if len(idle) == len(table) else table[role].take(idle)
            )
            idle = idle[pc.is_in(cells, pa.array(["", self.header[place]])).to_numpy()]
            if not len(idle):
                return table
        return table.filter(np.isin(np.arange(len(table)), idle, invert=True))


def _find_top(head: list[Row], score: HeaderScore) -> tuple[Row, tuple[str, ...], int]:
    """The table's first row, its header, and the line on which its data begin."""
    for place, row in enumerate(head):
        # One known word may as well be a cell of the data, if a row as wide comes earlier.
        earlier = (each for each in head[:place] if not each.is_title)
        if row.known > 1 or (
            row.known and not any(each.implied or each.filled >= row.filled - 1 for each in earlier)
        ):
            following = head[place + 1 : place + 4]
            if row.filled < 2 and any(each.known and each.filled > 1 for each in following):
                continue  # a lone word is a title if a fuller header follows it closely
            # "Term of office" may stand above "Took office" and "Left office".
            below = following[0] if following and following[0].delimiter == row.delimiter else row
            both = tuple(lower or upper for upper, lower in zip_longest(row.cells, below.cells, fillvalue=""))
            if score(both) > row.known and not any(cell[:1].isdigit() for cell in below.cells):
                return row, both, below.line + 1
            return row, row.cells, row.line + 1
    if example := next((row for row in head if row.implied), None):
        first = next(row for row in head if row is example or not row.is_title)
        if first is example or (
            first.delimiter == example.delimiter and re.search(r"\d", "".join(first.cells))
        ):
            return first, example.implied, first.line
        if first.delimiter != example.delimiter:
            return example, example.implied, example.line
    # Nothing is recognised: the first row of several cells is the one to show to the user.
    first = next((row for row in head if not row.is_title), head[0])
    return first, first.cells, first.line + 1
