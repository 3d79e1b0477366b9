"""A card as read, and the thresholds that decide whether it gets a name. One set serves every deck."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace

from models.geometry import Quad, overlap

SURE = 0.9  # The confidence at which a card is named.
BEYOND_DOUBT = 0.99  # At this, it needs no second frame to agree.
CLEAR_EDGES = 0.97
CARD_LIKE = 0.5  # The squarer's score at which something unnamed is still reported.
TOP_AT_ODDS = 0.5  # The squarer's odds that count as even. It is cautious, not knowing that the whole face matches.
MOST_HIDDEN = 0.2
MOST_OVERLAP = 0.06  # Any more, and one of two cards lies under the other.


@dataclass(frozen=True, eq=False)
class Card:
    corners: Quad
    likeliest: str
    confidence: float  # That it is a top card, and shows the likeliest face or one with the same meaning.
    evidence: float  # Log-odds of that, against its being nothing taught. It goes on rising where confidence cannot.
    top: float  # That it is a top card at all.
    hidden: float  # The share of it that fingers or glare cover.
    # The faces that it could be, named or not. Empty if it could be anything, or may be no top card.
    might_be: frozenset[str] = frozenset()
    meaning: str | None = None  # Of the likeliest face, if the reader was given meanings.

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

    def agrees_with(self, other: "Card") -> bool:
        """Whether the two most likely show one face, or faces with one meaning."""
        return self.likeliest == other.likeliest or (self.meaning is not None and self.meaning == other.meaning)

    def with_top(self, top: float) -> "Card":
        """The same reading, with another judgement of whether this is a top card."""
        confidence = min(1.0, self.confidence * chance_on_top(top) / chance_on_top(self.top))
        evidence = self.evidence + math.log(top_odds(top) / top_odds(self.top))
        might_be = self.might_be if chance_on_top(top) >= SURE else frozenset()
        if confidence >= SURE:
            might_be |= {self.likeliest}
        return replace(self, top=top, confidence=confidence, evidence=evidence, might_be=might_be)

    @property
    def matches_a_face(self) -> bool:
        """More likely than not, whether or not it is on top."""
        return self.confidence > 0.5 * chance_on_top(self.top)

    @property
    def in_plain_view(self) -> bool:
        return self.top >= CARD_LIKE and self.hidden <= MOST_HIDDEN


def top_odds(score: float) -> float:
    return (score + 1e-4) / (1 - score + 1e-4)


def chance_on_top(score: float) -> float:
    """That a card whose face matches is a top card, given the squarer's score."""
    return top_odds(score) / (top_odds(score) + TOP_AT_ODDS)


def on_top(cards: Iterable[Card]) -> list[Card]:
    """Two top cards cannot overlap, so keep the best of any that do, less sure of it if another face ran it close."""
    rivals, kept = sorted(cards, key=lambda card: (-max(card.evidence, 0), -card.top)), []
    while rivals:
        best = rivals.pop(0)
        if best.face is None and best.top < CARD_LIKE:
            continue
        under = [card for card in rivals if overlap(card.corners, best.corners) > MOST_OVERLAP]
        others = [card for card in under if not card.agrees_with(best) and card.evidence > 0]
        doubt = math.exp(max((card.evidence for card in others), default=-math.inf) - best.evidence)
        close = [card.might_be for card in others if math.exp(card.evidence - best.evidence) > 1 - SURE]
        might_be = best.might_be.union(*close) if best.might_be and all(close) else frozenset()
        kept.append(replace(best, confidence=best.confidence / (1 + doubt), might_be=might_be))
        rivals = [card for card in rivals if card not in under]
    return kept
