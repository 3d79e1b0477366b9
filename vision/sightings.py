"""What the watcher reports."""

from dataclasses import dataclass
from enum import Enum, auto

from vision.cards import Card


class Seen(Enum):
    HIDDEN = auto()
    CARD = auto()
    UNREADABLE = auto()
    TAKEN = auto()
    STRAY = auto()  # Something like a taught card has come down off every pile. The spot is the nearest.


@dataclass(frozen=True)
class Sighting:
    at_ns: int
    spot: int
    seen: Seen
    since_ns: int  # The first frame that showed this. For a card, the first in which it could be read.
    card: Card | None = None
    moved: bool = True  # False if the pile is just as it was, or was there when the watching began.
    perhaps_since_ns: int | None = None  # A player may have read the card from this earlier time.
    towards: tuple[int, ...] = ()  # For a pile that was taken: the arm came from the owner of one of these spots.
    elsewhere: bool = False  # On a shared pile: the card lies where no card like it lay just before.
