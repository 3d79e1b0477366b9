"""Turns frames into sightings. Only spots that changed are read, and only once they are still."""

import math
import statistics
from collections import deque
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from models.geometry import Picture, length_of
from vision import finder
from vision.finder import Found
from vision.glances import Glance, scale_for
from vision.reader import Card, Reader
from vision.spots import Sighting, Spot

MEMORY_NS = 1_000_000_000  # How far back a sighting can be dated.
REACH = 0.8  # A card this many lengths from a spot still belongs to it.
WORTH_NAMING = 0.1


class Watcher:
    def __init__(self, reader: Reader, homes: Sequence[tuple[float, float]]) -> None:
        """`homes` are the spots' rough centres, as fractions of the frame. The size of a card is learnt from play."""
        self._reader, self._homes = reader, homes
        self._spots: list[Spot] = []
        self._recent: deque[Glance] = deque()
        self._lengths: deque[float] = deque(maxlen=15)
        self._length = self._scale = 0.0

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
        if due := [spot for spot in self._spots if spot.wants_reading(before, now)]:
            sightings += self._read(frame, due)
        return sightings

    def _lay_out(self, at_ns: int, frame: Picture) -> None:
        homes = [np.multiply(home, frame.shape[1::-1]) for home in self._homes]
        nearest = min((math.dist(*pair) for pair in combinations(homes, 2)), default=math.inf)
        self._length = max(48.0, min(0.2 * min(frame.shape[:2]), 0.7 * nearest))
        self._scale = scale_for(self._length)
        first = Glance.at(at_ns, frame, self._scale)
        self._spots = [Spot(number, home, self._length, first) for number, home in enumerate(homes, 1)]

    def _read(self, frame: Picture, spots: list[Spot]) -> list[Sighting]:
        guesses: dict[Spot, list[Found]] = {spot: [] for spot in spots}
        for factor in (1,) if self._lengths else (0.65, 1, 1.55, 2.3):
            length = self._length * factor
            for spot, its in zip(spots, finder.around(frame, [spot.centre for spot in spots], length), strict=True):
                guesses[spot] += [guess for guess in its if self._owner(guess) is spot]
        shortlist = [(spot, guess) for spot in spots for guess in spot.shortlist(guesses[spot], self._recent[-1])]
        squared = finder.square(frame, [guess.quad for _, guess in shortlist])
        likely = [(spot, card) for (spot, _), card in zip(shortlist, squared, strict=True) if card.score > WORTH_NAMING]
        likenesses = self._reader.namer.compare(frame, [card.quad for _, card in likely])
        sightings = []
        for spot in spots:
            seen = [(card, like) for (owner, card), like in zip(likely, likenesses, strict=True) if owner is spot]
            if sighting := spot.conclude(self._reader, seen, self._recent):
                sightings.append(sighting)
        self._learn_size(sightings)
        return sightings

    def _owner(self, guess: Found) -> Spot | None:
        middle = guess.quad.mean(0)
        spot = min(self._spots, key=lambda spot: math.dist(spot.centre, middle))
        return spot if math.dist(spot.centre, middle) < REACH * max(self._length, length_of(guess.quad)) else None

    def _learn_size(self, sightings: list[Sighting]) -> None:
        self._lengths.extend(length_of(s.card.corners) for s in sightings if s.card and s.card.face)
        if self._lengths and abs((length := statistics.median(self._lengths)) / self._length - 1) > 0.05:
            self._length = length
            for spot in self._spots:
                spot.fit(length)
