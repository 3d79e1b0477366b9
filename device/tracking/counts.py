"""How many cards each player holds, and how far each count can be trusted."""

from collections import Counter
from collections.abc import Iterable, Sequence

from device.core.ledger import DRIFT, Ledger, draw, pile
from device.tracking.piles import Visit

UNSEEN_DRIFT = 4  # Cards stick together and payments are skipped, so any count may be this far out with no sign of it.
CARDS_FOR_ONE_MORE = 20


class Counts(Ledger):
    def __init__(self, hands: Sequence[int], cards: int) -> None:
        super().__init__(hands, cards)
        self.margins: Counter[int] = Counter()  # By seat: how far out its count may be, going by what was seen.
        self._written_off: dict[int, int] = {}
        self._laid: list[tuple[int, Visit]] = []  # By whom.

    @property
    def holders(self) -> list[int]:
        return [seat for seat in self.seats if self[draw(seat)]]

    @property
    def in_doubt(self) -> frozenset[int]:
        return frozenset(seat for seat, margin in self.margins.items() if margin)

    def doubt(self, seats: Iterable[int], cards: int = 1) -> None:
        for seat in seats:
            self.margins[seat] += cards

    def may_have_none(self, seat: int) -> bool:
        return self[draw(seat)] <= UNSEEN_DRIFT + self.margins[seat]

    def surely_has_cards(self, seat: int) -> bool:
        """A stricter test, which allows for drift having built up over a long game."""
        return self[draw(seat)] > UNSEEN_DRIFT + self.margins[seat] + len(self._laid) // CARDS_FOR_ONE_MORE

    def lay(self, seat: int, visit: Visit) -> None:
        self.find_card(seat)
        self.move(draw(seat), pile(visit.spot), 1)
        self._laid.append((seat, visit))

    def take_back(self, seat: int, visit: Visit) -> None:
        self.move(pile(visit.spot), draw(seat), 1)
        self._laid.remove((seat, visit))

    def laid_after(self, at_ns: int) -> list[tuple[int, int]]:
        """The seat and spot of each card that has been counted, but came later than this."""
        return [(seat, visit.spot) for seat, visit in self._laid[-50:] if visit.at_ns > at_ns]

    def find_card(self, seat: int) -> None:
        """Whoever plays a card, or says that they have one, had one whatever the count says."""
        if not self[draw(seat)]:
            self.move(DRIFT, draw(seat), self._written_off.pop(seat, 0) or 1)
            self.margins[seat] = max(1, self.margins[seat])

    def write_off(self, seat: int) -> None:
        """They have shown that they have no cards. If they play one after all, their old count comes back."""
        if cards := self.move(draw(seat), DRIFT).cards:
            self._written_off[seat] = cards
        self.margins[seat] = 0

    def correct(self, seat: int, cards: int) -> None:
        self.set(draw(seat), cards)
        self._written_off.pop(seat, None)
        self.margins[seat] = 0
