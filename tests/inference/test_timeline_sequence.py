"""The forward-backward pass, against a sum over every possible timeline."""

from itertools import pairwise, product

import numpy as np

from tfwin_kb.inference.timeline import sequence
from tfwin_kb.inference.timeline.arrays import minimise
from tfwin_kb.inference.timeline.episodes import REACH

OFFSETS = range(-2, 3)


def test_posteriors_equal_those_of_enumeration():
    random = np.random.default_rng(0)
    anchor, odds = np.array([2000, 2001, 2004]), np.array([3.0, 0.5, 8.0])
    near = np.abs(sequence.YEARS - REACH) <= max(OFFSETS)
    start, end, single = random.random((3, 3, sequence.WIDTH)) * near
    longer = np.where(sequence.LENGTHS > 0, 0.7 ** np.abs(sequence.LENGTHS), 0)
    own, _ = sequence.Spans(start, end, single, longer).normalised()

    def weight(episode, first, last):
        first, last = first - anchor[episode] + REACH, last - anchor[episode] + REACH
        if first == last:
            return own.single[episode, first]
        return own.start[episode, first] * own.end[episode, last] * longer[first, last]

    choices = [
        [
            None,
            *((episode, year + first, year + last) for first in OFFSETS for last in OFFSETS if first <= last),
        ]
        for episode, year in enumerate(anchor)
    ]
    total, starts = 0, np.zeros((3, sequence.WIDTH))
    for timeline in product(*choices):
        terms = [term for term in timeline if term]
        gaps = [later[1] - earlier[2] for earlier, later in pairwise(terms)]
        chance = np.prod([odds[term[0]] * weight(*term) for term in terms])
        chance *= np.prod([(gap >= 0) + (gap == 0) * sequence._SUCCESSION for gap in gaps])
        total += chance
        for episode, first, _ in terms:
            starts[episode, first - anchor[episode] + REACH] += chance

    spans, log_fit = sequence.hear_rivals(own, np.log(odds), anchor, anchor, [np.zeros(3, int)])
    present = odds * np.exp(log_fit) / (1 + odds * np.exp(log_fit))
    np.testing.assert_allclose(spans.starts() * present[:, None], starts / total, atol=1e-12)


def test_the_optimiser_finds_the_bottom_of_a_narrow_valley():
    curvature = np.array([[30.0, 9.0], [9.0, 3.0]])

    def objective(point):
        slope = curvature @ (point - [1, -2])
        return (point - [1, -2]) @ slope / 2, slope

    np.testing.assert_allclose(minimise(objective, np.zeros(2), np.ones(2), 40), [1, -2], atol=0.01)
