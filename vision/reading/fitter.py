"""Finding a card by its taught art, for when its edges do not show: white on white, blurred, or in deep shadow.

This only proposes places. It is dearer than the finder, and easily pleased, so the networks judge what it finds.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

from models.geometry import Array, Picture, Quad, box, corner_gap, cut_out, mapping, moved, outline, window
from vision.reading.correlation import Correlator

COARSE_CARD, FINE_CARD = 20, 44  # A card's length in pixels, while searching and while aligning.
ANGLES = 16  # In half a turn. Each face is tried both ways up.
REACH = 6  # How far from the given centre a card's may be, in coarse pixels.
WEAKEST = 0.35  # Correlation worth aligning.
PROPOSALS = 3
SAME_PLACE = 0.01  # Of a card's length. Most proposals are pulled to one place as they are aligned.
STEPS, STIFFNESS = 6, 0.01
SOLVERS_KEPT = 12
LIGHTS = 9  # What a lamp can add to each colour: a level, and a slope each way.


@dataclass(frozen=True)
class _Pose:
    correlation: float
    quad: Quad
    picture: int


class Fitter:
    def __init__(self, pictures: Sequence[Picture]) -> None:
        """Each picture is exactly one card, upright, with no margin."""
        self.shape = float(np.median([picture.shape[1] / picture.shape[0] for picture in pictures]))
        self._pictures, self._fine = pictures, _Inside(FINE_CARD, self.shape)
        self._search, self._solver = _Search(pictures, self.shape), lru_cache(SOLVERS_KEPT)(self._make_solver)

    def near(self, picture: Picture, centre: Array, lengths: Sequence[float]) -> Iterator[Quad]:
        """Where a taught face of one of these lengths may lie, likeliest first."""
        poses = [pose for length in lengths for pose in self._search.poses(picture, centre, length)]
        kept: list[_Pose] = []
        for pose in sorted(poses, key=lambda pose: -pose.correlation):
            fresh = len(kept) < PROPOSALS and all(corner_gap(pose.quad, other.quad) > 0.12 for other in kept)
            if fresh and pose.correlation > WEAKEST:
                kept.append(pose)
        places: list[Quad] = []
        for quad in (self._align(picture, pose) for pose in kept):
            if quad is not None and all(corner_gap(quad, place) > SAME_PLACE for place in places):
                places.append(quad)
                yield quad

    def _align(self, picture: Picture, pose: _Pose) -> Quad | None:
        """Lucas-Kanade, on the four corners. None if they wander off."""
        fine, solver, quad = self._fine, self._solver(pose.picture), pose.quad
        for _ in range(STEPS):
            answer = solver @ fine.of(picture, quad).ravel()
            shifts = answer[:8].reshape(4, 2) / max(0.05, answer[8])
            quad = moved(fine.card - shifts.clip(-2, 2), mapping(fine.card, quad))
            if np.abs(shifts).max() < 0.1:
                break
        return quad if corner_gap(quad, pose.quad) < 0.2 and cv2.isContourConvex(quad) else None

    def _make_solver(self, number: int) -> Array:
        """From a view of this picture's card, to how far its corners are off and then its contrast."""
        fine, picture = self._fine, self._pictures[number]
        art = fine.of(picture, outline(picture))
        slopes = np.array(np.gradient(art, axis=(1, 0))).reshape(2, -1)
        terms = np.vstack([(fine.pulls[:, None] * slopes).reshape(8, -1), fine.light * art.ravel(), fine.light])
        terms = terms.astype(np.float64)
        normal = terms @ terms.T
        # Plain art leaves some ways of moving undecided, and those should stay as they are.
        normal[:8, :8] += STIFFNESS * normal.diagonal()[:8].mean() * np.eye(8)
        inverse = np.linalg.inv(normal + 1e-4 * np.eye(len(normal)))
        solver: Array = (np.vstack([inverse[:8], inverse[8:11].mean(0)]) @ terms).astype(np.float32)
        return solver


class _Search:
    """Correlation with every face at every angle, once the slope of the light is taken out."""

    def __init__(self, pictures: Sequence[Picture], shape: float) -> None:
        inside = _Inside(COARSE_CARD, shape)
        self._size = width, height = inside.size
        art = [inside.of(picture, outline(picture)) for picture in pictures]
        faces = np.array([turned.ravel() for face in art for turned in (face, face[::-1, ::-1])])
        light = np.linalg.qr(inside.light.T)[0].T
        faces -= faces @ light.T @ light
        templates = np.vstack([light, faces / (np.linalg.norm(faces, axis=1, keepdims=True) + 1e-3)])
        columns, rows = width + 2 * REACH, height + 2 * REACH
        self._correlator = Correlator(templates.reshape(-1, height, width, 3).transpose(0, 1, 3, 2), rows)
        self._span = math.ceil(math.hypot(columns, rows))
        angles = np.arange(ANGLES) * math.pi / ANGLES
        self._turns = np.array([(np.cos(angles), np.sin(angles)), (-np.sin(angles), np.cos(angles))]).transpose(2, 0, 1)
        offsets = np.dstack(np.meshgrid(*(np.arange(side) - (side - 1) / 2 for side in (columns, rows))))
        grid = np.einsum("rci,aij->rcaj", offsets, self._turns) + (self._span - 1) / 2
        self._grid = grid.reshape(rows, -1, 2).astype(np.float32)
        self._cards = np.array([box(0, 0, COARSE_CARD * shape, COARSE_CARD, turn) for turn in (0, math.pi)])

    def poses(self, picture: Picture, centre: Array, length: float) -> list[_Pose]:
        """The best place at each angle."""
        span = self._span
        side = round(span * length / COARSE_CARD)
        left, top = (round(middle - side / 2) for middle in centre)
        view = _levels(cv2.resize(window(picture, left, top, side), (span, span), interpolation=cv2.INTER_AREA))
        planes = [cv2.remap(plane, self._grid, np.empty(0), cv2.INTER_LINEAR) for plane in cv2.split(view)]
        correlations, places, faces = self._best(np.stack(planes, 1).reshape(len(self._grid), 3, -1, ANGLES))
        cards = (self._cards[faces % 2] + places[:, None] - REACH) @ self._turns
        quads = cards * (side / span) + (left + side / 2, top + side / 2)
        return list(map(_Pose, correlations.tolist(), quads, (faces // 2).tolist()))

    def _best(self, views: Array) -> tuple[Array, Array, Array]:
        """For each view: the best correlation, how far across and down it is, and with which face."""
        width, height = self._size
        energy = _running_sums(_running_sums(np.square(views).sum(1), height, 0), width, 1)
        each, found, start = np.arange(ANGLES), list[tuple[Array, ...]](), 0
        for products in self._correlator.products(views):
            if not found:
                spread = np.sqrt((energy - np.square(products[:, :LIGHTS]).sum(1)).clip(0) + 0.01)
                products = products[:, LIGHTS:]
            correlations = (products.max(1) / spread).reshape(-1, ANGLES)
            down, across = np.divmod(correlations.argmax(0), 2 * REACH + 1)
            found.append((correlations.max(0), across, down, start + products[down, :, across, each].argmax(1)))
            start += products.shape[1]
        batches: Array = np.array(found)
        best = batches[batches[:, 0].argmax(0), :, each]
        return best[:, 0], best[:, 1:3], best[:, 3].astype(int)


def _running_sums(values: Array, count: int, axis: int) -> Array:
    """Of each run of this many values."""
    starts = np.arange(values.shape[axis]) - np.arange(values.shape[axis] - count + 1)[:, None]
    runs = ((starts >= 0) & (starts < count)).astype(np.float32)
    return np.moveaxis(np.tensordot(runs, values, (1, axis)), 0, axis)


class _Inside:
    """A card's face at some small size, less the rim that the table would bleed into."""

    def __init__(self, length: int, shape: float) -> None:
        self.size = width, height = int(length * shape - length / 11), int(length - length / 11)
        self.card = box(width / 2, height / 2, length * shape, length)
        x, y = np.meshgrid(*(np.linspace(-0.45, 0.45, side, dtype=np.float32) for side in self.size))
        pulls = [(0.5 + across * x) * (0.5 + down * y) for across, down in ((-1, -1), (1, -1), (1, 1), (-1, 1))]
        self.pulls = np.repeat(pulls, 3).reshape(4, -1)  # How far each value follows each corner.
        planes = [plane[..., None] * colour for plane in (np.ones_like(x), x, y) for colour in np.eye(3, dtype=x.dtype)]
        self.light = np.reshape(planes, (LIGHTS, -1))

    def of(self, picture: Picture, quad: Quad) -> Array:
        return _levels(cut_out(picture, quad, self.card, self.size))


def _levels(picture: Picture) -> Array:
    return cv2.GaussianBlur(picture.astype(np.float32) / (int(picture.max()) + 1), (3, 3), 0.55)
