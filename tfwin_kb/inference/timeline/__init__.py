"""The default method: who held what and when, learned together with what each pattern means."""

import numpy as np
import pandas as pd

from tfwin_kb import tables
from tfwin_kb.inference.interface import Inference, Problem
from tfwin_kb.inference.timeline.arrays import sigmoid
from tfwin_kb.inference.timeline.boundaries import WIDTH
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


def infer(problem: Problem) -> Inference:
    observations = problem.observations
    names = {name: observations[name].cat.categories for name in ("entity", "value", "pattern")}
    wordings = read_wordings(names["pattern"].tolist(), problem.attribute)
    evidence = gather_evidence(observations, observations["value"].cat.codes.to_numpy(), wordings)
    groups = {ONE_VALUE_AT_A_TIME: evidence.entity, ONE_ENTITY_AT_A_TIME: evidence.value}
    sequences = [group for name, group in groups.items() if name in problem.invariants]
    holders = HolderModel(evidence, wordings).fit(np.ones(evidence.pairs))
    log_odds = holders.log_odds
    for group in exclusive_groups(evidence, problem.invariants).values():
        log_odds = one_in_each(log_odds, group)
    coverage = measure_coverage(evidence)
    timing = TimingModel(evidence, wordings)
    timing.attend_to(log_odds > -2, holders.precision)
    lengths = np.zeros(WIDTH)
    for number in range(_ROUNDS):
        cells = timing.cells()
        episodes = find_episodes(cells, log_odds, sequences, coverage)
        dating = date_episodes(cells, episodes, sequences, coverage, length_prior(lengths))
        lengths = dating.lengths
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
