"""Noticing where something the size of a card has come to rest, anywhere in the picture. Pixels only."""

import cv2

from models.geometry import Array, Picture
from vision.thumbnails import Thumbnail

EVERY_NS = 300_000_000
# Of a card's length squared. A whole card is 0.7, but some of it may match the table.
LEAST_AREA, MOST_AREA = 0.15, 1.3


class Strays:
    def __init__(self, first: Thumbnail) -> None:
        self._last, self._coarse, self._settled = first, _coarse(first), True
        self._first, self._at_first = first, self._coarse
        self._at_rest = self._coarse.copy()  # Each pixel, as it last was while it kept still.

    def arrivals(self, now: Thumbnail, card_length: float) -> list[Array]:
        """The middles of things that have lain still since the last check, and were not there before."""
        last, unchanged = self._last, now.picture is self._last.picture
        if now.at_ns - last.at_ns < EVERY_NS or (unchanged and self._settled):
            return []
        picture, scale = _coarse(now), now.scale / 2
        still = now.alike(last, self._coarse, picture)
        self._at_rest = cv2.transform(self._at_rest, now.cast_since(last))
        new = cv2.subtract(still, now.alike(now, self._at_rest, picture))
        cv2.copyTo(picture, still, self._at_rest)
        self._last, self._coarse, self._settled, square = now, picture, unchanged, (card_length * scale) ** 2
        if cv2.countNonZero(new) < LEAST_AREA * square:
            return []
        new = cv2.subtract(new, now.alike(self._first, self._at_first, picture))  # A hand has only left it.
        _, _, sizes, middles = cv2.connectedComponentsWithStats(new)
        areas = sizes[1:, cv2.CC_STAT_AREA] / square
        return list(middles[1:][(areas > LEAST_AREA) & (areas < MOST_AREA)] / scale)


def _coarse(thumbnail: Thumbnail) -> Picture:
    return cv2.resize(thumbnail.picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
