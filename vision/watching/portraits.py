"""Whether a place on the table still shows what it did, whatever the light: by the correlation of its fine detail."""

import math
from copy import copy
from functools import cached_property

import cv2
import numpy as np

from models.geometry import Array, Quad, box, length_of, mapping, moved, polygon_mask
from vision.watching.thumbnails import Patch
from vision.watching.views import View

SIZE, CARD = (72, 96), box(36, 48, 58, 82)
FAINTEST = 0.012  # The contrast that noise alone gives, as a log ratio.
A_HAND = 0.25  # The finder's chance of one, from which a pixel is left out.
AGREEING = 0.65  # The correlation of one small part.
ROUND_IT = 0.2  # How much of the frame is needed beyond the card, as a share of the box round it.
SHARP_TO = 1.35  # Times its length here, past which a card is smoothed first.
FEW_SHIFTS = 6  # Pixels each way. For more, a Fourier transform is quicker.
_WITH_ITS_EDGE = cv2.dilate(polygon_mask(CARD, SIZE).view(np.uint8), np.ones((3, 3), np.uint8))
_ART, _ROUND_THE_ART = np.s_[11:85, 11:61], np.s_[8:88, 8:64]  # Every card has the same edges, so they are left out.
_ART_SLACK, _MARGIN, _PART = 3, np.ones((5, 5), np.uint8), (11, 11)
_LOGARITHMS = np.log(np.arange(256, dtype=np.float32) + 12)
_FINE, _BROAD = cv2.getGaussianKernel(5, 0.7, cv2.CV_32F), cv2.getGaussianKernel(11, 2, cv2.CV_32F)
# By least squares, to the matrix that lays CARD on them.
_FROM_CORNERS: Array = cv2.invert(np.c_[CARD - 0.5, np.ones(4)], flags=cv2.DECOMP_SVD)[1].T
_NO_HAND = np.zeros(SIZE[::-1], np.uint8)


class Portrait:
    def __init__(self, corners: Quad, view: View, surface: Array | None = None) -> None:
        """What the `surface` map takes for a hand is left out."""
        self.corners, self._hand, self.hidden = corners, _NO_HAND, 0.0
        self._detail = _detail(view, corners)
        if surface is not None:
            rows, columns = Patch.under(corners, view.thumbnail).place
            left, top = max(0, columns.start - 2), max(0, rows.start - 2)
            hand = cv2.extractChannel(surface[top : rows.stop + 2, left : columns.stop + 2], 1)
            if hand.max() > A_HAND:
                self._hand = (_laid_out(hand, corners * view.thumbnail.scale - (left, top)) > A_HAND).view(np.uint8)
                self.hidden = cv2.mean(self._hand, _WITH_ITS_EDGE)[0]

    def likeness(self, later: "Portrait", slack: int = 2, apart_from: Quad | None = None) -> tuple[float, float]:
        """Their correlation, shifted by up to `slack` pixels, and the energy of the detail that it rests on."""
        mask, before, energy, noise = self._unhidden(later, slack, apart_from)
        energies = np.maximum(_sliding(later._detail * later._detail, mask), noise)
        correlations = _sliding(later._detail, before) / np.sqrt(energies * max(energy, noise))
        return float(correlations.max()), max(0, energy - noise)

    def slid_to(self, later: "Portrait") -> tuple[Quad, float]:
        """Where it lies in a later portrait of its place, if it has only slid a little, and their correlation."""
        mask, before, energy, noise = self._unhidden(later, FEW_SHIFTS, None)
        _, product, _, (x, y) = cv2.minMaxLoc(_sliding(later._detail, before))
        after = mask * later._detail[y : y + len(mask), x : x + mask.shape[1]]
        likeness = product / math.sqrt(max(energy, noise) * max(float(np.vdot(after, after)), noise))
        return later._shifted(x - FEW_SHIFTS, y - FEW_SHIFTS), likeness

    def _shifted(self, across: int, down: int) -> Quad:
        """Its corners, moved by so many of its own pixels."""
        return moved(np.add(CARD, (across, down)), mapping(CARD, self.corners)) if across or down else self.corners

    def _unhidden(self, later: "Portrait", slack: int, apart_from: Quad | None) -> tuple[Array, Array, float, float]:
        """A mask of what shows in both, less a rim. Then its detail there, and the energies of that and of noise."""
        blocked = cv2.bitwise_or(self._hand, later._hand)
        if apart_from is not None:
            blocked[polygon_mask(moved(apart_from, mapping(self.corners, CARD)), SIZE)] = 1
        inner = np.s_[slack : SIZE[1] - slack, slack : SIZE[0] - slack]
        mask = (cv2.dilate(blocked, _MARGIN) < _WITH_ITS_EDGE)[inner].astype(np.float32)
        detail = mask * self._detail[inner]
        return mask, detail, float(np.vdot(detail, detail)), FAINTEST**2 * cv2.countNonZero(mask) + 1e-6

    def showing_in(self, other: "Portrait") -> float:
        """The share of this card's art that shows there too, whatever hides the rest."""
        return self.found_in(other)[1]

    def found_in(self, other: "Portrait") -> tuple[Quad, float]:
        """Where this card's art shows best there, and the share of it that does."""
        (art, ours, weights), around = self._art, other._detail[_ROUND_THE_ART]
        *_, (x, y) = cv2.minMaxLoc(_sliding(around, art))
        there = around[y : y + len(art), x : x + art.shape[1]]
        agreeing = cv2.blur(art * there, _PART) > AGREEING * np.sqrt(ours * cv2.blur(there * there, _PART) + 1e-9)
        return other._shifted(x - _ART_SLACK, y - _ART_SLACK), float(np.vdot(weights, agreeing))

    def at(self, corners: Quad) -> "Portrait":
        """Of the same card, when it has slid there."""
        slid = copy(self)
        slid.corners = corners
        return slid

    @cached_property
    def _art(self) -> tuple[Array, Array, Array]:
        """Its detail, the energy round each pixel, and each pixel's share of the art that can be seen."""
        art = self._detail[_ART].copy()
        energies = cv2.blur(art * art, _PART)
        weights = np.sqrt(np.maximum(energies - FAINTEST**2, 0)) * (self._hand[_ART] ^ 1)
        return art, energies, weights / (weights.sum() + 1e-6)


def _laid_out(picture: Array, corners: Array) -> Array:
    """The portrait's pixels, from one channel. Perspective is left out: it is slow, and alike in every frame."""
    matrix = corners.T @ _FROM_CORNERS
    matrix[:, 2] -= 0.5  # OpenCV counts from the middle of the first pixel.
    return cv2.warpAffine(picture, matrix, SIZE, None, cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, cv2.BORDER_REPLICATE)


def _detail(view: View, corners: Quad) -> Array:
    """Only the part of the frame that it needs is turned grey, which leaves a third as much to smooth and warp."""
    if length_of(corners) * view.zoom > 2 * length_of(CARD):
        view = view.shrunk
    quad, (height, width) = view.in_frame(corners), (frame := view.frame).shape[:2]
    xs, ys = quad.T.tolist()
    margin = ROUND_IT * max(max(xs) - min(xs), max(ys) - min(ys)) + 2
    left, top = min(max(0, int(min(xs) - margin)), width - 1), min(max(0, int(min(ys) - margin)), height - 1)
    part = frame[top : max(top, int(max(ys) + margin)) + 1, left : max(left, int(max(xs) + margin)) + 1]
    grey, quad = cv2.cvtColor(part, cv2.COLOR_BGR2GRAY), quad - (left, top)
    if length_of(quad) > SHARP_TO * length_of(CARD):  # Thin stripes would turn into moire.
        grey = cv2.GaussianBlur(grey, (3, 3), 0)
    light = cv2.sepFilter2D(cv2.LUT(_laid_out(grey, quad), _LOGARITHMS), -1, _FINE, _FINE)
    return cv2.subtract(light, cv2.sepFilter2D(light, -1, _BROAD, _BROAD))


def _sliding(picture: Array, part: Array) -> Array:
    """The sum of their products, for each place that `part` can have in `picture`."""
    width, shifts = picture.shape[1], picture.shape[1] - part.shape[1]
    if shifts > 2 * FEW_SHIFTS:
        return cv2.matchTemplate(picture, part, cv2.TM_CCORR)
    # With rows of one length, a shift of the picture is a shift along one long row.
    row = cv2.copyMakeBorder(part, 0, 0, 0, shifts, cv2.BORDER_CONSTANT).ravel()[: len(part) * width - shifts]
    pixels = picture.ravel()
    return np.array([np.correlate(pixels[n * width : (n + len(part)) * width], row) for n in range(shifts + 1)])
