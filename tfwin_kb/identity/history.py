"""Articles keep a title for someone of long ago: "Senator Ruiz lost in a landslide"."""

import numpy as np

from tfwin_kb.groups import least, numbered
from tfwin_kb.identity.sightings import Sightings, Source
from tfwin_kb.text.columns import Trait
from tfwin_kb.time.spans import OPEN_END

_LONG_AGO = 15  # years, which few terms outlast
_QUOTED_SHARE = 0.25  # of a post's sightings; the dead are quoted too, but less often than the living


def doubt_bygone_titles(seen: Sightings) -> None:
    """Set a post's sightings aside if the corpus looks back on it as often, and they only tell stories."""
    read = np.flatnonzero(seen.of_people & seen.is_placed & (seen.source == Source.DOCUMENT))
    post, firsts = numbered(seen.value[read], seen.entity[read], seen.office[read])
    day, present = seen.day[read], seen.present[read]
    is_former = seen.is_former[read] & (seen.year[read] != 0)

    def count(rows: np.ndarray) -> np.ndarray:
        return np.bincount(post[rows], seen.weight[read[rows]], len(firsts))[post]

    was_over = least(post[is_former], day[is_former], len(firsts), OPEN_END)[post] < day
    recalled = np.flatnonzero(seen.recalled_year[read])
    earliest = least(post[recalled], seen.recalled_year[read[recalled]], len(firsts), OPEN_END)[post]
    was_over |= earliest <= seen.year[read] - _LONG_AGO
    doubtful = present & was_over
    is_news = doubtful & (~seen.has(Trait.NARRATED)[read] | seen.dates_an_edge[read])
    is_bygone = (count(is_news) <= _QUOTED_SHARE * count(doubtful)) & (count(present & ~was_over) == 0)
    is_bygone &= count(seen.real[read] & ~present) >= count(doubtful)
    is_bygone &= np.bincount(post, seen.dates_an_edge[read] & present)[post] == 0
    seen.set_aside(read[doubtful & is_bygone])
