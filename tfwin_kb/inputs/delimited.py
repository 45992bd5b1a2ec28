"""Delimited text: CSV with commas, semicolons or bars, and tab-separated files.

Arrow reads a block without quoted cells, and the `csv` module any other. People also type quotes that are
plain text (`"Weird Al" Yankovic`, or one that never closes); such a quote must not swallow the rows after it.
"""

import csv
import re
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import islice, zip_longest
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from tfwin_kb import limits
from tfwin_kb.errors import InputError
from tfwin_kb.inputs import lines
from tfwin_kb.inputs.sheet import LINE, HeaderScore, Roles, Segment, Sheet, Tally, shown
from tfwin_kb.inputs.sources import Source

ImpliedHeader = Callable[[Sequence[str]], tuple[str, ...] | None]  # of a format without one, given a row

_HEAD_LINES = 50
csv.field_size_limit(max(csv.field_size_limit(), 2 * limits.LINE_BYTES))


def _cells(line: str, delimiter: str) -> list[str]:
    """One line's cells. A quote is plain text unless it encloses a whole cell."""
    found = re.findall(
        rf' *"((?:[^"]|"")*+)" *[{delimiter}\n]|([^{delimiter}\n]*)[{delimiter}\n]', f"{line}\n"
    )
    return [plain or quoted.replace('""', '"') for quoted, plain in found]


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
        for delimiter in [each for each in "\t,;|" if each in text] or "\t":
            cells = tuple(map(str.strip, _cells(text[: lines.HEAD_BYTES], delimiter)))
            header = implied(cells) or ()
            known = 0 if header and any(cell[:1].isdigit() for cell in cells) else score(cells)
            rows.append(cls(known, header, sum(map(bool, cells)), cells, delimiter, line))
        return max(rows, key=lambda row: (row.known, bool(row.implied), row.filled))

    @property
    def is_title(self) -> bool:
        return self.filled < 2 or self.cells[0].startswith("#")


class DelimitedSheet(Sheet):
    """Finds the delimiter and the first row by what the caller can recognise."""

    def __init__(self, source: Source, score: HeaderScore, implied: ImpliedHeader) -> None:
        self.name, self._source, self.unit = str(source), source, "row" if source.part else "line"
        self.segments = [Segment(None if source.part else source.path, source.size)]
        filled = (each for each in enumerate(lines.Text(source), 1) if each[1].strip())
        first_lines = ((line, text.removesuffix("\n")) for line, text in islice(filled, _HEAD_LINES))
        head = [row for line, text in first_lines if (row := Row.of(text, line, score, implied)).filled]
        if not head:
            raise InputError(source, "the file is empty")
        top, self.header, self._first_line = _find_top(head, score)
        if len(top.cells) > limits.COLUMNS:
            raise self.error(f"there are more than {limits.COLUMNS:,} columns, which is the limit", top.line)
        self.is_spreadsheet, self._delimiter = True, top.delimiter
        above = [row.delimiter.join(filter(None, row.cells)) for row in head if row.line < top.line]
        self._titles = [f"line(s) above the table, starting with {shown(above[0])}" for _ in above]

    def batches(self, roles: Roles, tally: Tally, *, prose: bool = False) -> Iterator[pa.Table]:
        places, text = self.places(roles), lines.Text(self._source)
        tally.skipped.update(self._titles)
        for _ in range(1, self._first_line):
            next(iter(text), "")
        while (line := text.line) and (block := text.read(lines.BLOCK_BYTES)):
            table = self._unquoted(block, line, places)
            table = table or self._quoted(block, line, text, places, tally, prose)
            tally.stored = self._source.consumed
            # Empty rows, and the headers of files that were joined end to end.
            idle = table
            for role, place in places.items():
                idle = idle.filter(
                    pc.is_in(pc.utf8_trim_whitespace(idle[role]), pa.array(["", self.header[place]]))
                )
            tally.skipped["empty row(s) or repeated header(s)"] += len(idle)
            yield table.filter(pc.invert(pc.is_in(table[LINE], idle[LINE]))) if len(idle) else table

    def _unquoted(self, block: str, line: int, places: dict[str, int]) -> pa.Table | None:
        """None if a cell is quoted or a row is uneven."""
        names = list(map(str, range(len(self.header))))
        wanted = {names[place]: pa.string() for place in places.values()}
        if "\0" not in block and not re.search(rf'"(?<![^{self._delimiter}\n ]")', block):
            with suppress(pa.ArrowInvalid):
                table = arrow_csv.read_csv(
                    pa.BufferReader(block.encode()),
                    arrow_csv.ReadOptions(use_threads=False, column_names=names),
                    arrow_csv.ParseOptions(
                        delimiter=self._delimiter, quote_char=False, ignore_empty_lines=False
                    ),
                    arrow_csv.ConvertOptions(column_types=wanted, include_columns=list(wanted)),
                )
                return pa.table(
                    [*table.columns[: len(places)], line + np.arange(len(table))], [*places, LINE]
                )
        return None

    def _rows(self, block: str, line: int, text: lines.Text, prose: bool) -> Iterator[tuple[int, list[str]]]:
        """The rows that begin in the block. A quoted cell may run on into the rest of the text."""
        waiting, taken = deque(re.findall(r".*\n|.+", block)), list[str]()

        def feed() -> Iterator[str]:
            size = 0
            while following := waiting.popleft() if waiting else next(iter(text), ""):
                if (size := size + len(following)) > limits.LINE_BYTES:
                    limit = limits.megabytes(limits.LINE_BYTES)
                    raise self.error(f"a quote in this row is not closed within {limit}, the limit", line)
                taken.append(following)
                yield following

        # In running text, lines with as many commas as a row are chance.
        marks = 0 if prose and self._delimiter != "\t" else len(self.header) - 1
        while waiting:
            try:
                cells = next(
                    csv.reader(feed(), delimiter=self._delimiter, skipinitialspace=True, strict=True)
                )
            except csv.Error:
                cells = None
            two = islice(filter(str.strip, taken), 2) if marks and len(taken) > 1 else ()
            if cells is None or sum(each.count(self._delimiter) >= marks for each in two) == 2:
                waiting.extendleft(taken[:0:-1])
                cells, taken[1:] = _cells(taken[0].removesuffix("\n"), self._delimiter), []
            yield line, cells
            line, taken[:] = line + len(taken), []

    def _quoted(
        self, block: str, first: int, text: lines.Text, places: dict[str, int], tally: Tally, prose: bool
    ) -> pa.Table:
        """Rows may differ in their empty last cells."""
        width, kept = len(self.header), {}
        advice = f"a cell that holds {self._delimiter!r} or a line break needs double quotes around it"
        names = [places[role] for role in ("entity", "value") if role in places]
        for line, cells in self._rows(block, first, text, prose):
            padded = cells + [""] * (width - len(cells))
            # A short row may be the rest of some unquoted prose, or have a date where it lost a name.
            is_short = len(cells) < width and (
                prose or any(padded[at].lstrip()[:1].isdigit() for at in names)
            )
            if (is_short and any(map(str.strip, cells))) or any(map(str.strip, cells[width:])):
                tally.unreadable(
                    line, f"the row has {len(cells)} cell(s) where the table has {width}; {advice}"
                )
            elif any("\0" in cell for cell in cells):
                tally.unreadable(line, text.fault)
            else:
                kept[line] = padded
        columns = {
            role: pa.array([row[at] for row in kept.values()], pa.string()) for role, at in places.items()
        }
        return pa.table({**columns, LINE: pa.array(kept, pa.int64())})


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
