"""Putting a verdict right, and what the page explains."""

import pytest
from playwright.sync_api import expect

from tests.device.web.browser import canned
from tests.device.web.browser.canned import game, state, verdict
from tests.device.web.browser.chromium import SMALL_PHONE
from tests.device.web.browser.fingers import choose, counts_are, follow, is_told, sees, tap
from tests.device.web.table import correct
from tests.device.web.test_choosing_the_game import lay, show_the_pile


def test_a_seated_visitor_has_one_button_to_decide_with_on_every_screen(visit, table):
    page, sent = visit(table.link, script=canned.FAKE_STREAM), []
    page.route("**/corrections", lambda route: (sent.append(route.request.post_data_json), route.fulfill(json={})))
    void = verdict(outcome="void", headline="Not sure!", detail="You decide.", gap_ms=None)
    canned.show(page, state(visitor=2, game=game(verdict=void)))
    for width, height in ((1280, 720), (390, 844), (640, 360), (360, 640), (320, 568)):
        page.set_viewport_size({"width": width, "height": height})
        expect(page.get_by_role("button", name="Decide")).to_be_in_viewport(ratio=1)
    tap(page, "Decide")
    choose(page, "Granny")
    table.until(lambda: page.evaluate("true") and sent)
    assert sent == [{"game": "a", "revision": 1, "type": "give", "seat": 3, "verdict": 7}]


def test_a_slip_is_moved_and_then_made_the_slippers_win_and_its_report_says_what_became_of_it(table, api, page):
    table.begin()
    table.do(table.flip("red-3", "blue-3", "gator-1"), table.press(2), table.wait(1.5))
    counts_are(page, 17, 16, 17)
    tap(page, "Give")
    choose(page, "Purple")
    counts_are(page, 17, 17, 16)
    tap(page, "Give")
    choose(page, "Purple was right, and wins")
    sees(page, "Purple wins!")

    follow(page, "Set-up", "Box")
    expect(page.locator(".report p")).to_have_text(["1. Purple wins! Corrected"])
    correct(api, "undo").raise_for_status()
    expect(page.locator(".report p")).to_have_text(["1. Purple wins! Taken back"])


@pytest.mark.parametrize("outcome", ["early", "play-on"])
def test_any_slap_that_won_nothing_can_be_given_to_whoever_made_it(visit, table, outcome):
    page = visit(table.link, script=canned.FAKE_STREAM)
    canned.show(page, state(mode="play", game=game(verdict=verdict(outcome=outcome))))
    tap(page, "Give")
    expect(page.get_by_role("dialog").get_by_role("button", name="Granny")).to_be_enabled()


def test_a_photo_finish_with_no_picture_names_the_cards(table, api, visit):
    api.put("/settings", json={"records": {"keep_pictures": False}}).raise_for_status()
    table.begin()
    table.green_wins()
    correct(api, "end").raise_for_status()
    table.stop()
    page = visit(table.start().link)  # The pictures that were in memory have gone.
    follow(page, "Records", "Green won", "Green wins!")
    expect(page.get_by_text("There is no picture")).to_be_visible()
    cards = ["★ Red 3 Pile 1, Green", "★ Blue 3 Pile 2, Yellow", "Gator 1 Pile 3, Purple"]
    expect(page.locator(".top-cards li")).to_have_text(cards)


def test_ratscrews_challenge_is_named_and_explained_and_its_photo_finish_has_no_tie_window(table, api, visit):
    api.put("/settings", json={"game": "ratscrew"}).raise_for_status()
    page = visit(table.link, SMALL_PHONE)
    show_the_pile(table)
    lay(table, "5-hearts", "queen-spades")
    expect(page.get_by_role("region", name="Verdict")).to_contain_text("A challenge! 2 chances left")
    is_told(page, "A jack, queen, king or ace saves you.")
    tap(page, "More")
    choose(page, "How to play")
    expect(page.get_by_role("dialog")).to_contain_text("the challenger takes the pile")
    chances = ["Jack: 1 chance", "Queen: 2 chances", "King: 3 chances", "Ace: 4 chances"]
    expect(page.get_by_role("dialog").locator(".challenge li")).to_contain_text(chances)
    choose(page, "Close")

    lay(table, "5-clubs")
    table.now(lambda: (table.push(2), table.push(3, after_ms=4)))
    sees(page, "Yellow wins!")
    follow(page, "Photo finish")
    expect(page.locator(".legend")).to_have_text("Slap")
    expect(page.locator(".window")).to_have_count(0)


def test_the_second_tap_of_a_double_tap_does_not_work_the_control_that_has_come_under_it(table, api, page):
    def double_tap(name, first_tap_shows):
        expect(button := page.get_by_role("button", name=name, exact=True)).to_be_visible()
        button.hover()
        box = button.bounding_box()
        middle = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        page.touchscreen.tap(*middle)
        expect(first_tap_shows).to_be_visible()
        page.touchscreen.tap(*middle)

    sent = []
    page.on("request", lambda request: request.url.endswith("/corrections") and sent.append(request.post_data_json))
    table.begin()
    table.green_wins()
    sees(page, "Green wins!")
    # However slow this machine is, the page's time stands still between the two taps.
    page.evaluate("() => { window.pageTime = performance.now(); performance.now = () => pageTime; }")
    devtools = page.context.new_cdp_session(page)
    devtools.send("Animation.setPlaybackRate", {"playbackRate": 0})
    try:
        for name, shown in (("Pause", "Go on"), ("Go on", "Pause")):
            double_tap(name, page.get_by_role("button", name=shown))
            page.evaluate("() => { pageTime += 1000; document.getAnimations().forEach((wait) => wait.cancel()); }")
    finally:
        devtools.send("Animation.setPlaybackRate", {"playbackRate": 1})
    tap(page, "Undo")
    is_told(page, "Took back")
    assert [request["type"] for request in sent] == ["pause", "resume", "undo"]
