"""Terms on their way into the tables: completed, counted once and given their ids."""

import hashlib
from collections import defaultdict
from typing import Any

import numpy as np
import pandas as pd

from tfwin_kb import tables
from tfwin_kb.time.columns import spans
from tfwin_kb.time.years import in_time_order, spanned_years

Row = dict[Any, Any]

PAIR = ["attribute", "entity", "value"]
STATED = [*PAIR, "start", "end"]


def completed(terms: pd.DataFrame) -> pd.DataFrame:
    """Fill the basis, `ended`, the sure span and the estimates from the dates. What a row has, it keeps."""
    start, end = terms["start"], terms["end"]
    # A limit beside a stated date counts where it narrows the span.
    later = spans(terms["start_latest"])[0] > spans(start)[0]
    earlier = spans(terms["end_earliest"])[1] < spans(end)[1]
    first, last = start.mask(later, terms["start_latest"]), end.mask(earlier, terms["end_earliest"])
    crossed = spans(first)[0] > spans(last)[1]
    first, last = first.mask(crossed, _first_known(start, last)), last.mask(crossed, _first_known(end, first))
    held_from = _first_known(terms["held_from"], first, terms["held_until"], last)
    held_until = _first_known(terms["held_until"], last, held_from)
    years = spanned_years(
        terms.assign(
            start_latest=_first_known(terms["start_latest"], held_from),
            end_earliest=_first_known(terms["end_earliest"], held_until),
        )
    )
    return terms.assign(
        **{f"{edge}_basis": _basis(terms[edge], terms[f"{edge}_basis"]) for edge in ("start", "end")},
        ended=terms["ended"] | (end != ""),
        held_from=held_from,
        held_until=held_until,
        **{name: terms[name].mask(terms[name] == 0, years[name].astype("int16")) for name in years.columns},
    )


def distinct_facts(facts: pd.DataFrame) -> pd.DataFrame:
    """Each imported term once. A row gives way to one of its pair that agrees with it and says more.

    So a newer table that closes an open term, or dates it more finely, replaces the older row.
    """
    repeated = facts.duplicated(PAIR, keep=False)
    rows = facts[repeated].sort_values(list(tables.TERMS))
    detail = rows["start"].str.len() + rows["end"].str.len()
    filled = (rows[[name for name, kind in tables.TERMS.items() if kind == "str"]] != "").sum(axis=1)
    rows = rows.iloc[np.lexsort((-filled, -detail))]
    kept, covered = [], set()
    for place, (*pair, start, end) in enumerate(zip(*(rows[name].tolist() for name in STATED), strict=True)):
        if (*pair, start, end) not in covered:
            kept.append(place)
            covered |= {(*pair, first, last) for first in _coarser(start) for last in _coarser(end)}
    return pd.concat([facts[~repeated], rows.iloc[kept]], ignore_index=True)


def rows_by_pair(terms: pd.DataFrame) -> dict[tuple[str, ...], list[Row]]:
    grouped = defaultdict(list)
    for row in terms.to_dict("records"):
        grouped[tuple(row[name] for name in PAIR)].append(row)
    return grouped


def in_order(terms: pd.DataFrame) -> pd.DataFrame:
    """By attribute and entity, and then in time."""
    ordered = in_time_order(terms.sort_values(["held_from", "held_until"]), "attribute", "entity")
    return ordered.reset_index(drop=True)


def meeting(terms: pd.DataFrame, others: pd.DataFrame) -> np.ndarray:
    """Which terms share their pair, and one of their years, with one of the others."""
    ours, theirs = (each[PAIR].join(spanned_years(each)).reset_index(drop=True) for each in (terms, others))
    pairs = ours.reset_index(names="row").merge(theirs, on=PAIR, suffixes=("", "_other"))
    meet = (pairs["first_year"] <= pairs["last_year_other"]) & (
        pairs["first_year_other"] <= pairs["last_year"]
    )
    return np.isin(np.arange(len(terms)), pairs["row"][meet])


def identified(terms: pd.DataFrame) -> pd.DataFrame:
    """The terms in time order, each with an id that only its pair and its stated dates decide.

    Where those do not tell a pair's terms apart, their order in time does.
    """
    terms = in_order(terms)
    undated = (terms["start"] == "") & (terms["end"] == "")
    turns = terms.groupby(STATED).cumcount().mask(undated, terms.groupby(PAIR).cumcount())
    rows = zip(*(terms[name].tolist() for name in STATED), turns.tolist(), strict=True)
    ids = [
        hashlib.blake2b("\0".join([*row, str(turn)] if turn else row).encode(), digest_size=12).hexdigest()
        for *row, turn in rows
    ]
    return terms.assign(term=pd.Series(ids, dtype="str"))


def _coarser(date: str) -> set[str]:
    """The dates that this one makes more exact, itself and the unknown date among them."""
    return {"", date, *(date[:place] for place, mark in enumerate(date) if mark == "-")}


def _basis(dates: pd.Series, given: pd.Series) -> pd.Series:
    return given.mask(given == "", tables.IMPORTED).mask(dates == "", "")


def _first_known(chosen: pd.Series, *others: pd.Series) -> pd.Series:
    for other in others:
        chosen = chosen.mask(chosen == "", other)
    return chosen
