"""For games in which everyone flips at once: which visits to the piles were flips, and to which round each belongs.

A new face proves a flip. A repeated face does not, so it counts only if it comes with the others' cards.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from device.core.ledger import draw
from device.tracking.counts import Counts
from device.tracking.piles import Fact, Tracker, Visit
from device.tracking.timing import APPROACH_NS, GRACE_NS, IN_HAND_NS, IN_STEP_NS, OVERDUE_NS, SAME_FLIP_NS, TOGETHER_NS

MISSES_BEFORE_OUT = 3  # One fewer for a player who may have no cards.


@dataclass(eq=False)
class Round:
    number: int
    began_ns: int
    due: Counter[int] = field(default_factory=Counter)  # Cards, by seat.
    may_flip: set[int] = field(default_factory=set)  # Seats that may have a card more than is due.
    flips: dict[int, Visit] = field(default_factory=dict)  # By spot.
    unproved: dict[int, Visit] = field(default_factory=dict)  # By spot: a visit that may have been its flip.
    unseen_before: set[int] = field(default_factory=set)  # Spots on which no card was seen in the round before.
    after_upset: bool = False  # Piles had been spilt or swept, so its first cards may only have been tidying.
    expected: list[int] | None = None  # Once it is over: the seats that were expected to flip in the next.
    held_ns: int | None = None  # When a card came that would have begun another round, had the game allowed.


class Rounds:
    def __init__(self, spot_seats: Sequence[int], tracker: Tracker, counts: Counts) -> None:
        self.tracker, self.counts = tracker, counts
        self.seat_at = dict(enumerate(spot_seats, 1))
        self.spots_of = {seat: [spot for spot, its in self.seat_at.items() if its == seat] for seat in counts.seats}
        self.current = Round(0, 0)
        self.history = [self.current]
        self.loose: dict[int, Visit] = {}  # Each spot's last visit, if it was not counted as a flip.
        self.tucks: set[Visit] = set()  # Visits that probably put a penalty card under the pile.
        self.tucks_owed: dict[int, int] = {}  # By spot: since when.
        # Spots whose owner stopped flipping when their count did not say so, and so whose last card may have come
        # unseen. True if it was exactly their last card that never came, or cards were written off.
        self.unchecked: dict[int, bool] = {}
        self._misses: Counter[int] = Counter()

    def at(self, at_ns: int) -> tuple[Round, Round | None]:
        """The round that was in progress then, and the one after it if that has begun."""
        after = None
        for this in reversed(self.history):
            if this.began_ns <= at_ns + GRACE_NS or this is self.history[0]:
                break
            after = this
        return this, after

    def flipped(self, this: Round, seat: int) -> int:
        return sum(spot in this.flips for spot in self.spots_of[seat])

    def is_due(self, this: Round, spot: int) -> bool:
        seat = self.seat_at[spot]
        return spot not in this.flips and self.flipped(this, seat) < this.due[seat]

    def is_open(self, this: Round, spot: int) -> bool:
        """Whether a card is due here, or would be no surprise."""
        return self.is_due(this, spot) or (spot not in this.flips and self.seat_at[spot] in this.may_flip)

    def join(self, visit: Visit) -> bool:
        """Count the visit in the current round, if it was one of that round's flips."""
        this, spot = self.current, visit.spot
        self.unchecked.pop(spot, None)
        if visit.fact is Fact.TURNED:
            visit.fact = Fact.SHIFTED if spot in this.flips and not this.flips[spot].kind else Fact.CARD
        if spot in self.tucks_owed and visit.hand_ns > self.tucks_owed[spot] + APPROACH_NS:
            del self.tucks_owed[spot]
            if visit.fact is not Fact.CARD or not self.tracker.piles[spot].top_at(visit.at_ns - 1):
                self.tucks.add(visit)
        if old := this.flips.get(spot):
            if old is not visit and not self._replaces(visit, old):
                return False
            self.counts.take_back(self.seat_at[spot], old)
        elif not self._is_flip(visit):
            if self.is_open(this, spot) and self._may_be_flip(visit):
                earlier = this.unproved.get(spot)
                if earlier is None or earlier.at_ns < this.began_ns - TOGETHER_NS:
                    this.unproved[spot] = visit
            return False
        self._count(visit)
        return True

    def set_aside(self, visit: Visit) -> list[Visit]:
        """Keep a visit that joined no round. If it shows that another round has begun, return that round's visits."""
        last = self.loose.get(visit.spot)
        outranked = last and (self._is_card(last) or not visit.moved) and visit.at_ns - last.at_ns <= SAME_FLIP_NS
        if self._is_card(visit) or not outranked:
            self.loose[visit.spot] = visit
        if not visit.moved:
            return []
        near = [
            other
            for other in self.loose.values()
            if abs(visit.at_ns - other.at_ns) <= (OVERDUE_NS if self._is_card(other) else SAME_FLIP_NS)
        ]
        if proof := [other for other in near if self._is_card(other)] or self._all_repeated(visit):
            return proof + [other for other in near if other not in proof]
        return []

    def came_early(self, flip: Visit, first_of_next: Visit) -> bool:
        """Whether a card that seemed late for the current round was prompt for the next: it is nearer to that one."""
        late_ns, early_ns = flip.at_ns - self.current.began_ns, first_of_next.at_ns - flip.at_ns
        return flip.spot != first_of_next.spot and late_ns > IN_STEP_NS and early_ns < min(late_ns, TOGETHER_NS)

    def end(self, following: Sequence[Visit]) -> list[Visit]:
        """Close the current round's counts. Returns those of its cards that really came with the next flip."""
        this, next_ns = self.current, following[0].at_ns
        this.expected = self.expected()
        early = [flip for flip in this.flips.values() if self.came_early(flip, following[0])]
        for flip in early:
            self.counts.take_back(self.seat_at[flip.spot], this.flips.pop(flip.spot))
        for spot, seat in self.seat_at.items():
            visit = this.unproved.get(spot)
            if visit and next_ns - visit.at_ns <= IN_STEP_NS and visit.hand_ns > this.began_ns + TOGETHER_NS:
                del this.unproved[spot]
            if self.is_due(this, spot) and self.may_have_flipped(this, spot):
                hidden = Visit(spot, Fact.UNREAD, this.began_ns, this.began_ns, this.began_ns, self.tracker.any_kind)
                self.counts.lay(seat, hidden)
                if self.counts.may_have_none(seat):
                    self.counts.doubt([seat])
        self._note_absences()
        return early

    def begin(self, visits: Sequence[Visit], upset: bool) -> None:
        """The first visit is the one that proved it."""
        last, counts = self.current, self.counts
        this = Round(last.number + 1, visits[0].at_ns)
        this.unseen_before = self.seat_at.keys() - last.flips.keys()
        this.after_upset = upset or self._was_upset(last)
        for seat, spots in self.spots_of.items():
            has_stopped = self._misses[seat] and counts.may_have_none(seat)
            this.due[seat] = 0 if has_stopped else min(len(spots), counts[draw(seat)])
            was_playing = sum(spot in last.flips or self.may_have_flipped(last, spot) for spot in spots)
            if this.due[seat] < len(spots) and (this.due[seat] < was_playing or counts.margins[seat]):
                this.may_flip.add(seat)
        self.current, self.loose = this, {}
        self.tucks_owed = {spot: ns for spot, ns in self.tucks_owed.items() if ns > this.began_ns - TOGETHER_NS}
        self.history.append(this)
        self._count(visits[0])
        for visit in visits[1:]:
            if not self.join(visit) and visit.at_ns > this.began_ns:
                self.loose[visit.spot] = visit

    def excuse(self) -> None:
        """A card that has been paid away is no longer due."""
        this = self.current
        for seat, due in this.due.items():
            this.due[seat] = min(due, self.flipped(this, seat) + self.counts[draw(seat)])
            if this.due[seat] < due:
                this.may_flip.add(seat)

    def cards_in_hand(self, at_ns: int) -> list[int]:
        """The spots whose due card had probably left its draw pile by then, although it has not been counted."""
        this, hidden = self.current, self.tracker.hidden_by(at_ns - IN_HAND_NS)
        visited = {spot for spot, visit in this.unproved.items() if visit.at_ns >= this.began_ns - IN_STEP_NS}
        busy = (hidden.keys() | visited) - this.flips.keys()
        return [
            spot
            for seat, own in self.spots_of.items()
            for spot in [its for its in own if its in busy][: max(0, this.due[seat] - self.flipped(this, seat))]
        ]

    def is_last_chance(self, seat: int) -> bool:
        """Whether they will be taken to have no cards if they miss this round's flip too."""
        return bool(self.counts[draw(seat)]) and self._misses[seat] == self._misses_before_out(seat) - 1

    def trust(self, seat: int) -> None:
        """The table has said how many cards they have."""
        self._misses[seat] = 0

    def may_have_flipped(self, this: Round, spot: int) -> bool:
        """For a spot with no flip in this round: whether one may have been there without proof."""
        if not self.is_open(this, spot):
            return False
        return spot in this.unproved or self.tracker.piles[spot].hand_at(this.began_ns + TOGETHER_NS) is not None

    def _count(self, visit: Visit) -> None:
        this, seat = self.current, self.seat_at[visit.spot]
        if visit.fact is Fact.SHIFTED and this.flips.get(visit.spot) is not visit:
            visit.named = None  # The table named the card underneath.
        this.flips[visit.spot] = visit
        this.began_ns = min(flip.at_ns for flip in this.flips.values())
        this.unproved.pop(visit.spot, None)
        self.loose.pop(visit.spot, None)
        self.counts.lay(seat, visit)
        self._misses[seat] = 0

    def _misses_before_out(self, seat: int) -> int:
        return MISSES_BEFORE_OUT - self.counts.may_have_none(seat)

    def _is_card(self, visit: Visit) -> bool:
        return visit.fact is Fact.CARD and visit not in self.tucks

    def _lag_ns(self, visit: Visit) -> int:
        """How long after the nearest other flip of the round it came. Negative if it came before."""
        others = (flip for flip in self.current.flips.values() if flip.spot != visit.spot)
        lags_ns = (max(visit.earliest_ns - flip.at_ns, min(0, visit.at_ns - flip.earliest_ns)) for flip in others)
        return min(lags_ns, key=abs, default=OVERDUE_NS)

    def _is_flip(self, visit: Visit) -> bool:
        """For a spot that has no card yet in the current round."""
        this, lag_ns = self.current, self._lag_ns(visit)
        if self._is_card(visit):
            return self.is_open(this, visit.spot) or abs(lag_ns) <= SAME_FLIP_NS
        if not visit.moved or not self.is_open(this, visit.spot):
            return False
        if not self.is_due(this, visit.spot) or visit.fact is Fact.RETURNED:
            return abs(lag_ns) <= IN_STEP_NS
        lead_ns = IN_STEP_NS if visit in self.tucks else TOGETHER_NS
        return -lead_ns <= lag_ns and (lag_ns <= SAME_FLIP_NS or visit.fact is Fact.UNREAD)

    def _may_be_flip(self, visit: Visit) -> bool:
        lag_ns = self._lag_ns(visit)
        unexplained = visit.moved and visit not in self.tucks and visit.fact is not Fact.RETURNED
        lead_ns = SAME_FLIP_NS if self.is_due(self.current, visit.spot) else 0
        return abs(lag_ns) <= IN_STEP_NS or (unexplained and lag_ns >= -lead_ns)

    def _replaces(self, visit: Visit, old: Visit) -> bool:
        """Whether this is the round's real card, and the earlier visit was a hand, or an arm leaving an older card."""
        if not visit.moved or (old.fact is Fact.CARD and old.hand_ns > self.current.began_ns - TOGETHER_NS):
            return False
        if self._is_card(visit):
            alone = abs(self._lag_ns(old)) > IN_STEP_NS
            return visit.at_ns - old.at_ns <= TOGETHER_NS or (alone and self._lag_ns(visit) <= TOGETHER_NS)
        return self._lag_ns(old) < -IN_STEP_NS and abs(self._lag_ns(visit)) <= IN_STEP_NS

    def _all_repeated(self, latest: Visit) -> list[Visit]:
        """The visits that, between them, shifted a pile for every card that could be flipped, all at once."""
        shifts = [visit for visit in self.stirrings(self.current) if abs(latest.at_ns - visit.at_ns) <= TOGETHER_NS]
        shifts = [visit for visit in shifts if visit is not self.current.unproved.get(visit.spot)]  # A late card.
        if not self.tucks.isdisjoint(shifts):  # A penalty explains a shift, unless it came exactly with the others.
            shifts = [visit for visit in shifts if abs(latest.at_ns - visit.at_ns) <= IN_STEP_NS]
        if self.tucks.issuperset(shifts):
            return []
        shifted = Counter(self.seat_at[spot] for spot in {visit.spot for visit in shifts})
        seats = self.expected()
        cards = {seat: min(len(self.spots_of[seat]), self.counts[draw(seat)] or 1) for seat in seats}
        everyone = len(seats) > 1 and all(shifted[seat] >= cards[seat] for seat in seats)
        return [visit for visit in shifts if self.seat_at[visit.spot] in seats] if everyone else []

    def expected(self) -> list[int]:
        """The seats that will probably flip next time."""
        counts, this = self.counts, self.current
        return [
            seat
            for seat in counts.seats
            if (counts[draw(seat)] and not self._misses[seat]) or (counts.margins[seat] and self.flipped(this, seat))
        ]

    def stirrings(self, this: Round) -> list[Visit]:
        """Piles that have moved since the round's cards were down, and may have been the start of the next."""
        visits = []
        for spot, pile in self.tracker.piles.items():
            down_ns = this.flips[spot].at_ns if spot in this.flips else this.began_ns
            visits += pile.visits_after(down_ns + SAME_FLIP_NS)
        moved = (visit for visit in visits if visit.moved and visit.kinds and visit.fact is not Fact.RETURNED)
        return sorted(moved, key=lambda visit: visit.at_ns)

    def _was_upset(self, last: Round) -> bool:
        first = min(last.flips.values(), key=lambda flip: flip.at_ns, default=None)
        alone = len({self.seat_at[spot] for spot in last.flips}) == 1
        return first is not None and (alone or first.read_late or first.kind is None)

    def _note_absences(self) -> None:
        """Someone who does not flip when the others do may have no cards, and has none if it goes on."""
        this, counts, stray = self.current, self.counts, self.tracker.stray
        flippers = {self.seat_at[spot] for spot in this.flips}
        if len(flippers) == 1 or (this.after_upset and len(flippers) < len(counts.holders)):
            counts.doubt(flippers)  # What passed for their flip may have been tidying.
        if not this.number or (stray and stray.since_ns >= this.began_ns - TOGETHER_NS):
            return
        for seat, spots in self.spots_of.items():
            missing = [spot for spot in spots if self.is_open(this, spot) and not self.may_have_flipped(this, spot)]
            if this.due[seat] or counts.margins[seat]:
                last_card = 0 < counts[draw(seat)] <= this.due[seat]
                self.unchecked = dict.fromkeys(missing, last_card) | self.unchecked
            if len(missing) < len(spots):
                continue
            self._misses[seat] += bool(counts[draw(seat)])
            if not counts[draw(seat)] or (self._misses[seat] >= self._misses_before_out(seat) and len(flippers) > 1):
                self.unchecked |= {spot: True for spot in spots if counts[draw(seat)] and spot in self.unchecked}
                counts.write_off(seat)
            elif counts.may_have_none(seat):
                counts.doubt([seat])
