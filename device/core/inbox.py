"""Events from several sources, handed over in the order of their stamps."""

import heapq
from collections.abc import Container
from itertools import count

from device.core.events import Event, Press, TableEvent


class Inbox:
    def __init__(self, seats: Container[int], spots: Container[int]) -> None:
        self._seats, self._spots = seats, spots
        self._heap: list[tuple[int, int, int, Event]] = []
        self._arrivals = count()
        self.reported_ns = -1  # Every source has reported up to here.

    def put(self, event: Event) -> None:
        if event.at_ns <= self.reported_ns:
            raise ValueError(f"{event} came after its source had reported up to {self.reported_ns}")
        if isinstance(event, Press) and event.seat not in self._seats:
            raise ValueError(f"{event} names a seat that this game does not have")
        if isinstance(event, TableEvent) and event.spot not in self._spots:
            raise ValueError(f"{event} names a spot that this game does not have")
        # Arrival breaks a tie only within one source, whose own order is fixed.
        source = event.seat if isinstance(event, Press) else -1 if isinstance(event, TableEvent) else 0
        heapq.heappush(self._heap, (event.at_ns, source, next(self._arrivals), event))

    def next_moment(self, wake_ns: int | None) -> int | None:
        """The next event's time or `wake_ns`, whichever is sooner, unless a source could still report before it."""
        if self._heap and (wake_ns is None or self._heap[0][0] < wake_ns):
            wake_ns = self._heap[0][0]
        return wake_ns if wake_ns is not None and wake_ns <= self.reported_ns else None

    def waiting(self, until_ns: int) -> list[Event]:
        """Those that have not been taken, in order."""
        return [event for at_ns, _, _, event in sorted(self._heap) if at_ns <= until_ns]

    def take(self, at_ns: int) -> list[Event]:
        events = []
        while self._heap and self._heap[0][0] == at_ns:
            events.append(heapq.heappop(self._heap)[-1])
        return events
