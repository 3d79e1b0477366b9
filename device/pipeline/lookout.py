"""Has a pipeline's frames watched on another thread, so that no press waits behind one.

It takes one frame at a time. The rest wait in the camera's feed, which knows which to drop if they pile up.
"""

from bisect import bisect_left
from collections.abc import Callable
from concurrent.futures import Executor, Future
from dataclasses import dataclass

from device.core.time import MS
from device.pipeline.pipeline import BLIND_NS, Frame, Homes, Pipeline
from device.pipeline.sight import Report
from models.geometry import Picture
from vision.reading.cards import Card
from vision.watching.camera_monitor import Fault


@dataclass(frozen=True)
class Watched:
    report: Report
    picture: Picture
    tops: list[Card | None] | None  # None if the frame was only kept for looking back.


class Lookout:
    """Every call is for the loop's thread, which must leave the watcher alone unless this is `idle`."""

    def __init__(self, pipeline: Pipeline, thread: Executor, wake: Callable[[], None]) -> None:
        self._pipeline, self._thread, self._wake = pipeline, thread, wake
        self._job: Future[Watched] | None = None
        self.newest_ns = self._look_ns = (
            pipeline.seen_ns
        )  # The last frame given, and the soonest that may be looked at.
        # These three are as they were at the watcher's last look.
        self.homes: Homes = pipeline.watcher.homes
        self.card_length = pipeline.watcher.card_length
        self.fault: Fault | None = None

    @property
    def idle(self) -> bool:
        return self._job is None

    @property
    def busy(self) -> bool:
        """Otherwise `take` frees it at once."""
        return self._job is not None and not self._job.done()

    @property
    def quiet_ns(self) -> int:
        """No sighting stamped at or before this is still to come, since they all come from looks."""
        return min(self._look_ns, self._pipeline.next_hurry_ns) - 1

    def give(self, frame: Frame) -> None:
        """The loop is woken when it has been watched, unless `take` would give it at once."""
        assert self.idle
        self.newest_ns = frame.at_ns
        if self._pipeline.prepare_for(frame):
            looks = not self._pipeline.watcher.can_skip(frame.at_ns)
            self._look_ns = frame.at_ns if looks else self._look_ns
            self._job = self._thread.submit(self._watch, frame, looks)
            if self.busy:
                self._job.add_done_callback(lambda _: self._wake())

    def take(self, wait: bool = False) -> Watched | None:
        """The last frame, once it has been watched. It raises whatever the watcher raised."""
        if self._job is None or (self.busy and not wait):
            return None
        job, self._job = self._job, None
        watched, watcher = job.result(), self._pipeline.watcher
        self.fault = watched.report.fault
        if watched.tops is not None:
            self.homes, self.card_length = watcher.homes, watcher.card_length
        coming_ns = range(watched.report.at_ns + 1, watched.report.at_ns + BLIND_NS, MS)
        skipped = bisect_left(coming_ns, True, key=lambda at_ns: not watcher.can_skip(at_ns))
        self._look_ns = coming_ns[max(0, skipped - 1)]
        return watched

    def _watch(self, frame: Frame, looks: bool) -> Watched:
        sight = self._pipeline.sight
        report = sight.see(frame.at_ns, frame.picture, frame.stale, frame.doubt_ns)
        return Watched(report, frame.picture, sight.watcher.tops if looks or report.sightings else None)
