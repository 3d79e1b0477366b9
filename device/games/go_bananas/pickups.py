"""Piles leaving the table. The counts follow what the players took, even if they were told to take something else."""

from itertools import zip_longest

from device.core.events import Callout
from device.core.ledger import LOOSE, Place, draw, pile
from device.games.awards import Award, Spoils
from device.games.table import Table
from device.tracking.piles import Fact, Visit
from device.tracking.timing import IN_STEP_NS, TOGETHER_NS


class Pickups:
    def __init__(self, table: Table) -> None:
        self._table, self._counts = table, table.counts
        self.taken: dict[int, Visit] = {}  # By spot, since the round began.
        self.returned: dict[int, Visit] = {}  # Of those, the ones that show their old face again.
        self.award: Award | None = None  # The win or void that piles are being picked up for.
        self._forgotten: dict[int, Place] = {}  # Won piles that were left lying last round, and whose they were.

    @property
    def unwon(self) -> list[int]:
        """The spots whose piles have gone, although the count has them there, in the order taken."""
        return [spot for spot in self.taken if self._counts[pile(spot)] and spot not in self.returned]

    def take(self, visit: Visit) -> None:
        self.taken[visit.spot] = visit
        self.returned.pop(visit.spot, None)

    def put_back(self, visit: Visit) -> None:
        """If it comes with the next flip, it was a new card with the same face instead."""
        self.returned[visit.spot] = visit
        if self.award and self.award.is_void:  # The table has probably awarded the pile, so that is the likelier.
            visit.fact = Fact.SHIFTED

    def other_piles(self) -> tuple[tuple[int, ...], Callout | None] | None:
        """The piles that the winner took, and their callout, if the verdict should name those instead."""
        award, taken = self.award, tuple(sorted(self.taken.keys() - self.returned.keys()))
        if award is None or not award.is_win or set(taken) <= award.piles.keys():
            return None
        if taken in award.fitting and not award.on_trust:
            return taken, award.fitting[taken]
        return (taken, award.verdict.callout) if award.on_trust and len(taken) <= 2 else None

    def collect(self) -> bool:
        """Cards that landed on a won pile before it was picked up went with it. True if there were any."""
        late = 0
        for spot in self._forgotten.keys() & self.unwon if self.award is None else ():
            late += self._counts[pile(spot)]
            self.credit(spot, self._forgotten.pop(spot))
        for spot, spoils in self.award.piles.items() if self.award and self.award.is_win else ():
            if spot in self.taken and not spoils.collected:
                cards = self._counts.move(pile(spot), spoils.place).cards
                spoils.cards, spoils.collected, late = spoils.cards + cards, True, late + cards
        return late > 0

    def settle(self, at_ns: int) -> bool:
        """Play is going on, so the piles that have gone will not come back. True if that changes a count."""
        award, counts, before = self.award, self._counts, self._counts.draw_cards
        self.returned = {spot: visit for spot, visit in self.returned.items() if abs(visit.at_ns - at_ns) > IN_STEP_NS}
        if award and at_ns - award.verdict.at_ns < TOGETHER_NS and not self.taken:
            return False  # Nobody has had time to pick anything up.
        left = {
            spot: spoils
            for spot, spoils in (award.piles.items() if award and award.is_win else ())
            if not spoils.collected and self._table.tracker.piles[spot].hand_at(at_ns - TOGETHER_NS) is None
        }
        forgotten, self._forgotten = self._forgotten, {spot: spoils.place for spot, spoils in left.items()}
        quickest = [draw(seat) for seat in award.verdict.seats[:1]] if award else []
        owed = sorted(self._forgotten.values(), key=lambda place: place not in quickest)  # So no seat is favoured.
        for spot, instead in zip_longest(self.unwon, owed):
            if spot:
                self.credit(spot, forgotten.get(spot) or instead)
        for spot, spoils in sorted(left.items(), key=lambda its: -its[1].cards):  # The winner may not have them all.
            spoils.send(counts, pile(spot))
            spoils.cards = 0
        self.taken, self.returned, self.award = {}, {}, None
        return counts.draw_cards != before

    def credit(self, spot: int, place: Place | None = None) -> None:
        """Move a pile that has gone without being won: to this place, or else to the seat whose arm took it."""
        award, counts, towards = self.award, self._counts, self.taken.pop(spot).towards
        spoils = Spoils(counts[pile(spot)], pile(spot), collected=True)
        spoils.send(counts, place or (draw(towards) if towards else LOOSE))
        if award and (award.is_void or award.is_win):
            award.piles[spot] = spoils
        # After a void, whoever takes piles keeps them, unless they were for a Splat. Otherwise anyone may get them.
        kept = award and award.is_void and towards and award.verdict.callout is not Callout.SPLAT
        if not place and not kept:
            counts.doubt(counts.seats, spoils.cards)
            if award and award.is_void:
                award.doubted += spoils.cards
