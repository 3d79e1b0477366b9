"""Following a card that has been named into other thumbnails, where it may be held, tilted, blurred or sliding."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from models.geometry import Array, Picture, Quad, box, corner_gap, length_of, mapping, moved
from vision.lighting import IN_A_HAND, detail
from vision.thumbnails import Patch, Thumbnail

SIZE = (18, 26)  # The face is compared at this size, which leaves out the card's rim.
MARGIN = 5  # How far it is searched for, in those pixels.
READABLE, GLIMPSED = 0.62, 0.45  # Shares of the art that show.
UNMOVED, CLOSE = 0.88, 0.72
AT_THE_PILE = 0.5  # Card lengths from where it came to rest.
AS_IT_LIES = 0.12  # With less of it differing than this, the card need not be searched for.
STRIDE_NS = 140_000_000
LONGEST_GAP_NS = 70_000_000  # With frames further apart, the card may have come well before the one that shows it.

_CARD = box(SIZE[0] / 2, SIZE[1] / 2, SIZE[0] + 1.5, SIZE[1] + 1.5)
_X, _Y = (np.ravel(its).astype(np.float32) for its in np.meshgrid(*(np.arange(n) - (n - 1) / 2 for n in SIZE)))


@dataclass(frozen=True)
class Pose:
    corners: Quad
    showing: float  # The share of the card's art that is in view there.


class Follower:
    def __init__(self, corners: Quad, seen_in: Thumbnail) -> None:
        self._seen_in, self._face = seen_in, _view(seen_in, corners)
        grey = _grey(self._face)
        contrast = detail(grey).astype(np.float32)
        self._art = contrast + 0.15 * contrast.mean() + 1  # Blank paper says little about which card it is.
        self._levels = grey.astype(np.float32)
        down, across = (its.ravel() for its in np.gradient(self._levels))
        self._slopes = np.column_stack([across * _X, across * _Y, across, down * _X, down * _Y, down])

    def find(self, thumbnail: Thumbnail, near: Quad) -> Pose:
        here = self._pose(thumbnail, near)
        if here.showing >= UNMOVED:
            return here
        found = self._pose(
            thumbnail, self._align(thumbnail, near if here.showing >= CLOSE else self._search(thumbnail, near))
        )
        return found if found.showing > here.showing else here

    def is_only_the_old_pile(self, pose: Pose, thumbnail: Thumbnail, before: Thumbnail) -> bool:
        """Whether what lay there `before` is as good an account of the place. Cards of one deck look much alike."""
        same = thumbnail.alike(before, _view(before, pose.corners), _view(thumbnail, pose.corners))
        return self._share(same) > pose.showing - 0.03

    def _pose(self, thumbnail: Thumbnail, corners: Quad) -> Pose:
        same = thumbnail.alike(self._seen_in, self._face, _view(thumbnail, corners), IN_A_HAND)
        return Pose(corners, self._share(same))

    def _share(self, same: Picture) -> float:
        return float((self._art * same).sum() / self._art.sum() / 255)

    def _gain(self, grey: Picture) -> float:
        """From the paper, which is the brightest thing in both."""
        return float(np.clip(cv2.blur(self._levels, (3, 3)).max() / max(1, cv2.blur(grey, (3, 3)).max()), 0.5, 2))

    def _search(self, thumbnail: Thumbnail, near: Quad) -> Quad:
        """Differences are capped, so that a finger cannot push the answer away from itself."""
        grey = _grey(_view(thumbnail, near, MARGIN))
        grey = cv2.convertScaleAbs(grey, alpha=self._gain(grey))
        places = sliding_window_view(grey, SIZE[::-1]).reshape(-1, SIZE[0] * SIZE[1])
        face = cv2.repeat(self._levels.astype(np.uint8).reshape(1, -1), len(places), 1)
        capped = cv2.threshold(cv2.absdiff(places, face), self._levels.max() / 4, 0, cv2.THRESH_TRUNC)[1]
        down, across = divmod(int(cv2.reduce(capped, 1, cv2.REDUCE_SUM, dtype=cv2.CV_32S).argmin()), 2 * MARGIN + 1)
        return moved(np.add(_CARD, (across - MARGIN, down - MARGIN)), mapping(_CARD, near))

    def _align(self, thumbnail: Thumbnail, corners: Quad) -> Quad:
        """Lucas-Kanade, for the card's turn and tilt. Pixels that differ a lot count for little."""
        start, gain, centred = corners, 0.0, _CARD - _CARD.mean(0)
        for _ in range(3):
            grey = _grey(_view(thumbnail, corners))
            gain = gain or self._gain(grey)
            errors = (grey * np.float32(gain) - self._levels).ravel()
            weighted = self._slopes / (1 + np.square(errors / (self._levels.max() / 6 + 1)))[:, None]
            normal = weighted.T @ self._slopes
            step = np.linalg.solve(normal + np.diag(0.03 * normal.diagonal() + 1), errors @ weighted).reshape(2, 3)
            shifts = (centred @ step[:, :2].T + step[:, 2]).clip(-2, 2)
            corners = moved(_CARD - shifts, mapping(_CARD, corners))
            if np.abs(shifts).max() < 0.2:
                break
        return corners if corner_gap(corners, start) < 0.2 else start


@dataclass(frozen=True)
class Dating:
    since_ns: int
    perhaps_since_ns: int | None = None  # Part of the card showed from this earlier time, or frames are missing.


def first_readable(
    corners: Quad, patch: Patch, visit: Sequence[Thumbnail], before: Thumbnail, last_seen_ns: int
) -> Dating:
    """When the card that lies at `corners` in the last of these thumbnails could first be read.

    `patch` is its place. `before` shows the pile without it, as it still was at `last_seen_ns`.
    """
    first, last = len(visit) - 1, corners
    while first > 0 and patch.change(visit[first - 1], visit[-1]) < AS_IT_LIES:
        first -= 1
    follower = cache(lambda: Follower(last, visit[-1]))

    @cache
    def showing(index: int, after: int) -> Pose:
        """Looked for where it was in the thumbnail `after`."""
        pose = follower().find(visit[index], corners)
        if pose.showing >= GLIMPSED and follower().is_only_the_old_pile(pose, visit[index], before):
            return Pose(corners, 0)
        on_its_way = distance(pose.corners, last) > AT_THE_PILE * length_of(last)
        return Pose(pose.corners, min(pose.showing, GLIMPSED)) if on_its_way else pose

    # In strides, and right through the visit, since a hand may show a card and then cover it again.
    index = first
    while index > 0:
        from_ns = visit[index].at_ns - STRIDE_NS
        index = next(n for n in range(index) if n == index - 1 or visit[n].at_ns >= from_ns)
        if (pose := showing(index, first)).showing >= READABLE:
            first, corners = index, pose.corners
    glimpsed = first
    while glimpsed > 0 and (pose := showing(glimpsed - 1, glimpsed)).showing >= GLIMPSED:
        glimpsed, corners = glimpsed - 1, pose.corners
        if pose.showing >= READABLE:
            first = glimpsed
    absent_ns = visit[glimpsed - 1].at_ns if glimpsed else last_seen_ns
    perhaps_ns = visit[glimpsed].at_ns if visit[glimpsed].at_ns - absent_ns <= LONGEST_GAP_NS else absent_ns + 1
    return Dating(visit[first].at_ns, perhaps_ns if perhaps_ns < visit[first].at_ns else None)


def distance(one: Quad, other: Quad) -> float:
    return math.dist(one.mean(0), other.mean(0))


def _view(thumbnail: Thumbnail, corners: Quad, margin: int = 0) -> Picture:
    matrix: Array = mapping(corners * thumbnail.scale - 0.5, _CARD + margin - 0.5)
    size = SIZE[0] + 2 * margin, SIZE[1] + 2 * margin
    return cv2.warpPerspective(thumbnail.picture, matrix, size, borderMode=cv2.BORDER_REPLICATE)


def _grey(picture: Picture) -> Picture:
    return cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
