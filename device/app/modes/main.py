"""From switching on to shutting down: the lobby and a game, in turn."""

import gc
import logging
from functools import partial
from pathlib import Path

from device.app.box import Box
from device.app.decks import DeckCache
from device.app.modes.game import GameMode, TeachInstead, buttons_only, new_record, wait_for_camera
from device.app.modes.lesson import teach
from device.app.modes.lobby import Lobby
from device.app.modes.metering import meter_if_wanted
from device.app.modes.spots import WithoutCamera, find_spots, wait_until_clear
from device.app.modes.steps import ask, in_background, look
from device.app.session import GameSession
from device.app.state import Phase
from device.app.tick import Mode, Tick
from device.core.errors import InputError
from device.core.rulings import Reopened, Result
from device.games.catalog import GAMES
from device.games.game import Game
from device.games.setup import MIN_PLAYERS
from device.records.log.store import Source
from device.records.log.writer import LogWriter, OpenGame
from device.records.recordings.recorder import Recorder
from device.settings.home import OWN_DECK
from device.wording.prompts import Prompt
from vision.cameras import CameraLost

log = logging.getLogger(__name__)


class MainMode:
    def __init__(self, box: Box, writer: LogWriter, record_in: Path | None = None) -> None:
        self._box, self._writer, self._record_in = box, writer, record_in
        self._decks, self._lobby, table = DeckCache(), Lobby(box, writer), box.state.table
        if len(set(table.seats)) < MIN_PLAYERS or not set(table.seats) <= set(box.config.seat_numbers):
            table.seat([])
        try:
            if box.state.game.kinds:
                self._decks.load(box.state.game, box.state.deck)
        except InputError as error:
            if box.config.deck:
                raise
            log.warning(f"{error} Slapref's own deck is in use meanwhile.")
            table.deck = OWN_DECK

    def run(self) -> Mode[None]:
        box, state = self._box, self._box.state
        state.mode_phase, tick = Phase.LOBBY, None
        if box.feed and state.table.deck is None and box.config.deck is None:
            state.table.deck = OWN_DECK  # So that the offer is made only once.
            if (yield from ask(box, Prompt.OFFER_TEACHING)):
                yield from teach(box)
            box.save_table()
        while True:
            # It is read twice, since the page may delete the game while the question is open.
            resuming = tick is None and (yield from self._unfinished()) and (yield from ask(box, Prompt.RESUME))
            record = (yield from self._unfinished()) if resuming else None
            if record is None:
                yield from self._lobby.run(tick)
                state.table.game = None
            tick = None
            try:
                tick = yield from self._play(record)
            except TeachInstead:
                yield from teach(box)
            except InputError as error:
                state.warn(str(error))
            gc.collect()  # A game's pictures are held in cycles, and the collector cannot tell how large they are.

    def _unfinished(self) -> Mode[OpenGame | None]:
        """The last game, if it can be carried on."""
        box, table = self._box, self._box.state.table
        try:
            record = table.game and (yield from in_background(box, partial(self._writer.resume, table.game)))
        except InputError:  # It has been deleted, or the log has been set aside.
            return None
        if not record or record.dropped or (game := record.summary).settled or game.struck:
            return None
        if game.source != Source.PLAY:
            return None
        endings = [line for line in record.lines if isinstance(line, Result | Reopened)]
        if (endings and isinstance(endings[-1], Result)) or len(game.setup.players) != len(table.seats):
            return None
        return record if box.feed or not GAMES[game.setup.game].kinds else None

    def _play(self, record: OpenGame | None) -> Mode[Tick | None]:
        box, game = self._box, GAMES[record.header.setup.game] if record else self._box.state.game
        if not (box.feed and game.kinds):
            return (yield from buttons_only(box, self._writer, record))
        try:
            while True:
                try:
                    return (yield from self._play_with_camera(game, record))
                except CameraLost:
                    if not (yield from wait_for_camera(box, self._writer)):
                        return None
        except WithoutCamera:
            return (yield from buttons_only(box, self._writer))

    def _play_with_camera(self, game: Game, record: OpenGame | None) -> Mode[Tick | None]:
        box, writer, table, recorder = self._box, self._writer, self._box.state.table, None
        name = record.header.deck if record else box.state.deck
        with box.offering(Phase.SPOTS):
            deck = yield from in_background(box, partial(self._decks.load, game, name, box.state.revisions["decks"]))
            yield from meter_if_wanted(box)
            frame_size = (yield from look(box)).picture.shape[1::-1]
            known = table.frame_size == frame_size and len(table.homes) == len(game.layout(len(table.seats)))
            if not (known or (yield from find_spots(box, game, mid_game=record is not None))):
                return None
            if not (record or (yield from wait_until_clear(box, deck.reader))):
                return None
        if record is None:
            record = new_record(box, writer, game, deck)
            if self._record_in:
                setup, fps = record.header.setup, box.config.camera.fps
                make = partial(Recorder, self._record_in, setup, table.homes, fps, deck.name)
                recorder = yield from in_background(box, make)
                log.info(f"Recording in {recorder.folder}.")
        session = GameSession(writer, record, table, deck, box.clock, box.pictures)
        return (yield from GameMode(box, writer, session, recorder).play())
