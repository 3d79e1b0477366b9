"""Cards as the camera sees them: lying flat, or held, and then tilted, bent and blurred."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, lru_cache

import cv2
import numpy as np

from device.decks.deck_store import BACK
from device.sim.sprites import NOTHING, CutOut, Patch, cut_out, placed, shift, smear_of, towards, turn
from models.geometry import Array, Picture, mapping, outline, shrink
from models.scenes.paint import filled, rounded

ROWS, MARGIN = 150, 8  # Of a card's cut-out.
CAMERA_HEIGHT = 7  # Card lengths. A low camera, which makes the most of a card's tilt.
BENDS = 8  # The steps in which a card bends.
PLAIN_BACK = (140, 80, 40)  # For a deck that was taught no back.


@dataclass(frozen=True)
class Card:
    """A card at rest. At an angle of 0 it is upright in the frame."""

    face: str
    x: float
    y: float
    angle: float

    @property
    def middle(self) -> Array:
        return np.array([self.x, self.y])


@dataclass(frozen=True)
class Held:
    card: Card  # Where it would lie if it were flat.
    pivot: Array  # It tilts about the line through this point,
    axis: float  # on this bearing.
    tilt: float  # Past a quarter turn either way, its back shows.
    bend: float  # From 0 to 1.
    travel: Array  # How far it moved while the shutter was open.


class DrawnCards:
    def __init__(self, pictures: Mapping[str, Picture], length: float, shadow: Array) -> None:
        self._pictures, self.length, self._shadow = pictures, length, shadow
        any_face = next(iter(pictures.values()))
        self._size = round(ROWS * any_face.shape[1] / any_face.shape[0]), ROWS
        self.width = length * self._size[0] / ROWS
        self._opacity = np.pad(rounded(self._size, round(0.04 * ROWS)), MARGIN)
        self._sprite, self._bend_of = cache(self._draw_sprite), cache(self._draw_bend)
        self._bent = lru_cache(64)(self._bend)
        shade = (cv2.GaussianBlur(self._opacity, (0, 0), 3.5) * 0.3).astype(np.uint8)
        self._cast = cut_out(np.zeros((*shade.shape, 3), np.uint8), shade)
        self.look_from(np.eye(3))

    @property
    def faces(self) -> list[str]:
        return sorted(self._pictures.keys() - {BACK})

    def look_from(self, view: Array) -> None:
        """`view` maps the table to the frame."""
        self._view, self.lying = view, lru_cache(128)(self._place)

    def held(self, held: Held) -> list[Patch]:
        card, cos = held.card, math.cos(held.tilt)
        sprite = self._bent(card.face if cos > 0 else BACK, round(held.bend * BENDS))
        if (lit := 0.6 + 0.4 * abs(cos)) < 0.98:  # It faces away from the lamp.
            sprite = cv2.multiply(sprite, np.array([lit, lit, lit, 1.0]))
        flat = np.c_[outline(sprite), np.ones(4)] @ self._flat(card).T
        offsets, along = flat[:, :2] - held.pivot, towards(held.axis)
        aside = towards(held.axis + math.pi / 2)
        sideways = offsets @ aside
        ground = held.pivot + np.outer(offsets @ along, along) + np.outer(sideways * cos, aside)
        heights = sideways * math.sin(held.tilt)
        heights = (heights - heights.min()) / self.length + 0.1 * held.bend
        seen = card.middle + (ground - card.middle) * (CAMERA_HEIGHT / (CAMERA_HEIGHT - heights))[:, None]
        if abs(cos) < 0.12 or not cv2.isContourConvex(seen.astype(np.float32)):  # Edge on, it cannot be seen.
            return []
        cast = ground + self._shadow * (0.1 + heights.mean())
        smear = smear_of(held.travel * ROWS / self.length, card.angle)
        corners = outline(sprite)
        shadow = np.r_[cv2.getAffineTransform(corners[:3], cast[:3].astype(np.float32)), [[0, 0, 1]]]
        return [
            placed(self._cast, self._view @ shadow, smooth=False),
            placed(sprite, self._view @ mapping(corners, seen), smear),
        ]

    def _place(self, card: Card) -> Patch:
        return placed(self._sprite(card.face), self._view @ self._flat(card))

    def _bend(self, face: str, steps: int) -> CutOut:
        across, down, light = self._bend_of(steps)
        bent = cv2.remap(self._sprite(face), across, down, cv2.INTER_LINEAR, borderValue=NOTHING)
        return cv2.multiply(bent, light, scale=1 / 255)

    def _flat(self, card: Card) -> Array:
        scale, (rows, columns) = self.length / ROWS, self._opacity.shape
        centred = np.diag([scale, scale, 1]) @ shift(-columns / 2, -rows / 2)
        matrix: Array = shift(card.x, card.y) @ turn(card.angle) @ centred
        return matrix

    def _draw_sprite(self, face: str) -> CutOut:
        if face == BACK and BACK not in self._pictures:
            picture = cv2.rectangle(filled(self._size, PLAIN_BACK), (0, 0), self._size, (235, 235, 235), 12)
        else:
            picture = shrink(self._pictures[face], self._size)
        shadow = cv2.GaussianBlur(np.roll(self._opacity, (2, 1), (0, 1)), (0, 0), 1.4) * 0.35
        colour = cv2.copyMakeBorder(picture, MARGIN, MARGIN, MARGIN, MARGIN, cv2.BORDER_REPLICATE)
        return cut_out(colour, self._opacity, shadow.astype(np.uint8))

    def _draw_bend(self, steps: int) -> tuple[Array, Array, Picture]:
        """A corner curls up from the table: it looks shorter, its edges curve, and it catches less light."""
        rows, columns = self._opacity.shape
        y, x = np.mgrid[:rows, :columns].astype(np.float32)
        curl = steps / BENDS * np.clip(1.1 - (0.75 * y / rows + 0.45 * x / columns), 0, 1) ** 2
        light = (255 * (1 - 0.3 * curl)).astype(np.uint8)
        return x - 0.1 * ROWS * curl, y - 0.16 * ROWS * curl, cv2.merge([light] * 3 + [np.full_like(light, 255)])
