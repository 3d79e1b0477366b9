"""What the virtual table is covered with."""

from collections.abc import Sequence
from random import Random

import cv2
import numpy as np

from device.sim.sprites import SIZE
from models.geometry import Array, Picture, Size, box
from models.scenes import tables
from models.scenes.paint import BLACK, WHITE, any_colour, blend, filled, polygon

PRINTED, CLUTTERED = 0.35, 0.3  # Shares of tables.


def plain(rng: Random, size: Size) -> Picture:
    """A table with no grain at all, which gives a stabiliser nothing to hold on to."""
    grey = rng.choice([25, 120, 230])
    return filled(size, blend(any_colour(rng), (grey, grey, grey), 0.8))


TABLES = {
    tables.wood: 3,
    tables.cloth: 2,
    tables.baize: 2,
    tables.pale: 1,
    tables.white: 2,
    plain: 2,
    tables.pattern: 1,
    tables.rug: 1,
}


def any_surface(rng: Random, piles: Sequence[Array], card_length: float) -> tuple[str, Picture]:
    """Its name, and its picture."""
    (kind,) = rng.choices(list(TABLES), list(TABLES.values()))
    name, picture = kind.__name__, kind(rng, SIZE)
    if rng.random() < PRINTED:
        name = f"printed {name}"
        corner = rng.randrange(SIZE[0] // 2), rng.randrange(100, SIZE[1])
        cv2.putText(picture, "GO BANANAS", corner, cv2.FONT_HERSHEY_DUPLEX, 2.5, any_colour(rng), 6, cv2.LINE_AA)
        tables.print_boxes(rng, picture, [(x, y) for x, y in piles], card_length)
    if rng.random() < CLUTTERED:  # A white coaster with a bold sign, as near a pile as it could be left.
        x, y = rng.choice(piles) + np.array([rng.choice([-1.3, 1.3]), rng.uniform(-0.5, 0.5)]) * card_length
        for side, colour in ((0.85, WHITE), (0.55, BLACK), (0.2, WHITE)):
            polygon(picture, box(x, y, side * card_length, side * card_length, x), colour)
    return name, picture
