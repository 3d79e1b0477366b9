"""How a spot looked when it was last understood, and what has changed there since. Pixels only: no networks."""

import math
from collections.abc import Sequence
from functools import cached_property

import cv2
import numpy as np

from models.geometry import Array, Quad
from vision.lighting import LENIENT, detail
from vision.thumbnails import Patch, Thumbnail

# Shares of a patch that differ.
DISTURBED = 0.03
STILL = 0.04
BARE = 0.06
MOSTLY_SHOWING = 0.25
NO_SHADOW = 0.45  # The edge of a hard shadow crosses less of a card than this.

ARM = 0.15  # Of a card's length squared.
DEEP_SHADOW = 2  # The factor by which it darkens a place.


class Baseline:
    def __init__(
        self, thumbnail: Thumbnail, centre: Array, length: float, top: Quad | None, bare: Thumbnail | None
    ) -> None:
        """`top` is where the top card lay, and `bare` the last thumbnail in which there was none."""
        self.thumbnail, self.bare, self._length = thumbnail, bare, length
        self._x, self._y = centre.tolist()
        self.core, self.around = self.square(0.75), self.square(1.6)
        self.face = self.core if top is None else Patch.under(top, thumbnail)
        self._compared = thumbnail.picture, 0.0

    @cached_property
    def brightest(self) -> float:
        return self.face.brightest(self.thumbnail)

    def square(self, lengths: float) -> Patch:
        return Patch.square(self._x, self._y, lengths * self._length, self.thumbnail)

    def top_is_as_it_was(self, now: Thumbnail) -> bool:
        return self._top_change(now) < DISTURBED

    def top_is_covered(self, now: Thumbnail) -> bool:
        """By something more than a shadow, however sharp, or a blur."""
        change = self._top_change(now)
        return change > NO_SHADOW or (
            change >= DISTURBED and self.face.change(self.thumbnail, now, LENIENT) >= DISTURBED
        )

    def _top_change(self, now: Thumbnail) -> float:
        """Several callers ask of each picture."""
        if self._compared[0] is not now.picture:
            self._compared = now.picture, self.face.change(self.thumbnail, now)
        return self._compared[1]

    def all_is_as_it_was(self, now: Thumbnail) -> bool:
        return self.top_is_as_it_was(now) and self.around.change(self.thumbnail, now) < DISTURBED / 3

    def is_bare(self, now: Thumbnail) -> bool:
        patches = {id(patch): patch for patch in (self.core, self.face)}.values()
        return self.bare is not None and all(patch.change(self.bare, now) < BARE for patch in patches)

    def all_is_bare(self, now: Thumbnail) -> bool:
        if self.bare is None:
            return False
        # The quick test first: a card is far brighter or darker somewhere than the table was.
        then, here = self.bare.picture[self.core.place], now.picture[self.core.place]
        return (
            cv2.norm(then, here, cv2.NORM_INF) < 0.4 * here.max() and self.around.change(self.bare, now) < DISTURBED / 3
        )

    def blends_in(self, now: Thumbnail) -> bool:
        """Whether the spot has the colour and the grain of the table round it. For when it has not been seen bare."""
        inside, wider = self.square(1.1), self.square(3)
        here, there = (np.median(patch.colours(now), 0) for patch in (inside, wider))
        edges_here, edges_there = (detail(now.picture[patch.place]).max(2) for patch in (inside, wider))
        no_outline = np.percentile(edges_here, 95) < 1.5 * np.percentile(edges_there, 75) + now.noise
        return bool(no_outline and np.abs(here - there).max() < 0.15 * there.max() + 4)

    def pile_has_changed(self, corners: Quad, now: Thumbnail) -> bool:
        middle = corners.mean(0)
        return Patch.under(middle + (corners - middle) * 1.2, now).change(self.thumbnail, now) > DISTURBED / 2

    def is_shaded(self, now: Thumbnail) -> bool:
        """Whether some part of the top card is in deep shadow in one picture, and not in the other."""
        then, here = (
            cv2.resize(its.picture[self.face.place], (4, 4), interpolation=cv2.INTER_AREA)[..., 1] + 2.0
            for its in (self.thumbnail, now)
        )
        return bool(np.abs(np.log(here / then)).max() > math.log(DEEP_SHADOW))

    def has_arm_near(self, now: Thumbnail) -> bool:
        """Whether much has changed further out than a card on this pile reaches."""
        near, wide = 1.6**2, 2.6**2
        further = self.square(2.6).change(self.thumbnail, now) * wide - self.around.change(self.thumbnail, now) * near
        return further > ARM

    def newcomer(self, now: Thumbnail) -> Array | None:
        """The middle of whatever has come, if it is big enough to be a card."""
        changed = self.square(2.6).changes(self.thumbnail, now)
        return changed.mean(0) / now.scale if len(changed) > 0.15 * (self._length * now.scale) ** 2 else None

    def showing_since(self, visit: Sequence[Thumbnail]) -> int:
        """When this view first showed. The last thumbnail of the visit is the baseline's own."""
        since_ns = self.thumbnail.at_ns
        for earlier in reversed(visit[:-1]):
            if self.face.change(earlier, self.thumbnail) > MOSTLY_SHOWING:
                break
            since_ns = earlier.at_ns
        return since_ns
