import pytest
from hypothesis import given
from hypothesis import strategies as st

from tfwin_kb.time.dates import DAY, MONTH, YEAR, Date


@given(st.dates(), st.sampled_from([YEAR, MONTH, DAY]))
def test_a_date_survives_iso_text_and_a_time_value(day, precision):
    date = Date(day.year, day.month, day.day).at(precision)
    assert Date.from_iso(str(date)) == date == Date.from_time_value(date.timestamp, precision)
    assert date.first_day() <= Date(day.year, day.month, day.day) <= date.last_day()


@pytest.mark.parametrize(
    "text", ["20080", "2006-13", "2006-02-30", "2006-00", "2006-00-05", "06", "2000.0", ""]
)
def test_other_text_is_no_date(text):
    with pytest.raises(ValueError, match="not a date"):
        Date.from_iso(text)


def test_dates_compare_at_the_coarser_precision():
    assert Date(2006).compare(Date(2006, 11, 30)) == 0
    assert Date(2006, 5).compare(Date(2006, 11, 30)) == -1
    assert Date.from_time_value("-0043-03-15T00:00:00Z", DAY) == Date(-43, 3, 15)


def test_the_calendar_has_leap_days_and_no_day_without_a_month():
    assert all(date.is_in_calendar for date in (Date(2004, 2, 29), Date(-44, 3), Date(2006)))
    assert not any(date.is_in_calendar for date in (Date(1900, 2, 29), Date(2006, 0, 5), Date(10_000)))
