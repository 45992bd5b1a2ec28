import pytest

from tests.wikidata.reference import NO_VALUE, UNKNOWN
from tfwin_kb import Attribute

ACTING = "Q4676846"


def verdicts(wikidata, name, *spans):
    return list(wikidata.verdicts([("chile", name, *span) for span in spans])["verdict"])


def test_boundaries_agree_at_the_coarser_precision(wikidata, chile):
    expected = {
        ("2000", "2006"): "confirmed",
        ("2000-03", "2006-03-11"): "confirmed",
        ("2000", ""): "confirmed",
        ("", "2006"): "confirmed",
        ("2000", "2005"): "handover",
        ("2001", "2007"): "handover",
        ("2000-03-12", "2006"): "handover",
        ("2000", "2008"): "dates_differ",
        ("2003", "2003"): "dates_differ",
        ("2006", "2009"): "dates_differ",
        ("2011", "2013"): "contradicted",
        ("1980", "1985"): "new",
    }
    assert dict(zip(expected, verdicts(wikidata, "ricardo_lagos", *expected), strict=True)) == expected


def test_only_time_that_another_surely_held_contradicts(wikidata, chile):
    wikidata.holder("Eduardo Frei", chile.office, ("1994-03-11", "2000-03-11"))
    expected = {
        ("2006", "2010"): "new",
        ("2006-03-11", "2010-03-11"): "new",
        ("2006", "2006"): "new",
        ("2006-03-11", ""): "new",
        ("2006-02", "2010"): "contradicted",
        ("2006", "2011"): "contradicted",
        ("2003", "2003"): "contradicted",
        ("2003", ""): "contradicted",
        ("2000", "2000"): "contradicted",
    }
    assert dict(zip(expected, verdicts(wikidata, "michelle_bachelet", *expected), strict=True)) == expected


@pytest.mark.parametrize("route", ["P39", "P1308", "P35"])
def test_each_of_the_three_copies_is_evidence_at_any_rank_but_deprecated(wikidata, chile, route):
    subject, value = {
        "P39": (chile.bachelet, chile.office),
        "P1308": (chile.office, chile.bachelet),
        "P35": (chile.country, chile.bachelet),
    }[route]
    spans = [("2006", "2010"), ("2014", "2018"), ("1980", "1984")]
    for span, rank in zip(spans, ["Normal", "Preferred", "Deprecated"], strict=True):
        wikidata.state(subject, route, value, *span, rank)
    assert verdicts(wikidata, "michelle_bachelet", *spans, ("2006", "2018")) == [
        *("confirmed", "confirmed", "new", "dates_differ")
    ]


def test_split_mandates_make_one_term_and_each_is_a_term_too(wikidata, chile):
    wikidata.holder("Carlos Ibáñez", chile.office, ("1950-11-03", "1954-11-03"), ("1954-11-04", "1958-11-03"))
    wikidata.state(
        chile.country,
        "P35",
        wikidata.holder("Pedro Montt", chile.office, ("1900", "1904"), ("1904", "1908")),
        "1900",
        "1908",
    )
    assert verdicts(wikidata, "carlos_ibanez", ("1950", "1958"), ("1954", "1958")) == ["confirmed"] * 2
    theirs = wikidata.findings([("chile", "pedro_montt", "1900", "1908")]).wikidata_terms
    assert list(theirs["properties"][:2]) == ["P39 P35"] * 2 and set(theirs["disagreement"]) == {""}


@pytest.mark.parametrize("way", ["P5102", "P2868", "office"])
def test_an_acting_holder_confirms_but_does_not_contradict(wikidata, chile, way):
    deputy = wikidata.item("Emiliano Figueroa")
    if way == "office":
        acting = wikidata.item("Acting President of Chile", "Q4164871", P1001=chile.country)
        wikidata.state(deputy, "P39", acting, "2007", "2009")
    else:
        wikidata.state(deputy, "P39", chile.office, "2007", "2009", **{way: ACTING})
    terms = wikidata.verdicts(
        [("chile", "emiliano_figueroa", "2007", "2009"), ("chile", "michelle_bachelet", "2006", "2010")]
    )
    assert list(terms["verdict"]) == ["confirmed", "new"] and set(terms["office_qid"]) == {chile.office}
    assert "acting" in terms["verdict_note"][0]


@pytest.mark.parametrize(
    ("end", "rank", "own_ended_term", "open_successor", "ended_successor"),
    [
        ("", "Normal", "confirmed", "new", "new"),
        (UNKNOWN, "Normal", "confirmed", "new", "new"),
        ("2020s", "Normal", "confirmed", "new", "new"),
        ("", "Preferred", "confirmed", "new", "contradicted"),
        (NO_VALUE, "Normal", "dates_differ", "contradicted", "contradicted"),
    ],
)
def test_a_missing_end_does_not_prove_that_a_term_still_runs(
    wikidata, chile, end, rank, own_ended_term, open_successor, ended_successor
):
    wikidata.holder("Gabriel Boric", chile.office, ("2015", end, rank))
    assert verdicts(wikidata, "gabriel_boric", ("2015", "2019"), ("2015", "")) == [
        own_ended_term,
        "confirmed",
    ]
    assert verdicts(wikidata, "michelle_bachelet", ("2019", ""), ("2019", "2022")) == [
        open_successor,
        ended_successor,
    ]


def test_a_start_alone_contradicts_a_term_that_runs_across_it(wikidata, chile):
    wikidata.holder("Gabriel Boric", chile.office, ("2018", ""))
    assert verdicts(wikidata, "michelle_bachelet", ("2014", "2018"), ("2014", "2020")) == [
        "new",
        "contradicted",
    ]


def test_a_term_without_an_end_stops_at_a_successor_or_a_death(wikidata, chile):
    wikidata.holder("Patricio Aylwin", chile.office, ("1990", "", "Preferred"))
    wikidata.holder("Gabriel Boric", chile.office, ("2015", ""), P570=2017)
    kb = wikidata.check([("chile", "patricio_aylwin", "1990", "2008")])
    assert list(kb.terms["verdict"]) == ["dates_differ"]
    unended = kb.wikidata_terms.query("end == ''")
    assert list(unended["last_year"]) == [2000, 2017] and not unended["ongoing"].any()


def test_odd_rows_are_read_as_such_and_the_others_still_checked(wikidata, chile):
    wikidata.holder("Julius Caesar", chile.office, ("-0048", "-0043-03-15"))
    wikidata.holder("Manuel Blanco", chile.office, ("1826", UNKNOWN))
    wikidata.holder("Ramón Freire", chile.office, ("1830", "1827"))
    wikidata.state(chile.country, "P35", UNKNOWN, "2001", "2004")
    kb = wikidata.check([("chile", "ricardo_lagos", "2000", "2006")])
    assert list(kb.terms["verdict"]) == ["confirmed"]
    theirs = kb.wikidata_terms.set_index("value_label")
    assert list(theirs.loc["Julius Caesar", ["start", "end"]]) == ["-0048", "-0043-03-15"]
    assert list(theirs.loc["Manuel Blanco", ["end", "ongoing", "last_year"]]) == ["", False, 1830]
    assert "before it starts" in theirs.loc["Ramón Freire", "disagreement"]
    assert "Julius Caesar" in set(kb.summary().lacking["value_label"]) and len(theirs) == 5
    assert "Julius Caesar" not in str(kb.summary())  # which lists only our years


def test_where_copies_drift_either_confirms_and_the_drift_is_listed(wikidata, chile):
    wikidata.state(chile.country, "P35", chile.lagos, "1997", "2006")
    wikidata.holder("Joaquín Lavín", chile.office, ("2011", "2013"))
    assert verdicts(wikidata, "ricardo_lagos", ("1997", "2006"), ("2000", "2006")) == ["confirmed"] * 2
    listed = list(wikidata.check([("chile", "a_b", "2000", "2001")]).summary().disagreements["disagreement"])
    assert listed[0] == "P39 says 2000-03-11 to 2006-03-11, but P35 says 1997 to 2006"
    assert listed[1].startswith("overlaps the term of Sebastián Piñera") and len(listed) == 2


@pytest.mark.parametrize(
    ("attribute", "name", "entity_kind", "value_kind"),
    [
        ("ceo", "P169", "Q4830453", "Q5"),
        ("coach", "P286", "Q476028", "Q5"),
        ("capital", "P36", "Q6256", "Q515"),
        ("spouse", "P26", "Q5", "Q5"),
    ],
)
def test_other_attributes_are_checked_through_their_property(
    wikidata, attribute, name, entity_kind, value_kind
):
    entity, second = wikidata.item("Alba Longa", entity_kind), wikidata.item("Nova Roma", value_kind)
    wikidata.state(entity, name, wikidata.item("Vetus Urbs", value_kind), "1990", "2000")
    rows = [("vetus_urbs", "1990", "2000"), ("nova_roma", "1992", "1995"), ("nova_roma", "2000", "2010")]
    found = wikidata.findings([("alba_longa", *row) for row in rows], attribute)
    assert list(found.terms["verdict"]) == ["confirmed", "contradicted", "new"]
    assert found.commands()[0][:3] == [entity, name, second]


def test_a_marriage_may_be_stated_from_either_side(wikidata):
    wikidata.state(wikidata.item("Marie Curie"), "P26", wikidata.item("Pierre Curie"), "1895", "1906")
    assert (
        wikidata.verdicts([("pierre_curie", "marie_curie", "1895", "1906")], "spouse")["verdict"][0]
        == "confirmed"
    )


def test_team_mates_and_national_sides_do_not_compete_but_other_clubs_do(wikidata):
    club, other_club = wikidata.item("Sporting Alba", "Q476028"), wikidata.item("Real Nova", "Q476028")
    national_side = wikidata.item("Portugal national team", "Q6979593")
    player = wikidata.item("Rui Alves")
    wikidata.state(wikidata.item("Team Mate"), "P54", club, "2000", "2020")
    wikidata.state(player, "P54", national_side, "2004", "2012")
    wikidata.state(player, "P54", other_club, "2009", "2018")
    rows = [
        ("sporting_alba", "2003", "2009"),
        ("portugal_national_team", "2004", "2012"),
        ("sporting_alba", "2012", "2015"),
    ]
    terms = wikidata.verdicts([(team, "rui_alves", *span) for team, *span in rows], "player")
    assert list(terms["verdict"]) == ["new", "confirmed", "contradicted"]


@pytest.mark.parametrize(("invariants", "expected"), [([], "new"), (["one_value_ever"], "contradicted")])
def test_only_an_invariant_makes_terms_compete(wikidata, chile, invariants, expected):
    declared = {
        "name": "president",
        "entity": "COUNTRY",
        "value": "PERSON",
        "seeds": ["$COUNTRY chief $PERSON"],
    }
    attribute = Attribute.from_dict(declared | {"invariants": invariants})
    spans = [("2001", "2004"), ("2007", "2008")]
    terms = wikidata.verdicts([("chile", "michelle_bachelet", *span) for span in spans], attribute)
    assert list(terms["verdict"]) == [expected] * 2


def test_a_term_without_time_is_about_the_holder_alone(wikidata, chile):
    found = wikidata.findings([("chile", name, "", "") for name in ("ricardo_lagos", "michelle_bachelet")])
    assert list(found.terms["verdict"]) == ["undated", "new"]
    assert found.commands() == [[chile.bachelet, "P39", chile.office]]


def test_no_terms_are_no_error(wikidata, chile):
    found = wikidata.findings([])
    assert found.terms.empty and found.links.empty and found.commands() == []
