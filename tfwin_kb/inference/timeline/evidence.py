"""A problem's observations as arrays, grouped by pair."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from tfwin_kb.inference.groups import starts_run
from tfwin_kb.inference.timeline.arrays import Flags, Floats, Integers, with_year
from tfwin_kb.inference.timeline.wording import PAST, TIMING_CLASSES, Wordings
from tfwin_kb.settings import SIGNALS

POST, TAG = SIGNALS.index("post"), SIGNALS.index("tag")
KINDS = len(SIGNALS) * len(TIMING_CLASSES)
_OBITUARY_SHARE = 0.1  # of the later mentions


@dataclass(frozen=True)
class Evidence:
    # One row for each pair, sorted by entity and value. Names are category codes.
    entity: Integers
    value: Integers
    # One row for each observation, sorted by pair and year.
    pair: Integers
    pattern: Integers
    signal: Integers
    timing_class: Integers
    year: Integers
    month: Integers
    count: Integers

    @property
    def kind(self) -> Integers:
        """One number for each observation's signal and class of cue."""
        return self.signal * len(TIMING_CLASSES) + self.timing_class

    @property
    def pairs(self) -> int:
        return len(self.entity)


def gather_evidence(observations: pd.DataFrame, value: Integers, wordings: Wordings) -> Evidence:
    """`value` holds the code of each observation's value, with spellings merged."""
    entity, pattern = (observations[name].cat.codes.to_numpy() for name in ("entity", "pattern"))
    values = len(observations["value"].cat.categories)
    key = entity.astype("int64") * values + value
    starts = starts_run(key)
    keys, pair_of_run = np.unique(key[starts], return_inverse=True)
    timing_class = wordings.timing_class.astype("int8")[pattern]
    is_post, own_role = (observations["signal"] == "post").to_numpy(), ~wordings.names_other[pattern]
    timing_class[is_post & wordings.looks_back[pattern] & own_role] = PAST
    for edge in ("start", "end"):
        timing_class[(observations["edge"] == edge).to_numpy() & own_role] = TIMING_CLASSES.index(edge)
    pair, year = pair_of_run[np.cumsum(starts) - 1], observations["year"].to_numpy()
    count = observations["count"].to_numpy()
    timing_class[_is_posthumous(pair, year, count, is_post & wordings.says_dead[pattern]) & own_role] = PAST
    order = np.argsort(with_year(pair, year), kind="stable")
    return Evidence(
        entity=keys // values,
        value=keys % values,
        pair=pair[order],
        pattern=pattern[order],
        signal=np.where(is_post, POST, TAG).astype("int8")[order],
        timing_class=timing_class[order],
        year=year[order],
        month=observations["month"].to_numpy()[order],
        count=count[order],
    )


def _is_posthumous(pair: Integers, year: Integers, count: Integers, says_dead: Flags) -> Flags:
    """The dead keep their titles: "the murder of prime minister X". One stray report buries nobody famous."""
    obituaries = says_dead & (year != 0)
    died = np.full(pair.max() + 1, np.iinfo(year.dtype).max, year.dtype)
    np.minimum.at(died, pair[obituaries], year[obituaries])
    later = year > died[pair]
    believed = np.bincount(pair, count * obituaries) >= _OBITUARY_SHARE * np.bincount(pair, count * later)
    return later & believed[pair]


def damped(count: np.ndarray) -> Floats:
    """What a count is worth. A story is told many times over, so 1, 3 and 7 mentions weigh 1, 2 and 3."""
    return np.log2(1.0 + count)
