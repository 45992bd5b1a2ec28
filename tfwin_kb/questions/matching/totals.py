"""Totals: how long terms lasted, how many there were, and whose total is the greatest."""

import math
import operator
from collections.abc import Hashable, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from tfwin_kb.questions.index import rows
from tfwin_kb.questions.index.rows import Degree, Match, TermRow, grouped, parts_of
from tfwin_kb.questions.meaning import ATTRIBUTE, HELD, SPELL, TERM, Measure, Timing
from tfwin_kb.time.calendar import DAYS_IN_YEAR
from tfwin_kb.time.spans import OPEN_END, OPEN_START, Span

TESTS = {">": operator.gt, ">=": operator.ge, "<": operator.lt, "<=": operator.le}
STATED = rows.HAS_START | rows.HAS_END


class Total(NamedTuple):
    """Where every start and end is stated, the three are equal."""

    least: float
    likely: float
    most: float


def days_of(timings: Iterable[Timing]) -> Span:
    """The days that count towards a length."""
    days = Span()
    for timing in timings:
        if timing.edge == HELD:
            days &= Span.between(timing.first, timing.last)
    return days


def years(terms: Sequence[TermRow], days: Span) -> Total:
    """How long the terms lasted within these days. A term within another counts once."""
    if len(terms) == 1:
        return _years(terms[0], days)
    lengths = [_years(row, days) for row in terms if not row.flags & rows.REPEAT] or [_years(terms[0], days)]
    # Estimates of successive terms may overlap, and must not add up to more than the period has.
    most = days.length / DAYS_IN_YEAR if days.has_start and days.has_end else math.inf
    return Total(*(round(min(sum(column), most), 9) for column in zip(*lengths, strict=True)))


def _years(row: TermRow, days: Span) -> Total:
    since, until = days
    is_inside = since <= row.likely_start_from and row.likely_end_from <= until
    is_stated = row.flags & STATED == STATED
    if is_inside and is_stated:
        return _exactly(row.years)
    if not row.flags & rows.DATED:
        return Total(0, 0, math.inf)
    is_closed = days.has_end

    def length(first: int, last: int) -> float:
        first, last = max(first, since), min(last, until + is_closed)
        return max(last - first, 0) / DAYS_IN_YEAR if first > OPEN_START and last < OPEN_END else math.inf

    if is_stated:
        return _exactly(length(row.likely_start_from, row.likely_end_from))
    least = row.years if is_inside else min(length(row.latest_start, row.earliest_end), row.years)
    start, end = row.likely
    likely = length(start.middle, max(end.middle, row.presumed_until if is_closed else row.earliest_end))
    return Total(least, max(likely, least), max(length(row.earliest_start, row.latest_end), likely, least))


@lru_cache(maxsize=1024)
def _exactly(amount: float) -> Total:
    return Total(amount, amount, amount)


def chosen(measure: Measure, rivals: list[Match], others: list[Match]) -> dict[int, Degree]:
    """The ids of the terms whose total passes the test. `others` are those that it is compared with."""
    groups, totals = _totals(measure, rivals)
    if measure.test in ("most", "least"):
        degrees = _ranked(measure, totals, groups)
    else:
        limits = _totals(measure, others)[1].values() if measure.than else [_exactly(measure.number)]
        limit = max(limits, key=lambda total: total.likely, default=Total(0, math.nan, math.inf))
        judged = {total: _compared(measure, total, limit) for total in set(totals.values())}
        degrees = {key: degree for key, total in totals.items() if (degree := judged[total])}
    return {
        row.id: min(degree, Degree.PROBABLE) if row.flags & rows.GUESSED else degree
        for key, degree in degrees.items()
        for row in groups[key]
    }


def _totals(
    measure: Measure, matches: list[Match]
) -> tuple[dict[Hashable, list[TermRow]], dict[Hashable, Total]]:
    groups = grouped([match.row for match in matches], parts_of((*measure.per, ATTRIBUTE)))
    if measure.quantity == "years":
        days = days_of(measure.rivals.timings)
        return groups, {key: years(terms, days) for key, terms in groups.items()}
    return groups, {key: _exactly(count(terms, measure.quantity)) for key, terms in groups.items()}


def count(terms: Sequence[TermRow], part: str) -> int:
    if len(terms) == 1:
        return 1
    if part in (TERM, SPELL):
        uncounted = rows.REPEAT | rows.CONTINUES * (part == SPELL)
        return sum(not row.flags & uncounted for row in terms) or 1
    return len(set(map(operator.attrgetter(part), terms)))


def _ranked(
    measure: Measure, totals: dict[Hashable, Total], groups: dict[Hashable, list[TermRow]]
) -> dict[Hashable, Degree]:
    is_most = measure.test == "most"
    # A term whose start or end may be anywhere cannot be shown to be short.
    distinct = set(totals.values())
    usable = {total for total in distinct if (total.likely if is_most else total.most < math.inf)}
    amounts = sorted({total.likely for total in usable}, reverse=is_most)
    if len(amounts) < measure.number:
        return {}
    amount = amounts[measure.number - 1]
    winners = {key: total for key, total in totals.items() if total.likely == amount and total in usable}
    ahead = {total for total in usable if total.likely == amount or (total.likely > amount) == is_most}
    behind = distinct - ahead
    if is_most:
        threat = max((total.most for total in behind), default=-math.inf)
        leads = {key: total.least - threat for key, total in winners.items()}
    else:
        threat = min((total.least for total in behind), default=math.inf)
        leads = {key: threat - total.most for key, total in winners.items()}
    # Dates in whole years settle neither a tie nor a narrow lead.
    margin = 0.0
    if measure.quantity == "years":
        starts = {(row.likely_start_from, row.likely_start_to) for key in winners for row in groups[key]}
        margin = (max(Span(*each).length for each in starts) - 1) / DAYS_IN_YEAR
    return {
        key: _sure_if(lead >= margin and not (margin and len(winners) > 1)) for key, lead in leads.items()
    }


def _sure_if(is_proven: bool) -> Degree:
    return Degree.SURE if is_proven else Degree.PROBABLE


def _compared(measure: Measure, total: Total, limit: Total) -> Degree:
    if measure.test == "=":  # "for six years" is meant to the nearest year
        if total.least > limit.likely + 0.5 or total.most < limit.likely - 0.5:
            return Degree.IMPOSSIBLE
        is_near = total.most < math.inf and abs(total.likely - limit.likely) <= 0.5
        return _sure_if(total.least == total.most) if is_near else Degree.POSSIBLE
    test, is_more = TESTS[measure.test], measure.test[0] == ">"
    weakest, strongest, shorter = (total.least, limit.most), (total.most, limit.least), limit
    if not is_more:
        weakest, strongest, shorter = strongest, weakest, total
    if test(*weakest):
        return Degree.SURE
    if test(total.likely, limit.likely) and shorter.most < math.inf:
        return Degree.PROBABLE
    return Degree.POSSIBLE if test(*strongest) else Degree.IMPOSSIBLE
