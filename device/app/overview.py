"""The cards and the referee's reminders, as the page shows them. It is never told of a pair that nobody has claimed."""

from collections.abc import Mapping, Sequence
from typing import Any

from device.app.evidence import CardPicture
from device.core.cards import KINDS
from device.core.events import Correction, Event, Hidden, NameCard, Shown, Taken
from device.core.ledger import pile
from device.core.rulings import (
    Amended,
    Notice,
    Outcome,
    Result,
    RoundBegan,
    Ruling,
    Told,
    Undone,
    Verdict,
    Wait,
    Waiting,
)
from device.core.setup import Setup
from device.decks.deck_store import KnownDeck
from device.pipeline.pipeline import Pipeline
from device.speech.ruling_text import RulingText


def overview(
    game: Pipeline, deck: KnownDeck, cards: Mapping[int, CardPicture], seconds_left: int | None
) -> dict[str, Any]:
    referee, kinds, piles = game.referee, game.referee.tops, []
    for spot, (x, y) in enumerate(game.watcher.homes, 1):
        count, card = referee.ledger[pile(spot)], cards.get(spot) if spot in kinds else None
        piles.append(
            {
                "spot": spot,
                "seat": referee.setup.seat_at(spot),
                "cards": count,
                "take": spot in kinds and not count,
                "x": round(x, 4),
                "y": round(y, 4),
                "top": card and {"card": card.number, "kind": kinds[spot], "corners": card.outline},
            }
        )
    result, known = referee.result, set(deck.kinds.values())
    return {
        "paused": referee.paused,
        "seconds_left": seconds_left,
        "kinds": [kind for kind in KINDS if kind in known],
        "players": [
            {"draw_cards": count, "out": seat in referee.out} for seat, count in enumerate(referee.ledger.draw_cards, 1)
        ],
        "piles": piles,
        "result": result and {"winners": result.winners, "text": RulingText(referee.setup).tell(result)},
    }


class Reminders:
    """The referee says a thing once. The page goes on showing it until the table has seen to it."""

    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._open: list[Told | Waiting] = []
        self._hidden: set[int] = set()
        self._seen: dict[int, Shown | Taken | NameCard] = {}  # The last news of each spot's top card.

    def follow(self, line: Event | Ruling) -> None:
        self._open = [its for its in self._open if not self._ends(its, line)]
        if isinstance(line, Told | Waiting):
            self._open.append(line)
        elif isinstance(line, Hidden):
            self._hidden.add(line.spot)
        elif isinstance(line, Shown | Taken | NameCard):
            self._hidden.discard(line.spot)
            if not isinstance(line, Shown) or line.moved or line.kind:
                self._seen[line.spot] = line

    def latest(self, piles: Sequence[Mapping[str, Any]]) -> Told | Waiting | None:
        self._open = [its for its in self._open if isinstance(its, Told) or self._holds(its, piles)]
        return self._open[-1] if self._open else None

    def _ends(self, reminder: Told | Waiting, line: Event | Ruling) -> bool:
        landed = isinstance(line, Shown) and line.moved and self._setup.seat_at(line.spot)
        closed = isinstance(line, Verdict) and line.outcome not in (Outcome.SLIP, Outcome.EARLY)
        match reminder:
            case Waiting(wait=Wait.HIDDEN):
                return isinstance(line, Result)
            case _ if closed or isinstance(line, RoundBegan | Result):
                return True
            case Told(notice=Notice.REMINDED | Notice.ASKED):
                return landed == reminder.seat
            case Waiting(wait=Wait.FLIP):
                return bool(landed) or isinstance(line, Correction | Verdict)
            case Waiting(wait=Wait.STRAY):
                return bool(landed)
        return isinstance(line, Amended | Undone)

    def _holds(self, waiting: Waiting, piles: Sequence[Mapping[str, Any]]) -> bool:
        spots = [spot for seat in waiting.seats for spot in self._setup.spots_of(seat)]
        match waiting.wait:
            case Wait.HIDDEN:
                return not self._hidden.isdisjoint(spots)
            case Wait.UNREAD:
                return any(isinstance(top, Shown) and top.kind is None for top in map(self._seen.get, spots))
            case Wait.PICKUP:
                return any(its["take"] for its in piles)
            case Wait.PUT_BACK | Wait.AWARD:
                return any(its["cards"] and isinstance(self._seen.get(its["spot"]), Taken) for its in piles)
        return True
