"""Cutting inference on a large archive into tasks, each with a few attributes and only their observations."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from tfwin_kb import spilling, tables
from tfwin_kb.groups import numbered
from tfwin_kb.inference.interface import Task
from tfwin_kb.mapping import Attribute
from tfwin_kb.settings import Settings

TASK_ROWS = 200_000  # in a smaller task, the fixed costs outweigh what is saved
_ATTRIBUTES_IN_A_TASK = 100  # each takes a few milliseconds, however small it is
_NUMEROUS = ("entity", "value", "pattern", "role")


class Splitting:
    """Tasks that together find the same. They depend on the observations, never on the number of workers."""

    def __init__(self, whole: Task) -> None:
        self._whole, observations = whole, whole.observations
        self._groups: list[list[Attribute]] = []
        self.sizes = [len(observations)]  # each task's rows
        # The papers' methods weigh all observations of their types.
        if len(observations) > TASK_ROWS and whole.settings.method == Settings.method and whole.attributes:
            from tfwin_kb.inference.timeline.coverage import yearly_totals

            self._totals, self._claims = yearly_totals(observations), _Claims(observations)
            self._groups = _groups(observations, whole.attributes)
            self._needed = [self._claims.needed_by(group, whole.decisions) for group in self._groups]
            self.sizes = [int(self._claims.sizes[each].sum()) for each in self._needed]

    def task(self, number: int) -> Task:
        if not self._groups:
            return self._whole
        rows = spilling.spilled_table(self._whole.observations, self._claims.rows_with(self._needed[number]))
        return replace(
            self._whole,
            observations=rows.assign(**{name: tables.tidy_categories(rows[name]) for name in _NUMEROUS}),
            attributes=self._groups[number],
            totals=self._totals,
            may_fail=self._whole.may_fail and len(self._groups) == 1,
        )


def _groups(observations: pd.DataFrame, attributes: Sequence[Attribute]) -> list[list[Attribute]]:
    """The largest come first, so that no worker is left with one at the end."""
    by_role = observations["role"].value_counts().to_dict()
    sizes = {each.name: sum(by_role.get(role, 0) for role in each.roles or [""]) for each in attributes}
    groups: list[list[Attribute]] = []
    room = 0
    for attribute in sorted(attributes, key=lambda each: -sizes[each.name]):
        if not groups or sizes[attribute.name] > room or len(groups[-1]) == _ATTRIBUTES_IN_A_TASK:
            groups.append([])
            room = TASK_ROWS
        groups[-1].append(attribute)
        room = max(room - sizes[attribute.name], 0)
    return [sorted(group, key=lambda each: each.name) for group in groups]


class _Claims:
    """The distinct things that observations say of values. They are far fewer than the observations."""

    def __init__(self, observations: pd.DataFrame) -> None:
        said = observations[["entity_type", "value_type", "value", "role", "pattern"]]
        which, firsts = numbered(*(column.cat.codes.to_numpy() for _, column in said.items()))
        self._said, self.sizes = said.take(firsts), np.bincount(which)
        self._which = spilling.spilled(which.astype("int32"))

    def rows_with(self, claims: np.ndarray) -> np.ndarray:
        return np.flatnonzero(claims[self._which])

    def needed_by(self, attributes: Sequence[Attribute], decisions: pd.DataFrame) -> np.ndarray:
        """Marks those of each value that one of the attributes may have. `select` needs no other rows."""
        said, needed = self._said, np.zeros(len(self._said), bool)
        for alike in {(each.entity, each.value): each for each in attributes}.values():
            own = [each for each in attributes if (each.entity, each.value) == (alike.entity, alike.value)]
            typed = tables.of_types(said, alike).to_numpy()
            # A row without a role may show one in its pattern, and a symmetric pair may stand either way.
            may_name = _among(said["role"], ["", *(role for each in own for role in each.roles)])
            may_name |= _among(said["pattern"], [seed for each in own for seed in each.seeds])
            may_name |= any(each.symmetric for each in own)
            value = said["value"].cat.codes.to_numpy()
            decided = decisions["value"][decisions["attribute"].isin([each.name for each in own])].tolist()
            is_wanted = _marked(said["value"].cat.categories, decided)
            is_wanted[value[typed & may_name]] = True
            # With no such value, the rows serve to tell the user what there is instead.
            needed |= typed & is_wanted[value] if decided or is_wanted.any() else typed
        return needed


def _among(column: pd.Series, texts: list[str]) -> np.ndarray:
    return _marked(column.cat.categories, texts)[column.cat.codes.to_numpy()]


def _marked(categories: pd.Index, texts: list[str]) -> np.ndarray:
    """As `isin`, which is slow for many texts."""
    marked = np.zeros(len(categories) + 1, bool)
    marked[categories.get_indexer(pd.Index(texts, dtype="str"))] = True
    return marked[:-1]
