"""A video that has stuck on one picture, which would otherwise pass for a table at which nothing happens."""

from collections import deque

import cv2
import numpy as np

from models.geometry import Picture

FROZEN_NS = 400_000_000  # Compression repeats a still picture for up to about 300 ms.
REMEMBERED, LIVELY = 30, 0.75  # Frames, and the share of them that differ if the camera has any noise.


class Freezes:
    def __init__(self) -> None:
        self._sample: Picture | None = None
        self._new_ns, self._was_lively = 0, False
        self._differed: deque[bool] = deque(maxlen=REMEMBERED)

    def is_frozen(self, at_ns: int, picture: Picture) -> bool:
        """A video with no noise, such as a series of photographs, repeats itself all the time, and never is."""
        sample = cv2.resize(picture, None, fx=1 / 8, fy=1 / 8, interpolation=cv2.INTER_NEAREST)
        self._differed.append(differs := self._sample is None or not np.array_equal(sample, self._sample))
        if differs:
            self._sample, self._new_ns, self._was_lively = sample, at_ns, sum(self._differed) >= LIVELY * REMEMBERED
        return self._was_lively and at_ns - self._new_ns >= FROZEN_NS
