"""Finding the cards that are dealt in a lesson, none of which has been taught."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from models.geometry import Picture, Quad, area, corner_gap, length_of, overlap
from vision.reading import finder
from vision.reading.cards import CARD_LIKE
from vision.reading.finder import Found
from vision.teaching.crops import cut_card
from vision.teaching.laying import SHORTEST_SHARE
from vision.teaching.pauses import Pause
from vision.teaching.same_card import same_card

# Log ratios of area, which a slanted camera keeps however a card is turned: beside the last card, and more for each
# card's length from it.
SIZE_LEEWAY, SLANT_LEEWAY = 0.2, 0.05
SURELY_ON_TOP = 0.9
MOST_HIDDEN = 0.03  # A fingertip covers about twice this.
MOST_FOR_A_SIZE = 5


@dataclass(frozen=True, eq=False)
class DealtCard:
    frame: Picture
    corners: Quad
    picture: Picture  # Cut out.
    hidden: float  # The share of it that a finger seems to cover.

    def is_where_it_was(self, before: "DealtCard") -> bool:
        """Whether this is that card, but for a finger that has come or gone."""
        return corner_gap(self.corners, before.corners) < 0.1 and same_card(before.picture, [self.picture]) is not None

    def still_lies_in(self, frame: Picture) -> bool:
        return same_card(cut_card(frame, self.corners), [self.picture]) is not None


def cards_at(pause: Pause, dealt: Sequence[Quad]) -> list[DealtCard]:
    """The whole cards that came to rest. `dealt` is where the latest lay."""
    frame, dealt, cards = pause.frame, dealt[-MOST_FOR_A_SIZE:], list[DealtCard]()
    found = [finder.average(frame, top.quad) for top in _top_cards(pause, dealt)]
    for top in sorted(found, key=lambda top: -top.score):
        others = [card.corners for card in cards]
        in_view = bool((top.quad > -1).all() and (top.quad < np.add(frame.shape[1::-1], 1)).all())
        apart = all(overlap(top.quad, other) < 0.1 for other in others)
        if top.score > SURELY_ON_TOP and in_view and apart and _is_their_size(top.quad, dealt or others):
            card, hand = finder.shares(frame, top.quad)
            cards += [DealtCard(frame, top.quad, cut_card(frame, top.quad), hand)] * (card + hand > CARD_LIKE)
    return [card for card in cards if not (pause.hand_near and card.hidden > MOST_HIDDEN)]


def cards_in_view(at_ns: int, frame: Picture, dealt: Sequence[Quad], place: Quad | None = None) -> list[DealtCard]:
    """Whether or not they have moved, and of any size if none has the usual one. With a `place`, those about there."""
    whole = Pause.whole(at_ns, frame)
    pause = whole if place is None else replace(whole, place=place)
    return (cards_at(pause, dealt) if dealt and place is not None else []) or cards_at(pause, [])


def may_show_a_card(pause: Pause, dealt: Sequence[Quad]) -> bool:
    """For a pause in which no whole card was found."""
    return (pause.added and pause.solid) or bool(_top_cards(pause, dealt[-MOST_FOR_A_SIZE:]))


def _top_cards(pause: Pause, dealt: Sequence[Quad]) -> list[Found]:
    """Some may be rival outlines of one card. Only part of a card may have changed."""
    length = statistics.median(map(length_of, dealt or [pause.place]))
    left, top = corner = np.maximum(pause.place.min(0) - 0.6 * length, 0).astype(int)
    right, bottom = (pause.place.max(0) + 0.6 * length).astype(int)
    part, shortest = (
        pause.frame[top:bottom, left:right],
        0.7 * length if dealt else SHORTEST_SHARE * pause.frame.shape[1],
    )
    found = [Found(one.quad + corner, one.score) for one in finder.confirm(part, finder.search(part, shortest))]
    return [one for one in found if one.score > CARD_LIKE and pause.is_about(one.quad)]


def _is_their_size(card: Quad, others: Sequence[Quad]) -> bool:
    if not others:
        return True
    away = max(math.dist(card.mean(0), other.mean(0)) for other in others) / length_of(card)
    return abs(math.log(area(card) / statistics.median(map(area, others)))) < SIZE_LEEWAY + SLANT_LEEWAY * away
