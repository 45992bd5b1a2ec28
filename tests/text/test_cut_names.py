import pytest

from tests.text.reading import pairs, told


@pytest.mark.parametrize(
    "sentence",
    [
        "They met K/M Homes CEO Tom Weller.",
        "They met Ex-Po Bank President Tom Weller.",
        "They met Orlan Co of Peru Ltd President Tom Weller.",
        "They met Orlan, Brisk & Partners CEO Tom Weller.",
        "They met 9-Lives Inc CEO Tom Weller.",
        "They met Nerds on Wheels CEO Tom Weller.",
        "Tom Weller, chief executive of K-9 Kennels Inc, spoke.",
        "Tom Weller, president of Orlan, Brisk & Dorn Partners, spoke.",
        "Tom Weller, president of the Business Council on Africa, spoke.",
        "Tom Weller, president of the National Association of Software and Services Companies, spoke.",
        "Tom Weller, president of Acme Corp in Peru, spoke.",
        "Tom Weller, leader of the Free Democrats in parliament, spoke.",
        "Peru's deputy central bank governor Tom Weller spoke.",
    ],
)
def test_part_of_a_name_or_a_branch_gives_no_statement(sentence):
    assert told(sentence) == ""


def test_a_town_with_a_countrys_name_makes_no_branch():
    found = told("Tom Weller, president of Acme Corp in Peru, Indiana, spoke.")
    assert found == "Tom Weller, president of Acme Corp"


def test_a_name_keeps_a_word_that_could_be_a_titles():
    assert told("They met Bright Star Chairman Tom Weller.") == "Tom Weller, chair of Bright Star"
    assert told("First Orlan Corp CEO Tom Weller spoke.") == "Tom Weller, chief executive of First Orlan Corp"
    found = told("They met Institute of Maritime Finance chief Tom Weller.")
    assert found == "Tom Weller, chief of Institute of Maritime Finance"


def test_a_name_keeps_both_its_nationalities():
    found = told("Tom Weller, chairman of Danish American Foods, spoke.")
    assert found == "Tom Weller, chair of Danish American Foods"


def test_two_seats_give_no_headquarters():
    assert pairs("Acme Corp, based in Lima, grew.", attribute="headquarters")
    assert not pairs("Acme Corp, based in Lima and Quito, grew.", attribute="headquarters")


def test_two_owners_give_no_parent():
    assert not pairs("Borex Inc, a unit of Acme Corp and Orlan Ltd, grew.", attribute="parent_company")


def test_a_nationality_is_no_subsidiary():
    found = pairs("They sued the Franco-German parent company Acme Corp.", attribute="parent_company")
    assert not found


def test_a_former_parent_is_of_the_past():
    assert told("They sued Borex Inc parent Acme Corp.", "parent_company") == "Acme Corp, parent of Borex Inc"
    assert told("They sued former Borex Inc parent Acme Corp.", "parent_company").endswith("(past)")
