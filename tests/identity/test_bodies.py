import pytest

from tests.identity.resolving import pairs, said
from tfwin_kb.identity import Judgement


def led(company, person="Jane Porter", *years, title="Chief Executive"):
    return said(f"{company} {title} {person} spoke.", *years)


@pytest.mark.parametrize(
    ("commoner", "rarer", "label"),
    [
        ("Acme", "Acme AG", "Acme"),
        ("Acme Corp", "Acme Group", "Acme"),
        ("eShop", "EShop", "eShop"),
        ("Borexgroup", "Borex", "Borexgroup"),
        ("Orion", "Orion Systems", "Orion Systems"),
        ("NOB", "National Orion Bank", "National Orion Bank"),
        ("Bank of Orion", "BofO", "Bank of Orion"),
    ],
)
def test_one_company_has_its_usual_full_name(commoner, rarer, label):
    found = pairs(led(commoner, "Jane Porter", 2009, 2010, 2011), led(rarer, "Jane Porter", 2010, 2011))
    assert found == {(label, "Jane Porter")}


def test_a_division_is_not_its_parent_even_if_its_head_moves_up():
    found = pairs(
        led("Acme", "Jane Porter", 2007, 2008, 2009, 2010),
        led("Acme Capital", "Tom Weller", 2007, 2008, 2009),
        led("Acme", "Tom Weller", 2011, 2012),
    )
    assert found == {("Acme", "Jane Porter"), ("Acme Capital", "Tom Weller"), ("Acme", "Tom Weller")}


def test_two_companies_may_share_one_head():
    found = pairs(
        *(
            led(name, "Jane Porter", *years)
            for name, years in {
                "Acme": (2009, 2010, 2011),
                "Borex": (2009, 2011),
                "Acme-Borex": (2010,),
            }.items()
        )
    )
    assert {("Acme", "Jane Porter"), ("Borex", "Jane Porter")} <= found


def test_a_new_name_shows_in_the_same_officers():
    officers = {"Chief Executive": "Jane Porter", "Chief Financial Officer": "Tom Weller"}
    named = {"Acme": (2008, 2009, 2010), "Zenith": (2011,)}
    found = pairs(
        *(
            led(name, person, *years, title=title)
            for name, years in named.items()
            for title, person in officers.items()
        )
    )
    assert {entity for entity, _ in found} == {"Acme"}


def test_a_short_name_of_two_companies_goes_by_the_person():
    found = pairs(
        led("Orion Bank", "Jane Porter", 2009, 2010, 2010, 2011),
        led("Orion Telekom", "Tom Weller", 2009, 2010, 2011),
        led("Orion", "Jane Porter", "2010-01-05"),
        led("Orion", "Tom Weller", "2010-01-06"),
    )
    assert found == {("Orion Bank", "Jane Porter"), ("Orion Telekom", "Tom Weller")}


def test_a_rare_post_in_the_midst_of_a_common_one_is_a_misreading():
    usual = led("Acme", "Jane Porter", *[2010] * 9)
    assert pairs(usual, led("Borex", "Jane Porter", "2010-06-01")) == {("Acme", "Jane Porter")}
    assert ("Borex", "Jane Porter") in pairs(usual, led("Borex", "Jane Porter", "2010-12-20"))


def test_people_overrule_it():
    found = pairs(
        led("Acme", "Jane Porter", 2009, 2010),
        led("Acme Group", "Jane Porter", 2010),
        led("Borex", "Tom Weller", 2009, 2010),
        led("Zenith", "Thomas Weller", 2011),
        judgements=[Judgement(False, "Acme Group", "Acme"), Judgement(True, "Zenith", "Borex")],
    )
    assert found == {("Acme", "Jane Porter"), ("Acme Group", "Jane Porter"), ("Borex", "Tom Weller")}


def test_namesakes_are_told_apart_by_the_full_names_in_their_documents():
    found = pairs(
        said("Orion Airlines Inc fell. Orion CEO Jane Porter spoke.", 2009, 2010, 2011),
        said("Orion AG rose. Orion CEO Tom Weller spoke.", 2009, 2010),
    )
    assert found == {("Orion Airlines", "Jane Porter"), ("Orion", "Tom Weller")}


def test_a_division_that_shares_its_parents_analysts_does_not_lend_it_its_name():
    analysts = [
        said(f"Ann Lee, an analyst at {name}, spoke.", *range(2005, 2012))
        for name in ("Acme", "Acme Capital")
    ]
    found = pairs(
        *analysts, led("Acme Plc", "Jane Porter", 2009, 2010), led("Acme Capital", "Tom Weller", 2010)
    )
    assert found == {("Acme", "Jane Porter"), ("Acme Capital", "Tom Weller")}


def test_a_parents_ticker_does_not_make_its_division_the_same():
    found = pairs(
        led("Zenith (ZEN.PA)", "Jane Porter", 2007, 2008, 2009),
        led("Zenith (ZEN.PA)", "Tom Weller", *[2010] * 8),
        led("Borex (ZEN.PA)", "Tom Weller", 2007, 2008, *[2009] * 6),
    )
    assert ("Borex", "Jane Porter") not in found and ("Borex", "Tom Weller") in found


def test_an_acronym_is_written_out_only_beside_the_people_of_that_body():
    found = pairs(
        led("National Orion Bank", "Jane Porter", 2009, 2010, 2011),
        led("NOB", "Jane Porter", 2009, 2010),
        led("NOB", "Tom Weller", 2010, title="President"),
    )
    assert found == {("National Orion Bank", "Jane Porter"), ("NOB", "Tom Weller")}


def test_an_acronym_is_not_written_out_as_two_bodies():
    both = "The Orlan Metal Workers (OMW) and General Widgets Co met. OMW President Tom Weller spoke."
    assert pairs(said(both, 2010)) == {("Orlan Metal Workers", "Tom Weller")}


def test_a_company_is_renamed_if_its_head_and_its_former_head_go_by_both_names():
    before = said("Orlan Corp CEO Tom Weller spoke.", 2008) + said(
        "Orlan Corp CEO Jane Porter spoke.", 2011, 2011
    )
    after = said("Brisk Inc CEO Jane Porter met former Brisk Inc CEO Tom Weller.", 2012)
    assert {entity for entity, _ in pairs(before, after)} == {"Orlan"}


def test_a_listed_acronym_is_not_written_out_as_a_writer_mistakes_it():
    usual = said("NSA Chief Executive Tom Weller spoke.", 2010, 2010, 2010)
    mistaken = said("National Safety Administration Chief Executive Tom Weller spoke.", 2010)
    assert pairs(usual, mistaken) == {("NSA", "Tom Weller")}
