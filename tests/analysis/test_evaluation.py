import json
import random
import subprocess
import sys

import pandas as pd
import pytest

from tfwin_kb import KnowledgeBase, tables
from tfwin_kb.analysis.evaluation import evaluate, evaluate_snapshot
from tfwin_kb.errors import TfwinError
from tfwin_kb.mapping import Attribute

PRESIDENT = Attribute.load("president")


def terms(*rows):
    columns = ["entity", "start", "end", "value", "confidence"][: len(rows[0])]
    return tables.conform(pd.DataFrame(rows, columns=columns), tables.TERMS)


TRUTH = terms(("Mexico", "2000", "2005", "Vicente Fox"), ("Mexico", "2006", "2009", "Felipe Calderón"))
FOUND = terms(
    ("mexico", "1998", "2006-11-30", "vicente_fox", 0.9),
    ("mexico", "2006-12-01", "2007", "felipe_calderon", 0.8),
    ("mexico", "2009", "2012", "lorena_ochoa", 0.6),
    ("fiji", "2000", "2004", "vijay_singh", 0.5),
)


def test_the_measures_of_a_worked_example():
    scored = evaluate(FOUND, TRUTH, PRESIDENT)
    assert scored.paper == pytest.approx((8 / 9, 8 / 10, 16 / 19))
    assert scored.strict == pytest.approx((8 / 11, 8 / 10, 16 / 21))
    assert scored.holders == pytest.approx((2 / 4, 1, 4 / 6))
    points = scored.curve[["confidence", "precision", "recall"]].to_numpy().tolist()
    assert points == [[0.9, 1, 0.6], [0.8, 1, 0.8], [0.6, 8 / 9, 0.8]]
    assert scored.auc == pytest.approx(0.8)


def test_errors_are_listed_as_runs_of_years():
    scored = evaluate(FOUND, TRUTH, PRESIDENT)
    assert scored.errors.drop(columns=["attribute", "entity", "confidence"]).to_numpy().tolist() == [
        ["wrong holder", "lorena_ochoa", 2009, 2009, "Felipe Calderón"],
        ["outside the term", "vicente_fox", 1998, 1999, ""],
        ["missed", "Felipe Calderón", 2008, 2008, ""],
        ["missed", "Felipe Calderón", 2009, 2009, "lorena_ochoa"],
    ]
    assert all(part in str(scored) for part in ("0.842", "AUC 0.800", "Missed: 2", "lorena_ochoa"))


def test_stated_dates_are_reported_before_the_estimates():
    scored = evaluate(FOUND, TRUTH, PRESIDENT)
    assert scored.statements["fault"].tolist() == ["wrong start", "wrong end", "not a holder"]
    assert (
        str(scored).index("statements")
        < str(scored).index("paper")
        < str(scored).index("Wrong statements: 3")
    )


def test_every_attribute_of_the_truth_is_scored_and_an_unnamed_one_is_refused(caplog):
    caplog.set_level("INFO")
    attributes = [PRESIDENT, Attribute.load("prime_minister")]
    terms = pd.concat([FOUND.assign(attribute=each.name) for each in attributes])
    truth = pd.concat([TRUTH.assign(attribute=name) for name in ("president", "Prime Minister", "mayor")])
    assert evaluate(terms, truth, attributes).by_attribute["right_years"].tolist() == [8, 8]
    assert "Left out: the truth's terms of mayor" in caplog.text
    with pytest.raises(TfwinError, match="choose president or prime_minister with --attribute"):
        evaluate(terms, TRUTH, attributes)


def test_only_the_given_years_are_judged():
    scored = evaluate(FOUND, TRUTH, PRESIDENT, (2000, 2007))
    assert scored.paper == scored.strict == (1, 1, 1)
    assert not len(scored.errors)


def test_a_true_term_without_an_end_runs_to_the_last_year_judged():
    truth = terms(("mexico", "2000", "", "vicente_fox"))
    assert evaluate(FOUND, truth, PRESIDENT, (2000, 2005)).strict == (1, 1, 1)


def test_terms_without_time_are_judged_as_pairs():
    scored = evaluate(FOUND.assign(start="", end=""), TRUTH, PRESIDENT)
    assert (scored.paper, scored.strict, scored.auc, scored.holders.precision) == (None, None, None, 0.5)
    assert list(scored.errors["value"]) == ["vijay_singh", "lorena_ochoa"]
    assert "Not in the truth: 2" in str(scored) and "AUC" not in str(scored)


def test_no_terms_score_nothing():
    scored = evaluate(FOUND.head(0), TRUTH, PRESIDENT)
    assert (scored.paper, scored.auc, list(scored.errors["error"])) == ((0, 0, 0), 0, ["missed"] * 2)


def test_a_truth_about_other_entities_is_pointed_out(caplog):
    evaluate(FOUND, TRUTH.assign(entity="Q96"), PRESIDENT)
    assert "names none of the entities: it has 'Q96'" in caplog.text


@pytest.mark.parametrize(
    ("truth", "years", "message"),
    [
        (TRUTH.head(0), None, "no term for the attribute president"),
        (TRUTH, (1900, 1950), "no term in the years 1900 to 1950"),
        (TRUTH, (2005, 2000), "is after the last"),
    ],
)
def test_what_cannot_be_judged_is_refused(truth, years, message):
    with pytest.raises(TfwinError, match=message):
        evaluate(FOUND, truth, PRESIDENT, years)


def assert_agrees_with_the_scoring_script(kb, truth, years, shared, tmp_path):
    kb.export("tfwin", tmp_path / "terms.tsv")
    command = [sys.executable, shared / "tools/score.py", tmp_path / "terms.tsv", truth]
    command += ["--years", *map(str, years)] if years else []
    expected = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    scored = evaluate_snapshot(kb.snapshot(), truth, years=years, exact_names=True)
    assert scored.paper.f1 > 0
    for measure in ("paper", "strict"):
        assert getattr(scored, measure)._asdict() == pytest.approx(expected[measure], abs=5e-5)


@pytest.mark.parametrize(
    ("file", "attribute", "truth", "years"),
    [
        ("CP", "president", "tfwin/groundtruth_president.txt", None),
        ("SP", "player", "truth/baseball-players-1985-2016.tsv", (1985, 2016)),
    ],
)
def test_real_terms_agree_with_the_scoring_script(shared, tmp_path, file, attribute, truth, years):
    observations = shared / f"data/tfwin/data_text_{file}.txt.zip"
    kb = KnowledgeBase.build(observations, attribute, tmp_path / "kb", method="majority-intervals")
    assert_agrees_with_the_scoring_script(kb, shared / "data" / truth, years, shared, tmp_path)


def test_overlapping_terms_agree_with_the_scoring_script(shared, tmp_path):
    draw = random.Random(0)
    for name, spell in (("found.tsv", str), ("truth.tsv", str.upper)):
        lines = {
            f"land{draw.randrange(9)}\t{start}\t{start + draw.randrange(6)}\tholder_{draw.randrange(7)}\n"
            for start in draw.choices(range(1990, 2010), k=60)
        }
        (tmp_path / name).write_text(spell("".join(sorted(lines))))
    kb = KnowledgeBase.build(tmp_path / "found.tsv", "president", tmp_path / "kb")
    assert_agrees_with_the_scoring_script(kb, tmp_path / "truth.tsv", (1993, 2008), shared, tmp_path)
