import os
import re
import shutil
from collections import Counter

import pytest

from device.core.errors import Conflict, InputError
from device.core.rulings import RunnerUp
from device.core.time import MS
from device.records.club import head_starts, records, results
from device.records.club.head_starts import Reaction
from device.records.club.people import People
from device.records.club.rota import rota
from device.records.club.rules_met import rules_met
from device.records.club.seasons import Dates
from device.records.club.standings import Standings
from device.records.errors import StorageError
from device.records.log import backups, players
from device.records.log.store import Source, open_log
from device.records.log.writer import open_writer
from device.settings import config
from device.settings.home import config_file, log_file, set_aside_of
from device.settings.store import SettingsStore
from tests.device.records.games import game_of, result, slap, tamper, verdict
from tests.device.records.test_log_writer import full_disk, posix

WIN = verdict(1, slap(1, 1000, 400))
SECOND = RunnerUp(MS, 1, slap(2, 1030, 430), 30 * MS)


@pytest.fixture
def settings():
    return SettingsStore(config.Config(), config_file())


@pytest.fixture
def writer():
    game_of(("Maia", "Ben"), WIN, SECOND, result(1))
    game_of(("Maya", "Ben", "Cy"), WIN, result(2))
    with open_writer(log_file()) as its:
        yield its


@pytest.fixture
def people(writer, settings):
    return People(writer, settings)


def seat(settings, *names):
    return settings.change({"seats": [{"name": name} for name in (*names, *[None] * 5)[:5]]})


def figures():
    with open_log(log_file()) as log:
        return {its["name"]: (its["games"], its["wins"], its["slaps_won"]) for its in records.players(log)["players"]}


def test_a_rename_changes_the_log_the_roster_and_the_seat(people, settings):
    seat(settings, "maia")
    people.change("Maia", {"name": " =Zoë ", "head_start_ms": 200})
    assert (config.load().player(1).name, config.load().player(1).head_start_ms) == ("=Zoë", 200)
    assert (figures()["=Zoë"], sorted(people.everyone())) == ((1, 1, 1), ["=zoë", "ben", "cy", "maya"])
    people.change("Ben", {"name": "BEN"})
    assert "BEN" in figures()


@pytest.mark.parametrize("name", ["ben", "MAYA", "Dee", "White", " ", "a\nb", "\u3164"])
def test_a_refused_rename_changes_nothing(people, settings, name):
    before = figures(), seat(settings, "Maia", "Dee")
    with pytest.raises(InputError):
        people.change("Maia", {"name": name})
    assert (figures(), config.load()) == before


@posix
def test_a_rename_that_either_file_will_not_take_changes_neither(people, settings, monkeypatch):
    before = figures(), seat(settings, "Maia")
    with full_disk(), pytest.raises(OSError, match="too large"):
        people.change("Maia", {"name": "Zoë"})
    monkeypatch.setattr(players, "rename", lambda *_: os.fsync(9999))
    with pytest.raises(StorageError):
        people.change("Maia", {"name": "Zoë"})
    assert (figures(), config.load()) == before == (before[0], settings.config)


def test_a_merge_can_be_undone_and_later_games_stay_with_the_one_kept(people, settings, writer):
    people.change("Maia", {"head_start_ms": 300})
    before = figures()
    seat(settings, "Maia")
    with pytest.raises(Conflict, match="both played in game 1"):
        people.merge("Maia", "Ben")
    merge = people.merge("maia", "maya")
    assert (figures()["Maya"], "maia" in people.everyone(), config.load().names[1]) == ((2, 1, 2), False, "Maya")
    writer.add(results.settled(results.entered(results.game_called("go-bananas"), ["Maya", "Dee"], None), [1], None))
    assert (people.unmerge(merge), config.load().names[1]) == ("Maia", "Maia")
    assert figures() == before | {"Maya": (2, 1, 1), "Dee": (1, 0, 0)}
    assert people.named("Maia").head_start_ms == 300
    with pytest.raises(InputError, match="undone already"):
        people.unmerge(merge)


def test_a_merge_of_two_with_no_games_outlives_a_deleted_game(people, writer):
    people.add("Jo", {"head_start_ms": 50}), people.add("Joe", {})
    merge = people.merge("Jo", "Joe")
    writer.delete(1)
    assert people.named(people.unmerge(merge)).head_start_ms == 50


def test_a_merged_name_that_is_taken_again_comes_back_under_another(people):
    merge = people.merge("Maia", "Maya")
    people.add("MAIA", {})
    with pytest.raises(Conflict, match="another name"):
        people.unmerge(merge)
    assert (people.unmerge(merge, "Maia B"), figures()["Maia B"]) == ("Maia B", (1, 1, 1))


def test_erasing_leaves_no_byte_of_any_name_they_had_and_keeps_the_others_results(people, settings, writer, home):
    def ratings():
        with open_log(log_file()) as log:
            return {its["name"]: its["rating"] for its in Standings(log.db, Dates()).table()}

    def traces():
        names = b"Maia", b"Maya", b"Rumpel", b"OggS"
        with writer._backups.busy:  # A backup's draft would come and go while the files are read.
            files = (path for path in home.rglob("*") if path.is_file() and not path.name.endswith("-shm"))
            return {path.name for path in files for name in names if name in path.read_bytes()}

    backups.back_up(log_file())
    for number in ("1", "2"):
        (set_aside_of(log_file()) / number).mkdir(parents=True)
        backups.copy(log_file(), set_aside_of(log_file()) / number / "log.sqlite")
    (damaged := set_aside_of(log_file()) / "2" / "log.sqlite").write_bytes(bytes(100) + damaged.read_bytes()[100:])
    people.set_recording("Maia", b"OggS")
    people.merge("Maia", "Maya")
    people.change("Maya", {"name": "Rumpelstiltskin", "said_as": "Rumpel"})
    seat(settings, "Rumpelstiltskin", "Ben")
    (home / "names").mkdir()
    (home / "names" / "0.piper.ogg").write_bytes(b"OggS")
    before, others = ratings(), {name: figures()[name] for name in ("Ben", "Cy")}
    assert {"config.toml", "log-1.sqlite", "log.sqlite"} <= traces()

    people.erase("rumpelstiltskin")
    assert traces() == set()
    assert (figures(), ratings()) == (others, {name: before[name] for name in others})
    assert (
        config.load().names[1],
        config.load().names[2],
    ) == ("Green", "Ben")
    with open_log(set_aside_of(log_file()) / "1" / "log.sqlite") as kept:
        assert [its.name for its in kept.game(2).setup.players][1:] == ["Ben", "Cy"]


def test_erasing_reaches_what_restoring_the_box_set_aside_and_spares_its_decks(people, settings, home):
    seat(settings, "Maya", "Ben")
    people.set_recording("Maya", b"OggS")
    backups.back_up(log_file())
    shutil.copytree(home, old := home.with_name("old"), ignore=shutil.ignore_patterns("*-shm"))
    set_aside_of(log_file()).mkdir()
    whole, broken = old.rename(set_aside_of(log_file()) / "1"), set_aside_of(log_file()) / "2"
    (broken / "decks").mkdir(parents=True)
    (broken / "config.toml").write_text("[[seats]]name = 'MAYA'")
    people.erase("Maya")
    files = [path for path in home.rglob("*") if path.is_file() and not path.name.endswith("-shm")]
    assert [path for path in files if re.search(b"(?i)maya|OggS", path.read_bytes())] == []
    assert (config.load(whole / "config.toml").names[2], (broken / "decks").exists()) == ("Ben", True)
    assert len(backups.backups(whole / "log.sqlite")) >= 1


def test_names_in_games_that_do_not_count_can_be_taken_and_erased(home):
    game_of(("Adda", "Ben"), result(1)), game_of(("Ada", "Rumpel"), source=Source.REVIEW)
    game_of(("Cy", "Ben"), result(1), struck=True)
    with open_writer(log_file()) as writer:
        people = People(writer, SettingsStore(config.Config()))
        people.change("Adda", {"name": "Ada"})
        people.erase("Rumpel")
        assert sorted(people.everyone()) == ["ada", "ben", "cy"]
        assert [its.name for its in writer.read(2).setup.players] == ["Ada", "Former player 4"]


def test_an_old_logs_namesakes_become_one_player_unless_they_sat_together():
    game_of(("Maya", "Sam", "Sam2"), result(1)), game_of(("Maya2", "Sam"), result(1))
    tamper(
        "UPDATE players SET name = lower(rtrim(name, '2')) WHERE name LIKE '%2'; DROP TABLE merges; DROP TABLE seasons;"
        "ALTER TABLE games DROP settled; ALTER TABLE games DROP struck; ALTER TABLE seats DROP place;"
        "DROP TABLE events; DROP TABLE entrants; DROP TABLE heats;"
        "DROP TABLE checksums; DROP TABLE former_names; PRAGMA user_version = 1"
    )
    assert figures() == {"Maya": (2, 2, 0), "Sam": (2, 0, 0), "sam": (1, 0, 0)}
    with open_writer(log_file()) as writer:
        people = People(writer, SettingsStore(config.Config()))
        people.unmerge(1, "Maya B")
        people.change("sam", {"name": "Sam B"})
    assert figures() == {"Maya": (1, 1, 0), "Maya B": (1, 1, 0), "Sam": (2, 0, 0), "Sam B": (1, 0, 0)}


def test_sitting_out_goes_round_everyone_who_is_here(settings):
    names = ["Ada", "Ben", "Cy", "Dee", "Eve", "Finn", "Orange"]
    settings.edit(lambda fields: fields.update(people=[{"name": its, "away": its == "Finn"} for its in names]))
    settings.change({"seats": [{}, {}, {}, {}, {"name": "Ada"}]})  # That seat is not playing.
    waited = Counter()
    for _ in range(10):
        with open_log(log_file()) as log:
            before, turns = settings.config.names, rota(log, settings.config, [1, 2, 3, 4])
        assert sum(before[number] != name for number, name in turns.next.items()) == (1 if waited else 4)
        seated = settings.change({"seats": turns.seat_changes(settings.config)})
        game_of([seated.names[number] for number in turns.next], result(1))
        waited.update(turns.waiting)
    assert waited == dict.fromkeys(names[:5], 2)


def test_the_rules_that_named_people_have_met_are_known_after_a_restart():
    game_of(("MAYA", "Green", "Cy"), WIN, verdict(2, slap(2)))
    game_of(("Cy", "Ben"), WIN, source=Source.DEMO)
    assert rules_met(log_file()) == {("maya", "Put that pair aside.")}


def test_head_starts_come_from_slaps_that_lost_as_well_as_those_that_won():
    races = [
        (verdict(n, slap(1, 1000, 400 + n)), RunnerUp(MS, n, slap(2, 1300, 700 + n), 300 * MS)) for n in range(1, 11)
    ]
    game_of(("Ada", "Ben", "Cy"), *(line for race in races for line in race))
    with open_log(log_file()) as log:
        reactions = [head_starts.reactions(log, name, "go-bananas") for name in ("ada", "Ben", "Cy", "Nobody")]
    assert head_starts.suggest(reactions) == [0, 280, None, None]
    assert head_starts.suggest(reactions[1:]) == [None] * 3
    assert head_starts.suggest([[Reaction(400)] * 10, [Reaction(9000)] * 10]) == [0, 2000]


def test_a_slow_player_is_not_judged_only_by_the_races_in_which_they_got_to_slap():
    quick, slaps = [Reaction(500)] * 20, [Reaction(ms) for ms in range(600, 1100, 50)]
    assert head_starts.suggest([quick, slaps]) == [0, 280]
    assert head_starts.suggest([quick, slaps + [Reaction(1000, slapped=False)] * 8]) == [0, 480]
