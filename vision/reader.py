"""One deck's reader: puts a name and a confidence to what the finder or the fitter proposes."""

import math
from collections.abc import Mapping, Sequence

import cv2

from models.geometry import Array, Picture, Quad, corner_gap, measure, taper
from vision import finder
from vision.cards import MOST_HIDDEN, SURE, Card, chance_on_top, top_odds
from vision.finder import Found
from vision.fitter import Fitter
from vision.namer import Likeness, Namer

ART_PROVES = 500  # A card whose art all shows may still lie under another, so past these odds only its edges count.
MOST_SQUASHED, MOST_TAPER = 1.35, 1.35  # As a card looks from about 40 degrees.
RULED_OUT = 0.003  # A face this much less likely than the likeliest is not one that the card might be.
EDGES_AGREE = 0.1  # Of a card's length.


class Reader:
    def __init__(self, faces: Mapping[str, Sequence[Picture]], meanings: Mapping[str, str] | None = None) -> None:
        """Each picture is exactly one card, upright, with no margin.

        Faces with one meaning are not told apart: a card that is surely one of them is named as the likeliest.
        """
        self._faces, self._meanings = faces, meanings or {}
        self._namer = Namer(faces, meanings)
        self._fitter = Fitter([picture for its in faces.values() for picture in its])
        self._mirrored: Reader | None = None

    def mirrored(self) -> "Reader":
        """The reader of this deck for a camera that mirrors its picture. It is made once, when first asked for."""
        if self._mirrored is None:
            flipped = {face: [cv2.flip(picture, 1) for picture in its] for face, its in self._faces.items()}
            self._mirrored = Reader(flipped, self._meanings)
            self._mirrored._mirrored = self
        return self._mirrored

    def fit(self, picture: Picture, centre: Array, lengths: Sequence[float]) -> list[Card]:
        """Cards near here that look like a taught face."""
        cards: list[Card] = []
        for quad in self._fitter.near(picture, centre, lengths):
            (squared,) = finder.square(picture, [quad], looks=1)
            gap = corner_gap(squared.quad, quad)
            if gap < EDGES_AGREE:  # Otherwise this is part of another face: three pips of five, say.
                cards += self.name(picture, [Found(quad, squared.score)])
            if any(card.well_placed for card in cards):
                break
            if gap > finder.SETTLED and squared.score > finder.HOPELESS:  # Plain art places a card only roughly.
                cards += self.name(picture, finder.square(picture, [squared.quad], looks=1))
        return [card for card in cards if card.evidence > 0]

    def name(self, picture: Picture, found: Sequence[Found]) -> list[Card]:
        """A card for each of these that is not hopeless."""
        found = [its for its in found if its.score > finder.HOPELESS]
        return list(map(self._card, found, self._namer.compare(picture, [its.quad for its in found])))

    def _card(self, found: Found, likeness: Likeness) -> Card:
        # Part of one face can match another, if it may be stretched to any shape.
        plausible = 1 if self._has_the_decks_shape(found.quad) else 1e-12
        odds = [plausible * math.exp(its) for its in likeness.log_odds.tolist()]
        best, top, groups = odds.index(max(odds)), top_odds(found.score), self._namer.groups
        to_chance = chance_on_top(found.score) / (sum(odds) + 1) * (likeness.hidden <= MOST_HIDDEN)
        possible = {face: its for face, its in zip(self._faces, odds, strict=True) if its >= RULED_OUT * odds[best]}
        face = self._namer.faces[best]
        return Card(
            found.quad,
            face,
            confidence=to_chance * sum(its for its, group in zip(odds, groups, strict=True) if group == groups[best]),
            evidence=math.log(min(odds[best], ART_PROVES) * (top if odds[best] > 1 else min(top, 1))),
            top=found.score,
            hidden=likeness.hidden,
            might_be=frozenset(possible if to_chance * sum(possible.values()) >= SURE else ()),
            meaning=self._meanings.get(face),
        )

    def _has_the_decks_shape(self, quad: Quad) -> bool:
        width, length, _ = measure(quad)
        return 1 / MOST_SQUASHED < width / length / self._fitter.shape < MOST_SQUASHED and taper(quad) <= MOST_TAPER
