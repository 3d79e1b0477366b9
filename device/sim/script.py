"""A whole game as the players played it: what their hands did, and what they know the verdicts should be."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import zip_longest
from typing import Any

from device.core.events import Button
from device.core.time import MS
from device.games.setup import Setup

APPROACH_NS, RETREAT_NS = 240 * MS, 220 * MS  # From the table's edge to a pile, and back.
COVERS_NS, CLEARS_NS = 90 * MS, 70 * MS  # The hand is over the pile this long before it touches and after it lets go.

Line = dict[str, Any]


class Errand(Enum):
    FLIP = auto()
    TUCK = auto()
    SQUARE = auto()
    TAKE = auto()
    PUT_BACK = auto()
    MEND = auto()  # Turns the top card face up, or pushes it on to its pile.
    SPILL = auto()
    REST = auto()  # A sleeve lies on the pile.
    SLAP = auto()


class Lie(Enum):
    """How a flipped card comes to rest."""

    ON_THE_PILE = auto()
    DOUBLED = auto()  # Another came with it, and shows beneath.
    HALF_OFF = auto()
    BETWEEN = auto()  # Half way to the next pile.


@dataclass(eq=False)
class Reach:
    errand: Errand
    seat: int
    spot: int
    touch_ns: int  # A card that is being laid can be read from now on, although the hand still holds it.
    leave_ns: int  # When the hand lets go. A resting arm may be lifted sooner than was meant.
    card: str | None = None
    lie: Lie = Lie.ON_THE_PILE

    @property
    def clear_ns(self) -> int:
        return self.leave_ns + CLEARS_NS

    def top_after(self, top: str | None) -> str | None:
        if self.errand is Errand.TAKE:
            return None
        return (top or self.card) if self.errand is Errand.TUCK else (self.card or top)


@dataclass(frozen=True)
class Push:
    seat: int
    button: Button
    at_ns: int
    held_ns: int


@dataclass(frozen=True)
class Light:
    at_ns: int
    level: float  # Of the first.
    fade_ns: int = 0
    other_lamp: bool = False


@dataclass(frozen=True)
class Nudge:
    at_ns: int
    shake_ns: int


Deed = Reach | Push | Light | Nudge


@dataclass
class Script:
    setup: Setup
    reaches: list[Reach] = field(default_factory=list)
    pushes: list[Push] = field(default_factory=list)
    record: list[Line] = field(default_factory=list)  # In the shape of `review --json`.
    end_ns: int = 0

    def disagreement(self, lines: Iterable[Line]) -> tuple[Line | None, Line | None] | None:
        """The first line of the record that the referee's lines do not bear out, and the referee's."""
        ruled = (line for line in lines if line["type"] not in ("notice", "waiting", "room-trouble", "asked"))
        for ours, theirs in zip_longest(self.record, ruled):
            if ours is None or theirs is None or any(theirs.get(key) != value for key, value in ours.items()):
                return ours, theirs
        return None
