"""Arithmetic on groups of rows, for identity and inference alike."""

import numpy as np

from tfwin_kb.arrays import spread
from tfwin_kb.sorting import distinct, stable_order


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
    order, opens = sorted_runs(*columns)
    ranks, place = opens.astype("int64"), np.empty_like(order)
    ranks[:1] = 0
    place[order] = np.cumsum(ranks, out=ranks)  # in place, as an archive's rows are many
    return place, order.compress(opens)


def first_rows(*columns: np.ndarray) -> np.ndarray:
    """The second half of `numbered`, for less work."""
    order, opens = sorted_runs(*columns)
    return order.compress(opens)


def sorted_runs(*columns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The stable order of the rows of some integer columns, and where in it a different row starts."""
    key = _key(*columns) if len(columns) > 1 and len(columns[0]) else columns[0]
    order = stable_order(key)
    return order, starts_run(key.take(order))


def _key(*columns: np.ndarray) -> np.ndarray:
    """One number for each row, which sorts as the rows do."""
    key, size = np.zeros(len(columns[0]), "int64"), 1
    for column in columns:
        lowest = int(column.min())
        width = int(column.max()) - lowest + 1
        # Renumbering keeps the key short enough to be sorted together with the row's place.
        if size > len(key) and size * width * len(key) >= 2**62:
            key, firsts = numbered(key)
            size = len(firsts)
        if size > 1:
            key *= width
        key += column
        if lowest:
            key -= lowest
        size *= width
    return key


def greatest(group: np.ndarray, values: np.ndarray, size: int, otherwise: float) -> np.ndarray:
    """The greatest value in each group, and at least `otherwise`."""
    found = np.full(size, otherwise, values.dtype)
    np.maximum.at(found, group, values)
    return found


def least(group: np.ndarray, values: np.ndarray, size: int, otherwise: float) -> np.ndarray:
    return -greatest(group, -values, size, -otherwise)


class Groups:
    """The rows that agree in some integer columns, numbered as by `numbered`.

    It takes each run of equal rows as one, so it is quick where like rows are neighbours.
    """

    def __init__(self, *columns: np.ndarray) -> None:
        self._starts = np.flatnonzero(starts_run(*columns))
        self._lengths = np.diff(self._starts, append=len(columns[0]))
        self._of_run, firsts = numbered(*(column.take(self._starts) for column in columns))
        self.firsts = self._starts[firsts]

    def __len__(self) -> int:
        return len(self.firsts)

    def spread(self, answers: np.ndarray) -> np.ndarray:
        """One answer for each group gives one for each row."""
        return np.repeat(answers.take(self._of_run, axis=0), self._lengths, axis=0)

    def numbers(self) -> np.ndarray:
        """The group of each row."""
        return np.repeat(self._of_run, self._lengths)

    def sizes(self) -> np.ndarray:
        return self._over_runs(np.add, self._lengths, 0)

    def total(self, values: np.ndarray) -> np.ndarray:
        return self._over_runs(np.add, np.add.reduceat(values, self._starts, dtype="int64"), 0)

    def any(self, marks: np.ndarray) -> np.ndarray:
        found = np.zeros(len(self), bool)
        found[self._of_run.compress(np.logical_or.reduceat(marks, self._starts))] = True
        return found

    def least(self, values: np.ndarray) -> np.ndarray:
        return self._over_runs(np.minimum, np.minimum.reduceat(values, self._starts), values[self.firsts])

    def greatest(self, values: np.ndarray) -> np.ndarray:
        return self._over_runs(np.maximum, np.maximum.reduceat(values, self._starts), values[self.firsts])

    def count_distinct(self, values: np.ndarray) -> np.ndarray:
        """How many different values each group has. They lie from 0 to 2**32."""
        pairs = self.spread(np.arange(len(self)) << 32)
        pairs |= values
        return np.diff(distinct(pairs).searchsorted(np.arange(len(self) + 1) << 32))

    def rows(self) -> tuple[np.ndarray, list[int]]:
        """The rows group by group, and where each group starts among them. The last start is the end."""
        runs = stable_order(self._of_run)
        starts = self._starts[runs]
        return spread(starts, starts + self._lengths[runs]), [0, *np.cumsum(self.sizes()).tolist()]

    def _over_runs(self, operation: np.ufunc, values: np.ndarray, initial: np.ndarray | int) -> np.ndarray:
        found = np.full(len(self), initial, values.dtype)
        operation.at(found, self._of_run, values)
        return found


class Members:
    """Finds the rows of some groups without a pass over all rows."""

    def __init__(self, group: np.ndarray) -> None:
        self._order = stable_order(group)
        self._sorted = group[self._order]

    def of(self, groups: np.ndarray) -> np.ndarray:
        return self._order[spread(*self._bounds(groups))]

    def matching(self, groups: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each row that is found, the place of its group among those asked for; and the row."""
        starts, ends = self._bounds(groups)
        return np.repeat(np.arange(len(groups)), ends - starts), self._order[spread(starts, ends)]

    def _bounds(self, groups: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return self._sorted.searchsorted(groups), self._sorted.searchsorted(groups, "right")
