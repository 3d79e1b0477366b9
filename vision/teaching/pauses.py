"""Choosing the frames in which a dealer has just let go of a card. It is cheap enough to run on every frame.

Hands may stay in view and keep moving. A change that is joined to something moving is taken for part of a hand.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from models.geometry import Array, Picture, Quad, outline, polygon_mask
from vision.watching.thumbnails import Thumbnail

WIDTH = 320  # Lengths and areas below are at this width.
FRAME_GAP_NS = 45_000_000
STILL_NS = 100_000_000
ARM_STILL_NS = 400_000_000  # For a change that reaches the frame's edge, and so may be a resting arm.
UNCOVERED_NS = 250_000_000
FEWEST_PIXELS, SMALLEST_CARD, SOLID = 12, 200, 0.7
MOST_MOVING = 3  # Pixels, in one change. So few are noise.
# A card on bare table is a solid patch, and a small gap shows that the hand has left it. A card on a pile may show
# only as scattered marks, so the hand must be further off.
_SMALL_GAP, _WIDE_GAP, _SPECK = (np.ones((side, side), np.uint8) for side in (3, 17, 2))


@dataclass(frozen=True, eq=False)
class Pause:
    """A frame in which part of the table has changed, and come to rest."""

    at_ns: int
    frame: Picture
    place: Quad  # Round that part.
    changed: Array  # A mask of it, at the thumbnails' size.
    busy: Array  # A mask of what has not come to rest.
    hand_near: bool = False  # A hand may be part of it.
    solid: bool = False  # It is one patch, such as a card makes on bare table.
    added: bool = False  # Something was put there, and not taken away.
    visit: bool = False  # A hand has been to the watched card and gone. Nothing need have changed.

    @staticmethod
    def whole(at_ns: int, frame: Picture) -> "Pause":
        """As if all that is in view had just been laid."""
        everywhere = np.ones(_thumbnail(at_ns, frame).picture.shape[:2], bool)
        return Pause(at_ns, frame, outline(frame), everywhere, ~everywhere)

    def is_about(self, card: Quad, share: float = 0.02) -> bool:
        """Whether this share of a card is part of what changed, and it is clear of all that still moves."""
        inside = polygon_mask(card * WIDTH / self.frame.shape[1], (WIDTH, len(self.changed)))
        return bool(inside.any() and self.changed[inside].mean() > share and self.busy[inside].mean() < 0.01)


class Pauses:
    def __init__(self, at_ns: int, frame: Picture) -> None:
        """Whatever is in this frame is no change."""
        first, self._seen_ns = _thumbnail(at_ns, frame), at_ns
        # Each is patched together from many frames, and needs a time of its own. Resting arms are kept apart from the
        # table, so that the place where one lay is no change once it has gone.
        self._bare, self._table, self._with_arms, self._unmoved = (
            Thumbnail(-n, first.picture.copy(), first.scale) for n in range(1, 5)
        )
        self._moved_ns = np.full(first.picture.shape[:2], at_ns, np.int64)
        self._never_still = np.ones(first.picture.shape[:2], bool)  # An arm may be there in the first frame.
        self._watched: Quad | None = None
        self._watched_mask, self._looked_ns = ~self._never_still, at_ns

    def watch(self, card: Quad) -> None:
        """One white card on another may change too few pixels to notice, so any hand's visit to this one counts."""
        height, width = self._bare.picture.shape[:2]
        self._watched, self._watched_mask = card, polygon_mask(card * self._bare.scale, (width, height))

    def see(self, at_ns: int, frame: Picture) -> Pause | None:
        if at_ns - self._seen_ns < FRAME_GAP_NS:
            return None
        now, self._seen_ns = _thumbnail(at_ns, frame), at_ns
        moved = _differs(self._unmoved, now)
        self._moved_ns[moved] = at_ns
        _copy(now, cv2.dilate(moved.view(np.uint8), _SMALL_GAP), self._unmoved)
        if self._never_still.any():
            uncovered = self._never_still & (at_ns - self._moved_ns >= UNCOVERED_NS)
            _copy(now, uncovered, self._bare, self._table, self._with_arms)
            self._never_still &= ~uncovered
        changed = _differs(self._table, now)
        if np.count_nonzero(changed) >= FEWEST_PIXELS:
            changed &= _differs(self._with_arms, now)
        if np.count_nonzero(changed) < FEWEST_PIXELS:
            return self._visit(at_ns, frame, changed)
        solid = self._rested(changed, at_ns, _SMALL_GAP, solid_only=True)
        rested = solid | self._rested(changed, at_ns, _WIDE_GAP, solid_only=False)
        if not rested.any():
            return self._visit(at_ns, frame, changed)
        hand_near = _reaches_edge(rested)
        _copy(now, rested, self._with_arms, *[self._table] * (not hand_near))
        left, top, wide, tall = cv2.boundingRect((changed & rested).view(np.uint8))
        place = (outline(now.picture[:tall, :wide]) + np.array([left, top])) / now.scale
        busy = cv2.erode((changed & ~rested).view(np.uint8), _SMALL_GAP) > 0
        added = _differs(self._bare, now)[changed & rested].mean() > 0.7
        return Pause(at_ns, frame, place, changed & rested, busy, hand_near, bool(solid.any()), bool(added))

    def _visit(self, at_ns: int, frame: Picture, changed: Array) -> Pause | None:
        moved_ns = self._moved_ns[self._watched_mask]
        if self._watched is None or np.count_nonzero(moved_ns > self._looked_ns) < FEWEST_PIXELS:
            return None
        busy = cv2.erode(changed.view(np.uint8), _SMALL_GAP) > 0
        if np.count_nonzero(at_ns - moved_ns < STILL_NS) > MOST_MOVING or busy[self._watched_mask].any():
            return None
        self._looked_ns = at_ns
        return Pause(at_ns, frame, self._watched, self._watched_mask, busy, visit=True)

    def note_bare(self, pause: Pause) -> None:
        """The change was that something there from the start was taken away."""
        _copy(_thumbnail(pause.at_ns, pause.frame), cv2.dilate(pause.changed.view(np.uint8), _SMALL_GAP), self._bare)

    def _rested(self, changed: Array, at_ns: int, gap: Array, solid_only: bool) -> Array:
        """A mask of the changes that are still, with those that lie within `gap` of each other taken as one."""
        count, labels = cv2.connectedComponents(cv2.dilate(changed.view(np.uint8), gap))
        edge = np.concatenate([labels[0], labels[-1], labels[:, 0], labels[:, -1]])
        needed_ns = np.where(np.isin(np.arange(count), edge), ARM_STILL_NS, STILL_NS)
        own: Array = labels[changed]
        moving = np.bincount(own, at_ns - self._moved_ns[changed] < needed_ns[own], count)
        large = np.bincount(own, minlength=count) >= (SMALLEST_CARD if solid_only else FEWEST_PIXELS)
        rested = np.zeros_like(changed)
        for label in np.flatnonzero(large & (moving <= MOST_MOVING)):
            part = labels == label
            if not solid_only or (_is_solid(part) and self._was_bare(part)):
                rested |= part
        return rested

    def _was_bare(self, part: Array) -> bool:
        return bool((self._table.picture[part] == self._bare.picture[part]).all(1).mean() > 0.5)


def _thumbnail(at_ns: int, frame: Picture) -> Thumbnail:
    return Thumbnail.at(at_ns, frame, WIDTH / frame.shape[1])


def _copy(source: Thumbnail, mask: Array, *targets: Thumbnail) -> None:
    for target in targets:
        cv2.copyTo(source.picture, mask.view(np.uint8), target.picture)


def _differs(then: Thumbnail, now: Thumbnail) -> Array:
    differs: Array = cv2.dilate(now.alike(then, then.picture, now.picture), _SPECK) == 0
    return differs


def _is_solid(part: Array) -> bool:
    _, (wide, tall), _ = cv2.minAreaRect(cv2.findNonZero(part.view(np.uint8)))
    return bool(part.sum() > SOLID * wide * tall and max(wide, tall) < 2.2 * min(wide, tall))


def _reaches_edge(mask: Array) -> bool:
    return bool(mask[:2].any() or mask[-2:].any() or mask[:, :2].any() or mask[:, -2:].any())
