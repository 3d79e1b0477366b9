"""Cards laid out side by side, in one photo or under the camera."""

import math
from collections.abc import Sequence

import numpy as np

from models.geometry import Picture, Quad, length_of, measure, overlap
from vision.reading import finder
from vision.reading.cards import alike_in_size
from vision.teaching.outlines import FEWEST_FOR_A_LOOK, WRONG_SHAPE, DeckLook, Outline, best_of, find_cards

PHOTO_SIDE = 3000  # A whole pack in rows of 13 then has cards about 280 pixels long.
SHORTEST_SHARE, SHORTEST_PIXELS = 0.05, 48
NEIGHBOURS_SPREAD, CARD_LIKE = 0.08, 0.5  # A log ratio of sizes, and the squarer's score.


def cards_laid_out(
    picture: Picture, known: Sequence[Outline] = (), shortest: float | None = None, length: float | None = None
) -> list[Outline]:
    """Those of one size and shape, in no order. `known` are cards of the same deck, and `length` is theirs here."""
    cards = find_cards(picture, shortest or max(SHORTEST_PIXELS, SHORTEST_SHARE * max(picture.shape)))
    if not cards:
        return []
    # `find_cards` gives the most convincing first, and those are the least likely to be clutter.
    usual = length or np.median([length_of(card[0].corners) for card in cards[: (len(cards) + 1) // 2]])
    cards = [[its for its in card if alike_in_size(length_of(its.corners), usual)] for card in cards]
    look = DeckLook.of([*known, *(card[0] for card in cards if card)])
    best = [best_of(card, look) for card in cards if card]
    best = [card for card in best if look is None or look.shape_gap(card) < WRONG_SHAPE]
    return best + _doubtful_cards(picture, best) if len(best) >= FEWEST_FOR_A_LOOK else best


def _doubtful_cards(picture: Picture, found: Sequence[Outline]) -> list[Outline]:
    """One that does not convince on its own, for its little print or its inner frame, is known by its size."""
    quads = [card.corners for card in found]
    guesses = finder.search(picture, 0.9 * min(map(length_of, quads)))
    for card in finder.confirm(picture, [its for its in guesses if all(overlap(its.quad, q) < 0.3 for q in quads)]):
        neighbour = min(quads, key=lambda quad: math.dist(quad.mean(0), card.quad.mean(0)))
        alike = np.abs(np.log(np.divide(measure(card.quad)[:2], measure(neighbour)[:2]))).max() < NEIGHBOURS_SPREAD
        if alike and card.score > CARD_LIKE and all(overlap(card.quad, quad) < 0.06 for quad in quads):
            quads.append(card.quad)
    return [Outline.given(picture, quad) for quad in quads[len(found) :]]


def in_rows(cards: Sequence[Quad], turns: int = 0) -> list[list[int]]:
    """Their indexes as a page is read, by someone this many quarter turns clockwise from the picture's foot."""
    if not cards:
        return []
    # Rows run the way that the cards' sides do, however crookedly the camera was held.
    angles = np.array([measure(card)[2] for card in cards])
    angle = np.angle(np.exp(4j * angles).mean()) / 4 + turns * np.pi / 2
    axes = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    seen = np.array(cards) @ axes
    (xs, ys), height = seen.mean(1).T, np.median(np.ptp(seen[..., 1], axis=1))
    rows: list[list[int]] = []
    for card in np.argsort(xs).tolist():  # Each joins the row whose last card it is level with, so a row may sag.
        row = min(rows, key=lambda row: abs(ys[row[-1]] - ys[card]), default=None)
        if row is not None and abs(ys[row[-1]] - ys[card]) < height / 2:
            row.append(card)
        else:
            rows.append([card])
    return sorted(rows, key=lambda row: ys[row[0]])


def reading_orders(cards: Sequence[Quad]) -> list[tuple[int, ...]]:
    """Their indexes as they are read from each side of the table, from the picture's foot. None is given twice."""
    return list(dict.fromkeys(tuple(card for row in in_rows(cards, turns) for card in row) for turns in range(4)))


def order_from(first: int, cards: Sequence[Quad]) -> tuple[int, ...] | None:
    """From whichever side of the table puts this one first, if any does."""
    return next((order for order in reading_orders(cards) if order[0] == first), None)
