"""Changing categorical columns once per distinct value."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from tfwin_kb import tables


def replaced(column: pd.Series, where: np.ndarray, choices: list[str], which: np.ndarray) -> pd.Series:
    """The column with `choices[which]` in the chosen rows."""
    old = column.cat.categories
    numbers, texts = pd.factorize(old.append(pd.Index(choices, dtype="str")))
    codes = numbers.astype("int32")[column.cat.codes.to_numpy()]
    codes[where] = numbers[len(old) :].astype("int32")[which]
    return tables.tidy_categories(pd.Series(pd.Categorical.from_codes(codes, texts), column.index))


def respelled(
    column: pd.Series, spelling: Callable[[str], str], where: np.ndarray | None = None
) -> pd.Series:
    """The column with each value, or each chosen one, in another spelling."""
    chosen = np.ones(len(column), bool) if where is None else where
    codes = column.cat.codes.to_numpy()[chosen]
    is_changing = np.zeros(len(column.cat.categories), bool)
    is_changing[codes] = True
    choices = list(map(spelling, column.cat.categories[is_changing].tolist()))
    return replaced(column, chosen, choices, (np.cumsum(is_changing, dtype="int32") - 1)[codes])


def from_numbers(texts: list[str], *columns: np.ndarray) -> list[pd.Categorical]:
    """Columns of places in a list, which may hold a text twice. All share their categories."""
    numbers, distinct = pd.factorize(pd.Index(texts, dtype="str"))
    return [pd.Categorical.from_codes(numbers.astype("int32")[column], distinct) for column in columns]
