"""Whose arm took a pile. Where each player's arm enters the picture is learnt from their flips."""

import math
from collections import Counter, defaultdict, deque
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from models.geometry import Array
from vision.watching.views import View

RAYS, STEPS = 72, 24
FILLED, RIVAL = 0.7, 0.2  # An arm covers this much of a ray, and this much more than of any ray well away from it.
WELL_AWAY = 7  # Rays.
TO_THE_SHOULDER = 2.5  # Card lengths beyond the picture. Where an arm crosses its edge depends on the pile.
LESSONS = 5  # Flips on each spot.
NEAR, MARGIN = math.radians(35), math.radians(12)

_ANGLES = np.arange(RAYS) * math.tau / RAYS
_WAYS = np.stack([np.cos(_ANGLES), np.sin(_ANGLES)], 1)


@dataclass(frozen=True)
class Visit:
    """An arm over a spot."""

    centre: Array
    card_length: float
    before: View
    during: tuple[View, ...]

    @staticmethod
    def to(centre: Array, card_length: float, recent: Sequence[View], covered_ns: int) -> "Visit":
        visit = [view for view in recent if view.at_ns >= covered_ns]
        before = min(recent, key=lambda view: abs(view.at_ns - covered_ns + 400_000_000))
        return Visit(centre, card_length, before.shrunk, tuple(visit[len(visit) * n // 5].shrunk for n in (2, 1, 3)))


class Arms:
    def __init__(self) -> None:
        self._entries: defaultdict[int, list[float]] = defaultdict(list)  # By spot.
        self._tries: Counter[int] = Counter()
        self._flips: deque[tuple[int, Visit]] = deque()  # Not yet learnt from.

    def note_flip(self, spot: int, visit: Visit) -> None:
        """It is learnt from later, since a verdict may be waiting on this frame."""
        if len(self._entries[spot]) < LESSONS and self._tries[spot] < 2 * LESSONS:
            self._tries[spot] += 1
            self._flips.append((spot, visit))

    def learn_from_a_flip(self) -> None:
        if self._flips:
            spot, visit = self._flips.popleft()
            self._entries[spot] += _entries(visit)[:1]

    def towards(self, visit: Visit) -> tuple[int, ...]:
        """The spots whose owner's arm this may have been. Empty if that cannot be told."""
        while self._flips:
            self.learn_from_a_flip()
        usual = {spot: _typical(entries) for spot, entries in self._entries.items() if entries}
        spots: set[int] = set()
        for entry in _entries(visit) if len(usual) == len(self._entries) > 1 else ():
            gaps = {spot: _apart(entry, its) for spot, its in usual.items()}
            if (least := min(gaps.values())) > NEAR:
                return ()
            spots.update(spot for spot, gap in gaps.items() if gap < least + MARGIN)
        return tuple(sorted(spots))


def _entries(visit: Visit) -> list[float]:
    """Where the arm came from, in a few thumbnails, as bearings from the picture's middle."""
    before, plane = visit.before.thumbnail, visit.before.slant.plane
    size, start = (np.array(before.picture.shape[1::-1]) - 1.0) / before.scale, plane.level(visit.centre)
    # A slanted camera sees less of the table on its own side, and on the far side more than an arm's length.
    edges = visit.centre + (ways := plane.as_seen(start + _WAYS) - visit.centre) * _reach(visit.centre, ways, size)
    reach = np.minimum(
        _reach(start.clip(0, size), _WAYS, size)[:, 0], np.linalg.norm(plane.level(edges) - start, axis=1)
    )
    steps = np.linspace(np.minimum(0.6 * visit.card_length, 0.8 * reach), reach, STEPS, axis=1)
    on_table = start + steps[..., None] * _WAYS[:, None]
    rays = (plane.as_seen(on_table.reshape(-1, 2)) * before.scale).reshape(on_table.shape).astype(np.float32)
    table, entries = cv2.remap(before.picture, rays, np.empty(0), cv2.INTER_NEAREST), []
    for thumbnail in (view.thumbnail for view in visit.during):
        then = cv2.transform(table, thumbnail.cast_since(before))
        change = cv2.absdiff(cv2.remap(thumbnail.picture, rays, np.empty(0), cv2.INTER_NEAREST), then)
        filled = (cv2.addWeighted(change, 1, then, -0.14, 0).max(2) > thumbnail.noise).mean(1)
        best = int((filled + np.roll(filled, 1) + np.roll(filled, -1)).argmax())
        if filled[best] >= max(FILLED, np.roll(filled, -best)[WELL_AWAY : 1 - WELL_AWAY].max() + RIVAL):
            x, y = on_table[best, -1] + _WAYS[best] * TO_THE_SHOULDER * visit.card_length - size / 2
            entries.append(math.atan2(y, x))
    return entries


def _reach(start: Array, ways: Array, size: Array) -> Array:
    """How many times each of these steps leads to the picture's edge."""
    times: Array = np.min(np.where(ways > 0, size - start, start) / (np.abs(ways) + 1e-9), axis=1, keepdims=True)
    return times


def _typical(bearings: Sequence[float]) -> float:
    return min(bearings, key=lambda one: sum(_apart(one, other) for other in bearings))


def _apart(one: float, other: float) -> float:
    return abs(math.remainder(one - other, math.tau))
