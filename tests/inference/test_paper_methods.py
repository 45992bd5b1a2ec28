"""What TFWIN, TruePIE and the baselines all promise, and their figures on the authors' data."""

import logging
import random
from dataclasses import replace

import pandas as pd
import pytest

from tests.inference.generated import LEADER, PRESIDENT, SEED, frame, presidencies, run, spans
from tfwin_kb.analysis.evaluation import evaluate
from tfwin_kb.errors import TfwinError
from tfwin_kb.inference import infer
from tfwin_kb.inputs import ReadOptions, gather, read_facts
from tfwin_kb.settings import Settings

DATED = ["tfwin", "majority", "majority-intervals", "truthfinder"]
METHODS = [*DATED, "truepie"]


@pytest.mark.parametrize("method", METHODS)
def test_the_order_of_the_rows_and_their_months_change_nothing(method):
    rows, _ = presidencies(1)
    expected = run(rows + rows, method=method)
    random.Random(0).shuffle(rows)
    observations = frame(rows + rows).assign(month=[3] * len(rows) + [9] * len(rows))
    found = infer(observations, PRESIDENT, Settings(method=method))
    for name in ("terms", "patterns", "candidates", "invariants"):
        pd.testing.assert_frame_equal(getattr(found, name), getattr(expected, name), check_exact=True)


@pytest.mark.parametrize("method", METHODS)
def test_every_pair_and_every_pattern_is_accounted_for(method):
    rows, _ = presidencies(2)
    found = run(rows, method=method)
    candidates = found.candidates.set_index(["entity", "value"])
    assert list(candidates.index) == sorted({row[2:4] for row in rows})
    assert set(candidates.index[candidates["accepted"]]) == {span[:2] for span in spans(found)} != set()
    assert (candidates["reason"] != "").all()
    assert found.patterns["count"].sum() == sum(row[5] for row in rows)
    assert found.patterns["pairs"].sum() == len({row[:4] for row in rows})
    assert found.patterns["reliability"].between(-1, 1).all()
    for shares in (found.terms["confidence"], found.patterns["precision"], candidates["score"]):
        assert shares.between(0, 1).all()


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("pattern", [SEED, "$COUNTRY $PERSON"])
def test_one_observation_is_enough(method, pattern):
    observations = frame([(pattern, "tag", "{chile}", "lagos", 2002, 1)])
    found = infer(observations, replace(PRESIDENT, seeds=(pattern,)), Settings(method=method))
    assert [span[:2] for span in spans(found)] == [("{chile}", "lagos")]


@pytest.mark.parametrize("method", DATED)
def test_observations_without_time_are_counted_and_left_out(method, caplog):
    caplog.set_level(logging.INFO, "tfwin_kb")
    undated = (SEED, "tag", "peru", "toledo", 0, 50)
    found = run([undated, (SEED, "tag", "chile", "lagos", 2002, 9)], method=method)
    assert spans(found) == [("chile", "lagos", "2002", "2002")]
    assert "left out 1 observation without a time" in caplog.text
    with pytest.raises(TfwinError, match="truepie needs none"):
        run([undated, (LEADER, "tag", "chile", "lagos", 2002, 9)], method=method)


@pytest.fixture(scope="module")
def authors_observations(shared):
    return gather([shared / "data/tfwin/data_text_CP.txt.zip"], ReadOptions()).observations


def real_holders(terms, shared):
    """For each pair that is judged, whether it ever held the office."""
    real, unsure = (
        {
            tuple(line.split("\t")[:2])
            for line in (shared / "data/truth" / name).read_text("utf-8").splitlines()
        }
        for name in ("ever-president.tsv", "ever-president-unsure.tsv")
    )
    return pd.Series(
        [pair in real for pair in set(zip(terms["entity"], terms["value"], strict=True)) - unsure]
    )


def test_tfwin_reaches_the_papers_figures(authors_observations, shared):
    terms = infer(authors_observations, PRESIDENT, Settings(method="tfwin")).terms
    truth = read_facts(shared / "data/tfwin/groundtruth_president.txt")
    assert evaluate(terms, truth, PRESIDENT).paper.f1 >= 0.43
    assert real_holders(terms, shared).mean() >= 0.88


def test_truepie_reaches_the_papers_precision(authors_observations, shared):
    holders = real_holders(infer(authors_observations, PRESIDENT, Settings(method="truepie")).terms, shared)
    assert len(holders) >= 250 and holders.mean() >= 0.89
