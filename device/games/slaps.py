"""Slaps that are waiting for a verdict, and the callouts that go with them."""

from dataclasses import dataclass

from device.core.events import Button, Press
from device.core.race import Race
from device.core.rulings import Slap
from device.core.time import MS
from device.games.table import Table

SECONDING_NS = 1_200 * MS  # Players who see the same pair call it within this time of each other.


@dataclass(eq=False)
class Entry:
    slap: Slap
    previous_ns: int | None  # The same seat's slap before this one.
    may_answer: bool  # A question was open.


class Slaps(Race[Entry]):
    def __init__(self, table: Table, tie_window_ns: int) -> None:
        setup = table.setup
        super().__init__({seat: setup.player(seat).head_start_ms * MS for seat in setup.seats}, tie_window_ns)
        self._table, self._window_ns = table, setup.rules.callout_window_ms * MS
        self._callouts: dict[int, list[Press]] = {seat: [] for seat in setup.seats}
        self._slapped_ns: dict[int, int] = {}

    def enter(self, press: Press, may_answer: bool) -> None:
        slap = Slap(press.seat, press.at_ns, self.head_starts_ns[press.seat], None, None, None)
        self.entries.append(Entry(slap, self._slapped_ns.get(press.seat), may_answer))
        self._slapped_ns[press.seat] = press.at_ns

    def note_callout(self, press: Press) -> None:
        assert press.button is not Button.SLAP
        self._callouts[press.seat].append(press)

    def callout(self, entry: Entry, round_began_ns: int) -> Press | None:
        """The last one pressed before the slap, or else the first after it. Waits while one could still come."""
        slap_ns, chosen = entry.slap.at_ns, None
        from_ns = slap_ns - self._window_ns
        if entry.previous_ns is not None:  # One that went with a slap in an earlier round is spent.
            from_ns = max(from_ns, min(round_began_ns, entry.previous_ns + self._window_ns + 1))
        for press in reversed(self._callouts[entry.slap.seat]):
            if press.at_ns < from_ns:
                break
            if press.at_ns <= slap_ns:
                return press
            if press.at_ns <= slap_ns + self._window_ns:
                chosen = press
        if chosen is None:
            self._table.wait(slap_ns + self._window_ns)
        return chosen

    def slapped_since(self, seat: int, at_ns: int) -> bool:
        return self._slapped_ns.get(seat, -1) >= at_ns

    def seconded(self, slap: Slap) -> bool:
        """Whether another player made the same call at about the same time. Waits while one could."""
        for seat, presses in self._callouts.items():
            near = (press for press in presses[-10:] if abs(press.at_ns - slap.at_ns) <= SECONDING_NS)
            if seat != slap.seat and any(press.button.value == slap.callout for press in near):
                return True
        self._table.wait(slap.at_ns + SECONDING_NS)
        return False
