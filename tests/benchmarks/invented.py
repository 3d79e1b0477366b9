"""Decks that no model has seen, photographed in named kinds of bad conditions.

The lamps here are written apart from those of training, so that a fault in one is not hidden by the other.
"""

import math
import multiprocessing
from collections import Counter
from functools import cache
from random import Random

import cv2
import numpy as np

from models.scenes.decks import Deck
from models.scenes.paint import as_card, noise
from models.scenes.piles import Scene
from models.scenes.stock import Stock
from models.scenes.tables import any_table
from vision.reading.reader import Reader
from vision.teaching import crops

CONDITIONS = ("deep", "dim", "warm", "uneven", "glare", "blur", "slant", "small")
MARK_SIZES = (0.11, 0.18)  # Of a card's length.
SHARE = 0.25  # Of scenes with each condition, independently: most scenes have two or more.


class InventedDeck:
    """Up to 24 faces, each taught from one photo.

    They differ only by count or colour, except in every fourth deck, where near twins differ only by one small mark.
    """

    def __init__(self, seed, stock, untaught=0, teach_back=False):
        self.rng = Random(f"invented {seed}")
        self.has_twins = seed % 4 == 3
        mark_size = self.rng.uniform(*MARK_SIZES) if self.has_twins else 0
        self.design = deck = Deck(self.rng, stock, 24, by_count_or_colour=True, mark_size=mark_size)
        traits = self.rng.sample(deck.traits, len(deck.traits))
        self.names = [f"{its.count} of ink {its.ink}" + f", mark {its.mark}" * self.has_twins for its in traits]
        self.faces, self.back = [as_card(deck.face(its)) for its in traits], as_card(deck.back())
        self.retakes = 0
        taught = list(zip(self.names, self.faces, strict=True))[untaught:] + [("back", self.back)] * teach_back
        cards = self._teach([face for _, face in taught])
        self.pictures = {name: [card] for (name, _), card in zip(taught, cards, strict=True)}
        self.reader = Reader(self.pictures)

    def _teach(self, faces):
        """A photo that teaching refuses is taken again, as its warning asks. One that it only doubts is kept."""
        cards = {}
        for _ in range(20):
            photos = {n: self._photograph(face) for n, face in enumerate(faces) if n not in cards}
            chosen = crops.choose_crops([crops.search(photo) for photo in photos.values()], [*cards.values()])
            for (n, photo), crop in zip(photos.items(), chosen, strict=True):
                if crop.corners is not None:
                    cards[n] = crops.cut_card(photo, crop.corners)
            if len(cards) == len(faces):
                return [cards[n] for n in range(len(faces))]
            self.retakes += len(faces) - len(cards)
        raise RuntimeError("a face cannot be taught")

    def _photograph(self, face):
        scene = Scene(self.rng, any_table(self.rng, (320, 320)), self.rng.uniform(150, 200), 0.1)
        scene.lay([face], 0, self.rng.gauss(160, 10), self.rng.gauss(160, 10), self.rng.uniform(0, 7))
        return lit(self.rng, scene, set())

    def table(self):
        """An empty scene, its middle, and the conditions that it is to be seen in."""
        rng = self.rng
        conditions = {condition for condition in CONDITIONS if rng.random() < SHARE}
        length = rng.uniform(80, 90) if "small" in conditions else rng.uniform(90, 150)
        side, slant = round(length * 2.4), math.radians(20 if "slant" in conditions else rng.uniform(0, 8))
        middle = rng.gauss(side / 2, length / 12), rng.gauss(side / 2, length / 12)
        return Scene(rng, any_table(rng, (side, side)), length, slant), middle, conditions

    def pile(self):
        scene, middle, conditions = self.table()
        scene.pile(self.faces, *middle, self.rng.randint(10, 30) if "deep" in conditions else self.rng.randint(1, 9))
        return lit(self.rng, scene, conditions), scene.settle(), conditions


def lit(rng, scene, conditions):
    picture, side = scene.picture.astype(np.float32), len(scene.picture)
    x, y = np.meshgrid(*[(np.arange(side, dtype=np.float32) - side / 2) / scene.card_length] * 2)
    if "glare" in conditions:
        apart = (x - rng.gauss(0, 0.25)) ** 2 + (y - rng.gauss(0, 0.25)) ** 2
        picture += (255 - picture) * (np.exp(-apart / rng.uniform(0.1, 0.3) ** 2) * rng.uniform(0.3, 0.6))[..., None]
    if "uneven" in conditions:
        bearing = rng.uniform(0, 2 * math.pi)
        along = (x * math.cos(bearing) + y * math.sin(bearing) + rng.gauss(0, 0.3)) / rng.uniform(0.05, 0.8)
        picture *= (1 - rng.uniform(0.3, 0.55) * (0.5 + 0.5 * np.tanh(along)))[..., None]
    warmth = rng.uniform(0.25, 0.45) if "warm" in conditions else rng.uniform(-0.05, 0.1)
    gain = rng.uniform(0.25, 0.45) if "dim" in conditions else rng.uniform(0.75, 1.05)
    picture *= np.float32([1 - warmth, 1 - warmth / 3, 1]) * gain
    picture = cv2.GaussianBlur(picture, (0, 0), rng.uniform(1, 1.6) if "blur" in conditions else 0.55)
    picture += noise(rng, (side, side), (side, side), 3) * (4 if "dim" in conditions else 2)
    packed = cv2.imencode(".jpg", picture.clip(0, 255).astype(np.uint8), [cv2.IMWRITE_JPEG_QUALITY, 85])[1]
    return cv2.imdecode(packed, cv2.IMREAD_COLOR)


@cache
def held_out_stock():
    return Stock(held_out=True)


def tally(count_deck, seeds, workers):
    """The sum of the counters that `count_deck` gives for these seeds."""
    with multiprocessing.get_context("spawn").Pool(workers) as pool:
        return sum(pool.imap_unordered(count_deck, seeds), Counter())
