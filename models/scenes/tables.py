"""Table tops: wood, cloth, carpet, tiles and bold prints, from black to white."""

import math
from random import Random

import cv2
import numpy as np

from models.geometry import Picture, Size, box
from models.scenes.paint import Colour, any_colour, blend, filled, hsv, mix, noise, polygon


def any_table(rng: Random, size: Size) -> Picture:
    return rng.choices([wood, cloth, pale, pattern], [3, 4, 2, 2])[0](rng, size)


def wood(rng: Random, size: Size) -> Picture:
    light = hsv(rng.uniform(0.04, 0.11), rng.uniform(0.15, 0.75), rng.uniform(0.3, 0.9))
    side = math.ceil(math.hypot(*size) / 2)
    grain = noise(rng, (side, side), (4, side // 9)) * rng.uniform(0.5, 4) + noise(rng, (side, side), (9, side)) * 0.7
    turn = cv2.getRotationMatrix2D((side / 2, side / 2), rng.uniform(0, 180), 2)
    turn[:, 2] += np.array(size) / 2 - side / 2
    darkness = (np.sin(cv2.warpAffine(grain, turn, size, borderMode=cv2.BORDER_REFLECT)) + 1) / 2
    return mix(filled(size, light), filled(size, blend(light, (5, 10, 20), rng.uniform(0.15, 0.85))), darkness)


def cloth(rng: Random, size: Size) -> Picture:
    colour = any_colour(rng) if rng.random() < 0.5 else hsv(rng.random(), rng.uniform(0, 0.4), rng.uniform(0.04, 0.7))
    return _mottled(rng, size, colour, rng.uniform(0, 0.2), rng.uniform(0, 0.6) ** 2)


def pale(rng: Random, size: Size) -> Picture:
    colour = hsv(rng.uniform(0.05, 0.2), rng.uniform(0, 0.22), rng.uniform(0.72, 0.97))
    table = _mottled(rng, size, colour, rng.uniform(0, 0.04), rng.uniform(0, 0.04))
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


def _mottled(rng: Random, size: Size, colour: Colour, folds: float, weave: float) -> Picture:
    thread = rng.randint(2, 6)
    gain = 1 + folds * noise(rng, size, (rng.randint(2, 9), rng.randint(2, 9)))
    gain += weave * noise(rng, size, (size[0] // thread, size[1] // thread))
    return cv2.multiply(filled(size, colour), cv2.merge([gain] * 3), dtype=cv2.CV_8U)


def _rule(rng: Random, picture: Picture, pitch: float, width: float, colour: Colour, crossed: bool) -> None:
    reach, first = math.hypot(*picture.shape[:2]), rng.uniform(0, math.pi)
    for angle in (first, first + math.pi / 2)[: 1 + crossed]:
        for offset in np.arange(-reach + rng.uniform(0, pitch), reach, pitch):
            polygon(picture, box(offset * math.cos(angle), offset * math.sin(angle), width, 2 * reach, angle), colour)
