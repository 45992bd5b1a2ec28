"""Articles keep a title for someone of long ago: "Senator Ruiz lost in a landslide"."""

from collections.abc import Callable

import numpy as np

from tfwin_kb.groups import Groups, numbered
from tfwin_kb.identity.sightings import Sightings, Source
from tfwin_kb.names import countries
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
    read = np.flatnonzero(seen.of_people & seen.is_placed & seen.is_from(Source.DOCUMENT))
    posts = seen.groups(read, seen.value, seen.entity, seen.office)
    year, day, recalled = seen.year[read], seen.day[read], seen.recalled_year[read]
    present, weight, dates_an_edge = seen.present[read], seen.weight[read], seen.dates_an_edge[read]

    def count(rows: np.ndarray) -> np.ndarray:
        return posts.total(weight * rows)

    def first(times: np.ndarray, rows: np.ndarray) -> np.ndarray:
        return posts.spread(posts.least(np.where(rows, times, np.int32(OPEN_END))))

    earliest = first(recalled, recalled != 0)
    was_over = (first(day, seen.is_former[read] & (year != 0)) < day) | (earliest <= year - _LONG_AGO)
    doubtful = present & was_over
    doubts, news = count(doubtful), count(doubtful & (~seen.has(Trait.NARRATED)[read] | dates_an_edge))
    is_bygone = (news <= _QUOTED_SHARE * doubts) & (count(present & ~was_over) == 0)
    is_bygone &= (count(seen.real[read] & ~present) >= doubts) & ~posts.any(dates_an_edge & present)
    is_ancient = (earliest <= year - _A_CAREER) & posts.spread(news == 0)
    seen.set_aside(read[doubtful & (posts.spread(is_bygone) | is_ancient)])


def _doubt_outnumbered_titles(seen: Sightings) -> None:
    """People still say "Senator Ruiz" of one who has moved on, but "former" or her new title more often.

    A term's last days are kept, and so is a return: it is reported, or brings a run of plain titles.
    """
    is_read = seen.of_people & seen.is_placed & seen.is_from(Source.DOCUMENT)
    is_over = is_read & seen.is_over & (seen.year != 0) & (seen.weight > 0)
    is_read &= (np.bincount(seen.value[is_over], minlength=len(seen.names)) > _OFTEN).take(seen.value)
    read = np.flatnonzero(is_read & (is_over | seen.present))
    posts = seen.groups(read, seen.value, seen.entity, seen.office)
    over, present = is_over[read], seen.present[read]
    held, asked = present & (seen.weight[read] > 0), present & posts.spread(posts.total(over) > _OFTEN)
    in_post, of_person = (
        (each.astype("int64") << 32) + seen.day[read] for each in (posts.numbers(), seen.value[read])
    )
    days = Groups(in_post[asked])  # a post's sightings of one day share their answer
    firsts = np.flatnonzero(asked)[days.firsts]

    def counter(rows: np.ndarray, time: np.ndarray = in_post) -> Callable[[int, int], np.ndarray]:
        """Counts the rows from so many days before to so many after."""
        times, at = np.sort(time[rows]), time[firsts]
        return lambda before, after: times.searchsorted(at + after, "right") - times.searchsorted(at - before)

    count_held, count_over = counter(held), counter(over)
    near = count_held(_NEAR, _NEAR)
    is_stray = (count_over(_AROUND, -1) >= _OFTEN) & (count_over(_NEAR, _AROUND) > 0)
    is_stray &= count_over(_AROUND, _AROUND) > _OUTNUMBERED * count_held(_AROUND, _AROUND)
    is_stray &= near <= np.maximum(count_over(_NEAR, _NEAR), 1)
    # Not so at a company, whose chief executive may well be its chair.
    is_public = seen.is_of(seen.entity_type[read[firsts]], lambda each: each.is_place)
    is_stray |= is_public & (counter(held, of_person)(_NEAR, _NEAR) >= _DWARFED * near)
    is_reported = counter(present & seen.dates_an_edge[read])(_AROUND, _NEAR) > 0
    seen.set_aside(read[asked][days.spread(is_stray & ~is_reported)])


def _doubt_dissolved_states(seen: Sightings) -> None:
    """No one holds an office in a state that is no more, whatever the tense of the sentence."""
    gone = [number for number, name in enumerate(seen.names) if name in countries.DISSOLVED]
    is_held = seen.present & seen.is_placed & seen.is_from(Source.DOCUMENT)
    rows = np.flatnonzero(is_held & seen.among(seen.entity, gone))
    asked = seen.tally(rows, seen.entity)
    last_year = asked.spread([countries.DISSOLVED[seen.names[state]] for (state,) in asked.rows])
    seen.set_aside(rows[seen.year[rows] > last_year])


def _doubt_passing_mentions(seen: Sightings) -> None:
    """Set aside the sightings of someone whom articles only name in passing, where that is a sign of history.

    It is one in an article that recalls another holder from long ago, and amid the sightings of a far better
    known holder of the same post. Where a post has several holders, no timeline would rule the lesser out.
    In a large corpus, one document's incidental mention is not enough either.
    """
    is_read = seen.of_people & seen.is_placed & seen.is_from(Source.DOCUMENT)
    looks_back = np.zeros(seen.document.max(initial=0) + 1, bool)
    old = np.flatnonzero(
        is_read & (seen.recalled_year > 0) & (seen.recalled_year <= seen.year - _ANOTHER_TIME)
    )
    looks_back[seen.document[old]] = True

    rows = np.flatnonzero(is_read & seen.present)
    posts = seen.groups(rows, seen.value, seen.entity, seen.office)
    entity, office = seen.entity[rows[posts.firsts]], seen.office[rows[posts.firsts]]
    document, day = seen.document[rows], seen.day[rows]
    news = posts.total((~seen.has(Trait.NARRATED) | seen.dates_an_edge)[rows])
    # A state or a company that is gone is often recalled, and seldom in the news.
    of_old = np.bincount(seen.entity[old], minlength=len(seen.names))
    is_gone = of_old >= _OFTEN * (np.bincount(entity, news, len(seen.names)) + 1)
    is_history = is_gone[entity] | ~posts.any(~looks_back.take(document))
    is_recalled = is_history & ~posts.any(seen.is_aside[rows])

    mentions, seat = posts.total(seen.weight[rows]), numbered(entity, office)[0] << 32
    is_amid = _lie_within(seat + posts.least(day), seat + posts.greatest(day), mentions >= _WELL_KNOWN)
    is_doubtful = (news == 0) & (is_recalled | (is_amid & (mentions <= _OBSCURE)))
    if seen.is_large:
        is_incidental = ~posts.any(~seen.has(Trait.INCIDENTAL)[rows])
        is_doubtful |= is_incidental & (posts.least(document) == posts.greatest(document))
    seen.set_aside(rows[posts.spread(is_doubtful)])


def _lie_within(first: np.ndarray, last: np.ndarray, is_outer: np.ndarray) -> np.ndarray:
    """Whether each span lies within one of the outer ones."""
    outer = np.flatnonzero(is_outer)[np.argsort(first[is_outer])]
    reach = np.maximum.accumulate(np.append(np.iinfo("int64").min, last[outer]))
    return np.asarray(last < reach[np.searchsorted(first[outer], first)])
