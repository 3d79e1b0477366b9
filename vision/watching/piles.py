"""Every card that is known to be on the table, and the pile that each belongs to."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from models.geometry import Array, overlap
from vision.watching.pile import MOSTLY_COVERED, News, Pile
from vision.watching.scout import Look
from vision.watching.tracks import PARTLY, Track

REACH, CLEARLY_NEARER = 1.3, 0.35  # Card lengths: from a pile, and than any other pile.
CARRIED_NS = 1_500_000_000  # A pile that was picked up may still be in view for this long.


class Piles:
    def __init__(self, piles: Sequence[Pile]) -> None:
        self._piles = piles
        self.loose: list[Track] = []  # On no pile.
        self._left_ns: dict[str, int] = {}  # By face: when such a card was last missed from its place.

    def __iter__(self) -> Iterator[Pile]:
        return iter(self._piles)

    @property
    def showing(self) -> list[Track]:
        """The cards that could be read, each pile's from the top."""
        return [track for pile in self for track in reversed(pile.showing)] + self.loose

    def nearest(self, place: Array) -> Pile:
        return min(self, key=lambda pile: math.dist(pile.home, place))

    def nearest_in_reach(self, track: Track) -> Pile | None:
        """None if it is out of every pile's reach, or between two."""
        nearest, *others = sorted(self, key=lambda pile: pile.lengths_to(track))
        rival = min((pile.lengths_to(track) for pile in others), default=math.inf)
        return nearest if nearest.lengths_to(track) < min(REACH, rival - CLEARLY_NEARER) else None

    def is_covered(self, track: Track) -> bool:
        return any(pile.is_covered(track) for pile in self)

    def may_be_carried(self, track: Track, at_ns: int) -> bool:
        return at_ns - self._left_ns.get(track.card.likeliest, -CARRIED_NS) < CARRIED_NS

    def adopt(self, track: Track) -> None:
        """It was there before anything happened. If it is no taught card, it is part of the table."""
        pile = self.nearest(track.centre)
        if not pile.cards and pile.is_on_the_spot(track) and (track.card.face or pile.had_cards):
            pile.lay(track, News(1, None))
        elif track.card.face:
            self.loose.append(track)

    def lay(self, track: Track, news: News) -> bool:
        """False if it lies on no pile."""
        for old in (old for old in self.showing if old.touches([track.card])):
            old.in_view, old.held_until_ns = False, 0
        self.loose = [old for old in self.loose if overlap(old.corners, track.corners) < MOSTLY_COVERED]
        if pile := self.nearest_in_reach(track):
            pile.lay(track, news)
        else:
            self.loose.append(track)
        return pile is not None

    def move(self, known: Track, to: Track, news: News, look: Look) -> None:
        pile = self.nearest(to.centre)
        if known in self.loose and pile.is_on_the_spot(to) and not pile.is_on_the_spot(known):
            self.loose.remove(known)  # A card that had missed its pile has been pushed on to it.
            self.lay(to, replace(news, laid=1))
            return
        for pile in (pile for pile in self if known in pile.under_the_unread):
            del pile.cards[pile.cards.index(known) + 1 :]
        known.add(to.card, look)
        known.held_until_ns, known.squared = to.held_until_ns, any(known in pile.cards[1:] for pile in self)
        for pile in (pile for pile in self if pile.top is known):
            pile.news = max(news, pile.news or news, key=lambda news: news.laid)

    def note_departures(self, look: Look) -> None:
        missed = [track for track in self.showing if not track.in_view and sum(look.shares(track.corners)) < 0.5]
        gone = [track for track in missed if not track.is_intact(look, PARTLY)]  # The finder misses some dark cards.
        self.loose = [track for track in self.loose if track not in gone]
        for pile in (pile for pile in self if pile.top in gone):
            self._left_ns |= {track.card.likeliest: look.at_ns for track in pile.cards if track in gone}
