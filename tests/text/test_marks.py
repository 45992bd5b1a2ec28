import numpy as np
import pytest

from tfwin_kb.text.marks import Marks, after, before, places_of, runs


@pytest.mark.parametrize("share", [0.0, 0.02, 0.5, 1.0])
@pytest.mark.parametrize("length", [1, 63, 64, 65, 128, 1001])
def test_marks_behave_as_booleans_do(length, share):
    these, others = np.random.default_rng(length).random((2, length)) < share
    ours, theirs = Marks.of(these), Marks.at(np.flatnonzero(others), length)
    for marks, expected in (
        (ours & ~theirs, these & ~others),
        (~ours | theirs, ~these | others),
        (before(~ours), np.append(False, ~these[:-1])),
        (after(~ours), np.append(~these[1:], False)),
        (after(before(ours)), np.append(these[:-1], False)),
    ):
        assert marks[np.arange(length)].tolist() == expected.tolist()
        assert marks.places().tolist() == places_of(expected).tolist() == np.flatnonzero(expected).tolist()


def test_a_run_ends_at_a_gap_or_a_break():
    member = Marks.at(np.r_[0:3, 60:70, 99], 100)
    starts, ends = runs(member, Marks.at(np.array([64, 80]), 100))
    assert list(zip(starts.tolist(), ends.tolist(), strict=True)) == [(0, 3), (60, 64), (64, 70), (99, 100)]
