"""One card, as it is followed from look to look."""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace

from models.geometry import Array, Quad, corner_gap, overlap, turned_like
from vision.reading.cards import MOST_HIDDEN, MOST_OVERLAP, Card, added_up
from vision.time import SECOND
from vision.watching.scout import Look

# In card lengths.
UNMOVED = 0.02  # Two readings of one place agree within this,
UNDER_FINGERS = 0.12  # and this much more for each share of the card that is hidden.
ONE_PLACE = 0.08
LONGEST_STEP = 0.5  # From one look to the next.
LET_GO_NS = SECOND // 4  # A card that has kept still for this long is no longer being laid.
STILL_HELD_NS = SECOND  # The fingers that laid it may nudge it for this long. Its twin would hardly come so soon.
PLAINLY_SHOWING = 0.75  # Of a card's art.
HANDLED = 0.15  # The share under a hand from which a card reads badly.
UNCOVERED = 0.1  # The share of a card that a hand must give up for it to be checked again.
INTACT, IN_POOR_LIGHT, AS_IT_WAS, PARTLY = 0.9, 0.8, 0.7, 0.5  # Correlations with how a place looked before.
SLID = 0.8  # The same, for a card that is being laid. It would be less after a turn of a few degrees.
LIKE_ANOTHER = -4.0  # The log-odds from which a reading that names no face still points to one.
GLIMPSES_KEPT, ADDED_UP, FIRST_GLANCES = 24, 4, 4


@dataclass(frozen=True)
class Glimpse:
    at_ns: int
    card: Card


class Track:
    def __init__(self, card: Card, look: Look) -> None:
        self.card = card  # All that is known of it, and where it lay last.
        self.glimpses = deque([Glimpse(look.at_ns, card)], GLIMPSES_KEPT)
        self.in_view = True  # It was found when its place was last read.
        self.seen_in, self._slant = look.view.thumbnail, look.view.slant
        self.portrait = look.portrait(card.corners)
        self.first_ns = self.seen_ns = look.at_ns  # When it was first in view, and last.
        self.sought_ns = look.at_ns  # When it was last looked for by its pixels.
        self.still_ns = look.at_ns  # Since when it has lain where it does.
        self.squared = False  # It has been pushed, and so may lie exactly on the card beneath it.
        self.held_until_ns = 0  # Until then it is taken to be in the hand that laid it.

    @property
    def corners(self) -> Quad:
        return self.card.corners

    @property
    def centre(self) -> Array:
        return self.card.centre

    @property
    def length(self) -> float:
        return self._slant.plane.length_of(self.corners)

    @property
    def speed(self) -> float:
        """In card lengths a second, between its last two glimpses."""
        if len(self.glimpses) < 2:
            return math.inf
        before, now = self.glimpses[-2], self.glimpses[-1]
        gone = self._slant.plane.distance(before.card.centre, now.card.centre) / self.length
        return max(0, gone - self._slack(now.card)) * SECOND / max(1, now.at_ns - before.at_ns)

    def lengths_to(self, place: Array) -> float:
        return self._slant.plane.distance(self.centre, place) / self.length

    def touches(self, cards: Sequence[Card]) -> bool:
        return any(overlap(self.corners, card.corners) > MOST_OVERLAP for card in cards)

    def lies_as(self, card: Card) -> bool:
        return corner_gap(card.corners, self.corners) < self._slack(card)

    def could_be(self, card: Card) -> bool:
        return self.card.agrees_with(card) or self.card.face is None or card.match < LIKE_ANOTHER

    def looks_like(self, card: Card, look: Look) -> bool:
        """By their faces if both match one, and otherwise by their pixels."""
        if self.card.face and card.match > 0:
            return self.card.agrees_with(card)
        showing = self.portrait.showing_in(look.portrait(turned_like(card.corners, self.corners)))
        return showing > (PLAINLY_SHOWING if self.card.face else PLAINLY_SHOWING / 2)

    def is_intact(self, look: Look, least_likeness: float) -> bool:
        """Whether it lies as it did, going by the pixels alone."""
        if look.shares(self.corners)[1] > MOST_HIDDEN:  # The portrait would say so too, but is dearer.
            return False
        now = look.portrait(self.portrait.corners)
        # Most cards have not moved at all, which is quicker to tell.
        likenesses = (self.portrait.likeness(now, slack)[0] for slack in (0, 2))
        return now.hidden < MOST_HIDDEN and any(likeness > least_likeness for likeness in likenesses)

    def lies_under_a_hand(self, look: Look) -> bool:
        """Whether a hand is all that keeps it from being seen: what is not hidden shows its art."""
        if self.card.face is None or (hand := look.shares(self.corners)[1]) < HANDLED:
            return False
        return self.portrait.showing_in(look.portrait(self.portrait.corners)) > (1 - hand) / 2

    def follow_slide(self, look: Look) -> bool:
        """False unless its pixels show that it has slid only a little, if at all, and has not turned."""
        now = look.portrait(self.portrait.corners)
        place, likeness = self.portrait.slid_to(now)
        if now.hidden >= MOST_HIDDEN or likeness < SLID:
            return False
        # Its portrait is kept, so that small turns cannot add up unnoticed.
        self.portrait = self.portrait.at(place)
        card = replace(self.card, corners=place, hidden=min(self.card.hidden, look.shares(place)[1]))
        self._glimpse(card, look)
        self.card = card
        return True

    def may_be_nudged(self, look: Look) -> bool:
        return self.portrait.hidden > 0 and look.at_ns - self.first_ns < STILL_HELD_NS

    def has_been_uncovered(self, look: Look) -> bool:
        """It is then checked again: another card could have landed unseen on the part that the hand hid."""
        hidden = look.portrait(self.portrait.corners).hidden
        return self.portrait.hidden - hidden >= max(UNCOVERED, 2 * hidden)  # A hand that is leaving is waited for.

    def add(self, card: Card, look: Look) -> None:
        """A card that has been named keeps its name, however badly it reads later."""
        self._glimpse(card := replace(card, corners=turned_like(card.corners, self.corners)), look)
        if renewed := self.still_ns == look.at_ns or card.hidden < self.portrait.hidden + 0.02:
            self.portrait = look.portrait(card.corners)
        if self.card.face is None:
            here = [old.card for old in self.glimpses if corner_gap(old.card.corners, card.corners) < ONE_PLACE]
            self.card = added_up(here[-ADDED_UP:])
        elif renewed:
            self.card = self.card.placed_as(card)

    def _glimpse(self, card: Card, look: Look) -> None:
        if not self.lies_as(card):
            self.still_ns = look.at_ns
            self.held_until_ns = look.at_ns + LET_GO_NS if look.at_ns <= self.held_until_ns else 0
        self.glimpses.append(Glimpse(look.at_ns, card))
        self.in_view, self.seen_in = True, look.view.thumbnail

    def _slack(self, card: Card) -> float:
        """A corner under a finger is only guessed at, and so is any corner of a card whose art was not matched."""
        return UNMOVED * (1 if card.face and self.card.face else 3) + UNDER_FINGERS * max(card.hidden, self.card.hidden)


@dataclass(frozen=True, eq=False)
class Arrival:
    """A card that has been glimpsed, and is not yet known to have been laid or moved."""

    track: Track
    was_there: bool  # Its place has not changed, so it is only the reading that is new.

    @property
    def is_newly_unread(self) -> bool:
        """It is in view with little of it hidden, and the first glances have not named it."""
        track = self.track
        is_new = 1 < len(track.glimpses) <= FIRST_GLANCES
        return is_new and track.card.face is None and track.in_view and track.portrait.hidden < MOST_HIDDEN

    @property
    def is_just_read(self) -> bool:
        """The very next frame will tell whether it has landed."""
        return len(self.track.glimpses) == 1 and self.track.in_view and self.track.card.face is not None
