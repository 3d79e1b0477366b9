"""One deck's reader: puts a name and a confidence to what the finder or the fitter proposes."""

import math
from collections.abc import Mapping, Sequence

import cv2
import numpy as np

from models.geometry import Array, Picture, corner_gap, measure, taper
from vision import finder
from vision.cards import MOST_HIDDEN, SURE, Card
from vision.finder import Found
from vision.fitter import Fitter
from vision.namer import Namer

TOP_AT_ODDS = 0.5  # The squarer's odds that count as even. It is cautious, not knowing that the whole face matches.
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
        found, cards = [card for card in found if card.score > finder.HOPELESS], []
        for card, likeness in zip(found, self._namer.compare(picture, [card.quad for card in found]), strict=True):
            best, odds = int(likeness.log_odds.argmax()), np.exp(likeness.log_odds.astype(np.float64))
            top = (card.score + 1e-4) / (1 - card.score + 1e-4)
            width, length, _ = measure(card.quad)
            if (
                not 1 / MOST_SQUASHED < width / length / self._fitter.shape < MOST_SQUASHED
                or taper(card.quad) > MOST_TAPER
            ):
                odds = odds * 1e-12  # Part of one face can match another, if it may be stretched to any shape.
            chances = odds / (odds.sum() + 1) * top / (top + TOP_AT_ODDS) * (likeness.hidden <= MOST_HIDDEN)
            confidence = float(chances[self._namer.groups == self._namer.groups[best]].sum())
            possible = np.flatnonzero(odds >= RULED_OUT * odds[best])
            might_be = frozenset(self._namer.faces[n] for n in possible if chances[possible].sum() >= SURE)
            evidence = math.log(min(odds[best], ART_PROVES) * (top if odds[best] > 1 else min(top, 1)))
            face = self._namer.faces[best]
            cards.append(
                Card(
                    card.quad,
                    face,
                    confidence,
                    evidence,
                    card.score,
                    likeness.hidden,
                    might_be,
                    self._meanings.get(face),
                )
            )
        return cards
