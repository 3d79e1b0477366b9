"""Small copies of frames, and the cheap question asked of them: how much of this place has changed?"""

from dataclasses import dataclass, field

import cv2
import numpy as np

from models.geometry import Array, Picture, Quad, polygon_mask, shrink

CARD_PIXELS = 28  # Frames are halved for as long as a card stays this long.
LEAST_CHANGE, CHANGE_PER_WHITE = 9, 0.11  # Levels that count as a change: above noise, and less in dim light.
DARK = 3 * LEAST_CHANGE  # With nothing brighter than this, a card could come or go unnoticed.


def is_dark(picture: Picture) -> bool:
    return cv2.norm(picture, cv2.NORM_INF) < DARK


@dataclass(frozen=True)
class Glance:
    at_ns: int
    picture: Picture
    scale: float
    light: Array  # A sparse sample of the whole view.
    _relighting: dict[int, Array] = field(default_factory=dict)  # By the earlier glance's time.

    @staticmethod
    def at(at_ns: int, frame: Picture, scale: float) -> "Glance":
        picture = shrink(frame, (round(frame.shape[1] * scale), round(frame.shape[0] * scale)))
        sample = cv2.resize(picture, (20, 12), interpolation=cv2.INTER_NEAREST).reshape(-1, 3)
        return Glance(at_ns, picture, scale, sample.astype(np.float32) + 4)

    def light_since(self, before: "Glance") -> Array:
        """The matrix that relights that glance as this one. Every spot asks, so the answers are kept."""
        if before.at_ns not in self._relighting:
            ratios = self.light / before.light
            ratios.partition(len(ratios) // 2, axis=0)
            self._relighting[before.at_ns] = np.diag(ratios[len(ratios) // 2])
        return self._relighting[before.at_ns]

    def is_like(self, other: "Glance") -> bool:
        """Whether no patch could find a change."""
        return cv2.norm(self.picture, other.picture, cv2.NORM_INF) <= LEAST_CHANGE


def scale_for(card_length: float) -> float:
    scale = 1.0
    while card_length * scale / 2 >= CARD_PIXELS:
        scale /= 2
    return scale


@dataclass(frozen=True)
class Patch:
    """A place on the table."""

    place: tuple[slice, slice]
    mask: Picture

    @staticmethod
    def under(quad: Quad, glance: Glance) -> "Patch":
        xs, ys = (quad * glance.scale).T.tolist()
        rows, columns = (
            _span(min(ys), max(ys), glance.picture.shape[0]),
            _span(min(xs), max(xs), glance.picture.shape[1]),
        )
        size = columns.stop - columns.start, rows.stop - rows.start
        mask = polygon_mask(quad * glance.scale - (columns.start, rows.start), size)
        return Patch((rows, columns), mask.view(np.uint8))

    @staticmethod
    def square(x: float, y: float, side: float, glance: Glance) -> "Patch":
        rows, columns = (
            _span((middle - side / 2) * glance.scale, (middle + side / 2) * glance.scale, limit)
            for middle, limit in zip((y, x), glance.picture.shape, strict=False)
        )
        return Patch((rows, columns), np.ones((rows.stop - rows.start, columns.stop - columns.start), np.uint8))

    def change(self, before: Glance, after: Glance) -> float:
        """The share of it that differs, other than as the whole room's light does."""
        return 1 - cv2.mean(self._same(before, after), self.mask)[0] / 255 if self.mask.any() else 0

    def changes(self, before: Glance, after: Glance) -> Array:
        """Where it differs, as x and y in the glances."""
        changed: Array = np.argwhere(self.mask > self._same(before, after))[:, ::-1]
        return np.add(changed, (self.place[1].start, self.place[0].start))

    def _same(self, before: Glance, after: Glance) -> Picture:
        now, then = after.picture[self.place], cv2.transform(before.picture[self.place], after.light_since(before))
        enough = max(LEAST_CHANGE, CHANGE_PER_WHITE * max(cv2.norm(now, cv2.NORM_INF), cv2.norm(then, cv2.NORM_INF)))
        return cv2.inRange(cv2.absdiff(now, then), np.zeros(3), np.full(3, int(enough), float))

    def colours(self, glance: Glance) -> Array:
        pixels: Array = glance.picture[self.place][self.mask.view(bool)]
        return pixels


def _span(low: float, high: float, limit: int) -> slice:
    start = min(max(int(low), 0), limit - 1)
    return slice(start, min(max(int(high) + 1, start + 1), limit))
