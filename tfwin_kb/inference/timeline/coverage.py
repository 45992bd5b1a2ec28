"""Which years the input speaks of. Silence about a year means little where the input is thin."""

from dataclasses import dataclass

import numpy as np

from tfwin_kb.inference.timeline.arrays import Floats, Integers
from tfwin_kb.inference.timeline.evidence import POST, Evidence
from tfwin_kb.inference.tuples import starts_run

_COVERED_VOLUME = 0.2  # without documents' dates, the evidence spans the years that have this much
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
    well_covered = first_year + np.flatnonzero(volume >= _COVERED_VOLUME)
    known = published if len(published) else well_covered
    return Coverage(first_year, volume, int(known.min()), int(known.max()), len(published) > 0)
