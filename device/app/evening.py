"""From switching on to shutting down: one game after another, through whatever goes wrong."""

import gc
from itertools import count
from pathlib import Path

from device.app.board import Phase
from device.app.buttons_only import settle_slaps
from device.app.lesson import teach_at_table
from device.app.lobby import Lobby, post_seats
from device.app.match import Match, Next
from device.app.moments import Moment
from device.app.pairing import ButtonPairing
from device.app.records import Records
from device.app.requests import Reconfigure
from device.app.spots import find_spots, post_spots, wait_until_clear
from device.app.station import Station
from device.core.errors import InputError
from device.core.setup import MIN_PLAYERS
from device.decks import deck_store
from device.games.catalog import DEFAULT_GAME
from device.records.store import Source
from device.settings.home import OWN_DECK
from device.settings.saved_table import SavedTable
from device.speech.prompts import Prompt
from vision.cameras import CameraLost
from vision.reader import Reader

TABLE_DECK = "table"


class Evening:
    def __init__(self, station: Station, records: Records, record: Path | None = None) -> None:
        self._station, self._records, self._record = station, records, record
        self._memory = memory = SavedTable.usual()
        if len(set(memory.seats)) < MIN_PLAYERS or not set(memory.seats) <= set(station.config.seat_numbers):
            memory.seat([])
        self._next = Next.LOBBY
        self._offer_teaching = memory.deck is None and station.config.deck is None and station.feed is not None
        self._load(station.config.deck or self._remembered_deck())
        station.disks += [lambda: records.keeper.problem, lambda: memory.problem]
        station.attendants += [self._attend, ButtonPairing(station, memory).attend]
        post_seats(station, memory.seats)
        post_spots(station, memory)

    def _remembered_deck(self) -> str:
        try:
            return deck_store.load_for_play(self._memory.deck or OWN_DECK).name
        except InputError as error:
            self._station.show(f"{error} Slapref's own deck is in use meanwhile.")
            return OWN_DECK

    def _load(self, name: str) -> None:
        self._deck = deck_store.load_for_play(name)
        self._reader = Reader(self._deck.pictures)
        self._station.config.deck = self._deck.name

    def _use(self, name: str) -> None:
        self._load(name)
        self._station.board.offer_pictures({})  # They were of the other deck's cards.
        self._memory.deck = self._deck.name
        self._memory.save()

    def _attend(self, moment: Moment) -> None:
        station, notes = self._station, self._records.keeper.take_notes()
        while notes:
            station.show(notes.pop(0))
            station.voice.say(Prompt.LOG_TROUBLE, cut=False)
        if request := moment.take(Reconfigure):
            station.reconfigure(request.config)
            post_seats(station, [seat["seat"] for seat in station.board.state["seats"] if seat["joined"]])
            request.grant()
        if station.board.phase is Phase.LOBBY and station.config.deck not in (None, self._deck.name):
            try:
                self._use(station.config.deck or OWN_DECK)
            except InputError as error:
                station.show(str(error))
                station.config.deck = self._deck.name

    def run(self) -> None:
        """Until `ShutDown` is raised."""
        station, memory = self._station, self._memory
        station.board.post(phase=Phase.LOBBY)
        if self._offer_teaching:
            memory.deck = OWN_DECK
            if station.ask(Prompt.OFFER_TEACHING):
                self._teach()
            memory.save()
        while True:
            # It is looked at again, since the page may have deleted the game or changed the deck meanwhile.
            if not (station.feed and self._can_resume() and station.ask(Prompt.RESUME) and self._can_resume()):
                memory.game = None if station.feed else memory.game
                Lobby(station, memory, self._teach, self._use).gather(invited=self._next is Next.REMATCH)
            self._next = Next.LOBBY
            self._play()
            gc.collect()  # A game's pictures are held in cycles, and the collector cannot tell how large they are.

    def _can_resume(self) -> bool:
        try:
            game = self._records.keeper.read(self._memory.game) if self._memory.game else None
        except InputError:  # It has been deleted, or the log has been set aside.
            return False
        if game is None or game.winners or len(game.setup.players) != len(self._memory.seats):
            return False
        return (game.name, game.source, game.deck) == (DEFAULT_GAME.name, Source.PLAY, self._deck.name)

    def _play(self) -> None:
        """While the camera is away it is buttons only, and when it comes back the game goes on."""
        station, seats, keeper = self._station, self._memory.seats, self._records.keeper
        while station.feed:
            try:
                if self._play_with_camera():
                    return
                break
            except CameraLost as lost:
                if not station.camera_problem:  # It works, but is no use.
                    station.show(str(lost))
                    break
                if not settle_slaps(station, seats, keeper, until_camera=True):
                    return
        settle_slaps(station, seats, keeper)

    def _play_with_camera(self) -> bool:
        """False if the players would rather do without it."""
        station, memory = self._station, self._memory
        memory.game = memory.game if self._can_resume() else None
        with station.offering(Phase.SPOTS):
            if not memory.knows_spots(station.look(afresh=True).picture.shape[1::-1]):
                if not find_spots(station, memory, mid_game=memory.game is not None):
                    return False
                memory.save()
            if memory.game is None:
                wait_until_clear(station, memory, self._reader)
        self._next = Match(station, memory, self._deck, self._reader, self._records).play(self._record)
        if self._next is Next.TEACH:
            self._teach()
        return True

    def _teach(self, name: str | None = None) -> None:
        station = self._station
        if name is None and self._deck.name != OWN_DECK and station.ask(Prompt.ADD_TO_DECK):
            name = self._deck.name
        names = (f"{TABLE_DECK}-{number}" if number > 1 else TABLE_DECK for number in count(1))
        folder = deck_store.folder_of(name or next(name for name in names if name not in deck_store.names()))
        try:
            teach_at_table(station, folder)
        except CameraLost as lost:
            station.show(str(lost))
        except InputError as error:
            station.show(str(error))
            station.say(Prompt.CANNOT_SAVE)
        finally:  # Even if the box is being switched off.
            try:
                self._use(folder.name)
            except InputError:
                station.show(f"The deck is still {self._deck.name}.")
