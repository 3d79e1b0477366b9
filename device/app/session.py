"""One game on the table, with or without a camera: its referee, its clock, its place in the log and its pictures."""

import secrets
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Executor, Future
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from device.app.decks import DeckInPlay
from device.app.evidence import Evidence, Still
from device.app.tick import Clock, Tick
from device.core import events
from device.core.events import Correction, Event, InputLost, Kind, Press, Shown
from device.core.rulings import (
    Amended,
    Doubted,
    First,
    Question,
    Recounted,
    Result,
    RoomTrouble,
    RoundBegan,
    Ruling,
    Told,
    Turn,
    Undone,
    Verdict,
)
from device.core.time import MS, SECOND
from device.games.catalog import GAMES
from device.games.setup import Setup
from device.io.debounce import Edge
from device.pipeline.buttons_only import ButtonsPipeline
from device.pipeline.lookout import Lookout, Watched
from device.pipeline.pipeline import EdgesReported, Frame, Homes, Input, NoFrames, Pipeline
from device.records.export.verdict_json import verdict_json
from device.records.log.history import VerdictRecord
from device.records.log.writer import LogWriter, OpenGame
from device.referee.resuming import carry_over
from device.settings.saved_table import SavedTable
from device.wording.controls import Controls
from device.wording.ruling_text import RulingText
from models.geometry import Picture
from vision.cameras import Shot
from vision.cameras.phone.feed import LATEST_NS
from vision.cameras.phone.stamps import MOST_DOUBT_NS
from vision.watching.camera_monitor import Fault

STILLS_KEPT = 40
NO_FRAMES_NS = LATEST_NS + MOST_DOUBT_NS  # Later than any frame comes, so by then the camera has really stopped.
STEADY_NS = 200 * MS  # A camera that has sent nothing for this long may have stopped, which would void a claim.
STUCK_NS = 5 * SECOND  # Over one frame.
ROOM_MENDED_NS = 2 * SECOND
FINISH = "no"  # As a tap of the referee's button is.

LogLines = Sequence[Event | Ruling]
Pressed = TypeVar("Pressed", Press, Edge)


def in_game(inputs: Iterable[Pressed], seats: Sequence[int], origin_ns: int) -> list[Pressed]:
    """Those from these seats of the box, on a game's clock and with its players' numbers."""
    own = (its for its in inputs if its.seat in seats and its.at_ns >= origin_ns)
    return [replace(its, at_ns=its.at_ns - origin_ns, seat=seats.index(its.seat) + 1) for its in own]


class GameSession:
    """A game numbers its players from 1, and `seats[n - 1]` is where player n sits at the box."""

    def __init__(
        self,
        log: LogWriter,
        record: OpenGame,
        table: SavedTable,
        deck: DeckInPlay | None,
        clock: Clock,
        pictures: Executor,
        watching: Executor,
    ) -> None:
        """It carries on from the lines that `record` already has. Without a `deck` there is no camera."""
        self._log, self._clock, self._pictures, self._watching = log, clock, pictures, watching
        self.record, self.seats, self.deck = record, table.seats, deck
        setup = record.header.setup
        self.game = GAMES[setup.game]
        self.key = secrets.token_hex(6)  # Names it in requests, even before it has a number.
        if carried := carry_over(setup, record.lines, record.header.rules_version):
            log.append(record, [carried])
        self.pipeline = deck and Pipeline(setup, table.homes, deck.reader, deck.kinds, table.card_length, record.lines)
        self._input = self.pipeline or ButtonsPipeline(setup, record.lines)
        self.referee = self._input.referee
        self._lookout = Lookout(self.pipeline, watching, clock.wake) if self.pipeline else None
        self._newest: tuple[int, Picture] | None = None  # The last frame, and when it came.
        self.origin_ns = clock.now_ns() - (self._input.seen_ns + 1)  # The game's clock stops while the box is off.

        self.listeners: list[Callable[[LogLines], None]] = []  # Given all new lines, once the log has them.
        self.evidence, self.stills = Evidence(pictures), dict[int, Future[Still]]()
        self.keeps_pictures, self.controls = True, Controls.BUTTONS
        self.paused = False  # By the players. The referee is also paused while the game is `held`.
        self.held = False  # By the box, which is not watching.
        self.lost_its_view = False  # The camera has changed since the watcher began, so frames are kept from it.
        self.abandoned = False
        self.round = self.revision = 0
        self.latest: int | None = None  # The verdict last given or changed,
        self.fresh = False  # and whether that was in this round.
        self.turn: Turn | None = None
        self._room: RoomTrouble | None = None
        self._room_until_ns = 0
        self._undone: list[int] = []
        self._unlogged: list[Event | Ruling] = []
        self._told: Told | None = None  # In this round.
        self._seconds_left = setup.rules.time_limit_s if "time_limit_s" in self.game.house_rules else None
        for line in record.lines:
            self._follow(line)

    # What it shows.

    @property
    def setup(self) -> Setup:
        """The log's, since a player may be renamed during the game."""
        return self.record.header.setup

    @property
    def text(self) -> RulingText:
        return RulingText(self.setup, self.controls)

    @property
    def now_ns(self) -> int:
        return self._clock.now_ns() - self.origin_ns

    @property
    def homes(self) -> Homes:
        return self._lookout.homes if self._lookout else []

    @property
    def card_length(self) -> float:
        return self._lookout.card_length if self._lookout else 0

    @property
    def fault(self) -> Fault | None:
        return self._lookout.fault if self._lookout else None

    @property
    def is_watching(self) -> bool:
        """A frame is being watched, and it can be given no other meanwhile."""
        return self._lookout is not None and self._lookout.busy

    @property
    def kinds(self) -> list[Kind]:
        known = set(self.deck.kinds.values() if self.deck else ())
        return [kind for kind in self.game.kinds if kind in known]

    @property
    def verdicts(self) -> dict[int, VerdictRecord]:
        return self.record.history.verdicts

    @property
    def to_undo(self) -> int | None:
        return next((number for number, its in reversed(self.verdicts.items()) if not its.undone), None)

    @property
    def to_redo(self) -> int | None:
        return next((number for number in reversed(self._undone) if self.verdicts[number].undone), None)

    @property
    def seconds_left(self) -> int | None:
        referee = self.referee
        if referee.limit_ns is not None and not (referee.paused or referee.result):
            self._seconds_left = max(0, -((self.now_ns - referee.limit_ns) // SECOND))
        return self._seconds_left

    @property
    def is_settled(self) -> bool:
        """Over, with no question open."""
        return self.referee.result is not None and self.referee.question is None

    @property
    def room_trouble(self) -> RoomTrouble | None:
        """What the referee last said was wrong with the room, while it lasts."""
        return self._room if self._input.seen_ns < self._room_until_ns + ROOM_MENDED_NS else None

    @property
    def reminder(self) -> str | None:
        """The referee's question, or else what it is waiting for, or has told a player."""
        ruling = self.referee.question or self.referee.waiting or self._told
        return self.text.tell(ruling) if ruling else None

    @property
    def choices(self) -> dict[str, str]:
        """The page's buttons: the answers to the referee's question, or a way to finish a game that has no cards."""
        if asked := self.referee.question:
            only = "Only " * (asked.question is Question.HAS_CARDS)
            return {f"seat-{seat}": only + self.setup.player(seat).name for seat in self.setup.seats}
        return {} if self.deck or self.referee.result else {FINISH: "Finish"}

    def verdict_json(self, number: int) -> dict[str, Any]:
        return verdict_json(self.setup, self.verdicts[number])

    # What it is told.

    def its_own(self, inputs: Iterable[Pressed]) -> list[Pressed]:
        return in_game(inputs, self.seats, self.origin_ns)

    def hear(self, tick: Tick) -> None:
        for press in self.its_own(tick.presses):
            self._feed(press)
            if self.pipeline and self.setup.player(press.seat).slaps_with(press.button):
                self.evidence.slap(press.at_ns)
        if tick.input_lost:  # A slap that is still waiting for its callout is then void, and not a slip.
            at_ns = max(self.now_ns, self._input.seen_ns + 1)
            self._feed(InputLost(at_ns, at_ns + 1))
        self._feed(EdgesReported(tick.heard_ns - self.origin_ns))

    def see(self, shot: Shot | None, stale: bool) -> None:
        """For every tick, after `hear`."""
        if not (self.pipeline and (lookout := self._lookout)):
            return
        waited_ns = self.now_ns - self._newest[0] if self._newest else 0
        # If the watcher is stuck, the loop sticks with it, and the watchdog restarts the program.
        self._take_in(lookout.take(wait=waited_ns > STUCK_NS))
        if shot and not self.lost_its_view:
            at_ns = shot.at_ns - shot.doubt_ns - self.origin_ns
            if at_ns > max(self.pipeline.seen_ns, lookout.newest_ns):
                self._newest, waited_ns = (self.now_ns, shot.picture), 0
                lookout.give(Frame(at_ns, shot.picture, stale, shot.doubt_ns))
                self._take_in(lookout.take())
        if (waited_ns < STEADY_NS or not lookout.idle) and (lines := self.pipeline.rule_ahead(lookout.quiet_ns)):
            self._take(lines)

    def correct(self, correction: Callable[[int], Correction]) -> list[Ruling]:
        """Rules on it at once, given the way to make it from its stamp. Gives what the referee said."""
        self.stop_waiting_for_frames()
        lines = self._input.correct(correction)
        self._take(lines)
        return [line for line in lines if isinstance(line, Ruling)]

    def stop_waiting_for_frames(self) -> None:
        """If they are later than they ever come."""
        if self.now_ns - self._input.seen_ns > NO_FRAMES_NS:
            self._catch_up()

    def choose(self, choice: str) -> None:
        """Takes one of its `choices`."""
        if choice == FINISH:
            self.end()
        elif choice in self.choices:
            self.correct(partial(events.Answer, seats=(int(choice.removeprefix("seat-")),)))

    def pause(self, paused: bool) -> None:
        self.paused = paused
        self._stop_or_go()

    def end(self) -> None:
        """Counts the cards. Before the first there is nothing to count, and the game is forgotten."""
        self.abandoned = not self.referee.begun
        if not self.abandoned:
            self.correct(events.End)
            self.paused = self.held = False
            self._stop_or_go()

    def hold(self) -> None:
        """Stops play, since no more ticks are coming for now. What was already pressed is ruled on first."""
        if not self.held:
            self._catch_up()
            self.held = True
            self._stop_or_go()

    def release(self, homes: Homes | None = None, card_length: float = 0) -> None:
        """Watches afresh, at these spots if they are new. A pause that the players asked for goes on."""
        if self.pipeline:
            self._finish_watching()
            self.pipeline.rewatch(homes or self.homes, card_length or self.card_length)
            self._lookout = Lookout(self.pipeline, self._watching, self._clock.wake)
            self.lost_its_view = False
        if self.held:
            self._catch_up()
            self.held = False
            self._stop_or_go()

    def close(self) -> None:
        """It is kept until the next game, for its pictures, so it lets go of the watcher and all its frames."""
        self._finish_watching()
        if self.referee.begun and self.referee.result is None:
            self.hold()
        if self.pipeline:
            self.pipeline.rewatch(self.homes, self.card_length)
        self._newest = None
        return self._log.sync() if self.referee.begun else self._log.discard(self.record)

    def _stop_or_go(self) -> None:
        if (stop := self.paused or self.held) != self.referee.paused:
            self.correct(events.Pause if stop else events.Resume)

    def _take_in(self, watched: Watched | None) -> None:
        if watched:
            self.evidence.frame(watched.report.at_ns, watched.picture)
            if watched.tops is not None:
                self.evidence.read(watched.tops)
            self._feed(watched.report)

    def _finish_watching(self) -> None:
        if self._lookout:
            self._take_in(self._lookout.take(wait=True))

    def _catch_up(self) -> None:
        self._finish_watching()
        until_ns = max(self.now_ns, self._input.seen_ns + 1)
        self._feed(NoFrames(until_ns))
        self._feed(EdgesReported(until_ns))

    def _feed(self, item: Input) -> None:
        if lines := self._input.take(item):
            self._take(lines)

    def _take(self, lines: LogLines) -> None:
        """The log comes first, so that nothing is announced which a restart would forget."""
        self._unlogged += lines
        if self.referee.begun or any(isinstance(line, Verdict) for line in lines):
            self._log.append(self.record, self._unlogged)
            self._unlogged = []
        for line in lines:
            self._follow(line)
            if isinstance(line, Verdict):
                self._keep_picture(line)
        for listener in self.listeners:
            listener(lines)
        if any(isinstance(line, Ruling) and not isinstance(line, RoundBegan | Turn | Doubted) for line in lines):
            self._log.sync()

    def _follow(self, line: Event | Ruling) -> None:
        if isinstance(line, RoundBegan | Verdict | Result):
            self._told = None
        self.revision += isinstance(line, Verdict | First | Amended | Undone | Recounted)
        match line:
            case Verdict() | First():
                self.latest, self.fresh = line.number, True
            case Amended():
                self.latest, self.fresh = line.verdict.number, True
            case Undone():
                self.latest, self.fresh = line.verdict, True
                self._undone.append(line.verdict)
            case RoundBegan():
                self.round, self.fresh = line.round, False
            case Told():
                self._told = line
            case Shown(moved=True) if self._told and self._told.seat == self.setup.seat_at(line.spot):
                self._told = None  # Their card has come.
            case Turn():
                self.turn = line
            case RoomTrouble():
                self._room = line
            case InputLost() if line.room:
                self._room_until_ns = line.until_ns

    def _keep_picture(self, verdict: Verdict) -> None:
        if self._newest and verdict.slaps:
            self.evidence.picture_slaps(verdict.slaps[0].at_ns, self._newest[1])
        if (still := self.evidence.still(verdict, verdict.round != self.round, self.homes, self.card_length)) is None:
            return
        self.stills = dict([*self.stills.items(), (verdict.number, still)][-STILLS_KEPT:])
        if (game := self.record.number) and self.keeps_pictures:
            save = self._log.pictures.save
            self._pictures.submit(lambda: save(game, verdict.number, still.result().jpeg, still.result().notes))
