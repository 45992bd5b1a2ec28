import itertools
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.inference import transcription
from tests.inference.generated import (
    CURRENT,
    FORMER,
    GOLFER,
    LEADER,
    PRESIDENT,
    SEED,
    frame,
    presidencies,
    run,
    spans,
)
from tfwin_kb.inference import tfwin
from tfwin_kb.inference.papers import pose
from tfwin_kb.mapping import INVARIANTS, ONE_ENTITY_AT_A_TIME
from tfwin_kb.settings import COUNTS, SIGNALS, Settings

COMBINATIONS = [chosen for size in range(5) for chosen in itertools.combinations(INVARIANTS, size)]


def assert_equals_transcription(rows, invariants, **variant):
    found = tfwin.infer(pose(frame(rows), replace(PRESIDENT, invariants=invariants), Settings(**variant)))
    intervals, reliability = transcription.tfwin(rows, [SEED], invariants, **variant)
    terms = {
        (term.entity, term.value): (int(term.start), int(term.end or term.end_earliest))
        for term in found.terms.itertuples()
    }
    assert terms == intervals
    ours = found.patterns.set_index(["pattern", "signal"])["reliability"].to_dict()
    assert ours == pytest.approx(reliability)


@pytest.mark.parametrize("invariants", COMBINATIONS, ids="+".join)
def test_every_variant_equals_the_transcription(invariants):
    rows, _ = presidencies(COMBINATIONS.index(invariants), countries=4)
    for counts, shared_reliability in itertools.product(COUNTS, (False, True)):
        alpha = 7 if counts in ("both", "trust") else 2
        assert_equals_transcription(
            rows, invariants, alpha=alpha, counts=counts, shared_reliability=shared_reliability
        )


@settings(max_examples=120)
@given(
    rows=st.lists(
        st.tuples(
            st.sampled_from([SEED, FORMER, LEADER]),
            st.sampled_from(SIGNALS),
            st.sampled_from("abc"),
            st.sampled_from("wxyz"),
            st.integers(2000, 2007),
            st.integers(1, 4),
        ),
        min_size=15,
        max_size=40,
    ),
    invariants=st.sampled_from(COMBINATIONS),
    alpha=st.integers(1, 4),
    counts=st.sampled_from(COUNTS),
    shared_reliability=st.booleans(),
)
def test_crowded_data_full_of_ties_equal_the_transcription(
    rows, invariants, alpha, counts, shared_reliability
):
    rows = [(SEED, "tag", "a", "w", 2003, 2), *rows]
    assert_equals_transcription(
        rows, invariants, alpha=alpha, counts=counts, shared_reliability=shared_reliability
    )


def test_planted_terms_and_the_signs_of_the_published_reliabilities_are_found():
    rows, planted = presidencies(0, countries=12)
    found = run(rows, method="tfwin")
    assert planted.keys() <= {span[:2] for span in spans(found)}
    reliability = found.patterns.set_index(["pattern", "signal"])["reliability"]
    assert reliability[FORMER, "post"] < 0 < reliability[FORMER, "tag"]
    assert reliability[CURRENT, "tag"] < 0 < reliability[CURRENT, "post"]
    assert reliability[GOLFER].max() < 0 < reliability[SEED].min()


def test_a_worked_example():
    rows = [
        (SEED, "tag", "mexico", "fox", 2001, 30),
        (SEED, "tag", "mexico", "fox", 2005, 20),
        (SEED, "tag", "mexico", "zedillo", 2003, 10),  # the conflict that ends the seeding
        (LEADER, "tag", "mexico", "fox", 2002, 9),
        (LEADER, "tag", "mexico", "zedillo", 2002, 1),
        (LEADER, "tag", "chile", "lagos", 2002, 7),
        (LEADER, "tag", "peru", "toledo", 2002, 6),
        (GOLFER, "tag", "mexico", "ochoa", 2004, 8),
        (GOLFER, "tag", "fiji", "singh", 2004, 50),
    ]
    found = run(rows, method="tfwin")
    assert spans(found) == [("chile", "lagos", "2002", "2002"), ("mexico", "fox", "2001", "2005")]
    patterns = found.patterns.set_index("pattern")
    assert patterns["reliability"].to_dict() == pytest.approx({SEED: 40 / 60, LEADER: 15 / 17, GOLFER: -1})
    assert patterns["precision"].to_dict() == pytest.approx({SEED: 50 / 60, LEADER: 16 / 23, GOLFER: 0})
    assert found.terms["confidence"][0] == pytest.approx((1 + 15 / 17) / 2)
    reasons = found.candidates.set_index("value")["reason"]
    for value, words in {
        "fox": "seed",
        "lagos": "reliable patterns",
        "zedillo": "fox (mexico)",
        "toledo": "support of 7",
        "singh": "negative",
    }.items():
        assert words in reasons[value]


def test_a_term_is_never_stretched_across_another():
    rows = [
        (SEED, "tag", "chile", "bachelet", 2007, 30),
        (SEED, "tag", "chile", "pinera", 2012, 20),
        (SEED, "tag", "chile", "bachelet", 2015, 10),
    ]
    assert [span[1:] for span in spans(run(rows, method="tfwin"))] == [
        ("bachelet", "2007", "2007"),
        ("pinera", "2012", "2012"),
    ]
    assert spans(run(rows, (ONE_ENTITY_AT_A_TIME,), method="tfwin"))[0][2:] == ("2007", "2015")


def test_a_term_that_reaches_the_newest_document_has_no_end():
    rows = [
        (SEED, "post", "chile", value, year, 9) for value, year in (("a", 2001), ("b", 2002), ("b", 2004))
    ]
    terms = run(rows, method="tfwin").terms
    assert terms[["start", "end", "end_earliest"]].to_numpy().tolist() == [
        ["2001", "2001", ""],
        ["2002", "", "2004"],
    ]
