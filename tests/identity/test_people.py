import pandas as pd
import pytest

from tests.identity.resolving import ATTRIBUTES, from_file, labels, pairs, resolved, said
from tfwin_kb import identity
from tfwin_kb.identity import Judgement


@pytest.mark.parametrize(
    ("commoner", "rarer"),
    [
        ("woodrow_wilson", "thomas_woodrow_wilson"),
        ("Lech Kaczyński", "Lech Kaczynski"),
        ("Álvaro Uribe", "Álvaro Uribe Vélez"),
        ("hu_jintao_saturday", "hu_jintao"),
        ("Volodymyr Zelenskyy", "Vladimir Zelenskiy"),
        ("george_w._bush", "geoerge_w._bush"),
        ("anwar_el-sadat", "anwar_al-sadat"),
        ("Kim Dae-jung", "Kim Daejung"),
        ("Mohamed Morsi", "Muhammad Mursi"),
        ("Muammar Gaddafi", "Moammar Qadhafi"),
        ("Robert Weller", "Bob Weller"),
        ("Luiz Inácio Lula da Silva", "Lula da Silva"),
        ("Junichiro Koizumi", "Koizumi Junichiro"),
        ("ken_griffey_jr.", "ken_griffey_,_jr."),
    ],
)
def test_one_person_takes_the_commonest_spelling(commoner, rarer):
    assert set(labels(("X", commoner, 2000, 9), ("X", rarer, 2001, 2)).values()) == {commoner}


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("George W. Bush", "George H. W. Bush"),
        ("Abdullah Hussein II", "Abdullah Hussein III"),
        ("Néstor Kirchner", "Cristina Fernández de Kirchner"),
        ("Lech Kaczyński", "Jarosław Kaczyński"),
        ("Raúl Castro", "Fidel Castro"),
        ("Bill Clinton", "Mrs. Bill Clinton"),
        ("Kim Jong Il", "Kim Jong Un"),
        ("Daniel Ortega", "Daniela Ortega"),
        ("Hamad bin Khalifa Al Thani", "Tamim bin Hamad bin Khalifa Al Thani"),
        ("Raul Castro", "Castro"),
        ("?", "!"),
    ],
)
def test_relatives_stay_apart_even_in_the_same_years(one, other):
    assert labels(("X", one, 2000, 9), ("X", other, 2000, 2)) == {one: one, other: other}


def test_a_father_and_son_are_told_apart_by_their_years():
    assert len(set(labels(("X", "John Adams", 1798, 9), ("X", "John Quincy Adams", 1826, 2)).values())) == 2


def test_a_generation_is_dropped_within_a_term_but_not_across_a_handover():
    plain = said("Acme Chief Executive Tom Weller spoke.", 2008, 2009, 2011)
    within, after = (said("Acme Chief Executive Tom Weller III spoke.", year) for year in (2010, 2012))
    assert pairs(plain, within) == {("Acme", "Tom Weller")}
    assert pairs(plain, after) == {("Acme", "Tom Weller"), ("Acme", "Tom Weller III")}


def test_many_spellings_come_to_one():
    spellings = [
        "Yousaf Raza Gillani",
        "Syed Yousaf Raza Gillani",
        "Yusuf Raza Gilani",
        "Yousuf Gilani",
        "Raza Gilani",
    ]
    mentions = [("X", name, 2010, 9 - place) for place, name in enumerate(spellings)]
    assert set(labels(*mentions).values()) == {spellings[0]}


def test_a_short_form_that_fits_two_people_joins_neither():
    found = labels(
        ("X", "Ali Reza Khan", 2000, 9), ("X", "Ali Akbar Khan", 2000, 8), ("X", "Ali Khan", 2000, 2)
    )
    assert len(set(found.values())) == 3


def test_in_a_document_it_goes_to_the_one_who_holds_office_then():
    found = pairs(
        said("Chilean President Pablo R. Arenas spoke.", 2009, 2010),
        said("Former Chilean President Pablo T. R. Arenas spoke.", 2009, 2010),
        said("Chilean President Pablo Arenas spoke.", "2010-01-05"),
    )
    assert found == {("Chile", "Pablo R. Arenas"), ("Chile", "Pablo T. R. Arenas")}


def test_across_entities_only_the_same_words_are_one_name():
    found = labels(("X", "José Díaz", 2000, 9), ("Y", "Jose Diaz", 2000, 2), ("Z", "José Luis Díaz", 2000, 1))
    assert found == {"José Díaz": "José Díaz", "Jose Diaz": "José Díaz", "José Luis Díaz": "José Luis Díaz"}


def test_a_rare_name_has_one_label_at_every_entity():
    found = labels(
        ("X", "Bob Weller", 2000, 9), ("X", "Robert Weller", 2000, 2), ("Y", "Robert Weller", 2005, 1)
    )
    assert set(found.values()) == {"Bob Weller"}


def test_the_other_spellings_are_listed():
    found = resolved(
        said("Acme Chief Executive Robert Weller spoke.", 2008, 2010),
        said("Acme Group Chief Executive Bob Weller spoke.", 2009),
        said("Acme Chief Executive Weller spoke.", 2009),
    )
    assert found.spellings.to_numpy().tolist() == [
        ["ceo", "Acme", "Acme Group", ""],
        ["ceo", "Acme", "Bob Weller", "Robert Weller"],
    ]


def test_files_can_keep_their_names():
    mentions = ("X", "Robert Weller", 2000, 9), ("X", "Bob Weller", 2000, 2)
    assert len(set(labels(*mentions, join_given=False).values())) == 2


def test_people_overrule_it():
    mentions = ("X", "Robert Weller", 2000, 9), ("X", "Bob Weller", 2000, 3), ("X", "Tomas Quiroga", 2003, 1)
    judgements = [
        Judgement(False, "bob weller", "Robert Weller"),
        Judgement(True, "Tomás Quiroga", "Bob Weller"),
    ]
    expected = {"Robert Weller": "Robert Weller", "Bob Weller": "Bob Weller", "Tomas Quiroga": "Bob Weller"}
    assert labels(*mentions, judgements=judgements) == expected


def facts(*rows):
    return pd.DataFrame(rows, columns=["entity", "value", "start"]).assign(attribute="president")


def test_facts_take_the_labels_of_the_observations():
    given = from_file(("United States", "Walter Hargreave", 2005, 3))
    found = identity.resolve(given, ATTRIBUTES, facts(("USA", "Walter Hargreave Stone", "1999")))
    assert found.facts[["entity", "value"]].to_numpy().tolist() == [["United States", "Walter Hargreave"]]


def test_facts_of_different_terms_keep_their_names():
    given = facts(
        ("Chile", "Pablo Arenas", "1990"),
        ("Chile", "Pablo Arenas Soto", "1994"),
        ("chile", "Pablo Arrenas", "1990"),
    )
    found = identity.resolve(from_file(), ATTRIBUTES, given).facts
    assert found["value"].tolist() == ["Pablo Arrenas", "Pablo Arenas Soto", "Pablo Arrenas"]
    assert set(found["entity"]) == {"Chile"}
