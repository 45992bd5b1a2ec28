"""Documents whose dates cannot be right, such as 1970-01-01 or 9999-12-31 in an archive of the 2010s."""

import numpy as np
import pandas as pd

from tfwin_kb.time import columns

_FAR_YEARS = 20  # from every other document
_LARGEST_SHARE = 0.01  # of the dates. More than that are an archive of another time
_FEWEST_OTHERS = 5


def are_misdated(observations: pd.DataFrame) -> np.ndarray:
    """Which observations are of the few documents that a gap of decades parts from all the rest."""
    published = observations["published"].cat
    year = columns.parse(published.categories.tolist())[0]
    dated = (year != 0) & (np.bincount(published.codes, minlength=len(year)) > 0)
    years, which = np.unique(year[dated], return_inverse=True)
    era = np.cumsum(np.diff(years, prepend=years[:1]) > _FAR_YEARS)[which]
    sizes = np.bincount(era)
    is_stray = (sizes <= max(1, _LARGEST_SHARE * len(era))) & (sizes.max(initial=0) >= _FEWEST_OTHERS)
    misdated = np.zeros(len(year), bool)
    misdated[dated] = is_stray[era]
    return misdated[published.codes]


def without_misdated(observations: pd.DataFrame) -> pd.DataFrame:
    misdated = are_misdated(observations)
    return observations[~misdated] if misdated.any() else observations
