"""Forward-backward over every timeline of a seat: the pairs of which one at most holds at a time.

A term covers at least one of its pair's anchors. Terms that do not overlap come in the order of their
anchors, so one pass over the anchors sums all timelines exactly. All weights are logarithms.
"""

from typing import NamedTuple

import numpy as np

from tfwin_kb.groups import Members, starts_run


class Board(NamedTuple):
    """Several seats, each with a grid of cells. A term from cell s to cell e weighs enter[s] + leave[e]."""

    enter: np.ndarray  # by pair and cell; -inf in the cells that only pad a short grid
    leave: np.ndarray
    handover: np.ndarray  # by seat and cell: one term's end and the next one's start both fall in it
    seat: np.ndarray  # by pair
    pair: np.ndarray  # by anchor. Anchors are sorted by seat and cell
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


def posterior(board: Board) -> Posterior:
    forward, earlier, starts, total = _sweep(board)
    backward, _, ends, _ = _sweep(board.mirrored())
    rest = backward[::-1] - total[board.seat[board.pair]]
    return Posterior(np.exp(forward + rest), np.exp(earlier + rest), starts, ends[:, ::-1])


def _sweep(board: Board) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The weight of all that comes before each anchor, given that it is held, and the part of that weight in
    which the pair's previous anchor is held too; the weight of each start; and each seat's total."""
    seats, width = board.handover.shape
    seat, columns = board.seat[board.pair], np.arange(width)
    previous, following = _neighbours(board.pair, board.cell, width)
    ended = np.full((seats, width), -np.inf)  # timelines whose last term so far ends in each cell
    starts = np.full(board.enter.shape, -np.inf)
    held = np.full(len(board.enter), -np.inf)  # of each pair's latest anchor
    forward, earlier = np.empty((2, len(seat)))

    opens = starts_run(seat)
    turn = np.arange(len(seat)) - np.flatnonzero(opens)[np.cumsum(opens) - 1]
    turns = Members(turn)
    for number in range(turn.max() + 1):
        anchors = turns.of(np.array([number]))
        pairs, own_seats, cell = board.pair[anchors], seat[anchors], board.cell[anchors, None]
        left, right = previous[anchors].min() + 1, cell.max() + 1
        before = _weight_before(ended[own_seats, :right], left)
        # Nobody succeeds themselves: a second mandate goes on in the same term.
        own = np.where(
            columns[left:right] < cell, held[pairs, None] + board.leave[pairs, left:right], -np.inf
        )
        others = _without(ended[own_seats, left:right], own)
        arriving = np.logaddexp(before, others + board.handover[own_seats, left:right])
        is_own = (columns[left:right] > previous[anchors, None]) & (columns[left:right] <= cell)
        entering = np.where(is_own, arriving + board.enter[pairs, left:right], -np.inf)
        starts[pairs, left:right] = np.maximum(starts[pairs, left:right], entering)
        earlier[anchors] = held[pairs]
        held[pairs] = forward[anchors] = np.logaddexp(held[pairs], _total(entering))

        left, right = cell.min(), following[anchors].max()
        is_own = (columns[left:right] >= cell) & (columns[left:right] < following[anchors, None])
        leaving = np.where(is_own, held[pairs, None] + board.leave[pairs, left:right], -np.inf)
        ended[own_seats, left:right] = np.logaddexp(ended[own_seats, left:right], leaving)
    return forward, earlier, starts, np.logaddexp(0, _total(ended))


def _neighbours(pair: np.ndarray, cell: np.ndarray, width: int) -> tuple[np.ndarray, np.ndarray]:
    """The cells of each anchor's previous and following one of the same pair."""
    order = np.argsort(pair, kind="stable")
    is_same = pair[order[1:]] == pair[order[:-1]]
    previous, following = np.full(len(pair), -1), np.full(len(pair), width)
    previous[order[1:][is_same]] = cell[order[:-1][is_same]]
    following[order[:-1][is_same]] = cell[order[1:][is_same]]
    return previous, following


def _weight_before(ended: np.ndarray, left: int) -> np.ndarray:
    """For each cell from `left` on, the timelines that end before it, the empty one included."""
    outset = np.logaddexp(0, _total(ended[:, :left]))
    return np.logaddexp.accumulate(np.column_stack([outset, ended[:, left:-1]]), axis=1)


def _total(weights: np.ndarray) -> np.ndarray:
    top = np.maximum(weights.max(axis=1, initial=-np.inf), -1e300)
    with np.errstate(divide="ignore"):
        return top + np.log(np.exp(weights - top[:, None]).sum(axis=1))


def _without(whole: np.ndarray, part: np.ndarray) -> np.ndarray:
    with np.errstate(divide="ignore"):
        return whole + np.log(-np.expm1(np.minimum(part - np.maximum(whole, -1e300), 0)))
