"""The things printed on invented cards: shapes, symbols and pictures, in an ink and a shading."""

import math
from collections.abc import Callable
from enum import Enum, auto
from random import Random

import cv2
import numpy as np

from models.geometry import Picture
from models.scenes.paint import BLACK, Colour, Sprite, filled, inked, mix, polygon, rounded
from models.scenes.stock import SYMBOL_FONT, Stock, lettering

SIDE = 96
SYMBOLS = "♠♣♥♦★☂☎☘☻♞♛♜✈✚✿❄⚑♫☀✖➤"


class Shading(Enum):
    SOLID = auto()
    STRIPED = auto()
    EMPTY = auto()


def shapes(rng: Random, count: int) -> list[Picture]:
    """Masks of different shapes that fill the same box."""
    angles = np.linspace(0, 2 * math.pi, 60, endpoint=False)
    lobes = rng.choice([2, 3, 5])
    makers: list[Callable[[], Picture]] = [
        lambda: rounded((SIDE, SIDE), rng.randint(25, 46), 1),
        lambda: _radial(np.ones(4)),
        lambda: _radial(np.ones(3)),
        lambda: _radial(np.tile([1, rng.uniform(0.35, 0.55)], rng.randint(4, 7))),
        lambda: _radial(1 + rng.uniform(0.25, 0.45) * np.sin(lobes * angles + rng.choice([0, math.pi]))),
        lambda: _wave(rng),
    ]
    if rng.random() < 0.35:
        symbols = rng.sample(SYMBOLS[: rng.choice([4, len(SYMBOLS)])], count)
        return [cv2.resize(lettering(symbol, SYMBOL_FONT), (SIDE, SIDE)) for symbol in symbols]
    return [make() for make in rng.sample(makers, count)]


def _radial(radii: Picture) -> Picture:
    angles = np.linspace(0, 2 * math.pi, len(radii), endpoint=False)
    return _mask_of(np.stack([radii * np.sin(angles), -radii * np.cos(angles)], 1))


def _wave(rng: Random) -> Picture:
    x = -np.cos(np.linspace(0, math.pi, 24))
    spine = rng.choice([-1, 1]) * rng.uniform(0.25, 0.5) * np.sin(x * rng.uniform(3, 4.5))
    half = 0.75 * (1 - x**2) ** 0.3
    return _mask_of(np.concatenate([np.stack([x, spine - half], 1), np.stack([x, spine + half], 1)[::-1]]))


def _mask_of(points: Picture) -> Picture:
    mask = np.zeros((SIDE, SIDE), np.uint8)
    polygon(mask, 1 + (points - points.min(0)) / np.ptp(points, axis=0) * (SIDE - 2), (255,))
    return mask


def shaded(mask: Picture, ink: Colour, shading: Shading, stroke: int, pitch: int, weight: float) -> Sprite:
    """`stroke` is the outline's width; stripes come every `pitch` pixels and cover `weight` of the inside."""
    if shading is Shading.SOLID:
        return inked(mask, ink)
    kernel = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * stroke + 1, 2 * stroke + 1))
    opacity = cv2.subtract(mask, cv2.erode(mask, kernel, borderValue=(0,)))
    if shading is Shading.STRIPED:
        stripes = np.clip(weight * pitch - np.arange(mask.shape[1]) % pitch, 0, 1)
        opacity = np.maximum(opacity, (mask * stripes).astype(np.uint8))
    return inked(opacity, ink)


def dyed(sprite: Sprite, ink: Colour) -> Sprite:
    """The same drawing in another colour, keeping its dark lines."""
    grey = cv2.cvtColor(sprite, cv2.COLOR_BGRA2GRAY).astype(np.float32) / 255
    size = sprite.shape[1::-1]
    coloured = mix(filled(size, BLACK), filled(size, ink), np.clip(grey * 2.2 + 0.15, 0, 1))
    return np.dstack([mix(coloured, filled(size, (255, 255, 255)), np.clip(grey * 2.5 - 2, 0, 1)), sprite[..., 3]])


def pictures(rng: Random, stock: Stock, count: int) -> list[Sprite]:
    """Pictures that a person would not mistake for one another."""
    chosen: list[tuple[Sprite, Picture]] = []
    while len(chosen) < count:
        sprite = stock.picture(rng)
        small = cv2.resize(sprite, (8, 8), interpolation=cv2.INTER_AREA).astype(np.float32)
        glance = (255 - small[..., :3]) * small[..., 3:] / 255
        if all(np.abs(glance - other).mean() > 32 for _, other in chosen):
            chosen.append((sprite, glance))
    return [sprite for sprite, _ in chosen]


def silhouette(rng: Random, stock: Stock) -> Picture:
    """The mask of a picture or of a character."""
    if rng.random() < 0.5:
        return lettering(rng.choice("02345789AJKQ"), rng.choice(stock.fonts))
    return stock.picture(rng)[..., 3].copy()
