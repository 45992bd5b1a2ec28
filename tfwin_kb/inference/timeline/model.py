"""The likelihood of every term on a grid of days, and the terms that its posterior gives."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from tfwin_kb.groups import Members, leaders, least, numbered, starts_run
from tfwin_kb.inference.timeline import boundaries
from tfwin_kb.inference.timeline.chain import Board, posterior
from tfwin_kb.inference.timeline.constants import SLIP_DAYS, Constants
from tfwin_kb.inference.timeline.presence import Anchors
from tfwin_kb.inference.timeline.reports import END, START, Reports
from tfwin_kb.inference.timeline.sightings import SightingScores, Steps
from tfwin_kb.sorting import distinct
from tfwin_kb.time import columns

_BATCH_CELLS = 1 << 19  # pairs and reports, times cells, that are weighed at once
_CUT_YEARS = np.array(
    [-40, -20, -12, -8, -5, -3, -2, -1, 0, 1, 2, 3, 4, 6, 9, 13, 21, 41]
)  # around an anchor


@dataclass(frozen=True)
class Model:
    constants: Constants
    seat: np.ndarray  # by pair
    hazard: np.ndarray  # by pair: the chance that a term ends on any one day
    # By pair: a term that ends before the first of these days, or starts after the second, is a further one.
    main_term: tuple[np.ndarray, np.ndarray]
    comeback: np.ndarray  # by pair: the weight of such a term
    sightings: SightingScores
    steps: Steps
    reports: Reports
    anchors: Anchors

    def solve(self) -> tuple[np.ndarray, pd.DataFrame]:
        """The chance that each anchor is held; and the terms, sorted by pair and time."""
        held, found = np.zeros(len(self.anchors.pair)), [boundaries.no_terms()]
        members = [Members(self.seat[each.pair]) for each in (self.anchors, self.steps, self.reports)]
        for seats, edges in self._grids():
            anchors, steps, reports = (np.sort(each.of(seats)) for each in members)
            held[anchors], terms = self._solve_seats(seats, edges, anchors, steps, reports)
            found.append(terms)
        return held, pd.concat(found).sort_values(["pair", "day"], ignore_index=True)

    def _grids(self) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Batches of seats, with the days at which their cells begin. The last day repeats as padding."""
        anchors, steps = self.anchors, self.steps
        years = columns.years(anchors.day)
        firsts = numbered(self.seat[anchors.pair], years)[1]
        around = columns.day_numbers(years[firsts, None] + _CUT_YEARS, 1, 1)
        cuts = [
            (anchors.pair, anchors.day),
            (anchors.pair, anchors.day + 1),
            (np.repeat(anchors.pair[firsts], len(_CUT_YEARS)), around.ravel()),
            (steps.pair, steps.earliest_end),
            (steps.pair, steps.latest_start + 1),
            self.reports.cuts(),
        ]
        pair, day = map(np.concatenate, zip(*cuts, strict=True))
        anchored = distinct(anchors.pair)
        used = np.isin(pair, anchored)
        keys = distinct(boundaries.keyed(self.seat[pair[used]], day[used]))
        seat, day = boundaries.unkeyed(keys)
        seats, firsts, sizes = np.unique(seat, return_index=True, return_counts=True)
        # Seats of about one size go together, so that little of a batch is padding.
        kind = np.log2(sizes).astype("int64")
        order = np.argsort(kind, kind="stable")
        cells = np.bincount(self.seat[np.append(anchored, self.reports.pair)])[seats] * sizes
        batch = np.cumsum(starts_run(kind[order], np.cumsum(cells[order]) // _BATCH_CELLS))
        for chosen in np.split(order, np.flatnonzero(np.diff(batch)) + 1) if len(order) else ():
            places = np.minimum(np.arange(sizes[chosen].max()), sizes[chosen, None] - 1)
            yield seats[chosen], day[firsts[chosen, None] + places]

    def _solve_seats(
        self,
        seats: np.ndarray,
        edges: np.ndarray,
        anchors: np.ndarray,
        steps: np.ndarray,
        reports: np.ndarray,
    ) -> tuple[np.ndarray, pd.DataFrame]:
        pairs, row = np.unique(self.anchors.pair[anchors], return_inverse=True)
        grid = boundaries.Grid(edges, np.searchsorted(seats, self.seat[pairs]))
        day = self.anchors.day[anchors]
        enter, leave = self._weights(pairs, grid, steps, reports)
        hazard = least(grid.seat, self.hazard[pairs], len(seats), 1)
        # An end and a start in one cell meet directly. Or they are apart, and the end is first half the time.
        handover = np.log(self.constants.direct / (hazard[:, None] * np.maximum(np.diff(edges), 1)) + 0.5)
        # Of two anchors on one day, the pair whose evidence is older comes first.
        order = np.lexsort(((np.bincount(row, day) / np.bincount(row))[row], day, grid.seat[row]))
        cell = grid.cell(row, day)
        solved = posterior(Board(enter, leave, handover, grid.seat, row[order], cell[order]))
        held, joined = np.empty((2, len(order)))
        held[order], joined[order] = solved.held, solved.joined

        core, chance = _cores(row, held, joined)
        columns_, own = np.arange(enter.shape[1]), row[core]
        starts = np.where(columns_ <= cell[core, None], solved.starts[own], -np.inf)
        ends = np.where(columns_ >= cell[core, None], solved.ends[own], -np.inf)
        described = boundaries.describe(grid.edges[grid.seat[own]], starts, ends, self.constants.reach)
        return held, pd.DataFrame({"pair": pairs[own], "day": day[core], "chance": chance, **described})

    def _weights(
        self, pairs: np.ndarray, grid: boundaries.Grid, steps: np.ndarray, reports: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """The weights of entering and of leaving office in each cell. Between them a term gains the scores of
        the steps that it covers, and pays for its length and for the silence."""
        constants, edges = self.constants, grid.edges[grid.seat]
        widths = np.diff(edges)
        prior = self.hazard[pairs, None] * np.maximum(widths, 1e-9)
        cost = prior + self.sightings.silence(pairs, edges, grid.years[grid.seat])
        paid = np.cumsum(cost, axis=1) - cost / 2

        steps = steps[np.isin(self.steps.pair[steps], pairs)]
        row, score = np.searchsorted(pairs, self.steps.pair[steps]), self.steps.score[steps]

        def gained(days: np.ndarray) -> np.ndarray:
            places = row * edges.shape[1] + grid.cell(row, days)
            return np.cumsum(np.bincount(places, score, edges.size).reshape(edges.shape)[:, :-1], axis=1)

        def reported(edge: int) -> np.ndarray:
            own = reports[(self.reports.edge[reports] == edge) & np.isin(self.reports.pair[reports], pairs)]
            return self.reports.log_factors(own, np.searchsorted(pairs, self.reports.pair[own]), edges, prior)

        base = np.where(widths > 0, np.log(prior), -np.inf)
        is_earlier = edges[:, 1:] <= self.main_term[0][pairs, None] - SLIP_DAYS
        is_later = edges[:, :-1] > self.main_term[1][pairs, None] + SLIP_DAYS

        comeback = np.log(self.comeback[pairs, None])
        # Long terms seldom start or end in any one cell. This evens out their total weight.
        odds = (1 + 1 / (self.hazard[pairs, None] * constants.length_days)) ** 2 / 4
        enter = base + np.log(odds) + comeback * is_later
        leave = base + comeback * is_earlier
        return (
            enter + reported(START) - gained(self.steps.latest_start[steps] + 1) + paid,
            leave + reported(END) + gained(self.steps.earliest_end[steps]) - paid,
        )


def _cores(pair: np.ndarray, held: np.ndarray, joined: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The surest anchor of each term, and the chance of a term there that is not the one before it."""
    likely = np.flatnonzero(held > 0.5)
    goes_on = ~starts_run(pair[likely], likely - np.arange(len(likely)))
    goes_on &= 2 * joined[likely] > np.minimum(held[likely], held[likely - 1])
    term = np.cumsum(~goes_on) - 1
    core = likely[distinct(leaders(term, held[likely].round(6)))]
    first = likely[~goes_on]
    is_later = ~starts_run(pair[first])
    return core, np.minimum(held[core], 1) * (1 - is_later * np.minimum(joined[first] / held[first], 1))
