"""The log's SQLite file: opening it without harm to a file that is damaged or is not ours."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from device.core.errors import InputError
from device.records.errors import DamagedLog, StorageError
from device.records.log import checksums
from device.records.log.damage import DamageError
from device.records.log.rows import MOST_BYTES
from device.records.log.schema import APPLICATION_ID, FORMAT, format_of, migrate
from device.settings.home import backups_of

BUSY_S = 2.0
CHECKPOINT_TRIES = 15  # Each waits `BUSY_S` for readers to finish.
WAL_BYTES = 4 * 2**20  # It grows while a reader is in a checkpoint's way, and is then cut back to this.
OUT_OF_REACH = (
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_PERM,
    sqlite3.SQLITE_READONLY,
)
PASSING = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_INTERRUPT, sqlite3.SQLITE_LOCKED, sqlite3.SQLITE_PROTOCOL)
FAULTS = (sqlite3.Error, OSError, InputError)


def beside(path: Path, ending: str) -> Path:
    return path.with_name(path.name + ending)


@contextmanager
def connect(path: Path) -> Iterator[sqlite3.Connection]:
    """For reading. Any failure of the database, now or while it is in use, becomes an InputError."""
    try:
        with closing(open_to_read(path)) as db:
            yield db
    except sqlite3.DatabaseError as error:
        raise (DamagedLog if is_damage(error) else InputError)(explain(path, error)) from None


def open_to_read(path: Path) -> sqlite3.Connection:
    """A log in an older format is read through a migrated copy in memory, so that reading never changes the file."""
    db = open_as_stored(path)
    if format_of(db) == FORMAT:
        return db
    with closing(db):
        db.backup(copy := _open("file::memory:"))
    migrate(copy)
    return copy


def open_as_stored(path: Path) -> sqlite3.Connection:
    """For reading, in whichever format it has. A log that has never been written reads as empty."""
    wal = beside(path, "-wal")
    if not _has_bytes(path):
        # SQLite would delete the -wal, and a new log would in time push the backups out.
        if _has_bytes(wal) or any(backups_of(path).glob("log-*.sqlite")):
            raise DamageError("it is missing or empty")
    else:
        try:
            # A reader that could write would checkpoint on closing, which old SQLites can race with the game's.
            db = _open_log(path, "mode=ro")
        except sqlite3.OperationalError as error:
            # On a full or read-only disk SQLite cannot make its -shm file. With nothing in the -wal, it needs none.
            if _code(error) not in OUT_OF_REACH or _has_bytes(wal):
                raise
            db = _open_log(path, "immutable=1")
        if db:
            return db
    migrate(db := _open("file::memory:"))
    return db


def _has_bytes(path: Path) -> bool:
    return path.is_dir() or (path.exists() and path.stat().st_size > 0)


def open_to_write(path: Path) -> sqlite3.Connection:
    """For whoever holds the lock."""
    open_as_stored(path).close()  # Even opening and closing another program's file could fold its -wal into it.
    path.parent.mkdir(parents=True, exist_ok=True)
    db = open_copy(path, "WAL")
    try:
        db.execute("PRAGMA synchronous = NORMAL")  # Waiting for the card at each commit would delay verdicts.
        db.execute(f"PRAGMA user_version = {FORMAT}")  # A write, to find out now whether one can be made.
        db.execute(f"PRAGMA journal_size_limit = {WAL_BYTES}")
    except BaseException:
        db.close()
        raise
    return db


def open_copy(path: Path, journal: str = "DELETE") -> sqlite3.Connection:
    """For changing a log that nothing else is using. It is made or migrated if need be."""
    db = _open(path.resolve().as_uri())
    try:
        db.execute(f"PRAGMA journal_mode = {journal}")
        db.execute("PRAGMA secure_delete = ON")
        migrate(db)
        checksums.keep_up(db)
    except UnicodeDecodeError:  # SQLite's complaint quotes the damaged bytes.
        db.close()
        raise DamageError("its tables are damaged") from None
    except BaseException:
        db.close()
        raise
    return db


def _open(uri: str) -> sqlite3.Connection:
    # A streamed export moves between threads.
    db = sqlite3.connect(uri, timeout=BUSY_S, uri=True, check_same_thread=False)
    db.row_factory = sqlite3.Row
    db.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, MOST_BYTES)
    checksums.allow_checks(db)
    return db


def _open_log(path: Path, how: str) -> sqlite3.Connection | None:
    db, blank = _open(f"{path.resolve().as_uri()}?{how}"), True
    try:
        blank = _is_blank(db, path)
    except UnicodeDecodeError:  # SQLite's complaint quotes the damaged bytes.
        raise DamageError("its tables are damaged") from None
    finally:
        if blank:
            db.close()
    return None if blank else db


def _is_blank(db: sqlite3.Connection, path: Path) -> bool:
    """Refuses whatever is neither blank nor a log in a format that we read."""
    # Before the tables are looked at, since a newer format's may be more than this SQLite can parse.
    application, version = (db.execute(f"PRAGMA {name}").fetchone()[0] for name in ("application_id", "user_version"))
    if (application, version) == (0, 0) and not db.execute("SELECT 1 FROM sqlite_master").fetchone():
        return True
    if application != APPLICATION_ID:
        raise InputError(f"{path} is another program's database: move it, or point SLAPREF_HOME at another folder.")
    if not 1 <= version <= FORMAT:
        raise InputError(f"The log {path} has format {version}, and this Slapref reads {FORMAT}: upgrade Slapref.")
    db.execute("SELECT 1 FROM games LIMIT 0")
    return False


def sync(db: sqlite3.Connection) -> None:
    _, written, synced = db.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchone()
    if synced < written:  # A reader is in the checkpoint's way. A fully synced commit takes all before it to disk.
        with durably(db):
            db.execute(f"PRAGMA user_version = {FORMAT}")


def clear_remnants(db: sqlite3.Connection, rebuild: bool) -> None:
    """What was deleted lingers in the -wal file, and until a rebuild, where a row was before it moved."""
    if rebuild:
        db.execute("VACUUM")
    if all(db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0] for _ in range(CHECKPOINT_TRIES)):
        raise StorageError("Another program is reading the log, so what was deleted is still in its file: close that.")


def _code(error: BaseException) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF  # The higher bits only add detail.


def is_damage(error: BaseException) -> bool:
    """SQLite calls only some damage corruption. The rest shows as a missing column, a broken constraint or bad text."""
    misuse = isinstance(error, sqlite3.ProgrammingError)
    return isinstance(error, sqlite3.DatabaseError) and not misuse and _code(error) not in OUT_OF_REACH + PASSING


def cause(error: BaseException) -> str:
    return str(getattr(error, "strerror", None) or error)


def explain(path: Path, error: BaseException) -> str:
    """One of the FAULTS, with its cure."""
    if isinstance(error, InputError):
        return str(error)
    if is_damage(error):
        cure = "restore a backup, under Set-up, Box, or in a terminal with `slapref restore`"
        return f"The log {path} cannot be read ({cause(error)}): {cure}."
    if _code(error) in PASSING:
        return f"The log {path} is locked by another program: close that, and try again."
    cure = "check that it is a file, its folder's permissions, and free space"
    return f"The log {path} cannot be used ({cause(error)}): {cure}."


@contextmanager
def transaction(db: sqlite3.Connection) -> Iterator[None]:
    """Its queries agree with one another, and its changes are made whole or not at all. It may be nested."""
    if db.in_transaction:
        yield
    else:
        with db:
            db.execute("BEGIN")
            yield


@contextmanager
def durably(db: sqlite3.Connection) -> Iterator[None]:
    """A transaction whose commit waits for the disk, and so survives a power cut."""
    db.execute("PRAGMA synchronous = FULL")
    try:
        with transaction(db):
            yield
    finally:
        db.execute("PRAGMA synchronous = NORMAL")
