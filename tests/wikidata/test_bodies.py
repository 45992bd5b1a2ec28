"""Companies, agencies, teams and states, whose offices Wikidata records in ways of their own."""

from dataclasses import replace

import pytest

from tests.support import facts
from tfwin_kb import Attribute, tables
from tfwin_kb.wikidata.tables import LINKS
from tfwin_kb.wikidata.validation import validate

COMPANY, POSITION, CHIEF_EXECUTIVE = "Q4830453", "Q4164871", "Q484876"


def office(title, entity_type, **declared):
    """An attribute as discovery makes one: a title and nothing else."""
    declared = {"name": title.replace(" ", "_"), "entity": entity_type, "value": "PERSON", **declared}
    return Attribute.from_dict({"titles": [title], "invariants": ["one_value_at_a_time"], **declared})


@pytest.mark.parametrize("way", ["P108", "P2389", "employer"])
def test_a_chief_executive_is_read_from_the_persons_side(wikidata, way):
    company = wikidata.item("Acme Corporation", COMPANY, aliases=["Acme"])
    treasurer = wikidata.item("treasurer", POSITION)
    for name, position in (("Jane Porter", CHIEF_EXECUTIVE), ("Tom Weller", treasurer)):
        if way == "employer":
            wikidata.state(wikidata.item(name), "P108", company, "2005", "2012", P39=position)
        else:
            wikidata.state(wikidata.item(name), "P39", position, "2005", "2012", **{way: company})
    wikidata.state(wikidata.item("Ann Other"), "P39", CHIEF_EXECUTIVE, "2005", "2012", P108="Q77")
    found = wikidata.findings(
        [("Acme Corp", name, "2005", "2012") for name in ("Jane Porter", "Tom Weller")], "ceo"
    )
    assert list(found.terms["verdict"]) == ["confirmed", "contradicted"]
    assert list(found.wikidata_terms["value_label"]) == ["Jane Porter"]


@pytest.mark.parametrize(("name", "linked"), [("Borex", True), ("Borex Motor Finance Europe", False)])
def test_a_company_is_found_through_its_chief_executive_but_a_division_is_not_its_parent(
    wikidata, name, linked
):
    company = wikidata.item("Borex Motor Company", COMPANY)
    wikidata.state(company, "P169", wikidata.item("Jane Porter"), "2005", "2012")
    terms = wikidata.verdicts([(name, "Jane Porter", "2005", "2012")], "ceo")
    assert terms["entity_qid"][0] == (company if linked else "")


@pytest.mark.parametrize(
    ("capacity", "with_head_coach", "expected", "rival"),
    [
        (None, False, "confirmed", "new"),
        (None, True, "contradicted", "contradicted"),
        ("assistant coach", False, "unlinked", "new"),
        ("head coach", False, "confirmed", "contradicted"),
    ],
)
def test_a_coach_of_the_team_may_be_an_assistant(wikidata, capacity, with_head_coach, expected, rival):
    team = wikidata.item("Sporting Alba", "Q476028")
    qualifiers = {"P2868": wikidata.item(capacity, POSITION)} if capacity else {}
    wikidata.state(wikidata.item("Rui Alves Costa"), "P6087", team, "2005", "2008", **qualifiers)
    wikidata.item("Ana Lima")
    if with_head_coach:
        wikidata.state(team, "P286", wikidata.item("Paulo Reis"), "2000", "2010")
    terms = wikidata.verdicts(
        [("Sporting Alba", name, "2005", "2008") for name in ("Rui Alves", "Ana Lima")], "coach"
    )
    assert list(terms["verdict"]) == [expected, rival]


@pytest.mark.parametrize(
    "qualifier", [{"P3831": "Q4676846"}, {"P1480": "Q4676846"}, {"P2868": "interim chief executive officer"}]
)
def test_other_ways_to_say_acting(wikidata, qualifier):
    company = wikidata.item("Acme", COMPANY)
    qualifier = {
        name: each if each[0] == "Q" else wikidata.item(each, None) for name, each in qualifier.items()
    }
    wikidata.state(company, "P169", wikidata.item("Tom Weller"), "2005", "2008", **qualifier)
    wikidata.item("Jane Porter")
    terms = wikidata.verdicts(
        [("Acme", name, "2005", "2008") for name in ("Tom Weller", "Jane Porter")], "ceo"
    )
    assert list(terms["verdict"]) == ["confirmed", "new"] and "acting" in terms["verdict_note"][0]


@pytest.mark.parametrize(
    ("label", "tie"),
    [
        ("Director of the Federal Bureau of Investigation", None),
        ("FBI Director", "P2389"),
        ("director", "P2388"),
    ],
)
def test_an_agencys_office_is_linked(wikidata, label, tie):
    country = wikidata.item("United States", "Q6256")
    agency = wikidata.item("Federal Bureau of Investigation", "Q43229", aliases=["FBI"])
    post = wikidata.item(label, POSITION, P1001=country, **({tie: agency} if tie == "P2389" else {}))
    wikidata.add(agency, **({tie: post} if tie == "P2388" else {}))
    wikidata.item("Deputy Director of the FBI", POSITION, P2389=agency)
    wikidata.holder("Robert S. Mueller", post, ("2001-09-04", "2013-09-04"))
    terms = wikidata.verdicts([("FBI", "Bob Mueller", "2001", "2013")], office("director", "ORGANIZATION"))
    assert (terms["office_qid"][0], terms["verdict"][0]) == (post, "confirmed")


def test_a_companys_office_without_an_item_is_compared_but_gives_no_edit(wikidata):
    company, position = wikidata.item("Acme", COMPANY), wikidata.item("chief operating officer", POSITION)
    wikidata.state(wikidata.item("Jane Porter"), "P39", position, "2005", "2012", P108=company)
    wikidata.item("Tom Weller")
    rows = [("Acme", "Jane Porter", "2005", "2012"), ("Acme", "Tom Weller", "2013", "2015")]
    found = wikidata.findings(rows, office("chief operating officer", "ORGANIZATION"))
    assert list(found.terms["verdict"]) == ["confirmed", "new"]
    assert set(found.terms["office_qid"]) == {""} and found.commands() == []


@pytest.mark.parametrize(
    "label",
    ["Attorney General of Georgia", "Attorney General of the State of Georgia", "Georgia Attorney General"],
)
def test_a_states_office_is_not_the_countrys(wikidata, label):
    kind, posts = wikidata.item("attorney general", POSITION), []
    for place_kind, name in (("Q35657", "Sam Olens"), ("Q6256", "Irakli Shotadze")):
        posts.append(wikidata.item(label, POSITION, P1001=wikidata.item("Georgia", place_kind), P279=kind))
        wikidata.holder(name, posts[-1], ("2011", "2016"))
    terms = wikidata.verdicts(
        [("Georgia", "Samuel Olens", "2011", "2016")], office("attorney general", "STATE")
    )
    assert (terms["office_qid"][0], terms["verdict"][0]) == (posts[0], "confirmed")


def test_a_discovered_office_is_found_in_another_wording_and_spelling(wikidata):
    country = wikidata.item("United States", "Q6256")
    post = wikidata.item("United States Secretary of Labor", POSITION, P1001=country)
    wikidata.holder("Thomas Perez", post, ("2013", "2017"))
    terms = wikidata.verdicts(
        [("USA", "Thomas Perez", "2013", "2017")], office("labour secretary", "COUNTRY")
    )
    assert (terms["office_qid"][0], terms["verdict"][0]) == (post, "confirmed")


def test_hundreds_of_attributes_share_few_requests(wikidata):
    places = {"COUNTRY": "Q6256", "STATE": "Q35657", "ORGANIZATION": COMPANY}
    places = {kind: wikidata.item(f"Alba {kind.title()}", qid) for kind, qid in places.items()}
    attributes, rows = [], []
    for number in range(300):
        kind, title = list(places)[number % 3], f"zone{number} commissioner"
        attributes.append(replace(office(title, kind), invariants=[(), ("one_value_at_a_time",)][number % 2]))
        post = wikidata.item(f"{title.title()} of Alba {kind.title()}", POSITION, P1001=places[kind])
        wikidata.holder(f"Ann Lee{number}", post, ("2001", "2005"))
        rows.append((f"Alba {kind.title()}", f"Ann Lee{number}", "2001", "2005"))
    names = [each.name for each in attributes]
    statements = tables.conform(facts(rows).assign(attribute=names, term=names), tables.STATEMENTS)
    found = validate(
        statements, attributes, tables.empty(LINKS), str(wikidata.write()), wikidata.folder, False
    )
    assert set(found.verdicts["verdict"]) == {"confirmed"} and found.run["requests"] <= 25
