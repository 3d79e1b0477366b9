"""One pile's place on the table: when it is worth reading, and what a reading means."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import islice

import numpy as np

from models.geometry import Array, Quad, corner_gap, overlap
from vision.cards import Card, on_top
from vision.finder import Found
from vision.glances import Glance, Patch
from vision.strangers import stands_out

MS = 1_000_000

# Shares of a patch that differ.
DISTURBED = 0.03
STILL = 0.04
CALM = 0.35
BARE = 0.1
MOSTLY_SHOWING = 0.25

SHIFTED = 0.012  # Of a card's length. Two readings of a card that has not moved agree better than this.
CREEP = 0.15  # Each card draws its spot this much of the way towards it.
RETRY_NS = 200 * MS
UNREADABLE_AFTER_NS = 250 * MS  # Longer than a flipping hand rests on its card.
BARE_AFTER_NS = 1_500 * MS
EAGER_ATTEMPTS = 4
IDLE_RETRY_NS = 1_000 * MS


class Seen(Enum):
    HIDDEN = auto()
    CARD = auto()
    UNREADABLE = auto()
    TAKEN = auto()


@dataclass(frozen=True)
class Sighting:
    at_ns: int
    spot: int
    seen: Seen
    since_ns: int  # The first frame that showed this.
    card: Card | None = None
    moved: bool = True


@dataclass
class Look:
    """Attempts to read a spot while nothing on it moves."""

    first: Glance
    last_ns: int
    attempts: int = 0
    card: Card | None = None  # What the last one saw.


class Spot:
    def __init__(self, number: int, home: Array, card_length: float, first: Glance) -> None:
        self.number, self.home = number, home
        self.top: Card | None = None
        self._settled = first  # The view when this spot was last understood.
        self._bare: Glance | None = None
        self._hidden_ns: int | None = None
        self._look: Look | None = None
        self._glimpse: tuple[Card, Glance] | None = None
        self._last_patch: tuple[Quad, Patch] | None = None
        self._started = False
        self.fit(card_length)

    def fit(self, card_length: float) -> None:
        # The next card usually lands between the last one and the spot itself.
        self.centre = self.home if self.top is None else (self.home + self.top.corners.mean(0)) / 2
        self._length, (x, y) = card_length, self.centre
        self._core = Patch.square(x, y, 0.75 * card_length, self._settled)
        self._around = Patch.square(x, y, 1.6 * card_length, self._settled)
        self._face = self._core if self.top is None else self._patch(self.top.corners)

    def notice(self, now: Glance) -> Sighting | None:
        if not self._started or self._hidden_ns is not None or self._is_as_it_was(now):
            return None
        self._hidden_ns, self._look = now.at_ns, None
        return Sighting(now.at_ns, self.number, Seen.HIDDEN, now.at_ns)

    def wants_reading(self, before: Glance, now: Glance) -> bool:
        unread = self.top is not None and self.top.face is None
        if self._started and self._hidden_ns is None and not unread:
            return False
        motion, look = self._core.change(before, now), self._look
        waited_ns = now.at_ns - (look.last_ns if look else self._hidden_ns or 0)
        if motion > (CALM if waited_ns >= RETRY_NS else STILL):
            return False
        if look is None or self._core.change(look.first, now) > DISTURBED:
            self._look = Look(now, now.at_ns)
            return True
        return waited_ns >= (
            IDLE_RETRY_NS if look.attempts >= EAGER_ATTEMPTS else 0 if look.card and look.card.face else RETRY_NS
        )

    def recognise(self, recent: Sequence[Glance]) -> Sighting | None:
        """What can be said with no reading, since the spot looks just as it did at a time when it was understood."""
        now, glimpse, self._glimpse = recent[-1], self._glimpse, None
        if glimpse and self._patch(glimpse[0].corners).change(glimpse[1], now) < STILL / 2:
            return self._settle(glimpse[0], recent)
        if self._hidden_ns is not None and self._around.change(self._settled, now) < DISTURBED / 4:
            return self._settle(self.top, recent) if self._is_as_it_was(now) else None
        if self._hidden_ns is not None and self._bare and self._around.change(self._bare, now) < DISTURBED / 4:
            return self._settle(None, recent)
        return None

    @property
    def has_been_tried(self) -> bool:
        return self._look is not None and self._look.attempts > 0

    def shortlist(self, guesses: list[Found], now: Glance) -> list[Found]:
        if len(guesses) < 2:
            return guesses
        return sorted(guesses, key=lambda guess: (not self.is_new(guess.quad, now), -guess.score))[:2]

    def is_plainly_new(self, card: Card, now: Glance) -> bool:
        """For a card that has been only roughly placed, and might be the old top if it shows the same face."""
        old = self.top
        like_the_old = old and old.likeliest == card.likeliest and corner_gap(card.corners, old.corners) < 5 * SHIFTED
        return not like_the_old and self.is_new(card.corners, now)

    def is_new(self, corners: Quad, now: Glance) -> bool:
        """Whether a card there is neither the old top nor anything else that lay there already."""
        if self.top and corner_gap(corners, self.top.corners) < SHIFTED:
            return False
        return not self._started or self._patch(corners).change(self._settled, now) > STILL

    def conclude(self, cards: Sequence[Card], recent: Sequence[Glance]) -> Sighting | None:
        now, look = recent[-1], self._look
        assert look
        look.attempts, look.last_ns = look.attempts + 1, now.at_ns
        card = self._choose(cards, now)
        if card is None or (card.face is None and self._is_only_table(card, now)):
            return self._conclude_bare(look, recent)
        if len(recent) > 1 and self._patch(card.corners).change(recent[-2], now) > STILL:
            # A card in the air, a pile being dragged past, or just the last finger leaving: the next frame will tell.
            self._look, self._glimpse = None, (card, now) if card.beyond_doubt else None
            return None
        # Taking whichever attempt happens to pass would give noise many chances to name a card wrongly.
        last, look.card = look.card, card
        if card.face and last and last.face != card.face and not card.beyond_doubt:
            return None
        if card.face is None and self.top and self._is_as_it_was(now):
            return self._settle(self.top, recent) if self._hidden_ns is not None else None
        if card.face is None and (now.at_ns - look.first.at_ns < UNREADABLE_AFTER_NS or not card.in_plain_view):
            return None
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
            self._last_patch = corners, Patch.under(corners, self._settled)
        return self._last_patch[1]

    def _is_only_table(self, card: Card, now: Glance) -> bool:
        return self._is_bare(now) or (self.top is None and not stands_out(now.picture, card.corners * now.scale))

    def _is_bare(self, now: Glance) -> bool:
        return self._bare is not None and self._core.change(self._bare, now) < BARE

    def _is_as_it_was(self, now: Glance) -> bool:
        return self._face.change(self._settled, now) < DISTURBED

    def _conclude_bare(self, look: Look, recent: Sequence[Glance]) -> Sighting | None:
        now = recent[-1]
        if not self._started:
            return self._settle(None, recent)
        if self.top and self._is_as_it_was(now):
            return self._settle(self.top, recent) if self._hidden_ns is not None else None
        if self._is_bare(now) or (now.at_ns - look.first.at_ns >= BARE_AFTER_NS and self._blends_in(now)):
            return self._settle(None, recent)
        return None

    def _blends_in(self, now: Glance) -> bool:
        """Whether the spot looks like the table round it, and so is no sleeve. For when the light has changed."""
        (x, y), side = self.centre, 3 * self._length
        inside, wider = (np.median(p.colours(now), 0) for p in (self._core, Patch.square(x, y, side, now)))
        return bool(np.abs(inside - wider).max() < 0.15 * wider.max() + 4)

    def _settle(self, card: Card | None, recent: Sequence[Glance]) -> Sighting:
        now, hidden_ns = recent[-1], self._hidden_ns
        moved = self._started and card is not None and self._has_moved(card, now)
        if moved and card and card.face:
            self.home = self.home + CREEP * (card.corners.mean(0) - self.home)
        self.top, self._settled, self._hidden_ns, self._started = card, now, None, True
        self.fit(self._length)
        since_ns = now.at_ns
        for earlier in islice(reversed(recent), 1, None):
            if earlier.at_ns < (hidden_ns or 0) or self._face.change(earlier, now) > MOSTLY_SHOWING:
                break
            since_ns = earlier.at_ns
        if card is None:
            self._bare = now
        seen = Seen.TAKEN if card is None else Seen.CARD if card.face else Seen.UNREADABLE
        return Sighting(now.at_ns, self.number, seen, since_ns, card, moved)

    def _has_moved(self, card: Card, now: Glance) -> bool:
        old = self.top
        if old is None or (old.face and card.face and old.face != card.face):
            return True
        shifted = corner_gap(card.corners, old.corners) > SHIFTED
        return self._hidden_ns is not None and shifted and self._pile(card.corners, now) > DISTURBED / 2

    def _pile(self, corners: Quad, now: Glance) -> float:
        """How much the card and its surroundings differ from before."""
        middle = corners.mean(0)
        return Patch.under(middle + (corners - middle) * 1.2, now).change(self._settled, now)
