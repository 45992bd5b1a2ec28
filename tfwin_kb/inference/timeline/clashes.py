"""How far the mentions of each pair, however unlikely, fall inside terms that others hold."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from tfwin_kb.inference.groups import starts_run
from tfwin_kb.inference.timeline.arrays import Floats, Integers, best_of, with_year
from tfwin_kb.inference.timeline.evidence import Evidence

_CLASH = 0.8  # how much less often a real pair's mentions fall in a rival's term


@dataclass(frozen=True)
class Clashes:
    """For each pair."""

    share: Floats  # of its years, those that lie strictly inside a rival's term
    term: Integers  # the row of the most confident such term, or -1


def find_clashes(evidence: Evidence, terms: pd.DataFrame, sequences: list[Integers]) -> Clashes:
    rows = starts_run(evidence.pair, evidence.year) & (evidence.year != 0)
    pair, year = evidence.pair[rows], evidence.year[rows]
    rival = rival_terms(pair, year, terms, sequences)
    firmness = np.append(terms["confidence"], 0)[rival]
    years = np.maximum(np.bincount(pair, minlength=evidence.pairs), 1)
    return Clashes(
        np.bincount(pair, firmness, evidence.pairs) / years,
        np.append(rival, -1)[best_of(pair, firmness, evidence.pairs)],
    )


def rival_terms(pair: Integers, year: Integers, terms: pd.DataFrame, sequences: list[Integers]) -> Integers:
    """For some pairs in some years, the row of a rival's term that leaves them no part of the year, or -1."""
    holder, start, end = (terms[name].to_numpy() for name in ("pair", "start", "end"))
    rival = np.full(len(pair), -1)
    for group in sequences if len(terms) else ():
        ranked = np.lexsort((end, start, group[holder]))
        starts = with_year(group[holder], start)[ranked]
        latest = ranked[np.searchsorted(starts, with_year(group[pair], year)) - 1]
        inside = (group[holder[latest]] == group[pair]) & (start[latest] < year) & (year < end[latest])
        rival = np.where(inside & (holder[latest] != pair), latest, rival)
    return rival


def clash_log_ratio(clashes: Clashes, sequences: list[Integers]) -> Floats:
    """How much likelier each pair's clashes are if it is real than if it is any pair of its group."""
    room = 1 - _CLASH * clashes.share
    # The ratios of a group must average 1, or they would speak for every pattern at once.
    for group in sequences:
        room = room * np.bincount(group)[group] / np.bincount(group, room)[group]
    return np.log(room)
