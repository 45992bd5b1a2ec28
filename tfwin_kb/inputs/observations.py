"""Observation files: TFWIN's nine columns, TruePIE's six, and tables in this package's own columns."""

import re
from collections.abc import Sequence
from typing import IO

import numpy as np
import pandas as pd
import pyarrow as pa

from tfwin_kb import patterns, spreadsheet, tables
from tfwin_kb.inputs.dates import DateReader
from tfwin_kb.inputs.options import ReadOptions
from tfwin_kb.inputs.pattern_spellings import read_patterns
from tfwin_kb.inputs.rows import TOLERATED, Rows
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
        rows.check_no_dates_unread(wanted, "year")
    columns = {
        **read_patterns(rows),
        **{role: rows.column(role).names().plain_spaces().categories() for role in ("entity", "value")},
        **_times(rows),
        **{role: rows.column(role).categories() for role in _TEXTS if role in rows},
        "published": DateReader(sheet, wanted, ["published"], options.date_order)
        .read(rows.column("published"))
        .categories(),
        "signal": rows.column("signal").choices({"": signal} if signal else _SIGNALS),
        **{
            role: rows.column(role).choices({word: word for word in ("", *words)})
            for role, words in _CHOICES.items()
        },
        "slack": rows.column("slack").whole_numbers(0, 2**15 - 1, missing=0),
        "count": rows.column("count").whole_numbers(1, _MOST_COUNT, None if "count" in rows else 1),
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


def write_observations(observations: pd.DataFrame, binary_file: IO[bytes], name_signal: bool = False) -> None:
    """Write TFWIN's nine columns, ranked by count; and a tenth for the signal, if asked or needed."""
    tenth = ["signal"] * (name_signal or observations["signal"].nunique() > 1)
    typed_pattern = ["pattern", "entity_type", "value_type"]
    keys = {
        name: tables.tidy_categories(observations[name])
        for name in (*typed_pattern, "entity", "value", *tenth)
    }
    summed = observations["count"].groupby([*keys.values(), observations["year"]], observed=True).sum()
    summed.index.names = [*keys, "year"]
    rows = summed.reset_index()
    by_pattern = rows.groupby(typed_pattern, observed=True)
    totals = by_pattern["count"].sum()
    numbers = by_pattern.ngroup().to_numpy()
    positions = np.array([patterns.positions(*each) for each in totals.index], "int64").reshape(-1, 2)
    rows = rows.assign(
        rank=totals.rank(method="first", ascending=False).to_numpy("int64")[numbers],
        entity_position=positions[numbers, 0],
        value_position=positions[numbers, 1],
    ).sort_values(["rank", "count"], ascending=[True, False], kind="stable")
    rows["tuple_rank"] = rows.groupby("rank").cumcount() + 1
    order = ["rank", "pattern", "entity_position", "value_position"]
    order += ["tuple_rank", "entity", "value", "year", "count", *tenth]
    binary_file.write("\t".join([*TFWIN_HEADER, *map(str.upper, tenth)]).encode() + b"\n")
    cells = [spreadsheet.as_text(spreadsheet.as_arrow(rows[name])) for name in order]
    spreadsheet.write_lines(cells, "\t", binary_file)


def _times(rows: Rows) -> dict[str, np.ndarray]:
    years = rows.column("year")
    year = years.whole_numbers(0, 9999, missing=0)
    rows.refuse((year > 0) & (year < 100), lambda row: f"the year {shown(years.cell(row))} lacks its century")
    month = rows.column("month").whole_numbers(0, 12, missing=0)
    day = rows.column("day").whole_numbers(0, 31, missing=0)
    if month.any() or day.any():
        length = calendar.month_length(year.astype("int64"), np.maximum(month, 1).astype("int64"))
        rows.refuse(
            (day > length) | ((day > 0) & (month == 0)) | ((month > 0) & (year == 0)),
            lambda row: f"year {year[row]}, month {month[row]}, day {day[row]} is not in the calendar",
        )
    return {"year": year, "month": month, "day": day}
