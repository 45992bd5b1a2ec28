"""The four invariants, tested on the seed patterns' observations.

The seed is noisy, so the hypothesis is not that an invariant is never broken but that it is broken no more
often than noise would explain. An exact one-sided binomial test decides.
"""

import logging
from typing import NamedTuple

import numpy as np
import pandas as pd

from tfwin_kb import names
from tfwin_kb.inference.interface import Problem
from tfwin_kb.mapping import (
    INVARIANTS,
    ONE_ENTITY_AT_A_TIME,
    ONE_ENTITY_EVER,
    ONE_VALUE_AT_A_TIME,
    ONE_VALUE_EVER,
)

_log = logging.getLogger(__name__)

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


def weigh_invariants(problem: Problem) -> pd.DataFrame:
    """The statistics of each invariant, and whether inference is to obey it, as `tables.INVARIANTS`."""
    observations, attribute = problem.observations, problem.attribute
    seed = observations[observations["pattern"].isin(attribute.seeds)]
    tallies, holds = {}, {}
    for ever, at_a_time, owner, partner in (
        (ONE_VALUE_EVER, ONE_VALUE_AT_A_TIME, "entity", "value"),
        (ONE_ENTITY_EVER, ONE_ENTITY_AT_A_TIME, "value", "entity"),
    ):
        codes = {"owner": seed[owner].cat.codes, "partner": seed[partner].cat.codes}
        tuples = seed.assign(**codes).groupby(["owner", "partner", "year"], as_index=False)[["count"]].sum()
        spellings = seed[partner].cat.categories
        tallies[ever] = _tally_ever(tuples, spellings)
        tallies[at_a_time] = _tally_at_a_time(tuples[tuples["year"] != 0], spellings)
        # One partner ever implies one at a time, so the two answers must not contradict each other.
        holds[ever] = tallies[ever].shown and not tallies[at_a_time].rejected
        holds[at_a_time] = tallies[at_a_time].shown or holds[ever]

    stated = attribute.invariants or ()
    used = [name for name in INVARIANTS if holds[name]] if attribute.invariants is None else stated
    if attribute.invariants is None:
        _log.info("%s: the data show these invariants: %s", attribute.name, ", ".join(used) or "none")
    for name in stated:
        if tallies[name].rejected:
            _log.warning(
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


def _tally_ever(tuples: pd.DataFrame, spellings: pd.Index) -> _Tally:
    """A case is an owner with two tuples: repeats within one year are mostly one story, and show nothing."""
    chances = tuples["count"].where(tuples["year"] == 0, 1).groupby(tuples["owner"]).sum()
    pairs = tuples.groupby(["owner", "partner"], as_index=False)[["count"]].sum()
    rivals = _rivals(pairs, ["owner"], spellings)
    return _Tally(int((chances >= 2).sum()), rivals["owner"].nunique())


def _tally_at_a_time(tuples: pd.DataFrame, spellings: pd.Index) -> _Tally:
    """A case is an owner's year with two mentions. Stray years and handovers are no violation."""
    cases = int((tuples.groupby(["owner", "year"])["count"].sum() >= 2).sum())
    pair = [tuples["owner"], tuples["partner"]]
    counts = tuples["count"].groupby(pair)
    so_far, total = counts.cumsum(), counts.transform("sum")
    # The middle half of a pair's mentions, by year, is surely within its term.
    core = tuples[(4 * so_far > total) & (4 * (so_far - tuples["count"]) < 3 * total)]
    years = tuples["year"].groupby(pair)
    core = core.assign(first=years.transform("min")[core.index], last=years.transform("max")[core.index])
    rivals = _rivals(core, ["owner", "year"], spellings)
    one_after_the_other = (rivals["last"] == rivals["first_leader"]) | (
        rivals["last_leader"] == rivals["first"]
    )
    seen_in_other_years = (rivals["first"] < rivals["last"]) | (
        rivals["first_leader"] < rivals["last_leader"]
    )
    # Three holders in one year are no handover, whatever their order.
    alone = ~rivals.duplicated(["owner", "year"], keep=False)
    violations = rivals[~(one_after_the_other & seen_in_other_years & alone)]
    return _Tally(cases, len(violations.drop_duplicates(["owner", "year"])))


def _rivals(counted: pd.DataFrame, case: list[str], spellings: pd.Index) -> pd.DataFrame:
    """The partners that seriously compete with their case's leader, whose columns end in `_leader`."""
    ranked = counted.sort_values("count", ascending=False, kind="stable")
    follows = ranked.duplicated(case)
    rivals = ranked[follows].merge(ranked[~follows], on=case, suffixes=("", "_leader"))
    rivals = rivals[rivals["count"] >= RIVAL_SHARE * rivals["count_leader"]]
    both_names = zip(spellings[rivals["partner"]], spellings[rivals["partner_leader"]], strict=True)
    return rivals[np.array([not _could_be_one_name(*each) for each in both_names], bool)]


def _could_be_one_name(one: str, other: str) -> bool:
    shorter, longer = sorted((names.words(one), names.words(other)), key=len)
    return set(shorter) <= set(longer) or (shorter[0], shorter[-1]) == (longer[0], longer[-1])
