"""Stretches of time whose boundaries are known to the year, the month or the day, or not at all."""

import itertools
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

from tfwin_kb.time.dates import Date, date_or_none

_DAYS_BEFORE_MONTH = (0, 0, *itertools.accumulate((31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30)))


def day_number(date: Date) -> int:
    """Days on a line that also holds years before the common era. Leap days do not count."""
    day = date.first_day()
    return day.year * 365 + _DAYS_BEFORE_MONTH[day.month] + day.day


def last_day_number(date: Date) -> int:
    return day_number(date.last_day())


@dataclass(frozen=True)
class Span:
    """A term's boundaries, and the first and last dates at which it surely ran and is thought to have run."""

    start: Date | None = None
    end: Date | None = None
    sure_from: Date | None = None
    sure_until: Date | None = None
    until: Date | None = None  # for want of an end

    @classmethod
    def of_term(cls, row: Any) -> Self:
        """From a row of the terms."""
        start, end, latest_start, earliest_end = map(
            date_or_none, (row.start, row.end, row.start_latest, row.end_earliest)
        )
        return cls(start, end, latest_start, earliest_end, Date(row.last_year) if row.last_year else None)

    @cached_property
    def first(self) -> Date | None:
        return self.start or self.sure_from or self.end or self.sure_until

    @cached_property
    def last(self) -> Date | None:
        return self.end or self.until or self.sure_until or self.start or self.sure_from

    @cached_property
    def years(self) -> tuple[int, int]:
        """(0, 0) where it has no date."""
        return (self.first.year, self.last.year) if self.first and self.last else (0, 0)

    @cached_property
    def inner_days(self) -> tuple[int, int]:
        """The days on which it ran, wherever in its year or month each boundary falls. It may have none."""
        first, last = self.sure_from or self.start, self.sure_until or self.end
        return (last_day_number(first), day_number(last)) if first and last else (0, -1)

    @cached_property
    def outer_days(self) -> tuple[int, int]:
        """The days on which it may have run."""
        return (day_number(self.first), last_day_number(self.last)) if self.first and self.last else (0, -1)

    def meets(self, other: "Span", slack_in_days: int = 0) -> bool:
        """Whether the two may have run at one time."""
        if not (self.first and other.first):
            return False
        return shared_days(self.outer_days, other.outer_days) + slack_in_days > 0

    def overlaps(self, other: "Span") -> bool:
        """Whether they share more than a handover, or one lies within the other."""
        if not self.meets(other):
            return False
        assert self.first and self.last and other.first and other.last
        if self.last.compare(other.first) > 0 and other.last.compare(self.first) > 0:
            return True
        return self.first.compare(other.first) == 0 and self.last.compare(other.last) == 0

    def surely_overlaps(self, other: "Span") -> bool:
        """Whether they share more than the day of a handover, however their boundaries are read."""
        return shared_days(self.inner_days, other.inner_days) > 1

    def __str__(self) -> str:
        if self.start and self.end:
            return f"{self.start} to {self.end}"
        return f"from {self.start}" if self.start else f"until {self.end}" if self.end else "without dates"


def shared_days(one: tuple[int, int], other: tuple[int, int]) -> int:
    """For two stretches that do not meet, the days between them, negated."""
    return min(one[1], other[1]) - max(one[0], other[0]) + 1
