"""How long an attribute's terms last, in years from the first year to the last."""

import numpy as np

from tfwin_kb.inference.timeline.arrays import Floats
from tfwin_kb.inference.timeline.sequence import YEARS

_PRIOR_TERMS = 20.0
_PRIOR_MEDIAN = 5.0
_PRIOR_SPREAD = 0.8
_SMOOTHING_TERMS = 200.0
_EXTRA_YEARS = 3.0  # mentions at and beyond a term's boundaries are worth this many years inside it

_LOG_LENGTH = np.log(YEARS + 1.0)


def length_weights(counts: Floats, handicap: float) -> Floats:
    """The prior of each length, given how many terms had it.

    A longer term has more years to be mentioned in. A `handicap` of 1 divides that advantage out.
    """
    return _length_prior(counts) / (YEARS + _EXTRA_YEARS) ** handicap


def _length_prior(counts: Floats) -> Floats:
    """The chance of each length: the counts, smoothed toward the log-normal curve that fits them."""
    blended = counts + _PRIOR_TERMS * _log_normal(np.log(_PRIOR_MEDIAN + 1), _PRIOR_SPREAD)
    mean = np.average(_LOG_LENGTH, weights=blended)
    spread = np.sqrt(np.average((_LOG_LENGTH - mean) ** 2, weights=blended))
    smoothed = counts + max(_SMOOTHING_TERMS, counts.sum()) * _log_normal(mean, spread)
    return smoothed / smoothed.sum()


def _log_normal(mean: float, spread: float) -> Floats:
    density = np.exp(-(((_LOG_LENGTH - mean) / spread) ** 2) / 2 - _LOG_LENGTH)
    return density / density.sum()
