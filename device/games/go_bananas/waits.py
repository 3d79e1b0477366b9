"""Saying what the referee is waiting for, once each time. Nothing here looks at what the cards are."""

from collections.abc import Iterator

from device.core.rulings import Outcome, Wait, Waiting
from device.games.go_bananas.awards import Award
from device.games.go_bananas.table import Table
from device.games.go_bananas.timing import COVERED_NS, IDLE_NS, PICKUP_NS, UNREAD_NS

Notice = tuple[int, Wait, tuple[int, ...]]  # When it is due, for what, and the seats to name.


class Waits:
    def __init__(self, table: Table) -> None:
        self._table, self._timeline = table, table.timeline
        self._said: set[Notice] = set()
        self.active_ns = 0  # When somebody last did something that counted.

    def next(self, closing: Award | None) -> Notice | None:
        return min((notice for notice in self._notices(closing) if notice not in self._said), default=None)

    def say(self, notice: Notice) -> None:
        self._said.add(notice)
        self._timeline.say(Waiting(self._timeline.now_ns, *notice[1:]))

    def _notices(self, closing: Award | None) -> Iterator[Notice]:
        table, seat_at = self._table, self._table.setup.seat_at
        yield self.active_ns + IDLE_NS, Wait.FLIP, ()
        for visit in self._timeline.visits:
            if visit.outcome is None:
                yield visit.hidden_ns + COVERED_NS, Wait.HIDDEN, (seat_at(visit.spot),)
        if stray := table.stray():
            yield stray.at_ns + UNREAD_NS, Wait.STRAY, ()
        for spot, top in table.tops.items():
            in_play = table.round.closed_ns is None and not (top.bare or table.round.is_due(spot))
            if top.kind is None and in_play and not self._timeline.is_hidden(spot):
                yield top.unread_ns + UNREAD_NS, Wait.UNREAD, (seat_at(spot),)
        award = closing if closing and not closing.undone and closing.verdict.round == table.round.number else None
        if table.gone_unwon():
            void = award and award.verdict.outcome is Outcome.VOID
            yield table.lifted_ns + COVERED_NS, Wait.AWARD if void else Wait.PUT_BACK, ()
        if award and table.round.closed_ns is not None and not award.taken >= set(award.piles):
            yield table.round.closed_ns + PICKUP_NS, Wait.PICKUP, award.verdict.seats
