"""Which years the input speaks of. Silence about a year means little where the input is thin."""

from dataclasses import dataclass

import numpy as np

from tfwin_kb.inference.groups import starts_run
from tfwin_kb.inference.timeline.arrays import Floats, Integers
from tfwin_kb.inference.timeline.evidence import POST, Evidence

# Without documents' dates, the volumes at which the evidence begins and ends. Text often looks back.
_ONSET_VOLUME, _HORIZON_VOLUME = 0.9, 0.2
_LEAST_VOLUME = 0.03


@dataclass(frozen=True)
class Coverage:
    first_year: int
    volume: Floats  # by year, where a usual year has 1; the two outer entries are 0 and stand for all beyond
    onset: int  # the year in which the evidence begins
    horizon: int  # and that in which it stops
    has_documents: bool  # those two are documents' dates, and not a guess from the volume

    def at(self, years: Integers) -> Floats:
        return self.volume.take(years - self.first_year, mode="clip")

    def fullness(self, years: Integers) -> Floats:
        """The volume as a factor: never above 1, and never 0."""
        return np.clip(self.at(years), _LEAST_VOLUME, 1)

    def between(self, earlier: Integers, later: Integers) -> Floats:
        """The volume of the years strictly between two that the input has."""
        so_far = np.cumsum(self.volume)
        return so_far[later - 1 - self.first_year] - so_far[earlier - self.first_year]


def measure_coverage(evidence: Evidence) -> Coverage:
    dated = evidence.year != 0
    years = evidence.year[dated & starts_run(evidence.pair, evidence.year)].astype(int)
    if not len(years):
        return Coverage(0, np.zeros(1), 0, 0, False)
    first_year = int(years.min()) - 1
    volume = np.append(np.bincount(years - first_year), 0).astype(float)
    volume /= (volume**2).sum() / volume.sum()
    published = evidence.year[dated & (evidence.signal == POST)]
    if len(published):
        return Coverage(first_year, volume, int(published.min()), int(published.max()), True)
    onset, horizon = np.flatnonzero(volume >= _ONSET_VOLUME)[0], np.flatnonzero(volume >= _HORIZON_VOLUME)[-1]
    return Coverage(first_year, volume, first_year + int(onset), first_year + int(horizon), False)
