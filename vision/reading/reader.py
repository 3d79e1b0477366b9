"""One deck's reader: from rough guesses at where cards lie, to their corners and the weight of each face."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import cv2

from models.geometry import Picture, Quad, corner_gap, outline, overlap
from vision.reading import finder, networks
from vision.reading.cards import CLEAR_EDGES, NO_MATCH, Card, in_keeping, on_top
from vision.reading.finder import ACROSS, Found
from vision.reading.fitter import Fitter
from vision.reading.judge import Judge
from vision.reading.naming import GOOD_MATCH
from vision.reading.plain import is_plain, plain_beside, worth_reading
from vision.reading.second_looks import EDGES_AGREE, SecondLooks

PASSES_FOR = 0.2  # The chance of another face at which a taught picture is too like it.


class Reader:
    def __init__(self, faces: Mapping[str, Sequence[Picture]], meanings: Mapping[str, str] | None = None) -> None:
        """Each picture is exactly one card, upright, with no margin.

        Faces with one meaning are not told apart: a card that is surely one of them is named as the likeliest.
        """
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
        self,
        picture: Picture,
        guesses: Sequence[Found],
        searches: int = 0,
        spread: int = 2,
        *,
        glance: bool = False,
        plain: Sequence[Card] = (),
    ) -> list[Card]:
        """The top cards at these guesses, likeliest first, with any `plain` ones that are known already.

        They are found by their edges. Where that leaves a doubt, the taught art is searched for, this many times,
        at lengths up to `spread` steps from the guess's. A `glance` spends less on what looks like no face, and
        may leave a hard card unnamed.
        """
        leaders = finder.leaders(worth_reading(guesses, plain))
        cards, unread, read = self._read_leaders(picture, leaders, glance)
        cards += plain
        guesses = worth_reading(guesses, cards)
        others = finder.confirm(picture, [guess for guess in guesses if guess not in leaders])
        for found in finder.distinct([*read, *unread, *others]):
            if found not in read and not any(_is_explained_by(card, found, glance) for card in cards):
                cards += self._judge.read(picture, [found], glance or plain_beside(found.quad, cards) is not None)
        if searches:
            looks = SecondLooks(self._judge, self._fitter, picture, cards, glance)
            looks.square_closely()
            looks.search_by_art(guesses, searches, spread)
            if spread and not glance:
                looks.straighten()
        tops = on_top(card for card in cards if card.face or in_keeping(card.length, cards))
        return [self._matched_again(picture, card) for card in tops] if searches else tops

    def plain_cards(self, picture: Picture, guesses: Sequence[Found]) -> list[Card]:
        """Those that are beyond doubt at a first reading."""
        return on_top(filter(is_plain, self._read_leaders(picture, finder.leaders(guesses), glance=True)[0]))

    def name(self, picture: Picture, found: Sequence[Found], glance: bool = False) -> list[Card]:
        """A card for each of these that is not hopeless."""
        return self._judge.name(picture, found, glance)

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

    def _read_leaders(
        self, picture: Picture, leaders: Sequence[Found], glance: bool
    ) -> tuple[list[Card], list[Found], list[Found]]:
        """The cards with clear edges, the outlines that were too doubtful to read yet, and those that were read."""
        copies, quads, squared = [], [], []
        for guess, first in zip(leaders, finder.square(picture, [one.quad for one in leaders], looks=1), strict=True):
            if copy := self._judge.as_a_copy(picture, first):
                copies.append(copy)
            else:
                quads.append(guess.quad)
                squared.append(first)
        found = finder.distinct(finder.square_again(picture, quads, squared))
        clear = [one for one in found if one.score >= CLEAR_EDGES]
        return copies + self._judge.read(picture, clear, glance), found[len(clear) :], clear

    def _matched_again(self, picture: Picture, card: Card) -> Card:
        """The best of many tries flatters a face, so one that only just matches has to do so twice."""
        if card.face is None or card.match > GOOD_MATCH:
            return card
        (again,) = self.name(picture, [Found(card.corners, 1)])
        least = min(card.match, again.log_odds.get(card.likeliest, NO_MATCH))
        return replace(card, log_odds={**card.log_odds, card.likeliest: least})


def _is_explained_by(card: Card, found: Found, glance: bool) -> bool:
    """Naming is dear, and is wasted on something with worse edges than a card that plainly lies across it."""
    if glance and card.face and corner_gap(found.quad, card.corners) < EDGES_AGREE:
        return True
    return card.well_placed and 1 - found.score > 3 * (1 - card.top) and overlap(found.quad, card.corners) > ACROSS
