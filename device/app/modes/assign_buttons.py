"""Learning which USB button is whose, by having each pressed in turn."""

from collections.abc import Callable, Container
from contextlib import suppress

from device.app.box import Box
from device.app.modes.steps import in_background
from device.app.tick import Mode
from device.core.errors import InputError
from device.core.events import Button
from device.core.time import MS, SECOND
from device.games.setup import MIN_PLAYERS
from device.io.usb import UsbButtons, UsbKey
from device.settings.pins import REFEREE, Line
from device.wording.parts import Name
from device.wording.prompts import Prompt

IDLE_NS = 60 * SECOND
ECHO_NS = 400 * MS  # After a press, so that its bounce or a second jab is not taken for the next answer.
ASKS = {
    Button.SLAP: Prompt.PRESS_SLAP,
    Button.BANANAS: Prompt.PRESS_BANANAS,
    Button.GATOR: Prompt.PRESS_GATOR,
    Button.SPLAT: Prompt.PRESS_SPLAT,
}


class _Cancelled(Exception):  # noqa: N818
    pass


def assign_buttons(box: Box, usb: UsbButtons) -> Mode[None]:
    """The old assignment stays unless this one is finished."""
    try:
        with usb.assigning() as take, box.offering(cancel="Cancel"):
            lines = yield from _ask_for_each(box, take)
    except _Cancelled:
        box.speak(Prompt.BUTTONS_UNCHANGED)
        return
    usb.assign(lines)
    saved = False
    with suppress(InputError):  # The disk is not answering.
        saved = yield from in_background(box, usb.saved.save)
    box.state.changed("box")
    box.speak(Prompt.BUTTONS_READY, *[Prompt.CANNOT_SAVE] * (not saved))


def _ask_for_each(box: Box, take: Callable[[], list[UsbKey]]) -> Mode[dict[UsbKey, Line]]:
    box.say(Prompt.PRESS_REFEREE)
    lines: dict[UsbKey, Line] = {}
    referee = yield from _next_key(box, take, taken=())
    lines[referee] = REFEREE
    for seat in box.config.seat_numbers:
        for button, prompt in ASKS.items():
            may_stop = button is Button.SLAP and seat > MIN_PLAYERS
            box.say_all([[*[Name(seat)] * (button is Button.SLAP), prompt], [Prompt.OR_THAT_IS_ALL] * may_stop])
            taken = lines.keys() - {referee} if may_stop else lines.keys()
            if (key := (yield from _next_key(box, take, taken))) == referee:
                return lines
            lines[key] = seat, button
    return lines


def _next_key(box: Box, take: Callable[[], list[UsbKey]], taken: Container[UsbKey]) -> Mode[UsbKey]:
    asked_ns = box.clock.now_ns()
    while True:
        tick, keys = (yield), set(take())
        waited_ns = box.clock.now_ns() - asked_ns
        if tick.choice == "cancel" or waited_ns > IDLE_NS:
            raise _Cancelled
        if not keys or waited_ns < ECHO_NS:
            continue
        if len(keys) > 1:
            box.speak(Prompt.ONE_BUTTON)
        elif (key := keys.pop()) not in taken:
            return key
        else:
            box.speak(Prompt.BUTTON_TAKEN)
