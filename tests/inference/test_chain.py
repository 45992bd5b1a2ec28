"""The one pass over the anchors, against a list of every possible timeline."""

from typing import NamedTuple

import numpy as np
import pytest

from tfwin_kb.inference.timeline.chain import Board, posterior

PAIRS, ANCHORS = 3, 4


class Seat(NamedTuple):
    enter: np.ndarray  # by pair and cell
    leave: np.ndarray
    handover: np.ndarray
    pair: np.ndarray  # by anchor
    cell: np.ndarray


def random_seat(draw, cells):
    cell = np.sort(draw.choice(cells, ANCHORS, replace=False))
    enter, leave = draw.normal(size=(2, PAIRS, cells))
    return Seat(enter, leave, draw.normal(size=cells), draw.integers(PAIRS, size=ANCHORS), cell)


def board_of(seats):
    enter, leave, handover, pair, cell = (
        np.concatenate(each, axis=None) for each in zip(*seats, strict=True)
    )
    width, numbers = np.array([len(each.handover) for each in seats]), np.arange(len(seats))
    pair += PAIRS * numbers.repeat(ANCHORS)
    return Board(enter, leave, handover, width, numbers.repeat(PAIRS), pair, cell)


def timelines(seat, previous=None):
    """Each sequence of terms (pair, first cell, last cell) that can follow a term, with its weight."""
    yield (), 0.0
    for pair in range(PAIRS):
        for first in range(previous[2] if previous else 0, len(seat.handover)):
            meets = previous and first == previous[2]
            if meets and pair == previous[0]:
                continue
            for last in range(first, len(seat.handover)):
                if any(first <= cell <= last for cell in seat.cell[seat.pair == pair]):
                    weight = seat.enter[pair, first] + seat.leave[pair, last]
                    weight += seat.handover[first] if meets else 0
                    for rest, more in timelines(seat, (pair, first, last)):
                        yield ((pair, first, last), *rest), weight + more


def added_up(seat):
    """By anchor: the chances that it is held and joined, and the weights of its term's starts and ends."""
    held, joined, total = np.zeros(ANCHORS), np.zeros(ANCHORS), 0.0
    starts, ends = np.zeros((2, ANCHORS, len(seat.handover)))
    for terms, weight in timelines(seat):
        total += np.exp(weight)
        for anchor, (pair, cell) in enumerate(zip(seat.pair, seat.cell, strict=True)):
            earlier = seat.cell[:anchor][seat.pair[:anchor] == pair]
            for _, first, last in (each for each in terms if each[0] == pair and each[1] <= cell <= each[2]):
                held[anchor] += np.exp(weight)
                joined[anchor] += np.exp(weight) * (len(earlier) > 0 and first <= earlier[-1])
                starts[anchor, first] += np.exp(weight)
                ends[anchor, last] += np.exp(weight)
    return held / total, joined / total, starts, ends


@pytest.mark.parametrize("seed", range(4))
def test_the_chances_are_those_of_all_timelines_added_up(seed):
    draw = np.random.default_rng(seed)
    seats = [random_seat(draw, cells) for cells in (6, 4, 7)]
    board = board_of(seats)
    solved = posterior(board)
    rows = np.split(np.array([solved.starts, solved.ends]), np.cumsum(board.width[board.seat]), axis=1)
    for number, seat in enumerate(seats):
        held, joined, starts, ends = added_up(seat)
        assert solved.held.reshape(-1, ANCHORS)[number] == pytest.approx(held)
        assert solved.joined.reshape(-1, ANCHORS)[number] == pytest.approx(joined)
        for anchor, (pair, cell) in enumerate(zip(seat.pair, seat.cell, strict=True)):
            our_starts, our_ends = rows[number * PAIRS + pair]
            for ours, listed in (
                (our_starts[: cell + 1], starts[anchor, : cell + 1]),
                (our_ends[cell:], ends[anchor, cell:]),
            ):
                assert np.exp(ours) / np.exp(ours).sum() == pytest.approx(listed / listed.sum())
