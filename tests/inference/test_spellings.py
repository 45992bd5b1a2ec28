import pytest

from tests.inference.planted import SEED, observations_of
from tfwin_kb.inference import pose
from tfwin_kb.inference.spellings import merge_spellings
from tfwin_kb.mapping import Attribute
from tfwin_kb.settings import Settings


def holders(*mentions):
    """The holder of each spelling, given rows of entity, value, year and count."""
    rows = [(SEED, entity, value, "post", year, count) for entity, value, year, count in mentions]
    observations = pose(observations_of(rows), Attribute.load("president"), Settings()).observations
    merged = observations["value"].cat.categories[merge_spellings(observations)]
    return dict(zip(observations["value"], merged, strict=True))


@pytest.mark.parametrize(
    ("commoner", "rarer"),
    [
        ("woodrow_t._wilson", "thomas_woodrow_wilson"),
        ("Lech Kaczyński", "Lech Kaczynski"),
        ("Álvaro Uribe", "Álvaro Uribe Vélez"),
        ("hu_jintao_saturday", "hu_jintao"),
        ("Sergey Lavrov", "Sergei Lavrov"),
        ("george_w._bush", "geoerge_w._bush"),
        ("anwar_el-sadat", "anwar_al-sadat"),
        ("Kim Dae-jung", "Kim Daejung"),
        ("Mohamed Morsi", "Mohammed Mursi"),
        ("ken_griffey_jr.", "ken_griffey_,_jr."),
    ],
)
def test_one_person_takes_the_commonest_spelling(commoner, rarer):
    assert set(holders(("X", commoner, 2000, 9), ("X", rarer, 2001, 2)).values()) == {commoner}


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("George W. Bush", "George H. W. Bush"),
        ("Ken Griffey", "Ken Griffey Jr."),
        ("Abdullah Hussein II", "Abdullah Hussein III"),
        ("Néstor Kirchner", "Cristina Fernández de Kirchner"),
        ("Bill Clinton", "Mrs. Bill Clinton"),
        ("Kim Jong Il", "Kim Jong Un"),
        ("Daniel Ortega", "Daniela Ortega"),
        ("Hamad bin Khalifa Al Thani", "Tamim bin Hamad bin Khalifa Al Thani"),
        ("Raul Castro", "Castro"),
        ("?", "!"),
    ],
)
def test_relatives_stay_apart_even_in_the_same_years(one, other):
    assert holders(("X", one, 2000, 9), ("X", other, 2000, 2)) == {one: one, other: other}


def test_a_father_and_son_are_told_apart_by_their_years():
    assert len(set(holders(("X", "John Adams", 1798, 9), ("X", "John Quincy Adams", 1826, 2)).values())) == 2


def test_a_short_form_that_fits_two_people_joins_neither():
    merged = holders(
        ("X", "Ali Reza Khan", 2000, 9), ("X", "Ali Akbar Khan", 2000, 8), ("X", "Ali Khan", 2000, 2)
    )
    assert len(set(merged.values())) == 3


def test_across_entities_only_the_same_words_are_one_name():
    merged = holders(
        ("X", "José Díaz", 2000, 9), ("Y", "Jose Diaz", 2000, 2), ("Z", "José Luis Díaz", 2000, 1)
    )
    assert merged == {"José Díaz": "José Díaz", "Jose Diaz": "José Díaz", "José Luis Díaz": "José Luis Díaz"}
