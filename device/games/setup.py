"""What is settled before a game begins: who plays, where, and by which house rules. Seats and spots count from 1."""

from dataclasses import dataclass, field

from device.core.events import Button
from device.core.names import printable_name
from device.games.house_rules import HouseRules, check_range

MIN_PLAYERS, MAX_PLAYERS = 2, 6
MAX_CARDS = 500
MAX_HEAD_START_MS, MAX_RESOLUTION_MS = 2000, 200
MIDDLE = 0  # In place of a seat, for a spot that is nobody's.


def usual_spots(players: int) -> tuple[int, ...]:
    """Whose each spot is, in order of seat."""
    return (1, 1, 2, 2) if players == 2 else tuple(range(1, players + 1))


@dataclass(frozen=True)
class Player:
    name: str
    head_start_ms: int = 0
    needs_callout: bool = True

    def __post_init__(self) -> None:
        check_range("head_start_ms", self.head_start_ms, 0, MAX_HEAD_START_MS)
        if not printable_name(self.name):
            raise ValueError("a player's name must not be blank")

    def slaps_with(self, button: Button) -> bool:
        return button is Button.SLAP or not self.needs_callout


@dataclass(frozen=True)
class Setup:
    """Make one with `Game.setup`, which also checks the spots."""

    players: tuple[Player, ...]
    spot_seats: tuple[int, ...]  # Whose each spot is.
    cards: int = 55
    rules: HouseRules = field(default_factory=HouseRules)
    game: str = "go-bananas"  # Its key in `catalog.GAMES`.
    resolution_ms: int = 0  # The buttons cannot tell the order of presses that are closer than this.

    def __post_init__(self) -> None:
        check_range("the number of players", len(self.players), MIN_PLAYERS, MAX_PLAYERS)
        check_range("resolution_ms", self.resolution_ms, 0, MAX_RESOLUTION_MS)
        fewest = max(len(self.spot_seats), len(self.players)) if self.spot_seats else 0
        check_range("cards", self.cards, fewest, MAX_CARDS)

    @property
    def seats(self) -> range:
        return range(1, len(self.players) + 1)

    @property
    def spots(self) -> range:
        return range(1, len(self.spot_seats) + 1)

    @property
    def one_pile(self) -> bool:
        return len(self.spot_seats) == 1

    def player(self, seat: int) -> Player:
        return self.players[seat - 1]

    def seat_at(self, spot: int) -> int:
        return self.spot_seats[spot - 1]

    def spots_of(self, seat: int) -> list[int]:
        return [spot for spot, owner in enumerate(self.spot_seats, 1) if owner == seat]
