"""The log's tables, and the migration of an older log. docs/formats.md defines every column."""

import json
import sqlite3

from device.records.log import checksums
from device.records.log.damage import decoding
from device.records.log.places import finishing_places
from device.records.log.players import merge_namesakes
from device.records.log.rows import history_in, rows_of

FORMAT = 4
APPLICATION_ID = int.from_bytes(b"Slap")  # In the file's header, to tell our databases from other programs'.

# A new log is made in format 1 and migrated, so that it cannot differ from an old one that was.
FORMAT_1 = f"""
CREATE TABLE games (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    game TEXT NOT NULL,
    rules_version INTEGER NOT NULL,
    source TEXT NOT NULL,
    started TEXT NOT NULL,
    deck TEXT NOT NULL,
    length_ns INTEGER NOT NULL DEFAULT 0,
    verdicts INTEGER NOT NULL DEFAULT 0,
    winners TEXT NOT NULL DEFAULT '[]',
    draw_cards TEXT,
    setup TEXT NOT NULL
);
CREATE TABLE players (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL UNIQUE);
CREATE TABLE seats (
    game INTEGER NOT NULL REFERENCES games,
    seat INTEGER NOT NULL,
    player INTEGER NOT NULL REFERENCES players,
    PRIMARY KEY (game, seat)
) WITHOUT ROWID;
CREATE TABLE lines (
    game INTEGER NOT NULL REFERENCES games,
    number INTEGER NOT NULL,
    verdict INTEGER,
    type TEXT NOT NULL,
    data TEXT NOT NULL,
    PRIMARY KEY (game, number)
) WITHOUT ROWID;
CREATE TABLE packed (game INTEGER PRIMARY KEY REFERENCES games, lines BLOB NOT NULL);
CREATE TABLE scores (
    game INTEGER NOT NULL REFERENCES games,
    verdict INTEGER NOT NULL,
    seat INTEGER NOT NULL,
    player INTEGER NOT NULL REFERENCES players,
    part TEXT NOT NULL,
    reaction_ns INTEGER,
    rival_seat INTEGER,
    gap_ns INTEGER,
    PRIMARY KEY (game, verdict, seat)
) WITHOUT ROWID;
CREATE INDEX reactions ON scores (player, reaction_ns) WHERE reaction_ns IS NOT NULL;
CREATE INDEX gaps ON scores (player, gap_ns) WHERE gap_ns IS NOT NULL;
CREATE TABLE totals (
    player INTEGER NOT NULL REFERENCES players,
    game INTEGER NOT NULL REFERENCES games,
    won INTEGER NOT NULL,
    slaps_won INTEGER NOT NULL,
    slips INTEGER NOT NULL,
    reactions INTEGER NOT NULL,
    PRIMARY KEY (player, game)
) WITHOUT ROWID;
PRAGMA application_id = {APPLICATION_ID}
"""
FORMAT_2 = """
ALTER TABLE games ADD COLUMN settled INTEGER NOT NULL DEFAULT 0;
ALTER TABLE games ADD COLUMN struck INTEGER NOT NULL DEFAULT 0;
ALTER TABLE seats ADD COLUMN place INTEGER;
CREATE TABLE merges (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kept INTEGER NOT NULL REFERENCES players,
    player INTEGER NOT NULL,
    name TEXT NOT NULL,
    games TEXT NOT NULL,
    settings TEXT NOT NULL
);
CREATE TABLE seasons (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, since TEXT NOT NULL, until TEXT)
"""
FORMAT_3 = """
CREATE TABLE former_names (name TEXT NOT NULL, became TEXT NOT NULL, PRIMARY KEY (name, became)) WITHOUT ROWID;
CREATE TABLE checksums (
    part TEXT NOT NULL,
    game INTEGER NOT NULL,
    total INTEGER NOT NULL,
    PRIMARY KEY (part, game)
) WITHOUT ROWID
"""
FORMAT_4 = """
CREATE TABLE events (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    day TEXT NOT NULL,
    game TEXT NOT NULL,
    seats TEXT NOT NULL,
    games_each INTEGER NOT NULL,
    called_after INTEGER NOT NULL DEFAULT 0,
    called_final INTEGER NOT NULL DEFAULT 0,
    ended INTEGER NOT NULL DEFAULT 0
);
CREATE TABLE entrants (
    event INTEGER NOT NULL REFERENCES events,
    player INTEGER NOT NULL,
    lot INTEGER NOT NULL,
    here INTEGER NOT NULL DEFAULT 1,
    called INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (event, player)
) WITHOUT ROWID;
CREATE TABLE heats (
    event INTEGER NOT NULL REFERENCES events,
    game INTEGER NOT NULL,
    final INTEGER NOT NULL,
    PRIMARY KEY (event, game)
) WITHOUT ROWID
"""
# Games with a result of the referee's in which anyone has no place, or shares one behind the winners.
UNPLACED = """
SELECT games.id, winners, draw_cards, count(*) FROM games JOIN seats ON seats.game = games.id
WHERE winners != '[]' AND NOT settled GROUP BY games.id
HAVING count(place) < count(*) OR count(nullif(place, 1)) > count(DISTINCT nullif(place, 1))
"""


def format_of(db: sqlite3.Connection) -> int:
    """0 for a blank database."""
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def migrate(db: sqlite3.Connection) -> None:
    """Brings a blank database or an older log up to this format, in one transaction."""
    if (found := format_of(db)) == FORMAT:
        return
    with db:
        db.execute("BEGIN IMMEDIATE")
        for statement in ";".join((FORMAT_1, FORMAT_2, FORMAT_3, FORMAT_4)[found:]).split(";"):
            db.execute(statement)
        if found == 1:
            merge_namesakes(db)
        if found < checksums.FIRST_FORMAT:
            _fill_in_places(db)
            checksums.sum_everything(db)
        db.execute(f"PRAGMA user_version = {FORMAT}")


def _fill_in_places(db: sqlite3.Connection) -> None:
    """Format 1 had no places, and its migration to format 2 gave everyone who had gone out the same one."""
    for game, winners, cards, players in db.execute(UNPLACED).fetchall():
        with decoding(game):
            out_ns = history_in(rows_of(db, game, frozenset(["told"]))).out_ns
            places = finishing_places(players, json.loads(winners), json.loads(cards or "null"), out_ns)
        rows = [(place, game, seat) for seat, place in enumerate(places, 1)]
        db.executemany("UPDATE seats SET place = ? WHERE game = ? AND seat = ?", rows)
