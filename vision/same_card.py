"""Whether a card is one that the same camera saw a moment ago, and has only been moved.

The namer is not asked, since it is meant to overlook small differences and a deck's next face may differ in little.
"""

from collections.abc import Sequence
from contextlib import suppress

import cv2
import numpy as np

from models.geometry import Array, Picture, shrink

SIZE, RIM = (72, 100), 7  # The rim is left out, since a crop may take in a little of the table, or of the card below.
ROUGH_SIZE, MOST_COMPARED = (12, 16), 3
MOST_DIFFERENCE = 0.13  # Of the card's white, in the small patch that differs most.
FINGER = 35  # Pixels, at `SIZE`.
_NEIGHBOURS = np.ones((3, 3), np.uint8)


def same_card(card: Picture, others: Sequence[Picture]) -> int | None:
    """The index of the one that it is, if any. Each picture is exactly a card, either way up."""
    rough = _rough(card)
    turned = [(n, its) for n, other in enumerate(others) for its in (other, cv2.flip(other, -1))]
    likeliest = sorted(turned, key=lambda its: -float(np.vdot(rough, _rough(its[1]))))[:MOST_COMPARED]
    return next((n for n, other in likeliest if difference(card, other) < MOST_DIFFERENCE), None)


def difference(card: Picture, other: Picture) -> float:
    return float(_differences(card, other).max())


def differ_by_a_finger(card: Picture, other: Picture) -> bool:
    """Whether they differ at most in one small patch at an edge. They are the same way up."""
    differing = _differences(card, other) > MOST_DIFFERENCE
    left, top, wide, tall = cv2.boundingRect(differing.view(np.uint8))
    at_edge = min(left, top, differing.shape[1] - left - wide, differing.shape[0] - top - tall) < 3
    return not differing.any() or (at_edge and max(wide, tall) < FINGER)


def _differences(card: Picture, other: Picture) -> Array:
    one, two = _small(card), _small(other)
    *_, (x, y) = cv2.minMaxLoc(cv2.matchTemplate(two, one[RIM:-RIM, RIM:-RIM], cv2.TM_CCOEFF_NORMED))
    warp = np.array([[1, 0, x - RIM], [0, 1, y - RIM], [0, 0, 1]], np.float32)
    with suppress(cv2.error):  # Pictures that are nothing alike cannot be aligned, and are compared as they are.
        criteria = cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 20, 1e-3
        inner = np.pad(np.ones((SIZE[1] - 2 * RIM, SIZE[0] - 2 * RIM), np.uint8), RIM)
        cv2.findTransformECC(one.mean(2), two.mean(2), warp, cv2.MOTION_HOMOGRAPHY, criteria, inner, 3)
        two = cv2.warpPerspective(
            two, warp, SIZE, flags=cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE
        )
    # Shadows and exposure change the light smoothly, and by much the same in each colour.
    light = cv2.medianBlur(np.clip(64 * (one.mean(2) + 0.05) / (two.mean(2) + 0.05), 0, 255).astype(np.uint8), 31)
    two = two * (np.clip(light, 40, 100)[..., None] / np.float32(64))
    apart = np.maximum(_beyond(one, two), _beyond(two, one))[RIM:-RIM, RIM:-RIM]
    return cv2.blur(apart, (5, 5))


def _small(card: Picture) -> Array:
    small = cv2.GaussianBlur(shrink(card, SIZE).astype(np.float32), (0, 0), 0.7)
    whitened: Array = small / np.float32(np.percentile(small.mean(2), 90) + 1)
    return whitened


def _rough(card: Picture) -> Array:
    rough = shrink(card, ROUGH_SIZE).astype(np.float32)[1:-1, 1:-1]
    rough -= rough.mean()
    unit: Array = rough / (np.linalg.norm(rough) + 1e-6)
    return unit


def _beyond(one: Array, other: Array) -> Array:
    """How far each pixel is from anything within a pixel of it in the other picture."""
    beyond: Array = np.maximum(one - cv2.dilate(other, _NEIGHBOURS), cv2.erode(other, _NEIGHBOURS) - one).max(2)
    return np.maximum(beyond, 0)
