"""Quick drawing for the virtual table, all in 8 bits.

A cut-out has four channels: its colour, already multiplied by its opacity, and how much light it lets through. A
shadow is then just a black part of the cut-out, and a blur is right at the edges.
"""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from models.geometry import Array, Picture, moved, outline

SIZE = (1280, 720)
NOTHING = (0, 0, 0, 255)

CutOut = Picture


def cut_out(colour: Picture, opacity: Picture, shadow: Picture | None = None) -> CutOut:
    """`opacity` and `shadow` have one channel, from 0 to 255."""
    through = 255 - opacity if shadow is None else cv2.multiply(255 - opacity, 255 - shadow, scale=1 / 255)
    return np.dstack([cv2.multiply(colour, cv2.merge([opacity] * 3), scale=1 / 255), through])


def shift(x: float, y: float) -> Array:
    return np.array([[1, 0, x], [0, 1, y], [0, 0, 1]], float)


def turn(angle: float) -> Array:
    cos, sin = np.cos(angle), np.sin(angle)
    return np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])


def towards(bearing: float) -> Array:
    return np.array([np.cos(bearing), np.sin(bearing)])


def bearing_of(way: Array) -> float:
    return float(np.arctan2(way[1], way[0]))


@dataclass(frozen=True)
class Patch:
    """A cut-out that has been turned and blurred, which is the slow part. It can be kept, moved and drawn again."""

    left: int
    top: int
    colour: Picture
    through: Picture

    def moved(self, x: float, y: float) -> "Patch":
        return replace(self, left=self.left + round(x), top=self.top + round(y))

    def draw(self, frame: Picture) -> None:
        (rows, columns), left, top = self.colour.shape[:2], max(self.left, 0), max(self.top, 0)
        under = frame[top : max(0, self.top + rows), left : max(0, self.left + columns)]
        if under.size:
            part = np.s_[top - self.top :, left - self.left :]
            colour, through = (its[part][: under.shape[0], : under.shape[1]] for its in (self.colour, self.through))
            cv2.add(cv2.multiply(under, through, scale=1 / 255), colour, under)


def placed(sprite: CutOut, matrix: Array, smear: tuple[int, int] = (1, 1), smooth: bool = True) -> Patch:
    """`smear` is the motion blur across and down the cut-out, in its own pixels."""
    across, down = smear[0] // 2, smear[1] // 2
    if across or down:
        sprite = cv2.copyMakeBorder(sprite, down, down, across, across, cv2.BORDER_CONSTANT, value=NOTHING)
        sprite, matrix = cv2.blur(sprite, (2 * across + 1, 2 * down + 1)), matrix @ shift(-across, -down)
    left, top, width, height = cv2.boundingRect(moved(outline(sprite), matrix))
    matrix, flags = shift(-left, -top) @ matrix, cv2.INTER_LINEAR if smooth else cv2.INTER_NEAREST
    if matrix[2, :2].any():
        laid = cv2.warpPerspective(sprite, matrix, (width, height), flags=flags, borderValue=NOTHING)
    else:
        laid = cv2.warpAffine(sprite, matrix[:2] / matrix[2, 2], (width, height), flags=flags, borderValue=NOTHING)
    through = cv2.cvtColor(cv2.extractChannel(laid, 3), cv2.COLOR_GRAY2BGR)
    return Patch(left, top, cv2.cvtColor(laid, cv2.COLOR_BGRA2BGR), through)


def smear_of(travel: Array, angle: float) -> tuple[int, int]:
    """The blur of a cut-out that is turned by `angle` and moves by `travel` while the shutter is open."""
    across, down = np.abs(turn(-angle)[:2, :2] @ travel)
    return round(across), round(down)
