import re
from contextlib import ExitStack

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


@pytest.fixture(scope="package")
def spare_phones():
    """Opening a browser costs more than most tests do, so phones are used again."""
    return []


@pytest.fixture
def visit(chromium, spare_phones, new_table):
    """Opens an address in an unpaired browser. Any error in its console fails the test, unless it matches `excused`.

    It asks for the table so that the browsers have left before the server stops.
    """
    errors, leaving = [], ExitStack()

    def new_page(screen):
        context = chromium.new_context(**screen, reduced_motion="reduce")
        context.set_default_timeout(PATIENCE_S * 1000)
        return context.new_page()

    def put_away(page):
        page.goto("about:blank")
        page.unroute_all()
        page.context.clear_cookies()
        spare_phones.append(page)

    def open_page(address, screen=PHONE, excused=None, script="", new=False):
        def note(message):
            if message.type == "error" and not (excused and re.search(excused, message.text)):
                errors.append(f"{message.text} {message.location['url']}")

        if new or not screen.get("is_mobile"):
            leaving.callback((page := new_page(screen)).context.close)
        else:
            leaving.callback(put_away, page := spare_phones.pop() if spare_phones else new_page(screen))
            page.set_viewport_size(screen["viewport"])
        leaving.enter_context(page.add_init_script(SLOW_VIEW + script))
        for event, listener in (("console", note), ("pageerror", lambda error: errors.append(error))):
            page.on(event, listener)
            leaving.callback(page.remove_listener, event, listener)
        page.goto(address, wait_until="domcontentloaded")
        return page

    with leaving:
        yield open_page
    assert errors == []


@pytest.fixture
def page(visit, table):
    """A paired phone, at the table's screen."""
    page = visit(table.link)
    expect(page.get_by_role("heading", name="Who's playing?")).to_be_visible()
    return page
