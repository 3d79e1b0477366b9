"""What the watcher reports."""

from dataclasses import dataclass
from enum import Enum, auto

from vision.reading.cards import Card


class Seen(Enum):
    HIDDEN = auto()  # A hand has come to the pile, or its top card cannot be made out. One of the next three follows.
    CARD = auto()
    UNREADABLE = auto()
    TAKEN = auto()
    STRAY = auto()  # A taught card has come down off every pile. The spot is the nearest.


@dataclass(frozen=True)
class Sighting:
    at_ns: int
    spot: int
    seen: Seen
    since_ns: int  # The first frame that showed this. For a card, the first in which it could be read.
    card: Card | None = None  # With the chance of each face.
    moved: bool = True  # False if the pile is just as it was.
    laid: float = 0  # The chance that this card has just arrived, and is not one that lay there already.
    place: tuple[float, float] = (0, 0)  # Of the card, across and down from the spot, in card lengths.
    perhaps_since_ns: int | None = None  # A player may have read the card from this earlier time.
    gone: float = 0  # For a pile that was taken: how sure that is.
    towards: tuple[int, ...] = ()  # The arm that took it came from the owner of one of these spots.
