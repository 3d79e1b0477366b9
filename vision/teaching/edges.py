"""Measuring an outline against the straight edges that are really in the picture, and proposing better outlines.

The squarer has learnt that cards have borders and that edges can vanish, so it sometimes draws a border where there is
none, or stops at the printed art. In play the taught art catches that. A card that is being taught has no such check.
"""

from dataclasses import dataclass
from functools import cache
from itertools import product

import cv2
import numpy as np

from models.geometry import Array, Picture, Quad, box, cut_out, mapping, moved, polygon_mask, upright

SIDE = 120  # Each side is looked at as the top of a card this many pixels square.
STRETCHES, STRETCH = 13, 8  # It is judged in short stretches, which stop clear of the rounded corners.
BESIDE = 6  # Rows on each side of a line that it is compared with.
NOISE = 0.35  # Grey levels. A smaller step is no edge, however plain its surroundings.
REACH = 26  # Rows in and out that are searched for a better line.
SEARCH_SLOPES, CHECK_SLOPES = np.linspace(-0.16, 0.16, 21), np.array([-0.016, 0, 0.016])
LINES_PER_SIDE, PROPOSALS = 3, 5
LEVELS = 16  # Of each colour, in the table's histogram.
_FROM_EACH_CORNER = [np.roll(range(4), -side) for side in range(4)]
_RING = (~polygon_mask(box(48, 60, 74, 98), (96, 120))).view(np.uint8)
_EVENLY = np.full(STRETCHES, 1 / STRETCHES, np.float32)


@dataclass(frozen=True)
class Sides:
    """Each is a share of the side's length, for the four sides."""

    on_edge: Array
    table_outside: Array
    table_inside: Array


class Surroundings:
    """A picture, and the colours of the table round one rough guess at a card in it."""

    def __init__(self, picture: Picture, guess: Quad) -> None:
        self._picture, self._guess = picture, guess
        view = cut_out(picture, guess, box(48, 60, 52, 76), (96, 120))
        counts = cv2.calcHist([view], [0, 1, 2], _RING, [LEVELS] * 3, [0, 256] * 3) / cv2.countNonZero(_RING)
        self._like_table: Array = counts / (counts + 0.002)

    def sides_of(self, quad: Quad) -> Sides:
        on_edge, outside, inside = self._lines(quad, 1, CHECK_SLOPES)
        return Sides(on_edge.max((1, 2)), outside[:, 1, 1], inside[:, 1, 1])

    def proposals(self, least_edge: float = 0) -> list[Quad]:
        """Outlines near the guess whose sides lie on edges, with table outside them and none inside.

        There are none unless every side has a line near it with `least_edge` of its length on an edge.
        """
        on_edge, outside, inside = self._lines(self._guess, REACH, SEARCH_SLOPES)
        if on_edge.max((1, 2)).min() < least_edge:
            return []
        choices = [self._best_lines(side, merit) for side, merit in enumerate(on_edge + 0.3 * (outside - inside))]
        ranked = []
        for chosen in product(*choices):
            merits, slopes, lines = zip(*chosen, strict=True)
            ranked.append((sum(merits) - 2 * (abs(slopes[0] - slopes[2]) + abs(slopes[1] - slopes[3])), lines))
        ranked.sort(key=lambda its: -its[0])
        crossings = [np.cross(np.roll(lines, 1, 0), lines) for _, lines in ranked[:PROPOSALS]]
        return [upright((corners[:, :2] / corners[:, 2:]).astype(np.float32)) for corners in crossings]

    def _best_lines(self, side: int, merit: Array) -> list[tuple[float, float, Array]]:
        """The merit, slope and homogeneous coordinates in the picture of each."""
        merit, lines = merit.copy(), []
        to_picture = mapping(_card(0), np.roll(self._guess, -side, 0))
        for _ in range(LINES_PER_SIDE):
            slope, row = np.unravel_index(merit.argmax(), merit.shape)
            ends = np.array([(x, row - REACH + SEARCH_SLOPES[slope] * (x - SIDE / 2)) for x in (0, SIDE)])
            (x0, y0), (x1, y1) = moved(ends, to_picture).tolist()
            line = np.array([y0 - y1, x1 - x0, x0 * y1 - x1 * y0])
            lines.append((float(merit[slope, row]), float(SEARCH_SLOPES[slope]), line))
            merit[max(0, slope - 3) : slope + 4, max(0, row - 2) : row + 3] = -np.inf
        return lines

    def _lines(self, quad: Quad, reach: int, slopes: Array) -> Array:
        """The three measures of `Sides`, for each side, slope, and row from `reach` outside to `reach` inside."""
        middles = (np.arange(STRETCHES) - (STRETCHES - 1) / 2) * STRETCH
        shifts = np.rint(slopes[:, None] * middles).astype(int)
        margin, clear = reach + shifts.max() + BESIDE + 1, (SIDE - STRETCHES * STRETCH) // 2
        card, size = _card(margin + 0.5), (SIDE, 2 * margin + 1)
        sides = [cut_out(self._picture, quad[order], card, size)[:, clear:-clear] for order in _FROM_EACH_CORNER]
        views, shape = np.vstack(sides), (4, size[1], STRETCHES)
        blue, green, red = cv2.split(views // (256 // LEVELS))
        likeness = self._like_table.take((blue * LEVELS + green).astype(np.uint16) * LEVELS + red)
        table = _stretch_means(likeness).reshape(shape)
        slope = np.gradient(_stretch_means(views.astype(np.float32)).reshape(*shape, 3), axis=1)
        steps = np.sqrt(np.einsum("...i,...i", slope, slope))
        # A card's edge has plain paper or plain table on at least one side. A line in the grain of wood has neither.
        quiet = np.minimum(*_beside(steps, range(2, BESIDE)))
        peak = np.minimum(1, steps / (np.maximum(*_beside(steps, range(1, 2))) + 1e-3))
        on_edge = peak * steps**2 / (steps**2 + (2.5 * quiet + NOISE) ** 2)
        rows = margin + np.arange(-reach, reach + 1)[:, None] + shifts[:, None]
        rows_and_stretches = np.array([on_edge, *_beside(table, range(2, 5))]).reshape(3, 4, -1)
        measures: Array = rows_and_stretches.take(rows * STRETCHES + np.arange(STRETCHES), 2) @ _EVENLY
        return measures


def _stretch_means(values: Array) -> Array:
    return cv2.resize(values, (STRETCHES, len(values)), interpolation=cv2.INTER_AREA)


def _card(top: float) -> Quad:
    return box(SIDE / 2, top + SIDE / 2, SIDE, SIDE)


def _beside(values: Array, distances: range) -> Array:
    """For each row, the mean of the rows these distances above it, and of those below."""
    means: Array = _neighbours(values.shape[1], distances) @ values
    return means


@cache
def _neighbours(rows: int, distances: range) -> Array:
    shifted = [[np.roll(np.eye(rows, dtype=np.float32), way * step, 0) for step in distances] for way in (1, -1)]
    weights: Array = np.mean(shifted, 1)[:, None]
    return weights
