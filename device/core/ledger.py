"""Where every card is. Cards only ever move between places, so their total never changes."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum, auto
from functools import cache
from typing import NamedTuple


class Area(IntEnum):
    DRAW = auto()  # Numbered by seat.
    PILE = auto()  # Numbered by spot.
    BOX = auto()  # Never dealt, or splatted.
    LOOSE = auto()  # Picked up by nobody knows whom.
    DRIFT = auto()  # What corrections have added or removed. The only place that may hold less than nothing.


class Place(NamedTuple):
    area: Area
    number: int = 0


BOX, LOOSE, DRIFT = Place(Area.BOX), Place(Area.LOOSE), Place(Area.DRIFT)


@cache
def draw(seat: int) -> Place:
    return Place(Area.DRAW, seat)


@cache
def pile(spot: int) -> Place:
    return Place(Area.PILE, spot)


@dataclass(frozen=True)
class Move:
    source: Place
    target: Place
    cards: int


class Ledger:
    def __init__(self, hands: Sequence[int], cards: int) -> None:
        self.seats = range(1, len(hands) + 1)
        self.cards = Counter({BOX: cards})
        for seat, hand in enumerate(hands, 1):
            self.move(BOX, draw(seat), hand)

    def __getitem__(self, place: Place) -> int:
        return self.cards[place]

    @property
    def draw_cards(self) -> tuple[int, ...]:
        return tuple([self.cards[draw(seat)] for seat in self.seats])

    def move(self, source: Place, target: Place, cards: int | None = None) -> Move:
        """Move this many, or as many as there are; without a number, all of them."""
        if cards is None or (source != DRIFT and cards > self[source]):
            cards = self[source]
        self.cards[source] -= cards
        self.cards[target] += cards
        return Move(source, target, cards)

    def set(self, place: Place, cards: int) -> None:
        self.move(place, DRIFT)
        self.move(DRIFT, place, cards)
