"""Overhead scenes of untidy piles, with the truth about every card in them."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random

import cv2
import numpy as np

from models.geometry import Array, Picture, Quad, area, box, mapping, moved, outline, polygon_mask
from models.scenes import hands
from models.scenes.paint import Sprite, mix, polygon, stamp

Shadow = tuple[float, float, float, float]
Pose = Callable[[float, float, float, float], Quad]
BEND_MARGIN = 8  # Pixels.


@dataclass
class Lying:
    face: int
    quad: Quad
    under_cards: float = 0.0  # The share of it that other cards cover.
    hidden: float = 0.0  # The share hidden by anything, the picture's edge included.
    under_fingers: float = 0.0  # The share that a hand hides.

    @property
    def on_top(self) -> bool:
        return self.under_cards < 0.03 and self.hidden < 0.1

    @property
    def covered(self) -> bool:
        """Between this and `on_top` lie cards that people would argue about."""
        return self.under_cards > 0.1 or self.hidden > 0.22

    @property
    def readable(self) -> bool:
        """On top, though fingers may hide half of it."""
        return self.under_cards < 0.03 and self.hidden < 0.5 and self.hidden - self.under_fingers < 0.16

    @property
    def unreadable(self) -> bool:
        return self.under_cards > 0.1 or self.hidden > 0.7 or self.hidden - self.under_fingers > 0.3


class Scene:
    """A square of table seen from up to `slant` radians off the vertical, on which things are laid in order."""

    def __init__(self, rng: Random, table: Picture, card_length: float, slant: float) -> None:
        self.picture, self.card_length, self._rng = table, card_length, rng
        self.cards: list[Lying] = []
        self._side = table.shape[0]
        self._view = _view(rng, self._side, card_length, slant)
        self._things = np.zeros(table.shape[:2], np.float32)
        self._fingers = np.zeros_like(self._things)
        self._sun = rng.uniform(0, 2 * math.pi)
        self._relief = rng.choice([rng.uniform(0.03, 0.22), rng.uniform(0.2, 0.6)])

    def _shadow(self, height: float) -> Shadow:
        reach = height * self.card_length * self._rng.uniform(0.3, 1.5)
        darkness = self._relief * self._rng.uniform(0.6, 1.3)
        return darkness, 0.5 + reach / 2, reach * math.cos(self._sun), reach * math.sin(self._sun)

    def lay(self, faces: Sequence[Sprite], face: int, x: float, y: float, angle: float) -> None:
        sprite, length = faces[face], self.card_length
        flat = box(x, y, length * sprite.shape[1] / sprite.shape[0], length, angle)
        curl = np.array([[self._rng.gauss(0, 0.004) * length for _ in "xy"] for _ in range(4)])
        quad = moved(flat + curl, self._view)
        wear = 1 - 0.08 * self._rng.random() ** 2
        stamp(self.picture, cv2.multiply(sprite, np.array([wear, wear, wear, 1])), quad, self._shadow(0.008))
        self.cards.append(Lying(face, quad))

    def pile(self, faces: Sequence[Sprite], x: float, y: float, depth: int) -> None:
        """The last card lies on (x, y)."""
        rng = self._rng
        spread = self.card_length * rng.choice([0.02, 0.06, 0.1, 0.16, 0.28])
        twist, angle = rng.choice([0.04, 0.15, 0.35, 1.0]), rng.uniform(0, 2 * math.pi)
        for _ in range(depth - 1):
            self.lay(
                faces, rng.randrange(len(faces)), rng.gauss(x, spread), rng.gauss(y, spread), rng.gauss(angle, twist)
            )
        self.lay(faces, rng.randrange(len(faces)), x, y, angle)

    def loose_pile(self, faces: Sequence[Sprite], x: float, y: float, depth: int) -> None:
        """The last card has landed on (x, y), at the edge of the others or beside them."""
        bearing, away = self._rng.uniform(0, 2 * math.pi), self.card_length * self._rng.uniform(0.4, 1)
        self.pile(faces, x + away * math.cos(bearing), y + away * math.sin(bearing), depth)
        self.lay(faces, self._rng.randrange(len(faces)), x, y, self._rng.uniform(0, 2 * math.pi))

    def fan(self, faces: Sequence[Sprite], x: float, y: float, depth: int) -> None:
        """Cards slid off one another, nearly parallel, so that together they look like one larger card."""
        rng, angle = self._rng, self._rng.uniform(0, 2 * math.pi)
        bearing = angle + rng.choice([0, 0, math.pi / 2, rng.uniform(0, math.pi)]) + rng.gauss(0, 0.15)
        step, twist = self.card_length * rng.uniform(0.1, 0.58), rng.gauss(0, rng.choice([0.03, 0.25]))
        for under in range(depth - 1, -1, -1):
            place = x + under * step * math.cos(bearing), y + under * step * math.sin(bearing)
            self.lay(faces, rng.randrange(len(faces)), *place, angle + under * twist)

    def put(self, sprite: Sprite, x: float, y: float, length: float, over_cards: bool = True) -> None:
        quad = box(x, y, length * sprite.shape[1] / sprite.shape[0], length, self._rng.uniform(0, 2 * math.pi))
        stamp(self.picture, sprite, moved(quad, self._view), self._shadow(0.03), self._things if over_cards else None)

    def reach(self, hand: Sprite, card: Quad, depth: float, pose: Pose = hands.touching) -> None:
        """Fingertips come in over a corner or a side: to the edge at a `depth` of 0, the middle at 1."""
        rng, centre, corner = self._rng, card.mean(0), self._rng.randrange(4)
        edge = card[corner] + (card[corner - 1] - card[corner]) * rng.choice([0, rng.random()])
        bearing = math.atan2(*(edge - centre)[::-1]) + rng.gauss(0, 0.4)
        x, y = edge + (centre - edge) * depth
        self.arm(hand, pose(x, y, bearing, self.card_length * rng.uniform(0.8, 1.5)))

    def arm(self, hand: Sprite, quad: Quad, smear: float = 0) -> None:
        """It moves by `smear` pixels while the shutter is open."""
        before = self.picture.copy()
        stamp(self.picture, hand, quad, self._shadow(self._rng.choice([0.04, 0.1, 0.25])), self._fingers)
        if smear:
            self._smear(before, self._fingers, smear)

    def hold(self, faces: Sequence[Sprite], x: float, y: float, grip: Sprite) -> None:
        """A card still in the hand: lifted, tilted, bent, and often moving."""
        rng, face, lift = self._rng, self._rng.randrange(len(faces)), self._rng.random() ** 2
        sprite, length = faces[face], self.card_length * (1 + 0.15 * lift)
        flat = box(0, 0, length * sprite.shape[1] / sprite.shape[0], length, rng.uniform(0, 7))
        tilted = moved(flat, _view(rng, 0, length, rng.uniform(0, 0.85) * lift)) + np.array([x, y])
        tilted[rng.randrange(4)] += [rng.gauss(0, 0.035) * lift * length for _ in "xy"]
        quad = moved(tilted, self._view)
        before, cover = self.picture.copy(), np.zeros_like(self._things)
        sprite = _bent(rng, cv2.multiply(sprite, np.array([1 - 0.25 * lift * rng.random()] * 3 + [1])), 0.03 * lift)
        padded = moved(outline(sprite), mapping(outline(faces[face]) + BEND_MARGIN, quad))
        stamp(self.picture, sprite, padded, self._shadow(0.008 + 0.08 * lift), cover)
        self.cards.append(Lying(face, quad))
        self.reach(grip, quad, rng.uniform(0.1, 0.85), hands.gripping)
        if rng.random() < 0.6:
            self._smear(before, np.maximum(cover, self._fingers), length * 0.13 * rng.random() ** 1.5)

    def _smear(self, before: Picture, moving: Array, distance: float) -> None:
        """Blur the things that cover `moving`, and not the table behind them."""
        middle, bearing = math.ceil(distance / 2) + 1, self._rng.uniform(0, math.pi)
        streak = np.zeros((2 * middle + 1,) * 2, np.uint8)
        polygon(streak, box(middle + 0.5, middle + 0.5, 0.1, distance + 0.1, bearing), (255,))
        kernel, opacity = (streak / streak.sum()).astype(np.float32), cv2.merge([moving] * 3)
        behind = mix(self.picture, before, moving) * (1 - cv2.filter2D(opacity, -1, kernel))
        self.picture[:] = cv2.convertScaleAbs(behind + cv2.filter2D(self.picture * opacity, -1, kernel))

    def surface(self) -> Array:
        """How much of each pixel shows a card, and how much a hand."""
        cards = np.zeros(self.picture.shape[:2], np.uint8)
        for card in self.cards:
            polygon(cards, card.quad, (255,))
        return np.dstack([cards / np.float32(255) * (1 - self._things) * (1 - self._fingers), self._fingers])

    def settle(self) -> list[Lying]:
        """Work out how much of each card shows."""
        above = np.zeros(self.picture.shape[:2], bool)
        fingers = self._fingers > 0.5
        clear = (self._things < 0.5) & ~fingers
        for card in reversed(self.cards):
            mask = polygon_mask(card.quad, self.picture.shape[1::-1])
            size = max(area(card.quad), int(np.count_nonzero(mask)))
            card.under_cards = np.count_nonzero(mask & above) / size
            card.hidden = 1 - np.count_nonzero(mask & clear & ~above) / size
            card.under_fingers = np.count_nonzero(mask & fingers & ~above) / size
            above |= mask
        return self.cards


def _bent(rng: Random, card: Sprite, bow: float) -> Sprite:
    """With a margin, into which its sides bow by about `bow` of its length. The corners stay where they were."""
    height, width = card.shape[:2]
    x, y = np.meshgrid(*(np.arange(-BEND_MARGIN, side + BEND_MARGIN, dtype=np.float32) for side in (width, height)))
    arch = 4 * (y / height) * (1 - y / height) if rng.random() < 0.7 else 4 * (x / width) * (1 - x / width)
    across, down = (arch * rng.uniform(-1.5, 1.5) * bow * height for _ in "xy")
    padded = cv2.copyMakeBorder(card, 1, 1, 1, 1, cv2.BORDER_REPLICATE)
    padded[0, :, 3] = padded[-1, :, 3] = padded[:, 0, 3] = padded[:, -1, 3] = 0
    return cv2.remap(padded, x + across + 1, y + down + 1, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)


def _view(rng: Random, side: int, card_length: float, slant: float) -> Array:
    """From the table to the picture, for a camera a few card lengths away."""
    towards, distance = rng.uniform(0, 2 * math.pi), card_length * rng.uniform(3, 9)
    cos, sin = math.cos(towards), math.sin(towards)
    turn = np.array([[cos, -sin, side / 2], [sin, cos, side / 2], [0, 0, 1]])
    lean = np.array([[1, 0, 0], [0, math.cos(slant), 0], [0, math.sin(slant) / distance, 1]])
    view: Array = turn @ lean @ np.linalg.inv(turn)
    return view
