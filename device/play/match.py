"""One game with the camera, from "flip" until the table turns to something else."""

from collections.abc import Callable
from concurrent.futures import Future
from contextlib import closing
from dataclasses import replace
from enum import Enum, auto
from functools import partial
from pathlib import Path
from typing import Any

from device.game import EdgesReported, Frame, Game, Input, NoFrames
from device.log.store import GameName
from device.play.board import LiveGame, Phase
from device.play.buttons_only import players_presses
from device.play.corrections import Corrections
from device.play.cues import Cues
from device.play.evidence import Evidence, Still
from device.play.gestures import Alone, WithSlap
from device.play.memory import Memory
from device.play.moments import Moment
from device.play.overview import overview
from device.play.records import Records
from device.play.requests import Correct, ForLobby
from device.play.scribe import Scribe
from device.play.spots import check_table, find_spots, place_spots
from device.play.station import Station
from device.recorder import Recorder
from device.referee import events
from device.referee.events import Button, Correction, InputLost
from device.referee.rulings import Reopened, Result, RoundBegan, Verdict
from device.referee.timing import MS, SECOND, SECOND_THOUGHTS_NS
from device.shelf import KnownDeck
from device.speech.prompts import Prompt
from vision.cameras import CameraLost, Shot
from vision.mount import Mount, View
from vision.reader import Reader

SHAKE_NS = 500 * MS  # A longer shake pauses the game.
FIRST_FLIP_NS = 8 * SECOND  # Slaps after this, with no card seen yet, suggest that the spots are wrong.
CHEERING_NS = 5 * SECOND  # A slap this soon after the end is not someone joining.
REMEMBER_EVERY = 5  # Rounds. After a power cut, the piles are looked for where they had crept to by then.


class Next(Enum):
    LOBBY = auto()
    REMATCH = auto()  # The lobby too, but the invitation has been given.
    TEACH = auto()


class Match:
    def __init__(self, station: Station, memory: Memory, deck: KnownDeck, reader: Reader, records: Records) -> None:
        """Carries on `memory.game`, if there is one."""
        self._station, self._memory, self._deck, self._reader = station, memory, deck, reader
        keeper, self._pictures = records.keeper, records.pictures
        self._setup = keeper.game(memory.game).setup if memory.game else station.setup(memory.seats, deck.cards)
        past = keeper.lines(memory.game) if memory.game else []
        self._game = Game(self._setup, memory.homes, reader, deck.kinds, memory.card_length, past)
        self._live = LiveGame(self._setup, GameName.GO_BANANAS, deck.name, memory.game, past)
        self._scribe = Scribe(station, keeper, self._live, memory.seats, self._remember, self._overview)
        self._evidence = Evidence(station.chores)
        self._corrections = Corrections(self._setup, self._evidence, station.board)
        # The game's clock stands still while the box is off.
        self._origin_ns = station.clock.now_ns() - (self._game.seen_ns + 1)
        self._mount, self._cues = Mount(), Cues()
        self._recorder: Recorder | None = None
        self._paused = self._bumped = False
        self._seconds_left: int | None = None

    @property
    def _now_ns(self) -> int:
        return self._station.clock.now_ns() - self._origin_ns

    @property
    def _next_ns(self) -> int:
        """A stamp that has not been ruled on yet."""
        return max(self._now_ns, self._game.seen_ns + 1)

    def _remember(self, game: int) -> None:
        self._memory.game = game
        self._memory.save()

    def _overview(self) -> dict[str, Any]:
        return overview(self._game, self._deck, self._evidence.tops, self._seconds_left)

    def play(self, record: Path | None = None) -> Next:
        with self._station.offering(Phase.PLAYING), closing(self._scribe), closing(self._corrections):
            try:
                self._scribe.post()
                if self._live.id:
                    self._carry_on()
                else:
                    self._begin(record)
                return next(after for moment in self._station.moments(watching=True) if (after := self._turn(moment)))
            except CameraLost:
                if self._game.referee.result is None:
                    raise
                return Next.REMATCH
            finally:
                self._put_away()

    def _begin(self, record: Path | None) -> None:
        if record:
            fps = self._station.config.camera.fps
            self._recorder = Recorder(record, self._setup, self._memory.homes, fps, self._deck.name)
            self._station.show(f"Recording in {self._recorder.folder}.")
        self._station.say(Prompt.FLIP)

    def _carry_on(self) -> None:
        self._halt()  # A slap whose callout was cut off must not be fined for having none.
        if not check_table(self._station, self._memory, self._reader, self._deck, self._game.referee):
            self._find_spots(mid_game=True)
        self._game.rewatch(self._memory.homes, self._memory.card_length)
        self._go_on()

    def _turn(self, moment: Moment) -> Next | None:
        self._hear(moment)
        if moment.shot and moment.shot.at_ns - self._origin_ns > self._game.seen_ns:
            self._watch(moment.shot)
        self._record_edges(moment)
        if (result := self._game.referee.result) and self._moves_on(moment, self._now_ns - result.at_ns):
            self._station.pass_on(moment)
            return Next.REMATCH
        self._obey(moment)
        self._keep_time()
        if self._station.feed and self._station.feed.misexposed:
            self._suit_the_light()
        blind = self._live.id is None and self._now_ns > FIRST_FLIP_NS and not self._paused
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
        asked = moment.tapped or isinstance(moment.request, ForLobby)
        return asked or over_ns > (CHEERING_NS if moment.slapped else SECOND_THOUGHTS_NS)

    def _hear(self, moment: Moment) -> None:
        seats, troubles = self._memory.seats, self._station.health.troubles
        for press in players_presses(moment, seats, self._origin_ns):
            self._feed(press)
            if press.button is Button.SLAP:
                self._evidence.slap(press.at_ns)
                if any((seats[press.seat - 1], button) in troubles for button in Button):
                    self._doubt()  # They may have pressed the very button that does not work.
        if moment.doubts:
            self._doubt()
        self._feed(EdgesReported(moment.heard_ns - self._origin_ns))

    def _doubt(self) -> None:
        """A slap that is still waiting for its callout is then void, and not a slip."""
        self._feed(InputLost(self._next_ns, self._next_ns + 1))

    def _feed(self, item: Input) -> None:
        if not (lines := self._game.take(item)):
            return
        for ruling in self._scribe.take(lines):
            if isinstance(ruling, Verdict):
                self._picture(ruling)
            elif isinstance(ruling, Result | Reopened):
                self._station.board.post(phase=Phase.OVER if isinstance(ruling, Result) else Phase.PLAYING)
                self._station.board.prompt(text="")
                if isinstance(ruling, Result) and self._station.board.source == "play":
                    self._station.say(Prompt.REMATCH, cut=False)
            elif isinstance(ruling, RoundBegan) and ruling.round % REMEMBER_EVERY == 0:
                self._memory.homes = self._game.watcher.homes
                self._station.chores.submit(self._memory.save)
        self._corrections.follow(lines)
        self._cues.follow(lines, self._now_ns)

    def _picture(self, verdict: Verdict) -> None:
        def keep(game: int, still: Future[Still]) -> None:
            self._pictures.save(game, verdict.number, still.result().jpeg, still.result().notes)

        if self._live.id and (still := self._evidence.still(verdict, verdict.round != self._scribe.round)):
            self._live.keep_still(verdict.number, still)
            self._station.chores.submit(keep, self._live.id, still)

    def _correct(self, correction: Callable[[int], Correction]) -> None:
        self._feed(correction(self._next_ns))

    def _obey(self, moment: Moment) -> None:
        for gesture in moment.gestures:
            if gesture is Alone.TAP and not self._bumped:
                self._pause(not self._paused)
                self._correct(events.Pause if self._paused else events.Resume)
            elif gesture is Alone.TAP:
                raise CameraLost("The camera will not keep still: check its stand.")
            elif gesture is Alone.TWICE:
                self._correct(events.Undo)
            elif gesture is Alone.WITH_CALLOUT and self._game.referee.result is None and self._ask(Prompt.END_GAME):
                self._correct(events.End)
                self._correct(events.Resume)
                self._paused = False
            elif isinstance(gesture, WithSlap) and gesture.seat in self._memory.seats:
                self._correct(partial(events.GiveTo, seat=self._memory.seats.index(gesture.seat) + 1))
        if request := moment.take(Correct):
            self._take_request(request)
        if place_spots(self._station, self._memory, moment):
            self._game.rewatch(self._memory.homes, self._game.watcher.card_length)
            self._scribe.post()

    def _take_request(self, request: Correct) -> None:
        if self._bumped:
            request.refuse("The camera is still moving: steady it, and try again.")
        elif correction := self._corrections.make(request, self._next_ns):
            if isinstance(correction, events.Pause | events.Resume):
                self._pause(isinstance(correction, events.Pause))
            self._feed(correction)

    def _pause(self, paused: bool) -> None:
        self._paused = paused
        self._station.say(Prompt.PAUSED if paused else Prompt.PLAY_ON)

    def _keep_time(self) -> None:
        referee, left = self._game.referee, self._setup.rules.time_limit_s
        if referee.limit_ns is not None:
            left = max(0, -((self._now_ns - referee.limit_ns) // SECOND))
        if left != self._seconds_left and not (referee.paused or referee.result):
            self._seconds_left = left
            self._scribe.post()

    def _watch(self, shot: Shot) -> None:
        at_ns, view = shot.at_ns - self._origin_ns, self._mount.see(shot.at_ns, shot.picture)
        if view is View.MOVED:
            homes = [self._mount.follow(home) for home in self._game.watcher.homes]
            if all(0 < fraction < 1 for home in homes for fraction in home):
                self._memory.homes = homes
                self._station.chores.submit(self._memory.save)
                self._game.rewatch(homes, self._game.watcher.card_length)
            else:
                view = View.LOST
        if view in (View.STEADY, View.MOVED):
            self._evidence.frame(at_ns, shot.picture)
            self._feed(Frame(at_ns, shot.picture))
            if self._evidence.read(self._game.watcher.tops):
                self._scribe.post()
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

    def _suit_the_light(self) -> None:
        self._halt()
        self._station.say(Prompt.NEW_LIGHT, cut=False)
        self._station.look(afresh=True)
        self._game.rewatch(self._game.watcher.homes, self._game.watcher.card_length)
        self._go_on()

    def _find_spots(self, mid_game: bool) -> None:
        if not find_spots(self._station, self._memory, mid_game):
            raise CameraLost("The piles were not found: aim the camera at them.")
        self._mount = Mount()
        self._game.rewatch(self._memory.homes, self._memory.card_length)

    def _halt(self) -> None:
        """Pause at once, with no more frames to wait for. Whatever was already pressed is ruled on first."""
        self._correct(events.Pause)
        until_ns = max(self._next_ns, self._game.seen_ns + 2)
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
            if self._live.id:  # To carry on, the piles must be looked for where they have crept to.
                self._memory.homes = self._game.watcher.homes
        self._memory.save()
        if self._recorder:
            self._recorder.close()
            if self._recorder.problem:
                self._station.show(self._recorder.problem)
