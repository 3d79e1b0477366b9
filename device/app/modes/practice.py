"""Practice for new players: one race for each callout. Nothing is counted or logged."""

from device.app.box import Box
from device.app.session import in_game
from device.app.state import Phase
from device.app.tick import Mode
from device.core.events import Button, Press
from device.core.race import RACE_NS
from device.core.rulings import Ruling
from device.games.catalog import BUTTONS_ONLY
from device.pipeline.buttons_only import ButtonsPipeline
from device.pipeline.pipeline import EdgesReported
from device.speech.announcer import Announcer
from device.wording.parts import Name
from device.wording.prompts import Prompt
from device.wording.ruling_text import RulingText


def practise(box: Box) -> Mode[None]:
    callouts = box.state.game.callouts
    with box.offering(Phase.PRACTICE, no="Stop practising"):
        box.say(Prompt.PRACTICE if callouts else Prompt.PRACTICE_SLAP)
        for callout in callouts or [None]:
            box.say(Prompt.COUNT, *[callouts[callout].label] if callout else [], cut=False)
            if (presses := (yield from _race(box))) is None:
                break
            for seat in box.state.seats:
                pressed = {press.button for press in presses if press.seat == seat}
                calls, needed = pressed - {Button.SLAP}, callout and box.config.player(seat).needs_callout
                if callout and needed and Button.SLAP in pressed and calls != {Button(callout)}:
                    box.say(Name(seat), Prompt.WRONG_CALLOUT if calls else Prompt.NO_CALLOUT, cut=False)
    box.lamps.show()


def _race(box: Box) -> Mode[list[Press] | None]:
    """Its presses, or None if the practice was stopped."""
    seats, presses, over_ns = box.state.seats, list[Press](), None
    setup, origin_ns = box.setup(BUTTONS_ONLY, seats), box.clock.now_ns()
    race, announcer = ButtonsPipeline(setup), Announcer(box.voice, box.lamps, setup, seats)
    while (tick := (yield)).answer != "no":
        presses += tick.presses
        for press in in_game(tick.presses, seats, origin_ns):
            race.take(press)
        for line in race.take(EdgesReported(tick.heard_ns - origin_ns)):
            if isinstance(line, Ruling):
                announcer.announce(line)
                box.tell(RulingText(setup), line)
                over_ns = over_ns or tick.heard_ns + RACE_NS
        if over_ns and tick.heard_ns > over_ns:
            return presses
    return None
