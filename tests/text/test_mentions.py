import pandas as pd
import pytest

from tests.text.reading import pairs, read, told
from tfwin_kb import text
from tfwin_kb.errors import InputError, TfwinError
from tfwin_kb.mapping import Attribute

SEED = "$COUNTRY president $PERSON"
GOVERNOR = Attribute.from_dict(
    {"name": "governor", "entity": "STATE", "value": "PERSON", "seeds": ["$STATE governor $PERSON"]}
)


@pytest.mark.parametrize(
    "name",
    [
        "Luiz Inácio Lula da Silva",
        "Fernando de la Rúa",
        "Bashar al-Assad",
        "George H.W. Bush",
        "George W. Bush",
        "Moon Jae-in",
        "JD Vance",
        "Trần Đức Lương",
        "Émile Lahoud",
        "Mary O'Neill",
        "Hun Sen",
        "Theresa May",
        "John Major",
        "Santiago Peña",
        "Michael Jordan",
        "Ferdinand Marcos Jr.",
        "Suharto",
    ],
)
@pytest.mark.parametrize("after", [" spoke.", " Tuesday met aides.", "'s office spoke.", "’s aide left."])
def test_a_name_is_read_whole_and_alone(name, after):
    assert pairs(f"Critics say Mexican President {name}{after}") == [(SEED, "Mexico", name)]


@pytest.mark.parametrize(
    ("written", "country"),
    [
        ("U.S.", "United States"),
        ("US", "United States"),
        ("Zairean", "Democratic Republic of the Congo"),
        ("Côte d’Ivoire", "Ivory Coast"),
        ("Guinea-Bissau", "Guinea-Bissau"),
        ("South\nAfrican", "South Africa"),
        ("Republic of China", "Taiwan"),
        ("Embattled Mexican", "Mexico"),
    ],
)
def test_a_country_takes_its_canonical_name(written, country):
    assert read(f"{written} President Ana Ruiz spoke.")["entity"].tolist() == [country]


@pytest.mark.parametrize(
    "sentence",
    [
        "Bank of Mexico President Ana Ruiz spoke.",
        "Mexican Senate President Ana Ruiz spoke.",
        "Swim Australia president Ana Ruiz spoke.",
        "New Mexico President Ana Ruiz spoke.",
        "Latin American President Ana Ruiz spoke.",
        "FIFA President Ana Ruiz visits Mexico.",
        "They told us President Ana Ruiz spoke.",
        "Congolese President Ana Ruiz spoke.",
    ],
)
def test_no_country_is_made_up(sentence):
    assert pairs(sentence) == []


@pytest.mark.parametrize(
    "written",
    [
        "MEXICAN PRESIDENT VICENTE FOX VISITS CHINA",
        "Mexican President Vicente Fox Meets Tony Blair",
        "Mexican President Vicente Fox",
        "Mexican\r\nPresident Vicente\nFox spoke.",
        "Mexican\u00a0President  Vicente Fox spoke.",
        "Mexican President Dr. Vicente Fox spoke.",
        "Mexican President Gen. Vicente Fox spoke.",
        {"title": "Mexican President Vicente Fox", "text": "Talks were held."},
    ],
)
def test_layout_and_honorifics_change_nothing(written):
    assert pairs(written) == [(SEED, "Mexico", "Vicente Fox")]


def test_a_paragraph_ends_a_name_and_a_quote():
    found = read("Talks with Mexican President Vicente Fox\n\nTony Blair left.")
    assert found[["value", "sentence"]].to_numpy().tolist() == [
        ["Vicente Fox", "Talks with Mexican President Vicente Fox"]
    ]


def test_the_quote_is_the_whole_sentence_on_one_line():
    sentence = (
        'Mr. Smith of the U.S. Navy (approx. 900 ships) met Mexican President Vicente Fox and said "no."'
    )
    found = read(f"LIMA, Peru (AP) -- {sentence.replace(' met ', ' met' + chr(10))} He left.")
    assert found["sentence"].tolist() == [sentence]


@pytest.mark.parametrize(
    ("article", "name"),
    [
        ("Vicente Fox arrived. Later Mexican President Fox spoke.", "Vicente Fox"),
        ("Mexican President Hu spoke. Aides praised Hu Jintao.", "Hu Jintao"),
        ("Mexican President Ruiz spoke. Aides praised Eva Ruiz.", "Ruiz"),
        ("MEXICAN PRESIDENT FOX SPEAKS\nVicente Fox spoke on trade.", "Vicente Fox"),
        ("Governor Jeb Bush arrived. Later Mexican President Bush spoke.", "Bush"),
        ("Ana Ruiz met Eva Ruiz. Later Mexican President Ruiz spoke.", "Ruiz"),
    ],
)
def test_a_surname_is_resolved_within_its_document(article, name):
    assert pairs(article) == [(SEED, "Mexico", name)]


@pytest.mark.parametrize(
    ("attribute", "sentence", "entity", "value"),
    [
        ("ceo", "Apple CEO Steve Jobs spoke.", "Apple", "Steve Jobs"),
        ("ceo", "They met Acme Widgets chief executive Jane Doe.", "Acme Widgets", "Jane Doe"),
        ("ceo", "McDonald's CEO Steve Easterbrook spoke.", "McDonald's", "Steve Easterbrook"),
        ("spouse", "Ian McDonald's wife Ann Lee spoke.", "Ian McDonald", "Ann Lee"),
        ("ceo", "Bank of America CEO Ken Lewis spoke.", "Bank of America", "Ken Lewis"),
        ("ceo", "They met former eBay CEO Meg Whitman.", "eBay", "Meg Whitman"),
        ("ceo", "Maria Ressa, CEO of Rappler, spoke.", "Rappler", "Maria Ressa"),
        ("ceo", "Zorblax names Jane Doe as chief executive. (BBC)", "Zorblax", "Jane Doe"),
        ("player", "Derek Jeter of the Yankees hit.", "New York Yankees", "Derek Jeter"),
        ("player", "Joe Bloggs of the Boston Beaneaters hit.", "Boston Beaneaters", "Joe Bloggs"),
        ("coach", "Hoffenheim coach Ralf Rangnick spoke.", "Hoffenheim", "Ralf Rangnick"),
        ("coach", "England coach Sven-Göran Eriksson spoke.", "England", "Sven-Göran Eriksson"),
        ("coach", "USA coach Jill Ellis met NBA coach Ann Lee.", "United States", "Jill Ellis"),
        ("capital", "A storm hit the Afghan capital Kabul.", "Afghanistan", "Kabul"),
        ("capital", "Ngerulmud, the capital of Palau, is small.", "Palau", "Ngerulmud"),
        ("capital", "Tuvalu's capital, Funafuti, floods.", "Tuvalu", "Funafuti"),
        ("spouse", "Bill Clinton's wife Hillary Clinton spoke.", "Bill Clinton", "Hillary Clinton"),
        ("spouse", "Angela Merkel and her husband, Joachim Sauer, left.", "Angela Merkel", "Joachim Sauer"),
    ],
)
def test_every_shipped_type_is_found(attribute, sentence, entity, value):
    assert [each[1:] for each in pairs(sentence, attribute=attribute)] == [(entity, value)]


def test_a_gazetteer_brings_its_own_type(tmp_path):
    path = tmp_path / "states.csv"
    path.write_text("Name,Type,Aliases\nGeorgia,state,Ga.|Peach State\nNuevo León,STATE,\n", "utf-8")
    found = pairs(
        "Georgia Governor Roy Barnes met Fernando Canales, the governor of Nuevo Leon.",
        "Peach State Governor Zell Miller spoke.",
        attribute=GOVERNOR,
        gazetteer=text.read_gazetteer(path),
    )
    assert [each[1:] for each in found] == [
        ("Nuevo León", "Fernando Canales"),
        ("Georgia", "Roy Barnes"),
        ("Georgia", "Zell Miller"),
    ]


def test_a_gazetteer_adds_to_the_shipped_types():
    names = pd.DataFrame({"name": ["Wakanda", "Black Panther"], "type": ["COUNTRY", "PERSON"]})
    assert pairs("Wakanda President Black Panther spoke.", gazetteer=names) == [
        (SEED, "Wakanda", "Black Panther")
    ]


def test_a_type_without_names_is_refused():
    with pytest.raises(TfwinError, match="abbot: no name has the type ABBEY; list some in a gazetteer"):
        abbot = {"name": "abbot", "entity": "ABBEY", "value": "PERSON", "titles": ["abbot"]}
        read("Nothing happened.", attribute=Attribute.from_dict(abbot))


def test_a_faulty_gazetteer_row_is_named(tmp_path):
    (path := tmp_path / "names.csv").write_text("name,type\nTexas,STATE\nOhio,\n")
    with pytest.raises(InputError, match=r"names\.csv, line 3"):
        text.read_gazetteer(path)


@pytest.mark.parametrize(
    ("attribute", "sentence", "expected"),
    [
        ("president", "Washington (XYZ) President Ana Ruiz spoke.", "Ana Ruiz, president of ?"),
        ("president", "Ames, Iowa (XYZ) President Ana Ruiz spoke.", "Ana Ruiz, president of ?"),
        ("president", "Tom Lee, Jr., the president of Peru, spoke.", "Tom Lee Jr., president of Peru"),
        (
            "coach",
            "Tom Lee, coach of the Borex State Mud Hens, spoke.",
            "Tom Lee, coach of Borex State Mud Hens",
        ),
        ("parent_company", "They met Norvik, a unit of Torva Inc.", "Torva Inc, ? of Norvik"),
        ("parent_company", "They met Norviks' Edge, a unit of Torva Inc.", ""),
        (
            "parent_company",
            "They met Norvik, a unit of Borex Inc parent Torva Inc.",
            "Torva Inc, parent of Borex Inc",
        ),
        ("headquarters", "On Monday, New York-based Norvik Inc fell.", "New York City, ? of Norvik Inc"),
        ("headquarters", "Lake Borex, New York-based Norvik Inc fell.", ""),
    ],
)
def test_no_part_of_a_name_or_a_dateline_is_taken_for_a_name(attribute, sentence, expected):
    assert told(sentence, attribute) == expected
