"""Where play has changed the table, and so where the finder must look. Light does not count.

At the piles every change matters at once. Further out, most are passing arms, so only what has come to rest does.
"""

import math
from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from models.geometry import Array, Picture, Quad, box
from vision.levelling.plane import Plane
from vision.time import MS
from vision.watching.thumbnails import Patch, Thumbnail

IN_PLAY = 2.3  # Card lengths from a pile.
SWEEP_EVERY_NS = 300 * MS
CLEAR_OF_MOTION = 0.3  # Card lengths. The middle of a plain sleeve looks the same as it moves.
ONE_THING = 0.5  # Card lengths. Changes with no more than twice this between them are looked at together.
SLIGHTEST = 0.03  # Of a card's length squared. Even a white card on a white table changes more.
OVERLOOKED = 0.04  # Of white. The full comparison would allow this much anyway.
_CIRCLE = np.array([(math.cos(turn), math.sin(turn)) for turn in np.arange(32) * math.tau / 32])
_SPECK = np.ones((2, 2), np.uint8)


class Changes:
    """Each method marks what it finds in `stirred`, a mask at the thumbnails' size."""

    def __init__(self, first: Thumbnail) -> None:
        self._last = self._now = first
        self._mapped: Picture | None = None  # Each place as it was when it was last dealt with.
        self._swept: Thumbnail | None = None  # None while something is waiting to come to rest.
        self._sweep_ns = first.at_ns
        self.stirred: Array = np.zeros(first.picture.shape[:2], np.uint8)

    @property
    def is_all_new(self) -> bool:
        return self._mapped is None

    @property
    def is_overdue(self) -> bool:
        """Whether a sweep has been put off for as long as it can be."""
        return self._now.at_ns >= self._sweep_ns + SWEEP_EVERY_NS

    def forget(self) -> None:
        """So that the whole table counts as changed."""
        self._mapped = None

    def begin(self, now: Thumbnail) -> None:
        self._last, self._now, self.stirred = self._now, now, np.zeros_like(self.stirred)

    def mark(self, place: Quad) -> None:
        patch = Patch.under(place, self._now)
        self.stirred[patch.place] |= patch.mask

    def at(self, place: Quad) -> Quad | None:
        """A box round what has changed there since the last look."""
        patch = Patch.under(place, self._now)
        if patch.is_plainly_alike(self._last, self._now, self._now.noise + OVERLOOKED * self._now.brightest):
            return None
        changed = cv2.bitwise_and(self._differing(self._last, patch.place), patch.mask)
        self.stirred[patch.place] |= changed
        return self._box(cv2.boundingRect(changed), patch.place)

    def sweep(self, homes: Array, piles: Sequence[Quad], length: float, plane: Plane, at_once: bool) -> Iterator[Quad]:
        """Boxes round what has changed away from the `piles`. It must have come to rest, unless wanted `at_once`."""
        now, first = self._now, self._mapped is None
        unchanged = self._swept is not None and self._swept.picture is now.picture
        if not first and (unchanged or (now.at_ns < self._sweep_ns and not at_once)):
            return
        self._sweep_ns, self._swept = now.at_ns + SWEEP_EVERY_NS, now
        changed = np.zeros_like(self.stirred)
        for home in plane.level(homes):
            ring = plane.as_seen(home + IN_PLAY * length * _CIRCLE) * now.scale
            cv2.fillConvexPoly(changed, ring.round().astype(np.int32), (1,))
        mapped, self._mapped = self._mapped, now.picture.copy()
        if mapped is not None:
            for pile in (Patch.under(place, now) for place in piles):
                changed[pile.place] &= pile.mask ^ 1
            part = _part_holding(changed)
            changed[part] &= self._differing(Thumbnail(-now.at_ns - 1, mapped, now.scale, now.noise), part)
            if not at_once and self._last.picture is not now.picture and cv2.countNonZero(changed):
                part, moving = _part_holding(changed), np.zeros_like(changed)
                moving[part] = _spread(self._differing(self._last, part), CLEAR_OF_MOTION * length * now.scale) & 1
                if cv2.countNonZero(waiting := cv2.bitwise_and(changed, moving)):
                    cv2.copyTo(mapped, waiting, self._mapped)
                    changed, self._swept = changed ^ waiting, None
        things = _spread(changed, ONE_THING * length * now.scale)
        for outline in cv2.findContours(things, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
            left, top, width, height = cv2.boundingRect(outline)
            part = np.s_[top : top + height, left : left + width]
            place = self._box(cv2.boundingRect(changed[part]), part)
            if place is not None and cv2.countNonZero(changed[part]) >= SLIGHTEST * (length * now.scale) ** 2:
                self.stirred[part] |= changed[part]
                yield place

    def end(self) -> None:
        """Only what was stirred has been dealt with. The finder sees more, but a card there is not read."""
        assert self._mapped is not None
        cv2.copyTo(self._now.picture, self.stirred, self._mapped)

    def _differing(self, before: Thumbnail, part: tuple[slice, slice]) -> Array:
        """255 where it does, but for specks."""
        now = self._now
        alike = now.alike(before, before.picture[part], now.picture[part], now.brightest)
        return cv2.bitwise_not(cv2.dilate(alike, _SPECK))

    def _box(self, rectangle: Sequence[int], within: tuple[slice, slice]) -> Quad | None:
        (left, top, width, height), (rows, columns) = rectangle, within
        place = box(columns.start + left + width / 2, rows.start + top + height / 2, width, height) / self._now.scale
        return place if width else None


def _part_holding(mask: Array) -> tuple[slice, slice]:
    left, top, width, height = cv2.boundingRect(mask)
    return np.s_[top : top + max(1, height), left : left + max(1, width)]


def _spread(mask: Array, reach: float) -> Array:
    return cv2.dilate(mask, np.ones((2 * round(reach) + 1,) * 2, np.uint8))
