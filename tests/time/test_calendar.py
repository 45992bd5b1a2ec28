import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from tfwin_kb.time import calendar, columns
from tfwin_kb.time.dates import DAY, MONTH, YEAR, Date
from tfwin_kb.time.spans import Span

dates = st.builds(Date.from_day, st.integers(-800_000, 30_000), st.integers(YEAR, DAY)).filter(
    lambda d: d.year
)


def test_every_day_of_three_millennia_agrees_with_numpy():
    days = np.arange(-1_000_000, 100_000)
    moments = days.astype("datetime64[D]")
    year, month, day = calendar.year_month_day(days)
    assert (year == moments.astype("datetime64[Y]").astype(int) + 1970).all()
    assert (month == moments.astype("datetime64[M]").astype(int) % 12 + 1).all()
    assert (calendar.day_number(year, month, day) == days).all()
    assert ((day == calendar.month_length(year, month))[:-1] == (day[1:] == 1)).all()
    assert ((calendar.weekday(days) < 5) == np.is_busday(moments)).all()
    assert (calendar.julian_day_number(*calendar.julian_year_month_day(days)) == days).all()


def test_julian_days_are_converted_and_months_are_not():
    assert Date.from_julian(1582, 10, 5) == Date(1582, 10, 15)
    assert Date.from_julian(1917, 10, 25) == Date(1917, 11, 7)
    assert Date(1900, 3, 13).to_julian() == (1900, 2, 29)
    assert Date.from_julian(1917, 10) == Date(1917, 10)


def test_years_before_the_common_era():
    assert (Date(-43).historical_year, Date(-43, 3, 15).in_words()) == (-44, "15 March 44 BCE")


def test_a_shifted_date_keeps_its_precision_and_stays_in_its_month():
    assert Date(2004, 1, 31).shifted(1, MONTH) == Date(2004, 2, 29)
    assert [date.shifted(-1) for date in (Date(2004), Date(2004, 1), Date(2004, 1, 1))] == [
        Date(2003),
        Date(2003, 12),
        Date(2003, 12, 31),
    ]


@given(st.lists(st.none() | dates, max_size=4))
def test_columns_agree_with_single_dates(some):
    texts = [str(date or "") for date in some]
    first, last = columns.spans(texts)
    assert list(zip(first, last, strict=True)) == [Span.of(date) for date in some]
    precision = columns.finest_precision(first, last)
    assert list(precision) == list(columns.precisions(*columns.parse(texts)))
    assert list(columns.iso(first, precision)) == list(columns.iso(last, precision)) == texts


def test_narrow_columns_do_not_overflow():
    parts = np.array([2024], "int16"), np.array([12], "int8"), np.array([0], "int8")
    assert list(columns.iso(columns.last_days(*parts))) == ["2024-12-31"]
