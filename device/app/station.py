"""The box on the table, as the one loop sees it: a moment at a time. Seats here are the table's, not a game's."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Protocol

from device.app.board import Board, Phase
from device.app.gestures import Alone, Gestures
from device.app.moments import Clock, Moment, ShutDown
from device.app.requests import Answer, Correct, Request, SayName
from device.core.events import Button, Press
from device.core.rulings import Ruling
from device.core.setup import Setup, usual_spots
from device.core.time import MS, SECOND
from device.io.button_health import ButtonHealth
from device.io.debounce import Debouncer
from device.io.lamps import Lamps
from device.io.panel import Panel
from device.io.watchdog import Watchdog
from device.settings.config import Config
from device.settings.pins import REFEREE
from device.speech.prompts import ANSWERS, Prompt
from device.speech.ruling_text import RulingText
from device.speech.voice import Name, Part, Voice
from vision.cameras import CameraLost, Shot

BUSY_NS = 250 * MS  # For this long after an edge, a press or a tie window may be about to come due.
SAME_LIGHT_NS = 60 * SECOND
BEHIND = 2  # Frames.
BUSY_NAP_S, IDLE_NAP_S = 0.002, 0.025
# A choice on the page stands in for a button, pressed at no seat. `no` is a tap of the referee's.
PAGE, STANDS_FOR = -1, {"yes": Button.SLAP, "skip": Button.BANANAS, "another": Button.GATOR}


class Frames(Protocol):
    """See `vision.cameras.feed.Feed`."""

    @property
    def problem(self) -> str | None: ...
    @property
    def faltering(self) -> bool: ...
    @property
    def misexposed(self) -> bool: ...
    @property
    def backlog(self) -> int: ...
    def take(self) -> Shot | None: ...
    def refresh(self) -> None: ...


@dataclass
class Station:
    board: Board
    panel: Panel
    feed: Frames | None  # None to play with buttons only.
    voice: Voice
    lamps: Lamps
    watchdog: Watchdog
    clock: Clock
    chores: Executor  # One thread, for what the loop must not wait for.
    show: Callable[[str], None]
    tell: Callable[[RulingText, Ruling], None]
    stopping: bool = False  # Set by a signal.
    gestures: Gestures = field(default_factory=Gestures)
    attendants: list[Callable[[Moment], None]] = field(default_factory=list)  # They see every moment first.
    disks: list[Callable[[], str | None]] = field(default_factory=list)  # Each says why it cannot save, if it cannot.

    def __post_init__(self) -> None:
        self.debouncer, self.health = Debouncer(self.panel.held_at_start), ButtonHealth(self.panel.held_at_start)
        self._busy_until_ns = self._opened_ns = self.clock.now_ns()
        self._again: Moment | None = None
        self._request: Request | None = None

    @property
    def config(self) -> Config:
        return self.board.config

    @property
    def camera_problem(self) -> str | None:
        return self.feed.problem if self.feed and not self.feed.backlog else None

    def reconfigure(self, config: Config) -> None:
        """A game keeps the names and rules that it began with."""
        self.board.config = config
        if self.board.state["game"] is None:
            self.voice.rename(config.names, config.said_as)

    def moments(self, watching: bool = False) -> Iterator[Moment]:
        """For ever. While `watching`, raises CameraLost after the camera's last frame."""
        while True:
            moment, self._again = self._again or self._next(), None
            yield moment
            if watching and moment.shot is None and (problem := self.camera_problem):
                raise CameraLost(problem)

    def pass_on(self, moment: Moment) -> None:
        """Leave this for whatever listens next."""
        self._again = moment

    def _next(self) -> Moment:
        if self._request:
            self._request.refuse_unless_taken(self._why_not(self._request))
        if self.feed and self.feed.backlog > BEHIND:
            self.feed.take()  # Every other frame is enough, and catching up this way leaves no gap.
        elif not ((self.feed and self.feed.backlog) or self.board.has_requests):
            self.clock.nap(BUSY_NAP_S if self.clock.now_ns() < self._busy_until_ns else IDLE_NAP_S)
        shot, now_ns = self.feed.take() if self.feed else None, self.clock.now_ns()
        for edge in (edges := self.health.see(self.panel.drain(), now_ns)):
            self.debouncer.add(edge)
            self._busy_until_ns = max(self._busy_until_ns, edge.at_ns + BUSY_NS)
        presses, heard_ns = self.debouncer.advance(now_ns - self.panel.lag_ns)
        gestures, presses = self.gestures.read(heard_ns, presses, self.debouncer.is_down(REFEREE))
        self.watchdog.feed(now_ns)
        self.lamps.tick(now_ns)
        if self.stopping or Alone.HOLD in gestures:
            raise ShutDown(by_button=not self.stopping)
        if shot:
            self.board.shot = shot
            self.board.post(camera={"width": shot.picture.shape[1], "height": shot.picture.shape[0]})
        self._request = self.board.next_request()
        moment = Moment(heard_ns, shot, edges, presses, gestures, self._request, self.health.take_doubts())
        for attend in self.attendants:
            attend(moment)
        if request := moment.take(SayName):
            self.voice.say(Name(request.seat))
            request.grant()
        if answer := moment.take(Answer):
            self._stand_in(answer, moment)
        return moment

    def _stand_in(self, answer: Answer, moment: Moment) -> None:
        prompt = self.board.state["prompt"]
        if answer.prompt != prompt["id"] or all(answer.choice != choice["id"] for choice in prompt["choices"]):
            return answer.refuse("That is no longer the question: look again.")
        if answer.choice in STANDS_FOR:
            moment.presses.append(Press(moment.heard_ns, PAGE, STANDS_FOR[answer.choice]))
        else:
            moment.gestures.append(Alone.TAP)
        return answer.grant()

    def _why_not(self, request: Request) -> str:
        if self.board.state["prompt"]["choices"]:
            return "The referee is waiting for something else: answer it first."
        if isinstance(request, Correct):
            return "No game is being played: start one first."
        if self.board.source != "play":
            return "The demo cannot do that: it needs a real table, and `slapref play`."
        return "That cannot be done during a game: finish or end it first."

    def look(self, afresh: bool = False) -> Shot:
        """The latest frame. `afresh`, the camera is first set for the light as it is now."""
        if self.feed is None:
            raise CameraLost("No camera is in use.")
        if afresh and (self.feed.misexposed or self.clock.now_ns() - self._opened_ns > SAME_LIGHT_NS):
            self.feed.refresh()
            self._opened_ns = self.clock.now_ns()
        return next(moment.shot for moment in self.moments(watching=True) if moment.shot and not self.feed.backlog)

    def say(self, *parts: Part, cut: bool = True) -> None:
        """Aloud, in the terminal, and as the page's prompt."""
        self.show(words := self.voice.say(*parts, cut=cut))
        self.board.prompt(text=words)

    @contextmanager
    def offering(self, phase: Phase | None = None, /, **labels: str) -> Iterator[None]:
        """Meanwhile the page shows these choices, and this phase."""
        before, choices = self.board.phase, self.board.state["prompt"]["choices"]
        self.board.prompt(choices=[{"id": choice, "label": label} for choice, label in labels.items()])
        self.board.post(phase=phase or before)
        try:
            yield
        finally:
            self.board.prompt(text="", choices=choices)
            self.board.post(phase=before)

    def ask(self, question: Prompt, *before: Part) -> bool:
        """A slap is yes and a tap is no. A callout asks to hear it again."""
        yes, no = ANSWERS[question]
        with self.offering(yes=yes, no=no):
            self.say(*before, question, cut=False)
            moment = self.next_press()
            while not (moment.slapped or moment.tapped):
                self.say(*before, question)
                moment = self.next_press()
        return bool(moment.slapped)

    def next_press(self) -> Moment:
        return next(moment for moment in self.moments() if moment.presses or moment.tapped)

    def setup(self, seats: Sequence[int], cards: int = Setup.cards) -> Setup:
        return Setup(tuple(map(self.config.player, seats)), usual_spots(len(seats)), cards, self.config.rules)
