"""Training examples, made to order and kept for a while, since making one costs more than learning from it."""

import math
from collections import deque
from collections.abc import Callable
from random import Random
from typing import Generic, TypeVar

import cv2
import numpy as np

from models.contract import FINDER_CARDS, NAMER_CARD, NAMER_SIZE
from models.geometry import Array, Picture, box, cut_out, measure
from models.scenes import clutter, hands
from models.scenes.camera import photograph
from models.scenes.decks import Deck
from models.scenes.paint import Sprite, any_colour, as_card, filled, noise, stamp
from models.scenes.piles import Lying, Scene
from models.scenes.stock import Stock
from models.scenes.tables import any_table, room

SCENE_SIDE = 192  # Twice what the finder sees, so that the squarer has detail to look at.
T = TypeVar("T")


class Pool(Generic[T]):
    """Hands out each thing that it makes about `uses` times."""

    def __init__(self, rng: Random, make: Callable[[], T], uses: float, size: int) -> None:
        self._rng, self._make, self._uses = rng, make, uses
        self._things: deque[T] = deque(maxlen=size)

    def draw(self) -> T:
        if len(self._things) < 20 or self._rng.random() * self._uses < 1:
            self._things.append(self._make())
            return self._things[-1]
        return self._rng.choice(self._things)


class Examples:
    def __init__(self, rng: Random, stock: Stock) -> None:
        self._rng, self._stock = rng, stock
        self._decks = Pool(rng, self._deck_of_cards, uses=10, size=1500)
        self._hands = Pool(rng, lambda: hands.hand(rng, rng.random()), uses=20, size=300)
        self._tables = Pool(
            rng,
            lambda: rng.choice([any_table, any_table, any_table, room])(rng, (SCENE_SIDE, SCENE_SIDE)),
            uses=5,
            size=4000,
        )

    def _deck_of_cards(self) -> list[Sprite]:
        deck, radius = Deck(self._rng, self._stock, 30), self._rng.uniform(0.015, 0.07)
        faces = [deck.face(traits) for traits in self._rng.sample(deck.traits, 3)]
        return [as_card(face, radius) for face in faces + [deck.back()] * (self._rng.random() < 0.2)]

    def scene(self) -> tuple[Picture, list[Lying]]:
        rng, faces = self._rng, self._decks.draw()
        length = 2 * math.exp(rng.uniform(*map(math.log, FINDER_CARDS)))
        if rng.random() < 0.3:  # Real decks mix busy faces with plain ones.
            faces = faces + [cv2.resize(face, faces[0].shape[1::-1]) for face in self._decks.draw()]
        scene = Scene(rng, self._tables.draw().copy(), length, min(abs(rng.gauss(0, 0.3)), 0.7))

        def anywhere(margin: float = 0) -> tuple[float, float]:
            return rng.uniform(margin, SCENE_SIDE - margin), rng.uniform(margin, SCENE_SIDE - margin)

        for _ in range(rng.choice([0, 0, 0, 1, 2])):
            scene.put(clutter.anything(rng, self._stock), *anywhere(), length * rng.uniform(0.6, 2), over_cards=False)
        kind = rng.choices(["pile", "fan", "grid", "bare", "too close", "too far"], [50, 24, 11, 5, 7, 3])[0]
        if kind == "pile":
            if rng.random() < 0.25:
                scene.pile(faces, *anywhere(-30), rng.randint(1, 2))
            scene.pile(faces, *anywhere(min(length * 0.55, 84)), rng.choice([1, 2, 2, 3, 3, 4, 5, 7, 10, 18]))
        elif kind == "fan":
            scene.fan(faces, *anywhere(min(length * 0.55, 84)), rng.randint(2, 4))
        elif kind == "grid":
            self._lay_grid(scene, faces, *anywhere(length * 0.55))
        elif kind != "bare":  # Part of a big card is not a small card, nor is a small one with the table round it.
            scene.card_length = rng.uniform(220, 600) if kind == "too close" else rng.uniform(20, 45)
            rng.choice([scene.pile, scene.fan])(faces, *anywhere(30), rng.randint(1, 3))
        if scene.cards and rng.random() < 0.25:
            scene.reach(
                self._hands.draw(), scene.cards[-1].quad, rng.choice([rng.uniform(0, 0.5), rng.uniform(0, 2.5)])
            )
        elif rng.random() < 0.05:
            scene.put(clutter.anything(rng, self._stock), *anywhere(30), length * rng.uniform(0.7, 1.6))
        return photograph(rng, scene.picture, rng.uniform(0.3, 1)), scene.settle()

    def _lay_grid(self, scene: Scene, faces: list[Sprite], x: float, y: float) -> None:
        rng, length = self._rng, scene.card_length
        angle, gap = rng.uniform(0, math.pi), length * rng.uniform(0, 0.16)
        cos, sin, width = math.cos(angle), math.sin(angle), length * faces[0].shape[1] / faces[0].shape[0]
        for column, row in [(c, r) for c in (-1, 1, 0) for r in (-1, 1, 0) if c == r == 0 or rng.random() < 0.7]:
            across, down = column * (width + gap), row * (length + gap)
            place = x + across * cos - down * sin, y + across * sin + down * cos
            scene.lay(faces, rng.randrange(len(faces)), *place, rng.gauss(angle, 0.035))

    def faces(self, count: int) -> list[Picture]:
        """Faces of one deck that are hard to tell apart."""
        deck = Deck(self._rng, self._stock, count)
        return [deck.face(traits) for traits in deck.traits]

    def view(self, face: Picture, harshness: float) -> tuple[Picture, Array]:
        """The face as the namer would get it, and how much of each pixel fingers hide."""
        rng = self._rng
        length = rng.choice([rng.uniform(68, 100), rng.uniform(100, 150)])
        width = length * face.shape[1] / face.shape[0]
        size = (int(width) + 12, int(length) + 12)
        picture, fingers = filled(size, any_colour(rng)), np.zeros(size[::-1], np.float32)
        quad = box(size[0] / 2, size[1] / 2, width, length)
        stamp(picture, as_card(face), quad)
        if rng.random() < 0.3:  # A bent card.
            x, y = np.meshgrid(np.arange(size[0], dtype=np.float32), np.arange(size[1], dtype=np.float32))
            bend = noise(rng, size, (3, 3), 2) * length * 0.005
            picture = cv2.remap(
                picture, x + bend[..., 0], y + bend[..., 1], cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE
            )
        if rng.random() < 0.15 * harshness:
            corner, centre = quad[rng.randrange(4)], quad.mean(0)
            bearing = math.atan2(*(corner - centre)[::-1]) + rng.gauss(0, 0.5)
            tip_x, tip_y = corner + (centre - corner) * rng.uniform(0.1, 0.8)
            pose = hands.touching(tip_x, tip_y, bearing, length * rng.uniform(0.8, 1.25))
            stamp(picture, self._hands.draw(), pose, (0.25, 2, rng.uniform(-3, 3), rng.uniform(-3, 3)), fingers)
        seen = misplaced(rng, quad, rng.choice([0.004, 0.008, 0.014]), shift=0.008)
        picture = photograph(rng, picture, harshness)
        return cut_out(picture, seen, NAMER_CARD, NAMER_SIZE), cut_out(fingers, seen, NAMER_CARD, NAMER_SIZE)


def misplaced(rng: Random, quad: Array, scatter: float, shift: float) -> Array:
    """Corners as a model might report them. The spreads are shares of the card's length."""
    errors = np.array([[rng.gauss(0, scatter) for _ in "xy"] for _ in range(4)])
    wrong: Array = quad + (errors + np.array([rng.gauss(0, shift) for _ in "xy"])) * measure(quad)[1]
    return wrong
