"""What each observation adds to the log-likelihood of a term that covers its time."""

from typing import NamedTuple, Self

import numpy as np

from tfwin_kb.groups import leaders, least, numbered, ratio, starts_run
from tfwin_kb.inference.timeline.boundaries import Grid
from tfwin_kb.inference.timeline.constants import Constants
from tfwin_kb.inference.timeline.coverage import Coverage
from tfwin_kb.inference.timeline.evidence import POST, Evidence, damped
from tfwin_kb.inference.wording import EVENTS, LASTING, Says
from tfwin_kb.settings import SIGNALS
from tfwin_kb.sorting import distinct
from tfwin_kb.time import columns
from tfwin_kb.time.calendar import DAYS_IN_YEAR
from tfwin_kb.time.spans import OPEN_END

_LIFETIME_DAYS = 36_500


class Steps(NamedTuple):
    """A term gains the score if it starts by `latest_start` and lasts to `earliest_end`."""

    pair: np.ndarray
    earliest_end: np.ndarray
    latest_start: np.ndarray
    score: np.ndarray

    @classmethod
    def stacked(cls, *parts: "Steps") -> Self:
        return cls(*map(np.concatenate, zip(*parts, strict=True)))


class SightingScores:
    """A pair's sightings in a year are negative binomial, with a mean λ in office and μ out of it.

    So each sighting scores log[λ(r + μ) / μ(r + λ)], and each year in office costs r·log[(r + λ) / (r + μ)].
    λ follows the entity's coverage. In the score, μ is a share of the pair's usual count and of its rivals'
    that year. In the cost, which is also paid for years without sightings, it is that share of λ.
    """

    def __init__(
        self,
        evidence: Evidence,
        coverage: Coverage,
        weight: np.ndarray,
        vouches: np.ndarray,
        seat: np.ndarray,
        constants: Constants,
    ) -> None:
        """`weight` is each row's worth as a sighting; below 0 it speaks against a term at its time."""
        self._coverage = coverage
        self._stray = np.array([constants.stray_post, constants.stray_tag])
        self._shape = np.array([constants.steadiness_post, constants.steadiness_tag])
        rows = np.flatnonzero(weight)
        time, times = numbered(
            *(
                each[rows]
                for each in (evidence.pair, evidence.first, evidence.last, evidence.signal, weight > 0)
            )
        )
        total = np.bincount(time, (weight * evidence.count)[rows], len(times))
        times = rows[times]
        amount = np.sign(total) * damped(np.abs(total), constants)
        pair, signal, middle = evidence.pair[times], evidence.signal[times], evidence.middle[times]
        seen = amount > 0
        self.pair, self.day, self.amount = pair[seen], middle[seen], amount[seen]
        self.first, self.last = evidence.first[times][seen], evidence.last[times][seen]
        self.precision = evidence.precision[times][seen]
        # Where there are sentences, only one that gives the title may be cited for a day in office.
        self.is_citable = (np.bincount(time, (vouches | ~evidence.is_quoted)[rows], len(times)) > 0)[seen]

        score = self.amount * self._unit_scores(evidence.pairs, signal[seen], seat, constants)

        against = ~seen & (signal == POST)
        # Someone who is named daily is now and then called "former" by mistake, or in a misdated document.
        year = numbered(pair, signal, columns.years(middle))[0]
        cost = constants.former / (1 + constants.stray_post * np.bincount(year, amount * seen)[year][against])
        self.steps = Steps.stacked(
            Steps(self.pair, self.day, self.day, score),
            # On the day of a handover, one is "former" and the other "elect" for some hours only.
            Steps(pair[against], middle[against] + 1, middle[against] - 1, amount[against] * cost),
        )

    def _unit_scores(
        self, pairs: int, signal: np.ndarray, seat: np.ndarray, constants: Constants
    ) -> np.ndarray:
        year = columns.years(self.day)
        cell, cells = numbered(self.pair, signal, year)
        count = np.bincount(cell, self.amount, len(cells))
        pair, signal, year = self.pair[cells], signal[cells], year[cells]
        covered = np.maximum(self._coverage.amount(pair, signal, year), count)
        # Years are weighed by their sightings, so that years with only a stray barely lower the rate. One
        # sighting a year is left out, since a year is looked at only because it has one.
        channel, size = pair * len(SIGNALS) + signal, pairs * len(SIGNALS)
        further = np.maximum(count - 1, 0) + constants.lone_rate
        self._rate = ratio(
            np.bincount(channel, count * further, size), np.bincount(channel, count * covered, size)
        )
        inside = self._rate[channel] * covered
        crowd = numbered(seat[pair], signal, year)[0]
        usual = ratio(np.bincount(channel, count * further, size), np.bincount(channel, count, size))[channel]
        rivals = np.bincount(crowd, count)[crowd] - count
        outside = self._stray[signal] * (usual + constants.crowd * rivals)
        shape = self._shape[signal]
        return np.maximum(np.log(inside * (shape + outside) / (outside * (shape + inside))), 0)[cell]

    def silence(self, pairs: np.ndarray, grid: Grid) -> np.ndarray:
        """What it costs each of some pairs to be in office through each cell of its row of the grid."""
        cost = np.zeros(grid.rows.size)
        for signal, (stray, shape) in enumerate(zip(self._stray, self._shape, strict=True)):
            rate = self._rate[pairs * len(SIGNALS) + signal]
            row = np.flatnonzero(rate)
            first, last = self._coverage.extent(pairs[row], signal)
            covered, cells = grid.between(row, first, last)
            begins = grid.edges[cells]
            ends = begins + grid.widths[cells]
            days = np.minimum(ends, covered.repeated(last + 1)) - np.maximum(begins, covered.repeated(first))
            # Neighbouring cells mostly lie in one year.
            row, year = covered.repeated(row), columns.years((begins + ends) // 2)
            runs = np.flatnonzero(starts_run(row, year))
            inside = rate[row[runs]] * self._coverage.amount(pairs[row[runs]], signal, year[runs])
            yearly = shape * np.log((shape + inside) / (shape + stray * inside))
            cost[cells] += yearly.repeat(np.diff(runs, append=len(row))) * np.maximum(days, 0) / DAYS_IN_YEAR
        return cost


def unbroken_steps(evidence: Evidence, usable: np.ndarray, hazard: np.ndarray) -> Steps:
    """ "President X, in power since 1987" ties a start to a sighting, so the years between cost nothing."""
    rows = (evidence.says == Says.BEGINS) & evidence.goes_on & (evidence.last < evidence.published)
    rows = np.flatnonzero(rows & (usable > 0) & (evidence.published < OPEN_END))
    rows = rows[distinct(leaders(evidence.pair[rows], (evidence.published - evidence.last)[rows]))]
    pair, start, seen = evidence.pair[rows], evidence.last[rows], evidence.published[rows]
    return Steps(pair, seen, start, hazard[pair] * (seen - start))


def lasting_steps(evidence: Evidence, usable: np.ndarray, vouches: np.ndarray, constants: Constants) -> Steps:
    """Where only dates in the text are known, the present tense still says that a term ran when the
    documents were written. Most of the dates lie before that."""
    days = evidence.middle[usable > 0]
    is_lasting = evidence.event == EVENTS.index(LASTING)
    share = np.where(is_lasting, 1, constants.present * vouches * (evidence.says == Says.HOLDS))
    total = np.bincount(evidence.pair, usable * share * (evidence.horizon[1] == OPEN_END))
    pair = np.flatnonzero(total)
    written = np.zeros(len(evidence.attributes), "int64")
    for number in distinct(evidence.attribute[pair]):
        own = days[evidence.attribute[evidence.pair[usable > 0]] == number]
        written[number] = np.quantile(own, constants.written, method="lower")
    score = constants.lasting * np.minimum(total[pair], 1)
    # A step that no start can gain is a cost of ending early, and no evidence for a further term.
    long_before = least(evidence.pair[usable > 0], days, evidence.pairs, OPEN_END)[pair] - _LIFETIME_DAYS
    return Steps(pair, written[evidence.attribute[pair]], long_before, score)
