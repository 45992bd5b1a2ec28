from itertools import pairwise

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tfwin_kb import tables
from tfwin_kb.inference.boundaries import refine
from tfwin_kb.time.dates import Date

SEED = "$COUNTRY president $PERSON"


def refined(terms, reports, exclusive=True):
    """Terms are (value, start, end) and reports (value, edge, date). A value's first letter is its entity."""
    frame = pd.DataFrame(terms, columns=["value", "start", "end"]).assign(start_earliest="1900")
    rows = [(value, edge, *Date.from_iso(date)) for value, edge, date in reports]
    seen = pd.DataFrame(rows, columns=["value", "edge", "year", "month", "day"])
    frame, seen = (each.assign(entity=[value[0] for value in each["value"]]) for each in (frame, seen))
    observations = tables.conform(seen.assign(signal="post", pattern=SEED, count=1), tables.OBSERVATIONS)
    return refine(tables.conform(frame, tables.TERMS), observations, exclusive=exclusive, seeds=[SEED])


def spans(*arguments, **options):
    return refined(*arguments, **options)[["start", "end"]].to_numpy().tolist()


@pytest.mark.parametrize(
    ("dates", "start"),
    [
        ([], "2000"),
        (["2000-12-01"], "2000-12-01"),
        (["2000-12"], "2000-12"),
        (["2000-12", "2000-12", "2000-12-01"], "2000-12-01"),
        (["2000-12-01", "2000-12-02"], "2000-12"),
        (["2000-12-01", "2000-12-01", "2000-12-02"], "2000-12-01"),
        (["2000-07-02", "2000-12-01"], "2000"),
        (["2004-12-01"], "2000"),
    ],
)
def test_a_boundary_is_as_fine_as_its_reports_agree(dates, start):
    terms = refined([("a", "2000", "")], [("a", "start", date) for date in dates])
    assert terms[["start", "end"]].to_numpy().tolist() == [[start, ""]]
    assert terms["start_earliest"].tolist() == ["1900" if start == "2000" else ""]


def test_an_oath_after_months_in_office_is_no_start():
    reports = [("a", "start", "2000-12-01"), ("a", "", "2000-03-01")]
    assert spans([("a", "2000", "2006")], reports) == [["2000", "2006"]]


def test_each_of_a_holders_terms_takes_its_own_dates():
    reports = [("a", "start", "2006-03-11"), ("a", "end", "2010-03-11"), ("a", "start", "2014-03-11")]
    assert spans([("a", "2006", "2010"), ("a", "2014", "2018")], reports) == [
        ["2006-03-11", "2010-03"],
        ["2014-03-11", "2018"],
    ]


def test_only_an_invariant_makes_dates_compete():
    terms = [("a1", "1994", "2000"), ("a2", "2000", "")]
    reports = [("a1", "end", "2000-12-05"), ("a2", "start", "2000-12-01")]
    assert spans(terms, reports) == [["1994", "2000-12"], ["2000-12", ""]]
    assert spans(terms, reports, exclusive=False) == [["1994", "2000-12-05"], ["2000-12-01", ""]]


@pytest.mark.parametrize(("successor", "ends"), [("05", ["2000-06", "2000-06"]), ("15", ["2000-06", "2000"])])
def test_where_holders_stay_on_a_late_resignation_does_not_give_the_month(successor, ends):
    terms, reports = (
        [("y", "1990", "2000"), ("z", "1990", "2000")],
        [("y", "end", "2000-06-05"), ("z", "end", "2000-06-28")],
    )
    for entity in "abc":
        terms += [(f"{entity}1", "1990", "2000"), (f"{entity}2", "2000", "")]
        reports += [(f"{entity}1", "end", "2000-06-05"), (f"{entity}2", "start", f"2000-06-{successor}")]
    assert [end for _, end in spans(terms, reports)[:2]] == ends


@pytest.mark.parametrize(
    ("reports", "successor", "end"),
    [
        (1, "2000-07-21", "2000-07-21"),
        (1, "2000", "2000-07"),
        (2, "2000", "2000-07-21"),
        (2, "2000-07-22", "2000-07"),
        (2, "2000-10-22", "2000"),
        (2, "2001-02-03", "2000"),
    ],
)
def test_a_resignation_gives_a_day_only_when_borne_out(reports, successor, end):
    told = [("a1", "end", "2000-07-21")] * reports + [("a2", "start", successor)]
    assert spans([("a1", "1994", "2000"), ("a2", successor[:4], "")], told)[0][1] == end


def test_a_term_without_a_start_keeps_none():
    assert spans([("a", "", "2000")], [("a", "end", "2000-07")]) == [["", "2000-07"]]


@settings(max_examples=50)
@given(
    st.lists(
        st.tuples(
            st.sampled_from(["a1", "a2", "a3"]),
            st.sampled_from(["start", "end"]),
            st.sampled_from(["2000-03", "2000-03-05", "2000-03-20", "2000-09-01"]),
        ),
        max_size=8,
    )
)
def test_terms_stay_in_order_and_in_their_years(reports):
    found = spans([("a1", "1995", "2000"), ("a2", "2000", "2000"), ("a3", "2000", "2004")], reports)
    dates = [Date.from_iso(date) for span in found for date in span]
    assert [date.year for date in dates] == [1995, 2000, 2000, 2000, 2000, 2004]
    assert all(first.compare(second) <= 0 for first, second in pairwise(dates))
