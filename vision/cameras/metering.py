"""Exposing for the cards, and not for the table.

Left to itself, libcamera lifts the brightest 2% of the picture to half scale. On a bare, dark table that puts a card's
white five times past clipping. So the exposure is set from a card once, and what is remembered is how bright the table
then looked. Making it look so again suits the cards in any light, with no card in view.
"""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from models.geometry import Picture, Quad, box, cut_out

WHITE = 228  # For the brightest part of a card: two thirds of the way to clipping, which leaves room for uneven light.
CLIPPED = 252
NEAR_ENOUGH = 1.08  # As a ratio of light.
OTHER_ROOM = 1.6  # A greater change of exposure may be another tablecloth, which only a card can tell from other light.
OTHER_CLOTH = 0.06  # A change in any colour's share of the table's light.
SAMPLE = (48, 64)
STEP = 16
# Grey levels against light, roughly as a Pi's tone curve has them. Metering repeats until it is right.
GREYS, LIGHTS = (0, 36, 60, 100, 158, 193, 214, 238, 255), (0, 1 / 32, 1 / 16, 1 / 8, 1 / 4, 3 / 8, 1 / 2, 3 / 4, 1)

Colour = tuple[float, float, float]  # Blue, green and red, as grey levels.


@dataclass(frozen=True)
class Metered:
    """How a camera was set when a card looked right."""

    camera: str  # Its model.
    table: Colour  # How the table looked.
    light: float  # Exposure in microseconds, times gain.
    dioptres: float | None = None  # None if the lens is fixed, or could not focus on the card.


class Memory(Protocol):
    """What a camera has found out, for the next time that it is opened."""

    metered: Metered | None
    mains_hz: int | None

    def save(self) -> object: ...


@dataclass
class Unsaved:
    metered: Metered | None = None
    mains_hz: int | None = None

    def save(self) -> None:
        """It lasts only as long as this object."""


def table_of(picture: Picture) -> Colour:
    """The median, which cards and arms hardly move."""
    blue, green, red = map(float, np.median(picture[::STEP, ::STEP], axis=(0, 1)))
    return blue, green, red


def correction_for_card(picture: Picture, card: Quad) -> float:
    """What to multiply the exposure by. A spot of glare is too small to count."""
    width, height = SAMPLE
    face = cut_out(picture, card, box(width / 2, height / 2, width, height), SAMPLE)
    return _correction(float(np.percentile(face.max(axis=2), 90)), WHITE)


def correction_for_table(picture: Picture, metered: Metered) -> float:
    return _correction(max(table_of(picture)), max(metered.table))


def is_right(correction: float) -> bool:
    return 1 / NEAR_ENOUGH < correction < NEAR_ENOUGH


def is_same_table(picture: Picture, light: float, metered: Metered) -> bool:
    now, then = (np.interp(table, GREYS, LIGHTS) + 1e-3 for table in (table_of(picture), metered.table))
    same_colour = float(np.abs(now / now.sum() - then / then.sum()).max()) < OTHER_CLOTH
    return same_colour and 1 / OTHER_ROOM < light / metered.light < OTHER_ROOM


def _correction(grey: float, wanted: float) -> float:
    if grey >= CLIPPED > wanted:  # There is no telling how far over it is.
        return 0.4
    return float(np.interp(max(wanted, 1), GREYS, LIGHTS) / np.interp(max(grey, 1), GREYS, LIGHTS))
