"""What every method takes and gives."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Self

import pandas as pd

from tfwin_kb import tables
from tfwin_kb.errors import TfwinError
from tfwin_kb.inference.selection import Selection
from tfwin_kb.mapping import Attribute
from tfwin_kb.settings import Settings

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Task:
    observations: pd.DataFrame  # `keys.OBSERVATIONS`
    attributes: Sequence[Attribute]
    settings: Settings
    decisions: pd.DataFrame  # `tables.DECISIONS`
    may_fail: bool = True  # it is an error if none of the attributes is found
    totals: pd.DataFrame | None = None  # of the whole archive, where the observations are only a part of it


@dataclass(frozen=True)
class Problem:
    """For the papers' methods: one attribute's evidence, in a form that ignores the order of the input.

    `observations` has the columns pattern, entity, value, signal, year, month, day, edge and count. Its
    categories are sorted and all in use, equal rows are summed, and rows are sorted by entity, value, year,
    month, day, pattern, signal and edge. At least one row has a seed pattern.
    """

    observations: pd.DataFrame
    attribute: Attribute
    invariants: frozenset[str]  # those to obey: the mapping's, or else the ones that hold in the data
    settings: Settings


@dataclass(frozen=True)
class Inference:
    """A method's findings, as the tables of the same names."""

    terms: pd.DataFrame
    patterns: pd.DataFrame
    candidates: pd.DataFrame
    spellings: pd.DataFrame = field(default_factory=lambda: tables.empty(tables.SPELLINGS))
    invariants: pd.DataFrame = field(default_factory=lambda: tables.empty(tables.INVARIANTS))
    selection: Selection | None = None  # the observations that it weighed, if it used `select`

    @classmethod
    def of(cls, table: Callable[[str, tables.Schema], pd.DataFrame]) -> Self:
        """From a function that gives the table of each name and schema."""
        return cls(**{name: table(name, schema) for name, schema in SCHEMAS.items()}, selection=None)


# The schema of each table of an Inference.
SCHEMAS = {
    "terms": tables.TERMS,
    "patterns": tables.PATTERNS,
    "candidates": tables.CANDIDATES,
    "spellings": tables.SPELLINGS,
    "invariants": tables.INVARIANTS,
}

Method = Callable[[Task], Inference]


class NothingFoundError(TfwinError):
    """The input never names an attribute, so there is nothing to learn from."""

    @classmethod
    def of(cls, attribute: Attribute, typed: pd.DataFrame) -> Self:
        commonest = typed.groupby("pattern", observed=True)["count"].sum().nlargest(3).index
        hint = (
            f"its commonest patterns are {', '.join(map(repr, commonest))}"
            if len(typed)
            else f"it has no observation of a ${attribute.entity} with a ${attribute.value}"
        )
        seeds = " or ".join(map(repr, attribute.seeds))
        return cls(f"{attribute.name}: the input never has the seed pattern {seeds}; {hint}")


def warn_or_raise(failures: Sequence[NothingFoundError], task: Task) -> None:
    """An attribute that finds nothing does not stop the others, nor what is decided."""
    if task.may_fail and len(failures) == len(task.attributes) and not len(task.decisions):
        raise failures[0]
    for failure in failures:
        logger.warning("%s", failure)
