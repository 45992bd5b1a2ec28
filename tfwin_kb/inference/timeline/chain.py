"""Forward-backward over every timeline of a seat: the pairs of which one at most holds at a time.

A term covers at least one of its pair's anchors. Terms that do not overlap come in the order of their
anchors, so one pass over the anchors sums all timelines exactly. All weights are logarithms.
"""

from typing import NamedTuple

import numpy as np

from tfwin_kb.arrays import spread
from tfwin_kb.groups import starts_run
from tfwin_kb.sorting import stable_order

_LEAST = -1e300  # stands for -inf where one is subtracted from another


class Board(NamedTuple):
    """Several seats, each with a grid of cells. A term from cell s to cell e weighs enter[s] + leave[e]."""

    enter: np.ndarray  # by pair and cell; -inf in the cells that only pad a short grid
    leave: np.ndarray
    handover: np.ndarray  # by seat and cell: one term's end and the next one's start both fall in it
    seat: np.ndarray  # by pair
    pair: np.ndarray  # by anchor. Anchors are sorted by seat and cell, and a pair's never share a cell
    cell: np.ndarray

    def mirrored(self) -> "Board":
        """The same, with time running backwards."""
        enter, leave, handover = (each[:, ::-1] for each in (self.leave, self.enter, self.handover))
        cell = self.enter.shape[1] - 1 - self.cell[::-1]
        return Board(enter, leave, handover, self.seat, self.pair[::-1], cell)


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
    return Posterior(np.exp(forward + rest), np.exp(earlier + rest), starts, ends[:, ::-1])


def _sweep(board: Board) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The weight of all that comes before each anchor, given that it is held, and the part of that weight in
    which the pair's previous anchor is held too; the weight of each start; and each seat's total."""
    seats, width = board.handover.shape
    enter, leave, handover = (each.ravel() for each in (board.enter, board.leave, board.handover))
    seat = board.seat[board.pair]
    previous, following = _neighbours(board.pair, board.cell, width)
    reached = np.maximum(_neighbours(seat, board.cell, width)[0], 0)
    ended = np.full(seats * width, -np.inf)  # timelines whose last term so far ends in each cell
    before = np.zeros(seats * width)  # those that end before it, the empty one included
    starts = np.full(len(enter), -np.inf)
    held = np.full(len(board.enter), -np.inf)  # of each pair's latest anchor
    forward, earlier = np.empty((2, len(seat)))

    opens = starts_run(seat)
    turn = np.arange(len(seat)) - np.flatnonzero(opens)[np.cumsum(opens) - 1]
    for anchors in np.split(stable_order(turn), np.cumsum(np.bincount(turn))[:-1]):
        pairs, cell = board.pair[anchors], board.cell[anchors]
        row, seat_row = pairs * width, seat[anchors] * width
        _carry_on(before, ended, seat_row + reached[anchors], seat_row + cell)
        earlier[anchors] = so_far = held[pairs]

        lengths = cell - previous[anchors]
        own = spread(row + cell + 1 - lengths, row + cell + 1)
        shared, lasts = own + np.repeat(seat_row - row, lengths), np.cumsum(lengths) - 1
        # Nobody succeeds themselves: a second mandate goes on in the same term.
        itself = np.repeat(so_far, lengths) + leave[own]
        itself[lasts] = -np.inf
        arriving = _sum(before[shared], _without(ended[shared], itself) + handover[shared])
        starts[own] = entering = arriving + enter[own]
        held[pairs] = forward[anchors] = so_far = _sum(so_far, _totals(entering, lengths))

        lengths = following[anchors] - cell
        own = spread(row + cell, row + cell + lengths)
        shared = own + np.repeat(seat_row - row, lengths)
        ended[shared] = _sum(ended[shared], np.repeat(so_far, lengths) + leave[own])
    total = np.logaddexp(0, _totals(ended, np.full(seats, width)))
    return forward, earlier, starts.reshape(-1, width), total


def _neighbours(group: np.ndarray, cell: np.ndarray, width: int) -> tuple[np.ndarray, np.ndarray]:
    """The cells of each anchor's previous and following one of the same group."""
    order = stable_order(group)
    is_same = group[order[1:]] == group[order[:-1]]
    previous, following = np.full(len(group), -1), np.full(len(group), width)
    previous[order[1:][is_same]] = cell[order[:-1][is_same]]
    following[order[:-1][is_same]] = cell[order[1:][is_same]]
    return previous, following


def _carry_on(before: np.ndarray, ended: np.ndarray, reached: np.ndarray, wanted: np.ndarray) -> None:
    """Sum `ended` into `before`, from the cells that are reached to those that are wanted."""
    cells = reached[:, None] + np.arange((wanted - reached).max() + 1)
    is_new = cells <= wanted[:, None]
    weights = ended.take(cells - 1, mode="clip")
    weights[:, 0] = before[reached]
    before[cells[is_new]] = np.logaddexp.accumulate(weights, axis=1)[is_new]


def _sum(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """As `np.logaddexp`, which has no vector instructions and takes four times as long."""
    top = np.maximum(one, other)
    return top + np.log1p(np.exp(np.minimum(one, other) - np.maximum(top, _LEAST)))


def _totals(weights: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Of each stretch of so many weights. None is empty."""
    firsts = np.cumsum(lengths) - lengths
    top = np.maximum(np.maximum.reduceat(weights, firsts), _LEAST)
    return top + np.log(np.add.reduceat(np.exp(weights - np.repeat(top, lengths)), firsts))


def _without(whole: np.ndarray, part: np.ndarray) -> np.ndarray:
    return whole + np.log(-np.expm1(np.minimum(part - np.maximum(whole, _LEAST), 0)))
