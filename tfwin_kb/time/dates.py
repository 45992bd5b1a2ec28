"""Dates that are known to the year, the month or the day."""

import calendar
import re
from typing import NamedTuple, Self

YEAR, MONTH, DAY = 9, 10, 11  # Wikibase's precision codes
MONTH_NAMES = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
WEEKDAY_NAMES = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")

_ISO = re.compile(r"(-?\d{4})(?:-(\d\d)(?:-(\d\d))?)?", re.ASCII)


class Date(NamedTuple):
    """A date at its own precision. A month or day of 0 is not known."""

    year: int
    month: int = 0
    day: int = 0

    @classmethod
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

    @property
    def is_in_calendar(self) -> bool:
        """Whether there is such a date, in a year that four digits can write."""
        if abs(self.year) > 9999 or not 0 <= self.month <= 12:
            return False
        return not self.day or (self.month > 0 and 0 < self.day <= self._month_length())

    @property
    def precision(self) -> int:
        return DAY if self.day else MONTH if self.month else YEAR

    @property
    def timestamp(self) -> str:
        """The xsd:dateTime that Wikibase writes: the first day, even for an end."""
        return f"{self.first_day()}T00:00:00Z"

    def at(self, precision: int) -> Self:
        """This date, known no more finely than `precision`."""
        return type(self)(self.year, self.month * (precision >= MONTH), self.day * (precision >= DAY))

    def first_day(self) -> Self:
        return self._replace(month=self.month or 1, day=self.day or 1)

    def last_day(self) -> Self:
        last_month = self._replace(month=self.month or 12)
        return last_month._replace(day=self.day or last_month._month_length())

    def compare(self, other: "Date") -> int:
        """-1, 0 or 1, at the coarser of the two precisions: 2006 agrees with 2006-11-30."""
        precision = min(self.precision, other.precision)
        mine, theirs = self.at(precision), other.at(precision)
        return (mine > theirs) - (mine < theirs)

    def _month_length(self) -> int:
        return calendar.monthrange(self.year, self.month)[1]

    def __str__(self) -> str:
        year = f"{'-' * (self.year < 0)}{abs(self.year):04d}"
        return year + "".join(f"-{part:02d}" for part in (self.month, self.day) if part)


def date_or_none(iso: str) -> Date | None:
    """A table's date, which is empty where it is not known."""
    return Date.from_iso(iso) if iso else None
