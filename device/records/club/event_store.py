"""Events in the log. They keep only which players and games are theirs, so names and results are always the log's own.

Whoever changes one holds a transaction.
"""

import json
import random
import sqlite3
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date
from functools import partial
from itertools import groupby
from operator import itemgetter

from device.core.errors import Conflict, InputError
from device.core.names import is_erased, name_key
from device.records.club.event import MOST_ENTRANTS, Call, ClubEvent
from device.records.club.points import Played
from device.records.errors import NotFound
from device.records.log import checksums, players
from device.records.log.store import Log
from device.settings.config import Config

LOTS = 10**9
FINISHED = """
SELECT games.id, games.game, name, place FROM games CROSS JOIN seats ON seats.game = games.id
    CROSS JOIN players ON players.id = player
WHERE source IN ('play', 'entered') AND NOT struck AND place IS NOT NULL AND games.id {} ORDER BY games.id, place, seat
"""


def listed(log: Log) -> list[sqlite3.Row]:
    """The latest first."""
    with log.transaction():
        checksums.verify(log.db, ["events"])
        return log.db.execute("SELECT id, name, day, game FROM events ORDER BY id DESC").fetchall()


def current(log: Log) -> ClubEvent | None:
    """The one that is on, or whose final was the last game played."""
    row = log.db.execute("SELECT id FROM events WHERE NOT ended").fetchone()
    return read(log, row["id"]) if row else None


def read(log: Log, number: int) -> ClubEvent:
    with log.transaction():
        checksums.verify(log.db, (*checksums.EVENTS, "players", "merges"))
        if (row := log.db.execute("SELECT * FROM events WHERE id = ?", (str(number),)).fetchone()) is None:
            raise NotFound("There is no such event: it may have been deleted.")
        entries = list(_entries(log.db, number))
        is_final = dict(log.db.execute("SELECT game, final FROM heats WHERE event = ?", (number,)).fetchall())
        if is_final:
            checksums.verify(log.db, checksums.RESULTS, min(is_final), max(is_final))
        games = [played for _, played in _finished(log.db, "IN (SELECT game FROM heats WHERE event = ?)", number)]
    called = tuple(dict.fromkeys(name for name, entry in entries if entry["called"]))
    event = ClubEvent(
        id=row["id"],
        name=row["name"],
        day=date.fromisoformat(row["day"]),
        game=row["game"],
        seats=json.loads(row["seats"]),
        games_each=row["games_each"],
        entrants=list(dict.fromkeys(name for name, _ in entries)),
        here=frozenset(name for name, entry in entries if entry["here"] and not is_erased(name)),
        heats=[played for played in games if not is_final[played.game]],
        final=next((played for played in games if is_final[played.game]), None),
        is_final=is_final,
        ended=bool(row["ended"]),
    )
    return replace(event, call=Call(called, bool(row["called_final"]))) if called and not event.over else event


def _entries(db: sqlite3.Connection, event: int) -> Iterator[tuple[str, sqlite3.Row]]:
    """Each with the name that it now goes by. A merge leaves these rows alone, so that undoing it is enough."""
    merged = dict(db.execute("SELECT player, kept FROM merges").fetchall())
    for entry in db.execute("SELECT * FROM entrants WHERE event = ? ORDER BY lot", (event,)).fetchall():
        player = entry["player"]
        while player in merged:
            player = merged[player]
        for (name,) in db.execute("SELECT name FROM players WHERE id = ?", (player,)).fetchall():
            yield name, entry


def _finished(db: sqlite3.Connection, which: str, value: int) -> Iterator[tuple[str, Played]]:
    """Games that count, in order, each with the name of its rules."""
    for (number, rules), seats in groupby(db.execute(FINISHED.format(which), (value,)).fetchall(), itemgetter(0, 1)):
        yield rules, Played(number, {name: place for _, _, name, place in seats})


def begin(log: Log, name: str, game: str, seats: Sequence[int], games_each: int) -> int:
    """With nobody in it yet. Gives its number."""
    _make_way(log)
    row = (name, date.today().isoformat(), game, json.dumps(seats), games_each)
    added = log.db.execute("INSERT INTO events (name, day, game, seats, games_each) VALUES (?, ?, ?, ?, ?)", row)
    return added.lastrowid or 0


def _make_way(log: Log) -> None:
    if (event := current(log)) and not event.over:
        raise Conflict(f"Nothing was changed: {event.name} is still on. Join that, or end it first.")
    log.db.execute("UPDATE events SET ended = 1 WHERE NOT ended")


def arrange(log: Log, number: int, name: str, seats: Sequence[int], games_each: int) -> None:
    row = (name, json.dumps(seats), games_each, number)
    log.db.execute("UPDATE events SET name = ?, seats = ?, games_each = ? WHERE id = ?", row)


def set_ended(log: Log, number: int, ended: bool) -> None:
    """Games that are played while it is ended are no part of it."""
    if not ended:
        _make_way(log)
    log.db.execute("UPDATE events SET ended = ? WHERE id = ?", (ended, number))
    _call(log, number, None, log.last_number())


def set_here(log: Log, number: int, names: Collection[str]) -> None:
    """Whoever is left out keeps their points."""
    event = read(log, number)
    here = [players.name_of(log.db, players.enrol(log.db, name)) for name in names]
    played = {name for heat in event.heats for name in heat.places}
    if len({*here, *played}) > max(MOST_ENTRANTS, len({*event.here, *played})):
        raise InputError(f"An event takes {MOST_ENTRANTS} people, with any who have played and left: choose fewer.")
    for name in (name for name in here if name not in event.entrants):
        row = (number, players.find(log.db, name), random.randrange(LOTS))
        log.db.execute("INSERT OR IGNORE INTO entrants (event, player, lot) VALUES (?, ?, ?)", row)
    _mark(log.db, number, "here", here)


def _mark(db: sqlite3.Connection, event: int, column: str, names: Collection[str]) -> None:
    rows = [(name in names, event, entry["player"]) for name, entry in _entries(db, event)]
    db.executemany(f"UPDATE entrants SET {column} = ? WHERE event = ? AND player = ?", rows)


def _call(log: Log, number: int, call: Call | None, after: int) -> None:
    """Only a game with a higher number than `after` can be the one that is called."""
    row = (after, bool(call and call.final), number)
    log.db.execute("UPDATE events SET called_after = ?, called_final = ? WHERE id = ?", row)
    _mark(log.db, number, "called", call.players if call else ())


def _next_step(log: Log, config: Config) -> Callable[[], None] | None:
    """The first change that the current event needs to be up to date, if any."""
    if (event := current(log)) is None:
        return None
    if event.final:  # From now on, striking the final out must not call everyone back.
        return partial(set_ended, log, event.id, True) if log.latest_number() > event.final.game else None
    (after,) = log.db.execute("SELECT called_after FROM events WHERE id = ?", (event.id,)).fetchone()
    for rules, played in _finished(log.db, "> ?", after) if event.call else ():
        if event.is_called(rules, played.places):
            return partial(_count, log, event, played.game)
    away = {name_key(person.name) for person in config.roster if person.away}
    if gone := {name for name in event.here if name_key(name) in away}:
        return partial(_mark, log.db, event.id, "here", event.here - gone)
    if (due := event.due()) != event.call:
        return partial(_call, log, event.id, due, log.last_number())
    return None


def _count(log: Log, event: ClubEvent, game: int) -> None:
    """The next call runs from this game, so that a log that was mended from a backup finds its later heats again."""
    log.db.execute("INSERT INTO heats VALUES (?, ?, ?)", (event.id, game, bool(event.call and event.call.final)))
    _call(log, event.id, read(log, event.id).draw(), game)


def is_behind(log: Log, config: Config) -> bool:
    """Whether `keep_up` has anything to do. It only reads."""
    with log.transaction():
        return _next_step(log, config) is not None


def keep_up(log: Log, config: Config) -> None:
    """Counts the game that was called, if it has been played, and calls the next. Not while a game is in play."""
    while step := _next_step(log, config):
        step()


def delete(log: Log, number: int) -> None:
    """Its games stay."""
    read(log, number)
    for table, column in (("heats", "event"), ("entrants", "event"), ("events", "id")):
        log.db.execute(f"DELETE FROM {table} WHERE {column} = ?", (number,))
    players.drop_unseated(log.db)


def reword(db: sqlite3.Connection, change: Callable[[str], str]) -> None:
    """An event's name may have a person's in it."""
    names: Mapping[int, str] = dict(db.execute("SELECT id, name FROM events").fetchall())
    db.executemany("UPDATE events SET name = ? WHERE id = ?", [(change(name), event) for event, name in names.items()])
