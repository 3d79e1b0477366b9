"""Simulated time, for people who do several things at once."""

import heapq
from collections.abc import Iterator
from itertools import count

Plan = Iterator[int]  # Yields each time at which it wants to go on.


class Agenda:
    def __init__(self) -> None:
        self.now_ns = 0
        self._plans: list[tuple[int, int, Plan]] = []
        self._arrivals = count()

    @property
    def next_ns(self) -> int:
        return self._plans[0][0]

    def start(self, plan: Plan, at_ns: int = 0) -> None:
        heapq.heappush(self._plans, (max(at_ns, self.now_ns), next(self._arrivals), plan))

    def run(self, until_ns: int) -> None:
        while self._plans and self.next_ns <= until_ns:
            self.now_ns, _, plan = heapq.heappop(self._plans)
            if (at_ns := next(plan, None)) is not None:
                self.start(plan, at_ns)
