"""From switching on to shutting down: what happens between games."""

from itertools import count
from pathlib import Path

from device import shelf
from device.home import OWN_DECK
from device.log.store import GameName, Log
from device.play.buttons_only import practise, settle_slaps
from device.play.gestures import Alone
from device.play.lesson import teach_at_table
from device.play.match import Match, Next
from device.play.memory import Memory
from device.play.spots import find_spots, wait_until_clear
from device.play.station import Station
from device.referee.setup import MIN_PLAYERS
from device.speech.prompts import Prompt
from device.speech.voice import Name
from vision.cameras import CameraLost
from vision.errors import InputError
from vision.reader import Reader

TABLE_DECK = "table"


class Evening:
    def __init__(self, station: Station, log: Log, record: Path | None = None) -> None:
        self._station, self._log, self._record = station, log, record
        self._memory = memory = Memory.load()
        if len(set(memory.seats)) < MIN_PLAYERS or not set(memory.seats) <= set(station.config.seat_numbers):
            memory.seats, memory.homes, memory.game = [], [], None
        self._next = Next.LOBBY
        self._use(station.config.deck or (memory.deck if memory.deck in shelf.names() else None) or OWN_DECK)

    def _use(self, name: str) -> None:
        self._deck = shelf.load_for_play(name)
        self._reader = Reader(self._deck.pictures)

    def run(self) -> None:
        """Until `ShutDown` is raised."""
        station, memory = self._station, self._memory
        for seat in sorted({seat for seat, _ in station.panel.held_at_start if seat}):
            station.say(Name(seat), Prompt.STUCK, cut=False)
        if memory.deck is None and station.config.deck is None and station.open_feed:
            memory.deck = OWN_DECK
            if station.ask(Prompt.OFFER_TEACHING):
                self._teach()
            memory.save()
        while True:
            if not (station.open_feed and self._can_resume() and station.ask(Prompt.RESUME)):
                memory.game = None if station.open_feed else memory.game
                self._gather()
            try:
                if not (station.open_feed and self._play()):
                    settle_slaps(station, memory.seats, self._log)
            except CameraLost as lost:
                self._lose_camera(lost)
                settle_slaps(station, memory.seats, self._log)

    def _can_resume(self) -> bool:
        try:
            game = self._log.game(self._memory.game) if self._memory.game else None
        except InputError:  # The log has been moved aside.
            return False
        if game is None or game.winners:
            return False
        return (game.name, game.deck, len(game.setup.players)) == (
            GameName.GO_BANANAS,
            self._deck.name,
            len(self._memory.seats),
        )

    def _gather(self) -> None:
        """Until the referee's button starts a game, with the last players or with those who have slapped to join."""
        station, memory, joined = self._station, self._memory, list[int]()
        if self._next is not Next.REMATCH:
            station.say(Prompt.REMATCH if memory.seats else Prompt.JOIN, cut=False)
        self._next = Next.LOBBY
        station.lamps.show(blinking=memory.seats)
        for moment in station.moments():
            for seat in (seat for seat in moment.slapped if seat not in joined):
                joined.append(seat)
                station.lamps.show(steady=joined)
                station.say(Name(seat), *[Prompt.START] * (len(joined) >= MIN_PLAYERS))
            if Alone.TWICE in moment.gestures and station.open_feed:
                self._teach()
                station.say(Prompt.START if joined or memory.seats else Prompt.JOIN, cut=False)
            if moment.tapped and (len(joined) >= MIN_PLAYERS or (memory.seats and set(joined) <= set(memory.seats))):
                break
            if moment.tapped:
                station.say(Prompt.TWO_NEEDED)
        if len(joined) >= MIN_PLAYERS:
            newcomers = not set(joined) <= set(memory.seats)
            memory.seats, memory.homes, memory.game = sorted(joined), [], None
            memory.save()
            if newcomers and station.ask(Prompt.PRACTISE):
                practise(station, memory.seats)
        station.lamps.show()

    def _play(self) -> bool:
        """False if the players would rather do without the camera."""
        station, memory = self._station, self._memory
        if not memory.knows_spots(station.look(afresh=True).picture.shape[1::-1]):
            if not find_spots(station, memory, mid_game=memory.game is not None):
                return False
            memory.save()
        if memory.game is None:
            wait_until_clear(station, memory, self._reader)
        self._next = Match(station, memory, self._deck, self._reader, self._log).play(self._record)
        if self._next is Next.TEACH:
            self._teach()
        return True

    def _teach(self) -> None:
        name = self._deck.name
        if name == OWN_DECK or not self._station.ask(Prompt.ADD_TO_DECK):
            names = (f"{TABLE_DECK}-{number}" if number > 1 else TABLE_DECK for number in count(1))
            name = next(name for name in names if name not in shelf.names())
        try:
            teach_at_table(self._station, shelf.folder_of(name))
        except CameraLost as lost:
            self._lose_camera(lost)
        finally:  # Even if the box is being switched off.
            if name in shelf.names() and shelf.load(name).kinds:
                self._memory.deck = name
                self._memory.save()
                self._use(name)

    def _lose_camera(self, lost: CameraLost) -> None:
        self._station.show(str(lost))
        self._station.say(Prompt.CAMERA_GONE)
