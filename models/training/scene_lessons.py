"""What the finder and the squarer are shown, and how their answers are marked."""

import math
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace
from random import Random
from typing import Any

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from models.contract import FINDER_CARD, FINDER_CARDS, SQUARER_GUESS, SQUARER_SIZE, STRIDE, USUAL_SHAPE, finder_guesses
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
from models.training.examples import SCENE_SIDE, Example, Examples, Pool, misplaced

Marks = dict[str, Tensor]
Network = Callable[[Tensor], Any]  # From pictures as the camera gives them.
FINDER_SIDE = SCENE_SIDE // 2
CELLS = FINDER_SIDE // STRIDE
WITHIN_REACH = 0.22  # Of a card's length. From further off than this, the squarer cannot see all the corners.


def tensors(rows: Sequence[tuple[Array, ...]]) -> list[Tensor]:
    return [torch.from_numpy(np.stack(column)) for column in zip(*rows, strict=True)]


def _in_range(card: Lying) -> bool:
    return 0.75 * FINDER_CARDS[0] < length_of(upright(card.quad)) * FINDER_SIDE / SCENE_SIDE < 1.3 * FINDER_CARDS[1]


class SceneLessons:
    def __init__(self, rng: Random, stock: Stock) -> None:
        self._rng, self._examples = rng, Examples(rng, stock)
        self._scenes = Pool(rng, self._examples.scene, uses=9, size=25_000)
        self._mistakes: deque[tuple[Picture, list[Lying], Quad]] = deque(maxlen=40)

    def _recoloured(self, picture: Picture) -> Picture:
        gains = np.diag([math.exp(self._rng.gauss(0, 0.06)) for _ in range(3)]) * self._rng.uniform(0.75, 1.15)
        return cv2.transform(picture, gains[self._rng.sample(range(3), 3)] if self._rng.random() < 0.2 else gains)

    def _scene(self) -> Example:
        """A kept scene, turned and mirrored so that it looks new."""
        kept = self._scenes.draw()
        picture, surface = kept.picture, kept.surface
        quads = np.array([card.quad for card in kept.cards], np.float32).reshape(-1, 4, 2)
        if self._rng.random() < 0.5:
            picture, surface, quads = cv2.transpose(picture), cv2.transpose(surface), quads[:, [1, 0, 3, 2], ::-1]
        for axis in (0, 1):
            if self._rng.random() < 0.5:
                picture, surface = cv2.flip(picture, 1 - axis), cv2.flip(surface, 1 - axis)
                quads = quads[:, [1, 0, 3, 2]]
                quads[..., axis] = SCENE_SIDE - quads[..., axis]
        turned = [replace(card, quad=quad) for card, quad in zip(kept.cards, quads, strict=True)]
        return Example(self._recoloured(picture), turned, surface)

    def finder(self, network: Network) -> Marks:
        scenes = [self._scene() for _ in range(32)]
        rows = [(*self._finder_example(scene.picture, scene.cards), scene.surface) for scene in scenes]
        pictures, heat, counted, boxes, weights, shares = tensors(rows)
        (cells, surface), shares = network(pictures), shares.permute(0, 3, 1, 2)
        self._keep_guesses(scenes, cells.detach().numpy())
        miss = functional.binary_cross_entropy_with_logits(cells[:, 0], heat, reduction="none")
        focus = (cells[:, 0].sigmoid() - heat).abs() ** 1.5
        errors = (cells[:, 1:] - boxes).abs() * torch.tensor([0.5, 0.5, 2, 2, 1, 1]).view(1, 6, 1, 1)
        return {
            "centre": (miss * focus * counted).sum() / len(pictures),
            "box": (errors.sum(1) * weights).sum() / weights.sum().clamp(min=1),
            "surface": 8 * functional.binary_cross_entropy_with_logits(surface, shares.clamp(0, 1), shares > -0.5),
        }

    def _keep_guesses(self, scenes: list[Example], cells: Array) -> None:
        """The squarer learns most from the finder's own mistakes."""
        for scene, answer in zip(scenes, cells, strict=True):
            for quad, _ in finder_guesses(answer, 0.07)[:3]:
                guess = upright(quad) * (SCENE_SIDE / FINDER_SIDE)
                if not any(card.readable and corner_gap(guess, card.quad) < 0.08 for card in scene.cards):
                    self._mistakes.append((scene.picture, scene.cards, guess))

    def _finder_example(self, picture: Picture, cards: list[Lying]) -> tuple[Array, ...]:
        x, y = np.meshgrid(*[np.arange(CELLS, dtype=np.float32) + 0.5] * 2)
        heat, counted, weights = np.zeros_like(x), np.ones_like(x), np.zeros_like(x)
        boxes = np.zeros((6, CELLS, CELLS), np.float32)
        for card in cards:
            if card.unreadable or not _in_range(card):
                continue
            quad = upright(card.quad) * (FINDER_SIDE / SCENE_SIDE)
            width, length, angle = measure(quad)
            across, down = quad[:, 0].mean() / STRIDE - x, quad[:, 1].mean() / STRIDE - y
            apart = across**2 + down**2
            near = apart < 2.5
            if card.readable:
                heat = np.maximum(heat, np.exp(-(apart - apart.min()) / 1.1))
            else:
                counted[near] = 0
            shape = math.log(width / FINDER_CARD * USUAL_SHAPE), math.log(length / FINDER_CARD)
            boxes[:2, near] = across[near], down[near]
            boxes[2:, near] = np.array([*shape, math.sin(2 * angle), math.cos(2 * angle)])[:, None]
            weights[near] = np.exp(-apart[near] / 2)
        return shrink(picture, (FINDER_SIDE, FINDER_SIDE)), heat, counted, boxes, weights

    def squarer(self, network: Network) -> Marks:
        pictures, corners, flags = tensors([self._squarer_example() for _ in range(32)])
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
            picture, cards = (scene := self._scene()).picture, scene.cards
            middling = [c for c in cards if _in_range(c) and np.abs(c.quad.mean(0) - SCENE_SIDE / 2).max() < 60]
            choices = [card for card in middling if not card.unreadable or (card.hidden < 0.7 and rng.random() < 0.25)]
            if choices and rng.random() < 0.96:
                guess = self._guess(np.roll(rng.choice(choices).quad, rng.choice([0, 2]), axis=0))
            else:
                length = rng.uniform(45, 150)
                guess = box(rng.uniform(60, 132), rng.uniform(60, 132), length / USUAL_SHAPE, length, rng.uniform(0, 7))
        gaps = [(corner_gap(guess, card.quad), n) for n, card in enumerate(cards) if not card.unreadable]
        gap, nearest = min(gaps, default=(math.inf, 0))
        if gap < WITHIN_REACH:
            turns = [np.roll(cards[nearest].quad, turn, axis=0) for turn in range(4)]
            truth = min(turns, key=lambda quad: float(np.abs(quad - guess).sum()))
        whole = gap < 0.75 * WITHIN_REACH and cards[nearest].readable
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
