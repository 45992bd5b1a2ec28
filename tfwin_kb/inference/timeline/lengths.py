"""How long an attribute's terms last, in years from the first year to the last."""

import numpy as np

from tfwin_kb.inference.timeline.arrays import Floats, Integers, with_year
from tfwin_kb.inference.timeline.sequence import YEARS

_PRIOR_TERMS = 20.0
PRIOR_MEDIAN = 5.0
_PRIOR_SPREAD = 0.8
_SMOOTHING_TERMS = 200.0
_EXTRA_YEARS = 3.0  # mentions at and beyond a term's boundaries are worth this many years inside it

_LOG_LENGTH = np.log(YEARS + 1.0)
_LAGS = np.arange(1, 9)
_MEDIANS = np.geomspace(0.5, 60, 200)
_MEDIAN_SPREAD = 0.7  # between attributes
_COMPARISON_WORTH = 0.2  # each year is in many comparisons, so they are far from independent
_STRAY_HOLDERS = 0.03


def median_from_turnover(pair: Integers, entity: Integers, year: Integers, held: Floats) -> float:
    """The median length that best explains how often an entity has the same holder some years later.

    Each row is a year in which a pair is mentioned, with the chance that it held then. No boundary enters
    into this, so it needs neither the ends of terms nor the holders whom the input never names.
    """

    def coincidences(owner: Integers) -> Floats:
        keys, row = np.unique(with_year(owner, year), return_inverse=True)
        weight, wanted = np.bincount(row, held), keys + _LAGS[:, None]
        later = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
        return (weight * weight[later] * (keys[later] == wanted)).sum(1)

    same, compared = coincidences(pair), coincidences(entity)
    curves = np.array([_log_normal(np.log(median + 1), _PRIOR_SPREAD) for median in _MEDIANS])
    # A term of n years has n - k years that it still holds k years later.
    stays = curves @ np.maximum(YEARS[:, None] - _LAGS, 0) / (curves @ YEARS)[:, None] * (1 - _STRAY_HOLDERS)
    log_likelihood = np.log(stays) @ same + np.log1p(-stays) @ (compared - same)
    log_prior = -((np.log(_MEDIANS / PRIOR_MEDIAN) / _MEDIAN_SPREAD) ** 2) / 2
    return float(_MEDIANS[np.argmax(_COMPARISON_WORTH * log_likelihood + log_prior)])


def length_weights(counts: Floats, median: float, handicap: float) -> Floats:
    """The prior of each length, given how many terms had it and the median that is otherwise expected.

    A longer term has more years to be mentioned in. A `handicap` of 1 divides that advantage out.
    """
    return _length_prior(counts, median) / (YEARS + _EXTRA_YEARS) ** handicap


def _length_prior(counts: Floats, median: float) -> Floats:
    """The chance of each length: the counts, smoothed toward the log-normal curve that fits them."""
    blended = counts + _PRIOR_TERMS * _log_normal(np.log(median + 1), _PRIOR_SPREAD)
    mean = np.average(_LOG_LENGTH, weights=blended)
    spread = np.sqrt(np.average((_LOG_LENGTH - mean) ** 2, weights=blended))
    smoothed = counts + max(_SMOOTHING_TERMS, counts.sum()) * _log_normal(mean, spread)
    return smoothed / smoothed.sum()


def _log_normal(mean: float, spread: float) -> Floats:
    density = np.exp(-(((_LOG_LENGTH - mean) / spread) ** 2) / 2 - _LOG_LENGTH)
    return density / density.sum()
