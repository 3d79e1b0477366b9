"""The box on the table, as the one loop sees it: a moment at a time. Seats here are the table's, not a game's."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from threading import Event

from device.config import Config
from device.io.debounce import Debouncer, Edge
from device.io.lamps import Lamps
from device.io.panel import Panel
from device.io.pins import REFEREE
from device.io.watchdog import Watchdog
from device.play.gestures import Alone, Gesture, Gestures
from device.referee.events import Button, Press
from device.referee.setup import Setup, usual_spots
from device.referee.timing import MS, SECOND
from device.speech.prompts import Prompt
from device.speech.voice import Part, Voice
from vision.cameras import CameraLost, Shot
from vision.cameras.feed import Feed

BUSY_NS = 250 * MS  # For this long after an edge, a press or a tie window may be about to come due.
SAME_LIGHT_NS = 60 * SECOND
BEHIND = 2  # Frames.
BUSY_NAP_S, IDLE_NAP_S = 0.002, 0.025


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


@dataclass(frozen=True)
class Moment:
    heard_ns: int  # No press stamped at or before this is still to come.
    shot: Shot | None
    edges: list[Edge]
    presses: list[Press]
    gestures: list[Gesture]

    @property
    def tapped(self) -> bool:
        return Alone.TAP in self.gestures

    @property
    def slapped(self) -> list[int]:
        return [press.seat for press in self.presses if press.button is Button.SLAP]


@dataclass
class Station:
    config: Config
    panel: Panel
    open_feed: Callable[[], Feed] | None  # None to play with buttons only.
    voice: Voice
    lamps: Lamps
    watchdog: Watchdog
    clock: Clock
    show: Callable[[str], None]
    stopping: bool = False  # Set by a signal.
    gestures: Gestures = field(default_factory=Gestures)

    def __post_init__(self) -> None:
        self._debouncer, self._feed = Debouncer(self.panel.held_at_start), self.open_feed and self.open_feed()
        self._busy_until_ns = self._opened_ns = self.clock.now_ns()
        self._again: Moment | None = None

    def moments(self, watching: bool = False) -> Iterator[Moment]:
        """For ever. While `watching`, raises CameraLost after the camera's last frame."""
        while True:
            moment, self._again = self._again or self._next(), None
            yield moment
            if watching and moment.shot is None and (problem := self._camera_problem()):
                raise CameraLost(problem)

    def pass_on(self, moment: Moment) -> None:
        """Leave this for whatever listens next."""
        self._again = moment

    def _next(self) -> Moment:
        if not (self._feed and self._feed.backlog):
            self.clock.nap(BUSY_NAP_S if self.clock.now_ns() < self._busy_until_ns else IDLE_NAP_S)
        elif self._feed.backlog > BEHIND:
            self._feed.take()  # Every other frame is enough, and catching up this way leaves no gap.
        shot, now_ns = self._feed.take() if self._feed else None, self.clock.now_ns()
        for edge in (edges := self.panel.drain()):
            self._debouncer.add(edge)
            self._busy_until_ns = max(self._busy_until_ns, edge.at_ns + BUSY_NS)
        presses, heard_ns = self._debouncer.advance(now_ns - self.panel.lag_ns)
        gestures, presses = self.gestures.read(heard_ns, presses, self._debouncer.is_down(REFEREE))
        self.watchdog.feed(now_ns)
        self.lamps.tick(now_ns)
        if self.stopping or Alone.HOLD in gestures:
            raise ShutDown(by_button=not self.stopping)
        return Moment(heard_ns, shot, edges, presses, gestures)

    def _camera_problem(self) -> str | None:
        return self._feed.problem if self._feed and not self._feed.backlog else None

    def look(self, afresh: bool = False) -> Shot:
        """The latest frame. The camera is opened again if it was lost, or `afresh` to suit the light as it is now."""
        if self.open_feed is None:
            raise CameraLost("No camera is in use.")
        if self._feed and (self._feed.problem or (afresh and self.clock.now_ns() - self._opened_ns > SAME_LIGHT_NS)):
            self._feed.close()
            self._feed, self._opened_ns = self.open_feed(), self.clock.now_ns()
        shots = (moment.shot for moment in self.moments(watching=True) if moment.shot)
        return next(shot for shot in shots if self._feed and not self._feed.backlog)

    def say(self, *parts: Part, cut: bool = True) -> None:
        self.show(self.voice.say(*parts, cut=cut))

    def ask(self, question: Prompt, *before: Part) -> bool:
        """A slap is yes and a tap is no. A callout asks to hear it again."""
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

    def close(self) -> None:
        if self._feed:
            self._feed.close()
