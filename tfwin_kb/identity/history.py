"""Articles keep a title for someone of long ago: "Senator Ruiz lost in a landslide"."""

import numpy as np

from tfwin_kb.groups import greatest, least, numbered
from tfwin_kb.identity.sightings import Sightings, Source
from tfwin_kb.names import countries
from tfwin_kb.sorting import stable_order
from tfwin_kb.text.columns import Trait
from tfwin_kb.time.spans import OPEN_END

_LONG_AGO = 15  # years, which few terms outlast
_A_CAREER = 45  # years
_QUOTED_SHARE = 0.25  # of a post's sightings; the dead are quoted too, but less often than the living
_ANOTHER_TIME = 10  # years
_NEAR, _AROUND = 60, 730  # days on either side
_OUTNUMBERED, _DWARFED = 1.5, 20  # times as many documents
_OFTEN, _OBSCURE, _WELL_KNOWN = 3, 3, 6  # mentions


def doubt_history(seen: Sightings) -> None:
    _doubt_bygone_titles(seen)
    _doubt_passing_mentions(seen)
    _doubt_outnumbered_titles(seen)
    _doubt_dissolved_states(seen)


def _doubt_bygone_titles(seen: Sightings) -> None:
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
    is_bygone |= (earliest <= seen.year[read] - _A_CAREER) & (count(is_news) == 0)
    seen.set_aside(read[doubtful & is_bygone])


def _doubt_outnumbered_titles(seen: Sightings) -> None:
    """People still say "Senator Ruiz" of one who has moved on, but "former" or her new title more often.

    A term's last days are kept, and so is a return: it is reported, or brings a run of plain titles.
    """
    is_read = seen.of_people & seen.is_placed & (seen.source == Source.DOCUMENT)
    is_over = is_read & seen.is_over & (seen.year != 0) & (seen.weight > 0)
    is_read &= (np.bincount(seen.value[is_over], minlength=len(seen.names)) > _OFTEN)[seen.value]
    read = np.flatnonzero(is_read & (is_over | seen.present))
    read = read[stable_order(seen.day[read])]
    post = numbered(seen.value[read], seen.entity[read], seen.office[read])[0]
    order = stable_order(post)
    read, post = read[order], post[order]
    over, present = is_over[read], seen.present[read]
    held, asked = present & (seen.weight[read] > 0), present & (np.bincount(post, over) > _OFTEN)[post]
    in_post, of_person = ((each.astype("int64") << 32) + seen.day[read] for each in (post, seen.value[read]))

    def count(rows: np.ndarray, before: int, after: int, time: np.ndarray = in_post) -> np.ndarray:
        times, at = np.sort(time[rows]), time[asked]
        return times.searchsorted(at + after, "right") - times.searchsorted(at - before)

    near = count(held, _NEAR, _NEAR)
    is_stray = (count(over, _AROUND, -1) >= _OFTEN) & (count(over, _NEAR, _AROUND) > 0)
    is_stray &= count(over, _AROUND, _AROUND) > _OUTNUMBERED * count(held, _AROUND, _AROUND)
    is_stray &= near <= np.maximum(count(over, _NEAR, _NEAR), 1)
    # Not so at a company, whose chief executive may well be its chair.
    is_public = seen.is_of(seen.entity_type[read[asked]], lambda each: each.is_place)
    is_stray |= is_public & (count(held, _NEAR, _NEAR, of_person) >= _DWARFED * near)
    is_reported = count(present & seen.dates_an_edge[read], _AROUND, _NEAR) > 0
    seen.set_aside(read[asked][is_stray & ~is_reported])


def _doubt_dissolved_states(seen: Sightings) -> None:
    """No one holds an office in a state that is no more, whatever the tense of the sentence."""
    last_year = np.array([countries.DISSOLVED.get(name, OPEN_END) for name in seen.names])
    is_late = seen.year > last_year[seen.entity]
    seen.set_aside(is_late & seen.present & seen.is_placed & (seen.source == Source.DOCUMENT))


def _doubt_passing_mentions(seen: Sightings) -> None:
    """Set aside the sightings of someone whom articles only name in passing, where that is a sign of history.

    It is one in an article that recalls another holder from long ago, and amid the sightings of a far better
    known holder of the same post. Where a post has several holders, no timeline would rule the lesser out.
    In a large corpus, one document's incidental mention is not enough either.
    """
    read = np.flatnonzero(seen.of_people & seen.is_placed & (seen.source == Source.DOCUMENT))
    recalled = seen.recalled_year[read]
    looks_back = np.zeros(seen.document.max(initial=0) + 1, bool)
    old = read[(recalled > 0) & (recalled <= seen.year[read] - _ANOTHER_TIME)]
    looks_back[seen.document[old]] = True

    rows = read[seen.present[read]]
    post = numbered(seen.value[rows], seen.entity[rows], seen.office[rows])[0]
    is_news = ~seen.has(Trait.NARRATED)[rows] | seen.dates_an_edge[rows]
    is_passing = np.bincount(post, is_news) == 0
    # A state or a company that is gone is often recalled, and seldom in the news.
    of_old, of_today = (
        np.bincount(seen.entity[each], minlength=len(seen.names)) for each in (old, rows[is_news])
    )
    is_history = looks_back[seen.document[rows]] | (of_old >= _OFTEN * (of_today + 1))[seen.entity[rows]]
    is_recalled = np.bincount(post, ~is_history | seen.is_aside[rows]) == 0

    mentions = np.bincount(post, seen.weight[rows])
    seat = numbered(seen.entity[rows], seen.office[rows])[0]
    is_amid = _lie_within(post, (seat.astype("int64") << 32) + seen.day[rows], mentions >= _WELL_KNOWN)
    is_doubtful = (is_passing & (is_recalled | (is_amid & (mentions <= _OBSCURE))))[post]
    if seen.is_large:
        is_incidental = np.bincount(post, ~seen.has(Trait.INCIDENTAL)[rows]) == 0
        is_doubtful |= is_incidental[post] & (seen.documents(rows, post) == 1)
    seen.set_aside(rows[is_doubtful])


def _lie_within(group: np.ndarray, time: np.ndarray, is_outer: np.ndarray) -> np.ndarray:
    """Whether each group's times lie between the first and the last of one of the outer groups."""
    limits = np.iinfo("int64")
    first = least(group, time, len(is_outer), limits.max)
    last = greatest(group, time, len(is_outer), limits.min)
    outer = np.flatnonzero(is_outer)[np.argsort(first[is_outer])]
    reach = np.maximum.accumulate(np.append(limits.min, last[outer]))
    return np.asarray(last < reach[np.searchsorted(first[outer], first)])
