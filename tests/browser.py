"""Pages, driven in headless Chromium. A test module takes the fixture with `from tests.browser import open_page`."""

import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

WIDE, NARROW = 1280, 375


@pytest.fixture
def open_page():
    """Open a file, and return Playwright's page. The test fails on any console error or outside request."""
    chromium = shutil.which("chromium")
    if not chromium:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("there is no chromium on PATH")
    problems = []

    def open_page(path, width=WIDE):
        address = Path(path).resolve().as_uri()
        page = browser.new_page(viewport={"width": width, "height": 900}, offline=True)
        page.on("console", lambda message: message.type == "error" and problems.append(message.text))
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.on("dialog", lambda dialog: (problems.append(f"a dialog: {dialog.message}"), dialog.dismiss()))
        page.on("request", lambda request: is_outside(request.url, address) and problems.append(request.url))
        page.goto(address)
        return page

    # Playwright's event loop is stopped after each test, because Dask can't start while it runs.
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        yield open_page
        for context in browser.contexts:
            for page in context.pages:
                page.evaluate("0")  # events are delivered only during a call
        browser.close()
    assert problems == []


def is_outside(url, address):
    return url.partition("#")[0] != address and not url.startswith("data:")


def overflows(page):
    """Whether the page scrolls sideways."""
    return page.evaluate("document.documentElement.scrollWidth > document.documentElement.clientWidth")
