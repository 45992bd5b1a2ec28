"""The default method: who held what and when, learned together with what each pattern means."""

import numpy as np
import pandas as pd

from tfwin_kb import tables
from tfwin_kb.inference.interface import Inference, Problem
from tfwin_kb.inference.spellings import merge_spellings
from tfwin_kb.inference.timeline.arrays import sigmoid
from tfwin_kb.inference.timeline.boundaries import WIDTH
from tfwin_kb.inference.timeline.clashes import find_clashes
from tfwin_kb.inference.timeline.dating import date_episodes, positions_of
from tfwin_kb.inference.timeline.episodes import find_episodes
from tfwin_kb.inference.timeline.evidence import gather_evidence
from tfwin_kb.inference.timeline.holders import HolderModel, exclusive_groups, one_in_each
from tfwin_kb.inference.timeline.lengths import length_prior
from tfwin_kb.inference.timeline.terms import estimate_terms, settle, spell_terms
from tfwin_kb.inference.timeline.timing import TimingModel, measure_coverage
from tfwin_kb.inference.timeline.wording import read_wordings
from tfwin_kb.mapping import ONE_ENTITY_AT_A_TIME, ONE_VALUE_AT_A_TIME

_ROUNDS = 4
_REFIT = 1
_OFF = 3.0
_FINAL_A = 0.0
_FINAL_B = 0.5


def infer(problem: Problem) -> Inference:
    observations = problem.observations
    names = {name: observations[name].cat.categories for name in ("entity", "value", "pattern")}
    wordings = read_wordings(names["pattern"].tolist(), problem.attribute)
    evidence = gather_evidence(observations, merge_spellings(observations), wordings)
    groups = {ONE_VALUE_AT_A_TIME: evidence.entity, ONE_ENTITY_AT_A_TIME: evidence.value}
    sequences = [group for name, group in groups.items() if name in problem.invariants]
    who = HolderModel(evidence, wordings)
    clash = np.zeros(evidence.pairs)
    coverage = measure_coverage(evidence)
    timing = TimingModel(evidence, wordings)
    
    lengths = np.zeros(WIDTH)
    for number in range(_ROUNDS):
        if number <= _REFIT:
            holders = who.fit(clash)
            log_odds = holders.log_odds
            for group in exclusive_groups(evidence, problem.invariants).values():
                log_odds = one_in_each(log_odds, group)
            timing.attend_to(log_odds > -1, holders.precision)
        cells = timing.cells()
        episodes = find_episodes(cells, log_odds, sequences, coverage)
        dating = date_episodes(cells, episodes, sequences, coverage, length_prior(lengths) / (np.arange(WIDTH) + _OFF) ** (1 if number < _ROUNDS - 1 else _FINAL_A if ONE_VALUE_AT_A_TIME in problem.invariants else _FINAL_B))
        lengths = dating.lengths
        if number < _REFIT:
            clash = find_clashes(evidence, settle(estimate_terms(episodes, dating, coverage.horizon), sequences), sequences).log_ratio
        if number < _ROUNDS - 1:
            timing.learn(positions_of(cells, episodes, dating))
    terms = settle(estimate_terms(episodes, dating, coverage.horizon), sequences)
    pairs = pd.DataFrame(
        {"entity": names["entity"][evidence.entity], "value": names["value"][evidence.value]}
    )
    spelled = pd.concat(
        [pairs.iloc[terms["pair"]].reset_index(drop=True), spell_terms(terms, coverage.horizon)], axis=1
    )
    return Inference(
        spelled.assign(confidence=terms["confidence"].to_numpy().round(3)),
        pd.DataFrame({"pattern": names["pattern"], "signal": "tag", "precision": holders.precision.round(3)}),
        tables.conform(pairs.assign(score=sigmoid(log_odds).round(3)), tables.CANDIDATES),
    )
