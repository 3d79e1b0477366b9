"""From switching on to shutting down: the lobby and a game, in turn."""

import gc
import logging
from functools import partial
from pathlib import Path

from device.app.box import Box
from device.app.decks import DeckCache
from device.app.modes.cameras import wait_for_a_choice
from device.app.modes.game import GameMode, TeachInstead, buttons_only, new_record, wait_for_camera
from device.app.modes.lesson import teach
from device.app.modes.lobby import Lobby
from device.app.modes.metering import meter_if_wanted
from device.app.modes.spots import WithoutCamera, find_spots, wait_until_clear
from device.app.modes.steps import ViewChanged, ask, in_background, look
from device.app.session import GameSession
from device.app.state import Phase
from device.app.tick import Mode, Tick
from device.core.errors import InputError
from device.core.rulings import Reopened, Result
from device.decks import deck_store
from device.games.catalog import GAMES
from device.games.game import Game
from device.games.setup import MIN_PLAYERS
from device.io.camera import frames_a_second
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
                self._decks.load(box.state.game, box.state.find_deck())
        except InputError as error:
            if box.config.deck:
                raise
            box.state.warn(str(error))
        table.turn_to(box.state.game)

    def run(self) -> Mode[None]:
        box, state = self._box, self._box.state
        state.mode_phase, tick, failed = Phase.LOBBY, None, False
        yield from wait_for_a_choice(box)
        if box.feed and state.game.kinds and not (state.table.deck or box.config.deck or box.config.decks):
            state.table.deck = OWN_DECK  # So that the offer is made only once.
            if (yield from ask(box, Prompt.OFFER_TEACHING)):
                yield from teach(box)
            box.save_table()
        while True:
            record, by_button = None if tick or failed else (yield from self._offer_to_resume()), False
            if record is None:
                by_button = yield from self._lobby.run(tick)
                state.table.game = state.unfinished_deck = None
            tick, failed = None, False
            try:
                tick = yield from self._play(record, by_button)
            except TeachInstead as instead:
                yield from teach(box, instead.deck)
            except InputError as error:
                state.warn(str(error))
                failed = True  # Or the same question would lead to the same fault, for ever.
            gc.collect()  # A game's pictures are held in cycles, and the collector cannot tell how large they are.

    def _offer_to_resume(self) -> Mode[OpenGame | None]:
        if not ((yield from self._unfinished()) and (yield from ask(self._box, Prompt.RESUME))):
            return None
        return (yield from self._unfinished())  # The page may have deleted the game, or its deck, meanwhile.

    def _unfinished(self) -> Mode[OpenGame | None]:
        """The last game, if it can be carried on."""
        box, state = self._box, self._box.state
        record = yield from self._last_if_unfinished()
        state.unfinished_deck = (record and record.header.deck) or None
        if state.unfinished_deck and not (
            yield from in_background(box, partial(deck_store.find, state.unfinished_deck))
        ):
            box.say(Prompt.DECK_GONE, cut=False)
            record = state.table.game = state.unfinished_deck = None
            box.save_table()
        return record

    def _last_if_unfinished(self) -> Mode[OpenGame | None]:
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

    def _play(self, record: OpenGame | None, by_button: bool) -> Mode[Tick | None]:
        box, game = self._box, GAMES[record.header.setup.game] if record else self._box.state.game
        if not (box.feed and game.kinds):
            return (yield from buttons_only(box, self._writer, record))
        try:
            while True:
                try:
                    return (yield from self._play_with_camera(game, record, by_button))
                except ViewChanged:
                    continue
                except CameraLost:
                    if not (yield from wait_for_camera(box, self._writer)):
                        return None
        except WithoutCamera:
            return (yield from buttons_only(box, self._writer))

    def _play_with_camera(self, game: Game, record: OpenGame | None, by_button: bool) -> Mode[Tick | None]:
        box, writer, table, recorder = self._box, self._writer, self._box.state.table, None
        table.turn_to(game)
        with box.offering(Phase.SPOTS):
            name = record.header.deck if record else (yield from in_background(box, box.state.find_deck))
            deck = yield from in_background(box, partial(self._decks.load, game, name, box.state.revisions["decks"]))
            if by_button and deck.to_learn and (yield from ask(box, Prompt.TEACH_THE_REST)):
                raise TeachInstead(deck.name)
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
                setup, fps = record.header.setup, frames_a_second(box.config.camera)
                make = partial(Recorder, self._record_in, setup, table.homes, fps, deck.name)
                recorder = yield from in_background(box, make)
                log.info(f"Recording in {recorder.folder}.")
        session = GameSession(writer, record, table, deck, box.clock, box.pictures, box.watching)
        return (yield from GameMode(box, writer, session, recorder).play())
