"""Months and days for the boundaries of terms, where the text gives them and the sources agree."""

import datetime
from collections import Counter, defaultdict
from collections.abc import Collection
from itertools import permutations

import pandas as pd

from tfwin_kb.dates import DAY, MONTH, YEAR, Date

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
    spans, by_entity = [], defaultdict(list)
    for entity, value, *dates in terms[["entity", "value", *_EDGES]].to_numpy().tolist():
        span = {edge: Date.from_iso(date) for edge, date in zip(_EDGES, dates, strict=True) if date}
        for edge, date in span.items():
            agreed = _agreed(reports.get((entity, value, edge, date.year), Counter()), date)
            if not _is_belied(agreed, edge, sightings.get((entity, value, "", date.year), Counter())):
                span[edge] = agreed
        _order(span, span)
        spans.append(span)
        by_entity[entity].append(span)
    if exclusive:
        handovers = [pair for held in by_entity.values() for pair in _handovers(held)]
        for earlier, later in handovers:
            _order(earlier, later, ("end", "start"))
        _allow_for_caretakers(spans, handovers)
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


def _allow_for_caretakers(spans: list[Span], handovers: list[tuple[Span, Span]]) -> None:
    """Where holders tend to stay on after resigning, state an end only as finely as that allows."""
    gaps = {
        id(earlier): (datetime.date(*later["start"]) - datetime.date(*earlier["end"])).days
        for earlier, later in sorted(handovers, key=lambda pair: pair[1]["start"], reverse=True)
        if earlier["end"].day and later["start"].day
    }
    stays = [gap for gap in gaps.values() if gap in _CARETAKER_DAYS]
    if len(stays) < max(_CARETAKER_CASES, _CARETAKER_SHARE * len(gaps)):
        return
    for span in spans:
        days = gaps.get(id(span), max(stays))
        if "end" in span and span["end"].day and days >= _CARETAKER_DAYS.start:
            left = datetime.date(*span["end"]) + datetime.timedelta(days)
            span["end"] = span["end"].at(MONTH if left.month == span["end"].month else YEAR)
