"""One turn of the loop, and the clock that paces it."""

import time
from dataclasses import dataclass, field
from threading import Event
from typing import TypeVar

from device.app.gestures import Alone, Gesture
from device.app.requests import Request
from device.core.events import Button, Press
from device.io.debounce import Edge
from vision.cameras import Shot

R = TypeVar("R", bound=Request)


class ShutDown(Exception):  # noqa: N818
    def __init__(self, by_button: bool) -> None:
        self.by_button = by_button


class Clock:
    """Time, and sleeping until something happens."""

    def __init__(self) -> None:
        self._stirred = Event()

    def now_ns(self) -> int:
        return time.monotonic_ns()

    def wake(self) -> None:
        self._stirred.set()

    def nap(self, seconds: float) -> None:
        self._stirred.wait(seconds)
        self._stirred.clear()


@dataclass
class Moment:
    heard_ns: int  # No press stamped at or before this is still to come.
    shot: Shot | None
    edges: list[Edge]
    presses: list[Press]
    gestures: list[Gesture]
    request: Request | None = None
    doubts: list[tuple[int, int]] = field(default_factory=list)  # When a faulty button may have pressed itself.

    @property
    def tapped(self) -> bool:
        return Alone.TAP in self.gestures

    @property
    def slapped(self) -> list[int]:
        return [press.seat for press in self.presses if press.button is Button.SLAP]

    def take(self, kind: type[R]) -> R | None:
        """The page's request, if it is of this kind. It is then the caller's to answer."""
        if not isinstance(request := self.request, kind):
            return None
        request.take()
        self.request = None
        return request
