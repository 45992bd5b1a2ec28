"""Arithmetic on groups of rows, for identity and inference alike."""

import numpy as np

from tfwin_kb.arrays import spread
from tfwin_kb.sorting import stable_order


def starts_run(*columns: np.ndarray) -> np.ndarray:
    """Where a row of some columns differs from the one before it."""
    starts = np.zeros(len(columns[0]), bool)
    starts[:1] = True
    for column in columns:
        starts[1:] |= column[1:] != column[:-1]
    return starts


def ratio(numerator: np.ndarray, denominator: np.ndarray) -> np.ndarray:
    """The quotient, or 0 where there is nothing to divide by."""
    return np.divide(numerator, denominator, out=np.zeros(len(numerator)), where=denominator != 0)


def leaders(group: np.ndarray, score: np.ndarray) -> np.ndarray:
    """For each item, the place of the best item in its group. The first of equals wins."""
    place, firsts = numbered(group)
    top = score[firsts]
    np.maximum.at(top, place, score)
    best = np.flatnonzero(score == top[place])
    return least(place[best], best, len(firsts), len(group))[place]


def wins_outright(leader: np.ndarray, score: np.ndarray) -> np.ndarray:
    """Which items lead their group alone. A tie has no winner, as a name's spelling is no evidence."""
    return np.bincount(leader, score == score[leader], len(leader)) == 1


def numbered(*columns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The place of each row among the sorted distinct rows of some integer columns; and the first of each."""
    key, size = np.zeros(len(columns[0]), "int64"), 1
    for column in columns if len(key) else ():
        lowest = int(column.min())
        width = int(column.max()) - lowest + 1
        # Renumbering keeps the key short enough to be sorted together with the row's place.
        if size > len(key) and size * width * len(key) >= 2**62:
            key, firsts = numbered(key)
            size = len(firsts)
        key *= width
        key += column
        key -= lowest
        size *= width
    order = stable_order(key)
    ordered = key.take(order)
    opens = starts_run(ordered)
    ordered[:], ordered[:1] = opens, 0  # in place, as an archive's rows are many
    key[order] = np.cumsum(ordered, out=ordered)
    return key, order[opens]


def greatest(group: np.ndarray, values: np.ndarray, size: int, otherwise: float) -> np.ndarray:
    """The greatest value in each group, and at least `otherwise`."""
    found = np.full(size, otherwise, values.dtype)
    np.maximum.at(found, group, values)
    return found


def least(group: np.ndarray, values: np.ndarray, size: int, otherwise: float) -> np.ndarray:
    return -greatest(group, -values, size, -otherwise)


class Members:
    """Finds the rows of some groups without a pass over all rows."""

    def __init__(self, group: np.ndarray) -> None:
        self._order = stable_order(group)
        self._sorted = group[self._order]

    def of(self, groups: np.ndarray) -> np.ndarray:
        bounds = np.searchsorted(self._sorted, groups), np.searchsorted(self._sorted, groups, "right")
        return self._order[spread(*bounds)]
