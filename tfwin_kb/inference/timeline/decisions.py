"""Imported facts and people's corrections, as evidence that nothing outweighs."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from tfwin_kb import tables
from tfwin_kb.groups import leaders
from tfwin_kb.inference.interface import Task
from tfwin_kb.inference.timeline.constants import NEAR_DAYS
from tfwin_kb.inference.timeline.evidence import Evidence
from tfwin_kb.inference.timeline.presence import Presence
from tfwin_kb.inference.timeline.sightings import Steps
from tfwin_kb.sorting import distinct
from tfwin_kb.tables import IMPORT, REJECT
from tfwin_kb.time.dates import Date, date_or_none
from tfwin_kb.time.spans import Span

_CERTAIN = 1e6  # as a log-likelihood


def relevant(task: Task) -> pd.DataFrame:
    """The decisions on the task's attributes, in one order, without the facts of unobserved entities."""
    decisions = task.decisions[task.decisions["attribute"].isin([each.name for each in task.attributes])]
    whole = task.observations if task.totals is None else task.totals
    observed = whole["entity"].cat.categories.get_indexer(pd.Index(decisions["entity"])) >= 0
    decisions = decisions[observed | (decisions["action"] != IMPORT)].drop_duplicates()
    return decisions.sort_values(list(tables.DECISIONS), ignore_index=True)


def placeholders(decisions: pd.DataFrame, task: Task) -> pd.DataFrame:
    """For each decision an observation that counts for nothing, so that its pair is weighed at all."""
    attribute = decisions["attribute"].map({each.name: each for each in task.attributes})
    return decisions[["entity", "value"]].assign(
        entity_type=[each.entity for each in attribute],
        value_type=[each.value for each in attribute],
        pattern=[each.seeds[0] for each in attribute],
        signal="post",
    )


@dataclass(frozen=True)
class Decision:
    action: str
    pair: int
    year: Date | None
    start: Date | None
    end: Date | None

    @classmethod
    def of(cls, row: Any, pair: int) -> Self:
        return cls(
            row.action, pair, Date(row.year) if row.year else None, *map(date_or_none, (row.start, row.end))
        )

    @property
    def dates(self) -> list[Date]:
        return [date for date in (self.start, self.year, self.end) if date]

    def required(self) -> Iterator[tuple[Span, int, int]]:
        """Spans that the term must meet, each with its precision and the day that stands for it."""
        inside = Span.inside(self.start, self.end)
        for date, day in ((self.start, inside.first), (self.end, inside.last)):
            if date:
                yield Span.of(date), date.precision, Span.of(date).middle if inside.is_empty else day
        if self.start and self.end:
            for year in range(self.start.year + 1, self.end.year):
                yield Span.of(Date(year)), Date(year).precision, Span.of(Date(year)).middle
        elif self.year:
            yield Span.of(self.year), self.year.precision, Span.of(self.year).middle


def counted_rows(decisions: list[Decision], evidence: Evidence) -> np.ndarray:
    """Which rows still count: not those of a rejected pair, nor those of a term that a fact states."""
    counts = np.ones(len(evidence.pair), bool)
    for decision in decisions:
        if decision.action == REJECT and not decision.year:
            counts[rows_of(evidence, decision.pair)] = False
        elif decision.action == IMPORT:
            # The pair of the observations is numbered just before its facts.
            pair = decision.pair
            while pair and evidence.fact[pair] and _same_names(evidence, pair, pair - 1):
                pair -= 1
            stated, rows = (
                Span.between(decision.start, decision.end).widened(NEAR_DAYS),
                rows_of(evidence, pair),
            )
            apart = (evidence.first[rows] > stated.last) | (evidence.last[rows] < stated.first)
            counts[rows] &= evidence.is_dated[rows] & (apart | (not decision.dates))
    return counts


def rows_of(evidence: Evidence, pair: int) -> slice:
    return slice(*np.searchsorted(evidence.pair, [pair, pair + 1]))


def _same_names(evidence: Evidence, one: int, other: int) -> bool:
    return all(each[one] == each[other] for each in (evidence.attribute, evidence.entity, evidence.value))


def requirements(decisions: list[Decision], seen: Presence) -> tuple[Presence, Steps]:
    """Where the imported and the accepted terms must lie, and where they must not."""
    present, steps = [], []
    strongest = distinct(leaders(seen.pair, seen.weight))
    best_day = dict(zip(seen.pair[strongest].tolist(), seen.day[strongest].tolist(), strict=True))
    for decision in decisions:
        if decision.action == REJECT:
            continue
        for span, precision, day in decision.required():
            # Within a year that is only named, the sightings know better where the term lies.
            if not (decision.start or decision.end) and len(inside := _seen_in(seen, decision.pair, span)):
                day = seen.day[inside[seen.weight[inside].argmax()]]
            else:
                present.append((decision.pair, span.first, span.last, precision, day, _CERTAIN))
            # One day, since every further term that met the span would gain the score again.
            steps.append((decision.pair, day, day, _CERTAIN))
        if not decision.dates and decision.pair in best_day:
            steps.append((decision.pair, best_day[decision.pair], best_day[decision.pair], _CERTAIN))
        stated = Span.between(decision.start, decision.end)
        outside = [stated.first - 1] * stated.has_start + [stated.last + 1] * stated.has_end
        steps += [(decision.pair, day, day, -_CERTAIN / 2) for day in outside]
    return Presence(*_columns(present, 6)), Steps(*_columns(steps, 4))


def _seen_in(seen: Presence, pair: int, span: Span) -> np.ndarray:
    return np.flatnonzero((seen.pair == pair) & (seen.day >= span.first) & (seen.day <= span.last))


def _columns(rows: list[Any], width: int) -> list[np.ndarray]:
    """Whole numbers, but for the last column."""
    *whole, last = np.array(rows, "float64").reshape(-1, width).T
    return [*(column.astype("int64") for column in whole), last]
