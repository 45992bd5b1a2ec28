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
        "They met League of Dockers in Peru president Tom Weller.",
        "Tom Weller, director of the Center for the Study of the Peruvian Electorate, spoke.",
        "They met Friends of Peru President Tom Weller.",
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


@pytest.mark.parametrize(
    "name", ["Park In-su", "Hamad Said al-Rashdi", "Said Ahmed al-Rashdi", "Hamad bin Sultan al-Rashdi"]
)
def test_a_person_keeps_a_name_that_is_also_a_word(name):
    assert told(f"Peru's Oil Minister {name} spoke.") == f"{name}, oil minister of Peru"


@pytest.mark.parametrize(
    ("sentence", "found"),
    [
        ("Tom's Place Inc said chairman Ana Ruiz sold shares.", "chair of Tom's Place Inc"),
        ("Tom Weller's Acme Corp said chairman Ana Ruiz sold shares.", "chair of Acme Corp"),
        ("Ana Ruiz is Orlan's next CEO.", "chief executive of Orlan"),
        ("They met Orlan Association National President Ana Ruiz.", "president of Orlan Association"),
        ("They met Orlan National President Ana Ruiz.", "president of Orlan National"),
        ("Ana Ruiz, chair of Orlan Systems in Pacific Heights, spoke.", "chair of Orlan Systems"),
    ],
)
def test_where_a_bodys_name_begins_and_ends(sentence, found):
    assert told(sentence) == f"Ana Ruiz, {found}"


def test_the_town_of_a_visit_does_not_give_a_title_its_country():
    assert (
        told("Foreign Minister Ana Ruiz cancels a trip to Lima, Peru.") == "Ana Ruiz, foreign minister of ?"
    )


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


def test_the_second_half_of_a_panel_is_no_panel():
    text = (
        "They met Senate Homeland Security Committee Chairman Ana Ruiz, and Senate Homeland Security and "
        "Governmental Affairs Committee Chairman Tom Weller. Homeland Security is big."
    )
    assert "Tom Weller" not in told(text)
