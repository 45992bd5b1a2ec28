"""Candidate terms. A pair has one episode, or several where a rival or a silence parts its mentions.

A claim is the evidence that a pair holds in one year. The years that a pair claims nearly as well as
any rival are its core, and an episode is a run of core years.
"""

from dataclasses import dataclass

import numpy as np

from tfwin_kb.inference.groups import starts_run
from tfwin_kb.inference.timeline.arrays import Flags, Floats, Integers, best_of, sigmoid, with_year
from tfwin_kb.inference.timeline.cells import Cells
from tfwin_kb.inference.timeline.coverage import Coverage
from tfwin_kb.inference.timeline.timing import END, IN_TERM, START

REACH = 50  # years from an episode's anchor to the furthest boundary that it can have

# Log-odds that a real pair has a term here, before its claims are counted.
_FIRST_TERM = 1.0
_REPEATED_TERM = -3.0
_ALREADY_FORMER = -2.0  # for each of up to two years in which it was called "former" before it began

_THIN_YEAR_POWER = 0.2
_MOST_CLAIM = 2.0  # of a cell of weight 1
_CORE_CLAIM = 0.4
_RIVAL_CLAIM = 0.5
_FIRM_CLAIM = 2.0
_CORE_SHARE = 0.7
_LONGEST_SILENCE = 40.0  # in claims that were to be expected
_LONGEST_GAP = REACH // 2


@dataclass(frozen=True)
class Episodes:
    pair: Integers
    order: Floats  # a year in the thick of its mentions; episodes follow one another in this order
    is_main: Flags  # it is its pair's best
    dated_log_odds: Floats  # that its pair, if real, has a term here
    of_cell: Integers

    @property
    def anchor(self) -> Integers:
        return np.rint(self.order).astype(int)

    def only(self, chosen: Flags) -> "Episodes":
        of_cell = (np.cumsum(chosen) - 1)[self.of_cell[chosen[self.of_cell]]]
        return Episodes(
            self.pair[chosen], self.order[chosen], self.is_main[chosen], self.dated_log_odds[chosen], of_cell
        )


@dataclass(frozen=True)
class _Claims:
    """One row for each pair and year, sorted."""

    pair: Integers
    year: Integers
    claim: Floats
    strength: Floats  # the claim, times the chance that the pair is real
    slots: list[Integers]  # for each sequence, a number for the group and year, in their order
    pairs: int


def find_episodes(
    cells: Cells, chances: Floats, log_odds: Floats, sequences: list[Integers], coverage: Coverage
) -> Episodes:
    """`chances` are the cells', `log_odds` the pairs'. Each of `sequences` groups pairs that take turns."""
    if not len(cells.pair):
        return Episodes(cells.pair, cells.weight, cells.is_post, cells.weight, cells.pair)
    in_term = chances[:, IN_TERM].sum(1)
    cell_log_odds = np.log(in_term / (1 - in_term)) + _THIN_YEAR_POWER * np.log(coverage.fullness(cells.year))
    firsts = starts_run(cells.pair, cells.year)
    row_of_cell = np.cumsum(firsts) - 1

    def by_row(amounts: Floats | Flags | float) -> Floats:
        return np.bincount(row_of_cell, cells.weight * amounts)

    pair, year = cells.pair[firsts], cells.year[firsts]
    claim = by_row(np.clip(cell_log_odds, 0.01, _MOST_CLAIM))
    slots = [np.unique(with_year(group[pair], year), return_inverse=True)[1] for group in sequences]
    claims = _Claims(pair, year, claim, claim * sigmoid(log_odds)[pair], slots, len(log_odds))
    rows, episode = _runs(claims, np.flatnonzero(_core(claims)), coverage)
    openers = rows[starts_run(episode)]
    owner, support = pair[openers], np.bincount(episode, claim[rows])
    is_main = _is_main(owner, support)

    # Of two episodes in one year, the one whose wording is of endings comes first.
    lean = np.bincount(episode, by_row(chances[:, START] - chances[:, END])[rows]) / np.bincount(
        episode, by_row(1)[rows]
    )
    order = np.bincount(episode, claim[rows] * year[rows]) / support + lean / 2

    # A pair that is only ever called "former" has no claim to any year.
    doubt = np.minimum(cell_log_odds[best_of(cells.pair, cell_log_odds, claims.pairs)[owner]], 0)
    former = np.append(0, np.cumsum(by_row(cells.says_former)))
    already = np.minimum(former[openers + 1] - former[np.searchsorted(pair, owner)], 2)
    dated = support + np.where(is_main, _FIRST_TERM + doubt + _ALREADY_FORMER * already, _REPEATED_TERM)

    keys = with_year(pair, year)
    nearest = np.searchsorted((keys[rows[1:]] + keys[rows[:-1]]) / 2, keys)
    return Episodes(owner, order, is_main, dated, episode[nearest][row_of_cell])


def _core(claims: _Claims) -> Flags:
    """The core years. Every pair has one at least."""
    pair, year, strength = claims.pair, claims.year, claims.strength
    core = claims.claim > _CORE_CLAIM
    for slot in claims.slots:
        core &= strength >= _CORE_SHARE * strength[best_of(slot, strength, slot.max() + 1)][slot]
    # A long run of years makes way for a firm rival that lies within it.
    first = year[best_of(pair, np.where(core, -year, -np.inf), claims.pairs)[pair]]
    last = year[best_of(pair, np.where(core, year, -np.inf), claims.pairs)[pair]]
    firm_span = np.where(core & (strength > _FIRM_CLAIM), last - first, np.inf)
    for slot in claims.slots:
        shortest = firm_span[best_of(slot, -firm_span, slot.max() + 1)][slot]
        core &= (year == first) | (year == last) | (2 * shortest >= last - first)
    best = best_of(pair, claims.claim, claims.pairs)
    core[best[(best >= 0) & (np.bincount(pair, core, claims.pairs) == 0)]] = True
    return core


def _runs(claims: _Claims, rows: Integers, coverage: Coverage) -> tuple[Integers, Integers]:
    """Of the core rows, those in a run that could be a term, and the number of each one's run."""
    pair, year, claim = claims.pair[rows], claims.year[rows], claims.claim[rows]
    usual = np.bincount(pair, claim)[pair] / np.bincount(pair)[pair]
    apart = starts_run(pair)
    apart[1:] |= coverage.between(year[:-1], year[1:]) * usual[1:] > _LONGEST_SILENCE
    apart[1:] |= np.diff(year) > _LONGEST_GAP
    kept = np.ones(len(rows), bool)
    for _ in range(2):  # the second time, only a run that could be a term parts another
        rivals = rows[kept & (claims.strength[rows] > _RIVAL_CLAIM)]
        splits = apart.copy()
        for slot in claims.slots:
            so_far = np.cumsum(np.bincount(slot[rivals], minlength=slot.max() + 1))
            splits[1:] |= so_far[slot[rows[1:]] - 1] > so_far[slot[rows[:-1]]]
        run = np.cumsum(splits) - 1
        support = np.bincount(run, claim)
        kept = (_is_main(pair[splits], support) | (support + _REPEATED_TERM > 0))[run]
    return rows[kept], np.cumsum(splits[kept]) - 1


def _is_main(pair: Integers, support: Floats) -> Flags:
    return best_of(pair, support, pair.max() + 1)[pair] == np.arange(len(pair))
