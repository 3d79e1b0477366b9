"""Turns frames into sightings. Only spots that changed are read, and only once they are still."""

import math
import statistics
from collections import deque
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from models.geometry import Picture, Quad, length_of
from vision import finder
from vision.cards import Card
from vision.glances import Glance, scale_for
from vision.reader import Reader
from vision.spots import Seen, Sighting, Spot

MEMORY_NS = 1_000_000_000  # How far back a sighting can be dated.
REACH = 0.8  # A card this many lengths from a spot still belongs to it.
FIRST_SIZES = (0.65, 1, 1.55, 2.3)  # Times the first guess at a card's length, until one has been read.


class Watcher:
    def __init__(self, reader: Reader, homes: Sequence[tuple[float, float]], card_length: float = 0) -> None:
        """`homes` are the spots' rough centres, as fractions of the frame. A card's length is learnt if not given."""
        self._reader, self._homes = reader, homes
        self._spots: list[Spot] = []
        self._recent: deque[Glance] = deque()
        self._lengths: deque[float] = deque(maxlen=15)
        self._lengths.extend([card_length] * bool(card_length))
        self.card_length, self._scale, self._size = card_length, 0.0, (0, 0)

    @property
    def homes(self) -> list[tuple[float, float]]:
        """Where the piles have crept to."""
        crept = [(float(spot.home[0] / self._size[0]), float(spot.home[1] / self._size[1])) for spot in self._spots]
        return crept or list(self._homes)

    @property
    def tops(self) -> list[Card | None]:
        return [spot.top for spot in self._spots]

    @property
    def has_read_a_card(self) -> bool:
        return bool(self._lengths)

    def see(self, at_ns: int, frame: Picture) -> list[Sighting]:
        if not self._spots:
            self._lay_out(at_ns, frame)
        now = Glance.at(at_ns, frame, self._scale)
        before = self._recent[-1] if self._recent else now
        while len(self._recent) > 1 and at_ns - self._recent[0].at_ns > MEMORY_NS:
            self._recent.popleft()
        self._recent.append(now)
        sightings = [sighting for spot in self._spots if (sighting := spot.notice(now))]
        for spot in self._spots:
            if spot.wants_reading(before, now):
                sighting = spot.recognise(self._recent) or spot.conclude(self._read(frame, spot, now), self._recent)
                sightings += [sighting] if sighting else []
        self._learn_size(sightings)
        return sightings

    def is_clear(self, frame: Picture) -> bool:
        """Whether no spot has a card on it. For a watcher that has seen nothing else."""
        return sum(sighting.seen is Seen.TAKEN for sighting in self.see(0, frame)) == len(self._spots)

    def _lay_out(self, at_ns: int, frame: Picture) -> None:
        homes = [np.multiply(home, frame.shape[1::-1]) for home in self._homes]
        nearest = min((math.dist(*pair) for pair in combinations(homes, 2)), default=math.inf)
        self._size = frame.shape[1], frame.shape[0]
        self.card_length = self.card_length or max(48.0, min(0.2 * min(self._size), 0.7 * nearest))
        self._scale = scale_for(self.card_length)
        first = Glance.at(at_ns, frame, self._scale)
        self._spots = [Spot(number, home, self.card_length, first) for number, home in enumerate(homes, 1)]

    def _read(self, frame: Picture, spot: Spot, now: Glance) -> list[Card]:
        """The cheapest way first, and each dearer one only while there is doubt."""
        lengths = [self.card_length * factor for factor in ((1,) if self._lengths else FIRST_SIZES)]
        guesses = [guess for length in lengths for guess in finder.around(frame, spot.centre, length)]
        cards: list[Card] = []
        for guess in spot.shortlist([guess for guess in guesses if self._owner(guess.quad) is spot], now):
            cards += self._reader.name(frame, finder.square(frame, [guess.quad]))
            if any(card.beyond_doubt and spot.is_new(card.corners, now) for card in cards):
                return cards
        # With nothing like a card in view it is probably a hand, which will soon be gone.
        plain = [card for card in cards if card.in_plain_view]
        if any(not card.beyond_doubt for card in plain) or (spot.has_been_tried and self._lengths):
            centre = plain[0].corners.mean(0) if plain and not spot.has_been_tried else spot.centre
            lengths = lengths if self._lengths else [length_of(plain[0].corners) * size for size in (0.89, 1, 1.12)]
            cards += [card for card in self._reader.fit(frame, centre, lengths) if self._owner(card.corners) is spot]
        return cards

    def _owner(self, quad: Quad) -> Spot | None:
        middle = quad.mean(0)
        spot = min(self._spots, key=lambda spot: math.dist(spot.centre, middle))
        return spot if math.dist(spot.centre, middle) < REACH * max(self.card_length, length_of(quad)) else None

    def _learn_size(self, sightings: list[Sighting]) -> None:
        if not sightings:
            return
        self._lengths.extend(length_of(s.card.corners) for s in sightings if s.card and s.card.face)
        if self._lengths and abs((length := statistics.median(self._lengths)) / self.card_length - 1) > 0.05:
            self.card_length = length
            for spot in self._spots:
                spot.fit(length)
