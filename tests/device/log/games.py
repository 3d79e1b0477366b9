"""Whole games for the log, with no pictures, and ways to spoil a log."""

import sqlite3
from contextlib import closing
from dataclasses import replace
from functools import cache

from device.home import log_file
from device.log.store import Source, open_log
from device.referee import Referee
from device.referee.rulings import Verdict
from device.referee.setup import Player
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
