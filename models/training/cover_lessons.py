"""What the checker is shown, and how its answers are marked.

It is only asked about cards whose print matches, so most of its covered cards have nothing but blank paper hidden.
"""

import math
from dataclasses import dataclass
from random import Random

import cv2
import numpy as np
from torch.nn import functional

from models.contract import CHECKER_CARD, CHECKER_SIZE, STRIDE
from models.geometry import Array, Picture, Quad, box, corner_gap, cut_out, measure, outline
from models.scenes.camera import photograph
from models.scenes.paint import Sprite, polygon
from models.scenes.piles import Lying, Scene
from models.scenes.stock import Stock
from models.training.examples import Examples, Pool, misplaced
from models.training.face_lessons import FLIPS, varied
from models.training.scene_lessons import Marks, Network, tensors

CLEAR, COVERED, BURIED = 0.03, 0.07, 0.6  # Shares under other cards. Between the first two it could go either way.
ASTRAY = 0.11  # Card lengths. An outline this far from the card's is not the card's.
PLAINLY_OTHER, TELLING = 55, 0.03  # Levels by which the print differs, and the share of it that the matcher notices.
BATCH, MOST_MISTAKEN = 40, 3_000


@dataclass(frozen=True)
class _Crop:
    picture: Picture
    covered: Array  # For each cell, the share of it where another card lies on this one. Negative if moot.
    top: bool


class CoverLessons:
    def __init__(self, rng: Random, stock: Stock) -> None:
        self._rng, self._heaps = rng, Examples(rng, stock)
        self._crops = Pool(rng, self._crops_of_a_heap, uses=11, size=30_000)
        self._misjudged: list[_Crop] = []

    def checker(self, network: Network) -> Marks:
        rng, again = self._rng, min(BATCH, len(self._misjudged)) // 4
        crops = [self._misjudged.pop(rng.randrange(len(self._misjudged))) for _ in range(again)]
        crops += [rng.choice(self._crops.draw()) for _ in range(BATCH - again)]
        pictures, covered, top = tensors([self._example(crop) for crop in crops])
        log_odds, cells = network(pictures)
        misses = functional.binary_cross_entropy_with_logits(log_odds, top, reduction="none")
        self._misjudged += [
            crop for crop, miss in zip(crops, misses.tolist(), strict=True) if miss > 0.3 and rng.random() < 0.6
        ]
        del self._misjudged[:-MOST_MISTAKEN]
        return {
            "top": 2 * misses.mean(),
            "covered": 6 * functional.binary_cross_entropy_with_logits(cells, covered.clamp(0, 1), covered > -0.5),
        }

    def _example(self, crop: _Crop) -> tuple[Array, ...]:
        rng, flip = self._rng, self._rng.choice(FLIPS)
        gains = np.diag([math.exp(rng.gauss(0, 0.06)) for _ in range(3)]) * rng.uniform(0.75, 1.15)
        picture = cv2.transform(crop.picture, gains[rng.sample(range(3), 3)] if rng.random() < 0.2 else gains)
        return varied(picture, flip), varied(crop.covered, flip), np.array(crop.top, np.float32)

    def _crops_of_a_heap(self) -> list[_Crop]:
        rng = self._rng
        while not (outlines := self._outlines(*(heap := self._heaps.heap()))):
            pass
        cards, picture = heap[0].cards, photograph(rng, heap[0].picture, rng.uniform(0.3, 1))
        picture, crops = _grainy(rng, picture) if rng.random() < 0.25 else picture, []
        for number, quad in outlines:
            card, astray = cards[number], corner_gap(quad, cards[number].quad) > ASTRAY
            covered = _covered(quad, card, cards[number + 1 :], len(picture)) - 2 * astray
            top = card.under_cards < CLEAR and not astray
            crops.append(_Crop(cut_out(picture, quad, CHECKER_CARD, CHECKER_SIZE), covered, top))
        return crops

    def _outlines(self, scene: Scene, faces: list[Sprite]) -> list[tuple[int, Quad]]:
        """Where a card's print might be matched, by its number. Most heaps with nothing to mislead give none."""
        rng, tops, others = self._rng, [], []
        for number, card in enumerate(scene.settle()):
            if card.hidden - card.under_cards - card.under_fingers > 0.2 or card.under_fingers > 0.45:
                continue
            quad = misplaced(rng, card.quad, scatter := rng.choice([0.004, 0.01, 0.02, 0.028]), scatter / 3)
            if card.under_cards < CLEAR:
                tops.append((number, quad))
                quad = _turned(rng, card.quad)
                if corner_gap(quad, card.quad) > ASTRAY and rng.random() < 0.4 * _passing(
                    scene, quad, faces[card.face]
                ):
                    others.append((number, quad))
            elif COVERED < card.under_cards < BURIED and rng.random() < _passing(scene, card.quad, faces[card.face]):
                others.append((number, quad))
        return tops + others if others or rng.random() < 0.6 else []


def _passing(scene: Scene, quad: Quad, face: Sprite) -> float:
    """Roughly, the chance that the matcher takes this for the whole face."""
    inside, size = box(16, 24, 36, 52), (32, 48)
    seen, art = cut_out(scene.picture, quad, inside, size), cut_out(face, outline(face), inside, size)
    return min(1, TELLING / (float((cv2.absdiff(seen, art[..., :3]).max(2) > PLAINLY_OTHER).mean()) + 1e-6))


def _turned(rng: Random, quad: Quad) -> Quad:
    """One plain figure in the middle of a card matches although the outline is turned or stretched about it."""
    (width, length, angle), (x, y) = measure(quad), quad.mean(0)
    width, length = (side * math.exp(rng.gauss(0, 0.1)) for side in (width, length))
    return misplaced(rng, box(x, y, width, length, angle + rng.uniform(-0.5, 0.5)), 0.02, 0.02)


def _grainy(rng: Random, picture: Picture) -> Picture:
    """In poor light, where an edge between two white cards is fainter than the noise."""
    grain = np.random.default_rng(rng.getrandbits(32)).standard_normal(picture.shape, np.float32) * rng.uniform(1.5, 4)
    dimmed = cv2.addWeighted(
        picture, min(1, rng.uniform(55, 140) / (picture.max() + 1.0)), grain, 1, 0, dtype=cv2.CV_8U
    )
    return cv2.imdecode(cv2.imencode(".jpg", dimmed, [cv2.IMWRITE_JPEG_QUALITY, rng.randint(70, 95)])[1], 1)


def _covered(seen_at: Quad, card: Lying, later: list[Lying], side: int) -> Array:
    own, others = np.zeros((2, side, side), np.uint8)
    polygon(own, card.quad, (255,))
    for other in later:
        polygon(others, other.quad, (255,))
    crop = cut_out(cv2.min(own, others), seen_at, CHECKER_CARD, CHECKER_SIZE)
    return cv2.resize(crop, None, fx=1 / STRIDE, fy=1 / STRIDE, interpolation=cv2.INTER_AREA) / np.float32(255)
