"""Each pile can be won once, however many cards were laid on it and verdicts given."""

from dataclasses import dataclass, field

from device.core.ledger import pile
from device.games.awards import Award, Awards, Spoils
from device.games.one_pile.stack import SPOT

PILE = pile(SPOT)


@dataclass(eq=False)
class Prize:
    """One pile, from its first card until it has gone."""

    spoils: Spoils = field(default_factory=lambda: Spoils(0, PILE))
    awards: list[Award] = field(default_factory=list)
    closing: Award | None = None  # The win or void since which slaps are free, even if it has been undone.
    gone_ns: int | None = None  # When it was picked up.
    extra_cards: int = 0  # Laid on it after it was won.
    doubted: int = 0  # How many cards went with it, if nobody knows to whom.

    @property
    def winner(self) -> int | None:
        return self.closing.verdict.seats[0] if self.closing and self.closing.is_win else None


class PileAwards(Awards):
    def __init__(self) -> None:
        super().__init__()
        self.prizes: dict[Award, Prize] = {}

    def rival_of(self, award: Award) -> Award | None:
        return next((other for other in self.prizes[award].awards if other is not award and other.is_win), None)
