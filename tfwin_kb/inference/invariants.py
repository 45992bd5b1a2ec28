"""The four invariants, tested on the seed patterns' observations.

The seed is noisy, so the hypothesis is not that an invariant is never broken but that it is broken no more
often than noise would explain. An exact one-sided binomial test decides.
"""

import logging
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from tfwin_kb import names
from tfwin_kb.groups import leaders, numbered, starts_run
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
        # scipy has this, but takes longer to import than a small build takes to run.
        log_factorial = np.concatenate([[0], np.cumsum(np.log(np.arange(1, self.cases + 1)))])
        broken = np.arange(self.violations, self.cases + 1)
        kept = self.cases - broken
        log_ways = log_factorial[-1] - log_factorial[broken] - log_factorial[kept]
        chances = np.exp(log_ways + broken * np.log(NOISE_RATE) + kept * np.log1p(-NOISE_RATE))
        return min(float(chances.sum()), 1.0)

    @property
    def rejected(self) -> bool:
        return self.p_value < SIGNIFICANCE

    @property
    def shown(self) -> bool:
        return self.cases >= MINIMUM_CASES and not self.rejected


class _Counted(NamedTuple):
    """Tuples, sorted by one name, the other and the year. An invariant limits the others of one name."""

    one: np.ndarray
    other: np.ndarray
    year: np.ndarray
    mentions: np.ndarray
    other_names: pd.Index
    style: names.Style

    @classmethod
    def of(cls, keys: np.ndarray, count: np.ndarray, other_names: pd.Index, style: names.Style) -> Self:
        which, firsts = numbered(*keys)
        ones, others, years = keys[:, firsts]
        return cls(ones, others, years, np.bincount(which, count, len(firsts)), other_names, style)


class Seen(NamedTuple):
    """The observations on which the invariants are tested."""

    entity: np.ndarray  # its place in `entity_names`
    value: np.ndarray
    year: np.ndarray
    mentions: np.ndarray
    entity_names: pd.Index
    value_names: pd.Index


def weigh_invariants(problem: Problem) -> pd.DataFrame:
    """The statistics of each invariant on the seed's observations, as `tables.INVARIANTS`."""
    seed = problem.observations[problem.observations["pattern"].isin(problem.attribute.seeds)]
    entity, value = seed["entity"].cat, seed["value"].cat
    sides = entity.codes.to_numpy(), value.codes.to_numpy()
    seen = Seen(
        *sides, seed["year"].to_numpy(), seed["count"].to_numpy(), entity.categories, value.categories
    )
    tested = pd.DataFrame(tested_invariants(seen, problem.attribute))
    if problem.attribute.invariants is None:
        shown = ", ".join(tested["invariant"][tested["used"]]) or "none"
        logger.info("%s: the data show these invariants: %s", problem.attribute.name, shown)
    return tested


def tested_invariants(seen: Seen, attribute: Attribute) -> list[dict[str, Any]]:
    """A row of `tables.INVARIANTS` for each. Those used are the mapping's, or else those that hold."""
    tallies, holds = {}, {}
    for side, other in (("entity", "value"), ("value", "entity")):
        ever, at_a_time = INVARIANTS_BY_SIDE[side]
        keys = np.array([getattr(seen, side), getattr(seen, other), seen.year], "int64")
        style = getattr(attribute, f"{other}_type").style
        counted = _Counted.of(keys, seen.mentions, getattr(seen, f"{other}_names"), style)
        tallies[ever], tallies[at_a_time] = _tally_ever(counted), _tally_at_a_time(counted)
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


def _tally_ever(counted: _Counted) -> _Tally:
    """A case is a name with two tuples: repeats within one year are mostly one story, and show nothing."""
    one, other, year, count = counted[:4]
    cases = np.count_nonzero(np.bincount(one, np.where(year == 0, count, 1)) >= 2)
    pairs = np.flatnonzero(starts_run(one, other))
    rivals, _ = _rivals(one[pairs], other[pairs], np.add.reduceat(count, pairs), counted)
    return _Tally(int(cases), len(distinct(one[pairs][rivals])))


def _tally_at_a_time(counted: _Counted) -> _Tally:
    """A case is a name's year with two mentions. Stray years and handovers are no violation."""
    one, other, year, count = (column[counted.year != 0] for column in counted[:4])
    case = numbered(one, year)[0]
    opens_pair = starts_run(one, other)
    pair, firsts = np.cumsum(opens_pair) - 1, np.flatnonzero(opens_pair)
    first, last = year[firsts][pair], np.maximum.reduceat(year, firsts)[pair]
    # The middle half of a pair's mentions, by year, is taken to lie within its term.
    before, total = np.cumsum(count) - count, np.bincount(pair, count)[pair]
    before -= before[firsts][pair]
    core = np.flatnonzero((4 * (before + count) > total) & (4 * before < 3 * total))
    rival, leader = (core[each] for each in _rivals(case[core], other[core], count[core], counted))
    is_handover = (
        ((last[rival] == first[leader]) | (last[leader] == first[rival]))
        & ((first[rival] < last[rival]) | (first[leader] < last[leader]))
        & (np.bincount(case[rival])[case[rival]] == 1)  # three in one year are too many
    )
    cases = np.count_nonzero(np.bincount(case, count) >= 2)
    return _Tally(int(cases), len(distinct(case[rival[~is_handover]])))


def _rivals(
    case: np.ndarray, other: np.ndarray, count: np.ndarray, counted: _Counted
) -> tuple[np.ndarray, np.ndarray]:
    """The places of the names that seriously compete with their case's leader, and of those leaders."""
    leader = leaders(case, count)
    rivals = np.flatnonzero((other != other[leader]) & (count >= RIVAL_SHARE * count[leader]))
    spelled = (counted.other_names[other[each]].tolist() for each in (rivals, leader[rivals]))
    differ = [
        names.likeness(a, b, counted.style) < names.Likeness.STRONG for a, b in zip(*spelled, strict=True)
    ]
    rivals = rivals[np.array(differ, bool)]
    return rivals, leader[rivals]
