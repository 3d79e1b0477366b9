"""One game, from edges and frames to rulings. A recording, the demo and a real table differ only in what feeds it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from device.io.debounce import Debouncer, Edge
from device.referee import Referee
from device.referee.cards import Kind
from device.referee.events import Event, Hidden, InputLost, Shown, TableEvent, Taken
from device.referee.rulings import Ruling
from device.referee.setup import Setup
from device.referee.timing import MS
from models.geometry import Picture
from vision.reader import Reader
from vision.spots import Seen, Sighting
from vision.watcher import Watcher

BLIND_NS = 600 * MS  # A whole flip could pass in a longer gap between frames.


@dataclass(frozen=True)
class Frame:
    at_ns: int
    picture: Picture


@dataclass(frozen=True)
class EdgesReported:
    """No edge stamped at or before this time is still to come."""

    until_ns: int


Input = Frame | Edge | EdgesReported


class Game:
    def __init__(
        self, setup: Setup, homes: Sequence[tuple[float, float]], reader: Reader, kinds: Mapping[str, Kind]
    ) -> None:
        self.referee, self.watcher = Referee(setup), Watcher(reader, homes)
        self._kinds, self._debouncer = kinds, Debouncer()
        self._frames_ns = self._presses_ns = -1

    def feed(self, inputs: Iterable[Input]) -> Iterator[list[Event | Ruling]]:
        """The log's next lines after each input. Each source keeps its own order, but either may run ahead."""
        for item in inputs:
            if isinstance(item, Edge):
                self._debouncer.add(item)
                continue
            if isinstance(item, Frame):
                self._watch(item)
            else:
                presses, self._presses_ns = self._debouncer.advance(item.until_ns)
                for press in presses:
                    if press.at_ns >= 0:
                        self.referee.hear(press)
            yield self.referee.advance(min(self._frames_ns, self._presses_ns))

    def _watch(self, frame: Frame) -> None:
        if frame.at_ns - self._frames_ns > BLIND_NS:
            self.referee.hear(InputLost(self._frames_ns + 1, frame.at_ns))
        for sighting in self.watcher.see(frame.at_ns, frame.picture):
            self.referee.hear(self._event(sighting))
        self._frames_ns = frame.at_ns

    def _event(self, sighting: Sighting) -> TableEvent:
        if sighting.seen is Seen.HIDDEN:
            return Hidden(sighting.at_ns, sighting.spot)
        if sighting.card is None:
            return Taken(sighting.at_ns, sighting.spot, sighting.since_ns)
        face = sighting.card.face
        return Shown(
            sighting.at_ns, sighting.spot, sighting.since_ns, face, self._kinds.get(face or ""), sighting.moved
        )
