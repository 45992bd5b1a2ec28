"""The grid of days, and what a posterior on it says of a start or an end."""

from functools import cached_property

import numpy as np
import pandas as pd

from tfwin_kb.inference.timeline.constants import DAY_SLACK, SURE
from tfwin_kb.time import columns

EDGES = ("start", "end")


def keyed(group: np.ndarray, day: np.ndarray) -> np.ndarray:
    """One integer that orders by group, then by day."""
    return (group.astype("int64") << 32) + day + 2**31


def unkeyed(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return keys >> 32, (keys & 0xFFFFFFFF) - 2**31


class Grid:
    """For each seat, the days at which its cells begin. Cells are single days where the evidence is dense."""

    def __init__(self, edges: np.ndarray, seat: np.ndarray) -> None:
        self.edges, self.seat = edges, seat
        self._keys = keyed(np.arange(len(edges))[:, None], edges).ravel()

    @cached_property
    def years(self) -> np.ndarray:
        return columns.years((self.edges[:, 1:] + self.edges[:, :-1]) // 2)

    def cell(self, row: np.ndarray, day: np.ndarray) -> np.ndarray:
        """The cell that begins on each day, for the pairs in these rows."""
        seat = self.seat[row]
        return np.searchsorted(self._keys, keyed(seat, day)) - seat * self.edges.shape[1]


class _Distribution:
    """One boundary of each of some terms. Within a cell every day is as likely."""

    def __init__(self, edges: np.ndarray, weights: np.ndarray) -> None:
        chances = np.exp(weights - weights.max(axis=1, keepdims=True, initial=-np.inf))
        self._edges, self._rows = edges, np.arange(len(edges))
        self._chances = chances / chances.sum(axis=1, keepdims=True)
        self._so_far = np.cumsum(self._chances, axis=1)

    def quantile(self, share: float) -> np.ndarray:
        first, after, before, chance = self._cells((self._so_far >= share).argmax(axis=1))
        return np.minimum(first + ((share - before) / chance * (after - first)).astype("int64"), after - 1)

    def within(self, first: np.ndarray, last: np.ndarray) -> np.ndarray:
        return self._before(last + 1) - self._before(first)

    def _before(self, day: np.ndarray) -> np.ndarray:
        day = np.clip(day, self._edges[:, 0], self._edges[:, -1])
        first, after, before, chance = self._cells((self._edges[:, 1:] >= day[:, None]).argmax(axis=1))
        return before + chance * (day - first) / np.maximum(after - first, 1)

    def _cells(self, cell: np.ndarray) -> tuple[np.ndarray, ...]:
        """Of one cell in each row: its first day, the next cell's, the chance before it and its own."""
        rows, chance = self._rows, self._chances[self._rows, cell]
        return self._edges[rows, cell], self._edges[rows, cell + 1], self._so_far[rows, cell] - chance, chance


def describe(edges: np.ndarray, starts: np.ndarray, ends: np.ndarray, reach: float) -> dict[str, np.ndarray]:
    """For each edge: the median, the chance of its day, month and year, two limits, and the estimate."""
    described: dict[str, np.ndarray] = {}
    for edge, weights, estimate in zip(EDGES, (starts, ends), (1 - reach, reach), strict=True):
        distribution = _Distribution(edges, weights)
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


def no_terms() -> pd.DataFrame:
    nothing = np.zeros(0, "int64")
    described = describe(np.zeros((0, 2), "int64"), np.zeros((0, 1)), np.zeros((0, 1)), 0.5)
    return pd.DataFrame({"pair": nothing, "day": nothing, "chance": np.zeros(0), **described})
