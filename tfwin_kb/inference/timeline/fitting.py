"""The loop in which who, when and the meaning of the patterns are learned from one another."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from tfwin_kb.inference.timeline.arrays import Floats, Integers
from tfwin_kb.inference.timeline.boundaries import WIDTH, YEARS
from tfwin_kb.inference.timeline.clashes import clash_log_ratio, find_clashes
from tfwin_kb.inference.timeline.dating import date_episodes
from tfwin_kb.inference.timeline.episodes import find_episodes
from tfwin_kb.inference.timeline.evidence import Evidence
from tfwin_kb.inference.timeline.holders import HolderModel, Holders, one_in_each
from tfwin_kb.inference.timeline.lengths import length_prior
from tfwin_kb.inference.timeline.terms import settle
from tfwin_kb.inference.timeline.timing import IN_TERM, TimingModel, measure_coverage
from tfwin_kb.inference.timeline.wording import Wordings
from tfwin_kb.mapping import ONE_ENTITY_AT_A_TIME, ONE_ENTITY_EVER, ONE_VALUE_AT_A_TIME, ONE_VALUE_EVER
from tfwin_kb.progress import track

_ROUNDS = 4
_HOLDER_ROUNDS = 2
_LEAST_LOG_ODDS = -1.0  # of a pair that is worth dating
_OFF = 3.0
_FINAL_A = -1.0
_FINAL_B = 0.5


@dataclass(frozen=True)
class Fit:
    holders: Holders
    log_odds: Floats  # of each pair, under the invariants of the kind "ever"
    exclusions: list[Integers]  # groups of pairs of which one at most is real
    sequences: list[Integers]  # groups of pairs that cannot hold at the same time
    estimates: pd.DataFrame  # every episode
    terms: pd.DataFrame  # those that are accepted
    timing: TimingModel
    in_term: Floats  # for each observation, the chance that its time is in a term of its pair
    horizon: int


def fit(evidence: Evidence, wordings: Wordings, invariants: frozenset[str]) -> Fit:
    def groups(of_entity: str, of_value: str) -> list[Integers]:
        sides = ((of_entity, evidence.entity), (of_value, evidence.value))
        return [group for name, group in sides if name in invariants]

    exclusions = groups(ONE_VALUE_EVER, ONE_ENTITY_EVER)
    sequences = groups(ONE_VALUE_AT_A_TIME, ONE_ENTITY_AT_A_TIME)
    coverage = measure_coverage(evidence)
    who, timing = HolderModel(evidence, wordings), TimingModel(evidence, wordings, coverage)
    clashes: Floats = np.zeros(evidence.pairs)
    lengths: Floats = np.zeros(WIDTH)
    for number in track(range(1, _ROUNDS + 1), "inferring terms", _ROUNDS):
        if number <= _HOLDER_ROUNDS:
            holders = who.fit(clashes)
            log_odds = holders.log_odds
            for group in exclusions:
                log_odds = one_in_each(log_odds, group)
            timing.attend_to(log_odds > _LEAST_LOG_ODDS, holders.precision)
        cells = timing.cells()
        episodes = find_episodes(cells, log_odds, sequences, coverage)
        power = 1 if number < _ROUNDS else _FINAL_A if ONE_VALUE_AT_A_TIME in invariants else _FINAL_B
        dating = date_episodes(
            cells, episodes, sequences, coverage, length_prior(lengths) / (YEARS + _OFF) ** power
        )
        if number < _HOLDER_ROUNDS:
            who.widen_seeds()
            found = find_clashes(evidence, settle(dating.estimates, sequences), sequences)
            clashes = clash_log_ratio(found, sequences)
        if number < _ROUNDS:
            timing.learn(dating.positions)
            lengths = dating.lengths
    return Fit(
        holders=holders,
        log_odds=log_odds,
        exclusions=exclusions,
        sequences=sequences,
        estimates=dating.estimates,
        terms=settle(dating.estimates, sequences),
        timing=timing,
        in_term=timing.of_observations(dating.positions[:, IN_TERM].sum(1)),
        horizon=coverage.horizon,
    )
