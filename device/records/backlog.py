"""Games in memory: those that the disk has not yet taken, and the one on the table, in case the log is damaged."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from device.core.events import Event
from device.core.rulings import Ruling
from device.records.store import LoggedGame

MOST_LINES = 50_000  # Some fifty games.


@dataclass
class Held:
    game: LoggedGame | None  # As it was before `lines`. None for a resumed game, until that has been read.
    lines: list[Event | Ruling] = field(default_factory=list)
    written: int | None = None  # How many of them the log has, or None if it has not even the game.
    whole: bool = True  # Whether they are its lines from the first.
    closed: bool = False  # Some were lost, and any after them would make no sense.

    @property
    def is_written(self) -> bool:
        return self.written == len(self.lines)

    def wrote(self, count: int) -> None:
        self.written = (self.written or 0) + count
        if self.game and self.written > MOST_LINES // 2:  # A game with no end must leave room for its own next lines.
            self.game, self.lines = self.game.after(self.lines[: self.written]), self.lines[self.written :]
            self.written, self.whole = 0, False


class Backlog:
    """Not safe between threads by itself."""

    def __init__(self) -> None:
        self.games: dict[int, Held] = {}  # By the number that the table knows, the one last added to at the end.
        self.lost = False
        self._gone: set[int] = set()

    def begin(self, game: LoggedGame) -> None:
        self.games[game.id] = Held(game)

    def add(self, number: int, lines: Sequence[Event | Ruling]) -> None:
        if number in self._gone:
            return
        held = self.games.pop(number) if number in self.games else Held(None, written=0, whole=False)
        self.games[number] = held
        for other in list(self.games)[:-1]:
            if self.games[other].is_written:
                del self.games[other]
        while len(self.games) > 1 and self._room() < len(lines):
            self.drop(next(iter(self.games)))
            self.lost = True
        if held.closed or self._room() < len(lines):
            self.lost, held.closed = self.lost or not held.closed, True
        else:
            held.lines += lines

    def _room(self) -> int:
        return MOST_LINES - sum(len(held.lines) for held in self.games.values())

    def drop(self, number: int) -> None:
        self.games.pop(number, None)
        self._gone.add(number)

    def start_over(self) -> None:
        """The log has been replaced, so it has none of these."""
        for number, held in list(self.games.items()):
            if held.whole:
                held.written = None
            elif held.game:
                self.drop(number)

    def doubt(self) -> None:
        """A write that failed may yet have reached the disk. Writing the whole game again is right either way."""
        for held in self.games.values():
            if held.whole and not held.is_written:
                held.written = None

    def rename(self, old: str, new: str) -> None:
        for held in self.games.values():
            if held.game:
                held.game = held.game.named([new if its.name == old else its.name for its in held.game.setup.players])
