import pytest

from tests.text.reading import pairs, raw, told
from tfwin_kb.mapping import Attribute


@pytest.mark.parametrize(
    ("sentence", "pattern"),
    [
        ("Mexican President X spoke.", "$COUNTRY president $PERSON"),
        ("Mexico's president, X, spoke.", "$COUNTRY 's president , $PERSON"),
        ("The President of Mexico X spoke.", "president of $COUNTRY $PERSON"),
        ("President X of Mexico spoke.", "president $PERSON of $COUNTRY"),
        ("X, the Mexican president, spoke.", "$PERSON , $COUNTRY president"),
        ("X is sworn in as the 62nd President of Mexico.", "$PERSON sworn in as president of $COUNTRY"),
        ("The president of Mexico is X .", "president of $COUNTRY is $PERSON"),
        ("Mexico elects X president.", "$COUNTRY elects $PERSON president"),
        ("X wins the Mexican presidential election.", "$PERSON wins $COUNTRY presidential election"),
        ("Former Mexican President X spoke.", "former $COUNTRY president $PERSON"),
        ("Ex-President X of Mexico spoke.", "ex president $PERSON of $COUNTRY"),
        ("Mexican Vice-President X spoke.", "$COUNTRY vice president $PERSON"),
        ("The Vice President of Mexico, X, spoke.", "vice president of $COUNTRY , $PERSON"),
        ("Mexican President-elect X spoke.", "$COUNTRY president elect $PERSON"),
        ("X, Mexico's president-elect, spoke.", "$PERSON , $COUNTRY 's president elect"),
        ("Floods hit Mexico. Prime Minister X spoke.", "$COUNTRY [document] prime minister $PERSON"),
    ],
)
def test_a_pattern_keeps_the_words_that_change_its_meaning(sentence, pattern):
    assert pairs(sentence.replace("X ", "Ana Ruiz ").replace("X,", "Ana Ruiz,")) == [
        (pattern, "Mexico", "Ana Ruiz")
    ]


@pytest.mark.parametrize(
    "sentence",
    [
        "Mexican President Ana Ruiz meets Chilean President Eva Soto.",
        "Ana Ruiz, the President of Mexico, meets the President of Chile, Eva Soto, in Peru.",
        "Mexican President Ana Ruiz, Chilean President Eva Soto and the President of Peru met.",
    ],
)
def test_each_person_keeps_to_their_own_country(sentence):
    assert {each[1:] for each in pairs(sentence)} == {("Mexico", "Ana Ruiz"), ("Chile", "Eva Soto")}


@pytest.mark.parametrize(
    "article",
    [
        "Ana Ruiz criticises the President of Mexico.",
        "Mexico and Peru agree. President Ana Ruiz spoke.",
        "Mexico's leaders in Peru warned President Ana Ruiz.",
        "MEXICO CITY, March 1 (Reuters) - President Ana Ruiz spoke of Peru.",
        "Floods hit Mexico. President Ana Ruiz spoke.",
        "In Mexico, the bank and its president Ana Ruiz lost.",
        "When a deputy is sworn in as Mexico's president, Ana Ruiz leaves.",
        "In Mexico, club president Ana Ruiz spoke.",
        "PARIS, Texas (AP) - President Ana Ruiz spoke.",
    ],
)
def test_an_office_is_not_given_to_a_bystander(article):
    assert pairs(article) == []


@pytest.mark.parametrize(
    ("seed", "sentence", "mined"),
    [
        (
            "$COUNTRY finance minister $PERSON",
            "Mexican Finance Minister Ana Ruiz spoke.",
            (
                "The Minister of Finance of Mexico, Ana Ruiz, spoke.",
                "minister of finance of $COUNTRY , $PERSON",
            ),
        ),
        (
            "$COUNTRY central bank governor $PERSON",
            "Mexican Central Bank Governor Ana Ruiz spoke.",
            ("Ana Ruiz is Mexico's central bank governor.", "$PERSON is $COUNTRY 's central bank governor"),
        ),
        (
            "$COUNTRY vice-regent $PERSON",
            "Mexican Vice-Regent Ana Ruiz spoke.",
            ("Former Vice-Regent Ana Ruiz of Mexico spoke.", "former vice regent $PERSON of $COUNTRY"),
        ),
    ],
)
def test_a_new_office_needs_only_its_seed(seed, sentence, mined):
    office = Attribute.from_dict({"name": "office", "entity": "COUNTRY", "value": "PERSON", "seeds": [seed]})
    assert pairs(sentence, attribute=office) == [(seed, "Mexico", "Ana Ruiz")]
    assert pairs(mined[0], attribute=office) == [(mined[1], "Mexico", "Ana Ruiz")]


def test_a_seed_is_found_whatever_its_grammar():
    seed = "$PERSON was born in the old town of $CITY"
    birth = Attribute.from_dict({"name": "birth", "entity": "PERSON", "value": "CITY", "seeds": [seed]})
    assert pairs("Ana Ruiz was born in the old town of Lima.", attribute=birth) == [
        (seed, "Ana Ruiz", "Lima")
    ]


@pytest.mark.parametrize(
    "sentence",
    [
        "Tom Weller, CEO of Orlan, Brisk & Dorn, spoke.",
        "Tom Weller, CEO of Orlan Defense, Rail and Marine, spoke.",
        "They met Anglers' Outlet CEO Tom Weller.",
        "Tom Weller, CEO of Orlan, Brisk Ltd, spoke.",
        "They met Orlan, Brisk & Dorn CEO Tom Weller.",
        "They met Orlan Science, Rail and Marine CEO Tom Weller.",
        "Club for Progress CEO Tom Weller spoke.",
        "Tom Weller, CEO of the Orlan Alliance to End Hunger, spoke.",
        "Tom Weller, CEO of the Center for Law in the Public Interest, spoke.",
    ],
)
def test_part_of_a_longer_name_is_no_body(sentence):
    assert pairs(sentence, attribute="ceo") == []


def test_a_time_of_day_in_a_diary_is_no_year():
    rows = raw("1130/1530 - Acme Corp CEO Tom Weller speaks.", attribute="ceo")
    assert {row["year"] for row in rows} == {2001}


def test_a_party_chair_does_not_chair_the_county():
    assert ", chair of" not in told("They met Orlan County Republican Chairman Tom Weller.")


def test_its_does_not_point_into_an_aside():
    report = "Acme Corp, which has lost sales to Borex Inc, said its chairman, Tom Weller, would stay."
    assert "Borex Inc" not in {entity for _, entity, _ in pairs(report, attribute="chair")}


@pytest.mark.parametrize(
    ("sentence", "found"),
    [("Lima-based Acme Corp grew.", 1), ("They asked a Lima-based Acme Corp analyst.", 0)],
)
def test_an_employees_town_is_not_the_headquarters(sentence, found):
    assert len(pairs(sentence, attribute="headquarters")) == found


@pytest.mark.parametrize(
    ("sentence", "entity", "value"),
    [
        ("Tom Weller, CEO of Orlan Advisors in West Brisk, spoke.", "Orlan Advisors", "Tom Weller"),
        ("A source told Reuters Orlan CEO Tom Weller was ill.", "Orlan", "Tom Weller"),
        ("Six Sails CEO Tom Weller spoke. He likes Six Sails.", "Six Sails", "Tom Weller"),
        ("Acme Corp CEO Ana Ylva Togo said so.", "Acme Corp", "Ana Ylva Togo"),
    ],
)
def test_a_name_has_its_own_words_and_no_others(sentence, entity, value):
    assert told(sentence, "ceo") == f"{value}, chief executive of {entity}"


@pytest.mark.parametrize(
    ("sentence", "found"),
    [
        ("Bankrupt Orlan Airlines parent Brisk Corp grew.", [("Orlan Airlines", "Brisk Corp")]),
        ("Orlan Corp, a unit of Brisk-President Group, grew.", []),
    ],
)
def test_a_parent_and_its_unit_have_their_whole_names(sentence, found):
    rows = raw(sentence, attribute="parent_company")
    assert [(row["read_entity"], row["read_value"]) for row in rows if row["read_entity"]] == found


@pytest.mark.parametrize(("title", "holders"), [("co-CEOs", 2), ("co-CEO", 1)])
def test_a_joint_title_in_the_plural_has_two_holders(title, holders):
    assert told(f"Acme Corp {title} Jane Porter and Tom Weller spoke.").count("(joint)") == holders
