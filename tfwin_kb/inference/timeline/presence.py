"""The times at which the evidence puts a pair in office."""

from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from tfwin_kb.groups import starts_run
from tfwin_kb.inference.timeline.reports import START, Reports
from tfwin_kb.inference.timeline.sightings import SightingScores
from tfwin_kb.ordering import in_order
from tfwin_kb.time import columns


class Anchors(NamedTuple):
    """One day for each pair and year with a presence, sorted by pair and day. A term covers at least one."""

    pair: np.ndarray
    day: np.ndarray


class Presence(NamedTuple):
    pair: np.ndarray
    first: np.ndarray
    last: np.ndarray
    precision: np.ndarray
    day: np.ndarray  # the one that stands for it
    weight: np.ndarray

    @classmethod
    def stacked(cls, *parts: "Presence") -> Self:
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def where(self, chosen: np.ndarray) -> Self:
        return type(self)(*(column[chosen] for column in self))

    @classmethod
    def of_sightings(cls, seen: SightingScores) -> Self:
        return cls(seen.pair, seen.first, seen.last, seen.precision, seen.day, seen.amount).where(
            seen.is_citable
        )

    @classmethod
    def of_reports(cls, reports: Reports, horizon: int) -> Self:
        """A term runs from its start until its end is told. One who is only chosen may never take office."""
        starts = reports.edge == START
        day = np.where(starts, reports.last, reports.first)
        weight = np.where(reports.is_prompt, 1e-3, 1e-6)
        found = cls(reports.pair, reports.first, reports.last, reports.precision, day - ~starts, weight)
        is_awaited = starts & ~reports.is_prompt & reports.is_read
        return found.where(~reports.is_hint & ~is_awaited & (reports.first <= horizon))

    def anchors(self) -> Anchors:
        """The middle one of each year."""
        order = in_order(self.pair, self.day, self.weight)
        pair, day, weight = self.pair[order], self.day[order], self.weight[order]
        year = np.cumsum(starts_run(pair, columns.years(day))) - 1
        so_far = pd.Series(weight).groupby(year).cumsum().to_numpy()
        past_half = np.flatnonzero(2 * so_far >= np.bincount(year, weight)[year] * (1 - 1e-9))
        chosen = past_half[starts_run(year[past_half])]
        return Anchors(pair[chosen], day[chosen])
