"""The page's button test: every press is shown, and none means anything."""

from collections import Counter

from device.app.board import Phase
from device.app.station import PAGE, Station
from device.core.time import SECOND
from device.settings.pins import REFEREE, Line
from device.speech.prompts import Prompt

IDLE_NS = 120 * SECOND


def try_buttons(station: Station) -> None:
    presses, down, stirred_ns = Counter[Line](), set[Line](), station.clock.now_ns()
    with station.offering(Phase.BUTTON_TEST, yes="Finish"):
        station.say(Prompt.BUTTON_TEST)
        for moment in station.moments():
            was_down, down = down, set(filter(station.debouncer.is_down, station.config.button_pins))
            presses.update({(press.seat, press.button) for press in moment.presses})
            # The referee's button comes only as gestures. Its first tap tests it, and a later one ends the test.
            presses.update({REFEREE} & (down - was_down))
            stirred_ns = moment.heard_ns if moment.edges else stirred_ns
            from_page = any(press.seat == PAGE for press in moment.presses)
            if from_page or (moment.gestures and presses[REFEREE] > 1) or moment.heard_ns - stirred_ns > IDLE_NS:
                break
            station.lamps.show(steady=[seat for seat, _ in down])
            station.board.post(
                buttons=[
                    {
                        "seat": line[0],
                        "button": line[1],
                        "down": line in down,
                        "presses": presses[line],
                        "trouble": station.health.troubles.get(line),
                    }
                    for line in station.config.button_pins
                ]
            )
    station.lamps.show()
    station.board.post(buttons=None)
