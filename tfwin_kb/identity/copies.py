"""Counting a report once, however often it was sent."""

import numpy as np
import pandas as pd

from tfwin_kb import tables
from tfwin_kb.identity.sightings import grouped
from tfwin_kb.time import columns as time_columns

_SOURCE = ("published", "document", "url", "title")
# What tells the rows of one text apart, and then what else orders them.
_READING = ("position", "read_types", "read_pattern", "role", "signal", "edge", "event", "read_entity")
_REST = ("read_value", "sentence", "context")
_DATE = ("year", "month", "day")
_UPDATED_WITHIN = 4  # days
_TELLING_LENGTH = 100  # characters; a shorter sentence may well be written twice


def once_each(rows: pd.DataFrame) -> pd.DataFrame:
    """Without later copies of a text or of its sentences, in an order that depends only on what rows hold."""
    texts = [name for name in (*_SOURCE, *_READING, *_REST) if name != "position"]
    rows = rows.assign(**{name: tables.tidy_categories(rows[name]) for name in texts})
    key = {name: rows[name].cat.codes.to_numpy("int32") for name in texts}
    key |= {name: rows[name].to_numpy() for name in ("position", "traits", *_DATE)}
    key["published"] = np.where(rows["published"] == "", len(rows), key["published"])  # undated ones last
    text = pd.factorize(rows["fingerprint"], sort=True)[0]
    copy = grouped(*(key[name] for name in _SOURCE), text)[0]
    kept = np.flatnonzero(_is_least(copy, text) & _is_least(copy, _reports(rows, key["sentence"], text)))
    order = (text, *(key[name] for name in (*_READING, *_DATE, *_REST, "traits")))
    return rows.iloc[kept[grouped(*(column[kept] for column in order))[1]]].reset_index(drop=True)


def _reports(rows: pd.DataFrame, sentence: np.ndarray, text: np.ndarray) -> np.ndarray:
    """A number that a sentence shares with its repeats in the next days, as in a newswire's updates."""
    first, last = (
        days[rows["published"].cat.codes] for days in time_columns.spans(_texts(rows["published"]))
    )
    is_telling = (rows["sentence"].cat.categories.str.len() >= _TELLING_LENGTH)[sentence] & (first == last)
    period = (first - _least(first, grouped(sentence, is_telling)[0])) // _UPDATED_WITHIN
    return grouped(sentence, np.where(is_telling, period, -1 - text))[0]


def _texts(column: pd.Series) -> list[str]:
    return list(column.cat.categories.tolist())


def _least(numbers: np.ndarray, group: np.ndarray) -> np.ndarray:
    least = np.full(len(group), np.iinfo("int64").max)
    np.minimum.at(least, group, numbers)
    return least[group]


def _is_least(numbers: np.ndarray, group: np.ndarray) -> np.ndarray:
    return np.asarray(numbers == _least(numbers, group))


def not_read_here(given: pd.DataFrame, read: pd.DataFrame) -> pd.DataFrame:
    """The rows from observation files, but for those extracted from a sentence that was also read here."""
    if not len(read) or (given["sentence"] == "").all():
        return given
    return given[~tables.is_among(given, read, ["document", "sentence"])]
