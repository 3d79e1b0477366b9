"""Hands and forearms, seen from above, in every skin tone."""

import math
from random import Random

import cv2
import numpy as np

from models.geometry import Quad, box
from models.scenes.paint import Colour, Sprite, any_colour, blend, filled, noise

# From the palest to the deepest, as blue, green, red.
SKIN_TONES: list[Colour] = [
    (215, 226, 250),
    (165, 195, 238),
    (120, 160, 208),
    (80, 115, 165),
    (50, 72, 108),
    (34, 40, 58),
]
WIDTH, LENGTH = 96, 400
PALM = 62  # From the sprite's top edge, where the fingertips are.
PIXELS_PER_CARD = 62  # A child's hand is about one and a half cards long.


def skin(tone: float) -> Colour:
    """`tone` runs from 0, the palest, to 1."""
    place = tone * (len(SKIN_TONES) - 1)
    step = min(int(place), len(SKIN_TONES) - 2)
    return blend(SKIN_TONES[step], SKIN_TONES[step + 1], place - step)


def hand(rng: Random, tone: float) -> Sprite:
    colour, middle = skin(tone), WIDTH // 2
    picture, mask = filled((WIDTH, LENGTH), colour), np.zeros((LENGTH, WIDTH), np.uint8)
    side, fan, girth = rng.choice([-1, 1]), rng.uniform(0, 0.24), rng.randint(9, 12)
    cv2.ellipse(mask, (middle, PALM), (23, 27), 0, 0, 360, (255,), -1, cv2.LINE_AA)
    arm = [[middle - 15, PALM], [middle + 15, PALM], [middle + 25, LENGTH], [middle - 25, LENGTH]]
    cv2.fillPoly(mask, [np.array(arm)], (255,), cv2.LINE_AA)
    fingers = [(n * 10.5, PALM - 17, n * fan, 38 - 3.5 * n * n) for n in (-1.5, -0.5, 0.5, 1.5)]
    for x, y, angle, reach in [*fingers, (side * 18, PALM + 8, side * rng.uniform(0.3, 0.8), 28)]:
        root, tip = (
            (round(middle + x), y),
            (round(middle + x + reach * math.sin(angle)), round(y - reach * math.cos(angle))),
        )
        cv2.line(mask, root, tip, (255,), girth, cv2.LINE_AA)
        cv2.line(picture, root, tip, blend(colour, (10, 10, 30), rng.uniform(0, 0.3)), girth + 1, cv2.LINE_AA)
        cv2.line(picture, (root[0], y + 3), tip, colour, girth - 3, cv2.LINE_AA)
        cv2.circle(picture, tip, 3, blend(colour, (200, 200, 250), rng.uniform(0, 0.5)), -1, cv2.LINE_AA)
    if rng.random() < 0.4:
        picture[rng.randint(PALM + 35, 220) :] = any_colour(rng)
    roundness = cv2.GaussianBlur(mask, (0, 0), 4).astype(np.float32) / 255
    gain = 1 - rng.uniform(0, 0.6) * (1 - roundness) + rng.uniform(0, 0.05) * noise(rng, (WIDTH, LENGTH), (8, 25))
    return np.dstack([cv2.multiply(picture, cv2.merge([gain] * 3), dtype=cv2.CV_8U), mask])


def reaching(x: float, y: float, bearing: float, card_length: float) -> Quad:
    """Where to lay a hand so that its palm is on (x, y) and its arm leaves along `bearing`."""
    scale = card_length / PIXELS_PER_CARD
    back = (LENGTH / 2 - PALM) * scale
    centre = x + back * math.cos(bearing), y + back * math.sin(bearing)
    return box(*centre, WIDTH * scale, LENGTH * scale, bearing - math.pi / 2)


def touching(x: float, y: float, bearing: float, card_length: float) -> Quad:
    """The same, with the fingertips on (x, y)."""
    back = (PALM - 3) * card_length / PIXELS_PER_CARD
    return reaching(x + back * math.cos(bearing), y + back * math.sin(bearing), bearing, card_length)
