"""Assigning USB buttons and setting the camera, through the real loop."""

import sys

import pytest

from device.app import opening
from device.core.events import Button
from device.io.panel import open_panel
from device.settings.saved_buttons import SavedButtons
from device.wording.prompts import Prompt
from tests.device.app.family import PLACES
from tests.device.io.usb_bus import BUZZ, UsbBus
from tests.waiting import until

REFEREES = BUZZ[1]
ASKS = (Prompt.PRESS_SLAP, Prompt.PRESS_BANANAS, Prompt.PRESS_GATOR, Prompt.PRESS_SPLAT)


class Handsets:
    """The family's buttons are a Buzz! set's."""

    def __init__(self, family, tmp_path, monkeypatch):
        self._family, self._bus = family, UsbBus(tmp_path / "usb", monkeypatch)
        monkeypatch.setattr(opening, "open_panel", self._open)
        monkeypatch.setattr("device.io.usb.time", type("Time", (), {"monotonic_ns": staticmethod(family.now_ns)}))

    def _open(self, config, wake):
        self.panel = open_panel(config.model_copy(update={"buttons": "usb"}), wake)
        return self.panel

    def plug(self, socket):
        self.pad = self._bus.plug(socket, BUZZ)
        yield
        until(lambda: self.panel.usb.devices)

    def press(self, *codes):
        for down in (True, False):
            self.pad.report(*codes, down=down, at_ns=self._family.now_ns())
            yield from self._family.wait(0.1)
        yield from self._family.wait(0.4)

    def assign(self, seats):
        yield from self.press(BUZZ[0])
        yield from self._family.hears(Prompt.PRESS_REFEREE)
        yield from self.press(REFEREES)
        for handset in range(seats):
            for ask, button in zip(ASKS, (0, 4, 3, 2), strict=True):
                yield from self._family.hears(ask)
                yield from self.press(BUZZ[5 * handset + button])


@pytest.fixture
def handsets(family, tmp_path, monkeypatch):
    if sys.platform != "linux":
        pytest.skip("USB buttons are read only on Linux.")
    return Handsets(family, tmp_path, monkeypatch)


def test_handsets_are_assigned_at_the_first_question_and_a_game_outlasts_unplugging_them(family, handsets):
    def steps():
        yield from family.hears(Prompt.NO_BUTTONS)
        yield from handsets.plug(1)
        yield from handsets.assign(seats=2)
        yield from handsets.press(BUZZ[0])
        yield from family.hears(Prompt.BUTTON_TAKEN)
        yield from handsets.press(REFEREES)
        yield from family.hears(Prompt.BUTTONS_READY)
        for code in (BUZZ[0], BUZZ[5], REFEREES):
            yield from handsets.press(code)
        yield from family.hears(Prompt.PRACTISE)
        yield from handsets.press(REFEREES)
        yield from family.hears(Prompt.BUTTONS_ONLY)
        handsets.pad.unplug()
        yield from family.hears(Prompt.BUTTONS_UNPLUGGED)
        yield from handsets.plug(2)
        yield from family.hears(Prompt.PLAY_ON)
        yield from family.wait(0.2)
        yield from handsets.press(BUZZ[5])
        yield from family.hears("Yellow")
        yield from family.wait(3)
        yield from handsets.press(BUZZ[5], BUZZ[0])
        yield from family.hears("tie", "Tie")

    assert family.run(steps(), "play", "--buttons-only").status == 0
    (saved,) = SavedButtons.usual().devices
    assert [(its.seat, its.button) for its in saved.buttons] == [
        (0, "slap"),
        *((n, its) for n in (1, 2) for its in Button),
    ]


def test_an_assignment_that_is_left_unfinished_changes_nothing_and_the_question_is_asked_again(family, handsets):
    def steps():
        yield from family.hears(Prompt.OFFER_TEACHING)
        yield from handsets.plug(1)
        yield from handsets.assign(seats=1)
        yield from handsets.press(BUZZ[5], BUZZ[6])
        yield from family.hears(Prompt.ONE_BUTTON)
        family.freeze(61)
        yield from family.hears(Prompt.BUTTONS_UNCHANGED)
        yield from family.hears(Prompt.OFFER_TEACHING)

    family.run(steps())
    assert SavedButtons.usual().devices == []


def test_a_camera_that_wants_a_card_is_set_from_one_before_the_game(regulars):
    metered = []

    def steps():
        regulars.feed.wants_card, regulars.feed.meter = True, metered.append
        yield from regulars.tap()
        yield from regulars.hears(Prompt.SHOW_A_CARD)
        yield from regulars.wait(0.3)
        regulars.lay(4, "red-3")
        yield from regulars.hears(Prompt.TAKE_IT_BACK)
        yield from regulars.wait(1)
        assert Prompt.FLIP not in regulars.said
        yield from regulars.take(4)
        yield from regulars.hears(Prompt.FLIP)

    regulars.run(steps())
    assert metered[0].mean(0) == pytest.approx(PLACES[4], abs=15)


def test_setting_the_camera_can_be_skipped(regulars):
    def steps():
        regulars.feed.wants_card = True
        yield from regulars.tap()
        yield from regulars.hears(Prompt.SHOW_A_CARD)
        yield from regulars.tap()
        yield from regulars.hears(Prompt.FLIP)

    regulars.run(steps())
