"""One round: which cards are due, which have landed, and who may still claim."""

from dataclasses import dataclass, field

from device.core.events import Kind
from device.games.setup import Setup


@dataclass
class Round:
    setup: Setup
    number: int
    began_ns: int
    owed: dict[int, int]  # Cards still to be flipped, by seat.
    landed_ns: dict[int, int] = field(default_factory=dict)  # By spot.
    presumed: set[int] = field(default_factory=set)  # Spots whose flip was inferred from timing alone.
    doubtful: set[int] = field(default_factory=set)  # Spots whose card may not be this round's after all.
    carried: set[int] = field(default_factory=set)  # Spots whose card came just ahead of the round.
    perhaps: set[int] = field(default_factory=set)  # Spots where a late card may have repeated the old face.
    claimed: set[int] = field(default_factory=set)  # Seats that have had their claim, or sit this round out.
    just_out: set[int] = field(default_factory=set)  # Seats that went out as it began.
    untidy: bool = False  # Its first card came while piles were being put to rights.
    overdue: bool = False
    complete_ns: int | None = None
    closed_ns: int | None = None
    tops_at_close: dict[int, Kind | None] = field(default_factory=dict)

    def is_due(self, spot: int) -> bool:
        return spot not in self.landed_ns and self.owed[self.setup.seat_at(spot)] > 0

    def has_flipped(self, seat: int) -> bool:
        return any(spot in self.landed_ns for spot in self.setup.spots_of(seat))

    def land(self, spot: int, at_ns: int) -> None:
        seat = self.setup.seat_at(spot)
        self.date(spot, at_ns)
        self.perhaps.discard(spot)
        self.excuse(seat, self.owed[seat] - 1, at_ns)

    def date(self, spot: int, at_ns: int) -> None:
        self.landed_ns[spot] = at_ns
        if self.complete_ns is not None:
            self.complete_ns = max(self.complete_ns, at_ns)

    def excuse(self, seat: int, at_most: int, at_ns: int) -> None:
        self.owed[seat] = max(0, min(self.owed[seat], at_most))
        if self.complete_ns is None and not any(self.owed.values()):
            self.complete_ns = max([at_ns, *self.landed_ns.values()])

    def since_other_flip(self, spot: int, at_ns: int) -> int | None:
        return min((abs(at_ns - landed) for other, landed in self.landed_ns.items() if other != spot), default=None)
