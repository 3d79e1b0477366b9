"""What a verdict does to the cards, kept so that it can be taken back or given to someone else."""

from dataclasses import dataclass, field, replace
from itertools import cycle

from device.core.events import Callout
from device.core.ledger import BOX, DRIFT, Move, Place, draw, pile
from device.core.rulings import Verdict
from device.games.go_bananas.cards import Pair
from device.games.go_bananas.table import Table


@dataclass
class Award:
    verdict: Verdict
    fitting: dict[Pair, Callout] = field(default_factory=dict)  # Every pair that the winner might have meant.
    payments: list[Move] = field(default_factory=list)
    piles: dict[int, tuple[Place, int]] = field(default_factory=dict)  # By spot: where its cards were, and how many.
    given: dict[int, Place] = field(default_factory=dict)  # By spot: where its cards went.
    taken: set[int] = field(default_factory=set)  # Spots seen to go bare since.
    on_trust: bool = False  # The table gave it, so whichever piles are taken count.
    cools_off: bool = False
    undone: bool = False

    def choose(self, table: Table, spots: tuple[int, ...]) -> None:
        if self.verdict.callout is Callout.GATOR and table.setup.rules.gator_takes_all:
            spots = tuple(spot for spot in table.setup.spots if table.ledger[pile(spot)])
        self.piles = {spot: (pile(spot), table.ledger[pile(spot)]) for spot in spots}

    def reverse(self, table: Table) -> None:
        """Whoever paid is repaid in any case. Of the piles, only cards that the takers still hold can come back."""
        for move in self.payments:
            table.ledger.move(move.target if table.ledger[move.target] else DRIFT, move.source, move.cards)
        for spot, target in self.given.items():
            source, cards = self.piles[spot]
            self.piles[spot] = source, table.ledger.move(target, source, cards).cards
        self.payments, self.given = [], {}

    def add_late_cards(self, table: Table, spot: int) -> None:
        """Cards that landed on a won pile before it was picked up went with it."""
        source, cards = self.piles[spot]
        self.piles[spot] = source, cards + table.ledger.move(pile(spot), self.given[spot]).cards

    def leave(self, table: Table, spot: int, instead: int | None) -> None:
        """The pile was left on the table. It is still theirs to pick up, unless they took another instead."""
        source, cards = self.piles[spot]
        self.piles[spot] = source, cards - table.ledger.move(self.given[spot], source, cards).cards
        if instead is not None:
            del self.piles[spot]
            self.given[instead] = self.given.pop(spot)
            self.piles[instead] = pile(instead), table.ledger.move(pile(instead), self.given[instead]).cards

    def give_back_one(self, table: Table, spot: int) -> None:
        source, cards = self.piles[spot]
        self.piles[spot] = source, cards - table.ledger.move(self.given[spot], pile(spot), min(1, cards)).cards

    def pay(self, table: Table) -> None:
        """Hand the chosen piles to the verdict's seats, the largest to the earliest."""
        ledger, seats, splat = table.ledger, self.verdict.seats, self.verdict.callout is Callout.SPLAT
        takers = dict(zip(sorted(self.piles, key=lambda spot: (-self.piles[spot][1], spot)), cycle(seats)))
        for spot, seat in takers.items():
            source, cards = self.piles[spot]
            self.given[spot] = ledger.move(source, BOX if splat else draw(seat), cards).target
        payers = [seat for seat in table.holding_cards() if splat and seat not in seats]
        self.payments = [ledger.move(draw(payer), draw(seat), 1) for payer, seat in zip(payers, cycle(seats))]
        spots = tuple(sorted(takers))
        self.verdict = replace(
            self.verdict,
            spots=spots,
            takers=() if splat else tuple(takers[spot] for spot in spots),
            payers=tuple(payers),
            draw_cards=ledger.draw_cards,
        )

    def fine(self, table: Table) -> None:
        (seat,) = self.verdict.seats
        own = table.setup.spots_of(seat)
        spot = next((spot for spot in own if table.ledger[pile(spot)]), own[0])
        if table.ledger[draw(seat)]:
            self.payments = [table.ledger.move(draw(seat), pile(spot), 1)]
            table.tops[spot].tuck_owed = True
            self.verdict = replace(self.verdict, spots=(spot,), payers=(seat,), draw_cards=table.ledger.draw_cards)
