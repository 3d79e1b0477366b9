"""On every size of screen, the whole table is in view at once and nothing covers anything else."""

import pytest
from playwright.sync_api import expect

from tests.device.web.browser import canned
from tests.device.web.browser.canned import game, state, verdict
from tests.device.web.browser.fingers import choose, follow, overflow, sees, tap
from tests.device.web.browser.words import SETTLED

SCREENS = [(360, 640), (320, 568), (390, 720), (390, 844), (640, 360), (1280, 720)]
QUESTION = {"id": 2, "text": "Who still has cards? Slap if you do.", "choices": [{"id": "1", "label": "Maya"}]}
REMINDER = {"id": 3, "text": "The card next to Maximiliana cannot be read: lay it face up on its pile.", "choices": []}
PRACTISE = {"id": 4, "text": "Tap the referee's button to start.", "choices": [{"id": "a", "label": "Practise first"}]}
TOO_DARK = "It is too dark. Turn on a light."
TIE = verdict(outcome="tie", seats=(5, 3), headline="Maximiliana and Granny tie!")
OVER = game(result={"winners": [3], "text": "Granny wins the game!"})
MIDDLE = [game()["piles"][2] | {"spot": 1, "seat": None}]
TALLIES = [player | {"draw_cards": None, "tally": 12, "doubt": False, "out": False} for player in game(5)["players"]]
STATES = {
    "buttons only": state(mode="play", camera=None, game=game(5, rules="first-slap", piles=[]) | {"players": TALLIES}),
    "watching": state(),
    "seated": state(visitor=2, prompt=REMINDER),
    "six seated": state(visitor=5, game=game(6, verdict=TIE)),
    "two seated": state(visitor=1, game=game(2)),
    "one pile": state(visitor=1, game=game(4, rules="ratscrew", piles=MIDDLE, turn=2, chances=3, fresh=False)),
    "over": state(phase="over", visitor=1, game=OVER),
    "a question": state(mode="play", game=game(6, question="has-cards"), prompt=QUESTION, problems=[TOO_DARK]),
}
# Each control, count and verdict that is off the screen, is cut short, or has something else on top of it.
HIDDEN = """() => [...document.querySelectorAll(":is(a, button):not(.label), .count > *, .words > *, .crop")]
  .filter((it) => it.checkVisibility()).filter((it) => {
    const { left, top, width, height } = it.getBoundingClientRect();
    const points = [[0.5, 0.5], [0.15, 0.5], [0.85, 0.5], [0.5, 0.3], [0.5, 0.85]];
    return !points.every(([x, y]) => it.contains(document.elementFromPoint(left + x * width, top + y * height)));
  }).map((it) => it.textContent)"""
TINY = """() => [...document.querySelectorAll("body *")]
  .filter((it) => it.checkVisibility() && !it.closest(".card") && [...it.childNodes].some((its) => its.data?.trim()))
  .filter((it) => parseFloat(getComputedStyle(it).fontSize) < 12).map((it) => it.textContent)"""
NO_WAKE_LOCK = "delete Navigator.prototype.wakeLock;"  # As on an old TV, over plain HTTP.


@pytest.fixture
def page(visit, table):
    page = visit(table.link, script=canned.FAKE_STREAM + NO_WAKE_LOCK)
    canned.show(page, state())
    sees(page, "Dad wins!")
    return page


def faults(page):
    page.evaluate(SETTLED)
    found = {"scrolls": any(overflow(page)), "hidden": page.evaluate(HIDDEN), "tiny": page.evaluate(TINY)}
    return {kind: what for kind, what in found.items() if what}


def test_a_game_fits_on_every_screen_with_nothing_covered(page):
    found = {}
    for width, height in SCREENS:
        page.set_viewport_size({"width": width, "height": height})
        for name, shown in STATES.items():
            canned.show(page, shown)
            found[f"{name} at {width}x{height}"] = faults(page)
            assert page.locator(".count strong:visible").count() >= len(shown["game"]["players"])
    assert {case: its for case, its in found.items() if its} == {}


def test_on_a_small_phone_a_visitor_sees_the_cards_and_the_lobby_fits(page):
    page.set_viewport_size({"width": 360, "height": 640})
    canned.show(page, STATES["seated"])
    assert faults(page) == {}
    assert page.locator(".crop").bounding_box()["height"] > 200
    assert page.locator(".count").all_inner_texts() == ["21?\nunsure", "14\nSlip", "7\ncards", "0\nOut"]
    assert page.locator(".pad .callout img").count() == 6
    canned.show(page, state(mode="play", phase="lobby", game=None, prompt=PRACTISE))
    assert faults(page) == {}


def test_the_referee_s_question_stays_in_view_and_several_may_be_its_answer(page):
    answers = []
    page.route("**/corrections", lambda route: (answers.append(route.request.post_data_json), route.fulfill(json={})))
    page.set_viewport_size({"width": 360, "height": 640})
    follow(page, "Set-up", "Box")
    page.get_by_role("button", name="Shut down").scroll_into_view_if_needed()
    canned.show(page, STATES["a question"])
    expect(page.get_by_text(QUESTION["text"])).to_be_in_viewport(ratio=1)
    tap(page, "Answer")
    for name in ("Maya", "Granny"):
        page.get_by_role("dialog").get_by_label(name).check()
    choose(page, "That's everyone")
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert answers == [{"game": "a", "revision": 1, "type": "answer", "seats": [1, 3]}]

    tap(page, "Answer")
    sees(page, "Who still has cards?")
    canned.show(page, state())  # The table has answered with its buttons.
    expect(page.get_by_role("dialog")).to_have_count(0)


def test_with_no_wake_lock_a_live_video_plays_in_view_during_a_game_only(page):
    video = page.locator("video")
    expect(video).to_be_in_viewport(ratio=1)
    expect(video).to_have_js_property("videoWidth", 2)
    expect(video).to_have_js_property("paused", False)
    canned.show(page, STATES["over"])
    expect(video).to_have_count(0)
