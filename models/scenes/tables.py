"""Table tops: wood, cloth, carpet, tiles and bold prints, from black to white."""

import math
from collections.abc import Sequence
from random import Random

import cv2
import numpy as np

from models.geometry import Picture, Size, box
from models.scenes.paint import WHITE, Colour, any_colour, blend, filled, hsv, mix, noise, polygon


def any_table(rng: Random, size: Size) -> Picture:
    return rng.choices([wood, cloth, pale, pattern, rug], [4, 4, 2, 1, 1.5])[0](rng, size)


def white(rng: Random, size: Size) -> Picture:
    """As white as a card's border, so that only a faint shadow shows where the card ends."""
    level = rng.uniform(0.86, 1)
    paper = blend(WHITE, hsv(rng.random(), 0.12, 0.95), rng.random() ** 2)
    return _mottled(rng, filled(size, blend((0, 0, 0), paper, level)), rng.uniform(0, 0.015), rng.uniform(0, 0.01))


def baize(rng: Random, size: Size) -> Picture:
    """One strong colour, in which another of the camera's three may be quite black."""
    hue = rng.choice([0, 0.38, 0.62, rng.random()]) + rng.gauss(0, 0.015)
    colour = hsv(hue, min(1, rng.uniform(0.65, 1.2)), rng.uniform(0.25, 0.85))
    return _mottled(rng, filled(size, colour), rng.uniform(0, 0.12), rng.uniform(0, 0.06))


def print_boxes(rng: Random, table: Picture, places: Sequence[tuple[float, float]], card_length: float) -> None:
    """As on a mat or a casino's cloth: an outline of about a card's size at each place, and sometimes a sign in it."""
    ink = rng.choice([WHITE, hsv(0.13, rng.uniform(0.1, 0.8), 0.9), any_colour(rng)])
    length, shape = card_length * rng.uniform(0.85, 1.25), rng.uniform(1.15, 1.55)
    stroke, sign = max(1, round(card_length * rng.uniform(0.008, 0.04))), rng.choice([None, ink, any_colour(rng)])
    for x, y in places:
        angle = rng.uniform(0, math.pi)
        polygon(table, box(x, y, length / shape, length, angle), ink, stroke)
        if sign:
            corners = box(0, 0, length / 4, length / 4, math.pi / 4) * (1, rng.uniform(1, 1.5))
            polygon(
                table,
                cv2.transform(corners[None], cv2.getRotationMatrix2D((0, 0), -math.degrees(angle), 1))[0] + (x, y),
                sign,
            )


def room(rng: Random, size: Size) -> Picture:
    """A table's edge, with the floor and furniture beyond: straight lines and corners that are no card's."""
    picture, side = any_table(rng, size), max(size)
    for _ in range(rng.randint(1, 3)):
        mask, turn = np.zeros(size[::-1], np.uint8), rng.uniform(0, math.pi)
        x, y = rng.choice([(rng.uniform(0, size[0]), rng.choice([0, size[1]])), (0, rng.uniform(0, size[1]))])
        polygon(mask, box(x, y, side * rng.uniform(0.1, 1), side * rng.uniform(0.8, 3), turn), (255,))
        picture = mix(picture, rng.choice([any_table, cloth])(rng, size), mask.astype(np.float32) / 255)
    return picture


def wood(rng: Random, size: Size) -> Picture:
    light = hsv(rng.uniform(0.04, 0.11), rng.uniform(0.1, 0.8), rng.uniform(0.3, 0.9))
    side = math.ceil(math.hypot(*size) / rng.choice([1, 2]))
    rings = noise(rng, (side, side), (rng.randint(2, 7), side // rng.randint(8, 40))) * rng.uniform(0.5, 7)
    grain = np.sin(rings + noise(rng, (side, side), (side // rng.randint(4, 16), side)) * rng.uniform(0.3, 1.2))
    turn = cv2.getRotationMatrix2D((side / 2, side / 2), rng.uniform(0, 180), math.hypot(*size) / side)
    turn[:, 2] += np.array(size) / 2 - side / 2
    darkness = np.clip((cv2.warpAffine(grain, turn, size, borderMode=cv2.BORDER_REFLECT) + 1) / 2, 0, 1)
    dark = blend(light, (5, 10, 20), rng.uniform(0.15, 0.95))
    return mix(filled(size, light), filled(size, dark), darkness ** rng.choice([1, 2, 3]))


def rug(rng: Random, size: Size) -> Picture:
    """Stripes, bricks or planks, with a rough surface."""
    ground = hsv(rng.uniform(0, 0.15), rng.uniform(0, 0.6), rng.uniform(0.08, 0.8))
    picture, angle = filled(size, ground), rng.uniform(0, math.pi)
    for _ in range(rng.randint(1, 3)):
        pitch, colour = rng.uniform(10, 130), blend(any_colour(rng), hsv(0.1, 0.2, rng.random()), 0.8)
        _rule(rng, picture, pitch, rng.uniform(1.5, min(16, pitch / 2)), colour, rng.random() < 0.25, angle)
    return _mottled(rng, picture, rng.uniform(0, 0.2), rng.uniform(0.02, 0.3))


def cloth(rng: Random, size: Size) -> Picture:
    colour = any_colour(rng) if rng.random() < 0.5 else hsv(rng.random(), rng.uniform(0, 0.4), rng.uniform(0.04, 0.7))
    return _mottled(rng, filled(size, colour), rng.uniform(0, 0.2), rng.uniform(0, 0.6) ** 2)


def pale(rng: Random, size: Size) -> Picture:
    colour = hsv(rng.uniform(0.05, 0.2), rng.uniform(0, 0.22), rng.uniform(0.72, 0.97))
    table = _mottled(rng, filled(size, colour), rng.uniform(0, 0.04), rng.uniform(0, 0.04))
    if rng.random() < 0.4:
        _rule(rng, table, rng.uniform(70, 220), rng.uniform(1, 5), blend(colour, any_colour(rng), 0.4), crossed=True)
    return table


def pattern(rng: Random, size: Size) -> Picture:
    colours = [any_colour(rng) for _ in range(3)]
    picture = filled(size, colours[0])
    if rng.random() < 0.6:
        pitch = rng.choice([rng.uniform(5, 14), rng.uniform(14, 70)])
        _rule(rng, picture, pitch, pitch * rng.uniform(0.1, 0.5), colours[1], crossed=rng.random() < 0.4)
    else:
        for _ in range(rng.randint(6, 30) * (1 + size[0] * size[1] // 60_000)):
            centre, axes = (rng.randrange(size[0]), rng.randrange(size[1])), (rng.randint(3, 45), rng.randint(3, 25))
            cv2.ellipse(picture, centre, axes, rng.uniform(0, 180), 0, 360, rng.choice(colours), -1, cv2.LINE_AA)
    return picture


def _mottled(rng: Random, picture: Picture, folds: float, weave: float) -> Picture:
    size, thread = picture.shape[1::-1], rng.choice([1, 2, 2, 3, 4, 6, 10])
    gain = 1 + folds * noise(rng, size, (rng.randint(2, 9), rng.randint(2, 9)))
    gain += folds * rng.uniform(0, 2) * np.abs(noise(rng, size, (rng.randint(2, 5), rng.randint(2, 9))))  # Creases.
    gain += weave * noise(rng, size, (size[0] // thread, size[1] // thread))
    return cv2.multiply(picture, cv2.merge([gain] * 3), dtype=cv2.CV_8U)


def _rule(
    rng: Random, picture: Picture, pitch: float, width: float, colour: Colour, crossed: bool, angle: float | None = None
) -> None:
    reach, first = math.hypot(*picture.shape[:2]), rng.uniform(0, math.pi) if angle is None else angle
    for turn in (first, first + math.pi / 2)[: 1 + crossed]:
        for offset in np.arange(-reach + rng.uniform(0, pitch), reach, pitch):
            polygon(picture, box(offset * math.cos(turn), offset * math.sin(turn), width, 2 * reach, turn), colour)
