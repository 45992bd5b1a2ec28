"""The paper's first baseline: each year of an entity goes to the value that is mentioned most."""

import numpy as np

from tfwin_kb.groups import leaders, starts_run, wins_outright
from tfwin_kb.inference import findings
from tfwin_kb.inference.interface import Inference, Problem
from tfwin_kb.inference.tuples import Tuples


def infer(problem: Problem) -> Inference:
    return vote(problem, stretch=False)


def vote(problem: Problem, *, stretch: bool) -> Inference:
    """Hold the votes. A term is a run of years won or, with `stretch`, the span of all years won."""
    tuples = Tuples.dated(problem)
    count = tuples.sum_by_tuple(tuples.row_count)
    years = tuples.year - tuples.year.min()
    _, ballot = np.unique(
        tuples.pair_owner(problem.invariants)[tuples.pair] * (years.max() + 1) + years, return_inverse=True
    )
    winner = leaders(ballot, count)
    has_won = wins_outright(winner, count)
    # One vote for nobody keeps a lone mention from counting as certain.
    turnout = np.bincount(ballot, count)[ballot] + 1

    won = np.flatnonzero(has_won)
    opens_term = starts_run(tuples.pair[won])
    if not stretch:
        opens_term |= starts_run(years[won] - np.arange(len(won)))
    firsts = np.flatnonzero(opens_term)
    spans = findings.Spans(
        tuples.pair[won][firsts],
        tuples.year[won][firsts],
        np.maximum.reduceat(tuples.year[won], firsts),
        np.add.reduceat(count[won], firsts) / np.add.reduceat(turnout[won], firsts),
    )

    strongest = np.flatnonzero(leaders(tuples.pair, count) == np.arange(len(count)))
    reason = findings.first_reason(
        tuples,
        (np.bincount(tuples.pair, has_won) > 0, "the most mentioned in at least one year"),
        (
            count[winner[strongest]] == count[strongest],
            "tied with another in its best year, so neither wins",
        ),
        rival=tuples.pair[winner[strongest]],
        otherwise="outvoted in its best year by {rival}",
    )
    share = np.bincount(tuples.pair, count) / np.bincount(tuples.pair, turnout)
    return findings.report(
        tuples, spans, findings.reliability(tuples, np.where(has_won, 1, -1)), share, reason
    )
