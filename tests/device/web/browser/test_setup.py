import pytest
from playwright.sync_api import expect

from device.decks import deck_store
from device.settings import config
from device.settings.saved_table import SavedTable
from tests.device.web.browser.fingers import follow, sees, shows, tap


def test_players_rules_and_spots_are_saved_and_typing_is_never_disturbed(table, visit):
    page = visit(table.link, excused="400")
    follow(page, "Set-up")
    first, second = (page.get_by_role("group", name=f"Seat {seat}") for seat in (1, 2))
    first.get_by_label("Name").fill("Sio")
    table.do(table.press(4))
    expect(page.get_by_role("button", name="Orange", exact=True)).to_have_attribute("aria-pressed", "true")
    page.keyboard.type("bhan")
    first.get_by_label("Said as").fill("Shivawn")
    first.get_by_label("Head start").fill("400")
    first.get_by_label("No callout needed").check()
    tap(first, "Say it")
    page.wait_for_function("() => performance.getEntries().some(({name}) => name.endsWith('/say-name'))")
    assert config.load().seats[0] == config.Seat(
        name="Siobhan", said_as="Shivawn", head_start_ms=400, needs_callout=False
    )
    second.get_by_label("Name").fill("siobhan")
    page.keyboard.press("Tab")
    expect(page.locator(".refusal")).to_contain_text("used twice")

    tap(page, "Siobhan")
    expect(page.get_by_role("button", pressed=True)).to_have_text(["Siobhan", "Orange"])
    follow(page, "Rules")
    page.get_by_label("Time limit").fill("7.5")
    page.get_by_label("Tie window").fill("999")
    page.get_by_label("Cool-off").check()
    expect(page.locator(".refusal")).to_contain_text("Not saved. Tie window")
    page.get_by_label("Tie window").fill("30")
    page.keyboard.press("Tab")
    expect(page.locator(".refusal")).to_be_empty()
    rules = config.load().rules
    assert (rules.time_limit_s, rules.tie_window_ms, rules.cool_off) == (450, 30, True)

    follow(page, "Camera")
    shows(page, "The table, seen from above")
    expect(page.locator(".handle")).to_have_text(["1Siobhan", "2Siobhan", "3Orange", "4Orange"])
    frame = page.locator(".frame")
    size = frame.bounding_box()
    page.locator(".handle").first.drag_to(frame, target_position={"x": 0.2 * size["width"], "y": 0.6 * size["height"]})
    page.locator(".handle").first.press("Shift+ArrowDown")
    tap(page, "Use these spots")
    expect(page.get_by_role("button", name="Reset")).to_be_disabled()
    assert (SavedTable.usual().seats, SavedTable.usual().homes[0]) == ([1, 4], pytest.approx((0.2, 0.65), abs=0.01))


def test_the_button_test_and_a_lesson_are_led_from_the_page(table, page):
    follow(page, "Set-up", "Buttons")
    tap(page, "Start the test")
    sees(page, "Press every button")
    table.do(table.press(2, "gator"))
    expect(page.locator(".button-board > li", has_text="Yellow").locator(".works")).to_have_text("Gator ✓ 1")
    tap(page, "Finish")
    sees(page, "Button test")

    follow(page, "Deck")
    page.get_by_label("The deck's name").fill("Ours")
    tap(page, "Start teaching")
    shows(page, "The table, seen from above")
    expect(page.locator(".wanted")).to_contain_text("Red 1")
    table.now(table.lay, 3, "red-1")
    tap(page, "Take the picture")
    expect(page.get_by_text("Red 1: learnt")).to_be_attached()
    expect(page.locator(".wanted")).to_contain_text("Red 2")
    tap(page, "No more")
    page.get_by_role("region", name="The referee asks").filter(has_text="whole deck").get_by_role("button").last.click()
    expect(page.get_by_role("radio", name="ours")).to_be_visible()
    assert set(deck_store.load("ours").kinds.values()) == {"red-1"}
