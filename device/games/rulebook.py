"""What a card game's rules must say. They are asked about a table on which everything is known."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Mapping, Sequence
from enum import Enum, auto
from itertools import cycle
from typing import Any, NamedTuple, Protocol

from device.core.events import Callout, Kind
from device.core.rulings import Outcome, Verdict
from device.core.time import SECOND
from device.games.setup import Setup

OVERDUE_NS = 4 * SECOND  # A card that is owed holds a round up for no longer than this.


class Tempo(Enum):
    """How soon a card is expected. The tracker has the figures."""

    TOGETHER = auto()  # With the round's first card.
    IN_TURN = auto()
    NEXT_ROUND = auto()  # When the players have had a look.
    AFTER_A_MISS = auto()  # The same, from a player who left the last round out.
    WHEN_READY = auto()
    CANNOT_STOP = auto()  # From a hand that was on its way when the cards were won.
    BY_MISTAKE = auto()


class Turn(NamedTuple):
    """A card that may come next. It is laid by the first of these seats that has one, on the spot given with it."""

    layers: tuple[tuple[int, int], ...]
    tempo: Tempo
    since_ns: int
    begins_round: bool = True


class Round(NamedTuple):
    """Everybody has one claim in each."""

    number: int = 0
    began_ns: int = -60 * SECOND
    last_card_ns: int = -60 * SECOND
    previous_ns: int = -60 * SECOND  # When the round before began.
    spots: tuple[int, ...] = ()  # Those that have had a card in it, once for each card.
    seats: frozenset[int] = frozenset()  # Those that laid them.
    interrupted: bool = False  # By a slap.
    won: bool = False


class Table(Protocol):
    @property
    def now_ns(self) -> int: ...

    @property
    def round(self) -> Round: ...

    @property
    def order(self) -> Any:
        """What the rulebook last said of the order of play."""

    def height(self, spot: int) -> int:
        """How many cards have been played on a pile. Penalty cards are left out."""

    def card(self, spot: int, place: int = -1) -> Kind | None:
        """The top is -1 and the bottom 0. None is no card, or one that is face down."""

    def laid_ns(self, spot: int, place: int = -1) -> int: ...

    def has_cards(self, seat: int) -> bool: ...

    def verdicts(self, since_ns: int) -> list[Verdict]:
        """Those that stand, for slaps since then."""


class Match(NamedTuple):
    """Something that may be claimed."""

    spots: tuple[int, ...]  # The piles that show it.
    callout: Callout | None = None
    pattern: str | None = None  # A key of `Wording.patterns`.
    places: tuple[int, ...] = ()  # Of the cards that show it, if they are in one pile.
    every_pile: bool = False  # It wins them all.


class Rulebook(ABC):
    """A game supplies the abstract methods, and replaces whichever others it plays differently."""

    first_order: Hashable = None
    depth = 1  # How far down a pile a card can matter.
    copies_of_a_face: int | None = None  # In the pack, if that is known.
    ties = False  # Whether two right slaps inside the tie window share a win.
    early_slaps = False  # Whether a wrong slap is early when hands are bringing the next round's cards.
    knocks_out = False  # Whether a player with no cards is out.

    def __init__(self, setup: Setup, deck: Mapping[Kind, int]) -> None:
        """The `deck` has every kind, with the number that a usual pack holds."""
        self.setup, self.deck = setup, deck

    def deal(self) -> list[int]:
        """Every card, from seat 1. Any that a game leaves out stay in the box."""
        each, left_over = divmod(self.setup.cards, len(self.setup.players))
        return [each + (seat <= left_over) for seat in self.setup.seats]

    # Playing.

    @abstractmethod
    def turns(self, table: Table) -> Iterable[Turn]:
        """The cards that may come next. These must not depend on `has_cards` or `card`."""

    def after_card(self, table: Table, seat: int, spot: int) -> Hashable:
        """The order of play, now that this seat's card is on top there."""
        return None

    def after_pickup(self, order: Any, seat: int) -> Hashable:
        """The order of play, once this seat has taken a pile."""
        return None

    def chances(self, order: Any) -> int | None:
        """How many cards the next player may lay to answer a challenge."""
        return None

    def winner_without_a_slap(self, table: Table) -> int | None:
        """Who has won every pile by the cards alone."""
        return None

    # Claiming.

    @abstractmethod
    def matches(self, table: Table) -> list[Match]: ...

    def lookalikes(self, table: Table) -> list[Match]:
        """What a hasty player may take for a match."""
        return []

    def may_claim(self, table: Table, seat: int) -> bool:
        return not any(seat in verdict.seats for verdict in table.verdicts(table.round.began_ns))

    def mistake(self, table: Table, seat: int, arriving: bool) -> Outcome | None:
        """What a slap is that is no right claim, or None if it is free. A card was just landing, if `arriving`."""
        return Outcome.SLIP if self.may_claim(table, seat) else None

    def cools_off(self, table: Table, slip: Verdict) -> bool:
        """Whether it also keeps its player out of the next round."""
        return False

    # Paying.

    def fine_spots(self, seat: int) -> Sequence[int]:
        """A penalty card goes under the first of these piles that holds cards."""
        return self.setup.spots_of(seat) or self.setup.spots

    def keeps_piles(self, callout: Callout | None) -> bool:
        """Otherwise they leave play, and the other players each pay the winner a card."""
        return True

    def share(self, seats: Sequence[int], piles: Mapping[int, int]) -> dict[int, int]:
        """Who takes each pile, given their sizes. Those who tie take turns, from the biggest and the lowest spot."""
        return dict(zip(sorted(piles, key=lambda spot: (-piles[spot], spot)), cycle(seats)))

    # The end.

    def last_call_ns(self, table: Table) -> int:
        """How long cards that would end the game can still be claimed."""
        return 3 * SECOND

    def winners(self, table: Table) -> tuple[int, ...] | None:
        """None while the game goes on. The last player with cards wins, or the last to have laid one."""
        holders = []
        for seat in self.setup.seats:
            holders += [seat] * table.has_cards(seat)
            if len(holders) > 1:
                return None
        return tuple(holders or sorted(table.round.seats))

    def round_from(self, seat: int) -> list[int]:
        """Every seat in order of play, beginning with this one."""
        seats = self.setup.seats
        return [*seats[seat - 1 :], *seats[: seat - 1]]
