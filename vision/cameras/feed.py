"""A camera on a thread of its own, so that the game never waits for it, and another that watches over that one."""

import logging
import math
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field, replace
from itertools import pairwise

from models.geometry import Quad
from vision.cameras import CLOSING_S, PATIENCE_S, Camera, CameraLost, Shot, VideoEnded, deadline
from vision.cameras.pace import Pace
from vision.errors import InputError
from vision.time import MS

BUFFER = 5  # Frames, which are 14 MB at 1280x720.
THINNED_NS = 90 * MS  # A watcher that is behind passes over a frame which comes sooner than this after the last.
HUNG_S = PATIENCE_S + 0.3  # The camera should have given up by itself, with a better message.
OPENING_S = 40.0  # Up to its first frame. Windows may take 4 s to open a webcam, and as long over each setting.
LOOK_S = 0.1  # How often the supervisor looks at the clock.
FROZEN_S = 0.5  # If it is this late in looking, the whole process was stopped or starved.
RETRY_S = 2.0
MOST_STUCK = 6  # Calls left inside the driver. Nothing can end them, so with this many we wait for one to come back.
HUNG = "The camera has stopped answering: check its cable."
WEDGED = "The camera's driver is stuck: unplug the camera and plug it in again, or switch off and on."


@dataclass
class _Opening:
    """One opening of the camera. Once it is over, whatever its thread still does is ignored."""

    due_s: float
    over: threading.Event = field(default_factory=threading.Event)
    failed: bool = False
    card: Quad | None = None  # To be metered.


class Feed:
    """`wake` is called on another thread, after each frame and after a failure. One thread may `take` and `refresh`."""

    def __init__(self, open_camera: Callable[[], Camera], wake: Callable[[], None], reopen: bool = False) -> None:
        self.opening = True  # At first and after `refresh` or `meter`, until there is a frame or a problem.
        self.description: str | None = None
        self.problem: str | None = None  # No frame is added while this is set.
        self.misexposed = False  # The light has changed, and `refresh` would suit the camera to it.
        self.wants_card = False  # See `meter`.
        self._looked_s, self._thawed_s = time.monotonic(), -math.inf
        self._open_camera, self._wake, self._reopen = open_camera, wake, reopen
        self._shots: deque[Shot] = deque()
        self._last_ns = -1
        self._pace = Pace()
        self._logged: set[type[Exception]] = set()
        self._lock = threading.Lock()  # Never held across a call into the driver.
        self._current = _Opening(time.monotonic() + OPENING_S)
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._supervise, name="camera", daemon=True)
        self._thread.start()

    @property
    def backlog(self) -> int:
        return len(self._shots)

    @property
    def faltering(self) -> bool:
        """The camera is dropping or repeating too many frames for play. Those that we were too slow for don't count."""
        return self._pace.faltering

    def take(self) -> Shot | None:
        """The oldest frame that is waiting."""
        with self._lock:
            return self._shots.popleft() if self._shots else None

    def refresh(self) -> None:
        """Open a working camera again, to suit the light as it is now. No frame from before is given out."""
        with self._lock:
            if not (self.problem or self.opening):
                self.opening, self.misexposed = True, False
                self._current.over.set()
                self._shots.clear()

    def meter(self, card: Quad) -> None:
        """Set exposure and focus from the card that lies there. No frame from before is given out."""
        with self._lock:
            if not (self.problem or self.opening):
                self.opening, self.wants_card, self.misexposed = True, False, False
                self._current.card, self._current.due_s = card, time.monotonic() + OPENING_S
                self._shots.clear()

    def close(self) -> None:
        """Takes about a frame if the camera is well. One that is still opening is closed as soon as it has opened."""
        with self._lock:
            self._closed.set()
            self._current.over.set()
        self._thread.join(PATIENCE_S + CLOSING_S)

    def _supervise(self) -> None:
        while True:
            opening = self._current
            if deadline.unfinished() >= MOST_STUCK:
                self._fail(opening, WEDGED)
            else:
                self._attend(opening)
            if opening.failed and (not self._reopen or self._closed.wait(RETRY_S)):
                return
            with self._lock:
                if self._closed.is_set():
                    return
                self._current = _Opening(time.monotonic() + OPENING_S)
                self._pace.restart()

    def _attend(self, opening: _Opening) -> None:
        self._looked_s = time.monotonic()
        thread = deadline.start(lambda: self._capture(opening))
        while not opening.over.wait(LOOK_S):
            with self._lock:
                now_s = self._look()
            if now_s >= opening.due_s:
                self._fail(opening, HUNG)
        thread.join(PATIENCE_S + CLOSING_S)  # It cannot be opened again until it has been closed.

    def _look(self) -> float:
        """The time, with the lock held. Time in which the process did not run is not held against the camera."""
        now_s = time.monotonic()
        if (away_s := now_s - self._looked_s) > FROZEN_S:
            self._thawed_s, self._current.due_s = now_s, self._current.due_s + away_s + PATIENCE_S
            self._pace.restart()
        self._looked_s = now_s
        return now_s

    def _just_thawed(self) -> bool:
        with self._lock:
            return self._look() - self._thawed_s < 2 * HUNG_S

    def _next_shot(self, opening: _Opening, camera: Camera) -> Shot:
        if opening.card is not None:
            camera.meter(opening.card)
            with self._lock:
                opening.card = None
                self._pace.restart()
        try:
            return camera.capture()
        except CameraLost as lost:
            if isinstance(lost, VideoEnded) or not self._just_thawed():
                raise
            return camera.capture()  # Its own deadline passed while nothing was running.

    def _capture(self, opening: _Opening) -> None:
        try:
            with closing(self._open_camera()) as camera:
                self.description = camera.description
                try:
                    while not opening.over.is_set():
                        self._add(opening, self._next_shot(opening, camera), camera.wants_card)
                except Exception as error:
                    if self._reopen and not isinstance(error, VideoEnded) and self._just_thawed():
                        self._thawed_s = -math.inf
                        self.refresh()  # libcamera gives up on a camera that it has not heard from for a second.
                    self._fail(opening, self._explain(error))  # Before closing, which can be slow.
        except Exception as error:
            self._fail(opening, self._explain(error))

    def _add(self, opening: _Opening, shot: Shot, wants_card: bool) -> None:
        with self._lock:
            if opening.over.is_set() or opening.card is not None:
                return
            self._look()
            self.wants_card = wants_card
            opening.due_s = time.monotonic() + HUNG_S
            self._last_ns = max(shot.at_ns, self._last_ns + 1)
            self._pace.see(shot)
            self.problem, self.opening, self.misexposed = None, False, shot.misexposed
            if len(self._shots) == BUFFER:
                self._drop_one()
            self._shots.append(replace(shot, at_ns=self._last_ns))
            if self._pace.frozen and self._reopen:
                opening.over.set()
        self._wake()

    def _drop_one(self) -> None:
        """The first that would be passed over, or else the oldest. So the few that are kept span half a second."""
        gaps_ns = [later.at_ns - earlier.at_ns for earlier, later in pairwise(self._shots)]
        del self._shots[next((place for place, gap_ns in enumerate(gaps_ns, 1) if gap_ns < THINNED_NS), 0)]

    def _fail(self, opening: _Opening, problem: str) -> None:
        with self._lock:
            if opening.over.is_set():
                return
            self.problem, self.opening, opening.failed = problem, False, True
            opening.over.set()
        self._wake()

    def _explain(self, error: Exception) -> str:
        if isinstance(error, VideoEnded):
            self._reopen = False
        if isinstance(error, InputError):
            return str(error)
        # A driver's surprise must not end the game, which can go on by buttons. Nor may retries fill the journal.
        if type(error) not in self._logged:
            self._logged.add(type(error))
            logging.getLogger(__name__).error("The camera failed.", exc_info=error)
        return f"The camera failed ({error!r}): check its cable."
