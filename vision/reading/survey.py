"""Reading a whole photo, with cards of any size anywhere."""

from collections.abc import Sequence

from models.geometry import Picture, box, grown, measure, outline, overlap
from vision.reading import finder
from vision.reading.cards import CLEAR_EDGES, Card
from vision.reading.reader import Reader, alike_in_size

PHOTO_SIDE = 2000  # Photos are read at no more than this,
SHORTEST_SHARE, SHORTEST_PIXELS = 0.04, 48  # for cards no shorter than this share of that side, or this many pixels.
IN_THE_PICTURE = 0.82  # The share of a card that must be.
NEAR, HEAP = 1.4, 2.0  # Times a card's size.
BY_ANOTHER, ON_ONE_HEAP = 3.5, 6.0  # The log-odds of being on top that a card needs beside a likelier one.
HEAPED = 0.03  # The share of the ground round a card that is other cards, none of them a taught face.
A_PALM = 0.076  # The share of it that is hand. Fingers that reach in from further off make less.
MOST_SEARCHES = 40


def read_photo(reader: Reader, picture: Picture) -> list[Card]:
    """Every top card, likeliest first."""
    shortest = max(SHORTEST_PIXELS, SHORTEST_SHARE * max(picture.shape))
    guesses = finder.search(picture, shortest)
    tops = reader.read(picture, guesses, MOST_SEARCHES)
    if not any(card.well_placed for card in tops):
        tops = reader.read(picture, finder.search_again(picture, shortest, guesses), 2 * MOST_SEARCHES)
    tops = [card.unread() if card.face and _partly_out_of_sight(picture, card) else card for card in tops]
    return [card for card in tops if _is_card(picture, card) and not _peeps_out(picture, card, tops)]


def _partly_out_of_sight(picture: Picture, card: Card) -> bool:
    """A later card may lie on it beyond the picture's edge, or under a palm. One photo cannot tell."""
    width, length, angle = measure(card.corners)
    ground = box(*card.centre, width + 0.6 * length, 1.5 * length, angle)
    hand = finder.shares(picture, card.corners, ground, [grown(card.corners, 1.12)])[1]
    return hand > A_PALM or overlap(card.corners, outline(picture)) < IN_THE_PICTURE


def _is_card(picture: Picture, card: Card) -> bool:
    """Planks and tiles can have a card's edges."""
    return card.face is not None or card.top >= CLEAR_EDGES or finder.shares(picture, card.corners)[0] > 0.5


def _peeps_out(picture: Picture, card: Card, tops: Sequence[Card]) -> bool:
    """A card that is near a likelier one, on the same heap, is more often its rim than a top card."""
    ground = grown(card.corners, HEAP)
    likelier = [other for other in tops[: tops.index(card)] if other.face and overlap(ground, other.corners) > 0]
    for other in (other for other in likelier if overlap(grown(card.corners, NEAR), other.corners) > 0):
        if card.face is None or card.edges < BY_ANOTHER or not alike_in_size(card.length, other.length):
            return True
    if not likelier or card.edges >= ON_ONE_HEAP:
        return False
    apart_from = [grown(other.corners, 1.12) for other in tops if other is card or other.match > 0]
    return finder.shares(picture, card.corners, ground, apart_from)[0] > HEAPED
