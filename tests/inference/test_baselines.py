import math

import pytest

from tests.inference.generated import GOLFER, LEADER, SEED, run, spans
from tfwin_kb.mapping import ONE_ENTITY_AT_A_TIME

VOTES = [
    (SEED, "tag", "chile", "bachelet", 2007, 3),
    (LEADER, "post", "chile", "bachelet", 2007, 3),
    (SEED, "tag", "chile", "lagos", 2007, 5),
    (SEED, "tag", "chile", "bachelet", 2008, 1),
    (SEED, "tag", "chile", "pinera", 2012, 4),
    (SEED, "tag", "chile", "bachelet", 2015, 2),
    (GOLFER, "post", "chile", "aguilar", 2020, 2),
    (GOLFER, "post", "chile", "niemann", 2020, 2),
]


def test_each_year_goes_to_the_most_mentioned_and_a_tie_to_nobody():
    found = run(VOTES, method="majority")
    assert [span[1:] for span in spans(found)] == [
        ("bachelet", "2007", "2008"),
        ("bachelet", "2015", "2015"),
        ("pinera", "2012", "2012"),
    ]
    assert list(found.terms["confidence"]) == pytest.approx([7 / 14, 2 / 3, 4 / 5])
    reasons = found.candidates.set_index("value")["reason"]
    assert "outvoted in its best year by bachelet" in reasons["lagos"]
    assert "tied" in reasons["aguilar"] and "tied" in reasons["niemann"]


def test_intervals_run_from_the_first_year_won_to_the_last():
    assert [span[1:] for span in spans(run(VOTES, method="majority-intervals"))] == [
        ("bachelet", "2007", "2015"),
        ("pinera", "2012", "2012"),
    ]


@pytest.mark.parametrize("method", ["majority", "majority-intervals", "truthfinder"])
def test_where_only_values_are_limited_entities_compete_for_them(method):
    rows = [
        (SEED, "tag", "cubs", "banks", 1960, 3),
        (LEADER, "tag", "cubs", "banks", 1960, 3),
        (SEED, "tag", "cubs", "santo", 1960, 1),
        (SEED, "tag", "mets", "banks", 1960, 1),
    ]
    found = run(rows, (ONE_ENTITY_AT_A_TIME,), method=method)
    assert [span[:2] for span in spans(found)] == [("cubs", "banks"), ("cubs", "santo")]


@pytest.mark.parametrize("method", ["majority", "majority-intervals", "truthfinder"])
def test_nothing_but_a_tie_gives_no_term(method):
    found = run([(SEED, "tag", "chile", value, 2000, 1) for value in "ab"], method=method)
    assert not len(found.terms) and len(found.candidates) == 2


def test_truthfinder_prefers_the_pattern_that_was_right_elsewhere():
    rows = [(GOLFER, "tag", "fiji", "a golfer", 2000, 99)]
    rows += [(SEED, "tag", "fiji", "the president", year, 1) for year in (2001, 2004)]
    for country in ("chile", "peru", "mexico"):
        rows += [(pattern, "tag", country, f"president of {country}", 2000, 1) for pattern in (SEED, LEADER)]
        rows += [(GOLFER, "tag", country, f"golfer of {country}", 2000, 1)]
    found = spans(run(rows, method="truthfinder"))
    assert len(found) == 4 and ("fiji", "the president", "2001", "2004") in found


def test_truthfinder_reaches_the_fixed_point_of_its_equations():
    found = run(VOTES, method="truthfinder")
    trustworthiness = (found.patterns.set_index(["pattern", "signal"])["reliability"] + 1) / 2
    confidence = found.candidates.set_index("value")["score"]
    claims = {(row[:2], row[3]) for row in VOTES}
    evidence = {
        value: sum(-math.log(1 - trustworthiness[source]) for source, claimed in claims if claimed == value)
        for value in confidence.index
    }
    for value, own in evidence.items():
        adjusted = own - 0.5 * 0.5 * (sum(evidence.values()) - own)
        assert confidence[value] == pytest.approx(1 / (1 + math.exp(-0.3 * adjusted)), abs=1e-4)
    for source, trusted in trustworthiness.items():
        assert trusted == pytest.approx(confidence[[value for by, value in claims if by == source]].mean())
