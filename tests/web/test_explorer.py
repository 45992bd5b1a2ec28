"""The explorer in Chromium. Each test also fails on an outside request or a breach of the page policy."""

import re

import pandas as pd
from playwright.sync_api import expect

from tests.support import facts
from tests.views.browser import HOSTILE, overflows, watched_page
from tests.web.serving import serving
from tfwin_kb import KnowledgeBase


def heading(page):
    return expect(page.locator("h1"))


def test_from_search_to_evidence_and_back_with_the_keyboard_alone(page):
    page.goto("/")
    page.keyboard.press("/")
    page.keyboard.type("mexican")
    heading(page).to_have_text("Search for “mexican”")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    heading(page).to_have_text("Mexico")
    expect(page.locator(".wide svg")).to_contain_text(re.compile("Vicente Fox.*Wikidata.*Vicente Fox"))

    page.locator(".wide a", has_text="Vicente Fox").press("Enter")
    heading(page).to_have_text("Vicente Fox")
    expect(page.locator("blockquote").first).to_contain_text("Fox")
    expect(page.locator("figcaption a").first).to_have_attribute("href", re.compile("^https://example.org/"))
    expect(page.get_by_label("Wordings for it")).to_contain_text("Mexico president Vicente Fox")

    for title in ("Mexico", "Search for “mexican”", "Who held what, and when"):
        page.go_back()
        heading(page).to_have_text(title)


def test_the_verdict_filter(page, demo_kb):
    page.goto("/terms")
    for verdict, count in demo_kb.terms["verdict"].value_counts().items():
        label = verdict.replace("_", " ")
        page.get_by_label("Filter by verdict").get_by_role("link", name=label).click()
        expect(page.locator("tbody .badge")).to_have_text([label] * count)
    page.get_by_role("link", name="All verdicts").click()
    expect(page.locator("tbody tr")).to_have_count(len(demo_kb.terms))


def test_the_question_box_answers_or_says_why_not(page):
    page.goto("/")
    page.get_by_label("Question", exact=True).fill("who was president of mexico in 2003")
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_contain_text("Vicente Fox")
    expect(page.locator("blockquote").first).to_be_visible()
    page.get_by_role("link", name="Open in the editor").click()
    expect(page.locator("tbody")).to_contain_text("Vicente Fox")

    page.goto("/question?question=Who was the tallest president of Mexico?")
    expect(page.get_by_role("alert")).to_contain_text("tallest")
    page.get_by_label("Example questions").get_by_role("link").first.click()
    page.locator("a[href^='/term/']").first.click()
    expect(page.locator("dl")).to_contain_text("Wikidata")


def test_the_editor_runs_examples_reports_mistakes_and_downloads(page):
    page.goto("/query")
    page.get_by_role("link", name="Quoted sources").click()
    expect(page.locator("th")).to_have_text(["name", "published", "sentence"])

    page.get_by_label("Query", exact=True).fill("SELECT ?oops {")
    page.keyboard.press("Control+Enter")
    expect(page.get_by_role("alert")).to_contain_text("Not valid SPARQL")
    expect(page.get_by_label("Query", exact=True)).to_have_value("SELECT ?oops {")

    page.get_by_label("Query", exact=True).fill("SELECT ?s { ?s ?p ?o } LIMIT 700")
    page.get_by_role("button", name="Run").click()
    expect(page.get_by_role("status")).to_have_text("The first 500 rows")
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    assert len(pd.read_csv(download.value.path())) == 700


def test_every_page_fits_a_phone_in_the_dark(page, demo_kb):
    page.set_viewport_size({"width": 360, "height": 700})
    page.emulate_media(color_scheme="dark")
    others = [f"/term/{demo_kb.terms['term'][0]}", "/question?question=List all presidents of Chile"]
    for path in [
        "/",
        "/terms",
        "/review",
        "/offices",
        "/patterns",
        "/wikidata",
        "/query?query=DESCRIBE wd:Q96",
        "/value?id=Q320",
        *others,
    ]:
        assert page.goto(path).status == 200, path
        assert not overflows(page), path
    page.goto("/entity?id=Q298")
    expect(page.locator(".narrow svg")).to_be_visible()
    expect(page.locator(".wide svg")).to_be_hidden()
    expect(page.locator("body")).to_have_css("background-color", "rgb(17, 21, 28)")


def test_what_is_missing_gets_a_page_that_says_so(demo_server):
    for path in ("/nowhere", "/term/0", "/entity?id=Atlantis", "/static/nothing.js"):
        reply = demo_server.request("GET", path)
        assert (reply.status, "Back to the start" in reply.text) == (404, True)
    for path in (
        "/terms?page=x&verdict=y&attribute=z",
        "/patterns?attribute=z",
        "/review?attribute=z&at=9",
        "/search",
        "/?page=999",
    ):
        assert demo_server.request("GET", path).status == 200


def test_hostile_text_stays_text_on_every_page(browser):
    documents = pd.DataFrame(
        {
            "date": f"{year}-05-01",
            "title": HOSTILE,
            "url": f"javascript:alert({year})",
            "text": f"Mexican President Vicente Fox speaks for day {day} of 1 < 2 & {{{{7*7}}}}.",
        }
        for day, year in enumerate(range(2001, 2006))
    )
    others = [(f"land_{n}", f"holder_{n}", "2000", "") for n in range(120)]
    kb = KnowledgeBase.build([documents, facts([(HOSTILE, HOSTILE, "2000", "2006"), *others])], "president")
    with serving(kb.path) as server, watched_page(browser, server.url) as page:

        def shows(text):
            expect(page.locator("main")).to_contain_text(text)
            expect(page.locator("main :is(img, script, [href^='javascript'])")).to_have_count(0)

        page.goto("/terms")
        shows(HOSTILE)
        page.get_by_role("link", name="Next").click()
        expect(page.locator("tbody tr")).to_have_count(22)

        page.get_by_role("searchbox").fill(HOSTILE)
        heading(page).to_have_text(f"Search for “{HOSTILE}”")
        for link in (".items a", "td.span a", "dd a", "nav[aria-label='Example queries'] a"):
            page.locator(link).first.click()
            shows("statement:" if link == "dd a" else HOSTILE)
        expect(page.locator("tbody td").first).to_have_text(HOSTILE)

        page.goto("/question")
        page.get_by_label("Question", exact=True).fill(f"Who was president of {HOSTILE} in 2003?")
        page.keyboard.press("Enter")
        expect(page.get_by_role("status")).to_contain_text(HOSTILE)
        shows(HOSTILE)

        page.goto("/value?id=Vicente Fox")
        page.locator("td.span a").click()
        for text in ("1 < 2 & {{7*7}}", "javascript:alert(", HOSTILE):
            shows(text)
        page.goto("/query?query=SELECT ?url { ?reference pr:P854 ?url }")
        shows("javascript:alert(")
