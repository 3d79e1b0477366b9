"""A camera on a thread of its own, so that the game never waits for it, and another that watches over that one."""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field, replace

from vision.cameras import CLOSING_S, PATIENCE_S, Camera, Shot, VideoEnded, deadline
from vision.cameras.pace import Pace
from vision.errors import InputError

BUFFER = 15  # Half a second, and 41 MB at 1280x720.
HUNG_S = PATIENCE_S + 0.3  # The camera should have given up by itself, with a better message.
OPENING_S = 15.0  # Up to its first frame. A Pi camera may take 5 s to start, and 4 s more to settle and lock.
RETRY_S = 2.0
MOST_STUCK = 6  # Calls left inside the driver. Nothing can end them, so with this many we wait for one to come back.
HUNG = "The camera has stopped answering: check its cable."
WEDGED = "The camera's driver is stuck: unplug the camera and plug it in again, or switch off and on."


@dataclass
class _Stint:
    """One opening of the camera. Once it is over, whatever its thread still does is ignored."""

    due_s: float
    over: threading.Event = field(default_factory=threading.Event)
    failed: bool = False


class Feed:
    """`wake` is called on another thread, after each frame and after a failure. One thread may `take` and `refresh`."""

    def __init__(self, open_camera: Callable[[], Camera], wake: Callable[[], None], reopen: bool = False) -> None:
        self.opening = True  # At first and after `refresh`, until there is a frame or a problem.
        self.description: str | None = None
        self.problem: str | None = None  # No frame is added while this is set.
        self.misexposed = False  # The light has changed, and `refresh` would suit the camera to it.
        self._open_camera, self._wake, self._reopen = open_camera, wake, reopen
        self._shots: deque[Shot] = deque(maxlen=BUFFER)
        self._last_ns = -1
        self._pace = Pace()
        self._logged: set[type[Exception]] = set()
        self._lock = threading.Lock()  # Never held across a call into the driver.
        self._stint = _Stint(time.monotonic() + OPENING_S)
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
        return self._shots.popleft() if self._shots else None

    def refresh(self) -> None:
        """Open a working camera again, to suit the light as it is now. No frame from before is given out."""
        with self._lock:
            if not (self.problem or self.opening):
                self.opening, self.misexposed = True, False
                self._stint.over.set()
                self._shots.clear()

    def close(self) -> None:
        """Takes about a frame if the camera is well. One that is still opening is closed as soon as it has opened."""
        with self._lock:
            self._closed.set()
            self._stint.over.set()
        self._thread.join(PATIENCE_S + CLOSING_S)

    def _supervise(self) -> None:
        while True:
            stint = self._stint
            if deadline.unfinished() >= MOST_STUCK:
                self._fail(stint, WEDGED)
            else:
                self._attend(stint)
            if stint.failed and (not self._reopen or self._closed.wait(RETRY_S)):
                return
            with self._lock:
                if self._closed.is_set():
                    return
                self._stint = _Stint(time.monotonic() + OPENING_S)
                self._pace.restart()

    def _attend(self, stint: _Stint) -> None:
        thread = deadline.start(lambda: self._capture(stint))
        while not stint.over.wait(min(HUNG_S, stint.due_s - time.monotonic())):
            if time.monotonic() >= stint.due_s:
                self._fail(stint, HUNG)
        thread.join(PATIENCE_S + CLOSING_S)  # It cannot be opened again until it has been closed.

    def _capture(self, stint: _Stint) -> None:
        try:
            with closing(self._open_camera()) as camera:
                self.description = camera.description
                try:
                    while not stint.over.is_set():
                        self._add(stint, camera.capture())
                except Exception as error:
                    self._fail(stint, self._explain(error))  # Before closing, which can be slow.
        except Exception as error:
            self._fail(stint, self._explain(error))

    def _add(self, stint: _Stint, shot: Shot) -> None:
        with self._lock:
            if stint.over.is_set():
                return
            stint.due_s = time.monotonic() + HUNG_S
            self._last_ns = max(shot.at_ns, self._last_ns + 1)
            self._pace.see(shot)
            self.problem, self.opening, self.misexposed = None, False, shot.misexposed
            self._shots.append(replace(shot, at_ns=self._last_ns))
            if self._pace.frozen and self._reopen:
                stint.over.set()
        self._wake()

    def _fail(self, stint: _Stint, problem: str) -> None:
        with self._lock:
            if stint.over.is_set():
                return
            self.problem, self.opening, stint.failed = problem, False, True
            stint.over.set()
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
