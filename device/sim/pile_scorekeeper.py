"""The simulator's own account of a game on one pile, with real cards in real hands.

It deliberately shares no logic with the referee, so that their agreeing means something.
"""

from collections import deque
from collections.abc import Sequence

from device.games.setup import Setup

CHANCES = {"jack": 1, "queen": 2, "king": 3, "ace": 4}


class PileScorekeeper:
    def __init__(self, setup: Setup, pack: Sequence[str]) -> None:
        self._setup = setup
        self.hands = {seat: deque(pack[seat - 1 :: len(setup.seats)]) for seat in setup.seats}
        self.pile: list[str] = []  # From the first card laid.
        self.penalties: list[str] = []  # Under it.
        self.waiting: set[int] = set()  # They slipped with no cards.
        self.challenger: int | None = None
        self.chances = 0
        self._next = 1

    @property
    def counts(self) -> list[int]:
        return [len(hand) for hand in self.hands.values()]

    @property
    def holding(self) -> list[int]:
        return [seat for seat, hand in self.hands.items() if hand]

    @property
    def turn(self) -> int | None:
        """None once a challenge is lost, or if nobody has a card."""
        if self.challenger and not self.chances:
            return None
        able = [seat for seat in self.holding if seat != self.challenger]
        return min(able, key=lambda seat: (seat - self._next) % len(self.hands), default=None)

    @property
    def challenge_is_lost(self) -> bool:
        return self.challenger is not None and self.turn is None

    @property
    def can_be_slapped(self) -> bool:
        ranks, house = [card.split("-")[0] for card in self.pile], self._setup.rules
        third, second, top = ["none", "nothing", "no card", *ranks][-3:]
        if self._setup.game != "ratscrew":
            return top == ("jack" if self._setup.game == "slapjack" else second)
        pips = [1 if rank == "ace" else int(rank) if rank.isdigit() else 99 for rank in (second, top)]
        return (
            top in (second, third)
            or (house.king_and_queen and sorted([second, top]) == ["king", "queen"])
            or (house.top_and_bottom and len(ranks) > 1 and ranks[0] == top)
            or (house.tens and sum(pips) == 10)
            or (house.jokers and top == "joker")
        )

    def lay(self, seat: int) -> str:
        self.pile.append(card := self.hands[seat].popleft())
        rank = card.split("-")[0]
        if self._setup.game == "ratscrew" and rank in CHANCES:
            self.challenger, self.chances, self._next = seat, CHANCES[rank], seat + 1
        elif self.challenger:
            self.chances, self._next = max(0, self.chances - 1), seat
        else:
            self._next = seat + 1
        return card

    def slip(self, seat: int) -> str | None:
        """The card that is paid."""
        if not self.hands[seat]:
            self.waiting.add(seat)
            return None
        self.penalties.append(card := self.hands[seat].popleft())
        return card

    def take(self, seat: int) -> None:
        self.hands[seat] += [*self.penalties, *self.pile]
        self.pile, self.penalties, self.waiting = [], [], set()
        self.lead(seat)

    def lead(self, seat: int) -> None:
        self.challenger, self.chances, self._next = None, 0, seat
