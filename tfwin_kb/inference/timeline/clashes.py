"""How far the mentions of each pair, however unlikely, fall inside terms that others hold."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from tfwin_kb.inference.timeline.arrays import Floats, Integers, best_of
from tfwin_kb.inference.timeline.evidence import Evidence
from tfwin_kb.inference.tuples import starts_run

_YEAR_KEYS = 2**18
_CLASH = 0.8
_CENTRE = 1.0


@dataclass(frozen=True)
class Clashes:
    """For each pair."""

    log_ratio: Floats
    share: Floats  # of its years, those that lie strictly inside a rival's term
    term: Integers  # the row of the most confident such term, or -1


def find_clashes(evidence: Evidence, terms: pd.DataFrame, sequences: list[Integers]) -> Clashes:
    rows = starts_run(evidence.pair, evidence.year) & (evidence.year != 0)
    pair, year = evidence.pair[rows], evidence.year[rows]
    holder, start, end, confidence = (terms[name].to_numpy() for name in ("pair", "start", "end", "confidence"))
    rival = np.full(len(pair), -1)
    for group in sequences if len(terms) else ():
        ranked = np.lexsort((end, start, group[holder]))
        starts = (group[holder] * _YEAR_KEYS + start)[ranked]
        latest = ranked[np.searchsorted(starts, group[pair] * _YEAR_KEYS + year) - 1]
        inside = (group[holder[latest]] == group[pair]) & (start[latest] < year) & (year < end[latest])
        rival = np.where(inside & (holder[latest] != pair), latest, rival)
    firmness = np.append(confidence, 0)[rival]
    years = np.maximum(np.bincount(pair, minlength=evidence.pairs), 1)
    share = np.bincount(pair, firmness, evidence.pairs) / years
    room = 1 - _CLASH * share
    usual = np.ones(evidence.pairs)
    for group in sequences:
        usual = np.minimum(usual, np.bincount(group, room)[group] / np.bincount(group)[group])
    return Clashes(np.log(room) - _CENTRE * np.log(usual), share,
        np.append(rival, -1)[best_of(pair, firmness, evidence.pairs)],
    )
