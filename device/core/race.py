"""Who was first. This knows slaps and time, and nothing of what the cards mean."""

from collections.abc import Callable, Mapping, Sequence
from typing import Generic, Protocol, TypeVar

from device.core.rulings import Slap
from device.core.time import SECOND

RUNNER_UP_NS = SECOND  # A right slap this near the winner's is reported with its gap.


class Entry(Protocol):
    @property
    def slap(self) -> Slap: ...


E = TypeVar("E", bound=Entry)


class Race(Generic[E]):
    def __init__(self, head_starts_ns: Mapping[int, int], tie_window_ns: int) -> None:
        self._head_starts_ns, self._tie_window_ns = head_starts_ns, tie_window_ns
        self.entries: list[E] = []

    def settled_ns(self, yet_to_slap: Sequence[int]) -> int | None:
        """When none of these seats can any longer beat or tie the leader."""
        if not self.entries:
            return None
        longest_ns = max((self._head_starts_ns[seat] for seat in yet_to_slap), default=0)
        settled_ns = min(entry.slap.counts_ns for entry in self.entries) + longest_ns + self._tie_window_ns
        return max(settled_ns, *(entry.slap.at_ns for entry in self.entries))

    def take_leader(self, cards: Callable[[int], int]) -> E:
        """Equal times go to the seat with fewer cards."""
        self.entries.sort(key=lambda entry: (entry.slap.counts_ns, cards(entry.slap.seat), entry.slap.seat))
        return self.entries.pop(0)

    def take_level_with(self, leader: E, eligible: Callable[[E], bool]) -> E | None:
        for entry in self.entries:
            if entry.slap.counts_ns - leader.slap.counts_ns <= self._tie_window_ns and eligible(entry):
                self.entries.remove(entry)
                return entry
        return None
