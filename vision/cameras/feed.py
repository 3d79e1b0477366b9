"""A camera on a thread of its own, so that the game never waits for it."""

import logging
import threading
from collections import deque
from collections.abc import Callable
from contextlib import closing

from vision.cameras import CLOSING_S, PATIENCE_S, Camera, Shot
from vision.errors import InputError

BUFFER = 15  # Half a second, and 41 MB at 1280x720.


class Feed:
    """`wake` is called on the camera's thread, after each frame and after a failure. One thread may `take`."""

    def __init__(self, open_camera: Callable[[], Camera], wake: Callable[[], None]) -> None:
        self.opening = True
        self.description: str | None = None
        self.problem: str | None = None  # No frame is added once this is set.
        self._shots: deque[Shot] = deque(maxlen=BUFFER)
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._run, args=(open_camera, wake), name="camera", daemon=True)
        self._thread.start()

    @property
    def backlog(self) -> int:
        return len(self._shots)

    def take(self) -> Shot | None:
        """The oldest frame that is waiting."""
        return self._shots.popleft() if self._shots else None

    def close(self) -> None:
        """Takes about a frame if the camera is well. One that is still opening is closed as soon as it has opened."""
        self._closed.set()
        self._thread.join(PATIENCE_S + CLOSING_S)

    def _run(self, open_camera: Callable[[], Camera], wake: Callable[[], None]) -> None:
        try:
            camera = open_camera()
        except Exception as error:
            self._fail(error, wake)
            return
        self.description = camera.description
        self.opening = False
        with closing(camera):
            try:
                while not self._closed.is_set():
                    self._shots.append(camera.capture())
                    wake()
            except Exception as error:
                self._fail(error, wake)  # Before closing, which can be slow.

    def _fail(self, error: Exception, wake: Callable[[], None]) -> None:
        if isinstance(error, InputError):
            self.problem = str(error)
        else:  # A driver's surprise must not end the game, which can go on by buttons.
            logging.getLogger(__name__).error("The camera failed.", exc_info=error)
            self.problem = f"The camera failed ({error!r}): check its cable, then start again."
        self.opening = False
        wake()
