"""Changing categorical columns once per distinct value."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from tfwin_kb import tables


def replaced(column: pd.Series, where: np.ndarray, choices: list[str], which: np.ndarray) -> pd.Series:
    """The column with `choices[which]` in the chosen rows."""
    old, codes = column.cat.categories, column.cat.codes.to_numpy().astype("int32")
    numbers, distinct = pd.factorize(old.append(pd.Index(choices, dtype="str")))
    codes[where] = len(old) + which
    return tables.tidy_categories(
        pd.Series(pd.Categorical.from_codes(numbers[codes], distinct), column.index)
    )


def respelled(
    column: pd.Series, spelling: Callable[[str], str], where: np.ndarray | None = None
) -> pd.Series:
    """The column with each value, or each chosen one, in another spelling."""
    chosen = np.ones(len(column), bool) if where is None else where
    which, changing = pd.factorize(column.cat.codes.to_numpy()[chosen])
    return replaced(column, chosen, list(map(spelling, column.cat.categories[changing].tolist())), which)


def from_numbers(texts: list[str], *columns: np.ndarray) -> list[pd.Categorical]:
    """Columns of places in a list, which may hold a text twice. All share their categories."""
    numbers, distinct = pd.factorize(pd.Index(texts, dtype="str"))
    return [pd.Categorical.from_codes(numbers[column], distinct) for column in columns]
