"""Colours, noise and sprites. A sprite is a picture with a fourth channel, its opacity."""

import colorsys
from random import Random

import cv2
import numpy as np

from models.geometry import Array, Picture, Quad, Size, length_of, mapping, outline, shrink

Colour = tuple[int, int, int]
Sprite = Picture
WHITE: Colour = (250, 250, 250)
BLACK: Colour = (28, 26, 26)


def hsv(hue: float, saturation: float, value: float) -> Colour:
    red, green, blue = colorsys.hsv_to_rgb(hue % 1, saturation, value)
    return round(blue * 255), round(green * 255), round(red * 255)


def any_colour(rng: Random) -> Colour:
    return hsv(rng.random(), rng.random(), rng.uniform(0.1, 1))


def blend(one: Colour, other: Colour, share: float) -> Colour:
    blue, green, red = (round(a + (b - a) * share) for a, b in zip(one, other, strict=True))
    return blue, green, red


def filled(size: Size, colour: Colour) -> Picture:
    picture = np.empty((size[1], size[0], 3), np.uint8)
    return cv2.rectangle(picture, (0, 0), size, colour, -1)


def noise(rng: Random, size: Size, cells: Size, channels: int = 1) -> Array:
    """Smooth noise of about unit spread, with `cells` bumps across and down."""
    shape = (max(cells[1], 1), max(cells[0], 1), channels)
    coarse = np.random.default_rng(rng.getrandbits(32)).standard_normal(shape, np.float32)
    return cv2.resize(coarse, size, interpolation=cv2.INTER_CUBIC)


def mix(under: Picture, over: Picture, opacity: Array) -> Picture:
    return cv2.blendLinear(over, under, opacity, 1 - opacity)


def inked(mask: Picture, colour: Colour) -> Sprite:
    return np.dstack([filled((mask.shape[1], mask.shape[0]), colour), mask])


def polygon(canvas: Picture, points: Array, colour: Colour | tuple[int], thickness: int = 0) -> None:
    """Fill, or outline if given a thickness, to a sixteenth of a pixel."""
    fixed = [np.round((points - 0.5) * 16).astype(np.int32)]
    if thickness:
        cv2.polylines(canvas, fixed, True, colour, thickness, cv2.LINE_AA, 4)
    else:
        cv2.fillPoly(canvas, fixed, colour, cv2.LINE_AA, 4)


def rounded(size: Size, radius: int, inset: int = 0) -> Picture:
    """The mask of a rectangle with round corners."""
    mask = np.zeros((size[1], size[0]), np.uint8)
    left, top, right, bottom = inset, inset, size[0] - 1 - inset, size[1] - 1 - inset
    for x in (left + radius, right - radius):
        for y in (top + radius, bottom - radius):
            cv2.circle(mask, (x, y), radius, (255,), -1, cv2.LINE_AA)
    cv2.rectangle(mask, (left + radius, top), (right - radius, bottom), (255,), -1)
    cv2.rectangle(mask, (left, top + radius), (right, bottom - radius), (255,), -1)
    return mask


def as_card(face: Picture, radius: float = 0.04) -> Sprite:
    height, width = face.shape[:2]
    return np.dstack([face, rounded((width, height), round(radius * height))])


def stamp(
    canvas: Picture,
    sprite: Sprite,
    quad: Quad,
    shadow: tuple[float, float, float, float] | None = None,
    cover: Array | None = None,
) -> None:
    """Lay a sprite on a quad. `shadow` is its darkness, blur, and shift in x and y; `cover` gathers the opacity."""
    reach = 2 if shadow is None else 2 + int(2 * shadow[1] + max(abs(shadow[2]), abs(shadow[3])))
    left, top = np.maximum(quad.min(0).astype(int) - reach, 0)
    right, bottom = np.minimum(quad.max(0).astype(int) + reach, canvas.shape[1::-1])
    if right - left < 2 or bottom - top < 2:
        return
    ratio = length_of(quad) / sprite.shape[0]
    if ratio < 0.7:
        sprite = shrink(sprite, (max(2, round(sprite.shape[1] * ratio * 1.2)), max(2, round(length_of(quad) * 1.2))))
    size = (int(right - left), int(bottom - top))
    matrix = mapping(outline(sprite) + 0.5, quad - (left, top) - 0.5)
    # Padded with its own colours, so that edges fade to nothing and not to black.
    padded = cv2.copyMakeBorder(sprite, 1, 1, 1, 1, cv2.BORDER_REPLICATE)
    padded[0, :, 3] = padded[-1, :, 3] = padded[:, 0, 3] = padded[:, -1, 3] = 0
    laid = cv2.warpPerspective(padded, matrix, size)
    opacity = cv2.extractChannel(laid, 3).astype(np.float32) * np.float32(1 / 255)
    under = canvas[top:bottom, left:right]
    if shadow:
        darkness, blur, x, y = shadow
        shade = cv2.warpAffine(opacity, np.array([[1, 0, x], [0, 1, y]], np.float32), size)
        under = mix(under, np.zeros_like(under), cv2.GaussianBlur(shade, (0, 0), blur) * np.float32(darkness))
    canvas[top:bottom, left:right] = mix(under, cv2.cvtColor(laid, cv2.COLOR_BGRA2BGR), opacity)
    if cover is not None:
        part = cover[top:bottom, left:right]
        np.maximum(part, opacity, out=part)
