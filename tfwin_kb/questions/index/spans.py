"""What the terms of an office, or of a holder, tell of each other's times."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import groupby, pairwise
from operator import attrgetter

from tfwin_kb.mapping import INVARIANTS_BY_SIDE, ONE_VALUE_AT_A_TIME, Attribute
from tfwin_kb.questions.index import rows
from tfwin_kb.questions.index.rows import grouped
from tfwin_kb.questions.meaning import ENTITY, VALUE
from tfwin_kb.time.calendar import DAYS_IN_YEAR
from tfwin_kb.time.dates import Date
from tfwin_kb.time.spans import OPEN_END, OPEN_START, Span

_YEAR = round(DAYS_IN_YEAR)
_LONGEST_CAREER = 50 * _YEAR


@dataclass(slots=True)
class Placed:
    """A statement on its way into the index."""

    statement: int
    attribute: str
    entity: int
    value: int
    replaces: int | None
    flags: int
    end_cause: str
    years: float
    turn: int
    seen: Span  # from the first date in it to the last
    start: Span
    end: Span
    likely_start: Span
    likely_end: Span
    is_copy: bool = False  # of a marriage that the graph states from both sides
    presumed_until: int = OPEN_START


def place(terms: list[Placed], attributes: Mapping[str, Attribute]) -> None:
    """Narrow each term's times, and put those of an office in order."""
    dated = [term for term in terms if term.flags & rows.DATED and not term.is_copy]
    _presume(dated, attributes)
    for (name, _), line in grouped(dated, attrgetter("attribute", ENTITY)).items():
        if len(line) == 1:
            continue
        _mark_repeats(line)
        if attributes[name].is_exclusive or not attributes[name].invariants:
            _order(line)
            for earlier, later in pairwise(line):
                _join(earlier, later)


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
            if len(group) == 1:
                continue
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
        later.likely_start = Span(*(max(day, after.first) for day in later.likely_start))
        if earlier.flags & rows.ENDED:
            later.start &= after
    if not earlier.flags & rows.HAS_END:
        earlier.likely_end = Span(*(min(day, before.last) for day in earlier.likely_end))
        if earlier.flags & rows.ENDED:
            earlier.end &= before
