"""The paper's second baseline: the majority vote, each pair stretched from its first year to its last."""

from tfwin_kb.inference.interface import Inference, Problem
from tfwin_kb.inference.majority import vote


def infer(problem: Problem) -> Inference:
    return vote(problem, stretch=True)
