import pytest

from tests.support import CHILE, facts, kb_of, run
from tests.wikidata.reference import UNKNOWN
from tfwin_kb import KnowledgeBase


def test_scores_count_years_that_wikidata_can_judge(wikidata, chile):
    kb = wikidata.check(
        [
            ("chile", "ricardo_lagos", "2002", "2006"),  # 2002 to 2005 are right; 2006 goes to the successor
            ("chile", "ricardo_lagos_escobar", "2002", "2003"),  # the same holder counts once
            ("chile", "michelle_bachelet", "2006", "2009"),  # only 2006 has a holder on Wikidata
            ("chile", "nobody_known", "2011", "2012"),
        ]
    )
    summary = kb.summary()
    (scores,) = summary.scores.to_dict("records")
    # Wikidata's years from 2002 to 2012 are Lagos's five and Piñera's three.
    counts = [scores[name] for name in ("our_years", "right_years", "wikidata_years", "found_years")]
    assert counts == [7, 4, 8, 5]
    assert scores["f1"] == pytest.approx(2 * (4 / 7) * (5 / 8) / (4 / 7 + 5 / 8))
    assert (scores["start_error"], scores["end_error"]) == (2, 1.5)
    assert list(summary.by_year.query("precision == 0")["year"]) == [2006, 2011, 2012]
    assert list(summary.lacking["value_label"]) == ["Sebastián Piñera"]
    assert list(kb.wikidata_terms["lacking"]) == [False, True]


def test_before_validation_nothing_is_scored():
    summary = kb_of(CHILE).summary()
    assert summary.verdicts["not_checked"] == 4 and summary.scores.empty and "not_checked" in str(summary)


def test_the_command_prints_the_summary_and_writes_the_report(wikidata, chile, tmp_path):
    wikidata.holder("Escape \x1b[2J Artist", chile.office, ("2004", "2005"))
    wikidata.holder("Patricio Aylwin", chile.office, ("1990", "1994"))  # before our years
    kb = kb_of([*CHILE, ("chile", "michelle_bachelet", "2001", "2003")])
    printed = run(
        "validate", kb.path, "--wikidata", wikidata.write(), "--report", tmp_path / "report.html"
    ).stdout
    assert "Contradicted: 1" in printed and "within our years: 1" in printed and "\x1b" not in printed
    assert "Ricardo Lagos" in (tmp_path / "report.html").read_text("utf-8")
    assert ",contradicted," in kb.export("csv") and "contradicted" in kb.export("turtle").lower()


def test_the_report_never_replaces_an_input(wikidata, chile, tmp_path):
    facts(CHILE).to_csv(table := tmp_path / "terms.csv", index=False)
    kb, reference = KnowledgeBase.build(table, "president", tmp_path / "kb"), wikidata.write()
    for path in (table, reference, kb.path / "links.csv"):
        before = path.read_bytes()
        refused = run("validate", kb.path, "--wikidata", reference, "--report", path, exit_code=1)
        assert "choose another file" in refused.stderr and path.read_bytes() == before
    assert kb.summary().verdicts["not_checked"] == len(CHILE)


def test_stated_dates_are_scored_one_by_one(wikidata, chile):
    wikidata.holder("Eduardo Frei", chile.office, ("1994-03-11", UNKNOWN))
    rows = [
        ("chile", "eduardo_frei", "1994", "2000"),  # Wikidata cannot judge this end
        ("chile", "ricardo_lagos", "2000-03", "2006-03-12"),
        ("chile", "sebastian_pinera", "2011", "2014"),
    ]
    summary = wikidata.check(rows).summary()
    stated = summary.stated
    assert (stated.statements, stated.dates, stated.terms, stated.found) == ((2, 3), (4, 5), (3, 3), (4, 5))
    assert "4 of 5" in str(summary)
