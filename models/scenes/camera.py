"""What lamps and cheap cameras do to a scene."""

import math
from random import Random

import cv2
import numpy as np

from models.geometry import Array, Picture, Size, box
from models.scenes.paint import noise, polygon

LEVELS = np.arange(256, dtype=np.float32) / 255


def photograph(rng: Random, scene: Picture, harshness: float = 1.0) -> Picture:
    """At a `harshness` of 1, many pictures are worse than anyone would play in."""
    size = scene.shape[1::-1]
    lit = cv2.multiply(scene, _light(rng, size, harshness), dtype=cv2.CV_8U)
    if rng.random() < 0.3 * harshness:
        glare = _glare(rng, size, harshness)
        lit = cv2.add(lit, cv2.multiply(255 - lit, cv2.merge([glare] * 3), dtype=cv2.CV_8U))
    seen = _defocus(rng, lit, harshness)
    if rng.random() < 0.15 * harshness:
        seen = _overexpose(rng, seen)
    return _record(rng, _develop(rng, seen, harshness), harshness)


def _light(rng: Random, size: Size, harshness: float) -> Array:
    coarse = (size[0] // 2, size[1] // 2)
    exposure = rng.choices([rng.uniform(-0.3, 0.05), rng.uniform(-1.7, -0.3), rng.uniform(0.05, 0.55)], [5, 3, 2])[0]
    warmth, tint = rng.gauss(0.04, 0.13), rng.gauss(0, 0.035)
    if rng.random() < 0.08:  # A bare bulb, or a camera that has set its white for one and is shown daylight.
        warmth = rng.uniform(-0.35, 0.6)
    field = noise(rng, coarse, (2, 2)) * rng.uniform(0, 0.2) + exposure
    gains = [field - warmth, field + tint, field + warmth * 0.7]
    if rng.random() < 0.35:
        shade, reach = np.zeros(coarse[::-1], np.uint8), max(coarse)
        for _ in range(rng.randint(1, 2)):
            x, y = rng.uniform(0, coarse[0]), rng.uniform(0, coarse[1])
            width, length = reach * rng.uniform(0.15, 1), reach * rng.uniform(0.6, 3)
            polygon(shade, box(x, y, width, length, rng.uniform(0, math.pi)), (255,))
        depth = cv2.GaussianBlur(shade, (0, 0), rng.uniform(0.5, 3)).astype(np.float32) * (rng.uniform(0.1, 0.8) / 255)
        blue = rng.uniform(-0.1, 0.3)  # Shadows are lit by the window, not by the lamp.
        gains = [gains[0] - depth * (1 - blue), gains[1] - depth, gains[2] - depth * (1 + blue / 2)]
    return cv2.resize(cv2.exp(cv2.merge(gains) * np.float32(harshness)), size)


def _glare(rng: Random, size: Size, harshness: float) -> Array:
    x, y = np.meshgrid(np.linspace(0, 1, 24, dtype=np.float32), np.linspace(0, 1, 24, dtype=np.float32))
    across, down = (x - rng.random()) / rng.uniform(0.06, 0.4), (y - rng.random()) / rng.uniform(0.06, 0.4)
    spot = np.exp(-(across**2 + down**2)) * rng.uniform(0.2, 0.85) * harshness
    glare: Array = cv2.resize(spot.astype(np.float32), size, interpolation=cv2.INTER_CUBIC)
    return glare


def _defocus(rng: Random, picture: Picture, harshness: float) -> Picture:
    if rng.random() < 0.12 * harshness:
        streak = np.zeros((7, 7), np.float32)
        x, y = rng.randint(-2, 2), rng.randint(-2, 2)
        cv2.line(streak, (3 - x, 3 - y), (3 + x, 3 + y), (1,))
        return cv2.filter2D(picture, -1, streak / streak.sum())
    return cv2.GaussianBlur(picture, (0, 0), 0.3 + 1.1 * harshness * rng.random() ** 2)


def _overexpose(rng: Random, picture: Picture) -> Picture:
    """A webcam over a dark table burns the paper out. That thins the print, and veils it in the lamp's colour."""
    size, warmth = picture.shape[1::-1], rng.gauss(-0.1, 0.25)
    veil = np.exp(noise(rng, size, (2, 2)) * 0.35)[..., None] * np.exp([-warmth, 0, warmth]) * rng.uniform(0, 55)
    gain = rng.uniform(1, 1.35) * 255 / max(100, int(picture[::4, ::4].max()))
    return cv2.addWeighted(picture, gain, veil.astype(np.float32), 1, 0, dtype=cv2.CV_8U)


def _develop(rng: Random, picture: Picture, harshness: float) -> Picture:
    vivid, hue = math.exp(rng.gauss(-0.05, 0.22) * harshness), rng.gauss(0, 0.06) * harshness
    grey = np.tile([0.15, 0.55, 0.3], (3, 1))
    twist = np.array([[0, -1, 1], [1, 0, -1], [-1, 1, 0]]) * hue
    picture = cv2.transform(picture, grey + (np.eye(3) - grey + twist) * vivid)
    curve = LEVELS ** math.exp(rng.gauss(0, 0.22) * harshness)
    curve += rng.uniform(-0.2, 0.6) * harshness * (curve * curve * (3 - 2 * curve) - curve)
    fog = 0.32 * harshness * rng.random() ** 3 * float(picture[::8, ::8].max()) / 255
    return cv2.LUT(picture, np.clip((fog + curve * (1 - fog)) * 255, 0, 255).astype(np.uint8))


def _record(rng: Random, picture: Picture, harshness: float) -> Picture:
    size, grain = picture.shape[1::-1], rng.choice([1, 2])
    speckle = noise(rng, size, (size[0] // grain, size[1] // grain), 3) * (0.5 + 5 * harshness * rng.random() ** 2)
    picture = cv2.add(picture, speckle, dtype=cv2.CV_8U)
    if rng.random() < 0.35:
        amount = rng.uniform(0.2, 1.2)
        picture = cv2.addWeighted(picture, 1 + amount, cv2.GaussianBlur(picture, (5, 5), 1.2), -amount, 0)
    if rng.random() < 0.6:
        _, packed = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, rng.randint(45, 95)])
        picture = cv2.imdecode(packed, cv2.IMREAD_COLOR)
    return picture
