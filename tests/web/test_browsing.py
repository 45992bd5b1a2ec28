"""Finding one's way in the explorer, in Chromium: search, filters, evidence, and addresses that last."""

import re
import shutil

import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.support import run
from tests.views.browser import assert_readable, watched_page
from tests.web.serving import EVERY_COMBINATION, NAMES, another_site, serving
from tfwin_kb import Attribute, KnowledgeBase, demo


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("Bachlet", "Michelle Bachelet"),
        ("Sarkozi", "Nicolas Sarkozy"),
        ("Blar", "Tony Blair"),
        ("president Obama", "Barack Obama"),
    ],
)
def test_search_forgives_a_slip_and_a_title(page, typed, name):
    page.goto("/")
    page.get_by_role("searchbox").fill(typed)
    expect(page.locator("h1")).to_contain_text(typed)
    expect(page.locator(".items b").first).to_have_text(name)


def open_term(page, entity, value, place=0):
    page.goto(f"/entity?id={entity}")
    page.locator(".terms tr", has_text=value).nth(place).locator("td.span a").click()
    expect(page.locator("h1")).to_have_text(value)


def test_a_terms_page_has_its_own_evidence_and_the_same_as_explain(page, demo_kb):
    for place, (explained, years) in enumerate(
        zip(demo_kb.explain("Chile", "Bachelet").terms, [range(2005, 2014), range(2011, 2022)], strict=True)
    ):
        open_term(page, "Chile", "Michelle Bachelet", place)
        printed = " ".join(str(explained).split())
        shown = page.locator("dd, blockquote, .points li").all_inner_texts()
        shown = [text for text in shown if not re.match(r"statement:|Michelle Bachelet ·", text)]
        assert len(shown) > 10 and [text for text in shown if text not in printed] == []
        assert {int(date[:4]) for date in page.locator("figcaption time").all_inner_texts()} <= set(years)
        expect(
            page.get_by_label("Wordings that do not").get_by_text(re.compile("^Chile president"))
        ).to_have_count(0)


def test_a_terms_page_is_in_plain_words_with_one_confidence(page, demo_kb):
    open_term(page, "Mexico", "Vicente Fox")
    text = page.locator("main").inner_text()
    assert not re.search(r"\$[A-Z]|\[\w+\]|\b(seed|post|tag)\b", text)
    [explained] = demo_kb.explain("Mexico", "Fox").terms
    assert set(re.findall(r"\b[01]\.\d\d\b", page.locator("dl").inner_text())) == {
        explained.facts["Confidence"]
    }


def test_on_a_phone_the_reasons_are_on_the_screen_and_no_date_is_split(page):
    page.set_viewport_size({"width": 340, "height": 700})
    open_term(page, "Chile", "Michelle Bachelet")
    assert_readable(page, "dd, .points li")
    for path, cells in (("/terms", ".terms td"), ("/wikidata", ".findings .prose")):
        page.goto(path)
        assert_readable(page, cells)


def test_a_query_that_was_not_run_is_still_there_after_back(page):
    page.goto("/query")
    editor = page.get_by_label("Query", exact=True)
    for leave in (
        page.get_by_role("link", name="Patterns").click,
        lambda: page.get_by_role("searchbox").fill("fox"),
    ):
        editor.fill(draft := f"SELECT ?half {{ # {id(leave)}")
        leave()
        expect(editor).to_have_count(0)
        page.go_back()
        expect(editor).to_have_value(draft)


def test_a_note_stands_beside_an_empty_result(page):
    page.goto("/query?query=SELECT * { ?who wdt:P569 ?born }")
    expect(page.get_by_role("note")).to_contain_text("P569")


def test_a_download_that_passes_a_limit_says_so(browser, demo_kb):
    with serving(demo_kb.path, result_bytes=2**20) as server, watched_page(browser, server.url) as page:
        page.goto("/query")
        page.get_by_label("Query", exact=True).fill(EVERY_COMBINATION)
        page.get_by_role("button", name="Run").click()
        page.get_by_role("link", name="CSV").click()
        expect(page.get_by_role("alert")).to_contain_text("larger than 1 MB")
        expect(page.get_by_label("Query", exact=True)).to_have_value(EVERY_COMBINATION)


def test_a_page_outlives_an_edited_link_and_new_documents(browser, tmp_path):
    news = pd.read_csv(demo.NEWS)
    kb = KnowledgeBase.build(news[news["date"] < "2010"], "president", tmp_path / "kb")
    kb.validate(demo.REFERENCE)
    with serving(kb.path) as server, watched_page(browser, server.url) as page:
        page.goto("/search?q=france")
        page.locator(".items a").first.click()
        expect(page.get_by_role("link", name="Q142")).to_be_visible()
        links = pd.read_csv(kb.path / "links.csv", dtype=str)
        links.replace({"qid": {"Q142": "Q70972"}}).to_csv(kb.path / "links.csv", index=False)
        assert page.reload().status == 200
        expect(page.get_by_role("link", name="Q70972")).to_be_visible()

        open_term(page, "France", "Nicolas Sarkozy")
        address = page.url
        expect(page.locator("dl")).to_contain_text("may still run")
        kb.add(news[news["date"] > "2010"])
        assert page.reload().status == 200
        expect(page.locator("dl")).not_to_contain_text("may still run")
        page.goto(address.replace("Nicolas+Sarkozy", "Nobody").replace("/term/", "/term/0"))
        expect(page.get_by_role("status")).to_contain_text("no longer in the graph")
        expect(page.locator("h1")).to_have_text("France")


def test_terms_are_filtered_and_sorted_by_confidence_and_each_count_is_what_its_choice_gives(browser):
    rows = [
        ("president", "Chile", "Ricardo Lagos", "2000", "2006", 0.95),
        ("president", "Chile", "Michelle Bachelet", "2006", "2010", 0.6),
        ("president", "Atlantis", "Ana Rey", "2000", "2006", 0.8),
        ("prime_minister", "United Kingdom", "Tony Blair", "1997", "2007", 0.55),
        ("prime_minister", "Atlantis", "Luis Mora", "2000", "2006", 0.99),
    ]
    terms = pd.DataFrame(rows, columns=["attribute", "entity", "value", "start", "end", "confidence"])
    kb = KnowledgeBase.build(terms, ["president", "prime_minister"])
    kb.validate(demo.REFERENCE)
    with serving(kb.path) as server, watched_page(browser, server.url) as page:
        page.goto("/terms")
        page.get_by_role("link", name="Least confident first").click()
        expect(page.locator("td.number")).to_have_text(["0.55", "0.60", "0.80", "0.95", "0.99"])
        page.get_by_role("link", name="confirmed").click()
        expect(page.get_by_label("Filter by attribute").locator("small")).to_have_text(["2", "1"])
        page.get_by_role("link", name="below 0.7").click()
        expect(page.get_by_label("Filter by attribute").locator("small")).to_have_text(["1", "1"])
        expect(page.locator("td.number")).to_have_text(["0.55", "0.60"])


def test_with_hundreds_of_offices_the_home_page_and_search_lead_to_each(browser):
    kinds = [f"{a}{b}{c}ware" for a in "bdfgk" for b in "aeiou" for c in "lmnprstz"]
    declared = {"entity": "COUNTRY", "value": "PERSON"}
    attributes = [
        Attribute.from_dict(
            {"name": f"{kind}_minister", "seeds": [f"$COUNTRY {kind} minister $PERSON"], **declared}
        )
        for kind in kinds
    ]
    rows = [(each.name, "Chile", f"Holder {n}", "2000") for n, each in enumerate(attributes)]
    kb = KnowledgeBase.build(
        pd.DataFrame(rows, columns=["attribute", "entity", "value", "start"]), attributes
    )
    with serving(kb.path) as server, watched_page(browser, server.url) as page:
        page.goto("/")
        assert page.evaluate("document.documentElement.scrollHeight") < 1200
        page.get_by_role("link", name="All 200 offices").click()
        page.get_by_role("link", name="Kuzware minister").click()
        expect(page.locator("tbody tr")).to_have_text([re.compile("Holder 199")])

        page.get_by_role("searchbox").fill("fomware minister of chile")
        page.locator(".items a").click()
        expect(page.locator(".terms tbody tr")).to_have_text([re.compile("fomware minister")])
        page.get_by_label("Another office").select_option("gitware_minister")
        page.get_by_role("button", name="Show").click()
        expect(page.locator(".wide svg")).to_contain_text("Gitware minister of Chile")


def test_a_knowledge_base_of_the_first_format_shows(browser, tmp_path, request):
    path = shutil.copytree(request.config.rootpath / "tests/storage/format-1", tmp_path / "kb")
    with serving(path) as server, watched_page(browser, server.url) as page:
        for address in ("/", "/offices", "/review", "/patterns", "/wikidata", "/query"):
            assert page.goto(address).status == 200, address
        open_term(page, "Chile", "Michelle Bachelet")
        expect(page.locator(".wide svg .mentions").first).to_be_attached()
        expect(page.locator("dl")).to_contain_text("11 March 2006")
    assert "<svg" in KnowledgeBase.open(path).report()


def test_a_named_site_may_use_the_endpoint_and_nothing_else(browser, demo_kb, tmp_path):
    fetch = """([url, body]) => fetch(url, body && {method: "POST", body,
        headers: {"Content-Type": "application/sparql-query"}})
        .then(reply => reply.text(), () => "refused")"""
    with (
        another_site(tmp_path) as invited,
        another_site(tmp_path) as stranger,
        serving(demo_kb.path, "--allow-origin", f"{invited.upper()}/yasgui/") as server,
        browser.new_page() as page,
    ):
        page.goto(invited)
        assert "Vicente Fox" in page.evaluate(fetch, [f"{server.url}/sparql", NAMES])
        assert "not valid SPARQL" in page.evaluate(fetch, [f"{server.url}/sparql", "SELECT {"])
        assert page.evaluate(fetch, [f"{server.url}/terms"]) == "refused"
        page.goto(stranger)
        assert page.evaluate(fetch, [f"{server.url}/sparql", NAMES]) == "refused"
    for site in ("*", "null", "example.org", "https://*.example.org"):
        assert "one site's address" in run("serve", demo_kb.path, "--allow-origin", site, exit_code=1).output
