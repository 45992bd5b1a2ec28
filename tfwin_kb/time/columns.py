"""Dates and spans for whole columns. As in the tables, a year, month or day of 0 is not known."""

from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import ArrayLike

from tfwin_kb.time import calendar
from tfwin_kb.time.cells import TIME_OF_DAY
from tfwin_kb.time.dates import DAY, MONTH, YEAR, Date
from tfwin_kb.time.spans import OPEN_END, OPEN_START

Parts = tuple[np.ndarray, np.ndarray, np.ndarray]  # years, months and days
Texts = pd.Series | np.ndarray | Sequence[str]

_LONGEST = 100
_COMPACT_TIMESTAMP = r"^((?:1[6-9]|20)\d\d(?:0[1-9]|1[0-2])[0-3]\d)"
# Seconds, or their thousandths down to nanoseconds, from March 1973 on; shorter numbers could be anything.
_EPOCH = r"^([1-9]\d{8}|[12]\d{9})(?:\d{3}){0,3}(?:\.\d+)?$"


def day_numbers(year: ArrayLike, month: ArrayLike, day: ArrayLike) -> np.ndarray:
    """Of dates that are known to the day."""
    return _month_starts(_wide(year) * 12 + month - 1) + day - 1


def first_days(year: ArrayLike, month: ArrayLike = 0, day: ArrayLike = 0) -> np.ndarray:
    """The first day of each date; OPEN_START without a year."""
    return np.where(
        np.equal(year, 0), OPEN_START, day_numbers(year, np.maximum(month, 1), np.maximum(day, 1))
    )


def last_days(year: ArrayLike, month: ArrayLike = 0, day: ArrayLike = 0) -> np.ndarray:
    """The last day of each date; OPEN_END without a year."""
    # Day 0 of the next month is the last of this one.
    months = np.where(np.equal(month, 0), 12, month) + np.equal(day, 0)
    return np.where(np.equal(year, 0), OPEN_END, day_numbers(year, months, day))


def precisions(year: ArrayLike, month: ArrayLike = 0, day: ArrayLike = 0) -> np.ndarray:
    """DAY, MONTH or YEAR for each date; 0 without a year."""
    return np.where(
        _wide(year) == 0, 0, np.where(_wide(day) > 0, DAY, np.where(_wide(month) > 0, MONTH, YEAR))
    )


def parse(texts: Texts) -> Parts:
    """ISO dates as numbers. Each distinct text is read once."""
    codes, distinct = pd.factorize(texts if isinstance(texts, pd.Series) else np.asarray(texts, object))
    parts = np.array(list(map(_parts_of, distinct.tolist())), "int64")
    year, month, day = parts.reshape(-1, 3).T
    return year[codes], month[codes], day[codes]


@lru_cache(maxsize=1 << 16)
def _parts_of(text: str) -> tuple[int, ...]:
    return tuple(Date.from_iso(text)) if text else (0, 0, 0)


def spans(texts: Texts) -> tuple[np.ndarray, np.ndarray]:
    """The first and last days of ISO dates. An empty text is open at both ends."""
    parts = parse(texts)
    return first_days(*parts), last_days(*parts)


def year_month_day(days: ArrayLike) -> Parts:
    """Zeros for an open end."""
    numbers = _wide(days)
    known = (numbers > OPEN_START) & (numbers < OPEN_END)
    year, month, day = calendar.year_month_day(numbers)
    return year * known, month * known, day * known


def years(days: ArrayLike) -> np.ndarray:
    """Zero for an open end."""
    return _by_table(lambda each: year_month_day(each)[0], _wide(days))


def iso(days: ArrayLike, precision: ArrayLike = DAY) -> np.ndarray:
    """Days as ISO text, at one precision or each at its own. Empty for an open end or a precision of 0."""
    year, month, day = year_month_day(days)
    wanted = _wide(precision)
    return iso_of(year * (wanted >= YEAR), month * (wanted >= MONTH), day * (wanted >= DAY))


def iso_of(year: ArrayLike, month: ArrayLike = 0, day: ArrayLike = 0) -> np.ndarray:
    """The inverse of `parse`."""
    codes, distinct = pd.factorize(_wide(year) * 10_000 + _wide(month) * 100 + _wide(day))
    dates = (Date(number // 10_000, number // 100 % 100, number % 100) for number in distinct.tolist())
    return np.array([str(date) if date.year else "" for date in dates], object)[codes]


def finest_precision(first: ArrayLike, last: ArrayLike) -> np.ndarray:
    """The precision of each span's `finest_date`; 0 where it has none."""
    (year, month, day), (last_year, last_month, last_day) = year_month_day(first), year_month_day(last)
    same_year = (year == last_year) & (_wide(first) <= _wide(last))
    return precisions(year * same_year, month == last_month, (month == last_month) & (day == last_day))


def without_time_of_day(cells: pa.Array) -> tuple[np.ndarray, list[str]]:
    """Which spelling each cell has, and the distinct spellings, as `cells.read_plain` wants them."""
    cells = pc.utf8_lower(pc.utf8_slice_codeunits(cells, 0, _LONGEST))
    cells = pc.replace_substring_regex(cells, r"[\s\pZ]+", " ")
    # A cell that holds only a time must not become an empty one.
    dated = pc.utf8_trim(pc.replace_substring_regex(cells, TIME_OF_DAY, ""), " ,")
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


def _month_starts(months: np.ndarray) -> np.ndarray:
    """The first days of months, which are counted from January of the year 0."""
    return _by_table(lambda each: calendar.day_number(each // 12, each % 12 + 1, np.ones_like(each)), months)


def _by_table(function: Callable[[np.ndarray], np.ndarray], numbers: np.ndarray) -> np.ndarray:
    """The calendar's divisions are slow, so where the numbers are many, each is worked out once."""
    if not numbers.size or numbers.size <= (width := int(np.ptp(numbers))):
        return function(numbers)
    least = numbers.min()
    return function(least + np.arange(width + 1)).take(numbers - least)


def _wide(numbers: ArrayLike) -> np.ndarray:
    """The tables' int8 and int16 would overflow."""
    return np.asarray(numbers, "int64")
