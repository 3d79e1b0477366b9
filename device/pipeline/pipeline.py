"""One game, from edges and frames to rulings. A recording, the demo and a real table differ only in what feeds it."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from device.core.events import (
    CameraDoubt,
    Correction,
    Event,
    Hidden,
    InputLost,
    Kind,
    Press,
    RoomFault,
    Shown,
    Stray,
    TableEvent,
    Taken,
)
from device.core.rulings import Ruling
from device.core.time import MS
from device.games.setup import Setup
from device.io.button_health import ButtonHealth
from device.io.debounce import Debouncer, Edge
from device.pipeline.camera_doubt import DoubtReports
from device.pipeline.sight import Report, Sight
from device.referee.referee import referee_for
from models.geometry import Picture
from vision.reading.cards import Card
from vision.reading.reader import Reader
from vision.watching.sightings import Seen, Sighting
from vision.watching.watcher import Watcher

FAULT_NS = 500 * MS  # A fault in the room is reported for this long at a time.
DIGITS = 4  # Of a chance, in the log.
BLIND_NS = 600 * MS  # A whole flip could pass in a longer gap between frames.
NEVER_NS = 2**63


@dataclass(frozen=True)
class Frame:
    at_ns: int  # The earliest moment that it can show: a camera's stamp, less its doubt.
    picture: Picture
    stale: bool = False  # A newer frame is already waiting, so spend as little as possible on this one.
    doubt_ns: int = 0  # It may show a moment up to this much later.


@dataclass(frozen=True)
class EdgesReported:
    """No edge stamped at or before this time is still to come."""

    until_ns: int


@dataclass(frozen=True)
class NoFrames:
    """Nothing will be seen up to this time, so there is no use in waiting for it."""

    until_ns: int


Input = Frame | Report | NoFrames | Edge | EdgesReported | Press | InputLost | Correction
Homes = Sequence[tuple[float, float]]


class Pipeline:
    def __init__(
        self,
        setup: Setup,
        homes: Homes,
        reader: Reader,
        kinds: Mapping[str, Kind],
        card_length: float = 0,
        past: Sequence[Event | Ruling] = (),
    ) -> None:
        """Given the `past` lines of a game's log, it carries on from the last of them."""
        self.referee, self._reader, self._kinds = referee_for(setup), reader, kinds
        self._health, self._debouncer, self._doubt = ButtonHealth(), Debouncer(), DoubtReports()
        self._bare, self._fault_until_ns = set(setup.spots), -1
        self._tie_window_ns, self._slaps_ns = setup.rules.tie_window_ms * MS, deque[int]()  # Yet to hurry the watcher.
        self._pressed_ns = self._ruled_ns = -1
        for line in past:
            if isinstance(line, Event):
                self._hear(line)
        self.seen_ns = self._presses_ns = self._ruled_ns = max((line.at_ns for line in past), default=-1)
        self.referee.advance(self._ruled_ns)
        self.sight = Sight(self._new_watcher(homes, card_length))

    @property
    def watcher(self) -> Watcher:
        return self.sight.watcher

    @property
    def next_hurry_ns(self) -> int:
        """From when a slap will make the watcher look. No verdict comes inside the tie window, so it is after that."""
        return self._slaps_ns[0] + self._tie_window_ns + 1 if self._slaps_ns else NEVER_NS

    def rewatch(self, homes: Homes, card_length: float) -> None:
        """Start looking afresh. A card that is found where the same face lay is no flip."""
        self.sight.watcher = self._new_watcher(homes, card_length)

    def feed(self, inputs: Iterable[Input]) -> Iterator[list[Event | Ruling]]:
        return map(self.take, inputs)

    def take(self, item: Input) -> list[Event | Ruling]:
        """The log's next lines. Each source keeps its own order, but either may run ahead."""
        if isinstance(item, Edge):
            self._feel(item)
        elif isinstance(item, Press):
            self._press(item)
        elif isinstance(item, EdgesReported):
            presses, self._presses_ns = self._debouncer.advance(item.until_ns)
            for press in presses:
                self._press(press)
        elif isinstance(item, Frame):
            if self.prepare_for(item):
                self._see(self.sight.see(item.at_ns, item.picture, item.stale, item.doubt_ns))
        elif isinstance(item, Report):
            self._see(item)
        elif isinstance(item, NoFrames):
            self._hear(InputLost(self.seen_ns + 1, item.until_ns))
            self.seen_ns = item.until_ns
        else:
            self._hear(item)
        return self._rule_until(self.seen_ns)

    def prepare_for(self, frame: Frame) -> bool:
        """Whether it is worth watching. Call this before giving it to `sight`, and `take` the report afterwards."""
        while self.next_hurry_ns <= frame.at_ns:
            self.watcher.hurry(self._slaps_ns.popleft())
        return not (frame.stale and self.watcher.can_skip(frame.at_ns))

    def rule_ahead(self, quiet_ns: int) -> list[Event | Ruling]:
        """Rules on presses that are newer than the last frame, if no frame can bear on them.

        None can up to `quiet_ns`, before which nothing more will be sighted. Beyond it, only a sure win is given.
        """
        lines = self._rule_until(min(quiet_ns, self._pressed_ns + self._tie_window_ns))
        won_ns = self.referee.foreseen_win_ns(min(self._presses_ns, self.seen_ns + BLIND_NS))
        return lines if won_ns is None else lines + self._rule_until(won_ns)

    def correct(self, correction: Callable[[int], Correction]) -> list[Event | Ruling]:
        """Rules on it at once, by stamping it with the first instant that has not been ruled on."""
        self._hear(correction(self._ruled_ns + 1))
        self._ruled_ns += 1
        return self.referee.advance(self._ruled_ns)

    def _new_watcher(self, homes: Homes, card_length: float) -> Watcher:
        return Watcher(self._reader, homes, card_length, set(self.referee.setup.spots) - self._bare)

    def _rule_until(self, until_ns: int) -> list[Event | Ruling]:
        if (until_ns := min(until_ns, self._presses_ns)) <= self._ruled_ns:
            return []
        self._ruled_ns = until_ns
        return self.referee.advance(until_ns)

    def _see(self, report: Report) -> None:
        if doubt := self._doubt.see(report.at_ns, report.doubt_ns):
            self._hear(doubt)
        if report.at_ns - self.seen_ns > BLIND_NS or report.frozen:
            self._hear(InputLost(self.seen_ns + 1, report.at_ns))
        for sighting in report.sightings:
            if self._matters(sighting):
                self._hear(self._event(sighting))
        if report.fault and report.at_ns >= self._fault_until_ns:
            self._fault_until_ns = report.at_ns + FAULT_NS
            self._hear(InputLost(self.seen_ns + 1, self._fault_until_ns, RoomFault(report.fault)))
        self.seen_ns = report.at_ns

    def _feel(self, edge: Edge) -> None:
        for passed in self._health.see([edge], edge.at_ns):
            self._debouncer.add(passed)
        if self._health.take_doubts():  # A chattering button may have faked a press.
            self._hear(InputLost(edge.at_ns, edge.at_ns + 1))

    def _press(self, press: Press) -> None:
        if press.at_ns > self._ruled_ns:  # Otherwise it came before the game began, or in a pause.
            self._hear(press)
            self._pressed_ns = press.at_ns
            if self.referee.setup.player(press.seat).slaps_with(press.button):
                self._slaps_ns.append(press.at_ns)

    def _hear(self, event: Event) -> None:
        if event.at_ns <= self._ruled_ns:
            event = _as_heard_at(self._ruled_ns + 1, event)
        if isinstance(event, TableEvent):
            (self._bare.add if isinstance(event, Taken) else self._bare.discard)(event.spot)
        elif isinstance(event, CameraDoubt):
            self._doubt.follow(event)
        self.referee.hear(event)

    def _matters(self, sighting: Sighting) -> bool:
        if sighting.seen is Seen.STRAY:  # A card's back is somebody's draw pile.
            return sighting.card is not None and sighting.card.likeliest in self._kinds
        return sighting.seen is not Seen.TAKEN or sighting.spot not in self._bare

    def _event(self, sighting: Sighting) -> TableEvent | Stray:
        if sighting.seen is Seen.HIDDEN:
            return Hidden(sighting.at_ns, sighting.spot)
        if sighting.card is None:
            seats = set(map(self.referee.setup.seat_at, sighting.towards))
            towards = seats.pop() if len(seats) == 1 else None
            return Taken(sighting.at_ns, sighting.spot, sighting.since_ns, towards, round(sighting.gone, DIGITS))
        face = sighting.card.face
        kind = self._kinds.get(face or "")
        if sighting.seen is Seen.STRAY:
            return Stray(sighting.at_ns, sighting.since_ns, kind, self._chances(sighting.card))
        # A face with no kind, such as the back, could stand for anything.
        known = kind is None and sighting.card.might_be <= self._kinds.keys()
        might_be = tuple(sorted({self._kinds[its] for its in sighting.card.might_be})) if known else ()
        if len(might_be) == 1:
            face, kind, might_be = sighting.card.likeliest, might_be[0], ()
        return Shown(
            sighting.at_ns,
            sighting.spot,
            sighting.since_ns,
            face,
            kind,
            sighting.moved,
            sighting.perhaps_since_ns,
            might_be,
            sighting.laid > 0.5 and self.referee.setup.one_pile,
            round(sighting.laid, DIGITS),
            self._chances(sighting.card),
            (round(sighting.place[0], 2), round(sighting.place[1], 2)),
        )

    def _chances(self, card: Card) -> tuple[tuple[Kind, float], ...]:
        chances = defaultdict[Kind, float](float)
        for face in card.chances.keys() & self._kinds.keys():
            chances[self._kinds[face]] += card.chances[face]
        rounded = ((kind, round(chance, DIGITS)) for kind, chance in chances.items())
        return tuple(sorted((pair for pair in rounded if pair[1]), key=lambda pair: (-pair[1], pair[0])))


def _as_heard_at(at_ns: int, event: Event) -> Event:
    """The log has each event where the referee took it in, or it would not replay. A card keeps its date."""
    if isinstance(event, InputLost):
        return replace(event, at_ns=at_ns, until_ns=max(event.until_ns, at_ns + 1))
    return replace(event, at_ns=at_ns)
