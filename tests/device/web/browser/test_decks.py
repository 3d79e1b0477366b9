"""Teaching from the page, and looking over what was learnt."""

import re

from playwright.sync_api import expect

from device.decks import deck_store
from tests.device.web.browser.chromium import SMALL_PHONE
from tests.device.web.browser.fingers import choose, follow, overflow, sees, shows, tap
from tests.snapshots import laid_out
from vision.media.photos import as_jpeg

NAME = "Grandma’s 100%?"  # noqa: RUF001


def send_photo(page, *faces):
    page.get_by_label("A photo", exact=True).set_input_files(
        {"name": "cards.jpg", "mimeType": "image/jpeg", "buffer": as_jpeg(laid_out([faces]))}
    )


def test_a_deck_is_dealt_left_unfinished_added_to_from_a_photo_mended_renamed_and_deleted(table, visit):
    page = visit(table.link, SMALL_PHONE, excused="400")
    follow(page, "Set-up", "Decks")
    tap(page, "Teach a new deck")
    page.get_by_label("The deck's name").fill(NAME)
    page.get_by_role("button", name="Under the camera").click()
    shows(page, "The table, seen from above")
    expect(page.locator(".wanted")).to_contain_text("Red 1")
    table.do(table.hears("red 1"), table.wait(0.4))
    table.now(table.lay, 3, "red-1")
    expect(page.locator(".just-learnt")).to_contain_text("Red 1")
    expect(page.locator(".wanted")).to_contain_text("Red 2")
    expect(page.locator(".lesson-cards")).to_be_in_viewport(ratio=1)
    tap(page, "No more")
    tap(page, "Finish")
    expect(page.locator(".deck-line", has_text=NAME)).to_contain_text("Unfinished")

    follow(page, NAME)
    tap(page, "Add cards")
    page.get_by_role("button", name="From a photo").click()
    expect(cards := page.locator(".layout label")).to_have_count(14)  # `all` does not wait for them to be drawn.
    for card in (*cards.all()[1:3], *cards.all()[4:]):
        card.evaluate("(it) => it.click()")
    send_photo(page, "red-2")
    expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("photo")
    send_photo(page, "red-2", "blue-1")
    sees(page, "Learnt 2 cards")
    choose(page, "See the pictures")
    expect(page.locator(".gallery li")).to_have_text(["Red 1", "Red 2", "Blue 1"])
    assert overflow(page)[0] == 0

    before = page.locator(".gallery img").first.get_attribute("src")
    tap(page, "Red 1")
    shows(page, "The picture of Red 1")
    choose(page, "Retake from a photo")
    send_photo(page, "red-1")
    choose(page, "See the pictures")
    expect(page.locator(".gallery img").first).not_to_have_attribute("src", before)
    tap(page, "Red 2")
    choose(page, "Remove…")
    choose(page, "Remove")
    expect(page.locator(".gallery li")).to_have_text(["Red 1", "Blue 1"])
    tap(page, "Carry on the lesson")
    expect(page.locator(".wanted")).to_contain_text("Red 3")
    tap(page, "No more")

    tap(page, "Rename")
    page.get_by_label("Name", exact=True).fill("Our Cards")
    choose(page, "Save")
    sees(page, "Our Cards")
    expect(page).to_have_url(re.compile("Our%20Cards$"))
    assert set(deck_store.load("Our Cards").kinds.values()) == {"red-1", "blue-1"}
    tap(page, "Delete…")
    choose(page, "Delete")
    expect(page.get_by_role("radio", name="Play with slapref", exact=True)).to_be_checked()
    assert deck_store.names() == ["slapref"]
