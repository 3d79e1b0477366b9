"""Whether a second or so of pictures of a still table is good enough to read cards from."""

import math
from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from device.doctor.findings import Finding, Health
from models.geometry import Picture

DIM, DARK = 60, 20  # Of 255, for the brightest things in view. Rendered cards are still read at 24.
CLIPPED = 250
MOST_CLIPPED = 0.2  # Of the picture. The white margins of cards may clip without harm.
MOST_FLICKER = 0.02
USUAL_WIDTH = 1280
MOST_BLUR = 2.8  # A Gaussian's sigma, in pixels at the usual width. Rendered cards are read at 2.7, and not at 4.1.
FINE, COARSE = 1.0, 3.0
FAINTEST_EDGE = 3.0  # Levels a pixel, after the coarse smoothing. Shadows and wood grain are fainter.


def check_light(greys: Sequence[Picture]) -> Iterator[Finding]:
    grey = greys[-1]
    if (brightest := np.percentile(grey, 99.5)) < DIM:
        cure = "switch on a lamp, take any film off the lens, and check again with a card in view"
        yield Finding("light", Health.FAULT if brightest < DARK else Health.WARNING, f"Too dark: {cure}.")
    elif (clipped := float(np.mean(grey >= CLIPPED))) > MOST_CLIPPED:
        cure = "shade the table, move the lamp to one side, or lay a plain cloth"
        yield Finding("light", Health.FAULT, f"{clipped:.0%} of the picture is blown out: {cure}.")
    else:
        if (swing := flicker(greys)) > MOST_FLICKER:
            cure = "turn any dimmer up full, or use another lamp"
            yield Finding("light", Health.WARNING, f"It flickers by {swing:.0%} between frames: {cure}.")
        else:
            yield Finding("light", Health.OK, "Bright enough, and steady.")
        yield _focus(grey)


def flicker(greys: Sequence[Picture]) -> float:
    """Band by band, since a rolling shutter turns flicker into stripes. Medians leave out a passing hand."""
    small = np.array([cv2.resize(grey, (32, 36), interpolation=cv2.INTER_AREA) for grey in greys], float)
    bands = np.median(np.diff(np.log(small + 8), axis=0), axis=2)  # Eight keeps noise in the blacks from counting.
    return float(np.percentile(np.abs(bands).mean(axis=1), 75))


def blur(grey: Picture) -> float | None:
    """Smoothing flattens a sharp edge much and a blurred one little. None if there is no edge to judge by."""
    scaled = cv2.resize(grey, (USUAL_WIDTH, USUAL_WIDTH * len(grey) // grey.shape[1]), interpolation=cv2.INTER_AREA)
    fine, coarse = (np.hypot(*np.gradient(cv2.GaussianBlur(scaled.astype(float), (0, 0), s))) for s in (FINE, COARSE))
    strong = np.percentile(coarse, 99.95)
    if strong < FAINTEST_EDGE:
        return None
    edges = coarse >= strong
    ratio = max(float(np.median(fine[edges] / coarse[edges])) ** 2, 1.01)
    # An edge's slope goes inversely as its blur, and blurs add in squares.
    return math.sqrt(max(0, (COARSE**2 - ratio * FINE**2) / (ratio - 1)))


def _focus(grey: Picture) -> Finding:
    if (pixels := blur(grey)) is None:
        cure = "lay a card face up in view and check again; if one is there, the lens is far out of focus"
        return Finding("focus", Health.WARNING, f"There is no edge to judge by: {cure}.")
    if pixels > MOST_BLUR:
        cure = "wipe the lens, steady the stand, and check again with a card in view; turn the lens if it is manual"
        return Finding("focus", Health.WARNING, f"The picture is blurred: {cure}.")
    return Finding("focus", Health.OK, "Sharp.")
