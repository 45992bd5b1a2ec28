import pandas as pd

from tfwin_kb import Attribute, tables
from tfwin_kb.time.years import each_year, held_years


def years(rows, attribute="president"):
    frame = pd.DataFrame(rows, columns=["value", "start", "end", "last_year"])
    terms = tables.conform(frame.assign(attribute=attribute, entity="x"), tables.TERMS)
    return held_years(terms, [Attribute.load(attribute)]).to_numpy().tolist()


def test_a_shared_year_goes_to_the_successor_and_an_open_term_runs_to_its_estimate():
    rows = [("a", "2000", "2006-11-30", 0), ("b", "2006-12-01", "", 2011)]
    assert years(rows) == [[2000, 2005], [2006, 2011]]


def test_players_share_years():
    rows = [("a", "2000", "2006", 0), ("b", "2006", "2008", 0)]
    assert years(rows, "player") == [[2000, 2006], [2006, 2008]]


def test_a_term_inside_its_successors_first_year_keeps_no_year():
    rows = [("a", "1998", "2001", 0), ("b", "2001", "2001", 0), ("c", "2001", "2003", 0)]
    assert years(rows) == [[1998, 2000], [2001, 2000], [2001, 2003]]


def test_missing_dates():
    assert years([("a", "", "", 0), ("b", "", "1990", 0), ("c", "1995", "", 0)]) == [
        [0, 0],
        [1990, 1990],
        [1995, 1995],
    ]


def test_years_before_the_common_era_keep_their_digits_and_their_sign():
    rows = [("caesar", "-0049", "-0044-03-15", 0), ("augustus", "-0027", "0014", 0)]
    assert years(rows) == [[-49, -44], [-27, 14]]


def test_each_year_skips_spans_without_time_or_without_years():
    place, year = each_year(pd.Series([2000, 0, 2001, 1990]), pd.Series([2001, 0, 2000, 1990]))
    assert list(zip(place, year, strict=True)) == [(0, 2000), (0, 2001), (3, 1990)]


def test_the_estimate_wins_over_the_dates_and_the_sure_span_orders_terms_of_one_year():
    rows = [("a", "2001-02-01", 2001, 2001), ("b", "2001-09-01", 2001, 2001), ("c", "1995-03-03", 1993, 1997)]
    frame = pd.DataFrame(rows, columns=["value", "held_from", "first_year", "last_year"])
    terms = tables.conform(frame.assign(attribute="president", entity="x"), tables.TERMS)
    held = held_years(terms, [Attribute.load("president")])
    assert held.to_numpy().tolist() == [[2001, 2000], [2001, 2001], [1993, 1997]]


def test_many_terms_in_one_year_are_not_compared_in_pairs():
    held = years([(f"v{number}", "2000", "2000", 0) for number in range(50_000)] + [("z", "2000", "2001", 0)])
    assert held[0] == held[-2] == [2000, 1999] and held[-1] == [2000, 2001]
