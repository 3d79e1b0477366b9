from playwright.sync_api import expect

from tests.device.web.browser.chromium import SMALL_PHONE
from tests.device.web.browser.fingers import choose, tap
from tests.device.web.table import Table


def test_a_visitor_takes_a_seat_and_plays_by_touch_and_by_key(demo_link, visit):
    page, pressed = visit(demo_link, SMALL_PHONE), []
    page.on("request", lambda request: request.url.endswith("/press") and pressed.append(request.post_data_json))
    tap(page, "Take a seat and play")
    choose(page, "Yellow")
    expect(page.locator(".mine")).to_contain_text("Yellow")
    for part in (".verdict", ".view", ".scoreboard", ".pad"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)

    buttons = [page.get_by_role("button", name=name, exact=True) for name in ("Slap", "Splat!")]
    for button in buttons:
        button.hover()  # It waits until the button is still, with no dialog over it.
    boxes = [button.bounding_box() for button in buttons]
    fingers = [{"id": number, "x": box["x"] + 40, "y": box["y"] + 30} for number, box in enumerate(boxes)]
    screen = page.context.new_cdp_session(page)
    screen.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": fingers})
    Table.until(lambda: page.evaluate("true") and len(pressed) == 2)  # Before either finger is lifted.
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    assert sorted(press["button"] for press in pressed) == ["slap", "splat"]

    def slap_by_key():
        """Once a round, since the others wait for a verdict after each press. One of them may get in first."""
        if "Round" in (progress := page.locator("#progress").text_content()) and progress not in slapped_in:
            slapped_in.add(progress)
            page.keyboard.press("Space")
            page.keyboard.press("k")
        verdict = page.get_by_role("region", name="Verdict").text_content()
        return len(pressed) >= 4 and "Yellow" in verdict

    slapped_in = set()
    Table.until(slap_by_key)
    assert pressed[2:4] == [{"button": "slap"}, {"button": "gator"}]
    tap(page, "More")
    choose(page, "End the game")
    choose(page, "End the game")
    tap(page, "Play again")
    tap(page, "More")
    choose(page, "Leave your seat")
    expect(page.locator(".pad")).to_be_hidden()
