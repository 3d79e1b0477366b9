"""Offering help to a young player, by voice, and keeping the answer."""

from functools import partial

from device.app.box import Box
from device.app.modes.steps import ask, in_background, saved_or_said, wait_for_quiet
from device.app.session import GameSession
from device.app.tick import Mode
from device.core.rulings import Notice, Reason, Told, Verdict
from device.wording.parts import Name
from device.wording.prompts import Prompt

MUDDLES = 2  # In one game. Anyone may make one.


def offer(box: Box, seat: int, what: Prompt, **settings: int) -> Mode[None]:
    """A yes gives these settings to whoever sits there."""
    yield from wait_for_quiet(box)  # Or a late press would answer it.
    box.lamps.show(blinking=[seat])
    if (yield from ask(box, Prompt.YES_OR_NO, Name(seat), what)):
        seats = [settings if number == seat else {} for number in box.config.seat_numbers]
        change = in_background(box, partial(box.state.settings.change, {"seats": seats}), box.changes)
        if (yield from saved_or_said(box, change)):
            box.state.changed("records")
            box.say(Prompt.AGREED)
    box.lamps.show()


def offer_one_button(box: Box, seat: int) -> Mode[None]:
    return offer(box, seat, Prompt.OFFER_ONE_BUTTON, needs_callout=False)


def muddled_in(session: GameSession) -> set[str]:
    """The players who kept pressing one button where two were needed."""
    seats = []
    for line in session.record.lines:
        if isinstance(line, Told) and line.notice is Notice.SLAP_TOO:
            seats.append(line.seat)
        elif isinstance(line, Verdict) and line.reason is Reason.NO_CALLOUT and line.right_callout:
            seats += line.seats
    return {session.setup.player(seat).name for seat in seats if seats.count(seat) >= MUDDLES}
