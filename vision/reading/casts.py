"""Taking out a colour cast that is too strong for the networks, as when a webcam balances its white on a green cloth.

The networks balance a card only so far, since it may have no white. If every taught face has some, it can be trusted.
"""

from collections.abc import Sequence

import cv2
import numpy as np

from models.geometry import Array, Picture, Quad, box, cut_out, outline
from models.levels import percentile

SIZE, WHITE_PERCENTILE = (48, 68), 97
SAME_WHITE, STRONG_CAST = 0.7, 0.5  # A cast's weakest colour, as a share of its strongest.


class Casts:
    def __init__(self, pictures: Sequence[Picture]) -> None:
        whites = [_white(picture, outline(picture)) for picture in pictures]
        usual: Array = np.median(whites, 0)
        self._decks_white = usual if all(_cast(white, usual).min() > SAME_WHITE for white in whites) else None

    def over(self, picture: Picture, card: Quad) -> Array | None:
        """The share of each colour that it leaves. None if it is not strong, or cannot be told from the print."""
        if self._decks_white is None:
            return None
        cast = _cast(_white(picture, card), self._decks_white)
        return cast if cast.min() < STRONG_CAST else None

    def taken_out(self, picture: Picture, card: Quad) -> Picture | None:
        cast = self.over(picture, card)
        return None if cast is None else cv2.transform(picture, np.diag(1 / cast))


def _white(picture: Picture, card: Quad) -> Array:
    view = cut_out(picture, card, box(SIZE[0] / 2, SIZE[1] / 2, *SIZE), SIZE)
    white: Array = percentile(view.reshape(-1, 3).T, WHITE_PERCENTILE) + 1
    return white


def _cast(white: Array, usual: Array) -> Array:
    cast: Array = white / usual / (white / usual).max()
    return cast
