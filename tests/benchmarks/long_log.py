"""Data folders that have been played in for years. Each is built once, and kept in the cache folder."""

import json
import os
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import partial
from itertools import product
from pathlib import Path
from random import Random
from typing import NamedTuple

import platformdirs

from device.games.setup import Player
from device.records.log import backups, checksums
from device.records.log.schema import FORMAT
from device.referee.referee import referee_for
from device.settings.config import MOST_PEOPLE
from device.sim.players import play, usual_setup
from tests.device.records.games import save, writable
from tests.sim.shortcut import events_of

CACHE = Path(os.environ.get("SLAPREF_RIG_CACHE") or platformdirs.user_cache_path("slapref", appauthor=False))
FIXTURE = Path(__file__).parents[1] / "fixtures/format-1/home"
FAMILY = ("Ada", "Ben", "Cy", "Dee", "Eve", "Finn")
DIFFERENT = 20
LINES = range(780, 1100)
FIRST_DAY, DAYS = datetime(2024, 1, 1, tzinfo=UTC), 1000
PICTURES_EACH = 25


class Size(NamedTuple):
    games: int
    people: int
    pictures: int
    decks: int


SIZES = {"usual": Size(1000, 30, 1000, 2), "large": Size(10_000, 300, 10_000, 20), "crowded": Size(10_000, 3000, 0, 2)}


def names(count):
    """The family comes first."""
    made_up = ("".join(parts) for parts in product("BDFGHJKLMNPRSTVZ", "aeiou", "lmnrs", "aeiou", ("", "n", "s")))
    return [*FAMILY, *Random(0).sample(sorted(set(made_up) - set(FAMILY)), count - len(FAMILY))]


def _kept(name, build):
    """A folder that `build` fills, unless the cache has it."""
    kept = CACHE / f"logs-of-format-{FORMAT}" / name
    if not kept.exists():
        shutil.rmtree(draft := kept.with_suffix(".draft"), ignore_errors=True)
        build(draft)
        draft.rename(kept)
    return kept


def _play_games(home):
    """With the full deck, and about 900 lines each."""
    with writable(home / "log.sqlite") as log:
        seed = 0
        while log.count() < DIFFERENT:
            seed += 1
            seated = (FAMILY * 2)[seed % 6 :][: 3 + seed % 3]
            setup = replace(usual_setup(len(seated)), players=tuple(map(Player, seated)))
            script, referee = play(setup, seed), referee_for(setup)
            for event in events_of(script, seed):
                referee.hear(event)
            if len(lines := referee.advance(script.end_ns)) in LINES:
                save(log, setup, lines, started=FIRST_DAY)
        last = save(log, setup, [])
        while log.pack_one():
            pass
        log.delete(last)


def _build_log(path, size):
    """The rows of a few games are copied for other people. The last game is left unpacked, as it would be."""
    shutil.copytree(_kept("played", _play_games), path.parent)
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("PRAGMA cache_size = -400000")
        db.executemany("INSERT OR IGNORE INTO players (name) VALUES (?)", [(name,) for name in names(size.people)])
        _copy_games(db, size.games - 1)
        db.execute("DELETE FROM checksums")
        checksums.allow_checks(db)
        checksums.sum_everything(db)
    with writable(path) as log:
        save(log, log.game(1).setup, log.lines(1), started=FIRST_DAY + timedelta(DAYS))


def _copy_games(db, last):
    people, chance = db.execute("SELECT id, name FROM players").fetchall(), Random(0)
    setups = dict(db.execute("SELECT id, setup FROM games"))
    db.execute("CREATE TEMP TABLE copies (original, copy, new_start, new_setup)")
    db.execute("CREATE TEMP TABLE recast (original, copy, old_player, new_player)")
    for copy in range(DIFFERENT + 1, last + 1):
        setup = json.loads(setups[original := 1 + copy % DIFFERENT])
        seated = db.execute("SELECT player FROM seats WHERE game = ? ORDER BY seat", (original,)).fetchall()
        for seat, (new, name) in enumerate(chance.sample(people, len(seated))):
            setup["players"][seat]["name"] = name
            db.execute("INSERT INTO recast VALUES (?, ?, ?, ?)", (original, copy, *seated[seat], new))
        started = (FIRST_DAY + timedelta(seconds=DAYS * 86_400 * copy // last)).isoformat()
        db.execute("INSERT INTO copies VALUES (?, ?, ?, ?)", (original, copy, started, json.dumps(setup)))
    for table in ("games", "packed", "seats", "scores", "totals"):
        key, columns = (
            "id" if table == "games" else "game",
            [row[1] for row in db.execute(f"PRAGMA table_info({table})")],
        )
        changed = {key: "copy", "player": "new_player", "started": "new_start", "setup": "new_setup"}
        copied = ", ".join(changed.get(column, column) for column in columns)
        source = "recast ON player = old_player AND" if "player" in columns else "copies ON"
        db.execute(f"INSERT INTO {table} SELECT {copied} FROM {table} JOIN {source} {key} = original ORDER BY copy")


def _build(home, size):
    _build_log(log := home / "log.sqlite", size)
    backups.back_up(log)
    for number in range(2, backups.KEPT + 1):
        shutil.copy(home / "backups/log-1.sqlite", home / f"backups/log-{number}.sqlite")
    for number, ending in product(range(size.pictures), (".jpg", ".json")):
        (folder := home / "pictures" / str(size.games - number // PICTURES_EACH)).mkdir(parents=True, exist_ok=True)
        shutil.copyfile(FIXTURE / f"pictures/4/1{ending}", folder / f"{1 + number % PICTURES_EACH}{ending}")
    for number in range(size.decks):
        shutil.copytree(FIXTURE / "decks/ours", home / "decks" / f"ours{number or ''}")
    seats = [f"[[seats]]\nname = '{name}'\n" for name in FAMILY[:5]]
    people = [f"[[people]]\nname = '{name}'\n" for name in names(size.people)[: MOST_PEOPLE - 10]]
    (home / "config.toml").write_text("\n".join(["buttons = 'usb'", *seats, *people]))


def used_box(home, size):
    """Fills a new data folder: the log and its backups, pictures, taught decks, and as long a roster as fits."""
    kept = _kept("-".join(map(str, size)), partial(_build, size=size))
    shutil.copytree(kept, home, copy_function=shutil.copyfile)
    os.sync()  # Or the first write that is timed would wait for all this.
    return home
