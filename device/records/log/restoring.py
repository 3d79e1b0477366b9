"""What `slapref restore` does. Each function gives the lines to be shown."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path

from device.core.errors import InputError
from device.records.log import backups, recovery
from device.records.log.database import FAULTS, cause, explain, is_damage
from device.records.log.file import LogFile
from device.records.log.store import Log
from device.settings.home import backups_of

CHOOSE = "choose a backup from `slapref restore --list`"


def describe_backups(path: Path) -> list[str]:
    lines = []
    for backup in backups.backups(path):
        try:
            lines.append(f"{backup.name}  {_checked_contents(backup)}")
        except FAULTS as error:
            lines.append(f"{backup.name}  cannot be used ({cause(error)})")
    return lines


def mend(path: Path) -> list[str]:
    with _writing(path) as file:
        if not _is_damaged(path):
            raise InputError(f"The log {path} is not damaged. To go back to an earlier one anyway, {CHOOSE}.")
        done = file.recover()
        while file.salvage_one():
            file.log().pack_one()
        return [done, f"The log now has {_contents(file.log())}."]


def go_back(path: Path, backup: Path) -> list[str]:
    if not backup.exists() and (backups_of(path) / backup).exists():
        backup = backups_of(path) / backup
    if not backup.is_file():
        raise InputError(f"There is no file {backup}: {CHOOSE}.")
    if backup.resolve() == path.resolve():
        raise InputError(f"{backup} is the log itself: {CHOOSE}.")
    try:
        _checked_contents(backup)
    except sqlite3.Error as error:
        raise InputError(f"{backup} cannot be used ({error}): {CHOOSE}.") from None
    with _writing(path) as file:
        _is_damaged(path, Log.check_latest)  # It refuses a file that is not ours to move.
        done = file.replace(backup)
        if recovery.is_from_elsewhere(path, backup):
            backups.back_up(path)  # Or damage would bring back the log that this one has replaced.
        lines = [f"The log now has {_contents(file.log())}."]
    return lines + [f"The one that it replaces is kept as {done.set_aside}."] * bool(done.set_aside)


@contextmanager
def _writing(path: Path) -> Iterator[LogFile]:
    try:
        with closing(LogFile(path)) as file:
            file.lock()
            yield file
    except FAULTS as error:
        raise InputError(explain(path, error)) from None


def _is_damaged(path: Path, check: Callable[[Log], None] = Log.check) -> bool:
    try:
        with backups.reading(path) as log:
            check(log)
    except sqlite3.DatabaseError as error:
        if is_damage(error):
            return True
        raise
    return False


def _checked_contents(backup: Path) -> str:
    with backups.reading(backup) as log:
        log.check()
        if not log.last_number():
            raise sqlite3.DatabaseError("it is empty")
        return _contents(log)


def _contents(log: Log) -> str:
    if (latest := log.db.execute("SELECT id, started FROM games ORDER BY id DESC").fetchone()) is None:
        return "no games"
    count, started = log.count(), datetime.fromisoformat(latest["started"]).astimezone()
    return f"{count:,} game{'s' * (count != 1)}, up to game {latest['id']} of {started:%Y-%m-%d %H:%M}"
