"""From the posterior of each term to what may be stated of it."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from tfwin_kb import tables
from tfwin_kb.groups import Members, first_rows, greatest, leaders, numbered, ratio, starts_run
from tfwin_kb.inference.timeline.boundaries import keyed
from tfwin_kb.inference.timeline.constants import (
    ACTING_SHARE,
    DAY_SLACK,
    LEAST_CONFIDENCE,
    NEAR_DAYS,
    NEIGHBOUR_CONFIDENCE,
    SURE,
)
from tfwin_kb.inference.timeline.evidence import POST, Evidence
from tfwin_kb.inference.timeline.fitting import Fitted, limited
from tfwin_kb.inference.timeline.reports import END, START
from tfwin_kb.inference.wording import EVENTS, Says
from tfwin_kb.time import columns
from tfwin_kb.time.calendar import DAYS_IN_YEAR
from tfwin_kb.time.dates import DAY, MONTH, YEAR
from tfwin_kb.time.spans import OPEN_END

_CAUSES = ("resigns", "removed", "dies")
_LAST_YEAR = 9999


class _Times(NamedTuple):
    """A day for each term, with the precision of the date that it comes from; 0 where there is none."""

    day: np.ndarray
    precision: np.ndarray

    def unless(self, other: "_Times", chosen: np.ndarray) -> "_Times":
        return _Times(*(np.where(chosen, theirs, mine) for mine, theirs in zip(self, other, strict=True)))

    def iso(self, shown: np.ndarray | bool = True) -> np.ndarray:
        return columns.iso(self.day, self.precision * shown)


class _Edge:
    """The starts of the terms, or their ends. Days are multiplied by `outward`, so that one logic serves."""

    def __init__(self, name: str, terms: pd.DataFrame, fitted: Fitted, seat: np.ndarray) -> None:
        self.name, self._terms, self._fitted = name, terms, fitted
        self.edge, self.outward = (START, -1) if name == "start" else (END, 1)
        self._pair, self.median = terms["pair"].to_numpy(), terms[name].to_numpy()
        self._inner, self._outer = (
            terms[f"{name}_{each}"].to_numpy() for each in ("low", "high")[:: self.outward]
        )
        # The term on this side in the same seat, or -1.
        beside = np.arange(len(terms)) + self.outward
        self.neighbour = np.where(np.append(seat, -1)[beside] == seat, beside, -1)
        presence = fitted.presence
        self._inner_day = presence.last if self.edge == START else presence.first
        self.held = self._nearest(
            presence.pair, self._inner_day, presence.precision, self._pair, self._inner, -1
        )

    def _nearest(
        self,
        pair: np.ndarray,
        day: np.ndarray,
        precision: np.ndarray,
        wanted: np.ndarray,
        since: np.ndarray,
        way: int,
    ) -> _Times:
        """For each wanted pair, its first day from `since` on: outwards, or inwards if `way` is -1."""
        sign = self.outward * way
        order = first_rows(pair, sign * day, -precision)
        place = np.searchsorted(keyed(pair, sign * day)[order], keyed(wanted, sign * since))
        pair, day, precision = (np.append(each[order], -1)[place] for each in (pair, day, precision))
        return _Times(day, precision * ((pair == wanted) & (wanted >= 0)))

    def limit(self, evidence: Evidence) -> tuple[_Times, _Times]:
        """The nearest evidence beyond which the boundary surely does not lie; and the neighbour's alone."""
        presence, reports = self._fitted.presence, self._fitted.model.reports
        beyond = self._outer - self.outward * DAY_SLACK
        other = np.where(self.neighbour >= 0, self._pair[self.neighbour], -1)
        # A term's own earlier or later years are no neighbour's.
        other[other == self._pair] = -1
        outer_day = presence.first if self.edge == START else presence.last
        theirs = self._nearest(presence.pair, outer_day, presence.precision, other, beyond, 1)

        told = (reports.edge == self.edge) & ~reports.is_hint
        outside = (evidence.says == (Says.WILL_HOLD if self.edge == START else Says.HELD)) & (
            evidence.count > 0
        )
        outside &= self._fitted.pairs.vouches & (evidence.signal == POST) & evidence.is_dated
        days = (reports.earliest, evidence.first) if self.edge == START else (reports.latest, evidence.last)
        markers = (reports.pair, evidence.pair), days, (reports.precision, evidence.precision)
        pair, day, precision = (np.append(one[told], two[outside]) for one, two in markers)
        own = self._nearest(pair, day, precision, self._pair, beyond, 1)
        own = own._replace(precision=own.precision * (own.day <= evidence.horizon[1]))
        is_nearer = (own.precision > 0) & (
            (theirs.precision == 0) | (self.outward * (own.day - theirs.day) < 0)
        )
        return theirs.unless(own, is_nearer), theirs

    def reported(self, events: tuple[str, ...] = EVENTS) -> tuple[np.ndarray, np.ndarray]:
        """The finest precision of the reports that date each term's boundary, or 0; and one's event."""
        reports = self._fitted.model.reports
        is_wanted = np.isin(reports.event, [EVENTS.index(each) for each in events])
        report = np.flatnonzero((reports.edge == self.edge) & ~reports.is_hint & is_wanted)
        term, places = Members(reports.pair[report]).matching(self._pair)
        report = report[places]
        fits = reports.earliest[report] - 3 * DAY_SLACK <= self.median[term]
        fits &= self.median[term] <= reports.latest[report] + DAY_SLACK
        term, report, size = term[fits], report[fits], len(self._pair)
        return greatest(term, reports.precision[report], size, 0), greatest(
            term, reports.event[report], size, 0
        )

    def may_be_closed_in(self, evidence: Evidence) -> np.ndarray:
        """Whether mentions alone may date a handover. A body often gives one title to two people at once,
        so there the term must be sure."""
        is_of_body = np.array([each.entity_type.is_body for each in evidence.attributes], bool)
        is_sure = self._terms["chance"].to_numpy() >= NEIGHBOUR_CONFIDENCE
        return np.asarray(is_sure | ~is_of_body[evidence.attribute[self._pair]])

    def is_disputed(self) -> np.ndarray:
        """Whether as many reports give another day for each term's boundary as give its own."""
        reports = self._fitted.model.reports
        told = (reports.edge == self.edge) & (reports.precision == DAY)
        keys = np.sort(keyed(reports.pair, reports.last)[told])

        def within(days: int) -> np.ndarray:
            first, last = (keyed(self._pair, self.median + each) for each in (-days, days))
            return keys.searchsorted(last, "right") - keys.searchsorted(first)

        agreeing = within(DAY_SLACK)
        return within(NEAR_DAYS) - agreeing >= np.maximum(agreeing, 1)

    def stated(self, finest: np.ndarray) -> tuple[_Times, np.ndarray]:
        """The date at the finest precision, up to `finest`, at which it is sure; and its chance."""
        levels = {DAY: "day", MONTH: "month", YEAR: "year"}
        truthful = 1 - self._fitted.model.constants.misreported
        chances = [truthful * self._terms[f"{self.name}_{level}"].to_numpy() for level in levels.values()]
        allowed = [
            (chance >= SURE) & (finest >= level) for level, chance in zip(levels, chances, strict=True)
        ]
        day = np.where(allowed[0], self._told_day(), self.median)
        return _Times(day, np.select(allowed, list(levels), 0)), np.select(allowed, chances, 1)

    def _told_day(self) -> np.ndarray:
        """The median, or a report's own day just inside it. The model has both sides of a handover on one
        day, but "retires on June 30" and "effective July 1" are both true."""
        reports = self._fitted.model.reports
        told = (reports.edge == self.edge) & (reports.precision == DAY) & (reports.first == reports.last)
        pair, day, precision = reports.pair[told], reports.first[told], reports.precision[told]
        own = self._nearest(pair, day, precision, self._pair, self.median, -1)
        is_near = (own.precision > 0) & (np.abs(own.day - self.median) <= DAY_SLACK)
        return np.where(
            is_near & (self._terms["start"] + DAY_SLACK < self._terms["end"]), own.day, self.median
        )


def state(evidence: Evidence, fitted: Fitted) -> pd.DataFrame:
    """`tables.TERMS` without the names, but with `pair`, and the pairs `before` and `after`, or -1."""
    terms = _with_mandates_joined(_without_overlaps(evidence, fitted))

    seat = fitted.model.seat[terms["pair"]]
    start, end = (_Edge(name, terms, fitted, seat) for name in ("start", "end"))
    (starts, start_chance), (ends, end_chance) = _dates(evidence, start, end), _dates(evidence, end, start)
    cells = starts | ends
    # Where one report is all that is known, the sure span is its time.
    is_reversed = columns.spans(cells["held_from"])[0] > columns.spans(cells["held_until"])[1]
    only = np.where(cells["start"] != "", cells["held_from"], cells["held_until"])
    for held, limit in (("held_from", "start_latest"), ("held_until", "end_earliest")):
        cells[limit] = np.where(is_reversed & (cells[limit] != ""), only, cells[limit])
        cells[held] = np.where(is_reversed, only, cells[held])

    chance, pair = terms["chance"].to_numpy(), terms["pair"].to_numpy()
    follows = _follows_directly(terms, fitted, start)
    stated = pd.DataFrame(cells | _estimates(evidence, terms, cells, start, end)).assign(
        pair=pair,
        before=np.where(follows, pair[start.neighbour], -1),
        after=np.where(np.roll(follows, -1), pair[end.neighbour], -1),
        ended=(cells["end"] != "") | (cells["end_latest"] != ""),
        acting=_is_acting(evidence, fitted, terms),
        joint=fitted.is_joint[pair],
        confidence=chance * start_chance * end_chance,
    )
    stated["end_cause"] = np.where(stated["ended"], np.array(EVENTS)[end.reported(_CAUSES)[1]], "")
    return stated[stated["confidence"] > LEAST_CONFIDENCE]


def _dates(evidence: Evidence, edge: _Edge, opposite: _Edge) -> tuple[dict[str, np.ndarray], np.ndarray]:
    """One edge's columns, and the chance that its date is right. Silence alone dates nothing."""
    limit, theirs = edge.limit(evidence)
    reported = edge.reported()[0]
    # Titles lag by days, so only the neighbour's report can give a day. Not even that can for one who has
    # resigned, whom some sources count as the holder until the successor's oath and others do not.
    beside = opposite.reported()[0][edge.neighbour]
    has_report, has_day = (beside > 0) | (reported > 0), (beside == DAY) & (theirs.precision > 0)
    has_day &= edge.reported(("resigns", "removed"))[0] != MONTH
    closed_in = np.where(has_day, DAY, np.minimum(np.minimum(theirs.precision, edge.held.precision), MONTH))
    closed_in *= has_report | edge.may_be_closed_in(evidence)
    # An article that is updated later keeps its first date, and then its "on Monday" is a week early.
    is_disputed = edge.is_disputed() | (opposite.is_disputed()[edge.neighbour] & has_day)
    finest = np.minimum(np.maximum(reported, closed_in), np.where(is_disputed, MONTH, DAY))
    stated, chance = edge.stated(finest * (edge.median <= evidence.horizon[1]))
    is_stated = stated.precision > 0

    def adds(times: _Times) -> np.ndarray:
        """Whether a limit says more than the stated date does."""
        is_within = columns.finest_precision(*np.sort([times.day, stated.day], axis=0)) >= stated.precision
        return ~is_stated | (is_within & (times.precision > stated.precision))

    inner, outer = ("latest", "earliest")[:: -edge.outward]
    basis = np.where(reported >= stated.precision, tables.REPORTED, tables.SUCCESSION)
    return {
        edge.name: stated.iso(),
        f"{edge.name}_basis": np.where(is_stated, basis, ""),
        f"{edge.name}_{inner}": edge.held.iso(adds(edge.held)),
        f"{edge.name}_{outer}": limit.iso(adds(limit)),
        "held_from" if edge.edge == START else "held_until": stated.unless(edge.held, adds(edge.held)).iso(),
    }, chance


def _estimates(
    evidence: Evidence, terms: pd.DataFrame, cells: dict[str, np.ndarray], start: _Edge, end: _Edge
) -> dict[str, np.ndarray]:
    """The years of the estimates: within the documents' years, and in order with all that is stated."""
    first, last = (
        np.clip(terms[f"{edge}_estimate"].to_numpy(), *evidence.horizon) for edge in ("start", "end")
    )
    first = np.minimum(
        first, terms["start_estimate"].where(terms["start_high"] < evidence.horizon[0], OPEN_END)
    )
    # Documents that only look back on a term do not carry it into their own years.
    before = columns.first_days(columns.years(np.array(evidence.horizon[:1]))) - 1
    last = np.where(end.held.day < evidence.horizon[0], np.minimum(terms["end_estimate"], before), last)
    first, last = (np.clip(columns.years(each), 1, _LAST_YEAR) for each in (first, last))
    held_from, held_until = (columns.parse(cells[name])[0] for name in ("held_from", "held_until"))
    first = np.where(cells["start"] != "", held_from, np.minimum(first, held_from))
    first = np.minimum(
        np.where(start.neighbour >= 0, np.maximum(first, held_until[start.neighbour]), first), held_from
    )
    last = np.where(end.neighbour >= 0, np.minimum(last, first[end.neighbour]), last)
    return {
        "first_year": first,
        "last_year": np.where(cells["end"] != "", held_until, np.maximum(last, held_until)),
    }


def _without_overlaps(evidence: Evidence, fitted: Fitted) -> pd.DataFrame:
    """The terms by seat and time. Each is likelier than not, but two may still not both be possible."""
    terms = fitted.terms
    for side in ("entity", "value"):
        group = numbered(evidence.attribute, getattr(evidence, side))[0]
        competes = limited(evidence, side) & ~fitted.is_joint
        while True:
            rivals = terms[competes[terms["pair"]]]
            rivals = rivals.iloc[np.lexsort((rivals["end_low"], rivals["start_high"], group[rivals["pair"]]))]
            clashes = ~starts_run(group[rivals["pair"]]) & (rivals["start_high"] < rivals["end_low"].shift())
            if not clashes.any():
                break
            later = np.flatnonzero(clashes)
            chance = rivals["chance"].to_numpy()
            terms = terms.drop(index=rivals.index[later - (chance[later - 1] < chance[later])].unique())
    order = np.lexsort((terms["end"], terms["start"], terms["day"], fitted.model.seat[terms["pair"]]))
    return terms.iloc[order].reset_index(drop=True)


def _with_mandates_joined(terms: pd.DataFrame) -> pd.DataFrame:
    """A second oath, or a resignation that comes to nothing, leaves a short gap that nobody else fills."""
    pair, start, end = (terms[name].to_numpy() for name in ("pair", "start", "end"))
    opens = starts_run(pair) | (start - np.roll(end, 1) >= DAYS_IN_YEAR)
    firsts, lasts = np.flatnonzero(opens), np.flatnonzero(np.roll(opens, -1))
    joined = {
        name: terms[name].to_numpy()[lasts if name.startswith("end") else firsts] for name in terms.columns
    }
    return pd.DataFrame(joined | {"chance": np.maximum.reduceat(terms["chance"].to_numpy(), firsts)})


def _follows_directly(terms: pd.DataFrame, fitted: Fitted, start: _Edge) -> np.ndarray:
    """Whether there is surely no room for a holder between each term and the one before it."""
    pair, chance = terms["pair"].to_numpy(), terms["chance"].to_numpy()
    room = np.maximum(terms["start_high"].to_numpy() - terms["end_low"].to_numpy()[start.neighbour], 0)
    is_direct = 1 / (1 + room * fitted.model.hazard[pair] / (2 * fitted.model.constants.direct))
    is_sure = (is_direct >= SURE) & (np.minimum(chance, chance[start.neighbour]) >= NEIGHBOUR_CONFIDENCE)
    return (start.neighbour >= 0) & is_sure & (pair != pair[start.neighbour])


def _is_acting(evidence: Evidence, fitted: Fitted, terms: pd.DataFrame) -> np.ndarray:
    """Whether the titles in each term mostly say "acting"."""
    rows = np.flatnonzero(fitted.pairs.vouches & np.isin(evidence.says, [Says.HOLDS, Says.BEGINS, Says.ENDS]))
    keys, pair = keyed(evidence.pair, evidence.first)[rows], terms["pair"].to_numpy()
    first = np.searchsorted(keys, keyed(pair, terms["start_low"].to_numpy()))
    after = np.searchsorted(keys, keyed(pair, terms["end_high"].to_numpy() + 1))
    so_far = np.append(0, np.cumsum(evidence.is_acting[rows]))
    return ratio(so_far[after] - so_far[first], after - first) >= ACTING_SHARE


def undated(evidence: Evidence, fitted: Fitted, dated: pd.DataFrame) -> pd.DataFrame:
    """The real pairs that are never seen in office at any time: "former president X", or no dates at all."""
    vouches, chance = fitted.pairs.vouches & (evidence.count > 0), fitted.pairs.chance
    is_former = vouches & (evidence.says == Says.HELD)
    is_told = is_former & evidence.is_dated & (evidence.signal == POST)
    never_dated = np.bincount(evidence.pair, vouches & evidence.is_dated) == 0
    often_former = (np.bincount(evidence.pair, is_told) > 1) & (chance >= SURE)
    chosen = (never_dated & (chance > LEAST_CONFIDENCE)) | often_former
    chosen[dated["pair"]] = False
    pair = np.flatnonzero(chosen)
    # Of each pair's rows, the first that calls it "former".
    earliest = leaders(evidence.pair, np.where(is_told, -evidence.last, -OPEN_END))
    told = earliest[np.searchsorted(evidence.pair, pair)]
    cells = {
        "ended": np.bincount(evidence.pair, is_former)[pair] > 0,
        "end_latest": columns.iso(evidence.last[told], evidence.precision[told] * is_told[told]),
        "joint": fitted.is_joint[pair],
        "confidence": chance[pair],
    }
    return tables.conform(pd.DataFrame(cells), tables.TERMS).assign(pair=pair, before=-1, after=-1)
