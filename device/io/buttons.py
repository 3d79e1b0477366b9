"""Raw, stamped edges from gpiozero.

`Button.when_pressed` carries no time, and `bounce_time` stamps a press at its last bounce, so that the cleaner switch
wins the race. We take every edge with the driver's own stamp instead, and debounce afterwards.
"""

import time
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from queue import Empty, Queue

from gpiozero import Factory, InputDevice

from device.core.time import MS, SECOND
from device.io.debounce import Edge
from device.settings.pins import Line

PATIENCE_NS = 200 * MS  # An edge that takes longer than this is not coming.
BRIEFEST_PRESS_NS = 40 * MS
TURNS_NS = 15 * MS  # Three turns of the interpreter's lock, of which the driver's thread should get one.


class _Switch:
    def __init__(self, line: Line, device: InputDevice, edges: Queue[Edge], wake: Callable[[], None]) -> None:
        self._line, self._pin, self._edges, self._wake = line, device.pin, edges, wake
        self._pin.bounce, self._pin.edges = None, "both"
        self._pin.when_changed = self._changed  # Held weakly, so it must be a method of something we keep.

    def _changed(self, ticks: float, level: int) -> None:
        """One thread serves every pin and dies of any exception, so this only enqueues.

        With lgpio, `ticks` is the kernel's stamp of the interrupt, in seconds on the monotonic clock.
        """
        self._edges.put(Edge(round(ticks * 1e9), *self._line, closed=not level))
        self._wake()

    @property
    def closed(self) -> bool:
        return not self._pin.state

    def stop(self) -> None:
        self._pin.when_changed = None  # Before closing, or lgpio's thread dies when the pin is next opened.


class Buttons:
    def __init__(self, pins: Mapping[Line, int], factory: Factory, wake: Callable[[], None] = lambda: None) -> None:
        """The factory is always named: gpiozero's default falls back silently to drivers without kernel stamps.

        `wake` is called on the driver's thread after each edge. It must neither block nor raise.
        """
        # Not a SimpleQueue: in Python 3.11 its timed wait never ends if the thread is held up past the deadline.
        self._edges: Queue[Edge] = Queue()
        self._switches: dict[Line, _Switch] = {}
        self.held_at_start: set[Line] = set()
        with ExitStack() as opened:  # If one pin cannot be had, the others are given back.
            for line, pin in pins.items():
                device = opened.enter_context(InputDevice(pin, pull_up=True, pin_factory=factory))
                switch = self._switches[line] = _Switch(line, device, self._edges, wake)
                opened.callback(switch.stop)
                if switch.closed:
                    self.held_at_start.add(line)
            self._opened = opened.pop_all()
        self._heard_closed = {line: line in self.held_at_start for line in pins}
        self._looked_ns = time.monotonic_ns()

    def drain(self) -> list[Edge]:
        edges = [self._edges.get() for _ in range(self._edges.qsize())]
        self._heard_closed.update(((edge.seat, edge.button), edge.closed) for edge in edges)
        return edges

    def catch_up(self) -> list[Edge]:
        """Like `drain`, but first waits for edges that are still on their way.

        On a busy machine the driver's thread falls behind, and ruling without it would cost a press its true time.
        It is behind if a pin's level is news to us. It may be, too, if we have been away for so long (as during a
        garbage collection, which stops every thread) that a whole press could have come and gone.
        """
        now_ns = time.monotonic_ns()
        closed = {line: switch.closed for line, switch in self._switches.items()}
        been_away, self._looked_ns = time.monotonic_ns() - self._looked_ns > BRIEFEST_PRESS_NS, now_ns
        edges = self.drain()
        while not (edges and edges[-1].at_ns >= now_ns):  # The driver delivers in order.
            behind = closed != self._heard_closed
            if not (behind or been_away):
                break
            try:
                edge = self._edges.get(timeout=(PATIENCE_NS if behind else TURNS_NS) / SECOND)
            except Empty:
                self._heard_closed = closed  # So that a lost edge is waited for only once.
                break
            self._heard_closed[edge.seat, edge.button] = edge.closed
            edges += [edge, *self.drain()]
        return edges

    def close(self) -> None:
        self._opened.close()
