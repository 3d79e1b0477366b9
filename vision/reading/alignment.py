"""Laying a card's print exactly on a taught picture's. Corners found from edges alone leave it a few pixels off."""

import cv2
import numpy as np

from models.geometry import Array, Picture, Quad, box, cut_out, mapping, moved

SIZE, RIM = (40, 60), 2  # The print is compared at this size, which leaves out a rim of this width.
STEPS, SETTLED, FURTHEST = 6, 0.15, 5  # The last two are in those pixels.
STIFFNESS = 0.02  # Sparse art leaves some ways of moving undecided, and those should stay as they are.

_CARD = box(SIZE[0] / 2, SIZE[1] / 2, SIZE[0] + 2 * RIM, SIZE[1] + 2 * RIM)
_X, _Y = np.meshgrid(*((np.arange(side, dtype=np.float32) + 0.5 + RIM) / (side + 2 * RIM) for side in SIZE))
_PULLS = ((1 - _X) * (1 - _Y), _X * (1 - _Y), _X * _Y, (1 - _X) * _Y)  # How far each pixel follows each corner.


class Aligner:
    def __init__(self, picture: Picture, quad: Quad) -> None:
        ink = _ink(cut_out(picture, quad, _CARD, SIZE))
        down, across = np.gradient(ink)
        self._ink = ink.ravel()
        self._slopes = np.array([(slope * pull).ravel() for pull in _PULLS for slope in (across, down)])

    def align(self, picture: Picture, quad: Quad) -> Quad:
        """Lucas-Kanade, on the four corners. Pixels that differ a lot count for little."""
        margin = FURTHEST + RIM
        start, size = _CARD + margin, (SIZE[0] + 2 * margin, SIZE[1] + 2 * margin)
        small, shifts = cut_out(picture, quad, start, size), np.zeros(8)
        for _ in range(STEPS):
            errors = _ink(cut_out(small, start + shifts.reshape(4, 2), _CARD, SIZE)).ravel() - self._ink
            weighted = self._slopes / (1 + np.square(errors))
            normal = weighted @ self._slopes.T
            stiffness = STIFFNESS * normal.diagonal().mean() + 1e-3
            step = np.linalg.solve(normal + stiffness * np.eye(8), weighted @ errors + stiffness * shifts)
            shifts = (shifts - step).clip(-FURTHEST, FURTHEST)
            if np.abs(step).max() < SETTLED:
                break
        return moved(start + shifts.reshape(4, 2), mapping(start, quad))


def _ink(card: Picture) -> Array:
    """The print against its surroundings, at one contrast whatever the light."""
    grey = cv2.GaussianBlur(np.sqrt(cv2.cvtColor(card, cv2.COLOR_BGR2GRAY), dtype=np.float32), (5, 5), 1)
    ink = grey - cv2.blur(grey, (13, 13))
    ink[:2], ink[-2:], ink[:, :2], ink[:, -2:] = 0, 0, 0, 0  # The table may show there, and would outweigh faint art.
    scaled: Array = ink / (ink[5:-5, 4:-4].std() + 0.05)
    return scaled
