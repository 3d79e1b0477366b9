"""The tint of a card's print, for inks so dark or so thin that the matcher takes one for another."""

import cv2
import numpy as np

from models.contract import MATCHER_CARD, MATCHER_SIZE
from models.geometry import Array, Picture, Quad, cut_out

RIM, SURROUNDINGS = 5, 31  # Pixels, at the matcher's size.
# How far lamps and cameras move a hue: that of black, and how much further for each step that an ink is from black.
BLACKS_LEEWAY, LEEWAY_BY_COLOUR = 0.25, 0.15
DEEPEST = 1.5  # How many times deeper a camera can make a colour. It can also wash one out altogether.


class Ink:
    def __init__(self, picture: Picture, quad: Quad) -> None:
        colours = _against_the_paper(picture, quad)
        self._depth = colours.mean(1)
        self.tint = self._tint(colours)

    def gap(self, picture: Picture, quad: Quad) -> float:
        """How far from this tint is that of a card with the same drawing, laid exactly in `quad`."""
        return float(np.linalg.norm(self._tint(_against_the_paper(picture, quad)) - self.tint))

    def hue_gap(self, picture: Picture, quad: Quad) -> float:
        """The same for its hue alone, over what lamps and cameras can do to that."""
        own, seen = self.tint - 1, self._tint(_against_the_paper(picture, quad)) - 1
        depth = np.clip(seen @ own / max(float(own @ own), 1e-6), 0, DEEPEST)
        return float(np.linalg.norm(seen - depth * own) / (BLACKS_LEEWAY + LEEWAY_BY_COLOUR * np.linalg.norm(own)))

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
