"""The likelihood of every term on a grid of days, and the terms that its posterior gives."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from tfwin_kb.groups import Members, first_rows, leaders, least, sorted_runs, starts_run
from tfwin_kb.inference.rows import Rows
from tfwin_kb.inference.timeline import boundaries
from tfwin_kb.inference.timeline.boundaries import Grid
from tfwin_kb.inference.timeline.chain import Board, posterior
from tfwin_kb.inference.timeline.constants import SLIP_DAYS, Constants
from tfwin_kb.inference.timeline.presence import Anchors
from tfwin_kb.inference.timeline.reports import END, START, Reports
from tfwin_kb.inference.timeline.sightings import SightingScores, Steps
from tfwin_kb.sorting import distinct, stable_order
from tfwin_kb.time import columns

_BATCH_CELLS = 1 << 18  # pairs and reports, times cells, that are weighed at once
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
        anchored = np.bincount(self.anchors.pair, minlength=len(self.seat)) > 0
        seat = np.where(anchored, self.seat, -1)
        members = [Members(seat[each.pair]) for each in (self.anchors, self.steps, self.reports)]
        for seats, grid in self._grids(seat):
            anchors, steps, reports = (each.of(seats) for each in members)
            held[anchors], terms = self._solve_seats(grid, anchors, steps, reports)
            found.append(terms)
        joined = {name: np.concatenate([each[name] for each in found]) for name in found[0]}
        order = sorted_runs(joined["pair"], joined["day"])[0]
        return held, pd.DataFrame({name: column[order] for name, column in joined.items()}, copy=False)

    def _grids(self, seat: np.ndarray) -> Iterator[tuple[np.ndarray, Grid]]:
        """Batches of seats, with a row of cells for each. `seat` is -1 for a pair without an anchor."""
        anchors, steps = self.anchors, self.steps
        years = columns.years(anchors.day)
        firsts = first_rows(seat[anchors.pair], years)
        around = columns.day_numbers(years[firsts, None] + _CUT_YEARS, 1, 1)
        cuts = [
            (anchors.pair, anchors.day),
            (anchors.pair, anchors.day + 1),
            (np.repeat(anchors.pair[firsts], len(_CUT_YEARS)), around.ravel()),
            (steps.pair, steps.earliest_end),
            (steps.pair, steps.latest_start + 1),
            self.reports.cuts(),
        ]
        keys = distinct(np.concatenate([boundaries.keyed(seat[pair], day) for pair, day in cuts]))
        cut_seat, day = boundaries.unkeyed(keys[keys.searchsorted(0) :])
        firsts = np.flatnonzero(starts_run(cut_seat))
        seats, sizes = cut_seat[firsts], np.diff(firsts, append=len(day))
        order = stable_order(sizes)
        cells = np.bincount(np.append(seat, seat[self.reports.pair]) + 1)[seats + 1] * sizes
        batch = np.cumsum(cells[order]) // _BATCH_CELLS
        for chosen in np.split(order, np.flatnonzero(np.diff(batch)) + 1) if len(order) else ():
            rows = Rows(sizes[chosen])
            yield seats[chosen], Grid(rows, day[rows.counted_from(firsts[chosen])])

    def _solve_seats(
        self, by_seat: Grid, anchors: np.ndarray, steps: np.ndarray, reports: np.ndarray
    ) -> tuple[np.ndarray, dict[str, np.ndarray]]:
        """The anchors come seat by seat, in the order of the grid's rows."""
        pair, day = self.anchors.pair[anchors], self.anchors.day[anchors]
        opens = starts_run(pair)
        pairs, row = pair[opens], np.cumsum(opens) - 1
        seat = np.cumsum(starts_run(self.seat[pairs])) - 1
        grid = by_seat.of_rows(seat)[0]
        cell = grid.cell(row, day)
        # Of two anchors on one day, the pair whose evidence is older comes first.
        order = np.lexsort(((np.bincount(row, day) / np.bincount(row))[row], day, seat[row]))
        solved = posterior(
            Board(
                *self._weights(pairs, grid, steps, reports),
                self._handovers(by_seat, seat, pairs),
                by_seat.rows.lengths,
                seat,
                row[order],
                (cell - grid.rows.firsts[row])[order],
            )
        )
        held, joined = np.empty((2, len(order)))
        held[order], joined[order] = solved.held, solved.joined

        core, chance = _cores(row, held, joined)
        by_term, cells = grid.of_rows(row[core])
        at_core = by_term.rows.repeated(cell[core])
        starts = np.where(cells <= at_core, solved.starts[cells], -np.inf)
        ends = np.where(cells >= at_core, solved.ends[cells], -np.inf)
        described = boundaries.describe(by_term, starts, ends, self.constants.reach)
        return held, {"pair": pair[core], "day": day[core], "chance": chance, **described}

    def _handovers(self, by_seat: Grid, seat: np.ndarray, pairs: np.ndarray) -> np.ndarray:
        """An end and a start in one cell meet directly, or are apart with the end first half the time."""
        hazard = by_seat.rows.repeated(least(seat, self.hazard[pairs], seat[-1] + 1, 1))
        return np.log(self.constants.direct / (hazard * np.maximum(by_seat.widths, 1)) + 0.5)

    def _weights(
        self, pairs: np.ndarray, grid: Grid, steps: np.ndarray, reports: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """The weights of entering and of leaving office in each cell. Between them a term gains the scores of
        the steps that it covers, and pays for its length and for the silence."""
        constants, rows, hazard = self.constants, grid.rows, self.hazard[pairs]
        row = np.empty_like(self.seat)
        row[pairs] = np.arange(len(pairs))
        prior = rows.repeated(hazard) * np.maximum(grid.widths, 1e-9)
        cost = prior + self.sightings.silence(pairs, grid)
        paid = rows.accumulated(np.add, cost) - cost / 2
        step_row, score = row[self.steps.pair[steps]], self.steps.score[steps]

        def gained(days: np.ndarray) -> np.ndarray:
            return rows.accumulated(np.add, np.bincount(grid.cell(step_row, days), score, rows.size))

        def reported(edge: int) -> np.ndarray:
            own = reports[self.reports.edge[reports] == edge]
            return self.reports.log_factors(own, row[self.reports.pair[own]], grid, prior)

        base = np.log(prior)
        base[rows.lasts] = -np.inf
        is_earlier = grid.edges + grid.widths <= rows.repeated(self.main_term[0][pairs] - SLIP_DAYS)
        is_later = grid.edges > rows.repeated(self.main_term[1][pairs] + SLIP_DAYS)

        comeback = rows.repeated(np.log(self.comeback[pairs]))
        # Long terms seldom start or end in any one cell. This evens out their total weight.
        odds = (1 + 1 / (hazard * constants.length_days)) ** 2 / 4
        enter = base + rows.repeated(np.log(odds)) + comeback * is_later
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
