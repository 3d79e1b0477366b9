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
    since_ns: int  # The first frame that showed this.
    card: Card | None = None
    moved: bool = True  # False if the pile is just as it was, or was there when the watching began.
