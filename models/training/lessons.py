"""What each network is shown, and how its answers are marked."""

import math
from collections import deque
from collections.abc import Callable, Sequence
from random import Random
from typing import Any

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from models.contract import (
    FINDER_CARD,
    FINDER_CARDS,
    NAMER_SIZE,
    SQUARER_GUESS,
    SQUARER_SIZE,
    STRIDE,
    USUAL_SHAPE,
    finder_guesses,
    log_odds_same,
)
from models.geometry import (
    Array,
    Picture,
    Quad,
    box,
    corner_gap,
    cut_out,
    length_of,
    mapping,
    measure,
    moved,
    shrink,
    upright,
)
from models.scenes.piles import Lying
from models.scenes.stock import Stock
from models.training.examples import SCENE_SIDE, Examples, Pool, misplaced

Marks = dict[str, Tensor]
Network = Callable[[Tensor], Any]  # From pictures as the camera gives them.
FINDER_SIDE = SCENE_SIDE // 2
CELLS = FINDER_SIDE // STRIDE
WITHIN_REACH = 0.22  # Of a card's length. From further off than this, the squarer cannot see all the corners.


def _tensors(rows: Sequence[tuple[Array, ...]]) -> list[Tensor]:
    return [torch.from_numpy(np.stack(column)) for column in zip(*rows, strict=True)]


def _in_range(card: Lying) -> bool:
    return 0.75 * FINDER_CARDS[0] < length_of(upright(card.quad)) * FINDER_SIDE / SCENE_SIDE < 1.3 * FINDER_CARDS[1]


class Lessons:
    def __init__(self, rng: Random, stock: Stock) -> None:
        self._rng, self._examples = rng, Examples(rng, stock)
        self._scenes = Pool(rng, self._examples.scene, uses=9, size=25_000)
        self._episodes = Pool(rng, self._episode, uses=3, size=2_500)
        self._mistakes: deque[tuple[Picture, list[Lying], Quad]] = deque(maxlen=40)

    def _recoloured(self, picture: Picture) -> Picture:
        gains = np.diag([math.exp(self._rng.gauss(0, 0.06)) for _ in range(3)]) * self._rng.uniform(0.75, 1.15)
        return cv2.transform(picture, gains[self._rng.sample(range(3), 3)] if self._rng.random() < 0.2 else gains)

    def _scene(self) -> tuple[Picture, list[Lying]]:
        """A kept scene, turned and mirrored so that it looks new."""
        picture, cards = self._scenes.draw()
        quads = np.array([card.quad for card in cards], np.float32).reshape(-1, 4, 2)
        if self._rng.random() < 0.5:
            picture, quads = cv2.transpose(picture), quads[:, [1, 0, 3, 2], ::-1]
        for axis in (0, 1):
            if self._rng.random() < 0.5:
                picture, quads = cv2.flip(picture, 1 - axis), quads[:, [1, 0, 3, 2]]
                quads[..., axis] = SCENE_SIDE - quads[..., axis]
        turned = [
            Lying(card.face, quad, card.under_cards, card.hidden) for card, quad in zip(cards, quads, strict=True)
        ]
        return self._recoloured(picture), turned

    def finder(self, network: Network) -> Marks:
        scenes = [self._scene() for _ in range(32)]
        pictures, heat, counted, boxes, weights = _tensors([self._finder_example(*scene) for scene in scenes])
        cells = network(pictures)
        self._keep_guesses(scenes, cells.detach().numpy())
        miss = functional.binary_cross_entropy_with_logits(cells[:, 0], heat, reduction="none")
        focus = (cells[:, 0].sigmoid() - heat).abs() ** 1.5
        errors = (cells[:, 1:] - boxes).abs() * torch.tensor([0.5, 0.5, 2, 2, 1, 1]).view(1, 6, 1, 1)
        return {
            "centre": (miss * focus * counted).sum() / len(pictures),
            "box": (errors.sum(1) * weights).sum() / weights.sum().clamp(min=1),
        }

    def _keep_guesses(self, scenes: list[tuple[Picture, list[Lying]]], cells: Array) -> None:
        """The squarer learns most from the finder's own mistakes."""
        for (picture, cards), its in zip(scenes, cells, strict=True):
            for quad, _ in finder_guesses(its, 0.07)[:3]:
                guess = upright(quad) * (SCENE_SIDE / FINDER_SIDE)
                close = any(card.on_top and corner_gap(guess, card.quad) < 0.08 for card in cards)
                if not close:
                    self._mistakes.append((picture, cards, guess))

    def _finder_example(self, picture: Picture, cards: list[Lying]) -> tuple[Array, ...]:
        x, y = np.meshgrid(*[np.arange(CELLS, dtype=np.float32) + 0.5] * 2)
        heat, counted, weights = np.zeros_like(x), np.ones_like(x), np.zeros_like(x)
        boxes = np.zeros((6, CELLS, CELLS), np.float32)
        for card in cards:
            if card.covered or not _in_range(card):
                continue
            quad = upright(card.quad) * (FINDER_SIDE / SCENE_SIDE)
            width, length, angle = measure(quad)
            across, down = quad[:, 0].mean() / STRIDE - x, quad[:, 1].mean() / STRIDE - y
            apart = across**2 + down**2
            near = apart < 2.5
            if card.on_top:
                heat = np.maximum(heat, np.exp(-(apart - apart.min()) / 1.1))
            else:
                counted[near] = 0
            shape = math.log(width / FINDER_CARD * USUAL_SHAPE), math.log(length / FINDER_CARD)
            boxes[:2, near] = across[near], down[near]
            boxes[2:, near] = np.array([*shape, math.sin(2 * angle), math.cos(2 * angle)])[:, None]
            weights[near] = np.exp(-apart[near] / 2)
        return shrink(picture, (FINDER_SIDE, FINDER_SIDE)), heat, counted, boxes, weights

    def squarer(self, network: Network) -> Marks:
        pictures, corners, flags = _tensors([self._squarer_example() for _ in range(32)])
        whole, counted, placed = flags.unbind(1)
        found, log_odds = network(pictures)
        errors = ((found - corners).square().sum(-1) + 0.01).sqrt().mean(1)
        miss = functional.binary_cross_entropy_with_logits(log_odds, whole, reduction="none")
        return {
            # The logarithm keeps the last half pixel worth having beside the few hopeless crops.
            "corners": 2 * (torch.log1p(errors / 1.5) * placed).sum() / placed.sum().clamp(min=1),
            "whole": 1.5 * (miss * counted).mean(),
        }

    def _squarer_example(self) -> tuple[Array, ...]:
        rng, truth = self._rng, None
        if self._mistakes and rng.random() < 0.3:
            picture, cards, guess = self._mistakes.pop()
        else:
            picture, cards = self._scene()
            middling = [c for c in cards if _in_range(c) and np.abs(c.quad.mean(0) - SCENE_SIDE / 2).max() < 60]
            choices = [card for card in middling if card.hidden < (0.7 if rng.random() < 0.25 else 0.22)]
            if choices and rng.random() < 0.96:
                guess = self._guess(np.roll(rng.choice(choices).quad, rng.choice([0, 2]), axis=0))
            else:
                length = rng.uniform(45, 150)
                guess = box(rng.uniform(60, 132), rng.uniform(60, 132), length / USUAL_SHAPE, length, rng.uniform(0, 7))
        gaps = [(corner_gap(guess, card.quad), n) for n, card in enumerate(cards) if not card.covered]
        gap, nearest = min(gaps, default=(math.inf, 0))
        if gap < WITHIN_REACH:
            turns = [np.roll(cards[nearest].quad, turn, axis=0) for turn in range(4)]
            truth = min(turns, key=lambda quad: float(np.abs(quad - guess).sum()))
        whole = gap < 0.75 * WITHIN_REACH and cards[nearest].on_top
        flags = np.array([whole, whole or gap > WITHIN_REACH, truth is not None], np.float32)
        corners = SQUARER_GUESS if truth is None else moved(truth, mapping(guess, SQUARER_GUESS))
        return cut_out(picture, guess, SQUARER_GUESS, SQUARER_SIZE), corners, flags

    def _guess(self, truth: Array) -> Array:
        """As the finder would give it, or as the squarer's own first look would."""
        rng = self._rng
        if rng.random() < 0.35:
            return misplaced(rng, truth, rng.uniform(0.004, 0.03), 0.005)
        (width, length, angle), error = measure(truth), rng.choice([0.5, 1, 1.8])
        x, y = (rng.gauss(middle, 0.028 * error * length) for middle in truth.mean(0))
        width, length = (side * math.exp(rng.gauss(0, 0.055 * error)) for side in (width, length))
        return box(x, y, width, length, rng.gauss(angle, 0.075 * error))

    def _episode(self) -> list[list[tuple[Picture, Array]]]:
        cells = (NAMER_SIZE[0] // STRIDE, NAMER_SIZE[1] // STRIDE)
        views = [[self._examples.view(face, harsh) for harsh in (0.5, 0.8, 1, 1)] for face in self._examples.faces(7)]
        return [[(crop, cv2.resize(hid, cells, interpolation=cv2.INTER_AREA)) for crop, hid in face] for face in views]

    def namer(self, network: Network) -> Marks:
        rng, rows = self._rng, []
        for deck in range(4):
            flip = (slice(None, None, rng.choice([1, -1])), slice(None, None, rng.choice([1, -1])))
            for face, views in enumerate(self._episodes.draw()):
                rows += [(crop[flip], hid[flip].ravel(), np.array([deck, face])) for crop, hid in rng.sample(views, 2)]
        pictures, hidden, names = _tensors(rows)
        features, clarity = network(pictures)
        clear = clarity.sigmoid()
        cosines = torch.einsum("acf,bcf->abc", features, features)
        log_odds = log_odds_same(cosines, clear[:, None] * clear[None], torch.log)
        same = (names[:, None] == names[None]).all(-1)
        twins = log_odds[same & ~torch.eye(len(rows), dtype=torch.bool)]
        # Two decks may by chance hold much the same face, so other decks count for less.
        rivals = log_odds.masked_fill(same, -50) - 4 * (names[:, None, 0] != names[None, :, 0])
        nearest = rivals.logsumexp(1)
        return {
            "same": 0.5 * functional.softplus(1 - twins).mean(),
            "other": 0.5 * functional.softplus(nearest + 1).mean(),
            "ranked": functional.softplus(nearest - twins + 3).mean(),
            "clarity": 3 * functional.binary_cross_entropy_with_logits(clarity, (1 - 2 * hidden).clamp(min=0)),
        }
