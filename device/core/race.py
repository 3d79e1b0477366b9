"""Who was first. This knows slaps and time, and nothing of what the cards mean."""

from collections.abc import Callable, Mapping, Sequence
from hashlib import blake2s
from typing import Generic, Protocol, TypeVar

from device.core.rulings import Slap
from device.core.time import MS, SECOND

RACE_NS = 2 * SECOND  # With no camera, slaps this soon after the first, beyond any head start, were for the same cards.
RUNNER_UP_NS = SECOND  # A right slap this near the winner's is reported with its gap.


class Entry(Protocol):
    @property
    def slap(self) -> Slap: ...


E = TypeVar("E", bound=Entry)


class Race(Generic[E]):
    def __init__(self, head_starts_ns: Mapping[int, int], tie_window_ns: int) -> None:
        self.head_starts_ns, self.tie_window_ns = head_starts_ns, tie_window_ns
        self.entries: list[E] = []

    def leader(self, cards: Callable[[int], int]) -> E:
        """Equal times go to the seat with fewer cards, and then by a lot that a replay draws the same way."""

        def rank(entry: E) -> tuple[int, int, bytes]:
            slap = entry.slap
            return slap.counts_ns, cards(slap.seat), _lot(slap.counts_ns, slap.seat)

        if len(self.entries) > 1:
            self.entries.sort(key=rank)
        return self.entries[0]

    def fairest(self, leader: E, cards: Callable[[int], int]) -> E:
        """For a prize that cannot be shared: of the slaps that are too close to call, that with the fewest cards."""
        level = [leader, *self.level_with(leader)]
        return min(level, key=lambda it: (cards(it.slap.seat), _lot(leader.slap.counts_ns, it.slap.seat)))

    @staticmethod
    def too_close(one: E, other: E, resolution_ms: int) -> bool:
        gap_ns = abs(one.slap.counts_ns - other.slap.counts_ns)
        return one.slap.seat != other.slap.seat and gap_ns <= resolution_ms * MS

    def decided_ns(self, leader: E, yet_to_slap: Sequence[int]) -> int:
        """When the leader can no longer be beaten or tied, by these seats or by those that have slapped since."""
        level_ns = leader.slap.counts_ns + self.tie_window_ns
        chances_ns = [level_ns + self.head_starts_ns[seat] for seat in yet_to_slap]
        chances_ns += [min(it.slap.at_ns, level_ns + it.slap.head_start_ns) for it in self.entries]
        return max(level_ns, *chances_ns)

    def level_with(self, leader: E) -> list[E]:
        level_ns = leader.slap.counts_ns + self.tie_window_ns
        return [entry for entry in self.entries if entry is not leader and entry.slap.counts_ns <= level_ns]

    def overtaken(self, slap: Slap) -> bool:
        """Whether a slap that is still waiting came sooner by the clock, and is behind only by a head start."""
        return any(entry.slap.at_ns < slap.at_ns for entry in self.entries)


def _lot(at_ns: int, seat: int) -> bytes:
    return blake2s(f"{at_ns} {seat}".encode()).digest()
