"""When the game is over, who won, and when that has to be taken back."""

from device.core.rulings import Ending, Notice, Reopened, Result
from device.core.time import SECOND
from device.games.go_bananas.flips import belies_the_count, is_new_card
from device.games.go_bananas.table import Table
from device.games.go_bananas.timeline import Visit
from device.games.go_bananas.timing import (
    ANSWER_NS,
    LAST_ROUND_NS,
    OVERDUE_NS,
    SAME_FLIP_NS,
    SECOND_THOUGHTS_NS,
    TOGETHER_NS,
)


class Finish:
    def __init__(self, table: Table) -> None:
        self._table, self._timeline = table, table.timeline
        self.result: Result | None = None
        self.paused_ns: int | None = None
        self.limit_ns: int | None = None
        self._not_before_ns = 0
        self._asked_in = self._asked_ns = 0  # The round, and the time, in which `ask` last asked.
        self._afterwards: dict[int, Visit] = {}  # New cards seen since the result, by spot.

    def start_clock(self, at_ns: int) -> None:
        limit_s = self._table.setup.rules.time_limit_s
        if limit_s is not None and self.limit_ns is None:
            self.limit_ns = (at_ns if self.paused_ns is None else self.paused_ns) + limit_s * SECOND

    def pause(self, at_ns: int) -> None:
        if self.paused_ns is None:
            self.paused_ns = at_ns

    def resume(self, at_ns: int) -> None:
        if self.paused_ns is not None:
            if self.limit_ns is not None:
                self.limit_ns += at_ns - self.paused_ns
            self.paused_ns = None
            self.hold_open(at_ns)

    def hold_open(self, at_ns: int) -> None:
        """Whoever is putting things right may have more to say."""
        self._not_before_ns = at_ns + LAST_ROUND_NS

    def due_ns(self) -> int | None:
        """When the game ends if nothing else happens."""
        table, this = self._table, self._table.round
        if this.complete_ns is None or not this.number:
            return None
        over_ns = max(this.complete_ns, this.closed_ns or 0) + LAST_ROUND_NS
        over_ns = max(over_ns, self._not_before_ns)
        if len(table.still_playing()) < 2:
            return over_ns
        ends_ns = [] if self.limit_ns is None else [max(over_ns, self.limit_ns)]
        if len(table.holding_cards()) < 2 and self._asked_in == this.number:
            ends_ns.append(max(over_ns, self._asked_ns + ANSWER_NS))
        return min(ends_ns, default=None)

    def question_ns(self) -> int | None:
        """When to ask for a card, if the game goes on only for players who have flipped more than their count."""
        table, this = self._table, self._table.round
        if self._asked_in == this.number or not len(table.holding_cards()) < 2 <= len(table.still_playing()):
            return None
        return max(this.complete_ns or 0, this.closed_ns or 0, table.lifted_ns) + LAST_ROUND_NS

    def ask(self) -> None:
        table = self._table
        self._asked_in, self._asked_ns = table.round.number, self._timeline.now_ns
        for seat in sorted(table.maybe_in.difference(table.holding_cards())):
            table.tell(seat, Notice.ASKED)

    def forbids_round(self, first: Visit) -> bool:
        table, by_ns = self._table, first.at_ns + TOGETHER_NS
        if self.paused_ns is not None:
            return False
        if self.limit_ns is not None and first.at_ns >= self.limit_ns:
            return True
        # Someone thought to have no cards may be about to show otherwise.
        following = [
            visit.spot
            for visit in (*table.stirred.values(), *self._timeline.hands(by_ns))
            if is_new_card(table, visit) or belies_the_count(table, visit, first.at_ns)
        ]
        hidden = [
            spot for spot in table.setup.spots if self._timeline.is_hidden(spot) and spot in table.round.landed_ns
        ]
        flipping = {table.setup.seat_at(spot) for spot in (first.spot, *table.carried_over(first), *following)}
        if len(flipping | table.still_playing()) > 1:
            return False
        self._timeline.wait(by_ns)
        # Nor does it end while an arm hides the pile of somebody who flipped last time.
        return flipping.issuperset(map(table.setup.seat_at, hidden))

    def declare(self, ending: Ending | None = None) -> None:
        table, draw_cards = self._table, self._table.ledger.draw_cards
        ending = ending or (Ending.LAST_WITH_CARDS if len(table.holding_cards()) < 2 else Ending.TIME_UP)
        level = [seat for seat in table.setup.seats if draw_cards[seat - 1] == max(draw_cards)]
        winners = tuple(seat for seat in level if seat not in table.out) or tuple(level)
        self.result, self._afterwards = Result(self._timeline.now_ns, winners, draw_cards, ending), {}
        self._timeline.say(self.result)

    def review(self, at_ns: int) -> None:
        """After anything that may have changed the counts."""
        self.hold_open(at_ns)
        if self.result and self.result.draw_cards != self._table.ledger.draw_cards:
            ending = self.result.ending
            self._reopen()
            if ending is not Ending.LAST_WITH_CARDS:
                self.declare(ending)
            else:  # Play goes on, so what was flipped in the meantime counts.
                self._timeline.visits += self._afterwards.values()

    def see_pickup(self, visit: Visit) -> None:
        self._afterwards.pop(visit.spot, None)
        if self.result:
            self.review(visit.at_ns)

    def see_afterwards(self, visit: Visit) -> None:
        """Two players flipping together means that play goes on. One pile changing is only tidying up."""
        table, result = self._table, self.result
        if not result or result.ending is not Ending.LAST_WITH_CARDS or not visit.moved:
            return
        self._afterwards[visit.spot] = visit
        flip = [
            other
            for other in self._afterwards.values()
            for plainly in [is_new_card(table, visit) and is_new_card(table, other)]
            if visit.at_ns - other.at_ns <= (OVERDUE_NS if plainly else SAME_FLIP_NS)
        ]
        seats = {table.setup.seat_at(other.spot) for other in flip}
        contradicts = any(
            not result.draw_cards[table.setup.seat_at(other.spot) - 1]
            and (
                is_new_card(table, other)
                or any(belies_the_count(table, other, it.at_ns) for it in flip if it is not other)
            )
            for other in flip
        )
        if len(seats) > 1 and contradicts and visit.at_ns - result.at_ns <= SECOND_THOUGHTS_NS:
            self._reopen()
            for seat in sorted(seats):
                table.find_card(seat)
            for other in self._afterwards.values():
                if other not in flip and other.shown:  # No flip, but it is what that pile now shows.
                    table.see(other, other.shown)
            self._timeline.visits += flip

    def _reopen(self) -> None:
        self.result = None
        self._timeline.say(Reopened(self._timeline.now_ns))
