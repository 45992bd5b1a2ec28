"""What the terms of an office, or of a holder, tell of each other's times."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from tfwin_kb.groups import numbered, sorted_runs, starts_run
from tfwin_kb.mapping import INVARIANTS_BY_SIDE, ONE_VALUE_AT_A_TIME, Attribute
from tfwin_kb.questions.index import rows
from tfwin_kb.questions.meaning import ENTITY, VALUE
from tfwin_kb.time import columns
from tfwin_kb.time.calendar import DAYS_IN_YEAR
from tfwin_kb.time.spans import OPEN_END, OPEN_START

_YEAR = round(DAYS_IN_YEAR)
_LONGEST_CAREER = 50 * _YEAR
FIRST, LAST = 0, 1  # the rows of a column of spans


class Placed(NamedTuple):
    """Statements on their way into the index, as columns. The last five are spans."""

    statement: np.ndarray
    attribute: np.ndarray  # its place among the attributes
    entity: np.ndarray
    value: np.ndarray
    replaces: np.ndarray  # or -1
    is_copy: np.ndarray  # of a marriage that the graph states from both sides
    flags: np.ndarray
    turn: np.ndarray
    presumed_until: np.ndarray
    seen: np.ndarray  # from the first date in it to the last
    start: np.ndarray
    end: np.ndarray
    likely_start: np.ndarray
    likely_end: np.ndarray

    def taken(self, places: np.ndarray) -> Self:
        return type(self)(*(column.take(places, axis=-1) for column in self))

    def has(self, flags: int) -> np.ndarray:
        """Which terms have any of these flags."""
        return np.asarray(self.flags & flags != 0)


def place(terms: Placed, attributes: Sequence[Attribute]) -> None:
    """Narrow each term's times, and put those of an office in order."""
    dated = np.flatnonzero(terms.has(rows.DATED) & ~terms.is_copy)
    terms.presumed_until[dated] = _presumed(terms.taken(dated), attributes)
    terms.flags[dated[_repeats(terms.taken(dated))]] |= rows.REPEAT
    is_line = np.array([each.is_exclusive or not each.invariants for each in attributes], bool)
    lined = dated[is_line[terms.attribute[dated]]]
    office = numbered(terms.attribute[lined], terms.entity[lined])[0]
    order = sorted_runs(office, terms.turn[lined], terms.statement[lined])[0]
    lined, office = lined[order], office[order]
    order, turns = _order(terms.taken(lined), office)
    lined = lined[order]
    terms.turn[lined] = turns
    follows = np.flatnonzero(~starts_run(office))
    _join(terms, lined[follows - 1], lined[follows])


def _presumed(terms: Placed, attributes: Sequence[Attribute]) -> np.ndarray:
    """An imported term with no end runs until another takes its place, or for a career.

    An inferred one has its estimate. If it was still seen as the documents stopped, it gets a year more.
    """
    is_inferred, seen = terms.has(rows.INFERRED), terms.seen[LAST]
    is_person = np.array([each.value_type.is_person for each in attributes], bool)[terms.attribute]
    is_recent = seen > seen[is_inferred].max(initial=OPEN_START) - _YEAR
    until = np.select(
        [terms.has(rows.ENDED), ~is_inferred & is_person, ~is_inferred, is_recent],
        [OPEN_START, terms.start[LAST] + _LONGEST_CAREER, OPEN_END, seen + _YEAR],
        OPEN_START,
    )
    until = np.minimum(until, terms.end[LAST])
    for side in (ENTITY, VALUE):
        at_a_time = INVARIANTS_BY_SIDE[side][1]
        is_limited = [at_a_time in (each.invariants or [ONE_VALUE_AT_A_TIME]) for each in attributes]
        own = np.flatnonzero(np.array(is_limited, bool)[terms.attribute])
        attribute, item, turn = terms.attribute[own], getattr(terms, side)[own], terms.turn[own]
        alike, firsts = numbered(attribute, item, turn)
        following = np.where(starts_run(attribute[firsts], item[firsts]), OPEN_END, turn[firsts])
        until[own] = np.minimum(until[own], np.roll(following, -1)[alike])
    return until


def _repeats(terms: Placed) -> np.ndarray:
    """Which terms lie within another of their pair."""
    pair = numbered(terms.attribute, terms.entity, terms.value)[0]
    order = sorted_runs(pair, terms.seen[FIRST], -terms.seen[LAST])[0]
    ends = _keyed(pair, terms.seen[LAST])[order]
    within = order[1:][ends[1:] <= np.maximum.accumulate(ends)[:-1]]
    # Two terms may share a year, and so seem to lie one within the other.
    return within[terms.start[LAST, within] <= terms.end[FIRST, within]]


def _order(terms: Placed, office: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Of successive terms that start in one year, on days that are not known, the first to end came first.

    The terms come by office and turn. This gives their true order, and their turns in that order.
    """
    beyond = (
        _keyed(office, terms.turn).searchsorted(_keyed(office, terms.likely_start[LAST]), "right").tolist()
    )
    firsts = [0]  # of the stretches whose order is in doubt
    while firsts[-1] < len(beyond):
        firsts.append(max(beyond[firsts[-1]], firsts[-1] + 1))
    first = np.repeat(np.array(firsts[:-1], "int64"), np.diff(firsts))
    last_year = np.where(terms.has(rows.ENDED | rows.INFERRED), columns.years(terms.seen[LAST]), OPEN_END)
    order, opens = sorted_runs(first, last_year, terms.seen.sum(axis=0) // 2)
    rank = np.cumsum(opens)
    return order, terms.turn[first] + rank - rank[first]


def _join(terms: Placed, earlier: np.ndarray, later: np.ndarray) -> None:
    """What each two successive terms of an office tell of each other."""
    is_same = terms.value[earlier] == terms.value[later]
    goes_on = is_same & (terms.seen[FIRST, later] - terms.seen[LAST, earlier] <= _YEAR)
    terms.flags[earlier[goes_on]] |= rows.CONTINUED
    terms.flags[later[goes_on]] |= rows.CONTINUES
    terms.flags[later[~is_same & (terms.replaces[later] == terms.value[earlier])]] |= rows.FOLLOWS

    after, before = terms.end[FIRST, earlier], terms.start[LAST, later]
    are_apart, has_ended = ~is_same & (after <= before), terms.has(rows.ENDED)[earlier]
    lacks_start = are_apart & ~terms.has(rows.HAS_START)[later]
    lacks_end = are_apart & ~terms.has(rows.HAS_END)[earlier]

    def narrow(
        spans: np.ndarray, own: np.ndarray, chosen: np.ndarray, way: np.ufunc, day: np.ndarray
    ) -> None:
        spans[..., own[chosen]] = way(spans[..., own[chosen]], day[chosen])

    narrow(terms.likely_start, later, lacks_start, np.maximum, after)
    narrow(terms.start[FIRST], later, lacks_start & has_ended, np.maximum, after)
    narrow(terms.likely_end, earlier, lacks_end, np.minimum, before)
    narrow(terms.end[LAST], earlier, lacks_end & has_ended, np.minimum, before)


def _keyed(group: np.ndarray, day: np.ndarray) -> np.ndarray:
    """One integer that orders by group, then by day."""
    return (group << 32) + day
