"""One deck's reader: from rough guesses at where cards lie, to their corners and the weight of each face."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import filterfalse

import cv2
import numpy as np

from models.geometry import (
    Array,
    Picture,
    Quad,
    box,
    corner_gap,
    length_of,
    measure,
    middle_of,
    outline,
    overlap,
    taper,
)
from vision.reading import finder, networks
from vision.reading.cards import CARD_LIKE, CLEAR_EDGES, NO_MATCH, Card, on_top
from vision.reading.casts import Casts
from vision.reading.checker import checked, checked_if_in_doubt
from vision.reading.finder import ACROSS, Found
from vision.reading.fitter import Fitter
from vision.reading.naming import GOOD_MATCH, SELDOM_MATCHES, Faces

MOST_SQUASHED, MOST_TAPER = 1.35, 1.35  # As a card looks from about 40 degrees.
SQUARISH = 1.2  # Seen at a slant, a card this near square may be lying either way.
PASSES_FOR = 0.2  # The chance of another face at which a taught picture is too like it.
EDGES_AGREE = 0.1  # Of a card's length.
PROMISING = 0.2  # The finder's heat at which a guess is worth fitting, once some card has been named.
LENGTH_STEP = 1.12  # The fitter finds a card within half this step of the length that it is given.
SIZE_SPREAD = 1.35  # Cards in one picture differ in length by less than this, even at a slant.
GUESS_SPREAD = 1.45  # The finder is not this far out in the length of a top card.
EDGES_ELSEWHERE = 0.04
TURNS = (-0.25, 0, 0.25)  # Radians.
MOST_SECOND_LOOKS = 8
BESIDE = 2.0  # Card lengths. Even at a slant, cards this near each other are about the same length.
SAME_READING = 0.02  # Of a card's length. Outlines this close are aligned to one place.
# Matches so poor that another reading there will not name the card, and that closer corners will not either.
NO_LUCK_WILL_DO, PAST_HOPE = -5.0, -12.0
PLAIN_EDGES = 4.8  # The log-odds of being on top at which a good match ends the search at its place.


class Reader:
    def __init__(self, faces: Mapping[str, Sequence[Picture]], meanings: Mapping[str, str] | None = None) -> None:
        """Each picture is exactly one card, upright, with no margin.

        Faces with one meaning are not told apart: a card that is surely one of them is named as the likeliest.
        """
        self._faces, self._meanings = faces, meanings or {}
        self._taught = Faces(faces, self._meanings)
        pictures = [picture for pictures in faces.values() for picture in pictures]
        self._fitter, self._casts = Fitter(pictures), Casts(pictures)
        self.shape = self._fitter.shape  # A card's width over its length.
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
        leaders = finder.leaders(_worth_reading(guesses, plain))
        cards, unread, read = self._read_leaders(picture, leaders, glance)
        cards += plain
        guesses = _worth_reading(guesses, cards)
        others = finder.confirm(picture, [guess for guess in guesses if guess not in leaders])
        for found in finder.distinct([*read, *unread, *others]):
            if found not in read and not any(
                _lies_under(found, card) or (glance and _is_named_already(found, card)) for card in cards
            ):
                cards += self._read_at(picture, [found], glance or _plain_beside(found.quad, cards) is not None)
        if searches:
            for card in (card for card in _doubtful(cards) if card.match > PAST_HOPE):
                again = finder.average(picture, finder.average(picture, card.corners).quad)
                cards += self._read_at(picture, [again], glance or _plain_beside(again.quad, cards) is not None)
            self._search_by_art(picture, guesses, cards, searches, spread, glance)
        if searches and spread and not glance:
            cards += [other for card in _doubtful(cards) if card.match > 0 for other in self._straighten(picture, card)]
        tops = on_top(card for card in cards if card.face or _in_keeping(card.length, cards))
        return [self._matched_again(picture, card) for card in tops] if searches else tops

    def plain_cards(self, picture: Picture, guesses: Sequence[Found]) -> list[Card]:
        """Those that are beyond doubt at a first reading."""
        return on_top(filter(_is_plain, self._read_leaders(picture, finder.leaders(guesses), glance=True)[0]))

    def name(self, picture: Picture, found: Sequence[Found], glance: bool = False) -> list[Card]:
        """A card for each of these that is not hopeless."""
        ways = [(one, quad) for one in found if one.score > finder.HOPELESS for quad in _ways_round(one.quad)]
        likenesses: Sequence[Array] | Array = (
            self._taught.namer.compare(picture, [quad for _, quad in ways]) if ways else []
        )
        best = {
            id(one): (one, quad, likeness)
            for (one, quad), likeness in sorted(zip(ways, likenesses, strict=True), key=lambda way: way[1].max())
        }
        return [self._card(picture, Found(quad, one.score), likeness, glance) for one, quad, likeness in best.values()]

    def likeliest(self, picture: Picture, quad: Quad) -> str:
        """For something that is known to be a card of this deck."""
        return self.name(picture, [Found(quad, 1)])[0].likeliest

    def lookalikes(self) -> list[tuple[str, str]]:
        """Pairs of faces that cannot be told apart, because a picture of one passes for the other."""
        order, pairs = list(self._faces), set[tuple[str, str]]()
        taught = [(face, picture) for face, pictures in self._faces.items() for picture in pictures]
        for face, picture in (pair for number, pair in enumerate(taught) if self._taught.has_a_rival(number)):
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
            if copy := self._as_a_copy(picture, first):
                copies.append(copy)
            else:
                quads.append(guess.quad)
                squared.append(first)
        found = finder.distinct(finder.square_again(picture, quads, squared))
        clear = [one for one in found if one.score >= CLEAR_EDGES]
        return copies + self._read_at(picture, clear, glance), found[len(clear) :], clear

    def _as_a_copy(self, picture: Picture, found: Found) -> Card | None:
        """If it is a taught picture pixel for pixel, and plainly on top."""
        hopeful = found.score > finder.HOPELESS and self._has_the_decks_shape(found.quad)
        if not hopeful or (naming := self._taught.as_a_copy(picture, found.quad)) is None:
            return None
        # The squarer's score is for its own outline.
        top = found.score if corner_gap(naming.corners, found.quad) < finder.SETTLED else min(found.score, CARD_LIKE)
        card = checked_if_in_doubt(picture, Card(naming.corners, naming.log_odds, top, naming.hidden, self._meanings))
        return card if _is_plain(card) else None

    def _read_at(self, picture: Picture, found: Sequence[Found], glance: bool = False) -> list[Card]:
        return [checked(picture, card, glance) for card in self.name(picture, found, glance)]

    def _matched_again(self, picture: Picture, card: Card) -> Card:
        """The best of many tries flatters a face, so one that only just matches has to do so twice."""
        if card.face is None or card.match > GOOD_MATCH:
            return card
        (again,) = self.name(picture, [Found(card.corners, 1)])
        least = min(card.match, again.log_odds.get(card.likeliest, NO_MATCH))
        return replace(card, log_odds={**card.log_odds, card.likeliest: least})

    def _straighten(self, picture: Picture, card: Card) -> list[Card]:
        """One plain figure matches although the outline is askew, and is slow to pull it straight."""
        (x, y), angle, shape = card.centre, measure(card.corners)[2], self._fitter.shape
        lengths = [card.length * LENGTH_STEP**step for step in (-1, 0, 1)]
        quads = [box(x, y, length * shape, length, angle + turn) for length in lengths for turn in TURNS]
        return self._read_at(picture, [_as_it_lies(picture, quad)[0] for quad in quads])

    def _card(self, picture: Picture, found: Found, likeness: Array, glance: bool) -> Card:
        if self._has_the_decks_shape(found.quad):
            naming = self._taught.name(picture, found.quad, likeness, glance)
            poor = not glance and found.score >= CLEAR_EDGES and max(naming.log_odds.values()) < GOOD_MATCH
            if poor and (balanced := self._casts.taken_out(picture, found.quad)) is not None:
                naming = self._taught.name(balanced, found.quad, self._taught.namer.compare(balanced, [found.quad])[0])
        else:  # Part of one face can match another, if it may be stretched to any shape.
            naming = self._taught.none(found.quad, likeness)
        return Card(naming.corners, naming.log_odds, found.score, naming.hidden, self._meanings)

    def _has_the_decks_shape(self, quad: Quad) -> bool:
        width, length, _ = measure(quad)
        return 1 / MOST_SQUASHED < width / length / self._fitter.shape < MOST_SQUASHED and taper(quad) <= MOST_TAPER

    def _search_by_art(
        self, picture: Picture, guesses: Sequence[Found], cards: list[Card], searches: int, spread: int, glance: bool
    ) -> None:
        """Adds what it finds to `cards`. Each search is at one place and length."""
        searched: list[tuple[Array, int]] = []
        failed = [card.corners for card in cards if card.match < NO_LUCK_WILL_DO]

        def fit_around(quad: Quad, spread: int) -> None:
            centre, usual = middle_of(quad), round(math.log(length_of(quad), LENGTH_STEP))
            if beside := _plain_beside(quad, cards):  # Then its length is known.
                known = round(math.log(beside.length, LENGTH_STEP))
                if abs(known - usual) > spread:
                    return
                usual, spread = known, 0
            steps = [
                step
                for step in sorted(range(usual - spread, usual + spread + 1), key=lambda step: abs(step - usual))
                if _in_keeping(LENGTH_STEP**step, cards)
                and not any(step == done and math.dist(centre, at) < 0.2 * LENGTH_STEP**step for at, done in searched)
            ][: searches - len(searched)]
            searched.extend((centre, step) for step in steps)
            cards.extend(self._fit(picture, centre, [LENGTH_STEP**step for step in steps], failed, glance))

        for card in on_top(cards):
            if not card.well_placed:
                fit_around(card.corners, 0 if card.face else spread)
        for guess in guesses:
            named = [card.corners for card in cards if card.face]
            if (guess.score > PROMISING or not named) and all(overlap(guess.quad, quad) < 0.6 for quad in named):
                fit_around(guess.quad, spread)

    def _fit(
        self, picture: Picture, centre: Array, lengths: Sequence[float], failed: list[Quad], glance: bool
    ) -> list[Card]:
        """Places that have `failed` to match any face are not read again, and those that fail now are added."""
        cards: list[Card] = []

        def is_fresh(quad: Quad) -> bool:
            return all(corner_gap(quad, place) > SAME_READING for place in failed)

        def note(read: Sequence[Card]) -> None:
            cards.extend(read)
            failed.extend(card.corners for card in read if card.match < NO_LUCK_WILL_DO)

        for quad in filter(is_fresh, self._fitter.near(picture, centre, lengths)):
            (likeness,) = self._taught.namer.compare(picture, [quad])
            # It has been laid on the art already, so only a cast could make a face seem so unlike itself.
            if likeness.max() < SELDOM_MATCHES and (glance or self._casts.taken_out(picture, quad) is None):
                failed.append(quad)
                continue
            found, squared = _as_it_lies(picture, quad)
            if found.score > finder.HOPELESS:
                note([checked(picture, self._card(picture, found, likeness, glance), glance)])
            if any(card.well_placed for card in cards):
                break
            # Plain art places a card only roughly.
            if corner_gap(squared.quad, quad) > finder.SETTLED and squared.score > finder.HOPELESS:
                again = finder.square(picture, [squared.quad], looks=1) if is_fresh(squared.quad) else []
                note(self._read_at(picture, [one for one in again if is_fresh(one.quad)], glance))
        return [card for card in cards if card.evidence > 0]


def _doubtful(cards: Sequence[Card]) -> list[Card]:
    return [card for card in on_top(cards) if not card.well_placed][:MOST_SECOND_LOOKS]


def _is_plain(card: Card) -> bool:
    return card.face is not None and card.match > GOOD_MATCH and card.edges > PLAIN_EDGES


def _plain_beside(quad: Quad, cards: Sequence[Card]) -> Card | None:
    """A plain card near this place, which is then most likely the rim of its pile, or a pattern on the table."""
    centre = middle_of(quad)
    return next((one for one in cards if _is_plain(one) and math.dist(centre, one.centre) < BESIDE * one.length), None)


def _worth_reading(guesses: Sequence[Found], cards: Sequence[Card]) -> list[Found]:
    """Less those that lie under a plain card, and faint ones beside one that are of quite another size."""
    plain = list(filter(_is_plain, cards))

    def is_out_of_keeping(guess: Found) -> bool:
        beside = _plain_beside(guess.quad, plain) if guess.score < finder.HOT else None
        return beside is not None and not 1 / GUESS_SPREAD < length_of(guess.quad) / beside.length < GUESS_SPREAD

    return list(filterfalse(is_out_of_keeping, finder.clear_of([card.corners for card in plain], guesses)))


def _is_named_already(found: Found, card: Card) -> bool:
    return card.face is not None and corner_gap(found.quad, card.corners) < EDGES_AGREE


def _lies_under(found: Found, card: Card) -> bool:
    """Naming is dear, and is wasted on something with worse edges than a card that plainly lies across it."""
    return card.well_placed and 1 - found.score > 3 * (1 - card.top) and overlap(found.quad, card.corners) > ACROSS


def _ways_round(quad: Quad) -> list[Quad]:
    width, length, _ = measure(quad)
    return [quad, np.roll(quad, 1, axis=0)] if length < SQUARISH * width else [quad]


def _as_it_lies(picture: Picture, quad: Quad) -> tuple[Found, Found]:
    """This outline with the squarer's score, and the squarer's own outline."""
    (squared,) = finder.square(picture, [quad], looks=1)
    # If the edges are elsewhere, this is more likely part of another face: three pips of five, say.
    return Found(quad, squared.score if corner_gap(squared.quad, quad) < EDGES_AGREE else EDGES_ELSEWHERE), squared


def alike_in_size(length: float, other: float) -> bool:
    return 1 / SIZE_SPREAD < length / other < SIZE_SPREAD


def _in_keeping(length: float, cards: Sequence[Card]) -> bool:
    named = [card.length for card in cards if card.face]
    return not named or any(alike_in_size(length, other) for other in named)
