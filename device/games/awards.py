"""The verdicts of a game and the cards that each one moved, kept so that any of them can be taken back."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import cycle

from device.core.events import Callout
from device.core.ledger import DRIFT, Ledger, Move, Place, draw, pile
from device.core.rulings import Outcome, Verdict

WON = (Outcome.WIN, Outcome.TIE)
FAULTS = (Outcome.SLIP, Outcome.EARLY)
RECENT = 30  # More verdicts than two rounds have.


@dataclass
class Spoils:
    """The cards of one pile, wherever they have gone since."""

    cards: int
    place: Place
    collected: bool = False  # The pile has been seen to leave the table.

    def send(self, ledger: Ledger, target: Place) -> None:
        """Only the cards that are still there can move."""
        self.cards, self.place = ledger.move(self.place, target, self.cards).cards, target


@dataclass(eq=False)
class Award:
    verdict: Verdict
    piles: dict[int, Spoils] = field(default_factory=dict)  # By spot.
    payments: list[Move] = field(default_factory=list)
    fitting: dict[tuple[int, ...], Callout] = field(default_factory=dict)  # Other piles that the winner may have meant.
    closes: bool = False  # Nobody else can claim in its round, even if it is undone: they have all seen the cards.
    on_trust: bool = False  # The table gave it, so whichever piles are picked up belong to it.
    given_ns: int = 0  # When it did.
    doubted: int = 0  # Cards that left the table after this void, for all that is known to anybody.
    round_unseen: bool = False  # It is for a flip that the camera missed, and only shares the last round's number.
    also_closes: int | None = None  # That flip's own round, if it came to be seen after all.
    undone: bool = False

    @property
    def is_win(self) -> bool:
        return not self.undone and self.verdict.outcome in WON

    @property
    def is_void(self) -> bool:
        return not self.undone and self.verdict.outcome is Outcome.VOID

    def takers(self, seats: Sequence[int]) -> dict[int, int]:
        """By spot. These seats take the piles in turn: the biggest first, and among equals the lowest spot."""
        return dict(zip(sorted(self.piles, key=lambda spot: (-self.piles[spot].cards, spot)), cycle(seats)))

    def fine(self, ledger: Ledger, spot: int) -> None:
        (seat,) = self.verdict.seats
        self.payments = [ledger.move(draw(seat), pile(spot), 1)] if ledger[draw(seat)] else []
        spots, payers = ((spot,), (seat,)) if self.payments else ((), ())
        self.verdict = replace(self.verdict, spots=spots, payers=payers)

    def reverse(self, ledger: Ledger) -> None:
        """Whoever paid is repaid in any case."""
        for move in self.payments:
            ledger.move(move.target if ledger[move.target] else DRIFT, move.source, move.cards)
        for spot, spoils in self.piles.items():
            spoils.send(ledger, pile(spot))
        self.payments = []


class Awards(list[Award]):
    """In the order in which they were given."""

    def __init__(self) -> None:
        super().__init__()
        self.next_number = 1
        self.undone: list[Award] = []  # The latest last.

    def add(self, award: Award) -> None:
        self.append(award)
        self.next_number += 1

    def of_round(self, number: int) -> list[Award]:
        return [award for award in self[-RECENT:] if award.verdict.round == number]

    def closing(self, number: int) -> Award | None:
        recent = reversed(self[-RECENT:])
        return next((it for it in recent if it.closes and number in (it.verdict.round, it.also_closes)), None)

    def numbered(self, number: int | None, undone: bool | None = None) -> Award | None:
        """The latest, unless a number is given. `undone` restricts the choice."""
        awards = (award for award in reversed(self.undone if undone else self) if undone in (None, award.undone))
        return next((award for award in awards if number in (None, award.verdict.number)), None)

    def rival_of(self, award: Award) -> Award | None:
        """Another verdict that has won the same round."""
        same_round = (other for other in self if other is not award and other.verdict.round == award.verdict.round)
        return next((it for it in same_round if it.is_win and not (it.round_unseen or award.round_unseen)), None)

    def withdraw(self, award: Award, ledger: Ledger) -> None:
        for spot in award.verdict.spots if award.verdict.outcome is Outcome.SLIP and award.payments else ():
            later = (other.piles[spot] for other in self[self.index(award) :] if spot in other.piles)
            if spoils := next((its for its in later if its.cards), None):  # The penalty card has gone with the pile.
                spoils.cards -= ledger.move(spoils.place, pile(spot), 1).cards
        award.reverse(ledger)
