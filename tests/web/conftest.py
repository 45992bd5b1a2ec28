import pytest
from playwright.sync_api import expect

from tests.views.browser import chromium, watched_page
from tests.web.serving import serving

expect.set_options(timeout=15_000)


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="module")
def demo_server(demo_kb):
    with serving(demo_kb.path) as served:
        yield served


@pytest.fixture
def page(browser, demo_server):
    with watched_page(browser, demo_server.url) as watched:
        yield watched
