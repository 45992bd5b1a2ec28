"""Whether one statement is right, given the true terms of its office."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, Self

from tfwin_kb.time.dates import DAY, MONTH, Date, date_or_none

NOT_HOLDER, OTHER_TIME, REPEATED = "not a holder", "at another time", "repeated"
WRONG_START, WRONG_END = "wrong start", "wrong end"

SIDES = ("start", "end")
# Sources differ by a day or two over whether a term begins with the oath or with the appointment.
SLACK_DAYS = 2
# Each limit, with the side that it bounds and whether the true date may not come before it.
_LIMITS = {
    "start_earliest": ("start", True),
    "start_latest": ("start", False),
    "end_earliest": ("end", True),
    "end_latest": ("end", False),
    "held_from": ("start", False),
    "held_until": ("end", True),
}


class TrueTerm(NamedTuple):
    """A row of the truth, or several of one value that follow each other without a gap."""

    row: int  # its place in the truth table; for several, that of the first
    start: Date | None
    end: Date | None
    is_open: bool  # it still runs. Otherwise a missing end is one that the truth does not know
    first_year: int
    last_year: int

    @classmethod
    def of(cls, row: int, term: Any, years: range, last_judged: int) -> Self:
        start, end = date_or_none(term.start), date_or_none(term.end)
        is_open = bool(start and not (end or term.ended or term.end_earliest))
        return cls(row, start, end, is_open, years[0], last_judged if is_open else years[-1])

    def shared_years(self, years: range) -> int:
        return max(min(self.last_year + 1, years.stop) - max(self.first_year, years.start), 0)

    def knows(self, side: str) -> bool:
        return getattr(self, side) is not None or (side == "end" and self.is_open)

    def __str__(self) -> str:
        return f"{self.start or '?'} to {self.end or ('now' if self.is_open else '?')}"


def joined(mandates: Iterable[TrueTerm]) -> list[TrueTerm]:
    """One value's mandates as terms: one that starts by the month in which another ends continues it."""
    terms: list[TrueTerm] = []
    for mandate in sorted(mandates, key=lambda each: (each.start or Date(each.first_year), each.row)):
        if not terms or not _continues(terms[-1], mandate):
            terms.append(mandate)
            continue
        latest = max(terms[-1], mandate, key=lambda each: (each.is_open, each.end or Date(each.last_year)))
        terms[-1] = terms[-1]._replace(end=latest.end, is_open=latest.is_open, last_year=latest.last_year)
    return terms


def _continues(term: TrueTerm, mandate: TrueTerm) -> bool:
    if term.is_open:
        return True
    return bool(term.end and mandate.start and mandate.start.at(MONTH).compare(term.end) <= 0)


def agree(one: Date, other: Date) -> bool:
    """Equal at the coarser of the two precisions, or two days that lie within the slack."""
    if one.precision == other.precision == DAY:
        return abs(one.first - other.first) <= SLACK_DAYS
    return one.compare(other) == 0


def claimed_years(term: Any) -> range:
    """The years that a term states, bounds from within or estimates. Empty for a term without time."""
    dates = (term.start, term.end, term.start_latest, term.end_earliest, term.held_from, term.held_until)
    years = [Date.from_iso(date).year for date in dates if date]
    years += [year for year in (term.first_year, term.last_year) if year]
    return range(min(years), max(years) + 1) if years else range(0)


def date_is_right(
    stated: Date | None, side: str, mandates: Sequence[TrueTerm], nearest: TrueTerm | None, last_judged: int
) -> bool | None:
    """Whether some mandate of the value starts, or ends, then. None where that cannot be judged."""
    if stated is None or stated.year > last_judged:
        return None
    if any((true := getattr(mandate, side)) and agree(stated, true) for mandate in mandates):
        return True
    return False if nearest is None or nearest.knows(side) else None


def limits_that_hold(term: Any, true: TrueTerm, last_judged: int) -> dict[str, bool]:
    """For each limit that a term gives and the truth can judge, whether it is true."""
    found = {}
    for name, (side, is_earliest) in _LIMITS.items():
        limit, date = date_or_none(getattr(term, name)), getattr(true, side)
        if limit and limit.year <= last_judged and true.knows(side):
            if date is None:  # the term still runs, so it ends after any limit
                found[name] = is_earliest
            else:
                found[name] = agree(limit, date) or (limit.compare(date) < 0) == is_earliest
    return found
