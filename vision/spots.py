"""One pile's place on the table: when it is worth reading, and what a reading means."""

from collections.abc import Sequence
from dataclasses import dataclass

from models.geometry import Array, Quad, corner_gap, overlap
from vision.baseline import DISTURBED, STILL, Baseline
from vision.cards import CLEAR_EDGES, Card, on_top
from vision.finder import Found
from vision.glances import Glance, Patch
from vision.sightings import Seen, Sighting
from vision.untaught import is_card_like, stands_out

MS = 1_000_000
CALM = 0.35  # With less of it changing than this, a spot that will not keep still is tried anyway.
SHIFTED = 0.012  # Of a card's length. Two readings of a card that has not moved agree better than this.
CREEP = 0.15  # Each card draws its spot this much of the way towards it.
PROMPT_RETRY_NS, RETRY_NS, IDLE_RETRY_NS = 60 * MS, 200 * MS, 1_000 * MS
EAGER_ATTEMPTS = 4
UNREADABLE_AFTER_NS = 250 * MS  # Longer than a flipping hand rests on its card.
BARE_AFTER_NS = 1_500 * MS


@dataclass
class Look:
    """Attempts to read a spot while nothing on it moves."""

    first: Glance
    last_ns: int
    attempts: int = 0
    card: Card | None = None  # What the last one saw.

    @property
    def retry_ns(self) -> int:
        if self.attempts == 1 and self.card and (self.card.face or self.card.top >= CLEAR_EDGES):
            return PROMPT_RETRY_NS
        return RETRY_NS if self.attempts < EAGER_ATTEMPTS else IDLE_RETRY_NS


class Spot:
    def __init__(self, number: int, home: Array, card_length: float, first: Glance, had_pile: bool) -> None:
        self.number, self.home, self.centre, self.card_length = number, home, home, card_length
        self.top: Card | None = None
        self.baseline = Baseline(first, home, card_length, None, None)
        self._hidden_ns: int | None = None
        self._look: Look | None = None
        self._glimpse: tuple[Card, Glance] | None = None  # Named, but while something still moved over it.
        self._last_patch: tuple[Quad, Patch] | None = None
        self._started, self._had_pile = False, had_pile

    @property
    def attempts(self) -> int:
        """At reading it, since anything last moved."""
        return self._look.attempts if self._look else 0

    def notice(self, now: Glance) -> Sighting | None:
        if not self._started or self._hidden_ns is not None or self.baseline.top_is_as_it_was(now):
            return None
        return self.hide(now)

    def hide(self, now: Glance) -> Sighting | None:
        if self._hidden_ns is not None:
            return None
        self._hidden_ns, self._look = now.at_ns, None
        return Sighting(now.at_ns, self.number, Seen.HIDDEN, now.at_ns)

    def wants_reading(self, before: Glance, now: Glance) -> bool:
        unread = self.top is not None and self.top.face is None
        if self._started and self._hidden_ns is None and not unread:
            return False
        core, look = self.baseline.core, self._look
        waited_ns = now.at_ns - (look.last_ns if look else self._hidden_ns or 0)
        if core.change(before, now) > (CALM if waited_ns >= RETRY_NS else STILL):
            return False
        if look is None or core.change(look.first, now) > DISTURBED:
            self._look = Look(now, now.at_ns)
            return True
        return waited_ns >= look.retry_ns

    def recognise(self, recent: Sequence[Glance]) -> Sighting | None:
        """What can be said with no reading, since the spot looks just as it did at a time when it was understood."""
        now, glimpse, self._glimpse = recent[-1], self._glimpse, None
        if glimpse and self._patch(glimpse[0].corners).change(glimpse[1], now) < STILL / 2:
            return self._settle(glimpse[0], recent)
        if self._started and self._hidden_ns is not None and self.baseline.all_is_as_it_was(now):
            return self._settle(self.top, recent)
        if self._hidden_ns is not None and self.baseline.all_is_bare(now):
            return self._settle(None, recent)
        return None

    def shortlist(self, guesses: list[Found], now: Glance) -> list[Found]:
        if len(guesses) < 2:
            return guesses
        return sorted(guesses, key=lambda guess: (not self.is_new(guess.quad, now), -guess.score))[:2]

    def is_new(self, corners: Quad, now: Glance) -> bool:
        """Whether a card there is neither the old top nor anything else that lay there already."""
        if self.top and corner_gap(corners, self.top.corners) < SHIFTED:
            return False
        return not self._started or self._patch(corners).change(self.baseline.glance, now) > STILL

    def is_plainly_new(self, card: Card, now: Glance) -> bool:
        """For a card that has been only roughly placed, and might be the old top if it shows the same face."""
        old = self.top
        like_the_old = old and old.likeliest == card.likeliest and corner_gap(card.corners, old.corners) < 5 * SHIFTED
        return not like_the_old and self.is_new(card.corners, now)

    def is_moving(self, card: Card, recent: Sequence[Glance]) -> bool:
        return len(recent) > 1 and self._patch(card.corners).change(recent[-2], recent[-1]) > STILL

    def conclude(self, cards: Sequence[Card], recent: Sequence[Glance]) -> Sighting | None:
        now, look = recent[-1], self._look
        assert look
        look.attempts, look.last_ns = look.attempts + 1, now.at_ns
        card, waited_ns = self._choose(cards, now), now.at_ns - look.first.at_ns
        if not (card and card.face) and self.top and self.baseline.top_is_as_it_was(now):
            return self._settle(self.top, recent) if self._hidden_ns is not None else None
        if card is None or (card.face is None and self._is_only_table(card, now)):
            bare = self.baseline.is_bare(now) or (waited_ns >= BARE_AFTER_NS and self.baseline.blends_in(now))
            if bare or not (self._started or self._had_pile):
                return self._settle(None, recent)
            return None if self._started else self.hide(now)  # An arm may be lying over the pile.
        if self.is_moving(card, recent):
            # A card in the air, a pile being dragged past, or just the last finger leaving: the next frame will tell.
            self._look, self._glimpse = (
                None,
                (card, now) if card.beyond_doubt and self.is_plainly_new(card, now) else None,
            )
            return None
        last, look.card = look.card, card
        if card.face is None:
            # The back of a resting hand can pass for a card, but seldom with such edges.
            plain = card.in_plain_view and card.top >= CLEAR_EDGES
            return self._settle(card, recent) if plain and waited_ns >= UNREADABLE_AFTER_NS else None
        if not card.beyond_doubt and (last.face != card.face if last else not card.well_placed):
            # Unclear edges earn a look at the art. And taking whichever attempt happens to pass would give noise
            # many chances to misname a card.
            return None
        if look.attempts == 1 and not self.is_new(card.corners, now) and not self.baseline.top_is_as_it_was(now):
            return None  # Something is over the old top: a finger, or the edge of a card that has not been found yet.
        return self._settle(card, recent)

    def _choose(self, cards: Sequence[Card], now: Glance) -> Card | None:
        """A card that has just come lies over whatever was there, however much of the old top still shows."""
        if len(cards) == 1 and cards[0].face:
            return cards[0]
        new = on_top(card for card in cards if self.is_new(card.corners, now))
        old = [card for card in on_top(cards) if self.top and overlap(card.corners, self.top.corners) > 0.5]
        named = [card for card in (*new, *old) if card.face]
        return next(iter(named or new or old or on_top(cards)), None)

    def _patch(self, corners: Quad) -> Patch:
        """One card's is asked for several times running."""
        if self._last_patch is None or self._last_patch[0] is not corners:
            self._last_patch = corners, Patch.under(corners, self.baseline.glance)
        return self._last_patch[1]

    def _is_only_table(self, card: Card, now: Glance) -> bool:
        if self.top is None:  # A false card here would begin a round.
            return self.baseline.is_bare(now) or not stands_out(now.picture, card.corners * now.scale)
        return self.baseline.is_bare(now) or not is_card_like(now.picture, card, now.scale)

    def _settle(self, card: Card | None, recent: Sequence[Glance]) -> Sighting:
        now, hidden_ns = recent[-1], self._hidden_ns
        moved = self._started and card is not None and self._has_moved(card, now)
        self.top, self._hidden_ns, self._started = card, None, True
        if card:
            middle = card.corners.mean(0)
            self.home = self.home + CREEP * (middle - self.home) * bool(moved and card.face)
            self.centre = (self.home + middle) / 2  # The next card usually lands between the two.
            self.baseline = Baseline(now, self.centre, self.card_length, self._patch(card.corners), self.baseline.bare)
        else:
            self.centre, self.baseline = self.home, Baseline(now, self.home, self.card_length, None, now)
        seen = Seen.TAKEN if card is None else Seen.CARD if card.face else Seen.UNREADABLE
        return Sighting(now.at_ns, self.number, seen, self.baseline.showing_since(recent, hidden_ns or 0), card, moved)

    def _has_moved(self, card: Card, now: Glance) -> bool:
        old = self.top
        if old is None or (old.face and card.face and old.face != card.face):
            return True
        shifted = corner_gap(card.corners, old.corners) > SHIFTED
        return self._hidden_ns is not None and shifted and self.baseline.pile_has_changed(card.corners, now)
