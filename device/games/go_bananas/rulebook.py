"""The rules of Go Bananas!."""

from collections.abc import Iterator

from device.core.events import Callout
from device.core.rulings import Outcome, Verdict
from device.core.time import MS, SECOND
from device.games.go_bananas.cards import KINDS, USUAL_DECK, pairs_on
from device.games.rulebook import OVERDUE_NS, Match, Rulebook, Table, Tempo, Turn
from device.games.setup import Setup

LAST_ROUND_NS, LAST_PLAYER_NS = 5 * SECOND, 2500 * MS
SLIPS_BEFORE_COOLING_OFF = 3
BOUNCE_NS = SECOND  # A hand that comes down twice in this time has made one mistake.


class GoBananas(Rulebook):
    copies_of_a_face = max(USUAL_DECK.values())
    ties = early_slaps = knocks_out = True

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup, dict.fromkeys(KINDS, 0) | USUAL_DECK)
        self._house = setup.rules
        self._owners = {spot: ((setup.seat_at(spot), spot),) for spot in setup.spots}

    def deal(self) -> list[int]:
        return [self.setup.cards // len(self.setup.players)] * len(self.setup.players)

    def turns(self, table: Table) -> Iterator[Turn]:
        """Everybody flips at once, a card on each of their spots."""
        this = table.round
        for spot, owner in self._owners.items():
            if spot in this.spots or not this.number:
                yield Turn(owner, Tempo.NEXT_ROUND, this.last_card_ns)
            else:
                yield Turn(owner, Tempo.TOGETHER, this.began_ns, begins_round=False)
                yield Turn(owner, Tempo.AFTER_A_MISS, this.began_ns)

    def matches(self, table: Table) -> list[Match]:
        """A pile is live once it has this round's card, or if none is due."""
        due = self._due(table)
        return self._pairs(table, [spot for spot in self._owners if spot not in due])

    def lookalikes(self, table: Table) -> list[Match]:
        """Last round's card may be taken for this round's."""
        return self._pairs(table, list(self._owners)) if self._due(table) else []

    def may_claim(self, table: Table, seat: int) -> bool:
        lately = table.verdicts(table.round.previous_ns) if self._house.cool_off else []
        cooling_off = any(verdict.seats == (seat,) and self.cools_off(table, verdict) for verdict in lately)
        return super().may_claim(table, seat) and not cooling_off and self._is_in(table, seat)

    def mistake(self, table: Table, seat: int, arriving: bool) -> Outcome | None:
        if not (self.may_claim(table, seat) or self._pays_again(table, seat)):
            return None
        waiting = arriving or self._due(table)
        return Outcome.EARLY if waiting and table.now_ns - table.round.began_ns < OVERDUE_NS else Outcome.SLIP

    def cools_off(self, table: Table, slip: Verdict) -> bool:
        verdicts = table.verdicts(0) if self._house.cool_off else []
        slips = [other.number for other in verdicts if other.outcome is Outcome.SLIP and other.seats == slip.seats]
        return slip.number in slips[SLIPS_BEFORE_COOLING_OFF - 1 :]

    def keeps_piles(self, callout: Callout | None) -> bool:
        return callout is not Callout.SPLAT

    def last_call_ns(self, table: Table) -> int:
        """Somebody who flips alone has won already."""
        return LAST_ROUND_NS if len(table.round.seats) > 1 else LAST_PLAYER_NS

    def _pairs(self, table: Table, spots: list[int]) -> list[Match]:
        takes_all = self._house.gator_takes_all
        pairs = pairs_on({spot: table.card(spot) for spot in spots})
        return [Match(pair, call, every_pile=takes_all and call is Callout.GATOR) for pair, call in pairs.items()]

    def _due(self, table: Table) -> list[int]:
        """The spots that are still to have this round's card."""
        down = table.round.spots
        return [spot for spot, ((seat, _),) in self._owners.items() if spot not in down and table.has_cards(seat)]

    def _is_in(self, table: Table, seat: int) -> bool:
        """Flipping your last card leaves you in for that round. The game needs two."""

        def plays(player: int) -> bool:
            return player in table.round.seats or table.has_cards(player)

        rivals = len(table.round.seats) > 1 or any(plays(other) for other in self.setup.seats if other != seat)
        return rivals and (self._house.nobody_out or plays(seat))

    def _pays_again(self, table: Table, seat: int) -> bool:
        """By the book every mistake costs a card, even once a player's claim is spent."""
        if not self._house.by_the_book or not self._is_in(table, seat):
            return False
        return not any(seat in verdict.seats for verdict in table.verdicts(table.now_ns - BOUNCE_NS))
