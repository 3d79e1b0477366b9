"""Raw, stamped edges from gpiozero.

`Button.when_pressed` carries no time, and `bounce_time` stamps a press at its last bounce, so that the cleaner switch
wins the race. We take every edge with the driver's own stamp instead, and debounce afterwards.
"""

from collections.abc import Callable, Mapping
from contextlib import ExitStack
from queue import SimpleQueue

from gpiozero import Factory, InputDevice

from device.io.debounce import Edge
from device.io.pins import Line


class _Switch:
    def __init__(self, line: Line, device: InputDevice, edges: SimpleQueue[Edge], wake: Callable[[], None]) -> None:
        self._line, self._pin, self._edges, self._wake = line, device.pin, edges, wake
        self._pin.bounce, self._pin.edges = None, "both"
        self._pin.when_changed = self._changed  # Held weakly, so it must be a method of something we keep.

    def _changed(self, ticks: float, level: int) -> None:
        """One thread serves every pin and dies of any exception, so this only enqueues.

        With lgpio, `ticks` is the kernel's stamp of the interrupt, in seconds on the monotonic clock.
        """
        self._edges.put(Edge(round(ticks * 1e9), *self._line, closed=not level))
        self._wake()

    def stop(self) -> None:
        self._pin.when_changed = None  # Before closing, or lgpio's thread dies when the pin is next opened.


class Buttons:
    def __init__(self, pins: Mapping[Line, int], factory: Factory, wake: Callable[[], None] = lambda: None) -> None:
        """The factory is always named: gpiozero's default falls back silently to drivers without kernel stamps.

        `wake` is called on the driver's thread after each edge. It must neither block nor raise.
        """
        self._edges: SimpleQueue[Edge] = SimpleQueue()
        self.held_at_start: set[Line] = set()
        with ExitStack() as opened:  # If one pin cannot be had, the others are given back.
            for line, pin in pins.items():
                device = opened.enter_context(InputDevice(pin, pull_up=True, pin_factory=factory))
                opened.callback(_Switch(line, device, self._edges, wake).stop)
                if device.is_active:
                    self.held_at_start.add(line)
            self._opened = opened.pop_all()

    def drain(self) -> list[Edge]:
        return [self._edges.get() for _ in range(self._edges.qsize())]

    def close(self) -> None:
        self._opened.close()
