"""Rows in the order of several columns. `np.lexsort` and pandas take several times as long."""

import numpy as np

from tfwin_kb.groups import sorted_runs


def in_order(*columns: np.ndarray) -> np.ndarray:
    """The places of the rows, by the first column and then by the next. Equal rows keep their order."""
    return sorted_runs(*map(_ranked, columns))[0]


def turns(*columns: np.ndarray) -> np.ndarray:
    """For each row, how many equal ones come before it."""
    order, opens = sorted_runs(*columns)
    place, turn = np.arange(len(order)), np.empty(len(order), "int64")
    turn[order] = place - np.maximum.accumulate(place * opens)
    return turn


def _ranked(column: np.ndarray) -> np.ndarray:
    """Fractions and keys as small whole numbers, in the same order."""
    if column.dtype.kind != "f" and int(column.max(initial=0)) - int(column.min(initial=0)) < 2**31:
        return column
    return np.unique(column, return_inverse=True)[1]
