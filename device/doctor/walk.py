"""The walk round the table: each button is asked for in turn, and judged by the edges that come."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from device.core.time import MS, SECOND
from device.doctor.findings import Finding, Health
from device.io.debounce import Debouncer
from device.io.lamps import Lamps
from device.io.panel import Panel
from device.settings.config import Config
from device.settings.pins import REFEREE, Line

AT_REST_NS = SECOND
PRESS_WITHIN_NS = 10 * SECOND
RELEASE_WITHIN_NS = 3 * SECOND
SETTLED_NS = 200 * MS
MOST_EDGES = 32  # Down and up. The kernel keeps 16 a line while the driver is busy, so each must fit in that.


@dataclass
class _Heard:
    edges: Counter[Line] = field(default_factory=Counter)
    presses: Counter[Line] = field(default_factory=Counter)


class Walk:
    def __init__(self, config: Config, panel: Panel, tick: Callable[[], int]) -> None:
        """`tick` lets a moment pass, and gives the time."""
        self._config, self._pins, self._panel, self._tick = config, config.button_pins, panel, tick
        self._debouncer = Debouncer(panel.held_at_start)
        self._faulty: set[Line] = set()  # Not listened to again, or they would be blamed on other buttons.
        self._good: set[Line] = set()

    def at_rest(self) -> Iterator[Finding]:
        heard, until_ns = _Heard(), self._tick() + AT_REST_NS
        while self._listen(heard) < until_ns:
            pass
        for line in self._pins:
            if self._debouncer.is_down(line) and not heard.edges[line]:
                yield self._fault(line, "is stuck down: free it, and see that its wires are on COM and NO, not NC")
            elif heard.edges[line] and (line not in self._panel.held_at_start or heard.presses[line]):
                yield self._fault(line, "chatters untouched: tighten its wires, and check its pull-up resistor")
        if not self._faulty:
            yield Finding("buttons", Health.OK, f"All {len(self._pins)} are open and quiet.")

    def round(self, lamps: Lamps, tell: Callable[[str], None]) -> Iterator[Finding]:
        tell("Press each button once, as it is named. The referee's button skips a seat, and Ctrl-C skips the rest.")
        skipped_seat = None
        try:
            for line in self._pins:
                if line in self._faulty or line[0] == skipped_seat:
                    continue
                lamps.show([line[0]])
                lit = " (its lamp should be lit)" if line[0] in self._config.lamp_pins else ""
                tell(f"Press {self._name(line)}{lit}.")
                heard = self._one_push()
                if (heard.presses or heard.edges[line]) and not self._skips(heard) and self._trouble(line, heard):
                    tell(f"Press {self._name(line)} once more.")  # The hand may have been wrong, and not the wiring.
                    heard = self._one_push()
                if self._skips(heard):
                    skipped_seat = line[0]
                    yield Finding("buttons", Health.SKIPPED, f"The rest of {self._config.player(line[0]).name}'s.")
                elif trouble := self._trouble(line, heard):
                    # A pin that stayed silent may yet turn out to be wired to another button.
                    yield self._fault(line, trouble, ignore=bool(heard.edges[line]))
                else:
                    self._good.add(line)
        except KeyboardInterrupt:
            yield Finding("buttons", Health.SKIPPED, "The rest of the walk.")
        if self._good:
            yield Finding("buttons", Health.OK, f"{len(self._good)} of {len(self._pins)} were pressed, and work.")

    def _one_push(self) -> _Heard:
        """Everything from now until a button has gone down and come to rest."""
        heard, now_ns = _Heard(), self._tick()
        until_ns = now_ns + PRESS_WITHIN_NS
        while not heard.presses and now_ns < until_ns:
            now_ns = self._listen(heard)
        until_ns, stirred_ns = now_ns + RELEASE_WITHIN_NS, now_ns
        while now_ns < min(until_ns, stirred_ns + SETTLED_NS):
            edges, now_ns = heard.edges.total(), self._listen(heard)
            if heard.edges.total() > edges or any(map(self._debouncer.is_down, heard.presses)):
                stirred_ns = now_ns
        return heard

    def _listen(self, heard: _Heard) -> int:
        now_ns, edges = self._tick(), self._panel.drain()
        for edge in edges:
            self._debouncer.add(edge)
        presses, _ = self._debouncer.advance(now_ns - self._panel.lag_ns)
        for counts, events in ((heard.edges, edges), (heard.presses, presses)):
            counts.update(line for event in events if (line := (event.seat, event.button)) not in self._faulty)
        return now_ns

    def _skips(self, heard: _Heard) -> bool:
        return REFEREE in self._good and set(heard.presses) == {REFEREE}

    def _trouble(self, line: Line, heard: _Heard) -> str | None:
        other = next((its for its in heard.presses if its != line), None)
        if other and heard.presses[line]:
            return f"also presses {self._name(other)}: part its wire from that of GPIO {self._pins[other]}"
        if other:
            return f"is cross-wired as {self._name(other)}: move its wire from GPIO {self._pins[other]}"
        if not heard.edges[line]:
            return "is dead: check its wires to that pin and to ground, or replace the switch"
        if self._debouncer.is_down(line) and heard.edges[line] <= MOST_EDGES:
            return "sticks down: clean it, or loosen its nut"
        if heard.presses[line] != 1 or heard.edges[line] > MOST_EDGES:
            return "chatters when pressed: tighten its wires, or replace the switch"
        return None

    def _fault(self, line: Line, trouble: str, ignore: bool = True) -> Finding:
        if ignore:
            self._faulty.add(line)
        name = self._name(line)
        return Finding("buttons", Health.FAULT, f"{name[0].upper()}{name[1:]} (GPIO {self._pins[line]}) {trouble}.")

    def _name(self, line: Line) -> str:
        return "the referee's button" if line == REFEREE else f"{self._config.player(line[0]).name}'s {line[1]}"
