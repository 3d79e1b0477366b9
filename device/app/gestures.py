"""What is meant by the referee's button."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto

from device.core.events import Button, Press
from device.core.time import MS, SECOND
from device.settings.pins import REFEREE

TWICE_WITHIN_NS = 350 * MS
LONGEST_TAP_NS = SECOND  # Let go between this and a hold, it means nothing: someone thought better of it.
HOLD_NS = 3 * SECOND


class Alone(Enum):
    TAP = auto()
    TWICE = auto()
    HOLD = auto()
    WITH_CALLOUT = auto()


@dataclass(frozen=True)
class WithSlap:
    seat: int


Gesture = Alone | WithSlap


class Gestures:
    def __init__(self) -> None:
        self._down_ns: int | None = None
        self._spent = False  # This press has had its meaning.
        self._called = False  # It counts on letting go, since a winner may press a callout and then slap, from habit.
        self._tapped_ns: int | None = None

    @property
    def held(self) -> bool:
        return self._down_ns is not None

    def read(self, now_ns: int, presses: Iterable[Press], down: bool) -> tuple[list[Gesture], list[Press]]:
        """The gestures now complete, and the presses that were no part of one."""
        gestures: list[Gesture] = []
        others = []
        for press in presses:
            if (press.seat, press.button) == REFEREE:
                gestures += self._let_go(press.at_ns)
                self._down_ns, self._spent, self._called = press.at_ns, False, False
            elif not self.held:
                others.append(press)
            elif press.button is not Button.SLAP:
                self._called = True
            elif not self._spent:
                gestures.append(WithSlap(press.seat))
                self._spent, self._tapped_ns = True, None
        if not down:
            gestures += self._let_go(now_ns)
        elif self._down_ns is not None and not (self._spent or self._called) and now_ns - self._down_ns >= HOLD_NS:
            gestures.append(Alone.HOLD)
            self._spent = True
        if self._tapped_ns is not None and not self.held and now_ns - self._tapped_ns > TWICE_WITHIN_NS:
            gestures.append(Alone.TAP)
            self._tapped_ns = None
        return gestures, others

    def _let_go(self, at_ns: int) -> list[Gesture]:
        if self._down_ns is None:
            return []
        if self._called and not self._spent:
            self._down_ns = self._tapped_ns = None
            return [Alone.WITH_CALLOUT]
        tap, twice = not self._spent and at_ns - self._down_ns <= LONGEST_TAP_NS, self._tapped_ns is not None
        self._down_ns, self._tapped_ns = None, at_ns if tap and not twice else None
        return [Alone.TWICE] if tap and twice else []
