"""Practice for new players: a race for each callout, and then help for whoever needs it. Nothing is logged."""

from collections.abc import Sequence

from device.app.box import Box
from device.app.modes.offers import offer, offer_one_button
from device.app.modes.steps import until, wait_for_quiet
from device.app.practice_form import WORTH_CHANGING_MS, Try, cannot_manage_two, head_starts_ms, manages_two
from device.app.session import in_game
from device.app.state import Phase
from device.app.tick import Mode
from device.core.events import Callout, Press
from device.core.rulings import Ruling
from device.core.time import MS, SECOND
from device.games.catalog import BUTTONS_ONLY
from device.pipeline.buttons_only import ButtonsPipeline
from device.pipeline.pipeline import EdgesReported, Input
from device.speech.announcer import Announcer
from device.wording.parts import Name
from device.wording.prompts import Prompt
from device.wording.ruling_text import RulingText

RACES = 3  # In a game with no callouts.
SLOWEST_NS = 4 * SECOND  # After the first press, the longest that a race waits for the others.
AFTERWARDS_NS = 300 * MS  # For the last slap to be placed.

Tries = dict[int, list[Try]]  # By seat.


def practise(box: Box) -> Mode[None]:
    tries: Tries = {seat: [] for seat in box.state.seats}
    with box.offering(Phase.PRACTICE, no="Stop practising"):
        if (yield from until(lambda tick: tick.answer == "no", _races(box, tries))):
            yield from _offer_help(box, tries)
    box.lamps.show()


def _races(box: Box, tries: Tries) -> Mode[bool]:
    """True once they are over."""
    calls: Sequence[Callout | None] = [*box.state.game.callouts] or [None] * RACES
    box.say_all([[Prompt.NOTHING_COUNTS], [Prompt.PRACTICE if calls[0] else Prompt.PRACTICE_SLAP]])
    for callout in calls:
        yield from _race(box, callout, tries)
    missed = any(len(own) < len(calls) for own in tries.values())
    if missed or _new_head_starts(box, tries):  # So that one dithering moment decides nothing.
        box.say(Prompt.FEW_MORE, cut=False)
        for callout in calls:
            yield from _race(box, callout, tries)
    return True


def _race(box: Box, callout: Callout | None, tries: Tries) -> Mode[None]:
    yield from wait_for_quiet(box)
    box.say(Prompt.COUNT, *[box.state.game.callouts[callout].label] if callout else [])
    seats, presses, called_ns = list(tries), list[Press](), box.clock.now_ns()
    setup = box.setup(BUTTONS_ONLY, seats)
    race, announcer = ButtonsPipeline(setup), Announcer(box.voice, box.lamps, setup, seats)
    needs_two = {seat for seat in seats if box.config.player(seat).needs_callout}
    while True:
        tick = yield
        presses += [press for press in tick.presses if press.seat in seats and press.at_ns >= called_ns]
        inputs: list[Input] = [*in_game(tick.presses, seats, called_ns), EdgesReported(tick.heard_ns - called_ns)]
        for item in inputs:
            for ruling in (line for line in race.take(item) if isinstance(line, Ruling)):
                announcer.announce(ruling)
                box.tell(RulingText(setup), ruling)
        own = {seat: [press for press in presses if press.seat == seat] for seat in seats}
        made = {
            seat: Try(called_ns, callout, setup.rules.callout_window_ms * MS, own[seat]) for seat in seats if own[seat]
        }
        all_done = all(seat in made and (made[seat].is_whole or seat not in needs_two) for seat in seats)
        if all_done and race.referee.begun and tick.heard_ns > presses[-1].at_ns + AFTERWARDS_NS:
            break
        if presses and tick.heard_ns > presses[0].at_ns + SLOWEST_NS:
            break
    for seat, attempt in made.items():
        tries[seat].append(attempt)
        if attempt.mistake and seat in needs_two:
            box.say(Name(seat), attempt.mistake, cut=False)


def _offer_help(box: Box, tries: Tries) -> Mode[None]:
    for seat, own in tries.items():
        if box.config.player(seat).needs_callout and cannot_manage_two(own):
            yield from offer_one_button(box, seat)
        elif not box.config.player(seat).needs_callout and manages_two(own):
            yield from offer(box, seat, Prompt.OFFER_BOTH_BUTTONS, needs_callout=True)
    for seat, head_start_ms in _new_head_starts(box, tries).items():
        less = Prompt.OFFER_LESS_HEAD_START if head_start_ms else Prompt.OFFER_NO_HEAD_START
        what = Prompt.OFFER_HEAD_START if head_start_ms > box.config.player(seat).head_start_ms else less
        yield from offer(box, seat, what, head_start_ms=head_start_ms)


def _new_head_starts(box: Box, tries: Tries) -> dict[int, int]:
    """Those that differ much from what the players have."""
    players = {seat: box.config.player(seat) for seat in tries}
    times = {seat: [attempt.reaction_ms(players[seat].needs_callout) for attempt in tries[seat]] for seat in tries}
    wanted = head_starts_ms(times).items()
    return {seat: ms for seat, ms in wanted if abs(ms - players[seat].head_start_ms) >= WORTH_CHANGING_MS}
