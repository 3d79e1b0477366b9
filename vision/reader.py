"""From what the finder and the namer saw to a name, or to no name. One set of thresholds serves every deck."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from models.geometry import Picture, Quad, overlap
from vision import finder
from vision.finder import Found
from vision.namer import Likeness, Namer

SURE = 0.9  # The confidence at which a card is named.
CARD_LIKE = 0.5  # The squarer's score at which something unnamed is still reported.
MOST_HIDDEN = 0.2
PHOTO_SIDE = 2000  # Photos are read at no more than this,
SHORTEST_SHARE, SHORTEST_PIXELS = 0.04, 48  # for cards no shorter than this share of that side, or this many pixels.


@dataclass(frozen=True)
class Card:
    corners: Quad
    likeliest: str
    confidence: float  # That it is a top card, and shows the likeliest face.
    top: float  # That it is a top card at all.
    hidden: float

    @property
    def face(self) -> str | None:
        return self.likeliest if self.confidence >= SURE else None

    @property
    def in_plain_view(self) -> bool:
        return self.top >= CARD_LIKE and self.hidden <= MOST_HIDDEN


class Reader:
    def __init__(self, faces: Mapping[str, Sequence[Picture]]) -> None:
        self.namer = Namer(faces)

    def read_photo(self, picture: Picture) -> list[Card]:
        """Every top card, likeliest first."""
        found = finder.search(picture, max(SHORTEST_PIXELS, SHORTEST_SHARE * max(picture.shape)))
        kept: list[Card] = []
        for card in sorted(
            self.name(picture, found), key=lambda card: (card.face is None, -card.confidence - card.top)
        ):
            if (card.face or card.top >= CARD_LIKE) and all(overlap(card.corners, k.corners) < 0.2 for k in kept):
                kept.append(card)
        return kept

    def name(self, picture: Picture, found: Sequence[Found]) -> list[Card]:
        likenesses = self.namer.compare(picture, [card.quad for card in found])
        return [self.decide(card, likeness) for card, likeness in zip(found, likenesses, strict=True)]

    def decide(self, found: Found, likeness: Likeness) -> Card:
        best = int(likeness.log_odds.argmax())
        odds = np.exp(likeness.log_odds.astype(np.float64))
        right_face = odds[best] / (odds.sum() + 1)
        confidence = right_face * min(1.0, found.score / CARD_LIKE) * (likeness.hidden <= MOST_HIDDEN)
        return Card(found.quad, self.namer.faces[best], float(confidence), found.score, likeness.hidden)
