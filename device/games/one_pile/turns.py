"""Who lays the next card. The camera cannot see whose a card is, so the order of play says."""

from dataclasses import dataclass, replace

from device.core.ledger import draw
from device.tracking.counts import Counts


@dataclass(frozen=True)
class Order:
    first: int  # The turn goes to this seat or, if it has no cards, to the next that has.
    challenger: int | None = None
    chances: int = 0  # Left to answer the challenge. Below 0 once a card too many has been laid.
    sure: bool = True  # False once a card may have been put down to the wrong player.

    def turn(self, counts: Counts) -> int | None:
        """None if nobody should lay: the challenge is lost, or there are no cards left."""
        if self.challenger and self.chances <= 0:
            return None
        return next((seat for seat in self._asked(counts)[-1:] if counts[draw(seat)]), None)

    def layer(self, counts: Counts, unlikely: int | None = None) -> int:
        """Who is taken to have laid a card, whether or not one was due."""
        holders = [seat for seat in self._round(counts) if counts[draw(seat)]]
        return min(holders, key=lambda seat: seat in (self.challenger, unlikely), default=self.first)

    def is_sure(self, counts: Counts) -> bool:
        """Not if a doubtful count decides who is skipped."""
        asked = self._asked(counts) if self.chances > 0 or not self.challenger else []
        return self.sure and not any(counts.margins[seat] >= max(1, counts[draw(seat)]) for seat in asked)

    def after(self, seat: int, chances: int, seats: int) -> "Order":
        """Once this seat has laid a card that gives the next player so many `chances`."""
        following, overdue = seat % seats + 1, self.challenger is not None and self.chances <= 0
        sure = self.sure and seat != self.challenger
        if chances:
            return Order(following, seat, chances, sure and not overdue)
        if self.challenger is None:
            return Order(following, sure=sure)
        # One card too many is a hand that could not stop. After two, the table has counted differently.
        if self.chances < 0 or seat == self.challenger:
            return Order(following, sure=False)
        return replace(self, first=seat, chances=self.chances - 1)

    def _round(self, counts: Counts) -> list[int]:
        return [*counts.seats[self.first - 1 :], *counts.seats[: self.first - 1]]

    def _asked(self, counts: Counts) -> list[int]:
        """The seats that are skipped, and then the one whose turn it is."""
        asked = []
        for seat in self._round(counts):
            if seat != self.challenger:
                asked.append(seat)
                if counts[draw(seat)]:
                    break
        return asked
