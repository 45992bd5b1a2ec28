"""Candidate terms. A pair has one episode, or several where its mentions are parted by a rival or by silence."""

from dataclasses import dataclass

import numpy as np

from tfwin_kb.inference.timeline.arrays import Flags, Floats, Integers, best_of, run_starts, sigmoid
from tfwin_kb.inference.timeline.timing import END, IN_TERM, START, Cells, Coverage

REACH = 50  # years from an episode's anchor to the furthest boundary that it can have

_FIRST_TERM_LOG_ODDS = 2.0
_REPEAT_LOG_ODDS = -4.0
_LEAST_RIVAL_CLAIM = 0.5
_LONGEST_SILENCE = 8.0  # mentions that were to be expected


@dataclass(frozen=True)
class Episodes:
    pair: Integers
    anchor: Integers  # a year in the thick of its mentions
    order: Floats  # episodes follow one another in this order
    log_odds: Floats  # that it is a term, before rivals are heard
    of_cell: Integers


def find_episodes(cells: Cells, log_odds: Floats, sequences: list[Integers], coverage: Coverage) -> Episodes:
    """`log_odds` are the pairs' own. Each of `sequences` groups pairs that cannot hold at the same time."""
    in_term = cells.chances[:, IN_TERM].sum(1)
    firsts = run_starts(cells.pair, cells.year)
    year_of_cell = np.cumsum(firsts) - 1
    pair, year = cells.pair[firsts], cells.year[firsts]
    # A claim is the evidence that a pair holds in a year.
    claim = np.bincount(year_of_cell, cells.weight * np.maximum(np.log(in_term / (1 - in_term)), 0.01))
    strength = claim * sigmoid(log_odds)[pair]
    leads = np.ones(len(pair), bool)
    rivals_so_far = []
    for group in sequences:
        leading, so_far = _contest(group[pair], year, strength)
        leads &= leading
        rivals_so_far.append(so_far)
    best_year = best_of(pair, claim, len(log_odds))
    core = leads & (claim > _LEAST_RIVAL_CLAIM)
    core[best_year[(best_year >= 0) & (np.bincount(pair, core, len(log_odds)) == 0)]] = True

    rows = np.flatnonzero(core)
    splits = run_starts(pair[rows])
    covered = np.cumsum(coverage.volume)
    silence = (
        covered[year[rows[1:]] - 1 - coverage.first_year] - covered[year[rows[:-1]] - coverage.first_year]
    )
    usual = np.bincount(pair[rows], claim[rows])[pair[rows]] / np.bincount(pair[rows])[pair[rows]]
    splits[1:] |= (silence * usual[1:] > _LONGEST_SILENCE * 3) | (np.diff(year[rows]) > REACH // 2)
    for before, through in rivals_so_far:
        splits[1:] |= before[rows[1:]] > through[rows[:-1]]
    piece = np.cumsum(splits) - 1
    piece_pair, support = pair[rows[splits]], np.bincount(piece, claim[rows])
    is_main = best_of(piece_pair, support, len(log_odds))[piece_pair] == np.arange(len(support))
    dated = support + np.where(is_main, _FIRST_TERM_LOG_ODDS, _REPEAT_LOG_ODDS)
    kept = is_main | (dated > 0)
    rows, piece = rows[kept[piece]], (np.cumsum(kept) - 1)[piece[kept[piece]]]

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
        log_odds=-np.logaddexp(-log_odds[piece_pair[kept]], -dated[kept]),
        of_cell=piece[_nearest(pair * 2**18 + year, rows)][year_of_cell],
    )


def _contest(group: Integers, year: Integers, strength: Floats) -> tuple[Flags, tuple[Integers, Integers]]:
    """Which claims lead in their group and year; and how many years were firmly claimed before and through it."""
    _, slot = np.unique(group * 2**18 + year, return_inverse=True)
    strongest = strength[best_of(slot, strength, slot.max() + 1)]
    firm = strongest > _LEAST_RIVAL_CLAIM
    through = np.cumsum(firm)
    return strength >= 0.7 * strongest[slot], ((through - firm)[slot], through[slot])


def _nearest(keys: Integers, rows: Integers) -> Integers:
    """For each of the sorted keys, the place in `rows` of the nearest one."""
    return np.searchsorted((keys[rows[1:]] + keys[rows[:-1]]) / 2, keys)
