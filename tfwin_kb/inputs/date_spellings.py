"""The one reader of dates in cells. It gives ISO text at the precision of the cell."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tfwin_kb.inputs.rows import MISSING, Column, Rows
from tfwin_kb.inputs.sheet import Roles, Sheet, shown
from tfwin_kb.time.dates import MONTH_NAMES, Date

_NO_DATE = frozenset({*MISSING, "undated", "n.d.", "0", "0.0", "0000-00-00"})
_NO_END = frozenset({"present", "now", "current", "incumbent", "ongoing", "today"})
_LONGEST = 100

_MONTHS = {"sept": 9} | {
    name[:length]: number for number, name in enumerate(MONTH_NAMES, 1) for length in (3, None)
}
_FILLER = re.compile(r"\b(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\b|\b(?:of|the)\b")

# The date is the one that the writer saw, so the time and its zone are dropped, never applied.
_ZONE = r"(?:\s*(?:z|utc?|gmt|[a-z]{1,3}[sd]t|[cewm]et|[ecmp]t)\b)?"
_OFFSET = r"(?:\s*[-+]\d\d(?::?\d\d)?\b)?(?:\s*\([a-z ]+\))?"
_CLOCK = r"(?:t|,?\s+(?:at\s+)?|^)\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?:\s*[ap]\.?m\b\.?)?"
_TIME = rf"(?:{_CLOCK}|t\d{{4,6}}){_ZONE}{_OFFSET}"
_COMPACT_TIMESTAMP = r"^((?:1[6-9]|20)\d\d(?:0[1-9]|1[0-2])[0-3]\d)"
# Seconds, or their thousandths down to nanoseconds, from March 1973 on; shorter numbers could be anything.
_EPOCH = r"^([1-9]\d{8}|[12]\d{9})(?:\d{3}){0,3}(?:\.\d+)?$"

_YEAR = re.compile(r"(\+?\d{3,4}|-\d{1,4})(?:[.,]0{1,2})?")
_FORMATTED_YEAR = re.compile(r"[12][,. ]\d{3}|[12][.,]\d{3}0*e\+0*3")  # by a spreadsheet: 2,006 or 2.006E+03
_YEAR_FIRST = re.compile(r"([-+]?\d{4})(?:[-/]|\.(?=\d+\.)| (?=\d+ ))(\d\d?)(?:[-/. ](\d\d?))?\.?")
_SEASON = re.compile(r"(\d{4})/(0\d|1[0-2])")
_COMPACT = re.compile(r"([12]\d{3})(\d\d)(\d\d)(?:\.0)?")
_MONTH_AND_YEAR = re.compile(r"(\d\d?)[-/.](\d{4})")
_YEAR_LAST = re.compile(r"(\d\d?)[-/.] ?(\d\d?)[-/.] ?(\d{4})")
_SHORT_YEAR = re.compile(r"\d\d?[-/. ](?:\d\d?|[a-z]{3,9})[-/. ]\d\d|[a-z]{3,9}(?:[-/. ]\d\d?,?)?[-/. ]\d\d")
_WORD_OR_NUMBER = re.compile(r"(\d+)(?:st|nd|rd|th)?|([^\W\d]+|[^-\s,./])")


class DateReader:
    """Reads the date columns of one sheet. They all put day and month in the same order."""

    def __init__(
        self, sheet: Sheet, roles: Roles, date_roles: Sequence[str], order: str | None, prose: bool = False
    ) -> None:
        self._sheet, self._roles, self._date_roles = sheet, roles, date_roles
        self._given_order, self._prose = order, prose

    def read(self, rows: Rows, role: str) -> Column:
        """A column as ISO dates; empty where there is none."""
        column = rows.column(role)
        codes, spellings = _without_time(column.values)
        dates, causes = [], {}
        for place, spelling in enumerate(spellings):
            try:
                dates.append("" if role == "end" and spelling in _NO_END else self._iso(spelling))
            except ValueError as error:
                dates.append("")
                causes[place] = str(error)
        if causes:
            codes_by_row = codes[column.codes]
            rows.refuse(
                np.isin(codes_by_row, list(causes)),
                lambda row: f"the {role} {shown(column.cell(row))} {causes[codes_by_row[row]]}",
            )
        return replace(column, values=pa.array(dates, pa.string()).take(codes))

    def _iso(self, spelling: str) -> str:
        day_first, month_first = readings(spelling)
        if day_first == month_first:
            return day_first or ""
        if self._given_order:
            reading = day_first if self._given_order == "dmy" else month_first
            if reading is None:
                raise ValueError(f"is no date in the order {self._given_order}, which was asked for")
            return reading
        if day_first is None or month_first is None:
            return day_first or month_first or ""
        if len(self._shown_orders) == 1:
            return day_first if "dmy" in self._shown_orders else month_first
        either = f"may be {day_first} or {month_first}"
        if self._shown_orders:
            examples = " and ".join(map(shown, self._shown_orders.values()))
            raise ValueError(f"{either}, as the file has both {examples}; write its dates as 2005-03-04")
        raise ValueError(f"{either}; say which with --date-order dmy or --date-order mdy")

    @cached_property
    def _shown_orders(self) -> dict[str, str]:
        """The orders that dates anywhere in the sheet prove, with an example of each."""
        examples: dict[str, str] = {}
        for batch in self._sheet.preview(self._roles, prose=self._prose):
            for role in self._date_roles:
                for spelling in _without_time(Rows(self._sheet, batch).column(role).values)[1]:
                    try:
                        day_first, month_first = readings(spelling)
                    except ValueError:
                        continue  # named when its own row is read
                    if None in (day_first, month_first):
                        examples.setdefault("dmy" if day_first else "mdy", spelling)
        return examples


@lru_cache(maxsize=2**16)
def readings(spelling: str) -> tuple[str | None, str | None]:
    """The ISO date if days come before months, and if months come before days. At least one is given."""
    if spelling in _NO_DATE:
        return "", ""
    if match := _YEAR_LAST.fullmatch(spelling):
        first, second, year = map(int, match.groups())
        both = (_valid(year, second, first), _valid(year, first, second))
        if not (first and second):  # 0 would pass for a month or day that is not known
            both = (None, None)
    else:
        both = (_valid(*_parts(spelling)),) * 2
    if not any(both):
        raise ValueError("is not in the calendar")
    return both


def _parts(spelling: str) -> tuple[int, ...]:
    if (match := _SEASON.fullmatch(spelling)) and int(match[2]) == (int(match[1]) + 1) % 100:
        raise ValueError(
            f"may be a season or a month; write the year, or {match[1]}-{match[2]} for the month"
        )
    for expression in (_YEAR, _YEAR_FIRST, _COMPACT):
        if match := expression.fullmatch(spelling):
            return tuple(int(part) for part in match.groups() if part)
    if _FORMATTED_YEAR.fullmatch(spelling):
        return (int(re.sub(r"e.*|\D", "", spelling)[:4]),)
    if match := _MONTH_AND_YEAR.fullmatch(spelling):
        return int(match[2]), int(match[1])
    plain = _FILLER.sub("", spelling).strip(" ,.")
    tokens = _WORD_OR_NUMBER.findall(plain)
    words = [word for _, word in tokens if word]
    years = [int(number) for number, _ in tokens if len(number) == 4]
    days = [int(number) for number, _ in tokens if 0 < len(number) < 3]
    is_plain_date = len(words) == len(years) == 1 and len(days) <= 1 and len(tokens) == 2 + len(days)
    if is_plain_date and words[0] in _MONTHS and all(days):
        return years[0], _MONTHS[words[0]], *days
    if _SHORT_YEAR.fullmatch(plain):
        raise ValueError("does not say its century; write the year with four digits")
    if re.fullmatch(r"[1-5]\d{4}(\.\d+)?", spelling):
        raise ValueError("is not a year; if it is a spreadsheet's day number, format the column as dates")
    raise ValueError("is not a year or a date such as 2005, 2005-03-04 or 4 March 2005")


def _valid(*parts: int) -> str | None:
    date = Date(*parts)
    return str(date) if date.year and date.is_in_calendar else None


def _without_time(cells: pa.Array) -> tuple[np.ndarray, list[str]]:
    """The distinct spellings that remain without the time of day, and which one each cell has."""
    cells = pc.utf8_lower(pc.utf8_slice_codeunits(cells, 0, _LONGEST))
    cells = pc.replace_substring_regex(cells, r"[\s\pZ]+", " ")
    # A cell that holds only a time must not become an empty one.
    dated = pc.utf8_trim(pc.replace_substring_regex(cells, _TIME, ""), " ,")
    cells = pc.if_else(pc.equal(dated, ""), cells, dated)
    cells = pc.replace_substring_regex(cells, _COMPACT_TIMESTAMP + r"[0-2]\d[0-5]\d[0-5]\d$", r"\1")
    # 2005030410 may be an hour of 2005 or a second of 2033, so it is left to be refused.
    is_epoch = pc.and_not(
        pc.match_substring_regex(cells, _EPOCH),
        pc.match_substring_regex(cells, r"^(?:19|20)\d\d(?:0[1-9]|1[0-2])[0-3]\d[0-2]\d(?:[0-5]\d)?$"),
    )
    if is_epoch.true_count:
        seconds = pc.if_else(is_epoch, pc.replace_substring_regex(cells, _EPOCH, r"\1"), "0").cast(pa.int64())
        cells = pc.if_else(
            is_epoch, seconds.cast(pa.timestamp("s")).cast(pa.date32()).cast(pa.string()), cells
        )
    distinct = cells.dictionary_encode()
    return distinct.indices.to_numpy(), distinct.dictionary.to_pylist()
