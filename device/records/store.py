"""Games in the log. Lines are only ever appended; a game's row also keeps its result, so that listing is quick."""

import json
import sqlite3
import zlib
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from enum import StrEnum
from pathlib import Path

from device.core.errors import InputError
from device.core.events import Event
from device.core.rulings import Amended, First, Reopened, Result, Ruling, RunnerUp, Undone, Verdict
from device.core.setup import Player, Setup
from device.games.go_bananas import RULES_VERSION
from device.records import codec, scores
from device.records.database import DamageError, connect, decoding, sync
from device.records.lock import locked
from device.records.pictures import Pictures
from device.records.story import Story
from device.settings.home import pictures_of

Row = tuple[int | None, str, str]  # A line as stored: the verdict that it is about, its type and its data.


class NotFound(InputError, LookupError):  # noqa: N818
    """No such game or player."""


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
    source: Source
    deck: str
    setup: Setup
    rules_version: int = RULES_VERSION
    # By the wall clock, which a Pi may have wrong: for display only.
    started: datetime = field(default_factory=lambda: datetime.now(UTC).replace(microsecond=0))
    length_ns: int = 0
    verdicts: int = 0
    winners: list[int] = field(default_factory=list)  # Empty if it was not finished.
    draw_cards: list[int] | None = None

    def after(self, lines: Sequence[Event | Ruling]) -> "LoggedGame":
        game = self
        for ruling in (line for line in lines if isinstance(line, Ruling)):
            draw_cards = getattr(ruling.verdict if isinstance(ruling, Amended) else ruling, "draw_cards", None)
            winners = ruling.winners if isinstance(ruling, Result) else () if isinstance(ruling, Reopened) else None
            game = replace(
                game,
                length_ns=ruling.at_ns,
                verdicts=game.verdicts + isinstance(ruling, Verdict | First),
                winners=game.winners if winners is None else list(winners),
                draw_cards=game.draw_cards if draw_cards is None else list(draw_cards),
            )
        return game

    def named(self, names: Sequence[str]) -> "LoggedGame":
        players = tuple(replace(its, name=name) for its, name in zip(self.setup.players, names, strict=True))
        return replace(self, setup=replace(self.setup, players=players))


class Log:
    def __init__(self, connection: sqlite3.Connection, last_elsewhere: int = 0) -> None:
        self.db, self._last_elsewhere = connection, last_elsewhere

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """Queries within it agree with one another, whatever a game writes meanwhile."""
        if self.db.in_transaction:
            yield
        else:
            with self.db:
                self.db.execute("BEGIN")
                yield

    def last_number(self) -> int:
        """The highest that any game has had, even one since deleted."""
        (last,) = self.db.execute("SELECT max(seq) FROM sqlite_sequence WHERE name = 'games'").fetchone()
        return max(last if isinstance(last, int) else 0, self._last_elsewhere)

    def reserve(self, last: int) -> None:
        """Numbers up to this one belong to games in a log that this one replaces."""
        last = max(last, self.last_number())
        with self.db:
            self.db.execute("DELETE FROM sqlite_sequence WHERE name = 'games'")
            self.db.execute("INSERT INTO sqlite_sequence VALUES ('games', ?)", (last,))

    def check(self) -> None:
        """Reads every page, so it takes as long as the log is large."""
        if self.db.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
            raise DamageError("it is damaged")
        for game, lines in self.db.execute("SELECT game, lines FROM packed"):
            with decoding(game):
                zlib.decompress(lines)  # It has a checksum, which SQLite's pages have not.
        self.check_latest()

    def check_latest(self) -> None:
        """Only what the next game builds on, so that a long log opens as quickly as a short one."""
        with self.snapshot():
            if game := self.latest():
                self.lines(game.id)

    def latest(self) -> LoggedGame | None:
        with self.snapshot():
            (number,) = self.db.execute("SELECT max(id) FROM games").fetchone()
            try:
                return None if number is None else self.game(number)
            except NotFound:
                raise DamageError("its games are out of order") from None

    def count(self, after: int = 0) -> int:
        return int(self.db.execute("SELECT count(*) FROM games WHERE id > ?", (after,)).fetchone()[0])

    def game(self, game: int) -> LoggedGame:
        with self.snapshot():
            if (row := self.db.execute("SELECT * FROM games WHERE id = ?", (str(game),)).fetchone()) is None:
                raise no_game(game)
            seats = "SELECT name FROM seats JOIN players ON id = player WHERE game = ? ORDER BY seat"
            names = [name for (name,) in self.db.execute(seats, (game,))]
        with decoding(game):
            return _logged(row).named(names)

    def lines(self, game: int) -> list[Event | Ruling]:
        with self.snapshot():
            setup, rows = self.game(game).setup, self._rows(game)
        with decoding(game):
            lines = [codec.decode(name, data) for _, name, data in rows]
            for line in lines:
                seat, spot = getattr(line, "seat", None), getattr(line, "spot", None)
                if line.at_ns < 0 or seat not in (None, *setup.seats) or spot not in (None, *setup.spots):
                    raise ValueError(line)
        return lines

    def story(self, game: int) -> Story:
        """Of its verdicts only, which is far quicker than reading every line."""
        with decoding(game):
            return Story().follow(codec.decode(name, data) for verdict, name, data in self._rows(game) if verdict)

    def _rows(self, game: int) -> list[Row]:
        with self.snapshot(), decoding(game):
            if packed := self.db.execute("SELECT lines FROM packed WHERE game = ?", (game,)).fetchone():
                rows = (row.split("\t") for row in zlib.decompress(packed[0]).decode().split("\n"))
                return [(int(verdict) if verdict else None, name, data) for verdict, name, data in rows]
            loose = "SELECT verdict, type, data FROM lines WHERE game = ? ORDER BY number"
            return [(verdict, name, data) for verdict, name, data in self.db.execute(loose, (game,))]

    def begin(self, setup: Setup, deck: str, source: Source, name: GameName = GameName.GO_BANANAS) -> int:
        game = LoggedGame(self.last_number() + 1, name, source, deck, setup)
        self.put(game, [])
        return game.id

    def put(self, game: LoggedGame, lines: Sequence[Event | Ruling]) -> None:
        """A game from its first line, in place of any with its number."""
        row = (game.id, game.name, game.rules_version, game.source, game.started.isoformat(), game.deck)
        with self.db:
            self._remove(game.id)
            self.db.execute(
                "INSERT INTO games (id, game, rules_version, source, started, deck, setup)"
                " VALUES (?, ?, ?, ?, ?, ?, ?)",
                (*row, codec.encode_setup(game.setup)),
            )
            for seat, player in enumerate(game.setup.players, 1):
                if self._player_called(player.name) is None:
                    self.db.execute("INSERT INTO players (name) VALUES (?)", (player.name,))
                self.db.execute("INSERT INTO seats VALUES (?, ?, ?)", (game.id, seat, self._player_called(player.name)))
            self._append(game.id, lines)
            self._summarise(game.id, lines)

    def append(self, game: int, lines: Sequence[Event | Ruling]) -> None:
        """Once this returns, the lines survive a crash. They survive a power cut after `sync`."""
        with self.db:
            self._append(game, lines)
            if any(isinstance(line, Ruling) for line in lines):
                self._summarise(game, lines)

    def _append(self, game: int, lines: Sequence[Event | Ruling]) -> None:
        rows = [(_verdict_of(line), *codec.encode(line)) for line in lines]
        if self.db.execute("SELECT 1 FROM packed WHERE game = ?", (game,)).fetchone():
            rows = self._rows(game) + rows
            self.db.execute("DELETE FROM packed WHERE game = ?", (game,))
        (last,) = self.db.execute("SELECT max(number) FROM lines WHERE game = ?", (game,)).fetchone()
        numbered = [(game, number, *row) for number, row in enumerate(rows, (last or 0) + 1)]
        self.db.executemany("INSERT INTO lines VALUES (?, ?, ?, ?, ?)", numbered)

    def _summarise(self, number: int, lines: Sequence[Event | Ruling]) -> None:
        game = self.game(number).after(lines)
        self.db.execute(
            "UPDATE games SET length_ns = ?, verdicts = ?, winners = ?, draw_cards = ? WHERE id = ?",
            (game.length_ns, game.verdicts, json.dumps(game.winners), json.dumps(game.draw_cards), number),
        )
        if game.source is not Source.PLAY:
            return
        about = "SELECT type, data FROM lines WHERE game = ? AND verdict = ? ORDER BY number"
        for verdict in set(filter(None, map(_verdict_of, lines))):
            with decoding(number):
                story = Story().follow(codec.decode(*row) for row in self.db.execute(about, (number, verdict)))
            for call in story.calls.values():
                scores.score(self.db, number, call)
        scores.total(self.db, number)

    def pack_one(self) -> bool:
        """Compresses the lines of a game before the latest. False if there is none left to pack."""
        (game,) = self.db.execute("SELECT min(game) FROM lines WHERE game < (SELECT max(id) FROM games)").fetchone()
        if game is None:
            return False
        text = "\n".join(f"{verdict or ''}\t{name}\t{data}" for verdict, name, data in self._rows(game))
        with self.db:
            self.db.execute("REPLACE INTO packed VALUES (?, ?)", (game, zlib.compress(text.encode())))
            self.db.execute("DELETE FROM lines WHERE game = ?", (game,))
        return True

    def sync(self) -> None:
        sync(self.db)

    def rename(self, player: int, name: str) -> str:
        """Gives the old name. If another player has the new one, the two become one."""
        try:
            Player(name)
        except ValueError as error:
            raise InputError(f"That name will not do: {error}.") from None
        if (row := self.db.execute("SELECT name FROM players WHERE id = ?", (str(player),)).fetchone()) is None:
            raise no_player(player)
        old, namesake = str(row["name"]), self._player_called(name)
        with self.db:
            if namesake not in (None, player):
                both = "SELECT game FROM seats WHERE player = ? INTERSECT SELECT game FROM seats WHERE player = ?"
                if together := self.db.execute(both, (player, namesake)).fetchone():
                    raise InputError(f"{old} and {name} both played in game {together[0]}: choose another name.")
                for table in ("seats", "totals", "scores"):
                    self.db.execute(f"UPDATE {table} SET player = ? WHERE player = ?", (player, namesake))
                self.db.execute("DELETE FROM players WHERE id = ?", (namesake,))
            self.db.execute("UPDATE players SET name = ? WHERE id = ?", (name, player))
        return old

    def _player_called(self, name: str) -> int | None:
        return next((its for (its,) in self.db.execute("SELECT id FROM players WHERE name = ?", (name,))), None)

    def delete(self, game: int) -> bool:
        """With any player who played in no other. False if there is no such game."""
        with self.db:
            found = self._remove(game)
            self.db.execute("DELETE FROM players WHERE id NOT IN (SELECT player FROM seats)")
        return found

    def _remove(self, game: int) -> bool:
        number = {"game": str(game)}  # As text, a number of any size can be looked for.
        theirs = "player IN (SELECT player FROM seats WHERE game = :game)"
        self.db.execute(f"DELETE FROM totals WHERE game = :game AND {theirs}", number)
        for table in ("scores", "lines", "packed", "seats"):
            self.db.execute(f"DELETE FROM {table} WHERE game = :game", number)
        return self.db.execute("DELETE FROM games WHERE id = :game", number).rowcount > 0


def no_game(game: int) -> NotFound:
    return NotFound(f"There is no game {game} in the log: `slapref history` lists them.")


def no_player(player: int) -> NotFound:
    return NotFound(f"There is no player {player} in the records: choose one from the list of players.")


def _verdict_of(line: Event | Ruling) -> int | None:
    match line:
        case Verdict() | First():
            return line.number
        case Amended():
            return line.verdict.number
        case Undone() | RunnerUp():
            return line.verdict
    return None


def _logged(row: sqlite3.Row) -> LoggedGame:
    setup, winners = codec.decode_setup(row["setup"]), list(json.loads(row["winners"]))
    if not all(seat in setup.seats for seat in winners):
        raise ValueError(winners)
    return LoggedGame(
        row["id"],
        GameName(row["game"]),
        Source(row["source"]),
        row["deck"],
        setup,
        row["rules_version"],
        datetime.fromisoformat(row["started"]),
        int(row["length_ns"]),
        int(row["verdicts"]),
        winners,
        json.loads(row["draw_cards"] or "null"),
    )


@contextmanager
def open_log(path: Path, create: bool = False) -> Iterator[Log]:
    """Unless it is to be created, the log is only read, and one that does not exist reads as empty.

    Storage faults are InputErrors here. A live game, which must outlast them, has a Keeper instead.
    """
    with ExitStack() as stack:
        if create:
            stack.enter_context(locked(path))
            with connect(path, writing=False) as db:
                Log(db).check_latest()
        last_pictured = Pictures(pictures_of(path)).last_game() if create else 0
        yield Log(stack.enter_context(connect(path, writing=create)), last_pictured)
