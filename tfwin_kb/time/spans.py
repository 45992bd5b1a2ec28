"""Intervals of days."""

import math
from collections.abc import Iterable
from typing import NamedTuple, Self

from tfwin_kb.time.dates import DAY, MONTH, YEAR, Date

# Open ends are days too, far outside any calendar, so that min, max and sorting need no special case.
OPEN_START, OPEN_END = -(2**30), 2**30


class Span(NamedTuple):
    """The days from `first` to `last`, both included. Spans sort by their first day, then their last."""

    first: int = OPEN_START
    last: int = OPEN_END

    @classmethod
    def of(cls, date: Date | str | None) -> Self:
        """The days of a year, a month or a day. A date that is not known may be any day."""
        return cls.between(date, date)

    @classmethod
    def between(cls, start: Date | str | None, end: Date | str | None) -> Self:
        """From the first day of `start` to the last of `end`: all days on which such a term may have run."""
        return cls(_date(start).first if start else OPEN_START, _date(end).last if end else OPEN_END)

    @classmethod
    def inside(cls, start: Date | str | None, end: Date | str | None) -> Self:
        """From the last day of `start` to the first of `end`: the days on which such a term surely ran."""
        return cls(_date(start).last if start else OPEN_START, _date(end).first if end else OPEN_END)

    @property
    def is_empty(self) -> bool:
        return self.last < self.first

    @property
    def has_start(self) -> bool:
        return self.first > OPEN_START

    @property
    def has_end(self) -> bool:
        return self.last < OPEN_END

    @property
    def length(self) -> float:
        """In days; infinite where an end is open."""
        return max(self.last - self.first + 1, 0) if self.has_start and self.has_end else math.inf

    @property
    def middle(self) -> int:
        return (self.first + self.last) // 2

    def shared_days(self, other: "Span") -> int:
        """For two spans that do not meet, the days between them, negated."""
        return min(self.last, other.last) - max(self.first, other.first) + 1

    def overlaps(self, other: "Span") -> bool:
        return self.shared_days(other) > 0

    def contains(self, other: "Span | Date | int") -> bool:
        first, last = (other.first, other.last) if isinstance(other, Span | Date) else (other, other)
        return self.first <= first and last <= self.last

    def before(self, other: "Span") -> bool:
        """Whether it is over before the other's first day."""
        return self.last < other.first

    def after(self, other: "Span") -> bool:
        return other.before(self)

    def widened(self, days: int) -> Self:
        """With so many more days at each end that is not open."""
        return type(self)(self.first - days * self.has_start, self.last + days * self.has_end)

    def dates(self, precision: int = DAY) -> tuple[Date | None, Date | None]:
        """Its first and last dates; None for an open end."""
        return (
            Date.from_day(self.first, precision) if self.has_start else None,
            Date.from_day(self.last, precision) if self.has_end else None,
        )

    def finest_date(self) -> Date | None:
        """The one day, month or year that holds it all, if there is one."""
        first, last = self.dates()
        if first and last and not self.is_empty:
            for precision in (DAY, MONTH, YEAR):
                if first.at(precision) == last.at(precision):
                    return first.at(precision)
        return None

    def __and__(self, other: "Span") -> Self:
        """The days that both have."""
        return type(self)(max(self.first, other.first), min(self.last, other.last))

    def __or__(self, other: "Span") -> "Span":
        """The shortest span that holds both."""
        if self.is_empty or other.is_empty:
            return other if self.is_empty else self
        return Span(min(self.first, other.first), max(self.last, other.last))

    def __str__(self) -> str:
        return "never" if self.is_empty else "/".join(str(date or "..") for date in self.dates())


EMPTY = Span(OPEN_END, OPEN_START)


def merged(spans: Iterable[Span]) -> list[Span]:
    """The same days as few spans as can be, in order."""
    joined: list[Span] = []
    for span in sorted(each for each in spans if not each.is_empty):
        if joined and joined[-1].shared_days(span) >= 0:
            joined[-1] |= span
        else:
            joined.append(span)
    return joined


def _date(date: Date | str) -> Date:
    return Date.from_iso(date) if isinstance(date, str) else date
