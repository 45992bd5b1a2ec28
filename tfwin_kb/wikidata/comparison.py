"""The verdict on one term, given Wikidata's mandates for its entity."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from enum import IntEnum
from typing import NamedTuple

from tfwin_kb.english.grammar import abridged, joined
from tfwin_kb.scoring.judging import SLACK_DAYS
from tfwin_kb.time.calendar import DAYS_IN_YEAR
from tfwin_kb.time.dates import Date
from tfwin_kb.time.spans import Span, merged
from tfwin_kb.wikidata.boundaries import Boundaries, Boundary
from tfwin_kb.wikidata.items import Item
from tfwin_kb.wikidata.mandates import Mandate, Reading, as_one, consecutive
from tfwin_kb.wikidata.tables import CONFIRMED, CONTRADICTED, DATES_DIFFER, HANDOVER, NEW, UNCLEAR, UNDATED

_LISTED_MANDATES = 3
_LONGEST_YEAR = math.ceil(DAYS_IN_YEAR)


class _Distance(IntEnum):
    """How far two boundaries lie apart."""

    SAME = 0
    WITHIN_A_YEAR = 1
    FURTHER = 2

    @classmethod
    def of(cls, days: int, slack: int = 0) -> "_Distance":
        return cls.SAME if days <= slack else cls.WITHIN_A_YEAR if days <= _LONGEST_YEAR else cls.FURTHER


_BY_DISTANCE = {_Distance.SAME: CONFIRMED, _Distance.WITHIN_A_YEAR: HANDOVER, _Distance.FURTHER: DATES_DIFFER}


class Verdict(NamedTuple):
    name: str
    note: str
    doubt: str = ""  # one of tables.DOUBTS, where no edit may rest on this verdict

    def adding(self, remark: str, doubt: str = "") -> "Verdict":
        return Verdict(self.name, f"{self.note}; {remark}", self.doubt or doubt)


def compare(
    ours: Boundaries, value: str, mandates: Sequence[Mandate], items: Mapping[str, Item], exclusive: bool
) -> Verdict:
    """`exclusive`: nobody else can hold the entity's office during this term."""
    own = [each for each in mandates if each.value == value]
    others = [each for each in mandates if exclusive and each.value != value]
    if own and not ours.first:
        return _without_time(ours, own)
    if matched := closest(ours, own):
        return matched
    near = [each for each in own if ours.meets(each.dates, _LONGEST_YEAR)]
    if rivals := rivals_then(ours, others):
        verdict = Verdict(CONTRADICTED, f"Wikidata has {describe(rivals, items)}")
        return verdict.adding(f"it has this holder {near[0].dates}") if near else verdict
    for each in near:
        if ours.meets(each.dates) and not any(_distances(ours, _whole(each))):
            note = f"Wikidata has this holder {each.dates}, which says too little of our dates"
            return Verdict(NEW, note, UNCLEAR)
    if near:
        return Verdict(DATES_DIFFER, f"Wikidata has {near[0].dates}")
    if any(not each.dates.first for each in own):
        return Verdict(NEW, "Wikidata has this holder, but without dates")
    if own:
        verdict = Verdict(NEW, f"Wikidata has this holder only {_listed([str(each.dates) for each in own])}")
        # A mandate without a start may have begun long before, and so be this very term.
        if any(not each.dates.start and ours.reach.before(each.dates.reach) for each in own):
            verdict = verdict.adding("it does not know the start", UNCLEAR)
    else:
        verdict = Verdict(NEW, "Wikidata does not have this holder")
    unsure = [each for each in others if ours.overlaps(each.dates)]
    return verdict.adding(f"it has {describe(unsure, items)}, which may leave room") if unsure else verdict


def rivals_then(ours: Boundaries, others: Sequence[Mandate]) -> list[Mandate]:
    """The mandates that leave no room for our term. An acting one may be a mere stand-in's."""
    taken = [(_sure_days(each, ours), each) for each in others if ours.meets(each.dates) and not each.acting]
    if not ours.sure.is_empty:
        # The first and the last day of a mandate are shared with its neighbours.
        return [
            each
            for days, each in taken
            if ours.sure.overlaps(days.widened(-1))
            or ours.sure.widened(-1).contains(Span.of(each.dates.first))
        ]
    # Our term may have been a short one, anywhere in these days. Only if all are taken is there no room.
    somewhere = Span(ours.sure.last, ours.sure.first)
    if any(days.contains(somewhere) for days in merged(days for days, _ in taken)):
        return [each for days, each in taken if days.overlaps(somewhere)]
    return []


def describe(mandates: Sequence[Mandate], items: Mapping[str, Item]) -> str:
    return _listed([f"{items[each.value]}{' acting' * each.acting} {each.dates}" for each in mandates])


def closest(ours: Boundaries, own: Sequence[Mandate]) -> Verdict | None:
    """Compare with each stretch of the value's consecutive mandates. None where they tell nothing of ours."""
    best = None
    for readings in _stretches(own):
        theirs = as_one(readings)
        if not ours.meets(theirs.dates, SLACK_DAYS):
            continue
        distances = _distances(ours, theirs)
        furthest, compared = max(distances), _compared_sides(ours, theirs.dates)
        if furthest == _Distance.FURTHER and not ours.overlaps(theirs.dates):
            continue  # they only touch
        if furthest or compared or _bears_out(ours, theirs):
            rank = (furthest, -compared, sum(distances), len(readings))
            if best is None or rank < best[0]:
                best = (rank, theirs.dates, readings)
    if best is None:
        return None
    (furthest, *_), dates, readings = best
    sources = ", ".join(dict.fromkeys(each.source for each in readings))
    acting = sum(each.acting for each in readings)
    manner = "" if not acting else ", acting" if acting == len(readings) else ", acting for part of it"
    verdict = Verdict(_BY_DISTANCE[furthest], f"Wikidata has {dates} ({sources}{manner})")
    if not ours.start.date and not ours.end.date:
        verdict = verdict.adding(f"we state only that it was held {_held(ours)}")
    if ours.start.date and not dates.start.date:
        verdict = verdict.adding("it does not know the start")
    if ours.ended and not dates.end.date:
        verdict = verdict.adding("it does not know the end")
    if any(each.disagreements for each in own if ours.meets(each.dates)):
        verdict = verdict.adding("it disagrees with itself here")
    return verdict


def _without_time(ours: Boundaries, own: Sequence[Mandate]) -> Verdict:
    """Such a term may still say that it was over by some date."""
    listed = _listed([str(each.dates) for each in own])
    if all(ours.end.days.widened(SLACK_DAYS).before(Span(each.dates.sure.last)) for each in own):
        return Verdict(DATES_DIFFER, f"Wikidata has {listed}, but our term had ended by {ours.end.latest}")
    return Verdict(UNDATED, f"Wikidata has this holder {listed}; our term has no dates to compare")


def _sure_days(mandate: Mandate, ours: Boundaries) -> Span:
    """A missing end may only mean that we know of the successor first.

    That cannot explain a whole term of ours, from start to end, during the mandate of an incumbent.
    """
    dates = mandate.dates
    if mandate.ending.incumbent and ours.ended:
        dates = replace(dates, end=Boundary(dates.until))
    return dates.sure


def _whole(mandate: Mandate) -> Reading:
    """What all of a mandate's statements say together."""
    return replace(mandate.ending, record=mandate.main.record, dates=mandate.dates)


def _stretches(own: Sequence[Mandate]) -> Iterator[Sequence[Reading]]:
    """Each run of consecutive mandates and each part of one, as all properties tell them and as each does."""
    together = list(map(_whole, own))
    # A copy that lacks a date which another has would agree with anything.
    complete = [
        copy
        for each in own
        for copy in each.readings
        if each.copies and copy.dates.start.date and copy.dates.end.date
    ]
    routes = dict.fromkeys(each.record.route for each in complete)
    for telling in (together, *([each for each in complete if each.record.route == way] for way in routes)):
        for run in consecutive(telling):
            for first in range(len(run)):
                for last in range(first, len(run)):
                    yield run[first : last + 1]


def _distances(ours: Boundaries, theirs: Reading) -> tuple[_Distance, _Distance]:
    """For the start and the end. A side of which one knows nothing comes out as SAME."""
    never_ends = ours.ended and theirs.record.endless and theirs.ongoing
    at_end = _Distance.FURTHER if never_ends else _distance(ours.end, theirs.dates.end)
    return _distance(ours.start, theirs.dates.start), at_end


def _distance(ours: Boundary, theirs: Boundary) -> _Distance:
    """The greater of the distance between their dates, and that between the days that their limits allow."""
    by_limits = _Distance.of(1 - ours.days.shared_days(theirs.days), SLACK_DAYS)
    if not ours.date or not theirs.date:
        return by_limits
    days = min(_days_apart(ours.date, date) for date in (theirs.date, theirs.julian or theirs.date))
    return max(by_limits, _Distance.of(days))


def _days_apart(one: Date, other: Date) -> int:
    """At the coarser of the two precisions."""
    precision = min(one.precision, other.precision)
    return abs(one.at(precision).first - other.at(precision).first)


def _compared_sides(ours: Boundaries, theirs: Boundaries) -> int:
    """How many of our stated dates Wikidata could have shown to be too early, and also too late."""
    sides = ((ours.start, theirs.start), (ours.end, theirs.end))
    return sum(bool(mine.date and (other.date or (other.earliest and other.latest))) for mine, other in sides)


def _bears_out(ours: Boundaries, theirs: Reading) -> bool:
    """Whether Wikidata has the value in office from our first date to our last."""
    start, end = theirs.dates.start, theirs.dates.end
    first = start.date or start.latest or end.date or end.earliest
    if not first:
        return False
    held = Span.between(first, end.date or theirs.presumed_until or end.earliest or first).widened(SLACK_DAYS)
    return held.overlaps(Span.of(ours.first)) and held.overlaps(Span.of(ours.last))


def _held(ours: Boundaries) -> str:
    return f"in {ours.first}" if ours.first == ours.last else f"from {ours.first} to {ours.last}"


def _listed(parts: Sequence[str]) -> str:
    shown = abridged(parts, _LISTED_MANDATES)
    return joined(shown) if len(parts) > _LISTED_MANDATES else ", ".join(shown)
