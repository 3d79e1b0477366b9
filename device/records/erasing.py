"""Erasing a person from the log and from every copy of it that Slapref keeps."""

import json
import shutil
import sqlite3
from dataclasses import dataclass
from pathlib import Path

from device.core.names import is_erased, name_key
from device.records import backups, players
from device.records.store import Log
from device.settings.home import set_aside_of

THEIR_GAMES = "SELECT games.id, started, seat, setup FROM seats JOIN games ON games.id = seats.game WHERE player = ?"


@dataclass(frozen=True)
class Traces:
    """How to know a person in an older copy, where they may have another name, or be two players."""

    keys: set[str]  # Of the names that they have had, less any that someone else has now.
    players: set[int]
    games: set[tuple[int, str]]  # The number and start of each, which show that a copy's numbers are this log's.

    @classmethod
    def of(cls, db: sqlite3.Connection, name: str) -> "Traces":
        player = players.find(db, name) or 0
        merged, rows = players.merged_into(db, player), db.execute(THEIR_GAMES, (player,)).fetchall()
        former = [json.loads(setup)["players"][seat - 1]["name"] for _, _, seat, setup in rows]
        others = {name_key(its) for (its,) in db.execute("SELECT name FROM players WHERE id != ?", (player,))}
        keys = {name_key(its) for its in (name, *former, *merged.values())} - others
        return cls(keys, {player, *merged}, {(game, started) for game, started, _, _ in rows})

    def erase(self, log: Log) -> None:
        db = log.db
        for player, name in db.execute("SELECT id, name FROM players").fetchall():
            if not is_erased(name) and (name_key(name) in self.keys or self._sat_as(db, player)):
                players.erase(db, player)
        for merge, name in db.execute("SELECT id, name FROM merges").fetchall():
            if name_key(name) in self.keys:
                db.execute("DELETE FROM merges WHERE id = ?", (merge,))
        for game, setup in db.execute("SELECT id, setup FROM games").fetchall():  # In a seat that is now another's.
            for seat, its in enumerate(json.loads(setup)["players"], 1):
                if name_key(its["name"]) in self.keys:
                    (now,) = db.execute("SELECT player FROM seats WHERE game = ? AND seat = ?", (game, seat)).fetchone()
                    players.write_name(db, game, seat, players.name_of(db, now))

    def _sat_as(self, db: sqlite3.Connection, player: int) -> bool:
        return player in self.players and any(
            tuple(row[:2]) in self.games for row in db.execute(THEIR_GAMES, (player,))
        )


def erase_from_copies(log: Path, traces: Traces) -> None:
    """A copy too damaged to be changed is deleted, since it would keep the name."""
    set_aside = sorted(folder / log.name for folder in set_aside_of(log).glob("*") if folder.name.isdecimal())
    for path in (*backups.backups(log), *set_aside):
        if path.exists() and not backups.is_ours(path):
            continue
        if not (path.exists() and backups.edit_copy(path, traces.erase, rebuild=True)):
            if path in set_aside:
                shutil.rmtree(path.parent)
            else:
                path.unlink()
