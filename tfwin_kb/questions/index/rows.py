"""A term as questions compute with it, and how surely two stretches of time meet.

Neither end of a term need be known. So each is a span of the days on which it may fall, twice over: as far
as the graph's limits allow, and by its best estimate.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from enum import IntEnum
from operator import attrgetter
from struct import Struct
from typing import NamedTuple, TypeVar

from tfwin_kb.questions.meaning import HELD, START, TERM, Timing
from tfwin_kb.rdf.vocabulary import QUALIFIERS, SURE_SPAN
from tfwin_kb.time.calendar import DAYS_IN_YEAR
from tfwin_kb.time.dates import YEAR, Date
from tfwin_kb.time.spans import Span

_Each = TypeVar("_Each")
_Key = TypeVar("_Key", bound=Hashable)

# The bits of TermRow.flags. They are plain numbers because whole-graph questions test them for every term.
DATED = 1  # it has some time
HAS_START, HAS_END = 2, 4  # stated
ENDED = 8
INFERRED = 16  # from documents or observations, not from a table of terms
GUESSED = 32  # its start and end are estimates, though they stand as dates
DOUBTFUL = 64  # of low confidence, or contradicted by Wikidata
ACTING = 128
REPEAT = 256  # it lies within another term of its pair, as one mandate may within a whole tenure
CONTINUES, CONTINUED = 512, 1024  # the same value has the term just before it, or just after it
FOLLOWS = 2048  # the graph says that it replaced the term just before it

# A statement's dates and estimated years, in the order in which the index keeps them.
DATES = (*QUALIFIERS, *SURE_SPAN)
YEARS = ("first_year", "last_year")

# An estimate of a start or an end is probable only between limits that are this near each other.
_NARROW = 2 * DAYS_IN_YEAR


class Degree(IntEnum):
    """How well a term is known to fit."""

    IMPOSSIBLE = 0
    POSSIBLE = 1  # nothing rules it out, and nothing speaks for it
    PERHAPS = 2  # it fits as far as its dates go, but they are too coarse to tell
    PROBABLE = 3
    SURE = 4

    @property
    def certainty(self) -> str:
        return {Degree.SURE: "sure", Degree.PROBABLE: "probable"}.get(self, "unknown")


class Extent(NamedTuple):
    """A stretch of time whose start and end each lie somewhere in a span."""

    start: Span
    end: Span

    @property
    def widest(self) -> Span:
        return Span(self.start.first, self.end.last)

    @property
    def narrowest(self) -> Span:
        return Span(self.start.last, self.end.first)

    def surely_meets(self, other: "Extent") -> bool:
        return self.start.last <= other.end.first and other.start.last <= self.end.first

    def may_meet(self, other: "Extent") -> bool:
        return self.start.first <= other.end.last and other.start.first <= self.end.last


class Dating(NamedTuple):
    known: Extent
    likely: Extent | None

    @classmethod
    def of(cls, timing: Timing) -> "Dating":
        """A question's time. To hold throughout it, a term must reach its end and start by its beginning."""
        first, last = Span.between(timing.first, timing.last)
        if timing.preposition == "throughout":
            last, first = Span.inside(timing.first, timing.last)
        exact = Extent(Span(first, first), Span(last, last))
        return cls(exact, exact)

    def meets(self, other: "Dating") -> Degree:
        if self.known.surely_meets(other.known):
            return Degree.SURE
        if self.likely and other.likely and self.likely.may_meet(other.likely):
            return Degree.PROBABLE if self.likely.surely_meets(other.likely) else Degree.PERHAPS
        return Degree.POSSIBLE if self.known.may_meet(other.known) else Degree.IMPOSSIBLE

    def precedes(self, other: "Dating") -> Degree:
        """Whether it starts before the other does."""
        if self.known.start.before(other.known.start):
            return Degree.SURE
        if self.likely and other.likely and self.likely.start.before(other.likely.start):
            return Degree.PROBABLE
        return Degree.POSSIBLE if self.known.start.first < other.known.start.last else Degree.IMPOSSIBLE

    def whole_years(self) -> "Dating":
        def widened(extent: Extent) -> Extent:
            if not (extent.start.has_start and extent.end.has_end):
                return extent
            start, end = ([Date.from_day(day, YEAR) for day in span] for span in extent)
            return Extent(Span(start[0].first, start[1].first), Span(end[0].last, end[1].last))

        return Dating(widened(self.known), self.likely and widened(self.likely))


class TermRow(NamedTuple):
    """All times are day numbers. Entity and value are the numbers of items."""

    attribute: str
    end_cause: str
    id: int
    entity: int
    value: int
    flags: int
    turn: int  # sorts terms in the order in which they began; equal where that cannot be told
    years: float  # its length, or the least that it can be
    earliest_start: int
    latest_start: int
    earliest_end: int
    latest_end: int
    likely_start_from: int
    likely_start_to: int
    likely_end_from: int
    likely_end_to: int
    presumed_until: int  # how far a term with no end may be taken to run, the present aside

    @property
    def known(self) -> Extent:
        return Extent(Span(self.earliest_start, self.latest_start), Span(self.earliest_end, self.latest_end))

    @property
    def likely(self) -> Extent:
        start = Span(self.likely_start_from, self.likely_start_to)
        return Extent(start, Span(self.likely_end_from, self.likely_end_to))

    def dating(self, edge: str, horizon: int) -> Dating:
        """The time of the term, or of its start or end. Nothing is presumed past the day `horizon`."""
        known, likely = self.known, self.likely
        if edge == HELD:
            until = min(self.presumed_until, horizon)
            if until > self.likely_end_from:
                likely = Extent(likely.start, Span(until, max(until, self.likely_end_to)))
            return Dating(known, likely if self.flags & DATED else None)
        side = 0 if edge == START else 1
        is_dated = self.flags & (HAS_START, HAS_END)[side] or known[side].length <= _NARROW
        return Dating(
            Extent(known[side], known[side]), Extent(likely[side], likely[side]) if is_dated else None
        )


# All of a TermRow but its two texts. One cell of the index is fetched far sooner than fifteen.
NUMBERS = Struct("<5i d 9i")


class Match(NamedTuple):
    row: TermRow
    degree: Degree = Degree.SURE
    is_boundary: bool = False  # it meets the time only where it starts or ends
    is_presumed: bool = False  # it meets the time only if it ran on past all that the graph says
    anchors: tuple[TermRow, ...] = ()  # for each relation, the term that it counts from

    def at_most(self, degree: Degree) -> "Match":
        return self if self.degree <= degree else self._replace(degree=degree)

    @property
    def overall(self) -> Degree:
        """Its degree, given how far the terms themselves can be trusted."""
        flags = self.row.flags
        for anchor in self.anchors:
            flags |= anchor.flags
        return min(self.degree, Degree.PROBABLE) if flags & DOUBTFUL else self.degree


def grouped(items: Iterable[_Each], key: Callable[[_Each], _Key]) -> dict[_Key, list[_Each]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return groups


def parts_of(parts: Iterable[str]) -> Callable[[TermRow], Hashable]:
    """A key by which terms that share these parts fall together."""
    names = ["id" if part == TERM else part for part in parts]
    return attrgetter(*names) if names else lambda _: None
