import csv
import random
import string

import pytest
from hypothesis import given, seed
from hypothesis import strategies as st

from tfwin_kb.names import BODIES, PEOPLE, PLACES, Fit, NameIndex, words

NAMES = {
    PEOPLE: "William Jefferson Clinton, George H. W. Bush, John F. Kennedy, Fidel Castro, Raúl Castro,"
    " Hu Jintao, Nicolas Sarkozy, Mário Soares, Vladimir Putin, Michelle Bachelet, Barack Obama,"
    " Kim Dae-jung",
    BODIES: "General Motors, GM Daewoo, Hewlett-Packard Co, eBay, Air France, J.P. Morgan, Ford Motor, ?!",
    PLACES: "U.S., Nigeria, Austria, South Africa, New York City, Equatorial Guinea",
}
INDEX = NameIndex((name, name, style) for style, names in NAMES.items() for name in names.split(", "))


def keys(matches):
    return [match.key for match in matches]


@pytest.mark.parametrize(
    ("typed", "name", "fit"),
    [
        ("raul_castro", "Raúl Castro", Fit.EXACT),
        ("?!", "?!", Fit.EXACT),
        ("American", "U.S.", Fit.ALIAS),
        ("President Barack Obama", "Barack Obama", Fit.ALIAS),
        ("Kim Daejung", "Kim Dae-jung", Fit.ALIAS),
        ("Hewlett Packard", "Hewlett-Packard Co", Fit.ALIAS),
        ("EBAY Inc.", "eBay", Fit.ALIAS),
        ("JPMorgan", "J.P. Morgan", Fit.ALIAS),
        ("president Obama", "Barack Obama", Fit.PARTIAL),
        ("Bill Clinton", "William Jefferson Clinton", Fit.PARTIAL),
        ("George Bush", "George H. W. Bush", Fit.PARTIAL),
        ("Hu", "Hu Jintao", Fit.PARTIAL),
        ("JFK", "John F. Kennedy", Fit.PARTIAL),
        ("H.P.", "Hewlett-Packard Co", Fit.PARTIAL),
        ("GM", "General Motors", Fit.PARTIAL),
        ("Ford Inc", "Ford Motor", Fit.PARTIAL),
        ("New York", "New York City", Fit.PARTIAL),
        ("Sarkozi", "Nicolas Sarkozy", Fit.MISSPELT),
        ("Austira", "Austria", Fit.MISSPELT),
    ],
)
def test_a_name_is_found(typed, name, fit):
    assert [(match.key, match.fit) for match in INDEX.find(typed)] == [(name, fit)]


@pytest.mark.parametrize(
    "typed",
    [
        "Hillary Clinton",
        "George W. Bush",
        "Maria Soares",
        "Busch",
        "France",
        "Africa",
        "York",
        "Guinea",
        "Nigeri",
        "",
    ],
)
def test_another_name_is_not_corrected_into_a_known_one(typed):
    assert INDEX.find(typed) == []


def test_a_shared_surname_finds_all_its_bearers():
    assert keys(INDEX.find("Castro")) == ["Fidel Castro", "Raúl Castro"]


def test_a_real_country_that_is_missing_has_no_key():
    assert INDEX.exact("Peruvian") == [("", "Peru", Fit.ALIAS, 0)]


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("Putn", "Vladimir Putin"),
        ("Bachlet", "Michelle Bachelet"),
        ("bar ob", "Barack Obama"),
        ("Pbama", "Barack Obama"),
    ],
)
def test_a_search_forgives_more(typed, name):
    assert keys(INDEX.search(typed)) == [name]


def test_suggestions_and_candidates():
    assert keys(INDEX.nearest("Maria Soares")) == ["Mário Soares"]
    assert "Vladimir Putin" in INDEX.alike("Wladimir Poutine") and not INDEX.alike("Vladimir Zhirinovsky")


def test_it_is_stored_and_read_back():
    assert NameIndex.loads(INDEX.dumps()).find("JFK") == INDEX.find("JFK")
    for damaged in (INDEX.dumps()[:-9], b"[[], []]", b"\xff"):
        with pytest.raises(ValueError):
            NameIndex.loads(damaged)


@seed(1)
@given(st.text("ak .(\\*é\n", max_size=12))
def test_any_text_may_be_typed(text):
    assert set(keys(INDEX.find(text))) <= set(keys(INDEX.search(text)))
    assert NameIndex().search(text) == NameIndex().nearest(text) == []


def test_search_finds_real_surnames_with_one_slip(shared):
    with (shared / "data/truth/dated/leaders.csv").open(encoding="utf-8") as file:
        people = sorted({row["value"] for row in csv.DictReader(file)})
    index, chance = NameIndex((name, name, PEOPLE) for name in people), random.Random(1)

    def slipped(word):
        place, letter = chance.randrange(len(word) - 1), chance.choice(string.ascii_lowercase)
        first, second = word[place : place + 2]
        slip = chance.choice([second, letter + second, first + letter + second, second + first])
        return word[:place] + slip + word[place + 2 :]

    asked = chance.sample([name for name in people if len(words(name)[-1]) > 3], 300)
    found = sum(name in keys(index.search(slipped(words(name)[-1]), 10)) for name in asked)
    assert found >= 0.95 * len(asked)
