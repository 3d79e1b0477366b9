"""The tint of a card's print, for inks so dark or so thin that the matcher takes them all for black."""

import cv2
import numpy as np

from models.contract import MATCHER_CARD, MATCHER_SIZE
from models.geometry import Array, Picture, Quad, cut_out

RIM, SURROUNDINGS = 5, 31  # Pixels, at the matcher's size.


class Ink:
    def __init__(self, picture: Picture, quad: Quad) -> None:
        colours = _against_the_paper(picture, quad)
        self._depth = colours.mean(1)
        self.tint = self._tint(colours)

    def gap(self, picture: Picture, quad: Quad) -> float:
        """How far from this tint is that of a card with the same drawing, laid exactly in `quad`."""
        return float(np.linalg.norm(self._tint(_against_the_paper(picture, quad)) - self.tint))

    def _tint(self, colours: Array) -> Array:
        """How deep the print is in each colour, against its depth in all three."""
        depths = self._depth @ colours
        tint: Array = depths / max(float(depths.mean()), 1e-6)
        return tint


def _against_the_paper(picture: Picture, quad: Quad) -> Array:
    """A row for each pixel. In logarithms, the lamp's colour and its shadows cancel out."""
    card = np.log(cut_out(picture, quad, MATCHER_CARD, MATCHER_SIZE).astype(np.float32) + 6)
    soft = cv2.GaussianBlur(card, (0, 0), 1.5)
    colours: Array = soft - cv2.blur(soft, (SURROUNDINGS, SURROUNDINGS))
    return colours[RIM:-RIM, RIM:-RIM].reshape(-1, 3)
