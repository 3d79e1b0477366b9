"""Small copies of frames, and the cheap question asked of them: how much of this place has changed?"""

from dataclasses import dataclass

import cv2
import numpy as np

from models.geometry import Array, Picture, Quad, polygon_mask, shrink

CARD_PIXELS = 28  # Frames are halved for as long as a card stays this long.
LEAST_CHANGE, CHANGE_PER_WHITE = 9, 0.11  # Levels that count as a change: above noise, and less in dim light.


@dataclass(frozen=True)
class Glance:
    at_ns: int
    picture: Picture
    scale: float
    light: Array  # A sparse sample of the whole view.

    @staticmethod
    def at(at_ns: int, frame: Picture, scale: float) -> "Glance":
        picture = shrink(frame, (round(frame.shape[1] * scale), round(frame.shape[0] * scale)))
        sample = cv2.resize(picture, (20, 12), interpolation=cv2.INTER_NEAREST).reshape(-1, 3)
        return Glance(at_ns, picture, scale, sample.astype(np.float32) + 4)


def scale_for(card_length: float) -> float:
    scale = 1.0
    while card_length * scale / 2 >= CARD_PIXELS:
        scale /= 2
    return scale


class Patch:
    """A place on the table."""

    def __init__(self, quad: Quad, glance: Glance) -> None:
        small, limit = quad * glance.scale, np.array(glance.picture.shape[1::-1])
        left, top = np.clip(small.min(0).astype(int), 0, limit - 1)
        right, bottom = np.clip(small.max(0).astype(int) + 1, (left + 1, top + 1), limit)
        self._place = np.s_[top:bottom, left:right]
        self._mask = polygon_mask(small - (left, top), (right - left, bottom - top))
        self._area = max(1, np.count_nonzero(self._mask))

    def change(self, before: Glance, after: Glance) -> float:
        """The share of it that differs, other than as the whole room's light does."""
        ratios = after.light / before.light
        ratios.partition(len(ratios) // 2, axis=0)
        now, then = after.picture[self._place], before.picture[self._place]
        then = cv2.transform(then, np.diag(ratios[len(ratios) // 2]))
        blue, green, red = cv2.split(cv2.absdiff(now, then))
        enough = max(LEAST_CHANGE, CHANGE_PER_WHITE * max(int(now.max()), int(then.max())))
        return np.count_nonzero((cv2.max(cv2.max(blue, green), red) > enough) & self._mask) / self._area

    def colours(self, glance: Glance) -> Array:
        pixels: Array = glance.picture[self._place][self._mask]
        return pixels
