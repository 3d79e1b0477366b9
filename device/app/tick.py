"""One turn of the loop, and the clock that paces it."""

import time
from collections.abc import Generator
from dataclasses import dataclass, field
from threading import Event
from typing import TypeVar

from device.app.gestures import Gesture, Signal
from device.app.requests import Request
from device.core.events import Button, Press
from device.io.debounce import Edge
from vision.cameras import Shot

R = TypeVar("R", bound=Request)
T = TypeVar("T")

# The prompt's choice that each button stands for. A tap of the referee's button is "no".
CHOICES = {Button.SLAP: "yes", Button.BANANAS: "skip", Button.GATOR: "another", Button.SPLAT: "repeat"}


class Clock:
    """Time, and sleeping until something happens."""

    def __init__(self) -> None:
        self._woken = Event()

    def now_ns(self) -> int:
        return time.monotonic_ns()

    def wake(self) -> None:
        self._woken.set()

    def nap(self, seconds: float) -> None:
        self._woken.wait(seconds)
        self._woken.clear()


@dataclass
class Tick:
    """Everything that has arrived since the last turn. Seats are the box's, not a game's."""

    heard_ns: int  # No press stamped at or before this is still to come.
    shot: Shot | None = None
    stale: bool = False  # A newer frame than `shot` is already waiting.
    edges: list[Edge] = field(default_factory=list)
    presses: list[Press] = field(default_factory=list)  # Those that were no part of a gesture.
    gestures: list[Gesture] = field(default_factory=list)
    holding: bool = False  # The referee's button is down, so a gesture may be under way.
    input_lost: bool = False  # A faulty or unplugged button may have made or missed a press.
    choice: str | None = None  # One of the prompt's choices, taken on the page.
    request: Request | None = None  # If no mode takes it, the loop refuses it.

    @property
    def tapped(self) -> bool:
        return Signal.TAP in self.gestures

    @property
    def slapped(self) -> list[int]:
        return [press.seat for press in self.presses if press.button is Button.SLAP]

    @property
    def answer(self) -> str | None:
        """The prompt's choice, whether it was taken on the page or with a button."""
        pressed = "yes" if self.slapped else CHOICES[self.presses[0].button] if self.presses else None
        return self.choice or ("no" if self.tapped else pressed)

    def take(self, kind: type[R]) -> R | None:
        """The page's request, if it is of this kind and its sender is still waiting. The caller must answer it."""
        if not isinstance(request := self.request, kind):
            return None
        self.request = None
        return request if request.take() else None


Mode = Generator[None, Tick, T]  # It is sent each tick, never blocks, and returns a T when it is finished.
