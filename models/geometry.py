"""Quads: a card's four corners, clockwise, starting so that the first side is a short one.

Coordinates are continuous: (0, 0) is the outer corner of the first pixel, so they scale with the picture.
"""

import math
from collections.abc import Sequence
from functools import cache
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

# Its own threads spend more in waiting than they save on pictures this small. Cores are given whole jobs instead.
cv2.setNumThreads(1)

Array = NDArray[Any]
Picture = NDArray[Any]  # Rows, columns, then blue, green, red.
Quad = NDArray[Any]  # Four rows of x, y.
Polygon = Sequence[Sequence[float]]  # Any number of x, y.
Size = tuple[int, int]  # Width, height.

_TURNS = np.array([np.roll(range(4), turn) for turn in range(4)])
_FROM_INDEX = np.array([[1, 0, 0.5], [0, 1, 0.5], [0, 0, 1]])
FLAT = 0.03  # Pixels. Perspective that moves nothing further than OpenCV's own rounding is left out, which is quicker.


def box(x: float, y: float, width: float, length: float, angle: float = 0) -> Quad:
    cos, sin = math.cos(angle), math.sin(angle)
    ax, ay, bx, by = cos * width / 2, sin * width / 2, -sin * length / 2, cos * length / 2
    corners = (x - ax - bx, y - ay - by, x + ax - bx, y + ay - by, x + ax + bx, y + ay + by, x - ax + bx, y - ay + by)
    return np.array(corners, np.float32).reshape(4, 2)


def size_of(picture: Picture) -> Size:
    return picture.shape[1], picture.shape[0]


def outline(picture: Picture) -> Quad:
    height, width = picture.shape[:2]
    return box(width / 2, height / 2, width, height)


def measure(quad: Quad) -> tuple[float, float, float]:
    """The width, length and angle of the box most like this quad."""
    (ax, ay), (bx, by), (cx, cy), (dx, dy) = quad.tolist()  # Plain floats are several times quicker at this size.
    across, along = (
        ((bx - ax + cx - dx) / 2, (by - ay + cy - dy) / 2),
        ((dx - ax + cx - bx) / 2, (dy - ay + cy - by) / 2),
    )
    angle = math.atan2(across[1] - along[0], across[0] + along[1])
    return math.hypot(*across), math.hypot(*along), angle


def taper(quad: Quad) -> float:
    """The larger ratio between opposite sides: 1 for a card seen from straight above."""
    corners = quad.tolist()
    sides = [math.dist(corners[n - 1], corners[n]) + 1e-6 for n in range(4)]
    return max(sides[n] / sides[n - 2] for n in range(4))


def length_of(quad: Quad) -> float:
    return measure(quad)[1]


def upright(quad: Quad) -> Quad:
    width, length, _ = measure(quad)
    return quad if width <= length else quad[[3, 0, 1, 2]]


def middle_of(quad: Quad) -> Array:
    """Its mean, in a third of the time."""
    middle: Array = np.add.reduce(quad) / 4
    return middle


def grown(quad: Quad, times: float) -> Quad:
    """About its own middle."""
    larger: Quad = quad + (quad - middle_of(quad)) * (times - 1)
    return larger


def area(quad: Quad) -> float:
    return cv2.contourArea(quad.astype(np.float32))


def overlap(one: Quad, other: Quad) -> float:
    """The share of the smaller quad that lies inside the larger.

    OpenCV's `intersectConvexConvex` can find none when a corner of one lies on an edge of the other.
    """
    ours, theirs = one.tolist(), other.tolist()
    if _far_apart(ours, theirs):
        return 0.0
    their_area = _signed_area(theirs)
    shared, theirs = ours, theirs if their_area > 0 else theirs[::-1]
    for n in range(4):
        if not (shared := _on_the_right(shared, theirs[n - 1], theirs[n])):
            return 0.0
    return abs(_signed_area(shared)) / max(min(abs(_signed_area(ours)), abs(their_area)), 1e-6)


def _far_apart(one: Polygon, other: Polygon) -> bool:
    (ax, ay), (bx, by), (cx, cy), (dx, dy) = one
    (ex, ey), (fx, fy), (gx, gy), (hx, hy) = other
    return (
        max(ax, bx, cx, dx) < min(ex, fx, gx, hx)
        or max(ex, fx, gx, hx) < min(ax, bx, cx, dx)
        or max(ay, by, cy, dy) < min(ey, fy, gy, hy)
        or max(ey, fy, gy, hy) < min(ay, by, cy, dy)
    )


def _on_the_right(polygon: Polygon, start: Sequence[float], end: Sequence[float]) -> Polygon:
    """What is left of it when it is cut along this line."""
    (x0, y0), (x1, y1), (last_x, last_y) = start, end, polygon[-1]
    across, down, kept = x1 - x0, y1 - y0, []
    last_side = across * (last_y - y0) - down * (last_x - x0)
    for x, y in polygon:
        side = across * (y - y0) - down * (x - x0)
        if (side > 0) != (last_side > 0):
            along = last_side / (last_side - side)
            kept.append((last_x + along * (x - last_x), last_y + along * (y - last_y)))
        if side > 0:
            kept.append((x, y))
        last_x, last_y, last_side = x, y, side
    return kept


def _signed_area(polygon: Polygon) -> float:
    """Positive if its corners go clockwise."""
    (last_x, last_y), twice = polygon[-1], 0.0
    for x, y in polygon:
        twice += last_x * y - x * last_y
        last_x, last_y = x, y
    return twice / 2


def corner_gap(one: Quad, other: Quad) -> float:
    """How far apart two quads' corners lie, as a share of the second's length, whichever way round each is."""
    (a, b, c, d), (e, f, g, h), gap = one.tolist(), other.tolist(), math.dist
    least = min(
        gap(a, e) + gap(b, f) + gap(c, g) + gap(d, h),
        gap(b, e) + gap(c, f) + gap(d, g) + gap(a, h),
        gap(c, e) + gap(d, f) + gap(a, g) + gap(b, h),
        gap(d, e) + gap(a, f) + gap(b, g) + gap(c, h),
    )
    return least / 2 / math.hypot(h[0] - e[0] + g[0] - f[0], h[1] - e[1] + g[1] - f[1])


def turn_between(one: Quad, other: Quad) -> float:
    """The angle between their long sides in radians, whichever corner each starts from."""
    return abs(math.remainder(measure(upright(one))[2] - measure(upright(other))[2], math.pi))


def turned_like(quad: Quad, other: Quad) -> Quad:
    """The same corners, starting from the one that lies as the other's first does."""
    turns = quad[_TURNS]
    turned: Quad = turns[np.abs(turns - (other + middle_of(quad - other))).sum((1, 2)).argmin()]
    return turned


def polygon_mask(quad: Quad, size: Size) -> Array:
    mask = np.zeros((size[1], size[0]), np.uint8)
    cv2.fillConvexPoly(mask, np.round((quad - 0.5) * 16).astype(np.int32), (1,), cv2.LINE_8, 4)
    return mask.view(bool)


def mapping(source: Quad, target: Quad) -> Array:
    return cv2.getPerspectiveTransform(source.astype(np.float32, copy=False), target.astype(np.float32, copy=False))


def moved(points: Array, matrix: Array) -> Array:
    return cv2.perspectiveTransform(points.astype(np.float32)[None], matrix).reshape(-1, 2)


def shrink(picture: Picture, size: Size) -> Picture:
    """Resize without aliasing. Exact halvings are several times quicker than OpenCV's general area filter."""
    while picture.shape[1] >= 2 * size[0] and picture.shape[0] >= 2 * size[1]:
        picture = cv2.resize(picture, (picture.shape[1] // 2, picture.shape[0] // 2), interpolation=cv2.INTER_LINEAR)
        if size_of(picture) == size:
            return picture
    return cv2.resize(picture, size, interpolation=cv2.INTER_LINEAR)


def window(picture: Picture, left: int, top: int, side: int) -> Picture:
    """A square of the picture, with its edge repeated where the square goes past it."""
    height, width = picture.shape[:2]
    left, top = min(max(left, 1 - side), width - 1), min(max(top, 1 - side), height - 1)
    inside = picture[max(top, 0) : top + side, max(left, 0) : left + side]
    margins = max(-top, 0), max(top + side - height, 0), max(-left, 0), max(left + side - width, 0)
    return cv2.copyMakeBorder(inside, *margins, cv2.BORDER_REPLICATE) if any(margins) else inside


def cut_out(picture: Picture, quad: Quad, target: Quad, size: Size, sharp_to: float = 1.35) -> Picture:
    """A picture of this size in which `quad` lies on `target`.

    It is smoothed first if it shrinks more than `sharp_to` times, or thin stripes would turn into moire.
    """
    ratio = length_of(quad) / length_of(target)
    inverse = mapping(target, quad)  # From the new picture to the old.
    left, top, scale = 0, 0, 1.0
    if ratio > sharp_to:
        halvings = max(0, math.ceil(math.log2(ratio / 1.75)))
        left, top, picture = _part(picture, cv2.perspectiveTransform(_bounds(size), inverse)[0], 1 << halvings)
        while scale > 0.5**halvings and min(picture.shape[:2]) > 1:
            picture, scale = cv2.resize(picture, None, fx=0.5, fy=0.5), scale / 2
        if ratio * scale > sharp_to:
            picture = cv2.GaussianBlur(picture, (3, 3), 0)
    # OpenCV counts from the middle of the first pixel.
    to_index = np.array((scale, 0, -left * scale - 0.5, 0, scale, -top * scale - 0.5, 0, 0, 1)).reshape(3, 3)
    matrix, flags = to_index.dot(inverse).dot(_FROM_INDEX), cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    across, down, _ = matrix[2].tolist()
    if (abs(across) * size[0] + abs(down) * size[1]) * max(picture.shape) < FLAT:
        return cv2.warpAffine(picture, matrix[:2], size, None, flags, cv2.BORDER_REPLICATE)
    return cv2.warpPerspective(picture, matrix, size, None, flags, cv2.BORDER_REPLICATE)


@cache
def _bounds(size: Size) -> Array:
    return box(size[0] / 2, size[1] / 2, size[0] + 4, size[1] + 4)[None]


def _part(picture: Picture, points: Array, multiple: int) -> tuple[int, int, Picture]:
    """The left and top of a part that holds these points, and the part. Its sides are multiples if there is room."""
    (ax, ay), (bx, by), (cx, cy), (dx, dy) = points.tolist()
    left, right = _span(min(ax, bx, cx, dx), max(ax, bx, cx, dx), picture.shape[1], multiple)
    top, bottom = _span(min(ay, by, cy, dy), max(ay, by, cy, dy), picture.shape[0], multiple)
    return left, top, picture[top:bottom, left:right]


def _span(least: float, most: float, side: int, multiple: int) -> tuple[int, int]:
    start = int(min(max(least, 0), max(0, side - multiple)))
    length = int(min(max(most - start, 0) + multiple, side - start))
    return start, start + (length - length % multiple or length)
