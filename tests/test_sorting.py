from itertools import pairwise

import numpy as np
from hypothesis import given, seed
from hypothesis import strategies as st

from tfwin_kb.groups import Groups, leaders, numbered
from tfwin_kb.ordering import in_order, turns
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


@seed(1)
@given(st.lists(st.tuples(small, st.sampled_from([-0.5, 0.0, 0.25]), small | large)))
def test_rows_come_in_the_order_of_their_columns_and_take_turns(rows):
    kinds = ("int8", "float64", "int64")
    columns = [np.array([row[at] for row in rows], kind) for at, kind in enumerate(kinds)]
    assert in_order(*columns).tolist() == sorted(range(len(rows)), key=rows.__getitem__)
    firsts = columns[0].tolist()
    assert turns(columns[0]).tolist() == [firsts[:place].count(each) for place, each in enumerate(firsts)]


@seed(1)
@given(st.lists(st.tuples(st.integers(0, 1), small, st.integers(0, 3))))
def test_groups_sum_up_their_rows_wherever_those_lie(rows):
    first, second, value = np.array(rows, "int64").reshape(-1, 3).T
    groups, keys = Groups(first, second), sorted({row[:2] for row in rows})
    places = [[place for place, row in enumerate(rows) if row[:2] == key] for key in keys]
    values = [value[each].tolist() for each in places]
    assert groups.numbers().tolist() == [keys.index(row[:2]) for row in rows]
    assert groups.sizes().tolist() == list(map(len, values))
    assert groups.total(value).tolist() == list(map(sum, values))
    assert groups.any(value > 0).tolist() == list(map(any, values))
    assert groups.least(value).tolist() == list(map(min, values))
    assert groups.greatest(value).tolist() == list(map(max, values))
    assert groups.count_distinct(value).tolist() == [len(set(each)) for each in values]
    order, starts = groups.rows()
    assert [order[start:end].tolist() for start, end in pairwise(starts)] == places
