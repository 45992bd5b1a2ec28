import numpy as np
import pandas as pd
import psutil
import pytest

from tfwin_kb import spilling

TABLE = pd.DataFrame(
    {
        "name": pd.Categorical(list("abcab")),
        "key": np.arange(5) << 40,
        "flag": [True, False, True, True, False],
        "text": list("vwxyz"),
        "maybe": pd.array([1, None, 3, 4, 5], "Int64"),
    }
)


@pytest.mark.parametrize("limit", [0, 3, 100])
@pytest.mark.parametrize("rows", [None, [4, 0, 0, 2], []])
def test_a_table_is_the_same_wherever_it_is_kept(limit, rows, monkeypatch):
    monkeypatch.setattr(spilling, "ROWS_IN_MEMORY", limit)
    places = None if rows is None else np.array(rows, "int64")
    moved = spilling.spilled_table(spilling.spilled_table(TABLE), places)
    spilling.page_out()
    pd.testing.assert_frame_equal(moved, TABLE if rows is None else TABLE.take(rows).reset_index(drop=True))


@pytest.mark.parametrize("limit", [1, 5, 100])
def test_pieces_come_back_as_one_column(limit, monkeypatch):
    monkeypatch.setattr(spilling, "ROWS_IN_MEMORY", limit)
    column, numbers = spilling.Growing(), np.arange(9, dtype="int16")
    for piece in np.split(numbers, [2, 2, 7]):
        column.extend(piece)
    np.testing.assert_array_equal(column.whole(), numbers, strict=True)


def test_a_long_column_leaves_the_memory_and_its_file_goes_with_it():
    process = psutil.Process()
    files, column = process.num_fds(), spilling.spilled(np.ones(8 * spilling.ROWS_IN_MEMORY))
    assert spilling.spilled(column) is column and column.sum() == len(column)
    paged_in = process.memory_info().rss
    spilling.page_out()
    assert paged_in - process.memory_info().rss > column.nbytes / 2
    del column
    assert process.num_fds() <= files
