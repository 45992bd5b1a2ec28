"""Forward-backward over every timeline of a seat: the pairs of which one at most holds at a time.

A term covers at least one of its pair's anchors. Terms that do not overlap come in the order of their
anchors, so one pass over the anchors sums all timelines exactly. All weights are logarithms.
"""

from typing import NamedTuple

import numpy as np

from tfwin_kb.groups import sorted_runs, starts_run
from tfwin_kb.inference.rows import Rows, exp
from tfwin_kb.sorting import stable_order

_LEAST = -1e300  # stands for -inf where one is subtracted from another


class Board(NamedTuple):
    """Several seats, each with a row of cells. A term from cell s to cell e weighs enter[s] + leave[e]."""

    enter: np.ndarray  # by pair and cell, one row after another
    leave: np.ndarray
    handover: np.ndarray  # by seat and cell: one term's end and the next one's start both fall in it
    width: np.ndarray  # by seat: how many cells it has
    seat: np.ndarray  # by pair
    pair: np.ndarray  # by anchor. Anchors are sorted by seat and cell, and a pair's never share a cell
    cell: np.ndarray  # counted from the start of its row

    def mirrored(self) -> "Board":
        """The same, with time running backwards. Seats, pairs and anchors change their order too."""
        seat, pair = len(self.width) - 1 - self.seat, len(self.seat) - 1 - self.pair
        cell = self.width[self.seat[self.pair]] - 1 - self.cell
        backwards = (self.leave, self.enter, self.handover, self.width, seat, pair, cell)
        return Board(*(each[::-1].copy() for each in backwards))


class Posterior(NamedTuple):
    held: np.ndarray  # by anchor: the chance that a term covers it
    joined: np.ndarray  # the chance that one term covers both it and its pair's anchor before
    # By pair and cell. Given that an anchor is held, the start is distributed as `starts` up to its cell.
    starts: np.ndarray
    ends: np.ndarray


@np.errstate(divide="ignore")
def posterior(board: Board) -> Posterior:
    forward, earlier, starts, total = _sweep(board)
    backward, _, ends, _ = _sweep(board.mirrored())
    rest = backward[::-1] - total[board.seat[board.pair]]
    return Posterior(np.exp(forward + rest), np.exp(earlier + rest), starts, ends[::-1])


def _sweep(board: Board) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The weight of all that comes before each anchor, given that it is held, and the part of that weight in
    which the pair's previous anchor is held too; the weight of each start; and each seat's total."""
    enter, leave, handover = board.enter, board.leave, board.handover
    seat, seats = board.seat[board.pair], Rows(board.width)
    row, seat_row = Rows(board.width[board.seat]).firsts[board.pair], seats.firsts[seat]
    opens = starts_run(seat)
    opening = np.flatnonzero(opens)[np.cumsum(opens) - 1]
    turn, opened = np.arange(len(seat)) - opening, board.cell[opening]
    previous, following = _neighbours(board.pair, board.cell, board.width[seat])
    gap = np.diff(board.cell, prepend=0) * ~opens

    ended = np.full(seats.size, -np.inf)  # timelines whose last term so far ends in each cell
    before = np.zeros(seats.size)  # those that end before it, the empty one included
    starts = enter.copy()  # before a seat's first anchor, no term can have ended
    held = np.full(len(board.seat), -np.inf)  # of each pair's latest anchor
    forward, earlier = np.empty((2, len(seat)))
    for anchors in np.split(sorted_runs(turn, gap)[0], np.cumsum(np.bincount(turn))[:-1]):
        pairs, cell = board.pair[anchors], board.cell[anchors]
        own_row, shared_row = row[anchors], seat_row[anchors]
        _carry_on(before, ended, shared_row + cell - gap[anchors], Rows(gap[anchors] + 1))
        earlier[anchors] = so_far = held[pairs]

        since = np.maximum(previous[anchors] + 1, opened[anchors])
        cells = Rows(cell + 1 - since)
        own, shared = cells.counted_from(own_row + since), cells.counted_from(shared_row + since)
        # Nobody succeeds themselves: a second mandate goes on in the same term.
        itself = cells.repeated(so_far) + leave[own]
        itself[cells.lasts] = -np.inf
        starts[own] += _sum(before[shared], _without(ended[shared], itself) + handover[shared])

        cells = Rows(cell - previous[anchors])
        entering = starts[cells.counted_from(own_row + previous[anchors] + 1)]
        held[pairs] = forward[anchors] = so_far = _sum(so_far, _totals(entering, cells))

        cells = Rows(following[anchors] - cell)
        own, shared = cells.counted_from(own_row + cell), cells.counted_from(shared_row + cell)
        ended[shared] = _sum(ended[shared], cells.repeated(so_far) + leave[own])
    return forward, earlier, starts, np.logaddexp(0, _totals(ended, seats))


def _neighbours(pair: np.ndarray, cell: np.ndarray, width: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The cells of each anchor's previous and following one of the same pair."""
    order = stable_order(pair)
    is_same = pair[order[1:]] == pair[order[:-1]]
    previous, following = np.full(len(pair), -1), width.copy()
    previous[order[1:][is_same]] = cell[order[:-1][is_same]]
    following[order[:-1][is_same]] = cell[order[1:][is_same]]
    return previous, following


def _carry_on(before: np.ndarray, ended: np.ndarray, reached: np.ndarray, stretches: Rows) -> None:
    """Sum `ended` into `before`, along stretches that start at the cells that are reached."""
    cells = stretches.counted_from(reached)
    weights = ended[cells - 1]
    weights[stretches.firsts] = before[reached]
    before[cells] = stretches.accumulated(np.logaddexp, weights)


def _sum(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """As `np.logaddexp`, which has no vector instructions and takes four times as long."""
    top = np.maximum(one, other)
    return top + np.log1p(exp(np.minimum(one, other) - np.maximum(top, _LEAST)))


def _totals(weights: np.ndarray, rows: Rows) -> np.ndarray:
    top, shares = rows.scaled(weights)
    return top + np.log(rows.reduced(np.add, shares))


def _without(whole: np.ndarray, part: np.ndarray) -> np.ndarray:
    return whole + np.log(-np.expm1(np.minimum(part - np.maximum(whole, _LEAST), 0)))
