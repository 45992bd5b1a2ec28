"""The verdict on one term, given Wikidata's terms for its entity."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from tfwin_kb.english.grammar import abridged, joined
from tfwin_kb.time.dates import Date
from tfwin_kb.wikidata.items import Item
from tfwin_kb.wikidata.mandates import Mandate, Reading, consecutive, span_of
from tfwin_kb.wikidata.spans import Span, day_number, last_day_number, shared_days
from tfwin_kb.wikidata.tables import CONFIRMED, CONTRADICTED, DATES_DIFFER, HANDOVER, NEW

# How far two boundaries lie apart, and the verdict that the furthest gives.
_SAME, _WITHIN_A_YEAR, _FURTHER = range(3)
_BY_DISTANCE = {_SAME: CONFIRMED, _WITHIN_A_YEAR: HANDOVER, _FURTHER: DATES_DIFFER}
_LISTED_TERMS = 3
_DAYS_IN_A_YEAR = 365
_DAYS_OF_A_HANDOVER = 1  # between one holder's last day and the next one's first


class Verdict(NamedTuple):
    name: str
    note: str

    def adding(self, remark: str) -> "Verdict":
        return Verdict(self.name, f"{self.note}; {remark}")


def compare(
    span: Span, holder: str, mandates: Sequence[Mandate], items: Mapping[str, Item], exclusive: bool
) -> Verdict:
    """`exclusive`: the entity has one holder at a time."""
    own = [each for each in mandates if each.holder == holder]
    if own and not span.first:
        return Verdict(CONFIRMED, "Wikidata has this holder; our term has no dates to compare")
    if matched := _closest(span, own):
        return matched
    if exclusive and (rivals := holders_then(span, [each for each in mandates if each.holder != holder])):
        return Verdict(CONTRADICTED, f"Wikidata has {describe(rivals, items)}")
    near = [each for each in own if span.meets(each.span, _DAYS_IN_A_YEAR)]
    if near:
        return Verdict(DATES_DIFFER, f"Wikidata has {near[0].span}")
    if any(not each.span.first for each in own):
        return Verdict(NEW, "Wikidata has this holder, but without dates")
    if own:
        verdict = Verdict(NEW, f"Wikidata has this holder only {_listed([str(each.span) for each in own])}")
    else:
        verdict = Verdict(NEW, "Wikidata does not have this holder")
    unsure = [each for each in mandates if exclusive and each.holder != holder and span.overlaps(each.span)]
    return verdict.adding(f"it has {describe(unsure, items)}, which may leave room") if unsure else verdict


def holders_then(span: Span, others: Sequence[Mandate]) -> list[Mandate]:
    """Those whose terms leave no room for this one. An acting holder may be a mere stand-in."""
    meeting = [each for each in others if not each.acting and span.meets(each.span)]
    sure = [(_sure_days(each, span), each) for each in meeting]
    stated = Span(span.start, span.end or span.sure_until).inner_days
    if stated[0] < stated[1]:
        # The part of our term that is only its best estimate may be wrong, unless it is most of the term.
        taken = sum(max(0, shared_days(stated, days)) for days, _ in sure)
        ours = stated if 2 * taken > stated[1] - stated[0] + 1 else span.inner_days
        return [
            each
            for days, each in sure
            if shared_days(ours, days) > _DAYS_OF_A_HANDOVER or _lies_within(each.span.first, ours)
        ]
    # A term within one year, or with one boundary only, may have been short: all that time must be taken.
    free_from, last = span.outer_days
    taking: list[Mandate] = []
    for (first_day, last_day), mandate in sorted(sure, key=lambda each: each[0]):
        if first_day <= min(last_day, free_from + _DAYS_OF_A_HANDOVER * bool(taking)):
            free_from = max(free_from, last_day + 1)
            taking.append(mandate)
    on_a_handover = span.outer_days[0] == last and any(last in days for days, _ in sure)
    return taking if free_from > last and not on_a_handover else []


def describe(mandates: Sequence[Mandate], items: Mapping[str, Item]) -> str:
    return _listed([f"{items[each.holder]}{' acting' * each.acting} {each.span}" for each in mandates])


def _lies_within(date: Date | None, days: tuple[int, int]) -> bool:
    return bool(date and days[0] < day_number(date) and last_day_number(date) < days[1])


def _sure_days(mandate: Mandate, ours: Span) -> tuple[int, int]:
    """A missing end proves nothing, as we may be first with the successor; but hardly by a whole term."""
    span = mandate.span
    if mandate.ending.incumbent and ours.end:
        span = Span(span.start, span.until)
    return span.inner_days


def _closest(span: Span, own: Sequence[Mandate]) -> Verdict | None:
    """Compare with each stretch of consecutive mandates, as each property tells them."""
    best = None
    for theirs, readings in _stretches(own):
        if not span.meets(theirs):
            continue
        distances = _distances(span, theirs)
        if not span.overlaps(theirs) and max(distances, default=_FURTHER) == _FURTHER:
            continue  # they only touch
        if distances:
            rank = (max(distances), -len(distances), sum(distances), len(readings))
            if best is None or rank < best[0]:
                best = (rank, theirs, readings)
    if best is None:
        return None
    (distance, *_), theirs, readings = best
    sources = ", ".join(dict.fromkeys(each.source for each in readings))
    acting = sum(each.acting for each in readings)
    manner = "" if not acting else ", acting" if acting == len(readings) else ", acting for part of it"
    verdict = Verdict(_BY_DISTANCE[distance], f"Wikidata has {theirs} ({sources}{manner})")
    for edge, mine, other in (("start", span.start, theirs.start), ("end", span.end, theirs.end)):
        if mine and not other:
            verdict = verdict.adding(f"it does not know the {edge}")
    if any(each.disagreements for each in own if span.meets(each.span)):
        verdict = verdict.adding("it disagrees with itself here")
    return verdict


def _stretches(own: Sequence[Mandate]) -> Iterator[tuple[Span, Sequence[Reading]]]:
    merged = [Reading(each.main.record, each.span, each.ending.ongoing) for each in own]
    # A copy that lacks a date which another has would agree with anything.
    complete = [r for each in own for r in each.readings if each.copies and r.span.start and r.span.end]
    routes = dict.fromkeys(each.record.route for each in complete)
    for telling in (merged, *([each for each in complete if each.record.route == route] for route in routes)):
        for run in consecutive(telling):
            for first in range(len(run)):
                for last in range(first, len(run)):
                    yield span_of(run[first : last + 1]), run[first : last + 1]


def _distances(ours: Span, theirs: Span) -> list[int]:
    """How far apart each boundary is, of those that both say something about."""
    boundaries = ((ours.start, theirs.start), (ours.end, theirs.end))
    found = [_distance(mine, other) for mine, other in boundaries if mine and other]
    if theirs.end and not ours.end and ours.sure_until:  # we say only that it still ran then
        outlasts = ours.sure_until.compare(theirs.end) > 0
        found.append(_distance(ours.sure_until, theirs.end) if outlasts else _SAME)
    if ours.end and not theirs.end:
        if theirs.sure_until:  # Wikidata says that it has not ended
            found.append(_FURTHER)
        if theirs.until and theirs.until != theirs.start and ours.end.compare(theirs.until) > 0:
            found.append(_distance(ours.end, theirs.until))  # by then the holder was dead, or succeeded
    return found


def _distance(ours: Date, theirs: Date) -> int:
    if ours.compare(theirs) == 0:
        return _SAME
    precision = min(ours.precision, theirs.precision)
    days = abs(day_number(ours.at(precision)) - day_number(theirs.at(precision)))
    return _WITHIN_A_YEAR if days <= _DAYS_IN_A_YEAR else _FURTHER


def _listed(parts: Sequence[str]) -> str:
    shown = abridged(parts, _LISTED_TERMS)
    return joined(shown) if len(parts) > _LISTED_TERMS else ", ".join(shown)
