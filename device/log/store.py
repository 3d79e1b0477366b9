"""Games in the log. Lines are only ever appended; a game's row also keeps its result, so that listing is quick."""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from enum import StrEnum
from pathlib import Path

from device.log import codec
from device.log.database import connect, sync
from device.referee import RULES_VERSION
from device.referee.events import Event
from device.referee.rulings import Amended, First, Reopened, Result, Ruling, Verdict
from device.referee.setup import Setup
from vision.errors import InputError


class GameName(StrEnum):
    GO_BANANAS = "go-bananas"
    FIRST_SLAP = "first-slap"  # With buttons only.


class Source(StrEnum):
    PLAY = "play"
    DEMO = "demo"
    REVIEW = "review"


@dataclass(frozen=True)
class LoggedGame:
    id: int
    name: GameName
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

    def begin(self, setup: Setup, deck: str, source: Source, name: GameName = GameName.GO_BANANAS) -> int:
        started = datetime.now(UTC).isoformat(timespec="seconds")
        with self._db:
            game = self._db.execute(
                "INSERT INTO games (game, rules_version, source, started, deck, setup) VALUES (?, ?, ?, ?, ?, ?)",
                (name, RULES_VERSION, source, started, deck, codec.encode_setup(setup)),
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
        draw_cards = getattr(ruling.verdict if isinstance(ruling, Amended) else ruling, "draw_cards", None)
        winners = ruling.winners if isinstance(ruling, Result) else () if isinstance(ruling, Reopened) else None
        self._db.execute(
            "UPDATE games SET length_ns = ?, verdicts = verdicts + ?, winners = coalesce(?, winners),"
            " draw_cards = coalesce(?, draw_cards) WHERE id = ?",
            (ruling.at_ns, isinstance(ruling, Verdict | First), _json(winners), _json(draw_cards), game),
        )

    def sync(self) -> None:
        sync(self._db)

    def games(self, limit: int = -1) -> list[LoggedGame]:
        """The latest first."""
        return [_logged(row) for row in self._db.execute("SELECT * FROM games ORDER BY id DESC LIMIT ?", (limit,))]

    def game(self, game: int) -> LoggedGame:
        if (row := self._db.execute("SELECT * FROM games WHERE id = ?", (str(game),)).fetchone()) is None:
            raise InputError(f"There is no game {game} in the log: `slapref history` lists them.")
        return _logged(row)

    def lines(self, game: int) -> list[Event | Ruling]:
        setup = self.game(game).setup
        rows = self._db.execute("SELECT type, data FROM lines WHERE game = ? ORDER BY id", (game,))
        with _decoding(game):
            lines = [codec.decode(*row) for row in rows]
            for line in lines:
                seat, spot = getattr(line, "seat", 1), getattr(line, "spot", 1)
                if line.at_ns < 0 or seat not in setup.seats or spot not in setup.spots:
                    raise ValueError(line)
        return lines


def _json(numbers: Sequence[int] | None) -> str | None:
    return None if numbers is None else json.dumps(numbers)


@contextmanager
def _decoding(game: int) -> Iterator[None]:
    try:
        yield
    except (KeyError, TypeError, ValueError):
        raise sqlite3.DatabaseError(f"game {game} is damaged") from None


def _logged(row: sqlite3.Row) -> LoggedGame:
    with _decoding(row["id"]):
        setup, winners = codec.decode_setup(row["setup"]), list(json.loads(row["winners"]))
        if not all(seat in setup.seats for seat in winners):
            raise ValueError(winners)
        return LoggedGame(
            row["id"],
            GameName(row["game"]),
            row["rules_version"],
            Source(row["source"]),
            datetime.fromisoformat(row["started"]),
            row["deck"],
            setup,
            int(row["length_ns"]),
            int(row["verdicts"]),
            winners,
            json.loads(row["draw_cards"] or "null"),
        )


@contextmanager
def open_log(path: Path, create: bool = False) -> Iterator[Log]:
    """Unless it is to be created, the log is only read, and one that does not exist reads as empty."""
    with connect(path, writing=create) as connection:
        yield Log(connection)
