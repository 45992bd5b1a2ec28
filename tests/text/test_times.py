import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tfwin_kb.text.times import time_tags
from tfwin_kb.text.tokens import split
from tfwin_kb.time.dates import Date

THURSDAY = Date(2001, 3, 1)
PIECES = (
    "may March Dec. 0 1 29 30 31st 99 1999 2000 2020 03 - / , since until from to between and last next this "
    "year month week years days ago two a Monday yesterday tomorrow will of in the $ %"
)
days = st.dates(datetime.date(1600, 1, 1), datetime.date(2099, 12, 31))
published = st.none() | st.builds(
    lambda day, precision: Date(day.year, day.month, day.day).at(precision), st.dates(), st.integers(9, 11)
)


def tagged(text, date=THURSDAY):
    return [f"{tag.date} {tag.edge}".strip() for tag in time_tags(f" {' '.join(split([text])[0])} ", date)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("in 1994", ["1994"]),
        ("in December 1994", ["1994-12"]),
        ("on Dec. 1, 1994", ["1994-12-01"]),
        ("on Thursday, the 1st of December 1994", ["2001-03-01", "1994-12-01"]),
        ("on 1994-12-01", ["1994-12-01"]),
        ("from 1994 to 2000", ["1994 start", "2000 end"]),
        ("between 1994 and 2000", ["1994 start", "2000 end"]),
        ("in 1994 and 2000", ["1994", "2000"]),
        ("(1994–2000)", ["1994 start", "2000 end"]),
        ("1998-03", ["1998 start", "2003 end"]),
        ("(1994-present)", ["1994 start"]),
        ("from November to June 1995", ["1994-11 start", "1995-06 end"]),
        ("since early 1986", ["1986 start"]),
        ("until May 1997", ["1997-05 end"]),
        ("last year", ["2000"]),
        ("last month", ["2001-02"]),
        ("last week", ["2001-02"]),
        ("two years ago", ["1999"]),
        ("yesterday", ["2001-02-28"]),
        ("said on Monday", ["2001-02-26"]),
        ("will go on Monday", ["2001-03-05"]),
        ("last Thursday", ["2001-02-22"]),
        ("on December 1", ["2000-12-01"]),
        ("will go on December 1", ["2001-12-01"]),
        ("in July", ["2000-07"]),
        ("last March", ["2000-03"]),
        ("in May last year", ["2000-05"]),
        ("the 2000 elections", ["2000"]),
    ],
)
def test_a_date_is_read_at_its_precision(text, expected):
    assert tagged(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "won 2000 votes",
        "about 1999",
        "2000 people fled",
        "$2000",
        "2,000",
        "1999.5",
        "won 3-2",
        "won 2000-3",
        "won 21-1999",
        "Resolution 1973",
        "the 1990s",
        "20080",
        "they may march",
        "February 30, 2000",
        "his last year",
        "twenty-two years ago",
    ],
)
def test_scores_and_quantities_are_no_dates(text):
    assert tagged(text) == []


def test_a_relative_date_is_no_finer_than_its_document():
    assert tagged("last year, last month, yesterday, on Monday, on May 3", Date(2001)) == ["2000"]
    assert tagged("last year, last month, yesterday, on Monday, on May 3", None) == []


@given(
    days, st.sampled_from(["%B %-d, %Y", "%-d %B %Y", "%b. %-d, %Y", "%Y-%m-%d", "%A, %-d %b %Y"]), published
)
def test_a_written_day_is_read_back_whatever_the_documents_date(day, form, date):
    written = day.strftime(form).replace("May.", "May")
    assert tagged(f"He left on {written} for Peru.", date) == [day.isoformat()]


@given(days)
def test_a_weekday_falls_in_the_week_before_its_document(day):
    (tag,) = tagged("He said on Friday", Date(day.year, day.month, day.day))
    found = datetime.date.fromisoformat(tag)
    assert found.weekday() == 4
    assert 0 <= (day - found).days < 7


@given(st.lists(st.sampled_from(PIECES.split()) | st.text(max_size=3), max_size=14), published)
def test_any_words_give_real_dates_in_order(pieces, date):
    words = f" {' '.join(split([' '.join(pieces)])[0])} "
    tags = time_tags(words, date)
    assert [tag.start for tag in tags] == sorted(tag.start for tag in tags)
    for tag in tags:
        assert Date.from_iso(str(tag.date)) == tag.date
        assert 0 < tag.start < tag.end < len(words)
