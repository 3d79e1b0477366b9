"""Reading a whole photo, with cards of any size anywhere."""

from collections.abc import Callable, Sequence
from functools import cache, partial

import cv2
import numpy as np

from models.geometry import Picture, Quad, box, grown, measure, outline, overlap
from vision.reading import finder
from vision.reading.cards import CLEAR_EDGES, Card, alike_in_size
from vision.reading.naming import GOOD_MATCH
from vision.reading.reader import Reader

PHOTO_SIDE = 2000  # Photos are read at no more than this,
SHORTEST_SHARE, SHORTEST_PIXELS = 0.04, 48  # for cards no shorter than this share of that side, or this many pixels.
IN_THE_PICTURE = 0.82  # The share of a card that must be.
TOUCHING, NEAR, HEAP = 1.08, 1.4, 2.0  # Times a card's size.
BY_ANOTHER, ON_ONE_HEAP = 3.5, 6.0  # The log-odds of being on top that a card needs beside a likelier one.
HEAPED = 0.03  # The share of the ground round a card that is other cards, none of them a taught face.
FURTHER_OUT = 0.04  # How much less of it is cards, round a card at a heap's rim than round one in its middle.
A_PALM = 0.08  # The share that is hand. Fingers that reach in from further off make less.
MOSTLY_CARD = 0.72  # The share of a named card that must look like card, or like fingers on it.
NEVER_A_PIP = 4.4  # The log-odds of being on top at which it need not.
MOST_SEARCHES = 40


def read_photo(reader: Reader, picture: Picture) -> list[Card]:
    """Every top card, likeliest first."""
    shortest = max(SHORTEST_PIXELS, SHORTEST_SHARE * max(picture.shape))
    reading = reader.begin(picture)
    guesses = finder.search(picture, shortest, reading.settle)
    tops = reading.tops(guesses, MOST_SEARCHES)
    # Nothing is named under a palm, so the slow second search would be wasted there.
    if not any(card.well_placed for card in tops) and not (guesses and _under_a_palm(picture, guesses[0].quad)):
        tops = reading.tops(finder.search_again(picture, shortest, guesses), 2 * MOST_SEARCHES)
    tops = [card.unread() if card.face and _partly_out_of_sight(picture, card) else card for card in tops]
    cards_round = cache(partial(_cards_round, picture))
    return [card for card in tops if _is_card(picture, card) and not _peeps_out(picture, card, tops, cards_round)]


def _partly_out_of_sight(picture: Picture, card: Card) -> bool:
    """A later card may lie on it beyond the picture's edge, or under a palm. One photo cannot tell."""
    return overlap(card.corners, outline(picture)) < IN_THE_PICTURE or _under_a_palm(picture, card.corners)


def _under_a_palm(picture: Picture, card: Quad) -> bool:
    hand = _hand_round(picture, card)
    if A_PALM / 2 < hand < 3 * A_PALM:  # A table can pass for skin, but seldom when it is turned over too.
        turned = _hand_round(cv2.flip(picture, -1), np.array(picture.shape[1::-1], np.float32) - card)
        hand = (hand + turned + _hand_round(cv2.transpose(picture), card[::-1, ::-1].copy())) / 3
    return hand > A_PALM


def _hand_round(picture: Picture, card: Quad) -> float:
    (x, y), (width, length, angle) = card.mean(0), measure(card)
    ground = box(x, y, width + 0.6 * length, 1.5 * length, angle)
    return finder.shares(picture, card, ground, [grown(card, 1.12)])[1]


def _is_card(picture: Picture, card: Card) -> bool:
    """Planks and tiles can have a card's edges, and the one pip that shows of a covered card can match a small ace."""
    if card.edges > NEVER_A_PIP if card.face else card.top >= CLEAR_EDGES:
        return True
    as_card, as_hand = finder.shares(picture, card.corners)
    return as_card + as_hand > MOSTLY_CARD if card.face else as_card > 0.5


def _peeps_out(picture: Picture, card: Card, tops: Sequence[Card], cards_round: Callable[[Card], float]) -> bool:
    """A card that is near a likelier one, on the same heap, is more often its rim than a top card."""
    ground = grown(card.corners, HEAP)
    likelier = [other for other in tops[: tops.index(card)] if other.face and overlap(ground, other.corners) > 0]
    if card.edges >= ON_ONE_HEAP:
        likelier = [other for other in likelier if _gives_way_to(card, other)]
    likelier = [other for other in likelier if not _slid_clear(other, card, cards_round)]
    if not likelier or any(_gives_way_to(card, other) for other in likelier):
        return bool(likelier)
    apart_from = [grown(other.corners, 1.12) for other in tops if other is card or other.match > 0]
    return finder.shares(picture, card.corners, ground, apart_from)[0] > HEAPED


def _gives_way_to(card: Card, likelier: Card) -> bool:
    if card.face is None or card.edges < BY_ANOTHER or not alike_in_size(card.length, likelier.length):
        return overlap(grown(card.corners, NEAR), likelier.corners) > 0
    return card.match < GOOD_MATCH and overlap(grown(card.corners, TOUCHING), likelier.corners) > 0


def _slid_clear(card: Card, middle: Card, cards_round: Callable[[Card], float]) -> bool:
    """Whether it is the rim of a heap that has `middle` on top. Its edges are then the clearer, against the table."""
    if middle.face is None or middle.match < GOOD_MATCH or not alike_in_size(card.length, middle.length):
        return False
    return cards_round(card) + FURTHER_OUT < cards_round(middle)


def _cards_round(picture: Picture, card: Card) -> float:
    return finder.shares(picture, card.corners, grown(card.corners, NEAR), [grown(card.corners, TOUCHING)])[0]
