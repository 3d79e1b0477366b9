"""Comparing two pictures of one place, when the light on it may have changed.

Light multiplies what is there, and keeps its colours and its detail. A hand or a card replaces them.
"""

import cv2
import numpy as np

from models.geometry import Picture

UNIT = 64  # A gain of 1, in the 8-bit picture of the light.
SOFT_EDGE = (7, 7)  # Pixels. Light is taken to be even over this much of a thumbnail.
CHANGE_PER_WHITE = 0.055
SLACK = 0.2  # The share of an edge's contrast that is put down to blur, or to a shift of under a pixel.
DEEPEST_SHADOW = 2.4  # A place that darkens or brightens by more than this factor has changed.
_GAINS = np.clip(np.arange(256), UNIT / DEEPEST_SHADOW, UNIT * DEEPEST_SHADOW).astype(np.uint8)
_BLACK, _NEIGHBOURS = np.zeros(3), np.ones((3, 3), np.uint8)


def alike(then: Picture, now: Picture, noise: float, blur: float, white: float | None = None) -> Picture:
    """255 where `now` shows what `then` did, and 0 where it does not. `blur` is more slack.

    `noise` and `white` are in levels. Unless that is given, the brightest of `then` is taken for white.
    """
    grey_then, grey_now = cv2.cvtColor(then, cv2.COLOR_BGR2GRAY), cv2.cvtColor(now, cv2.COLOR_BGR2GRAY)
    light = cv2.divide(cv2.blur(grey_now, SOFT_EDGE), cv2.blur(grey_then, SOFT_EDGE), scale=UNIT)
    light = cv2.cvtColor(cv2.LUT(light, _GAINS), cv2.COLOR_GRAY2BGR)
    relit, white = cv2.multiply(then, light, scale=1 / UNIT), white or cv2.norm(grey_then, cv2.NORM_INF)
    allowed = cv2.addWeighted(detail(relit), SLACK + blur, light, CHANGE_PER_WHITE * white / UNIT, noise)
    return cv2.inRange(cv2.subtract(cv2.absdiff(now, relit), allowed), _BLACK, _BLACK)


def detail(picture: Picture) -> Picture:
    """The contrast round each pixel."""
    return cv2.morphologyEx(picture, cv2.MORPH_GRADIENT, _NEIGHBOURS)


def evened(picture: Picture) -> Picture:
    """In grey, with the light divided out, so that 128 is each place's own average."""
    grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
    return cv2.divide(grey, cv2.max(cv2.blur(grey, (9, 9)), np.array(16.0)), scale=128)
