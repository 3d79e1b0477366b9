"""The log's SQLite file: its tables, and opening it without harm to a file that is damaged or is not ours."""

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from vision.errors import InputError

FORMAT = 1
APPLICATION_ID = int.from_bytes(b"Slap")  # In the file's header, to tell our databases from other programs'.
SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS games (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    game TEXT NOT NULL,
    rules_version INTEGER NOT NULL,
    source TEXT NOT NULL,
    started TEXT NOT NULL,
    deck TEXT NOT NULL,
    setup TEXT NOT NULL,
    length_ns INTEGER NOT NULL DEFAULT 0,
    verdicts INTEGER NOT NULL DEFAULT 0,
    winners TEXT NOT NULL DEFAULT '[]',
    draw_cards TEXT
);
CREATE TABLE IF NOT EXISTS players (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL UNIQUE);
CREATE TABLE IF NOT EXISTS seats (
    game INTEGER NOT NULL REFERENCES games,
    seat INTEGER NOT NULL,
    player INTEGER NOT NULL REFERENCES players,
    PRIMARY KEY (game, seat)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS lines (
    id INTEGER PRIMARY KEY,
    game INTEGER NOT NULL REFERENCES games,
    at_ns INTEGER NOT NULL,
    type TEXT NOT NULL,
    data TEXT NOT NULL
);
CREATE INDEX IF NOT EXISTS lines_of_game ON lines (game);
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT};
COMMIT;
"""
OUT_OF_REACH = (
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_PERM,
    sqlite3.SQLITE_READONLY,
)


@contextmanager
def connect(path: Path, writing: bool) -> Iterator[sqlite3.Connection]:
    """Any failure of the database, now or while it is in use, becomes an InputError."""
    try:
        with ExitStack() as stack:
            db = None
            if writing:
                path.parent.mkdir(parents=True, exist_ok=True)
                db = stack.enter_context(closing(sqlite3.connect(path)))
                _prepare_to_write(db, path)
            elif path.exists():
                # A reader that could write would checkpoint on closing, which old SQLites can race with the game's.
                db = stack.enter_context(closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)))
            if db is None or _is_blank(db, path):
                db = stack.enter_context(closing(sqlite3.connect(":memory:")))
                db.executescript(SCHEMA)
            db.row_factory = sqlite3.Row
            yield db
    except sqlite3.DatabaseError as error:
        raise InputError(f"The log {path} {_trouble(error)}.") from None


def sync(db: sqlite3.Connection) -> None:
    _, written, synced = db.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchone()
    if synced < written:  # A reader is in the checkpoint's way. A fully synced commit takes all before it to disk.
        db.executescript(f"PRAGMA synchronous = FULL; PRAGMA user_version = {FORMAT}; PRAGMA synchronous = NORMAL;")


def _is_blank(db: sqlite3.Connection, path: Path) -> bool:
    """Refuses whatever is neither blank nor a log in our format."""
    application, version, tables = db.execute(
        "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master)"
        " FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if (application, version, tables) == (0, 0, 0):
        return True
    if application != APPLICATION_ID:
        raise InputError(f"{path} is another program's database: move it, or point SLAPREF_HOME at another folder.")
    if version != FORMAT:
        raise InputError(f"The log {path} has format {version}, and this Slapref reads {FORMAT}: upgrade Slapref.")
    return False


def _prepare_to_write(db: sqlite3.Connection, path: Path) -> None:
    blank = _is_blank(db, path)
    # SD cards can ignore a flush, and writing to a damaged file would spoil what could still be saved from it.
    if db.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
        raise sqlite3.DatabaseError("it is damaged")
    db.execute("PRAGMA journal_mode = WAL")
    if blank:
        db.executescript(SCHEMA)
    db.execute("PRAGMA synchronous = NORMAL")  # Waiting for the card at each commit would delay verdicts: see `sync`.


def _trouble(error: sqlite3.DatabaseError) -> str:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF  # The higher bits only add detail.
    if code == sqlite3.SQLITE_BUSY:
        return "is locked by another program: close that, and try again"
    if code in OUT_OF_REACH:
        return f"cannot be used ({error}): check that it is a file, its folder's permissions, and free space"
    return f"cannot be read ({error}): restore a copy, or move it and its -wal file aside to start a new one"
