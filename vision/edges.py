"""Checking an outline against the straight edges that are really in the picture.

The squarer has learnt that cards have borders and that edges can vanish, so it sometimes draws one where there is none.
In play the taught art catches that. A card that is being taught has no such check.
"""

import numpy as np

from models.geometry import Array, Picture, Quad, box, cut_out, mapping, moved

# Each side is looked at as the top of a card this many pixels square.
SIDE, OUTSIDE, INSIDE = 120, 6, 24
VIEW, CARD = (SIDE, OUTSIDE + INSIDE), box(SIDE / 2, OUTSIDE + SIDE / 2, SIDE, SIDE)
BEYOND = box(SIDE / 2, OUTSIDE - SIDE / 5, SIDE, 2 * SIDE / 5)
STRETCHES = np.arange(10, 110).reshape(10, 10)  # Clear of the rounded corners.
SLOPES = np.linspace(-0.09, 0.09, 13)
NEAR = 2
NOISE = 0.15  # Grey levels. No edge counts as perfectly steady.
FAINTEST, PLAIN = 3.5, 8  # Standard errors by which a line's step differs from none.


def has_edges(picture: Picture, quad: Quad) -> bool:
    """One side may be lost in glare or under a finger, unless the card plainly runs on past it."""
    lost = [side for side, strengths in enumerate(_strengths(picture, quad)) if not _is_on_edge(strengths)]
    if len(lost) != 1:
        return not lost
    beyond = moved(BEYOND, mapping(CARD, np.roll(quad, -lost[0], 0)))
    return not all(map(_is_on_edge, _strengths(picture, beyond)[1::2]))


def trimmed(picture: Picture, quad: Quad) -> Quad:
    """With each side that is on no edge brought in to a plain one, if that leaves all four on edges."""
    sides = _strengths(picture, quad)
    if all(map(_is_on_edge, sides)):
        return quad
    lines = []
    for side, strengths in enumerate(sides):
        ends = CARD[:2].copy()
        if not _is_on_edge(strengths):
            if not (plain := np.flatnonzero(strengths.max(0)[OUTSIDE:] >= PLAIN) + OUTSIDE).size:
                return quad
            outermost = strengths[:, plain[0] : plain[0] + NEAR + 1]
            slope, row = np.unravel_index(outermost.argmax(), outermost.shape)
            ends[:, 1] = plain[0] + row + 0.5 + SLOPES[slope] * (ends[:, 0] - SIDE / 2)
        ends = moved(ends, mapping(CARD, np.roll(quad, -side, 0)))
        lines.append(np.cross(*np.column_stack([ends, [1, 1]])))
    corners = np.cross(np.roll(lines, 1, 0), lines)
    return (corners[:, :2] / corners[:, 2:]).astype(np.float32)


def _is_on_edge(strengths: Array) -> bool:
    return bool(strengths[abs(SLOPES) < 0.04, OUTSIDE - NEAR : OUTSIDE + NEAR].max() >= FAINTEST)


def _strengths(picture: Picture, quad: Quad) -> Array:
    """For each side, slope and row of the view: how steadily the colour steps there."""
    views = np.array([cut_out(picture, np.roll(quad, -side, 0), CARD, VIEW) for side in range(4)], np.float32)
    steps = np.gradient(views, axis=1)[:, :, STRETCHES].mean(3)
    shifts = np.rint(SLOPES[:, None] * (STRETCHES.mean(1) - SIDE / 2)).astype(int)
    rows = (np.arange(VIEW[1])[:, None] + shifts[:, None]).clip(0, VIEW[1] - 1)
    lines = steps[:, rows, np.arange(len(STRETCHES))]  # Side, slope, row, stretch, colour.
    mean = lines.mean(3, keepdims=True)
    size = np.linalg.norm(mean, axis=-1)
    along = (lines * mean).sum(-1) / (size + 1e-6)
    strength: Array = size[..., 0] / (along.std(-1) / np.sqrt(len(STRETCHES) - 1) + NOISE)
    return strength
