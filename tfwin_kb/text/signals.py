"""Each reading's time under both signals."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import pyarrow as pa

from tfwin_kb import english, tables
from tfwin_kb.arrays import spread
from tfwin_kb.settings import SIGNALS
from tfwin_kb.sorting import among
from tfwin_kb.text import lexicon as lx
from tfwin_kb.text.passage import Passage
from tfwin_kb.text.readings import Edge, Readings
from tfwin_kb.text.rules import Kind
from tfwin_kb.text.tokens import Tokens
from tfwin_kb.text.units import Units
from tfwin_kb.time.dates import Date
from tfwin_kb.time.sentences import Tense, TimeTag, is_relative, time_tags
from tfwin_kb.time.words import WEEKDAYS

_TAG_WINDOW = 20  # words on either side of a pair in which its time tag is sought, as in the paper
_TENSE_WINDOW = 12  # words before a date in which "will" puts it ahead
_AHEAD = ("will", "shall", "due", "scheduled", "expected", "plans")
_SPEAKING = ("said", "says", "told", "tells", "added")
_PRESENT = (*_SPEAKING, "is", "has", "will")
_OF_THE_DAY = (*WEEKDAYS, "today", "yesterday", "week", "say", "according", "are", "have", "current", "new")
_CLAUSE_BREAKS = (
    *(",", ";", "(", "and", "but", "who", "which", "that", "when", "while", "would"),
    *("before", "after", "since", "until", "because"),
)
_LONG_AGO = 60  # days
_DISTANT = 730  # days; a sentence that names a later time is mostly about those who are still in office
_EVENTS = ("", *tables.EVENTS)
_EDGES = ("", "start", "end")
_NO_DATE = Date(0)
_TAG = SIGNALS.index("tag")
_ROW = np.dtype(
    [(name, np.int64) for name in ("reading", "signal", "event", "year", "month", "day", "slack")]
)


def dates_in(words: str, published: Date | None, tense: Tense) -> tuple[TimeTag, ...]:
    spaced = f" {words} "
    return _tags(spaced, published if is_relative(spaced) else None, tense)


@lru_cache(maxsize=1 << 16)
def _tags(spaced: str, published: Date | None, tense: Tense) -> tuple[TimeTag, ...]:
    return tuple(time_tags(spaced, published, tense))


def other_time_dates(units: Units, sentences: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The DATE units of some sentences that are over, well before their documents; and which by years."""
    dates = units.dates[among(np.searchsorted(units.breaks, units.dates), sentences)]
    passage = units.passage
    # Most dates are days of the week, which are never long ago. Nor is "last week".
    dates = dates[~passage.tokens.among(*WEEKDAYS, "week", at=units.end[dates] - 1)]
    start = units.start[dates]
    texts = passage.texts(start, units.end[dates]).to_pylist()
    days_ago = []
    for words, document in zip(texts, passage.tokens.text_of(start).tolist(), strict=True):
        published = passage.published[document]
        if published and (tags := dates_in(words, published, Tense.UNKNOWN)) and tags[-1].edge != "start":
            days_ago.append(published.first - tags[-1].date.last - tags[-1].slack)
        else:
            days_ago.append(0)
    age = np.array(days_ago, np.int64)
    return dates[age > _LONG_AGO], age[age > _LONG_AGO] > _DISTANT


def is_dated_by(units: Units, titled: np.ndarray, dates: np.ndarray) -> np.ndarray:
    """Whether, of some DATE units, the one before or the one after each title is of its clause."""
    found = np.zeros(len(titled), bool)
    following = np.searchsorted(dates, titled)
    for side in (following - 1, following) if len(dates) else ():
        date = dates.take(side, mode="clip")
        rows = np.flatnonzero(np.searchsorted(units.breaks, date) == np.searchsorted(units.breaks, titled))
        spans = (edge[each[rows]] for each in (titled, date) for edge in (units.start, units.end))
        found[rows] |= _in_one_clause(units.passage.tokens, *spans)
    return found


def is_narrated(passage: Passage, readings: Readings) -> np.ndarray:
    """Which readings stand in an article that neither quotes the holder nor says what they do now."""
    return (
        ~_stands_beside(passage.tokens, readings, _PRESENT)
        & ~passage.is_brief[passage.tokens.text_of(readings.place)]
    )


def is_incidental(passage: Passage, readings: Readings) -> np.ndarray:
    """Which readings stand in a sentence that may keep a title from any time.

    One kind tells of a life or a crime. The other is in an article, has no word of the present, and has the
    title before the name, where a body's name is also most often misread. The news of countries keeps its
    titles better.
    """
    tokens, place = passage.tokens, readings.place
    is_story = (readings.start < place) & ~passage.is_brief[tokens.text_of(place)]
    of_country = np.isin(passage.mention_kind[readings.entity], (Kind.COUNTRY, Kind.DEMONYM))
    is_story &= ~(of_country & (readings.entity >= 0))
    is_story &= ~tokens.in_sentence_with(place, tokens.places_of(*_PRESENT, *_OF_THE_DAY))
    looks_back = tokens.in_sentence_with(place, tokens.places_of(*english.words("retrospective")))
    # Far more monarchs are recalled than reign: "a coin once owned by King X".
    is_story |= tokens.among(*english.words("royal"), at=readings.start) & tokens.among(
        "by", "of", at=readings.start - 1
    )
    return is_story | (looks_back & ~_stands_beside(tokens, readings, _SPEAKING))


def _stands_beside(tokens: Tokens, readings: Readings, words: tuple[str, ...]) -> np.ndarray:
    following = np.minimum(readings.end + tokens.among(",", at=readings.end), len(tokens.word) - 1)
    return np.asarray(tokens.among(*words, at=following) | tokens.among(*words, at=readings.start - 1))


def signals(
    passage: Passage, readings: Readings, edges: Sequence[Edge], units: Units
) -> tuple[np.ndarray, np.ndarray, dict[str, pa.Array]]:
    """A row for each reading's `post` signal, and one for each date that the text gives it.

    Returns the reading of each row, which rows date an event, and the columns of time.
    """
    document = passage.tokens.text_of(readings.place)
    posts = np.zeros(len(document), _ROW)
    posts["reading"] = np.arange(len(document))
    published = np.array([each or _NO_DATE for each in passage.days])
    posts["year"], posts["month"], posts["day"] = published[passage.day[document]].T
    dated = []
    for reading, event, date, slack in dict.fromkeys(edges):
        if date:
            dated.append((reading, _TAG, _EVENTS.index(event), *date, slack))
        elif posts["year"][reading] and not posts["event"][reading]:
            posts["event"][reading], posts["slack"][reading] = _EVENTS.index(event), slack
    undated = np.delete(posts["reading"], [reading for reading, *_ in dated])
    nearest = _nearest_dates(passage, readings, undated, units)
    rows = np.concatenate([posts, np.array(dated + nearest, _ROW)])
    signal, events = rows["signal"], rows["event"]
    edge = np.array([_EDGES.index(tables.EVENTS.get(each, "")) for each in _EVENTS], np.int8)[events]
    return (
        rows["reading"],
        (signal == _TAG) & (events != 0),
        {
            "signal": pa.DictionaryArray.from_arrays(signal.astype(np.int8), SIGNALS),
            "edge": pa.DictionaryArray.from_arrays(edge, _EDGES),
            "event": pa.DictionaryArray.from_arrays(events.astype(np.int8), _EVENTS),
            "year": pa.array(rows["year"].astype(np.int16)),
            "month": pa.array(rows["month"].astype(np.int8)),
            "day": pa.array(rows["day"].astype(np.int8)),
            "slack": pa.array(rows["slack"].astype(np.int16)),
        },
    )


def _nearest_dates(
    passage: Passage, readings: Readings, chosen: np.ndarray, units: Units
) -> list[tuple[int, ...]]:
    """The paper's `tag` signal: the nearest date in the sentence."""
    tokens, dates = passage.tokens, units.dates
    dates = dates[~tokens.among("/", at=units.start[dates] - 1)]  # a diary's two clocks: "1130/1530"
    if not len(dates):
        return []
    begins, ends = units.start[dates], units.end[dates]
    start, end = readings.start[chosen], readings.end[chosen]
    first, last = tokens.sentence_around(readings.place[chosen])
    following = np.searchsorted(begins, start)
    sides = np.clip([following - 1, following], 0, len(dates) - 1)
    gaps = np.maximum(begins[sides] - end, start - ends[sides])
    gaps[(begins[sides] < first) | (begins[sides] >= last)] = _TAG_WINDOW
    near = gaps.min(axis=0) < _TAG_WINDOW
    date = np.choose(gaps.argmin(axis=0), sides)
    # Where a title is not of its document's day, its date is all that places it, so it must be its own.
    recalled = np.flatnonzero(near & (readings.context[chosen] == "past"))
    near[recalled] = _in_one_clause(
        tokens, start[recalled], end[recalled], begins[date[recalled]], ends[date[recalled]]
    )
    date, first = date[near], first[near]
    begin, finish = begins[date], ends[date]
    cues = np.append(-1, np.flatnonzero(tokens.among(*_AHEAD)))
    ahead = cues[np.searchsorted(cues, begin) - 1] >= np.maximum(first, begin - _TENSE_WINDOW)
    # The words on either side tell a year from a quantity.
    bare = tokens.flags[finish - 1] & lx.NUMBER != 0
    texts = passage.texts(np.maximum(first, begin - (finish - begin == 1)), finish + bare).to_pylist()
    published, tenses = passage.published, (Tense.UNKNOWN, Tense.FUTURE)
    asked = zip(chosen[near].tolist(), texts, tokens.text_of(begin).tolist(), ahead.tolist(), strict=True)
    return [
        (reading, _TAG, 0, *tag.date, tag.slack)
        for reading, words, document, is_ahead in asked
        for tag in dates_in(words, published[document], tenses[is_ahead])[:1]
    ]


def _in_one_clause(
    tokens: Tokens, start: np.ndarray, end: np.ndarray, begin: np.ndarray, finish: np.ndarray
) -> np.ndarray:
    """Whether each date, from `begin` to `finish`, opens its title's sentence or stands in its clause."""
    # "... in 1999, when President X" joins the two.
    joint = finish + tokens.among(",", at=finish)
    finish = np.where(tokens.among("when", at=joint), joint + 1, finish)
    first, last = np.where(begin < start, [finish, start], [end, begin])
    length = np.maximum(last - first, 0)
    between = spread(first, first + length)
    # The commas of "in Lima, Peru, in 1999" end no clause.
    goes_on = tokens.has(lx.CAPITAL, at=between + 1) | (between + 1 == np.repeat(begin, length))
    in_address = tokens.among(",", at=between) & tokens.has(lx.CAPITAL, at=between - 1) & goes_on
    is_break = tokens.among(*_CLAUSE_BREAKS, at=between) & ~in_address
    breaks = np.bincount(np.repeat(np.arange(len(first)), length), is_break, len(first))
    return tokens.opens[begin] | (breaks == 0)
