import datetime
import itertools

import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st


def dated(*dates):
    return pd.DataFrame({"date": list(dates), "text": "words"})


SPELLINGS = {
    "2005-03-04": [
        *("2005-03-04", "2005-03-04T10:00Z", "2005-03-04T23:59:59.123-08:00", "2005-03-04 00:30:00+0900"),
        *("2005-03-04 10:00:00 UTC", "+2005-03-04T00:00:00Z", "20050304", "20050304.0", "20050304T101500Z"),
        *("20050304101500", "2005/03/04", "2005.3.4", "4 March 2005", "March 4, 2005", "MAR. 4TH 2005"),
        *(
            "04-Mar-2005",
            "Friday, the 4th of March, 2005",
            "4\xa0March\xa02005",
            "March 4, 2005 at 9:15 p.m. EST",
        ),
        *(
            "Fri, 04 Mar 2005 23:00:00 -0500",
            "Fri, 4 Mar 2005 10:00:00 GMT",
            "Fri Mar 04 10:00:00 +0000 2005",
        ),
        *("10:15, 4 March 2005", "1109930400", "1109930400000", "1109930400.25", "1109930400000000000"),
    ],
    "2005-03": ["2005-03", "2005/3", "03/2005", "March 2005", "Mar-2005", "2005-03-00"],
    "2005": ["2005", "2005.0", " 2005 ", "2,005", "2.005E+03", "+2005-00-00T00:00:00Z"],
    "2005-03-25": ["25/03/2005", "3/25/2005 9:00 AM", "25.03.2005"],
    "2005-04-04": ["04/04/2005"],
    "0987": ["987", "0987"],
    "": ["", "NA", "null", "NaT", "undated", None],
}


@pytest.mark.parametrize(("iso", "spellings"), SPELLINGS.items())
def test_spellings(documents, iso, spellings):
    found = documents(dated(*spellings), only="date")
    assert dict(zip(spellings, found, strict=True)) == dict.fromkeys(spellings, iso)


@pytest.mark.parametrize(
    ("spelling", "cause"),
    [
        ("2005-02-30", "not in the calendar"),
        ("13/13/2005", "not in the calendar"),
        ("0 March 2005", "not in the calendar"),
        ("2005/06", "season"),
        ("03/04/05", "century"),
        ("4-Mar-05", "century"),
        ("38415", "spreadsheet's day number"),
        ("2005030410", "not a year or a date"),
        ("200503", "not a year or a date"),
        ("2005-2006", "not a year or a date"),
        ("before March 2005", "not a year or a date"),
        ("4-5 March 2005", "not a year or a date"),
        ("10:15", "not a year or a date"),
        ("03/04/2005", "may be 2005-04-03 or 2005-03-04; say which with --date-order"),
    ],
)
def test_what_is_unclear_is_refused(refusal, spelling, cause):
    error = refusal(dated("2005", spelling))
    assert error.source == "DataFrame, row 2"
    assert f"{spelling!r}" in error.cause
    assert cause in error.cause


@pytest.mark.parametrize(("proof", "iso"), [("25/03/2005", "2005-04-03"), ("03/25/2005", "2005-03-04")])
def test_any_row_of_the_file_decides_the_order(saved, documents, small_blocks, proof, iso):
    for dates in itertools.permutations(["03/04/2005", "2001", proof]):
        path = saved("date,text\n" + "".join(f"{date},{'word ' * 30}\n" for date in dates))
        assert documents(path, only="date")[dates.index("03/04/2005")] == iso


def test_an_end_decides_the_order_of_a_start(saved, terms):
    assert terms(saved("entity,value,start,end\na,b,01/12/2000,30/11/2006\n"))[0][2] == "2000-12-01"


def test_a_file_of_both_orders_decides_nothing(refusal):
    assert "has both" in refusal(dated("25/03/2005", "03/04/2005", "03/25/2005")).cause


def test_the_option_decides_but_does_not_overrule(documents, refusal):
    assert documents(dated("03/04/2005"), only="date", date_order="dmy") == ["2005-04-03"]
    assert documents(dated("03/04/2005"), only="date", date_order="mdy") == ["2005-03-04"]
    assert "no date in the order mdy" in refusal(dated("25/03/2005"), date_order="mdy").cause


@pytest.mark.parametrize(
    "value",
    [
        datetime.date(2005, 3, 4),
        pd.Timestamp("2005-03-04 23:30"),
        pd.Timestamp("2005-03-04 23:30", tz="America/Los_Angeles"),
        20050304,
        1109930400000,
    ],
)
def test_typed_dates_in_parquet(tmp_path, documents, value):
    dated(value, None).to_parquet(tmp_path / "news.parquet")
    assert documents(tmp_path / "news.parquet", only="date") == ["2005-03-04", ""]


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.datetimes(datetime.datetime(1700, 1, 1), datetime.datetime(2099, 1, 1)))
def test_any_day_in_any_spelling(documents, moment):
    forms = [
        "%Y-%m-%dT%H:%M:%SZ",
        "%d %B %Y",
        "%b %d, %Y %I:%M %p",
        "%Y%m%d",
        "%a, %d %b %Y %X +0200",
        "%d/%m/%Y",
    ]
    found = documents(dated(*(moment.strftime(form) for form in forms)), only="date", date_order="dmy")
    assert found == [moment.date().isoformat()] * len(forms)
