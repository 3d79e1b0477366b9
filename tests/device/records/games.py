"""Whole games for the log, with no pictures, and ways to spoil a log."""

import sqlite3
import time
from contextlib import closing
from dataclasses import replace
from functools import cache

from device.core.rulings import Ending, Outcome, Reason, Result, Slap, Verdict
from device.core.setup import Player
from device.core.time import MS
from device.games.go_bananas import Referee
from device.records.store import Source, open_log
from device.settings.home import log_file
from device.sim.players import play, usual_setup
from device.sim.shortcut import events_of

AWKWARD_NAMES = ("<b>x</b>", "[red]x[/]", "'; DROP TABLE games;--", ":smile: {0} %s", "Zoë 王", "W" * 40)


@cache
def played(names=("Ada", "Ben", "Cy"), seed=1):
    """A short game's setup, and every line of its log."""
    setup = replace(usual_setup(len(names)), players=tuple(map(Player, names)), cards=5 * len(names) + 6)
    script, referee = play(setup, seed), Referee(setup)
    for event in events_of(script, seed):
        referee.hear(event)
    return setup, tuple(referee.advance(script.end_ns))


def verdicts(lines):
    return [line for line in lines if isinstance(line, Verdict)]


def logged(setup, lines, source=Source.PLAY):
    with open_log(log_file(), create=True) as log:
        game = log.begin(setup, "slapref", source)
        log.append(game, lines)
    return game


def tamper(script):
    log_file().parent.mkdir(exist_ok=True)
    with closing(sqlite3.connect(log_file())) as db:
        db.executescript(script)


def kept(keeper, setup, lines):
    game = keeper.begin(setup, "slapref", Source.PLAY)
    keeper.append(game, lines)
    return game


def in_log():
    """Every game's lines, by its number."""
    with open_log(log_file()) as log:
        return {game: tuple(log.lines(game)) for (game,) in log.db.execute("SELECT id FROM games").fetchall()}


def spoil_table(name, path=None):
    """Overwrites the first page of a table or an index, as a failing card might."""
    path = path or log_file()
    with closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        (page,) = db.execute("SELECT rootpage FROM sqlite_master WHERE name = ?", (name,)).fetchone()
    with path.open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xff" * 4096)


def eventually(condition):
    """Waits for another thread. The limit is only so that a failure ends."""
    limit = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < limit
        time.sleep(0.005)


def slap(seat, at_ms=1000, reaction_ms=None):
    return Slap(seat, at_ms * MS, 0, None, None, reaction_ms and reaction_ms * MS)


def verdict(number, *slaps, outcome=Outcome.WIN):
    seats = tuple(its.seat for its in slaps)
    return Verdict(
        number * MS, number, number, outcome, Reason.MATCH, seats, None, (1, 2), (), (), (7, 7, 7), slaps, {}
    )


def result(*winners):
    return Result(99 * MS, winners, (7, 7, 7), Ending.CALLED)


def game_of(names, *lines, source=Source.PLAY):
    return logged(replace(usual_setup(len(names)), players=tuple(map(Player, names))), lines, source)
