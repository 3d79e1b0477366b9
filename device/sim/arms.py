"""A player's arm, drawn once for each pile that it reaches for and then slid along its own length."""

import math

import cv2
import numpy as np

from models.geometry import Array, Picture
from models.scenes import hands
from models.scenes.paint import Sprite, stamp

DARKEST_SHADOW = 28  # Levels.


class Arm:
    def __init__(self, hand: Sprite, shoulder: Array, target: Array, card_length: float) -> None:
        self.shoulder, self.target = shoulder, target
        quad = hands.reaching(0, 0, math.atan2(*(shoulder - target)[::-1]), card_length)
        self._palm = (14 - quad.min(0)).astype(int)
        width, height = (np.ptp(quad, axis=0) + 28).astype(int)
        self._picture = np.empty((height, width, 3), np.uint8)
        self._picture[:] = hand[hands.PALM, hands.WIDTH // 2, :3]
        cover = np.zeros((height, width), np.float32)
        stamp(self._picture, hand, quad + self._palm, cover=cover)
        self._mask = (cover > 0.5).astype(np.uint8)
        shade = cv2.blur(np.roll(cover, (7, 5), (0, 1)), (11, 11))
        self._shadow = cv2.merge([(shade * DARKEST_SHADOW).astype(np.uint8)] * 3)

    def palm_at(self, extent: float) -> Array:
        """`extent` runs from 0, out of sight, to 1, on the pile. Hands start and stop gently."""
        place: Array = self.shoulder + (self.target - self.shoulder) * extent * extent * (3 - 2 * extent)
        return place

    def draw(self, frame: Picture, extent: float) -> None:
        corner = self.palm_at(extent).astype(int) - self._palm
        left, top = np.maximum(corner, 0)
        right, bottom = np.minimum(corner + self._mask.shape[::-1], frame.shape[1::-1])
        if left < right and top < bottom:
            part = np.s_[top - corner[1] : bottom - corner[1], left - corner[0] : right - corner[0]]
            under = frame[top:bottom, left:right]
            cv2.subtract(under, self._shadow[part], under)
            cv2.copyTo(self._picture[part], self._mask[part], under)
