import re

import pytest
from playwright.sync_api import expect

from tests.support import kb_of
from tests.views.browser import HOSTILE, chromium, overflows, watched_page
from tfwin_kb.demo import REFERENCE

TERMS = [
    ("chile", "ricardo_lagos", "2000", "2006"),
    ("chile", "michelle_bachelet", "2006", "2012"),
    ("mexico", "vicente_fox", "2000", "2006"),
    ("mexico", "ricardo_lagos", "2008", "2010"),
    (HOSTILE, HOSTILE, "2000", ""),
]
# A second record of Lagos's term, which ends in another year.
DISAGREEMENT = """
wd:Q298 p:P35 wds:Q298-lagos .
wds:Q298-lagos wikibase:rank wikibase:NormalRank ; ps:P35 wd:Q331 ;
    pq:P580 "2000-03-11T00:00:00Z"^^xsd:dateTime ; pqv:P580 wdv:2000-03-11 ;
    pq:P582 "2010-03-11T00:00:00Z"^^xsd:dateTime ; pqv:P582 wdv:2010-03-11 .
"""


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


def test_the_report_shows_the_whole_summary_and_needs_nothing_else(browser, tmp_path):
    kb, source, path = kb_of(TERMS), tmp_path / "source.ttl", tmp_path / "report.html"
    source.write_text(REFERENCE.read_text("utf-8") + DISAGREEMENT, "utf-8")
    summary = kb.validate(source)
    path.write_text(kb.report(), "utf-8")
    with watched_page(browser, path.as_uri()) as page:
        page.goto(path.as_uri())
        date = kb.snapshot().manifest["validation"]["date"][:10]
        expect(page.locator("main > p").first).to_contain_text(f"source.ttl, checked on {date}")
        counts = page.locator("table").first.locator("td:nth-child(2)")
        expect(counts).to_have_text(list(map(str, summary.verdicts.values())))
        scores = summary.scores.loc[0, ["precision", "recall", "f1", "start_error", "end_error"]]
        expect(page.locator(".figures b")).to_have_text([f"{score:.2f}" for score in scores])
        expect(page.locator("details").first.locator("tbody tr")).to_have_count(len(summary.by_year))
        expect(page.locator(".findings")).to_contain_text(["Ricardo Lagos", "Ernesto Zedillo", "P35"])
        expect(page.locator(".entity svg")).to_contain_text(
            [re.compile(f"President of {name}.*Wikidata") for name in ("Chile", "Mexico")] + [HOSTILE]
        )
        expect(page.locator("img, script")).to_have_count(0)
        page.set_viewport_size({"width": 360, "height": 700})
        assert not overflows(page)


def test_a_report_before_validation_says_so_and_still_draws_the_terms():
    report = kb_of(TERMS).report()
    assert "have not been checked yet" in report
    assert "Vicente Fox, 2000 to 2006: not checked" in report
