"""Noticing where something the size of a card has come to rest, anywhere in the picture. Pixels only."""

import cv2
import numpy as np

from models.geometry import Array, Picture
from vision.glances import LEAST_CHANGE, Glance

EVERY_NS = 150_000_000
LEAST_AREA, MOST_AREA = 0.2, 1.3  # Of a card's length squared. A whole card is 0.7, but some of it may match the table.


class Strays:
    def __init__(self, first: Glance) -> None:
        self._last, self._checked_ns = _coarse(first), first.at_ns
        self._at_rest = self._last.copy()  # Each pixel, as it last was while it kept still.

    def arrivals(self, now: Glance, card_length: float) -> list[Array]:
        """The middles of things that have lain still since the last check, and were not there before."""
        if now.at_ns - self._checked_ns < EVERY_NS:
            return []
        picture, scale = _coarse(now), now.scale / 2
        still = _same(picture, self._last, LEAST_CHANGE)
        new = cv2.subtract(still, _same(picture, self._at_rest, 2 * LEAST_CHANGE))
        cv2.copyTo(picture, still, self._at_rest)
        self._last, self._checked_ns, square = picture, now.at_ns, (card_length * scale) ** 2
        if cv2.countNonZero(new) < LEAST_AREA * square:
            return []
        _, _, sizes, middles = cv2.connectedComponentsWithStats(new)
        areas = sizes[1:, cv2.CC_STAT_AREA] / square
        return list(middles[1:][(areas > LEAST_AREA) & (areas < MOST_AREA)] / scale)


def _coarse(glance: Glance) -> Picture:
    return cv2.resize(glance.picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)


def _same(one: Picture, other: Picture, levels: int) -> Picture:
    return cv2.inRange(cv2.absdiff(one, other), np.zeros(3), np.full(3, levels, float))
