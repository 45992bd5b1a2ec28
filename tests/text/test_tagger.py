"""The names that the tagger finds, before any rule pairs them."""

import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tfwin_kb.entity_types import EntityType
from tfwin_kb.errors import TfwinError
from tfwin_kb.mapping import Attribute, all_shipped
from tfwin_kb.text.aliases import aliases
from tfwin_kb.text.gazetteer import Entry
from tfwin_kb.text.naming import NameFinder, own_titles
from tfwin_kb.text.passage import Passage
from tfwin_kb.text.repair import repair
from tfwin_kb.text.tokens import tokenise

FINDER = NameFinder()


def found(*texts, finder=FINDER):
    """For each text, the type, name and aliases of its mentions."""
    naming = finder(tokenise(repair(pa.array(texts, pa.string()))))
    mentions = naming.mentions.where(naming.named_by)
    passage = Passage(naming, pa.array([""] * len(texts)))
    columns = (naming.type_names(mentions), naming.names(mentions), aliases(passage, naming.named_by))
    rows = list(zip(naming.tokens.text_of(naming.mentions.start), *columns, strict=True))
    return [[row[1:] for row in rows if row[0] == number] for number in range(len(texts))]


def named(kind, text, **options):
    return [name for each, name, _ in found(text, **options)[0] if each == kind]


@pytest.mark.parametrize(
    ("text", "companies"),
    [
        ("Norvik Corp NVK.N Chief Executive Ann Lee spoke.", ["Norvik Corp"]),
        ("They met Norvik Inc N.N Chief Executive Ann Lee.", ["Norvik Inc"]),
        ("Norvik's ( NVK.L ) <NVKa.DE> new chief spoke.", ["Norvik"]),
        ("They met Norvik (NYSE: NVK) staff.", ["Norvik"]),
        ("They bid for NVK.ST. Chief Executive Ann Lee spoke.", []),
        ("Costs fell. HARD WINTER Norvik Chief Executive Ann Lee spoke.", ["Norvik"]),
        ("Costs fell. A WINTER'S TALE, AGAIN Norvik CEO Ann Lee spoke.", ["Norvik"]),
        ("Costs fell. OUTLOOK Norvik CEO Ann Lee spoke.", ["Norvik"]),
        ("Costs fell. HARD WINTER NVK CEO Ann Lee spoke.", ["NVK"]),
        ("Costs fell. NVK Paribus CEO Ann Lee spoke.", ["NVK Paribus"]),
        ("They bought Torva Inc. Norvik CEO Ann Lee spoke.", ["Torva Inc", "Norvik"]),
        ("They met Norvik, Inc. Chief Executive Ann Lee.", ["Norvik, Inc"]),
        ("Norvik Co-Chief Executive Ann Lee spoke.", ["Norvik"]),
        ("Norvik Co Chief Executive Ann Lee spoke.", ["Norvik Co"]),
        ("Ann Lee, CEO of Norvik South America, spoke.", ["Norvik South America"]),
        ("Retailer Norvik Corp fell.", ["Norvik Corp"]),
        ("Embattled Norvik CEO Ann Lee spoke.", ["Norvik"]),
        ("Duke Widgets CEO Ann Lee spoke.", ["Duke Widgets"]),
        ("Ann Lee is chief executive of General Widgets.", ["General Widgets"]),
        ("Norvik Energy Chief Executive Ann Lee spoke.", ["Norvik Energy"]),
        ("Norvik Finance Director Ann Lee spoke.", ["Norvik"]),
        ("They met Work In Progress CEO Ann Lee.", ["Work In Progress"]),
        ("They met Level 9 Communications CEO Ann Lee.", ["Level 9 Communications"]),
        ("Walter Norvik's chief executive spoke.", ["Walter Norvik"]),
        ("Bray & Dorn CEO Ann Lee spoke.", ["Bray & Dorn"]),
        ("Dorn's Cos Inc fell, and Dorn's CEO Ann Lee left.", ["Dorn's Cos Inc", "Dorn's"]),
        ("They sued the carmaker Norvik, and Lima-based Torva.", ["Norvik", "Torva"]),
        ("Torva, a unit of Norvik, fell.", ["Torva", "Norvik"]),
        ("Bray Dorn Inc fell. Later Bray Dorn rose.", ["Bray Dorn Inc", "Bray Dorn"]),
        ("They met Bray and Dorn Chairman Ann Lee.", ["Bray and Dorn"]),
        ("They met Bray and Dorn Chairman Ann Lee. Dorn fell.", ["Dorn", "Dorn"]),
        ("They met IT Widgets CEO Ann Lee.", ["IT Widgets"]),
        ("They ate at Dorn's, and met Dorn's CEO Ann Lee.", ["Dorn's", "Dorn's"]),
        ("They like Norvik. New Norvik CEO Ann Lee left New York.", ["Norvik", "Norvik"]),
        ("Ann Lee, president of Nurses for Peace and Justice, spoke.", ["Nurses for Peace and Justice"]),
        ("Ann Lee, president of Kite Makers of America, spoke.", ["Kite Makers of America"]),
        ("Ann Lee, president of Norvik in Boston, spoke.", ["Norvik"]),
        ("Ann Lee is president of Norvik and Chairman of Torva.", ["Norvik", "Torva"]),
        ("The Lao People's Unity Party met.", ["Lao People's Unity Party"]),
        ("They met Democratic Progressive Party chairwoman Ann Lee.", ["Democratic Progressive Party"]),
        ("Ann Lee is chair of Ohio's Democratic Party.", ["Ohio's Democratic Party"]),
        ("Ann Lee, chair of the Zinc and Cobalt Miners Guild, spoke.", ["Zinc and Cobalt Miners Guild"]),
        ("Ann Lee, director of the Center for the Study of Tides, spoke.", ["Center for the Study of Tides"]),
        ("They met Health and Fisheries Committee Chairman Ann Lee.", ["Health and Fisheries Committee"]),
        ("They met Glassblowers of America President Ann Lee.", ["Glassblowers of America"]),
        ("They met Norvik Iron and Steel Co Chairman Ann Lee.", ["Norvik Iron and Steel Co"]),
        ("Ann Lee, chief economist at Norvik, spoke.", ["Norvik"]),
        ("Ann Lee, CEO of Elm Bank, Ohio-based Norvik, spoke.", ["Norvik"]),
        ("Maybe President Ruiz will speak.", []),
        ("They like Ruiz's executive order.", []),
        ("Critics Slam Norvik CEO\n\nSome critics slam Norvik for its prices.", ["Norvik", "Norvik"]),
    ],
)
def test_a_company_has_a_clean_name(text, companies):
    assert named("ORGANIZATION", text) == companies


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Norvik Chief Executive Paul Duke said so.", "Paul Duke"),
        ("They met Ambassador Laura Power on Monday.", "Laura Power"),
        ("They met President Islam Nazarov.", "Islam Nazarov"),
        ("They met Minister Choe Son-mi.", "Choe Son-mi"),
        ("They met President Chikondi wa Banda.", "Chikondi wa Banda"),
        ("They met Minister German Orlov.", "German Orlov"),
        ("They met the President of Brazil Zilma Roussen.", "Zilma Roussen"),
        ("They met co-CEOs Mike Norrey.", "Mike Norrey"),
        ("They mourned Cpl Nathan Norrey.", "Nathan Norrey"),
        ("They met Senator Dean Parsons.", "Dean Parsons"),
        ('They met Chairman William "Bill" Norrey.', "William Norrey"),
        ("They met President Teguh “Tegi” Wibowo.", "Teguh Wibowo"),
        ("A visit by Chilean President Ana Ruiz\nShares rose.", "Ana Ruiz"),
        (
            "The long talks in the north with\nChilean President Ana Ruiz\nSoto ended on Monday.",
            "Ana Ruiz Soto",
        ),
        ("Czech President Karel Paul Decides To Stay", "Karel Paul"),
        ("Chilean President Juan Luis Morales Visits Peru", "Juan Luis Morales"),
        ("It ended. PRIME MINISTER ANA RUIZ Asked about it, she left.", "Ana Ruiz"),
        ("President Jos&eacute; Ib&#225;&ntilde;ez spoke.", "José Ibáñez"),
        ("President JosÃ© IbÃ¡Ã±ez spoke.", "José Ibáñez"),
        ("President Jose\u0301 Mar\xadtel spoke.", "José Martel"),
        ('<p>President <a href="/a">Ana <b>Ruiz</b></a></p><p>Shares rose.</p>', "Ana Ruiz"),
        ("President [Ana Ruiz](https://example.org/a) spoke.", "Ana Ruiz"),
        ("They met President Ana RuizThe visit was short.", "Ana Ruiz"),
        ("They met President Ana RuizVoters were glad.", "Ana Ruiz"),
        ("They met President Ana FitzGerald.", "Ana FitzGerald"),
    ],
)
def test_a_person_has_a_whole_name(text, name):
    assert named("PERSON", text) == [name]


@pytest.mark.parametrize(
    "ending", ["Ana Rui… [+950 chars]", "Ana Rui...", "Ana de la Ru […]", "Ana Ru\ufffdz."]
)
def test_half_a_name_is_no_name(ending):
    assert not any(named("PERSON", f"They met Chilean President {ending}"))


def test_sound_text_is_not_touched():
    texts = pa.array(["Profits at AT&T <T.N> rose, as 2 < 3 and 5 > 4... they said.", "Le café à São Tomé."])
    assert repair(texts) is texts


@pytest.mark.parametrize(
    ("text", "kind", "name"),
    [
        ("Georgia Governor Ann Lee spoke.", "STATE", "Georgia"),
        ("Georgia's president, Ann Lee, spoke in Texas.", "COUNTRY", "Georgia"),
        ("Georgia Attorney General Ann Lee sued Ohio.", "STATE", "Georgia"),
        ("Georgia Attorney General Ann Lee left Tbilisi for Ohio.", "COUNTRY", "Georgia"),
        ("New York Gov. Ann Lee spoke.", "STATE", "New York"),
        ("New York Mayor Ann Lee spoke.", "CITY", "New York City"),
        ("Washington state Gov. Ann Lee spoke.", "STATE", "Washington"),
        ("The governor of Zorvan province left.", "STATE", "Zorvan"),
        ("The mayor of Zorvan left.", "CITY", "Zorvan"),
        ("Peru's central bank governor left.", "ORGANIZATION", "Central Bank of Peru"),
        ("The Japanese central bank chief left.", "ORGANIZATION", "Bank of Japan"),
        ("U.S. Fed Chairman Ann Lee spoke.", "ORGANIZATION", "Federal Reserve"),
        ("Norway's opposition Labour Party leader left.", "ORGANIZATION", "Labour Party of Norway"),
        ("Norway's Labour Minister Ann Lee left.", "COUNTRY", "Norway"),
        ("Indian Civil Aviation Minister Ann Lee left.", "COUNTRY", "India"),
        ("The Senate of the Philippines met.", "ORGANIZATION", "Senate of the Philippines"),
        ("U.N. Secretary-General Ann Lee spoke.", "ORGANIZATION", "United Nations"),
        ("The Federal Bureau of Investigation director left.", "ORGANIZATION", "FBI"),
    ],
)
def test_a_body_needs_no_gazetteer(text, kind, name):
    assert found(text)[0][0][:2] == (kind, name)


def test_a_short_name_keeps_its_full_name_and_ticker():
    text = "Norvik Marine Works Inc (NMW.N) fell. Norvik CEO Ann Lee and NMW Chairman Tom Ray left."
    aliases = {name: each for _, name, each in found(text)[0]}
    assert aliases["Norvik"] == aliases["NMW"] == "NMW.N|Norvik Marine Works Inc"


def test_a_name_that_two_companies_share_has_no_alias():
    text = "Norvik Steel Inc sued Norvik Foods Inc. Norvik CEO Ann Lee spoke."
    assert ("ORGANIZATION", "Norvik", "") in found(text)[0]


@pytest.mark.parametrize(
    ("text", "people"),
    [
        ("Ann Lee spoke. Lee left.", ["Ann Lee", "Ann Lee"]),
        ("President Ruiz spoke. Later Ruiz left.", ["Ruiz", "Ruiz"]),
        ("They met his wife, Eva Ruiz, and then President Ruiz.", ["Eva Ruiz", "Ruiz"]),
        ("They like Ruiz, and met Eva Ruiz.", ["Eva Ruiz"]),
    ],
)
def test_a_surname_is_not_given_to_a_relative(text, people):
    assert named("PERSON", text) == people


def test_a_new_type_is_only_data():
    abbey = EntityType(
        "ABBEY", is_body=True, heads=("priory",), titles=("abbot",), names=("Clunis = Clunie",)
    )
    finder = NameFinder(own_types=[abbey], titles=["abbot"])
    text = "They left Clunie for Torva Priory, and met Norvik Abbot Tom Ray."
    assert named("ABBEY", text, finder=finder) == ["Clunis", "Torva Priory", "Norvik"]
    assert named("PERSON", text, finder=finder) == ["Tom Ray"]


def test_a_gazetteer_may_use_the_name_of_a_narrow_type():
    leader = Attribute.from_dict({"name": "boss", "entity": "PARTY", "value": "PERSON", "titles": ["leader"]})
    with pytest.raises(TfwinError, match=r'read as ORGANIZATION.*entities = \["\$PARTY"\]'):
        FINDER.check(leader)
    finder = NameFinder([Entry("Likud", "PARTY", "Likud")])
    finder.check(leader)
    assert named("PARTY", "Likud leader Ann Lee spoke.", finder=finder) == ["Likud"]


def test_only_unknown_titles_are_an_attributes_own():
    def titles(seed):
        return own_titles(
            Attribute.from_dict({"name": "x", "entity": "CITY", "value": "PERSON", "seeds": [seed]})
        )

    assert not any(map(own_titles, all_shipped()))
    assert titles("$CITY abbot $PERSON") == ("abbot",)
    assert titles("$PERSON founded $CITY") == titles("$CITY hired $PERSON") == ()


PIECES = """Mexican Georgia Texas Senate central bank U.S. President minister Governor CEO of the and &
former Ana Ruiz RUIZ TOUGH al de W. Acme Inc. Co ACM.N (ACM.N) (AP) "Bob" province based unit names , . 's
- 3 … <p> &amp;"""
texts = st.lists(
    st.tuples(st.sampled_from(PIECES.split()), st.sampled_from([" "] * 8 + ["", "\n", "\n\n"])), max_size=12
).map(lambda pieces: "".join(word + space for word, space in pieces))


@settings(max_examples=120, deadline=None, derandomize=True)
@given(st.lists(texts, min_size=1, max_size=4))
def test_a_text_is_tagged_alike_in_any_batch(batch):
    assert found(*batch) == [found(text)[0] for text in batch]
