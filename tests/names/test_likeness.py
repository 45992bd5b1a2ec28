import pytest
from hypothesis import given, seed
from hypothesis import strategies as st

from tfwin_kb.names import BODIES, PEOPLE, PLACES, Likeness, likeness, without_legal_form

EXACT, STRONG, WEAK, NONE = Likeness.EXACT, Likeness.STRONG, Likeness.WEAK, Likeness.NONE


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("hu_jintao_saturday", "Hu Jintao", EXACT),
        ("kim_daejung", "Kim Dae-jung", EXACT),
        ("gen._pervez_musharraf", "Pervez Musharraf", EXACT),
        ("geoerge_w._bush", "George W. Bush", STRONG),
        ("william_jefferson_clinton", "Bill Clinton", STRONG),
        ("george_h._bush", "George H. W. Bush", STRONG),
        ("viktor_iouchtchenko", "Viktor Yushchenko", STRONG),
        ("anwar_el-sadat", "Anwar Sadat", STRONG),
        ("vicente_fox", "Vicente Fox Quesada", STRONG),
        ("george_w._bush", "George H. W. Bush", WEAK),
        ("thomas_woodrow_wilson", "Woodrow Wilson", WEAK),
        ("orban_viktor", "Viktor Orbán", WEAK),
        ("f._mitterrand", "François Mitterrand", WEAK),
        ("mitterrand", "François Mitterrand", WEAK),
        ("ken_griffey_jr.", "Ken Griffey", WEAK),
        ("ken_griffey_jr.", "Ken Griffey Sr.", NONE),
        ("hillary_clinton", "Bill Clinton", NONE),
        ("maria_soares", "Mário Soares", NONE),
        ("george_p._bush", "George W. Bush", NONE),
        ("george_walker", "George W. Bush", NONE),
        ("kim_jong-il", "Kim Jong-un", NONE),
        ("kim_jong-il", "Kim Il-sung", NONE),
        ("ali_bongo_ondimba", "Omar Bongo Ondimba", NONE),
        ("eduardo_frei_montalva", "Eduardo Frei Ruiz-Tagle", NONE),
        ("hamad_bin_khalifa_al_thani", "Khalifa bin Hamad Al Thani", NONE),
        ("mikheil_kavelashvili", "Mikheil Saakashvili", NONE),
        ("napoleon_iii", "Napoleon II", NONE),
        ("Bob Weller", "Robert Weller", STRONG),
        ("Al Gore", "Albert Gore", STRONG),
        ("Ben Bernanke", "Ben S. Bernanke", STRONG),
        ("Volodymyr Zelensky", "Volodymyr Zelenskiy", STRONG),
        ("Yousaf Raza Gillani", "Yusuf Gilani", STRONG),
        ("Mohamed Morsi", "Muhammad Mursi", STRONG),
        ("Moammar Gadhafi", "Muammar al-Qaddafi", STRONG),
        ("Abdul Aziz Bouteflika", "Abdelaziz Bouteflika", STRONG),
        ("Umaru Yar'Adua", "Umaru Musa Yar’Adua", STRONG),
        ("Koizumi Junichiro", "Jun'ichirō Koizumi", WEAK),
        ("Lula", "Luiz Inácio Lula da Silva", WEAK),
        ("Hu", "Hu Jintao", WEAK),
        ("Benigno Aquino III", "Benigno Aquino", WEAK),
        ("Mrs. Bill Clinton", "Bill Clinton", WEAK),
        ("Kit Bond", "Christopher Bond", WEAK),
        ("Lech Kaczyński", "Jarosław Kaczyński", NONE),
        ("Néstor Kirchner", "Cristina Fernández de Kirchner", NONE),
        ("Daniel Ortega", "Daniela Ortega", NONE),
        ("Michel Martin", "Michelle Martin", NONE),
        ("Hamad bin Khalifa Al Thani", "Tamim bin Hamad bin Khalifa Al Thani", NONE),
        ("?", "!", NONE),
    ],
)
def test_people(one, other, expected):
    assert likeness(one, other) == likeness(other, one) == expected


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("eShop", "EShop", EXACT),
        ("JP Morgan", "J.P. Morgan", EXACT),
        ("apple", "Apple Inc.", STRONG),
        ("Acme AG", "The Acme Group", STRONG),
        ("Procter & Gamble Co", "Procter and Gamble", STRONG),
        ("Total S.A.", "Total", STRONG),
        ("yankees", "New York Yankees", WEAK),
        ("Acme", "Acme Latin America", WEAK),
        ("FBI", "Federal Bureau of Investigation", WEAK),
        ("Intel", "Intex", WEAK),
        ("new_york_mets", "New York Jets", NONE),
        ("manchester_city", "Manchester United", NONE),
    ],
)
def test_bodies(one, other, expected):
    assert likeness(one, other, BODIES) == likeness(other, one, BODIES) == expected


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("USA", "United States", STRONG),
        ("Korea", "South Korea", WEAK),
        ("New York", "New York City", WEAK),
        ("Austria", "Australia", NONE),
        ("Guinea", "Equatorial Guinea", NONE),
        ("Mexico", "New Mexico", NONE),
    ],
)
def test_places(one, other, expected):
    assert likeness(one, other, PLACES) == likeness(other, one, PLACES) == expected


def test_a_legal_form_is_dropped_unless_it_is_the_whole_name():
    names = ("Acme & Co., Ltd.", "Borex S.p.A.", "acme_inc", "Limited")
    assert [without_legal_form(name) for name in names] == ["Acme", "Borex", "acme", "Limited"]


@seed(1)
@given(*[st.text("abeo .-_é", max_size=20)] * 2, st.sampled_from([PEOPLE, BODIES, PLACES]))
def test_any_two_texts_compare_either_way_and_a_name_is_itself(one, other, style):
    assert likeness(one, other, style) == likeness(other, one, style)
    assert likeness(f"x{one}", f"x{one}", style) == EXACT
