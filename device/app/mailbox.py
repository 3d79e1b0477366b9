"""What passes between the loop and the page's server. Neither ever waits for the other here."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from device.app.requests import Request
from device.speech.waves import Clip

LINES_KEPT = 16


@dataclass(frozen=True)
class Said:
    number: int
    text: str
    sound: Clip
    cut: bool  # It cuts off the line before.


class Mailbox:
    def __init__(self, wake_loop: Callable[[], None]) -> None:
        self.wake_loop = wake_loop
        self.wake_server: Callable[[], None] = lambda: None
        # These two are replaced and never changed, so that the server can read them at any time.
        self.status: dict[str, Any] = {}
        self.said: tuple[Said, ...] = ()
        self.listeners: list[Callable[[Said], None]] = []
        self._waiting: deque[Request] = deque()
        self._handed_out: list[Request] = []
        self._put_back: Request | None = None

    @property
    def has_news(self) -> bool:
        """Whether the next request is one that no mode has seen yet."""
        return bool(self._waiting) and self._waiting[0] is not self._put_back

    def send(self, request: Request) -> None:
        self._waiting.append(request)
        self.wake_loop()

    def next_request(self) -> Request | None:
        if not self._waiting:
            return None
        self._handed_out.append(request := self._waiting.popleft())
        return request

    def put_back(self, request: Request) -> None:
        """It will be the next one handed out."""
        self._handed_out = [other for other in self._handed_out if other is not request]
        self._put_back = request
        self._waiting.appendleft(request)

    def publish(self, status: dict[str, Any]) -> None:
        """Answers go out after the status, so whoever is told of a change can already see it."""
        if status != self.status:
            self.status = status
            self.wake_server()
        self._handed_out = [its for its in self._handed_out if not (its.answer.cancelled() or its.deliver())]

    @property
    def last_said(self) -> int:
        return self.said[-1].number if self.said else 0

    def said_since(self, number: int) -> list[Said]:
        return [line for line in self.said if line.number > number]

    def overhear(self, text: str, sound: Clip, cut: bool) -> None:
        self.said = (*self.said, Said(self.last_said + 1, text, sound, cut))[-LINES_KEPT:]
        for listener in self.listeners:
            listener(self.said[-1])
        self.wake_server()
