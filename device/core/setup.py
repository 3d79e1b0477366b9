"""What is settled before a game begins: who plays, where, and by which house rules. Seats and spots count from 1."""

from dataclasses import dataclass, field

MIN_PLAYERS, MAX_PLAYERS = 2, 6
MAX_CARDS = 500
MAX_NAME = 40


def usual_spots(players: int) -> tuple[int, ...]:
    """Whose each spot is, in order of seat."""
    return (1, 1, 2, 2) if players == 2 else tuple(range(1, players + 1))


def _within(name: str, value: float, low: int, high: int) -> None:
    if not low <= value <= high:
        raise ValueError(f"{name} is {value}, but must be from {low} to {high}")


@dataclass(frozen=True)
class HouseRules:
    tie_window_ms: int = 10
    callout_window_ms: int = 1000
    time_limit_s: int | None = None
    cool_off: bool = False
    gator_takes_all: bool = False

    def __post_init__(self) -> None:
        _within("tie_window_ms", self.tie_window_ms, 0, 200)
        _within("callout_window_ms", self.callout_window_ms, 50, 5000)
        if self.time_limit_s is not None:
            _within("time_limit_s", self.time_limit_s, 1, 86_400)


@dataclass(frozen=True)
class Player:
    name: str
    head_start_ms: int = 0
    needs_callout: bool = True

    def __post_init__(self) -> None:
        _within("head_start_ms", self.head_start_ms, 0, 2000)
        if not (self.name.strip() and len(self.name) <= MAX_NAME and self.name.isprintable()):
            raise ValueError(f"a player's name must be 1 to {MAX_NAME} printable characters, unlike {self.name[:50]!r}")


@dataclass(frozen=True)
class Setup:
    players: tuple[Player, ...]
    spot_seats: tuple[int, ...]  # Whose each spot is.
    cards: int = 55
    rules: HouseRules = field(default_factory=HouseRules)

    def __post_init__(self) -> None:
        _within("the number of players", len(self.players), MIN_PLAYERS, MAX_PLAYERS)
        each = 2 if len(self.players) == 2 else 1
        if sorted(self.spot_seats) != sorted([*self.seats] * each):
            raise ValueError(
                f"with {len(self.players)} players each seat needs {'two spots' if each == 2 else 'one spot'}, "
                f"but the spots belong to seats {list(self.spot_seats[:20])}"
            )
        _within("cards", self.cards, len(self.spot_seats), MAX_CARDS)

    @property
    def seats(self) -> range:
        return range(1, len(self.players) + 1)

    @property
    def spots(self) -> range:
        return range(1, len(self.spot_seats) + 1)

    def player(self, seat: int) -> Player:
        return self.players[seat - 1]

    def seat_at(self, spot: int) -> int:
        return self.spot_seats[spot - 1]

    def spots_of(self, seat: int) -> list[int]:
        return [spot for spot, owner in enumerate(self.spot_seats, 1) if owner == seat]
