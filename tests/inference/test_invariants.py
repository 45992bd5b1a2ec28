import math
from dataclasses import replace

import pytest

from tests.inference.generated import PRESIDENT, SEED, frame, presidencies
from tfwin_kb.inference.invariants import weigh_invariants
from tfwin_kb.inference.papers import pose
from tfwin_kb.inputs import ReadOptions, gather
from tfwin_kb.mapping import (
    ONE_ENTITY_AT_A_TIME,
    ONE_ENTITY_EVER,
    ONE_VALUE_AT_A_TIME,
    ONE_VALUE_EVER,
    Attribute,
)
from tfwin_kb.settings import Settings

OF_AN_OFFICE = {ONE_ENTITY_EVER, ONE_VALUE_AT_A_TIME, ONE_ENTITY_AT_A_TIME}


def weigh(observations, stated=None, attribute=PRESIDENT):
    problem = pose(observations, replace(attribute, invariants=stated), Settings())
    return weigh_invariants(problem).set_index("invariant")


def those(tests, column):
    return set(tests.index[tests[column]])


def in_each_country(*mentions, countries=20):
    """Each mention is a name, a year and a count. Every country has its own people."""
    return frame(
        [
            (SEED, "tag", f"country{number}", f"{name} family{number}", year, count)
            for number in range(countries)
            for name, year, count in mentions
        ]
    )


def test_without_stated_invariants_those_that_hold_are_used():
    tests = weigh(frame(presidencies(0)[0]))
    assert those(tests, "holds") == those(tests, "used") == OF_AN_OFFICE
    assert not those(tests, "stated")


def test_stated_invariants_are_used_and_a_contradicted_one_is_reported(caplog):
    tests = weigh(frame(presidencies(0)[0]), (ONE_VALUE_EVER, ONE_ENTITY_EVER))
    assert those(tests, "used") == those(tests, "stated") == {ONE_VALUE_EVER, ONE_ENTITY_EVER}
    (warning,) = [record.getMessage() for record in caplog.records if record.levelname == "WARNING"]
    assert "one_value_ever" in warning and "8 of 8 cases" in warning


def test_an_empty_list_states_that_none_holds():
    assert not those(weigh(frame(presidencies(0)[0]), ()), "used")


def test_little_data_neither_shows_nor_contradicts_an_invariant(caplog):
    observations = in_each_country(("ana", 2000, 5), ("eva", 2000, 5), countries=1)
    assert not those(weigh(observations), "used")
    weigh(observations, (ONE_VALUE_AT_A_TIME,))
    assert "WARNING" not in caplog.text


@pytest.mark.parametrize(
    ("mentions", "is_violation"),
    [
        pytest.param([("ana", 2000, 5), ("eva", 2000, 5)], True, id="two at once"),
        pytest.param(
            [("ana", 1999, 2), ("ana", 2000, 9), ("ana", 2001, 2), ("eva", 2000, 9)], True, id="within"
        ),
        pytest.param(
            [("ana", 1999, 2), ("ana", 2000, 9), ("eva", 2000, 9), ("ida", 2000, 9)], True, id="three"
        ),
        pytest.param([("ana", 1999, 2), ("ana", 2000, 9), ("eva", 2000, 9)], False, id="handover"),
        pytest.param([("ana", 2000, 5), ("ana maria", 2000, 5)], False, id="spelling"),
        pytest.param([("ana", 2000, 50), ("eva", 2000, 1)], False, id="slip"),
        pytest.param(
            [("ana", 2000, 5), ("eva", 2000, 5), ("eva", 1990, 40), ("eva", 2001, 1)], False, id="stray year"
        ),
    ],
)
def test_what_breaks_one_value_at_a_time(mentions, is_violation):
    test = weigh(in_each_country(*mentions)).loc[ONE_VALUE_AT_A_TIME]
    assert (test["violation_rate"] > 0, test["holds"]) == (is_violation, not is_violation)


def test_the_p_value_is_the_binomial_tail():
    rows = [(SEED, "tag", f"country{number}", f"holder{number}", 2000, 3) for number in range(30)]
    rows += [(SEED, "tag", f"country{number}", f"rival{number}", 2000, 3) for number in range(6)]
    test = weigh(frame(rows)).loc[ONE_VALUE_AT_A_TIME]
    tail = sum(math.comb(30, broken) * 0.1**broken * 0.9 ** (30 - broken) for broken in range(6, 31))
    assert [test["cases"], test["violation_rate"], test["p_value"]] == pytest.approx([30, 0.2, tail])


def test_observations_without_time_test_only_what_holds_ever():
    tests = weigh(in_each_country(("ana", 0, 5), ("eva", 0, 5)))
    assert those(tests, "holds") == {ONE_ENTITY_EVER, ONE_ENTITY_AT_A_TIME}
    assert tests.loc[ONE_VALUE_AT_A_TIME, "cases"] == 0


@pytest.mark.parametrize(
    ("file", "expected"),
    [
        ("CP", dict.fromkeys(["president", "prime_minister", "foreign_minister"], OF_AN_OFFICE)),
        ("SP", {"player": {ONE_ENTITY_AT_A_TIME}, "coach": {ONE_VALUE_AT_A_TIME, ONE_ENTITY_AT_A_TIME}}),
    ],
)
def test_the_authors_data_show_the_invariants_of_the_world(shared, file, expected):
    observations = gather([shared / f"data/tfwin/data_text_{file}.txt.zip"], ReadOptions()).observations
    found = {name: those(weigh(observations, attribute=Attribute.load(name)), "holds") for name in expected}
    assert found == expected
