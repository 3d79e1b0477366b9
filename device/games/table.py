"""What the parts of a referee share: the time, the tracker, the counts, and what is to be said."""

from collections.abc import Callable, Collection, Sequence

from device.core.events import Kind
from device.core.rulings import Recounted, Ruling
from device.games.setup import Setup
from device.tracking.counts import Counts
from device.tracking.piles import Tracker

Timer = tuple[int, Callable[[], None]]  # When to do something, if nothing happens first.


class NotYet(Exception):  # noqa: N818
    """The answer depends on what is reported up to `until_ns`. Raised only before anything has been changed."""

    def __init__(self, until_ns: int) -> None:
        self.until_ns = until_ns


class Table:
    def __init__(self, setup: Setup, hands: Sequence[int], kinds: Collection[Kind]) -> None:
        self.setup, self.tracker, self.counts = setup, Tracker(setup.spots, kinds), Counts(hands, setup.cards)
        self.now_ns = 0
        self.active_ns = 0  # When somebody last played a card, picked one up, or was given a verdict.
        self.cannot_wait = False  # The game is being ended, so claims are ruled on what is known.
        self.said: list[Ruling] = []

    def wait(self, until_ns: int) -> None:
        if self.now_ns < until_ns and not self.cannot_wait:
            raise NotYet(until_ns)

    def say(self, ruling: Ruling) -> None:
        self.said.append(ruling)

    def say_counts(self) -> None:
        self.say(Recounted(self.now_ns, self.counts.draw_cards))
