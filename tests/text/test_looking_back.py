"""A sentence with an old date or an old title places only those whom it tells of then."""

import pytest

from tests.text.reading import raw, told

# So long that it is an article, and not a short item.
FILLER = " The harbour was quiet and the boats stayed in all day long." * 10


def read(sentence):
    """The context of the one title, and the years that the text gives it."""
    rows = raw(sentence + FILLER)
    return {row["context"] for row in rows}, [row["year"] for row in rows if row["signal"] == "tag"]


@pytest.mark.parametrize(
    "sentence",
    [
        "Half the mills shut in 1984, says Ana Ruiz, the president of Acme Corp.",
        "Ana Ruiz, the president of Acme Corp, who bought a farm last March, gave a party.",
    ],
)
def test_a_date_of_something_else_leaves_a_title_in_the_present(sentence):
    assert read(sentence)[0] == {""}


@pytest.mark.parametrize(
    ("sentence", "years"),
    [
        ("Talks failed in 1984, when Mexican President Ana Ruiz walked out.", [1984]),
        ("They met Mexican President Ana Ruiz in Lima, Peru, in 1984.", [1984]),
        ("In 1984, Peru and Chile snubbed Mexican President Ana Ruiz.", [1984]),
        ("Ana Ruiz, the president of Acme Corp, who opened her first shop in 1984, gave a party.", []),
        ("Ana Ruiz was president of Acme Corp before it was sold in 1984.", []),
    ],
)
def test_a_title_of_the_past_takes_only_the_date_of_its_own_clause(sentence, years):
    assert read(sentence) == ({"past"}, years)


def test_a_former_holder_of_two_offices_ends_neither_by_dying():
    assert "dies" not in told("Former Chairman of Acme Corp and President of Mexico Ana Ruiz dies.")


def test_the_next_line_of_a_chronology_keeps_its_date():
    lines = "Sales rose May 2, 1990 - Jane Porter became CEO of Acme Corp June 4, 1996 - The plant shut."
    assert "1996" not in told(lines)


@pytest.mark.parametrize(
    ("sentence", "context"),
    [
        ("Ana Ruiz has served as mayor of Lima and in the senate.", "past"),
        ("Since the flood, Ana Ruiz has served as mayor of Lima.", ""),
        ("Ana Ruiz has remained mayor of Lima.", ""),
    ],
)
def test_having_served_is_no_sighting_unless_it_goes_on(sentence, context):
    assert read(sentence)[0] == {context}


@pytest.mark.parametrize(("employer", "has_ended"), [("Borex Inc", False), ("Acme Corp", True)])
def test_an_end_at_another_body_is_not_that_of_the_title(employer, has_ended):
    assert (
        "removed" in told(f"Acme Corp CEO Jane Porter, who was fired by {employer} in 1995, spoke.")
    ) == has_ended


@pytest.mark.parametrize(
    ("lead", "has_begun"), [("Mexican President Eva Soto is ousted. ", False), ("", True)]
)
def test_a_deputy_who_is_sworn_in_after_a_fall_does_not_start_as_deputy(lead, has_begun):
    assert ("sworn_in" in told(f"{lead}Mexican Vice President Ana Ruiz is sworn in.")) == has_begun


def test_having_served_previously_is_over_whatever_else_lasts():
    assert read("Ana Ruiz, who has previously served as mayor of Lima, leaves for Chile.")[0] == {"past"}


def test_an_end_is_not_that_of_a_former_title_beside_the_present_one():
    found = told("Acme Corp chairman and former CEO Jane Porter retires.")
    assert (
        found
        == "Jane Porter, chair of Acme Corp, leaves 2001-03-01~1 | Jane Porter, chief executive of Acme Corp"
    )


def test_a_cause_before_a_semicolon_makes_nothing_after_it_recent():
    assert "takes_office" not in told(
        "Lima Mayor Tom Weller resigns following a raid; he had replaced Eva Soto."
    )


def test_a_caption_that_opens_an_article_dates_no_oath():
    assert "sworn_in" not in told("Ana Ruiz is sworn in as mayor of Lima." + FILLER)


def test_a_relatives_retirement_ends_nothing():
    assert "leaves" not in told("Danish King Harald Olsen praised his father, who had retired in 1998.")


def test_an_oath_does_not_date_the_end_of_one_who_left_before_it():
    found = told(
        "Ana Ruiz is sworn in as President of Mexico, succeeding Eva Soto, who retired in July 2000."
    )
    assert "sworn_in 2001-03-01" in found and "leaves 2001" not in found
