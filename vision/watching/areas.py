"""Upright rectangles of the levelled table, for choosing what the finder is shown."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from models.geometry import Array, Quad


class Area(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @staticmethod
    def round(points: Array) -> "Area":
        xs, ys = points.T.tolist()
        return Area(min(xs), min(ys), max(xs), max(ys))

    @property
    def width(self) -> float:
        return max(0, self.right - self.left)

    @property
    def height(self) -> float:
        return max(0, self.bottom - self.top)

    @property
    def size(self) -> float:
        return self.width * self.height

    @property
    def quad(self) -> Quad:
        left, top, right, bottom = self
        return np.array((left, top, right, top, right, bottom, left, bottom), np.float32).reshape(4, 2)

    def grown(self, across: float, down: float | None = None) -> "Area":
        down = across if down is None else down
        return Area(self.left - across, self.top - down, self.right + across, self.bottom + down)

    def within(self, other: "Area") -> "Area":
        return Area(*map(max, self[:2], other[:2]), *map(min, self[2:], other[2:]))

    def joined(self, other: "Area") -> "Area":
        return Area(*map(min, self[:2], other[:2]), *map(max, self[2:], other[2:]))


def merged(areas: Iterable[Area], margin: float) -> list[Area]:
    """Any two are joined if that leaves less to look at, each having this margin."""
    kept: list[Area] = []
    waiting = [area for area in areas if area.size]
    while waiting:
        area = waiting.pop()
        for other in kept:
            if area.joined(other).grown(margin).size <= area.grown(margin).size + other.grown(margin).size:
                kept.remove(other)
                waiting.append(area.joined(other))
                break
        else:
            kept.append(area)
    return kept
