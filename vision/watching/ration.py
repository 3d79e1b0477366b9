"""Spreading dear work out, so that no frame and no second has too much of it.

Work is counted and not timed, so a recording is watched alike on every machine.
"""

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

from vision.reading import networks
from vision.time import SECOND

READING = 150_000  # Of the networks' work: about what it takes to find and name one card with fingers on it.
# What can wait is begun only while less than this has been done.
IN_A_FRAME, IN_A_SECOND = 2 * READING, 8 * READING
FULL_FRAME = 5 * READING  # Then even a first reading waits for the next frame.
FULL_SECOND = 12 * READING  # Then the looks are further apart.


class Ration:
    def __init__(self) -> None:
        self._frames: deque[tuple[int, int]] = deque()  # The time of each in the last second, and the work in it.
        self._in_the_second = self._began = 0

    @contextmanager
    def frame(self, at_ns: int) -> Iterator[None]:
        while self._frames and at_ns - self._frames[0][0] >= SECOND:
            self._in_the_second -= self._frames.popleft()[1]
        self._began = networks.work_done()
        yield
        self._frames.append((at_ns, self._in_the_frame))
        self._in_the_second += self._in_the_frame

    @property
    def is_frame_full(self) -> bool:
        return self._in_the_frame >= FULL_FRAME

    @property
    def is_second_full(self) -> bool:
        return self._in_the_second + self._in_the_frame >= FULL_SECOND

    @property
    def has_room_in_the_frame(self) -> bool:
        return self._in_the_frame < IN_A_FRAME

    @property
    def has_room_in_the_second(self) -> bool:
        return self._in_the_second + self._in_the_frame < IN_A_SECOND

    @property
    def has_time_to_spare(self) -> bool:
        return self.has_room_in_the_frame and self.has_room_in_the_second

    @property
    def _in_the_frame(self) -> int:
        return networks.work_done() - self._began
