"""Laying a card's print exactly on a taught picture's. Corners found from edges alone leave it a few pixels off."""

from functools import cached_property

import cv2
import numpy as np

from models.geometry import Array, Picture, Quad, box, cut_out, mapping, moved

SIZE, RIM = (40, 60), 2  # The print is compared at this size, which leaves out a rim of this width.
STEPS, SETTLED, FURTHEST = 6, 0.15, 5  # The last two are in those pixels.
STIFFNESS = 0.02  # Sparse art leaves some ways of moving undecided, and those should stay as they are.

_CARD = box(SIZE[0] / 2, SIZE[1] / 2, SIZE[0] + 2 * RIM, SIZE[1] + 2 * RIM)
_X, _Y = np.meshgrid(*((np.arange(side, dtype=np.float32) + 0.5 + RIM) / (side + 2 * RIM) for side in SIZE))
_PULLS = ((1 - _X) * (1 - _Y), _X * (1 - _Y), _X * _Y, (1 - _X) * _Y)  # How far each pixel follows each corner.
_MARGIN = FURTHEST + RIM
_START, _SIZE_WITH_MARGIN = _CARD + _MARGIN, (SIZE[0] + 2 * _MARGIN, SIZE[1] + 2 * _MARGIN)
_INNER = np.pad(
    np.ones((SIZE[1] - 4, SIZE[0] - 4), np.float32), 2
)  # The table may show round it, and outweigh faint art.
_EYE = np.eye(8)


class Print:
    """A card as it was seen, to be laid on any number of taught pictures."""

    def __init__(self, picture: Picture, quad: Quad) -> None:
        self._grey = cv2.cvtColor(cut_out(picture, quad, _START, _SIZE_WITH_MARGIN), cv2.COLOR_BGR2GRAY)
        self._to_picture = mapping(_START, quad)

    @cached_property
    def ink(self) -> Array:
        return _ink(self._grey[_MARGIN:-_MARGIN, _MARGIN:-_MARGIN])

    def shifted_ink(self, shifts: Array) -> Array:
        matrix = mapping(_CARD - 0.5, _START - 0.5 + shifts.reshape(4, 2))
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return _ink(cv2.warpPerspective(self._grey, matrix, SIZE, None, flags, cv2.BORDER_REPLICATE))

    def corners(self, shifts: Array) -> Quad:
        return moved(_START + shifts.reshape(4, 2), self._to_picture)


class Aligner:
    def __init__(self, picture: Picture, quad: Quad) -> None:
        self._ink = _ink(cv2.cvtColor(cut_out(picture, quad, _CARD, SIZE), cv2.COLOR_BGR2GRAY))
        down, across = np.gradient(self._ink)
        self._slopes = np.array([(slope * pull).ravel() for pull in _PULLS for slope in (across, down)])

    def align(self, seen: Print) -> Quad:
        """Lucas-Kanade, on the four corners. Pixels that differ a lot count for little."""
        shifts = np.zeros(8)
        for number in range(STEPS):
            errors = ((seen.shifted_ink(shifts) if number else seen.ink) - self._ink).ravel()
            weighted = self._slopes * (1 / (1 + errors * errors))
            normal = weighted.dot(self._slopes.T)
            stiffness = STIFFNESS * float(normal.trace()) / 8 + 1e-3
            step = cv2.solve(normal + stiffness * _EYE, weighted.dot(errors) + stiffness * shifts)[1].ravel()
            shifts = np.minimum(np.maximum(shifts - step, -FURTHEST), FURTHEST)
            if max(map(abs, step.tolist())) < SETTLED:
                break
        return seen.corners(shifts)


def _ink(grey: Picture) -> Array:
    """The print against its surroundings, at one contrast whatever the light."""
    soft = cv2.GaussianBlur(np.sqrt(grey, dtype=np.float32), (5, 5), 1)
    ink: Array = (soft - cv2.blur(soft, (13, 13))) * _INNER
    return ink / (cv2.meanStdDev(ink[5:-5, 4:-4])[1].item() + 0.05)
