"""Months and days for the boundaries of terms, where the text gives them and the sources agree."""

from collections import Counter, defaultdict
from collections.abc import Collection
from itertools import permutations

import pandas as pd

from tfwin_kb.dates import DAY, MONTH, YEAR, Date

_EDGES = ("start", "end")
_AGREEMENT = 2 / 3  # of the reports that are so precise
_STRAY_MONTHS = 1  # a report of someone in office may be this far outside the term and mean nothing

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
    sightings = _reports(
        dated[(dated["edge"] == "") & (dated["signal"] == "post") & dated["pattern"].isin(seeds)]
    )
    rows = terms[["entity", "value", *_EDGES]].to_numpy().tolist()
    spans = [
        {edge: Date.from_iso(date) for edge, date in zip(_EDGES, row[2:], strict=True) if date}
        for row in rows
    ]
    by_entity = defaultdict(list)
    for (entity, value, *_), span in zip(rows, spans, strict=True):
        by_entity[entity].append(span)
        for edge, date in span.items():
            if told := reports.get((entity, value, edge, date.year)):
                agreed = _agreed(told, date)
                if not _is_belied(agreed, edge, sightings.get((entity, value, "", date.year), Counter())):
                    span[edge] = agreed
        _order(span, "start", span, "end")
    if exclusive:
        for held in by_entity.values():
            _separate(held)
    refined = terms.copy()
    for edge in _EDGES:
        dates = pd.Series([str(span.get(edge, "")) for span in spans], terms.index, "str")
        refined.loc[dates != terms[edge], [f"{edge}_earliest", f"{edge}_latest"]] = ""
        refined[edge] = dates
    return refined


def _reports(observations: pd.DataFrame) -> Reports:
    reports: Reports = defaultdict(Counter)
    columns = (
        observations[name].tolist() for name in ("entity", "value", "edge", "year", "month", "day", "count")
    )
    for entity, value, edge, year, month, day, count in zip(*columns, strict=True):
        reports[entity, value, edge, year][Date(year, month, day)] += count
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
    beyond = sum(
        count for each, count in sightings.items() if outward * (each.month - date.month) > _STRAY_MONTHS
    )
    return beyond > (edge == "end")  # the dead and the deposed keep their title in a report or so


def _separate(spans: list[dict[str, Date]]) -> None:
    """Keep one entity's terms from overlapping in a year that they share."""
    for earlier, later in permutations(spans, 2):
        if "end" in earlier and "start" in later and earlier["end"].year == later["start"].year:
            began_first = "start" not in earlier or earlier["start"].compare(later["start"]) < 0
            if began_first or "end" not in later or earlier["end"].compare(later["end"]) < 0:
                _order(earlier, "end", later, "start")


def _order(first: dict[str, Date], first_edge: str, second: dict[str, Date], second_edge: str) -> None:
    """Coarsen two dates until the first is not after the second."""
    for precision in (MONTH, YEAR):
        if (
            first_edge in first
            and second_edge in second
            and first[first_edge].compare(second[second_edge]) > 0
        ):
            first[first_edge] = first[first_edge].at(precision)
            second[second_edge] = second[second_edge].at(precision)
