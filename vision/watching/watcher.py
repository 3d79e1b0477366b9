"""Turns frames into sightings. About ten times a second, it looks at whatever has changed."""

import math
import statistics
from collections import deque
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from models.geometry import Array, Picture, Quad, grown, overlap, size_of
from vision.levelling.slant import Slant
from vision.reading.cards import Card
from vision.reading.reader import Reader
from vision.watching.arms import Arms, Visit
from vision.watching.camera_monitor import CameraMonitor, Fault
from vision.watching.examiner import Examiner
from vision.watching.follower import Follower
from vision.watching.landing import Landing
from vision.watching.pace import Pace
from vision.watching.pile import Pile
from vision.watching.piles import Piles
from vision.watching.ration import Ration
from vision.watching.readings import Readings
from vision.watching.samples import Sample
from vision.watching.scout import Look, Scout
from vision.watching.sightings import Seen, Sighting
from vision.watching.surveyor import Surveyor
from vision.watching.thumbnails import scale_for
from vision.watching.views import View, Views

BEYOND_THE_ZONE = 1.2  # Times its side: the place round a pile where a stark change ends a rest.


class Watcher:
    def __init__(
        self, reader: Reader, homes: Sequence[tuple[float, float]], card_length: float = 0, piles: Collection[int] = ()
    ) -> None:
        """`homes` are the spots' rough centres, as fractions of the frame. A card's length is learnt if not given.

        The spots in `piles` are known to have had cards, so what lies there at first is no print, even if it is unread.
        """
        self._reader, self._homes, self._had_cards, self.card_length = reader, homes, piles, card_length
        self._piles: list[Pile] = []
        self._view: View | None = None
        self._arms, self._ration = Arms(), Ration()
        self._lengths: deque[float] = deque([card_length] * bool(card_length), maxlen=15)
        self._tops: dict[Pile, tuple[Card, Card]] = {}  # On the table, and in the frame.
        self._pace = Pace(self._ration)

    @property
    def homes(self) -> list[tuple[float, float]]:
        """Where the piles are in the latest frame. They creep, and the camera may be knocked."""
        if (view := self._view) is None:
            return list(self._homes)
        places = view.in_frame(self._homes_on_table()) / view.frame.shape[1::-1]
        return [(x, y) for x, y in places.clip(0, 1).tolist()]

    @property
    def tops(self) -> list[Card | None]:
        """With their corners in the frame. Each stays the same object until it is read again or moves."""
        return [self._top_in_frame(pile) for pile in self._piles]

    @property
    def has_read_a_card(self) -> bool:
        return bool(self._lengths)

    @property
    def fault(self) -> Fault | None:
        """What is wrong with the room, while it keeps the camera from seeing."""
        return self._monitor.fault if self._piles else None

    def hurry(self, at_ns: int) -> None:
        """Somebody has slapped, so a verdict is waiting on the next frames."""
        self._pace.hurry(at_ns)

    def can_skip(self, at_ns: int) -> bool:
        """Whether a frame of this time would only be kept for looking back."""
        return at_ns < self._pace.due_ns and not any(arrival.is_just_read for arrival in self._follower.arrivals)

    def see(self, at_ns: int, frame: Picture, stale: bool = False) -> list[Sighting]:
        """A `stale` frame has a newer one waiting behind it, so whatever can be put off is."""
        if self.can_skip(at_ns):
            self._views.see(at_ns, frame, self.card_length, passed_over=True)
            return []
        if not self._piles:
            self._begin(at_ns, frame)
        sample = self._views.sample(frame)
        if self._can_rest(at_ns, sample):
            self._views.see(at_ns, frame, self.card_length, passed_over=True, sample=sample)
            self._follower.note_stillness(at_ns)
            self._pace.rest(at_ns)
            return []
        view = self._views.see(at_ns, frame, self.card_length, sample=sample) if self._view else self._views.recent[0]
        self._view = view
        with self._ration.frame(at_ns):
            if at_ns < self._pace.due_ns and (landings := self._watch_landings(view)) is not None:
                return landings
            self._pace.begin_look(at_ns, sample)
            return self._watch(view, stale)

    def is_clear(self, frame: Picture) -> bool:
        """Whether no spot has a card on it. For a watcher that has seen nothing else."""
        self.hurry(0)
        self.see(0, frame)
        return not any(self.tops) and not self._monitor.blind

    def _begin(self, at_ns: int, frame: Picture) -> None:
        homes = [np.multiply(home, frame.shape[1::-1]) for home in self._homes]
        nearest = min((math.dist(*pair) for pair in combinations(homes, 2)), default=math.inf)
        self.card_length = self.card_length or max(48.0, min(0.2 * min(frame.shape[:2]), 0.7 * nearest))
        self._views = Views(scale_for(self.card_length), Slant(size_of(frame), self._reader.shape))
        view = self._views.see(at_ns, frame, self.card_length)
        self._piles = [Pile(n, home, view.shrunk, n in self._had_cards) for n, home in enumerate(homes, 1)]
        self._scout = Scout(view, self.card_length, bool(self._lengths), self._ration)
        self._table, examiner = Piles(self._piles), Examiner(self._reader, self._scout)
        self._readings = Readings(self._scout, examiner, self._ration)
        self._follower = Follower(self._table, examiner, self._readings, self._views)
        self._landing = Landing(self._table, examiner, self._views)
        self._monitor = CameraMonitor(self._views, self._piles)
        self._surveyor = Surveyor(self._piles, self._scout, examiner, self._views, self._ration)

    def _can_rest(self, at_ns: int, sample: Sample) -> bool:
        """Whether a look can wait: nothing is being worked out, and nothing has plainly changed at any pile."""
        if self._follower.arrivals or self._readings.put_off or self._surveyor.is_busy or self._monitor.is_troubled:
            return False
        if self._view is None or any(pile.wants_watching(at_ns) for pile in self._piles):
            return False
        zones = (self._view.in_frame(grown(pile.zone(self.card_length), BEYOND_THE_ZONE)) for pile in self._piles)
        return self._pace.may_rest(at_ns, sample, zones, self._is_unsettled)

    @property
    def _is_unsettled(self) -> bool:
        return bool(self._follower.arrivals) or any(pile.hidden_ns is not None for pile in self._piles)

    def _watch(self, view: View, stale: bool) -> list[Sighting]:
        at_ns = view.at_ns
        self._monitor.see(view, self.card_length)
        if self._monitor.blind:
            return [hidden for pile in self._piles if self._monitor.fault and (hidden := pile.hide(at_ns))]
        searched = [] if stale else self._due_a_search(at_ns)
        look = self._look(view, self._not_understood(view, searched))
        if self._surveyor.survey(look):
            look = self._look_again_levelled(view)
        read = self._follower.follow(look, searched)
        self._learn_size([card.corners for card in read if card.face])
        sightings = self._settle_arrivals(look) + self._tell_of(self._piles, look)
        landing = any(arrival.track.card.match > 0 for arrival in self._follower.arrivals)
        self._pace.end_look(at_ns, bool(self._readings.put_off), self._is_unsettled, landing)
        if not (stale or sightings or look.guesses):
            self._arms.learn_from_a_flip()
        return sightings

    def _due_a_search(self, at_ns: int) -> list[Pile]:
        tracks = (arrival.track for arrival in self._follower.arrivals if arrival.is_newly_unread)
        pressing = self._piles if self._pace.slapped else [self._table.nearest_in_reach(track) for track in tracks]
        return [
            pile
            for pile in self._piles
            if pile.is_due_a_search(at_ns, self._ration.has_time_to_spare, pile in pressing)
        ]

    def _watch_landings(self, view: View) -> list[Sighting] | None:
        """The frame after a card is first read tells whether it has landed. None if that takes a whole look."""
        look, follower = self._scout.without_looking(view), self._follower
        just_read = [arrival for arrival in follower.arrivals if arrival.is_just_read]
        if not follower.follow_between_looks(just_read, look):
            return None
        landed = [arrival for arrival in just_read if self._landing.settle(arrival, look)]
        follower.arrivals = [arrival for arrival in follower.arrivals if arrival not in landed]
        return self._tell_of([pile for pile in self._piles if pile.news and landed], look)

    def _tell_of(self, piles: Iterable[Pile], look: Look) -> list[Sighting]:
        awaited = [self._table.nearest_in_reach(arrival.track) for arrival in self._follower.arrivals]
        awaited += self._surveyor.awaited
        if put_off := self._readings.put_off:  # It is read in the next frame, so it need not hide a pile.
            hidden = [pile for pile in self._piles if pile.hidden_ns is not None]
            awaited += [pile for pile in hidden if any(overlap(quad, pile.zone(self.card_length)) for quad in put_off)]
        return [sighting for pile in piles for sighting in self._tell(pile, look, pile in awaited)]

    def _look_again_levelled(self, view: View) -> Look:
        """What was measured in the old plane no longer holds."""
        self._lengths.clear()
        self._learn_size(view.slant.cards)
        self._scout.look_afresh()
        return self._look(view, [])

    def _look(self, view: View, again: Sequence[Quad]) -> Look:
        zones = [pile.zone(self.card_length) for pile in self._piles]
        return self._scout.look(view, self._homes_on_table(), zones, again, self._pace.slapped)

    def _homes_on_table(self) -> Array:
        return np.array([pile.home for pile in self._piles])

    def _not_understood(self, view: View, searched: Iterable[Pile]) -> list[Quad]:
        at_ns, unseen = view.at_ns, self._scout.without_looking(view)
        unsettled = [pile for pile in self._piles if pile.is_worth_another_look(at_ns)]
        changed = [pile for pile in self._piles if pile.may_have_changed_unseen(unseen, self._pace.slapped)]
        zones = [pile.zone(self.card_length) for pile in (*searched, *unsettled, *changed)]
        return zones + self._readings.put_off + [arrival.track.corners for arrival in self._follower.arrivals]

    def _settle_arrivals(self, look: Look) -> list[Sighting]:
        """Gives the strays."""
        follower, landing = self._follower, self._landing
        self._table.note_departures(look)
        follower.arrivals = [arrival for arrival in follower.arrivals if not landing.settle(arrival, look)]
        follower.forget_lost_arrivals(look)
        strays, landing.strays = landing.strays, []
        return strays

    def _tell(self, pile: Pile, look: Look, awaiting: bool) -> list[Sighting]:
        if not (awaiting or self.fault):
            pile.make_the_best_of(look)
        hidden_ns, reached_for = pile.hidden_ns, pile.top.centre if pile.top else pile.home
        sightings = pile.tell(look, self.card_length, awaiting)
        if hidden_ns is None or not sightings or not sightings[-1].moved:
            return sightings
        visit = Visit.to(reached_for, self.card_length, self._views.recent, hidden_ns)
        if sightings[-1].seen is Seen.TAKEN:
            sightings[-1] = replace(sightings[-1], towards=self._arms.towards(visit))
        elif sightings[-1].laid > 0.5 and len(self._piles) > 1:
            self._arms.note_flip(pile.number, visit)
        return sightings

    def _top_in_frame(self, pile: Pile) -> Card | None:
        if pile.top is None or self._view is None:
            return None
        card, known = pile.top.card, self._tops.get(pile)
        corners = self._view.in_frame(card.corners)
        # A sway is not worth a new card to those who keep pictures of them, but a knock is.
        if known is None or known[0] is not card or np.abs(known[1].corners - corners).max() > self.card_length / 8:
            known = self._tops[pile] = card, replace(card, corners=corners)
        return known[1]

    def _learn_size(self, cards: Iterable[Quad]) -> None:
        self._lengths.extend(map(self._views.slant.plane.length_of, cards))
        if self._lengths:
            self.card_length = statistics.median(self._lengths)
            self._scout.learn_length(self.card_length)
