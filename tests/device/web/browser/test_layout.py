"""On every size of screen, the whole table is in view at once and nothing covers anything else."""

import pytest

from tests.device.web.browser import canned
from tests.device.web.browser.canned import game, state, verdict
from tests.device.web.browser.fingers import overflow, sees

SCREENS = [(360, 640), (320, 568), (390, 720), (390, 844), (640, 360), (1280, 720)]
QUESTION = {"id": 2, "text": "Who still has cards? Slap if you do.", "choices": [{"id": "1", "label": "Maya"}]}
REMINDER = {"id": 3, "text": "The card next to Maximiliana cannot be read: lay it face up on its pile.", "choices": []}
PRACTISE = {"id": 4, "text": "Tap the referee's button to start.", "choices": [{"id": "a", "label": "Practise first"}]}
TIE = verdict(outcome="tie", seats=(5, 3), headline="Maximiliana and Granny tie!")
OVER = game(result={"winners": [3], "text": "Granny wins the game!"})
MIDDLE = [game()["piles"][2] | {"spot": 1, "seat": None}]
STATES = {
    "watching": state(),
    "seated": state(visitor=2, prompt=REMINDER),
    "six seated": state(visitor=5, game=game(6, verdict=TIE)),
    "two seated": state(visitor=1, game=game(2)),
    "one pile": state(visitor=1, game=game(4, piles=MIDDLE, turn=2, chances=3)),
    "over": state(phase="over", visitor=1, game=OVER),
    "a question": state(mode="play", game=game(3), prompt=QUESTION, problems=["It is too dark. Turn on a light."]),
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
SETTLED = "() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(done))))"


@pytest.fixture
def page(visit, table):
    page = visit(table.link, script=canned.FAKE_STREAM)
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
