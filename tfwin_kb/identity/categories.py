"""Changing categorical columns once per distinct value."""

from collections.abc import Callable, Collection

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from tfwin_kb import tables


def codes_of(column: pd.Series) -> np.ndarray:
    return np.asarray(column.array.codes)


def where(column: pd.Series, test: Callable[[str], bool]) -> np.ndarray:
    """Which rows pass a test."""
    return np.array(list(map(test, column.cat.categories.tolist())), bool).take(codes_of(column))


def with_any_word(column: pd.Series, *word_sets: Collection[str]) -> list[np.ndarray]:
    """For each set, which rows have one of its words."""
    split = pc.split_pattern(tables.as_arrow(column.cat.categories), " ")
    words, owner = split.flatten().dictionary_encode(), split.value_parent_indices().to_numpy()
    distinct, word, found = words.dictionary.to_pylist(), words.indices.to_numpy(), []
    for wanted in word_sets:
        is_wanted = np.array([each in wanted for each in distinct], bool)
        has_one = tables.used_codes(owner[is_wanted.take(word)], len(split))
        found.append(has_one.take(codes_of(column)))
    return found


def from_numbers(texts: tables.Texts, numbers: np.ndarray) -> pd.Categorical:
    """A tidy column of places among some texts, which may hold one twice."""
    used = np.flatnonzero(tables.used_codes(numbers, len(texts)))
    distinct, codes = tables.sorted_texts(tables.as_arrow(texts).take(used))
    renumbered = np.zeros(len(texts), codes.dtype)
    renumbered[used] = codes
    return pd.Categorical.from_codes(renumbered.take(numbers), dtype=distinct, validate=False)


def replaced(column: pd.Series, rows: np.ndarray, choices: list[str], which: np.ndarray) -> pd.Series:
    """The column with `choices[which]` in the rows at some places."""
    old = tables.as_arrow(column.cat.categories)
    numbers = codes_of(column).astype("intp")
    numbers[rows] = which + len(old)
    return pd.Series(
        from_numbers(pa.concat_arrays([old, tables.as_arrow(choices)]), numbers), column.index, copy=False
    )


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
