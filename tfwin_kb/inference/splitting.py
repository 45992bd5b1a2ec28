"""Cutting inference on a large archive into tasks, each with a few attributes and only their observations."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from tfwin_kb import tables
from tfwin_kb.inference.interface import Task
from tfwin_kb.mapping import Attribute
from tfwin_kb.settings import Settings

TASK_ROWS = 200_000  # in a smaller task, the fixed costs outweigh what is saved
_NUMEROUS = ("entity", "value", "pattern", "role")


def split(task: Task) -> Iterator[Task]:
    """Tasks that together find the same. They depend on the observations, never on the number of workers."""
    observations = task.observations
    # The papers' methods weigh all observations of their types.
    if len(observations) <= TASK_ROWS or task.settings.method != Settings.method or not task.attributes:
        yield task
        return
    from tfwin_kb.inference.timeline.coverage import yearly_totals

    groups, totals = _groups(observations, task.attributes), yearly_totals(observations)
    for group in groups:
        rows = observations[_needed(observations, group, task.decisions)]
        yield replace(
            task,
            observations=rows.assign(**{name: tables.tidy_categories(rows[name]) for name in _NUMEROUS}),
            attributes=group,
            totals=totals,
            may_fail=task.may_fail and len(groups) == 1,
        )


def _groups(observations: pd.DataFrame, attributes: Sequence[Attribute]) -> list[list[Attribute]]:
    """The largest come first, so that no worker is left with one at the end."""
    by_role = observations["role"].value_counts().to_dict()
    sizes = {each.name: sum(by_role.get(role, 0) for role in each.roles or [""]) for each in attributes}
    groups: list[list[Attribute]] = []
    room = 0
    for attribute in sorted(attributes, key=lambda each: -sizes[each.name]):
        if not groups or sizes[attribute.name] > room:
            groups.append([])
            room = TASK_ROWS
        groups[-1].append(attribute)
        room = max(room - sizes[attribute.name], 0)
    return [sorted(group, key=lambda each: each.name) for group in groups]


def _needed(
    observations: pd.DataFrame, attributes: Sequence[Attribute], decisions: pd.DataFrame
) -> np.ndarray:
    """The rows of each value that one of the attributes may have. `select` takes its rows from these."""
    needed = np.zeros(len(observations), bool)
    for alike in {(each.entity, each.value): each for each in attributes}.values():
        own = [each for each in attributes if (each.entity, each.value) == (alike.entity, alike.value)]
        typed = tables.of_types(observations, alike).to_numpy()
        # A row without a role may show one in its pattern, and a symmetric pair may stand either way round.
        may_name = _among(observations["role"], ["", *(role for each in own for role in each.roles)])
        may_name |= _among(observations["pattern"], [seed for each in own for seed in each.seeds])
        may_name |= any(each.symmetric for each in own)
        values = observations["value"][typed & may_name].unique().tolist()
        values += decisions["value"][decisions["attribute"].isin([each.name for each in own])].tolist()
        # With no such value, the rows serve to tell the user what there is instead.
        needed |= typed & _among(observations["value"], values) if values else typed
    return needed


def _among(column: pd.Series, texts: Sequence[str]) -> np.ndarray:
    return column.cat.categories.isin(texts)[column.cat.codes.to_numpy()]
