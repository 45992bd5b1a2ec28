"""What the reports of a start or an end say of its day."""

import numpy as np

from tfwin_kb import english, tables
from tfwin_kb.groups import greatest, leaders, numbered, starts_run
from tfwin_kb.inference.rows import Rows, exp
from tfwin_kb.inference.timeline.boundaries import Grid
from tfwin_kb.inference.timeline.constants import DAY_SLACK, ONE_STORY_DAYS, SAME_DAY_SHARE, Constants
from tfwin_kb.inference.timeline.evidence import ANNOUNCED, POST, Evidence, damped
from tfwin_kb.inference.timeline.sightings import Steps
from tfwin_kb.inference.wording import COMING, EVENTS, NEW, OUTGOING
from tfwin_kb.sorting import distinct
from tfwin_kb.time.dates import DAY, MONTH

START, END = 0, 1
_EDGE = np.array([END if name == OUTGOING or tables.EVENTS.get(name) == "end" else START for name in EVENTS])
_HINTS = [EVENTS.index(name) for name in (NEW, COMING, OUTGOING)]
_DELAYS = np.array([0.05, 0.15, 0.3, 0.6, 1, 1.5, 2, 3, 5])  # in mean delays: where the grid is cut
_LONGEST_DELAY = 50  # in mean delays. The chance of a longer one is lost in rounding


class Reports:
    """Each report puts its boundary within its time, or some days later (earlier, for "new").

    A share p of a kind of report is on time. Of the rest, the share p follows soon and the others late.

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
        has_slack = (evidence.precision[rows] == DAY) & (self.first < self.last)
        # "Has resigned" and "after the resignation" look back from their document, never ahead.
        is_posted = evidence.signal[rows] == POST
        self.last = np.where(is_posted, np.minimum(self.last, evidence.published[rows]), self.last)
        self.event = event[rows]
        self.edge, self.is_hint = _EDGE[self.event], np.isin(self.event, _HINTS)
        self.is_prompt = ~self.is_hint & ~np.isin(self.event, ANNOUNCED)
        self.odds = damped(total, constants) * np.select(
            [self.is_prompt, self.is_hint],
            [constants.prompt_odds, constants.hint_odds],
            constants.announced_odds,
        )
        self._soon, self._delay = (
            constants.soon_days,
            np.where(self._tells(NEW), -1, 1) * constants.delay_days,
        )

        # "Becomes" and "is dismissed", dated only by their documents, come with some slack.
        is_loose = self.is_prompt & has_slack & ~self._tells("sworn_in", "dies")
        # A head of government is elected by the parliament, and stays on as a caretaker when it turns.
        governs = _governs(evidence)[self.pair]
        is_chosen = self._tells("appointed") | (governs & self._tells("elected"))
        is_announced = is_chosen | self._tells("resigns") | (governs & self._tells("removed"))
        self._on_time = np.select(
            [is_chosen & is_posted & ~has_slack, is_announced, is_loose],
            [constants.appointed_share, constants.announced_share, constants.loose_share],
            self.is_prompt,
        )
        # A planned end slips with the successor's start, so only that can give its day.
        is_planned_end = (self.edge == END) & (self.first > evidence.published[rows])
        gives_day = (self._on_time == 1) & (self.last - self.first <= DAY_SLACK) & ~is_planned_end
        finest = np.where(gives_day, DAY, MONTH)
        self.precision = np.minimum(evidence.precision[rows], finest)
        self.is_read = evidence.is_reported[rows]
        shows_office = self.is_read & is_posted & (self.is_prompt | (self.edge == END))
        self._witness = constants.witness * np.minimum(total, 1) * shows_office

        follows = ~starts_run(self.pair, self.edge)
        follows[1:] &= self.first[1:] - self.last[:-1] <= ONE_STORY_DAYS
        self._story = np.cumsum(~follows) - 1
        strongest = greatest(self._story, self.odds, int((~follows).sum()), 0)
        self._story_odds = strongest * (np.bincount(self._story, self.odds) / strongest) ** constants.burst
        # An announcement that is told again says no more of the delay that follows it. A report of the year
        # does not repeat one of the day, and must not blunt it.
        kind = numbered(self._story, self.event, evidence.precision[rows] == DAY)[0]
        self._power = np.bincount(kind)[kind] ** (constants.burst * self.is_prompt - 1.0)

    def _tells(self, *events: str) -> np.ndarray:
        return np.isin(self.event, [EVENTS.index(name) for name in events])

    @property
    def earliest(self) -> np.ndarray:
        """The first day on which each report lets its boundary fall, but for rare delays."""
        return self.first + np.minimum(3 * self._delay, 0).astype("int64")

    @property
    def latest(self) -> np.ndarray:
        return self.last + (np.maximum(3 * self._delay, 0) * ~self.is_prompt).astype("int64")

    def steps(self) -> Steps:
        """Even a second oath, or a resignation that is withdrawn, shows its pair in office at its time."""
        shown = distinct(leaders(self._story, self._witness))
        shown = shown[self._witness[shown] > 0]
        lag = np.where(self.edge == START, round(3 * self._soon), 0)
        earliest_end, latest_start = self.first - 3 * DAY_SLACK, self.last + lag
        return Steps(self.pair[shown], earliest_end[shown], latest_start[shown], self._witness[shown])

    def cuts(self) -> tuple[np.ndarray, np.ndarray]:
        """The pairs and the days at which the grid must be cut to follow the reports."""
        days = [self.first + offset for offset in (-3 * DAY_SLACK, -DAY_SLACK, -1, 0)] + [self.last + 1]
        days += [self.last + 1 + (self._delay * each).astype("int64") for each in _DELAYS]
        return np.tile(self.pair, len(days)), np.concatenate(days)

    def log_factors(self, reports: np.ndarray, row: np.ndarray, grid: Grid, prior: np.ndarray) -> np.ndarray:
        """log(1 + odds · density / prior) for each cell of a grid, from some reports of one edge.

        `row` is each report's row, and `prior` the chance of a boundary in each cell without any report.
        """
        reached, cells, chances = self._chances(reports, row, grid)
        ratios = reached.repeated(self.odds[reports]) * chances / prior[cells]

        # A story has the cells that any of its reports reaches.
        opens = starts_run(self._story[reports])
        firsts, story = np.flatnonzero(opens), np.cumsum(opens) - 1
        since = np.minimum.reduceat(cells[reached.firsts], firsts)
        stories = Rows(np.maximum.reduceat(cells[reached.lasts], firsts) + 1 - since)
        places = cells + reached.repeated((stories.firsts - since)[story])
        together = np.bincount(
            places, np.log1p(ratios) * reached.repeated(self._power[reports]), stories.size
        )
        top, shares = stories.scaled(together)
        density, cells = shares - stories.repeated(exp(-top)), stories.counted_from(since)
        total = np.maximum(stories.reduced(np.add, density * prior[cells]), 1e-300)
        odds = stories.repeated(self._story_odds[self._story[reports[firsts]]])
        return np.log1p(np.bincount(cells, density / stories.repeated(total) * odds, len(prior)))

    def _chances(
        self, reports: np.ndarray, row: np.ndarray, grid: Grid
    ) -> tuple[Rows, np.ndarray, np.ndarray]:
        """The cells that each report reaches, and the chance of each: a day within the report's time, and
        then one of three delays, or none."""
        first, last, on_time = self.first[reports], self.last[reports], self._on_time[reports]
        shares = np.array([on_time * (1 - SAME_DAY_SHARE), (1 - on_time) * on_time, (1 - on_time) ** 2])
        means = np.array(np.broadcast_arrays(-DAY_SLACK / 4, self._soon, self._delay[reports]))
        longest = (_LONGEST_DELAY * means * (shares > 0)).astype("int64")
        earliest, latest = first + np.minimum(longest, 0), last + np.maximum(longest, 0)
        reached, cells = grid.between(row, earliest.min(axis=0), latest.max(axis=0))
        since, length = (grid.edges[cells] - reached.repeated(first)).astype(float), last - first + 1.0
        so_far = np.clip(since / reached.repeated(length), 0, 1)
        shift = reached.firsts - cells[reached.firsts]  # from a cell to its place among a report's
        for delay, (share, mean) in enumerate(zip(shares, means, strict=True)):
            own = np.flatnonzero(share)
            rows, places = grid.between(row[own], earliest[delay, own], latest[delay, own])
            places += rows.repeated(shift[own])
            days, usual = since[places], rows.repeated(mean[own])
            moved = _pending(days, usual) - _pending(days - rows.repeated(length[own]), usual)
            so_far[places] += moved * rows.repeated((share * np.abs(mean) / length)[own])
        chances = np.maximum(np.diff(so_far, append=0), 0)
        chances[reached.lasts] = 0
        return reached, cells, chances


def _governs(evidence: Evidence) -> np.ndarray:
    """By pair, whether its office is that of a head of government."""
    heads = english.words("head_of_government")
    return np.array([not heads.isdisjoint(each.roles) for each in evidence.attributes], bool)[
        evidence.attribute
    ]


def _pending(days: np.ndarray, mean: np.ndarray) -> np.ndarray:
    """The chance that an exponential delay outlasts so many days. A negative mean looks back."""
    return exp(np.minimum(days / -mean, 0))
