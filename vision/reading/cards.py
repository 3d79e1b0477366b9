"""A card as read, with the weight of each face that it might show. One set of thresholds serves every deck."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from models.geometry import Array, Quad, length_of, middle_of, overlap

SURE = 0.9  # The confidence at which a card is named.
CLEAR_EDGES = 0.97
CARD_LIKE = 0.5  # The squarer's score at which something unnamed is still reported.
TOP_AT_ODDS = 0.15  # The squarer's odds that count as even. It is cautious, not knowing that the whole face matches.
ART_PROVES = 6.0  # A card whose art all shows may still lie under another, so past these log-odds only edges count.
MOST_HIDDEN = 0.4
MOST_OVERLAP = 0.06  # Any more, and one of two cards lies under the other.
BOTH_SHOW = 0.09  # With less, it hardly matters which.
RULED_OUT = 0.003  # A face this much less likely than the likeliest is not one that the card might be.
NO_MATCH = -20.0  # The log-odds of a face that was not worth comparing.
SIZE_SPREAD = 1.35  # Cards in one picture differ in length by less than this, even at a slant.
WORST_FRAME = -1.0  # The most that one frame, which may be blurred, counts against a face that another shows.


@dataclass(frozen=True, eq=False)
class Card:
    corners: Quad
    log_odds: Mapping[str, float]  # For each face in contention, against its being no taught face. Never empty.
    top: float  # How likely its edges make it that this is a card with no other on it.
    hidden: float  # The share of it that fingers cover.
    meanings: Mapping[str, str] = field(default_factory=dict)  # Faces with one meaning are not told apart.

    @cached_property
    def centre(self) -> Array:
        return middle_of(self.corners)

    @cached_property
    def length(self) -> float:
        return length_of(self.corners)

    @cached_property
    def likeliest(self) -> str:
        return max(self.log_odds, key=self.log_odds.__getitem__)

    @property
    def meaning(self) -> str:
        return self.meanings.get(self.likeliest, self.likeliest)

    @cached_property
    def chances(self) -> dict[str, float]:
        """That it is a top card and shows each face. What is left over is the chance that it is anything else."""
        odds = {face: math.exp(log_odds) for face, log_odds in self.log_odds.items()}
        in_view = _top_odds(self.top) / (_top_odds(self.top) + TOP_AT_ODDS) * (self.hidden <= MOST_HIDDEN)
        least, total = RULED_OUT * odds[self.likeliest], 1 + sum(odds.values())
        return {face: in_view * weight / total for face, weight in odds.items() if weight >= least}

    @cached_property
    def confidence(self) -> float:
        """That it is a top card, and shows the likeliest face or one with the same meaning."""
        return sum(chance for face, chance in self.chances.items() if self.meanings.get(face, face) == self.meaning)

    @property
    def face(self) -> str | None:
        return self.likeliest if self.confidence >= SURE else None

    @property
    def might_be(self) -> frozenset[str]:
        """The faces that it could be, named or not. Empty if it could be anything, or may be no top card."""
        return frozenset(self.chances if sum(self.chances.values()) >= SURE else ())

    @property
    def match(self) -> float:
        """The log-odds of the likeliest face."""
        return self.log_odds[self.likeliest]

    @property
    def edges(self) -> float:
        """Log-odds that it is on top."""
        return math.log(_top_odds(self.top))

    @cached_property
    def evidence(self) -> float:
        """Log-odds that it is a taught card and on top. They go on rising where confidence cannot."""
        return min(self.match, ART_PROVES) + (self.edges if self.match > 0 else min(self.edges, 0))

    @property
    def well_placed(self) -> bool:
        """Named, with edges so clear that no other way of seeing the pile need be looked for."""
        return self.face is not None and self.top >= CLEAR_EDGES

    def placed_as(self, other: "Card") -> "Card":
        """The same card, where another reading has found it."""
        return replace(self, corners=other.corners, hidden=min(self.hidden, other.hidden))

    def unread(self) -> "Card":
        return replace(self, log_odds={self.likeliest: NO_MATCH})

    def agrees_with(self, other: "Card") -> bool:
        """Whether the two most likely show one face, or lookalikes that mean the same."""
        alike = self.likeliest in other.chances or other.likeliest in self.chances
        return self.likeliest == other.likeliest or (alike and self.meaning == other.meaning)


def _top_odds(score: float) -> float:
    return (score + 1e-4) / (1 - score + 1e-4)


def alike_in_size(length: float, other: float) -> bool:
    return 1 / SIZE_SPREAD < length / other < SIZE_SPREAD


def in_keeping(length: float, cards: Sequence[Card]) -> bool:
    """Whether a card of this length could be in one picture with those of these that are named."""
    named = [card.length for card in cards if card.face]
    return not named or any(alike_in_size(length, other) for other in named)


def added_up(readings: Sequence[Card]) -> Card:
    """One card as several frames read it, the latest last. Frames share their errors, so four count as two."""
    least_hidden = min(card.hidden for card in readings)
    clearest = [card for card in readings if card.hidden < least_hidden + 0.15]
    faces = dict.fromkeys(face for card in clearest for face in card.log_odds)
    log_odds = {}
    for face in faces:
        weights = [card.log_odds.get(face, NO_MATCH) for card in clearest]
        least = WORST_FRAME if max(weights) > 0 else NO_MATCH
        log_odds[face] = sum(max(least, weight) for weight in weights) / math.sqrt(len(weights))
    return replace(readings[-1], log_odds=log_odds, top=max(card.top for card in clearest), hidden=least_hidden)


def on_top(cards: Iterable[Card]) -> list[Card]:
    """Two top cards cannot overlap, so keep the best of any that do, less sure of it if another face ran it close."""
    rivals, kept = sorted(cards, key=lambda card: (-max(card.evidence, 0), -card.top)), []
    while rivals:
        best = rivals.pop(0)
        if best.face is None and best.top < CARD_LIKE:
            continue
        under = [card for card in rivals if overlap(card.corners, best.corners) > MOST_OVERLAP]
        log_odds = dict(best.log_odds)
        for card in (card for card in under if card.evidence > 0 and card.meaning != best.meaning):
            if overlap(card.corners, best.corners) < BOTH_SHOW:
                continue
            as_close = best.match + card.evidence - best.evidence
            log_odds[card.likeliest] = max(as_close, log_odds.get(card.likeliest, NO_MATCH))
        kept.append(replace(best, log_odds=log_odds))
        rivals = [card for card in rivals if card not in under]
    return kept
