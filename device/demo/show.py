"""One demo game after another, to be watched or joined."""

from collections.abc import Callable
from contextlib import suppress

from device.app.board import Phase
from device.app.lobby import post_seats
from device.app.match import Match
from device.app.moments import Moment
from device.app.records import Records
from device.app.requests import DemoPress, NewDemoGame, Reconfigure, Start
from device.app.spots import post_spots
from device.app.station import Station
from device.core.rulings import Ending, Result, Ruling
from device.decks import deck_store
from device.demo.virtual import Virtual
from device.settings.home import OWN_DECK
from device.settings.saved_table import SavedTable
from device.sim import players
from device.sim.open_table import OpenTable
from device.sim.table import VirtualTable
from device.speech.ruling_text import RulingText
from vision.reader import Reader


class _DealAgain(Exception):  # noqa: N818
    pass


class Show:
    def __init__(self, station: Station, virtual: Virtual, records: Records, seed: int) -> None:
        self._station, self._virtual, self._records, self._seed = station, virtual, records, seed
        self._deck = deck_store.load(OWN_DECK)
        self._reader = Reader(self._deck.pictures)
        self._visitor: int | None = None
        self._called = False  # A script would play on after the page had ended its game.
        self._tell, station.tell = station.tell, self._announce
        station.attendants.append(self._attend)

    def run(self, watched: Callable[[], bool]) -> None:
        """Until `ShutDown` is raised, or a game has ended and nobody has the page open."""
        station = self._station
        station.board.post(phase=Phase.LOBBY)
        while True:
            with suppress(_DealAgain):
                self._play()
                station.board.prompt(text="Take a seat, or watch another game.")
                next(moment for moment in station.moments() if not watched())
                return
            self._seed += 1

    def _play(self) -> None:
        station, seats = self._station, list(self._station.config.seat_numbers)
        setup = station.setup(seats, self._deck.cards)
        if self._visitor:
            table: VirtualTable = OpenTable(setup, self._deck, self._seed, self._visitor)
        else:  # The very game that --headless plays.
            table = VirtualTable(players.play(setup, self._seed), self._deck, self._seed)
        height, width = table.frame(0).shape[:2]
        memory = SavedTable(seats=seats, homes=table.homes, frame_size=(width, height))
        post_seats(station, seats)
        post_spots(station, memory)
        station.board.post(visitor=self._visitor)
        self._virtual.lay(table)
        self._called = self._virtual.frozen = False
        Match(station, memory, self._deck, self._reader, self._records).play()

    def _announce(self, account: RulingText, ruling: Ruling) -> None:
        self._called |= isinstance(ruling, Result) and ruling.ending is Ending.CALLED
        if self._virtual.table:
            self._virtual.table.hear(ruling)
        self._tell(account, ruling)

    def _attend(self, moment: Moment) -> None:
        station, table = self._station, self._virtual.table
        game = station.board.state["game"]
        self._virtual.frozen = not game or game["paused"] or self._called
        if press := moment.take(DemoPress):
            if not (game and isinstance(table, OpenTable)):
                return press.refuse("You have no seat: take one first.")
            table.push(press.button, self._virtual.table_ns)
            press.grant()
        elif change := moment.take(Reconfigure):
            station.reconfigure(change.config)
            post_seats(station, list(station.config.seat_numbers))
            change.grant()
        elif new := moment.take(NewDemoGame):
            if new.seat not in (None, *station.config.seat_numbers):
                return new.refuse(f"This table has {len(station.config.seats)} seats: choose one of those.")
            self._visitor = new.seat
            new.grant()
            raise _DealAgain
        elif start := moment.take(Start):
            start.grant()
            raise _DealAgain
        return None
