"""Which buttons are stuck or chattering, by the stamps of their edges alone."""

from collections import defaultdict, deque
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum

from device.core.time import MS, SECOND
from device.io.debounce import CLOSED_NS, QUIET_NS, Edge
from device.settings.pins import Line

# Counting edges would blame a bouncy switch. A stir is an edge with all its bounce, so that a press makes two.
BOUNCE_NS = 12 * MS
WINDOW_NS = 500 * MS
MOST_STIRS = 20  # In the window: twenty presses a second, which is beyond a child drumming with both hands.
# A blip is a contact long enough to count as a press, and too short to be a hand's.
BLIP_NS = 10 * MS
BLIPS, BLIPS_WITHIN_NS = 4, 2 * SECOND
RECOVERED_NS = 3 * SECOND
STUCK_NS = 10 * SECOND


class Trouble(StrEnum):
    STUCK = "stuck"
    CHATTERING = "chattering"


@dataclass
class _Wire:
    closed: bool = False
    last_ns: int = 0
    began_ns: int | None = None  # The first edge since it was last open and quiet.
    trouble: Trouble | None = None
    muted: bool = False
    stirs: deque[int] = field(default_factory=lambda: deque(maxlen=MOST_STIRS + 1))
    blips: deque[int] = field(default_factory=lambda: deque(maxlen=BLIPS))

    def settle(self, now_ns: int) -> None:
        """Let time pass with no edge."""
        still_ns = now_ns - self.last_ns
        if self.began_ns is not None and not self.closed and still_ns >= QUIET_NS:
            if CLOSED_NS <= self.last_ns - self.began_ns < BLIP_NS:
                self.blips.append(self.began_ns)
            self.began_ns = None
        if self.trouble is Trouble.CHATTERING:
            if still_ns < RECOVERED_NS:
                return
            self.trouble = Trouble.STUCK  # And so it stays muted, or the bounce of its release would be a press.
            self.stirs.clear()
            self.blips.clear()
        if self.began_ns is None:
            self.trouble, self.muted = None, False
        elif now_ns - self.began_ns >= STUCK_NS:
            self.trouble = Trouble.STUCK

    def change(self, edge: Edge) -> None:
        if self.began_ns is None:
            self.began_ns = edge.at_ns
        if not self.stirs or edge.at_ns - self.stirs[-1] >= BOUNCE_NS:
            self.stirs.append(edge.at_ns)
        self.closed, self.last_ns = edge.closed, edge.at_ns

    def chattering_since(self) -> int | None:
        if len(self.stirs) > MOST_STIRS and self.last_ns - self.stirs[0] <= WINDOW_NS:
            return self.stirs[0] - WINDOW_NS  # It may have begun too slowly to be noticed.
        if len(self.blips) == BLIPS and self.last_ns - self.blips[0] <= BLIPS_WITHIN_NS:
            return self.blips[0]
        return None


class ButtonHealth:
    def __init__(self, held_at_start: Iterable[Line] = ()) -> None:
        held = {line: _Wire(closed=True, began_ns=0, trouble=Trouble.STUCK) for line in held_at_start}
        self._wires = defaultdict(_Wire, held)
        self._doubts: list[tuple[int, int]] = []

    @property
    def troubles(self) -> dict[Line, Trouble]:
        return {line: wire.trouble for line, wire in self._wires.items() if wire.trouble}

    def see(self, edges: Iterable[Edge], now_ns: int) -> list[Edge]:
        """The edges to debounce. A line that chatters seems to open, and to stay open until it has recovered."""
        passed = []
        for edge in edges:
            wire = self._wires[edge.seat, edge.button]
            wire.settle(edge.at_ns)
            was_closed = wire.closed
            wire.change(edge)
            if (since_ns := wire.chattering_since()) is not None:
                if not wire.muted:
                    self._doubts.append((since_ns, edge.at_ns))
                    if was_closed:
                        passed.append(Edge(edge.at_ns, edge.seat, edge.button, closed=False))
                wire.trouble, wire.muted = Trouble.CHATTERING, True
            if not wire.muted:
                passed.append(edge)
        for wire in self._wires.values():
            wire.settle(now_ns)
        return passed

    def take_doubts(self) -> list[tuple[int, int]]:
        """For each line muted since the last call, the first and last instants at which it may have faked a press."""
        doubts, self._doubts = self._doubts, []
        return doubts
