"""One round of dating: from cells and the prior of lengths to each episode's posterior."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from tfwin_kb.inference.timeline.arrays import Floats, Integers, sigmoid
from tfwin_kb.inference.timeline.cells import Cells
from tfwin_kb.inference.timeline.coverage import Coverage
from tfwin_kb.inference.timeline.episodes import Episodes, find_episodes
from tfwin_kb.inference.timeline.likelihood import own_spans, places
from tfwin_kb.inference.timeline.sequence import WIDTH, hear_rivals
from tfwin_kb.inference.timeline.terms import estimate_terms
from tfwin_kb.inference.timeline.timing import IN_TERM, START

_BATCH = 3000  # episodes
_CLAIMING = 0.35  # a wording less often in a term than this, such as "former", cannot date one alone
_STARTING = 0.5  # one that is more often in a first year than this tells of a start
_PLACEMENT_LOG_ODDS = -6.0  # the prior of a term in one particular place, against none


@dataclass(frozen=True)
class Dating:
    estimates: pd.DataFrame  # one row for each episode, as `terms.estimate_terms` gives them
    positions: Floats  # where each cell fell: cells by positions, weighted by the confidence in its term
    lengths: Floats  # how many terms have each length


def date_episodes(
    cells: Cells,
    chances: Floats,
    pair_log_odds: Floats,
    sequences: list[Integers],
    coverage: Coverage,
    length_weights: Floats,
    vacancy: Floats,
) -> Dating:
    """Episodes are dated in batches that share no rival, so that memory does not grow with their number."""
    episodes = find_episodes(cells, chances, pair_log_odds, sequences, coverage)
    groups = [group[episodes.pair] for group in sequences]
    batch = _batches(groups, len(episodes.pair))
    estimates, positions, lengths = [], np.zeros(chances.shape), np.zeros(WIDTH)
    for number in np.unique(batch) if len(batch) else [0]:
        chosen = batch == number
        in_batch = chosen[episodes.of_cell]
        some, their_cells = episodes.only(chosen), cells.only(in_batch)
        own, log_ratio = own_spans(their_cells, chances[in_batch], some, coverage, length_weights, vacancy)
        # A rival may cut a term short, but dropping it altogether would leave all its mentions unexplained.
        dated = np.where(
            some.is_main,
            np.maximum(some.dated_log_odds, log_ratio + _PLACEMENT_LOG_ODDS),
            some.dated_log_odds,
        )
        log_odds = -np.logaddexp(-pair_log_odds[some.pair], -dated)
        spans, log_fit = hear_rivals(
            own, log_odds, some.anchor, some.order, [group[chosen] for group in groups]
        )
        # Filling a gap well is no proof: prime ministers succeed one another too.
        log_fit = np.minimum(log_fit, 0)
        confidence = sigmoid(log_odds + log_fit)
        starts, ends = spans.starts(), spans.ends()
        mentioned = np.zeros(starts.shape, bool)
        claims = (chances[in_batch][:, IN_TERM].sum(1) > _CLAIMING) & ~their_cells.is_aside
        mentioned[some.of_cell[claims], places(their_cells, some)[claims]] = True
        says_start = np.bincount(some.of_cell, chances[in_batch, START] > _STARTING) > 0
        says_end = np.bincount(some.of_cell, their_cells.says_end) > 0
        estimates.append(
            estimate_terms(some, starts, ends, mentioned, says_start, says_end, coverage).assign(
                confidence=confidence, fit=np.exp(log_fit)
            )
        )
        positions[in_batch] = _positions(their_cells, some, starts, ends) * confidence[some.of_cell, None]
        lengths += spans.lengths(confidence)
    return Dating(pd.concat(estimates, ignore_index=True), positions, lengths)


def _batches(groups: list[Integers], count: int) -> Integers:
    """A batch number for each episode, the same for all that a chain of rivals connects."""
    label, before = np.arange(count), np.arange(0)
    while count > _BATCH and not np.array_equal(label, before):
        before = label
        for group in groups:
            lowest = np.full(group.max() + 1, count)
            np.minimum.at(lowest, group, label)
            label = label[lowest[group]]
    return (np.cumsum(np.bincount(label)) - 1)[label] // _BATCH


def _positions(cells: Cells, episodes: Episodes, starts: Floats, ends: Floats) -> Floats:
    episode, place = episodes.of_cell, places(cells, episodes)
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
