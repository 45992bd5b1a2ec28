import pandas as pd
import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from tests.identity.resolving import ATTRIBUTES, extracted, from_file, rows, said
from tfwin_kb import identity, keys, tables

ARTICLE = "Mexican President Vicente Fox spoke. " + "The talks went on and on. " * 12
LONG = (
    "Mexican President Vicente Fox told reporters that the talks with the unions would go on "
    "for another month."
)
MIXED = [
    {"text": ARTICLE, "date": "2001-03-01"},
    {"text": ARTICLE, "date": "2000-01-01"},
    *said("President Fox warns Peru.", 2001),
    *said("President Vicente Fox resigned on Monday.", 2002),
    *said("Mexican President Vicente Fox Quesada spoke.", 2002),
    *said("Acme Corp Chief Executive Bob Weller spoke.", 2002),
    *said("Acme Systems Chief Executive Robert Weller spoke.", 2002),
    *said("Chief Executive Weller of Acme spoke.", 2003),
]
MIXED = [{"id": f"d{number}", **each} for number, each in enumerate(MIXED)]


def test_copies_count_once_as_the_earliest():
    copies = [
        {"id": "late", "text": ARTICLE, "date": "2002-01-01"},
        {"id": "undated", "text": ARTICLE, "date": ""},
        {"id": "early", "text": ARTICLE.replace(" ", "\n"), "date": "2001-01-01"},
        {"id": "early", "text": ARTICLE.replace(" ", "\n"), "date": "2001-01-01"},
    ]
    for order in (copies, copies[::-1]):
        assert rows(order)[["document", "count"]].to_numpy().tolist() == [["early", 1]]


def test_an_updated_article_counts_for_what_it_adds():
    update = said(f"{LONG} Chilean President Marta Olivares agreed.", "2001-03-02")
    found = rows(said(LONG, "2001-03-01", "2001-06-01"), update)
    expected = [["2001-03-01", "Mexico"], ["2001-03-02", "Chile"], ["2001-06-01", "Mexico"]]
    assert sorted(found[["published", "entity"]].to_numpy().tolist()) == expected


def test_a_short_text_in_another_year_is_another_report():
    dates = ["2001-01-01", "2001-01-02", "2002-01-01"]
    found = rows([{"text": "Mexican President Vicente Fox spoke.", "date": date} for date in dates])
    assert sorted(found["published"]) == ["2001-01-01", "2002-01-01"]


def test_documents_beside_their_own_extract_count_once():
    read = extracted(MIXED[:1])
    extract = tables.conform(identity.resolve(read, ATTRIBUTES).observations, tables.OBSERVATIONS)
    both = tables.concat([keys.keyed(extract), read], identity.SCHEMA)
    assert identity.resolve(both, ATTRIBUTES).observations["count"].tolist() == [1]


def test_a_wording_without_an_office_becomes_a_pattern_once_it_recurs():
    golfers = [
        said(f"{each} won.")
        for each in ("Mexican golfer Ana Ruiz", "Chilean golfer Eva Soto", "Peruvian golfer Rosa Paz")
    ]
    assert len(rows(*golfers[:2])) == 0
    assert rows(*golfers)["pattern"].tolist() == ["$COUNTRY golfer $PERSON"] * 3


@seed(1)
@settings(max_examples=5, deadline=None)
@given(st.permutations(MIXED), st.integers(1, len(MIXED) - 1))
def test_neither_order_nor_an_earlier_run_changes_the_result(order, cut):
    earlier = identity.resolve(extracted(order[:cut]), ATTRIBUTES).observations
    added = identity.resolve(tables.concat([earlier, extracted(order[cut:])], identity.SCHEMA), ATTRIBUTES)
    whole = identity.resolve(tables.conform(extracted(MIXED), identity.SCHEMA), ATTRIBUTES)
    pd.testing.assert_frame_equal(added.observations.astype("str"), whole.observations.astype("str"))
    pd.testing.assert_frame_equal(added.spellings, whole.spellings)


@pytest.mark.parametrize("with_text", [False, True])
def test_rows_from_files_keep_their_counts_and_further_columns(with_text):
    given = from_file(("peru", "fox", 2000, 5), ("peru", "fox", 2000, 5)).assign(input="a")
    both = tables.concat(
        [given, extracted(MIXED[:1] if with_text else said("."))], identity.SCHEMA | {"input": "category"}
    )
    found = identity.resolve(both, ATTRIBUTES).observations
    expected = [["fox", 5, "a"]] * 2 + [["Vicente Fox", 1, ""]] * with_text
    assert found[["value", "count", "input"]].to_numpy().tolist() == expected


def test_nothing_gives_nothing():
    found = identity.resolve(tables.empty(tables.OBSERVATIONS), ATTRIBUTES)
    assert len(found.observations) == len(found.spellings) == len(found.facts) == 0
