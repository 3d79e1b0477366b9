"""The rules that Snap, Slapjack and Ratscrew share. Each card is a round."""

from collections.abc import Iterator
from typing import NamedTuple

from device.core.rulings import Outcome, Verdict
from device.core.time import MS
from device.games.one_pile.cards import KINDS, USUAL_DECK, WHOLE_PACK, Rules
from device.games.rulebook import Match, Rulebook, Table, Tempo, Turn
from device.games.setup import Setup

PILE = 1
LATE_NS = 550 * MS  # A slap this soon after a winning card was covered costs nothing.
MOST_EXTRA_CARDS = 2  # Hands that cannot stop lay this many on a won pile. With more, the table is playing on.


class Order(NamedTuple):
    first: int  # The turn goes to this seat or, if it has no cards, to the next that has.
    challenger: int | None = None
    chances: int = 0  # Left to answer the challenge. Below 0 once a card too many has been laid.


class OnePile(Rulebook):
    first_order = Order(1)

    def __init__(self, rules: Rules, setup: Setup) -> None:
        super().__init__(setup, dict.fromkeys(KINDS, 0) | USUAL_DECK)
        self._chances = rules.chances
        self._patterns = [it for it in rules.patterns if it.house_rule is None or getattr(setup.rules, it.house_rule)]
        self.depth = max(-min(pattern.places) for pattern in self._patterns)
        self.copies_of_a_face = 1 if setup.cards in WHOLE_PACK else None

    def turns(self, table: Table) -> Iterator[Turn]:
        this, order = table.round, table.order
        layers = tuple((seat, PILE) for seat in self._asked(order))
        anybody = tuple((seat, PILE) for seat in self.round_from(order.first))
        if this.won and table.height(PILE) and len(this.spots) <= MOST_EXTRA_CARDS:
            yield Turn(anybody, Tempo.CANNOT_STOP, this.last_card_ns, begins_round=False)
        if this.won or not table.height(PILE):
            yield Turn(anybody, Tempo.NEXT_ROUND if table.height(PILE) else Tempo.WHEN_READY, this.last_card_ns)
        elif order.challenger and order.chances <= 0:
            yield Turn(anybody, Tempo.BY_MISTAKE, this.last_card_ns)
        else:
            yield Turn(layers, Tempo.WHEN_READY if this.interrupted else Tempo.IN_TURN, this.last_card_ns)

    def after_card(self, table: Table, seat: int, spot: int) -> Order:
        order, following = table.order, seat % len(self.setup.players) + 1
        if chances := self._chances and self._chances.get(table.card(spot) or ""):
            return Order(following, seat, chances)
        # One card too many is a hand that could not stop. After two, the table has counted differently.
        if order.challenger in (None, seat) or order.chances < 0:
            return Order(following)
        return Order(seat, order.challenger, order.chances - 1)

    def after_pickup(self, order: Order, seat: int) -> Order:
        return Order(seat)

    def chances(self, order: Order) -> int | None:
        return order.chances if order.chances > 0 else None

    def winner_without_a_slap(self, table: Table) -> int | None:
        """The challenger, when the chances are used up or nobody is left to pay."""
        order: Order = table.order
        if order.challenger and (order.chances <= 0 or not any(map(table.has_cards, self._asked(order)))):
            return order.challenger
        return None

    def matches(self, table: Table) -> list[Match]:
        """Extra cards on a won pile make none."""
        return self._shown(table, covered_by=0) if len(table.round.spots) == 1 else []

    def lookalikes(self, table: Table) -> list[Match]:
        """What the top card has only just covered, or what extra cards seem to make."""
        if len(table.round.spots) > 1:
            return self._shown(table, covered_by=0)
        just_now = table.height(PILE) and table.now_ns - table.laid_ns(PILE) <= LATE_NS
        return self._shown(table, covered_by=1) if just_now else []

    def may_claim(self, table: Table, seat: int) -> bool:
        """A player with no cards may slap back in. If they slip, they wait until the pile is taken."""
        if not table.height(PILE):
            return False
        own = (verdict for verdict in table.verdicts(table.laid_ns(PILE, 0)) if verdict.seats == (seat,))
        waits = any(self.cools_off(table, verdict) for verdict in own) and not table.has_cards(seat)
        return super().may_claim(table, seat) and not waits

    def mistake(self, table: Table, seat: int, arriving: bool) -> Outcome | None:
        return None if self.lookalikes(table) else super().mistake(table, seat, arriving)

    def cools_off(self, table: Table, slip: Verdict) -> bool:
        return slip.outcome is Outcome.SLIP and not slip.payers

    def winners(self, table: Table) -> tuple[int, ...] | None:
        """A player with no cards is still in while their challenge is open."""
        challenger = table.order.challenger
        if challenger and table.height(PILE) and not table.round.won and not table.has_cards(challenger):
            return None
        payers = [seat for verdict in table.verdicts(table.round.began_ns) for seat in verdict.payers]
        if payers and not any(map(table.has_cards, self.setup.seats)):  # The last card of all paid for a slip.
            return (payers[-1],)
        return super().winners(table)

    def _asked(self, order: Order) -> list[int]:
        return [seat for seat in self.round_from(order.first) if seat != order.challenger]

    def _shown(self, table: Table, covered_by: int) -> list[Match]:
        for pattern in self._patterns:
            if table.height(PILE) - covered_by >= len(pattern.places):
                places = tuple(place - covered_by if place else 0 for place in pattern.places)
                cards = [table.card(PILE, place) or "" for place in places]
                if all(cards) and pattern.fits(cards):
                    return [Match((PILE,), pattern=pattern.name, places=places)]
        return []
