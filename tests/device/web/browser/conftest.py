import re

import pytest
from playwright.sync_api import expect

from tests.device.web.browser.chromium import CHROMIUM, MISSING, PHONE, open_chromium
from tests.device.web.table import PATIENCE_S

expect.set_options(timeout=PATIENCE_S * 1000)

# Drawing the camera's view at its full rate would be most of what these tests cost.
SLOW_VIEW = """const quickFetch = fetch;
let frames = 0;
window.fetch = async (url, ...more) => {
  if (url.endsWith("/view.jpg") && frames++) await new Promise((resolve) => setTimeout(resolve, 1500));
  return quickFetch(url, ...more);
};"""


@pytest.fixture(scope="package")
def chromium():
    if CHROMIUM is None:
        pytest.skip(MISSING)
    with open_chromium() as browser:
        yield browser


@pytest.fixture
def visit(chromium, new_table):
    """Opens an address in a new browser. Any error in its console fails the test, unless it matches `excused`.

    It asks for the table so that the browsers are closed before the server is.
    """
    contexts, errors = [], []

    def open_page(address, screen=PHONE, excused=None, script=""):
        def note(message):
            if message.type == "error" and not (excused and re.search(excused, message.text)):
                errors.append(f"{message.text} {message.location['url']}")

        contexts.append(context := chromium.new_context(**screen, reduced_motion="reduce"))
        context.set_default_timeout(PATIENCE_S * 1000)
        context.add_init_script(SLOW_VIEW + script)
        page = context.new_page()
        page.on("console", note)
        page.on("pageerror", errors.append)
        page.goto(address, wait_until="domcontentloaded")
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert errors == []


@pytest.fixture
def page(visit, table):
    """A paired phone, at the table's screen."""
    page = visit(table.link)
    expect(page.get_by_role("heading", name="Who's playing?")).to_be_visible()
    return page
