import pytest
from hypothesis import given
from hypothesis import strategies as st

from tfwin_kb.wikidata.similarity import Likeness, of_people, of_things

EXACT, STRONG, WEAK, NONE = Likeness.EXACT, Likeness.STRONG, Likeness.WEAK, Likeness.NONE


@pytest.mark.parametrize(
    ("ours", "theirs", "expected"),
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
    ],
)
def test_people(ours, theirs, expected):
    assert of_people(ours, theirs) == expected


@pytest.mark.parametrize(
    ("ours", "theirs", "expected"),
    [
        ("apple", "Apple Inc.", STRONG),
        ("yankees", "New York Yankees", WEAK),
        ("new_york_mets", "New York Jets", NONE),
        ("manchester_city", "Manchester United", NONE),
    ],
)
def test_things(ours, theirs, expected):
    assert of_things(ours, theirs) == expected


@given(st.text("abeo .-_é", max_size=20), st.text("abeo .-_é", max_size=20))
def test_any_two_texts_compare_and_a_name_is_itself(one, other):
    assert of_people(one, other) in Likeness and of_things(one, other) in Likeness
    assert of_people(f"x{one}", f"x{one}") == EXACT
