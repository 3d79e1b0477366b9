"""Copies of the log. They are numbered, since a Pi's clock cannot say which is the newest."""

import errno
import os
import re
import shutil
import sqlite3
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from device.home import backups_of
from device.log.database import check, open_to_read
from device.log.store import Log

KEPT = 3
SPARE_BYTES = 50_000_000  # A backup never takes the room that the next games need.
MOST_GAMES_BETWEEN = 20
STEPS_BETWEEN_LOOKS = 10_000


def backups(log: Path) -> list[Path]:
    """The newest first."""
    numbered = [(number, path) for path in backups_of(log).glob("log-*.sqlite") if (number := _number(path))]
    return [path for _, path in sorted(numbered, reverse=True)]


def _number(path: Path) -> int | None:
    return int(match[1]) if (match := re.fullmatch(r"log-(\d+)\.sqlite", path.name)) else None


def is_due(log: Path) -> bool:
    """After every game at first. A copy costs the card as much as the log is large, so a long log waits longer."""
    with closing(open_to_read(log)) as db:
        numbers = Log(db).numbers()
    try:
        with closing(open_to_read(backups(log)[0])) as db:
            copied = Log(db).last_number()
    except (IndexError, sqlite3.DatabaseError):
        copied = 0
    return sum(number > copied for number in numbers) > min(len(numbers) // 100, MOST_GAMES_BETWEEN - 1)


def check_log(log: Path, stopped: Callable[[], bool] = bool) -> None:
    with closing(open_to_read(log)) as db:
        db.set_progress_handler(stopped, STEPS_BETWEEN_LOOKS)
        check(db)
        Log(db).check_latest()


def back_up(log: Path, stopped: Callable[[], bool] = bool) -> Path:
    """The log is checked first, so that a damaged one never pushes a good backup out."""
    check_log(log, stopped)
    earlier, folder = backups(log), backups_of(log)
    folder.mkdir(exist_ok=True)
    newest = folder / f"log-{max((_number(path) or 0 for path in earlier), default=0) + 1}.sqlite"
    draft = folder / "unfinished"
    copy(log, draft, SPARE_BYTES, stopped)
    put_in_place(draft, newest)
    for path in earlier[KEPT - 1 :]:
        path.unlink()
    return newest


def copy(source: Path, target: Path, spare_bytes: int = 0, stopped: Callable[[], bool] = bool) -> None:
    """As one file, with the -wal folded in and nothing that was deleted."""
    for stale in target.parent.glob(f"{target.name}*"):  # With its journal, if a copy was cut off.
        stale.unlink()
    if shutil.disk_usage(target.parent).free < source.stat().st_size + spare_bytes:
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(target.parent))
    try:
        with closing(open_to_read(source)) as db:
            db.set_progress_handler(stopped, STEPS_BETWEEN_LOOKS)
            db.execute("VACUUM INTO ?", (str(target.resolve()),))
        with target.open("r+b") as file:
            os.fsync(file.fileno())
    except BaseException:
        target.unlink(missing_ok=True)
        raise


def put_in_place(draft: Path, path: Path) -> None:
    draft.replace(path)
    if os.name == "posix":  # Until its folder is synced, a power cut can undo the renaming.
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def erase(log: Path, game: int) -> None:
    """From every backup, or restoring one would bring it back."""
    for path in backups(log):
        with closing(sqlite3.connect(path)) as db:
            try:
                db.execute("PRAGMA secure_delete = ON")
                Log(db).delete(game)
            except sqlite3.OperationalError:
                raise
            except sqlite3.DatabaseError:  # It is damaged, and so will never be restored.
                continue
