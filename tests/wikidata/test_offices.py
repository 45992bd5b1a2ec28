import pytest

from tfwin_kb import Attribute
from tfwin_kb.wikidata.items import Item
from tfwin_kb.wikidata.offices import OfficeFit, Titles

FINANCE_MINISTER = Attribute.from_dict(
    {
        "name": "finance_minister",
        "entity": "COUNTRY",
        "value": "PERSON",
        "seeds": ["$COUNTRY finance minister $PERSON"],
        "wording": {"nouns": ["finance minister"]},
    }
)


@pytest.mark.parametrize(
    ("attribute", "label", "expected"),
    [
        ("president", "president of France", OfficeFit.TITLE),
        ("president", "President of the French Republic", OfficeFit.TITLE),
        ("president", "Acting President of France", OfficeFit.ACTING),
        ("president", "Vice President of France", OfficeFit.NONE),
        ("president", "President of the Senate of France", OfficeFit.NONE),
        ("president", "President and Chief Executive", OfficeFit.NONE),
        ("president", "King of France", OfficeFit.NONE),
        ("prime_minister", "Deputy Prime Minister of France", OfficeFit.NONE),
        ("prime_minister", "Chancellor of France", OfficeFit.NONE),
        ("foreign_minister", "Minister for Foreign Affairs", OfficeFit.TITLE),
        ("foreign_minister", "French Foreign Affairs Minister", OfficeFit.TITLE),
        ("foreign_minister", "Minister of Europe and Foreign Affairs", OfficeFit.WIDER),
        ("foreign_minister", "Minister of Foreign Affairs, Trade and Cooperation", OfficeFit.WIDER),
        ("foreign_minister", "Minister of Foreign Trade", OfficeFit.NONE),
        ("foreign_minister", "Minister of Industry and Foreign Trade", OfficeFit.NONE),
        ("foreign_minister", "Minister of State for Foreign and European Affairs", OfficeFit.NONE),
        ("foreign_minister", "Shadow Minister for Foreign Affairs", OfficeFit.NONE),
    ],
)
def test_how_a_label_fits(attribute, label, expected):
    titles = Titles(Attribute.load(attribute), Item("Q1", ["France"]))
    assert titles.fit(Item("Q2", [label], facts={"P1001": {"Q1"}}), of_kind=False) == expected
    assert titles.fit(Item("Q2", [label], facts={"P1001": {"Q3"}}), of_kind=False) == OfficeFit.NONE


@pytest.mark.parametrize(
    ("label", "holder"),
    [
        ("Minister of Finance", "Andrés Velasco Brañes"),
        ("minister of finance of Chile", "Andrés Velasco Brañes"),
        ("Finance Minister of Chile", "Andrés Velasco Brañes"),
        ("Minister of Economy and Finance", "Andres Velasco"),
    ],
)
def test_a_users_own_office_is_linked_by_its_label_or_through_its_holders(wikidata, chile, label, holder):
    wikidata.item(label, "Q4164871", P1001=wikidata.item("Peru", "Q6256"))
    wikidata.item("Ministry of Finance", "Q192350", P1001=chile.country)
    office = wikidata.item(label, "Q4164871", P1001=chile.country)
    wikidata.holder(holder, office, ("2006", "2010"))
    terms = wikidata.verdicts([("chile", "andres_velasco", "2006", "2010")], FINANCE_MINISTER)
    assert (terms["office_qid"][0], terms["verdict"][0]) == (office, "confirmed")


def test_an_office_with_a_title_of_its_own_is_linked_by_its_kind(wikidata):
    country, kind = wikidata.item("United Kingdom", "Q6256"), wikidata.item("finance minister", "Q4164871")
    office = wikidata.item("Chancellor of the Exchequer", "Q4164871", P1001=country, P279=kind)
    wikidata.item("Shadow Chancellor of the Exchequer", "Q4164871", P1001=country, P279=kind)
    assert (
        wikidata.verdicts([("britain", "a_b", "1997", "2007")], FINANCE_MINISTER)["office_qid"][0] == office
    )


def test_a_chancellor_is_a_prime_minister_and_no_president(wikidata):
    country, _ = wikidata.republic("Germany")
    office = wikidata.item(
        "Federal Chancellor of Germany", "Q4164871", aliases=["President of Germany"], P1001=country
    )
    wikidata.add(country, P1313=office)
    wikidata.state(country, "P6", wikidata.item("Helmut Kohl"), "1982", "1998")
    rows = [("germany", "helmut_kohl", "1982", "1998")]
    assert wikidata.verdicts(rows, "prime_minister")["verdict"][0] == "confirmed"
    assert wikidata.verdicts(rows, "president")["verdict"][0] == "new"


def test_a_president_who_is_head_of_government_is_read_from_p6(wikidata):
    country, _ = wikidata.republic("Iran", "Supreme Leader")
    wikidata.add(country, P1313=wikidata.item("President of Iran", "Q4164871"))
    wikidata.state(country, "P35", wikidata.item("Ali Khamenei"), "1989", "2020")
    wikidata.state(country, "P6", wikidata.item("Mohammad Khatami"), "1997", "2005")
    terms = wikidata.verdicts(
        [("iran", "mohammad_khatami", "1997", "2005"), ("iran", "ali_khamenei", "2006", "2020")]
    )
    assert list(terms["verdict"]) == ["confirmed", "new"]


def test_a_monarchy_has_no_president(wikidata):
    country, _ = wikidata.republic("Spain", "King")
    wikidata.state(country, "P35", wikidata.item("Juan Carlos"), "1975", "2014")
    terms = wikidata.verdicts([("spain", "juan_carlos", "1975", "2014")])
    assert (terms["verdict"][0], terms["verdict_note"][0]) == (
        "unlinked",
        "the office is not linked: Spain has no such office",
    )


@pytest.mark.parametrize("sign", ["numeral", "position", "qualifier", "title", "inception", "second office"])
def test_a_former_monarch_is_no_evidence_about_a_president(wikidata, sign):
    country, office = wikidata.republic("Nepal")
    throne = wikidata.item("King of Nepal", "Q116")
    name = "Gyanendra II" if sign == "numeral" else "Gyanendra Shah"
    king = wikidata.item(name, **({"P97": throne} if sign == "title" else {}))
    wikidata.state(country, "P35", king, "2001", "2007", **({"P39": throne} if sign == "qualifier" else {}))
    if sign == "position":
        wikidata.state(king, "P39", throne)
    wikidata.add(office, P571=2008 if sign == "inception" else 1990)
    wikidata.add(country, P1906=throne if sign == "second office" else office)
    wikidata.item("Ram Yadav")
    found = wikidata.findings([("nepal", name, "2001", "2007"), ("nepal", "ram_yadav", "2002", "2005")])
    assert set(found.terms["verdict"]) == {"unlinked" if sign == "inception" else "new"}
    assert found.wikidata_terms.empty and king not in [line[0] for line in found.commands()]


def test_the_office_of_a_realm_counts_for_the_country_of_its_name(wikidata):
    country, realm = wikidata.item("Denmark", "Q6256"), wikidata.item("Kingdom of Denmark", "Q3624078")
    office = wikidata.item("Prime Minister of Denmark", "Q4164871", P1001=realm)
    terms = wikidata.verdicts([("denmark", "a_b", "2001", "2009")], "prime_minister")
    assert (terms["entity_qid"][0], terms["office_qid"][0]) == (country, office)


@pytest.mark.parametrize(
    ("label", "held", "expected"),
    [
        (None, None, "confirmed"),
        ("Chief Minister", None, "new"),
        ("Chief Minister", "ours", "confirmed"),
        (None, "other", "new"),
    ],
)
def test_a_second_office_hides_a_head_of_government_only_if_it_may_be_theirs(wikidata, label, held, expected):
    country, other = wikidata.item("France", "Q6256"), wikidata.item(label, None) if label else "Q77"
    office = wikidata.item("Prime Minister of France", "Q4164871", P1001=country)
    for each in (office, other):
        wikidata.add(country, P1313=each)
    person = wikidata.item("Gabriel Attal")
    wikidata.state(country, "P6", person, "2024-01-09", "2024-09-05")
    if held:
        wikidata.state(person, "P39", office if held == "ours" else other)
    terms = wikidata.verdicts([("france", "gabriel_attal", "2024-01", "2024-09")], "prime_minister")
    assert terms["verdict"][0] == expected


def test_an_abolished_throne_does_not_hide_later_heads_of_state(wikidata):
    country, _ = wikidata.republic("Nepal")
    wikidata.add(country, P1906=wikidata.item("King of Nepal", "Q116", P576=2008))
    wikidata.state(country, "P35", wikidata.item("Bidya Bhandari"), "2015", "2023")
    assert wikidata.verdicts([("nepal", "bidya_bhandari", "2015", "2023")])["verdict"][0] == "confirmed"
