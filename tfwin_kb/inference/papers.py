"""The papers' methods, which take one attribute at a time and count in whole years."""

import importlib
from dataclasses import replace

import numpy as np
import pandas as pd

from tfwin_kb import tables
from tfwin_kb.groups import numbered
from tfwin_kb.inference.interface import Inference, NothingFoundError, Problem, Task, warn_or_raise
from tfwin_kb.inference.invariants import weigh_invariants
from tfwin_kb.inference.selection import codes
from tfwin_kb.mapping import Attribute
from tfwin_kb.settings import Settings

_ORDER = ["entity", "value", "year", "month", "day", "pattern", "signal", "edge"]


def infer(task: Task) -> Inference:
    found, failures = [], []
    for attribute in task.attributes:
        try:
            found.append(_solve(pose(task.observations, attribute, task.settings)))
        except NothingFoundError as error:
            failures.append(error)
    warn_or_raise(failures, task)
    return Inference.of(lambda name, schema: tables.concat((getattr(each, name) for each in found), schema))


def pose(observations: pd.DataFrame, attribute: Attribute, settings: Settings) -> Problem:
    """The problem of one attribute, under the invariants that its mapping states."""
    typed = observations.loc[tables.of_types(observations, attribute), [*_ORDER, "count"]]
    if not typed["pattern"].isin(attribute.seeds).any():
        raise NothingFoundError.of(attribute, typed)
    return Problem(_summed(typed), attribute, frozenset(attribute.invariants or ()), settings)


def _solve(problem: Problem) -> Inference:
    invariants = weigh_invariants(problem)
    problem = replace(problem, invariants=frozenset(invariants["invariant"][invariants["used"]]))
    method = importlib.import_module(f"{__package__}.{problem.settings.method.replace('-', '_')}")
    found = replace(method.infer(problem), invariants=invariants)
    return Inference.of(lambda name, _: getattr(found, name).assign(attribute=problem.attribute.name))


def _summed(observations: pd.DataFrame) -> pd.DataFrame:
    named = [name for name in _ORDER if tables.OBSERVATIONS[name] == "category"]
    rows = observations[_ORDER].assign(**{name: tables.tidy_categories(observations[name]) for name in named})
    place, firsts = numbered(
        *(codes(rows[name]) if name in named else rows[name].to_numpy() for name in _ORDER)
    )
    counts = np.zeros(len(firsts), "int64")
    np.add.at(counts, place, observations["count"].to_numpy())
    return rows.iloc[firsts].reset_index(drop=True).assign(count=counts)
