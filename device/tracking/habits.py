"""How slow one table is. What is a sign of a missed card at one table is usual at another."""

from collections import deque

from device.tracking import odds

REMEMBERED = 24


class Habit:
    """The latest lengths of something, such as a hand's visit."""

    def __init__(self, nearly: tuple[int, int]) -> None:
        """A length is nearly as long as another if it is this fraction of it."""
        self._nearly = nearly
        self.lengths_ns: deque[int] = deque(maxlen=REMEMBERED)

    def share_as_long(self, length_ns: int) -> float:
        """One long one is no habit: it may itself have hidden a card."""
        least_ns = length_ns * self._nearly[0] // self._nearly[1]
        as_long = max(0, sum(other_ns >= least_ns for other_ns in self.lengths_ns) - 1)
        return (as_long + odds.SLOW_HANDS) / (len(self.lengths_ns) + 1)
