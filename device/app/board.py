"""Where the loop and the page's server meet. The loop posts and never waits; the server reads and leaves requests."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from enum import StrEnum
from queue import SimpleQueue
from typing import Any

from device.app.evidence import CardPicture, Still
from device.app.requests import Request
from device.core.events import Event
from device.core.rulings import Ruling
from device.core.setup import Setup
from device.records.log_writer import OpenGame
from device.records.store import Source
from device.settings.config import Config
from device.speech.waves import Clip
from vision.cameras import Shot

LINES_KEPT, STILLS_KEPT = 16, 40


class Phase(StrEnum):
    STARTING = "starting"
    LOBBY = "lobby"
    PRACTICE = "practice"
    SPOTS = "spots"
    TEACHING = "teaching"
    BUTTON_TEST = "button-test"
    PLAYING = "playing"
    OVER = "over"


@dataclass(frozen=True)
class Said:
    number: int
    text: str
    sound: Clip
    cut: bool


@dataclass
class LiveGame:
    """All of it is kept here too, so that the page needs no disk. Its lines only ever grow."""

    record: OpenGame
    stills: dict[int, Future[Still]] = field(default_factory=dict)  # By verdict.

    @property
    def setup(self) -> Setup:
        return self.record.header.setup

    @property
    def id(self) -> int | None:
        return self.record.number

    @property
    def lines(self) -> list[Event | Ruling]:
        return self.record.lines

    def keep_still(self, verdict: int, still: Future[Still]) -> None:
        self.stills = dict(deque((*self.stills.items(), (verdict, still)), STILLS_KEPT))


class Board:
    def __init__(self, config: Config, source: Source, wake_loop: Callable[[], None]) -> None:
        self.config, self.source, self._wake_loop = config, source, wake_loop
        self.wake_server: Callable[[], None] = lambda: None
        # Replaced, and never changed, so that the server can read it at any time. docs/api.md gives the keys.
        self.state: dict[str, Any] = {
            "mode": source,
            "phase": Phase.STARTING,
            "prompt": {"id": 0, "text": "", "choices": []},
            **{key: [] for key in ("problems", "seats", "spots", "new_pictures")},
            **dict.fromkeys(("camera", "game", "teaching", "buttons", "visitor")),
        }
        self.shot: Shot | None = None
        self.live: LiveGame | None = None
        self.said: tuple[Said, ...] = ()
        self.new_pictures: dict[int, tuple[str, CardPicture]] = {}  # By card: the kind that it was given.
        self._requests: SimpleQueue[Request] = SimpleQueue()

    @property
    def phase(self) -> Phase:
        return Phase(self.state["phase"])

    def post(self, **parts: object) -> None:
        if any(self.state[key] != part for key, part in parts.items()):
            self.state = self.state | parts
            self.wake_server()

    def prompt(self, **parts: object) -> None:
        """Any change gives it a new id, so that a late tap cannot answer the next question."""
        if (prompt := self.state["prompt"]) | parts != prompt:
            self.post(prompt=prompt | parts | {"id": prompt["id"] + 1})

    def hear(self, text: str, sound: Clip, cut: bool) -> None:
        number = self.said[-1].number + 1 if self.said else 1
        self.said = tuple(deque((*self.said, Said(number, text, sound, cut)), LINES_KEPT))
        self.wake_server()

    def offer_pictures(self, pictures: dict[int, tuple[str, CardPicture]]) -> None:
        self.new_pictures = pictures
        self.post(
            new_pictures=[
                {"card": card, "kind": kind, "picture": f"/api/v1/new-pictures/{card}.jpg"}
                for card, (kind, _) in pictures.items()
            ]
        )

    def leave(self, request: Request) -> None:
        self._requests.put(request)
        self._wake_loop()

    @property
    def has_requests(self) -> bool:
        return not self._requests.empty()

    def next_request(self) -> Request | None:
        """One that the server has given up on is never carried out."""
        while self.has_requests:
            if (request := self._requests.get()).answer.set_running_or_notify_cancel():
                return request
        return None
