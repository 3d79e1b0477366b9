"""Reading a pile that a shadow lies across, as from the camera's own stand."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from models.geometry import Array, Picture, window
from vision import finder
from vision.cards import Card
from vision.finder import Found
from vision.reader import Reader

WINDOW = 2.4  # Card lengths.
WIDEST_INK, SMALL_CARD = 9, 40  # In pixels: anything dark that is wider than this is taken for shadow.
DEEPEST = 2.3  # The most that a shadow is brightened by.


def read_in_shadow(
    reader: Reader, picture: Picture, centre: Array, length: float, steps: Sequence[float]
) -> list[Card]:
    """Named cards near here, of `length` times any of `steps`."""
    side = round(WINDOW * length)
    corner = left, top = round(centre[0] - side / 2), round(centre[1] - side / 2)
    even, middle = _evened(window(picture, left, top, side), length), centre - corner
    (guesses,) = finder.around(even, [middle], length)
    cards = reader.name(even, finder.square(even, [guess.quad for guess in guesses[:2]]))
    if not any(card.well_placed for card in cards):
        cards += reader.fit(even, middle, [length * step for step in steps])
    named = [replace(card, corners=(card.corners + corner).astype(np.float32)) for card in cards if card.face]
    # A dark face, once brightened, can pass for a pale one. So the picture as it was must lean the same way.
    as_it_was = reader.name(picture, [Found(card.corners, card.top) for card in named])
    return [card for card, its in zip(named, as_it_was, strict=True) if its.likeliest == card.face]


def _evened(picture: Picture, length: float) -> Picture:
    small = cv2.resize(picture, None, fx=SMALL_CARD / length, fy=SMALL_CARD / length, interpolation=cv2.INTER_AREA)
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (WIDEST_INK, WIDEST_INK))
    light = cv2.GaussianBlur(cv2.morphologyEx(small.max(2), cv2.MORPH_CLOSE, disc), (0, 0), 0.6).astype(np.float32) + 1
    gain = cv2.resize(225 / np.maximum(light, np.percentile(light, 98) / DEEPEST), picture.shape[1::-1])
    return cv2.convertScaleAbs(picture * gain[..., None])
