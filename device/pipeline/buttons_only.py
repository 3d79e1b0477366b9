"""A game that needs no camera, with the same calls as `Pipeline`."""

from collections.abc import Callable, Sequence

from device.core.events import Correction, Event, Press
from device.core.rulings import Ruling
from device.games.setup import Setup
from device.pipeline.pipeline import EdgesReported, Input
from device.referee.referee import referee_for


class ButtonsPipeline:
    def __init__(self, setup: Setup, past: Sequence[Event | Ruling] = ()) -> None:
        self.referee = referee_for(setup)
        for line in past:
            if isinstance(line, Event):
                self.referee.hear(line)
        self.seen_ns = max((line.at_ns for line in past), default=-1)  # Everything up to this has been ruled on.
        self.referee.advance(self.seen_ns)

    def take(self, item: Input) -> list[Event | Ruling]:
        if isinstance(item, Press) and item.at_ns > self.seen_ns:
            self.referee.hear(item)
        elif isinstance(item, EdgesReported):
            self.seen_ns = max(self.seen_ns, item.until_ns)
        return self.referee.advance(self.seen_ns)

    def correct(self, correction: Callable[[int], Correction]) -> list[Event | Ruling]:
        self.seen_ns += 1
        self.referee.hear(correction(self.seen_ns))
        return self.referee.advance(self.seen_ns)
