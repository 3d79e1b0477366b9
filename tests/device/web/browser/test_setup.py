import pytest
from playwright.sync_api import expect

from device.settings import config
from device.settings.saved_table import SavedTable
from tests.device.web.browser.fingers import follow, is_told, sees, shows, tap


def test_who_plays_and_the_spots_are_saved_as_they_are_changed(table, page):
    follow(page, "Set-up")
    page.get_by_label("Add someone").fill("Sio")
    table.do(table.press(4))
    expect(page.get_by_role("button", name="Orange plays")).to_have_attribute("aria-pressed", "true")
    page.keyboard.type("bhan")
    expect(page.get_by_label("Add someone")).to_have_value("Siobhan")
    tap(page, "Green plays")
    expect(page.get_by_role("button", pressed=True)).to_have_count(2)
    follow(page, "Rules")
    page.get_by_label("Time limit").fill("7.5")
    page.keyboard.press("Tab")
    is_told(page, "Saved")
    assert config.load().rules.time_limit_s == 450

    follow(page, "Camera")
    shows(page, "The table, seen from above")
    expect(page.locator(".handle")).to_have_text(["1Green", "2Green", "3Orange", "4Orange"])
    frame = page.locator(".frame")
    size = frame.bounding_box()
    page.locator(".handle").first.drag_to(frame, target_position={"x": 0.2 * size["width"], "y": 0.6 * size["height"]})
    page.locator(".handle").first.press("Shift+ArrowDown")
    follow(page, "Table")
    table.until(lambda: SavedTable.usual().homes[0] == pytest.approx((0.2, 0.65), abs=0.01))
    assert SavedTable.usual().seats == [1, 4]


def test_the_button_test_is_led_from_the_page(table, page):
    follow(page, "Set-up", "Buttons")
    tap(page, "Start the test")
    sees(page, "Press every button")
    table.do(table.press(2, "gator"))
    expect(page.locator(".button-board > li", has_text="Yellow").locator(".works")).to_have_text("Gator ✓ 1")
    tap(page, "Finish")
    sees(page, "Button test")
