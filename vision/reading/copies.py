"""Knowing a card without the namer and the matcher, when it is a copy of a taught picture pixel for pixel.

That is usual when a deck was taught under the camera that reads it. It is a stricter test than the matcher's, and a
third of the work. A card that fails it has lost nothing, since the networks then judge it.
"""

from collections.abc import Sequence
from functools import lru_cache

import cv2
import numpy as np

from models.geometry import Array, Picture, Quad, box, cut_out, outline
from models.levels import LEVELS
from vision.reading.alignment import Aligner, Print

ROUGH_SIZE, ROUGH_CARD = (10, 14), box(5, 7, 12, 16)
ROUGHLY_ALIKE = 0.88  # The correlation at which a closer look is worth while.
SIZE, CARD = (64, 96), box(32, 48, 68, 100)
# In the namer's levels, anywhere on the card. A club's corner differs from a spade's by over 20,
MOST_APART = 18
SHARP = 0.19  # if the taught picture's finest detail is this share of its broadest. Two blurred ones can pass.
# A faint or blurred card hides its differences. These are against the taught picture.
CONTRASTS, MOST_BLUR = (0.8, 1.2), 0.7
PICTURES_KEPT = 16  # Each takes 0.3 MB.


def _lights() -> Array:
    """What a lamp can add to the levels: some of each colour, and a slope each way. They are orthonormal."""
    x, y = np.meshgrid(*(np.linspace(-1, 1, side, dtype=np.float32) for side in SIZE))
    lights = np.vstack([np.tile(np.eye(3, dtype=np.float32), x.size), np.repeat([x, y], 3).reshape(2, -1)])
    unit: Array = lights / np.linalg.norm(lights, axis=1, keepdims=True)
    return unit


_LIGHTS = _lights()
_ROUNDED = np.ones((SIZE[1], SIZE[0], 3), np.float32)  # The table shows at a card's corners.
_ROUNDED[:3, :3] = _ROUNDED[:3, -3:] = _ROUNDED[-3:, :3] = _ROUNDED[-3:, -3:] = 0


class Copies:
    def __init__(self, pictures: Sequence[Picture]) -> None:
        self._taught = lru_cache(PICTURES_KEPT)(lambda number: _Taught(pictures[number]))
        roughs = (_rough(picture, outline(picture)) for picture in pictures)
        self._roughs = np.array([turned.ravel() for rough in roughs for turned in (rough, rough[::-1, ::-1])])

    def nearest(self, picture: Picture, quad: Quad) -> int | None:
        """The pose, as the namer numbers them, that this may be a copy of."""
        likeness = self._roughs.dot(_rough(picture, quad).ravel())
        return pose if likeness[pose := int(likeness.argmax())] > ROUGHLY_ALIKE else None

    def place(self, picture: Picture, quad: Quad, pose: int) -> Quad | None:
        """Exactly where the card lies, if it is a copy of that pose."""
        taught, order = self._taught(pose // 2), [2, 3, 0, 1] if pose % 2 else [0, 1, 2, 3]
        if not taught.is_sharp:
            return None
        corners = taught.aligner.align(Print(picture, quad[order]))
        return corners[order] if taught.is_copied_by(_levels(picture, corners)) else None


class _Taught:
    def __init__(self, picture: Picture) -> None:
        self.aligner = Aligner(picture, outline(picture))
        art = _levels(picture, outline(picture))
        softening = cv2.GaussianBlur(art, (5, 5), 1) - art
        self.is_sharp = np.abs(softening).max() > SHARP * np.abs(cv2.blur(art, (11, 11)) - art).max()
        self._terms = np.array([_unlit(art), _unlit(softening)])
        self._inverse = np.linalg.inv(self._terms @ self._terms.T + np.eye(2, dtype=np.float32))

    def is_copied_by(self, card: Array) -> bool:
        seen = _unlit(card)
        contrast, blur = fit = self._inverse.dot(self._terms.dot(seen))
        if not (CONTRASTS[0] < contrast < CONTRASTS[1] and abs(blur) < MOST_BLUR):
            return False
        return bool((np.abs(seen - fit.dot(self._terms)) * _ROUNDED.ravel()).max() < MOST_APART)


def _rough(picture: Picture, quad: Quad) -> Array:
    rough = cut_out(picture, quad, ROUGH_CARD, ROUGH_SIZE).astype(np.float32)
    rough -= cv2.mean(rough)[:3]
    unit: Array = rough / (cv2.norm(rough) + 1e-6)
    return unit


def _levels(picture: Picture, quad: Quad) -> Array:
    (levels,) = LEVELS["namer"].of(cut_out(picture, quad, CARD, SIZE)[None])
    soft: Array = cv2.GaussianBlur(levels, (5, 5), 1).astype(np.float32)
    return soft


def _unlit(levels: Array) -> Array:
    flat: Array = levels.ravel() - _LIGHTS.dot(levels.ravel()).dot(_LIGHTS)
    return flat
