"""Bouncing arcade buttons on gpiozero's mock pins, read by the real button code."""

from bisect import insort
from collections import deque
from collections.abc import Iterable, Iterator
from random import Random

from gpiozero.pins.mock import MockFactory, MockPin

from device.core.time import MS
from device.io.buttons import Buttons
from device.io.debounce import Edge
from device.settings.pins import pins_for
from device.sim.script import Push

CLAIM_NS = 400 * MS  # The longest between any two edges of a slap and its callout.


class StampedPin(MockPin):  # type: ignore[misc]
    """Reports the time it is told, as lgpio reports the kernel's. gpiozero's own mock reads the real clock."""

    stamp_ns = 0

    def drive(self, closed: bool, at_ns: int) -> None:
        self.stamp_ns = at_ns
        (self.drive_low if closed else self.drive_high)()
        self.clear_states()

    def _call_when_changed(self) -> None:
        self._last_change = self.stamp_ns / 1e9
        super()._call_when_changed()


def bounced(push: Push, rng: Random) -> Iterator[Edge]:
    for at_ns, closed in ((push.at_ns, True), (push.at_ns + push.held_ns, False)):
        for edge in range(1 + 2 * rng.randint(0, 4)):
            yield Edge(at_ns, push.seat, push.button, closed == (edge % 2 == 0))
            at_ns += rng.randint(50_000, 700_000)


class Switches:
    def __init__(self, seats: int, pushes: Iterable[Push], rng: Random) -> None:
        factory, pins = MockFactory(pin_class=StampedPin), pins_for(seats)
        self._buttons = Buttons(pins, factory)
        self._pins = {line: factory.pin(pin) for line, pin in pins.items()}
        self._rng, self._to_come, self._last_ns = rng, deque[Edge](), -CLAIM_NS
        for push in pushes:
            self.add(push)

    def add(self, push: Push) -> None:
        for edge in bounced(push, self._rng):
            insort(self._to_come, edge, key=lambda its: its.at_ns)

    @property
    def mid_claim(self) -> bool:
        """A button has yet to come up, or a slap has yet to get its callout."""
        return bool(self._to_come) and self._to_come[0].at_ns - self._last_ns < CLAIM_NS

    def edges_until(self, now_ns: int) -> list[Edge]:
        while self._to_come and self._to_come[0].at_ns <= now_ns:
            edge = self._to_come.popleft()
            self._last_ns = edge.at_ns
            self._pins[edge.seat, edge.button].drive(edge.closed, edge.at_ns)
        return self._buttons.drain()

    def close(self) -> None:
        self._buttons.close()
