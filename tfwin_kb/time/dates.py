"""Dates that are known to the year, the month or the day."""

import re
import time
from functools import lru_cache
from typing import NamedTuple, Self

from tfwin_kb.time import calendar

YEAR, MONTH, DAY = 9, 10, 11  # Wikibase's precision codes
MONTH_NAMES = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
WEEKDAY_NAMES = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")

_ISO = re.compile(r"(-?\d{4})(?:-(\d\d)(?:-(\d\d))?)?", re.ASCII)

# An archive has few different days, and asks the same of each many times.
_remembered = lru_cache(maxsize=1 << 15)


class Date(NamedTuple):
    """A date at its own precision. A month or day of 0 is not known. The year -43 is 44 BCE."""

    year: int
    month: int = 0
    day: int = 0

    @classmethod
    @_remembered
    def from_iso(cls, text: str) -> Self:
        """Read `2006`, `2006-11` or `2006-11-30`. Raises ValueError for anything else."""
        if match := _ISO.fullmatch(text):
            date = cls(*(int(part) for part in match.groups() if part))
            if date.is_in_calendar and str(date) == text:
                return date
        raise ValueError(f"{text!r} is not a date such as 2006, 2006-11 or 2006-11-30")

    @classmethod
    def from_time_value(cls, timestamp: str, precision: int) -> Self:
        """Read Wikibase's pair of an xsd:dateTime and a precision code."""
        year, month, day = timestamp.partition("T")[0].rsplit("-", 2)
        return cls(int(year), int(month), int(day)).at(precision)

    @classmethod
    @_remembered
    def from_day(cls, day: int, precision: int = DAY) -> Self:
        return cls(*calendar.year_month_day(int(day))).at(precision)

    @classmethod
    def from_julian(cls, year: int, month: int = 0, day: int = 0) -> Self:
        """A date of the Julian calendar. As in Wikibase, a year or a month is taken as it is."""
        return cls.from_day(calendar.julian_day_number(year, month, day)) if day else cls(year, month)

    @classmethod
    def today(cls) -> Self:
        return cls(*time.localtime()[:3])

    @property
    @_remembered
    def is_in_calendar(self) -> bool:
        """Whether there is such a date, in a year that four digits can write."""
        if abs(self.year) > 9999 or not 0 <= self.month <= 12:
            return False
        return not self.day or (
            self.month > 0 and 0 < self.day <= calendar.month_length(self.year, self.month)
        )

    @property
    def precision(self) -> int:
        return DAY if self.day else MONTH if self.month else YEAR

    @property
    def timestamp(self) -> str:
        """The xsd:dateTime that Wikibase writes: the first day, even for an end."""
        return f"{self.first_day()}T00:00:00Z"

    @property
    @_remembered
    def first(self) -> int:
        """The number of its first day."""
        return calendar.day_number(*self.first_day())

    @property
    @_remembered
    def last(self) -> int:
        """The number of its last day."""
        return calendar.day_number(*self.last_day())

    @property
    def historical_year(self) -> int:
        """Counted without a year 0, as in Wikibase's JSON and in QuickStatements: -44 is 44 BCE."""
        return self.year - (self.year <= 0)

    @_remembered
    def at(self, precision: int) -> Self:
        """This date, known no more finely than `precision`."""
        return type(self)(self.year, self.month * (precision >= MONTH), self.day * (precision >= DAY))

    def first_day(self) -> Self:
        return type(self)(self.year, self.month or 1, self.day or 1)

    def last_day(self) -> Self:
        month = self.month or 12
        return type(self)(self.year, month, self.day or calendar.month_length(self.year, month))

    @_remembered
    def shifted(self, count: int, unit: int | None = None) -> Self:
        """So many years, months or days later, at the same precision. The default unit is that precision.

        A month after 31 January is the last day of February.
        """
        unit = unit or self.precision
        if unit == DAY:
            return self.from_day(self.first + count, self.precision)
        months = self.year * 12 + (self.month or 1) - 1 + count * (12 if unit == YEAR else 1)
        year, month = months // 12, months % 12 + 1
        return type(self)(year, month, min(self.day, calendar.month_length(year, month))).at(self.precision)

    def to_julian(self) -> tuple[int, int, int]:
        """The inverse of `from_julian`. It is no Date, as the Julian calendar has days that ours lacks."""
        return calendar.julian_year_month_day(self.first) if self.day else (self.year, self.month, 0)

    def compare(self, other: "Date") -> int:
        """-1, 0 or 1, at the coarser of the two precisions: 2006 agrees with 2006-11-30."""
        precision = min(self.precision, other.precision)
        mine, theirs = self.at(precision), other.at(precision)
        return (mine > theirs) - (mine < theirs)

    def in_words(self) -> str:
        """Such as "3 March 2017", "March 2017" or "44 BCE"."""
        year = str(self.year) if self.year > 0 else f"{-self.historical_year} BCE"
        month = MONTH_NAMES[self.month - 1].title() if self.month else ""
        return f"{self.day or ''} {month} {year}".strip()

    @_remembered
    def __str__(self) -> str:
        year = f"{'-' * (self.year < 0)}{abs(self.year):04d}"
        return year + "".join(f"-{part:02d}" for part in (self.month, self.day) if part)


def date_or_none(iso: str) -> Date | None:
    """A table's date, which is empty where it is not known."""
    return Date.from_iso(iso) if iso else None
