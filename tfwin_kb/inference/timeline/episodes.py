"""Candidate terms. A pair has one episode, or several where a rival or a silence parts its mentions."""

from dataclasses import dataclass

import numpy as np

from tfwin_kb.inference.timeline.arrays import Flags, Floats, Integers, best_of, sigmoid, with_year
from tfwin_kb.inference.timeline.timing import END, IN_TERM, START, Cells, Coverage
from tfwin_kb.inference.tuples import starts_run

REACH = 50  # years from an episode's anchor to the furthest boundary that it can have

_FIRST_TERM_LOG_ODDS = 1.0
_REPEAT_LOG_ODDS = -3.0
_LEAST_RIVAL_CLAIM = 0.5
_MOST_CLAIM = 2.0
_LEAST_CLAIM = 0.4
_LEAD = 0.5

_THIN = 0.2
_GAP = 25
_LONGEST_SILENCE = 40.0  # mentions that were to be expected


@dataclass(frozen=True)
class Episodes:
    pair: Integers
    anchor: Integers  # a year in the thick of its mentions
    order: Floats  # episodes follow one another in this order
    is_main: Flags  # it is its pair's best
    pair_log_odds: Floats  # that its pair is real
    dated_log_odds: Floats  # that a real pair has a term here
    of_cell: Integers

    def only(self, chosen: Flags) -> "Episodes":
        of_cell = (np.cumsum(chosen) - 1)[self.of_cell[chosen[self.of_cell]]]
        return Episodes(
            **{name: of_cell if name == "of_cell" else column[chosen] for name, column in vars(self).items()}
        )


def find_episodes(cells: Cells, log_odds: Floats, sequences: list[Integers], coverage: Coverage) -> Episodes:
    """`log_odds` are the pairs' own. Each of `sequences` groups pairs that cannot hold at the same time."""
    if not len(cells.pair):
        return Episodes(
            cells.pair, cells.year, cells.weight, cells.pair > 0, cells.weight, cells.weight, cells.pair
        )
    in_term = cells.chances[:, IN_TERM].sum(1)
    firsts = starts_run(cells.pair, cells.year)
    year_of_cell = np.cumsum(firsts) - 1
    pair, year = cells.pair[firsts], cells.year[firsts]
    # A claim is the evidence that a pair holds in a year.
    cell_log_odds = np.log(in_term / (1 - in_term)) + _THIN * np.log(
        np.clip(coverage.at(cells.year), 0.03, 1)
    )
    claim = np.bincount(year_of_cell, cells.weight * np.clip(cell_log_odds, 0.01, _MOST_CLAIM))
    # A pair that is only ever called "former" has no claim to any year.
    doubt = np.minimum(cell_log_odds[best_of(cells.pair, cell_log_odds, len(log_odds))], 0)
    strength = claim * sigmoid(log_odds)[pair]
    slots = [np.unique(with_year(group[pair], year), return_inverse=True)[1] for group in sequences]
    core = claim > _LEAST_CLAIM
    for slot in slots:
        core &= strength >= _LEAD * strength[best_of(slot, strength, slot.max() + 1)][slot]
    best_year = best_of(pair, claim, len(log_odds))
    core[best_year[(best_year >= 0) & (np.bincount(pair, core, len(log_odds)) == 0)]] = True
    rows = np.flatnonzero(core)
    covered = np.cumsum(coverage.volume)
    silence = (
        covered[year[rows[1:]] - 1 - coverage.first_year] - covered[year[rows[:-1]] - coverage.first_year]
    )
    usual = np.bincount(pair[rows], claim[rows])[pair[rows]] / np.bincount(pair[rows])[pair[rows]]
    apart = starts_run(pair[rows])
    apart[1:] |= (silence * usual[1:] > _LONGEST_SILENCE) | (np.diff(year[rows]) > _GAP)
    rivals = rows
    for _ in range(2):  # the second time, only what proved to be an episode can part another
        rivals = rivals[strength[rivals] > _LEAST_RIVAL_CLAIM]
        splits = apart.copy()
        for slot in slots:
            so_far = np.cumsum(np.bincount(slot[rivals], minlength=slot.max() + 1))
            splits[1:] |= so_far[slot[rows[1:]] - 1] > so_far[slot[rows[:-1]]]
        piece = np.cumsum(splits) - 1
        piece_pair, support = pair[rows[splits]], np.bincount(piece, claim[rows])
        is_main = best_of(piece_pair, support, len(log_odds))[piece_pair] == np.arange(len(support))
        dated = support + np.where(is_main, _FIRST_TERM_LOG_ODDS + doubt[piece_pair], _REPEAT_LOG_ODDS)
        kept = is_main | (dated > 0)
        rivals = rows[kept[piece]]
    rows, piece = rivals, (np.cumsum(kept) - 1)[piece[kept[piece]]]

    centre = np.bincount(piece, claim[rows] * year[rows]) / support[kept]

    lean = np.bincount(year_of_cell, cells.weight * (cells.chances[:, START] - cells.chances[:, END]))
    order = (
        centre
        + np.bincount(piece, lean[rows])
        / np.bincount(piece, np.bincount(year_of_cell, cells.weight)[rows])
        / 2
    )
    return Episodes(
        pair=piece_pair[kept],
        anchor=np.rint(order).astype(int),
        order=order,
        is_main=is_main[kept],
        pair_log_odds=log_odds[piece_pair[kept]],
        dated_log_odds=dated[kept],
        of_cell=piece[_nearest(with_year(pair, year), rows)][year_of_cell],
    )


def _nearest(keys: Integers, rows: Integers) -> Integers:
    """For each of the sorted keys, the place in `rows` of the nearest one."""
    return np.searchsorted((keys[rows[1:]] + keys[rows[:-1]]) / 2, keys)
