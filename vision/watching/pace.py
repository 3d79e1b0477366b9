"""When the watcher looks: about ten times a second, more often after a slap, and less often at a still table."""

from collections.abc import Iterable

from models.geometry import Quad
from vision.time import MS
from vision.watching.ration import Ration
from vision.watching.samples import Sample

LOOK_EVERY_NS, HURRIED_EVERY_NS, BUSY_EVERY_NS = 90 * MS, 60 * MS, 125 * MS
HURRY_NS = 400 * MS
LONGEST_REST_NS = 280 * MS  # What changes only faintly, or away from the piles, is noticed within this.


class Pace:
    def __init__(self, ration: Ration) -> None:
        self._ration = ration
        self.due_ns = self._hurry_until_ns = -1
        self.slapped = False  # Since the last look.
        self._looked: tuple[int, Sample] | None = None  # When that was, and at what.

    def hurry(self, at_ns: int) -> None:
        self.due_ns, self._hurry_until_ns, self.slapped = min(self.due_ns, at_ns), at_ns + HURRY_NS, True

    def may_rest(self, at_ns: int, sample: Sample, places: Iterable[Quad], unsettled: bool) -> bool:
        """Whether a look can wait, since nothing has plainly changed at these places in the frame."""
        if self._looked is None or self.slapped or self._is_hurried(at_ns, unsettled):
            return False
        looked_ns, then = self._looked
        return at_ns - looked_ns < LONGEST_REST_NS and not sample.has_stirred_since(then, places)

    def rest(self, at_ns: int) -> None:
        self.due_ns = at_ns + LOOK_EVERY_NS

    def begin_look(self, at_ns: int, sample: Sample) -> None:
        self._looked = at_ns, sample

    def end_look(self, at_ns: int, unfinished: bool, unsettled: bool, landing: bool) -> None:
        if unfinished:
            pause_ns = 0
        elif self._is_hurried(at_ns, unsettled):
            pause_ns = HURRIED_EVERY_NS if self._ration.has_room_in_the_second else LOOK_EVERY_NS
        else:
            pause_ns = BUSY_EVERY_NS if self._ration.is_second_full and not landing else LOOK_EVERY_NS
        self.due_ns, self.slapped = at_ns + pause_ns, False

    def _is_hurried(self, at_ns: int, unsettled: bool) -> bool:
        """At a table that is all understood, the verdict has no more to wait for."""
        return unsettled and at_ns <= self._hurry_until_ns
