"""From bouncing edges to presses, by their stamps alone."""

import heapq
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import astuple, dataclass
from itertools import count

from device.core.events import Button, Press
from device.core.time import MS
from device.settings.pins import Line

QUIET_NS = 20 * MS  # Bounce lasts a few milliseconds. A line open for this long has really been released.
CLOSED_NS = 2 * MS  # Less contact than this is electrical noise,
PROVE_NS = 40 * MS  # and it must come this soon, so that a noisy line cannot hold up everyone's verdicts.


@dataclass(frozen=True)
class Edge:
    at_ns: int
    seat: int
    button: Button
    closed: bool


@dataclass
class _Contact:
    closed: bool = False
    down: bool = False  # Counted as pressed, and not yet released.
    last_ns: int = 0
    began_ns: int | None = None  # The first edge of what may yet prove to be a press.
    closed_ns: int = 0

    def settle(self, now_ns: int) -> int | None:
        """Let time pass with no edge. Returns the stamp of a press, once it is sure to be one."""
        began_ns, quiet = self.began_ns, not self.closed and now_ns - self.last_ns >= QUIET_NS
        if began_ns is None:
            self.down &= not quiet
        elif self.closed and self.closed_ns + now_ns - self.last_ns >= CLOSED_NS:
            self.began_ns, self.down = None, True
            return began_ns
        elif quiet or (not self.closed and now_ns - began_ns >= PROVE_NS):
            self.began_ns = None
        return None

    def change(self, edge: Edge) -> None:
        # Either direction starts a press: the kernel labels a very short first contact as a release.
        if self.began_ns is None and not self.down:
            self.began_ns, self.closed_ns = edge.at_ns, 0
        elif self.closed:
            self.closed_ns += edge.at_ns - self.last_ns
        self.closed, self.last_ns = edge.closed, edge.at_ns


class Debouncer:
    def __init__(self, held: Iterable[Line] = ()) -> None:
        """A button that is `held` at the start is not pressed until it has been let go."""
        self._contacts = defaultdict(_Contact, {line: _Contact(closed=True, down=True) for line in held})
        self._edges: list[tuple[int, int, Edge]] = []
        self._arrivals = count()
        self._proven: list[Press] = []
        self._reported_ns = -(2**63)

    def add(self, edge: Edge) -> None:
        heapq.heappush(self._edges, (edge.at_ns, next(self._arrivals), edge))

    def advance(self, until_ns: int) -> tuple[list[Press], int]:
        """Given every edge up to `until_ns`: the next presses, and the time up to which there will be no others."""
        while self._edges and self._edges[0][0] <= until_ns:
            edge = heapq.heappop(self._edges)[-1]
            line = edge.seat, edge.button
            self._settle(line, edge.at_ns)
            self._contacts[line].change(edge)
        for line in self._contacts:
            self._settle(line, until_ns)
        unproven = [contact.began_ns - 1 for contact in self._contacts.values() if contact.began_ns is not None]
        self._reported_ns = max(self._reported_ns, min([until_ns, *unproven]))
        # A press waits for any earlier one that may yet be proven, so that they come out in order.
        ready = [press for press in self._proven if press.at_ns <= self._reported_ns]
        self._proven = [press for press in self._proven if press.at_ns > self._reported_ns]
        return sorted(ready, key=astuple), self._reported_ns

    def is_down(self, line: Line) -> bool:
        return line in self._contacts and self._contacts[line].down

    def _settle(self, line: Line, now_ns: int) -> None:
        if (at_ns := self._contacts[line].settle(now_ns)) is not None:
            # A starved driver can deliver an edge after its time was reported. The press still counts, but from now.
            self._proven.append(Press(max(at_ns, self._reported_ns + 1), *line))
