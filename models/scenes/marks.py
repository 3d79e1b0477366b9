"""The small marks by which near twins differ: a corner's suit, a 3 for an 8, one little picture more."""

import math
from collections.abc import Sequence
from random import Random

import cv2

from models.geometry import Picture, Size, box
from models.scenes import motifs
from models.scenes.paint import BLACK, Colour, Sprite, inked, stamp
from models.scenes.stock import Stock, lettering

CONFUSABLE = ("3869", "5683", "2Z7", "EFPB", "CGQ", "KXR", "147", "AR4", "089")


class Marks:
    """A few marks of one kind. Every face of a deck has one of them, in the same place."""

    def __init__(
        self, rng: Random, stock: Stock, card: Size, size: float, inks: Sequence[Colour], paper: Colour
    ) -> None:
        """`size` is a mark's height, as a share of the card's length."""
        (width, length), tall = card, size * card[1]
        self.sprites, self._paper, self.height = _sprites(rng, stock, inks), paper, tall
        inset = tall * 0.6 + rng.uniform(3, 9)
        x, y = width - inset, inset
        if rng.random() < 0.35:
            x, y = rng.uniform(inset, width - inset), rng.uniform(inset, length / 2)
        self.places = [(x, y, 0.0)]
        if y < length / 2 - tall and rng.random() < 0.5:
            self.places.append((width - x, length - y, math.pi))
        self._wide = tall * rng.uniform(0.7, 0.95)

    def __len__(self) -> int:
        return len(self.sprites)

    def paint(self, face: Picture, mark: int) -> None:
        for x, y, turn in self.places:
            cv2.circle(face, (round(x), round(y)), round(self.height * 0.66), self._paper, -1, cv2.LINE_AA)
            if (sprite := self.sprites[mark]) is not None:
                stamp(face, sprite, box(x, y, self._wide, self.height, turn))


def _sprites(rng: Random, stock: Stock, inks: Sequence[Colour]) -> list[Sprite | None]:
    ink, font = rng.choice([BLACK, rng.choice(inks)]), rng.choice(stock.fonts)
    match rng.choices(["characters", "suits", "shapes", "colours", "pictures"], [4, 3, 2, 1, 2])[0]:
        case "characters":
            return [inked(lettering(character, font), ink) for character in rng.choice(CONFUSABLE)]
        case "suits":
            return [inked(lettering(suit, font), ink) for suit in "♠♣♥♦"]
        case "shapes":
            return [inked(shape, ink) for shape in motifs.shapes(rng, 3)]
        case "colours":
            (shape,) = motifs.shapes(rng, 1)
            return [inked(shape, its) for its in inks[:3]]
        case _:
            return [None, *motifs.pictures(rng, stock, 2)]
