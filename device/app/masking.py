"""Blanking all of a frame but the piles, since the camera may also see faces and the room."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from models.geometry import Picture

BLANK = (96, 85, 11)  # The page's own teal, as blue, green and red.


@dataclass(frozen=True)
class PileMask:
    middles: Sequence[Sequence[float]]  # As fractions of the frame.
    reach: float  # As a fraction of its width.

    def over(self, jpeg: bytes) -> Picture:
        frame = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)
        height, width = frame.shape[:2]
        blanked = np.ones((height, width), np.uint8)
        for x, y in self.middles:
            cv2.circle(blanked, (round(x * width), round(y * height)), round(self.reach * width), (0,), cv2.FILLED)
        cv2.subtract(frame, frame, frame, blanked)  # In place, since a frame is large.
        return cv2.add(frame, np.array(BLANK, float), frame, blanked)
