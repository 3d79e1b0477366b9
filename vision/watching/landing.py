"""When an arriving card has come to rest, and whether it was laid or only moved."""

import math
from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np

from models.geometry import corner_gap
from vision.reading.networks import probability
from vision.time import MS
from vision.watching.examiner import Examiner
from vision.watching.looking_back import Trail, look_back
from vision.watching.newness import odds_of_laying
from vision.watching.pile import UNREADABLE_AFTER_NS, News, Pile
from vision.watching.piles import REACH, Piles
from vision.watching.scout import Look
from vision.watching.sightings import Seen, Sighting
from vision.watching.thumbnails import Patch
from vision.watching.tracks import LET_GO_NS, LONGEST_STEP, Arrival, Track
from vision.watching.views import Views

SLIDE, DRIFT = 2.0, 0.7  # Card lengths a second, on a spot and off it. A quicker card is still on its way.
AT_REST_NS = 400 * MS  # What is asked of a card that may be on its way somewhere else.
LONGEST_WEIGHING_NS = 900 * MS  # For a hand to uncover what settles whether a card is new.
DECISIVE = (0.15, 0.4), (2.5, 6.0)  # By the share of the card under a hand: the log-odds that need no such wait.
JUST_COVERED_NS = 140 * MS  # Since a glimpse. The frames after it are still kept whole.
NUDGED = 0.2  # Card lengths. A card with another on it is pushed no further.
STILL, FINGERED = 0.04, 0.08  # Shares of a card: that differs from the frame before, and that a hand hides.


class Landing:
    def __init__(self, piles: Piles, examiner: Examiner, views: Views) -> None:
        self._piles, self._examiner, self._views = piles, examiner, views
        self.strays: list[Sighting] = []  # Cards that have come down on no pile.
        self._trails = WeakKeyDictionary[Track, Trail]()  # Of cards that are being weighed, over several looks.

    def settle(self, arrival: Arrival, look: Look) -> bool:
        """False if it cannot be told yet."""
        track, pile = arrival.track, self._piles.nearest_in_reach(arrival.track)
        if arrival.was_there:
            self._piles.adopt(track)
            return True
        hand = look.shares(track.corners)[1]
        if not track.in_view and track.card.match > 0 and hand > FINGERED:
            self._read_what_was_covered(track, look)
        if not self._has_landed(track, pile, look):
            return False
        older = (pile.under_the_unread + pile.showing if pile else []) + self._piles.loose
        settled = (pile or self._piles.nearest(track.centre)).settled
        alike = [old for old in older if _may_be(old, track, look, pile is not None and pile.is_covered(old))]
        if (trail := self._trails.get(track)) is None:
            places, twins = [old.corners for old in older], [old.corners for old in alike]
            trail = look_back(track, self._views.recent, places, twins, settled)
        if pile and pile.top and pile.top.in_view and trail.since_ns < pile.top.first_ns - AT_REST_NS / 2:
            self._piles.adopt(track)  # It showed before the top card came, so it is one of those beneath.
            return True
        self._trails[track] = trail
        trail = trail.after(max((old.still_ns for old in alike), default=0))  # Until they came to rest, it is theirs.
        odds = {old: odds_of_laying(old, track.corners, trail, look) for old in alike}
        log_odds = min(odds.values(), default=math.inf)
        hand = max([hand, *(look.shares(old.corners)[1] for old in odds)])  # Their places tell as much as its own.
        in_doubt = hand > FINGERED / 2 and abs(log_odds) < np.interp(hand, *DECISIVE)
        if in_doubt and look.at_ns - trail.since_ns < LONGEST_WEIGHING_NS:
            return False
        news = News(float(probability(log_odds)), trail.since_ns, trail.perhaps_since_ns)
        # An old card that no hand is on must not be free to follow a twin that lands next.
        track.held_until_ns = look.at_ns + LET_GO_NS if log_odds >= 0 or hand > FINGERED / 4 else 0
        if log_odds < 0:
            self._piles.move(min(odds, key=odds.__getitem__), track, news, look)
        elif not self._piles.lay(track, news):
            spot = self._piles.nearest(track.centre).number
            self.strays.append(Sighting(look.at_ns, spot, Seen.STRAY, trail.since_ns, track.card, laid=news.laid))
        return True

    def _has_landed(self, track: Track, pile: Pile | None, look: Look) -> bool:
        views, (card, hand) = self._views.recent, look.shares(track.corners)
        rested_ns = (look.at_ns - track.still_ns) * track.in_view
        if track.card.face is None:
            return rested_ns >= UNREADABLE_AFTER_NS and pile is not None and hand < FINGERED and card > 0.5
        if pile is None or self._piles.may_be_carried(track, look.at_ns):
            return rested_ns >= (AT_REST_NS if pile is None or pile.is_touched else AT_REST_NS // 2)
        before, now = views[max(-2, -len(views))].thumbnail, look.view.thumbnail
        still = track.in_view and Patch.under(track.corners, now).change(before, now) < STILL
        return still or track.speed <= (SLIDE if pile.is_on_the_spot(track) else DRIFT)

    def _read_what_was_covered(self, track: Track, look: Look) -> None:
        """A hand has come down on it, so the frames that were passed over are the last that show it."""
        since_ns = track.glimpses[-1].at_ns
        passed_over = {view.scene: view for view in self._views.recent if since_ns < view.at_ns < look.at_ns}
        for view in passed_over.values() if look.at_ns - since_ns <= JUST_COVERED_NS else ():
            for card in self._examiner.read_at(view, track.centre, LONGEST_STEP * track.length):
                if card.face and track.could_be(card) and track.lengths_to(card.centre) < LONGEST_STEP:
                    track.add(card, replace(look, view=view))
        track.in_view = False


def _may_be(old: Track, new: Track, look: Look, covered: bool) -> bool:
    both_show = old.in_view and not old.touches([new.card])
    near = corner_gap(new.corners, old.corners) < NUDGED if covered else old.lengths_to(new.centre) < REACH
    return not both_show and near and old.looks_like(new.card, look)
