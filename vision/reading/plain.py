"""What a card that is beyond doubt says of the guesses round it. Most are the rest of its pile."""

import math
from collections.abc import Sequence
from itertools import filterfalse

from models.geometry import Quad, length_of, middle_of
from vision.reading import finder
from vision.reading.cards import Card
from vision.reading.finder import Found
from vision.reading.naming import GOOD_MATCH

PLAIN_EDGES = 6.0  # The log-odds of being on top.
BESIDE = 2.0  # Card lengths. Even at a slant, cards this near each other are about the same length.
GUESS_SPREAD = 1.45  # The finder is not this far out in the length of a top card.


def is_plain(card: Card) -> bool:
    return card.face is not None and card.match > GOOD_MATCH and card.edges > PLAIN_EDGES


def plain_beside(quad: Quad, cards: Sequence[Card]) -> Card | None:
    centre = middle_of(quad)
    return next((one for one in cards if is_plain(one) and math.dist(centre, one.centre) < BESIDE * one.length), None)


def worth_reading(guesses: Sequence[Found], cards: Sequence[Card]) -> list[Found]:
    """Less those that lie under a plain card, and faint ones beside one that are of quite another size."""
    plain = list(filter(is_plain, cards))

    def is_out_of_keeping(guess: Found) -> bool:
        beside = plain_beside(guess.quad, plain) if plain and guess.score < finder.HOT else None
        return beside is not None and not 1 / GUESS_SPREAD < length_of(guess.quad) / beside.length < GUESS_SPREAD

    return list(filterfalse(is_out_of_keeping, finder.clear_of([card.corners for card in plain], guesses)))
