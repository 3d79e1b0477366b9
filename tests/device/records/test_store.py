import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from device.core.errors import InputError
from device.core.rulings import Amended, Reopened, Result
from device.games.catalog import DEFAULT_GAME
from device.records.log.database import sync
from device.records.log.store import Source, open_log
from device.settings.home import log_file
from tests.device.records.games import AWKWARD_NAMES, logged, played, save, tamper, verdicts, writable

ROOT = Path(__file__).parents[3]


def read(game):
    with open_log(log_file()) as log:
        return log.game(game), tuple(log.lines(game))


def test_a_game_comes_back_whole():
    setup, lines = played(AWKWARD_NAMES)
    (result,) = (line for line in lines if isinstance(line, Result))
    game, its_lines = read(logged(setup, lines, Source.DEMO))
    assert (game.setup, its_lines) == (setup, lines)
    assert (game.source, game.deck, game.rules_version) == (Source.DEMO, "slapref", DEFAULT_GAME.rules_version)
    assert (tuple(game.winners), tuple(game.draw_cards)) == (result.winners, result.draw_cards)
    assert game.verdicts == len(verdicts(lines)) > 0


def test_games_keep_their_own_lines_and_players_keep_their_ids():
    one, other = played(), played(("Ben", "Dee"))
    games = logged(*one), logged(*other)
    assert [read(game)[1] for game in games] == [one[1], other[1]]
    with closing(sqlite3.connect(log_file())) as db:
        seats = db.execute("SELECT game, seat FROM seats JOIN players ON id = player WHERE name = 'Ben' ORDER BY game")
        assert seats.fetchall() == [(1, 2), (2, 1)]
        assert db.execute("PRAGMA user_version").fetchone() == (4,)
        assert db.execute("PRAGMA journal_mode").fetchone() == ("wal",)


def test_the_summary_follows_corrections():
    setup, lines = played()
    at_ns, verdict = lines[-1].at_ns, replace(verdicts(lines)[-1], draw_cards=(1, 2, 3))
    game, _ = read(logged(setup, [*lines, Amended(at_ns, verdict), Reopened(at_ns)]))
    assert (game.winners, game.draw_cards, game.verdicts) == ([], [1, 2, 3], len(verdicts(lines)))


def test_lines_are_appended_all_or_none():
    setup, lines = played()
    with writable() as log:
        game = save(log, setup, [])
        log.db.execute("CREATE TEMP TRIGGER fail BEFORE INSERT ON totals BEGIN SELECT raise(ABORT, 'no'); END")
        with pytest.raises(sqlite3.Error):
            save(log, setup, lines, number=game)
        assert (log.lines(game), log.game(game).verdicts) == ([], 0)


def test_a_killed_process_loses_nothing_that_it_appended():
    crash = """
import os
from tests.device.records.games import *
with writable() as log:
    save(log, played()[0], played()[1][:40])
    os._exit(9)
"""
    assert subprocess.run([sys.executable, "-c", crash], cwd=ROOT, timeout=120).returncode == 9
    game, lines = read(1)
    assert (lines, game.winners) == (played()[1][:40], [])
    assert logged(*played()) == 2


def test_a_reader_does_not_hold_the_game_up_or_keep_it_off_the_disk():
    setup, lines = played()
    with writable() as log, closing(sqlite3.connect(log_file())) as reader:
        game, statements = save(log, setup, []), []
        reader.execute("BEGIN").execute("SELECT * FROM games").fetchall()
        save(log, setup, lines, number=game)
        log.db.set_trace_callback(statements.append)
        sync(log.db)
        assert any("synchronous = FULL" in statement for statement in statements)
        assert read(game)[1] == lines


def test_a_missing_log_reads_as_empty_and_is_not_made(home):
    with open_log(log_file()) as log:
        assert log.count() == 0
    assert not home.exists()


def test_a_log_cut_off_before_its_first_write_is_empty_and_usable(home):
    home.mkdir()
    log_file().touch()
    with open_log(log_file()) as log:
        assert log.count() == 0
    assert log_file().stat().st_size == 0
    assert logged(*played()) == 1


def test_a_folder_whose_name_means_something_in_a_uri(tmp_path, monkeypatch):
    monkeypatch.setenv("SLAPREF_HOME", str(tmp_path / "100% #1 é"))
    assert read(logged(*played()))[1] == played()[1]


def overwrite(change):
    logged(*played())
    log_file().write_bytes(change(log_file().read_bytes()))


SPOILT = {
    "text": (lambda: overwrite(lambda _: b"Shopping list\n" * 50), "not a database.*slapref restore"),
    "cut short": (lambda: overwrite(lambda data: data[: len(data) // 2]), "cannot be read.*slapref restore"),
    "lost pages": (lambda: overwrite(lambda data: data[:-8192] + bytes(8192)), "cannot be read.*slapref restore"),
    "foreign": (lambda: tamper("CREATE TABLE games (title)"), "another program's database: move it"),
    "foreign, version 1": (lambda: tamper("PRAGMA user_version = 1"), "another program's database: move it"),
    "newer": (lambda: (logged(*played()), tamper("PRAGMA user_version = 99")), "has format 99.*upgrade"),
}


@pytest.mark.parametrize("how", SPOILT)
def test_a_file_that_cannot_be_used_is_refused_and_left_as_it_was(how):
    spoil, message = SPOILT[how]
    spoil()
    before = log_file().read_bytes()
    with pytest.raises(InputError, match=message), open_log(log_file()) as log:
        log.lines(1)
    assert log_file().read_bytes() == before


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE games SET setup = '{}'",
        "UPDATE games SET winners = '[9]'",
        "UPDATE games SET started = 'Tuesday'",
        "UPDATE games SET length_ns = 'long'",
        "UPDATE lines SET data = 'x' WHERE number = 5",
        "UPDATE lines SET data = json_set(data, '$.seat', 9) WHERE type = 'press'",
        "UPDATE lines SET data = json_set(data, '$.at_ns', -5) WHERE number = 1",
    ],
)
def test_a_damaged_row_is_named(damage):
    logged(*played())
    tamper(damage)
    with pytest.raises(InputError, match="game 1 is damaged"):
        read(1)


def test_a_folder_in_the_logs_place():
    log_file().mkdir(parents=True)
    with pytest.raises(InputError, match="check that it is a file"):
        read(1)
