"""From observations to terms. Nothing here knows of RDF or Wikidata."""

import importlib
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from tfwin_kb import tables
from tfwin_kb.errors import TfwinError
from tfwin_kb.inference.interface import SCHEMAS, Inference, Method, Problem
from tfwin_kb.inference.invariants import weigh_invariants
from tfwin_kb.mapping import Attribute
from tfwin_kb.settings import Settings

_ORDER = ["entity", "value", "year", "month", "day", "pattern", "signal", "edge"]


def infer_all(
    observations: pd.DataFrame, attributes: Sequence[Attribute], settings: Settings, decisions: pd.DataFrame
) -> Inference:
    """The findings for several attributes. Those for one do not depend on which others are asked for."""
    found = [infer(observations, attribute, settings) for attribute in attributes]
    return Inference(
        **{name: tables.concat((getattr(each, name) for each in found), SCHEMAS[name]) for name in SCHEMAS}
    )


def infer(observations: pd.DataFrame, attribute: Attribute, settings: Settings) -> Inference:
    """Find one attribute's terms with the method that the settings name."""
    problem = pose(observations, attribute, settings)
    invariants = weigh_invariants(problem)
    problem = replace(problem, invariants=frozenset(invariants["invariant"][invariants["used"]]))
    method: Method = importlib.import_module(f"{__name__}.{settings.method.replace('-', '_')}").infer
    found = replace(method(problem), invariants=invariants)
    labelled = {name: getattr(found, name).assign(attribute=attribute.name) for name in SCHEMAS}
    return Inference(**{name: tables.conform(labelled[name], schema) for name, schema in SCHEMAS.items()})


def pose(observations: pd.DataFrame, attribute: Attribute, settings: Settings) -> Problem:
    """The problem of one attribute, under the invariants that its mapping states."""
    typed = observations.loc[tables.of_types(observations, attribute), [*_ORDER, "count"]]
    if not typed["pattern"].isin(attribute.seeds).any():
        raise NoSeedError(attribute, typed)
    return Problem(_summed(typed), attribute, frozenset(attribute.invariants or ()), settings)


class NoSeedError(TfwinError):
    """The input never uses an attribute's seed patterns, so there is nothing to learn from."""

    def __init__(self, attribute: Attribute, typed: pd.DataFrame) -> None:
        commonest = typed.groupby("pattern", observed=True)["count"].sum().nlargest(3).index
        hint = (
            f"its commonest patterns are {', '.join(map(repr, commonest))}"
            if len(typed)
            else f"it has no observation of a ${attribute.entity} with a ${attribute.value}"
        )
        seeds = " or ".join(map(repr, attribute.seeds))
        super().__init__(f"{attribute.name}: the input never has the seed pattern {seeds}; {hint}")


def _summed(observations: pd.DataFrame) -> pd.DataFrame:
    columns = {name: observations[name] for name in _ORDER}
    key, size = np.zeros(len(observations), "int64"), 1
    for name, column in columns.items():
        if isinstance(column.dtype, pd.CategoricalDtype):
            columns[name] = column = tables.tidy_categories(column)
            codes = column.cat.codes.to_numpy()
        else:
            codes = column.to_numpy().astype("int64") - int(column.min())
        width = int(codes.max()) + 1
        if size * width >= 2**63:  # renumber, so that one integer still orders the rows
            distinct, key = np.unique(key, return_inverse=True)
            size = len(distinct)
        key, size = key * width + codes, size * width
    order = np.argsort(key)
    firsts = np.flatnonzero(np.diff(key[order], prepend=-1))
    summed = pd.DataFrame(columns).iloc[order[firsts]].reset_index(drop=True)
    return summed.assign(count=np.add.reduceat(observations["count"].to_numpy()[order], firsts))
