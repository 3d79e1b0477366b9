"""Finding top cards: a rough look for their centres, then a close one for their corners."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from models.contract import FINDER_CARD, SQUARER_GUESS, SQUARER_SIZE, STRIDE, finder_guesses
from models.geometry import (
    Array,
    Picture,
    Quad,
    corner_gap,
    cut_out,
    length_of,
    mapping,
    measure,
    moved,
    shrink,
    upright,
    window,
)
from vision import networks

FAINTEST, WARM = 0.04, 0.12  # Heat worth a mention, and worth a closer look.
HOPELESS = 0.03  # After one close look, a guess less likely than this to be a top card gets no second.
SETTLED = 0.025  # Corners that moved less than this share of a length need no further look.
SCALE_STEP = 1.45  # Well inside the finder's range, so that every card is seen at two scales.
MOST_GUESSES = 200
SPOT_SIDE, SPOT_CARD = 80, 37  # A window a little over two cards wide.
COARSEST_STRIDE = 2 * STRIDE


@dataclass(frozen=True)
class Found:
    quad: Quad
    score: float  # How likely this is a top card.


def search(picture: Picture, shortest: float) -> list[Found]:
    """Rough guesses at every top card at least this long, anywhere, likeliest first. Some may overlap."""
    height, width = picture.shape[:2]
    guesses: list[Found] = []
    length, level = shortest * 1.25, picture
    while length < max(height, width) * 1.3:
        scale = FINDER_CARD / length
        level = shrink(level, (max(1, round(width * scale)), max(1, round(height * scale))))
        below, beside = (COARSEST_STRIDE + -side % COARSEST_STRIDE for side in level.shape[:2])
        padded = cv2.copyMakeBorder(level, COARSEST_STRIDE, below, COARSEST_STRIDE, beside, cv2.BORDER_REPLICATE)
        (cells,) = networks.run("finder", [padded])
        stretch = (width / level.shape[1], height / level.shape[0])
        guesses += [Found((g.quad - COARSEST_STRIDE) * stretch, g.score) for g in _peaks(cells[0])]
        length *= SCALE_STEP
    return _distinct(guesses, within=0.06)[:MOST_GUESSES]


def confirm(picture: Picture, guesses: Sequence[Found]) -> list[Found]:
    """The top cards that a search's guesses turn out to be, likeliest first."""
    return _distinct(square(picture, [guess.quad for guess in guesses if guess.score > WARM]), within=0.04)


def around(picture: Picture, centres: Sequence[Array], length: float) -> list[list[Found]]:
    """Rough guesses near each centre, for cards of about this length, likeliest first."""
    side = 4 * max(1, round(length * SPOT_SIDE / SPOT_CARD / 4))  # Even sides are halved much more quickly.
    corners = [(round(x - side / 2), round(y - side / 2)) for x, y in centres]
    (cells,) = networks.run("finder", [shrink(window(picture, *at, side), (SPOT_SIDE, SPOT_SIDE)) for at in corners])
    return [
        [Found(guess.quad * (side / SPOT_SIDE) + corner, guess.score) for guess in _peaks(its)]
        for its, corner in zip(cells, corners, strict=True)
    ]


def square(picture: Picture, guesses: Sequence[Quad], looks: int = 3) -> list[Found]:
    found, hopeful = [Found(guess, 1) for guess in guesses], list(range(len(guesses)))
    for look in range(looks):
        if not hopeful:
            break
        # Each look is from the other end, so that one look's bias is not the next one's too.
        quads = [found[n].quad[[2, 3, 0, 1]] if look else found[n].quad for n in hopeful]
        corners, whole = networks.run("squarer", [_crop(picture, quad) for quad in quads])
        for n, quad, its_corners, score in zip(
            hopeful, quads, corners, networks.probability(whole).tolist(), strict=True
        ):
            better = moved(its_corners, mapping(SQUARER_GUESS, quad))
            found[n] = Found(upright(better), score) if _card_shaped(better) else Found(quad, 0)
        hopeful = [
            n
            for n, quad in zip(hopeful, quads, strict=True)
            if look + 1 < looks and found[n].score > HOPELESS and corner_gap(found[n].quad, quad) > SETTLED
        ]
    return found


def judge(picture: Picture, quad: Quad) -> float:
    """How likely this is a top card, from both ends and in a mirror. Four looks err less often than one."""
    crop = _crop(picture, quad)
    _, whole = networks.run("squarer", [crop, *(cv2.flip(crop, axis) for axis in (-1, 0, 1))])
    return float(networks.probability(whole.mean()))


def _crop(picture: Picture, guess: Quad) -> Picture:
    """Edges matter here and stripes do not, so little time is spent on smoothing."""
    return cut_out(picture, guess, SQUARER_GUESS, SQUARER_SIZE, sharp_to=1.75)


def _card_shaped(quad: Quad) -> bool:
    short, long = sorted(measure(quad)[:2])
    return cv2.isContourConvex(quad) and short > 8 and long < 2.6 * short


def _peaks(cells: Array) -> list[Found]:
    return [Found(quad, heat) for quad, heat in finder_guesses(cells, FAINTEST)]


def _distinct(guesses: list[Found], within: float) -> list[Found]:
    kept: list[Found] = []
    for guess in sorted(guesses, key=lambda guess: -guess.score)[: 4 * MOST_GUESSES]:
        others = np.array([other.quad for other in kept]).reshape(-1, 1, 4, 2)
        gaps = np.linalg.norm(others - [guess.quad, np.roll(guess.quad, 2, axis=0)], axis=-1).mean(-1)
        if guess.score > HOPELESS and not (gaps < within * length_of(guess.quad)).any():
            kept.append(guess)
    return kept
