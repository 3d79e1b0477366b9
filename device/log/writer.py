"""The keeper's hold on the log's file: opening it, and replacing it when it is damaged. Used by one thread."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from device.home import pictures_of
from device.log import recovery
from device.log.database import DamageError, open_to_read, open_to_write
from device.log.lock import locked
from device.log.pictures import Pictures
from device.log.store import Log, LoggedGame, no_game
from device.referee.events import Event
from device.referee.rulings import Ruling
from vision.errors import InputError

FAULTS = (sqlite3.Error, OSError, InputError)
MOST_RECOVERIES = 3  # In one run. A dying card would otherwise fill up with logs set aside.


class Writer:
    def __init__(self, path: Path, tell: Callable[[str], None]) -> None:
        self.path, self._tell = path, tell
        self.damaged = False
        self.superseded: set[int] = set()  # Games that must not be salvaged: deleted, or written from memory.
        self._recoveries = self._last_set_aside = 0
        self._lock: ExitStack | None = None
        self._log: Log | None = None
        self._salvage: Iterator[tuple[LoggedGame, list[Event | Ruling]]] = iter(())

    def lock(self) -> None:
        if self._lock is None:
            stack = ExitStack()
            stack.enter_context(locked(self.path))
            self._lock = stack

    def log(self) -> Log:
        if self._log is None:
            self.lock()
            self._check()
            self._log = Log(open_to_write(self.path), self._last_pictured())
        return self._log

    def last_number(self) -> int:
        """Known even if the disk cannot be written."""
        self._check()
        with self.reading() as log:
            return max(log.last_number(), self._last_pictured(), self._last_set_aside)

    def _last_pictured(self) -> int:
        return Pictures(pictures_of(self.path)).last_game()

    def _check(self) -> None:
        if recovery.is_lost(self.path):
            raise DamageError("it is missing")
        with self.reading() as log:
            log.check_latest()

    @contextmanager
    def reading(self) -> Iterator[Log]:
        with closing(open_to_read(self.path)) as db:
            yield Log(db)

    def recover(self) -> None:
        self.lock()
        if self._recoveries == MOST_RECOVERIES:
            raise InputError(f"The log {self.path} keeps being damaged: replace the SD card.")
        backup = recovery.newest_good_backup(self.path)
        try:  # While it is still open, if the system allows: closing it in place would write to it.
            done = recovery.replace_log(self.path, backup)
        except PermissionError:
            self.disconnect()
            done = recovery.replace_log(self.path, backup)
        self.disconnect()
        self._recoveries += 1
        found = f"was damaged, and is set aside in {done.set_aside.parent}" if done.set_aside else "was missing"
        now = f"Backup {backup.name} takes its place" if backup else "There was no good backup, so a new log is begun"
        saved = ", with any later games that can still be read" * bool(done.set_aside)
        self._tell(f"The log of games {found}. {now}{saved}.")
        self._log = Log(open_to_write(self.path), self._last_pictured())
        self.damaged = False
        if done.set_aside:  # The backup's last game may have gone on after it was made.
            self._salvage = recovery.salvage(done.set_aside, max(self._log.numbers(), default=0))
            self._last_set_aside = recovery.last_readable(done.set_aside)

    def salvage_one(self) -> bool:
        """False if there are no more."""
        for game, lines in self._salvage:
            if game.id not in self.superseded:
                self.log().put(game, lines)
                return True
        return False

    def delete(self, game: int) -> None:
        log = self.log()
        if not log.delete(game):
            raise no_game(game)
        self.superseded.add(game)
        log.db.execute("PRAGMA wal_checkpoint(TRUNCATE)")  # Or its lines would linger in the -wal.

    def disconnect(self) -> None:
        log, self._log = self._log, None
        if log:
            with suppress(sqlite3.Error):
                log.db.close()

    def close(self) -> None:
        self._salvage = iter(())
        self.disconnect()
        if self._lock:
            with suppress(OSError):
                self._lock.close()
