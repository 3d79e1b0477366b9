"""Games in the log. Lines are only ever appended; a game's row also keeps its result, so that listing is quick."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from enum import StrEnum
from pathlib import Path
from typing import Any, Self

from device.core.progress import Progress, part_of, tracked, unwatched
from device.games.catalog import GAMES
from device.games.setup import Setup
from device.records.errors import LaterRelease, NotFound, later_release, no_game
from device.records.log import checksums, codec, players, scores
from device.records.log.codec import Line
from device.records.log.damage import DamageError, decoding
from device.records.log.database import connect, transaction
from device.records.log.history import VerdictHistory, VerdictRecord, verdict_number
from device.records.log.places import finishing_places
from device.records.log.rows import Row, history_in, pack, rows_of, unpack


class Source(StrEnum):
    PLAY = "play"
    DEMO = "demo"
    REVIEW = "review"
    ENTERED = "entered"  # Played at another table, and typed in.


COUNTED = (Source.PLAY, Source.ENTERED)


@dataclass(frozen=True)
class LoggedGame:
    id: int  # 0 until it has a number.
    source: str
    deck: str
    setup: Setup
    rules_version: int
    # By the wall clock, which a Pi may have wrong, so games are never ordered by it.
    started: datetime = field(default_factory=lambda: datetime.now(UTC).replace(microsecond=0))
    length_ns: int = 0
    verdicts: int = 0
    winners: list[int] = field(default_factory=list)  # Empty if it was not finished.
    draw_cards: list[int] | None = None
    places: list[int] = field(default_factory=list)  # By seat. Empty if it was not finished.
    settled: bool = False  # Its winners and places were set by hand.
    struck: bool = False  # It counts towards nothing.

    @property
    def name(self) -> str:
        return self.setup.game

    @property
    def counts(self) -> bool:
        return self.source in COUNTED and not self.struck

    def after(self, history: VerdictHistory) -> Self:
        """With the summary that these rulings give it."""
        cards = list(history.counts[-1].draw_cards) if history.counts else None
        game = replace(self, length_ns=history.length_ns or 0, verdicts=len(history.verdicts), draw_cards=cards)
        if self.settled:
            return game
        places = finishing_places(len(self.setup.players), history.winners, cards, history.out_ns)
        return replace(game, winners=list(history.winners), places=places)

    def named(self, names: Iterable[str]) -> Self:
        renamed = tuple(replace(its, name=name) for its, name in zip(self.setup.players, names, strict=True))
        return replace(self, setup=replace(self.setup, players=renamed))


@dataclass(frozen=True)
class StoredGame:
    """A game's rows as they are, so that one can be copied without being understood."""

    columns: dict[str, Any]
    names: list[str]
    places: list[int]
    rows: list[Row]


class Log:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self.db = connection

    def transaction(self) -> AbstractContextManager[None]:
        return transaction(self.db)

    # Reading

    def last_number(self) -> int:
        """The highest that any game has had, even one since deleted."""
        (last,) = self.db.execute("SELECT max(seq) FROM sqlite_sequence WHERE name = 'games'").fetchone()
        return last if isinstance(last, int) else 0

    def count(self, after: int = 0) -> int:
        return int(self.db.execute("SELECT count(*) FROM games WHERE id > ?", (after,)).fetchone()[0])

    def has(self, number: int) -> bool:
        return bool(self.db.execute("SELECT 1 FROM games WHERE id = ?", (str(number),)).fetchone())

    def latest_number(self) -> int:
        return int(self.db.execute("SELECT max(id) FROM games").fetchone()[0] or 0)

    def check(self, progress: Progress = unwatched) -> None:
        """Reads every page, so it takes as long as the log is large."""
        with self.transaction():
            if self.db.execute("PRAGMA integrity_check(1)").fetchone()[0] != "ok":
                raise DamageError("it is damaged")
            checksums.verify(self.db, tracked(checksums.SUMMED, part_of(progress, 0.3, 0.7)))
            games = self.count()
            for done, (game, lines) in enumerate(self.db.execute("SELECT game, lines FROM packed")):
                progress(0.7 + 0.3 * done / max(games, done + 1))
                with decoding(game):
                    unpack(lines)
            self.check_latest()

    def check_latest(self) -> None:
        """Only what the next game builds on, so that a long log opens as quickly as a short one."""
        with self.transaction():
            try:
                if number := self.latest_number():
                    self.stored(number)
            except NotFound:
                raise DamageError("its games are out of order") from None

    def game(self, number: int) -> LoggedGame:
        columns, names, places = self._header(number)
        with decoding(number):
            if columns["game"] not in GAMES or (setup := codec.decode_setup(columns["setup"])) is None:
                raise later_release(number)
            if not all(seat in setup.seats for seat in json.loads(columns["winners"])):
                raise ValueError(columns["winners"])
            return LoggedGame(
                columns["id"],
                columns["source"],
                columns["deck"],
                replace(setup, game=columns["game"]),
                columns["rules_version"],
                datetime.fromisoformat(columns["started"]),
                int(columns["length_ns"]),
                int(columns["verdicts"]),
                json.loads(columns["winners"]),
                json.loads(columns["draw_cards"] or "null"),
                places,
                bool(columns.get("settled")),
                bool(columns.get("struck")),
            ).named(names)

    def _header(self, number: int) -> tuple[dict[str, Any], list[str], list[int]]:
        with self.transaction():
            # As text, a number of any size can be looked for.
            if (row := self.db.execute("SELECT * FROM games WHERE id = ?", (str(number),)).fetchone()) is None:
                raise no_game(number)
            checksums.verify(self.db, checksums.RESULTS, number, number)
            query = "SELECT * FROM seats JOIN players ON id = player WHERE game = ? ORDER BY seat"
            seats = [dict(seat) for seat in self.db.execute(query, (number,))]
        with decoding(number):
            return dict(row), [its["name"] for its in seats], [its["place"] for its in seats if its.get("place")]

    def lines(self, number: int, whole: bool = False) -> list[Line]:
        """Lines that only a later release understands are left out, or refused if the game is wanted `whole`."""
        with self.transaction():
            game, rows = self.game(number), self._rows(number)
        with decoding(number):
            lines = [line for _, name, data in rows if (line := codec.decode(name, data))]
            for line in lines:
                seat, spot = getattr(line, "seat", None), getattr(line, "spot", None)
                if line.at_ns < 0 or seat not in (None, *game.setup.seats) or spot not in (None, *game.setup.spots):
                    raise ValueError(line)
        if whole and (len(lines) < len(rows) or game.rules_version > GAMES[game.name].rules_version):
            raise later_release(number)
        return lines

    def history(self, number: int) -> VerdictHistory:
        """It decodes only the rulings, which is far quicker than every line."""
        with decoding(number):
            return history_in(self._rows(number, codec.RULINGS))

    def verdicts(self, number: int) -> list[VerdictRecord]:
        with decoding(number):
            return list(history_in(self._rows(number, codec.ABOUT_VERDICTS)).verdicts.values())

    def stored(self, number: int) -> StoredGame:
        """Checked for damage, as far as this release understands it."""
        with self.transaction():
            with suppress(LaterRelease):
                self.lines(number)
            return StoredGame(*self._header(number), self._rows(number))

    def _rows(self, number: int, types: frozenset[str] | None = None) -> list[Row]:
        with self.transaction():
            checksums.verify(self.db, ("lines", "packed"), number, number)
            return rows_of(self.db, number, types)

    # Writing, for whoever holds the lock

    def reserve(self, last: int) -> None:
        """Numbers up to this one belong to games in a log that this one replaces."""
        with self.transaction():
            last = max(last, self.last_number())
            self.db.execute("DELETE FROM sqlite_sequence WHERE name = 'games'")
            self.db.execute("INSERT INTO sqlite_sequence VALUES ('games', ?)", (last,))

    def save(self, game: LoggedGame, lines: Sequence[Line], verdicts: Mapping[int, VerdictRecord]) -> None:
        """Given a game so far, adds whatever the log lacks of it. So it is safe to repeat after a failure.

        Once this returns, the lines survive a crash. They survive a power cut after `database.sync`.
        """
        with self.transaction():
            if not self.has(game.id):
                columns = {"id": game.id, "game": game.name, "source": game.source, "deck": game.deck}
                columns |= {"rules_version": game.rules_version, "started": game.started.isoformat()}
                names = [its.name for its in game.setup.players]
                self._insert(StoredGame(columns | {"setup": codec.encode_setup(game.setup)}, names, [], []))
            if self.db.execute("SELECT 1 FROM packed WHERE game = ?", (game.id,)).fetchone():
                self._insert_rows(game.id, 0, self._rows(game.id))
                self.db.execute("DELETE FROM packed WHERE game = ?", (game.id,))
            (had,) = self.db.execute("SELECT coalesce(max(number), 0) FROM lines WHERE game = ?", (game.id,)).fetchone()
            rows = [(verdict_number(line), *codec.encode(line)) for line in lines[had:]]
            self._insert_rows(game.id, had, rows)
            if not had or any(name in codec.RULINGS for _, name, _ in rows):
                self._summarise(game, [verdicts[its] for its in verdicts.keys() & {row[0] for row in rows if row[0]}])

    def revise(self, game: LoggedGame) -> None:
        """Stores a change to a game's players or result, and works its scores out again."""
        with self.transaction():
            scores.forget(self.db, game.id)
            self._summarise(game, self.verdicts(game.id))

    def restore(self, stored: StoredGame) -> None:
        """A game from another log, in place of any with its number."""
        number = stored.columns["id"]
        with self.transaction():
            self._remove(number)
            self._insert(stored)
            try:
                game = self.game(number)
            except LaterRelease:
                if stored.columns["source"] in COUNTED and not stored.columns.get("struck"):
                    scores.total(self.db, number)
            else:
                places = game.places or finishing_places(len(stored.names), game.winners, game.draw_cards, {})
                self.revise(replace(game, places=places))

    def _insert(self, stored: StoredGame) -> None:
        number, known = stored.columns["id"], {its["name"] for its in self.db.execute("PRAGMA table_info(games)")}
        names = [name for name in stored.columns if name in known]
        self.db.execute(f"INSERT INTO games ({', '.join(names)}) VALUES (:{', :'.join(names)})", stored.columns)
        for seat, name in enumerate(stored.names, 1):
            row = (number, seat, players.enrol(self.db, name), stored.places[seat - 1] if stored.places else None)
            self.db.execute("INSERT INTO seats (game, seat, player, place) VALUES (?, ?, ?, ?)", row)
        self._insert_rows(number, 0, stored.rows)

    def _insert_rows(self, game: int, after: int, rows: Sequence[Row]) -> None:
        numbered = [(game, number, *row) for number, row in enumerate(rows, after + 1)]
        self.db.executemany("INSERT INTO lines (game, number, verdict, type, data) VALUES (?, ?, ?, ?, ?)", numbered)

    def _summarise(self, game: LoggedGame, changed: Iterable[VerdictRecord]) -> None:
        result = json.dumps(game.winners), json.dumps(game.draw_cards), game.settled, game.struck
        self.db.execute(
            "UPDATE games SET length_ns = ?, verdicts = ?, winners = ?, draw_cards = ?, settled = ?, struck = ?"
            " WHERE id = ?",
            (game.length_ns, game.verdicts, *result, game.id),
        )
        places = [(game.places[seat - 1] if game.places else None, game.id, seat) for seat in game.setup.seats]
        self.db.executemany("UPDATE seats SET place = ?1 WHERE game = ?2 AND seat = ?3 AND place IS NOT ?1", places)
        if game.counts:
            for record in changed:
                scores.score(self.db, game.id, record)
            scores.total(self.db, game.id)

    def pack_one(self) -> bool:
        """Compresses the lines of a game before the latest. False if there is none left to pack."""
        (game,) = self.db.execute("SELECT min(game) FROM lines WHERE game < (SELECT max(id) FROM games)").fetchone()
        if game is None:
            return False
        with self.transaction():
            self.db.execute("REPLACE INTO packed (game, lines) VALUES (?, ?)", (game, pack(self._rows(game))))
            self.db.execute("DELETE FROM lines WHERE game = ?", (game,))
        return True

    def delete(self, number: int) -> bool:
        """With any player who played in no other. False if there is no such game."""
        with self.transaction():
            found = self._remove(number)
            players.drop_unseated(self.db)
        return found

    def _remove(self, number: int) -> bool:
        if not self.has(number):
            return False
        scores.forget(self.db, number)
        for table in ("lines", "packed", "seats"):
            self.db.execute(f"DELETE FROM {table} WHERE game = ?", (number,))
        self.db.execute("DELETE FROM games WHERE id = ?", (number,))
        return True


@contextmanager
def open_log(path: Path) -> Iterator[Log]:
    """For reading. A log that does not exist reads as empty, and any fault of the disk is an InputError."""
    with connect(path) as db:
        yield Log(db)
