"""Noticing a changed byte in the log, which SQLite itself does not.

For each game and table, `checksums` has the sum of its rows' CRCs. Triggers take away a row's old CRC and add its new
one, so no code that writes can forget to, and changing a damaged row never makes it look sound.
"""

import sqlite3
import zlib
from collections.abc import Iterable

from device.records.log.damage import DamageError

FIRST_FORMAT = 3
NO_GAME = "0"
LAST = 2**63 - 1  # SQLite's largest integer.
# The column that says which game a row is of, and the columns that are summed. These are part of the log's format.
SUMMED = {
    "games": (
        "id",
        "game rules_version source started deck length_ns verdicts winners draw_cards setup settled struck",
    ),
    "seats": ("game", "seat player place"),
    "lines": ("game", "number verdict type data"),
    "packed": ("game", "game"),  # zlib has a checksum of its own.
    "scores": ("game", "verdict seat player part reaction_ns rival_seat gap_ns"),
    "totals": ("game", "player won slaps_won slips reactions"),
    "players": (NO_GAME, "id name"),
    "merges": (NO_GAME, "id kept player name games settings"),
    "seasons": (NO_GAME, "id name since until"),
    "former_names": (NO_GAME, "name became"),
    "events": (NO_GAME, "id name day game seats games_each called_after called_final ended"),
    "entrants": (NO_GAME, "event player lot here called"),
    "heats": (NO_GAME, "event game final"),
}
EVENTS = ("events", "entrants", "heats")
RESULTS = ("games", "seats")


def _game_and_crc(table: str, row: str = "") -> tuple[str, str]:
    """As SQL."""
    game, columns = SUMMED[table]
    text = " || ',' || ".join(f"quote({row}{column})" for column in columns.split())
    return "0 + 0" if game == NO_GAME else row + game, f"crc32(CAST({text} AS BLOB))"  # GROUP BY 0 would be a column.


def allow_checks(db: sqlite3.Connection) -> None:
    db.create_function("crc32", 1, zlib.crc32, deterministic=True)


def sum_everything(db: sqlite3.Connection) -> None:
    """For a log that has had no checksums."""
    for table in SUMMED:
        game, crc = _game_and_crc(table)
        db.execute(f"INSERT INTO checksums SELECT '{table}', {game}, sum({crc}) FROM {table} GROUP BY {game}")


def keep_up(db: sqlite3.Connection) -> None:
    """The triggers belong to this connection, so a change made by any other program shows as damage."""
    db.execute("PRAGMA recursive_triggers = ON")  # Or REPLACE would not fire them for the row that it deletes.
    for table in SUMMED:
        removed, added = _add(table, "OLD.", "-"), _add(table, "NEW.", "+")
        for event, body in (("INSERT", added), ("DELETE", removed), ("UPDATE", removed + added)):
            db.execute(
                f"CREATE TEMP TRIGGER IF NOT EXISTS {table}_{event} AFTER {event} ON main.{table} BEGIN {body} END"
            )


def _add(table: str, row: str, sign: str) -> str:
    game, crc = _game_and_crc(table, row)
    key = f"part = '{table}' AND game = {game}"
    # Not an upsert, since a trigger's own way with conflicts gives way to that of the statement that fired it.
    return (
        f"INSERT INTO checksums SELECT '{table}', {game}, 0 WHERE NOT EXISTS (SELECT 1 FROM checksums WHERE {key});"
        f"UPDATE checksums SET total = total {sign} {crc} WHERE {key};"
        f"DELETE FROM checksums WHERE {key} AND total = 0;"
    )


def verify(db: sqlite3.Connection, tables: Iterable[str], first: int = -LAST, last: int = LAST) -> None:
    """Raises DamageError unless these tables are as they were written, for games `first` to `last`.

    The caller holds a transaction.
    """
    if db.execute("PRAGMA user_version").fetchone()[0] < FIRST_FORMAT:
        return
    for table in tables:
        game, crc = _game_and_crc(table)
        found = f"SELECT {game}, sum({crc}) FROM {table} WHERE {game} BETWEEN ? AND ? GROUP BY {game}"
        written = f"SELECT game, total FROM checksums WHERE part = '{table}' AND game BETWEEN ? AND ?"
        sums = (
            {(number, total) for number, total in db.execute(sql, (first, last)) if total} for sql in (found, written)
        )
        for number, _ in set.symmetric_difference(*sums):
            raise DamageError(f"game {number} is damaged" if number else f"its {table.replace('_', ' ')} are damaged")
