"""A writer's hold on the log's file: locking it, opening it, and replacing it. Used by one thread."""

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from pathlib import Path

from device.core.errors import InputError
from device.core.events import Event
from device.core.rulings import Ruling
from device.records import backups, recovery
from device.records.database import open_to_write
from device.records.lock import locked
from device.records.pictures import Pictures
from device.records.store import Log, LoggedGame, no_game
from device.settings.home import pictures_of

MOST_RECOVERIES = 3  # In one run. A dying card would otherwise fill up with logs set aside.


class Writer:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.damaged = False
        self.superseded: set[int] = set()  # Games that must not be salvaged: deleted, or written from memory.
        self._recoveries = 0
        self._lock: ExitStack | None = None
        self._log: Log | None = None
        self._salvage: Iterator[tuple[LoggedGame, list[Event | Ruling]]] = iter(())

    @property
    def is_open(self) -> bool:
        return self._log is not None

    def lock(self) -> None:
        if self._lock is None:
            stack = ExitStack()
            stack.enter_context(locked(self.path))
            self._lock = stack

    def log(self) -> Log:
        if self._log is None:
            self.lock()
            self._log = Log(open_to_write(self.path))
        return self._log

    def last_number(self) -> int:
        """Known even if the disk cannot be written."""
        with backups.reading(self.path) as log:
            log.check_latest()
            return max(log.last_number(), Pictures(pictures_of(self.path)).last_game())

    def replace(self, backup: Path | None) -> recovery.Recovery:
        self.lock()
        try:  # While it is still open, if the system allows: closing it in place would write to it.
            done = recovery.replace_log(self.path, backup)
        except PermissionError:
            self.disconnect()
            done = recovery.replace_log(self.path, backup)
        self.disconnect()
        return done

    def recover(self) -> str:
        """From the newest good backup. Says what was done."""
        if self._recoveries == MOST_RECOVERIES:
            raise InputError(f"The log {self.path} keeps being damaged: replace the SD card.")
        done = self.replace(recovery.newest_good_backup(self.path))
        self._recoveries += 1
        self.damaged = False
        now = f"Backup {done.backup.name} takes its place" if done.backup else "With no good backup, a new one is begun"
        if done.set_aside is None:
            return f"The log of games was missing. {now}."
        with backups.reading(self.path) as log:
            latest = log.latest()  # It may have gone on after the backup was made.
        self._salvage = recovery.salvage(done.set_aside, latest.id if latest else 0)
        return (
            f"The log of games was damaged, and is set aside in {done.set_aside.parent}."
            f" {now}, with any other games that can still be read."
        )

    def salvage_one(self) -> bool:
        """False if there are no more."""
        for game, lines in self._salvage:
            if game.id not in self.superseded:
                self.log().put(game, lines)
                return True
        return False

    def delete(self, game: int) -> None:
        if not self.log().delete(game):
            raise no_game(game)
        self.superseded.add(game)

    def empty_wal(self) -> None:
        """What has been deleted lingers there."""
        self.log().db.execute("PRAGMA wal_checkpoint(TRUNCATE)")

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
