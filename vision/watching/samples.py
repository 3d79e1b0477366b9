"""A sparse sample of a frame's pixels: the quickest way to tell that nothing has happened."""

from collections.abc import Iterable
from functools import cached_property

import cv2
import numpy as np

from models.geometry import Array, Picture, Quad

FEW = 4  # Of the sample's values, that differ by chance.
STARK = 0.17  # Of the brightest level. Light seldom changes by so much between looks, and a hand or a card does.
SOME = 24  # Values that must change starkly at the piles. A card has 300 or more, and a trembling hand changes few.


class Sample:
    """`noise` is a thumbnail's, in levels. Single pixels are noisier."""

    def __init__(self, frame: Picture, scale: float, noise: float) -> None:
        self._pixels = cv2.resize(frame, None, fx=scale, fy=scale, interpolation=cv2.INTER_NEAREST)
        self._scale, self._noise = scale, 2 * noise

    def differs_from(self, before: "Sample") -> bool:
        return self._count(before, self._noise) > FEW

    def differs_starkly_from(self, before: "Sample") -> bool:
        return self._count(before, max(self._noise, before._stark)) > FEW

    def has_stirred_since(self, before: "Sample", places: Iterable[Quad]) -> bool:
        """In the box round any of these places in the frame."""
        changed = self._changed(before, max(self._noise, before._stark))
        if np.count_nonzero(changed) < SOME:
            return False
        boxes = (cv2.boundingRect((place * self._scale).clip(0)) for place in places)
        return any(np.count_nonzero(changed[y : y + height, x : x + width]) >= SOME for x, y, width, height in boxes)

    @cached_property
    def _stark(self) -> float:
        return STARK * cv2.norm(self._pixels, cv2.NORM_INF)

    def _count(self, before: "Sample", levels: float) -> int:
        return int(np.count_nonzero(self._changed(before, levels)))

    def _changed(self, before: "Sample", levels: float) -> Array:
        return cv2.threshold(cv2.absdiff(self._pixels, before._pixels), levels, 1, cv2.THRESH_BINARY)[1]
