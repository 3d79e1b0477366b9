"""One face as a camera shows it, cut out: worn, bent, badly lit, and perhaps under fingers or another card."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

import cv2
import numpy as np

from models.contract import STRIDE
from models.geometry import Array, Picture, Quad, Size, box, cut_out, outline, polygon_mask
from models.scenes import hands
from models.scenes.camera import photograph
from models.scenes.paint import WHITE, Sprite, any_colour, as_card, blend, filled, noise, stamp
from models.training.examples import Pool, misplaced


@dataclass(frozen=True)
class FaceView:
    picture: Picture
    hidden: Array  # For each cell, the share that fingers hide,
    covered: Array  # and the share that another card does.


class FaceViews:
    def __init__(self, rng: Random, card: Quad, size: Size, scatters: Sequence[float]) -> None:
        """The corners are misplaced by one of `scatters`, as a share of the card's length."""
        self._rng, self.card, self._size, self._scatters = rng, card, size, scatters
        self._hands = Pool(rng, lambda: rng.choice([hands.grip, hands.palm])(rng, rng.random()), uses=40, size=600)

    def artwork(self, face: Picture) -> FaceView:
        nothing = self._cells(np.zeros(face.shape[:2], np.float32), outline(face))
        return FaceView(cut_out(face, outline(face), self.card, self._size), nothing, nothing)

    def photo(self, face: Picture, length: float, harshness: float, fingers: bool, under: Picture | None) -> FaceView:
        """The card is `length` pixels long in the camera's picture. `under` is a face that lies over part of it."""
        rng, width = self._rng, length * face.shape[1] / face.shape[0]
        size = (int(width) + 12, int(length) + 12)
        picture, quad = filled(size, rng.choice([WHITE, any_colour(rng)])), box(size[0] / 2, size[1] / 2, width, length)
        hidden, covered = np.zeros((2, *size[::-1]), np.float32)
        stamp(picture, as_card(self._worn(face)), quad)
        if rng.random() < 0.25:  # Print is never quite centred, so the table may show beside a card that is well laid.
            inside = polygon_mask(misplaced(rng, quad, 0.015, 0.015), size)
            picture[~inside] = picture[0, 0]
        if rng.random() < 0.5:
            picture = self._bent(picture, length)
        if under is not None:
            bearing, away = rng.uniform(0, 2 * math.pi), length * rng.uniform(0.35, 0.8)
            x, y = quad.mean(0) + away * np.array([math.cos(bearing), math.sin(bearing)])
            shadow = rng.uniform(0.05, 0.5), 1.0, rng.uniform(-1, 1), rng.uniform(-1, 1)
            stamp(picture, as_card(under), box(x, y, width, length, rng.uniform(0, 7)), shadow, covered)
        if fingers:
            corner, centre = quad[rng.randrange(4)], quad.mean(0)
            bearing = math.atan2(*(corner - centre)[::-1]) + rng.gauss(0, 0.5)
            x, y = corner + (centre - corner) * rng.uniform(0.1, rng.choice([0.8, 1.7]))
            shadow = rng.uniform(0.1, 0.5), rng.uniform(1, 5), rng.uniform(-6, 6), rng.uniform(-6, 6)
            pose = hands.gripping(x, y, bearing, length * rng.uniform(0.8, 1.5))
            stamp(picture, self._hand(), pose, shadow, hidden)
        seen = misplaced(rng, quad, scatter := rng.choice(self._scatters), shift=scatter / 2)
        crop = cut_out(photograph(rng, picture, harshness), seen, self.card, self._size)
        return FaceView(crop, self._cells(hidden, seen), self._cells(covered, seen))

    def _hand(self) -> Sprite:
        """The card's own colours set the white balance, so skin may come out any colour, or as pale as paper."""
        hand, rng = self._hands.draw(), self._rng
        if rng.random() < 0.55:
            return hand
        tint, share = blend(any_colour(rng), WHITE, rng.uniform(0.3, 1)), rng.uniform(0.2, 0.7)
        return cv2.transform(hand, np.c_[np.diag([1 - share] * 3 + [1]), (*np.multiply(tint, share * 0.9), 0)])

    def _cells(self, mask: Array, quad: Quad) -> Array:
        cells = (self._size[0] // STRIDE, self._size[1] // STRIDE)
        return cv2.resize(cut_out(mask, quad, self.card, self._size, math.inf), cells, interpolation=cv2.INTER_AREA)

    def _worn(self, face: Picture) -> Picture:
        """Another copy of the card: its ink may be heavier or lighter, and it may be creased."""
        rng = self._rng
        if rng.random() < 0.35:
            spread = rng.choice([cv2.erode, cv2.dilate])(face, cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3)))
            face = cv2.addWeighted(face, 1 - (share := rng.uniform(0, 0.5)), spread, share, 0)
        if rng.random() < 0.4:  # Another printing, or another camera's idea of its inks.
            shade = cv2.cvtColor(face, cv2.COLOR_BGR2HSV_FULL)
            turns = np.interp(np.arange(256), np.arange(6) * 256 / 6, [rng.gauss(0, 4.5) for _ in range(6)], period=256)
            vivid, bright = rng.uniform(0.65, 1.1), rng.choice([1, 1, rng.uniform(0.55, 1)])
            levels = np.arange(256)
            table = np.dstack([(levels + turns) % 256, (levels * vivid).clip(0, 255), 255 * (levels / 255) ** bright])
            face = cv2.cvtColor(cv2.LUT(shade, table.astype(np.uint8)), cv2.COLOR_HSV2BGR_FULL)
        if rng.random() < 0.12:
            ends = [(rng.randrange(face.shape[1]), rng.randrange(face.shape[0])) for _ in range(2)]
            creased = cv2.line(face.copy(), ends[0], ends[1], any_colour(rng), 1, cv2.LINE_AA)
            face = cv2.addWeighted(face, 0.6, creased, 0.4, 0)
        return face

    def _bent(self, picture: Picture, length: float) -> Picture:
        size = picture.shape[1::-1]
        x, y = np.meshgrid(np.arange(size[0], dtype=np.float32), np.arange(size[1], dtype=np.float32))
        bumps = self._rng.choice([3, 3, 5])
        bend = noise(self._rng, size, (bumps, bumps), 2) * length * self._rng.uniform(0.002, 0.009)
        return cv2.remap(picture, x + bend[..., 0], y + bend[..., 1], cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
