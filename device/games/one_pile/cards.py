"""An ordinary pack. Only a card's rank matters, so the rank is its kind."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from device.core.events import Kind
from device.games.pack import JOKER, RANKS, SUITS

KINDS = (*RANKS, JOKER)
WHOLE_PACK = range(52, 56)  # Its size, with any jokers.
USUAL_DECK = dict.fromkeys(RANKS, len(SUITS))


def kind_of(face: str, meaning: str | None) -> Kind | None:
    """The face's own name says what it is, whatever it means in another game."""
    rank, _, suit = face.partition("-")
    return rank if face == JOKER or (rank in RANKS and suit in SUITS) else None


@dataclass(frozen=True)
class Pattern:
    """Something to slap."""

    name: str
    words: str  # As it is announced.
    rule: str  # Said the first time that a player wins by it.
    places: tuple[int, ...]  # Of the cards that show it, in the pile: -1 is the top, and 0 the bottom.
    fits: Callable[[Sequence[Kind]], bool]  # Given those cards.
    example: tuple[Kind, ...]  # Such cards, for a picture.
    house_rule: str | None = None  # The field of `HouseRules` that turns it on.


@dataclass(frozen=True)
class Rules:
    patterns: tuple[Pattern, ...]
    chances: Mapping[Kind, int] = field(default_factory=dict)  # That each kind gives the next player, in a challenge.
