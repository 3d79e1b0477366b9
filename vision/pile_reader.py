"""Runs the networks on the spots that want reading, with as little work as each allows."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from models.geometry import Array, Quad, length_of, overlap
from vision import finder
from vision.cards import CARD_LIKE, CLEAR_EDGES, Card
from vision.finder import Found
from vision.reader import Reader
from vision.shadows import read_in_shadow
from vision.spots import Spot, State
from vision.views import View

REACH = 0.8  # A card this many lengths from a spot still belongs to it.
NEAREST_STRAY, FURTHEST_STRAY = 0.7, 3  # Lengths from the nearest spot.
FIRST_SIZES = (0.65, 1, 1.55, 2.3)  # Times the first guess at a card's length, until one has been read.
MIRROR_TRIES = 12  # Readings that fail, after which the camera is taken not to be mirrored.


class PileReader:
    """It takes and gives places on the table. The networks see the frame as it came."""

    def __init__(self, reader: Reader, spots: Sequence[Spot], card_length: float, length_is_known: bool) -> None:
        self._reader, self._spots = reader, spots
        self.card_length, self.length_is_known = card_length, length_is_known
        self._mirror_tries = MIRROR_TRIES

    def read(self, view: View, spots: Sequence[Spot], quickly: bool, hurried: bool) -> dict[Spot, list[Card]]:
        """One quick look at each, all together. Most need no more, and `quickly` none gets more than it must."""
        cards = {spot: its for spot in spots if spot.state is State.HELD and (its := self._same_card(view, spot))}
        if not (spots := [spot for spot in spots if spot not in cards]):
            return cards
        guesses = self._guesses(view, spots)
        guessed = [spot for spot in spots if guesses[spot]]
        squared = finder.square(view.frame, [guesses[spot][0].quad for spot in guessed], 1) if guessed else []
        found = dict(zip(guessed, squared, strict=True))
        likely = {spot: its for spot, its in found.items() if its.score >= CARD_LIKE}
        quick = dict(zip(likely, self._name(view, list(likely.values())), strict=True))
        for spot in spots:
            card = quick.get(spot)
            if not spot.is_still or (card and card.beyond_doubt and spot.is_plainly_new(card, view.thumbnail)):
                cards[spot] = [card] if card else []
            else:
                first = [its for its in [found.get(spot)] if its and (card or spot.attempts)]
                deeply = not quickly and spot.is_worth_a_search(view.thumbnail, hurried)
                cards[spot] = self._study(view, spot, first + guesses[spot][1:], deeply)
        return cards

    def stray(self, view: View, middle: Array) -> tuple[Spot, Card] | None:
        """A taught card at this place, if that is off every pile, and the nearest spot."""
        spot, in_frame = self._nearest(middle), view.in_frame(middle)
        if not NEAREST_STRAY < math.dist(spot.centre, middle) / self.card_length < FURTHEST_STRAY:
            return None
        (guesses,) = finder.around(view.frame, [in_frame], self.card_length)
        there = [its.quad for its in guesses if math.dist(its.quad.mean(0), in_frame) < self.card_length / 2]
        for card in self._name(view, finder.square(view.frame, there[:1], looks=2)):
            on_a_pile = self._owner(card.corners) or (spot.top and overlap(card.corners, spot.top.corners) > 0.5)
            if card.evidence > 0 and not on_a_pile:  # A draw pile comes and goes under a hand too.
                return spot, card
        return None

    def _same_card(self, view: View, spot: Spot) -> list[Card]:
        """A card that has been followed as it slid needs no finding, only its exact place."""
        assert spot.top
        cards = self._name(view, finder.square(view.frame, [view.in_frame(spot.top.corners)], looks=2))
        return [card for card in cards if card.face and card.agrees_with(spot.top)]

    def _guesses(self, view: View, spots: Sequence[Spot]) -> dict[Spot, list[Found]]:
        """For each spot, the two likeliest places in the frame."""
        guesses: dict[Spot, list[Found]] = {spot: [] for spot in spots}
        for factor in (1,) if self.length_is_known else FIRST_SIZES:
            centres = [view.in_frame(spot.centre) for spot in spots]
            for spot, its in zip(spots, finder.around(view.frame, centres, factor * self.card_length), strict=True):
                faintest = 0 if spot.attempts else finder.WARM
                guesses[spot] += [
                    it for it in its if it.score > faintest and self._owner(view.on_table(it.quad)) is spot
                ]
        for spot, its in guesses.items():
            if len(its) > 1:
                its.sort(key=lambda it: (not spot.is_new(view.on_table(it.quad), view.thumbnail), -it.score))
        return {spot: its[:2] for spot, its in guesses.items()}

    def _name(self, view: View, found: Sequence[Found]) -> list[Card]:
        return [view.card_on_table(card) for card in self._reader.name(view.frame, found)] if found else []

    def _study(self, view: View, spot: Spot, guesses: list[Found], deeply: bool) -> list[Card]:
        cards: list[Card] = []
        for guess in guesses:
            cards += self._name(view, finder.square(view.frame, [guess.quad], looks=2))
            if any(card.well_placed and spot.is_new(card.corners, view.thumbnail) for card in cards):
                return cards
        if deeply:
            cards += map(view.card_on_table, self._search_by_art(view, spot, cards))
            if not any(card.face for card in cards):
                cards += self._in_a_mirror(view, cards)
        return [card for card in cards if self._owner(card.corners) is spot]

    def _search_by_art(self, view: View, spot: Spot, cards: Sequence[Card]) -> list[Card]:
        if not self.length_is_known:
            lengths = [length_of(card.corners) * factor for card in cards[:1] for factor in (0.9, 1, 1.1)]
            return self._reader.fit(view.frame, view.in_frame(cards[0].corners.mean(0)), lengths) if cards else []
        if spot.attempts % 3 == 2:
            return read_in_shadow(self._reader, view.frame, view.in_frame(spot.centre), self.card_length, [1])
        # A card that has just come may lie well off the pile.
        newcomer = spot.baseline.newcomer(view.thumbnail) if spot.attempts % 3 else None
        centre = view.in_frame(spot.centre if newcomer is None else newcomer)
        return self._reader.fit(view.frame, centre, [self.card_length])

    def _in_a_mirror(self, view: View, unread: Sequence[Card]) -> list[Card]:
        """Some webcams mirror their picture. If a plain card can only be read that way, so are all that follow."""
        plain = [Found(view.in_frame(card.corners), card.top) for card in unread if card.top >= CLEAR_EDGES][:1]
        if not (plain and self._mirror_tries):
            return []
        self._mirror_tries -= 1
        # The picture is flipped for the trial, since a flipped deck is slow to make and large to keep.
        flipped = (plain[0].quad[[1, 0, 3, 2]] * (-1, 1) + (view.frame.shape[1], 0)).astype(np.float32)
        if not self._reader.name(cv2.flip(view.frame, 1), [Found(flipped, plain[0].score)])[0].beyond_doubt:
            return []
        self._reader = self._reader.mirrored()
        return self._name(view, plain)

    def _nearest(self, place: Array) -> Spot:
        return min(self._spots, key=lambda spot: math.dist(spot.centre, place))

    def _owner(self, quad: Quad) -> Spot | None:
        middle = quad.mean(0)
        spot = self._nearest(middle)
        return spot if math.dist(spot.centre, middle) < REACH * max(self.card_length, length_of(quad)) else None
