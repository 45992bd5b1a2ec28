"""Counting a report once, however often it was sent."""

import numpy as np
import pandas as pd

from tfwin_kb import keys, tables
from tfwin_kb.sorting import among
from tfwin_kb.time import columns as time_columns

# With the position and the signal, these tell the rows of one text apart.
_TEXTS = ("read_types", "read_pattern", "role", "edge", "event", "read_entity", "read_value", "context")
_NUMBERS = ("year", "month", "day", "traits", "sentence_key")
_UPDATED_WITHIN = 4  # days


def once_each(rows: pd.DataFrame) -> pd.DataFrame:
    """Without later copies of a text or of its sentences, in an order that depends only on what rows hold.

    The given table is emptied a column at a time, so that no row is held twice.
    """
    for name in (*_TEXTS, "signal", "published"):
        rows[name] = tables.tidy_categories(rows[name])
    text = pd.factorize(rows["fingerprint"], sort=True)[0].astype("int32")
    copy = _copies(rows, text)
    kept = _is_least(copy, text) & _is_least(copy, _reports(rows, text))
    del copy
    chosen = _in_order(rows, text, kept)
    return pd.DataFrame({name: rows.pop(name).array.take(chosen) for name in rows.columns}, copy=False)


def _copies(rows: pd.DataFrame, text: np.ndarray) -> np.ndarray:
    """Numbers the documents by their dates, and the undated ones last."""
    copy, distinct = pd.factorize(keys.mixed(rows["document_key"].to_numpy(), text))
    one_row = np.zeros(len(distinct), "int64")
    one_row[copy] = np.arange(len(copy))
    own = rows[["published", "document_key"]].take(one_row)
    order = np.lexsort(
        (text[one_row], own["document_key"], own["published"].cat.codes, own["published"] == "")
    )
    return np.argsort(order).astype("int32")[copy]


def _reports(rows: pd.DataFrame, text: np.ndarray) -> np.ndarray:
    """A number that a sentence shares with its repeats in the next days, as in a newswire's updates."""
    published, sentence = rows["published"].cat, rows["sentence_key"].to_numpy()
    first, last = time_columns.spans(published.categories.tolist())
    is_telling = keys.is_long(sentence) & (first == last)[published.codes]
    day = first.astype("int32")[published.codes]
    period = (day - _least(day, pd.factorize(keys.mixed(sentence, is_telling))[0])) // _UPDATED_WITHIN
    return pd.factorize(keys.mixed(sentence, np.where(is_telling, period, -1 - text)))[0]


def _in_order(rows: pd.DataFrame, text: np.ndarray, kept: np.ndarray) -> np.ndarray:
    """The places of the kept rows, by text and position. Of equal ones, only the first."""
    place = (
        text.astype("int64") << 32 | rows["position"].to_numpy() << 1 | rows["signal"].cat.codes.to_numpy()
    )
    rest = keys.mixed(
        *(rows[name].cat.codes.to_numpy() for name in _TEXTS), *(rows[name].to_numpy() for name in _NUMBERS)
    )
    place[~kept] = -1
    order = np.lexsort((rest, place))[len(kept) - kept.sum() :]
    is_new = np.zeros(len(order), bool)
    is_new[:1] = True
    for column in (place, rest):
        ordered = column[order]
        is_new[1:] |= ordered[1:] != ordered[:-1]
    return order[is_new]


def _least(numbers: np.ndarray, group: np.ndarray) -> np.ndarray:
    least = np.full(group.max() + 1, np.iinfo(numbers.dtype).max, numbers.dtype)
    np.minimum.at(least, group, numbers)
    return least[group]


def _is_least(numbers: np.ndarray, group: np.ndarray) -> np.ndarray:
    return np.asarray(numbers == _least(numbers, group))


def not_read_here(given: pd.DataFrame, read: pd.DataFrame) -> pd.DataFrame:
    """The rows from observation files, but for those extracted from a sentence that was also read here."""
    if not len(read) or not given["sentence_key"].any():
        return given
    return given[~among(keys.of_reports(given), np.sort(keys.of_reports(read)))]
