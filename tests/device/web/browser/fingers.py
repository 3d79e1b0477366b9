"""Finding things on the page as a person would, by what they say."""

from playwright.sync_api import expect

MOST_TABS = 40


def tap(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def by_keys(within, name):
    """With Tab and Enter alone."""
    expect(button := within.get_by_role("button", name=name, exact=True)).to_be_enabled()
    for _ in range(MOST_TABS):
        if button.evaluate("(it) => it === document.activeElement"):
            return button.page.keyboard.press("Enter")
        button.page.keyboard.press("Tab")
    raise AssertionError(f"Tab never reaches {name}")


def choose(page, name):
    tap(page.get_by_role("dialog"), name)


def follow(page, *names):
    for name in names:
        page.get_by_role("link", name=name).first.click()


def sees(page, heading):
    expect(page.get_by_role("heading", name=heading, exact=True)).to_be_visible()


def counts_are(page, *counts):
    expect(page.locator(".count strong")).to_have_text([str(count) for count in counts])


def shows(page, description):
    """The picture has really loaded."""
    expect(picture := page.get_by_role("img", name=description)).to_be_visible()
    expect(picture).not_to_have_js_property("naturalWidth", 0)


def is_told(page, text):
    expect(page.get_by_role("region", name="Status")).to_contain_text(text)


def overflow(page):
    """How far the page, or the column beside the camera's view, could be scrolled: across and down."""
    return page.evaluate(
        """() => [["scrollWidth", "clientWidth"], ["scrollHeight", "clientHeight"]].map(([all, seen]) =>
            Math.max(...[...document.querySelectorAll("html, main, .beside")].map((box) => box[all] - box[seen])))"""
    )
