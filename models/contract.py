"""What training and reading must agree on. Changing a figure here means training again."""

import math
from collections.abc import Callable
from typing import Any

import cv2
import numpy as np

from models.geometry import Array, Quad, box

IR_VERSION, OPSET = 8, 17  # What the Pi's onnxruntime 1.23 loads.
YARDSTICK_SHAPE = (1, 3, 224, 224)

STRIDE = 8  # Input pixels to an output cell, in every model.

# The finder sees cards best at about this length in pixels, and is trained on this range.
FINDER_CARD = 48
FINDER_CARDS = (34, 70)
USUAL_SHAPE = 1.45  # Length over width.
SURFACE_STRIDE = 4  # Input pixels to a cell of its map of cards and hands.

# The squarer sees the finder's guess with a margin, in which the true corners may lie.
SQUARER_SIZE = (80, 112)
SQUARER_GUESS = box(40, 56, 56, 80)

# The namer sees the face alone. The card's edge falls just outside, and with it the table.
NAMER_SIZE = (64, 96)
NAMER_CARD = box(32, 48, 66, 98)

# The matcher sees a face and a taught picture, one over the other, large enough for a corner's suit to show.
MATCHER_SIZE = (96, 144)
MATCHER_CARD = box(48, 72, 99, 147)

# The checker sees a card that lies exactly where its print puts it, and a little of what is round it.
CHECKER_SIZE = (96, 128)
CHECKER_CARD = box(48, 64, 68, 98)

SAME_FACE_WITHIN = 0.2
NOISE_FLOOR = 0.02  # Distances below this all mean the same.
SHARPNESS = 10.0

_NEIGHBOURS = np.ones((3, 3), np.uint8)


def finder_guesses(cells: Array, faintest: float) -> list[tuple[Quad, float]]:
    """The peaks of the finder's answer for one picture, as boxes with their heat, hottest first."""
    peaks = cells[0] >= cv2.dilate(np.maximum(cells[0], math.log(faintest / (1 - faintest))), _NEIGHBOURS)
    guesses = []
    for row, column in zip(*(its.tolist() for its in peaks.nonzero()), strict=True):
        log_odds, across, down, width, length, sin, cos = cells[:, row, column].tolist()
        centre = (column + 0.5 + across) * STRIDE, (row + 0.5 + down) * STRIDE
        size = math.exp(width) * FINDER_CARD / USUAL_SHAPE, math.exp(length) * FINDER_CARD
        guesses.append((box(*centre, *size, math.atan2(sin, cos) / 2), 1 / (1 + math.exp(-log_odds))))
    return sorted(guesses, key=lambda guess: -guess[1])


def log_odds_same(cosines: Any, clarity: Any, log: Callable[[Any], Any] = np.log) -> Any:
    """How sure it is that two crops show one face, from arrays or tensors whose last axis is the cells.

    Squaring each cell's distance lets one missing monkey outweigh a faint cast over the whole card. The odds go by
    the ratio of distances, since a small difference is telling in a clean picture and means nothing in a poor one.
    """
    apart = (2 - 2 * cosines) * clarity
    return SHARPNESS / 2 * log(SAME_FACE_WITHIN**2 / ((apart * apart).mean(-1) + NOISE_FLOOR**2))
