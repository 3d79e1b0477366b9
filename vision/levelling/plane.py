"""The table's plane in a picture, and close-ups of it as it would look from straight above."""

import math
from dataclasses import dataclass, field
from functools import cached_property

import cv2
import numpy as np

from models.geometry import Array, Picture, Quad, box, cut_out, length_of, moved, outline

NEAREST_THE_HORIZON = 0.3  # Against the anchor's size. Anything further off is treated as if it lay only that far.


def facing_down(tilts: Array, focals: Array) -> Array:
    """For each camera, the matrix from a place in its picture, counted from the middle, to the table.

    A tilt points towards the picture's near side, and is as long as the camera's angle from the vertical, in radians.
    """
    angles = np.hypot(tilts[..., 0], tilts[..., 1])
    (a, b), c = np.moveaxis(tilts, -1, 0) * np.sinc(angles / math.pi), np.cos(angles)
    rows = [
        (1 - a * a / (1 + c), -a * b / (1 + c), -a * focals),
        (-a * b / (1 + c), 1 - b * b / (1 + c), -b * focals),
        (a, b, c * focals),
    ]
    return np.moveaxis(np.array(rows), (0, 1), (-2, -1))


@dataclass(frozen=True, eq=False)
class Plane:
    """Levelled places are in pixels too: round the anchor, the picture is only stretched away from the camera."""

    matrix: Array = field(default_factory=lambda: np.eye(3))  # From the picture to the levelled table.
    degrees: float = 0  # From the vertical, of the line of sight to the anchor.

    @staticmethod
    def of(tilt: Array, focal: float, middle: Array, anchor: Array) -> "Plane":
        """`middle` is the picture's, and `focal` the lens's length in pixels."""
        to_table = facing_down(np.asarray(tilt), np.asarray(focal)) @ _shift(-middle)
        *place, depth = to_table @ (*anchor, 1)
        slopes = (to_table[:2, :2] - np.outer(place, to_table[2, :2]) / depth) / depth
        left, stretches, right = np.linalg.svd(slopes)
        unturned = np.eye(3)
        unturned[:2, :2] = (left @ right).T / stretches[1]
        matrix = _shift(anchor) @ unturned @ _shift(-np.divide(place, depth)) @ to_table / depth
        return Plane(matrix, math.degrees(math.atan2(math.hypot(*place), depth)))

    @cached_property
    def _inverse(self) -> Array:
        return np.linalg.inv(self.matrix)

    def level(self, points: Array) -> Array:
        if not self.degrees:
            return points
        placed = points @ self.matrix[:, :2].T + self.matrix[:, 2]
        levelled: Array = placed[..., :2] / np.maximum(placed[..., 2:], NEAREST_THE_HORIZON)
        return levelled.astype(np.float32)

    def as_seen(self, levelled: Array) -> Array:
        return moved(levelled, self._inverse) if self.degrees else levelled

    def distance(self, one: Array, other: Array) -> float:
        return math.dist(self.level(one), self.level(other))

    def length_of(self, card: Quad) -> float:
        return length_of(self.level(card))

    def square(self, centre: Array, side: float) -> Quad:
        """A square of the table, as the picture shows it."""
        x, y = self.level(centre).tolist()
        return self.as_seen(box(x, y, side, side))

    def close_up(self, picture: Picture, levelled: Array, margin: float, to_picture: Array | None = None) -> "CloseUp":
        """Of these levelled places, and so far round them. `to_picture` is for a picture that has moved or shrunk."""
        to_picture = np.eye(3) if to_picture is None else np.vstack([to_picture, (0, 0, 1)])
        if not self.degrees:
            return CloseUp(picture, to_picture)
        zoom = math.sqrt(abs(np.linalg.det(to_picture)))
        start, end = levelled.reshape(-1, 2).min(0) - margin, levelled.reshape(-1, 2).max(0) + margin
        width, height = (math.ceil(side) for side in (end - start) * zoom)
        matrix = np.diag([zoom, zoom, 1]) @ _shift(-start) @ self.matrix
        edges = box(width / 2, height / 2, width, height)
        seen = moved(edges, to_picture @ np.linalg.inv(matrix))
        return CloseUp(cut_out(picture, seen, edges, (width, height), sharp_to=math.inf), matrix)

    def part(self, picture: Picture, place: Quad, margin: float) -> "CloseUp":
        """Only this place in the picture and so far round it, as far as the picture goes."""
        edges, levelled = self.level(outline(picture)), self.level(place)
        corners = np.array([levelled.min(0) - margin, levelled.max(0) + margin]).clip(edges.min(0), edges.max(0))
        if self.degrees:
            return self.close_up(picture, corners, 1)
        (left, top), (right, bottom) = corners.astype(int)
        return CloseUp(picture[top:bottom, left:right], _shift(np.array([-left, -top])))


@dataclass(frozen=True, eq=False)
class CloseUp:
    picture: Picture
    matrix: Array  # From the plane's own picture to this one.

    def inside(self, points: Array) -> Array:
        return moved(points.reshape(-1, 2), self.matrix).reshape(points.shape)

    def outside(self, points: Array) -> Array:
        return moved(points.reshape(-1, 2), self._inverse).reshape(points.shape)

    @cached_property
    def _inverse(self) -> Array:
        return cv2.invert(self.matrix)[1]


LEVEL = Plane()


def _shift(by: Array) -> Array:
    return np.array([(1, 0, by[0]), (0, 1, by[1]), (0, 0, 1)], float)
