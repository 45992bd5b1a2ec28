"""What is known of when a term or a mandate began and ended."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

from tfwin_kb.time.dates import Date, date_or_none
from tfwin_kb.time.spans import EMPTY, Span


@dataclass(frozen=True)
class Boundary:
    """A start or an end: its date, its limits, both or neither."""

    date: Date | None = None
    earliest: Date | None = None
    latest: Date | None = None
    # Where Wikidata keeps the date in the Julian calendar: the date as written there, and so in most books.
    julian: Date | None = None

    def __bool__(self) -> bool:
        return bool(self.date or self.earliest or self.latest)

    @cached_property
    def days(self) -> Span:
        """Those on which it may fall."""
        limits = Span.between(self.earliest, self.latest)
        if not self.date:
            return limits
        stated = Span.of(self.date) | Span.of(self.julian) if self.julian else Span.of(self.date)
        return stated & limits if stated.overlaps(limits) else stated

    def __str__(self) -> str:
        if self.date or not (self.earliest and self.latest):
            return str(self.date or "")
        return f"between {self.earliest} and {self.latest}"


@dataclass(frozen=True)
class Boundaries:
    start: Boundary = Boundary()
    end: Boundary = Boundary()
    ended: bool = False  # it is over, whether or not the end has a date
    # How far a mandate may reach on a side without a date. A term of ours claims only its sure span.
    since: Date | None = None
    until: Date | None = None

    @classmethod
    def of_term(cls, term: Any) -> Self:
        """From a row of the terms. Estimates are no part of what it states, so they are left out."""
        started_by = filter(None, map(date_or_none, (term.start_latest, term.held_from)))
        ran_until = filter(None, map(date_or_none, (term.end_earliest, term.held_until)))
        return cls(
            Boundary(
                date_or_none(term.start),
                date_or_none(term.start_earliest),
                min(started_by, key=lambda date: date.last, default=None),
            ),
            Boundary(
                date_or_none(term.end),
                max(ran_until, key=lambda date: date.first, default=None),
                date_or_none(term.end_latest),
            ),
            ended=bool(term.ended or term.end),
        )

    @cached_property
    def first(self) -> Date | None:
        """None where it has no time at all."""
        return self.start.date or self.since or self.start.latest or self.end.date or self.end.earliest

    @cached_property
    def last(self) -> Date | None:
        return self.first and (self.end.date or self.until or self.end.earliest or self.first)

    @cached_property
    def years(self) -> tuple[int, int]:
        """(0, 0) where it has no time."""
        return (self.first.year, self.last.year) if self.first and self.last else (0, 0)

    @cached_property
    def reach(self) -> Span:
        """The days on which it may have run."""
        return Span.between(self.first, self.last) if self.first else EMPTY

    @cached_property
    def sure(self) -> Span:
        """The days on which it ran, wherever each boundary falls.

        It is empty for a term within one year. Its two ends, swapped, then hold at least one day of the term.
        """
        starts, ends = self.start.days, self.end.days
        return Span(min(starts.last, ends.last), max(starts.first, ends.first))

    def meets(self, other: "Boundaries", slack_in_days: int = 0) -> bool:
        """Whether the two may have run at one time."""
        return bool(self.first and other.first) and self.reach.widened(slack_in_days).overlaps(other.reach)

    def overlaps(self, other: "Boundaries") -> bool:
        """Whether they share more than a handover, or one lies within the other."""
        if not self.meets(other):
            return False
        assert self.first and self.last and other.first and other.last
        if self.last.compare(other.first) > 0 and other.last.compare(self.first) > 0:
            return True
        return self.first.compare(other.first) == 0 and self.last.compare(other.last) == 0

    def __str__(self) -> str:
        start, end = str(self.start), str(self.end)
        if start and end:
            return f"{start} to {end}"
        if start or end:
            return f"from {start}" if start else f"until {end}"
        return f"in {self.first}" if self.first else "without dates"
