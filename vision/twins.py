"""Telling near twins apart, by the pixels at the places where their taught pictures differ.

Likeness elsewhere on the card has no say, since between twins it comes only from lighting, wear and cropping.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from models.geometry import Array, Picture, Quad, box, cut_out, mapping, moved, outline, polygon_mask
from vision.alignment import Aligner

LENGTH = 192  # A card's, in pixels. Other sizes here are in the same pixels, and levels are shares of white.
WHITE = 200  # The level that a card's own white is given, which leaves room for glare above it.
PATCH, SLACK = 28, 3  # A place's side, and how far it is searched for.
RIM = 7  # This near the edge, a difference is more often the table than the print.
MOST_PLACES = 3  # For each pair of pictures.
# A mark differs by this much at its boldest, and over no more than this area. A fainter or wider difference is one of
# colour or texture, which the namer judges better.
BOLD, WIDEST = 0.14, 1400
BLURS = (0.5, 1.4, 2.6)  # The camera's picture may be softer than the taught one.
GAINS = (0.4, 1.5)  # Its contrast, against the taught picture's. A sheen lowers it.
FAINTEST_COLOUR = 0.04  # A smaller root mean square difference in colour may be the lamp's.
GRAIN = 0.012  # The root mean square error that even a perfect match leaves.
MISFIT = (0.08, 0.2)  # Shares of a patch that the best leaves unexplained, between which its vote fades to nothing.
DECISIVENESS = 6.0  # Log-odds for each factor of e between two pictures' errors.
GLARE = 1.15  # A place this much brighter than both the card's white and the taught place is burnt out.
_TO_OPPONENTS = np.array([[0.2, 0.5, 0.3], [0.8, -0.4, -0.4], [0, -0.7, 0.7]], np.float32)

Place = tuple[int, int]  # The left and top of a patch with its slack.


@dataclass(frozen=True)
class _Twin:
    """A view laid over another, and where they differ."""

    face: Picture
    places: list[Place]


class Twins:
    """A view is a taught picture one way up: view 2n is picture n, and view 2n + 1 is the same upside down."""

    def __init__(self, pictures: Sequence[Picture]) -> None:
        self._pictures = pictures
        width = round(LENGTH * float(np.median([picture.shape[1] / picture.shape[0] for picture in pictures])))
        self._size, self._card = (width, LENGTH), box(width / 2, LENGTH / 2, width, LENGTH)
        self._taught, self._twin = lru_cache(32)(self._prepare), lru_cache(96)(self._lay_over)

    def are_twins(self, view: int, other: int) -> bool:
        """Whether the two differ in a few small places, and nowhere else."""
        return bool(self._twin(view, other).places)

    def judge(self, picture: Picture, quad: Quad, view: int, others: Sequence[int], clarity: Array) -> Array:
        """Log-odds for a view and its twins. They are level if the places that tell are hidden, or fit none of them.

        `clarity` is a grid over the card, of how surely each cell is free of fingers.
        """
        (face, aligner), twins = self._taught(view), [self._twin(view, other) for other in others]
        places: list[Place] = []
        for place in (place for twin in twins for place in twin.places):
            if all(max(abs(place[0] - x), abs(place[1] - y)) > PATCH / 3 for x, y in places):
                places.append(place)
        seen, clear = self._face(picture, aligner.align(picture, quad)), cv2.resize(clarity, self._size)
        log_odds = np.zeros(1 + len(others))
        for left, top in places:
            there = np.s_[top : top + PATCH + 2 * SLACK, left : left + PATCH + 2 * SLACK]
            taught = [face[there], *(twin.face[there] for twin in twins)]
            if clear[there].mean() > 0.6 and not _is_burnt(seen, face, taught, there):
                (shape, colour), (shapes, colours) = _planes(seen[there]), zip(*map(_planes, taught), strict=True)
                log_odds += _vote(shape, shapes, BLURS, 0) + _vote(colour, colours, BLURS[:1], FAINTEST_COLOUR)
        return log_odds

    def _prepare(self, view: int) -> tuple[Picture, Aligner]:
        return self._face(*self._view(view)), Aligner(*self._view(view))

    def _lay_over(self, view: int, other: int) -> _Twin:
        (face, aligner), (picture, edges) = self._taught(view), self._view(other)
        aligned = aligner.align(picture, edges)
        inside = self._inside(self._card) & self._inside(moved(edges, mapping(aligned, self._card)))
        its_face = self._face(picture, aligned)
        return _Twin(its_face, _telling_places(face, its_face, inside))

    def _view(self, view: int) -> tuple[Picture, Quad]:
        picture = self._pictures[view // 2]
        return picture, np.roll(outline(picture), 2 * (view % 2), axis=0)

    def _inside(self, card: Quad) -> Array:
        """Less its rim and its corners, which may be rounded."""
        inner = card + RIM * np.sign(card.mean(0) - card)
        cut = [corner + 0.07 * (inner[(n + turn) % 4] - corner) for n, corner in enumerate(inner) for turn in (-1, 1)]
        return polygon_mask(np.array(cut), self._size)

    def _face(self, picture: Picture, quad: Quad) -> Picture:
        """With the lamp's colour taken out, but only so far, or a card with no white on it would turn grey."""
        card = cut_out(picture, quad, self._card, self._size)
        levels = np.sort(card[RIM:-RIM:5, RIM:-RIM:5].reshape(-1, 3), axis=0, kind="stable")
        white = levels[-len(levels) // 12] + 1.0
        return cv2.transform(card, np.diag(WHITE / np.maximum(white, 0.55 * white.max())))


def _telling_places(one: Picture, other: Picture, inside: Array) -> list[Place]:
    """The largest differences that neither the light nor a shift of a pixel explains."""
    first, second = (cv2.GaussianBlur(cv2.add(its, np.full(3, 8.0)), (5, 5), 0.9) for its in (one, other))
    light = cv2.divide(first[::4, ::4], second[::4, ::4], scale=100)
    light[~inside[::4, ::4]] = np.median(light[inside[::4, ::4]], axis=0)
    second = cv2.multiply(second, cv2.resize(cv2.medianBlur(light, 15), one.shape[1::-1]), scale=0.01)
    square = np.ones((3, 3), np.uint8)
    gaps = [
        cv2.max(cv2.subtract(its, cv2.dilate(rest, square)), cv2.subtract(cv2.erode(rest, square), its))
        for its, rest in ((first, second), (second, first))
    ]
    energy = cv2.transform(np.square(cv2.max(*gaps), dtype=np.float32), np.full((1, 3), 1 / 3 / WHITE**2)) * inside
    spread, half = cv2.GaussianBlur(energy, (0, 0), PATCH / 5), PATCH // 2 + SLACK
    if cv2.blur(energy, (3, 3)).max() < BOLD**2 or spread.sum() > WIDEST * spread.max():
        return []
    least, places = 0.25 * float(spread.max()), list[Place]()
    while len(places) < MOST_PLACES and spread.max() > least:
        x, y = cv2.minMaxLoc(spread)[3]
        cv2.circle(spread, (x, y), PATCH, (0,), -1)
        left, top = np.clip((x - half, y - half), 0, np.subtract(spread.shape[::-1], 2 * half)).tolist()
        places.append((left, top))
    return places


def _is_burnt(seen: Picture, face: Picture, taught: Sequence[Picture], place: tuple[slice, slice]) -> bool:
    here, *there = (cv2.blur(cv2.cvtColor(its, cv2.COLOR_BGR2GRAY), (9, 9)).max() for its in (seen[place], *taught))
    if here <= GLARE * max(WHITE, *there):
        return False
    # It may only be the part of the card that a shadow misses. Then what is round it is as much brighter.
    around = tuple(slice(max(0, its.start - PATCH), its.stop + PATCH, 3) for its in place)
    return bool(here > GLARE * max(there) * np.median(seen[around] / (face[around] + 1.0)))


def _planes(patch: Picture) -> tuple[Array, Array]:
    """Brightness, and two colour differences at half the size, as shares of the patch's own brightest part."""
    planes = cv2.transform(patch.astype(np.float32), _TO_OPPONENTS / (float(cv2.blur(patch, (5, 5)).max()) + 8))
    colour = cv2.resize(cv2.GaussianBlur(planes, (0, 0), 2.5), None, fx=0.5, fy=0.5)
    return planes[..., :1].copy(), colour[..., 1:].copy()


def _vote(seen: Array, taught: Sequence[Array], blurs: Sequence[float], faintest: float) -> Array:
    """Log-odds for each taught patch, from its mean squared error at its best shift, blur and contrast."""
    slack, colours = SLACK * len(seen) // (PATCH + 2 * SLACK), seen.shape[2]
    side = len(seen) - 2 * slack
    shifted = sliding_window_view(seen, (side, side), (0, 1)).reshape(-1, colours, side**2)
    soft = np.array([cv2.GaussianBlur(its, (0, 0), blur) for its in taught for blur in blurs])
    patches = soft[:, slack:-slack, slack:-slack].reshape(len(soft), -1, colours).transpose(0, 2, 1)
    shifted, patches = ((its - its.mean(2, keepdims=True)).reshape(len(its), -1) / side for its in (shifted, patches))
    products, energies = patches @ shifted.T, np.square(patches).sum(1)[:, None]
    gains = (products / (energies + 1e-9)).clip(*GAINS)
    errors = np.einsum("ij,ij->i", shifted, shifted) - 2 * gains * products + gains**2 * energies
    best, shift = np.unravel_index(errors.argmin(), errors.shape)
    errors = errors.reshape(len(taught), -1).min(1) + GRAIN**2
    # A patch that is further from the best than another is from the best shows neither: a finger, or an untaught twin.
    apart = np.square(patches[best % len(blurs) :: len(blurs)] - patches[best]).sum(1)
    trust = (1.3 * (1 - errors.min() / (apart * max(gains[best, shift], 0.7) ** 2 + 1e-9))).clip(0, 1)
    unexplained = errors.min() / (np.square(shifted[shift]).sum() + 0.003)
    trust *= np.interp(unexplained, MISFIT, (1, 0))
    log_odds: Array = DECISIVENESS * trust * (apart > faintest**2) * np.log(errors.min() / errors)
    return log_odds
