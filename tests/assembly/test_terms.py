import pandas as pd
import pytest

from tests.support import facts, kb_of
from tfwin_kb import KnowledgeBase, TfwinError, tables
from tfwin_kb.assembly.terms import completed, identified

FILLED = ["start_basis", "end_basis", "ended", "held_from", "held_until", "first_year", "last_year"]


def terms_of(*rows):
    return tables.conform(pd.DataFrame(rows).fillna(""), tables.TERMS)


@pytest.mark.parametrize(
    ("given", "filled"),
    [
        ({"start": "2006-03", "end": "2010"}, ["imported", "imported", True, "2006-03", "2010", 2006, 2010]),
        ({"start": "2006"}, ["imported", "", False, "2006", "2006", 2006, 2006]),
        ({"end": "-0043-03"}, ["", "imported", True, "-0043-03", "-0043-03", -43, -43]),
        (
            {"start": "2006", "start_latest": "2006-04-02", "end_earliest": "2009"},
            ["imported", "", False, "2006-04-02", "2009", 2006, 2009],
        ),
        (
            {"start": "2006", "start_basis": "reported", "held_from": "2006-05", "held_until": "2007"},
            ["reported", "", False, "2006-05", "2007", 2006, 2007],
        ),
        ({"start": ""}, ["", "", False, "", "", 0, 0]),
    ],
)
def test_what_follows_from_the_dates_is_filled_and_what_is_given_stays(given, filled):
    assert completed(terms_of(given))[FILLED].iloc[0].tolist() == filled


def test_undated_terms_of_one_pair_have_their_own_ids_which_outlive_moving_limits():
    first, second = {"held_from": "2001", "held_until": "2003"}, {"held_from": "2009", "held_until": "2010"}

    def ids(*rows):
        return identified(completed(terms_of(*rows)))["term"].tolist()

    before = ids(first, second)
    assert len(set(before)) == 2
    assert ids(second | {"held_until": "2012"}, first) == before
    assert ids(first | {"start": "2001"}, second)[1] == before[1]


def test_rows_that_say_less_give_way_in_any_order():
    rows = [("a", "x", "2006", ""), ("a", "x", "2006-03", "2010"), ("a", "x", "", ""), ("a", "x", "2014", "")]
    for ordered in (rows, rows[::-1]):
        assert kb_of(ordered).terms[["start", "end"]].to_numpy().tolist() == [
            ["2006-03", "2010"],
            ["2014", ""],
        ]


def test_facts_are_filed_under_the_office_that_they_name(caplog):
    table = facts([("Chile", name, "2000", "2004") for name in ("Ana Alba", "Luis Soto", "Rosa Paz")])
    table["office"] = ["President of Chile", "Minister of Health", "Minister of Foreign Affairs"]
    assert KnowledgeBase.build(table, "president").terms["value"].tolist() == ["Ana Alba"]
    assert "left out 2 facts of other attributes" in caplog.text
    filed = KnowledgeBase.build(table).terms.set_index("value")["attribute"]
    assert filed.to_dict() == {
        "Ana Alba": "president",
        "Luis Soto": "health_minister",
        "Rosa Paz": "foreign_minister",
    }
    with pytest.raises(TfwinError, match="no fact is of mayor; without --attribute"):
        KnowledgeBase.build(table, "mayor")


def test_an_unknown_office_in_a_table_of_offices_is_not_taken_for_the_named_one():
    table = facts([("Chile", name, "2000", "2004") for name in ("Ana Alba", "Luis Soto")])
    kb = KnowledgeBase.build(table.assign(office=["President", "Laureate"]), "president")
    assert kb.terms["value"].tolist() == ["Ana Alba"]


def test_offices_of_states_and_companies_are_filed_too():
    table = facts([("Ohio", "Ana Alba", "2000", "2004"), ("Borex", "Luis Soto", "2000", "2004")])
    kb = KnowledgeBase.build(table.assign(office=["Attorney General", "Chief Operating Officer"]))
    assert sorted(each.entity for each in kb.attributes.values()) == ["ORGANIZATION", "STATE"]
    assert len(kb.terms) == 2


def test_a_tables_own_items_become_links():
    table = facts([("Chile", "Ana Alba", "2000", "2004")]).assign(entity_qid="Q298", value_qid="Q42")
    assert KnowledgeBase.build(table, "president").query("ASK { wd:Q42 wdt:P39/wdt:P1001 wd:Q298 }")
