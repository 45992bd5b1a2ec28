"""Fact files: TFWIN's four columns, and tables of terms with a header."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from tfwin_kb import tables
from tfwin_kb.inputs.date_spellings import DateReader
from tfwin_kb.inputs.options import ReadOptions
from tfwin_kb.inputs.rows import Column, Rows
from tfwin_kb.inputs.sheet import Roles, Sheet, match, shown

TFWIN_HEADER = ("entity", "start", "end", "value")

_BOUNDS = ("start_earliest", "start_latest", "end_earliest", "end_latest")
_DATES = ("start", "end", *_BOUNDS)
_ENTITIES = ("country", "team", "club", "company", "organization", "organisation", "subject")
_VALUES = (
    *("holder", "office holder", "person", "president", "prime minister", "foreign minister", "player"),
    *("coach", "ceo", "capital", "spouse", "leader", "object"),
)


def _with_suffixes(names: Sequence[str], *suffixes: str) -> list[str]:
    return [f"{name} {suffix}" for suffix in ("", *suffixes) for name in names]


ROLES: Roles = {
    "entity": _with_suffixes(("entity", *_ENTITIES), "name", "label"),
    "value": [*_with_suffixes(("value", *_VALUES), "name", "label"), "name"],
    "start": [
        *_with_suffixes(("start", "from", "begin"), "year", "date", "time"),
        *("since", "started", "began", "term start", "took office", "valid from", "year from", "date from"),
    ],
    "end": [
        *_with_suffixes(("end", "to", "finish"), "year", "date", "time"),
        *("until", "ended", "term end", "left office", "valid to", "year to", "date to"),
    ],
    "confidence": ["confidence", "probability"],
    **{name: [name] for name in ("attribute", *_BOUNDS, "first_year", "last_year")},
}

_DATE_LIKE = re.compile(r"0|.{0,20}\b\d{3}.{0,30}")


def is_tfwin_row(cells: Sequence[str]) -> bool:
    if len(cells) < 4 or any(cells[4:]) or not (cells[0] and cells[3]):
        return False
    return not any(cells[1:3]) or any(_DATE_LIKE.fullmatch(cell) for cell in cells[1:3])


def is_header(header: Sequence[str]) -> bool:
    return {"entity", "value"} <= match(header, ROLES).keys()


def has_times(header: Sequence[str]) -> bool:
    return bool({"start", "end"} & match(header, ROLES).keys())


def read(sheet: Sheet, options: ReadOptions) -> pd.DataFrame:
    """The sheet as tables.TERMS."""
    _check_one_column_each(sheet)
    rows = Rows.read(sheet, ROLES)
    if lacking := [role for role in ("start", "end") if role not in rows]:
        rows.check_no_dates_unread(ROLES, " or ".join(lacking))
    names = {role: rows.column(role).names().plain_spaces() for role in ("entity", "value")}
    reader = DateReader(sheet, ROLES, _DATES, options.date_order)
    dates = {role: reader.read(rows, role) for role in _DATES}
    for first, last in (("start", "end"), _BOUNDS[:2], _BOUNDS[2:]):
        _check_order(dates[first], dates[last])
    columns = {**names, **dates, "attribute": rows.column("attribute")}
    terms = pd.DataFrame({role: column.strings() for role, column in columns.items()})
    for estimate in ("first_year", "last_year"):
        terms[estimate] = rows.column(estimate).whole_numbers(0, 9999, missing=0)
    terms["confidence"] = rows.column("confidence").fractions()
    return tables.conform(terms, tables.TERMS)


def _check_one_column_each(sheet: Sheet) -> None:
    """Between `country` and `team`, only the user can choose the entity."""
    for role, stems in (("entity", _ENTITIES), ("value", _VALUES)):
        found = match(
            sheet.header, {stem: _with_suffixes([stem], "name", "label") for stem in (role, *stems)}
        )
        if role not in found and len(found) > 1:
            rivals = " or ".join(shown(sheet.header[place]) for place in found.values())
            raise sheet.error(f"the {role} may be in the column {rivals}; rename the right one to {role}")


def _check_order(first: Column, last: Column) -> None:
    first.rows.refuse(
        _day_numbers(last, 99) < _day_numbers(first, 0),
        lambda row: f"the {last.role}, {last.cell(row)}, is before the {first.role}, {first.cell(row)}",
    )


def _day_numbers(dates: Column, unknown_part: int) -> np.ndarray:
    """Numbers that order ISO dates; NaN where there is none."""
    parts = pc.extract_regex(dates.values, r"^(?P<year>-?\d+)-?(?P<month>\d*)-?(?P<day>\d*)$").flatten()
    year, month, day = (
        pc.if_else(pc.equal(part, ""), str(unknown_part), part).cast("float64").to_numpy(zero_copy_only=False)
        for part in parts
    )
    return (year * 10_000 + month * 100 + day)[dates.codes]
