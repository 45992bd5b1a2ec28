"""Debian's Chromium, and names that would break out of careless markup."""

import os
import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright

HOSTILE = "</script><img src=x onerror=alert(1)> \"A\" 'B' {{7*7}} }"


@contextmanager
def chromium():
    program = shutil.which("chromium")
    if not program and not os.environ.get("CI"):
        pytest.skip("needs chromium on PATH")
    assert program, "CI must install chromium"
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=program) as browser:
        yield browser


@contextmanager
def watched_page(browser, address):
    """A page that fails the test on a script's error, a dialog, a blocked resource or a request elsewhere."""
    faults = []
    with browser.new_context(base_url=address) as context:
        page = context.new_page()
        page.on("request", lambda request: request.url.startswith(address) or faults.append(request.url))
        page.on("pageerror", faults.append)
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
        yield page
    assert faults == []


def overflows(page):
    return page.evaluate("document.documentElement.scrollWidth > innerWidth")


def assert_readable(page, selector):
    """These elements lie within the screen's width, and each date on the page stands on one line."""
    rights = page.locator(selector).evaluate_all("all => all.map(each => each.getBoundingClientRect().right)")
    assert rights and max(rights) <= page.viewport_size["width"]
    lines = page.locator("time:visible").evaluate_all("all => all.map(each => each.getClientRects().length)")
    assert set(lines) == {1}
