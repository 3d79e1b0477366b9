"""One pile's place on the table: when it is worth reading, and what a reading means."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from models.geometry import Array, Quad, corner_gap, overlap
from vision.baseline import DISTURBED, STILL, Baseline
from vision.cards import CLEAR_EDGES, Card, on_top
from vision.following import READABLE, Dating, Follower, distance, first_readable
from vision.sightings import Seen, Sighting
from vision.thumbnails import Patch, Thumbnail
from vision.untaught import is_card_like, stands_out

MS = 1_000_000
CALM = 0.3  # With less of a spot changing than this, a card in a hand may be slow enough to read.
FINGERED = 0.04  # The share of a card that is hidden when a finger is on it.
# In card lengths.
SHIFTED = 0.012  # Two readings of a card that has not moved agree better than this.
NUDGED = 0.2  # A finger that straightens a card moves it less than this.
LONGEST_SLIDE = 0.45  # A card that goes further after it is read is being taken away.
FASTEST_SLIDE = 2.0  # A second. A quicker card is still on its way.

CREEP = 0.15  # Each card draws its spot this much of the way towards it.
PROMPT_RETRY_NS, MOVING_RETRY_NS, RETRY_NS, IDLE_RETRY_NS = 60 * MS, 130 * MS, 200 * MS, 1_000 * MS
EAGER_ATTEMPTS = 4
FOLLOW_EVERY_NS = 60 * MS
LET_GO_AFTER_NS, LONGEST_HOLD_NS = 130 * MS, 2_000 * MS
SHARED_HOLD_NS = 350 * MS  # From a card's date. The next may come soon after, and one white card passes for another.
UNREADABLE_AFTER_NS = 400 * MS
BARE_AFTER_NS = 1_500 * MS


class State(Enum):
    NEW = auto()  # Not looked at yet.
    CLEAR = auto()  # Bare, or its top card is in view.
    COVERED = auto()
    HELD = auto()  # Its top card has just been reported, and a hand may still be sliding it.


@dataclass
class Look:
    """Attempts to read a spot while nothing on it moves."""

    first: Thumbnail
    attempts: int = 0
    card: Card | None = None  # What the last one saw.

    @property
    def retry_ns(self) -> int:
        if self.attempts == 1 and self.card and (self.card.face or self.card.top >= CLEAR_EDGES):
            return PROMPT_RETRY_NS
        return RETRY_NS if self.attempts < EAGER_ATTEMPTS else IDLE_RETRY_NS


@dataclass
class Hold:
    """A card that has been reported, until the hand lets go of it."""

    first: Thumbnail
    corners: Quad  # Where it was then.
    stirred_ns: int  # When anything near it last moved.
    checked_ns: int
    follower: Follower | None = None
    slid: bool = False  # Since it was last read.


class Spot:
    def __init__(
        self, number: int, home: Array, card_length: float, first: Thumbnail, had_pile: bool, shared: bool
    ) -> None:
        """Every place here is in the table's own coordinates, which a swaying camera does not change.

        Everyone lays on a `shared` pile, so one card may follow another within half a second.
        """
        self._shared = shared
        self.number, self.home, self.centre, self.card_length = number, home, home, card_length
        self.state = State.NEW
        self.top: Card | None = None
        self._beneath: Card | None = None  # The top card before that one.
        self.baseline = Baseline(first, home, card_length, None, None)
        self.clear_ns = first.at_ns  # When it was last seen to be as the baseline has it.
        self._known, self._had_pile = False, had_pile
        self._look: Look | None = None
        self._hold: Hold | None = None
        self._tried_ns = first.at_ns
        self._glimpse: Card | None = None  # The last reading of this visit.
        self._dating = Dating(first.at_ns)
        self._lost = False  # The camera has been blind since the baseline, and may not have come back to its place.

    @property
    def attempts(self) -> int:
        """At reading it, since anything last moved."""
        return self._look.attempts if self._look else 0

    @property
    def is_clear(self) -> bool:
        return self.state in (State.CLEAR, State.HELD)

    @property
    def is_struggling(self) -> bool:
        """Whether it has kept still through several attempts, and none has made sense of it."""
        return self.attempts > 2 and (self.state is State.COVERED or bool(self.top and not self.top.face))

    def notice(self, before: Thumbnail, now: Thumbnail) -> Sighting | None:
        """Whether something has come over it."""
        if self._hold and self._shared and now.at_ns - self._dating.since_ns > SHARED_HOLD_NS:
            self.state, self._hold = State.CLEAR, None
        if self._hold and not self._follow(self._hold, before, now):
            return self.cover(now)
        if self.state is State.CLEAR:
            if now.picture is not before.picture and self.baseline.top_is_covered(now):
                return self.cover(now)
            self.clear_ns = now.at_ns
        return None

    def cover(self, now: Thumbnail) -> Sighting | None:
        if self.state is State.COVERED:
            return None
        self.state, self._look, self._hold, self._glimpse = State.COVERED, None, None, None
        self._tried_ns = now.at_ns
        return Sighting(now.at_ns, self.number, Seen.HIDDEN, now.at_ns)

    def lose_sight(self, now: Thumbnail) -> Sighting | None:
        self._lost = True
        return self.cover(now)

    def _follow(self, hold: Hold, before: Thumbnail, now: Thumbnail) -> bool:
        """False if the held card has gone out of sight."""
        if now.at_ns - hold.checked_ns < FOLLOW_EVERY_NS:
            return True
        assert self.top
        hold.checked_ns = now.at_ns
        if not self.baseline.top_is_as_it_was(now):
            hold.follower = hold.follower or Follower(hold.corners, hold.first)
            pose = hold.follower.find(now, self.top.corners)
            if pose.showing < READABLE or distance(pose.corners, hold.corners) > LONGEST_SLIDE * self.card_length:
                return False
            self._rebase(replace(self.top, corners=pose.corners), now)
            hold.stirred_ns, hold.slid = now.at_ns, True
        elif self.baseline.around.change(before, now) > STILL / 4:
            hold.stirred_ns = now.at_ns
        self.clear_ns = now.at_ns
        let_go = self.top.hidden < FINGERED and now.at_ns - hold.stirred_ns >= LET_GO_AFTER_NS
        if not hold.slid and (let_go or now.at_ns - hold.first.at_ns > LONGEST_HOLD_NS):
            self.state, self._hold = State.CLEAR, None
        return True

    def wants_reading(self, before: Thumbnail, now: Thumbnail, hurried: bool) -> bool:
        waited_ns = now.at_ns - self._tried_ns
        if self._hold:  # Once more when it stops, for its exact place, and in case it is another card by then.
            return self._hold.slid and now.at_ns - self._hold.stirred_ns >= LET_GO_AFTER_NS
        if self.state is State.CLEAR and (self.top is None or self.top.face):
            return False
        core, look = self.baseline.core, self._look
        if (motion := core.change(before, now)) > STILL:
            self._look = None
            return waited_ns >= (PROMPT_RETRY_NS if hurried or self._glimpse else MOVING_RETRY_NS) and motion < CALM
        if look is None or core.change(look.first, now) > DISTURBED:
            self._look = look = Look(now)
        if not look.attempts:
            at_rest = before.picture is now.picture
            return self.state is State.NEW or at_rest or hurried or waited_ns >= PROMPT_RETRY_NS
        return waited_ns >= (PROMPT_RETRY_NS if self._shared and look.attempts < EAGER_ATTEMPTS else look.retry_ns)

    def is_worth_a_search(self, now: Thumbnail, hurried: bool) -> bool:
        """Searching for a card by its art is slow, and most doubts are a hand that will soon be gone."""
        return self.attempts > 2 or (self.attempts > 0 and (hurried or not self.baseline.has_arm_near(now)))

    def recognise(self, recent: Sequence[Thumbnail]) -> Sighting | None:
        """What can be said with no reading, since the spot looks just as it did at a time when it was understood."""
        if self.state is State.COVERED and self._known and self._look:
            if self.baseline.all_is_as_it_was(recent[-1]):
                return self._settle(self.top, recent)
            if self.top and self.baseline.all_is_bare(recent[-1]):
                return self._settle(None, recent)
        return None

    def is_new(self, corners: Quad, now: Thumbnail) -> bool:
        """Whether a card there is neither the old top nor anything else that lay there already."""
        if self.top and corner_gap(corners, self.top.corners) < SHIFTED:
            return False
        return not self._known or Patch.under(corners, now).change(self.baseline.thumbnail, now) > STILL

    def is_plainly_new(self, card: Card, now: Thumbnail) -> bool:
        """For a card that has been only roughly placed, and might be the old top if it shows the same face."""
        old = self.top
        if old and old.agrees_with(card):
            return corner_gap(card.corners, old.corners) > 5 * SHIFTED
        return bool(old and old.face) or self.is_new(card.corners, now)

    @property
    def is_still(self) -> bool:
        return self._look is not None or self._hold is not None

    def conclude(self, cards: Sequence[Card], recent: Sequence[Thumbnail], in_hand: frozenset[str]) -> Sighting | None:
        """`in_hand` are the tops of piles just picked up, which a hand may rest on this one on its way."""
        now, look = recent[-1], self._look
        self._tried_ns, card = now.at_ns, self._choose(cards, now)
        if self._hold:
            return self._conclude_hold(self._hold, card, now)
        last, self._glimpse = self._glimpse, card if card and card.face else None
        confirmed = bool(card and card.face and (card.beyond_doubt or (last and last.agrees_with(card))))
        if look is None:
            landed = card and confirmed and card.face not in in_hand and self.is_plainly_new(card, now)
            return self._settle(card, recent) if card and landed and self._is_slow(card, recent) else None
        look.attempts, look.card, waited_ns = look.attempts + 1, card, now.at_ns - look.first.at_ns
        if not (card and card.face) and self.top and not self.baseline.top_is_covered(now):
            as_it_was = self.state is State.COVERED and (self.baseline.top_is_as_it_was(now) or look.attempts > 2)
            return self._settle(self.top, recent) if as_it_was else None
        if card is None or (card.face is None and self._is_only_table(card, now)):
            bare = self.baseline.is_bare(now) or (waited_ns >= BARE_AFTER_NS and self.baseline.blends_in(now))
            if bare or not (self._known or self._had_pile):
                return self._settle(None, recent)
            return self.cover(now) if self.state is State.NEW else None  # An arm may be lying over the pile.
        if card.face is None:
            # The back of a resting hand can pass for a card, but seldom with such edges.
            plain = card.in_plain_view and card.top >= CLEAR_EDGES and self.state is not State.CLEAR
            return self._settle(card, recent) if plain and waited_ns >= UNREADABLE_AFTER_NS else None
        # Taking whichever attempt happens to pass would give noise many chances to misname a card.
        if not (confirmed or (look.attempts == 1 and card.well_placed)):
            return None
        if card.face in in_hand and waited_ns < UNREADABLE_AFTER_NS:
            return None
        if look.attempts == 1 and not self.is_new(card.corners, now) and not self.baseline.top_is_as_it_was(now):
            return None  # Something is over the old top: a finger, or the edge of a card that has not been found yet.
        return self._settle(card, recent) if self._is_slow(card, recent) else None

    def _conclude_hold(self, hold: Hold, card: Card | None, now: Thumbnail) -> Sighting | None:
        assert self.top
        if card and card.face and not card.agrees_with(self.top):
            # It has been following another card, which must not be taken for the pile as it was.
            self._rebase(replace(self.top, corners=hold.corners), hold.first)
            self.clear_ns = hold.first.at_ns
            return self.cover(now)
        hold.slid = False
        if card and card.face:
            self._rebase(card, now)
        return None

    def _is_slow(self, card: Card, recent: Sequence[Thumbnail]) -> bool:
        """Whether it has come to its pile, and is not in the air or being dragged past."""
        now, before = recent[-1], recent[-2 if len(recent) > 1 else -1]
        if before.picture is now.picture or Patch.under(card.corners, now).change(before, now) <= STILL:
            return True
        pose = Follower(card.corners, now).find(before, card.corners)
        furthest = FASTEST_SLIDE * self.card_length * (now.at_ns - before.at_ns) / (1_000 * MS)
        return pose.showing >= READABLE and distance(pose.corners, card.corners) <= furthest

    def _choose(self, cards: Sequence[Card], now: Thumbnail) -> Card | None:
        """A card that has just come lies over whatever was there, however much of the old top still shows."""
        if len(cards) == 1 and cards[0].face:
            return cards[0]
        new = on_top(card for card in cards if self.is_new(card.corners, now))
        old = [card for card in on_top(cards) if self.top and overlap(card.corners, self.top.corners) > 0.5]
        named = [card for card in (*new, *old) if card.face]
        return next(iter(named or new or old or on_top(cards)), None)

    def _is_only_table(self, card: Card, now: Thumbnail) -> bool:
        if self.top is None:  # A false card here would begin a round.
            return self.baseline.is_bare(now) or not stands_out(now.picture, card.corners * now.scale)
        return self.baseline.is_bare(now) or not is_card_like(now.picture, card, now.scale)

    def _settle(self, card: Card | None, recent: Sequence[Thumbnail]) -> Sighting:
        now, before, covered = recent[-1], self.baseline.thumbnail, self.state is State.COVERED
        visit = [thumbnail for thumbnail in recent if thumbnail.at_ns > self.clear_ns] or [now]
        card = card and self._keep_face(card)
        moved = self._known and card is not None and self._has_moved(card, now)
        elsewhere = moved and self._shared and card is not None and self._is_elsewhere(card)
        if card is None or (moved and self.top and (elsewhere or not card.agrees_with(self.top))):
            self._beneath = card and self.top
        if card and card.face and moved:
            self.home = self.home + CREEP * (card.corners.mean(0) - self.home)
        self._rebase(card, now)
        if card and moved and covered:
            self._dating = first_readable(card.corners, self.baseline.face, visit, before, self.clear_ns)
        elif self.state is not State.CLEAR:  # Otherwise an unread card has been read at last, and keeps its date.
            self._dating = Dating(self.baseline.showing_since(visit))
        laid = elsewhere if self._shared else moved
        self._hold = Hold(now, card.corners, now.at_ns, now.at_ns) if card and card.face and laid else None
        self.state, self._known, self.clear_ns = State.HELD if self._hold else State.CLEAR, True, now.at_ns
        seen = Seen.TAKEN if card is None else Seen.CARD if card.face else Seen.UNREADABLE
        since_ns, perhaps_ns = self._dating.since_ns, self._dating.perhaps_since_ns
        return Sighting(now.at_ns, self.number, seen, since_ns, card, moved, perhaps_ns, elsewhere=elsewhere)

    def _is_elsewhere(self, card: Card) -> bool:
        """Whether it lies too far from them to be the old top card, or the one beneath uncovered again."""
        alike = (old for old in (self.top, self._beneath) if old and old.agrees_with(card))
        return all(corner_gap(card.corners, old.corners) >= NUDGED for old in alike)

    def _keep_face(self, card: Card) -> Card:
        """A top card that has only been nudged keeps its face, although a lookalike may now seem likelier."""
        old = self.top
        if old and old.face and old.agrees_with(card) and old.likeliest in card.might_be:
            return replace(card, likeliest=old.likeliest) if corner_gap(card.corners, old.corners) < NUDGED else card
        return card

    def _rebase(self, card: Card | None, now: Thumbnail) -> None:
        self.top, self._lost = card, False
        if card:
            self.centre = (self.home + card.corners.mean(0)) / 2  # The next card usually lands between the two.
            self.baseline = Baseline(now, self.centre, self.card_length, card.corners, self.baseline.bare)
        else:
            self.centre, self.baseline = self.home, Baseline(now, self.home, self.card_length, None, now)

    def _has_moved(self, card: Card, now: Thumbnail) -> bool:
        old = self.top
        if old is None or (old.face and card.face and not old.agrees_with(card)):
            return True
        if self._lost:
            return False
        # A corner under a finger or in deep shadow is only guessed at.
        guessed = max(card.hidden, old.hidden) >= FINGERED or self.baseline.is_shaded(now)
        shifted = corner_gap(card.corners, old.corners) > SHIFTED * (4 if guessed else 1)
        return self.state is State.COVERED and shifted and self.baseline.pile_has_changed(card.corners, now)
