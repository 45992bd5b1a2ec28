"""Arithmetic on groups of rows, which every method needs."""

import numpy as np

from tfwin_kb.arrays import spread


def starts_run(*columns: np.ndarray) -> np.ndarray:
    """Where a row of some columns differs from the one before it."""
    starts = np.ones(len(columns[0]), bool)
    starts[1:] = np.any([column[1:] != column[:-1] for column in columns], axis=0)
    return starts


def ratio(numerator: np.ndarray, denominator: np.ndarray) -> np.ndarray:
    """The quotient, or 0 where there is nothing to divide by."""
    return np.divide(numerator, denominator, out=np.zeros(len(numerator)), where=denominator != 0)


def leaders(group: np.ndarray, score: np.ndarray) -> np.ndarray:
    """For each item, the place of the best item in its group. The first of equals wins."""
    order = np.lexsort((-score, group))
    opens_group = starts_run(group[order])
    best = np.empty(len(group), "int64")
    best[order] = order[opens_group][np.cumsum(opens_group) - 1]
    return best


def wins_outright(leader: np.ndarray, score: np.ndarray) -> np.ndarray:
    """Which items lead their group alone. A tie has no winner, as a name's spelling is no evidence."""
    return np.bincount(leader, score == score[leader], len(leader)) == 1


def numbered(*columns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The place of each row among the sorted distinct rows of some integer columns; and one row of each."""
    key, size = np.zeros(len(columns[0]), "int64"), 1
    for column in columns:
        offsets = column.astype("int64") - int(column.min(initial=0))
        width = int(offsets.max(initial=0)) + 1
        if size * width >= 2**63:  # renumber, so that one integer still orders the rows
            distinct, key = np.unique(key, return_inverse=True)
            size = len(distinct)
        key, size = key * width + offsets, size * width
    order = np.argsort(key, kind="stable")
    opens = starts_run(key[order])
    place = np.empty(len(key), "int64")
    place[order] = np.cumsum(opens) - 1
    return place, order[opens]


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
        self._order = np.argsort(group, kind="stable")
        self._sorted = group[self._order]

    def of(self, groups: np.ndarray) -> np.ndarray:
        bounds = np.searchsorted(self._sorted, groups), np.searchsorted(self._sorted, groups, "right")
        return self._order[spread(*bounds)]
