"""Where a live game's lines go: to the log, then to the lamps, the speaker and the terminal, and then to the disk."""

from collections.abc import Callable, Sequence

from device.account import Account, clock, counts_after
from device.log.store import Log
from device.play.station import Station
from device.referee.events import Event
from device.referee.rulings import RoundBegan, Ruling
from device.referee.setup import Setup
from device.speech.announcer import Announcer


class Scribe:
    def __init__(
        self, station: Station, setup: Setup, seats: Sequence[int], log: Log, begin: Callable[[], int]
    ) -> None:
        """`begin` gives the game's number. It waits for the first ruling, so a false start leaves no trace."""
        self._station, self._log, self._begin = station, log, begin
        self._account, self._announcer = Account(setup), Announcer(station.voice, station.lamps, setup, seats)
        self._unwritten: list[Event | Ruling] = []
        self.game: int | None = None

    def take(self, lines: Sequence[Event | Ruling]) -> list[Ruling]:
        rulings = [line for line in lines if isinstance(line, Ruling)]
        self._unwritten += lines
        if self.game is None and rulings:
            self.game = self._begin()
        if self.game is not None and self._unwritten:
            self._log.append(self.game, self._unwritten)
            self._unwritten = []
        for ruling in rulings:
            self._announcer.announce(ruling)
        for ruling in rulings:
            if words := self._account.tell(ruling):
                self._station.show(f"{clock(ruling.at_ns):>7}  {words}{counts_after(ruling)}")
        if any(not isinstance(ruling, RoundBegan) for ruling in rulings):
            self._log.sync()
        return rulings
