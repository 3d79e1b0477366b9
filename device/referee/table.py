"""The state of play: what each pile shows, the round in progress, and who is still in."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from device.referee.cards import Kind
from device.referee.events import Shown
from device.referee.ledger import DRIFT, LOOSE, Ledger, draw, pile
from device.referee.rounds import Round
from device.referee.rulings import Notice, RoundBegan, Told
from device.referee.setup import Setup
from device.referee.timeline import Timeline, Visit
from device.referee.timing import SAME_FLIP_NS, TOGETHER_NS

MISSES_BEFORE_ASKING = 2


@dataclass
class Top:
    face: str | None = None  # The last one read, unless an unread card has landed on it since.
    kind: Kind | None = None
    bare: bool = True
    lifted_in: int = 0  # The round in which it last went bare.
    tuck_owed: bool = False


class Table:
    def __init__(self, setup: Setup, timeline: Timeline) -> None:
        self.setup, self.timeline, self.ledger = setup, timeline, Ledger(setup)
        self.tops = {spot: Top() for spot in setup.spots}
        self.round = Round(setup, 0, 0, dict.fromkeys(setup.seats, 0), closed_ns=0)
        self.out: set[int] = set()
        self.sitting_out: set[int] = set()  # Of the next round.
        self.stirred: dict[int, Visit] = {}  # Each spot's last visit that was no flip, or not yet known as one.
        # The sizes of piles that were picked up without a verdict and have since been flipped over, by round and spot.
        self.strayed: defaultdict[int, Counter[int]] = defaultdict(Counter)
        self._misses: Counter[int] = Counter()

    def tell(self, seat: int, notice: Notice) -> None:
        self.timeline.say(Told(self.timeline.now_ns, seat, notice))

    def holding_cards(self) -> list[int]:
        return [seat for seat in self.setup.seats if self.ledger[draw(seat)]]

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

    def lift(self, spot: int) -> None:
        top = self.tops[spot]
        top.bare, top.lifted_in, top.tuck_owed = True, self.round.number, False
        self.stirred.pop(spot, None)

    def is_lifted(self, spot: int) -> bool:
        return self.tops[spot].bare and self.ledger[pile(spot)] > 0

    def see(self, visit: Visit, shown: Shown) -> None:
        """Note what shows, whether or not it is a new card."""
        top = self.tops[visit.spot]
        visit.on_lifted |= self.is_lifted(visit.spot)
        if top.tuck_owed:
            visit.tuck, top.tuck_owed = True, False
        if shown.kind is not None and (shown.face != top.face or top.kind is None):
            top.face, top.kind = shown.face, shown.kind  # Otherwise the table's correction of this card stands.
        elif shown.kind is None and (shown.moved or top.bare):
            top.kind = None
        top.bare = False

    def note_stir(self, visit: Visit) -> None:
        """An arm that passes over afterwards does not cancel a visit that shifted the pile."""
        last = self.stirred.get(visit.spot)
        if visit.moved or last is None or not last.moved or visit.at_ns - last.at_ns > TOGETHER_NS:
            self.stirred[visit.spot] = visit

    def land(self, visit: Visit) -> None:
        spot, seat, top = visit.spot, self.setup.seat_at(visit.spot), self.tops[visit.spot]
        self.find_card(seat)
        if visit.on_lifted:
            self.strayed[top.lifted_in][spot] += self.ledger.move(pile(spot), LOOSE).cards
        self.ledger.move(draw(seat), pile(spot), 1)
        self.round.land(spot, visit.at_ns)
        self.stirred.pop(spot, None)
        self._misses[seat], top.tuck_owed = 0, False
        if visit.shown and visit.shown.kind:
            top.kind = visit.shown.kind  # The table's correction was of the card beneath.
        elif visit.moved:
            top.face = top.kind = None

    def find_card(self, seat: int) -> None:
        """Whoever flips a card had one, whatever the count says."""
        if not self.ledger[draw(seat)]:
            self.ledger.move(DRIFT, draw(seat), 1)
        self.readmit(seat)

    def readmit(self, seat: int) -> None:
        if seat in self.out:
            self.out.remove(seat)
            self.tell(seat, Notice.BACK_IN)

    def begin_round(self, first: Visit) -> None:
        """Start the round that this visit's card opens. The card itself is still to be landed."""
        last, carried = self.round, self.carried_over(first)
        self.find_card(self.setup.seat_at(first.spot))
        if not last.overdue:
            self._count_misses()
        ahead = Counter(self.setup.seat_at(spot) for spot in carried)
        hand = {seat: self.ledger[draw(seat)] + ahead[seat] for seat in self.setup.seats}
        owed = {seat: min(cards, len(self.setup.spots_of(seat))) for seat, cards in hand.items()}
        self.round = Round(self.setup, last.number + 1, first.at_ns, owed, carried=carried, claimed=self.sitting_out)
        self.sitting_out = set()
        self.timeline.say(RoundBegan(self.timeline.now_ns, self.round.number))
        for seat in self.setup.seats:
            if not hand[seat] and seat not in self.out:
                self.out.add(seat)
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
            and landed_ns - self.round.began_ns > SAME_FLIP_NS
            and first.at_ns - landed_ns <= TOGETHER_NS
        }

    def give_up_waiting(self, at_ns: int) -> None:
        self.round.overdue, self.round.complete_ns = True, at_ns
        for seat in self.setup.seats:
            if self.round.owed[seat]:
                self.tell(seat, Notice.REMINDED)
        self._count_misses()

    def _count_misses(self) -> None:
        for seat in self.setup.seats:
            if self.round.owed[seat] and not any(spot in self.round.landed_ns for spot in self.setup.spots_of(seat)):
                self._misses[seat] += 1
                if self._misses[seat] == MISSES_BEFORE_ASKING:
                    self.tell(seat, Notice.ASKED)

    def counts_changed(self, at_ns: int) -> None:
        """A card paid away is no longer due, and a player given cards is no longer out."""
        for seat in self.setup.seats:
            self.round.excuse(seat, self.ledger[draw(seat)], at_ns)
            if self.ledger[draw(seat)]:
                self.readmit(seat)
