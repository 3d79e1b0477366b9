from threading import Event

from playwright.sync_api import expect

from device.decks import deck_store, teach
from tests.device.web.browser.fingers import choose, follow, is_told, tap
from tests.device.web.browser.test_decks import send_photo
from tests.device.web.table import PATIENCE_S


def test_closing_the_dialog_while_a_photo_is_read_learns_nothing(table, api, page, monkeypatch):
    reading, closed = Event(), Event()

    def read_slowly(*arguments, read=teach._laid_out):
        reading.set()
        closed.wait(PATIENCE_S)
        return read(*arguments)

    monkeypatch.setattr(teach, "_laid_out", read_slowly)
    follow(page, "Set-up", "Decks")
    tap(page, "Teach a new deck")
    page.get_by_label("The deck's name").fill("Ours")
    page.get_by_role("button", name="From a photo").click()
    expect(page.get_by_role("heading", name="Teach from a photo")).to_be_visible()
    page.locator(".layout label").evaluate_all("(cards) => cards.slice(2).forEach((card) => card.click())")
    send_photo(page, "red-1", "red-2")
    table.until(lambda: page.evaluate("true") and reading.is_set())
    choose(page, "Close")
    is_told(page, "cancelled")
    closed.set()

    (outcome,) = table.until(lambda: [work["outcome"] for work in api.get("/state").json()["work"] if work["outcome"]])
    assert (outcome["ok"], "cancelled" in outcome["text"], deck_store.names()) == (False, True, ["slapref"])
    expect(page.get_by_role("dialog")).to_have_count(0)
