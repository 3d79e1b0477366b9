"""A player's arm and hand as the camera sees them, with their shadow."""

import math
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache, lru_cache
from random import Random

import cv2
import numpy as np

from device.sim.sprites import CutOut, Patch, cut_out, placed, shift, turn
from models.geometry import Array
from models.scenes import hands
from models.scenes.paint import any_colour, blend, filled


class Grip(Enum):
    THUMB = auto()  # The fingers are curled, and the thumb lies on a card's corner.
    FINGERS = auto()  # The hand is flat, with its fingertips on a card's edge or its palm on a pile.


# A right hand, as rounded rods: x, y and radius at each end, then the height of the rod's middle. The unit is a card's
# length. The point that touches a card is (0, 0), and the arm runs off down the y axis.
Rod = tuple[float, float, float, float, float, float, float]
HANDS: dict[Grip, list[Rod]] = {
    Grip.THUMB: [
        (0.00, 0.08, 0.090, -0.01, 0.42, 0.105, 0.10),
        (-0.01, 0.42, 0.105, 0.22, 0.95, 0.180, 0.10),
        (0.19, 0.24, 0.080, 0.22, 0.52, 0.100, 0.12),
        (0.36, 0.27, 0.085, 0.36, 0.52, 0.100, 0.14),
        (0.52, 0.35, 0.080, 0.50, 0.56, 0.095, 0.12),
        (0.65, 0.48, 0.070, 0.61, 0.64, 0.085, 0.08),
        (0.30, 0.66, 0.200, 0.32, 1.15, 0.220, 0.08),
        (0.50, 0.72, 0.190, 0.40, 1.15, 0.200, 0.07),
    ],
    Grip.FINGERS: [
        (-0.48, 0.66, 0.080, -0.36, 0.98, 0.100, 0.04),
        (-0.36, 0.98, 0.100, -0.10, 1.32, 0.160, 0.06),
        (-0.19, 0.15, 0.070, -0.17, 0.78, 0.090, 0.10),
        (0.00, 0.07, 0.072, 0.00, 0.76, 0.092, 0.12),
        (0.18, 0.14, 0.068, 0.16, 0.78, 0.088, 0.10),
        (0.38, 0.34, 0.060, 0.30, 0.84, 0.078, 0.07),
        (-0.06, 0.90, 0.200, -0.02, 1.42, 0.220, 0.06),
        (0.18, 0.94, 0.190, 0.08, 1.42, 0.200, 0.05),
    ],
}
WRISTS = {Grip.THUMB: (0.36, 1.2), Grip.FINGERS: (0.03, 1.45)}
FINGERTIPS = {Grip.THUMB: [0], Grip.FINGERS: [0, 2, 3, 4, 5]}  # The rods whose nails show.
ELBOW = 4  # Card lengths of the cut-out that are drawn. Beyond that the arm is the same all along.
HALF_WIDTH = 1.15  # Card lengths, with room for the shadow.
TIP = 0.35  # Card lengths of room beyond the fingertips.
SMEARS = (1, 11, 35)  # Pixels of motion blur. There are few, so that each can be kept.


@dataclass(frozen=True)
class Side:
    """How one of a player's arms reaches for one pile."""

    left: bool
    bearing: float  # From the pile to the shoulder.
    rest: Array  # Where the hand waits, just out of the frame.
    reach: float  # The most pixels of the arm that can be in the frame.


class Arm:
    """One player's two arms. Each shape is drawn once, when it is first needed, and then only moved."""

    def __init__(self, rng: Random, card_length: float, bearing: float, shadow: Array) -> None:
        """`bearing` is from the table's middle to the player. `shadow` is how far a raised hand's shadow falls."""
        self._unit = card_length * rng.uniform(0.85, 1.15)  # From a child's hand to a grown-up's.
        self._skin, self._sleeve = hands.skin(rng.random()), any_colour(rng)
        self._cuff = rng.choice([1.9, rng.uniform(2.2, 3.3), math.inf, math.inf])
        self._shadow, self._darkness = turn(math.pi / 2 - bearing)[:2, :2] @ shadow, rng.uniform(0.25, 0.45)
        self._shape, self._turned = cache(self._draw_shape), lru_cache(12)(self._turn)

    def at(self, grip: Grip, side: Side, point: Array, smear: float) -> Patch:
        """The arm with its grip on `point`, having moved by `smear` pixels while the shutter was open."""
        return self._turned(
            grip, side.left, side.bearing, side.reach, min(SMEARS, key=lambda its: abs(its - smear))
        ).moved(*point)

    def _turn(self, grip: Grip, left: bool, bearing: float, reach: float, smear: int) -> Patch:
        origin = np.array([HALF_WIDTH, TIP]) * self._unit
        sprite = self._shape(grip, left)[: (rows := round(origin[1] + reach))]
        sprite = cv2.copyMakeBorder(sprite, 0, rows - len(sprite), 0, 0, cv2.BORDER_REPLICATE)
        return placed(sprite, turn(bearing - math.pi / 2) @ shift(*-origin), (smear // 4, smear))

    def _draw_shape(self, grip: Grip, left: bool) -> CutOut:
        unit, side, (x, y) = self._unit, -1 if left else 1, WRISTS[grip]
        size = round(2 * HALF_WIDTH * unit), round(ELBOW * unit)
        forearm = x, y, 0.23, x, ELBOW, 0.38, 0.08
        height, colour = np.zeros(size[::-1], np.float32), filled(size, self._skin)
        for number, (x0, y0, r0, x1, y1, r1, lift) in enumerate([*HANDS[grip], forearm]):
            ends = (np.array([[side * x0, y0], [side * x1, y1]]) + np.array([HALF_WIDTH, TIP])) * unit
            _raise_rod(height, ends, r0 * unit, r1 * unit, lift * unit)
            if number in FINGERTIPS[grip]:
                nail = blend(self._skin, (205, 205, 245), 0.35)
                cv2.circle(colour, ends[0].round().astype(int).tolist(), round(0.6 * r0 * unit), nail, -1, cv2.LINE_AA)
        colour[round(min(ELBOW, self._cuff + TIP) * unit) :] = self._sleeve
        opacity = cv2.blur((height > 0).astype(np.uint8) * 255, (3, 3))
        height = cv2.blur(height, (5, 5))
        across, down = (cv2.Sobel(height, -1, dx, 1 - dx, scale=1 / 8) for dx in (1, 0))
        gain = 0.5 + 0.55 / np.sqrt(1 + across * across + down * down)
        colour = cv2.multiply(colour, cv2.merge([gain] * 3), dtype=cv2.CV_8U)
        # The fingertips are on the table and the elbow is above it, so the shadow drifts away along the arm.
        slant = shift(*0.4 * self._shadow)
        slant[0, 1] = 0.6 * self._shadow[0] / (3 * unit)
        soft = round(unit / 6) | 1
        shadow = cv2.blur(
            cv2.blur(cv2.warpAffine(opacity, slant[:2], size, borderMode=cv2.BORDER_REPLICATE), (soft, soft)),
            (soft, soft),
        )
        fade = np.clip(np.minimum(np.arange(size[0]), np.arange(size[0])[::-1]) / soft, 0, 1)  # No edge is cut off.
        return cut_out(colour, opacity, (shadow * (self._darkness * fade).astype(np.float32)).astype(np.uint8))


def _raise_rod(height: Array, ends: Array, first_radius: float, last_radius: float, lift: float) -> None:
    reach = max(first_radius, last_radius) + 1
    left, top = np.maximum(ends.min(0) - reach, 0).astype(int)
    part = height[top : int(ends[:, 1].max() + reach), left : int(ends[:, 0].max() + reach)]
    (x0, y0), (dx, dy) = (ends[0] - (left, top)).tolist(), (ends[1] - ends[0]).tolist()
    y, x = np.arange(part.shape[0], dtype=np.float32)[:, None] - y0, np.arange(part.shape[1], dtype=np.float32) - x0
    along = np.clip((x * dx + y * dy) / (dx * dx + dy * dy), 0, 1)
    inside = (first_radius + (last_radius - first_radius) * along) ** 2 - (x - along * dx) ** 2 - (y - along * dy) ** 2
    np.maximum(part, np.where(inside > 0, lift + 0.6 * np.sqrt(np.abs(inside)), 0), out=part)
