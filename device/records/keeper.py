"""The one writer of a live game's log. The disk is on another thread, so no fault of it stops or delays the game."""

import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from threading import Condition, Thread
from typing import Any, TypeVar

from device.core.errors import InputError
from device.core.events import Event
from device.core.rulings import Result, Ruling
from device.core.setup import Setup
from device.records import backups
from device.records.backlog import Backlog, Held
from device.records.database import FAULTS, cause, explain, is_damage
from device.records.minder import Minder
from device.records.pictures import PROVISIONAL, Pictures
from device.records.store import GameName, LoggedGame, NotFound, Source
from device.records.writer import Writer
from device.settings.home import backups_of, pictures_of

T = TypeVar("T")

COMMIT_S = 0.25  # The longest that a verdict waits to be written.
ANSWER_S = 4.0  # For anything else: opening, closing, reading a game, renaming or deleting.
RETRY_S = 2.0
CHORE_S = 0.02  # Between old games being packed or salvaged.
STALLED_S = 5.0  # Cards in good health pause for a second or two.
STALLED = "The disk is not answering: check the SD card."
LOST = "The disk was out of use for so long that some games could not be kept."


class Keeper:
    def __init__(self, path: Path) -> None:
        self.notes: list[str] = []  # Things to tell once. Whoever tells them takes them out.
        self._path = path
        self._writer = Writer(path)
        self._minder = Minder(path, self._found_damage, self._tell)
        self._thread = Thread(target=self._run, name="log", daemon=True)
        self._changed = Condition()  # Guards all that follows. It is never held while the disk is in use.
        self._backlog = Backlog()
        self._jobs: deque[tuple[Callable[[], Any], Future[Any]]] = deque()
        self._last: int | None = None  # The highest number in use, once the log has been read.
        self._last_provisional = PROVISIONAL
        self._real: dict[int, int] = {}  # The log's numbers for games that began with provisional ones.
        self._asked, self._tried = 1, 0  # Requests to write are counted, so that each can tell when it was tried.
        self._late_since_s: float | None = None
        self._fault: str | None = None
        self._sync = self._chores = self._closing = False

    @property
    def problem(self) -> str | None:
        since_s = self._late_since_s
        why = self._fault or (STALLED if since_s is not None and time.monotonic() - since_s > STALLED_S else None)
        return why and f"Games are not being saved, but play can go on. {why}"

    def begin(self, setup: Setup, deck: str, source: Source, name: GameName = GameName.GO_BANANAS) -> int:
        with self._changed:
            if self._last is None:
                number = self._last_provisional = self._last_provisional + 1
            else:
                number = self._last = self._last + 1
            self._backlog.begin(LoggedGame(number, name, source, deck, setup))
            self._chores = True
            self._ask()
        return number

    def append(self, game: int, lines: Sequence[Event | Ruling]) -> None:
        """Rulings have been committed when this returns, unless the disk is failing or too slow."""
        with self._changed:
            lost = self._backlog.lost
            self._backlog.add(game, lines)
            if self._backlog.lost and not lost:
                self._tell(LOST)
            request = self._ask()
            if self._fault is None and self._late_since_s is None and any(isinstance(its, Ruling) for its in lines):
                self._await(request, COMMIT_S)

    def sync(self) -> None:
        with self._changed:
            self._sync = True
            self._ask()

    def game(self, game: int) -> LoggedGame:
        return self._read(game)[0]

    def lines(self, game: int) -> list[Event | Ruling]:
        return self._read(game)[1]

    def rename(self, player_id: int, name: str) -> str:
        """Gives the old name. If another player has the new one, the two become one."""

        def job() -> str:
            old = self._writer.log().rename(player_id, name.strip())
            with self._changed:
                self._backlog.rename(old, name.strip())
            self.sync()
            return old

        return self._do(job)

    def delete(self, game: int) -> None:
        """From the log and its backups, with its pictures."""

        def job() -> int:
            number = self._real.get(game, game)
            self._writer.delete(number)
            with self._changed:
                for known_as in (number, *(its for its, real in self._real.items() if real == number)):
                    self._backlog.drop(known_as)
            return number

        number = self._do(job)
        Pictures(pictures_of(self._path)).delete(number)
        try:
            with self._minder.busy:
                backups.erase(self._path, number)
        except FAULTS as error:
            cure = f"delete the files in {backups_of(self._path)}"
            raise InputError(f"Game {game} is deleted, but not from the backups ({cause(error)}): {cure}.") from None
        self._do(self._writer.empty_wal)  # Last, since a backup being made would have been in its way.

    def _read(self, game: int) -> tuple[LoggedGame, list[Event | Ruling]]:
        def from_memory() -> tuple[LoggedGame, list[Event | Ruling]] | None:
            with self._changed:
                held = self._backlog.games.get(game)
                return (held.game.after(held.lines), held.lines[:]) if held and held.game and held.whole else None

        def job() -> tuple[LoggedGame, list[Event | Ruling]]:
            number = self._real.get(game, game)
            with backups.reading(self._path) as log:
                logged, lines = log.game(number), log.lines(number)
            with self._changed:
                held = self._backlog.games.get(game)
                unwritten = held.lines[held.written :] if held else []
            return logged.after(unwritten), lines + unwritten

        return from_memory() or self._do(lambda: from_memory() or job())

    def _ask(self) -> int:
        self._asked += 1
        self._changed.notify_all()
        return self._asked

    def _await(self, request: int, deadline_s: float) -> None:
        if not self._changed.wait_for(lambda: self._tried >= request, deadline_s):
            self._late_since_s = time.monotonic()

    def _do(self, job: Callable[[], T]) -> T:
        answer: Future[T] = Future()
        with self._changed:
            self._jobs.append((job, answer))
            self._ask()
        try:
            return answer.result(ANSWER_S)
        except TimeoutError:
            answer.cancel()
            raise InputError(STALLED) from None

    def _tell(self, note: str) -> None:
        self.notes.append(note)

    def _found_damage(self) -> None:
        with self._changed:
            self._writer.damaged = True
            self._ask()

    def _open(self) -> None:
        with suppress(OSError):  # A folder that cannot be written is tried again with every write.
            self._writer.lock()
        self._thread.start()
        with self._changed:
            self._await(self._asked, ANSWER_S)

    def _close(self) -> None:
        with self._changed:
            self._await(self._ask(), 0 if self._fault or self._late_since_s else ANSWER_S)
        self._minder.close()
        with self._changed:
            self._closing = self._sync = True
            self._ask()
        self._thread.join(ANSWER_S)

    # The rest runs on the keeper's own thread.

    def _run(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(self._is_wanted, RETRY_S if self._fault else CHORE_S if self._chores else None)
                request, closing, jobs = self._asked, self._closing, list(self._jobs)
                self._jobs.clear()
            fault = self._attempt(request)
            if fault and self._writer.damaged:
                fault = self._attempt(request)
            with self._changed:
                self._fault, self._tried, self._late_since_s = fault, request, None
                self._changed.notify_all()
            for job, answer in jobs:
                self._answer(job, answer)
            if closing:
                return self._writer.close()

    def _is_wanted(self) -> bool:
        return self._closing or bool(self._jobs) or (self._asked > self._tried and self._fault is None)

    def _attempt(self, request: int) -> str | None:
        """Gives what went wrong."""
        try:
            if self._writer.damaged:
                self._recover()
            self._catch_up()
            with self._changed:
                self._tried = request  # Before syncing, which no verdict waits for.
                self._changed.notify_all()
                sync, self._sync = self._sync, False
                chores, self._chores = self._chores, False
            self._tidy(sync, chores)
        except FAULTS as error:
            self._writer.damaged |= is_damage(error)
            if not self._writer.damaged:
                self._writer.disconnect()
            with self._changed:
                self._backlog.doubt()
                self._sync = self._chores = True
            return explain(self._path, error)
        return None

    def _recover(self) -> None:
        with self._minder.busy:
            self._tell(self._writer.recover())
        with self._changed:
            self._backlog.start_over()
            whole = {self._real.get(number, number) for number, held in self._backlog.games.items() if held.whole}
            self._chores = True
        self._writer.superseded |= whole
        self._connect()
        self._writer.salvage_one()  # At once, since the latest game may be about to be resumed.

    def _connect(self) -> None:
        if not self._writer.is_open or self._last is None:
            last = self._writer.last_number()
            with self._changed:
                self._last = max(self._last or 0, last)
            self._writer.log()
        self._minder.start()

    def _catch_up(self) -> None:
        self._connect()
        with self._changed:
            games = list(self._backlog.games.items())
        for number, held in games:
            if held.game or self._resume(number, held):
                self._write(number, held)

    def _resume(self, number: int, held: Held) -> bool:
        log, real = self._writer.log(), self._real.get(number, number)
        try:
            game, past = log.game(real), log.lines(real)
        except NotFound:
            with self._changed:
                self._backlog.drop(number)
            return False
        with self._changed:
            held.game = replace(game, length_ns=0, verdicts=0, winners=[], draw_cards=None)
            held.lines, held.written, held.whole = past + held.lines, len(past), True
        return True

    def _write(self, number: int, held: Held) -> None:
        with self._changed:
            if held.is_written or held.game is None or self._last is None:
                return
            if number > PROVISIONAL and number not in self._real:
                self._real[number] = self._last = self._last + 1
            game, written, lines = held.game, held.written, held.lines[held.written :]
        real = self._real.get(number, number)
        if written is None:
            self._writer.log().put(replace(game, id=real), lines)
        else:
            self._writer.log().append(real, lines)
        with self._changed:
            held.wrote(len(lines))
        if any(isinstance(line, Result) for line in lines):
            self._minder.wake()

    def _tidy(self, sync: bool, chores: bool) -> None:
        log = self._writer.log()
        if sync:
            log.sync()
        if chores and (self._writer.salvage_one() or log.pack_one()):
            with self._changed:
                self._chores = True

    def _answer(self, job: Callable[[], T], answer: Future[T]) -> None:
        if not answer.set_running_or_notify_cancel():
            return
        try:
            answer.set_result(job())
        except InputError as error:
            answer.set_exception(error)
        except FAULTS as error:
            if is_damage(error):
                self._found_damage()
            answer.set_exception(InputError(explain(self._path, error)))
        except Exception as error:  # A bug is the caller's to see, and must not end the thread.
            answer.set_exception(error)


@contextmanager
def open_keeper(path: Path) -> Iterator[Keeper]:
    """Refuses only if another writer has the folder."""
    keeper = Keeper(path)
    keeper._open()
    try:
        yield keeper
    finally:
        keeper._close()
