"""The state of play: what each pile shows, the round in progress, and who is still in."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from device.core.events import Kind, Shown, Stray
from device.core.ledger import DRIFT, LOOSE, Ledger, draw, pile
from device.core.rulings import Notice, Recounted, RoundBegan, Told
from device.games.go_bananas.rounds import Round
from device.games.go_bananas.timeline import Timeline, Visit
from device.games.go_bananas.timing import IN_STEP_NS, SAME_FLIP_NS, TOGETHER_NS
from device.games.setup import Setup

MISSES_BEFORE_ASKING = 2
DRIFT_CARDS = 4  # A count may be this far out: cards stick together, and payments cannot be seen.


@dataclass
class Top:
    face: str | None = None  # The last one read, unless an unread card has landed on it since.
    kind: Kind | None = None
    bare: bool = True
    unread_ns: int = 0  # Since when, if it has no kind.
    lifted_in: int = 0  # The round in which it last went bare.
    tuck_owed: bool = False
    unchecked: bool = False  # Its owner's last card never came, or came unseen, and it has not been looked at since.


class Table:
    def __init__(self, setup: Setup, timeline: Timeline) -> None:
        self.setup, self.timeline, self.ledger = (
            setup,
            timeline,
            Ledger([setup.cards // len(setup.players)] * len(setup.players), setup.cards),
        )
        self.tops = {spot: Top() for spot in setup.spots}
        self.round = Round(setup, 0, 0, dict.fromkeys(setup.seats, 0), closed_ns=0)
        self.out: set[int] = set()
        self.maybe_in: set[int] = set()  # Their flips belie their count, so no card is due but one may come.
        self.miscounted: set[int] = set()  # Something was seen that may have left them a card more.
        self.sitting_out: set[int] = set()  # Of the next round.
        self.lifted_ns = 0  # When a pile was last picked up.
        self.stirred: dict[int, Visit] = {}  # Each spot's last visit that was no flip, or not yet known as one.
        # The sizes of piles that were picked up without a verdict and have since been flipped over, by round and spot.
        self.strayed: defaultdict[int, Counter[int]] = defaultdict(Counter)
        self._misses: Counter[int] = Counter()
        self._missed_last_round: set[int] = set()  # Spots.
        self._written_off: dict[int, int] = {}  # The draw cards of those who went out by not flipping.

    def tell(self, seat: int, notice: Notice) -> None:
        self.timeline.say(Told(self.timeline.now_ns, seat, notice))

    def holding_cards(self) -> list[int]:
        return [seat for seat in self.setup.seats if self.ledger[draw(seat)]]

    def still_playing(self) -> set[int]:
        return {*self.holding_cards(), *self.maybe_in}

    def may_have_none(self, seat: int) -> bool:
        return self.ledger[draw(seat)] <= DRIFT_CARDS or self._misses[seat] > self.round.overdue

    def may_flip(self, spot: int) -> bool:
        """Whether a card could still come here in this round, although none is due."""
        this = self.round
        unsure = self.setup.seat_at(spot) in self.maybe_in | this.just_out
        return unsure and not (this.is_due(spot) or spot in this.landed_ns or this.overdue)

    def stray(self) -> Stray | None:
        """A card that came down away from the piles in this round, while one may be missing from them."""
        stray, this = self.timeline.stray, self.round
        missing = any(this.owed.values()) or this.presumed or this.just_out or self.maybe_in
        return stray if stray and stray.since_ns >= this.began_ns - TOGETHER_NS and missing else None

    def astray(self, at_ns: int) -> dict[int, Kind]:
        """The stray card, by the spot that it was meant for, if it was read and only one spot is without its card."""
        stray, due = self.stray(), list(filter(self.round.is_due, self.setup.spots))
        return {due[0]: stray.kind} if stray and stray.kind and stray.since_ns <= at_ns and len(due) == 1 else {}

    def live(self) -> dict[int, Kind | None]:
        return {
            spot: top.kind if self.is_sure(spot) else None
            for spot, top in self.tops.items()
            if not top.bare and (spot in self.round.perhaps or not self.round.is_due(spot))
        }

    def is_sure(self, spot: int) -> bool:
        """Not if its card may be an old one, nor if it was won and left lying, in plain sight but out of the count."""
        return spot not in self.round.perhaps and self.ledger[pile(spot)] > 0

    def before_the_award(self) -> dict[int, Kind | None]:
        """What would be live had this round's piles not been won."""
        showing = {spot: top.kind for spot, top in self.tops.items() if top.kind and not top.bare}
        return self.round.tops_at_close | {spot: kind for spot, kind in showing.items() if not self.round.is_due(spot)}

    def lift(self, spot: int, at_ns: int) -> None:
        top = self.tops[spot]
        top.bare, top.lifted_in, top.tuck_owed, self.lifted_ns = True, self.round.number, False, at_ns
        top.unchecked = False
        self.stirred.pop(spot, None)

    def is_lifted(self, spot: int) -> bool:
        return self.tops[spot].bare and self.ledger[pile(spot)] > 0

    def gone_unwon(self) -> list[int]:
        """The spots whose piles have vanished in this round, with no verdict to say where."""
        return [spot for spot, top in self.tops.items() if top.lifted_in == self.round.number and self.is_lifted(spot)]

    def see(self, visit: Visit, shown: Shown) -> None:
        """Note what shows, whether or not it is a new card."""
        top = self.tops[visit.spot]
        visit.on_lifted |= self.is_lifted(visit.spot)
        if top.tuck_owed:
            visit.tuck, top.tuck_owed = True, False
        if shown.kind is not None and (shown.face != top.face or top.kind is None):
            top.face, top.kind = shown.face, shown.kind  # Otherwise the table's correction of this card stands.
        elif shown.kind is None and (shown.moved or top.bare):
            top.kind, top.unread_ns = None, visit.at_ns
        top.bare = top.unchecked = False

    def note_stir(self, visit: Visit) -> None:
        """An arm that passes over afterwards does not cancel a visit that shifted the pile."""
        last = self.stirred.get(visit.spot)
        if visit.moved or last is None or not last.moved or visit.at_ns - last.at_ns > TOGETHER_NS:
            self.stirred[visit.spot] = visit

    def land(self, visit: Visit) -> None:
        spot, seat, top = visit.spot, self.setup.seat_at(visit.spot), self.tops[visit.spot]
        self.find_card(seat)
        if visit.tuck:  # Their penalty card was never seen to be paid.
            self.miscounted.add(seat)
        if visit.on_lifted:
            self.miscounted.update(self.setup.seats)
            self.strayed[top.lifted_in][spot] += self.ledger.move(pile(spot), LOOSE).cards
        self.ledger.move(draw(seat), pile(spot), 1)
        self.round.land(spot, visit.at_ns)
        if spot in self._missed_last_round and visit.hidden_ns < self.round.began_ns - TOGETHER_NS:
            self.round.doubtful.add(spot)  # Two cards were due under that arm, and this may be the first.
        self.stirred.pop(spot, None)
        self._misses[seat], top.tuck_owed = 0, False
        if visit.shown and visit.shown.kind:
            top.kind = visit.shown.kind  # The table's correction was of the card beneath.
        elif visit.moved or top.kind is None:
            top.face = top.kind = None

    def find_card(self, seat: int) -> None:
        """Whoever flips a card had one, whatever the count says."""
        if not self.ledger[draw(seat)]:
            self.ledger.move(DRIFT, draw(seat), self._written_off.get(seat) or 1)
            self.maybe_in.add(seat)
        elif self.ledger[draw(seat)] > 1:
            self.maybe_in.discard(seat)
        self.readmit(seat)

    def readmit(self, seat: int) -> None:
        self._written_off.pop(seat, None)
        if seat in self.out:
            self.out.remove(seat)
            self.tell(seat, Notice.BACK_IN)

    def begin_round(self, first: Visit) -> None:
        """Start the round that this visit's card opens. The card itself is still to be landed."""
        last, carried, opener = self.round, self.carried_over(first), self.setup.seat_at(first.spot)
        if not last.overdue:
            self._count_misses(first.at_ns, but=opener)
        self.find_card(opener)
        ahead = Counter(self.setup.seat_at(spot) for spot in carried)
        hand = {seat: self.ledger[draw(seat)] + ahead[seat] for seat in self.setup.seats}
        owed = {seat: min(cards, len(self.setup.spots_of(seat))) for seat, cards in hand.items()}
        owed |= {seat: 0 for seat in self.maybe_in if self._misses[seat] and seat != opener and not ahead[seat]}
        self.round = Round(self.setup, last.number + 1, first.at_ns, owed, carried=carried, claimed=self.sitting_out)
        self.sitting_out, self._missed_last_round = set(), set(filter(last.is_due, self.setup.spots))
        touched_ns = [*last.landed_ns.values(), *(visit.at_ns for visit in self.stirred.values() if visit.moved)]
        lately_touched = any(first.at_ns - at_ns <= SAME_FLIP_NS for at_ns in touched_ns)
        self.round.untidy = lately_touched or self.is_lifted(first.spot) or len(last.landed_ns) == 1
        self.timeline.say(RoundBegan(self.timeline.now_ns, self.round.number))
        for seat in self.setup.seats:
            if not hand[seat] and seat not in self.out | self.maybe_in:
                self.out.add(seat)
                self.round.just_out.add(seat)
                self.tell(seat, Notice.OUT)
        for spot in carried:
            self.round.land(spot, last.landed_ns[spot])
        # Hands that left the same face showing just before may have been part of this flip: look at them again.
        for visit in self.stirred.values():
            if visit.spot != first.spot and first.at_ns - visit.at_ns <= SAME_FLIP_NS:
                self.timeline.visits.insert(0, visit)
        self.stirred = {}

    def carried_over(self, first: Visit) -> set[int]:
        """Someone who missed a flip and is first with the next was not late for the old round but prompt for this."""
        return {
            spot
            for spot, landed_ns in self.round.landed_ns.items()
            if spot != first.spot
            and any(
                landed_ns - self.round.began_ns > late_ns and first.at_ns - landed_ns <= soon_ns
                for late_ns, soon_ns in ((SAME_FLIP_NS, TOGETHER_NS), (IN_STEP_NS, IN_STEP_NS))
            )
        }

    def awaits_cards(self) -> bool:
        this = self.round
        return not this.overdue and (this.complete_ns is None or not all(map(this.has_flipped, self.maybe_in)))

    def give_up_waiting(self, at_ns: int) -> None:
        this = self.round
        this.overdue, this.complete_ns = True, at_ns if this.complete_ns is None else this.complete_ns
        for seat in self.setup.seats:
            if this.owed[seat] and not self._flip_may_be_unseen(seat, at_ns):
                self.tell(seat, Notice.REMINDED)
        self._count_misses(at_ns)

    def _flip_may_be_unseen(self, seat: int, at_ns: int) -> bool:
        return bool(self.stray() or self.timeline.obscured(at_ns).intersection(self.setup.spots_of(seat)))

    def _count_misses(self, at_ns: int, but: int | None = None) -> None:
        """Someone who does not flip is asked whether they have cards, and is out if they then miss another."""
        this, before = self.round, self.ledger.draw_cards
        for seat in self.setup.seats:
            if seat == but or this.has_flipped(seat) or self._flip_may_be_unseen(seat, at_ns):
                continue
            if seat in self.maybe_in and not this.owed[seat]:
                self._write_off(seat)
            elif this.owed[seat]:
                # What passed for the others' flip may have been a spill.
                self.miscounted.update(filter(this.has_flipped, self.setup.seats))
                self._misses[seat] += 1
                for spot in self.setup.spots_of(seat):
                    self.tops[spot].unchecked = self.ledger[draw(seat)] <= this.owed[seat]
                if self._misses[seat] >= MISSES_BEFORE_ASKING or self.ledger[draw(seat)] <= DRIFT_CARDS:
                    self.maybe_in.add(seat)
                    self.tell(seat, Notice.ASKED)
        if self.ledger.draw_cards != before:
            self.timeline.say(Recounted(self.timeline.now_ns, self.ledger.draw_cards))

    def _write_off(self, seat: int) -> None:
        """Their cards come back if they flip after all."""
        self.maybe_in.remove(seat)
        self.out.add(seat)
        self._written_off[seat] = self.ledger.move(draw(seat), DRIFT).cards
        self.tell(seat, Notice.OUT)

    def set_draw_cards(self, seat: int, cards: int) -> None:
        """The table's word ends any doubt."""
        self.ledger.set(draw(seat), cards)
        self.maybe_in.discard(seat)
        self.miscounted.discard(seat)
        self._written_off.pop(seat, None)
        self._misses[seat] = 0

    def counts_changed(self, at_ns: int) -> None:
        """A card paid away is no longer due, and a player given cards is no longer out."""
        for seat in self.setup.seats:
            self.round.excuse(seat, self.ledger[draw(seat)], at_ns)
            if self.ledger[draw(seat)]:
                self.readmit(seat)
