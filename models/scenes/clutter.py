"""What else lies on a table, some of it rather like a card."""

from random import Random

import cv2
import numpy as np

from models.scenes.paint import BLACK, WHITE, Sprite, any_colour, blend, filled, inked, rounded
from models.scenes.stock import Stock, lettering


def anything(rng: Random, stock: Stock) -> Sprite:
    if rng.random() < 1 / 7:
        return word(rng, stock)
    return rng.choice([mug, phone, keys, cable, stock.picture, stock.picture])(rng)


def mug(rng: Random) -> Sprite:
    colour = rng.choice([WHITE, any_colour(rng)])
    picture, mask = filled((96, 120), colour), np.zeros((120, 96), np.uint8)
    cv2.circle(mask, (48, 48), 46, (255,), -1, cv2.LINE_AA)
    cv2.line(mask, (48, 80), (48, 111), (255,), 14, cv2.LINE_AA)
    cv2.circle(picture, (48, 48), 41, blend(colour, BLACK, 0.25), -1, cv2.LINE_AA)
    cv2.circle(picture, (48, 50), rng.randint(25, 37), rng.choice([(20, 40, 70), any_colour(rng)]), -1, cv2.LINE_AA)
    return np.dstack([picture, mask])


def phone(rng: Random) -> Sprite:
    picture = filled((64, 132), rng.choice([BLACK, any_colour(rng)]))
    lit = rng.random() < 0.4
    cv2.rectangle(picture, (3, 6), (60, 125), any_colour(rng) if lit else (14, 12, 12), -1)
    for icon in range(24 * lit):
        x, y = 7 + icon % 4 * 13, 14 + icon // 4 * 18
        cv2.rectangle(picture, (x, y), (x + 9, y + 9), any_colour(rng), -1)
    return np.dstack([picture, rounded((64, 132), 8)])


def keys(rng: Random) -> Sprite:
    picture, key = filled((110, 220), any_colour(rng)), rng.choice([WHITE, BLACK])
    wide, tall = rng.randint(14, 34), rng.randint(14, 34)
    for x in range(4, 110 - wide, wide):
        for y in range(4, 220 - tall, tall):
            cv2.rectangle(picture, (x, y), (x + wide - 4, y + tall - 4), key, -1)
            cv2.putText(picture, rng.choice("AEKQ59"), (x + 2, y + 10), 0, 0.3, (128, 128, 128))
    return np.dstack([picture, rounded((110, 220), 5)])


def cable(rng: Random) -> Sprite:
    mask = np.zeros((160, 120), np.uint8)
    for _ in range(rng.randint(1, 3)):
        axes = rng.randint(3, 55), rng.randint(30, 58)
        cv2.ellipse(mask, (60, 80), axes, rng.uniform(0, 180), 0, rng.uniform(120, 360), (255,), 3, cv2.LINE_AA)
    return np.dstack([filled((120, 160), rng.choice([WHITE, BLACK, any_colour(rng)])), mask])


def word(rng: Random, stock: Stock) -> Sprite:
    """Lettering, as on a mat or a tablecloth."""
    text = rng.choice(["PLAY", "HOME", "Bon", "1984", "DEAL", "ABC"])
    return inked(np.rot90(lettering(text, rng.choice(stock.fonts))), rng.choice([WHITE, any_colour(rng)]))
