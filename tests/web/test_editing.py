"""`serve --edit`, in Chromium: the review queue by keyboard, and who may send an edit."""

import re
from urllib.parse import urlencode

import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.assembly.archive import ARCHIVE, ATTRIBUTES, holders, term_of
from tests.support import run
from tests.views.browser import overflows, watched_page
from tests.web.serving import another_site, eventually, serving
from tfwin_kb import KnowledgeBase
from tfwin_kb.assembly.versions import newest
from tfwin_kb.storage import writer
from tfwin_kb.web import unwaiting

FORM = {"Content-Type": "application/x-www-form-urlencoded"}
TERMS = [
    ("Chile", "Ricardo Lagos", "2000", "2006", 0.99),
    ("Chile", "Juan Ricardo Lagos", "2007", "2008", 0.95),
    ("Peru", "Ana Rey", "2001", "2005", 0.52),
    ("Fiji", "Luis Mora", "2001", "2005", 0.8),
]
SENTENCE = "Kenyan President Tomas Quiroga opened a dam."


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    terms = pd.DataFrame(TERMS, columns=["entity", "value", "start", "end", "confidence"])
    documents = pd.DataFrame([{"date": "2012-05-01", "text": SENTENCE}])
    kb = KnowledgeBase.build([terms, documents], "president", tmp_path_factory.mktemp("edited") / "kb")
    with serving(kb.path, "--edit") as server:
        yield kb, server


@pytest.fixture
def kb(served):
    """Each test leaves the knowledge base as it found it."""
    before = served[0].export()
    yield served[0]
    assert not len(served[0].corrections) and served[0].export() == before


@pytest.fixture
def page(browser, served, kb):
    with watched_page(browser, served[1].url) as watched:
        watched.goto("/review")
        yield watched


def current(page):
    return page.locator("article[aria-current]")


def go_to(page, value):
    for key in "k" * 4 + "j" * page.locator("article h2").all_inner_texts().index(value):
        page.keyboard.press(key)
    expect(current(page).locator("h2")).to_have_text(value)


def send(page, key, notice):
    with page.expect_navigation():
        page.keyboard.press(key)
    expect(page.locator("aside")).to_contain_text(notice)


def test_the_queue_is_worked_by_keyboard_and_each_decision_is_saved_and_undone(page, kb):
    queued = page.locator("article h2").all_inner_texts()
    go_to(page, "Tomas Quiroga")
    expect(current(page)).to_contain_text(re.compile(f"a single document.*{SENTENCE}", re.S))
    send(page, "r", "Saved")
    assert "Tomas Quiroga,2012," in (kb.path / "corrections.csv").read_text("utf-8")
    assert "Tomas Quiroga" not in set(kb.terms["value"])

    go_to(page, "Ana Rey")
    following = current(page).locator("+ article h2").inner_text()
    page.keyboard.press("d")
    page.keyboard.type("28 July 2001")
    send(page, "Enter", "Saved")
    assert kb.terms.query("value == 'Ana Rey'")[["start", "start_basis"]].to_numpy().tolist() == [
        ["2001-07-28", "corrected"]
    ]
    expect(current(page).locator("h2")).to_have_text(following)

    go_to(page, "Luis Mora")
    send(page, "a", "Saved")
    go_to(page, "Juan Ricardo Lagos")
    send(page, "s", "Saved")
    assert kb.terms.query("entity == 'Chile'")["value"].nunique() == 1
    expect(page.locator("article")).to_have_count(0)

    for _ in range(4):
        send(page, "u", "Undone")
    expect(page.locator("article h2")).to_have_text(queued)


def test_a_large_graph_shows_decisions_before_it_is_inferred_again(tmp_path, monkeypatch):
    monkeypatch.setattr(unwaiting, "QUICK_BYTES", 0)
    path = KnowledgeBase.build(ARCHIVE, ATTRIBUTES, tmp_path / "kb").path
    kb, stored = unwaiting.UnwaitingKnowledgeBase.open(path), newest(path).table("terms")
    with writer.locked(path):  # nothing can be inferred meanwhile
        assert kb.reject("Chile", "Arenas").changes["change"].tolist() == ["withdrawn"]
        kb.accept("Peru", "Huaman", start="2006-01-15")
        kb.same("Irene Valdivia", "Marta Olivares")
        kb.link("president", "entity", "Peru", qid="Q419")
        huaman = term_of(kb, "Nestor Huaman")
        assert (huaman["start"], huaman["start_basis"], huaman["entity_qid"]) == (
            "2006-01-15",
            "corrected",
            "Q419",
        )
        assert huaman["term"] in set(kb.references["term"])
        assert set(holders(kb, "Chile")) == {"Marta Olivares"}
        assert newest(path).table("terms").equals(stored)
    eventually(lambda: not kb.snapshot().is_amended)
    assert len(kb.corrections) == 3 and kb.export() == KnowledgeBase.build(ARCHIVE, ATTRIBUTES, path).export()
    with writer.locked(path):
        kb.undo(kb.corrections["id"][0])
        assert "Pablo Arenas" in holders(kb, "Chile")
    eventually(lambda: not kb.snapshot().is_amended)
    assert "Pablo Arenas" in holders(kb, "Chile")


def test_a_bad_date_is_refused_with_its_cause(page):
    page.keyboard.press("d")
    page.keyboard.type("31 February 2001")
    send(page, "Enter", "Not saved")
    expect(page.get_by_role("alert")).to_contain_text("31 February")


def test_a_link_is_corrected_on_a_terms_page_and_withdrawn_from_the_list(page, kb):
    page.set_viewport_size({"width": 360, "height": 700})
    go_to(page, "Ana Rey")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    page.keyboard.press("l")
    page.keyboard.type("Q42")
    assert not overflows(page)
    send(page, "Enter", "link Ana Rey to Q42")
    expect(page.locator("dl").get_by_role("link", name="Ana Rey")).to_have_attribute(
        "href", re.compile("Q42$")
    )

    send(page, "r", "Saved")
    expect(page.locator("main")).to_contain_text("no longer in the graph")
    page.goto("/corrections")
    for left in (1, 0):
        page.get_by_role("button", name="Withdraw").first.click()
        expect(page.get_by_role("button", name="Withdraw")).to_have_count(left)


def test_no_other_site_can_send_an_edit_even_with_the_token(browser, served, kb, tmp_path):
    server = served[1]
    token = re.search(r'name="token" value="(.*?)"', server.get("/review").text)[1]
    fields = {"action": "reject", "term": kb.terms["term"][0], "token": token}
    with another_site(tmp_path) as site, browser.new_page() as page:
        page.goto(site)
        inputs = "".join(f'<input name="{name}" value="{value}">' for name, value in fields.items())
        page.set_content(f'<form method="post" action="{server.url}/edit">{inputs}<button>Go</button></form>')
        page.get_by_role("button").click()
        expect(page.get_by_role("alert")).to_contain_text("other web sites are refused")
    for changed, headers in [
        ({"token": ""}, {}),
        ({}, {"Origin": "null"}),
        ({}, {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "document"}),
        ({}, {"Host": "rebound.example"}),
    ]:
        assert server.request("POST", "/edit", urlencode(fields | changed), FORM | headers).status == 403
    assert server.get("/edit", **fields).status == 405
    stale = fields | {"term": "0", "back": "//elsewhere.example/"}
    assert server.request("POST", "/edit", urlencode(stale), FORM).headers["Location"].startswith("/review?")


def test_without_the_flag_the_server_is_read_only(demo_server):
    assert "<form method" not in demo_server.get("/review").text
    reply = demo_server.request("POST", "/edit", "action=reject", FORM)
    assert (reply.status, "read-only" in reply.text) == (403, True)


@pytest.mark.parametrize("option", [("--host", "0.0.0.0"), ("--allow-host", "graph.example")])
def test_editing_is_offered_only_on_loopback(tmp_path, option):
    assert "--edit serves only this machine" in run("serve", tmp_path, "--edit", *option, exit_code=1).output
