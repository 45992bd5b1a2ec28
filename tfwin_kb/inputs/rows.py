"""Rows that were read, turned into checked columns. Each distinct cell is looked at once."""

import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from tfwin_kb import limits, spreadsheet
from tfwin_kb.inputs.sheet import LINE, NAMED_FAULTS, Roles, Sheet, Tally, shown
from tfwin_kb.time.cells import is_missing

TOLERATED = 0.02  # the share of bad rows that a file of facts or observations may have

_COMBINING_MARK = 0xCC  # the first byte of the accents in UTF-8
_DATE_LIKE = r"^(.{0,15}[-/. ])?(1\d|20)\d\d(\.0|[-/. –].{0,25})?$"
_NUMBER = r"^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d{1,3})?$"


@dataclass(frozen=True)
class Column:
    """One role's cells: row `i` holds `values[codes[i]]`."""

    rows: "Rows"
    role: str
    codes: np.ndarray
    values: pa.Array

    def refuse(self, faulty_values: np.ndarray, cause: Callable[[str], str]) -> None:
        """Mark the rows that hold one of these values as bad. `cause` is given the quoted cell."""
        if faulty_values.any():
            self.rows.refuse(faulty_values[self.codes], lambda row: cause(shown(self.cell(row))))

    def cell(self, row: int) -> str:
        return str(self.values[self.codes[row]].as_py())

    def names(self) -> Self:
        """Cells that may be neither empty nor endless."""
        lengths = pc.binary_length(self.values).to_numpy()
        self.refuse(lengths == 0, lambda _: f"the {self.role} is missing")
        limit = limits.CELL_BYTES
        self.refuse(
            lengths > limit, lambda cell: f"the {self.role} {cell} is over the limit of {limit:,} bytes"
        )
        return self

    def plain_spaces(self) -> Self:
        """A no-break space cannot be seen, yet would make two holders of one."""
        return replace(self, values=pc.replace_substring(self.values, "\xa0", " "))

    def edited(self, expression: str, replacement: str) -> Self:
        return replace(self, values=pc.replace_substring_regex(self.values, expression, replacement))

    def matches(self, expression: str) -> np.ndarray:
        return pc.match_substring_regex(self.values, expression).to_numpy(zero_copy_only=False)[self.codes]

    def is_one_of(self, words: Iterable[str]) -> np.ndarray:
        return pc.is_in(pc.utf8_lower(self.values), pa.array(words)).to_numpy(zero_copy_only=False)[
            self.codes
        ]

    def whole_numbers(self, low: int, high: int, missing: int | None = None) -> np.ndarray:
        plain = pc.replace_substring_regex(self.values, r"^(\d+)[.,]0{1,2}$", r"\1")
        # A separator before three digits groups thousands, since these numbers are whole.
        grouped = pc.match_substring_regex(plain, r"^[1-9]\d{0,2}([,.'’ \x{a0}\x{202f}]\d{3})+$")
        plain = pc.if_else(grouped, pc.replace_substring_regex(plain, r"\D", ""), plain)
        numbers = _floats(plain)
        faulty = ~((numbers >= low) & (numbers <= high) & (numbers == np.floor(numbers)))
        if missing is not None:
            absent = self._absent()
            numbers, faulty = np.where(absent, missing, numbers), faulty & ~absent
        self.refuse(
            faulty, lambda cell: f"the {self.role} is {cell}; it must be a whole number from {low} to {high}"
        )
        return np.where(faulty, 0, numbers).astype(np.min_scalar_type(-high - 1))[self.codes]

    def fractions(self) -> np.ndarray:
        """Numbers from 0 to 1, also as `0,9` or `90%`; NaN where missing."""
        plain = pc.replace_substring_regex(pc.replace_substring(self.values, ",", "."), r"[\s\pZ]*%$", "e-2")
        numbers = _floats(plain)
        faulty = ~((numbers >= 0) & (numbers <= 1) | self._absent())
        self.refuse(faulty, lambda cell: f"the {self.role} is {cell}; it must be a number from 0 to 1")
        return numbers[self.codes]

    def choices(self, meanings: dict[str, str]) -> pd.Categorical:
        """What each cell means, whatever its case."""
        found = [meanings.get(cell.lower()) for cell in self.values.to_pylist()]
        allowed = " or ".join(sorted(set(filter(None, meanings.values()))))
        self.refuse(
            np.array([each is None for each in found], bool),
            lambda cell: f"the {self.role} is {cell}; it must be {allowed}",
        )
        return categorical(self.codes, pa.array([each or "" for each in found], pa.string()))

    def categories(self) -> pd.Categorical:
        return categorical(self.codes, self.values)

    def strings(self) -> pd.Series:
        return pd.Series(self.values.take(self.codes), dtype="str")

    def _absent(self) -> np.ndarray:
        return np.array([is_missing(cell.lower()) for cell in self.values.to_pylist()], bool)


class Rows:
    """Some rows of a sheet. A check marks those that fail it as `bad`, and counts them in the tally."""

    def __init__(self, sheet: Sheet, table: pa.Table, tally: Tally | None = None) -> None:
        self.sheet, self.table, self.tally = sheet, table, tally or Tally()
        self.bad = np.zeros(len(table), bool)
        self.tally.rows += len(table)

    @classmethod
    def read(cls, sheet: Sheet, roles: Roles) -> Self:
        """A whole sheet, held with each distinct cell once."""
        parts, tally = [], Tally()
        for batch in sheet.batches(roles, tally):
            found = {role: _encoded(sheet, batch, role) for role in batch.column_names if role != LINE}
            parts.append(pa.table({**found, LINE: batch[LINE]}))
        empty = pa.table({LINE: pa.array([], pa.int64())})
        return cls(sheet, pa.concat_tables(parts or [empty], promote_options="default"), tally)

    def check_no_dates_unread(self, roles: Roles, *lacking: str) -> None:
        """Refuse a table that lacks a date column by name, yet has dates in another column."""
        others = self.sheet.other_columns(roles)
        for batch in self.sheet.batches(others, Tally()) if others else ():
            for name in (each for each in others if each in batch.column_names):
                if pa.types.is_nested(batch[name].type):
                    continue
                cells = pc.unique(Rows(self.sheet, batch).column(name).values)
                dated = pc.match_substring_regex(cells, _DATE_LIKE).true_count
                if dated and dated >= (len(cells) - 1) / 2:
                    raise self.sheet.error(
                        f"there is no {' or '.join(lacking)} column, but {shown(name)} holds dates; "
                        f"pass --column {lacking[0]}={name}, or remove it"
                    )

    def __len__(self) -> int:
        return len(self.table)

    def __contains__(self, role: str) -> bool:
        return role in self.table.column_names

    def cells(self, role: str) -> pa.Array:
        """A role's cells as trimmed text, for those that seldom repeat."""
        if role not in self:
            return pa.repeat("", len(self))
        return pc.utf8_trim_whitespace(_text(self.sheet, role, self.table[role].combine_chunks()))

    def column(self, role: str) -> Column:
        """A role's cells as trimmed text; empty ones if the sheet lacks it."""
        if role not in self or not len(self):
            return Column(self, role, np.zeros(len(self), "int8"), pa.array([""]))
        cells = _encoded(self.sheet, self.table, role)
        values = cells.dictionary
        if cells.null_count:
            values = pa.concat_arrays([values, pa.array([""])])
        if self.sheet.is_spreadsheet:
            values = spreadsheet.restore(values)
        codes = cells.indices.fill_null(len(values) - 1).to_numpy()
        return Column(self, role, codes, pc.utf8_trim_whitespace(values))

    def line(self, row: int) -> int:
        return int(self.table[LINE][row].as_py())

    def refuse(self, faulty: np.ndarray, cause: Callable[[int], str]) -> None:
        """Mark rows as bad. `cause` is given a row's place, and only a row's first fault is named."""
        new = np.flatnonzero(faulty & ~self.bad)
        self.bad[new] = True
        self.tally.bad_rows += len(new)
        self.tally.faults += [(self.line(row), cause(row)) for row in new[:NAMED_FAULTS].tolist()]
        self.tally.faults = sorted(self.tally.faults)[:NAMED_FAULTS]

    def leave_out(self, idle: np.ndarray, what: str) -> None:
        """Pass over rows that are no fault, and yet no data."""
        self.bad |= idle
        self.tally.skipped[what] += int(idle.sum())


def categorical(codes: np.ndarray, values: pa.Array) -> pd.Categorical:
    """Cells as a categorical column. Equal values become one category."""
    distinct = values.dictionary_encode()
    categories = pd.Index(pd.array(distinct.dictionary, dtype="str"))
    return pd.Categorical.from_codes(distinct.indices.to_numpy()[codes], categories, validate=False)


def _text(sheet: Sheet, role: str, cells: pa.Array) -> pa.Array:
    """Cells of any type as text. A list of paragraphs is one text."""
    try:
        if pa.types.is_list(cells.type) or pa.types.is_large_list(cells.type):
            cells = pc.binary_join(cells.cast(pa.list_(pa.string())), "\n\n")
        if pa.types.is_timestamp(cells.type):
            cells = cells.cast(pa.date32(), safe=False)
        return _composed(spreadsheet.as_text(cells))
    except pa.ArrowException as error:
        raise sheet.error(
            f"the {role} column, of type {cells.type}, cannot be read as text ({error})"
        ) from None


def _composed(cells: pa.Array) -> pa.Array:
    """With accents joined to their letters, so that text from macOS equals the same text from elsewhere."""
    data = cells.buffers()[2]
    if data is None or not (np.frombuffer(data, "uint8") == _COMBINING_MARK).any():
        return cells
    apart = pc.match_substring(cells.cast(pa.binary()), bytes([_COMBINING_MARK]))
    joined = [unicodedata.normalize("NFC", cell) for cell in cells.filter(apart).to_pylist()]
    return pc.replace_with_mask(cells, apart, pa.array(joined, pa.string()))


def _encoded(sheet: Sheet, table: pa.Table, role: str) -> pa.DictionaryArray:
    cells = table[role].combine_chunks()
    if not pa.types.is_dictionary(cells.type):
        cells = _text(sheet, role, cells).dictionary_encode()
    return pa.DictionaryArray.from_arrays(
        cells.indices.cast(pa.int32()), _text(sheet, role, cells.dictionary), safe=False
    )


def _floats(cells: pa.Array) -> np.ndarray:
    """NaN where a cell is no number."""
    is_number = pc.match_substring_regex(cells, _NUMBER, ignore_case=True)
    return pc.if_else(is_number, cells, "nan").cast(pa.float64()).to_numpy()
