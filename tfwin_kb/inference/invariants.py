"""The four invariants, tested on the seed patterns' observations.

The seed is noisy, so the hypothesis is not that an invariant is never broken but that it is broken no more
often than noise would explain. An exact one-sided binomial test decides.
"""

import logging
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from tfwin_kb import names
from tfwin_kb.groups import greatest, leaders, numbered, starts_run
from tfwin_kb.inference.interface import Problem
from tfwin_kb.mapping import INVARIANTS, INVARIANTS_BY_SIDE, Attribute
from tfwin_kb.sorting import distinct

logger = logging.getLogger(__name__)

NOISE_RATE = 0.1  # the share of cases that may break a true invariant
SIGNIFICANCE = 0.01
MINIMUM_CASES = 10  # on fewer, an invariant that is not rejected has not been shown either
RIVAL_SHARE = 0.2  # a rival needs this share of the leader's mentions


class _Tally(NamedTuple):
    cases: int
    violations: int

    @property
    def p_value(self) -> float:
        """The chance of so many violations or more from noise alone."""
        return _chance_of_noise(*self)

    @property
    def rejected(self) -> bool:
        return self.p_value < SIGNIFICANCE

    @property
    def shown(self) -> bool:
        return self.cases >= MINIMUM_CASES and not self.rejected


@lru_cache(maxsize=1 << 10)
def _chance_of_noise(cases: int, violations: int) -> float:
    # scipy has this, but takes longer to import than a small build takes to run.
    log_factorial = np.concatenate([[0], np.cumsum(np.log(np.arange(1, cases + 1)))])
    broken = np.arange(violations, cases + 1)
    kept = cases - broken
    log_ways = log_factorial[-1] - log_factorial[broken] - log_factorial[kept]
    chances = np.exp(log_ways + broken * np.log(NOISE_RATE) + kept * np.log1p(-NOISE_RATE))
    return min(float(chances.sum()), 1.0)


class Seen(NamedTuple):
    """The observations on which the invariants are tested."""

    attribute: np.ndarray  # its place among those that are tested
    entity: np.ndarray  # its place in `entity_names`
    value: np.ndarray
    year: np.ndarray
    mentions: np.ndarray
    entity_names: pd.Index
    value_names: pd.Index


class _Counted(NamedTuple):
    """Tuples, sorted by one name, the other and the year. An invariant limits the others of one name."""

    attribute: np.ndarray
    one: np.ndarray  # each attribute's names have numbers of their own
    other: np.ndarray
    year: np.ndarray
    mentions: np.ndarray
    other_names: pd.Index
    styles: Sequence[names.Style]  # of the other names, by attribute

    @classmethod
    def of(cls, seen: Seen, attributes: Sequence[Attribute], side: str, other: str) -> Self:
        keys = seen.attribute, getattr(seen, side), getattr(seen, other), seen.year
        which, firsts = numbered(*keys)
        attribute, ones, others, years = (each[firsts].astype("int64") for each in keys)
        one, mentions = np.cumsum(starts_run(attribute, ones)), np.bincount(which, seen.mentions, len(firsts))
        styles = [getattr(each, f"{other}_type").style for each in attributes]
        return cls(attribute, one, others, years, mentions, getattr(seen, f"{other}_names"), styles)

    def tallies(self, cases: np.ndarray, violations: np.ndarray) -> list[_Tally]:
        """By attribute, from the attribute of each case and of each violation."""
        counts = (np.bincount(each, minlength=len(self.styles)).tolist() for each in (cases, violations))
        return list(map(_Tally, *counts))


def weigh_invariants(problem: Problem) -> pd.DataFrame:
    """The statistics of each invariant on the seed's observations, as `tables.INVARIANTS`."""
    seed = problem.observations[problem.observations["pattern"].isin(problem.attribute.seeds)]
    entity, value = seed["entity"].cat, seed["value"].cat
    sides, attribute = (entity.codes.to_numpy(), value.codes.to_numpy()), np.zeros(len(seed), "int64")
    counted = seed["year"].to_numpy(), seed["count"].to_numpy()
    seen = Seen(attribute, *sides, *counted, entity.categories, value.categories)
    tested = pd.DataFrame(tested_invariants(seen, [problem.attribute])[0])
    if problem.attribute.invariants is None:
        shown = ", ".join(tested["invariant"][tested["used"]]) or "none"
        logger.info("%s: the data show these invariants: %s", problem.attribute.name, shown)
    return tested


def tested_invariants(seen: Seen, attributes: Sequence[Attribute]) -> list[list[dict[str, Any]]]:
    """For each attribute, a row of `tables.INVARIANTS` for each invariant."""
    tallies = {}
    for side, other in (("entity", "value"), ("value", "entity")):
        ever, at_a_time = INVARIANTS_BY_SIDE[side]
        counted = _Counted.of(seen, attributes, side, other)
        tallies[ever], tallies[at_a_time] = _tally_ever(counted), _tally_at_a_time(counted)
    return [
        _judged(attribute, {name: tallies[name][number] for name in INVARIANTS})
        for number, attribute in enumerate(attributes)
    ]


def _judged(attribute: Attribute, tallies: dict[str, _Tally]) -> list[dict[str, Any]]:
    """The invariants that are used are the mapping's, or else those that hold."""
    holds = {}
    for ever, at_a_time in INVARIANTS_BY_SIDE.values():
        # One ever implies one at a time, so the two answers must not contradict each other.
        holds[ever] = tallies[ever].shown and not tallies[at_a_time].rejected
        holds[at_a_time] = tallies[at_a_time].shown or holds[ever]

    stated = attribute.invariants or ()
    used = [name for name in INVARIANTS if holds[name]] if attribute.invariants is None else stated
    for name in stated:
        if tallies[name].rejected:
            logger.warning(
                "%s: the mapping states %s, but the seed pattern breaks it in %d of %d cases (p = %.2g). "
                "It is obeyed all the same, so true terms may be missing.",
                *(attribute.name, name, tallies[name].violations, tallies[name].cases, tallies[name].p_value),
            )
    return [
        {
            "attribute": attribute.name,
            "invariant": name,
            "cases": tallies[name].cases,
            "violation_rate": tallies[name].violations / max(tallies[name].cases, 1),
            "p_value": tallies[name].p_value,
            "holds": holds[name],
            "stated": name in stated,
            "used": name in used,
        }
        for name in INVARIANTS
    ]


def _tally_ever(counted: _Counted) -> list[_Tally]:
    """A case is a name with two tuples: repeats within one year are mostly one story, and show nothing."""
    attribute, one, other, year, count = counted[:5]
    owner = greatest(one, attribute, len(one) + 1, 0)
    cases = np.flatnonzero(np.bincount(one, np.where(year == 0, count, 1)) >= 2)
    pairs = np.flatnonzero(starts_run(one, other))
    rivals, _ = _rivals(one[pairs], attribute[pairs], other[pairs], np.add.reduceat(count, pairs), counted)
    return counted.tallies(owner[cases], owner[distinct(one[pairs][rivals])])


def _tally_at_a_time(counted: _Counted) -> list[_Tally]:
    """A case is a name's year with two mentions. Stray years and handovers are no violation."""
    attribute, one, other, year, count = (column[counted.year != 0] for column in counted[:5])
    case, openings = numbered(one, year)
    opens_pair = starts_run(one, other)
    pair, firsts = np.cumsum(opens_pair) - 1, np.flatnonzero(opens_pair)
    first, last = year[firsts][pair], np.maximum.reduceat(year, firsts)[pair]
    # The middle half of a pair's mentions, by year, is taken to lie within its term.
    before, total = np.cumsum(count) - count, np.bincount(pair, count)[pair]
    before -= before[firsts][pair]
    core = np.flatnonzero((4 * (before + count) > total) & (4 * before < 3 * total))
    found = _rivals(case[core], attribute[core], other[core], count[core], counted)
    rival, leader = (core[each] for each in found)
    is_handover = (
        ((last[rival] == first[leader]) | (last[leader] == first[rival]))
        & ((first[rival] < last[rival]) | (first[leader] < last[leader]))
        & (np.bincount(case[rival])[case[rival]] == 1)  # three in one year are too many
    )
    cases, owner = np.flatnonzero(np.bincount(case, count) >= 2), attribute[openings]
    return counted.tallies(owner[cases], owner[distinct(case[rival[~is_handover]])])


def _rivals(
    case: np.ndarray, attribute: np.ndarray, other: np.ndarray, count: np.ndarray, counted: _Counted
) -> tuple[np.ndarray, np.ndarray]:
    """The places of the names that seriously compete with their case's leader, and of those leaders."""
    leader = leaders(case, count)
    rivals = np.flatnonzero((other != other[leader]) & (count >= RIVAL_SHARE * count[leader]))
    spelled = (counted.other_names[other[each]].tolist() for each in (rivals, leader[rivals]))
    styles = [counted.styles[each] for each in attribute[rivals].tolist()]
    rivals = rivals[np.array(list(map(_differ, *spelled, styles)), bool)]
    return rivals, leader[rivals]


@lru_cache(maxsize=1 << 12)
def _differ(one: str, other: str, style: names.Style) -> bool:
    return names.likeness(one, other, style) < names.Likeness.STRONG
