"""Telling cards from clutter when they have not been taught, and so cannot be checked by their art."""

from collections.abc import Sequence

import cv2
import numpy as np

from models.geometry import Picture, Quad, box, cut_out, mapping, moved, overlap, polygon_mask

VIEW = (64, 96)
CARD, INSIDE, CLEAR_OF = (box(32, 48, 40 + margin, 60 + margin) for margin in (0, -4, 4))
RARER, LEAST_ART = 4, 0.005
_NEIGHBOURS = np.eye(8) + np.eye(8, k=1) + np.eye(8, k=-1)  # Sums each level of a colour with those beside it.


def stands_out(picture: Picture, quad: Quad, apart_from: Sequence[Quad] = ()) -> bool:
    """Whether it holds colours that are rare round it. Planks and tiles can have a card's edges, but have no art."""
    view, inside = cv2.blur(cut_out(picture, quad, CARD, VIEW), (2, 2)), polygon_mask(INSIDE, VIEW)
    view = cv2.convertScaleAbs(view, alpha=255 / max(1, int(view.max())))
    for other in (moved(other, mapping(quad, CARD)) for other in apart_from if overlap(other, quad) > 0):
        inside &= ~polygon_mask(other + 0.2 * (other - other.mean(0)), VIEW)
    within, without = (
        cv2.calcHist([view], [0, 1, 2], mask.view(np.uint8), [8] * 3, [0, 256] * 3) / max(1, mask.sum())
        for mask in (inside, ~polygon_mask(CLEAR_OF, VIEW))
    )
    near = _NEIGHBOURS @ (_NEIGHBOURS @ without.reshape(8, -1)).reshape(8, 8, 8) @ _NEIGHBOURS
    return bool(within[within > RARER * near].sum() > LEAST_ART)
