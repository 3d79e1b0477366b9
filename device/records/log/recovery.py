"""Putting a backup in the log's place. Whatever was there is set aside."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

from device.core.errors import InputError
from device.records.errors import NotFound
from device.records.log import backups, checksums
from device.records.log.copies import next_set_aside, read_from
from device.records.log.database import beside, is_damage, open_as_stored, open_copy, transaction
from device.records.log.pictures import Pictures
from device.records.log.store import Log, StoredGame
from device.settings.home import backups_of, pictures_of, set_aside_of
from device.settings.stored import put_in_place

BELIEVABLE_GAMES = 10**6
# What a log with no backup keeps, besides its games. Events know players by their numbers.
KEPT_TOGETHER = (("seasons",), ("former_names",), ("players", "merges", *checksums.EVENTS))


@dataclass(frozen=True)
class Recovery:
    backup: Path | None
    set_aside: Path | None  # The old log's new path.


def newest_good_backup(log: Path) -> Path | None:
    for path in backups.backups(log):
        with suppress(sqlite3.DatabaseError, InputError), backups.reading(path) as backup:
            backup.check()
            if backup.last_number():  # An emptied file passes the check.
                return path
    return None


def replace_log(log: Path, backup: Path | None) -> Recovery:
    """For whoever holds the lock. The new log is made first, so that a failure leaves the log where it was."""
    draft = beside(log, ".new")
    _begin(draft, log, backup)
    if backup and is_from_elsewhere(log, backup):
        _drop_others_pictures(log, draft)
    moved = _set_aside(log)
    put_in_place(draft, log)
    return Recovery(backup, moved)


def _begin(draft: Path, log: Path, backup: Path | None) -> None:
    """A log to take this one's place."""
    if backup:
        backups.copy(backup, draft)
    else:
        backups.discard(draft)
    with closing(open_copy(draft)) as db, transaction(db):
        Log(db).reserve(max(map(_last_readable, (log, *backups.backups(log)))))
        for tables in () if backup else KEPT_TOGETHER:
            for table, row in _sound_rows(log, tables):
                db.execute(f"INSERT INTO {table} ({', '.join(row.keys())}) VALUES ({', '.join('?' * len(row))})", row)


def _sound_rows(damaged: Path, tables: Sequence[str]) -> list[tuple[str, sqlite3.Row]]:
    """None at all, unless every one of the tables is sound."""
    with suppress(sqlite3.DatabaseError, InputError), closing(open_as_stored(damaged)) as db:
        checksums.verify(db, tables)
        columns = {table: ", ".join(checksums.SUMMED[table][1].split()) for table in tables}
        return [(table, row) for table in tables for row in db.execute(f"SELECT {columns[table]} FROM {table}")]
    return []


def rescue(damaged: Path, target: Path) -> int:
    """Makes a sound log of the newest good backup and any later games that can be read. Gives how many it has."""
    _begin(target, damaged, newest_good_backup(damaged))
    with closing(open_copy(target)) as db, transaction(db):
        log = Log(db)
        for game in salvage(damaged, log.latest_number()):
            log.restore(game)
            log.pack_one()
        return log.count()


def is_from_elsewhere(log: Path, backup: Path) -> bool:
    return not any(backup.resolve().is_relative_to(its.resolve()) for its in (backups_of(log), set_aside_of(log)))


def _set_aside(log: Path) -> Path | None:
    # The -wal goes first: SQLite deletes one that it finds without its database.
    files = [path for path in (beside(log, "-wal"), beside(log, "-journal"), log) if path.exists()]
    beside(log, "-shm").unlink(missing_ok=True)  # Only an index of the -wal.
    if not files:
        return None
    (folder := next_set_aside(log)).mkdir(parents=True)
    for path in files:
        path.rename(folder / path.name)
    return folder / log.name


def _drop_others_pictures(log: Path, incoming: Path) -> None:
    """A log from elsewhere has games of its own under the same numbers."""
    pictures, ours, theirs = Pictures(pictures_of(log)), _starts(log), _starts(incoming)
    for game in pictures.games():
        if game in theirs and theirs[game] != ours.get(game):
            pictures.delete(game)


def _starts(log: Path) -> dict[int, tuple[str, str]]:
    return {game: (started, setup) for game, started, setup in read_from(log, "SELECT id, started, setup FROM games")}


def salvage(damaged: Path, first: int) -> Iterator[StoredGame]:
    """Each game from that number on that can still be read whole, the latest first."""
    with suppress(sqlite3.DatabaseError, OSError, InputError), closing(open_as_stored(damaged)) as db:
        # Each is looked up by number, since a scan would stop at the first bad page.
        for number in range(_last_readable(damaged), max(first, 1) - 1, -1):
            try:
                yield Log(db).stored(number)
            except NotFound:
                continue
            except sqlite3.DatabaseError as error:
                if not is_damage(error):
                    raise


def _last_readable(damaged: Path) -> int:
    """The highest game number. Either table will do, and either may be the damaged one."""
    for query in ("SELECT max(seq) FROM sqlite_sequence WHERE name = 'games'", "SELECT max(id) FROM games"):
        with suppress(sqlite3.DatabaseError, InputError), closing(open_as_stored(damaged)) as db:
            if isinstance(last := db.execute(query).fetchone()[0], int) and 0 < last < BELIEVABLE_GAMES:
                return last
    return 0
