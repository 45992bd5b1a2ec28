import math

from hypothesis import given
from hypothesis import strategies as st

from tfwin_kb.time.dates import Date
from tfwin_kb.time.spans import EMPTY, Span, merged

spans = st.builds(Span, st.integers(-9, 9), st.integers(-9, 9))


def days(span):
    return set(range(span.first, span.last + 1))


@given(spans, spans)
def test_spans_behave_as_sets_of_days(one, other):
    assert one.length == len(days(one))
    assert days(one & other) == days(one) & days(other)
    assert one.overlaps(other) == bool(days(one) & days(other))
    assert days(one | other) >= days(one) | days(other)
    if days(one) and days(other):
        assert one.contains(other) == (days(one) >= days(other))
        assert one.before(other) == other.after(one) == (max(days(one)) < min(days(other)))


@given(st.lists(spans, max_size=5))
def test_merged_spans_keep_their_days_and_do_not_touch(some):
    joined = merged(some)
    assert set().union(*map(days, joined)) == set().union(*map(days, some))
    assert all(span.last + 1 not in days(later) for span in joined for later in joined)


def test_the_widest_and_the_narrowest_reading_of_a_term():
    assert str(Span.between("2004", "2008-02")) == "2004-01-01/2008-02-29"
    assert str(Span.inside("2004", Date(2008, 2))) == "2004-12-31/2008-02-01"
    assert Span.inside("2004", "2004").is_empty


def test_open_ends_stay_open():
    since = Span.between("2004", "").widened(1)
    assert (str(since), since.length, since.finest_date()) == ("2003-12-31/..", math.inf, None)
    assert since.contains(Date(9999)) and not since.overlaps(EMPTY) and EMPTY.length == 0


def test_the_finest_date_that_holds_a_span():
    ends = ["2004-03-05", "2004-03-31", "2004-04-01", "2005-01-01"]
    found = [Span.between("2004-03-05", end).finest_date() for end in ends]
    assert found == [Date(2004, 3, 5), Date(2004, 3), Date(2004), None]
