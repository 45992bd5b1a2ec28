"""Verdicts on terms that state no dates, only limits and a sure span; and on Wikidata's own limits."""

import pandas as pd
import pytest

from tests.wikidata.reference import JULIAN, NO_VALUE, UNKNOWN
from tfwin_kb.wikidata.statements import annotate
from tfwin_kb.wikidata.tables import JUDGED


def seen(wikidata, name, first, last, start="", end="", **columns):
    """The findings for one inferred term."""
    span = {"held_from": first, "start_latest": first, "held_until": last, "end_earliest": last}
    return wikidata.findings([("chile", name, start, end)], **span | {"confidence": 0.99} | columns)


def verdict(*arguments, **columns):
    return seen(*arguments, **columns).terms["verdict"][0]


@pytest.mark.parametrize(
    ("first", "last", "columns", "expected"),
    [
        ("2001-05-02", "2005-11-30", {}, "confirmed"),
        ("2003-05-02", "2003-05-02", {}, "confirmed"),
        ("2000", "2006", {}, "confirmed"),
        ("2006", "2006", {}, "confirmed"),
        ("2000-03-10", "2006-03-13", {}, "confirmed"),
        ("2001", "2005", {"first_year": 1980, "last_year": 2020}, "confirmed"),
        (
            "2001",
            "2005",
            {"ended": True, "start_earliest": "1999-12", "end_latest": "2006-04-01"},
            "confirmed",
        ),
        ("1999-12-12", "2005", {}, "handover"),
        ("2001", "2004", {"end_latest": "2005-06"}, "handover"),
        ("2003", "2004", {"start_earliest": "2002-06"}, "dates_differ"),
        ("2001", "2002", {"end_latest": "2003"}, "dates_differ"),
        ("2001", "2009-01-01", {"start": "2000"}, "dates_differ"),
        ("2006-09-01", "2006-09-01", {}, "dates_differ"),
        ("2012-01-05", "2012-01-05", {}, "contradicted"),
        ("2012", "2012", {}, "contradicted"),
        ("2008-01-05", "2009-01-05", {}, "new"),
        ("", "", {}, "undated"),
        ("", "", {"ended": True, "end_latest": "2008"}, "undated"),
        ("", "", {"ended": True, "end_latest": "2002"}, "dates_differ"),
    ],
)
def test_limits_and_the_sure_span_are_judged_but_estimates_are_not(
    wikidata, chile, first, last, columns, expected
):
    assert verdict(wikidata, "ricardo_lagos", first, last, **columns) == expected


@pytest.mark.parametrize(
    ("theirs", "limits", "expected"),
    [
        (("", ""), {}, "new"),
        (("", "2022"), {}, "new"),
        (("2015", UNKNOWN), {}, "new"),
        (("2015", ""), {}, "confirmed"),
        (("2015", NO_VALUE), {}, "confirmed"),
        (("2015", UNKNOWN), {"P8554": "2020"}, "confirmed"),
        ((UNKNOWN, "2022"), {"P1319": "2014", "P8555": "2016"}, "confirmed"),
        ((UNKNOWN, "2022"), {"P1319": "2014", "P8555": "2021"}, "new"),
        (("2015", UNKNOWN), {"P12506": "2017-06"}, "dates_differ"),
        (("2015", UNKNOWN), {"P1326": "2017-06"}, "dates_differ"),
    ],
)
def test_a_sure_span_is_confirmed_only_where_wikidatas_dates_bear_it_out(
    wikidata, chile, theirs, limits, expected
):
    wikidata.state(chile.bachelet, "P39", chile.office, *theirs, **limits)
    found = seen(wikidata, "michelle_bachelet", "2017-02-01", "2019-02-01")
    assert found.terms["verdict"][0] == expected and found.commands() == []


@pytest.mark.parametrize(
    ("start", "expected"), [("2015-06", "confirmed"), ("2013-06", "handover"), ("2019", "dates_differ")]
)
def test_a_stated_date_is_judged_by_wikidatas_limits(wikidata, chile, start, expected):
    wikidata.state(chile.bachelet, "P39", chile.office, UNKNOWN, "2022", P1319="2014", P8555="2016")
    assert wikidata.verdicts([("chile", "michelle_bachelet", start, "2022")])["verdict"][0] == expected


def test_wikidatas_limits_contradict_only_the_time_between_them(wikidata, chile):
    boric = wikidata.item("Gabriel Boric")
    wikidata.state(boric, "P39", chile.office, P1319="2015", P8555="2017", P8554="2020", P12506="2023")
    days = ["2016-05-05", "2018-05-05", "2022-05-05"]
    assert [verdict(wikidata, "michelle_bachelet", day, day) for day in days] == [
        "new",
        "contradicted",
        "new",
    ]


def test_a_missing_end_bears_out_a_long_rule_but_not_any(wikidata):
    _, office = wikidata.republic("Chile")
    wikidata.holder("Pedro Montt", office, ("1950", "1960"))
    wikidata.holder("Carlos Ibáñez", office, ("1960", ""))
    assert [verdict(wikidata, "carlos_ibanez", "1970", last) for last in ("1980", "1999")] == [
        "confirmed",
        "new",
    ]


def test_the_day_of_a_handover_is_free(wikidata, chile):
    days = ["2010-03-11", "2010-03-12"]
    assert [verdict(wikidata, "michelle_bachelet", day, day) for day in days] == ["new", "contradicted"]


def test_a_term_that_is_over_differs_from_one_that_never_ends(wikidata, chile):
    wikidata.state(chile.bachelet, "P39", chile.office, "2015", NO_VALUE)
    assert verdict(wikidata, "michelle_bachelet", "2017", "2019", ended=True) == "dates_differ"


@pytest.mark.parametrize("way", ["acting", "joint"])
def test_a_stand_in_or_a_joint_holder_has_room_beside_another(wikidata, chile, way):
    assert verdict(wikidata, "michelle_bachelet", "2003-02", "2003-06", **{way: True}) == "new"


@pytest.mark.parametrize(
    ("end", "expected"), [("-0043-03-15", "confirmed"), ("-0043-03-13", "confirmed"), ("-0044", "handover")]
)
def test_a_julian_day_agrees_as_written_and_as_converted(wikidata, chile, end, expected):
    wikidata.holder("Julius Caesar", chile.office, ("-0048", f"-0043-03-15{JULIAN}"))
    assert wikidata.verdicts([("chile", "julius_caesar", "-0048", end)])["verdict"][0] == expected


@pytest.mark.parametrize(
    ("change", "stands", "stands_from_format_1"),
    [
        ({"confidence": 0.5, "last_year": 2009}, True, True),
        ({"held_until": "2009"}, False, True),
        ({"start_earliest": "2001"}, False, True),
        ({"end_latest": "2005"}, False, True),
        ({"ended": True}, False, True),
        ({"acting": True}, False, True),
        ({"end_earliest": "2009"}, False, False),
    ],
)
def test_a_verdict_lapses_when_what_it_judged_changes(wikidata, chile, change, stands, stands_from_format_1):
    found = seen(wikidata, "ricardo_lagos", "2001", "2005")
    terms = pd.concat([found.terms.assign(term="another"), found.terms.assign(**change)], ignore_index=True)
    format_1 = found.verdicts[[*JUDGED, "verdict", "verdict_note"]]
    for verdicts, expected in ((found.verdicts, stands), (format_1, stands_from_format_1)):
        given = annotate(terms, found.links, verdicts)["verdict"]
        assert list(given) == ["not_checked", "confirmed" if expected else "not_checked"]
