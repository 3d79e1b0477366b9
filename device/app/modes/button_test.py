"""The page's button test: every press is shown, and none does anything."""

from collections import Counter

from device.app.box import Box
from device.app.requests import TryButtons
from device.app.state import Phase, TestedButton
from device.app.tick import Mode
from device.core.time import SECOND
from device.settings.pins import REFEREE, Line
from device.wording.prompts import Prompt

IDLE_NS = 120 * SECOND


def try_buttons(box: Box, request: TryButtons) -> Mode[None]:
    presses, down, lines = Counter[Line](), set[Line](), list(box.config.button_pins)
    request.grant()
    with box.offering(Phase.BUTTON_TEST, yes="Finish"):
        box.say(Prompt.BUTTON_TEST)
        active_ns = box.clock.now_ns()
        while True:
            troubles = box.health.troubles
            box.state.buttons = [TestedButton(*line, line in down, presses[line], troubles.get(line)) for line in lines]
            box.lamps.show(steady=[seat for seat, _ in down])
            tick = yield
            was_down, down = down, set(filter(box.debouncer.is_down, lines))
            presses.update({(press.seat, press.button) for press in tick.presses})
            # The referee's button comes only as gestures. Its first tap tests it, and a later one ends the test.
            presses.update({REFEREE} & (down - was_down))
            active_ns = tick.heard_ns if tick.edges else active_ns
            if tick.choice or (tick.gestures and presses[REFEREE] > 1) or tick.heard_ns - active_ns > IDLE_NS:
                break
    box.state.buttons = None
