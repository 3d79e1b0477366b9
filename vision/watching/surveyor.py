"""Finds cards that lie flat, to work out the slant from. Until that is known, the others may read none."""

import math
from collections import deque
from collections.abc import Sequence
from itertools import islice
from weakref import WeakSet

from models.geometry import Array, Quad, box, cut_out, mapping, moved
from vision.levelling.plane import Plane
from vision.reading import finder
from vision.reading.naming import GOOD_MATCH
from vision.time import MS
from vision.watching.examiner import Examiner
from vision.watching.pile import Pile
from vision.watching.ration import Ration
from vision.watching.scout import Look, Scout
from vision.watching.thumbnails import Patch, Thumbnail
from vision.watching.tracks import Track
from vision.watching.views import Views

STILL_NS = 90 * MS
STILL, CHANGED, SOME_CARD, NO_HAND, MOSTLY_HAND = 0.02, 0.05, 0.05, 0.03, 0.3  # Shares of a place.
FOR_WHAT_WAS_THERE = 3  # Trials. It is more often a box printed on the cloth than a card.
REACH, SIZES = 1.5, (0.65, 1.2)  # Card lengths, as far as those are known.


class Surveyor:
    def __init__(self, piles: Sequence[Pile], scout: Scout, examiner: Examiner, views: Views, ration: Ration) -> None:
        self._examiner = examiner
        self._piles, self._scout, self._views, self._ration = piles, scout, views, ration
        self._measured = WeakSet[Track]()
        self._trials: dict[Pile, tuple[Thumbnail, deque[Plane]]] = {}  # What is left to try on what lay there then.
        self.awaited: list[Pile] = []  # Something has come there that may yet be read, so the spot is not bare.

    @property
    def is_busy(self) -> bool:
        return not self._views.slant.is_sure and any(planes for _, planes in self._trials.values())

    def survey(self, look: Look) -> bool:
        """True if the table's plane has changed."""
        slant, homes, self.awaited = look.view.slant, [pile.home for pile in self._piles], []
        can_wait = slant.cards and not self._ration.has_room_in_the_second  # Each new card may take a new fit.
        cards = ([] if can_wait else self._known_cards(look)) + ([] if slant.is_sure else self._unread_cards(look))
        return slant.add(cards, homes)

    def _known_cards(self, look: Look) -> list[Quad]:
        """The first may still be held, if there are several: hands do not tilt them all alike."""
        tops = [top for pile in self._piles if (top := pile.top) and top.in_view and top.card.face]
        resting = [top for top in tops if top not in self._measured and look.at_ns - top.still_ns >= STILL_NS]
        flat = [top for top in resting if _is_let_go(top.corners, look)]
        self._measured.update(flat)
        return [top.corners for top in (tops if len(tops) > 1 and not look.view.slant.cards else flat)]

    def _unread_cards(self, look: Look) -> list[Quad]:
        now, cards, ration = look.view.thumbnail, list[Quad](), self._ration
        for pile in (pile for pile in self._piles if not (pile.top and pile.top.in_view and pile.top.card.face)):
            place = look.view.slant.plane.square(pile.home, self._scout.card_length)
            patch, (card, hand) = Patch.under(place, now), look.shares(place)
            is_new = patch.change(pile.settled.thumbnail, now) > CHANGED
            if hand > MOSTLY_HAND or not (is_new or card > SOME_CARD):
                continue
            if pile not in self._trials or patch.change(self._trials[pile][0], now) > CHANGED:
                most = None if is_new or pile.had_cards else FOR_WHAT_WAS_THERE
                self._trials[pile] = now, deque(islice(look.view.slant.trials(pile.home), most))
            planes = self._trials[pile][1]
            urgent = (is_new or pile.had_cards) and not look.view.slant.cards  # Nothing may be read without it.
            relied_on = pile.settled.at_ns == look.at_ns and (pile.had_cards or look.is_for_a_slap)  # A first look.
            while planes and not cards and self._is_still(patch, now):
                if not (relied_on or (ration.has_room_in_the_frame if urgent else ration.has_time_to_spare)):
                    break
                if cards := self._read(look, pile.home, planes.popleft()):
                    planes.clear()
            if planes and is_new and not (pile.cards or pile.is_baffling(look.at_ns)):
                self.awaited.append(pile)
        return cards

    def _is_still(self, place: Patch, now: Thumbnail) -> bool:
        return place.change(self._views.before(now.at_ns - STILL_NS).thumbnail, now) < STILL

    def _read(self, look: Look, home: Array, plane: Plane) -> list[Quad]:
        view, length = look.view, self._scout.card_length
        side = round(2 * REACH * length)
        place, edges = plane.square(home, side), box(side / 2, side / 2, side, side)
        part = cut_out(view.frame, view.in_frame(place), edges, (side, side), sharp_to=math.inf)
        guesses = [guess for times in SIZES for guess in finder.scan(part, times * length)[0]]
        cards = self._examiner.reader.read(part, sorted(guesses, key=lambda guess: -guess.score), glance=True)
        to_table = mapping(edges, place)
        found = [moved(card.corners, to_table) for card in cards if card.well_placed and card.match > GOOD_MATCH]
        return [card for card in found if _is_let_go(card, look)]


def _is_let_go(card: Quad, look: Look) -> bool:
    """One that is held may be tilted."""
    return look.shares(card)[1] < NO_HAND
