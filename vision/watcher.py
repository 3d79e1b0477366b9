"""Turns frames into sightings. Only spots that have changed are read, and a card is dated by looking back."""

import math
import statistics
from collections import deque
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from models.geometry import Picture, length_of
from vision.arms import Arms, Visit
from vision.camera_monitor import CameraMonitor, Fault
from vision.cards import Card
from vision.pile_reader import PileReader
from vision.reader import Reader
from vision.sightings import Seen, Sighting
from vision.spots import Spot, State
from vision.strays import EVERY_NS, Strays
from vision.thumbnails import Thumbnail, scale_for
from vision.views import View, Views

HURRY_NS = 1_500_000_000  # As long as a claim waits for a card.
IN_HAND_NS = 1_500_000_000  # A pile that was picked up may still be in view for this long.
LONGEST_SKIP_NS = 100_000_000  # A hand is over a pile for longer than this.


class Watcher:
    def __init__(
        self, reader: Reader, homes: Sequence[tuple[float, float]], card_length: float = 0, piles: Collection[int] = ()
    ) -> None:
        """`homes` are the spots' rough centres, as fractions of the frame. A card's length is learnt if not given.

        The spots in `piles` are known to have had cards, so finding none there at first does not mean they are bare.
        """
        self._reader, self._homes, self._piles, self.card_length = reader, homes, piles, card_length
        self._spots: list[Spot] = []
        self._view: View | None = None
        self._arms = Arms()
        self._lengths: deque[float] = deque([card_length] * bool(card_length), maxlen=15)
        self._tops: dict[Spot, tuple[Card, Card]] = {}  # On the table, and in the frame.
        self._covered_ns: dict[Spot, int] = {}
        self._picked_up_ns: dict[str, int] = {}  # By the pile's top face.
        self._hurry_until_ns = -1
        self._shared = len(homes) == 1  # Its cards come quickly, and there is time to read it often.

    @property
    def homes(self) -> list[tuple[float, float]]:
        """Where the piles are in the latest frame. They creep, and the camera may be knocked."""
        if (view := self._view) is None:
            return list(self._homes)
        places = view.in_frame(np.array([spot.home for spot in self._spots])) / view.frame.shape[1::-1]
        return [(x, y) for x, y in places.clip(0, 1).tolist()]

    @property
    def tops(self) -> list[Card | None]:
        """With their corners in the frame. Each stays the same object until it is read again or moves."""
        return [self._top_in_frame(spot) for spot in self._spots]

    @property
    def has_read_a_card(self) -> bool:
        return bool(self._lengths)

    @property
    def fault(self) -> Fault | None:
        """What is wrong with the room, while it keeps the camera from seeing."""
        return self._monitor.fault if self._spots else None

    def hurry(self, at_ns: int) -> None:
        """Somebody has slapped, so a card that is still in a hand is worth trying to read in every other frame."""
        self._hurry_until_ns = at_ns + HURRY_NS

    def can_skip(self, at_ns: int) -> bool:
        """Whether leaving out a frame of this time would lose nothing."""
        return self._view is not None and at_ns - self._view.thumbnail.at_ns < LONGEST_SKIP_NS * 0.9

    def see(self, at_ns: int, frame: Picture, stale: bool = False) -> list[Sighting]:
        """A `stale` frame has a newer one waiting behind it, so whatever can be put off is."""
        view = self._view = self._views.see(at_ns, frame) if self._spots else self._lay_out(at_ns, frame)
        recent, now = self._views.recent, view.thumbnail
        self._monitor.see(view)
        if self._monitor.blind:
            return self._noted([spot.lose_sight(now) for spot in self._spots if self._monitor.fault])
        before, hurried = recent[-2] if len(recent) > 1 else now, self._shared or at_ns <= self._hurry_until_ns
        sightings = self._noted([spot.notice(before, now) for spot in self._spots])
        tops, unread = {spot: spot.top for spot in self._spots}, []
        for spot in (spot for spot in self._spots if spot.wants_reading(before, now, hurried)):
            if sighting := spot.recognise(recent):
                sightings.append(self._with_arm(sighting, tops[spot]))
            else:
                unread.append(spot)
        if unread:
            in_hand = frozenset(face for face, its_ns in self._picked_up_ns.items() if at_ns - its_ns < IN_HAND_NS)
            for spot, cards in self._pile_reader.read(view, unread, stale, hurried).items():
                concluded = self._noted([spot.conclude(cards, recent, in_hand)])
                sightings += [self._with_arm(sighting, tops[spot]) for sighting in concluded]
            self._learn_size(sightings)
        if stale or any(sighting.card for sighting in sightings):  # A verdict may be waiting for this card.
            return sightings
        if all(spot.state is State.CLEAR for spot in self._spots):
            self._arms.learn_from_a_flip()
        return sightings + self._look_for_strays(view)

    def is_clear(self, frame: Picture) -> bool:
        """Whether no spot has a card on it. For a watcher that has seen nothing else."""
        return sum(sighting.seen is Seen.TAKEN for sighting in self.see(0, frame)) == len(self._spots)

    def _lay_out(self, at_ns: int, frame: Picture) -> View:
        homes = [np.multiply(home, frame.shape[1::-1]) for home in self._homes]
        nearest = min((math.dist(*pair) for pair in combinations(homes, 2)), default=math.inf)
        self.card_length = self.card_length or max(48.0, min(0.2 * min(frame.shape[:2]), 0.7 * nearest))
        self._views = Views(scale_for(self.card_length))
        view = self._views.see(at_ns, frame)
        first: Thumbnail = view.thumbnail
        self._spots = [
            Spot(n, home, self.card_length, first, n in self._piles, self._shared) for n, home in enumerate(homes, 1)
        ]
        self._pile_reader = PileReader(self._reader, self._spots, self.card_length, bool(self._lengths))
        self._monitor, self._strays = CameraMonitor(self._views, self._spots), Strays(first)
        return view

    def _noted(self, sightings: Sequence[Sighting | None]) -> list[Sighting]:
        for sighting in sightings:
            if sighting and sighting.seen is Seen.HIDDEN:
                self._covered_ns[self._spots[sighting.spot - 1]] = sighting.at_ns
        return [sighting for sighting in sightings if sighting]

    def _with_arm(self, sighting: Sighting, old_top: Card | None) -> Sighting:
        spot, recent = self._spots[sighting.spot - 1], self._views.recent
        if (covered_ns := self._covered_ns.get(spot)) is None:
            return sighting
        visit = Visit.to(spot.centre, self.card_length, recent, covered_ns)
        if sighting.seen is Seen.TAKEN and old_top:
            self._picked_up_ns[old_top.likeliest] = sighting.at_ns
            return replace(sighting, towards=self._arms.towards(visit))
        flipped = sighting.seen is Seen.CARD and sighting.card and not (old_top and old_top.agrees_with(sighting.card))
        if flipped and not self._shared:
            self._arms.note_flip(spot.number, visit)
        return sighting

    def _top_in_frame(self, spot: Spot) -> Card | None:
        if spot.top is None or self._view is None:
            return None
        corners, known = self._view.in_frame(spot.top.corners), self._tops.get(spot)
        # A sway is not worth a new card to those who keep pictures of them, but a knock is.
        if known is None or known[0] is not spot.top or np.abs(known[1].corners - corners).max() > self.card_length / 8:
            known = self._tops[spot] = spot.top, replace(spot.top, corners=corners)
        return known[1]

    def _look_for_strays(self, view: View) -> list[Sighting]:
        at_ns = view.thumbnail.at_ns
        for middle in self._strays.arrivals(view.thumbnail, self.card_length):
            if stray := self._pile_reader.stray(view, middle):
                return [Sighting(at_ns, stray[0].number, Seen.STRAY, at_ns - 2 * EVERY_NS, stray[1])]
        return []

    def _learn_size(self, sightings: list[Sighting]) -> None:
        self._lengths.extend(length_of(its.card.corners) for its in sightings if its.card and its.card.face)
        self._pile_reader.length_is_known = bool(self._lengths)
        if self._lengths and abs((length := statistics.median(self._lengths)) / self.card_length - 1) > 0.05:
            self.card_length = self._pile_reader.card_length = length
            for spot in self._spots:
                spot.card_length = length
