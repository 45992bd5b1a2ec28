"""The four invariants, tested on the seed patterns' observations.

The seed is noisy, so the hypothesis is not that an invariant is never broken but that it is broken no more
often than noise would explain. An exact one-sided binomial test decides.
"""

import logging
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from tfwin_kb import names
from tfwin_kb.inference.groups import leaders, starts_run
from tfwin_kb.inference.interface import Problem
from tfwin_kb.mapping import INVARIANTS, INVARIANTS_BY_SIDE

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
    """The seed's tuples, sorted by owner, partner and year. An invariant limits an owner's partners."""

    owner: np.ndarray
    partner: np.ndarray
    year: np.ndarray
    mentions: np.ndarray
    partner_names: pd.Index

    @classmethod
    def of(cls, seed: pd.DataFrame, owner: str, partner: str) -> Self:
        keys = np.array([seed[owner].cat.codes, seed[partner].cat.codes, seed["year"]], "int64")
        order = np.lexsort(keys[::-1])
        firsts = np.flatnonzero(starts_run(*keys[:, order]))
        owners, partners, years = keys[:, order[firsts]]
        mentions = np.add.reduceat(seed["count"].to_numpy()[order], firsts)
        return cls(owners, partners, years, mentions, seed[partner].cat.categories)


def weigh_invariants(problem: Problem) -> pd.DataFrame:
    """The statistics of each invariant, and whether inference is to obey it, as `tables.INVARIANTS`."""
    observations, attribute = problem.observations, problem.attribute
    seed = observations[observations["pattern"].isin(attribute.seeds)]
    tallies, holds = {}, {}
    for owner, partner in (("entity", "value"), ("value", "entity")):
        ever, at_a_time = INVARIANTS_BY_SIDE[owner]
        counted = _Counted.of(seed, owner, partner)
        tallies[ever], tallies[at_a_time] = _tally_ever(counted), _tally_at_a_time(counted)
        # One partner ever implies one at a time, so the two answers must not contradict each other.
        holds[ever] = tallies[ever].shown and not tallies[at_a_time].rejected
        holds[at_a_time] = tallies[at_a_time].shown or holds[ever]

    stated = attribute.invariants or ()
    used = [name for name in INVARIANTS if holds[name]] if attribute.invariants is None else stated
    if attribute.invariants is None:
        logger.info("%s: the data show these invariants: %s", attribute.name, ", ".join(used) or "none")
    for name in stated:
        if tallies[name].rejected:
            logger.warning(
                "%s: the mapping states %s, but the seed pattern breaks it in %d of %d cases (p = %.2g). "
                "It is obeyed all the same, so true terms may be missing.",
                *(attribute.name, name, tallies[name].violations, tallies[name].cases, tallies[name].p_value),
            )
    return pd.DataFrame(
        {
            "invariant": name,
            "cases": tallies[name].cases,
            "violation_rate": tallies[name].violations / max(tallies[name].cases, 1),
            "p_value": tallies[name].p_value,
            "holds": holds[name],
            "stated": name in stated,
            "used": name in used,
        }
        for name in INVARIANTS
    )


def _tally_ever(counted: _Counted) -> _Tally:
    """A case is an owner with two tuples: repeats within one year are mostly one story, and show nothing."""
    owner, partner, year, mentions, partner_names = counted
    cases = np.count_nonzero(np.bincount(owner, np.where(year == 0, mentions, 1)) >= 2)
    pairs = np.flatnonzero(starts_run(owner, partner))
    rivals, _ = _rivals(owner[pairs], partner[pairs], np.add.reduceat(mentions, pairs), partner_names)
    return _Tally(int(cases), len(np.unique(owner[pairs][rivals])))


def _tally_at_a_time(counted: _Counted) -> _Tally:
    """A case is an owner's year with two mentions. Stray years and handovers are no violation."""
    owner, partner, year, mentions = (column[counted.year != 0] for column in counted[:4])
    _, case = np.unique(owner * 2**16 + year, return_inverse=True)
    opens_pair = starts_run(owner, partner)
    pair, firsts = np.cumsum(opens_pair) - 1, np.flatnonzero(opens_pair)
    first, last = year[firsts][pair], np.maximum.reduceat(year, firsts)[pair]
    # The middle half of a pair's mentions, by year, is taken to lie within its term.
    before, total = np.cumsum(mentions) - mentions, np.bincount(pair, mentions)[pair]
    before -= before[firsts][pair]
    core = np.flatnonzero((4 * (before + mentions) > total) & (4 * before < 3 * total))
    rival, leader = (
        core[each] for each in _rivals(case[core], partner[core], mentions[core], counted.partner_names)
    )
    is_handover = (
        ((last[rival] == first[leader]) | (last[leader] == first[rival]))
        & ((first[rival] < last[rival]) | (first[leader] < last[leader]))
        & (np.bincount(case[rival])[case[rival]] == 1)  # three in one year are too many
    )
    cases = np.count_nonzero(np.bincount(case, mentions) >= 2)
    return _Tally(int(cases), len(np.unique(case[rival[~is_handover]])))


def _rivals(
    case: np.ndarray, partner: np.ndarray, mentions: np.ndarray, partner_names: pd.Index
) -> tuple[np.ndarray, np.ndarray]:
    """The places of the partners that seriously compete with their case's leader, and of those leaders."""
    leader = leaders(case, mentions)
    rivals = np.flatnonzero((partner != partner[leader]) & (mentions >= RIVAL_SHARE * mentions[leader]))
    spelled = (partner_names[partner[each]].tolist() for each in (rivals, leader[rivals]))
    rivals = rivals[~np.fromiter(map(_could_be_one_name, *spelled), bool)]
    return rivals, leader[rivals]


def _could_be_one_name(one: str, other: str) -> bool:
    shorter, longer = sorted((names.words(one), names.words(other)), key=len)
    return set(shorter) <= set(longer) or (shorter[0], shorter[-1]) == (longer[0], longer[-1])
