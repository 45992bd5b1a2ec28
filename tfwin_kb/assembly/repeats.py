"""Files that repeat or revise one that was read before, so that nothing counts twice."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from tfwin_kb import tables
from tfwin_kb.assembly.terms import meeting

Entries = Sequence[Mapping[str, Any]]

FRAME = "DataFrame"  # the name of every input that is no file
_KEY = [name for name in tables.OBSERVATIONS if name != "count"]
_PROBES = 16  # rows of a file that another must have before the two are compared in full

logger = logging.getLogger(__name__)


def distinct(items: Iterable[Any]) -> list[Any]:
    """Each item once, where items cannot be hashed."""
    return list({repr(item): item for item in items}.values())


def namesakes(earlier: Entries, new: Entries) -> set[tuple[str, str]]:
    """The digests of each earlier file and of a new one with its name, which may be its later state."""
    by_name = defaultdict(list)
    for entry in earlier:
        if entry["name"] != FRAME:
            by_name[entry["name"]].append(entry["sha256"])
    return {(old, entry["sha256"]) for entry in new for old in by_name.get(entry["name"], ())}


def without_revised_facts(
    earlier: pd.DataFrame, new: pd.DataFrame, files: set[tuple[str, str]]
) -> pd.DataFrame:
    """Where a table comes again with other dates for a term, its earlier row goes."""
    revised = np.zeros(len(earlier), bool)
    for old, later in files:
        if (own := (earlier["input"] == old).to_numpy()).any():
            revised[own] |= meeting(earlier[own], new[new["input"] == later])
    return earlier[~revised]


def without_contained_files(
    readings: pd.DataFrame, namesakes: set[tuple[str, str]], names: Mapping[str, str]
) -> pd.DataFrame:
    """Without each observation file that another holds whole: that other is the same file, grown.

    A later file of the same name may also have higher counts, as when it was made again from more text.
    """
    rows = {str(name): np.asarray(at) for name, at in readings.groupby("input").indices.items() if name}
    if len(rows) < 2:
        return readings
    contained: set[str] = set()
    for part, whole in _alike(readings, rows):
        inner, outer = readings.iloc[rows[part]], readings.iloc[rows[whole]]
        if (
            whole not in contained
            and part not in contained
            and (
                holds(outer.assign(times=1), inner.assign(times=1), [*_KEY, "count"], "times")
                or ((part, whole) in namesakes and holds(outer, inner, _KEY, "count"))
            )
        ):
            logger.info(
                "%s holds all the rows of %s, which count once",
                *(names.get(each, "an earlier input") for each in (whole, part)),
            )
            contained.add(part)
    return readings[~readings["input"].isin(contained)] if contained else readings


def holds(outer: pd.DataFrame, inner: pd.DataFrame, key: list[str], amount: str) -> bool:
    """Whether, for each key of `inner`, `outer` has at least as much."""
    has, needs = (
        rows[amount].groupby(pd.util.hash_pandas_object(rows[key], index=False).to_numpy()).sum()
        for rows in (outer, inner)
    )
    return bool((has.reindex(needs.index, fill_value=0) >= needs).all())


def _alike(readings: pd.DataFrame, rows: Mapping[str, np.ndarray]) -> list[tuple[str, str]]:
    """Pairs of files of which the second has a sample of the first's rows."""
    marks = readings["year"].to_numpy("int64")
    for name in ("entity", "value", "pattern", "signal"):
        marks = marks * 1_000_003 + readings[name].cat.codes.to_numpy()
    probes = {
        name: set(marks[places[:: len(places) // _PROBES + 1]].tolist()) for name, places in rows.items()
    }
    probed = pd.Series(marks).isin(set().union(*probes.values())).to_numpy()
    files_with = defaultdict(set)
    for name, places in rows.items():
        for mark in np.unique(marks[places[probed[places]]]).tolist():
            files_with[mark].add(name)
    return sorted(
        (name, other)
        for name, sample in probes.items()
        for other in set.intersection(*(files_with[mark] for mark in sample)) - {name}
    )
