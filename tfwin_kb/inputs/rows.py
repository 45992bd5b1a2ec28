"""Rows that were read, turned into checked columns. Each distinct cell is looked at once."""

import re
import unicodedata
from collections.abc import Callable
from typing import Any, Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from tfwin_kb import limits, spreadsheet
from tfwin_kb.inputs.sheet import LINE, NAMED_FAULTS, Roles, Sheet, Tally, shown
from tfwin_kb.time.cells import is_missing

TOLERATED = 0.02  # the share of bad rows that a file of facts or observations may have

_DATE_LIKE = r"^(.{0,15}[-/. ])?(1\d|20)\d\d(\.0|[-/. –].{0,25})?$"
_BLANK = re.compile(r"\xa0| ?\r?\n ?")  # no-break spaces and wrapped cells would make two holders of one
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d{1,3})?", re.IGNORECASE | re.ASCII)
_GROUPED = re.compile(r"[1-9]\d{0,2}([,.'’ \xa0\u202f]\d{3})+")


class Rows:
    """Some rows of a sheet. A check marks those that fail it as `bad`, and counts them in the tally."""

    def __init__(self, sheet: Sheet, table: pa.Table, tally: Tally | None = None) -> None:
        self.sheet, self.table, self.tally = sheet, table, tally or Tally()
        self.bad = np.zeros(len(table), bool)
        self.tally.rows += len(table)
        self._columns: dict[str, pd.Series] = {}

    @classmethod
    def read(cls, sheet: Sheet, roles: Roles) -> Self:
        """A whole sheet, held with each distinct cell once."""
        parts, tally = [pa.table({LINE: pa.array([], pa.int64())})], Tally()
        for batch in sheet.batches(roles, tally):
            found = {role: _encoded(sheet, batch, role) for role in batch.column_names if role != LINE}
            parts.append(pa.table({**found, LINE: batch[LINE]}))
        return cls(sheet, pa.concat_tables(parts, promote_options="default"), tally)

    def __len__(self) -> int:
        return len(self.table)

    def __contains__(self, role: str) -> bool:
        return role in self.table.column_names

    def cells(self, role: str) -> pa.Array:
        """A role's cells as trimmed text, for those that seldom repeat. Empty ones if the sheet lacks it."""
        if role not in self:
            return pa.repeat("", len(self))
        return pc.utf8_trim_whitespace(_text(self.sheet, role, self.table[role].combine_chunks()))

    def column(self, role: str) -> pd.Series:
        """The same as categories, for those that repeat."""
        if role not in self or not len(self):
            return categorical(np.zeros(len(self), "int8"), [""])
        if role not in self._columns:
            cells = _encoded(self.sheet, self.table, role)
            values = pa.concat_arrays([cells.dictionary, *[pa.array([""])] * bool(cells.null_count)])
            values = spreadsheet.restore(values) if self.sheet.is_spreadsheet else values
            codes = cells.indices.fill_null(len(values) - 1).to_numpy()
            self._columns[role] = categorical(codes, pd.array(pc.utf8_trim_whitespace(values), dtype="str"))
        return self._columns[role]

    def strings(self, role: str, parse: Callable[[str], str] | None = None) -> pd.Series:
        """A column as plain text. This is several times as fast as `astype`."""
        cells = self.parsed(role, parse) if parse else self.column(role)
        return pd.Series(cells.cat.categories.array.take(cells.cat.codes.to_numpy()), dtype="str")

    def parsed(
        self, role: str, parse: Callable[[str], Any], faulty: Any = "", cells: pd.Series | None = None
    ) -> pd.Series:
        """What `parse` makes of each cell. Where it raises ValueError, the row is bad and holds `faulty`."""
        cells, values, causes = self.column(role) if cells is None else cells, [], {}
        for place, cell in enumerate(cells.cat.categories.tolist()):
            try:
                values.append(parse(cell))
            except ValueError as error:
                values.append(faulty)
                causes[place] = f"the {role} {error}"
        codes = cells.cat.codes.to_numpy()
        if causes:
            self.refuse(np.isin(codes, list(causes)), lambda row: causes[codes[row]])
        return categorical(codes, values)

    def joined_date(self, date: str, year: str, month: str, day: str) -> pd.Series:
        """The column `date`; or, where that lacks a year, the other three."""
        if year not in self or (date in self and month not in self):
            return self.column(date if date in self else year)
        whole = self.cells(date)
        parts = [self.cells(year), self.cells(month), self.cells(day if day in self else date)]
        if day not in self:  # `date` may be the day of the month, or a time of day
            parts[2] = pc.replace_substring_regex(parts[2], r"^.*:.*$", "")
        plain = (pc.replace_substring_regex(part, r"(?i)\.0+$|^(?:nan?|null|none|0)$", "") for part in parts)
        joined = pc.utf8_rtrim(pc.binary_join_element_wise(*plain, "-"), "-")
        cells = pc.if_else(pc.match_substring_regex(whole, r"\d{4}"), whole, joined)
        return pd.Series(cells.dictionary_encode().to_pandas())

    def whole_numbers(self, role: str, low: int, high: int, missing: int | None = None) -> np.ndarray:
        def parse(cell: str) -> int:
            if missing is not None and is_missing(cell.lower()):
                return missing
            # A separator before three digits groups thousands, since these numbers are whole.
            plain = re.sub(r"\D", "", cell) if _GROUPED.fullmatch(cell) else re.sub(r",0{1,2}$", "", cell)
            if not (_NUMBER.fullmatch(plain) and low <= float(plain) <= high and float(plain).is_integer()):
                raise ValueError(f"is {shown(cell)}; it must be a whole number from {low} to {high}")
            return int(float(plain))

        return self.parsed(role, parse, 0).to_numpy(np.min_scalar_type(-high - 1))

    def line(self, row: int) -> int:
        return int(self.table[LINE][row].as_py())

    def refuse(self, faulty: np.ndarray, cause: Callable[[int], str]) -> None:
        """Mark rows as bad. `cause` is given a row's place, and only a row's first fault is named."""
        new = np.flatnonzero(faulty & ~self.bad)
        self.bad[new] = True
        self.tally.bad_rows += len(new)
        self.tally.faults += [(self.line(row), cause(row)) for row in new[:NAMED_FAULTS].tolist()]
        self.tally.faults = sorted(self.tally.faults)[:NAMED_FAULTS]


def as_name(cell: str) -> str:
    """A cell that may be neither empty nor endless."""
    if not cell:
        raise ValueError("is missing")
    if len(cell.encode()) > limits.CELL_BYTES:
        raise ValueError(f"{shown(cell)} is over the limit of {limits.CELL_BYTES:,} bytes")
    return _BLANK.sub(" ", cell)


def as_fraction(cell: str) -> float:
    """A number from 0 to 1, also as `0,9` or `90%`; NaN where missing."""
    plain = re.sub(r"\s*%$", "e-2", cell.replace(",", "."))
    if not (is_missing(cell.lower()) or (_NUMBER.fullmatch(plain) and 0 <= float(plain) <= 1)):
        raise ValueError(f"is {shown(cell)}; it must be a number from 0 to 1")
    return np.nan if is_missing(cell.lower()) else float(plain)


def categorical(codes: np.ndarray, values: Any) -> pd.Series:
    """The column whose row `i` holds `values[codes[i]]`. Equal values become one category."""
    numbers, distinct = pd.Index(values).factorize()
    return pd.Series(pd.Categorical.from_codes(numbers[codes], distinct, validate=False))


def unread_column(
    sheet: Sheet, roles: Roles, holds: Callable[[pa.Array], bool], prose: bool = False
) -> str | None:
    """A column that serves no role, although its first cells hold what is sought."""
    others = sheet.other_columns(roles)
    batch = next(sheet.batches(others, Tally(), prose=prose), None) if others else None
    names = [
        name
        for name in others
        if batch and name in batch.column_names and not pa.types.is_nested(batch[name].type)
    ]
    return next((name for name in names if holds(Rows(sheet, batch).cells(name))), None)


def check_no_dates_unread(sheet: Sheet, roles: Roles, *lacking: str) -> None:
    """Refuse a table that lacks a date column by name, yet has dates in another column."""

    def holds_dates(cells: pa.Array) -> bool:
        dated = pc.match_substring_regex(cells := pc.unique(cells), _DATE_LIKE).true_count
        return bool(dated and dated >= (len(cells) - 1) / 2)

    if name := unread_column(sheet, roles, holds_dates):
        raise sheet.error(
            f"there is no {' or '.join(lacking)} column, but {shown(name)} holds dates; "
            f"pass --column {lacking[0]}={name}, or remove it"
        )


def _text(sheet: Sheet, role: str, cells: pa.Array) -> pa.Array:
    """Cells of any type as text. A list of paragraphs is one text."""
    try:
        if pa.types.is_list(cells.type) or pa.types.is_large_list(cells.type):
            cells = pc.binary_join(cells.cast(pa.list_(pa.string())), "\n\n")
        if pa.types.is_timestamp(cells.type):
            cells = cells.cast(pa.date32(), safe=False)
        cells = spreadsheet.as_text(cells)
    except pa.ArrowException as error:
        raise sheet.error(
            f"the {role} column, of type {cells.type}, cannot be read as text ({error})"
        ) from None
    # Accents are joined to their letters, so that text from macOS equals the same text from elsewhere.
    apart = pc.match_substring_regex(cells.cast(pa.binary()), b"\xcc")  # their first byte in UTF-8
    joined = [unicodedata.normalize("NFC", cell) for cell in cells.filter(apart).to_pylist()]
    return pc.replace_with_mask(cells, apart, pa.array(joined, pa.string())) if joined else cells


def _encoded(sheet: Sheet, table: pa.Table, role: str) -> pa.DictionaryArray:
    cells = table[role].combine_chunks()
    if not pa.types.is_dictionary(cells.type):
        cells = _text(sheet, role, cells).dictionary_encode()
    return pa.DictionaryArray.from_arrays(
        cells.indices.cast(pa.int32()), _text(sheet, role, cells.dictionary), safe=False
    )
