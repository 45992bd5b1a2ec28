"""The default method, on observations made from terms that are known."""

from dataclasses import replace
from itertools import combinations

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.inference import planted
from tests.inference.planted import FORMER, GOLFER, SEED, VICE, observations_of
from tfwin_kb import tables
from tfwin_kb.inference import infer
from tfwin_kb.mapping import INVARIANTS, INVARIANTS_BY_SIDE, Attribute
from tfwin_kb.settings import Settings
from tfwin_kb.time import columns

PRESIDENT = Attribute.load("president")


def run(observations, invariants=PRESIDENT.invariants):
    return infer(observations, replace(PRESIDENT, invariants=invariants), Settings())


def seen(value, years, entity="Chile", count=3, pattern=SEED):
    return [(pattern, entity, value, "post", year, count) for year in years]


def sure_spans(rows, **options):
    terms = run(observations_of(rows), **options).terms.sort_values(["held_from", "value"])
    return [tuple(row) for row in terms[["value", "held_from", "held_until"]].to_numpy()]


@pytest.fixture(scope="module")
def world():
    terms, observations = planted.plant(mentions=8.0)
    found = run(observations)
    truth = pd.DataFrame(terms).rename(columns={"start": "true_start", "end": "true_end"})
    both = found.terms.reset_index(names="row").merge(truth, how="left")
    overlap = both[["last_year", "true_end"]].min(axis=1) - both[["first_year", "true_start"]].max(axis=1)
    return (
        truth,
        observations,
        found,
        both.loc[overlap.sort_values().index].drop_duplicates("row", keep="last"),
    )


def test_planted_terms_are_found_once_each_and_nothing_else(world):
    truth, _, _, matched = world
    assert matched["true_start"].notna().all()
    distinct = matched.drop_duplicates(["entity", "value", "true_start"])
    assert len(distinct) >= 0.95 * len(truth)
    assert len(distinct) >= 0.98 * len(matched)


def test_what_is_stated_of_planted_terms_is_right_19_times_in_20(world):
    matched = world[3]

    def share(column, compare, true):
        given = matched[matched[column] != ""]
        assert len(given) >= 10, column
        return getattr(given[column].str[:4].astype(int), compare)(given[true]).mean()

    assert share("start", "eq", "true_start") >= 0.95
    assert share("end", "eq", "true_end") >= 0.95
    assert share("held_from", "ge", "true_start") >= 0.95
    assert share("held_until", "le", "true_end") >= 0.95
    assert share("start_earliest", "le", "true_start") >= 0.95
    assert share("end_latest", "ge", "true_end") >= 0.95


def test_what_patterns_mean_is_learned(world):
    posted = world[2].patterns.query("signal == 'post'").set_index("pattern")
    assert posted.loc[planted.PARAPHRASE, "precision"] > 0.9
    assert posted.loc[[GOLFER, VICE], "precision"].max() < 0.1
    assert posted.loc[planted.PARAPHRASE, "reliability"] > 0.5 > -0.5 > posted.loc[FORMER, "reliability"]
    assert posted.loc[planted.TAKES_OVER, "timing"] == "start"


def test_the_order_of_the_observations_changes_nothing(world):
    _, observations, found, _ = world
    again = run(observations.sample(frac=1, random_state=0).reset_index(drop=True))
    pd.testing.assert_frame_equal(again.terms, found.terms)


def test_every_year_of_sightings_is_in_the_sure_span():
    rows = seen("Ana", range(1990, 1996), count=25) + seen("Eva", range(1996, 2002), count=25)
    assert sure_spans(rows) == [("Ana", "1990", "1995"), ("Eva", "1996", "2001")]


def test_silence_neither_ends_a_term_nor_splits_it():
    rows = seen("Ana", [1990, 1991, 1994, 1995]) + seen("Eva", range(1990, 2005), entity="Peru")
    (ana,) = run(observations_of(rows)).terms.query("value == 'Ana'").to_dict("records")
    assert (ana["held_from"], ana["held_until"]) == ("1990", "1995")
    assert (ana["start"], ana["end"], ana["ended"]) == ("", "", False)


def test_a_holder_who_returns_has_two_terms():
    rows = seen("Ana", [*range(2006, 2010), *range(2014, 2018)]) + seen("Eva", range(2010, 2014))
    assert sure_spans(rows) == [("Ana", "2006", "2009"), ("Eva", "2010", "2013"), ("Ana", "2014", "2017")]


def test_one_stray_sighting_in_a_rivals_term_gives_no_term():
    rows = seen("Ana", range(2000, 2008), count=6) + seen("Eva", [2004], count=1)
    assert sure_spans(rows) == [("Ana", "2000", "2007")]


def test_someone_only_called_former_has_an_ended_term_without_dates():
    rows = seen("Ana", range(2000, 2004)) + seen("Eva", [2001, 2002, 2003], pattern=FORMER)
    (eva,) = run(observations_of(rows)).terms.query("value == 'Eva'").to_dict("records")
    assert (eva["held_from"], eva["end"], eva["end_latest"], eva["ended"]) == ("", "", "2001", True)


def test_without_an_invariant_two_values_hold_at_once():
    rows = seen("Ana", range(2000, 2006)) + seen("Eva", range(2001, 2005))
    assert sure_spans(rows, invariants=()) == [("Ana", "2000", "2005"), ("Eva", "2001", "2004")]


ROWS = st.lists(
    st.tuples(
        st.sampled_from([SEED, SEED, SEED, FORMER, GOLFER]),
        st.sampled_from(["Chile", "Peru"]),
        st.sampled_from(["Ana", "Eva", "Rosa"]),
        st.sampled_from(["post", "post", "tag"]),
        st.sampled_from([0, *range(2000, 2008)]),
        st.integers(1, 9),
    ).flatmap(
        lambda row: st.tuples(
            *map(st.just, row), st.integers(0, 12 * bool(row[4])), st.sampled_from(["", "", "start", "end"])
        )
    ),
    max_size=25,
)


@settings(max_examples=60)
@given(ROWS, st.sets(st.sampled_from(INVARIANTS)))
def test_any_observations_give_terms_that_obey_the_invariants_and_agree_with_themselves(rows, invariants):
    terms = run(observations_of(rows + seen("Ana", [2003])), tuple(sorted(invariants))).terms
    assert terms["confidence"].between(0.5, 1, inclusive="neither").all()
    dated = terms[terms["held_from"] != ""]
    for early, late in combinations(
        ("start_earliest", "start", "held_from", "held_until", "end", "end_latest"), 2
    ):
        assert (columns.spans(dated[early])[0] <= columns.spans(dated[late])[1]).all(), (early, late)
    assert (dated["first_year"] <= dated["held_from"].str[:4].astype(int)).all()
    assert (dated["last_year"] >= dated["held_until"].str[:4].astype(int)).all()
    assert ((terms["start"] != "") == terms["start_basis"].isin([tables.REPORTED, tables.SUCCESSION])).all()

    for side, other in (("entity", "value"), ("value", "entity")):
        ever, at_a_time = INVARIANTS_BY_SIDE[side]
        if ever in invariants:
            assert (terms.groupby(side)[other].nunique() == 1).all()
        if {ever, at_a_time} & invariants:
            for _, own in dated.groupby(side):
                begun, lasted = columns.spans(own["held_from"])[1], columns.spans(own["held_until"])[0]
                for one, two in combinations(range(len(own)), 2):
                    assert min(lasted[one], lasted[two]) <= max(begun[one], begun[two])
