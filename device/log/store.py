"""The SQLite file. Lines are only ever appended; a game's row also keeps its result, so that listing is quick."""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from enum import StrEnum
from pathlib import Path

from device.log import codec
from device.referee import RULES_VERSION
from device.referee.events import Event
from device.referee.rulings import Reopened, Result, Ruling, Verdict
from device.referee.setup import Setup
from vision.errors import InputError

FORMAT = 1
GAME = "go-bananas"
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
PRAGMA user_version = {FORMAT};
COMMIT;
"""


class Source(StrEnum):
    PLAY = "play"
    DEMO = "demo"
    REVIEW = "review"


@dataclass(frozen=True)
class LoggedGame:
    id: int
    rules_version: int
    source: Source
    started: datetime  # By the wall clock, which a Pi may have wrong: for display only.
    deck: str
    setup: Setup
    length_ns: int
    verdicts: int
    winners: list[int]  # Empty if it was not finished.
    draw_cards: list[int] | None


class Log:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection

    def begin(self, setup: Setup, deck: str, source: Source) -> int:
        started = datetime.now(UTC).isoformat(timespec="seconds")
        with self._db:
            game = self._db.execute(
                "INSERT INTO games (game, rules_version, source, started, deck, setup) VALUES (?, ?, ?, ?, ?, ?)",
                (GAME, RULES_VERSION, source, started, deck, codec.encode_setup(setup)),
            ).lastrowid
            for seat, player in enumerate(setup.players, 1):
                self._db.execute("INSERT OR IGNORE INTO players (name) VALUES (?)", (player.name,))
                self._db.execute(
                    "INSERT INTO seats SELECT ?, ?, id FROM players WHERE name = ?", (game, seat, player.name)
                )
        assert game is not None
        return game

    def append(self, game: int, lines: Sequence[Event | Ruling]) -> None:
        """Once this returns, the lines survive a crash. They survive a power cut after `sync`."""
        with self._db:
            for line in lines:
                row = (game, line.at_ns, *codec.encode(line))
                self._db.execute("INSERT INTO lines (game, at_ns, type, data) VALUES (?, ?, ?, ?)", row)
                if isinstance(line, Ruling):
                    self._summarise(game, line)

    def _summarise(self, game: int, ruling: Ruling) -> None:
        draw_cards = getattr(ruling, "draw_cards", None) or getattr(
            getattr(ruling, "verdict", None), "draw_cards", None
        )
        winners = ruling.winners if isinstance(ruling, Result) else () if isinstance(ruling, Reopened) else None
        self._db.execute(
            "UPDATE games SET length_ns = ?, verdicts = verdicts + ?, winners = coalesce(?, winners),"
            " draw_cards = coalesce(?, draw_cards) WHERE id = ?",
            (ruling.at_ns, isinstance(ruling, Verdict), _json(winners), _json(draw_cards), game),
        )

    def sync(self) -> None:
        self._db.execute("PRAGMA wal_checkpoint(PASSIVE)")

    def games(self, limit: int = -1) -> list[LoggedGame]:
        """The latest first."""
        return [_logged(row) for row in self._db.execute("SELECT * FROM games ORDER BY id DESC LIMIT ?", (limit,))]

    def game(self, game: int) -> LoggedGame:
        if (row := self._db.execute("SELECT * FROM games WHERE id = ?", (str(game),)).fetchone()) is None:
            raise InputError(f"There is no game {game} in the log: `slapref history` lists them.")
        return _logged(row)

    def lines(self, game: int) -> list[Event | Ruling]:
        rows = self._db.execute("SELECT type, data FROM lines WHERE game = ? ORDER BY id", (game,))
        try:
            return [codec.decode(*row) for row in rows]
        except (KeyError, ValueError):
            raise sqlite3.DatabaseError(f"game {game} is damaged") from None


def _json(numbers: Sequence[int] | None) -> str | None:
    return None if numbers is None else json.dumps(numbers)


def _logged(row: sqlite3.Row) -> LoggedGame:
    return LoggedGame(
        row["id"],
        row["rules_version"],
        Source(row["source"]),
        datetime.fromisoformat(row["started"]),
        row["deck"],
        codec.decode_setup(row["setup"]),
        row["length_ns"],
        row["verdicts"],
        json.loads(row["winners"]),
        json.loads(row["draw_cards"] or "null"),
    )


@contextmanager
def open_log(path: Path, create: bool = False) -> Iterator[Log]:
    """Unless it is to be created, a log that does not exist reads as an empty one."""
    if create:
        path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with closing(sqlite3.connect(path if create or path.exists() else ":memory:")) as connection:
            connection.row_factory = sqlite3.Row
            (version,) = connection.execute("PRAGMA user_version").fetchone()
            if version > FORMAT:
                raise InputError(f"{path} has format {version}, and this Slapref reads {FORMAT}: upgrade it.")
            if version == 0:
                connection.execute("PRAGMA journal_mode = WAL")
                connection.executescript(SCHEMA)
            # Waiting for the SD card at each commit would delay the verdict. See `Log.sync`.
            connection.execute("PRAGMA synchronous = NORMAL")
            yield Log(connection)
    except sqlite3.OperationalError as error:
        raise InputError(f"The log {path} cannot be used ({error}): check its permissions and free space.") from None
    except sqlite3.DatabaseError as error:
        raise InputError(f"The log {path} cannot be read ({error}): move it aside to start a new one.") from None
