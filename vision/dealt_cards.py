"""Finding the cards that are dealt in a lesson, none of which has been taught."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from models.geometry import Picture, Quad, length_of
from vision.laying import SHORTEST_SHARE
from vision.layouts import cards_laid_out
from vision.namer import Namer
from vision.outlines import outlines_of
from vision.pauses import Pause
from vision.teaching import cut_card

SIZE_SPREAD = 1.25  # A card that is this much larger than the last is being held up, or is no card.
MOST_HIDDEN = 0.03  # A fingertip covers about twice this.
MOST_FOR_A_LOOK = 12


@dataclass(frozen=True, eq=False)
class DealtCard:
    frame: Picture
    corners: Quad
    picture: Picture  # Cut out.


def cards_at(pause: Pause, known: Sequence[Picture], length: float | None) -> list[DealtCard]:
    """The whole cards that came to rest. `known` are cards of the same deck, and `length` is that of the last."""
    frame, place = pause.frame, pause.place
    # Only part of a card on a pile may have changed, so the search goes beyond what did.
    margin = 0.6 * (length or length_of(place))
    left, top = np.maximum(place.min(0) - margin, 0).astype(int)
    right, bottom = (place.max(0) + margin).astype(int)
    shortest = length / SIZE_SPREAD if length else SHORTEST_SHARE * frame.shape[1]
    found = cards_laid_out(frame[top:bottom, left:right], outlines_of(known[-MOST_FOR_A_LOOK:]), shortest, length)
    quads = [quad for card in found if pause.is_about(quad := card.corners + np.array([left, top]))]
    quads = [quad for quad in quads if not length or 1 / SIZE_SPREAD < length_of(quad) / length < SIZE_SPREAD]
    cards = [DealtCard(frame, quad, cut_card(frame, quad)) for quad in quads]
    return [card for card in cards if not (pause.hand_near and _is_held(card))]


def cards_in_view(at_ns: int, frame: Picture, known: Sequence[Picture], place: Quad | None = None) -> list[DealtCard]:
    """Whether or not they have moved. With a `place`, only those about there."""
    whole = Pause.whole(at_ns, frame)
    return cards_at(whole if place is None else replace(whole, place=place), known, None)


def _is_held(card: DealtCard) -> bool:
    return Namer({"": [card.picture]}).compare(card.frame, [card.corners])[0].hidden > MOST_HIDDEN
