import numpy as np
from hypothesis import given, seed
from hypothesis import strategies as st

from tfwin_kb.groups import leaders, numbered
from tfwin_kb.sorting import among, distinct, stable_order

small, large = st.integers(-3, 3), st.integers(-(2**63), 2**63 - 1)
numbers = (st.lists(small) | st.lists(small | large)).map(lambda each: np.array(each, "int64"))


@seed(1)
@given(numbers, numbers)
def test_they_agree_with_numpy(these, others):
    assert distinct(these).tolist() == np.unique(these).tolist()
    assert among(these, np.sort(others)).tolist() == np.isin(these, others).tolist()
    assert stable_order(these).tolist() == np.argsort(these, kind="stable").tolist()


@seed(1)
@given(st.lists(st.tuples(small, st.integers(-(2**40), 2**40) | small, st.integers(0, 2**40) | small)))
def test_rows_are_numbered_in_order_and_led_by_their_first_best(rows):
    columns = np.array(rows, "int64").reshape(-1, 3).T
    place, firsts = numbered(*columns)
    ordered = sorted(set(rows))
    assert place.tolist() == list(map(ordered.index, rows))
    assert firsts.tolist() == list(map(rows.index, ordered))
    best = {
        group: max((row for row in rows if row[0] == group), key=lambda row: row[1]) for group, *_ in rows
    }
    assert leaders(columns[0], columns[1]).tolist() == [rows.index(best[group]) for group, *_ in rows]
