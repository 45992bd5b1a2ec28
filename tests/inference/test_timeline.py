from dataclasses import fields, replace
from itertools import combinations

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.inference import planted
from tests.inference.planted import FORMER, GOLFER, SEED, VICE, observations_of
from tfwin_kb import KnowledgeBase, mapping
from tfwin_kb.inference import infer
from tfwin_kb.inference.timeline import dating
from tfwin_kb.settings import Settings
from tfwin_kb.time.years import spanned_years

PRESIDENT = mapping.Attribute.load("president")


def inferred(observations, invariants=PRESIDENT.invariants):
    if isinstance(observations, list):
        observations = observations_of(observations)
    return infer(observations, replace(PRESIDENT, invariants=tuple(invariants)), Settings())


def spans(found):
    return [tuple(row) for row in found.terms[["value", "start", "end"]].to_numpy()]


def years_of(terms):
    return {
        (entity, value, year)
        for entity, value, first, last in terms
        for year in range(max(first, planted.FIRST_YEAR), min(last, planted.LAST_YEAR) + 1)
    }


def found_terms(found):
    years = spanned_years(found.terms)
    columns = (found.terms["entity"], found.terms["value"], years["first_year"], years["last_year"])
    return [planted.Term(*term) for term in zip(*columns, strict=True)]


def holding(value, first, last, entity="Chile", count=6, pattern=SEED):
    return [(pattern, entity, value, "post", year, count) for year in range(first, last + 1)]


@pytest.fixture(scope="module")
def world():
    terms, observations = planted.plant()
    return terms, observations, inferred(observations)


def test_planted_terms_are_recovered(world):
    terms, _, found = world
    true, told = years_of(terms), years_of(found_terms(found))
    assert len(true & told) / len(told) > 0.97
    assert len(true & told) / len(true) > 0.95
    assert {term[:2] for term in found_terms(found)} <= {term[:2] for term in terms}
    assert abs(len(found.terms) - len(terms)) <= 0.05 * len(terms)


@pytest.mark.parametrize(
    ("pattern", "signal", "sign"),
    [
        (SEED, "post", 1),
        (SEED, "tag", 1),
        (FORMER, "post", -1),
        (FORMER, "tag", 1),
        (planted.CURRENT, "post", 1),
        (planted.CURRENT, "tag", -1),
        (GOLFER, "post", -1),
        (GOLFER, "tag", -1),
    ],
)
def test_reliabilities_have_the_papers_signs(world, pattern, signal, sign):
    assert sign * world[2].patterns.set_index(["pattern", "signal"])["reliability"][pattern, signal] > 0.4


def test_patterns_without_cues_are_learned(world):
    patterns = world[2].patterns.query("signal == 'post'").set_index("pattern")
    assert patterns["precision"][planted.PARAPHRASE] > 0.8
    assert patterns["precision"][GOLFER] < 0.1
    assert list(patterns["timing"][[planted.TAKES_OVER, SEED, FORMER]]) == ["start", "inside", "after"]


def test_ranges_hold_the_planted_starts_when_mentions_are_few():
    terms, observations = planted.plant(countries=60, mentions=0.6)
    found = inferred(observations).terms.drop_duplicates(["entity", "value"], keep=False).query("start != ''")
    both = found.merge(
        pd.DataFrame(terms).drop_duplicates(["entity", "value"], keep=False), on=["entity", "value"]
    )
    earliest, latest = (
        both[bound].mask(both[bound] == "", both["start_x"]).astype(int)
        for bound in ("start_earliest", "start_latest")
    )
    assert both["start_y"].between(earliest, latest).mean() > 0.8
    assert (latest - earliest).mean() < 2.5


@pytest.mark.parametrize("signal", ["post", "tag"])
def test_one_signal_is_enough(world, signal):
    terms, observations, _ = world
    told = years_of(found_terms(inferred(observations[observations["signal"] == signal])))
    assert 2 * len(told & years_of(terms)) / (len(told) + len(years_of(terms))) > 0.88


def test_the_length_of_terms_is_learned():
    lone = observations_of(holding("Seen Once", 1998, 1998, "Elsewhere", count=1))
    guesses = []
    for lengths in ((1, 2), (10, 16)):
        found = inferred(pd.concat([planted.plant(20, lengths)[1], lone]).astype(lone.dtypes.astype(str)))
        (term,) = (term for term in found_terms(found) if term.value == "Seen Once")
        guesses.append(term.end - term.start)
    assert guesses[0] <= 4
    assert guesses[1] >= 9


def test_order_and_batches_change_nothing(world, monkeypatch):
    _, observations, found = world
    monkeypatch.setattr(dating, "_BATCH", 40)
    again = inferred(observations.sample(frac=1, random_state=0))
    for table in fields(found):
        pd.testing.assert_frame_equal(getattr(found, table.name), getattr(again, table.name))


def test_a_holder_who_returns_has_two_terms_and_the_last_term_is_open():
    rows = holding("Lagos", 2003, 2006) + holding("Bachelet", 2006, 2010) + holding("Piñera", 2010, 2014)
    found = inferred(rows + holding("Bachelet", 2014, 2018) + holding("Piñera", 2018, 2020))
    assert spans(found)[1:] == [
        ("Bachelet", "2006", "2010"),
        ("Piñera", "2010", "2014"),
        ("Bachelet", "2014", "2018"),
        ("Piñera", "2018", ""),
    ]
    running = found.terms.iloc[-1]
    assert (running["end_earliest"], running["end_latest"]) == ("2020", "")
    assert running["last_year"] >= 2020


def test_a_short_term_parts_a_long_holders_years():
    found = inferred(holding("Long", 2009, 2021) + holding("Brief", 2021, 2022) + holding("Long", 2023, 2026))
    assert [value for value, _, _ in spans(found)] == ["Long", "Brief", "Long"]


def test_several_holders_share_one_year():
    rows = holding("Before", 1996, 2001) + holding("After", 2001, 2006)
    found = inferred(rows + holding("Puerta", 2001, 2001) + holding("Saá", 2001, 2001))
    assert spans(found)[1:3] == [("Puerta", "2001", "2001"), ("Saá", "2001", "2001")]
    assert (spans(found)[0][2], spans(found)[3][1]) == ("2001", "2001")


def test_without_an_invariant_many_hold_at_once():
    rows = [row for value in ("Ada", "Bo", "Cy") for row in holding(value, 2000, 2006)]
    assert {
        term.value for term in found_terms(inferred(rows, ())) if term.start <= 2001 < 2005 <= term.end
    } == {"Ada", "Bo", "Cy"}


def test_a_deputy_or_a_former_holder_displaces_nobody():
    rows = holding("Clinton", 1993, 2001, count=2) + holding("Gore", 1993, 2001, count=50, pattern=VICE)
    found = inferred(rows + holding("Carter", 2000, 2000, count=1, pattern=FORMER))
    assert list(found.terms["value"]) == ["Clinton"]


@pytest.mark.parametrize(
    "pattern",
    [
        FORMER,
        "assassinated $COUNTRY president $PERSON",
        "first president of $COUNTRY $PERSON",
        "$PERSON , who became president of $COUNTRY",
    ],
)
def test_an_obituary_is_no_term(pattern):
    found = inferred(holding("Sitting", 2002, 2008) + holding("Recalled", 2015, 2015, "Peru", 1, pattern))
    assert list(found.terms["value"]) == ["Sitting"]


@pytest.mark.parametrize(("later_mentions", "last_year"), [(1, 2003), (20, 2008)])
def test_a_death_ends_a_term_unless_the_later_news_outweighs_it(later_mentions, last_year):
    rows = holding("Slain", 2000, 2003, count=later_mentions) + holding(
        "Slain", 2005, 2008, count=later_mentions
    )
    rows += holding("Slain", 2003, 2003, count=1, pattern="assassinated $COUNTRY president $PERSON")
    (term,) = found_terms(inferred(rows))
    assert abs(term.end - last_year) <= 1


def test_one_stray_date_from_before_the_documents_is_no_term():
    rows = [(SEED, "Peru", "Aside", "tag", 1985, 1), (SEED, "Cuba", "Attested", "tag", 1985, 5)]
    assert set(inferred(rows + holding("Sitting", 2002, 2008, count=1)).terms["value"]) == {
        "Sitting",
        "Attested",
    }


def test_a_word_of_the_seed_is_no_cue():
    seed = "$COUNTRY first minister $PERSON"
    attribute = mapping.Attribute.from_dict(
        {"name": "head", "entity": "COUNTRY", "value": "PERSON", "seeds": [seed]}
    )
    found = infer(observations_of(holding("Salmond", 2007, 2014, pattern=seed)), attribute, Settings())
    assert found_terms(found) == [("Chile", "Salmond", 2007, 2014)]


def test_has_ruled_dates_a_start_and_reaches_the_documents():
    rows = [("president $PERSON , who has ruled $COUNTRY", "Peru", "Lasting", "tag", 1990, 9)]
    rows += [*holding("Sitting", 2002, 2008), (SEED, "Peru", "Lasting", "tag", 1990, 2)]
    (term,) = (term for term in found_terms(inferred(rows)) if term.value == "Lasting")
    assert term.start == 1990
    assert term.end >= 2002


def test_silence_does_not_end_a_term_where_holders_never_change():
    rows = [row for entity in range(20) for row in holding(f"Seat {entity}", 2000, 2020, f"Land {entity}")]
    terms = inferred(rows + holding("Quiet", 2005, 2010, count=1)).terms
    assert set(terms["start"]) == set(terms["end"]) == {""}


def test_years_in_another_office_are_not_in_the_term():
    rows = holding("Medvedev", 2008, 2012, pattern="$COUNTRY prime minister $PERSON", count=20)
    found = inferred(rows + holding("Medvedev", 2012, 2020, count=1))
    assert spans(found)[0][:2] in {("Medvedev", "2012"), ("Medvedev", "2013")}


def test_mentions_from_january_to_december_rule_out_a_handover():
    sitting = [(SEED, "Chile", "Sitting", "post", 2019, 3, month, "") for month in range(1, 13)]
    (term,) = inferred(sitting).terms.itertuples()
    assert (term.start, term.start_latest, term.end_earliest, term.end) == ("", "2019", "2019", "")
    assert (term.first_year, term.last_year) == (2019, 2019)


def test_a_start_before_the_documents_is_open_unless_the_text_marks_it():
    rows = holding("Unmarked", 2002, 2008) + holding("Marked", 2002, 2008, "Peru")
    terms = inferred([*rows, (SEED, "Peru", "Marked", "tag", 1994, 2, 0, "start")]).terms.set_index("value")
    assert list(terms.loc["Unmarked", ["start", "start_earliest", "start_latest"]]) == ["", "", "2002"]
    assert list(terms.loc["Marked", ["start", "first_year"]]) == ["1994", 0]


def test_an_oath_dates_the_start_to_the_month():
    rows = [(SEED, "Chile", "Lagos", "post", 2000, 1, 3, "start"), *holding("Lagos", 2001, 2005)]
    assert spans(inferred(rows))[0][1] == "2000-03"


def test_a_pair_without_any_time_has_a_term_without_dates():
    found = inferred([(SEED, "Chile", "Lagos", "post", 0, 3), (GOLFER, "Chile", "Putter", "post", 0, 3)])
    assert spans(found) == [("Lagos", "", "")]


def test_spellings_are_one_holder():
    found = inferred(
        holding("Ricardo Lagos", 2000, 2003) + holding("Ricardo Lagos Escobar", 2004, 2006, count=2)
    )
    assert list(found.terms["value"]) == ["Ricardo Lagos"]
    assert found.spellings[["spelling", "value"]].to_numpy().tolist() == [
        ["Ricardo Lagos Escobar", "Ricardo Lagos"]
    ]


def test_each_candidate_says_why_it_won_or_lost():
    rows = holding("Lagos", 2000, 2006, count=30) + holding("Stray", 2003, 2003, count=1)
    rows += holding("Putter", 2002, 2003, pattern=GOLFER) + holding("Lagos", 2003, 2003, "Peru", count=1)
    reasons = inferred(rows).candidates.set_index(["entity", "value"])
    assert list(reasons.index[reasons["accepted"]]) == [("Chile", "Lagos")]
    assert "A seed is in 210 of its 210 mentions" in reasons["reason"]["Chile", "Lagos"]
    assert "around 2003 fall inside the term of Lagos (Chile)" in reasons["reason"]["Chile", "Stray"]
    assert "100% of its years fall inside other terms" in reasons["reason"]["Chile", "Putter"]
    assert "allows it or Lagos (Chile)" in reasons["reason"]["Peru", "Lagos"]


ROW = st.tuples(
    st.sampled_from([SEED, SEED, FORMER, VICE, GOLFER]),
    st.sampled_from("ABC"),
    st.sampled_from("pqrst"),
    st.sampled_from(["post", "tag"]),
    st.integers(1995, 2010) | st.sampled_from([0, 1, 1600, 9999]),
    st.sampled_from([1, 2, 30, 10**9]),
    st.integers(0, 12),
    st.sampled_from(["", "", "start", "end"]),
)


@pytest.mark.filterwarnings("error")
@settings(max_examples=120)
@given(st.lists(ROW, min_size=1, max_size=60), st.sets(st.sampled_from(mapping.INVARIANTS)))
def test_any_input_gives_sound_terms_under_any_invariants(rows, invariants):
    found = inferred([(SEED, *rows[0][1:]), *rows[1:]], sorted(invariants))
    for term in found.terms.itertuples():
        assert 0.5 <= term.confidence < 1
        for names in (
            ("start_earliest", "start", "start_latest"),
            ("start", "end_earliest", "end", "end_latest"),
            ("start_latest", "end_earliest") if not term.start else (),
        ):
            years = [year for name in names if (year := getattr(term, name)[:4])]
            assert years == sorted(years)
    for one, other in combinations(found_terms(found), 2):
        overlap = one.start < other.end and other.start < one.end
        if one[:2] == other[:2]:
            assert not overlap
        elif one.entity == other.entity:
            assert mapping.ONE_VALUE_EVER not in invariants
            assert not (overlap and mapping.ONE_VALUE_AT_A_TIME in invariants)
        elif one.value == other.value:
            assert mapping.ONE_ENTITY_EVER not in invariants
            assert not (overlap and mapping.ONE_ENTITY_AT_A_TIME in invariants)
    assert found.candidates["accepted"].sum() == len(found.terms)
    assert found.candidates["score"].between(0, 1).all()
    assert found.patterns["reliability"].between(-1, 1).all()


def test_the_last_year_of_real_documents_ends_no_term_unless_they_say_so(shared):
    kb = KnowledgeBase.build(shared / "data/news/wikinews_2019.csv", ["president", "prime_minister"])
    ends = kb.terms.set_index("value")["end"]
    assert ends[["Andrzej Duda", "Narendra Modi", "Mateusz Morawiecki"]].tolist() == ["", "", ""]
    assert ends["Akilisi Pohiva"].startswith("2019")
