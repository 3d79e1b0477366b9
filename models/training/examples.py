"""Training examples, made to order and kept for a while, since making one costs more than learning from it."""

import math
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from random import Random
from typing import Generic, TypeVar

import cv2
import numpy as np

from models.contract import FINDER_CARDS, SURFACE_STRIDE
from models.geometry import Array, Picture, measure
from models.scenes import clutter, hands
from models.scenes.camera import photograph
from models.scenes.decks import Deck
from models.scenes.paint import Sprite, as_card
from models.scenes.piles import Lying, Scene
from models.scenes.stock import Stock
from models.scenes.tables import any_table, baize, print_boxes, room, white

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


@dataclass(frozen=True)
class Example:
    picture: Picture
    cards: list[Lying]
    surface: Array  # On the finder's finer grid: the share of each cell that is card, and that is hand. -1 if moot.


class Examples:
    def __init__(self, rng: Random, stock: Stock) -> None:
        self._rng, self._stock = rng, stock
        self._decks = Pool(rng, self._deck_of_cards, uses=10, size=1500)
        self._hands = Pool(rng, lambda: hands.hand(rng, rng.random()), uses=20, size=300)
        self._grips = Pool(rng, lambda: rng.choice([hands.grip, hands.palm])(rng, rng.random()), uses=25, size=1000)
        surfaces = [*[any_table] * 6, room, room, white, white, baize]
        self._tables = Pool(rng, lambda: rng.choice(surfaces)(rng, (SCENE_SIDE, SCENE_SIDE)), uses=5, size=4000)

    def _deck_of_cards(self) -> list[Sprite]:
        deck, radius = Deck(self._rng, self._stock, 30, self._rng.random() < 0.3), self._rng.uniform(0.015, 0.07)
        faces = [deck.face(traits) for traits in self._rng.sample(deck.traits, 3)]
        return [as_card(face, radius) for face in faces + [deck.back()] * (self._rng.random() < 0.2)]

    def scene(self) -> Example:
        rng, faces = self._rng, self._decks.draw()
        length = 2 * math.exp(rng.uniform(*map(math.log, FINDER_CARDS)))
        if rng.random() < 0.3:  # Real decks mix busy faces with plain ones.
            faces = faces + [cv2.resize(face, faces[0].shape[1::-1]) for face in self._decks.draw()]
        scene = Scene(rng, self._tables.draw().copy(), length, min(abs(rng.gauss(0, 0.3)), 0.7))

        def anywhere(margin: float = 0) -> tuple[float, float]:
            return rng.uniform(margin, SCENE_SIDE - margin), rng.uniform(margin, SCENE_SIDE - margin)

        if rng.random() < 0.15:
            print_boxes(rng, scene.picture, [anywhere(40), anywhere(-30)], length)
        for _ in range(rng.choice([0, 0, 0, 1, 2])):
            scene.put(clutter.anything(rng, self._stock), *anywhere(), length * rng.uniform(0.6, 2), over_cards=False)
        kinds = {"pile": 46, "loose": 10, "fan": 14, "grid": 7, "bare": 14, "too close": 6, "too far": 3}
        (kind,) = rng.choices(list(kinds), list(kinds.values()))
        if kind == "pile":
            if rng.random() < 0.25:
                scene.pile(faces, *anywhere(-30), rng.randint(1, 2))
            scene.pile(faces, *anywhere(min(length * 0.55, 84)), rng.choice([1, 2, 2, 3, 3, 4, 5, 7, 10, 18]))
        elif kind == "loose":
            scene.loose_pile(faces, *anywhere(min(length * 0.55, 84)), rng.randint(1, 6))
        elif kind == "fan":
            scene.fan(faces, *anywhere(min(length * 0.55, 84)), rng.randint(2, 4))
        elif kind == "grid":
            self._lay_grid(scene, faces, *anywhere(length * 0.55))
        elif kind != "bare":  # Part of a big card is not a small card, nor is a small one with the table round it.
            scene.card_length = rng.uniform(220, 600) if kind == "too close" else rng.uniform(20, 45)
            rng.choice([scene.pile, scene.fan])(faces, *anywhere(30), rng.randint(1, 3))
        if rng.random() < 0.42:
            self._add_hand(scene, faces, *anywhere(50))
        elif rng.random() < 0.06:
            scene.put(clutter.anything(rng, self._stock), *anywhere(30), length * rng.uniform(0.7, 1.6))
        cells = SCENE_SIDE // 2 // SURFACE_STRIDE
        surface = cv2.resize(scene.surface(), (cells, cells), interpolation=cv2.INTER_AREA)
        if kind == "too close":
            surface[:] = -1
        return Example(photograph(rng, scene.picture, rng.uniform(0.3, 1)), scene.settle(), surface)

    def heap(self) -> tuple[Scene, list[Sprite]]:
        """Cards that lie on one another, not yet photographed, and their faces."""
        rng, faces, middle = self._rng, self._decks.draw(), SCENE_SIDE / 2
        scene = Scene(rng, self._tables.draw().copy(), rng.uniform(56, 106), min(abs(rng.gauss(0, 0.22)), 0.7))
        x, y = rng.gauss(middle, 10), rng.gauss(middle, 10)
        if rng.random() < 0.08:
            self._lay_grid(scene, faces, x, y)
        else:
            lay = rng.choices([scene.pile, scene.loose_pile, scene.fan], [5, 4, 1.5])[0]
            lay(faces, x, y, rng.choice([1, 1, 2, 2, 3, 4, 6]))
            if rng.random() < 0.7:
                bearing, away = rng.uniform(0, 2 * math.pi), scene.card_length * rng.uniform(0.45, 0.9)
                angle = rng.choice([rng.uniform(0, 7), rng.gauss(measure(scene.cards[-1].quad)[2], 0.2)])
                scene.lay(
                    faces, rng.randrange(len(faces)), x + away * math.cos(bearing), y + away * math.sin(bearing), angle
                )
        if rng.random() < 0.15:
            self._add_hand(scene, faces, rng.gauss(middle, 20), rng.gauss(middle, 20))
        return scene, faces

    def _add_hand(self, scene: Scene, faces: list[Sprite], x: float, y: float) -> None:
        rng, deed = self._rng, self._rng.random()
        hand, pose = rng.choice([(self._hands, hands.touching), *[(self._grips, hands.gripping)] * 3])
        if deed < 0.33:
            scene.hold(faces, x, y, self._grips.draw())
        elif deed < 0.7 and scene.cards:
            scene.reach(hand.draw(), scene.cards[-1].quad, rng.choice([0.6, 1.3, 2.5]) * rng.random(), pose)
        else:  # It passes over, and may be so far past that only the arm shows, or so high that it looks huge.
            bearing, size = rng.uniform(0, 2 * math.pi), scene.card_length * rng.uniform(0.8, rng.choice([1.4, 2.4]))
            past = size * rng.uniform(-0.3, 2.2)
            quad = pose(x - past * math.cos(bearing), y - past * math.sin(bearing), bearing, size)
            scene.arm(hand.draw(), quad, rng.choice([0, min(30, 0.25 * size) * rng.random()]))

    def _lay_grid(self, scene: Scene, faces: list[Sprite], x: float, y: float) -> None:
        rng, length = self._rng, scene.card_length
        angle, gap = rng.uniform(0, math.pi), length * rng.uniform(0, 0.16)
        cos, sin, width = math.cos(angle), math.sin(angle), length * faces[0].shape[1] / faces[0].shape[0]
        for column, row in [(c, r) for c in (-1, 1, 0) for r in (-1, 1, 0) if c == r == 0 or rng.random() < 0.7]:
            across, down = column * (width + gap), row * (length + gap)
            place = x + across * cos - down * sin, y + across * sin + down * cos
            scene.lay(faces, rng.randrange(len(faces)), *place, rng.gauss(angle, 0.035))


def misplaced(rng: Random, quad: Array, scatter: float, shift: float) -> Array:
    """Corners as a model might report them. The spreads are shares of the card's length."""
    errors = np.array([[rng.gauss(0, scatter) for _ in "xy"] for _ in range(4)])
    wrong: Array = quad + (errors + np.array([rng.gauss(0, shift) for _ in "xy"])) * measure(quad)[1]
    return wrong
