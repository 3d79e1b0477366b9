"""Invented decks. The faces of one deck share a design and differ in a few traits, often in only one."""

import itertools
import math
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

import cv2
import numpy as np

from models.geometry import Picture, box
from models.scenes import motifs
from models.scenes.marks import Marks
from models.scenes.motifs import Shading
from models.scenes.paint import (
    BLACK,
    WHITE,
    Colour,
    Sprite,
    any_colour,
    blend,
    filled,
    hsv,
    inked,
    mix,
    polygon,
    rounded,
    stamp,
)
from models.scenes.stock import Stock, lettering
from models.scenes.tables import pattern

LENGTH = 176
STYLES = {
    "column": 3,
    "dice": 3,
    "pips": 4,
    "scatter": 3,
    "portrait": 2,
    "court": 3,
    "numeral": 3,
    "emblem": 1,
    "jumbo": 1,
    "panel": 1,
}
COUNTED_STYLES = ("column", "dice", "pips", "scatter")

# Places on a three by five grid, as digits: column, then row.
DICE = ["12", "00 24", "00 12 24", "00 20 04 24", "00 20 12 04 24", "00 20 02 22 04 24"]
PIPS = ["12", "10 14", "10 12 14", *DICE[3:], "00 20 11 02 22 04 24", "00 20 11 02 22 13 04 24"]
FOUR_ROWS = [(x, y / 3) for x in (0.0, 1.0) for y in range(4)]


@dataclass(frozen=True)
class Traits:
    count: int
    ink: int
    motif: int
    shading: Shading
    odd_one: bool  # One item is another motif.
    mark: int | None = None  # Which of the deck's small marks it has.


class Deck:
    """With `by_count_or_colour`, the faces differ in nothing else, as monkeys do.

    With a `mark_size`, as a share of a card's length, they come in sets of near twins that differ only in one mark.
    A `subtle` deck has inks of nearer hues, or faint stripes.
    """

    def __init__(
        self,
        rng: Random,
        stock: Stock,
        faces: int,
        by_count_or_colour: bool = False,
        mark_size: float = 0,
        subtle: bool = False,
    ) -> None:
        self._rng, self._seed = rng, rng.getrandbits(32)
        styles = COUNTED_STYLES if by_count_or_colour else list(STYLES)
        self.style = rng.choices(styles, [STYLES[style] for style in styles])[0]
        self.style = rng.choice([self.style, "column", "numeral"]) if subtle else self.style
        self.aspect = rng.choice([1.4, 1.4, 1.55, rng.uniform(1.25, 1.75)])
        self._size = (round(LENGTH / self.aspect), LENGTH)
        self._paper = blend(WHITE, hsv(rng.uniform(0.08, 0.16), 0.25, 0.92), rng.random() ** 3)
        self._inks = _palette(rng, subtle)
        illustrated = self.style == "portrait" or (
            self.style in COUNTED_STYLES and rng.random() < (0.8 if self.style in ("dice", "scatter") else 0.2)
        )
        self._pictures = motifs.pictures(rng, stock, 3) if illustrated else []
        self._shapes = motifs.shapes(rng, 3)
        self._dyed = by_count_or_colour or rng.random() < 0.4
        self._hatching = rng.randint(2, 7), rng.randint(2, 7), rng.uniform(0.14, 0.45) / (1 + subtle)
        plain = {"column": 0.85, "pips": 0.85, "court": 0.9, "dice": 0.55, "emblem": 0.9, "jumbo": 0.9}.get(
            self.style, 0.2
        )
        self.ground = "paper" if rng.random() < plain else rng.choice(["ink", "ink", "pale", "scene", "scene"])
        self._border = rng.randint(5, 13) if rng.random() < 0.75 else 0
        self._scenery = pattern(rng, self._size)
        self._index = rng.random() < {"column": 0.15, "dice": 0.25, "scatter": 0.6, "emblem": 0, "jumbo": 0}.get(
            self.style, 0.92
        )
        self._index_size = rng.uniform(14, 22) if self.style in ("pips", "court") else rng.uniform(20, 34)
        self._badge = rng.random() < 0.5 and self.ground != "paper"
        self._fonts, self._font = stock.fonts, rng.choice(stock.fonts)
        self._numeral_size = 0.7 + self._seed % 7 / 20
        self._numerals = [*map(str, range(1, 11))] if self.style in COUNTED_STYLES else rng.sample("AKQJ2345789", 10)
        self._spread = rng.uniform(0.85, 1.1)
        self._squat = rng.uniform(0.4, 0.7) if rng.random() < 0.7 else 1.0
        self._collage = [stock.picture(rng) for _ in range(8)] if self.style == "court" else []
        self._same_courts = rng.random() < 0.4  # A rank's picture is the same in every suit.
        self._rim = any_colour(rng) if self.ground == "paper" and rng.random() < 0.15 else None
        self._emblems = [motifs.silhouette(rng, stock) for _ in range(4)] if self.style in ("emblem", "jumbo") else []
        if self.style == "numeral" and rng.random() < 0.7:  # A bold ground in a white border.
            self.ground, self._border, self._rim, self._badge = "ink", rng.randint(6, 13), None, False
            self._numerals = rng.sample("3856092714", 10)
        if self.style == "panel":
            self.ground, self._index, self._badge, self._index_size = "paper", True, False, rng.uniform(26, 40)
        self.traits = self._choose_traits(faces, by_count_or_colour)
        self.marks = Marks(rng, stock, self._size, mark_size, self._inks, self._paper) if mark_size else None
        if self.marks:
            marks = range(len(self.marks))
            self.traits = [replace(traits, mark=mark) for traits in self.traits for mark in marks][:faces]

    def _choose_traits(self, faces: int, by_count_or_colour: bool) -> list[Traits]:
        rng = self._rng
        most = {"column": 3, "dice": 6, "pips": 10, "scatter": 5}.get(self.style, 4)
        first = min(rng.randint(1, most), most - 2)
        counts = range(1, min(most, 6) + 1) if by_count_or_colour else range(first, min(first + 3, most) + 1)
        if self.style == "portrait" and not self._index:
            counts = range(1, 2)
        inks = range(4 if not self._pictures or self._dyed or self.ground == "ink" else 1)
        if by_count_or_colour:
            options = [Traits(count, ink, 0, Shading.SOLID, False) for ink in inks for count in counts]
            return options[:faces]
        hatched = not self._pictures and self.style in ("column", "dice") and rng.random() < 0.75
        mixed = bool(self._pictures) and self.style in ("dice", "scatter")
        axes: list[Sequence[object]] = [
            counts,
            inks,
            range(1 if self.style == "numeral" else 3),
            list(Shading) if hatched else [Shading.SOLID],
            [False, True] if mixed else [False],
        ]
        options = [Traits(*choice) for choice in itertools.product(*axes)]  # type: ignore[arg-type]
        options = [traits for traits in options if traits.count > 2 or not traits.odd_one]
        # The nearest neighbours of one face: those are the ones that get confused.
        centre = vars(rng.choice(options))
        options.sort(key=lambda traits: sum(vars(traits)[key] != centre[key] for key in centre) + rng.random() * 1.3)
        return options[:faces]

    def reprinted(self) -> "Deck":
        """Another edition, whose large numerals are set in another font and a slightly different size."""
        rng, edition = self._rng, copy(self)

        def cut(font: Path) -> list[bool]:
            return [word in font.name for word in ("Bold", "Italic", "Serif")]

        edition._font = rng.choice([font for font in self._fonts if cut(font) == cut(self._font)])
        edition._numeral_size = self._numeral_size * rng.uniform(0.9, 1.1)
        return edition

    def back(self) -> Picture:
        return self._framed(pattern(Random(self._seed), self._size))

    def face(self, traits: Traits) -> Picture:
        ink = self._inks[traits.ink]
        face = self._background(ink)
        drawn_in = self._paper if self.ground == "ink" else ink
        if self.style in COUNTED_STYLES:
            for n, quad in enumerate(self._places(traits.count)):
                motif = (traits.motif + (traits.odd_one and n == 1)) % 3
                stamp(face, self._motif(motif, ink, drawn_in, traits.shading), quad)
        elif self.style == "court":
            self._paint_court(face, traits)
        elif self.style == "panel":
            self._paint_panel(face, traits, ink)
        elif self.style == "emblem":
            self._paint_emblem(face, traits, drawn_in)
        elif self.style == "jumbo":
            self._paint_jumbo(face, traits, drawn_in)
        else:
            self._paint_centrepiece(face, traits, ink, drawn_in)
        if self._index:
            self._paint_index(face, traits, ink, drawn_in)
        if self.marks and traits.mark is not None:
            self.marks.paint(face, traits.mark)
        return face

    def _background(self, ink: Colour) -> Picture:
        if self._rim:
            inside = rounded(self._size, self._seed % 9, 3 + self._seed % 5).astype(np.float32) / 255
            return mix(filled(self._size, self._rim), filled(self._size, self._paper), inside)
        if self.ground == "paper":
            return filled(self._size, self._paper)
        colour = ink if self.ground == "ink" else blend(ink, WHITE, 0.6) if self.ground == "pale" else WHITE
        share = 0.3 if self.ground == "scene" else 0.2 * (self._seed % 2)
        return self._framed(cv2.addWeighted(filled(self._size, colour), 1 - share, self._scenery, share, 0))

    def _framed(self, panel: Picture) -> Picture:
        if not self._border:
            return panel
        inside = rounded(self._size, self._seed % 9, self._border).astype(np.float32) / 255
        return mix(filled(self._size, self._paper), panel, inside)

    def _motif(self, motif: int, ink: Colour, drawn_in: Colour, shading: Shading) -> Sprite:
        if not self._pictures:
            return motifs.shaded(self._shapes[motif], drawn_in, shading, *self._hatching)
        picture = self._pictures[motif]
        return motifs.dyed(picture, ink) if self._dyed and self.ground != "ink" else picture

    def _places(self, count: int) -> list[Picture]:
        width, spread = self._size[0], self._spread
        if self.style == "column":
            wide = width * (0.66 if self._squat < 1 else 0.34) * spread
            tall, step = min(wide * self._squat, LENGTH * 0.23), LENGTH * 0.26 * spread
            return [box(width / 2, LENGTH / 2 + (n - (count - 1) / 2) * step, wide, tall) for n in range(count)]
        if self.style == "scatter":
            rng = Random(self._seed + (count if self._seed % 3 else 0))
            side = width * spread * (0.42 if self._seed % 3 == 0 else 0.78 / math.sqrt(count))
            cells = rng.sample([(0.3, 0.24), (0.7, 0.3), (0.3, 0.7), (0.7, 0.76), (0.5, 0.5)], 5)[:count]
            cells = [(0.5, 0.5)] if side > 0.6 * width else cells
            return [box(x * width, y * LENGTH, side, side, rng.gauss(0, 0.3)) for x, y in cells]
        if count > len(PIPS):
            cells = FOUR_ROWS + ([(0.5, 0.5)] if count == 9 else [(0.5, 1 / 6), (0.5, 5 / 6)])
        else:
            grid = (DICE if self.style == "dice" else PIPS)[count - 1]
            cells = [(int(cell[0]) / 2, int(cell[1]) / 4) for cell in grid.split()]
        side = width * spread * (0.32 if self.style == "dice" else 0.19 + self._seed % 7 / 100)
        span = 0.48 if self.style == "dice" else 0.4
        return [
            box(width * (0.5 + (x - 0.5) * span), LENGTH * (0.19 + 0.62 * y), side, side * 1.15, turn)
            for x, y in cells
            for turn in [math.pi * (y > 0.5 and self.style == "pips")]
        ]

    def _paint_centrepiece(self, face: Picture, traits: Traits, ink: Colour, drawn_in: Colour) -> None:
        width = self._size[0]
        if self.style == "portrait":
            side = width * 0.85 * self._spread
            sprite = self._motif(traits.motif, ink, drawn_in, Shading.SOLID)
            stamp(face, sprite, box(width / 2, LENGTH / 2, side, side * 1.25, (self._seed % 5 - 2) * 0.15))
            return
        axes = (int(width * 0.34), int(LENGTH * 0.42))
        ring = self._seed % 3 == 0  # The oval is only outlined.
        stroke = 3 + self._seed % 4 if ring else -1
        cv2.ellipse(face, (width // 2, LENGTH // 2), axes, self._seed % 70 - 35, 0, 360, drawn_in, stroke, cv2.LINE_AA)
        colour = drawn_in if ring else ink if self.ground == "ink" else self._paper
        figure, size = lettering(self._numerals[traits.count - 1], self._font), self._numeral_size
        place = box(width / 2, LENGTH / 2, min(0.4 * width, 74 * figure.shape[1] / len(figure)) * size, 74 * size)
        for shift in ((-1, -1), (1, -1), (-1, 1), (2, 2)) * (self._seed % 5 < 3):  # A dark outline.
            stamp(face, inked(figure, BLACK), np.add(place, shift))
        stamp(face, inked(figure, colour), place)

    def _paint_panel(self, face: Picture, traits: Traits, ink: Colour) -> None:
        """Pips in a frame that looks like a smaller card, with room round it for big indices."""
        width, scale = self._size[0], 0.58 * self._spread
        frame = box(width / 2, LENGTH / 2, width * scale * 0.92, LENGTH * scale)
        polygon(face, frame, blend(self._paper, (150, 230, 250), self._seed % 3 / 4))
        polygon(face, frame, self._inks[self._seed % 4], 1)
        for quad in self._places(traits.count):
            stamp(face, inked(self._shapes[traits.motif], ink), (quad - frame.mean(0)) * scale + frame.mean(0))

    def _paint_emblem(self, face: Picture, traits: Traits, ink: Colour) -> None:
        """One figure in the middle, and a suit in two corners."""
        width, side, pip = self._size[0], self._size[0] * 0.45 * self._spread, self._index_size * 0.7
        stamp(face, inked(self._emblems[traits.count - 1], ink), box(width / 2, LENGTH / 2, side, side * 1.1))
        for x, y, turn in ((12 + pip / 2, 13 + pip / 2, 0), (width - 12 - pip / 2, LENGTH - 13 - pip / 2, math.pi)):
            stamp(face, inked(self._shapes[traits.motif], ink), box(x, y, pip * 0.9, pip, turn))

    def _paint_jumbo(self, face: Picture, traits: Traits, ink: Colour) -> None:
        """A large rank and suit at each end, round a device that every face shares."""
        width, side = self._size[0], self._size[0] * 0.33 * self._spread
        stamp(face, inked(self._emblems[0], BLACK), box(width / 2, LENGTH / 2, side * 0.8, side * 0.9))
        rank = lettering(self._numerals[traits.count - 1], self._font)
        for mask, across in ((rank, 0.24), (self._shapes[traits.motif], 0.74)):
            for x, y, turn in ((across, 0.19, 0), (1 - across, 0.81, math.pi)):
                stamp(face, inked(mask, ink), box(x * width, y * LENGTH, side, side * 1.2, turn))

    def _paint_court(self, face: Picture, traits: Traits) -> None:
        """Dense line art in a thin frame, the same both ways up. All faces share part of it."""
        width = self._size[0]
        left, top = int(width * 0.16), int(LENGTH * 0.1)
        panel = face[top : LENGTH - top, left : width - left]
        tall, wide = panel.shape[:2]
        inks = [*self._inks[:3], hsv(0.14, 0.8, 0.9), BLACK, self._paper]
        own = traits.count if self._same_courts else replace(traits, mark=None)
        for rng, strokes in ((Random(self._seed), 8), (Random(f"{self._seed}{own}"), 22)):
            for _ in range(strokes):
                x, y = wide * rng.uniform(0.15, 0.85), tall * rng.uniform(0.25, 0.6)
                quad = box(x, y, rng.uniform(5, 22), rng.uniform(15, 55), rng.uniform(0, math.pi))
                polygon(panel, quad, rng.choice(inks))
                polygon(panel, quad, rng.choice(inks), 1)
                for share in np.linspace(0.1, 0.9, rng.randint(0, 6)):
                    ends = quad[:2] + (quad[[3, 2]] - quad[:2]) * share
                    polygon(panel, ends, inks[4], 1)
        stamp(panel, rng.choice(self._collage), box(wide * rng.uniform(0.45, 0.65), tall * 0.17, 34, 38))
        stamp(panel, inked(self._shapes[traits.motif], self._inks[traits.ink]), box(wide * 0.17, tall * 0.12, 20, 23))
        panel[tall - tall // 2 :] = panel[: tall // 2][::-1, ::-1]
        cv2.rectangle(face, (left, top), (width - left, LENGTH - top), inks[self._seed % 5], 1, cv2.LINE_AA)

    def _paint_index(self, face: Picture, traits: Traits, ink: Colour, drawn_in: Colour) -> None:
        tall, small = self._index_size, self.style in ("pips", "court")
        x, y = (self._size[0] * 0.09, 6 + tall / 2) if small else (8 + tall * 0.45, 8 + tall * 0.6)
        numeral = inked(lettering(self._numerals[traits.count - 1], self._font), ink if self._badge else drawn_in)
        for turn in (0, math.pi):
            if self._badge:
                cv2.circle(face, (round(x), round(y)), round(tall * 0.68), self._paper, -1, cv2.LINE_AA)
            stamp(face, numeral, box(x, y, tall * 0.65, tall, turn))
            if small:
                pip = box(x, y + math.cos(turn) * (tall / 2 + 9), 11, 13, turn)
                stamp(face, self._motif(traits.motif, ink, drawn_in, Shading.SOLID), pip)
            x, y = self._size[0] - x, LENGTH - y


def _palette(rng: Random, subtle: bool) -> list[Colour]:
    """Four inks that people would call by different names."""
    hues = [rng.choice([0.0, 0.0, rng.random()])]
    if subtle:  # Such as blue beside a bluish green, or red beside purple.
        hues = [first := rng.choice([0.45, 0.46, 0.84, rng.random()]), first + rng.uniform(0.1, 0.15)]
    while len(hues) < 4:
        hue = rng.random()
        # Greens all look alike, so two hues must lie further apart there.
        if all(abs((hue - other + 0.5) % 1 - 0.5) > (0.22 if 0.17 < hue < 0.5 else 0.13) for other in hues):
            hues.append(hue)
    inks = [hsv(hue, rng.uniform(0.6, 0.95), rng.uniform(0.45, 0.92)) for hue in hues]
    if rng.random() < 0.3 and not subtle:
        inks[1] = BLACK
    return inks
