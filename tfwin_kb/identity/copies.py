"""Counting a report once, however often it was sent."""

import numpy as np
import pandas as pd

from tfwin_kb import keys, spilling, tables
from tfwin_kb.arrays import after
from tfwin_kb.groups import Groups, greatest, least, numbered, sorted_runs, starts_run
from tfwin_kb.identity.categories import codes_of
from tfwin_kb.ordering import in_order
from tfwin_kb.sorting import among
from tfwin_kb.time import columns as time_columns

# With the position and the signal, these tell the rows of one text apart.
_TEXTS = ("read_types", "read_pattern", "role", "event", "context", "read_entity", "read_alias", "read_value")
_NUMBERS = ("year", "month", "day", "slack", "traits", "sentence_key")
_BITS = 34  # of a hash of those: plenty for the few rows at one position
_UPDATED_WITHIN = 4  # days


def once_each(rows: pd.DataFrame) -> pd.DataFrame:
    """Without later copies of a text or of its sentences, in an order that depends only on what rows hold."""
    rows = rows.assign(
        **{name: tables.tidy_categories(rows[name]) for name in (*_TEXTS, "signal", "edge", "published")}
    )
    spilling.page_out()
    text, copy, is_first = _texts_and_copies(rows)
    spilling.page_out()
    kept = is_first & ~_are_repeats(rows, copy)
    del copy, is_first
    return spilling.spilled_table(rows, _in_order(rows, text, np.flatnonzero(kept)))


def _texts_and_copies(rows: pd.DataFrame) -> list[np.ndarray]:
    """For each row, the numbers of its text and of that text's copy, and whether the copy is the first."""
    fingerprint, document = rows["fingerprint"].to_numpy(), rows["document_key"].to_numpy()
    # The rows of a document are neighbours, so the last of them can speak for all.
    lasts = np.flatnonzero(np.roll(starts_run(fingerprint, document), -1))
    text, texts = numbered(fingerprint.take(lasts))
    copy = _copies(document.take(lasts), text, rows["published"].take(lasts))
    is_first = copy == least(text, copy, len(texts), len(copy)).take(text)
    lengths = np.diff(lasts, prepend=-1)
    return [np.repeat(each, lengths) for each in (text.astype("int32"), copy, is_first)]


def _copies(document: np.ndarray, text: np.ndarray, published: pd.Series) -> np.ndarray:
    """Numbers the documents by their dates, and the undated ones last."""
    copy, firsts = numbered(numbered(document)[0], text)
    published = published.take(greatest(copy, np.arange(len(copy)), len(firsts), 0))
    ranks = np.empty(len(firsts), "int32")
    ranks[in_order((published == "").to_numpy(), codes_of(published))] = np.arange(len(firsts))
    return ranks.take(copy)


def _are_repeats(rows: pd.DataFrame, copy: np.ndarray) -> np.ndarray:
    """Which rows' sentences an earlier document had in the same few days, as in a newswire's updates."""
    published, sentence = codes_of(rows["published"]), rows["sentence_key"].to_numpy()
    first, last = time_columns.spans(rows["published"].cat.categories.tolist())
    starts = np.flatnonzero(starts_run(sentence, copy, published))  # a sentence's rows are neighbours
    telling = np.flatnonzero(keys.is_long(sentence[starts]) & (first == last).take(published[starts]))
    order, opens = sorted_runs(sentence[starts[telling]])
    recurs = _has_company(opens)
    runs, same_words = telling[order.compress(recurs)], np.cumsum(opens.compress(recurs))
    recurring = starts.take(runs)
    day, own = first.astype("int32").take(published.take(recurring)), copy.take(recurring)
    sentences = Groups(same_words)
    period = (day - sentences.spread(sentences.least(day))) // _UPDATED_WITHIN
    reports = Groups(same_words, period)
    is_repeat = np.zeros(len(starts), bool)
    is_repeat[runs] = own != reports.spread(reports.least(own))
    return np.repeat(is_repeat, np.diff(starts, append=len(copy)))


def _in_order(rows: pd.DataFrame, text: np.ndarray, kept: np.ndarray) -> np.ndarray:
    """The places of the kept rows, by text and position. Of equal ones, only one."""
    order, opens = sorted_runs(text[kept], rows["position"].to_numpy()[kept], codes_of(rows["signal"])[kept])
    order, tied = kept[order], np.flatnonzero(_has_company(opens))
    rest = [codes_of(rows[name]) for name in _TEXTS] + [rows[name].to_numpy() for name in _NUMBERS]
    alike = order[tied]
    content = keys.mixed(*(column.take(alike) for column in rest)) & (1 << _BITS) - 1
    by_content, opens[tied] = sorted_runs(np.cumsum(opens[tied]) << _BITS | content)
    order[tied] = alike[by_content]
    return order.compress(opens)


def _has_company(opens: np.ndarray) -> np.ndarray:
    """Which rows are in a run of several, given where the runs start."""
    return np.asarray(~opens | after(~opens))


def not_read_here(given: pd.DataFrame, read: pd.DataFrame) -> pd.DataFrame:
    """The rows from observation files, but for those extracted from a sentence that was also read here."""
    if not len(read) or not given["sentence_key"].any():
        return given
    return given[~among(keys.of_reports(given), np.sort(keys.of_reports(read)))]
