"""A referee for any slap game: it sees no cards, and says only who was first and by how much."""

import heapq
from dataclasses import dataclass

from device.core.events import Button, Event, Press
from device.core.race import Race
from device.core.rulings import First, Ruling, RunnerUp, Slap
from device.core.setup import Setup
from device.core.time import MS, SECOND
from device.games.go_bananas.timing import RUNNER_UP_NS

RACE_NS = 2 * SECOND  # Slaps this soon after the first, beyond any head start, were for the same cards.


@dataclass(frozen=True)
class _Entry:
    slap: Slap


class FirstSlap:
    """Used as `Referee` is."""

    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self._head_starts_ns = {seat: setup.player(seat).head_start_ms * MS for seat in setup.seats}
        self._race: Race[_Entry] = Race(self._head_starts_ns, setup.rules.tie_window_ms * MS)
        self._inbox: list[tuple[int, int, Button]] = []
        self._slapped: set[int] = set()
        self._over_ns = -1
        self._first: First | None = None
        self._races = 0

    def hear(self, event: Event) -> None:
        if isinstance(event, Press):
            heapq.heappush(self._inbox, (event.at_ns, event.seat, event.button))

    def advance(self, until_ns: int) -> list[Event | Ruling]:
        lines: list[Event | Ruling] = []
        while True:
            settled_ns = self._race.settled_ns([seat for seat in self.setup.seats if seat not in self._slapped])
            if self._inbox and self._inbox[0][0] <= min(until_ns, until_ns if settled_ns is None else settled_ns):
                lines.append(press := Press(*heapq.heappop(self._inbox)))
                self._enter(press)
            elif settled_ns is not None and settled_ns <= until_ns:
                lines += self._rule(settled_ns)
            else:
                return lines

    def _enter(self, press: Press) -> None:
        if press.button is not Button.SLAP:
            return
        if press.at_ns > self._over_ns and not self._race.entries:
            self._slapped, self._first = set(), None
            self._over_ns = press.at_ns + RACE_NS + max(self._head_starts_ns.values())
        if press.seat not in self._slapped:
            self._slapped.add(press.seat)
            slap = Slap(press.seat, press.at_ns, self._head_starts_ns[press.seat], None, None, None)
            self._race.entries.append(_Entry(slap))

    def _rule(self, now_ns: int) -> list[Ruling]:
        leader = self._race.take_leader(lambda _: 0)
        if self._first is None:
            level, self._races = self._race.take_level_with(leader, lambda _: True), self._races + 1
            self._first = First(now_ns, self._races, (leader.slap, level.slap) if level else (leader.slap,))
            return [self._first]
        behind_ns = leader.slap.counts_ns - self._first.slaps[0].counts_ns
        return [RunnerUp(now_ns, self._races, leader.slap, behind_ns)] if behind_ns <= RUNNER_UP_NS else []
