"""What every method takes and gives."""

from collections.abc import Callable
from dataclasses import dataclass, field

import pandas as pd

from tfwin_kb import tables
from tfwin_kb.mapping import Attribute
from tfwin_kb.settings import Settings


@dataclass(frozen=True)
class Problem:
    """One attribute's evidence, in a form that does not depend on the order of the input.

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
    """A method's findings, as the tables of the same names. A method may leave out the `attribute` column."""

    terms: pd.DataFrame
    patterns: pd.DataFrame
    candidates: pd.DataFrame
    spellings: pd.DataFrame = field(default_factory=lambda: tables.empty(tables.SPELLINGS))
    invariants: pd.DataFrame = field(default_factory=lambda: tables.empty(tables.INVARIANTS))


# The schema of each field of an Inference.
SCHEMAS = {
    "terms": tables.TERMS,
    "patterns": tables.PATTERNS,
    "candidates": tables.CANDIDATES,
    "spellings": tables.SPELLINGS,
    "invariants": tables.INVARIANTS,
}

Method = Callable[[Problem], Inference]
