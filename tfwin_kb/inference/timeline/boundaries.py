"""The grid of days, and what a posterior on it says of a start or an end."""

import numpy as np

from tfwin_kb.inference.rows import Rows
from tfwin_kb.inference.timeline.constants import DAY_SLACK, SURE
from tfwin_kb.time import columns

EDGES = ("start", "end")


def keyed(group: np.ndarray, day: np.ndarray | int) -> np.ndarray:
    """One integer that orders by group, then by day."""
    return (group.astype("int64") << 32) + day + 2**31


def unkeyed(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return keys >> 32, (keys & 0xFFFFFFFF) - 2**31


class Grid:
    """A row of cells for each of some pairs. Cells are single days where the evidence is dense.

    A row's last cell has no days. It only marks where the one before it ends.
    """

    def __init__(self, rows: Rows, edges: np.ndarray) -> None:
        """`edges` are the days on which the cells begin."""
        self.rows, self.edges = rows, edges
        self.widths = np.diff(edges, append=0)
        self.widths[rows.lasts] = 0
        self._keys = rows.repeated(keyed(np.arange(len(rows.lengths)), 0)) + edges

    def of_rows(self, chosen: np.ndarray) -> tuple["Grid", np.ndarray]:
        """A grid of these rows, which may repeat; and which of our cells it has."""
        rows = Rows(self.rows.lengths[chosen])
        cells = rows.counted_from(self.rows.firsts[chosen])
        return Grid(rows, self.edges[cells]), cells

    def cell(self, row: np.ndarray, day: np.ndarray) -> np.ndarray:
        """The cell of each day in its row, or the nearest."""
        return np.maximum(self._keys.searchsorted(keyed(row, day), "right") - 1, self.rows.firsts[row])

    def between(self, row: np.ndarray, first: np.ndarray, last: np.ndarray) -> tuple[Rows, np.ndarray]:
        """For each of some spans, the cells of its row that it meets, and one more."""
        since = self.cell(row, first)
        until = np.clip(self.cell(row, last) + 1, since, self.rows.lasts[row])
        stretches = Rows(until - since + 1)
        return stretches, stretches.counted_from(since)


class _Distribution:
    """One boundary of each of some terms, in a row of its own. Within a cell every day is as likely."""

    def __init__(self, grid: Grid, weights: np.ndarray) -> None:
        self._grid, rows = grid, grid.rows
        chances = rows.scaled(weights)[1]
        self._chances = chances / rows.repeated(rows.reduced(np.add, chances))
        self._so_far = rows.accumulated(np.add, self._chances)

    def quantile(self, share: float) -> np.ndarray:
        rows = self._grid.rows
        first, width, before, chance = self._cells(rows.firsts + rows.reduced(np.add, self._so_far < share))
        return first + np.minimum(((share - before) / chance * width).astype("int64"), width - 1)

    def within(self, first: np.ndarray, last: np.ndarray) -> np.ndarray:
        return self._until(last) - self._until(first - 1)

    def _until(self, day: np.ndarray) -> np.ndarray:
        first, width, before, chance = self._cells(self._grid.cell(np.arange(len(day)), day))
        return before + chance * np.clip(day + 1 - first, 0, width) / np.maximum(width, 1)

    def _cells(self, cell: np.ndarray) -> tuple[np.ndarray, ...]:
        """Of one cell in each row: its first day, its days, the chance before it and its own."""
        chance = self._chances[cell]
        return self._grid.edges[cell], self._grid.widths[cell], self._so_far[cell] - chance, chance


def describe(grid: Grid, starts: np.ndarray, ends: np.ndarray, reach: float) -> dict[str, np.ndarray]:
    """For each edge: the median, the chance of its day, month and year, two limits, and the estimate."""
    described: dict[str, np.ndarray] = {}
    for edge, weights, estimate in zip(EDGES, (starts, ends), (1 - reach, reach), strict=True):
        distribution = _Distribution(grid, weights)
        median = distribution.quantile(0.5)
        year, month, _ = columns.year_month_day(median)
        described |= {
            edge: median,
            f"{edge}_day": distribution.within(median - DAY_SLACK, median + DAY_SLACK),
            f"{edge}_month": distribution.within(
                columns.first_days(year, month), columns.last_days(year, month)
            ),
            f"{edge}_year": distribution.within(columns.first_days(year), columns.last_days(year)),
            f"{edge}_low": distribution.quantile(1 - SURE),
            f"{edge}_high": distribution.quantile(SURE),
            f"{edge}_estimate": distribution.quantile(estimate),
        }
    return described


def no_terms() -> dict[str, np.ndarray]:
    nothing = np.zeros(0, "int64")
    described = describe(Grid(Rows(nothing), nothing), np.zeros(0), np.zeros(0), 0.5)
    return {"pair": nothing, "day": nothing, "chance": np.zeros(0), **described}
