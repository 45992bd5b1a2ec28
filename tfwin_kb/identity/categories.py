"""Changing categorical columns once per distinct value."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from tfwin_kb import tables


def codes_of(column: pd.Series) -> np.ndarray:
    return np.asarray(column.array.codes)


def where(column: pd.Series, test: Callable[[str], bool]) -> np.ndarray:
    """Which rows pass a test."""
    return np.array(list(map(test, column.cat.categories.tolist())), bool).take(codes_of(column))


def from_numbers(texts: list[str], numbers: np.ndarray) -> pd.Categorical:
    """A tidy column of places in a list, which may hold a text twice."""
    used = np.flatnonzero(tables.used_codes(numbers, len(texts)))
    codes, distinct = pd.factorize(pd.Index(texts, dtype="str")[used], sort=True)
    renumbered = np.zeros(len(texts), np.min_scalar_type(-len(distinct) - 1))
    renumbered[used] = codes
    return pd.Categorical.from_codes(renumbered.take(numbers), distinct, validate=False)


def replaced(column: pd.Series, rows: np.ndarray, choices: list[str], which: np.ndarray) -> pd.Series:
    """The column with `choices[which]` in the rows at some places."""
    old = column.cat.categories.tolist()
    numbers = codes_of(column).astype("intp")
    numbers[rows] = which + len(old)
    return pd.Series(from_numbers(old + choices, numbers), column.index, copy=False)


def respelled(column: pd.Series, spelling: Callable[[str], str]) -> pd.Series:
    """The column with each value in another spelling."""
    texts = list(map(spelling, column.cat.categories.tolist()))
    return pd.Series(from_numbers(texts, codes_of(column)), column.index, copy=False)


def respelled_in(chosen: np.ndarray, column: pd.Series, spelling: Callable[[str], str]) -> pd.Series:
    """The same, but only in the chosen rows."""
    rows = np.flatnonzero(chosen)
    codes = codes_of(column)[rows]
    is_changing = tables.used_codes(codes, len(column.cat.categories))
    choices = list(map(spelling, column.cat.categories[is_changing].tolist()))
    return replaced(column, rows, choices, (np.cumsum(is_changing) - 1)[codes])
