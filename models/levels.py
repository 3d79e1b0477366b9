"""How pictures are prepared for the networks, in training and in use alike.

Levels are put on a logarithmic scale, on which an edge is the same in a shadow as in the light. They stay bytes, so
this is one look-up for each, where a logarithm inside the network took a quarter of its time.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from models.geometry import Array

BLACK, MIDDLE = 0.12, 0.6  # A share of white `x` becomes log(x + BLACK) + MIDDLE.
WHITEST_SHARE = 0.105  # Of a picture's blocks of 4x4 pixels. A card's white is the mean of these.
_SHARES = np.arange(256, dtype=np.float32) / 255


@dataclass(frozen=True)
class Levels:
    """A byte stands for (byte - zero) * step."""

    brightest: float  # As a share of white.
    balanced: bool  # Whether each picture has a white of its own.

    @cached_property
    def step(self) -> float:
        return math.log(1 + self.brightest / BLACK) / 255

    @cached_property
    def zero(self) -> int:
        return round(-(math.log(BLACK) + MIDDLE) / self.step)

    @cached_property
    def white(self) -> int:
        return int(self._bytes(np.array(1.0)))

    def of(self, pictures: Array) -> Array:
        """The axes are picture, row, column and colour. A pair, of six colours, was levelled as it was made."""
        count, height, width, colours = pictures.shape
        if colours == 6:
            return pictures
        rows = pictures.reshape(count * height, width, 3)
        if not self.balanced:
            return cv2.LUT(rows, self._plain).reshape(pictures.shape)
        blocks = cv2.resize(cv2.resize(rows, None, fx=0.5, fy=0.5), None, fx=0.5, fy=0.5).reshape(count, -1, 3)
        brightest = round(WHITEST_SHARE * blocks.shape[1])
        whitest = np.sort(blocks.transpose(0, 2, 1), kind="stable")[..., -brightest:]
        white = np.add.reduce(whitest, 2, np.float32) / (255 * brightest) + 0.02
        # Balanced only so far, or a red card with no white on it would turn grey.
        white = np.maximum(white, 0.62 * np.maximum.reduce(white, 1, keepdims=True))
        tables = self._bytes(_SHARES / white[..., None]).transpose(0, 2, 1)[:, :, None]
        levelled = np.empty(pictures.shape, np.uint8)
        for picture, table, result in zip(pictures, tables, levelled, strict=True):
            cv2.LUT(picture, table, result)
        return levelled

    @cached_property
    def _plain(self) -> Array:
        return self._bytes(_SHARES)

    def _bytes(self, shares: Array) -> Array:
        levels: Array = np.log(shares + BLACK) / self.step + (MIDDLE / self.step + self.zero + 0.5)
        return np.minimum(np.maximum(levels, 0), 255).astype(np.uint8)


def percentile(values: Array, percent: float) -> Array:
    """Of bytes, along the last axis. It is numpy's, which takes several times as long over a small picture."""
    ranked, place = np.sort(values, kind="stable"), percent / 100 * (values.shape[-1] - 1)
    low, high = (ranked[..., nearest(place)].astype(float) for nearest in (math.floor, math.ceil))
    between: Array = low + (high - low) * (place % 1)
    return between


_AS_SEEN, _BALANCED = Levels(1, False), Levels(2.2, True)
LEVELS = {"finder": _AS_SEEN, "squarer": _AS_SEEN, "checker": _AS_SEEN, "namer": _BALANCED, "matcher": _BALANCED}
