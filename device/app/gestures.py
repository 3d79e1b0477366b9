"""Turns presses of the referee's button into gestures."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto

from device.core.events import Button, Press
from device.core.time import MS, SECOND
from device.settings.pins import REFEREE

NEXT_TAP_WITHIN_NS = 350 * MS
LONGEST_TAP_NS = SECOND  # A press that is longer than this and shorter than a hold means nothing.
HOLD_NS = 3 * SECOND


class Signal(Enum):
    TAP = auto()
    TWO_TAPS = auto()
    THREE_TAPS = auto()
    HOLD = auto()  # Held alone for a long time, and still down.
    LET_GO = auto()  # The end of a HOLD in which no player pressed anything.
    WITH_CALLOUT = auto()  # Held while a player presses a callout button.


@dataclass(frozen=True)
class WithSlap:
    """Held while this seat slaps."""

    seat: int


Gesture = Signal | WithSlap
TAPS = (Signal.TAP, Signal.TWO_TAPS, Signal.THREE_TAPS)


class Gestures:
    def __init__(self) -> None:
        self._down_ns: int | None = None
        self._held_long = self._with_slap = False
        self._with_callout = False  # It counts on release, since a winner may press a callout and then slap.
        self._taps, self._tapped_ns = 0, 0

    @property
    def held(self) -> bool:
        return self._down_ns is not None

    def read(self, now_ns: int, presses: Iterable[Press], down: bool) -> tuple[list[Gesture], list[Press]]:
        """The gestures now complete, and the presses that were no part of one."""
        gestures: list[Gesture] = []
        others = []
        for press in presses:
            if (press.seat, press.button) == REFEREE:
                gestures += self._release(press.at_ns)
                self._down_ns = press.at_ns
                self._held_long = self._with_slap = self._with_callout = False
            elif not self.held:
                others.append(press)
            elif press.button is not Button.SLAP:
                self._with_callout = True
            elif not self._with_slap:
                gestures.append(WithSlap(press.seat))
                self._with_slap = True
        alone = not (self._held_long or self._with_slap or self._with_callout)
        if not down:
            gestures += self._release(now_ns)
        elif self._down_ns is not None and alone and now_ns - self._down_ns >= HOLD_NS:
            gestures.append(Signal.HOLD)
            self._held_long = True
        if self._taps and not self.held and now_ns - self._tapped_ns > NEXT_TAP_WITHIN_NS:
            gestures += TAPS[self._taps - 1 : self._taps]  # More than three is drumming, and means nothing.
            self._taps = 0
        return gestures, others

    def _release(self, at_ns: int) -> list[Gesture]:
        if self._down_ns is None:
            return []
        tap = not (self._with_slap or self._with_callout) and at_ns - self._down_ns <= LONGEST_TAP_NS
        self._down_ns, self._taps, self._tapped_ns = None, self._taps + 1 if tap else 0, at_ns
        if self._with_slap:
            return []
        return [Signal.WITH_CALLOUT] if self._with_callout else [Signal.LET_GO] * self._held_long
