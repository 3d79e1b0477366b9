"""Where to look for cards of any size: at which scales, and once some are found, in which parts of the picture."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from models.contract import FINDER_CARD, STRIDE
from models.geometry import Array, Picture, Quad, grown, length_of, polygon_mask, shrink, size_of

SCALE_STEP = 1.45  # Well inside the finder's range, so that every card is seen at two scales.
FAR_LARGER = 1.5  # Times the length that a scale is for: a card that it is too close to see.
ITSELF, ITS_PILE = 1.2, 2.0  # Times a card's size. A much smaller card that is wholly within the second is no card.
MAYBE_CARD = -1.0  # The log-odds in the finder's map at which a place is searched.
_CONTEXT = np.ones((7, 7), np.uint8)  # The finder's cells that are searched with a place.


def scales_of(picture: Picture, shortest: float) -> list[tuple[float, Picture]]:
    """Lengths of card, shortest first, each with the picture shrunk for the finder to see those."""
    (height, width), length, level, scales = picture.shape[:2], shortest * 1.25, picture, []
    while length < max(height, width) * 1.3:
        scale = FINDER_CARD / length
        level = shrink(level, (max(1, round(width * scale)), max(1, round(height * scale))))
        scales.append((length, level))
        length *= SCALE_STEP
    return scales


class Unexplained:
    """The places in a picture that may hold more cards."""

    def __init__(self, card_odds: Array, scale: Array, guesses: Sequence[Quad]) -> None:
        """`scale` takes the picture's pixels to those of the finder's map."""
        self._mask, self._scale = card_odds > MAYBE_CARD, scale
        for guess in guesses:
            self._mask |= polygon_mask(guess * scale, size_of(card_odds))

    def parts(self, level: Picture, length: float, cards: Sequence[Quad]) -> Sequence[Sequence[int]]:
        """The left, top, width and height of each part of this level that is worth searching, apart from the cards."""
        mask = self._mask.copy()
        for card in cards:
            times = ITS_PILE if length_of(card) > FAR_LARGER * length else ITSELF
            mask &= ~polygon_mask(grown(card, times) * self._scale, size_of(mask))
        zoom = FINDER_CARD / length / STRIDE / self._scale
        cells = cv2.resize(mask.view(np.uint8) * 255, None, fx=zoom[0], fy=zoom[1])
        near = cv2.dilate(cells[: -(-len(level) // STRIDE), : -(-level.shape[1] // STRIDE)], _CONTEXT)
        patches, _ = cv2.findContours(near, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        parts = [[STRIDE * side for side in cv2.boundingRect(patch)] for patch in patches]
        everything = sum(width * height for *_, width, height in parts) > math.prod(size_of(level))
        return [(0, 0, *size_of(level))] if everything else parts
