"""Months and days for the boundaries of terms, where the text gives them and the sources agree."""

import datetime
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from itertools import permutations

import pandas as pd

from tfwin_kb.time.dates import DAY, MONTH, YEAR, Date

_EDGES = ("start", "end")
_AGREEMENT = 2 / 3  # of the reports that are so precise
_STRAY_MONTHS = 1  # a report of someone in office may be this far outside the term and mean nothing
_STANDING_IN = r"\b(?:acting|interim)\b"  # one who stands in is in office before any oath
_CARETAKER_DAYS = range(2, 61)  # between a resignation and the successor's start
_CARETAKER_SHARE, _CARETAKER_CASES = 1 / 4, 3  # of the dated handovers, for staying on to be the custom

Span = dict[str, Date]  # a term's known boundaries, by edge
Reports = dict[tuple[str, str, str, int], Counter[Date]]  # by entity, value, edge and year


def refine(
    terms: pd.DataFrame, observations: pd.DataFrame, *, exclusive: bool, seeds: Collection[str] = ()
) -> pd.DataFrame:
    """The terms, with finer dates in the same years. A boundary that the text dates loses its bounds.

    `observations` are those whose patterns are trusted, under the terms' spellings. With `exclusive`, an
    entity's terms may not overlap. A date is not believed if `seeds` show the holder in office beyond it.
    """
    dated = observations[observations["month"] > 0]
    reports = _reports(dated[dated["edge"] != ""])
    if not reports:
        return terms
    in_office = dated["pattern"].isin(seeds) | dated["pattern"].str.contains(_STANDING_IN)
    sightings = _reports(dated[in_office & (dated["edge"] == "") & (dated["signal"] == "post")])
    spans, by_entity, repeated = [], defaultdict(list), set()
    for entity, value, *dates in terms[["entity", "value", *_EDGES]].to_numpy().tolist():
        span = {edge: Date.from_iso(date) for edge, date in zip(_EDGES, dates, strict=True) if date}
        for edge, date in span.items():
            agreed = _agreed(reports.get((entity, value, edge, date.year), Counter()), date)
            if not _is_belied(agreed, edge, sightings.get((entity, value, "", date.year), Counter())):
                span[edge] = agreed
        if "end" in span and reports[entity, value, "end", span["end"].year][span["end"]] > 1:
            repeated.add(id(span))
        _order(span, span)
        spans.append(span)
        by_entity[entity].append(span)
    if exclusive:
        for held in by_entity.values():
            for earlier, later in _handovers(held):
                _order(earlier, later, ("end", "start"))
        _allow_for_caretakers(by_entity.values(), repeated)
    refined = terms.copy()
    for edge in _EDGES:
        finer = pd.Series([str(span.get(edge, "")) for span in spans], terms.index, "str")
        refined.loc[finer != terms[edge], [f"{edge}_earliest", f"{edge}_latest"]] = ""
        refined[edge] = finer
    return refined


def _reports(observations: pd.DataFrame) -> Reports:
    reports: Reports = defaultdict(Counter)
    names = ("entity", "value", "edge", "year", "month", "day", "count")
    for entity, value, edge, *date, count in zip(
        *(observations[name].tolist() for name in names), strict=True
    ):
        reports[entity, value, edge, date[0]][Date(*date)] += count
    return reports


def _agreed(told: Counter[Date], date: Date) -> Date:
    """The finest date that a clear majority gives: first the month, then the day within it."""
    for precision in (MONTH, DAY):
        votes: Counter[Date] = Counter()
        for each, count in told.items():
            if each.precision >= precision and each.compare(date) == 0:
                votes[each.at(precision)] += count
        leader = max(votes, key=votes.__getitem__, default=None)
        if leader is None or votes[leader] < _AGREEMENT * votes.total():
            break
        date = leader
    return date


def _is_belied(date: Date, edge: str, sightings: Counter[Date]) -> bool:
    """A holder seen in office before an oath was sworn in again; one seen after resigning stayed on."""
    outward = -1 if edge == "start" else 1
    beyond = [
        count for each, count in sightings.items() if outward * (each.month - date.month) > _STRAY_MONTHS
    ]
    return sum(beyond) > (edge == "end")  # the dead and the deposed keep their title in a report or so


def _handovers(spans: list[Span]) -> list[tuple[Span, Span]]:
    """The pairs of one entity's terms of which the first ends in the year in which the second starts."""
    pairs = []
    for earlier, later in permutations(spans, 2):
        if "end" in earlier and "start" in later and earlier["end"].year == later["start"].year:
            began_first = "start" not in earlier or earlier["start"].compare(later["start"]) < 0
            if began_first or "end" not in later or earlier["end"].compare(later["end"]) < 0:
                pairs.append((earlier, later))
    return pairs


def _order(first: Span, second: Span, edges: tuple[str, str] = _EDGES) -> None:
    """Coarsen a date of each span until the first is not after the second."""
    mine, theirs = edges
    for precision in (MONTH, YEAR):
        if mine in first and theirs in second and first[mine].compare(second[theirs]) > 0:
            first[mine], second[theirs] = first[mine].at(precision), second[theirs].at(precision)


def _allow_for_caretakers(entities: Iterable[list[Span]], repeated: Collection[int]) -> None:
    """One who resigns may stay on, so an end is only as fine as the successor's start bears out.

    Without that start, a day needs a second report (`repeated` has the ids of such spans), and is not given
    at all where the other handovers show that staying on is the custom.
    """
    ends = [(span, _next_start(span, held)) for held in entities for span in held if _has_month(span, "end")]
    gaps = [_days(span["end"], start) for span, start in ends if start and start.day and span["end"].day]
    stays = [gap for gap in gaps if gap in _CARETAKER_DAYS]
    customary = len(stays) >= max(_CARETAKER_CASES, _CARETAKER_SHARE * len(gaps))
    for span, start in ends:
        end = span["end"]
        if start:
            close = start[:2] == end[:2] or _days(end, start) < _CARETAKER_DAYS.start
            precision = DAY if start == end else MONTH if close else YEAR
        elif customary:
            precision = MONTH if end.day + max(stays) <= end.at(MONTH).last_day().day else YEAR
        else:
            precision = DAY if id(span) in repeated else MONTH
        span["end"] = end.at(precision)


def _next_start(span: Span, held: list[Span]) -> Date | None:
    """The first dated start of another of the entity's terms in the twelve months after this one ends."""
    starts = [other["start"] for other in held if other is not span and _has_month(other, "start")]
    later = [
        start for start in starts if start.compare(span["end"]) >= 0 and _days(span["end"], start) <= 365
    ]
    return min(later, default=None)


def _has_month(span: Span, edge: str) -> bool:
    return edge in span and span[edge].month > 0


def _days(first: Date, second: Date) -> int:
    return (datetime.date(*second.first_day()) - datetime.date(*first.first_day())).days
