"""Making a card and a taught picture as alike as honest means can, for the matcher to judge what is left.

Bends, focus and contrast are evened out here, since a small network is slow to learn to overlook them.
"""

import math
from functools import cached_property

import cv2
import numpy as np

from models.contract import MATCHER_SIZE
from models.geometry import Array, Picture
from models.levels import LEVELS

WINDOW, STIFFNESS, FURTHEST = 13, 0.02, 2.0  # For the bends, at half size: pixels, a slope squared, and pixels.
MOST_BLUR = 2.5  # Pixels.
CONTRASTS = (0.7, 1.5)  # The most that the card's is changed by.
_GRID = np.dstack(np.meshgrid(*(np.arange(side, dtype=np.float32) for side in MATCHER_SIZE)))
_HALF_GRID = np.ascontiguousarray(_GRID[: MATCHER_SIZE[1] // 2, : MATCHER_SIZE[0] // 2])
_LEVELS = LEVELS["matcher"]


class Face:
    """A picture of the matcher's size, in its levels."""

    def __init__(self, picture: Picture) -> None:
        (self.levels,) = _LEVELS.of(picture[None])

    @cached_property
    def ink(self) -> Array:
        return _ink(self.levels)

    @cached_property
    def bands(self) -> tuple[Array, Array]:
        return _bands(self.levels)

    @cached_property
    def slopes(self) -> tuple[Array, Array, Array, Array, Array]:
        """Of the ink, across and down, and then the three terms of the inverse of their products in each window."""
        across, down = (cv2.Sobel(self.ink, -1, x, 1 - x, scale=1 / 8) for x in (1, 0))
        xx, xy, yy = _smooth(across * across) + STIFFNESS, _smooth(across * down), _smooth(down * down) + STIFFNESS
        inverse = 1 / (xx * yy - xy * xy)
        return across, down, xx * inverse, xy * inverse, yy * inverse


def pair_up(seen: Face, taught: Face) -> Array:
    """The two as one picture of six colours."""
    card, face = cv2.remap(seen.levels, _GRID + _bends(seen.ink, taught), np.empty(0), 1, None, 1), taught.levels
    fine, broad = (_Gains(*pair) for pair in zip(_bands(card), taught.bands, strict=True))
    # What the two share says too much where they differ, and their strength says too little where one is noisy.
    ratio = fine.shared / broad.shared
    blur, softer = min(MOST_BLUR, _blur(ratio), _blur(fine.strength / broad.strength) + 1), ratio < 1
    if blur > 0.4:
        blurred = cv2.GaussianBlur(face if softer else card, (0, 0), blur)
        card, face = (card, blurred) if softer else (blurred, face)
    contrast = math.sqrt(broad.shared * broad.strength) * math.exp(0.06 * blur * blur * (1 if softer else -1))
    gain = min(max(1 / contrast, CONTRASTS[0]), CONTRASTS[1])
    return cv2.merge([cv2.addWeighted(card, gain, card, 0, _LEVELS.white * (1 - gain)), face])


class _Gains:
    """Of one band of detail, from the taught picture to the card."""

    def __init__(self, seen: Array, taught: Array) -> None:
        energy = float(np.vdot(taught, taught)) + 1
        self.shared = max(0.05, float(np.vdot(seen, taught)) / energy)
        self.strength = math.sqrt((float(np.vdot(seen, seen)) + 1) / energy)


def _blur(ratio: float) -> float:
    """The blur that takes this much more from the fine band than from the broad."""
    return 2 * math.sqrt(abs(math.log(ratio)))


def _bends(seen: Array, taught: Face) -> Array:
    """How far each pixel of the card lies from its place in the taught picture, by Lucas-Kanade in a window."""
    (across, down, xx, xy, yy), shifts = taught.slopes, np.zeros_like(_HALF_GRID)
    for step in range(3):
        laid = cv2.remap(seen, _HALF_GRID + shifts, np.empty(0), 1, None, 1) if step else seen
        errors = _within(taught.ink - laid, 1)
        x, y = _smooth(across * errors), _smooth(down * errors)
        shifts += cv2.merge([yy * x - xy * y, xx * y - xy * x])
    return cv2.resize(2 * cv2.blur(_within(shifts, FURTHEST), (5, 5)), MATCHER_SIZE)


def _within(values: Array, most: float) -> Array:
    clipped: Array = np.maximum(np.minimum(values, most, out=values), -most, out=values)
    return clipped


def _smooth(values: Array) -> Array:
    return cv2.blur(values, (WINDOW, WINDOW))


def _grey(levels: Picture) -> Array:
    return cv2.cvtColor(levels, cv2.COLOR_BGR2GRAY).astype(np.float32)


def _ink(levels: Picture) -> Array:
    """The print against its surroundings, at half size and one contrast."""
    grey = cv2.GaussianBlur(_grey(cv2.resize(levels, None, fx=0.5, fy=0.5)), (5, 5), 0.9)
    ink = grey - cv2.blur(grey, (9, 9))
    scaled: Array = ink / (cv2.meanStdDev(ink)[1].item() + 0.5)
    return scaled


def _bands(levels: Picture) -> tuple[Array, Array]:
    """Fine detail and broad, clear of the rim."""
    grey = _grey(levels)
    sharp, soft = cv2.GaussianBlur(grey, (3, 3), 0), cv2.GaussianBlur(grey, (7, 7), 1.6)
    softer = cv2.blur(soft, (9, 9))
    return (sharp - soft)[6:-6, 6:-6].ravel(), (soft - softer)[6:-6, 6:-6].ravel()
