"""Counting a report once, however often it was sent."""

import numpy as np
import pandas as pd

from tfwin_kb import keys, spilling, tables
from tfwin_kb.arrays import after
from tfwin_kb.groups import Groups, least, numbered, sorted_runs, starts_run
from tfwin_kb.identity.categories import codes_of
from tfwin_kb.ordering import in_order
from tfwin_kb.sorting import among
from tfwin_kb.time import columns as time_columns
from tfwin_kb.time.spans import OPEN_END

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
    texts = Groups(rows["fingerprint"].to_numpy())
    text = texts.spread(np.arange(len(texts), dtype="int32"))
    copy = _copies(rows, text)
    spilling.page_out()
    kept = (copy == texts.spread(texts.least(copy))) & ~_are_repeats(rows, copy)
    del copy
    return spilling.spilled_table(rows, _in_order(rows, text, np.flatnonzero(kept)))


def _copies(rows: pd.DataFrame, text: np.ndarray) -> np.ndarray:
    """Numbers the documents by their dates, and the undated ones last."""
    documents = Groups(rows["document_key"].to_numpy())
    copies = Groups(documents.spread(np.arange(len(documents), dtype="int32")), text)
    published = rows["published"].take(copies.greatest(np.arange(len(text), dtype="int32")))
    ranks = np.empty(len(copies), "int32")
    ranks[in_order((published == "").to_numpy(), codes_of(published))] = np.arange(len(copies))
    return copies.spread(ranks)


def _are_repeats(rows: pd.DataFrame, copy: np.ndarray) -> np.ndarray:
    """Which rows' sentences an earlier document had in the same few days, as in a newswire's updates."""
    published, sentence = codes_of(rows["published"]), rows["sentence_key"].to_numpy()
    first, last = time_columns.spans(rows["published"].cat.categories.tolist())
    starts = np.flatnonzero(starts_run(sentence, copy, published))  # a sentence's rows are neighbours
    telling = np.flatnonzero(keys.is_long(sentence[starts]) & (first == last).take(published[starts]))
    order, opens = sorted_runs(sentence[starts[telling]])
    recurs = _has_company(opens)
    runs, same_words = telling[order.compress(recurs)], np.cumsum(opens.compress(recurs))
    day, own = first.take(published[starts[runs]]), copy[starts[runs]]
    period = (day - least(same_words, day, len(runs), OPEN_END)[same_words]) // _UPDATED_WITHIN
    report, reports = numbered(same_words, period)
    is_repeat = np.zeros(len(starts), bool)
    is_repeat[runs] = own != least(report, own, len(reports), len(copy))[report]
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
