"""Reads cards at places on the table. The reader sees the frame as it came, unless the camera is slanted."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

import cv2
import numpy as np

from models.geometry import Array, Picture, Quad, middle_of, turned_like
from vision.reading import finder
from vision.reading.cards import CLEAR_EDGES, Card
from vision.reading.finder import Found
from vision.reading.reader import Reader
from vision.watching.scout import Scout
from vision.watching.views import View

ROUND_A_CARD = 0.7  # Card lengths beyond a guess that the reader may look at.
SIZE_LEEWAY = 1.4  # A card in a hand is nearer the camera, and may be tilted.
FIRST_SPREAD = 2  # Until a card's length is known, its art is searched for at this many steps of length each way.
MIRROR_TRIES = 12  # Readings that fail, after which the camera is taken not to be mirrored.


class Examiner:
    def __init__(self, reader: Reader, scout: Scout) -> None:
        self.reader, self._scout, self._mirror_tries = reader, scout, MIRROR_TRIES

    def read(self, view: View, guesses: Sequence[Found]) -> list[Card]:
        """At a glance."""
        return self._read(view, guesses, lambda picture, guesses: self.reader.read(picture, guesses, glance=True))

    def confirm(self, view: View, card: Card) -> Card | None:
        """Where a named card lies exactly, if it plainly still does, with nothing on it."""

        def read(picture: Picture, guesses: Sequence[Found]) -> list[Card]:
            return list(filter(None, [self.reader.confirm(picture, replace(card, corners=guesses[0].quad))]))

        return next(iter(self._read(view, [Found(card.corners, 1)], read)), None)

    def search(self, view: View, guess: Found, briefly: bool) -> list[Card]:
        """Reads it by the taught art too."""

        def read(picture: Picture, guesses: Sequence[Found]) -> list[Card]:
            spread = 0 if self._scout.length_is_known else FIRST_SPREAD
            cards = self.reader.read(picture, guesses, 2 * spread + 1, spread, glance=briefly)
            if briefly or not self._is_mirrored(picture, cards):
                return cards
            self.reader = self.reader.mirrored()
            return self.reader.read(picture, guesses)

        return self._read(view, [guess], read)

    def square(self, view: View, guess: Quad, like: Quad) -> Quad:
        """The corners of the card at a guess, in the same order as those that it had."""
        close = view.close_up(guess, ROUND_A_CARD * self._scout.card_length)
        (found,) = finder.square(close.picture, [close.inside(guess)], looks=2)
        return turned_like(close.outside(found.quad), like)

    def read_at(self, view: View, centre: Array, reach: float) -> list[Card]:
        """For a frame that was passed over."""
        close = view.close_up(centre, finder.AROUND * self._scout.card_length)
        guesses, *_ = finder.around(close.picture, close.inside(centre), self._scout.card_length * view.zoom)
        guesses = [Found(close.outside(guess.quad), guess.score) for guess in guesses]
        near = (guess for guess in guesses if view.slant.plane.distance(middle_of(guess.quad), centre) < reach)
        return self.read(view, list(near))

    def _read(
        self, view: View, guesses: Sequence[Found], read: Callable[[Picture, Sequence[Found]], list[Card]]
    ) -> list[Card]:
        if not guesses:
            return []
        close = view.close_up(np.array([guess.quad for guess in guesses]), ROUND_A_CARD * self._scout.card_length)
        cards = read(close.picture, [Found(close.inside(guess.quad), guess.score) for guess in guesses])
        leeway = math.log(SIZE_LEEWAY) if self._scout.length_is_known else math.inf
        on_table, plane = [replace(card, corners=close.outside(card.corners)) for card in cards], view.slant.plane
        usual = self._scout.card_length
        return [card for card in on_table if abs(math.log(plane.length_of(card.corners) / usual)) < leeway]

    def _is_mirrored(self, picture: Picture, cards: Sequence[Card]) -> bool:
        """Some webcams mirror their picture. If a plain card can only be read that way, so are all that follow."""
        plain = next((card for card in cards if card.top >= CLEAR_EDGES and card.match < 0), None)
        if plain is None or not self._mirror_tries:
            return False
        self._mirror_tries -= 1
        # The picture is flipped for the trial, since a flipped deck is slow to make and large to keep.
        flipped = (plain.corners[[1, 0, 3, 2]] * (-1, 1) + (picture.shape[1], 0)).astype(np.float32)
        return self.reader.name(cv2.flip(picture, 1), [Found(flipped, plain.top)])[0].confidence > 0.99
