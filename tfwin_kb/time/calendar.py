"""The calendar. A day is a number, counted from 1970-01-01.

Dates are Gregorian even before 1582, and years are numbered as ISO 8601 and RDF number them: 0 is 1 BCE.
The arithmetic has no branches, so that it serves whole numbers and numpy's int64 columns alike. It counts
years from March, which puts the leap day last.
"""

from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    import numpy as np

Whole = TypeVar("Whole", int, "np.ndarray")

DAYS_IN_YEAR = 365.2425
_DAYS_IN_4_YEARS, _DAYS_IN_400_YEARS = 1461, 146_097
# From 1 March of the year 0 to 1970-01-01, in each calendar.
_GREGORIAN_OFFSET, _JULIAN_OFFSET = 719_468, 719_470


def day_number(year: Whole, month: Whole, day: Whole) -> Whole:
    years = year - (month < 3)
    leap_days = years // 4 - years // 100 + years // 400
    return 365 * years + leap_days + _days_since_march(month, day) - _GREGORIAN_OFFSET


def year_month_day(day: Whole) -> tuple[Whole, Whole, Whole]:
    days = day + _GREGORIAN_OFFSET
    centuries = (4 * days + 3) // _DAYS_IN_400_YEARS
    year, month, day_of_month = _with_regular_leap_years(days - _DAYS_IN_400_YEARS * centuries // 4)
    return 100 * centuries + year, month, day_of_month


def julian_day_number(year: Whole, month: Whole, day: Whole) -> Whole:
    """The day that the Julian calendar writes so. It is still counted from 1970-01-01."""
    years = year - (month < 3)
    return 365 * years + years // 4 + _days_since_march(month, day) - _JULIAN_OFFSET


def julian_year_month_day(day: Whole) -> tuple[Whole, Whole, Whole]:
    return _with_regular_leap_years(day + _JULIAN_OFFSET)


def month_length(year: Whole, month: Whole) -> Whole:
    return day_number(year + month // 12, month % 12 + 1, month) - day_number(year, month, month)


def weekday(day: Whole) -> Whole:
    """0 for Monday, 6 for Sunday."""
    return (day + 3) % 7


def _days_since_march(month: Whole, day: Whole) -> Whole:
    # From March on, every five months have 153 days.
    return (153 * ((month + 9) % 12) + 2) // 5 + day - 1


def _with_regular_leap_years(days: Whole) -> tuple[Whole, Whole, Whole]:
    """The date so many days after 1 March of the year 0, if every fourth year has a leap day."""
    years = (4 * days + 3) // _DAYS_IN_4_YEARS
    in_year = days - _DAYS_IN_4_YEARS * years // 4
    months = (5 * in_year + 2) // 153
    return years + (months >= 10), (months + 2) % 12 + 1, in_year - (153 * months + 2) // 5 + 1
