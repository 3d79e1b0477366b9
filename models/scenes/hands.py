"""Hands and forearms, seen from above, in every skin tone."""

import math
from random import Random

import cv2
import numpy as np

from models.geometry import Array, Quad, box
from models.scenes.paint import Colour, Sprite, any_colour, blend, filled, noise

# From the palest to the deepest, as blue, green, red.
SKIN_TONES: list[Colour] = [
    (215, 226, 250),
    (165, 195, 238),
    (120, 160, 208),
    (80, 115, 165),
    (50, 72, 108),
    (34, 40, 58),
]
WIDTH, LENGTH = 96, 400
PALM = 62  # From the sprite's top edge, where the fingertips are.
PIXELS_PER_CARD = 62  # A child's hand is about one and a half cards long.
GRIP_SIZE, GRIP_TIP, GRIP_CARD = (200, 320), (100, 8), 90  # In pixels: the sprite, its leading fingertip, and a card.

Point = tuple[float, float]
Limb = tuple[Point, Point, float, float]  # Its two ends, its radius, and its height above the table.


def skin(tone: float) -> Colour:
    """`tone` runs from 0, the palest, to 1."""
    place = tone * (len(SKIN_TONES) - 1)
    step = min(int(place), len(SKIN_TONES) - 2)
    return blend(SKIN_TONES[step], SKIN_TONES[step + 1], place - step)


def hand(rng: Random, tone: float) -> Sprite:
    colour, middle = skin(tone), WIDTH // 2
    picture, mask = filled((WIDTH, LENGTH), colour), np.zeros((LENGTH, WIDTH), np.uint8)
    side, fan, girth = rng.choice([-1, 1]), rng.uniform(0, 0.24), rng.randint(9, 12)
    cv2.ellipse(mask, (middle, PALM), (23, 27), 0, 0, 360, (255,), -1, cv2.LINE_AA)
    arm = [[middle - 15, PALM], [middle + 15, PALM], [middle + 25, LENGTH], [middle - 25, LENGTH]]
    cv2.fillPoly(mask, [np.array(arm)], (255,), cv2.LINE_AA)
    fingers = [(n * 10.5, PALM - 17, n * fan, 38 - 3.5 * n * n) for n in (-1.5, -0.5, 0.5, 1.5)]
    for x, y, angle, reach in [*fingers, (side * 18, PALM + 8, side * rng.uniform(0.3, 0.8), 28)]:
        root, tip = (
            (round(middle + x), y),
            (round(middle + x + reach * math.sin(angle)), round(y - reach * math.cos(angle))),
        )
        cv2.line(mask, root, tip, (255,), girth, cv2.LINE_AA)
        cv2.line(picture, root, tip, blend(colour, (10, 10, 30), rng.uniform(0, 0.3)), girth + 1, cv2.LINE_AA)
        cv2.line(picture, (root[0], y + 3), tip, colour, girth - 3, cv2.LINE_AA)
        cv2.circle(picture, tip, 3, blend(colour, (200, 200, 250), rng.uniform(0, 0.5)), -1, cv2.LINE_AA)
    if rng.random() < 0.4:
        picture[rng.randint(PALM + 35, 220) :] = any_colour(rng)
    roundness = cv2.GaussianBlur(mask, (0, 0), 4).astype(np.float32) / 255
    gain = 1 - rng.uniform(0, 0.6) * (1 - roundness) + rng.uniform(0, 0.05) * noise(rng, (WIDTH, LENGTH), (8, 25))
    return np.dstack([cv2.multiply(picture, cv2.merge([gain] * 3), dtype=cv2.CV_8U), mask])


def reaching(x: float, y: float, bearing: float, card_length: float) -> Quad:
    """Where to lay a hand so that its palm is on (x, y) and its arm leaves along `bearing`."""
    scale = card_length / PIXELS_PER_CARD
    back = (LENGTH / 2 - PALM) * scale
    centre = x + back * math.cos(bearing), y + back * math.sin(bearing)
    return box(*centre, WIDTH * scale, LENGTH * scale, bearing - math.pi / 2)


def touching(x: float, y: float, bearing: float, card_length: float) -> Quad:
    """The same, with the fingertips on (x, y)."""
    back = (PALM - 3) * card_length / PIXELS_PER_CARD
    return reaching(x + back * math.cos(bearing), y + back * math.sin(bearing), bearing, card_length)


def grip(rng: Random, tone: float) -> Sprite:
    """A hand that holds or pushes a card: one digit leads, and the rest are curled or trail behind it."""
    side, girth = rng.choice([-1, 1]), rng.uniform(6.5, 10)
    tip = GRIP_TIP[0], GRIP_TIP[1] + girth
    joint = tip[0] + side * rng.uniform(-5, 8), tip[1] + rng.uniform(18, 28)
    x, y = tip[0] + side * rng.uniform(5, 40), tip[1] + rng.uniform(62, 90)
    limbs: list[Limb] = [
        (tip, joint, girth, 0),
        (joint, (x - side * 20, y), girth * 1.15, 2),
        ((x, y - 6), (x, y + 14), rng.uniform(28, 36), -8),
        ((x, y + 30), (x + rng.uniform(-30, 30), GRIP_SIZE[1]), rng.uniform(19, 27), -4),
    ]
    curl = rng.choice([0, 0, rng.random()])  # At 1 the other fingers are straight.
    for finger in range(rng.choice([3, 4])):
        across = x + side * (finger * 14 - 16)
        end = across + side * curl * finger * 5 + rng.gauss(0, 2), y - rng.uniform(36, 46) - curl * 32 + 3 * finger
        limbs.append(((across, y - 15), end, girth * 0.9, rng.uniform(4, 12)))
    return _fleshed(rng, tone, limbs, [(tip, girth)], y)


def palm(rng: Random, tone: float) -> Sprite:
    """An open hand, as it slaps a pile or rests on one. It is laid as a `grip` is."""
    side, girth, spread = rng.choice([-1, 1]), rng.uniform(6, 9), rng.uniform(0, 0.22)
    x, y = GRIP_TIP[0], GRIP_TIP[1] + rng.uniform(75, 100)
    limbs: list[Limb] = [
        ((x, y), (x, y + 22), girth * 3.9, -10),
        ((x, y + 40), (x + rng.uniform(-25, 25), GRIP_SIZE[1]), girth * rng.uniform(2.5, 3.4), -6),
    ]
    digits = [(n * girth * 1.9, -15, n * spread, y - GRIP_TIP[1] - 22 - 7 * n * n) for n in (-1.5, -0.5, 0.5, 1.5)]
    tips = []
    for across, down, angle, reach in [*digits, (side * girth * 3, 22, side * rng.uniform(0.3, 1), 52)]:
        tips.append(((x + across + reach * math.sin(angle), y + down - reach * math.cos(angle)), girth))
        limbs.append(((x + across, y + down), tips[-1][0], girth, rng.uniform(4, 12)))
    return _fleshed(rng, tone, limbs, tips, y)


def _fleshed(rng: Random, tone: float, limbs: list[Limb], nails: list[tuple[Point, float]], palm_y: float) -> Sprite:
    heights, opacity = _relief(limbs)
    # Cameras make skin anything from orange to mauve.
    colour = blend(skin(tone), any_colour(rng), rng.choice([0, 0.15, 0.4]) * rng.random())
    picture = filled(GRIP_SIZE, colour)
    nail = any_colour(rng) if rng.random() < 0.15 else blend(colour, (205, 205, 245), rng.uniform(0.1, 0.6))
    for (x, y), girth in nails:
        cv2.ellipse(picture, (round(x), round(y)), (round(girth * 0.6), round(girth * 0.8)), 0, 0, 360, nail, -1)
    if rng.random() < 0.35:
        picture[round(palm_y) + rng.randint(45, 130) :] = any_colour(rng)
    gain = _shading(rng, heights) + rng.uniform(0.01, 0.06) * noise(rng, GRIP_SIZE, (25, 60))
    return np.dstack([cv2.multiply(picture, cv2.merge([gain] * 3), dtype=cv2.CV_8U), opacity])


def _relief(limbs: list[Limb]) -> tuple[Array, Array]:
    """The height and opacity of round limbs."""
    x, y = np.meshgrid(*(np.arange(side, dtype=np.float32) for side in GRIP_SIZE), sparse=True)
    heights, depth = np.full(GRIP_SIZE[::-1], -10, np.float32), np.zeros(GRIP_SIZE[::-1], np.float32)
    for (x0, y0), (x1, y1), radius, height in limbs:
        along = np.clip(((x - x0) * (x1 - x0) + (y - y0) * (y1 - y0)) / math.dist((x0, y0), (x1, y1)) ** 2, 0, 1)
        inside = radius**2 - (x - x0 - along * (x1 - x0)) ** 2 - (y - y0 - along * (y1 - y0)) ** 2
        heights = np.maximum(heights, np.where(inside > 0, height + np.sqrt(inside.clip(0)), heights))
        depth = np.maximum(depth, inside / (2 * radius))
    return heights, (depth.clip(0, 1) * 255).astype(np.uint8)


def _shading(rng: Random, heights: Array) -> Array:
    down, across = np.gradient(cv2.GaussianBlur(heights, (0, 0), 1.5))
    facing = (1 + across * rng.gauss(0, 0.4) + down * rng.gauss(0, 0.4)) / np.sqrt(1 + across**2 + down**2)
    creases = (cv2.blur(heights, (9, 9)) - heights).clip(0, 4) * rng.uniform(0.02, 0.12)
    gain: Array = (1 + rng.uniform(0.2, 0.7) * (facing.clip(0) - 0.9) - creases) * rng.uniform(0.7, 1.1)
    return gain.astype(np.float32)


def gripping(x: float, y: float, bearing: float, card_length: float) -> Quad:
    """Where to lay a `grip` so that its leading fingertip is on (x, y) and its arm leaves along `bearing`."""
    scale = card_length / GRIP_CARD
    back = (GRIP_SIZE[1] / 2 - GRIP_TIP[1]) * scale
    centre = x + back * math.cos(bearing), y + back * math.sin(bearing)
    return box(*centre, GRIP_SIZE[0] * scale, GRIP_SIZE[1] * scale, bearing - math.pi / 2)
