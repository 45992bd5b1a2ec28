"""The tables in which the papers' methods report."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from tfwin_kb.groups import ratio, starts_run
from tfwin_kb.inference.interface import Inference
from tfwin_kb.inference.tuples import Tuples
from tfwin_kb.time.dates import Date


class Spans(NamedTuple):
    """Accepted pairs with their first and last years (0 without time), sorted by pair and year."""

    pair: np.ndarray
    first: np.ndarray
    last: np.ndarray
    confidence: np.ndarray


def report(
    tuples: Tuples,
    spans: Spans,
    source_reliability: np.ndarray,
    pair_score: np.ndarray,
    pair_reason: pd.Index,
) -> Inference:
    accepted = np.zeros(len(tuples.pair_entity), bool)
    accepted[spans.pair] = True
    # A pair that lost has the years of its first and last mention.
    first, last = extent(tuples.pair, tuples.year, tuples.year)
    first[accepted], last[accepted] = extent(spans.pair, spans.first, spans.last)
    candidates = {
        **_names(tuples, np.arange(len(accepted))),
        "first_year": first,
        "last_year": last,
        "score": pair_score,
        "accepted": accepted,
        "reason": pair_reason,
    }
    count = tuples.sum_by_source(tuples.row_count)
    patterns = {
        "pattern": tuples.pattern_names[tuples.source_pattern],
        "signal": tuples.signal_names[tuples.source_signal],
        "count": count,
        "pairs": np.bincount(tuples.claims()[1]),
        "reliability": source_reliability,
        "precision": tuples.sum_by_source(tuples.row_count * accepted[tuples.row_pair]) / count,
    }
    return Inference(_terms(tuples, spans), pd.DataFrame(patterns), pd.DataFrame(candidates))


def extent(pair: np.ndarray, first: np.ndarray, last: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The earliest and the latest year of each pair that occurs among some sorted spans."""
    firsts = np.flatnonzero(starts_run(pair))
    return np.minimum.reduceat(first, firsts), np.maximum.reduceat(last, firsts)


def reliability(tuples: Tuples, label: np.ndarray) -> np.ndarray:
    """For each source, the mean of its tuples' labels (1 or -1, and 0 for no label), weighted by count."""
    weighted = tuples.row_count * label[tuples.row_tuple]
    return ratio(tuples.sum_by_source(weighted), tuples.sum_by_source(np.abs(weighted)))


def first_reason(
    tuples: Tuples, *cases: tuple[np.ndarray, str], rival: np.ndarray, otherwise: str
) -> pd.Index:
    """For each pair, the wording of the first case that is true of it. `{rival}` names its rival pair."""
    wordings = [*(wording for _, wording in cases), otherwise]
    chosen = np.select([applies for applies, _ in cases], list(range(len(cases))), len(cases))
    names_rival = np.array(["{rival}" in wording for wording in wordings])[chosen]
    # Few pairs win, so there are few distinct sentences to write.
    place, keys = pd.factorize(rival * names_rival * len(wordings) + chosen)
    rivals, choices = np.divmod(keys, len(wordings))
    entities, values = (names.tolist() for names in _names(tuples, rivals).values())
    sentences = [
        wordings[choice].format(rival=f"{value} ({entity})")
        for choice, entity, value in zip(choices, entities, values, strict=True)
    ]
    return pd.Index(sentences, dtype="str")[place]


def _terms(tuples: Tuples, spans: Spans) -> pd.DataFrame:
    posted = (tuples.signal_names == "post")[tuples.source_signal[tuples.row_source]]
    newest_document = tuples.year[tuples.row_tuple[posted]].max(initial=0)
    may_still_run = (spans.last >= newest_document) & (newest_document != 0)
    return pd.DataFrame(
        {
            **_names(tuples, spans.pair),
            "start": iso_years(spans.first),
            "end": iso_years(spans.last * ~may_still_run),
            "end_earliest": iso_years(spans.last * may_still_run),
            "last_year": spans.last * may_still_run,
            "confidence": spans.confidence,
        }
    )


def _names(tuples: Tuples, pair: np.ndarray) -> dict[str, pd.Index]:
    return {
        "entity": tuples.entity_names[tuples.pair_entity[pair]],
        "value": tuples.value_names[tuples.pair_value[pair]],
    }


def iso_years(years: np.ndarray) -> pd.Index:
    """Years as a term's dates. The year 0 is not known."""
    place, each_year = pd.factorize(years)
    return pd.Index([str(Date(year)) if year else "" for year in each_year.tolist()], dtype="str")[place]
