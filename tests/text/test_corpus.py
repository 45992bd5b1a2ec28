import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.text.reading import documents, pairs, read
from tfwin_kb import tables, text
from tfwin_kb.mapping import Attribute

SCHEMA = {**tables.OBSERVATIONS, **text.EXTRA_COLUMNS}
SEED, PLACED = "$COUNTRY president $PERSON", "$COUNTRY [corpus] president $PERSON"
ARTICLE = "Mexican President Vicente Fox spoke. " + "The talks went on and on. " * 12
GOLFERS = ["Mexican golfer Ana Ruiz won.", "Chilean golfer Eva Soto won.", "Peruvian golfer Rosa Paz won."]
MIXED = [
    *GOLFERS,
    ARTICLE,
    {"text": ARTICLE, "date": "2000-01-01"},
    "President Fox warns Peru.",
    "President Vicente Fox resigned on Monday.",
    "Ana Ruiz is sworn in as the President of Mexico.",
    "Eva Soto is sworn in as the President of Chile.",
    "Rosa Paz is sworn in as the President of Peru.",
]


def extracted(table):
    return text.extract([table], [Attribute.load("president")])


def test_copies_count_once_as_the_earliest():
    copies = [
        {"id": "late", "text": ARTICLE, "date": "2002-01-01"},
        {"id": "undated", "text": ARTICLE, "date": ""},
        {"id": "early", "text": ARTICLE.replace(" ", "\n"), "date": "2001-01-01"},
        {"id": "early", "text": ARTICLE.replace(" ", "\n"), "date": "2001-01-01"},
    ]
    for order in (copies, copies[::-1]):
        assert read(*order)[["document", "count"]].to_numpy().tolist() == [["early", 1]]


def test_documents_beside_their_own_extract_count_once():
    found = extracted(documents(ARTICLE))
    both = tables.concat([tables.conform(found, tables.OBSERVATIONS), found], SCHEMA)
    assert text.consolidate(both)["count"].tolist() == [1]


def test_a_short_text_in_another_year_is_another_report():
    dates = ["2001-01-01", "2001-01-02", "2002-01-01"]
    found = read(*({"text": "Mexican President Vicente Fox spoke.", "date": date} for date in dates))
    assert sorted(found["published"]) == ["2001-01-01", "2002-01-01"]


def test_a_wording_becomes_a_pattern_once_it_recurs():
    assert pairs(*GOLFERS[:2]) == []
    assert [each[0] for each in pairs(*GOLFERS)] == ["$COUNTRY golfer $PERSON"] * 3


def test_a_frequent_wording_is_kept_word_for_word():
    assert {each[0] for each in pairs(*MIXED[-3:])} == {"$PERSON is sworn in as the president of $COUNTRY"}


def test_the_corpus_overrules_a_documents_guess():
    assert pairs(ARTICLE, "President Fox warns Peru.") == [
        (PLACED, "Mexico", "Vicente Fox"),
        (SEED, "Mexico", "Vicente Fox"),
    ]


def test_a_surname_goes_to_the_bearer_of_that_title_and_time():
    found = read(
        {"text": "U.S. President Bill Clinton spoke.", "date": "1999"},
        {"text": "U.S. Senator Hillary Clinton spoke. U.S. Senator Hillary Clinton left.", "date": "2001"},
        {"id": "bare", "text": "President Clinton spoke.", "date": "2000"},
        {"id": "relative", "text": "Hillary Clinton came. President Clinton spoke.", "date": "2000"},
        {"id": "much later", "text": "President Clinton spoke.", "date": "2030"},
    )
    values = dict(zip(found["document"], found["value"], strict=True))
    assert values == {"d0": "Bill Clinton", "bare": "Bill Clinton", "relative": "Bill Clinton"}


def test_a_surname_of_two_holders_is_left_alone():
    tied = ["Cuban President Fidel Castro spoke.", "Cuban President Raúl Castro spoke."]
    assert len(pairs(*tied, "President Castro spoke.", "Cuban President Castro left.")) == 2


@settings(max_examples=15)
@given(st.permutations(range(len(MIXED))), st.integers(1, len(MIXED) - 1))
def test_adding_documents_equals_reading_them_all(order, cut):
    table = documents(*MIXED)
    parts = [extracted(table.take(part)) for part in (order[:cut], order[cut:])]
    pd.testing.assert_frame_equal(text.consolidate(tables.concat(parts, SCHEMA)), extracted(table))


@pytest.mark.parametrize("with_text", [False, True])
def test_observations_from_files_pass_through(with_text):
    row = {"entity_type": "COUNTRY", "value_type": "PERSON", "pattern": "$COUNTRY of $PERSON", "count": 5}
    given = pd.DataFrame([row | {"entity": "peru", "value": "fox"}] * 2)
    found = text.consolidate(
        tables.concat([given, extracted(documents(ARTICLE if with_text else "."))], SCHEMA)
    )
    assert found["value"].tolist() == ["fox", "fox", *["Vicente Fox"] * with_text]
    assert found["count"].sum() == 10 + with_text
