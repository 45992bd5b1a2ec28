"""TruthFinder (Yin, Han and Yu, KDD 2007), with patterns as its sources: one value for each entity."""

import numpy as np

from tfwin_kb.groups import leaders, wins_outright
from tfwin_kb.inference import findings
from tfwin_kb.inference.interface import Inference, Problem
from tfwin_kb.inference.tuples import Tuples

INITIAL_TRUSTWORTHINESS = 0.9
DAMPING = 0.3  # γ: sources are not independent
RIVAL_INFLUENCE = 0.25  # ρ = 0.5, times an implication of -0.5 between different values
TOLERANCE = 1e-6
MAXIMUM_ROUNDS = 100


def infer(problem: Problem) -> Inference:
    tuples = Tuples.dated(problem)
    owner = tuples.pair_owner(problem.invariants)
    claim_pair, claim_source = tuples.claims()
    claims_of_source = np.bincount(claim_source)
    trustworthiness = np.full(len(claims_of_source), INITIAL_TRUSTWORTHINESS)
    for _ in range(MAXIMUM_ROUNDS):
        # σ = Σ -ln(1 - t) over the sources of a fact
        evidence = np.bincount(claim_pair, -np.log1p(-trustworthiness.clip(max=1 - TOLERANCE))[claim_source])
        against = np.bincount(owner, evidence)[owner] - evidence
        # The logistic function, in a form that cannot overflow.
        confidence = (1 + np.tanh(DAMPING * (evidence - RIVAL_INFLUENCE * against) / 2)) / 2
        previous = trustworthiness
        trustworthiness = np.bincount(claim_source, confidence[claim_pair]) / claims_of_source
        if np.abs(trustworthiness - previous).max() < TOLERANCE:
            break

    # Pairs with the same patterns have the same evidence. Only then do their counts matter.
    is_best = evidence == evidence[leaders(owner, evidence)]
    mentions = np.bincount(tuples.row_pair, tuples.row_count) * is_best
    winner = leaders(owner, mentions)
    has_won = wins_outright(winner, mentions)
    first, last = findings.extent(tuples.pair, tuples.year, tuples.year)
    spans = findings.Spans(np.flatnonzero(has_won), first[has_won], last[has_won], confidence[has_won])
    reason = findings.first_reason(
        tuples,
        (has_won, "no rival has patterns that are together more trustworthy"),
        (is_best, "only one can be true, and another is as trustworthy and mentioned at least as often"),
        rival=winner,
        otherwise="only one can be true, and the patterns of {rival} are more trustworthy",
    )
    return findings.report(tuples, spans, 2 * trustworthiness - 1, confidence, reason)
