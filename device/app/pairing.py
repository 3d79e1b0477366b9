"""Letting a phone in by buttons: whoever can press them in the right order is at the table."""

import secrets
from collections import deque
from dataclasses import dataclass
from enum import StrEnum

from device.app.board import Phase
from device.app.moments import Moment
from device.app.requests import AskToPair
from device.app.station import Station
from device.core.cards import Callout
from device.core.events import Button
from device.core.time import SECOND
from device.settings.pins import SEAT_COLOURS, Line
from device.settings.saved_table import SavedTable
from device.speech.prompts import Prompt
from device.speech.ruling_text import CALLS

PRESSES = 5  # With only two seats that is one of 3,750 orders, and a single wrong press ends the attempt.
SECONDS = 90
MOST_TRIES, TRIES_WITHIN_NS = 5, 600 * SECOND  # Or a stranger could keep the speaker talking.
BETWEEN_GAMES = (Phase.LOBBY, Phase.OVER)


class Status(StrEnum):
    WAITING = "waiting"
    FAILED = "failed"
    PAIRED = "paired"


@dataclass
class Attempt:
    lines: list[Line]
    until_ns: int
    pressed: int = 0
    status: Status = Status.WAITING


class ButtonPairing:
    def __init__(self, station: Station, memory: SavedTable) -> None:
        self._station, self._memory = station, memory
        self._attempt: Attempt | None = None
        self._asked_ns: deque[int] = deque(maxlen=MOST_TRIES)

    def attend(self, moment: Moment) -> None:
        if self._attempt:
            self._listen(self._attempt, moment)
        if request := moment.take(AskToPair):
            if self._station.board.phase not in BETWEEN_GAMES:
                request.refuse("The table is in use: ask again between games.")
            elif self._attempt:
                request.refuse("Another phone is pairing: ask again in a minute.")
            elif len(self._asked_ns) == MOST_TRIES and moment.heard_ns - self._asked_ns[0] < TRIES_WITHIN_NS:
                request.refuse("There have been too many tries: ask again in ten minutes.")
            else:
                self._begin(request, moment.heard_ns)

    def _begin(self, request: AskToPair, now_ns: int) -> None:
        # Only callouts, since a slap is what people press without thinking. And only at seats known to be built.
        station, lines = self._station, list[Line]()
        choices = [(seat, Button(callout)) for seat in self._memory.seats or (1, 2) for callout in Callout]
        for _ in range(PRESSES):
            lines.append(secrets.choice([line for line in choices if line not in lines[-1:]]))
        self._attempt = Attempt(lines, now_ns + SECONDS * SECOND)
        self._asked_ns.append(now_ns)
        # A stranger may be asking, so they are told the seats' colours and not the family's names.
        presses = [
            {"seat": seat, "name": (colour := SEAT_COLOURS[seat - 1]), "colour": colour.lower(), "button": button}
            for seat, button in lines
        ]
        request.grant(attempt=self._attempt, seconds=SECONDS, presses=presses)
        station.show(station.voice.say(Prompt.PAIRING))
        self._ask_for(lines[0], cut=False)

    def _ask_for(self, line: Line, cut: bool) -> None:
        seat, button = line
        self._station.show(self._station.voice.say(SEAT_COLOURS[seat - 1], CALLS[Callout(button)], cut=cut))

    def _listen(self, attempt: Attempt, moment: Moment) -> None:
        """The presses are used up here, so that none of them also joins a game or answers a question."""
        presses, gestures, moment.presses, moment.gestures = moment.presses, moment.gestures, [], []
        if gestures or moment.heard_ns > attempt.until_ns or self._station.board.phase not in BETWEEN_GAMES:
            return self._end(attempt, Status.FAILED)
        for press in presses:
            if (press.seat, press.button) != attempt.lines[attempt.pressed]:
                return self._end(attempt, Status.FAILED)
            attempt.pressed += 1
            if attempt.pressed == PRESSES:
                return self._end(attempt, Status.PAIRED)
            self._ask_for(attempt.lines[attempt.pressed], cut=True)
        return None

    def _end(self, attempt: Attempt, status: Status) -> None:
        attempt.status, self._attempt = status, None
        self._station.show(self._station.voice.say(Prompt.PAIRED if status is Status.PAIRED else Prompt.NOT_PAIRED))
