import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tfwin_kb.text.tokens import split
from tfwin_kb.time.dates import Date
from tfwin_kb.time.sentences import Tense, names_a_time, time_tags
from tfwin_kb.time.spans import Span

THURSDAY = Date(2001, 3, 1)
PIECES = (
    "may March Dec. 0 1 29 30 31st 99 1999 2000 2020 03 - / , since until from to between and last next this "
    "year month week years days ago two a Monday yesterday tomorrow will of in the $ % "
    "for nearly 999 century end early summer 1990s by"
)
days = st.dates(datetime.date(1600, 1, 1), datetime.date(2099, 12, 31))
published = st.none() | st.builds(
    lambda day, precision: Date(day.year, day.month, day.day).at(precision), st.dates(), st.integers(9, 11)
)


def spaced(text):
    return f" {' '.join(split([text])[0])} "


def tagged(text, date=THURSDAY, tense=Tense.UNKNOWN):
    return [f"{tag.date} {tag.edge}".strip() for tag in time_tags(spaced(text), date, tense)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("in 1994", ["1994"]),
        ("in December 1994", ["1994-12"]),
        ("on Dec. 1, 1994", ["1994-12-01"]),
        ("on Thursday, the 1st of December 1994", ["1994-12-01"]),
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
        ("last week", ["2001-02-22"]),
        ("two years ago", ["1999"]),
        ("yesterday", ["2001-02-28"]),
        ("said on Monday", ["2001-02-26"]),
        ("last Thursday", ["2001-02-22"]),
        ("on December 1", ["2000-12-01"]),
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
        "Local 1700",
        "20080",
        "they may march",
        "February 30, 2000",
        "his last year",
        "in his 50s",
        "this may hurt",
        "after the fall of the wall",
        "at the end of the day",
        "in the last year of her term",
        "the biggest rise in two years",
        "in the fiscal first quarter of 2005",
    ],
)
def test_scores_and_quantities_are_no_dates(text):
    assert tagged(text) == []


@pytest.mark.parametrize(
    ("text", "tense", "expected"),
    [
        ("took over on April 20", "past", ["2000-04-20"]),
        ("takes over on April 20", "unknown", ["2001-04-20"]),
        ("will go on February 1", "future", ["2002-02-01"]),
        ("will go on Monday", "future", ["2001-03-05"]),
        ("will speak on Thursday", "future", ["2001-03-01"]),
        ("was sworn in on March 2", "past", []),  # tomorrow: another time zone, or a year ago?
        ("resigned, effective Sept. 1", "past", ["2001-09-01 start"]),
        ("resigned, effective Feb. 1", "past", ["2001-02-01 start"]),
        ("was named as of April 1", "past", ["2001-04-01"]),
        ("stays through June", "unknown", ["2001-06 end"]),
        ("agreed to stay through June", "past", ["2001-06 end"]),
        ("ran the firm until June", "past", ["2000-06 end"]),
        ("adjourned the hearing until Monday", "past", ["2001-03-05 end"]),
        ("is away until Thursday", "unknown", ["2001-03-08 end"]),
        ("will have led since June", "future", ["2000-06 start"]),
        ("left on June 9 the year before last", "past", ["1999-06-09"]),
        ("led from January to June", "past", ["2000-01 start", "2000-06 end"]),
        ("left at the end of the year", "past", ["2000-12"]),
        ("will leave at the end of the year", "future", ["2001-12"]),
        ("will start at the beginning of the year", "future", ["2002-01"]),
        ("left at the end of 1998", "past", ["1998-12"]),
        ("has led for eight years", "perfect", ["1993 start"]),
        ("led for eight years", "past", []),
        ("leader for the past eight years", "unknown", ["1993 start"]),
    ],
)
def test_the_tense_decides_a_date_without_a_year(text, tense, expected):
    assert tagged(text, tense=Tense(tense)) == expected


@pytest.mark.parametrize(
    ("text", "tense", "first", "last"),
    [
        ("almost four years ago", "past", "1997-03", "1997-08"),
        ("more than twenty-two years ago", "past", "1974", "1978"),
        ("a decade ago", "past", "1990", "1991"),
        ("a few months ago", "past", "2000-09", "2000-11"),
        ("in the 1980s", "past", "1980", "1989"),
        ("in the mid-1980s", "past", "1984", "1986"),
        ("last summer", "past", "2000-06", "2000-08"),
        ("this summer", "future", "2001-06", "2001-08"),
        ("earlier this year", "past", "2001-01", "2001-02"),
        ("in the third quarter", "past", "2000-07", "2000-09"),
        ("in the third quarter", "future", "2001-07", "2001-09"),
        ("by the end of June", "future", "2001-03", "2001-06"),
        ("in six months", "future", "2001-08-25", "2001-09-05"),
    ],
)
def test_a_vague_time_is_a_date_with_slack_that_holds_it_and_little_more(text, tense, first, last):
    (tag,) = time_tags(spaced(text), THURSDAY, Tense(tense))
    meant = Span.between(first, last)
    assert tag.span.contains(meant) and tag.span.length < 2.5 * meant.length


def test_each_date_may_have_its_own_tense():
    words = spaced("won in June and will start in June")
    tags = time_tags(words, THURSDAY, lambda place: Tense.FUTURE if "will" in words[:place] else Tense.PAST)
    assert [str(tag.date) for tag in tags] == ["2000-06", "2001-06"]


def test_a_time_that_gives_no_date_is_still_noticed():
    for text in ("took over years ago", "left two months later", "won that year"):
        assert names_a_time(spaced(text)) and not tagged(text)
    assert not names_a_time(spaced("won 2000 votes and may march"))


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


@given(
    st.lists(st.sampled_from(PIECES.split()) | st.text(max_size=3), max_size=14),
    published,
    st.sampled_from(Tense),
)
def test_any_words_give_real_dates_in_order(pieces, date, tense):
    words = f" {' '.join(split([' '.join(pieces)])[0])} "
    tags = time_tags(words, date, tense)
    assert [tag.start for tag in tags] == sorted(tag.start for tag in tags)
    for tag in tags:
        assert Date.from_iso(str(tag.date)) == tag.date
        assert 0 < tag.start < tag.end < len(words)
