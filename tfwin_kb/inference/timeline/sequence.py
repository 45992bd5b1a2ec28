"""The posterior of each episode's first and last year.

Years are counted in a window around the episode's anchor. The weight of a term is a factor for its start,
times one for its end, times the prior of its length. So sums over all terms are products with one matrix
that every episode shares, and no episode needs a table of starts by ends.
"""

from dataclasses import dataclass

import numpy as np

from tfwin_kb.inference.groups import starts_run
from tfwin_kb.inference.timeline.arrays import Floats, Integers
from tfwin_kb.inference.timeline.episodes import REACH

WIDTH = 2 * REACH + 1  # the outermost years are never boundaries: they stand for all years beyond
YEARS = np.arange(WIDTH)
LENGTHS = YEARS[None, :] - YEARS[:, None]  # starts by ends

_SUCCESSION = 12.0
_TINY = 1e-280


@dataclass(frozen=True)
class Spans:
    """Weights of terms, as episodes by years."""

    start: Floats
    end: Floats
    single: Floats  # of a term that starts and ends in the same year
    longer: Floats  # the prior of the others, as starts by ends

    def given(self, entering: Floats, leaving: Floats) -> "Spans":
        return Spans(self.start * entering, self.end * leaving, self.single * entering * leaving, self.longer)

    def starts(self) -> Floats:
        return self.start * (self.end @ self.longer.T) + self.single

    def ends(self) -> Floats:
        return self.end * (self.start @ self.longer) + self.single

    def normalised(self) -> tuple["Spans", Floats]:
        """The same with a sum of 1 for each episode, and what the sums were."""
        total = self.starts().sum(1, keepdims=True) + _TINY
        return Spans(self.start / total, self.end, self.single / total, self.longer), total[:, 0]

    def lengths(self, weights: Floats) -> Floats:
        """The weighted sum of the episodes' distributions of length."""
        by_boundaries = (self.start * weights[:, None]).T @ self.end * self.longer
        lengths = np.bincount(np.maximum(LENGTHS, 0).ravel(), by_boundaries.ravel())
        lengths[0] = (self.single.sum(1) * weights).sum()
        return lengths

    def mirrored(self) -> "Spans":
        return Spans(self.end[:, ::-1], self.start[:, ::-1], self.single[:, ::-1], self.longer)


def hear_rivals(
    spans: Spans, log_odds: Floats, anchor: Integers, order: Floats, sequences: list[Integers]
) -> tuple[Spans, Floats]:
    """The spans once no two terms of a sequence overlap, and the log of how well each episode fits in.

    This is exact for one sequence. With two, each in turn hears what the other has concluded.
    """
    heard: dict[int, tuple[Floats, Floats, Floats]] = {}

    def combined(without: int | None) -> tuple[Spans, Floats]:
        narrowed, fit = spans, np.zeros(len(anchor))
        for side, (entering, leaving, log_absent) in heard.items():
            if side != without:
                narrowed, fit = narrowed.given(entering, leaving), fit - log_absent
        narrowed, total = narrowed.normalised()
        return narrowed, fit + np.log(total)

    for side in [*range(len(sequences)), *range(len(sequences) - 1)]:
        narrowed, fit = combined(without=side)
        odds = np.exp(np.clip(log_odds + fit, -60, 60))
        ranked = np.lexsort((order, sequences[side]))
        past = _sweep(narrowed, odds, anchor, sequences[side], ranked)
        future = _sweep(narrowed.mirrored(), odds, -anchor, sequences[side], ranked[::-1])
        entering = _openings(past)
        absent = (entering * future[:, ::-1]).sum(1)
        heard[side] = entering, _openings(future)[:, ::-1], np.log(absent + _TINY)
    return combined(without=None)


def _sweep(spans: Spans, odds: Floats, anchor: Integers, group: Integers, ranked: Integers) -> Floats:
    """The forward pass: for each episode, when the last of the terms ranked before it ended.

    All groups take their first step together, then their second, and so on.
    """
    last_end = np.zeros((len(ranked), WIDTH))
    firsts = starts_run(group[ranked])
    last_end[ranked[firsts], 0] = 1
    has_next = np.append(~firsts[1:], False)
    places = np.flatnonzero(firsts)
    while len(places := places[has_next[places]]):
        rows, following = ranked[places], ranked[places + 1]
        entering = _openings(last_end[rows]) * odds[rows, None]
        state = (
            last_end[rows]
            + (entering * spans.start[rows]) @ spans.longer * spans.end[rows]
            + entering * spans.single[rows]
        )
        moved = (
            np.maximum(YEARS - (anchor[following] - anchor[rows])[:, None], 0)
            + WIDTH * np.arange(len(rows))[:, None]
        )
        state /= state.sum(1, keepdims=True)
        last_end[following] = np.bincount(moved.ravel(), state.ravel(), state.size).reshape(state.shape)
        places = places + 1
    return last_end


def _openings(last_end: Floats) -> Floats:
    """The weight of starting in each year: the last term must be over, and it has most likely just ended."""
    openings = np.cumsum(last_end, 1)
    openings[:, 1:-1] += _SUCCESSION * last_end[:, 1:-1]
    return openings
