"""Finding a card by its taught art, for when its edges do not show: white on white, blurred, or in deep shadow.

This only proposes places. It is dearer than the finder, and easily pleased, so the networks judge what it finds.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from models.geometry import Array, Picture, Quad, box, corner_gap, cut_out, mapping, moved, outline, window

COARSE_CARD, FINE_CARD = 20, 44  # A card's length in pixels, while searching and while aligning.
ANGLES = 16  # In half a turn. Each face is tried both ways up.
REACH = 6  # How far from the given centre a card's may be, in coarse pixels.
WEAKEST = 0.35  # Correlation worth aligning.
PROPOSALS = 3
STEPS, STIFFNESS = 6, 0.01


@dataclass(frozen=True)
class _Pose:
    correlation: float
    quad: Quad
    picture: int


class Fitter:
    def __init__(self, pictures: Sequence[Picture]) -> None:
        """Each picture is exactly one card, upright, with no margin."""
        self.shape = float(np.median([picture.shape[1] / picture.shape[0] for picture in pictures]))
        self._coarse, self._fine = _Inside(COARSE_CARD, self.shape), _Inside(FINE_CARD, self.shape)
        self._art = [self._fine.of(picture, outline(picture)) for picture in pictures]
        art = [self._coarse.of(picture, outline(picture)) for picture in pictures]
        faces = np.array([turned.ravel() for its in art for turned in (its, its[::-1, ::-1])]).T
        light = np.linalg.qr(self._coarse.light)[0]
        faces -= light @ (light.T @ faces)
        self._columns = np.hstack([light, faces / (np.linalg.norm(faces, axis=0) + 1e-3)])

    def near(self, picture: Picture, centre: Array, lengths: Sequence[float]) -> Iterator[Quad]:
        """Where a taught face of one of these lengths may lie, likeliest first."""
        poses = [pose for length in lengths for pose in self._search(picture, centre, length)]
        kept: list[_Pose] = []
        for pose in sorted(poses, key=lambda pose: -pose.correlation):
            fresh = len(kept) < PROPOSALS and all(corner_gap(pose.quad, other.quad) > 0.12 for other in kept)
            if fresh and pose.correlation > WEAKEST:
                kept.append(pose)
        return (quad for pose in kept if (quad := self._align(picture, pose)) is not None)

    def _search(self, picture: Picture, centre: Array, length: float) -> list[_Pose]:
        """The best place at each angle, by correlation with every face once the slope of the light is taken out."""
        (width, height), lights = self._coarse.size, self._coarse.light.shape[1]
        size = (width + 2 * REACH, height + 2 * REACH)
        span = math.ceil(math.hypot(*size))
        side = round(span * length / COARSE_CARD)
        left, top = (round(middle - side / 2) for middle in centre)
        view = _levels(cv2.resize(window(picture, left, top, side), (span, span), interpolation=cv2.INTER_AREA))
        poses = []
        for angle in np.arange(ANGLES) * math.pi / ANGLES:
            turn = mapping(box(size[0] / 2, size[1] / 2, 1, 1) - 0.5, box(span / 2, span / 2, 1, 1, angle) - 0.5)
            turned = cv2.warpAffine(view, turn[:2], size, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
            places = sliding_window_view(turned, (height, width, 3)).reshape(-1, height * width * 3)
            parts = places @ self._columns
            energy = np.einsum("ij,ij->i", places, places) - np.square(parts[:, :lights]).sum(1)
            correlations = parts[:, lights:] / np.sqrt(energy.clip(0) + 0.01)[:, None]
            place, face = divmod(int(correlations.argmax()), correlations.shape[1])
            down, across = divmod(place, 2 * REACH + 1)
            card = box(width / 2 + across, height / 2 + down, COARSE_CARD * self.shape, COARSE_CARD, face % 2 * math.pi)
            quad = (moved(card - 0.5, turn) + 0.5) * (side / span) + (left, top)
            poses.append(_Pose(float(correlations[place, face]), quad, face // 2))
        return poses

    def _align(self, picture: Picture, pose: _Pose) -> Quad | None:
        """Lucas-Kanade, on the four corners. None if they wander off."""
        fine, art, quad = self._fine, self._art[pose.picture], pose.quad
        slopes = [np.gradient(art, axis=axis) * pull[..., None] for pull in fine.pulls for axis in (1, 0)]
        terms = np.column_stack([*(slope.ravel() for slope in slopes), fine.light * art.reshape(-1, 1), fine.light])
        normal = terms.T.astype(np.float64) @ terms
        # Plain art leaves some ways of moving undecided, and those should stay as they are.
        normal[:8, :8] += STIFFNESS * normal.diagonal()[:8].mean() * np.eye(8)
        inverse = np.linalg.inv(normal + 1e-4 * np.eye(len(normal)))
        for _ in range(STEPS):
            seen = fine.of(picture, quad)
            answer = inverse @ (seen.ravel() @ terms)
            shifts = answer[:8].reshape(4, 2) / max(0.05, answer[8:11].mean())
            quad = moved(fine.card - shifts.clip(-2, 2), mapping(fine.card, quad))
            if np.abs(shifts).max() < 0.1:
                break
        return quad if corner_gap(quad, pose.quad) < 0.2 and cv2.isContourConvex(quad) else None


class _Inside:
    """A card's face at some small size, less the rim that the table would bleed into."""

    def __init__(self, length: int, shape: float) -> None:
        self.size = width, height = int(length * shape - length / 11), int(length - length / 11)
        self.card = box(width / 2, height / 2, length * shape, length)
        x, y = np.meshgrid(*(np.linspace(-0.45, 0.45, side, dtype=np.float32) for side in self.size))
        self.pulls = [(0.5 + across * x) * (0.5 + down * y) for across, down in ((-1, -1), (1, -1), (1, 1), (-1, 1))]
        # What a lamp can add to each colour: a level, and a slope each way.
        planes = [plane[..., None] * colour for plane in (np.ones_like(x), x, y) for colour in np.eye(3, dtype=x.dtype)]
        self.light = np.column_stack([plane.ravel() for plane in planes])

    def of(self, picture: Picture, quad: Quad) -> Array:
        return _levels(cut_out(picture, quad, self.card, self.size))


def _levels(picture: Picture) -> Array:
    return cv2.GaussianBlur(picture.astype(np.float32) / (int(picture.max()) + 1), (3, 3), 0.55)
