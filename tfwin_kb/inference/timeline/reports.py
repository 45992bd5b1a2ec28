"""What the reports of a start or an end say of its day."""

import numpy as np

from tfwin_kb import tables
from tfwin_kb.inference.groups import greatest, numbered, starts_run
from tfwin_kb.inference.timeline.constants import DAY_SLACK, Constants
from tfwin_kb.inference.timeline.evidence import ANNOUNCED, EVENTS, Evidence, damped
from tfwin_kb.inference.wording import COMING, NEW, OUTGOING
from tfwin_kb.time.dates import DAY, MONTH

START, END = 0, 1
_EDGE = np.array([END if name == OUTGOING or tables.EVENTS.get(name) == "end" else START for name in EVENTS])
_HINTS = [EVENTS.index(name) for name in (NEW, COMING, OUTGOING)]
_ONE_STORY_DAYS = 180  # reports of one edge that are this close tell of one handover
_DELAYS = np.array([0.05, 0.15, 0.3, 0.6, 1, 1.5, 2, 3, 5])  # in mean delays: where the grid is cut


class Reports:
    """Each report puts its boundary within its time, or some days later (earlier, for "new").

    The reports of one handover repeat one another. So they sharpen where it falls, as a product, but add
    little to the odds that it is a handover at all, and not a second oath or a resignation that is withdrawn.
    """

    def __init__(
        self, evidence: Evidence, event: np.ndarray, weight: np.ndarray, constants: Constants
    ) -> None:
        rows = np.flatnonzero((event > 0) & (weight > 0))
        same, firsts = numbered(
            *(each[rows] for each in (evidence.pair, _EDGE[event], evidence.first, evidence.last, event))
        )
        total = np.bincount(same, (weight * evidence.count)[rows], len(firsts))
        rows = rows[firsts]
        self.pair, self.first, self.last = evidence.pair[rows], evidence.first[rows], evidence.last[rows]
        self.event = event[rows]
        self.edge, self.is_hint = _EDGE[self.event], np.isin(self.event, _HINTS)
        self.is_prompt = ~self.is_hint & ~np.isin(self.event, ANNOUNCED)
        odds = np.where(self.is_prompt, constants.prompt_odds, constants.announced_odds)
        self._delay = np.where(self.event == EVENTS.index(NEW), -1, 1) * constants.delay_days
        self.odds = odds * damped(total, constants)

        # "Becomes" and "is dismissed", dated only by their documents, come with some slack.
        is_loose = self.is_prompt & (evidence.precision[rows] == DAY) & (self.first < self.last)

        self._on_time = np.where(is_loose, constants.loose_share, self.is_prompt)
        # A planned end slips with the successor's start, so only that can give its day.
        is_planned_end = (self.edge == END) & (self.first > evidence.published[rows])
        finest = np.where(self.is_prompt & ~is_loose & ~is_planned_end, DAY, MONTH)
        self.precision = np.minimum(evidence.precision[rows], finest)
        self.is_read = evidence.is_reported[rows]

        follows = ~starts_run(self.pair, self.edge)
        follows[1:] &= self.first[1:] - self.last[:-1] <= _ONE_STORY_DAYS
        self._story = np.cumsum(~follows) - 1
        strongest = greatest(self._story, self.odds, int((~follows).sum()), 0)
        self._story_odds = strongest * (np.bincount(self._story, self.odds) / strongest) ** constants.burst
        # An announcement that is told again says no more of the delay that follows it.
        kind = numbered(self._story, self.event)[0]
        self._power = np.bincount(kind)[kind] ** (constants.burst * self.is_prompt - 1.0)

    @property
    def earliest(self) -> np.ndarray:
        """The first day on which each report lets its boundary fall, but for rare delays."""
        return self.first + np.minimum(3 * self._delay, 0).astype("int64")

    @property
    def latest(self) -> np.ndarray:
        return self.last + (np.maximum(3 * self._delay, 0) * ~self.is_prompt).astype("int64")

    def cuts(self) -> tuple[np.ndarray, np.ndarray]:
        """The pairs and the days at which the grid must be cut to follow the reports."""
        days = [self.first + offset for offset in (-3 * DAY_SLACK, -DAY_SLACK, -1, 0)] + [self.last + 1]
        days += [self.last + 1 + (self._delay * each).astype("int64") for each in _DELAYS]
        return np.tile(self.pair, len(days)), np.concatenate(days)

    def log_factors(
        self, reports: np.ndarray, row: np.ndarray, edges: np.ndarray, prior: np.ndarray
    ) -> np.ndarray:
        """log(1 + odds · density / prior) for each row and cell of a grid, from some reports of one edge.

        `row` is each report's row, and `prior` the chance of a boundary in each cell without any report.
        """
        factors = np.zeros(prior.shape)
        if len(reports):
            ratios = self.odds[reports, None] * self._chances(reports, edges[row]) / prior[row]
            stories = np.flatnonzero(starts_run(self._story[reports]))
            together = np.add.reduceat(np.log1p(ratios) * self._power[reports, None], stories)
            top = together.max(axis=1, keepdims=True)
            density = np.exp(together - top) - np.exp(-top)
            total = np.maximum((density * prior[row[stories]]).sum(axis=1, keepdims=True), 1e-300)
            np.add.at(
                factors, row[stories], density / total * self._story_odds[self._story[reports[stories]], None]
            )
        return np.log1p(factors)

    def _chances(self, reports: np.ndarray, edges: np.ndarray) -> np.ndarray:
        first, after = self.first[reports, None], self.last[reports, None] + 1
        on_time, delay = self._on_time[reports, None], self._delay[reports, None]

        def by(mean: np.ndarray | float) -> np.ndarray:
            return (_area(edges - first, mean) - _area(edges - after, mean)) / (after - first)

        # A report that is on time may still be a day or two late.
        punctual = 0.75 * np.clip((edges - first) / (after - first), 0, 1) + 0.25 * by(-DAY_SLACK / 4)
        return np.maximum(np.diff(on_time * punctual + (1 - on_time) * by(delay)), 0)


def _area(days: np.ndarray, mean: np.ndarray | float) -> np.ndarray:
    """The integral of the distribution function of an exponential delay. A negative mean looks back."""
    ahead, size = np.maximum(days * np.sign(mean), 0), np.abs(mean)
    forward = ahead + size * np.expm1(-ahead / size)
    return np.where(np.sign(mean) > 0, forward, days + forward)
