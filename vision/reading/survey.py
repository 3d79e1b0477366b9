"""Reading a whole photo, with cards of any size anywhere."""

from collections.abc import Sequence

from models.geometry import Picture, grown, length_of, overlap
from vision.reading import finder
from vision.reading.cards import CLEAR_EDGES, Card
from vision.reading.reader import Reader, alike_in_size

PHOTO_SIDE = 2000  # Photos are read at no more than this,
SHORTEST_SHARE, SHORTEST_PIXELS = 0.04, 48  # for cards no shorter than this share of that side, or this many pixels.
NEAR = 1.4  # Times a card's size.
HEAPED = 0.04  # The share of the ground near a card that is other cards, none of them a taught face.
BY_THE_HEAP, ON_THE_HEAP = 0.95, 0.99  # The squarer's score that a card needs beside another, and on one heap with it.
MOST_SEARCHES = 40


def read_photo(reader: Reader, picture: Picture) -> list[Card]:
    """Every top card, likeliest first."""
    shortest = max(SHORTEST_PIXELS, SHORTEST_SHARE * max(picture.shape))
    guesses = finder.search(picture, shortest)
    tops = reader.read(picture, guesses, MOST_SEARCHES)
    if not any(card.well_placed for card in tops):
        tops = reader.read(picture, finder.search_again(picture, shortest, guesses), 2 * MOST_SEARCHES)
    return [card for card in tops if _is_card(picture, card) and not _peeps_out(picture, card, tops)]


def _is_card(picture: Picture, card: Card) -> bool:
    """Planks and tiles can have a card's edges."""
    return card.face is not None or card.top >= CLEAR_EDGES or finder.shares(picture, card.corners)[0] > 0.5


def _peeps_out(picture: Picture, card: Card, tops: Sequence[Card]) -> bool:
    """A card that is near a likelier one, on the same heap, is more often its rim than a top card."""
    ground = grown(card.corners, NEAR)
    likelier = [other for other in tops[: tops.index(card)] if other.face and overlap(ground, other.corners) > 0]
    if any(not alike_in_size(length_of(card.corners), length_of(one.corners)) for one in likelier):
        return True
    if not likelier or card.top >= ON_THE_HEAP:
        return False
    if card.face is None or card.top < BY_THE_HEAP:
        return True
    apart_from = [grown(other.corners, 1.12) for other in tops if other is card or other.match > 0]
    return finder.shares(picture, card.corners, ground, apart_from)[0] > HEAPED
