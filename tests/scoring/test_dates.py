import itertools
import json
import random
import subprocess
import sys

import pandas as pd
import pytest

from tfwin_kb import scoring
from tfwin_kb.scoring import Matched, score_dates


def rows(*terms, attribute="president", entity="Chile"):
    columns = ["value", "start", "end"]
    listed = [
        {
            "attribute": attribute,
            "entity": entity,
            **dict(zip(columns, term, strict=False)),
            **dict(*term[3:]),
        }
        for term in terms
    ]
    frame = pd.DataFrame(listed)
    return frame.fillna({name: "" for name in frame if frame[name].dtype == "str"})


TRUTH = rows(
    ("Robert Arenas", "2000-03-11", "2004-03-11"),
    ("Robert Arenas", "2004-03-11", "2008-03-11"),
    ("Marta Olivares", "2008-03-11", "2012-03"),
    ("Tomas Quiroga", "2012-03", ""),
)


def scored(*terms, years=(2000, 2015), truth=TRUTH):
    return score_dates(Matched.by_name(rows(*terms), truth), years)


@pytest.mark.parametrize(
    ("term", "fault"),
    [
        (("Marta Olivares", "2008-03-13", "2012"), ""),
        (("Bob Arenas", "2004-03", "2008"), ""),
        (("Marta Olivares", "", "", {"held_from": "2009-01-05", "held_until": "2009-01-05"}), ""),
        (("Marta Olivares", "2008-03-14", ""), scoring.WRONG_START),
        (("Tomas Quiroga", "2012", "2014"), scoring.WRONG_END),
        (("Marta Olivares", "2001", "2002"), scoring.OTHER_TIME),
        (("Pablo Olivares", "2008", "2012"), scoring.NOT_HOLDER),
    ],
)
def test_a_statement_is_right_or_has_one_fault(term, fault):
    [judged] = scored(term).judged.itertuples()
    assert (judged.fault, judged.right, bool(judged.why)) == (fault, not fault, bool(fault))


def test_a_repeat_is_charged_to_the_less_confident_term():
    weaker, stronger = (("Marta Olivares", "2008", "", {"confidence": each}) for each in (0.6, 0.95))
    found = scored(weaker, stronger)
    assert found.judged["fault"].tolist() == [scoring.REPEATED, ""]
    assert (found.statements, found.sure, found.terms) == ((1, 2), (1, 1), (1, 3))
    assert found.calibration.to_numpy().tolist() == [[0.5, 0.7, 1, 0.6, 0], [0.95, 0.99, 1, 0.95, 1]]
    assert found.missed[["value", "start", "end"]].to_numpy().tolist() == [
        ["Robert Arenas", "2000-03-11", "2008-03-11"],
        ["Tomas Quiroga", "2012-03", ""],
    ]


def test_limits_are_judged_apart_from_the_statement():
    limits = {"start_earliest": "2009", "held_from": "2009-06", "held_until": "2013", "end_latest": "2013"}
    found = scored(("Marta Olivares", "", "", limits))
    assert (found.statements, found.bounds) == ((1, 1), (2, 4))
    assert found.judged["wrong_bounds"].tolist() == ["start_earliest held_until"]


def test_the_dates_found_are_those_of_whole_terms():
    found = scored(("Robert Arenas", "2004-03-11", "2008"), ("Tomas Quiroga", "2012-03-20", ""))
    assert (found.dates, found.found, found.found_fine) == ((3, 3), (2, 5), (1, 5))


def test_what_the_truth_is_silent_on_is_not_judged():
    truth = rows(("Ana Rey", "2000", "", {"ended": True}), ("Luis Mora", "", "", {"ended": False}))
    terms = (
        ("Ana Rey", "2000", "2003"),
        ("Luis Mora", "2000", ""),
        ("Eva Soto", "2009", ""),
        ("Eva Soto", "", ""),
    )
    found = scored(*terms, truth=truth)
    assert (found.statements, found.dates, found.undated) == ((1, 1), (1, 1), 1)


def test_the_years_decide_between_two_true_values_that_a_name_fits():
    truth = rows(("John A. Stone", "1990", "1994"), ("John B. Stone", "2002", "2006"))
    assert scored(("John Stone", "2002", "2006"), truth=truth).statements == (1, 1)


def test_an_expression_takes_an_office_under_any_name_but_not_the_deputys():
    truth = rows(("Ana Rey", "2000", "2004"), attribute="attorney_general|justice_minister", entity="USA")
    offices = ("justice_minister", "deputy_attorney_general", "president")
    terms = pd.concat(
        rows(("Ana Rey", "2000", ""), attribute=each, entity="United States") for each in offices
    )
    assert score_dates(Matched.by_name(terms, truth)).judged["attribute"].tolist() == ["justice_minister"]


def test_a_company_matches_without_its_legal_form_or_by_an_alias():
    truth = rows(("Jane Porter", "2000", "2004"), entity="Acme")
    for entity, aliases, judged in [
        ("Acme Corp", None, 1),
        ("Borex", None, 0),
        ("Borex", {"borex": "Acme"}, 1),
    ]:
        terms = rows(("Jane Porter", "2000", ""), entity=entity)
        assert score_dates(Matched.by_name(terms, truth, aliases)).statements == (judged, judged)


def test_identifiers_decide_where_they_are_given():
    truth = rows(("", "2000", "2004")).assign(entity_qid="Q1", value_qid="Q2")
    terms = rows(*[("Ana Rey", "2000", "")] * 3).assign(
        entity_qid=["Q1", "Q1", ""], value_qid=["Q2", "", "Q2"]
    )
    assert score_dates(Matched.by_id(terms, truth)).judged["fault"].tolist() == ["", scoring.NOT_HOLDER]


def test_random_terms_get_the_figures_of_the_scoring_script(shared, tmp_path):
    draw = random.Random(0)
    people = ["Ana Rey", "Luis Mora", "Eva Soto", "Karl Brandt", "Yuki Tanabe"]

    def dates(count):
        days = sorted(
            f"{draw.randrange(2000, 2012)}-0{draw.choice('12')}-0{draw.choice('1258')}" for _ in range(count)
        )
        return [day[: draw.choice([4, 7, 10, 10])] for day in days]

    truth, terms = [], []
    for entity in ("Chile", "Peru", "Mexico", "Kenya", "Fiji", "Nepal"):
        handovers = [*dates(6), ""]
        for start, end in itertools.pairwise(handovers):
            truth.append(("president", entity, draw.choice(people[:4]), start, end))
        for _ in range(25):
            start, held_from, held_until, end = dates(4)
            stated = [date * (draw.random() < 0.5) for date in (start, end)]
            terms.append(
                ("president", entity, draw.choice(people), *stated, held_from, held_until, draw.random())
            )
    columns = ["attribute", "entity", "value", "start", "end", "held_from", "held_until", "confidence"]
    terms, truth = pd.DataFrame(terms, columns=columns), pd.DataFrame(truth, columns=columns[:5])
    terms.to_csv(tmp_path / "terms.csv")
    truth.to_csv(tmp_path / "truth.csv")
    command = [sys.executable, "-B", shared / "tools/score_dates.py", "terms.csv", "truth.csv"]
    done = subprocess.run(
        [*command, "--years", "2002", "2010"], cwd=tmp_path, capture_output=True, check=True
    )
    found = score_dates(Matched.by_name(terms, truth), (2002, 2010))
    assert found.as_dict() == json.loads(done.stdout)
    assert 0 < found.statements.right < found.statements.of
