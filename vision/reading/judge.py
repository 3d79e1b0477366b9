"""What one outline shows: which face of a deck, if any, and whether it is on top."""

from collections.abc import Mapping, Sequence

import numpy as np

from models.geometry import Array, Picture, Quad, corner_gap, measure, taper
from vision.reading import finder
from vision.reading.cards import CARD_LIKE, CLEAR_EDGES, Card
from vision.reading.casts import Casts
from vision.reading.checker import checked, checked_if_in_doubt
from vision.reading.finder import Found
from vision.reading.naming import GOOD_MATCH, Faces
from vision.reading.plain import is_plain

MOST_SQUASHED, MOST_TAPER = 1.35, 1.35  # As a card looks from about 40 degrees.
SQUARISH = 1.2  # Seen at a slant, a card this near square may be lying either way.


class Judge:
    def __init__(self, faces: Mapping[str, Sequence[Picture]], meanings: Mapping[str, str], shape: float) -> None:
        self.taught, self._meanings, self._shape = Faces(faces, meanings), meanings, shape
        self.casts = Casts([picture for pictures in faces.values() for picture in pictures])

    def read(self, picture: Picture, found: Sequence[Found], glance: bool = False) -> list[Card]:
        return [checked(picture, card, glance) for card in self.name(picture, found, glance)]

    def name(self, picture: Picture, found: Sequence[Found], glance: bool = False) -> list[Card]:
        """A card for each of these that is not hopeless. The checker is not asked."""
        ways = [(one, quad) for one in found if one.score > finder.HOPELESS for quad in _ways_round(one.quad)]
        if not ways:
            return []
        likenesses = self.taught.namer.compare(picture, [quad for _, quad in ways])
        ranked = sorted(zip(ways, likenesses, strict=True), key=lambda way: way[1].max())
        best = {one: (Found(quad, one.score), likeness) for (one, quad), likeness in ranked}
        return [self.card(picture, one, likeness, glance) for one, likeness in best.values()]

    def card(self, picture: Picture, found: Found, likeness: Array, glance: bool) -> Card:
        """`likeness` is the namer's, for this outline."""
        if self._has_the_decks_shape(found.quad):
            naming = self.taught.name(picture, found.quad, likeness, glance)
            poor = not glance and found.score >= CLEAR_EDGES and max(naming.log_odds.values()) < GOOD_MATCH
            if poor and (balanced := self.casts.taken_out(picture, found.quad)) is not None:
                naming = self.taught.name(balanced, found.quad, self.taught.namer.compare(balanced, [found.quad])[0])
        else:  # Part of one face can match another, if it may be stretched to any shape.
            naming = self.taught.none(found.quad, likeness)
        return Card(naming.corners, naming.log_odds, found.score, naming.hidden, self._meanings)

    def as_a_copy(self, picture: Picture, found: Found) -> Card | None:
        """If it is a taught picture pixel for pixel, and plainly on top."""
        hopeful = found.score > finder.HOPELESS and self._has_the_decks_shape(found.quad)
        if not hopeful or (naming := self.taught.as_a_copy(picture, found.quad)) is None:
            return None
        # The squarer's score is for its own outline.
        top = found.score if corner_gap(naming.corners, found.quad) < finder.SETTLED else min(found.score, CARD_LIKE)
        card = checked_if_in_doubt(picture, Card(naming.corners, naming.log_odds, top, naming.hidden, self._meanings))
        return card if is_plain(card) else None

    def _has_the_decks_shape(self, quad: Quad) -> bool:
        width, length, _ = measure(quad)
        return 1 / MOST_SQUASHED < width / length / self._shape < MOST_SQUASHED and taper(quad) <= MOST_TAPER


def _ways_round(quad: Quad) -> list[Quad]:
    width, length, _ = measure(quad)
    return [quad, np.roll(quad, 1, axis=0)] if length < SQUARISH * width else [quad]
