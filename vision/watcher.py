"""Turns frames into sightings. Only spots that changed are read, and only once they are still."""

import math
import statistics
from collections import deque
from collections.abc import Collection, Sequence
from itertools import combinations

import numpy as np

from models.geometry import Array, Picture, Quad, length_of, overlap
from vision import finder
from vision.cards import CARD_LIKE, Card
from vision.finder import Found
from vision.glances import Glance, is_dark, scale_for
from vision.reader import Reader
from vision.sightings import Seen, Sighting
from vision.spots import Spot
from vision.strays import EVERY_NS, Strays

MEMORY_NS = 1_000_000_000  # How far back a sighting can be dated.
REACH = 0.8  # A card this many lengths from a spot still belongs to it.
NEAREST_STRAY, FURTHEST_STRAY = 0.7, 3  # Lengths from the nearest spot.
FIRST_SIZES = (0.65, 1, 1.55, 2.3)  # Times the first guess at a card's length, until one has been read.


class Watcher:
    def __init__(
        self, reader: Reader, homes: Sequence[tuple[float, float]], card_length: float = 0, piles: Collection[int] = ()
    ) -> None:
        """`homes` are the spots' rough centres, as fractions of the frame. A card's length is learnt if not given.

        The spots in `piles` are known to have had cards, so finding none there at first does not mean they are bare.
        """
        self._reader, self._homes, self._piles = reader, homes, piles
        self._spots: list[Spot] = []
        self._recent: deque[Glance] = deque()
        self._noticed: Glance | None = None  # The last that the spots were shown.
        self._strays: Strays | None = None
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
        if is_dark(now.picture):
            self._recent.clear()
            return [sighting for spot in self._spots if (sighting := spot.hide(now))]
        before = self._recent[-1] if self._recent else now
        while len(self._recent) > 1 and at_ns - self._recent[0].at_ns > MEMORY_NS:
            self._recent.popleft()
        self._recent.append(now)
        sightings = []
        if self._noticed is None or not now.is_like(self._noticed):
            sightings, self._noticed = [sighting for spot in self._spots if (sighting := spot.notice(now))], now
        unread = []
        for spot in (spot for spot in self._spots if spot.wants_reading(before, now)):
            if sighting := spot.recognise(self._recent):
                sightings.append(sighting)
            else:
                unread.append(spot)
        for spot, cards in self._read(frame, unread, now).items() if unread else ():
            sightings += filter(None, [spot.conclude(cards, self._recent)])
        self._learn_size(sightings)
        return sightings + self._look_for_strays(frame, now)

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
        self._strays = Strays(first)
        self._spots = [Spot(n, home, self.card_length, first, n in self._piles) for n, home in enumerate(homes, 1)]

    def _read(self, frame: Picture, spots: list[Spot], now: Glance) -> dict[Spot, list[Card]]:
        """One quick look at each, all together. Most need no more."""
        guesses: dict[Spot, list[Found]] = {spot: [] for spot in spots}
        for factor in (1,) if self._lengths else FIRST_SIZES:
            around = finder.around(frame, [spot.centre for spot in spots], factor * self.card_length)
            for spot, its in zip(spots, around, strict=True):
                faintest = 0 if spot.attempts else finder.WARM
                guesses[spot] += [guess for guess in its if guess.score > faintest and self._owner(guess.quad) is spot]
        guesses = {spot: spot.shortlist(its, now) for spot, its in guesses.items()}
        guessed = [spot for spot in spots if guesses[spot]]
        squared = dict(zip(guessed, finder.square(frame, [guesses[spot][0].quad for spot in guessed], 1), strict=True))
        likely = {spot: found for spot, found in squared.items() if found.score >= CARD_LIKE}
        quick = dict(zip(likely, self._reader.name(frame, list(likely.values())), strict=True))
        cards = {}
        for spot in spots:
            card = quick.get(spot)
            if card and ((card.beyond_doubt and spot.is_plainly_new(card, now)) or spot.is_moving(card, self._recent)):
                cards[spot] = [card]
            else:
                first = [found for found in [squared.get(spot)] if found and (card or spot.attempts)]
                cards[spot] = self._study(frame, spot, first + guesses[spot][1:], now)
        return cards

    def _study(self, frame: Picture, spot: Spot, guesses: list[Found], now: Glance) -> list[Card]:
        cards: list[Card] = []
        for guess in guesses:
            cards += self._reader.name(frame, finder.square(frame, [guess.quad], looks=2))
            if any(card.well_placed and spot.is_new(card.corners, now) for card in cards):
                return cards
        # Fitting is dear, so it waits for a second attempt: most doubts are a hand, and are gone by then.
        if spot.attempts and self._lengths:
            newcomer = spot.baseline.newcomer(now) if spot.attempts % 2 else None  # It may lie well off the pile.
            cards += self._reader.fit(frame, spot.centre if newcomer is None else newcomer, [self.card_length])
        elif spot.attempts and cards:
            lengths = [length_of(cards[0].corners) * factor for factor in (0.9, 1, 1.1)]
            cards += self._reader.fit(frame, cards[0].corners.mean(0), lengths)
        return [card for card in cards if self._owner(card.corners) is spot]

    def _look_for_strays(self, frame: Picture, now: Glance) -> list[Sighting]:
        assert self._strays
        for middle in self._strays.arrivals(now, self.card_length):
            spot = self._nearest(middle)
            if NEAREST_STRAY < math.dist(spot.centre, middle) / self.card_length < FURTHEST_STRAY:
                (guesses,) = finder.around(frame, [middle], self.card_length)
                there = [it.quad for it in guesses if math.dist(it.quad.mean(0), middle) < self.card_length / 2]
                for card in self._reader.name(frame, finder.square(frame, there[:1], looks=2)):
                    on_a_pile = spot.top and overlap(card.corners, spot.top.corners) > 0.5
                    if card.evidence > 0 and not on_a_pile:  # A draw pile comes and goes under a hand too.
                        return [Sighting(now.at_ns, spot.number, Seen.STRAY, now.at_ns - 2 * EVERY_NS, card)]
        return []

    def _nearest(self, place: Array) -> Spot:
        return min(self._spots, key=lambda spot: math.dist(spot.centre, place))

    def _owner(self, quad: Quad) -> Spot | None:
        middle = quad.mean(0)
        spot = self._nearest(middle)
        return spot if math.dist(spot.centre, middle) < REACH * max(self.card_length, length_of(quad)) else None

    def _learn_size(self, sightings: list[Sighting]) -> None:
        if not sightings:
            return
        self._lengths.extend(length_of(s.card.corners) for s in sightings if s.card and s.card.face)
        if self._lengths and abs((length := statistics.median(self._lengths)) / self.card_length - 1) > 0.05:
            self.card_length = length
            for spot in self._spots:
                spot.card_length = length
