"""The players in the log: finding one by name, renaming, merging and erasing. The caller holds a transaction."""

import json
import sqlite3
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from device.core.errors import Conflict, InputError
from device.core.names import erased_name, is_erased, name_key, new_name
from device.records.errors import NotFound, no_player

TABLES = ("seats", "totals", "scores")  # Those that refer to a player.


def checked_name(name: str) -> str:
    try:
        return new_name(name)
    except ValueError as error:
        raise InputError(f"That name cannot be used: {error}.") from None


def find(db: sqlite3.Connection, name: str) -> int | None:
    """In any case. An old log may have two such players, who sat in one game: the exact spelling then decides."""
    if exact := db.execute("SELECT id FROM players WHERE name = ?", (name,)).fetchone():
        return int(exact[0])
    key, everyone = name_key(name), db.execute("SELECT id, name FROM players").fetchall()
    return next((player for player, its in everyone if name_key(its) == key), None)


def enrol(db: sqlite3.Connection, name: str) -> int:
    """The player of that name, who is added if there is none."""
    return find(db, name) or db.execute("INSERT INTO players (name) VALUES (?)", (name,)).lastrowid or 0


def name_of(db: sqlite3.Connection, player: int) -> str:
    if (row := db.execute("SELECT name FROM players WHERE id = ?", (str(player),)).fetchone()) is None:
        raise no_player()
    return str(row[0])


def regulars(db: sqlite3.Connection) -> dict[int, str]:
    """Everyone with a game that counts, less those who were erased."""
    query = "SELECT id, name FROM players WHERE EXISTS (SELECT 1 FROM totals WHERE player = id)"
    return {player: name for player, name in db.execute(query) if not is_erased(name)}


def struck_out(db: sqlite3.Connection) -> list[str]:
    """The names in games that are struck out, less those who were erased."""
    seated = "SELECT player FROM games CROSS JOIN seats ON seats.game = games.id WHERE struck"
    return [name for (name,) in db.execute(f"SELECT name FROM players WHERE id IN ({seated})") if not is_erased(name)]


def drop_unseated(db: sqlite3.Connection) -> None:
    """Those in no game or event, and whatever was merged into them. A merge that moved no game can still be undone."""
    wanted = (
        "SELECT player FROM seats UNION SELECT player FROM entrants"
        " UNION SELECT kept FROM merges WHERE games = '[]' OR player IN (SELECT player FROM entrants)"
    )
    for player, name in db.execute(f"SELECT id, name FROM players WHERE id NOT IN ({wanted})").fetchall():
        for former in merged_into(db, player).values():
            note_former_name(db, former, name)
        db.execute("DELETE FROM players WHERE id = ?", (player,))
    orphans = "DELETE FROM merges WHERE kept NOT IN (SELECT id FROM players UNION SELECT player FROM merges)"
    while db.execute(orphans).rowcount:
        pass


def rename(db: sqlite3.Connection, player: int, name: str) -> None:
    """Someone who has that name only in demos and reviews is taken to be the same person."""
    if (other := find(db, name)) not in (None, player) and other:
        if other in regulars(db):
            raise Conflict(f"There is already a player called {name}: choose another name, or merge the two.")
        db.execute("DELETE FROM merges WHERE id = ?", (merge(db, other, player, {}),))
    db.execute("UPDATE players SET name = ? WHERE id = ?", (name, player))


def note_former_name(db: sqlite3.Connection, name: str, became: str) -> None:
    """So that erasing them can find them in a copy that was made before."""
    db.execute("INSERT OR IGNORE INTO former_names VALUES (?, ?)", (name, became))


def game_together(db: sqlite3.Connection, one: int, other: int) -> int | None:
    both = "SELECT game FROM seats WHERE player = ? INTERSECT SELECT game FROM seats WHERE player = ?"
    return next((game for (game,) in db.execute(both, (one, other)).fetchall()), None)


def check_merge(db: sqlite3.Connection, player: int, kept: int) -> None:
    if game := game_together(db, player, kept):
        names = f"{name_of(db, player)} and {name_of(db, kept)}"
        (started,) = db.execute("SELECT started FROM games WHERE id = ?", (game,)).fetchone()
        day = datetime.fromisoformat(started).astimezone()
        which = f"game {game}, on {day.day} {day:%B %Y}"
        raise Conflict(f"{names} both played in {which}, so they are two people: correct that game first.")


def merge(db: sqlite3.Connection, player: int, kept: int, settings: dict[str, Any]) -> int:
    """Gives the merge's number, by which it can be undone. `settings` are kept for that."""
    check_merge(db, player, kept)
    games = [game for (game,) in db.execute("SELECT game FROM seats WHERE player = ?", (player,))]
    row = (kept, player, name_of(db, player), json.dumps(games), json.dumps(settings, ensure_ascii=False))
    number = db.execute(
        "INSERT INTO merges (kept, player, name, games, settings) VALUES (?, ?, ?, ?, ?)", row
    ).lastrowid
    for table in TABLES:
        db.execute(f"UPDATE {table} SET player = ? WHERE player = ?", (kept, player))
    db.execute("DELETE FROM players WHERE id = ?", (player,))
    return number or 0


def merge_namesakes(db: sqlite3.Connection) -> None:
    """Format 1 took "maya" and "Maya" for two players. The earlier spelling is kept."""
    first: dict[str, int] = {}
    for player, name in db.execute("SELECT id, name FROM players ORDER BY id").fetchall():
        kept = first.setdefault(name_key(name), player)
        if kept != player and not game_together(db, player, kept):
            merge(db, player, kept, {})


@dataclass(frozen=True)
class Merge:
    id: int
    name: str
    kept: int
    kept_name: str
    player: int
    games: list[int]  # Those that were moved.
    settings: dict[str, Any]


def merges(db: sqlite3.Connection) -> list[Merge]:
    """Those that can be undone now, the latest first. One waits while its kept player is merged into a third."""
    query = (
        "SELECT merges.id, merges.name, kept, players.name, player, games, settings"
        " FROM merges JOIN players ON players.id = kept ORDER BY merges.id DESC"
    )
    return [
        Merge(number, name, kept, kept_name, player, json.loads(games), json.loads(settings))
        for number, name, kept, kept_name, player, games, settings in db.execute(query)
    ]


def find_merge(db: sqlite3.Connection, number: int) -> Merge:
    if found := next((its for its in merges(db) if its.id == number), None):
        return found
    raise NotFound("There is no such merge to undo: it may have been undone already.")


def unmerge(db: sqlite3.Connection, done: Merge, name: str) -> None:
    """Games played since the merge stay with the player who was kept."""
    if find(db, name):
        raise Conflict(f"There is already a player called {name}: give this one another name.")
    db.execute("INSERT INTO players (id, name) VALUES (?, ?)", (done.player, name))
    moves = [(done.player, done.kept, game) for game in done.games]
    for table in TABLES:
        db.executemany(f"UPDATE {table} SET player = ? WHERE player = ? AND game = ?", moves)
    db.execute("DELETE FROM merges WHERE id = ?", (done.id,))
    if name != done.name:
        note_former_name(db, done.name, name)


def write_name(db: sqlite3.Connection, game: int, seat: int, name: str) -> None:
    """Into the game's `setup`, which otherwise keeps the names that the game began with."""
    db.execute(
        "UPDATE games SET setup = json_set(setup, ?, ?) WHERE id = ?", (f"$.players[{seat - 1}].name", name, game)
    )


def merged_into(db: sqlite3.Connection, player: int) -> dict[int, str]:
    """Everyone who was merged into this player, directly or not."""
    direct: dict[int, str] = dict(db.execute("SELECT player, name FROM merges WHERE kept = ?", (player,)).fetchall())
    return direct | {its: name for other in direct for its, name in merged_into(db, other).items()}


def erase(db: sqlite3.Connection, player: int) -> None:
    """Their seats stay, under a name that says nothing, so that the others' results are as they were."""
    name = erased_name(player)
    while db.execute("SELECT 1 FROM players WHERE name = ?", (name,)).fetchone():  # Salvaged under another number.
        name += "0"
    for game, seat in db.execute("SELECT game, seat FROM seats WHERE player = ?", (player,)).fetchall():
        write_name(db, game, seat, name)
    db.executemany("DELETE FROM merges WHERE player = ?", [(its,) for its in merged_into(db, player)])
    db.execute("UPDATE players SET name = ? WHERE id = ?", (name, player))
