"""Inferring again only the attributes that a correction touches. The result is that of inferring them all."""

from collections.abc import Collection, Mapping

import numpy as np
import pandas as pd

from tfwin_kb.assembly.pipeline import Known, Tables
from tfwin_kb.assembly.terms import PAIR
from tfwin_kb.inference.selection import select

_ENTITY = ["entity_type", "value_type", "entity"]


def touched_by_decisions(before: pd.DataFrame, after: pd.DataFrame) -> set[str]:
    """The attributes on which two tables of decisions differ."""
    return _differing(*(each.assign(turn=each.groupby(PAIR).cumcount()) for each in (before, after)))


def touched_by_names(before: Known, after: Known, decided: pd.DataFrame) -> set[str]:
    """The attributes whose evidence differs between two resolutions of the same material."""
    if len(before.observations) != len(after.observations):
        return {each.name for each in (*before.attributes, *after.attributes)}
    touched = {each.name for each in set(before.attributes) ^ set(after.attributes)}
    touched |= _differing(before.imported, after.imported)
    old, new = before.observations, after.observations
    moved = _differ(old, new, _ENTITY)
    renamed = moved | _differ(old, new, ["value", "pattern", "role"])
    # How much is said of an entity, in any role, bears on all its terms.
    entities = pd.concat([each["entity"][moved].astype("str") for each in (old, new)]).unique()
    names = pd.concat([each["value"][renamed].astype("str") for each in (old, new)]).unique()
    for rows in (old, new):
        concerned = rows[rows["entity"].isin([*entities, *names]) | rows["value"].isin(names)]
        numbers = np.unique(select(concerned, after.attributes).attribute) if len(concerned) else ()
        touched |= {after.attributes[number].name for number in numbers}
    for rows in (after.imported, decided):
        touched |= set(rows["attribute"][rows["entity"].isin(entities) | rows["value"].isin(names)])
    return touched


def spliced(old: Mapping[str, pd.DataFrame], new: Tables, only: Collection[str]) -> Tables:
    """The findings of `pipeline.infer`, with those of some attributes replaced."""
    outdated = old["terms"]["term"][old["terms"]["attribute"].isin(only)]
    whole = {}
    for name, table in new.items():
        key, gone = ("term", outdated) if name == "references" else ("attribute", only)
        kept = old[name].loc[~old[name][key].isin(gone), table.columns]
        whole[name] = pd.concat([kept, table]).sort_values(key, kind="stable", ignore_index=True)
    return whole


def _differing(before: pd.DataFrame, after: pd.DataFrame) -> set[str]:
    return set(pd.concat([before, after]).drop_duplicates(keep=False)["attribute"])


def _differ(old: pd.DataFrame, new: pd.DataFrame, columns: list[str]) -> np.ndarray:
    """Row by row, whether one of these categorical columns differs."""
    differs = np.zeros(len(old), bool)
    for name in columns:
        as_new = new[name].cat.categories.get_indexer(old[name].cat.categories)
        differs |= as_new[old[name].cat.codes.to_numpy()] != new[name].cat.codes.to_numpy()
    return differs
