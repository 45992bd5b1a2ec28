"""From a statement's dates, and from its neighbours, to the days on which its term may start and end."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from itertools import groupby, pairwise
from operator import attrgetter
from typing import NamedTuple

from tfwin_kb.mapping import INVARIANTS_BY_SIDE, ONE_VALUE_AT_A_TIME, Attribute
from tfwin_kb.questions.index import rows
from tfwin_kb.questions.index.rows import grouped
from tfwin_kb.questions.meaning import ENTITY, VALUE
from tfwin_kb.time.calendar import DAYS_IN_YEAR
from tfwin_kb.time.dates import Date
from tfwin_kb.time.spans import OPEN_END, OPEN_START, Span

_YEAR = round(DAYS_IN_YEAR)
_LONGEST_CAREER = 50 * _YEAR


class Dates(NamedTuple):
    start: Date | None
    end: Date | None
    start_earliest: Date | None
    start_latest: Date | None
    end_earliest: Date | None
    end_latest: Date | None
    held_from: Date | None
    held_until: Date | None
    first_year: int
    last_year: int


@dataclass(slots=True)
class Placed:
    """A statement on its way into the index."""

    statement: str
    attribute: str
    entity: int
    value: int
    dates: Dates
    flags: int
    end_cause: str = ""
    replaces: int | None = None
    is_copy: bool = False  # of a marriage that the graph states from both sides
    turn: int = OPEN_END
    presumed_until: int = OPEN_START
    years: float = field(init=False)
    seen: Span = field(init=False)  # from the first date in it to the last
    start: Span = field(init=False)
    end: Span = field(init=False)
    likely_start: Span = field(init=False)
    likely_end: Span = field(init=False)


def place(terms: list[Placed], attributes: Mapping[str, Attribute]) -> None:
    """Fill in each term's times."""
    own_times = cache(_own_times)
    for term in terms:
        flags, term.years, term.seen, *spans = own_times(term.dates, bool(term.flags & rows.GUESSED))
        term.start, term.end, term.likely_start, term.likely_end = spans
        term.flags |= flags
        term.turn = term.seen.first if flags & rows.DATED else OPEN_END
    dated = [term for term in terms if term.flags & rows.DATED and not term.is_copy]
    _presume(dated, attributes)
    for (name, _), line in grouped(dated, attrgetter("attribute", ENTITY)).items():
        _mark_repeats(line)
        if attributes[name].is_exclusive or not attributes[name].invariants:
            _order(line)
            for earlier, later in pairwise(line):
                _join(earlier, later)


def years_between(start: Date, end: Date) -> float:
    """At the coarser of the two precisions, and whole on an anniversary."""
    start, end = start.at(end.precision), end.at(start.precision)
    whole = end.year - start.year - ((end.month, end.day) < (start.month, start.day))
    anniversary = Date(start.year + whole, start.month).first + max(start.day - 1, 0)
    return max(whole + (end.first - anniversary) / DAYS_IN_YEAR, 0)


def _own_times(dates: Dates, is_guessed: bool) -> tuple[int, float, Span, Span, Span, Span, Span]:
    start, likely_start = _edge(dates.start, dates.start_earliest, dates.start_latest or dates.held_from)
    end, likely_end = _edge(dates.end, dates.end_earliest or dates.held_until, dates.end_latest)
    if dates.start and not is_guessed and not dates.start_earliest:
        start = likely_start
    if dates.end and not is_guessed and not dates.end_latest:
        end = likely_end
    start, end = start & Span(last=end.last), end & Span(first=start.first)
    since = dates.start or dates.held_from or dates.start_latest or dates.end_earliest or dates.end
    until = dates.end or dates.held_until or dates.end_earliest or since
    if not (since and until):
        return 0, 0, Span(), start, end, start, end
    seen = Span.between(since, until)
    start, end = start & Span(last=seen.last), end & Span(first=seen.first)
    if not dates.start:
        likely_start = _within(Span.of(Date(min(dates.first_year or since.year, since.year))), start)
    if not dates.end:
        likely_end = _within(Span.of(Date(max(dates.last_year or until.year, until.year))), end)
    flags = rows.DATED | rows.HAS_START * bool(dates.start) | (rows.HAS_END | rows.ENDED) * bool(dates.end)
    return flags, years_between(since, until), seen, start, end, likely_start, likely_end


def _edge(stated: Date | None, earliest: Date | None, latest: Date | None) -> tuple[Span, Span]:
    """The days on which it may fall, and likely does. Limits may be finer than the date, or wider."""
    limits = Span.between(earliest or stated, latest or stated)
    return limits, _within(Span.of(stated), limits)


def _within(estimate: Span, limits: Span) -> Span:
    """The part of an estimate that lies between the limits or, if none does, the nearer limit."""
    first, last = (min(max(day, limits.first), limits.last) for day in estimate)
    return Span(first, last)


def _presume(terms: list[Placed], attributes: Mapping[str, Attribute]) -> None:
    """An imported term with no end runs until another takes its place, or for a career.

    An inferred one has its estimate. If it was still seen as the documents stopped, it gets a year more.
    """
    last_seen = max((term.seen.last for term in terms if term.flags & rows.INFERRED), default=OPEN_END)
    is_person = {name: attribute.value_type.is_person for name, attribute in attributes.items()}
    for term in terms:
        if term.flags & rows.ENDED:
            continue
        if not term.flags & rows.INFERRED:
            term.presumed_until = term.start.last + _LONGEST_CAREER if is_person[term.attribute] else OPEN_END
        elif term.seen.last > last_seen - _YEAR:
            term.presumed_until = term.seen.last + _YEAR
        term.presumed_until = min(term.presumed_until, term.end.last)
    for side in (ENTITY, VALUE):
        at_a_time = INVARIANTS_BY_SIDE[side][1]
        limited = {
            n for n, each in attributes.items() if at_a_time in (each.invariants or [ONE_VALUE_AT_A_TIME])
        }
        own = (term for term in terms if term.attribute in limited)
        for group in grouped(own, attrgetter("attribute", side)).values():
            following = OPEN_END
            for turn, alike in groupby(sorted(group, key=lambda term: -term.turn), lambda term: term.turn):
                for term in alike:
                    term.presumed_until = min(term.presumed_until, following)
                following = turn


def _mark_repeats(line: list[Placed]) -> None:
    reach: dict[int, int] = {}
    for term in sorted(line, key=lambda term: (term.seen.first, -term.seen.last)):
        # Two terms may share a year, and so seem to lie one within the other.
        is_clear = term.start.last <= term.end.first
        if is_clear and term.seen.last <= reach.get(term.value, OPEN_START):
            term.flags |= rows.REPEAT
        reach[term.value] = max(term.seen.last, reach.get(term.value, OPEN_START))


def _order(line: list[Placed]) -> None:
    """Of successive terms that start in one year, on days that are not known, the first to end came first."""

    def key(term: Placed) -> tuple[int, int]:
        is_open = not term.flags & (rows.ENDED | rows.INFERRED)
        return OPEN_END if is_open else Date.from_day(term.seen.last).year, term.seen.middle

    line.sort(key=lambda term: (term.turn, term.statement))
    place = 0
    while place < len(line):
        first, reach, place = place, line[place].likely_start.last, place + 1
        while place < len(line) and line[place].turn <= reach:
            place += 1
        if place - first > 1:
            turn = line[first].turn
            line[first:place] = sorted(line[first:place], key=key)
            for number, (_, alike) in enumerate(groupby(line[first:place], key)):
                for term in alike:
                    term.turn = turn + number


def _join(earlier: Placed, later: Placed) -> None:
    """What two successive terms of an office tell of each other."""
    if earlier.value == later.value:
        if later.seen.first - earlier.seen.last <= _YEAR:
            earlier.flags |= rows.CONTINUED
            later.flags |= rows.CONTINUES
        return
    if later.replaces == earlier.value:
        later.flags |= rows.FOLLOWS
    if earlier.end.first > later.start.last:
        return  # they overlap
    before, after = Span(last=later.start.last), Span(first=earlier.end.first)
    if not later.flags & rows.HAS_START:
        later.likely_start = _within(later.likely_start, after)
        if earlier.flags & rows.ENDED:
            later.start &= after
    if not earlier.flags & rows.HAS_END:
        earlier.likely_end = _within(earlier.likely_end, before)
        if earlier.flags & rows.ENDED:
            earlier.end &= before
