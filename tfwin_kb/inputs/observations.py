"""Observation files: TFWIN's nine columns, TruePIE's six, and tables in this package's own columns."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa

from tfwin_kb import tables
from tfwin_kb.inputs.dates import DateReader
from tfwin_kb.inputs.options import ReadOptions
from tfwin_kb.inputs.pattern_spellings import read_patterns
from tfwin_kb.inputs.rows import TOLERATED, Rows, as_name, check_no_dates_unread
from tfwin_kb.inputs.sheet import Roles, Sheet, Tally, key, shown, with_chosen
from tfwin_kb.time import calendar

TFWIN_HEADER = (
    *("RANKPATTERN", "PATTERN", "ENTITYPOS", "VALUEPOS", "RANKENTITYVALUETM"),
    *("ENTITY", "VALUE", "TM", "COUNT"),
)
TRUEPIE_HEADER = ("PATTERN", "ENTITYPOS", "VALUEPOS", "ENTITY", "VALUE", "COUNT")

ROLES: Roles = {
    **{name: [name] for name in tables.OBSERVATIONS},
    "year": ["year", "tm", "time"],
    "entity position": ["entitypos", "entity position"],
    "value position": ["valuepos", "value position"],
}

_TEXTS = ("role", "document", "title", "url", "sentence")
_CHOICES = {"edge": ("start", "end"), "event": tuple(tables.EVENTS), "context": tables.CONTEXTS}
_SIGNALS = {"post": "post", "tag": "tag", "text": "tag"}
_SIGNAL_IN_NAME = re.compile(r"(?<![a-z])data[-_ ](post|text)(?![a-z])", re.IGNORECASE)
_MOST_COUNT = 10**12  # so that sums over millions of rows still fit in 64 bits


def implied_header(cells: Sequence[str]) -> tuple[str, ...] | None:
    """The header that a row of TFWIN's or TruePIE's format stands under."""
    for header in (TRUEPIE_HEADER, TFWIN_HEADER):
        if len(cells) >= len(header) and not any(cells[len(header) :]):
            pattern, *positions = cells[header.index("PATTERN") :][:3]
            if "$" in pattern and all(position[:1].isdigit() for position in positions):
                return header
    return None


def roles(header: Sequence[str], options: ReadOptions) -> Roles:
    return with_chosen(ROLES, header, options.chosen_columns)


def is_header(found: dict[str, int]) -> bool:
    return {"entity", "value"} <= found.keys() and bool(
        {"pattern", "signal", "entity position"} & found.keys()
    )


def signal_in_name(file_name: str) -> str | None:
    named = _SIGNAL_IN_NAME.search(file_name)
    return _SIGNALS[named[1].lower()] if named else None


def signal_of(sheet: Sheet, file_names: Sequence[str], options: ReadOptions) -> str | None:
    """The signal of all the sheet's rows, or None if a column gives each row's."""
    places = sheet.places(roles(sheet.header, options))
    if "signal" in places:
        return None
    if "year" not in places:  # TruePIE's input has no time, so its signal means nothing
        return "post"
    if named := next(filter(None, map(signal_in_name, file_names)), None):
        return named
    if options.signal is None:
        raise sheet.error(
            "nothing says where the years of these observations come from; pass --signal post (documents' "
            "dates) or --signal tag (dates in the text), or name the file data_post_* or data_text_*"
        )
    return options.signal


def read(sheet: Sheet, signal: str | None, options: ReadOptions) -> pd.DataFrame:
    """The sheet as tables.OBSERVATIONS, followed by the further columns of Parquet or a DataFrame."""
    wanted = roles(sheet.header, options)
    if "entity position" in sheet.places(wanted):
        sheet.is_spreadsheet = False  # in TFWIN's format, a leading apostrophe is a token
    rows = Rows.read(sheet, wanted)
    if "year" not in rows:
        check_no_dates_unread(sheet, wanted, "year")
    columns = {
        **read_patterns(rows),
        **{role: rows.parsed(role, as_name) for role in ("entity", "value")},
        **_times(rows),
        **{role: rows.column(role) for role in _TEXTS if role in rows},
        "published": DateReader(sheet, wanted, ["published"], options.date_order).read(rows, "published"),
        "signal": _chosen(rows, "signal", {"": signal} if signal else _SIGNALS),
        **{
            role: _chosen(rows, role, {word: word for word in ("", *words)})
            for role, words in _CHOICES.items()
        },
        "slack": rows.whole_numbers("slack", 0, 2**15 - 1, missing=0),
        "count": rows.whole_numbers("count", 1, _MOST_COUNT, None if "count" in rows else 1),
    }
    rows.tally.settle(sheet, TOLERATED)
    observations = tables.conform(pd.DataFrame(columns, copy=False), tables.OBSERVATIONS)
    others = sheet.other_columns(wanted).items() if sheet.is_typed and len(rows) else ()
    further = {
        name: names for name, names in others if key(name).upper() not in TFWIN_HEADER and name[:2] != "__"
    }
    if further:
        table = pa.concat_tables(sheet.batches(further, Tally())).select(list(further))
        observations[list(further)] = table.to_pandas()
    return observations[~rows.bad].reset_index(drop=True) if rows.bad.any() else observations


def _chosen(rows: Rows, role: str, meanings: dict[str, str]) -> pd.Series:
    def meaning(cell: str) -> str:
        if cell.lower() not in meanings:
            raise ValueError(
                f"is {shown(cell)}; it must be {' or '.join(sorted({*meanings.values()} - {''}))}"
            )
        return meanings[cell.lower()]

    return rows.parsed(role, meaning)


def _times(rows: Rows) -> dict[str, np.ndarray]:
    year, month, day = (
        rows.whole_numbers(role, 0, most, 0) for role, most in (("year", 9999), ("month", 12), ("day", 31))
    )
    rows.refuse((year > 0) & (year < 100), lambda row: f"the year '{year[row]}' lacks its century")
    if month.any() or day.any():
        length = calendar.month_length(year.astype("int64"), np.maximum(month, 1).astype("int64"))
        rows.refuse(
            (day > length) | ((day > 0) & (month == 0)) | ((month > 0) & (year == 0)),
            lambda row: f"year {year[row]}, month {month[row]}, day {day[row]} is not in the calendar",
        )
    return {"year": year, "month": month, "day": day}
