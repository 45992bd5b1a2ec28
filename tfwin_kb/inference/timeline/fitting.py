"""The loop in which who, when and the meaning of the patterns are learned from one another."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from tfwin_kb.inference.groups import starts_run
from tfwin_kb.inference.timeline.arrays import Floats, Integers
from tfwin_kb.inference.timeline.cells import Cells, gather_cells
from tfwin_kb.inference.timeline.clashes import clash_log_ratio, find_clashes
from tfwin_kb.inference.timeline.coverage import Coverage, measure_coverage
from tfwin_kb.inference.timeline.dating import date_episodes
from tfwin_kb.inference.timeline.evidence import Evidence
from tfwin_kb.inference.timeline.holders import HolderModel, Holders, one_in_each
from tfwin_kb.inference.timeline.lengths import PRIOR_MEDIAN, length_weights, median_from_turnover
from tfwin_kb.inference.timeline.sequence import WIDTH
from tfwin_kb.inference.timeline.terms import settle
from tfwin_kb.inference.timeline.timing import IN_TERM, TimingModel
from tfwin_kb.inference.timeline.wording import Wordings
from tfwin_kb.mapping import INVARIANTS_BY_SIDE, ONE_VALUE_AT_A_TIME
from tfwin_kb.progress import track

_ROUNDS = 4
_LAST_HANDICAP = 0.5  # of long terms in the last round, where no invariant says that somebody always holds
_NAMED_MENTIONS = 4.0  # a holder with this few mentions may well have neighbours with none
_HOLDER_ROUNDS = 2
_LEAST_LOG_ODDS = -1.0  # of a pair that is worth dating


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
    coverage: Coverage


def fit(evidence: Evidence, wordings: Wordings, invariants: frozenset[str]) -> Fit:
    sides = [(evidence.entity, *INVARIANTS_BY_SIDE["entity"]), (evidence.value, *INVARIANTS_BY_SIDE["value"])]
    exclusions = [group for group, ever, _ in sides if ever in invariants]
    sequences = [group for group, _, at_a_time in sides if at_a_time in invariants]
    coverage = measure_coverage(evidence)
    who, when = HolderModel(evidence, wordings), TimingModel(evidence, wordings)
    clashes: Floats = np.zeros(evidence.pairs)
    lengths: Floats = np.zeros(WIDTH)
    median = PRIOR_MEDIAN
    for number in track(range(1, _ROUNDS + 1), "inferring terms", _ROUNDS):
        if number <= _HOLDER_ROUNDS:
            holders = who.fit(clashes)
            log_odds = holders.log_odds
            for group in exclusions:
                log_odds = one_in_each(log_odds, group)
            cells, members = gather_cells(evidence, log_odds > _LEAST_LOG_ODDS, coverage)
        chances = when.chances_of_cells(holders.precision, members)
        # While lengths are learned nothing may favour long terms, or they would grow with each round.
        is_last = number == _ROUNDS
        always_held = is_last and ONE_VALUE_AT_A_TIME in invariants
        vacancy = always_held * -np.expm1(-holders.mentions / _NAMED_MENTIONS)
        weights = length_weights(lengths, median, 0 if always_held else _LAST_HANDICAP if is_last else 1)
        dating = date_episodes(cells, chances, log_odds, sequences, coverage, weights, vacancy)
        if number < _HOLDER_ROUNDS:
            who.widen_seeds()
            found = find_clashes(evidence, settle(dating.estimates, sequences), sequences)
            clashes = clash_log_ratio(found, sequences)
        if not is_last:
            when.learn(holders.precision, members, dating.positions * np.minimum(cells.weight, 1)[:, None])
            if ONE_VALUE_AT_A_TIME in invariants:
                median = _median_length(evidence, cells, dating.positions)
            else:
                lengths = dating.lengths
    in_term = np.zeros(len(evidence.pair))
    in_term[members.row] = dating.positions[members.cell, IN_TERM].sum(1)
    return Fit(
        holders=holders,
        log_odds=log_odds,
        exclusions=exclusions,
        sequences=sequences,
        estimates=dating.estimates,
        terms=settle(dating.estimates, sequences),
        timing=when,
        in_term=in_term,
        coverage=coverage,
    )


def _median_length(evidence: Evidence, cells: Cells, positions: Floats) -> float:
    """Where holders take turns, their turnover tells more than boundaries that are themselves guesses."""
    firsts = np.flatnonzero(starts_run(cells.pair, cells.year))
    pair, held = cells.pair[firsts], np.maximum.reduceat(positions[:, IN_TERM].sum(1), firsts)
    return median_from_turnover(pair, evidence.entity[pair], cells.year[firsts], held)
