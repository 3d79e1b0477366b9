"""From the page's corrections to the referee's, and back with the answer."""

from collections.abc import Callable, Sequence

from device.app import requests
from device.app.board import Board
from device.app.evidence import Evidence
from device.app.requests import Correct
from device.core import events
from device.core.events import Correction, Event
from device.core.rulings import Refused, Ruling
from device.core.setup import Setup
from device.speech.ruling_text import why_refused

MOST_NEW_PICTURES = 60
HALTS: dict[str, Callable[[int], Correction]] = {"pause": events.Pause, "resume": events.Resume, "end": events.End}


class Corrections:
    def __init__(self, setup: Setup, evidence: Evidence, board: Board) -> None:
        self._setup, self._evidence, self._board = setup, evidence, board
        self._waiting: list[tuple[Correction, Correct]] = []

    def make(self, request: Correct, at_ns: int) -> Correction | None:
        """None if the request has been answered, with nothing for the referee to do."""
        seat, spot = getattr(request, "seat", 1), getattr(request, "spot", 1)
        if seat not in self._setup.seats or spot not in self._setup.spots:
            request.refuse("This game has no such seat or pile: look again.")
            return None
        if correction := self._translate(request, at_ns):
            self._waiting.append((correction, request))
        return correction

    def _translate(self, request: Correct, at_ns: int) -> Correction | None:
        match request:
            case requests.Undo():
                return events.Undo(at_ns, request.verdict)
            case requests.Give():
                return events.GiveTo(at_ns, request.seat, request.verdict)
            case requests.CountDrawCards():
                return events.SetDrawCards(at_ns, request.seat, request.cards)
            case requests.CountPile():
                return events.SetPile(at_ns, request.spot, request.cards)
            case requests.NameCard():
                return self._name(request, at_ns)
        assert isinstance(request, requests.Halt)
        return HALTS[request.type](at_ns)

    def _name(self, request: requests.NameCard, at_ns: int) -> Correction | None:
        if (card := self._evidence.card(request.card)) is None:
            request.refuse("That card has been forgotten: name it when it next comes up.")
            return None
        if self._board.source == "play":  # The demo has no deck of its own to add to.
            pictures = self._board.new_pictures | {card.number: (request.kind, card)}
            self._board.offer_pictures(dict(list(pictures.items())[-MOST_NEW_PICTURES:]))
        if spot := next((spot for spot, top in self._evidence.tops.items() if top is card), None):
            return events.NameCard(at_ns, spot, request.kind)
        request.grant()
        return None

    def follow(self, lines: Sequence[Event | Ruling]) -> None:
        for correction, request in [its for its in self._waiting if its[0] in lines]:
            self._waiting.remove((correction, request))
            after = lines[lines.index(correction) :]
            if refusal := next((line for line in after if isinstance(line, Refused)), None):
                request.refuse(f"Nothing was changed: {why_refused(refusal)}.")
            else:
                request.grant()

    def close(self) -> None:
        for _, request in self._waiting:
            request.refuse("The game stopped before that was ruled on: look again.")
