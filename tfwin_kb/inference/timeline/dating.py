"""One round of dating: from cells and the prior of lengths to each episode's posterior."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from tfwin_kb.inference.timeline import timing
from tfwin_kb.inference.timeline.arrays import Floats, Integers, sigmoid
from tfwin_kb.inference.timeline.boundaries import LENGTHS, WIDTH, YEARS, Spans, hear_rivals
from tfwin_kb.inference.timeline.episodes import REACH, Episodes
from tfwin_kb.inference.timeline.evidence import TAG
from tfwin_kb.inference.timeline.terms import estimate_terms
from tfwin_kb.inference.timeline.timing import Cells, Coverage

_INSIDE_YEARS = 4.0  # over how many years the chance of "inside" is spread
_OUTSIDE_YEARS = 9.0  # the same for "long before" and "long after", close to the term
_FADING = 0.15  # how fast mentions thin out with the distance from the term
_RECALL_POWER = 0.1
_INSIDE_POWER = 0.2
_LEAST_VOLUME = 0.03
_NEAR = 2.0
_BATCH = 3000
_PLACES = 6.0
_PAD = 0.5

_SILENCE = 0.12  # the worth of a year without mentions, relative to a Poisson process
_LEAST_LOG_WEIGHT = -120.0

_LOG_FADE = np.where(LENGTHS > 1, -np.log(np.maximum(LENGTHS, 2) / 2), 0)  # mention years by starts


@dataclass(frozen=True)
class Dating:
    estimates: pd.DataFrame  # one row for each episode, as `terms.estimate_terms` gives them
    positions: Floats  # where each cell fell: cells by positions, weighted by the confidence in its term
    lengths: Floats  # how many terms have each length


def date_episodes(
    cells: Cells, episodes: Episodes, sequences: list[Integers], coverage: Coverage, length_weights: Floats
) -> Dating:
    """Episodes are dated in batches that share no rival, so that memory does not grow with their number."""
    groups = [group[episodes.pair] for group in sequences]
    batch = _batches(groups, len(episodes.pair))
    estimates, positions, lengths = [], np.zeros((len(cells.pair), timing.POSITIONS)), np.zeros(WIDTH)
    for number in np.unique(batch) if len(batch) else [0]:
        chosen = batch == number
        in_batch = chosen[episodes.of_cell]
        some, their_cells = episodes.only(chosen), cells.only(in_batch)
        own, log_ratio = _own_spans(their_cells, some, coverage, length_weights)
        # A rival may cut a term short, but dropping it altogether would leave all its mentions unexplained.
        dated = np.where(
            some.is_main, np.maximum(some.dated_log_odds, log_ratio - _PLACES), some.dated_log_odds
        )
        log_odds = -np.logaddexp(-some.pair_log_odds, -dated)
        spans, log_fit = hear_rivals(
            own, log_odds, some.anchor, some.order, [group[chosen] for group in groups]
        )
        # Filling a gap well is no proof: prime ministers succeed one another too.
        log_fit = np.minimum(log_fit, 0)
        confidence = sigmoid(log_odds + log_fit)
        starts, ends = spans.starts(), spans.ends()
        estimates.append(
            estimate_terms(some, starts, ends, coverage.horizon).assign(
                confidence=confidence, fit=np.exp(log_fit)
            )
        )
        positions[in_batch] = _positions(their_cells, some, starts, ends) * confidence[some.of_cell, None]
        lengths += spans.lengths(confidence)
    return Dating(pd.concat(estimates, ignore_index=True), positions, lengths)


def _batches(groups: list[Integers], count: int) -> Integers:
    """A batch number for each episode, the same for all that a chain of rivals connects."""
    label, before = np.arange(count), None
    while count > _BATCH and not np.array_equal(label, before):
        before = label
        for group in groups:
            lowest = np.full(group.max() + 1, count)
            np.minimum.at(lowest, group, label)
            label = label[lowest[group]]
    return (np.cumsum(np.bincount(label)) - 1)[label] // _BATCH


def _positions(cells: Cells, episodes: Episodes, starts: Floats, ends: Floats) -> Floats:
    episode, place = episodes.of_cell, _places(cells, episodes)
    started, ended = np.cumsum(starts, 1), np.cumsum(ends, 1)
    later, earlier = np.minimum(place + 1, WIDTH - 1), np.maximum(place - 1, 0)
    start, end = starts[episode, place], ends[episode, place]
    held = started[episode, place] - ended[episode, earlier]
    once = np.minimum(np.maximum(held, 0) / (start + end + 1e-12), 1)  # a year can be both first and last
    positions = [
        1 - started[episode, later],
        starts[episode, later],
        start * once,
        held - start - end,
        end * once,
        ends[episode, earlier],
        ended[episode, earlier] - ends[episode, earlier],
    ]
    return np.maximum(positions, 0).T


def _places(cells: Cells, episodes: Episodes) -> Integers:
    return np.clip(cells.year - episodes.anchor[episodes.of_cell] + REACH, 0, WIDTH - 1)


def _own_spans(
    cells: Cells, episodes: Episodes, coverage: Coverage, length_prior: Floats
) -> tuple[Spans, Floats]:
    """What an episode's own mentions, and its silent years, say about its boundaries."""
    count = len(episodes.pair)
    slot = episodes.of_cell * WIDTH + _places(cells, episodes)

    def by_year(amounts: Floats) -> Floats:
        return np.bincount(slot, cells.weight * amounts, count * WIDTH).reshape(count, WIDTH)

    # A year that the input hardly covers is recalled for an event, such as a handover.
    thinness = np.where(cells.signal == TAG, np.clip(coverage.at(cells.year), _LEAST_VOLUME, 1), 1)
    rates = cells.chances / np.array([_OUTSIDE_YEARS, 1, 1, _INSIDE_YEARS, 1, 1, _OUTSIDE_YEARS])
    rates[:, [timing.START, timing.END]] *= thinness[:, None] ** -_RECALL_POWER
    rates[:, timing.INSIDE] *= thinness**_INSIDE_POWER
    gain = np.log(rates / rates[:, [timing.INSIDE]]).T
    weight = by_year(np.ones(len(slot)))

    volume = coverage.at(episodes.anchor[:, None] + YEARS - REACH)
    claimed = by_year(cells.chances[:, timing.IN_TERM].sum(1))
    kernel = np.exp(-np.abs(LENGTHS) / _NEAR)
    around = claimed @ kernel
    rate = (
        _SILENCE * (claimed * around).sum(1) / ((claimed * (volume @ kernel)).sum(1) + claimed.sum(1) * _PAD)
    )
    expected = rate[:, None] * volume

    def side(far: int, next_to: int, flip: slice) -> Floats:
        """The log-weight of each boundary, from the years that it leaves outside."""
        outside = (by_year(gain[far]) + expected)[:, flip]
        log_weight = (
            weight[:, flip] @ _LOG_FADE * _FADING + np.cumsum(outside, 1) - outside + expected[:, flip] / 2
        )
        log_weight[:, 1:] += by_year(gain[next_to] - gain[far])[:, flip][:, :-1]
        return log_weight[:, flip]

    before = side(timing.LONG_BEFORE, timing.YEAR_BEFORE, slice(None))
    after = side(timing.LONG_AFTER, timing.YEAR_AFTER, slice(None, None, -1))
    start, end = before + by_year(gain[timing.START]), after + by_year(gain[timing.END])
    single = before + after - expected / 2 + by_year(np.logaddexp(gain[timing.START], gain[timing.END]))
    top_start, top_end = start.max(1, keepdims=True), end.max(1, keepdims=True)
    weights = [
        np.exp(np.clip(log, _LEAST_LOG_WEIGHT, 200))
        for log in (start - top_start, end - top_end, single - top_start - top_end)
    ]

    length_prior = length_prior / length_prior.sum()
    for each in weights:
        each[:, [0, -1]] = 0
    spans, total = Spans(
        weights[0], weights[1], weights[2] * length_prior[0], np.where(LENGTHS > 0, length_prior[LENGTHS], 0)
    ).normalised()
    all_outside = (by_year(np.maximum(gain[timing.LONG_BEFORE], gain[timing.LONG_AFTER])) + expected).sum(1)
    return spans, np.log(total) + (top_start + top_end)[:, 0] - all_outside
