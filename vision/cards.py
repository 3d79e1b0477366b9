"""A card as read, and the thresholds that decide whether it gets a name. One set serves every deck."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace

from models.geometry import Quad, overlap

SURE = 0.9  # The confidence at which a card is named.
BEYOND_DOUBT = 0.99  # At this, it needs no second frame to agree.
CLEAR_EDGES = 0.97
CARD_LIKE = 0.5  # The squarer's score at which something unnamed is still reported.
MOST_HIDDEN = 0.2
MOST_OVERLAP = 0.06  # Any more, and one of two cards lies under the other.


@dataclass(frozen=True, eq=False)
class Card:
    corners: Quad
    likeliest: str
    confidence: float  # That it is a top card, and shows the likeliest face.
    evidence: float  # Log-odds of that, against its being nothing taught. It goes on rising where confidence cannot.
    top: float  # That it is a top card at all.
    hidden: float

    @property
    def face(self) -> str | None:
        return self.likeliest if self.confidence >= SURE else None

    @property
    def beyond_doubt(self) -> bool:
        return self.confidence >= BEYOND_DOUBT

    @property
    def well_placed(self) -> bool:
        """Named, with edges so clear that no other way of seeing the pile need be looked for."""
        return self.face is not None and self.top >= CLEAR_EDGES

    @property
    def in_plain_view(self) -> bool:
        return self.top >= CARD_LIKE and self.hidden <= MOST_HIDDEN


def on_top(cards: Iterable[Card]) -> list[Card]:
    """Two top cards cannot overlap, so keep the best of any that do, less sure of it if another face ran it close."""
    rivals, kept = sorted(cards, key=lambda card: (-max(card.evidence, 0), -card.top)), []
    while rivals:
        best = rivals.pop(0)
        if best.face is None and best.top < CARD_LIKE:
            continue
        under = [card for card in rivals if overlap(card.corners, best.corners) > MOST_OVERLAP]
        others = [card.evidence for card in under if card.likeliest != best.likeliest and card.evidence > 0]
        doubt = math.exp(max(others, default=-math.inf) - best.evidence)
        kept.append(replace(best, confidence=best.confidence / (1 + doubt)))
        rivals = [card for card in rivals if card not in under]
    return kept
