import re

import pytest
from playwright.sync_api import expect

from tests.support import kb_of
from tests.views.browser import HOSTILE, assert_readable, chromium, overflows, watched_page
from tfwin_kb.demo import REFERENCE

TERMS = [
    ("chile", "ricardo_lagos", "2000", "2006"),
    ("chile", "michelle_bachelet", "2006", "2012"),
    ("mexico", "vicente_fox", "2000", "2006"),
    ("mexico", "ricardo_lagos", "2008", "2010"),
    ("chile", "sebastián_piñera", "2030", "2034"),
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


@pytest.fixture(scope="module")
def checked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("private-folder")
    kb, source = kb_of(TERMS), folder / "source.ttl"
    source.write_text(REFERENCE.read_text("utf-8") + DISAGREEMENT, "utf-8")
    kb.validate(source)
    (folder / "report.html").write_text(kb.report(), "utf-8")
    return kb, folder / "report.html"


@pytest.fixture
def page(browser, checked):
    with watched_page(browser, checked[1].as_uri()) as watched:
        watched.goto(checked[1].as_uri())
        yield watched


def test_the_report_shows_the_whole_summary_and_needs_nothing_else(page, checked):
    kb, summary = checked[0], checked[0].summary()
    date = kb.snapshot().manifest["validation"]["date"][:10]
    expect(page.locator("main > p").first).to_contain_text(f"Source: source.ttl, checked on {date}")
    counts = page.locator("table").first.locator("td:nth-child(2)")
    expect(counts).to_have_text(list(map(str, summary.verdicts.values())))
    expect(page.locator(".score summary")).to_contain_text(f"precision {summary.scores['precision'][0]:.2f}")
    expect(page.locator(".score tbody tr")).to_have_count(len(summary.by_year))
    expect(page.locator("#self")).to_contain_text("P35")
    expect(page.locator(".entity svg")).to_contain_text(
        [re.compile(f"President of {name}.*Wikidata") for name in ("Chile", "Mexico")] + [HOSTILE]
    )
    expect(page.locator("img, main script")).to_have_count(0)


def test_the_report_names_its_source_file_without_the_folder(checked):
    assert "private-folder" not in checked[1].read_text("utf-8")


def test_the_index_leads_to_a_list_for_each_kind_of_finding(page):
    for title, name in [
        ("What we have and Wikidata lacks", "Sebastián Piñera"),
        ("Where the dates differ", "Michelle Bachelet"),
        ("Contradicted", "Ricardo Lagos"),
        ("What Wikidata has and we lack", "Felipe Calderón"),
    ]:
        page.get_by_label("Contents").get_by_role("link", name=title).click()
        expect(page.locator(":target h2")).to_be_in_viewport()
        expect(page.locator(":target tbody")).to_contain_text(name)


def test_the_filter_narrows_the_lists_and_the_timelines(page):
    page.get_by_label("Filter").fill("calderon MEX")
    expect(page.locator("tr[data-entry]:visible")).to_contain_text(["Ricardo Lagos", "Felipe Calderón"])
    expect(page.locator("tr[data-entry]:visible")).to_have_count(2)
    page.get_by_label("Filter").fill("fox")
    expect(page.locator(".entity:visible summary")).to_contain_text(["Mexico"])
    expect(page.locator("#timelines h2")).to_have_text("Timelines 1 of 3")


def test_what_we_lack_is_listed_only_for_our_years(tmp_path):
    kb = kb_of([("mexico", "felipe_calderon", "2007", "2012")])
    kb.validate(REFERENCE)
    lacking = re.search(r'id="lacking".*?</section>', kb.report(), re.S)[0]
    assert "Peña Nieto" in lacking and "Zedillo" not in lacking and "more lie outside them" in lacking


def test_on_a_phone_the_reason_is_on_the_screen_and_no_date_is_split(page):
    page.set_viewport_size({"width": 360, "height": 700})
    assert not overflows(page)
    assert_readable(page, ".findings .prose")


def test_many_entities_make_an_index_and_not_a_long_page(browser, tmp_path):
    path = tmp_path / "report.html"
    path.write_text(kb_of([(f"land_{n}", f"holder_{n}", "2000", "") for n in range(300)]).report(), "utf-8")
    with watched_page(browser, path.as_uri()) as page:
        page.goto(path.as_uri())
        assert page.evaluate("document.documentElement.scrollHeight") < 5000
        page.get_by_text("Land 77", exact=True).click()
        expect(page.get_by_text("Holder 77", exact=True)).to_be_visible()


def test_a_report_before_validation_says_so_and_still_draws_the_terms():
    report = kb_of(TERMS).report()
    assert "have not been checked yet" in report
    assert "Vicente Fox, 2000 to 2006: not checked" in report
