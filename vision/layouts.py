"""Cards laid out side by side, in one photo or under the camera."""

from collections.abc import Sequence

import numpy as np

from models.geometry import Picture, Quad, length_of, measure
from vision.outlines import WRONG_SHAPE, DeckLook, Outline, best_of, find_cards

PHOTO_SIDE = 3000  # A whole pack in rows of 13 then has cards about 280 pixels long.
SHORTEST_SHARE, SHORTEST_PIXELS = 0.05, 48
SIZE_SPREAD = 1.35  # Cards in one picture differ in length from the usual one by less than this, even at a slant.


def cards_laid_out(
    picture: Picture, known: Sequence[Outline] = (), shortest: float | None = None, length: float | None = None
) -> list[Outline]:
    """Those of one size and shape, in no order. `known` are cards of the same deck, and `length` is theirs here."""
    cards = find_cards(picture, shortest or max(SHORTEST_PIXELS, SHORTEST_SHARE * max(picture.shape)))
    if not cards:
        return []
    # `find_cards` gives the most convincing first, and those are the least likely to be clutter.
    usual = length or np.median([length_of(card[0].corners) for card in cards[: (len(cards) + 1) // 2]])
    cards = [[its for its in card if 1 / SIZE_SPREAD < length_of(its.corners) / usual < SIZE_SPREAD] for card in cards]
    look = DeckLook.of([*known, *(card[0] for card in cards if card)])
    best = [best_of(card, look) for card in cards if card]
    return [card for card in best if look is None or look.shape_gap(card) < WRONG_SHAPE]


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


def order_from(first: int, cards: Sequence[Quad]) -> list[int] | None:
    """Their indexes as they are read from whichever side of the table puts this one first, if any does."""
    orders = ([card for row in in_rows(cards, turns) for card in row] for turns in range(4))
    return next((order for order in orders if order[0] == first), None)
