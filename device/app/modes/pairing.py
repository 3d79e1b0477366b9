"""In the background: letting a phone in by buttons. Whoever can press them in the right order is at the table."""

import secrets
from collections import deque
from dataclasses import dataclass
from enum import StrEnum

from device.app.box import Box
from device.app.refusals import Why
from device.app.requests import AskToPair
from device.app.tick import Mode, Tick
from device.core.events import Button, Callout
from device.core.time import SECOND
from device.games.catalog import DEFAULT_GAME
from device.settings.pins import SEAT_COLOURS, Line
from device.wording.prompts import Prompt

PRESSES = 5  # One of 3,750 orders with two seats, or of 48 with one. A single wrong press ends the attempt.
SECONDS = 90
COLLECT_WITHIN_NS = 5 * SECOND  # The phone asks for news twice a second.
MOST_TRIES, TRIES_WITHIN_NS = 5, 600 * SECOND  # Or a stranger could keep the speaker talking.


class Status(StrEnum):
    WAITING = "waiting"
    FAILED = "failed"
    PAIRED = "paired"


@dataclass
class Attempt:
    lines: list[Line]
    seconds: int = SECONDS  # Left.
    pressed: int = 0
    status: Status = Status.WAITING
    collected: bool = False  # Set by the server, once the phone has its cookie.


def label_of(button: Button) -> str:
    """As it is printed on the panel."""
    return DEFAULT_GAME.callouts[Callout(button)].label


def pair_phones(box: Box) -> Mode[None]:
    asked_ns: deque[int] = deque(maxlen=MOST_TRIES)
    while True:
        tick = yield
        if (request := tick.take(AskToPair)) is None:
            continue
        if not box.state.idle:
            request.refuse(Why.TABLE_IN_USE)
        elif not (seats := _seats_with_buttons(box)):
            request.refuse(box.panel.problem or "The USB buttons are unplugged: plug them in.")
        elif len(asked_ns) == MOST_TRIES and tick.heard_ns - asked_ns[0] < TRIES_WITHIN_NS:
            request.refuse(Why.TOO_MANY_TRIES)
        else:
            asked_ns.append(tick.heard_ns)
            request.grant(attempt=(attempt := Attempt(_choose_presses(seats))))
            box.speak(Prompt.PAIRING)
            box.speak(Prompt.NOT_YOURS, cut=False)
            paired = (yield from _hear_presses(box, attempt)) and (yield from _hand_over(box, attempt))
            attempt.status = Status.PAIRED if paired else Status.FAILED
            box.speak(Prompt.PAIRED if paired else Prompt.NOT_PAIRED)


def _seats_with_buttons(box: Box) -> list[int]:
    """Until any other has been used, only seat 1 is sure to have been built."""
    panel = box.panel
    likely = () if panel.problem else box.state.table.seats or [1]
    return sorted(panel.known_seats.union(likely) - panel.missing)


def _choose_presses(seats: list[int]) -> list[Line]:
    """Only callouts, since a slap is what people press without thinking."""
    choices = [(seat, Button(callout)) for seat in seats for callout in Callout]
    lines: list[Line] = []
    for _ in range(PRESSES):
        lines.append(secrets.choice([line for line in choices if line not in lines[-1:]]))
    return lines


def _hear_presses(box: Box, attempt: Attempt) -> Mode[bool]:
    """The presses are used up here, so that none of them also joins a game or answers a question."""
    until_ns, asked = box.clock.now_ns() + SECONDS * SECOND, None
    while attempt.pressed < PRESSES:
        if asked != attempt.pressed:
            asked, (seat, button) = attempt.pressed, attempt.lines[attempt.pressed]
            box.speak(SEAT_COLOURS[seat - 1], label_of(button), cut=asked > 0)
        tick = _refuse_others((yield))
        presses, gestures, tick.presses, tick.gestures = tick.presses, tick.gestures, [], []
        attempt.seconds = (until_ns - tick.heard_ns) // SECOND
        if gestures or attempt.seconds < 0 or not box.state.idle:
            return False
        for press in presses[: PRESSES - attempt.pressed]:
            if (press.seat, press.button) != attempt.lines[attempt.pressed]:
                return False
            attempt.pressed += 1
    return True


def _hand_over(box: Box, attempt: Attempt) -> Mode[bool]:
    """A phone whose page was closed meanwhile has not been paired, and the table must not be told that it has."""
    attempt.status, until_ns = Status.PAIRED, box.clock.now_ns() + COLLECT_WITHIN_NS
    while not attempt.collected and _refuse_others((yield)).heard_ns < until_ns:
        pass
    return attempt.collected


def _refuse_others(tick: Tick) -> Tick:
    if request := tick.take(AskToPair):
        request.refuse(Why.ANOTHER_IS_PAIRING)
    return tick
