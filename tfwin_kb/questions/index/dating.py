"""From statements' own dates to the days on which their terms may start and end, for all at once."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from tfwin_kb.questions.index import rows
from tfwin_kb.time import calendar
from tfwin_kb.time.calendar import DAYS_IN_YEAR
from tfwin_kb.time.dates import Date
from tfwin_kb.time.spans import OPEN_END, OPEN_START, Span

# A column of dates is an array with these rows. A column of spans has only the first two.
_FIRST, _LAST, _YEAR, _MONTH, _DAY = range(5)
_UNKNOWN = (OPEN_START, OPEN_END, 0, 0, 0)


class Times(NamedTuple):
    flags: np.ndarray
    years: np.ndarray
    spans: list[np.ndarray]  # seen, start, end, likely start and likely end
    # The start, the end and the sure span, as a query sees them; masked if not known.
    stated: list[np.ndarray]


def own_times(statements: pd.DataFrame, is_guessed: np.ndarray) -> Times:
    columns = _parsed(statements[list(rows.DATES)])
    begun, ended, start_earliest, start_latest, end_earliest, end_latest, held_from, held_until = columns
    has_start, has_end = _is_known(begun), _is_known(ended)
    start, likely_start = _edge(begun, start_earliest, _first_known(start_latest, held_from))
    end, likely_end = _edge(ended, _first_known(end_earliest, held_until), end_latest)
    start = np.where(has_start & ~is_guessed & ~_is_known(start_earliest), likely_start, start)
    end = np.where(has_end & ~is_guessed & ~_is_known(end_latest), likely_end, end)
    since = _first_known(begun, held_from, start_latest, end_earliest, ended)
    until = _first_known(ended, held_until, end_earliest, since)
    is_dated = _is_known(since)
    seen = np.where(is_dated, [since[_FIRST], until[_LAST]], [[OPEN_START], [OPEN_END]])
    start[_LAST] = np.min([start[_LAST], end[_LAST], seen[_LAST]], axis=0)
    end[_FIRST] = np.max([end[_FIRST], start[_FIRST], seen[_FIRST]], axis=0)

    def estimate(column: str, choose: np.ufunc, date: np.ndarray) -> np.ndarray:
        given = statements[column].to_numpy("int64")
        year = choose(np.where(given == 0, date[_YEAR], given), date[_YEAR])
        return np.array([_new_year(year), _new_year(year + 1) - 1])

    likely_start = np.where(
        has_start, likely_start, _within(estimate("first_year", np.minimum, since), start)
    )
    likely_end = np.where(has_end, likely_end, _within(estimate("last_year", np.maximum, until), end))
    flags = rows.DATED | rows.HAS_START * has_start | (rows.HAS_END | rows.ENDED) * has_end
    days = (begun[_FIRST], ended[_FIRST], held_from[_FIRST], held_until[_LAST])
    return Times(
        flags * is_dated,
        _years_between(since, until) * is_dated,
        [seen, start, end, np.where(is_dated, likely_start, start), np.where(is_dated, likely_end, end)],
        [np.ma.masked_where(abs(each) == OPEN_END, each) for each in days],
    )


def _parsed(texts: pd.DataFrame) -> list[np.ndarray]:
    codes, distinct = pd.factorize(pd.concat([texts[name] for name in texts]))

    def parts(text: str) -> tuple[int, ...]:
        return (*Span.of(date := Date.from_iso(text)), *date) if text else _UNKNOWN

    dates = np.array(list(map(parts, distinct.tolist())), "int64").reshape(-1, len(_UNKNOWN))
    return [dates.T.take(each, axis=1) for each in np.split(codes, len(texts.columns))]


def _is_known(dates: np.ndarray) -> np.ndarray:
    return dates[_FIRST] > OPEN_START


def _first_known(dates: np.ndarray, *others: np.ndarray) -> np.ndarray:
    return np.where(_is_known(dates), dates, _first_known(*others)) if others else dates


def _edge(stated: np.ndarray, earliest: np.ndarray, latest: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The days on which it may fall, and likely does. Limits may be finer than the date, or wider."""
    limits = np.array([_first_known(earliest, stated)[_FIRST], _first_known(latest, stated)[_LAST]])
    return limits, _within(stated[:_YEAR], limits)


def _within(estimates: np.ndarray, limits: np.ndarray) -> np.ndarray:
    """The part of each estimate that lies between its limits or, if none does, the nearer limit."""
    return np.clip(estimates, *limits)


def _new_year(years: np.ndarray) -> np.ndarray:
    return calendar.day_number(years, np.ones_like(years), np.ones_like(years))


def _years_between(since: np.ndarray, until: np.ndarray) -> np.ndarray:
    """At the coarser of the two precisions, and whole on an anniversary."""
    is_shared = (since[_MONTH:] > 0) & (until[_MONTH:] > 0)
    (month, day), (last_month, last_day) = (np.where(is_shared, each[_MONTH:], 1) for each in (since, until))
    is_short = (last_month < month) | ((last_month == month) & (last_day < day))
    whole = until[_YEAR] - since[_YEAR] - is_short
    anniversary = calendar.day_number(since[_YEAR] + whole, month, day)
    rest = calendar.day_number(until[_YEAR], last_month, last_day) - anniversary
    return np.maximum(whole + rest / DAYS_IN_YEAR, 0)
