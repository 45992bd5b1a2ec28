"""Counting a report once, however often it was sent."""

import numpy as np
import pandas as pd

from tfwin_kb import keys, tables
from tfwin_kb.groups import numbered, starts_run
from tfwin_kb.sorting import among
from tfwin_kb.time import columns as time_columns

# With the position and the signal, these tell the rows of one text apart.
_TEXTS = ("read_types", "read_pattern", "role", "event", "context", "read_entity", "read_alias", "read_value")
_NUMBERS = ("year", "month", "day", "slack", "traits", "sentence_key")
_BITS = 34  # of a hash of those: plenty for the few rows at one position
_UPDATED_WITHIN = 4  # days


def once_each(rows: pd.DataFrame) -> pd.DataFrame:
    """Without later copies of a text or of its sentences, in an order that depends only on what rows hold.

    The given table is emptied a column at a time, so that no row is held twice.
    """
    for name in (*_TEXTS, "signal", "edge", "published"):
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
    """The places of the kept rows, by text and position. Of equal ones, only one."""
    key = numbered(text, rows["position"].to_numpy(), rows["signal"].cat.codes.to_numpy())[0] << _BITS
    rest = [rows[name].cat.codes.to_numpy() for name in _TEXTS] + [rows[name].to_numpy() for name in _NUMBERS]
    key |= keys.mixed(*rest) & (1 << _BITS) - 1
    key[~kept] = -1
    order = np.argsort(key)[len(kept) - kept.sum() :]
    return order[starts_run(key[order])]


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
