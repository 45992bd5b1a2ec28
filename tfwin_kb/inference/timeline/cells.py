"""The units of evidence about time, and what each is worth.

A cell is the mentions of one pair in one year, with one signal and one class of cue. One sentence matches
several patterns and one story is told many times, so a cell's weight grows slowly with its count.
"""

from dataclasses import dataclass

import numpy as np

from tfwin_kb.inference.groups import starts_run
from tfwin_kb.inference.timeline.arrays import Flags, Floats, Integers, with_year
from tfwin_kb.inference.timeline.coverage import Coverage
from tfwin_kb.inference.timeline.evidence import KINDS, POST, Evidence, damped
from tfwin_kb.inference.timeline.wording import EDGES, LASTING, OTHER_ROLE, PAST, PLAIN, TIMING_CLASSES

_USUAL_WEIGHT = 1.2
_COUNT_POWER = 0.6
_PROMINENCE_POWER = 0.6

_FUTURE_PROMINENCE = 0.01
_ECHO_PROMINENCE = 0.1
_PAST_DISCOUNT = 2.0  # how many plain mentions a "former" accounts for
_MOST_REPEATS = 3


@dataclass(frozen=True)
class Cells:
    """Sorted by pair and year."""

    pair: Integers
    year: Integers
    is_post: Flags
    says_former: Flags
    says_lasting: Flags  # it still held when the text was written
    says_end: Flags
    is_aside: Flags  # one unmarked date in the text, from before the first document
    weight: Floats
    as_first: Floats  # how much likelier its months are in a term's first year than in any other
    as_last: Floats

    def only(self, chosen: Flags) -> "Cells":
        return Cells(*(column[chosen] for column in vars(self).values()))


@dataclass(frozen=True)
class Members:
    """The observations that are in cells."""

    row: Integers
    cell: Integers
    share: Floats  # of its cell


def gather_cells(evidence: Evidence, pairs: Flags, coverage: Coverage) -> tuple[Cells, Members]:
    """The cells of some pairs."""
    rows = np.flatnonzero(pairs[evidence.pair] & (evidence.year != 0))
    key = with_year(evidence.pair[rows], evidence.year[rows]) * KINDS + evidence.kind[rows]
    _, firsts, cell = np.unique(key, return_index=True, return_inverse=True)
    firsts = rows[firsts]
    pair, year, cue = evidence.pair[firsts], evidence.year[firsts].astype(int), evidence.timing_class[firsts]
    is_post = evidence.signal[firsts] == POST

    worth = damped(evidence.count[rows])
    total = np.bincount(cell, worth)
    size = damped(total) / np.median(damped(total)) if len(total) else total
    count, is_marked = np.bincount(cell, evidence.count[rows]), np.isin(cue, [*EDGES, LASTING])
    prominence = _prominence(pair, year, cue, is_post, count)
    # Nothing that is written about a year to come shows who holds in it.
    prominence = prominence * np.where(year > coverage.horizon + 1, _FUTURE_PROMINENCE, 1)
    weight = _USUAL_WEIGHT * size**_COUNT_POWER * np.where(is_marked, 1, prominence) ** _PROMINENCE_POWER

    months = np.zeros((len(pair), 13), bool)
    months[cell, evidence.month[rows]] = True
    months = months[:, 1:] & (is_post & (cue == PLAIN))[:, None]
    as_first = _month_ratio(months, year == coverage.onset)
    as_last = _month_ratio(months[:, ::-1], year == coverage.horizon)
    is_aside = coverage.has_documents & (year < coverage.onset) & (count == 1) & ~is_marked
    says = (is_post & (cue == PAST), cue == LASTING, cue == TIMING_CLASSES.index("end"))
    cells = Cells(pair, year, is_post, *says, is_aside, weight, as_first, as_last)
    return cells, Members(rows, cell, worth / total[cell])


def _prominence(pair: Integers, year: Integers, cue: Integers, is_post: Flags, count: Floats) -> Floats:
    """0 to 1. Stray times grow with a pair's fame, so a quiet year counts for little beside its busy ones."""
    source = (pair * 2 + is_post) * 2 + (cue == OTHER_ROLE)
    busy = np.bincount(source, count**2)[source] / np.bincount(source, count)[source]
    same_year = np.cumsum(starts_run(pair, year)) - 1
    # "Former president X" also matches the plain pattern, and the rest of such a story drops the word.
    former = np.bincount(same_year, count * (cue == PAST))[same_year] * (cue != PAST)
    # A date in the text that is the year of the news itself adds nothing to the news.
    echoes = ~is_post & (np.bincount(same_year, is_post)[same_year] > 0)
    return (
        np.minimum(count / busy, 1)
        * count
        / (count + _PAST_DISCOUNT * former)
        * np.where(echoes, _ECHO_PROMINENCE, 1)
    )


def _month_ratio(months: Flags, is_cut_off: Flags) -> Floats:
    """Mentions from January on speak against a start in that year; several that begin in autumn speak for it.

    In a year that the input covers only in part, late mentions prove nothing.
    """
    room = (months.argmax(1) + 0.5) / 12
    repeats = np.minimum(months.sum(1) - 1, _MOST_REPEATS)
    ratio = np.where(months.any(1), 2 * room / (1 - room / 2) ** repeats, 1)
    return np.where(is_cut_off, np.minimum(ratio, 1), ratio)
