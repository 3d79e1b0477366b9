"""What the referee is waiting for, which the page goes on showing until the table has seen to it."""

from device.core.events import Correction, Event, Hidden, NameCard, Shown, Taken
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
from device.games.game import Referee
from device.games.setup import Setup


class Reminders:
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

    def latest(self, referee: Referee) -> Told | Waiting | None:
        self._open = [its for its in self._open if isinstance(its, Told) or self._holds(its, referee)]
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

    def _holds(self, waiting: Waiting, referee: Referee) -> bool:
        spots = [spot for seat in waiting.seats for spot in self._setup.spots_of(seat)] or [*self._setup.spots]
        match waiting.wait:
            case Wait.HIDDEN:
                return not self._hidden.isdisjoint(spots)
            case Wait.UNREAD:
                return any(isinstance(top, Shown) and top.kind is None for top in map(self._seen.get, spots))
            case Wait.PICKUP:
                return any(not referee.piles[spot] for spot in referee.tops)
            case Wait.PUT_BACK | Wait.AWARD:
                return any(cards and isinstance(self._seen.get(spot), Taken) for spot, cards in referee.piles.items())
        return True
