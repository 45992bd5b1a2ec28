import pandas as pd
import pytest

from tests.support import kb_of, run
from tfwin_kb import Attribute, TfwinError, tables
from tfwin_kb.analysis import wording
from tfwin_kb.analysis.rows import records

SEEN = {"held_from": "2007-01-03", "start_latest": "2007-01-03"}
SEEN |= {"held_until": "2009-05-02", "end_earliest": "2009-05-02"}


def term(**cells):
    row = {"entity_label": "Chile", "value_label": "Ana Rey", "confidence": 0.9, **cells}
    return records(tables.conform(pd.DataFrame([row]), tables.STATEMENTS))[0]


@pytest.mark.parametrize(
    ("cells", "span"),
    [
        ({**SEEN, "first_year": 2004, "last_year": 2012}, "seen 2007-01-03 to 2009-05-02"),
        ({**SEEN, "ended": True}, "seen 2007-01-03 to 2009-05-02, ended"),
        ({**SEEN, "start": "2006"}, "2006 to at least 2009-05-02"),
        ({**SEEN, "end": "2010-03", "ended": True}, "2007-01-03 or earlier to 2010-03"),
        ({"held_from": "2007", "held_until": "2007"}, "seen 2007"),
        ({"start": "2006", "held_from": "2006", "held_until": "2006"}, "from 2006"),
        ({"ended": True, "end_latest": "2007-01-03"}, "over by 2007-01-03"),
        ({}, "no dates"),
    ],
)
def test_a_span_shows_no_guess_as_a_date(cells, span):
    assert wording.span(term(**cells)) == span


def test_the_account_keeps_the_stated_the_bounded_and_the_estimated_apart():
    cells = {
        **SEEN,
        "start": "2006",
        "start_basis": "reported",
        "start_earliest": "2006-03",
        "start_latest": "2006",
    }
    assert wording.account(term(**cells, first_year=2006, last_year=2011, replaces="luis_mora"), True) == {
        "Start": "2006, not before March 2006. A sentence dates it.",
        "End": "None is known. Last seen on 2 May 2009, so the term may still run.",
        "Surely held": "3 January 2007 to 2 May 2009.",
        "Estimate": "2006–2011. This is a best guess, and is not stated.",
        "Follows": "Luis Mora",
        "Confidence": "0.90",
    }
    over = wording.account(term(**SEEN, ended=True, end_latest="2011", end_cause="resigns"), True)
    assert over["Start"] == "Not known: not after 3 January 2007."
    assert over["End"] == (
        "The term is over, at a date that is not known: between 2 May 2009 and 2011. "
        "It ended in a resignation."
    )


def test_a_pattern_is_shown_with_the_names_and_its_marker_in_words():
    spelled = wording.spelled_out(
        "$COUNTRY [corpus] president $PERSON met $person", term(), Attribute.load("president")
    )
    assert spelled == "president Ana Rey met <person> (Chile from other documents)"


def test_explain_fits_the_terminal(demo_kb, monkeypatch):
    monkeypatch.setenv("COLUMNS", "72")
    assert max(map(len, run("explain", demo_kb.path, "Chile").stdout.splitlines())) <= 72


def test_explain_finds_names_as_the_rest_of_the_package_does(demo_kb):
    for typed in (["USA", "William Clinton"], ["president Bill Clinton"], ["American", "Clintn"]):
        assert [each.statement["value"] for each in demo_kb.explain(*typed).terms] == ["Bill Clinton"]
    with pytest.raises(TfwinError, match="no term or candidate named 'Hillary Clinton'"):
        kb_of([("usa", "Bill Clinton", "1993", "2001")]).explain("USA", "Hillary Clinton")
