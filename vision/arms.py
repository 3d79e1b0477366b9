"""Whose arm took a pile. Where each player's arm enters the picture is learnt from their flips."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence

import cv2
import numpy as np

from models.geometry import Array
from vision.thumbnails import Thumbnail

RAYS, STEPS = 72, 24
FILLED, RIVAL = 0.7, 0.2  # An arm covers this much of a ray, and this much more than of any ray well away from it.
WELL_AWAY = 7  # Rays.
LESSONS = 5  # Flips on each spot.
NEAR, MARGIN = math.radians(35), math.radians(12)

_ANGLES = np.arange(RAYS) * math.tau / RAYS
_WAYS = np.stack([np.cos(_ANGLES), np.sin(_ANGLES)], 1) + 1e-9


class Arms:
    def __init__(self) -> None:
        self._entries: defaultdict[int, list[float]] = defaultdict(list)  # By spot.
        self._tries: Counter[int] = Counter()

    def learn(self, spot: int, centre: Array, length: float, recent: Sequence[Thumbnail], covered_ns: int) -> None:
        if len(self._entries[spot]) < LESSONS and self._tries[spot] < 2 * LESSONS:
            self._tries[spot] += 1
            self._entries[spot] += _entries(centre, length, recent, covered_ns)[:1]

    def towards(self, centre: Array, length: float, recent: Sequence[Thumbnail], covered_ns: int) -> tuple[int, ...]:
        """The spots whose owner's arm this may have been. Empty if that cannot be told."""
        usual = {spot: _typical(entries) for spot, entries in self._entries.items() if entries}
        spots: set[int] = set()
        for entry in _entries(centre, length, recent, covered_ns) if len(usual) == len(self._entries) > 1 else ():
            gaps = {spot: _apart(entry, its) for spot, its in usual.items()}
            if (least := min(gaps.values())) > NEAR:
                return ()
            spots.update(spot for spot, gap in gaps.items() if gap < least + MARGIN)
        return tuple(sorted(spots))


def _entries(centre: Array, length: float, recent: Sequence[Thumbnail], covered_ns: int) -> list[float]:
    """Where an arm over this spot entered the picture, in a few thumbnails, as bearings from the picture's middle."""
    visit = [thumbnail for thumbnail in recent if thumbnail.at_ns >= covered_ns]
    before = min(recent, key=lambda thumbnail: abs(thumbnail.at_ns - covered_ns + 400_000_000))
    size, start = np.array(before.picture.shape[1::-1]) - 1.0, centre * before.scale
    reach = np.min(np.where(_WAYS > 0, size - start, -start) / _WAYS, axis=1)
    nearest = np.minimum(0.6 * length * before.scale, 0.8 * reach)
    steps = np.linspace(nearest, reach, STEPS, axis=1)
    rays = (start + steps[..., None] * _WAYS[:, None]).astype(np.float32)
    table, entries = cv2.remap(before.picture, rays, np.empty(0), cv2.INTER_NEAREST), []
    for thumbnail in (visit[len(visit) * n // 5] for n in (2, 1, 3)):
        then = cv2.transform(table, thumbnail.cast_since(before))
        change = cv2.absdiff(cv2.remap(thumbnail.picture, rays, np.empty(0), cv2.INTER_NEAREST), then)
        filled = (cv2.addWeighted(change, 1, then, -0.14, 0).max(2) > thumbnail.noise).mean(1)
        best = int((filled + np.roll(filled, 1) + np.roll(filled, -1)).argmax())
        if filled[best] >= max(FILLED, np.roll(filled, -best)[WELL_AWAY : 1 - WELL_AWAY].max() + RIVAL):
            x, y = rays[best, -1] - size / 2
            entries.append(math.atan2(y, x))
    return entries


def _typical(bearings: Sequence[float]) -> float:
    return min(bearings, key=lambda one: sum(_apart(one, other) for other in bearings))


def _apart(one: float, other: float) -> float:
    return abs(math.remainder(one - other, math.tau))
