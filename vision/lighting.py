"""Comparing two pictures of one place, when the light on it may have changed.

Light multiplies what is there, and keeps its colours and its detail. A hand or a card replaces them.
"""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from models.geometry import Picture

UNIT = 64  # A gain of 1, in the 8-bit picture of the light.
SOFT_EDGE = (7, 7)  # Pixels. Light is taken to be even over this much of a thumbnail.
CHANGE_PER_WHITE = 0.055
_BLACK, _NEIGHBOURS = np.zeros(3), np.ones((3, 3), np.uint8)


@dataclass(frozen=True)
class Allowance:
    """What may differ between two pictures of the same thing."""

    slack: float  # The share of an edge's contrast that is put down to blur, or to a shift of under a pixel.
    deepest_shadow: float  # A place that darkens or brightens by more than this factor has changed.
    hard_shadows: bool = False

    @cached_property
    def gains(self) -> Picture:
        return np.clip(np.arange(256), UNIT / self.deepest_shadow, UNIT * self.deepest_shadow).astype(np.uint8)


USUAL = Allowance(0.2, 2.4)
# Slower, and it overlooks a plain grey thing on white. So it is only a second opinion on a change already found.
LENIENT = Allowance(0.22, 2.4, hard_shadows=True)
# For a card in a hand, within a second: it is blurred, and a dark hand must not pass for a shadow.
IN_A_HAND = Allowance(0.3, 1.7)


def alike(then: Picture, now: Picture, allowance: Allowance, noise: float, blur: float) -> Picture:
    """255 where `now` shows what `then` did, and 0 where it does not. `noise` is in levels. `blur` is more slack."""
    if allowance.hard_shadows:
        then, now, noise = cv2.blur(then, (2, 2)), cv2.blur(now, (2, 2)), 0.8 * noise
    grey_then, grey_now = cv2.cvtColor(then, cv2.COLOR_BGR2GRAY), cv2.cvtColor(now, cv2.COLOR_BGR2GRAY)
    if allowance.hard_shadows:  # A median follows a shadow's edge, and ignores anything as thin as a card's art.
        light = cv2.medianBlur(cv2.divide(grey_now, grey_then, scale=UNIT), 5)
    else:
        light = cv2.divide(cv2.blur(grey_now, SOFT_EDGE), cv2.blur(grey_then, SOFT_EDGE), scale=UNIT)
    light = cv2.cvtColor(cv2.LUT(light, allowance.gains), cv2.COLOR_GRAY2BGR)
    relit, white = cv2.multiply(then, light, scale=1 / UNIT), cv2.norm(grey_then, cv2.NORM_INF)
    allowed = cv2.addWeighted(detail(relit), allowance.slack + blur, light, CHANGE_PER_WHITE * white / UNIT, noise)
    return cv2.inRange(cv2.subtract(cv2.absdiff(now, relit), allowed), _BLACK, _BLACK)


def detail(picture: Picture) -> Picture:
    """The contrast round each pixel."""
    return cv2.morphologyEx(picture, cv2.MORPH_GRADIENT, _NEIGHBOURS)


def evened(picture: Picture) -> Picture:
    """In grey, with the light divided out, so that 128 is each place's own average."""
    grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
    return cv2.divide(grey, cv2.max(cv2.blur(grey, (9, 9)), np.array(16.0)), scale=128)
