import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path
from threading import Event

import pytest

from device.core.errors import InputError
from device.core.rulings import Ruling
from device.records import backlog
from device.records import keeper as keeping
from device.records.keeper import open_keeper
from device.records.pictures import PROVISIONAL, Pictures
from device.records.store import Log, NotFound, Source, open_log
from device.settings.home import log_file, pictures_of
from tests.device.records.games import eventually, in_log, kept, logged, played, tamper, verdicts

ROOT = Path(__file__).parents[3]
SETUP, LINES = played()
HALF = LINES.index(verdicts(LINES)[3]) + 1
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX limits, owners and signals")


@contextmanager
def full_disk():
    import resource

    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@pytest.fixture
def read_only(monkeypatch):
    """Makes the data folder read-only for a while. Root heeds no permissions, so it gives up being root meanwhile."""
    folder = Path(tempfile.mkdtemp())
    monkeypatch.setenv("SLAPREF_HOME", str(folder))

    @contextmanager
    def while_so():
        user = os.geteuid()
        for path in (folder, *folder.iterdir()):
            path.chmod(0o555)
        os.seteuid(user or 65534)
        try:
            yield
        finally:
            os.seteuid(user)
            for path in (folder, *folder.iterdir()):
                path.chmod(0o755)

    yield while_so
    shutil.rmtree(folder)


def test_each_ruling_is_in_the_log_when_append_returns():
    with open_keeper(log_file()) as keeper:
        game = keeper.begin(SETUP, "slapref", Source.PLAY)
        for count, line in enumerate(LINES[:HALF], 1):
            keeper.append(game, [line])
            if isinstance(line, Ruling):
                assert in_log() == {game: LINES[:count]}
                keeper.sync()
        with open_log(log_file()) as log:
            assert keeper.game(game) == log.game(game)
        assert (keeper.problem, keeper.notes) == (None, [])


def test_a_game_is_carried_on_after_a_restart():
    with open_keeper(log_file()) as keeper:
        game = kept(keeper, SETUP, LINES[:HALF])
    with open_keeper(log_file()) as keeper:
        assert (keeper.lines(game), keeper.game(game).winners) == (list(LINES[:HALF]), [])
        keeper.append(game, LINES[HALF:])
        assert keeper.game(game).verdicts == len(verdicts(LINES))
        with pytest.raises(NotFound, match="no game 9"):
            keeper.game(9)
    assert in_log() == {game: LINES}


def test_earlier_games_are_packed_and_can_still_be_carried_on():
    with open_keeper(log_file()) as keeper, open_log(log_file()) as log:
        first, second = kept(keeper, SETUP, LINES[:HALF]), kept(keeper, SETUP, LINES)
        eventually(lambda: log.db.execute("SELECT game FROM packed").fetchall())
        assert in_log() == {first: LINES[:HALF], second: LINES}
        keeper.append(first, LINES[HALF:])
    assert in_log() == {first: LINES, second: LINES}


def test_a_second_writer_is_refused_until_the_first_has_gone():
    with open_keeper(log_file()):
        for second in (open_keeper(log_file()), open_log(log_file(), create=True)):
            with pytest.raises(InputError, match="Another Slapref is already using"), second:
                pass
    assert logged(SETUP, LINES) == 1


def test_a_stalled_disk_is_waited_for_once_and_then_caught_up_with(monkeypatch):
    answers, append, waits = Event(), Log.append, []
    with open_keeper(log_file()) as keeper:
        game = kept(keeper, SETUP, LINES[:HALF])
        monkeypatch.setattr(Log, "append", lambda *arguments: answers.wait() and append(*arguments))
        monkeypatch.setattr(keeping, "COMMIT_S", 0.01)
        monkeypatch.setattr(keeping, "STALLED_S", -1)
        monkeypatch.setattr(keeper, "_await", lambda *its, wait=keeper._await: waits.append(wait(*its)))
        for line in LINES[HALF:]:
            keeper.append(game, [line])
        assert (len(waits), keeper.lines(game)) == (1, list(LINES))
        assert "not answering" in keeper.problem
        answers.set()
        eventually(lambda: keeper.problem is None and in_log() == {game: LINES})


@posix
def test_what_a_full_disk_would_not_take_is_written_when_there_is_room():
    with open_keeper(log_file()) as keeper:
        first = kept(keeper, SETUP, LINES[:HALF])
        with full_disk():
            keeper.append(first, LINES[HALF:])
            keeper.sync()
            second = kept(keeper, SETUP, LINES)
            problem, lines = keeper.problem, keeper.lines(first)
        assert ("not being saved" in problem, "free space" in problem, lines) == (True, True, list(LINES))
        eventually(lambda: keeper.problem is None and in_log() == {first: LINES, second: LINES})
        assert keeper.notes == []


@posix
@pytest.mark.parametrize("earlier", [0, 1])
@pytest.mark.parametrize("fault", ["full", "read-only"])
def test_play_starts_on_a_disk_that_cannot_be_written(fault, earlier, read_only):
    for _ in range(earlier):
        logged(SETUP, LINES[:HALF])
    opening = open_keeper(log_file())
    with full_disk() if fault == "full" else read_only():
        keeper = opening.__enter__()
        problem = keeper.problem
        if earlier:
            keeper.append(1, LINES[HALF:])
        game = kept(keeper, SETUP, LINES)
        held = [keeper.lines(number) for number in range(1, game + 1)]
    eventually(lambda: keeper.problem is None)
    opening.__exit__(None, None, None)
    assert "not being saved" in problem
    assert (game, held) == (earlier + 1, [list(LINES)] * game)
    assert in_log() == dict.fromkeys(range(1, game + 1), LINES)


@posix
def test_memory_is_bounded_and_the_oldest_unsaved_games_go_first(monkeypatch):
    monkeypatch.setattr(backlog, "MOST_LINES", len(LINES) * 5 // 2)
    with open_keeper(log_file()) as keeper:
        with full_disk():
            games = [kept(keeper, SETUP, LINES) for _ in range(5)]
        eventually(lambda: keeper.problem is None)
        assert keeper.notes == [keeping.LOST]
    assert in_log() == dict.fromkeys(games[-2:], LINES)


def test_a_game_longer_than_memory_holds_is_all_written(monkeypatch):
    monkeypatch.setattr(backlog, "MOST_LINES", len(LINES) * 2 // 3)
    with open_keeper(log_file()) as keeper:
        game = keeper.begin(SETUP, "slapref", Source.PLAY)
        for line in LINES:
            keeper.append(game, [line])
        assert (keeper.lines(game), keeper.game(game).verdicts, keeper.notes) == (list(LINES), len(verdicts(LINES)), [])


def test_a_game_begun_while_the_log_is_unreadable_overwrites_nothing(monkeypatch):
    monkeypatch.setattr("device.records.database.BUSY_S", 0)
    logged(SETUP, LINES[:HALF])
    with closing(sqlite3.connect(log_file())) as other:
        other.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE")
        with open_keeper(log_file()) as keeper:
            game = kept(keeper, SETUP, LINES[:HALF])
            assert game > PROVISIONAL
            assert "locked by another program" in keeper.problem
            other.close()
            eventually(lambda: keeper.problem is None)
            keeper.append(game, LINES[HALF:])
    assert in_log() == {1: LINES[:HALF], 2: LINES}


@pytest.mark.parametrize(
    ("script", "says"), [("PRAGMA application_id = 7", "another program's"), ("PRAGMA user_version = 2", "upgrade")]
)
def test_a_file_that_is_not_ours_is_never_touched(script, says, home):
    logged(SETUP, LINES)
    tamper(script)
    before = log_file().read_bytes()
    with open_keeper(log_file()) as keeper:
        assert keeper.lines(kept(keeper, SETUP, LINES)) == list(LINES)
        assert says in keeper.problem
    assert log_file().read_bytes() == before
    assert not any(path.is_dir() for path in home.iterdir())


def test_a_player_is_renamed_everywhere_from_any_thread():
    with open_keeper(log_file()) as keeper, ThreadPoolExecutor() as pool:
        games = kept(keeper, SETUP, LINES), kept(keeper, SETUP, LINES[:HALF])
        assert pool.submit(keeper.rename, 1, " =Zoë ").result() == "Ada"
        assert [keeper.game(game).setup.player(1).name for game in games] == ["=Zoë"] * 2


@pytest.mark.parametrize(
    ("player", "name", "says"),
    [(1, "Ben", "both played in game 1"), (1, " ", "1 to 40"), (1, "a\nb", "printable"), (10**30, "Al", "no player")],
)
def test_a_renaming_that_makes_no_sense_is_refused(player, name, says):
    with open_keeper(log_file()) as keeper:
        game = kept(keeper, SETUP, LINES)
        with pytest.raises(InputError, match=says):
            keeper.rename(player, name)
        assert (keeper.game(game).setup, keeper.problem) == (SETUP, None)


def test_a_deleted_game_leaves_no_byte_behind_and_its_number_is_not_reused(home):
    pictures = Pictures(pictures_of(log_file()), spare_bytes=0)
    with open_keeper(log_file()) as keeper:
        kept(keeper, SETUP, LINES)
        game = kept(keeper, *played(("Ada", "Rumpelstiltskin")))
    pictures.save(game, 1, b"Rumpelstiltskin", {})

    def traces():
        return {path.parent.name for path in home.rglob("*") if path.is_file() and b"Rumpel" in path.read_bytes()}

    assert traces() == {home.name, "backups", str(game)}
    with open_keeper(log_file()) as keeper:
        keeper.delete(game)
        keeper.append(game, LINES)
        assert traces() == set()
        for missing in (game, 10**30):
            with pytest.raises(NotFound):
                keeper.delete(missing)
        assert kept(keeper, SETUP, LINES) == game + 1
    assert in_log() == {1: LINES, game + 1: LINES}


KILLED = """
import os, sys
from device.settings.home import log_file
from device.records import codec, keeper
from tests.device.records.games import Source, played

keeper.COMMIT_S = 60
setup, lines = played()
codec.encode_setup(setup), [codec.encode(line) for line in lines]  # Slow the first time, so done before forking.
for statements in map(int, sys.argv[1:]):
    if os.fork():
        os.wait()
        print(flush=True)
        continue
    countdown = iter(range(statements, -10**6, -1))
    with keeper.open_keeper(log_file()) as its:
        game = its.begin(setup, "slapref", Source.PLAY)
        its.append(game, lines[:1])
        its._writer.log().db.set_trace_callback(lambda _: next(countdown) or os.kill(os.getpid(), 9))
        for count, line in enumerate(lines[1:], 2):
            its.append(game, [line])
            if isinstance(line, keeper.Ruling):
                print(count, end=" ", flush=True)
                its.sync()
    os._exit(0)
"""


@posix
def test_a_kill_inside_a_write_loses_nothing_that_was_announced():
    points = range(40, 300, 23)  # SQL statements in, most of them inside a transaction.
    done = subprocess.run([sys.executable, "-c", KILLED, *map(str, points)], cwd=ROOT, capture_output=True, timeout=300)
    announced = [max(map(int, line.split()), default=0) for line in done.stdout.splitlines()]
    games = in_log()
    assert len(games) == len(announced) == len(points)
    for lines, count in zip(games.values(), announced, strict=True):
        assert count <= len(lines) < len(LINES)
        assert lines == LINES[: len(lines)]
    with open_log(log_file()) as log:
        log.check()
        assert [log.game(game).verdicts for game in games] == [len(verdicts(lines)) for lines in games.values()]
