"""Where the rows of delimited text end.

Standard CSV is checked by counting quotes. Files that people type, and tab-separated files, also hold quotes
that are plain text (`"Weird Al" Yankovic`, or one that never closes); those cells are rewritten in the
standard form, so that a stray quote cannot swallow the rows after it.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np

from tfwin_kb import limits
from tfwin_kb.errors import InputError
from tfwin_kb.inputs.lines import NEWLINE, Block, offsets

_QUOTE = ord('"')
_INSIDE_QUOTES = rb'[^"]*+(?:""[^"]*+)*+'
_OPENED = re.compile(rb'("' + _INSIDE_QUOTES + rb'(")?) *+')
_LINE = re.compile(rb"\n*([^\n]*)")


class Records(NamedTuple):
    """Whole rows of standard CSV."""

    data: bytes
    ends: np.ndarray  # offset of each row's last line feed
    lines: np.ndarray  # the line on which each row starts

    def numbered(self) -> Iterator[tuple[int, bytes]]:
        start = 0
        for line, end in zip(self.lines.tolist(), self.ends.tolist(), strict=True):
            yield line, self.data[start:end]
            start = end + 1


@dataclass(frozen=True)
class Dialect:
    delimiter: bytes
    # A quote is plain text if its line and the next are each a row of this many cells. With 0 it never is.
    row_cells: int = 0

    def records(self, source: object, blocks: Iterable[Block]) -> Iterator[Records]:
        rest, line = b"", 1
        for block in chain(blocks, [None]):
            data = rest + block.data if block else rest
            if block and not rest:
                line, line_ends = block.first_line, block.line_ends
            else:
                line_ends = offsets(data, NEWLINE)
            closing = np.arange(len(line_ends))
            if b'"' in data:
                quotes = offsets(data, _QUOTE)
                if not (block and self._is_standard(data, quotes, line_ends)):
                    data = self.standardise(data, final=not block)
                    quotes, line_ends = offsets(data, _QUOTE), offsets(data, NEWLINE)
                closing = np.flatnonzero(np.searchsorted(quotes, line_ends) % 2 == 0)
            cut = int(line_ends[closing[-1]]) + 1 if len(closing) else 0
            if (line_ends[closing[0]] if cut else len(data)) > limits.LINE_BYTES:
                limit = limits.megabytes(limits.LINE_BYTES)
                raise InputError(source, f"a quote in this row is not closed within {limit}, the limit", line)
            rest = data[cut:]
            if cut:
                yield Records(data[:cut], line_ends[closing], line + np.r_[0, closing[:-1] + 1])
                line += int(closing[-1]) + 1

    def split(self, record: bytes) -> list[bytes]:
        """The cells of a standard row, with their quotes."""
        if b'"' not in record:
            return record.split(self.delimiter)
        delimiter = re.escape(self.delimiter)
        return re.findall(
            b'("%s"|[^%s]*)%s' % (_INSIDE_QUOTES, delimiter, delimiter), record + self.delimiter
        )

    def _is_standard(self, data: bytes, quotes: np.ndarray, line_ends: np.ndarray) -> bool:
        text = np.frombuffer(data, "uint8")
        # Before the first byte comes the last, a line feed.
        outside = np.concatenate([text[quotes[0::2] - 1], text[quotes[1::2] + 1]])
        if not ((outside == self.delimiter[0]) | (outside == NEWLINE) | (outside == _QUOTE)).all():
            return False
        return not (self.row_cells and (np.searchsorted(quotes, line_ends) % 2).any())

    def standardise(self, data: bytes, final: bool) -> bytes:
        """Quote the cells whose quotes are plain text. A last open quote is left for more data to decide."""
        pieces: list[bytes] = []
        done = position = cells_in_row = 0
        cell_text = re.compile(b"[^%s\n]+" % re.escape(self.delimiter))
        while (quote := data.find(b'"', position)) >= 0:
            row_start = data.rfind(b"\n", max(position - 1, 0), quote) + 1
            start = max(data.rfind(self.delimiter, position, quote) + 1, row_start, position)
            cells_in_row = 1 if row_start else cells_in_row + 1
            opened = None if data[start:quote].strip(b" ") else _OPENED.match(data, quote)
            if opened and self._would_swallow(data, quote, opened.end()):
                opened = None
            if opened and not opened[2] and not final:
                return b"".join([*pieces, data[done:start], data[quote:]])
            if cells_in_row > limits.COLUMNS:  # the row is too wide to be read, so waste no time on it
                end = data.index(b"\n", quote)
                cell = data[start:end].replace(b'"', b"'")
            elif opened and opened[2] and not cell_text.match(data, opened.end()):
                cell, end = opened[1], opened.end()
            else:
                end = next(cell_text.finditer(data, quote)).end()
                cell = b'"%s"' % data[start:end].replace(b'"', b'""')
            pieces += [data[done:start], cell]
            done, position = end, end + 1
        return b"".join([*pieces, data[done:]])

    def _would_swallow(self, data: bytes, quote: int, end: int) -> bool:
        line_end = data.find(b"\n", quote, end)
        if line_end < 0 or self.row_cells < 2:
            return False
        next_line = next(_LINE.finditer(data, line_end))[1]
        own_line = data[data.rfind(b"\n", 0, quote) + 1 : line_end]
        return min(own_line.count(self.delimiter), next_line.count(self.delimiter)) >= self.row_cells - 1


def unquote(cell: bytes) -> str:
    return (cell[1:-1].replace(b'""', b'"') if cell.startswith(b'"') else cell).decode().strip()
