"""Arithmetic on groups of rows, which every method needs."""

import numpy as np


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
