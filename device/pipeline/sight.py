"""The camera's half of a pipeline. It shares nothing with the referee's half, so it can run on another thread."""

from collections.abc import Sequence
from dataclasses import dataclass

from models.geometry import Picture
from vision.watching.camera_monitor import Fault
from vision.watching.freezes import Freezes
from vision.watching.sightings import Sighting
from vision.watching.watcher import Watcher


@dataclass(frozen=True)
class Report:
    """What one frame showed."""

    at_ns: int
    doubt_ns: int
    sightings: Sequence[Sighting]
    frozen: bool
    fault: Fault | None


class Sight:
    def __init__(self, watcher: Watcher) -> None:
        self.watcher, self._freezes = watcher, Freezes()

    def see(self, at_ns: int, picture: Picture, stale: bool, doubt_ns: int) -> Report:
        frozen = self._freezes.is_frozen(at_ns, picture)
        return Report(at_ns, doubt_ns, self.watcher.see(at_ns, picture, stale), frozen, self.watcher.fault)
