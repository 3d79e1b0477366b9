"""One pile: the cards that have been followed on to it, and when what lies there can be told."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

from models.geometry import Array, Quad, grown, overlap
from vision.reading.cards import Card
from vision.reading.networks import probability
from vision.time import MS
from vision.watching.scout import Look
from vision.watching.searches import Searches
from vision.watching.sightings import Seen, Sighting
from vision.watching.thumbnails import Patch
from vision.watching.tracks import IN_POOR_LIGHT, Track
from vision.watching.views import View

ZONE = 1.5  # Card lengths across the place where a hand is at the pile.
ON_THE_SPOT = 0.6  # Card lengths.
CREEP = 0.1  # Each card draws its spot this much of the way towards it.
MOSTLY_COVERED = 0.5
TOUCHED, UNEXPLAINED = 0.04, 0.04  # Shares of the zone: a hand, and card that belongs to no known card.
EVEN = 0.5
GLOOM = 0.05  # Noise, as a share of a card's white.
CHECK_EVERY_NS = 250 * MS  # In that gloom.
HAND_RESTS_NS = 300 * MS  # After so long, a hand that leaves the top card in view hides nothing.
UNREADABLE_AFTER_NS = 600 * MS
UNDER_A_HAND_NS = 500 * MS  # A search waits this much longer for a hand to leave, since it seldom succeeds until then.
FILLED = 0.3  # With this share of the zone under a hand, no card is worth a search.
# Log-odds that a pile has gone, from each look: by how much of its place the finder takes for table, and by how much
# looks as it did when bare.
BY_SURFACE = (0.5, 0.75, 0.92), (-5.0, 0.0, 1.5)
BY_LIKENESS = (0.4, 0.7, 0.9, 0.98), (-1.0, 0.0, 3.0, 7.0)
CARD_OR_PRINT = (
    0.6  # What a share of card counts for. Part of a printed box passes for one, but a card fills its place.
)
GONE, LEAST_TELLING = 4.5, 0.3


@dataclass
class News:
    """What has happened to the top card since it was last reported."""

    laid: float
    since_ns: int | None  # None if it has not moved.
    perhaps_since_ns: int | None = None


class Bare:
    """A spot with no pile on it."""

    def __init__(self, look: Look) -> None:
        self.view = look.view.shrunk
        self._card = cv2.convertScaleAbs(cv2.extractChannel(look.surface, 0), alpha=255)  # An eighth of the memory.

    def printed(self, quad: Quad) -> float:
        """The share of this place that passed for card."""
        return Patch.under(quad, self.view.thumbnail).mean(self._card)[0] / 255


class Pile:
    def __init__(self, number: int, home: Array, first: View, had_cards: bool) -> None:
        """Every place here is in the table's own coordinates, which a swaying camera does not change."""
        self.number, self.home, self.had_cards = number, home, had_cards
        self.cards: list[Track] = []  # From the bottom.
        self.settled = first  # How the table looked when the pile was last understood.
        self.hidden_ns: int | None = first.at_ns  # Since when it has not been, if it is not now.
        self.quiet_ns = first.at_ns  # When a hand was last at it.
        self.news: News | None = None
        self.bare: list[Bare] = []  # At first and most lately. Either may have caught a hand or a card passing by.
        self._slant, self._told_unread = first.slant, False
        self._hand = 0.0  # The share of the zone that one covers.
        self.searches = Searches(first.at_ns)
        self._gone, self._gone_ns = 0.0, first.at_ns
        self._check_ns = first.at_ns

    @property
    def top(self) -> Track | None:
        return self.cards[-1] if self.cards else None

    @property
    def showing(self) -> list[Track]:
        """The cards that could be taken for top cards."""
        return [self.cards[number] for number in _uncovered(*(track.card for track in self.cards))]

    @property
    def under_the_unread(self) -> list[Track]:
        """The last named card, if unread ones cover it. They may be no cards, since a still hand can pass for one."""
        named = [track for track in self.cards if track.card.face]
        return [track for track in named[-1:] if track not in self.showing]

    @property
    def is_touched(self) -> bool:
        return bool(self._hand > TOUCHED)

    def is_due_a_search(self, at_ns: int, time_to_spare: bool, pressing: bool = False) -> bool:
        """It is `pressing` if a verdict is waiting, or an unread card is in view. A spot that seemed bare gets one."""
        known = self.hidden_ns is None and (self.top.card.face if self.top else not self.searches.none_yet)
        urgent = self.hidden_ns is not None and (pressing or not (self.is_touched or self.searches.rounds))
        due_ns = self.searches.due_ns + UNDER_A_HAND_NS * (self.is_touched and not pressing)
        return not known and at_ns >= due_ns and self._hand <= FILLED and (urgent or time_to_spare)

    def zone(self, length: float) -> Quad:
        return self._slant.plane.square((self.home + self.top.centre) / 2 if self.top else self.home, ZONE * length)

    def lengths_to(self, track: Track) -> float:
        """A pile is where its cards lie, but its spot has the better claim."""
        return min(track.lengths_to(self.home), track.lengths_to(self.top.centre) + 0.2 if self.top else math.inf)

    def is_on_the_spot(self, track: Track) -> bool:
        return self.lengths_to(track) < ON_THE_SPOT

    def is_covered(self, track: Track) -> bool:
        """Whether a later card lies on any of it."""
        return track in self.cards and track.touches([its.card for its in self.cards[self.cards.index(track) + 1 :]])

    def lay(self, track: Track, news: News) -> None:
        self.cards.append(track)
        self.home, self.news = self.home + CREEP * (track.centre - self.home), news

    def hide(self, at_ns: int) -> Sighting | None:
        if self.hidden_ns is not None:
            return None
        self.hidden_ns = at_ns
        self.searches.begin_again(at_ns)
        return Sighting(at_ns, self.number, Seen.HIDDEN, at_ns)

    def tell(self, look: Look, length: float, awaiting: bool) -> list[Sighting]:
        """`awaiting` is whether a card has been glimpsed here that is not yet known to have been laid."""
        top, zone = self.top, self.zone(length)
        if top and top.card.face and self._told_unread:
            self.news = self.news or News(0, None)
        if self.hidden_ns is None and not (self.news or awaiting or look.covers(zone) or (top and not top.in_view)):
            return []
        hand, unexplained = self._intruders(look, zone)
        laying = top is not None and top.card.face is not None and look.at_ns <= top.held_until_ns
        arrived, self._hand = hand > TOUCHED and not (self.is_touched or laying), hand
        self.quiet_ns = look.at_ns if self.is_touched else self.quiet_ns
        if top and self.news and (self.news.laid >= EVEN or (top.in_view and not self.is_touched)):
            return [self._show(top, look.view, length)]
        in_doubt = awaiting or (self.is_touched and unexplained > UNEXPLAINED) or bool(top and not top.in_view)
        hidden = self.hide(look.at_ns) if in_doubt or arrived else None
        if self.hidden_ns is None:
            return []
        if self._has_gone(look, length) and not awaiting:
            told = self._take(look)
        elif top and not in_doubt and (not self.is_touched or look.at_ns - self.hidden_ns >= HAND_RESTS_NS):
            told = self._show(top, look.view, length)
        else:
            told = None
        return [sighting for sighting in (hidden, told) if sighting]

    def may_have_changed_unseen(self, look: Look, at_once: bool) -> bool:
        """In poor light a flip can pass for noise in the thumbnails, so now and then the frame itself is asked."""
        if look.at_ns < self._check_ns and not at_once:
            return False
        top, now, self._check_ns = self.top, look.view.thumbnail, look.at_ns + CHECK_EVERY_NS
        if top is None:
            return now.noise > GLOOM * now.brightest
        if not top.in_view or now.noise < GLOOM * Patch.under(top.corners, now).brightest(now):
            return False
        return not top.is_intact(look, IN_POOR_LIGHT) or look.shares(top.corners)[1] > TOUCHED

    def is_worth_another_look(self, at_ns: int) -> bool:
        """Although nothing has changed. Under a hand it is not, until the hand moves."""
        return self.hidden_ns is not None and not self.is_touched and not self.is_baffling(at_ns)

    def wants_watching(self, at_ns: int) -> bool:
        """Whether there is something to tell or to find out, even if nothing changes."""
        laying = self.top is not None and at_ns <= self.top.held_until_ns
        return (
            laying or self.news is not None or self.is_worth_another_look(at_ns) or self.is_due_a_search(at_ns, False)
        )

    def is_baffling(self, at_ns: int) -> bool:
        """Whether it has been left alone for a while, and still makes no sense."""
        return self.hidden_ns is not None and at_ns - max(self.hidden_ns, self.quiet_ns) > UNREADABLE_AFTER_NS

    def make_the_best_of(self, look: Look) -> None:
        """If its top card has gone or changed, and nothing that was read explains how."""
        top, uncovered = self.top, [track for track in self.showing if track.in_view]
        if top is None or top.in_view or self.news or not self.is_baffling(look.at_ns):
            return
        since_ns = look.at_ns - UNREADABLE_AFTER_NS
        if _surface_at(top.corners, look, self.bare[-1] if self.bare else None)[0] > 0.5:
            self.lay(Track(top.card.unread(), look), News(EVEN, since_ns))
        elif uncovered:
            del self.cards[self.cards.index(uncovered[-1]) + 1 :]
            self.news = News(EVEN, since_ns)

    def _intruders(self, look: Look, zone: Quad) -> tuple[float, float]:
        """The shares of the zone that are hand, and card where none is known. What has not changed is neither."""
        now = look.view.thumbnail
        place = Patch.under(zone, now).place
        card, hand = (layer > 0.5 for layer in cv2.split(look.surface[place]))
        if np.count_nonzero(hand) < TOUCHED * hand.size:
            return 0, 0
        known = np.zeros(now.picture.shape[:2], np.uint8)
        for patch in (Patch.under(grown(track.corners, 1.15), now) for track in self.cards):
            known[patch.place] |= patch.mask
        unknown = card & (known[place] == 0)
        # A hand that was there at the last look is part of how the table then looked.
        if not self.is_touched or np.count_nonzero(unknown) > UNEXPLAINED * hand.size:
            before = self.settled.thumbnail
            fresh = now.alike(before, before.picture[place], now.picture[place]) == 0
            hand, unknown = hand & (fresh | self.is_touched), unknown & fresh
        return np.count_nonzero(hand) / hand.size, np.count_nonzero(unknown) / hand.size

    def _has_gone(self, look: Look, length: float) -> bool:
        """Whether the spot is bare. The evidence adds up for as long as it keeps coming."""
        if not self.cards:
            return not self.is_touched
        side = length * ON_THE_SPOT  # It may have been slid to the spot's middle.
        # What was never read may be no card at all, and must not hold the pile there when the cards have gone.
        showing = [track for track in self.showing if track.card.face] or self.showing
        places = [*(track.corners for track in showing), self._slant.plane.square(self.home, side)]
        bares: Sequence[Bare | None] = self.bare
        weights = (_odds_of_bareness(places, showing[-1], look, bare) for bare in bares or [None])
        if any(track.in_view for track in showing) or (weight := max(weights)) <= 0:
            self._gone = 0
        else:
            self._gone_ns, self._gone = self._gone_ns if self._gone else look.at_ns, self._gone + weight
        return self._gone > GONE

    def _take(self, look: Look) -> Sighting:
        now = look.view.thumbnail
        since_ns, gone = (self._gone_ns, float(probability(self._gone))) if self.cards else (now.at_ns, 1.0)
        sighting = Sighting(now.at_ns, self.number, Seen.TAKEN, since_ns, moved=bool(self.cards), gone=gone)
        self.had_cards, self.settled = False, look.view.shrunk
        self.bare[1:] = [Bare(look)]
        self.cards, self._gone, self.news, self.hidden_ns = [], 0, None, None
        return sighting

    def _show(self, top: Track, view: View, length: float) -> Sighting:
        at_ns, news, self._gone = view.at_ns, self.news or News(0, None), 0
        self.news, self.hidden_ns, self.settled, self._told_unread = None, None, view.shrunk, top.card.face is None
        home, centre = self._slant.plane.level(np.array([self.home, top.centre]))
        x, y = ((centre - home) / length).tolist()
        seen, moved = Seen.CARD if top.card.face else Seen.UNREADABLE, news.since_ns is not None
        since_ns = at_ns if news.since_ns is None else news.since_ns
        return Sighting(at_ns, self.number, seen, since_ns, top.card, moved, news.laid, (x, y), news.perhaps_since_ns)


def _odds_of_bareness(places: list[Quad], top: Track, look: Look, bare: Bare | None) -> float:
    card, hand, printed = max((_surface_at(quad, look, bare) for quad in places), key=lambda its: sum(its[:2]))
    weight = float(np.interp(1 - CARD_OR_PRINT * card - hand, *BY_SURFACE)) * (1 - printed)
    if bare is None:
        return weight
    then, now = bare.view.thumbnail, look.view.thumbnail
    patches = [Patch.under(quad, now) for quad in places]
    changed = 0.0
    for patch in reversed(patches):
        changed = max(changed, patch.change(then, now))
        if (at_most := weight + float(np.interp(1 - changed, *BY_LIKENESS))) <= 0:
            return at_most  # No more is asked of a place that is not bare.
    # In poor light even a card may look much like the table, and then so may a hand.
    telling = max(LEAST_TELLING, patches[-2].change(then, top.seen_in))
    return weight + float(np.interp(1 - changed / telling, *BY_LIKENESS))


def _surface_at(quad: Quad, look: Look, bare: Bare | None) -> tuple[float, float, float]:
    """The shares that are card, that are hand, and that passed for card when the spot was bare."""
    (card, hand), printed = look.shares(quad), bare.printed(quad) if bare else 0
    return max(0, card - printed), hand, printed


@lru_cache(32)
def _uncovered(*cards: Card) -> list[int]:
    """Kept, since it is asked many times in each look, and a card that moves becomes another `Card`."""
    return [
        number
        for number, card in enumerate(cards)
        if all(overlap(card.corners, later.corners) < MOSTLY_COVERED for later in cards[number + 1 :])
    ]
