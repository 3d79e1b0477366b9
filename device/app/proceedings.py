"""A live game's referee, with its clock, its record and its pictures: everything that is fed goes through here."""

from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

from device.app.board import LiveGame, Phase
from device.app.corrections import Corrections
from device.app.cues import Cues
from device.app.evidence import Evidence, Still
from device.app.overview import overview
from device.app.records import Records
from device.app.scribe import Scribe
from device.app.station import Station
from device.core import events
from device.core.events import Correction, InputLost
from device.core.rulings import Reopened, Result, RoundBegan, Verdict
from device.core.time import SECOND
from device.decks.deck_store import KnownDeck
from device.pipeline.pipeline import EdgesReported, Frame, Input, NoFrames, Pipeline
from device.settings.saved_table import SavedTable
from device.speech.prompts import Prompt
from models.geometry import Picture
from vision.reader import Reader

REMEMBER_EVERY = 5  # Rounds. After a power cut, the piles are looked for where they had crept to by then.


class Proceedings:
    def __init__(self, station: Station, memory: SavedTable, deck: KnownDeck, reader: Reader, records: Records) -> None:
        """Carries on `memory.game`, if there is one."""
        self._station, self._memory, self._deck, self._pictures = station, memory, deck, records.pictures
        if memory.game:
            record = records.keeper.resume(memory.game)
        else:
            record = records.keeper.begin(station.setup(memory.seats, deck.cards), deck.name, station.board.source)
        setup, past = record.header.setup, record.lines[:]
        self.game = Pipeline(setup, memory.homes, reader, deck.kinds, memory.card_length, past)
        self.live = LiveGame(record)
        self.evidence, self.cues = Evidence(station.chores), Cues()
        self.corrections = Corrections(setup, self.evidence, station.board)
        self._scribe = Scribe(station, records.keeper, self.live, memory.seats, self._remember, self._overview)
        # The game's clock stands still while the box is off.
        self.origin_ns = station.clock.now_ns() - (self.game.seen_ns + 1)
        self.paused = False  # By the players. The referee also halts for reasons of its own.
        self._seconds_left = setup.rules.time_limit_s

    @property
    def now_ns(self) -> int:
        return self._station.clock.now_ns() - self.origin_ns

    @property
    def next_ns(self) -> int:
        """A stamp that has not been ruled on yet."""
        return max(self.now_ns, self.game.seen_ns + 1)

    def post(self) -> None:
        self._scribe.post()

    def feed(self, item: Input) -> None:
        if not (lines := self.game.take(item)):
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
                self._memory.homes = self.game.watcher.homes
                self._station.chores.submit(self._memory.save)
        self.corrections.follow(lines)
        self.cues.follow(lines, self.now_ns)

    def see(self, at_ns: int, picture: Picture) -> None:
        self.evidence.frame(at_ns, picture)
        self.feed(Frame(at_ns, picture))
        if self.evidence.read(self.game.watcher.tops):
            self.post()

    def correct(self, correction: Callable[[int], Correction]) -> None:
        self.feed(correction(self.next_ns))

    def doubt(self) -> None:
        """A slap that is still waiting for its callout is then void, and not a slip."""
        at_ns = self.next_ns
        self.feed(InputLost(at_ns, at_ns + 1))

    def halt(self) -> None:
        """Pause at once, with no more frames to wait for. Whatever was already pressed is ruled on first."""
        self.correct(events.Pause)
        until_ns = self.next_ns + 1
        self.feed(NoFrames(until_ns))
        self.feed(EdgesReported(until_ns))

    def go_on(self) -> None:
        """After a halt, in which the piles were not watched."""
        self.game.rewatch(self.game.watcher.homes, self.game.watcher.card_length)
        if not self.paused:
            self.correct(events.Resume)
            self._station.say(Prompt.PLAY_ON, cut=False)

    def keep_time(self) -> None:
        referee = self.game.referee
        if referee.limit_ns is not None and not (referee.paused or referee.result):
            left = max(0, -((self.now_ns - referee.limit_ns) // SECOND))
            if left != self._seconds_left:
                self._seconds_left = left
                self.post()

    def close(self) -> None:
        if self.game.referee.result is None:
            self.halt()
            if self.live.id:  # To carry on, the piles must be looked for where they have crept to.
                self._memory.homes = self.game.watcher.homes
        self._memory.save()
        self.corrections.close()
        self._scribe.close()

    def _remember(self, game: int) -> None:
        self._memory.game = game
        self._memory.save()

    def _overview(self) -> dict[str, Any]:
        return overview(self.game, self._deck, self.evidence.tops, self._seconds_left)

    def _picture(self, verdict: Verdict) -> None:
        def keep(game: int, still: Future[Still]) -> None:
            self._pictures.save(game, verdict.number, still.result().jpeg, still.result().notes)

        if self.live.id and (still := self.evidence.still(verdict, verdict.round != self._scribe.round)):
            self.live.keep_still(verdict.number, still)
            self._station.chores.submit(keep, self.live.id, still)
