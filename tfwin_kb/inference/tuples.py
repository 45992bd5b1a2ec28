"""Observations as the papers' methods see them: numbered pairs, (pair, year) tuples and sources."""

import logging
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from tfwin_kb.english.grammar import counted
from tfwin_kb.errors import TfwinError
from tfwin_kb.groups import starts_run
from tfwin_kb.inference.interface import Problem
from tfwin_kb.mapping import INVARIANTS_BY_SIDE

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Tuples:
    """Everything is numbered in the order of its names, so a tie between numbers ignores the input's order.

    A source is a pattern under one signal. A row is one source's count of one tuple, in the tuples' order.
    """

    entity_names: pd.Index
    value_names: pd.Index
    pattern_names: pd.Index
    signal_names: pd.Index
    pair_entity: np.ndarray
    pair_value: np.ndarray
    pair: np.ndarray  # of each tuple
    year: np.ndarray  # of each tuple; 0 where time is ignored
    source_pattern: np.ndarray
    source_signal: np.ndarray
    source_is_seed: np.ndarray
    row_tuple: np.ndarray
    row_source: np.ndarray
    row_count: np.ndarray

    @classmethod
    def dated(cls, problem: Problem) -> Self:
        """The observations that have a year."""
        observations, attribute = problem.observations, problem.attribute
        undated = observations["year"] == 0
        if undated.any():
            observations = observations[~undated]
            if not observations["pattern"].isin(attribute.seeds).any():
                raise TfwinError(
                    f"{attribute.name}: no observation of the seed pattern has a time, which the method "
                    f"{problem.settings.method} needs; the method truepie needs none"
                )
            logger.info(
                "%s: left out %s without a time", attribute.name, counted(undated.sum(), "observation")
            )
        return cls._numbered(observations, attribute.seeds)

    @classmethod
    def timeless(cls, problem: Problem) -> Self:
        """One tuple for each pair."""
        return cls._numbered(problem.observations.assign(year=0), problem.attribute.seeds)

    @classmethod
    def _numbered(cls, observations: pd.DataFrame, seeds: tuple[str, ...]) -> Self:
        columns = [observations[name].cat for name in ("entity", "value", "pattern", "signal")]
        entity, value, pattern, signal = (column.codes.to_numpy().astype("int64") for column in columns)
        entity_names, value_names, pattern_names, signal_names = (column.categories for column in columns)
        year = observations["year"].to_numpy().astype("int64")
        opens_pair = starts_run(entity, value)
        opens_tuple = opens_pair | starts_run(year)
        sources, source = _distinct(pattern * len(signal_names) + signal)
        # Observations that differ only in month, day or edge become one row.
        key = (np.cumsum(opens_tuple) - 1) * len(sources) + source
        order = np.argsort(key, kind="stable")
        firsts = np.flatnonzero(starts_run(key[order]))
        row_tuple, row_source = np.divmod(key[order[firsts]], len(sources))
        source_pattern, source_signal = np.divmod(sources, len(signal_names))
        return cls(
            entity_names,
            value_names,
            pattern_names,
            signal_names,
            pair_entity=entity[opens_pair],
            pair_value=value[opens_pair],
            pair=(np.cumsum(opens_pair) - 1)[opens_tuple],
            year=year[opens_tuple],
            source_pattern=source_pattern,
            source_signal=source_signal,
            source_is_seed=pattern_names.isin(seeds)[source_pattern],
            row_tuple=row_tuple,
            row_source=row_source,
            row_count=np.add.reduceat(observations["count"].to_numpy()[order], firsts),
        )

    @property
    def row_pair(self) -> np.ndarray:
        return self.pair[self.row_tuple]

    @property
    def owners(self) -> dict[str, np.ndarray]:
        """By side, what each pair belongs to."""
        return {"entity": self.pair_entity, "value": self.pair_value}

    def claims(self) -> tuple[np.ndarray, np.ndarray]:
        """The pair and the source of each distinct (pair, source)."""
        keys = np.sort(self.row_pair * len(self.source_pattern) + self.row_source)
        return np.divmod(keys[starts_run(keys)], len(self.source_pattern))

    def pair_owner(self, invariants: frozenset[str]) -> np.ndarray:
        """What pairs compete for: their entity or, where only values are limited (players), their value."""
        only_values_limited = invariants and invariants.isdisjoint(INVARIANTS_BY_SIDE["entity"])
        return self.pair_value if only_values_limited else self.pair_entity

    def sum_by_tuple(self, of_rows: np.ndarray) -> np.ndarray:
        return np.bincount(self.row_tuple, of_rows, len(self.pair))

    def sum_by_source(self, of_rows: np.ndarray) -> np.ndarray:
        return np.bincount(self.row_source, of_rows, len(self.source_pattern))


def _distinct(small_numbers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct numbers in order, and each number's place among them, found without a sort."""
    occurs = np.bincount(small_numbers) > 0
    return np.flatnonzero(occurs), (np.cumsum(occurs) - 1)[small_numbers]
