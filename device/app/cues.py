"""When the box should speak up between verdicts."""

from collections import deque
from collections.abc import Sequence

from device.core.events import Event, Shown
from device.core.rulings import RoundBegan, Ruling, Verdict
from device.core.time import MS, SECOND
from device.referee.notices import IDLE_NS

# The wait is the same whether or not a pair is showing, so the count gives no hint.
AFTER_VERDICT_NS, AFTER_FLIP_NS = 1_200 * MS, 3 * SECOND
LAST_CARDS, MOST_UNKNOWN = 10, 4


class Cues:
    def __init__(self) -> None:
        self._quiet_ns: int | None = None  # Since when, if the next count is still to be said.
        self._wait_ns = AFTER_FLIP_NS
        self._unknown: deque[bool] = deque(maxlen=LAST_CARDS)
        self._offered = self._reminded = False

    def follow(self, lines: Sequence[Event | Ruling]) -> None:
        for line in lines:
            self._quiet_ns = line.at_ns
            if isinstance(line, Shown) and line.moved:
                self._unknown.append(line.kind is None and line.face is None)
            elif isinstance(line, RoundBegan | Verdict):
                self._wait_ns = AFTER_VERDICT_NS if isinstance(line, Verdict) else AFTER_FLIP_NS

    def count(self, now_ns: int) -> bool:
        """True once, each time the table falls quiet."""
        if self._quiet_ns is None or now_ns - self._quiet_ns <= self._wait_ns:
            return False
        self._quiet_ns = None
        return True

    def remind_to_begin(self, now_ns: int) -> bool:
        """True once. The referee's own reminders start with the first card."""
        if self._reminded or now_ns < IDLE_NS:
            return False
        self._reminded = True
        return True

    def offer_teaching(self) -> bool:
        """True once, when cards keep coming up unknown."""
        if self._offered or sum(self._unknown) < MOST_UNKNOWN:
            return False
        self._offered = True
        return True
