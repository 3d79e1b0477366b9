"""One game with the camera, from "flip" until the table turns to something else."""

from collections.abc import Callable
from dataclasses import replace
from enum import Enum, auto
from functools import partial
from pathlib import Path

from device.game import EdgesReported, Frame, Game, Input, NoFrames
from device.log.store import Log, Source
from device.play.buttons_only import players_presses
from device.play.cues import Cues
from device.play.gestures import Alone, WithSlap
from device.play.memory import Memory
from device.play.scribe import Scribe
from device.play.spots import find_spots
from device.play.station import Moment, Station
from device.recorder import Recorder
from device.referee import events
from device.referee.events import Correction
from device.referee.rulings import Reopened, Result
from device.referee.timing import MS, SECOND, SECOND_THOUGHTS_NS
from device.shelf import KnownDeck
from device.speech.prompts import Prompt
from vision.cameras import CameraLost, Shot
from vision.mount import Mount, View
from vision.reader import Reader

SHAKE_NS = 500 * MS  # A longer shake pauses the game.
FIRST_FLIP_NS = 8 * SECOND  # Slaps after this, with no card seen yet, suggest that the spots are wrong.
CHEERING_NS = 5 * SECOND  # A slap this soon after the end is not someone joining.


class Next(Enum):
    LOBBY = auto()
    REMATCH = auto()  # The lobby too, but the invitation has been given.
    TEACH = auto()


class Match:
    def __init__(self, station: Station, memory: Memory, deck: KnownDeck, reader: Reader, log: Log) -> None:
        """Carries on `memory.game`, if there is one."""
        self._station, self._memory, self._deck, self._log = station, memory, deck, log
        past = log.lines(memory.game) if memory.game else []
        self._setup = log.game(memory.game).setup if memory.game else station.setup(memory.seats, deck.cards)
        self._game = Game(self._setup, memory.homes, reader, deck.kinds, memory.card_length, past)
        self._scribe = Scribe(station, self._setup, memory.seats, log, self._begin)
        self._scribe.game = memory.game
        # The game's clock stands still while the box is off.
        self._origin_ns = station.clock.now_ns() - (self._game.seen_ns + 1)
        self._mount = Mount()
        self._recorder: Recorder | None = None
        self._paused = self._bumped = False
        self._cues = Cues()

    @property
    def _now_ns(self) -> int:
        return self._station.clock.now_ns() - self._origin_ns

    def _begin(self) -> int:
        self._memory.game = self._log.begin(self._setup, self._deck.name, Source.PLAY)
        self._memory.save()
        return self._memory.game

    def play(self, record: Path | None) -> Next:
        if self._memory.game:
            self._correct(events.Resume)
        elif record:
            fps = self._station.config.camera.fps
            self._recorder = Recorder(record, self._setup, self._memory.homes, fps, self._deck.name)
            self._station.show(f"Recording in {self._recorder.folder}.")
        self._station.say(Prompt.PLAY_ON if self._memory.game else Prompt.FLIP)
        try:
            return next(after for moment in self._station.moments(watching=True) if (after := self._turn(moment)))
        except CameraLost:
            if self._game.referee.result is None:
                raise
            return Next.REMATCH
        finally:
            self._put_away()

    def _turn(self, moment: Moment) -> Next | None:
        for press in players_presses(moment, self._memory.seats, self._origin_ns):
            self._feed(press)
        self._feed(EdgesReported(moment.heard_ns - self._origin_ns))
        if moment.shot and moment.shot.at_ns - self._origin_ns > self._game.seen_ns:
            self._watch(moment.shot)
        self._record_edges(moment)
        if (result := self._game.referee.result) and self._moves_on(moment, self._now_ns - result.at_ns):
            self._station.pass_on(moment)
            return Next.REMATCH
        self._obey(moment)
        blind = self._scribe.game is None and self._now_ns > FIRST_FLIP_NS and not self._paused
        if blind and moment.slapped and self._ask(Prompt.NO_PILES):
            self._find_spots(mid_game=False)
            return Next.LOBBY
        if result is None and self._cues.offer_teaching() and self._ask(Prompt.UNKNOWN_CARDS):
            self._memory.game = None  # Its counts mean nothing.
            return Next.TEACH
        waiting = not (self._paused or self._bumped or result or self._station.voice.busy)
        if self._station.config.sound.count and waiting and self._cues.count(self._now_ns):
            self._station.voice.say(Prompt.COUNT)
        return None

    @staticmethod
    def _moves_on(moment: Moment, over_ns: int) -> bool:
        """For a while after the end, it can still be corrected."""
        return moment.tapped or over_ns > (CHEERING_NS if moment.slapped else SECOND_THOUGHTS_NS)

    def _feed(self, item: Input) -> None:
        lines = self._game.take(item)
        if not lines:
            return
        for ruling in self._scribe.take(lines):
            if isinstance(ruling, Result | Reopened):
                self._memory.game = None if isinstance(ruling, Result) else self._scribe.game
                self._memory.save()
            if isinstance(ruling, Result):
                self._station.say(Prompt.REMATCH, cut=False)
        self._cues.follow(lines, self._now_ns)

    def _correct(self, correction: Callable[[int], Correction]) -> None:
        self._feed(correction(max(self._now_ns, self._game.seen_ns + 1)))

    def _obey(self, moment: Moment) -> None:
        for gesture in moment.gestures:
            if gesture is Alone.TAP and not self._bumped:
                self._paused = not self._paused
                self._correct(events.Pause if self._paused else events.Resume)
                self._station.say(Prompt.PAUSED if self._paused else Prompt.PLAY_ON)
            elif gesture is Alone.TAP:
                raise CameraLost("The camera will not keep still: check its stand.")
            elif gesture is Alone.TWICE:
                self._correct(events.Undo)
            elif isinstance(gesture, WithSlap) and gesture.seat in self._memory.seats:
                self._correct(partial(events.GiveTo, seat=self._memory.seats.index(gesture.seat) + 1))

    def _watch(self, shot: Shot) -> None:
        at_ns, view = shot.at_ns - self._origin_ns, self._mount.see(shot.at_ns, shot.picture)
        if view is View.MOVED:
            homes = [self._mount.follow(home) for home in self._game.watcher.homes]
            if all(0 < fraction < 1 for home in homes for fraction in home):
                self._memory.homes = homes
                self._game.rewatch(homes, self._game.watcher.card_length)
            else:
                view = View.LOST
        if view in (View.STEADY, View.MOVED):
            self._feed(Frame(at_ns, shot.picture))
            if self._recorder:
                self._recorder.frame(at_ns, shot.picture)
            if self._bumped:
                self._bumped = False
                self._go_on()
        elif self._bumped or view is View.LOST or at_ns - self._game.seen_ns > SHAKE_NS:
            if not self._bumped:
                self._bumped = True
                self._halt()
                self._station.say(Prompt.BUMPED, cut=False)
            if view is View.LOST:
                self._find_spots(mid_game=True)

    def _find_spots(self, mid_game: bool) -> None:
        if not find_spots(self._station, self._memory, mid_game):
            raise CameraLost("The piles were not found: aim the camera at them.")
        self._mount = Mount()
        self._game.rewatch(self._memory.homes, self._memory.card_length)

    def _halt(self) -> None:
        """Pause at once, with no more frames to wait for. Whatever was already pressed is ruled on first."""
        self._correct(events.Pause)
        until_ns = max(self._now_ns, self._game.seen_ns + 1)
        self._feed(NoFrames(until_ns))
        self._feed(EdgesReported(until_ns))

    def _go_on(self) -> None:
        if not self._paused:
            self._correct(events.Resume)
            self._station.say(Prompt.PLAY_ON, cut=False)

    def _ask(self, question: Prompt) -> bool:
        self._halt()
        if not (yes := self._station.ask(question)):
            self._game.rewatch(self._game.watcher.homes, self._game.watcher.card_length)
            self._go_on()
        return yes

    def _record_edges(self, moment: Moment) -> None:
        """A recording has no pauses or corrections, so presses that were no claim are left out."""
        seats = self._memory.seats
        if self._recorder and not (self._paused or self._bumped or self._station.gestures.held):
            for edge in (edge for edge in moment.edges if edge.seat in seats and edge.at_ns >= self._origin_ns):
                self._recorder.edge(replace(edge, at_ns=edge.at_ns - self._origin_ns, seat=seats.index(edge.seat) + 1))

    def _put_away(self) -> None:
        if self._game.referee.result is None:
            self._halt()
        self._log.sync()
        self._station.lamps.show()
        if self._memory.game:  # To carry on, the piles must be looked for where they have crept to.
            self._memory.homes = self._game.watcher.homes
        self._memory.save()
        if self._recorder:
            self._recorder.close()
            if self._recorder.problem:
                self._station.show(self._recorder.problem)
