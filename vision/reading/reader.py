"""One deck's reader: from rough guesses at where cards lie, to their corners and the weight of each face."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

import cv2

from models.geometry import Picture, Quad, outline
from vision.reading import networks
from vision.reading.cards import Card
from vision.reading.checker import checked
from vision.reading.finder import Found
from vision.reading.fitter import Fitter
from vision.reading.judge import Judge
from vision.reading.reading import Reading

LONGEST = 256  # Pixels. `cut_out` would halve a longer picture each time, even for the matcher.
PASSES_FOR = 0.2  # The chance of another face at which a taught picture is too like it.


class Reader:
    def __init__(self, faces: Mapping[str, Sequence[Picture]], meanings: Mapping[str, str] | None = None) -> None:
        """Each picture is exactly one card, upright, with no margin.

        Faces with one meaning are not told apart: a card that is surely one of them is named as the likeliest.
        """
        faces = {face: [_no_larger_than_needed(picture) for picture in pictures] for face, pictures in faces.items()}
        self._faces, self._meanings = faces, meanings or {}
        self._fitter = Fitter([picture for pictures in faces.values() for picture in pictures])
        self.shape = self._fitter.shape  # A card's width over its length.
        self._judge = Judge(faces, self._meanings, self.shape)
        self._mirrored: Reader | None = None
        networks.open_all()

    def mirrored(self) -> "Reader":
        """The reader of this deck for a camera that mirrors its picture. It is made once, when first asked for."""
        if self._mirrored is None:
            flipped = {face: [cv2.flip(card, 1) for card in cards] for face, cards in self._faces.items()}
            self._mirrored = Reader(flipped, self._meanings)
            self._mirrored._mirrored = self
        return self._mirrored

    def read(
        self, picture: Picture, guesses: Sequence[Found], searches: int = 0, spread: int = 2, *, glance: bool = False
    ) -> list[Card]:
        """The top cards at these guesses, likeliest first.

        They are found by their edges. Where that leaves a doubt, the taught art is searched for, this many times,
        at lengths up to `spread` steps from the guess's. A `glance` spends less on what looks like no face, and
        may leave a hard card unnamed.
        """
        return self.begin(picture, glance).tops(guesses, searches, spread)

    def begin(self, picture: Picture, glance: bool = False) -> Reading:
        """For guesses that come a few at a time."""
        return Reading(self._judge, self._fitter, picture, glance)

    def name(self, picture: Picture, found: Sequence[Found], glance: bool = False) -> list[Card]:
        """A card for each of these that is not hopeless."""
        return self._judge.name(picture, found, glance)

    def confirm(self, picture: Picture, card: Card) -> Card | None:
        """A card that was named earlier, if it plainly still lies about there with nothing on it. This is quick."""
        if (corners := self._judge.taught.place(picture, card.corners, card.likeliest)) is None:
            return None
        again = checked(picture, replace(card, corners=corners), glance=True)
        return again if again.well_placed else None

    def likeliest(self, picture: Picture, quad: Quad) -> str:
        """For something that is known to be a card of this deck."""
        return self.name(picture, [Found(quad, 1)])[0].likeliest

    def lookalikes(self) -> list[tuple[str, str]]:
        """Pairs of faces that cannot be told apart, because a picture of one passes for the other."""
        order, pairs = list(self._faces), set[tuple[str, str]]()
        taught = [(face, picture) for face, pictures in self._faces.items() for picture in pictures]
        for face, picture in (pair for number, pair in enumerate(taught) if self._judge.taught.has_a_rival(number)):
            (card,) = self.name(picture, [Found(outline(picture), 1)])
            for other in (other for other, chance in card.chances.items() if other != face and chance > PASSES_FOR):
                pairs.add((face, other) if order.index(face) < order.index(other) else (other, face))
        return sorted(pairs)


def _no_larger_than_needed(picture: Picture) -> Picture:
    while len(picture) > LONGEST:
        half = math.ceil(picture.shape[1] / 2), math.ceil(len(picture) / 2)
        # With a side of odd length, a linear filter would turn thin stripes into moire.
        picture = cv2.resize(picture, half, interpolation=cv2.INTER_AREA)
    return picture
