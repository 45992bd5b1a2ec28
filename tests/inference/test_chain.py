"""The one pass over the anchors, against a list of every possible timeline."""

import numpy as np
import pytest

from tfwin_kb.inference.timeline.chain import Board, posterior

CELLS, PAIRS = 6, 3


def random_board(seed):
    draw = np.random.default_rng(seed)
    cell = np.sort(draw.choice(CELLS, 4, replace=False))
    enter, leave = draw.normal(size=(2, PAIRS, CELLS))
    return Board(
        enter, leave, draw.normal(size=(1, CELLS)), np.zeros(PAIRS, int), draw.integers(PAIRS, size=4), cell
    )


def timelines(board, previous=None):
    """Each sequence of terms (pair, first cell, last cell) that can follow a term, with its weight."""
    yield (), 0.0
    for pair in range(PAIRS):
        for first in range(previous[2] if previous else 0, CELLS):
            meets = previous and first == previous[2]
            if meets and pair == previous[0]:
                continue
            for last in range(first, CELLS):
                if any(first <= cell <= last for cell in board.cell[board.pair == pair]):
                    weight = board.enter[pair, first] + board.leave[pair, last]
                    weight += board.handover[0, first] if meets else 0
                    for rest, more in timelines(board, (pair, first, last)):
                        yield ((pair, first, last), *rest), weight + more


@pytest.mark.parametrize("seed", range(8))
def test_the_chances_are_those_of_all_timelines_added_up(seed):
    board = random_board(seed)
    held, joined, total = np.zeros(4), np.zeros(4), 0.0
    starts, ends = np.zeros((2, 4, CELLS))
    for terms, weight in timelines(board):
        total += np.exp(weight)
        for anchor, (pair, cell) in enumerate(zip(board.pair, board.cell, strict=True)):
            earlier = board.cell[:anchor][board.pair[:anchor] == pair]
            for _, first, last in (each for each in terms if each[0] == pair and each[1] <= cell <= each[2]):
                held[anchor] += np.exp(weight)
                joined[anchor] += np.exp(weight) * (len(earlier) > 0 and first <= earlier[-1])
                starts[anchor, first] += np.exp(weight)
                ends[anchor, last] += np.exp(weight)

    solved = posterior(board)
    assert solved.held == pytest.approx(held / total)
    assert solved.joined == pytest.approx(joined / total)
    for anchor, (pair, cell) in enumerate(zip(board.pair, board.cell, strict=True)):
        for ours, listed in (
            (solved.starts[pair, : cell + 1], starts[anchor, : cell + 1]),
            (solved.ends[pair, cell:], ends[anchor, cell:]),
        ):
            assert np.exp(ours) / np.exp(ours).sum() == pytest.approx(listed / listed.sum())
