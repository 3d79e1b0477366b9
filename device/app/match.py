"""One game with the camera, from "flip" until the table turns to something else."""

from contextlib import closing
from dataclasses import replace
from enum import Enum, auto
from functools import partial
from pathlib import Path

from device.app.board import Phase
from device.app.buttons_only import players_presses
from device.app.gestures import Alone, Gesture, WithSlap
from device.app.lookout import Lookout
from device.app.moments import Moment
from device.app.proceedings import Proceedings
from device.app.records import Records
from device.app.requests import Correct, ForLobby
from device.app.spots import check_table, place_spots
from device.app.station import Station
from device.core import events
from device.core.events import Button
from device.core.time import SECOND
from device.decks.deck_store import KnownDeck
from device.games.go_bananas.timing import SECOND_THOUGHTS_NS
from device.pipeline.pipeline import EdgesReported
from device.records.recorder import Recorder
from device.settings.saved_table import SavedTable
from device.speech.prompts import Prompt
from vision.cameras import CameraLost
from vision.reader import Reader

FIRST_FLIP_NS = 8 * SECOND  # Slaps after this, with no card seen yet, suggest that the spots are wrong.
CHEERING_NS = 5 * SECOND  # A slap this soon after the end is not someone joining.


class Next(Enum):
    LOBBY = auto()
    REMATCH = auto()  # The lobby too, but the invitation has been given.
    TEACH = auto()


class Match:
    def __init__(self, station: Station, memory: SavedTable, deck: KnownDeck, reader: Reader, records: Records) -> None:
        """Carries on `memory.game`, if there is one."""
        self._station, self._memory, self._deck, self._reader = station, memory, deck, reader
        self._play = Proceedings(station, memory, deck, reader, records)
        self._lookout, self._referee = Lookout(station, memory, self._play), self._play.game.referee
        self._recorder: Recorder | None = None

    def play(self, record: Path | None = None) -> Next:
        with self._station.offering(Phase.PLAYING), closing(self._play):
            try:
                self._play.post()
                if self._memory.game:
                    self._carry_on()
                else:
                    self._begin(record)
                return next(after for moment in self._station.moments(watching=True) if (after := self._turn(moment)))
            except CameraLost:
                if self._referee.result is None:
                    raise
                return Next.REMATCH
            finally:
                if self._recorder:
                    self._recorder.close()
                    if self._recorder.problem:
                        self._station.show(self._recorder.problem)

    def _begin(self, record: Path | None) -> None:
        if record:
            fps = self._station.config.camera.fps
            self._recorder = Recorder(record, self._referee.setup, self._memory.homes, fps, self._deck.name)
            self._station.show(f"Recording in {self._recorder.folder}.")
        self._station.say(Prompt.FLIP)

    def _carry_on(self) -> None:
        self._play.halt()  # A slap whose callout was cut off must not be fined for having none.
        if not check_table(self._station, self._memory, self._reader, self._deck, self._referee):
            self._lookout.find_spots(mid_game=True)
        self._play.go_on()

    def _turn(self, moment: Moment) -> Next | None:
        play, station = self._play, self._station
        self._hear(moment)
        if moment.shot and self._lookout.watch(moment.shot) and self._recorder:
            self._recorder.frame(moment.shot.at_ns - play.origin_ns, moment.shot.picture)
        self._record_edges(moment)
        if (result := self._referee.result) and self._moves_on(moment, play.now_ns - result.at_ns):
            station.pass_on(moment)
            return Next.REMATCH
        self._serve(moment)
        for gesture in moment.gestures:
            self._obey(gesture)
            if self._lookout.bumped:
                play.halt()  # No frame is coming to let the referee rule on it.
        play.keep_time()
        self._lookout.suit_the_light()
        blind = play.live.id is None and play.now_ns > FIRST_FLIP_NS and not play.paused
        if blind and moment.slapped and self._ask(Prompt.NO_PILES):
            self._lookout.find_spots(mid_game=False)
            return Next.LOBBY
        if blind and play.cues.remind_to_begin(play.now_ns):
            station.say(Prompt.FLIP, cut=False)
        if result is None and play.cues.offer_teaching() and self._ask(Prompt.UNKNOWN_CARDS):
            self._memory.game = None  # Its counts mean nothing.
            return Next.TEACH
        waiting = not (play.paused or self._lookout.bumped or result or station.voice.busy)
        if station.config.sound.count and waiting and play.cues.count(play.now_ns):
            station.voice.say(Prompt.COUNT)
        return None

    @staticmethod
    def _moves_on(moment: Moment, over_ns: int) -> bool:
        """For a while after the end, it can still be corrected."""
        asked = moment.tapped or isinstance(moment.request, ForLobby)
        return asked or over_ns > (CHEERING_NS if moment.slapped else SECOND_THOUGHTS_NS)

    def _hear(self, moment: Moment) -> None:
        play, seats, troubles = self._play, self._memory.seats, self._station.health.troubles
        for press in players_presses(moment, seats, play.origin_ns):
            play.feed(press)
            if press.button is Button.SLAP:
                play.evidence.slap(press.at_ns)
                if any((seats[press.seat - 1], button) in troubles for button in Button):
                    play.doubt()  # They may have pressed the very button that does not work.
        if moment.doubts:
            play.doubt()
        play.feed(EdgesReported(moment.heard_ns - play.origin_ns))

    def _obey(self, gesture: Gesture) -> None:
        play = self._play
        if gesture is Alone.TAP and self._lookout.bumped:
            raise CameraLost("The camera will not keep still: check its stand.")
        if gesture is Alone.TAP:
            self._pause(not play.paused)
            play.correct(events.Pause if play.paused else events.Resume)
        elif gesture is Alone.TWICE:
            play.correct(events.Undo)
        elif gesture is Alone.WITH_CALLOUT and self._referee.result is None and self._ask(Prompt.END_GAME):
            play.paused = False
            play.correct(events.End)
            play.correct(events.Resume)
        elif isinstance(gesture, WithSlap) and gesture.seat in self._memory.seats:
            play.correct(partial(events.GiveTo, seat=self._memory.seats.index(gesture.seat) + 1))

    def _serve(self, moment: Moment) -> None:
        play = self._play
        if place_spots(self._station, self._memory, moment):
            play.game.rewatch(self._memory.homes, play.game.watcher.card_length)
            play.post()
        elif (request := moment.take(Correct)) and self._lookout.bumped:
            request.refuse("The camera is still moving: steady it, and try again.")
        elif request and (correction := play.corrections.make(request, play.next_ns)):
            if isinstance(correction, events.Pause | events.Resume):
                self._pause(isinstance(correction, events.Pause))
            play.feed(correction)

    def _pause(self, paused: bool) -> None:
        self._play.paused = paused
        self._station.say(Prompt.PAUSED if paused else Prompt.PLAY_ON)

    def _ask(self, question: Prompt) -> bool:
        self._play.halt()
        if not (yes := self._station.ask(question)) and not self._lookout.bumped:
            self._play.go_on()
        return yes

    def _record_edges(self, moment: Moment) -> None:
        """A recording has no pauses or corrections, so presses that were no claim are left out."""
        seats, origin_ns = self._memory.seats, self._play.origin_ns
        if self._recorder and not (self._play.paused or self._lookout.bumped or self._station.gestures.held):
            for edge in (edge for edge in moment.edges if edge.seat in seats and edge.at_ns >= origin_ns):
                self._recorder.edge(replace(edge, at_ns=edge.at_ns - origin_ns, seat=seats.index(edge.seat) + 1))
