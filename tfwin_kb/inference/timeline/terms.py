"""From posteriors to terms that obey the invariants."""

import numpy as np
import pandas as pd

from tfwin_kb.inference.findings import iso_years
from tfwin_kb.inference.groups import starts_run
from tfwin_kb.inference.timeline.arrays import Flags, Floats, Integers
from tfwin_kb.inference.timeline.coverage import Coverage
from tfwin_kb.inference.timeline.episodes import REACH, Episodes

LEAST_CONFIDENCE = 0.5
# Ranges are of whole years, which brings their coverage to about 80%. Stray dates make a term too long more
# often than too short, so a range reaches further into the term than away from it.
_OUTER_TAIL, _INNER_TAIL = 0.2, 0.1
# A term takes in the years that it holds with these chances. Its last year is held only in part.
_SURE_START, _SURE_END = 0.5, 0.55

_DATABLE = 0.5  # the chance with which a term must hold one of the years of its mentions
_MARKED = 0.5  # the chance that one year must have, for a start far from the mentions to be stated
_FURTHEST_GUESS = 4  # years from a start that nothing marks to the term's first mention


def estimate_terms(
    episodes: Episodes,
    starts: Floats,
    ends: Floats,
    mentioned: Flags,
    says_start: Flags,
    says_end: Flags,
    coverage: Coverage,
) -> pd.DataFrame:
    """One row for each episode, with years as numbers.

    `starts`, `ends` and `mentioned` are episodes by years. `says_start` is true of an episode whose wording
    tells of a start. Without that, the first year of the evidence is only where a term comes into view.
    Likewise, without `says_end`, the last year of the documents is only where it passes out of view.
    """
    started, ended = np.cumsum(starts, 1), np.cumsum(ends, 1)
    first_year = episodes.anchor - REACH

    def quantile(cumulative: Floats, share: float | Floats) -> Integers:
        return first_year + (cumulative < share).sum(1)

    start, end = quantile(started, _SURE_START), quantile(ended, 1 - _SURE_END)
    held = (started - ended + ends) * mentioned
    likeliest = np.where(held.any(1), first_year + held.argmax(1), start)
    surely_held = held >= np.minimum(held.max(1, keepdims=True), 1 - _INNER_TAIL)
    first_seen = first_year + surely_held.argmax(1)
    last_seen = first_year + 2 * REACH - surely_held[:, ::-1].argmax(1)
    start_earliest, start_latest = quantile(started, _OUTER_TAIL), quantile(started, 1 - _INNER_TAIL)
    end_earliest, end_latest = quantile(ended, _INNER_TAIL), quantile(ended, 1 - _OUTER_TAIL)
    is_marked = starts.max(1) >= _MARKED
    open_start = (start_earliest < coverage.onset) & ~(is_marked & ((start < coverage.onset) | says_start))
    open_start |= (start < first_seen - _FURTHEST_GUESS) & ~is_marked
    # The chance that the term lies before all its mentions says nothing of whether it still runs.
    open_end = quantile(ended, 1 - _OUTER_TAIL * held.max(1, keepdims=True)) > coverage.horizon
    open_end |= (np.maximum(end, likeliest) >= coverage.horizon) & ~says_end & coverage.has_documents
    return pd.DataFrame(
        {
            "pair": episodes.pair,
            "order": episodes.order,
            "start": np.minimum(start, likeliest),
            "end": np.maximum(end, likeliest),
            "start_earliest": start_earliest,
            "start_latest": np.where(open_start, first_seen, start_latest),
            "end_earliest": np.where(
                open_start | open_end, np.maximum(end_earliest, last_seen), end_earliest
            ),
            "end_latest": end_latest,
            "start_is_open": open_start,
            "end_is_open": open_end,
            "datable": held.max(1) >= _DATABLE,
        }
    )


def settle(estimates: pd.DataFrame, sequences: list[Integers]) -> pd.DataFrame:
    """The accepted terms. Each estimate is a marginal of its own, so neighbours may still overlap."""
    terms = _joined(estimates[(estimates["confidence"] > LEAST_CONFIDENCE) & estimates["datable"]], sequences)
    for group in sequences:
        terms = _parted(terms, group)
    return terms


def _joined(terms: pd.DataFrame, sequences: list[Integers]) -> pd.DataFrame:
    """Episodes of one pair that may touch are one term, unless a rival's term comes between them."""
    terms = terms.sort_values(["pair", "start", "end"])
    reached = terms.groupby("pair")["end_latest"].cummax().to_numpy()
    pair = terms["pair"].to_numpy()
    firsts = starts_run(pair)
    firsts[1:] |= terms["start_earliest"].to_numpy()[1:] > reached[:-1] + 1
    for group in sequences:
        ranked = np.lexsort((terms["order"], group[pair]))
        turn = np.cumsum(starts_run(pair[ranked]))[np.argsort(ranked)]
        firsts |= starts_run(turn)
    rules = {name: "first" if str(name).startswith("start") else "max" for name in terms}
    return terms.groupby(np.cumsum(firsts)).agg(rules)


def _parted(terms: pd.DataFrame, group: Integers) -> pd.DataFrame:
    """Shorten or drop the weaker of two overlapping terms of a group, until none overlap."""
    while True:
        terms = terms.iloc[np.lexsort((terms["end"], terms["start"], group[terms["pair"]]))]
        start, end, confidence = (terms[name].to_numpy().copy() for name in ("start", "end", "confidence"))
        followed = ~starts_run(group[terms["pair"]])[1:]
        first = np.flatnonzero(followed & (end[:-1] > start[1:]))
        if not len(first):
            break
        first = first[np.diff(first, prepend=-2) > 1]
        second = first + 1
        nested = end[second] < end[first]
        weaker = np.where(confidence[first] < confidence[second], first, second)
        first, second = first[~nested], second[~nested]
        end[first] = start[second] = (end[first] + start[second]) // 2
        terms = terms.assign(start=start, end=end).drop(terms.index[weaker[nested]])
    # A predecessor within a start's range places it.
    adjoined = followed & (end[:-1] >= np.minimum(start, terms["start_earliest"].to_numpy())[1:])
    return terms.assign(
        start_is_open=terms["start_is_open"] & ~np.append(False, adjoined)[: len(terms)],
        end_is_open=terms["end_is_open"] & ~np.append(followed, False)[: len(terms)],
    )


def rounded(chances: Floats) -> Floats:
    """Chances as they are stored. Nothing that is inferred is certain."""
    return np.minimum(chances, 0.999).round(3)


def spell_dates(terms: pd.DataFrame, coverage: Coverage) -> dict[str, np.ndarray]:
    """The date columns of tables.TERMS."""
    start, end, open_start, open_end = (
        terms[name].to_numpy() for name in ("start", "end", "start_is_open", "end_is_open")
    )
    start_earliest, start_latest = (
        np.minimum(terms["start_earliest"], start),
        np.clip(terms["start_latest"], start, end),
    )
    end_earliest, end_latest = (
        np.clip(terms["end_earliest"], start, end),
        np.maximum(terms["end_latest"], end),
    )
    start_varies, end_varies = start_earliest < start_latest, end_earliest < end_latest
    onset, horizon = np.minimum(coverage.onset, start_latest), np.maximum(coverage.horizon, start)
    end_earliest = np.where(open_end, np.minimum(end_earliest, horizon), end_earliest)
    # Documents say nothing of the years before the first of them or after the last.
    first, last = (
        (np.maximum(start, onset), np.minimum(end, horizon)) if coverage.has_documents else (start, end)
    )
    return {
        "start": _iso(start, ~open_start),
        "end": _iso(end, ~open_end),
        "start_earliest": _iso(start_earliest, start_varies & ~open_start),
        "start_latest": _iso(start_latest, start_varies | open_start),
        "end_earliest": _iso(end_earliest, end_varies | open_end),
        "end_latest": _iso(end_latest, end_varies & ~open_end),
        "first_year": np.where(open_start, np.maximum(first, 1), 0),
        "last_year": np.where(open_end, last, 0),
    }


def _iso(years: Integers, known: Flags) -> np.ndarray:
    return iso_years(np.where(known, np.clip(years, 1, 9999), 0)).to_numpy()
