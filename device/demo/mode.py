"""One demo game after another, to be watched or joined."""

from collections.abc import Callable

from device.app.box import Box
from device.app.decks import DeckCache
from device.app.modes.game import GameMode, new_record
from device.app.modes.steps import until
from device.app.refusals import Why
from device.app.requests import DemoPress, NewDemoGame, Request, Start
from device.app.session import GameSession
from device.app.state import Phase
from device.app.tick import Mode, Tick
from device.core.rulings import Ruling
from device.core.time import SECOND
from device.decks import deck_store
from device.decks.chosen import card_game
from device.demo.virtual import Virtual
from device.games.catalog import GAMES
from device.records.log.writer import LogWriter
from device.settings.saved_table import SavedTable
from device.sim.open_table import OpenTable
from device.wording.ruling_text import RulingText

INVITATION = "Take a seat, or watch another game."
LINGER_NS = 30 * SECOND  # After a game that nobody is watching, in case they are only now opening the page.


class DemoMode:
    def __init__(self, box: Box, virtual: Virtual, writer: LogWriter, seed: int, watched: Callable[[], bool]) -> None:
        self._box, self._virtual, self._writer, self._seed, self._watched = box, virtual, writer, seed, watched
        self._decks, self._finished, self._playing_ns = DeckCache(), False, 0
        box.listeners.append(self._tell_the_players)

    def run(self) -> Mode[None]:
        """Until a game is over and nobody has the page open."""
        self._box.state.mode_phase = Phase.LOBBY
        while not self._finished:
            yield from until(self._serve, self._play())
            self._seed += 1

    def _play(self) -> Mode[None]:
        box, state = self._box, self._box.state
        game = card_game(state.game)
        deck = self._decks.load(game, deck_store.own_deck_for(game))
        state.table = SavedTable(seats=list(box.config.seat_numbers))
        record = new_record(box, self._writer, game, deck)
        table = OpenTable(record.header.setup, deck_store.load(deck.name, game), self._seed, state.visitor)
        state.table.homes, state.table.frame_size = table.homes, table.frame(0).shape[1::-1]
        self._virtual.lay(table)
        session = GameSession(self._writer, record, state.table, deck, box.clock, box.pictures, box.watching)
        yield from GameMode(box, self._writer, session).play()
        while True:  # It was ended before its first card.
            yield

    def _tell_the_players(self, _: RulingText, ruling: Ruling) -> None:
        if session := self._box.state.session:
            self._virtual.tell(ruling, session.origin_ns)

    def _serve(self, tick: Tick) -> bool:
        """Whether to clear this game away."""
        state, virtual, session = self._box.state, self._virtual, self._box.state.session
        virtual.frozen = session is None or session.referee.paused
        if state.phase is Phase.PLAYING:
            self._playing_ns = tick.heard_ns
        elif state.mode_prompt.text != INVITATION:
            state.show(INVITATION)
        if press := tick.take(DemoPress):
            if state.visitor is None:
                press.refuse(Why.NOT_SEATED)
            elif virtual.frozen or virtual.table is None:
                press.refuse(Why.NOT_IN_PLAY)
            else:
                virtual.table.push(press.button, virtual.table_clock.now_ns)
                press.grant()
        if isinstance(tick.request, NewDemoGame | Start) and (request := tick.take(Request)):
            return self._start_another(request)
        self._finished = tick.heard_ns - self._playing_ns > LINGER_NS and not self._watched()
        return self._finished

    def _start_another(self, request: Request) -> bool:
        state = self._box.state
        if isinstance(request, NewDemoGame):
            if request.seat not in (None, *state.config.seat_numbers):
                request.refuse(Why.NO_SUCH_SEAT)
                return False
            if request.game and not GAMES[request.game].kinds:
                request.refuse(Why.NEEDS_CARDS)
                return False
            state.visitor = request.seat
            state.settings.change({"game": request.game or state.game.name})  # The demo's are only in memory.
        request.grant()
        return True
