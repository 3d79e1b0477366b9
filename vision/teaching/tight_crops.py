"""Telling a picture that is all card, such as a scan or a photo cropped to the card's edges, from one of a table.

In such a picture, whatever looks like a card is only part of the print: a panel, a court card's frame or a barcode.
"""

import math
from functools import reduce

import cv2
import numpy as np

from models.geometry import (
    Array,
    Picture,
    Quad,
    area,
    box,
    cut_out,
    mapping,
    measure,
    moved,
    outline,
    polygon_mask,
    upright,
)
from models.levels import percentile
from vision.teaching.outlines import has_faint_print
from vision.teaching.untaught import stands_out

CARD_SHAPES = (1.2, 1.8)  # Length over width.
CAMERA_SHAPES = (4 / 3, 3 / 2, 16 / 9)
SIDE = 100  # Pictures are judged at this size, so lengths below are percentages.
SQUARE = box(SIDE / 2, SIDE / 2, SIDE, SIDE)
INK = 45  # Levels from the paper's colour.


def has_card_shape(picture: Picture) -> bool:
    short, long = sorted(picture.shape[:2])
    return bool(CARD_SHAPES[0] <= long / short <= CARD_SHAPES[1])


def without_slivers(picture: Picture) -> Quad:
    """The picture's outline, less any thin strips of darker table that were left beside a pale card."""
    scale = 2 * SIDE / max(picture.shape)
    small = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    darkest = reduce(np.minimum, cv2.split(small))
    pale = (darkest > 0.6 * percentile(darkest.ravel(), 90)).view(np.uint8)
    patches, _ = cv2.findContours(pale, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    if patches:
        paper = cv2.convexHull(max(patches, key=lambda patch: cv2.contourArea(cv2.convexHull(patch))))
        (x, y), (wide, tall), degrees = cv2.minAreaRect(paper)
        if cv2.contourArea(paper) > 0.96 * wide * tall and 0.75 < (wide + 1) * (tall + 1) / darkest.size < 0.98:
            return upright(box(x + 0.5, y + 0.5, wide + 1, tall + 1, math.radians(degrees)) / scale)
    return upright(outline(picture))


def is_all_card(picture: Picture, edges: Quad, inner: Quad | None) -> bool:
    """`edges` are the picture's, without slivers. `inner` is the most convincing card that was found in it."""
    if not has_card_shape(picture):
        return False
    small = cut_out(picture, edges, SQUARE, (SIDE, SIDE))
    short, long = sorted(picture.shape[:2])
    uncropped = any(abs(long / short - shape) < 0.004 for shape in CAMERA_SHAPES)
    rim = _ring(SQUARE, 0.98, 0.92)
    paper = percentile(small[rim].T, 50)
    ink = reduce(np.logical_or, (np.abs(small[..., colour] - paper[colour]) > INK for colour in range(3)))
    on_paper = _is_paper(paper, small) and ink[rim].mean() < 0.3
    if inner is None:
        return is_printed(picture, edges) and (not uncropped or (on_paper and paper.min() > 205))
    quad = moved(inner, mapping(edges, SQUARE))
    share = area(quad) / SIDE**2
    if share > 0.9:
        return bool(area(inner) > 0.96 * short * long)
    # Print is square to the edges and dead centre, as no card laid by hand is.
    square = abs(math.sin(2 * (measure(inner)[2] - measure(edges)[2]))) < 0.09
    centred = math.dist(quad.mean(0), (SIDE / 2, SIDE / 2)) < 3
    if square and centred and share < 0.12 and not uncropped:
        return True  # Nobody crops a photo and leaves the card so small.
    if not on_paper or np.percentile(small[_ring(quad, 0.96, 0)].mean(1), 80) > 1.06 * paper.mean():
        return False  # No card is printed with a panel that is whiter than its paper.
    # So it is a card with a pale border, or a card on a pale table.
    ink &= _ring(SQUARE, 0.94, 0)
    *_, wide, tall = cv2.boundingRect(ink.view(np.uint8))
    print_all_round = min(wide, tall) > 78 and (ink & ~_ring(quad, 1.1, 0)).mean() > 0.01
    if square and (centred or share > 0.6):
        return share > 0.45 or print_all_round or not uncropped
    return not uncropped and ((square and print_all_round) or (share < 0.3 and (print_all_round or paper.min() > 235)))


def is_printed(picture: Picture, edges: Quad) -> bool:
    """Whether it has art in it, as a bare table has not."""
    small = cut_out(picture, edges, SQUARE, (SIDE, SIDE))
    coloured = any(stands_out(small, box(SIDE / 2, SIDE / 2, side, side)) for side in (72, 86))
    return coloured or has_faint_print(picture, edges) or _has_pips(small)


def _has_pips(small: Picture) -> bool:
    """Whether it is one plain colour, with marks that stop short of the edges, as the lines between tiles do not."""
    apart = np.abs(small - np.median(small, (0, 1))).max(2)
    _, _, marks, _ = cv2.connectedComponentsWithStats((apart > INK).view(np.uint8))
    inside = (marks[:, :2].min(1) > 10) & ((marks[:, :2] + marks[:, 2:4]).max(1) < SIDE - 10)
    return bool(np.median(apart) < 12 and (marks[inside, cv2.CC_STAT_AREA] > 0.004 * SIDE**2).any())


def _is_paper(colour: Array, picture: Picture) -> bool:
    """Pale, and about the brightest thing there, whatever the colour and strength of the lamp."""
    if colour.mean() <= 120 or colour.min() <= 0.6 * colour.max():
        return False
    return bool(colour.mean() > 0.85 * percentile(cv2.transform(picture, np.full((1, 3), 1 / 3)).ravel(), 98))


def _ring(quad: Quad, outer: float, inner: float) -> Array:
    """The mask between two scalings of a quad."""
    middle = quad.mean(0)
    outside, inside = (polygon_mask(middle + (quad - middle) * scale, (SIDE, SIDE)) for scale in (outer, inner))
    ring: Array = outside & ~inside
    return ring
