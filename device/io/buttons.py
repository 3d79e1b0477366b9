"""Raw, stamped edges from gpiozero.

`Button.when_pressed` carries no time, and `bounce_time` stamps a press at its last bounce, so that the cleaner switch
wins the race. We take every edge with the driver's own stamp instead, and debounce afterwards.
"""

from collections.abc import Mapping
from queue import SimpleQueue

from gpiozero import Factory, InputDevice

from device.io.debounce import Edge
from device.io.pins import Line


class _Switch:
    def __init__(self, line: Line, pin: int, factory: Factory, edges: SimpleQueue[Edge]) -> None:
        self._line, self._edges = line, edges
        self.device = InputDevice(pin, pull_up=True, pin_factory=factory)
        self.device.pin.bounce, self.device.pin.edges = None, "both"
        self.device.pin.when_changed = self._changed  # Held weakly, so it must be a method of something we keep.

    def _changed(self, ticks: float, level: int) -> None:
        """One thread serves every pin and dies of any exception, so this only enqueues.

        With lgpio, `ticks` is the kernel's stamp of the interrupt, in seconds on the monotonic clock.
        """
        self._edges.put(Edge(round(ticks * 1e9), *self._line, closed=not level))

    def close(self) -> None:
        self.device.pin.when_changed = None  # Or lgpio's thread dies when the pin is next opened.
        self.device.close()


class Buttons:
    def __init__(self, pins: Mapping[Line, int], factory: Factory) -> None:
        """The factory is always named: gpiozero's default falls back silently to drivers without kernel stamps."""
        self._edges: SimpleQueue[Edge] = SimpleQueue()
        self._switches = {line: _Switch(line, pin, factory, self._edges) for line, pin in pins.items()}
        self.held_at_start = {line for line, switch in self._switches.items() if switch.device.is_active}

    def drain(self) -> list[Edge]:
        return [self._edges.get() for _ in range(self._edges.qsize())]

    def close(self) -> None:
        for switch in self._switches.values():
            switch.close()
