import errno
import socket
import sqlite3
import threading
from datetime import UTC, datetime

import pytest

from device.core.events import Button
from device.core.time import MS
from device.io.debounce import Edge
from device.records.log import store
from device.records.log.writer import open_writer
from device.records.recordings import recorder
from device.settings import stored
from device.settings.pins import REFEREE
from device.wording.prompts import Prompt
from tests.device.app.test_game import green_wins, start


def one_round(family):
    yield from start(family)
    yield from family.flip("red-1", "red-2", "red-4")


def test_a_slap_cut_off_from_its_callout_by_a_restart_is_not_fined(regulars, slapref):
    def before():
        yield from one_round(regulars)
        yield from regulars.press(2)

    def after():
        yield from regulars.hears(Prompt.RESUME)
        yield from regulars.press(1)
        yield from regulars.hears(Prompt.PLAY_ON)
        yield from regulars.wait(2)

    regulars.run(before())
    regulars.run(after())
    assert [line["outcome"] for line in slapref("replay", 1, "--json").lines if "outcome" in line] == ["void"]


def test_piles_that_changed_while_the_box_was_off_are_named_before_play_goes_on(regulars):
    def after():
        yield from regulars.take(1)
        regulars.lay(3, "gator-2")
        yield from regulars.hears(Prompt.RESUME)
        yield from regulars.press(1)
        yield from regulars.hears(f"{Prompt.PILE_CHANGED} Green, Purple. {Prompt.AS_THEY_LIE}")
        yield from regulars.press(1)
        yield from regulars.hears(Prompt.PLAY_ON)
        yield from regulars.wait(2)
        yield from regulars.flip("red-3", "blue-3", "gator-1")
        regulars.claim(2, "bananas")
        yield from regulars.hears("Yellow wins")

    regulars.run(one_round(regulars))
    assert regulars.run(after()).status == 0


def test_a_new_light_pauses_the_game_while_the_camera_is_set_for_it(regulars):
    def steps():
        yield from one_round(regulars)
        regulars.feed.misexposed = True
        yield from regulars.hears(Prompt.NEW_LIGHT)
        yield from regulars.hears(Prompt.PLAY_ON)
        yield from regulars.wait(1.5)
        yield from green_wins(regulars, [20, 16, 16])

    assert regulars.run(steps()).status == 0


def test_a_faltering_camera_and_a_lost_speaker_are_told_once_and_play_goes_on(regulars):
    def steps():
        yield from start(regulars)
        regulars.feed.faltering, regulars.speaker.problem = True, "The speaker is unplugged."
        yield from regulars.hears(Prompt.CAMERA_FALTERS, within=1)
        yield from green_wins(regulars, [19, 17, 17])
        regulars.speaker.problem = None
        yield from regulars.hears(Prompt.SPEAKER_BACK, within=1)

    regulars.run(steps())
    assert regulars.said.count("The speaker is unplugged.") == 1


def test_a_chattering_button_is_named_and_costs_its_player_nothing(regulars):
    def steps():
        yield from one_round(regulars)
        now_ns = regulars.now_ns()
        regulars.add_edges(Edge(now_ns + (1 + 7 * n) * MS, 2, Button.SLAP, n % 2 == 0) for n in range(1400))
        yield from regulars.hears(f"Yellow {Prompt.CHATTERING}", within=2)
        yield from regulars.wait(3)
        yield from green_wins(regulars, [20, 16, 16])

    assert regulars.run(steps()).status == 0


def test_a_player_whose_callout_is_stuck_is_not_fined_for_having_none(regulars):
    def steps():
        yield from start(regulars)
        regulars.push(2, "gator", held_ms=60_000)
        yield from regulars.flip("red-1", "red-2", "red-4")
        yield from regulars.hears(f"Yellow {Prompt.STUCK}", within=12)
        yield from regulars.flip("red-3", "gator-3", "red-1")
        yield from regulars.press(2)
        yield from regulars.hears("  Not sure!")

    assert regulars.run(steps()).status == 0


def test_a_referees_button_stuck_at_the_start_is_named_and_does_not_shut_the_box_down(regulars):
    def steps():
        yield from regulars.hears(f"{Prompt.THE_REFEREE} {Prompt.STUCK}", within=1)
        yield from regulars.wait(5)

    regulars.stick(REFEREE)
    regulars.run(steps())
    assert Prompt.GOODBYE not in regulars.said


def test_a_process_that_was_frozen_fines_nobody_for_what_it_missed(regulars):
    def steps():
        yield from one_round(regulars)
        regulars.freeze(2)
        regulars.claim(2, "gator", after_ms=-1000)  # On a pair that came and went unseen.
        yield from regulars.hears("  Not sure!")
        yield from regulars.wait(1)
        yield from green_wins(regulars, [20, 16, 16])

    assert regulars.run(steps()).status == 0


def test_a_wall_clock_that_jumps_back_changes_no_order(regulars, slapref, monkeypatch):
    class Stale(datetime):
        now = staticmethod(lambda _: datetime(1970, 1, 2, tzinfo=UTC))

    def steps():
        yield from regulars.take()
        yield from regulars.tap()
        yield from start(regulars)
        yield from green_wins(regulars, [19, 17, 17])

    regulars.run(one_round(regulars))
    monkeypatch.setattr(store, "datetime", Stale)
    regulars.run(steps())
    games = slapref("history", "--json").lines
    assert [(game["verdicts"], game["started"] < "1971") for game in games] == [(1, True), (0, False)]


@pytest.mark.parametrize("from_the_start", [True, False])
def test_a_full_disk_is_announced_and_the_game_is_saved_when_there_is_room(regulars, slapref, from_the_start):
    def full(*_):
        error = sqlite3.OperationalError("database or disk is full")
        error.sqlite_errorcode = sqlite3.SQLITE_FULL
        raise error

    def no_room(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    def fill():
        disk.setattr(store.Log, "save", full)
        disk.setattr(stored, "write_whole", no_room)

    def steps():
        yield from one_round(regulars)
        fill()
        yield from green_wins(regulars, [20, 16, 16])
        yield from regulars.wait(1)
        disk.undo()

    with pytest.MonkeyPatch.context() as disk:
        if from_the_start:
            fill()
        assert regulars.run(steps()).status == 0
    assert regulars.said.count(Prompt.CANNOT_SAVE) == 1
    assert [game["verdicts"] for game in slapref("history", "--json").lines] == [1]


def test_a_damaged_log_is_set_aside_and_announced(regulars, home):
    def steps():
        yield from start(regulars)
        yield from green_wins(regulars, [19, 17, 17])

    (home / "log.sqlite").write_bytes(b"not a database" * 500)
    assert regulars.run(steps()).status == 0
    assert f"(aloud) {Prompt.LOG_TROUBLE}" in regulars.said
    assert any(path.read_bytes().startswith(b"not a") for path in home.glob("set-aside/**/*.sqlite"))


def test_a_second_play_is_refused_while_history_and_export_work(regulars, slapref, home):
    regulars.run(one_round(regulars))
    with open_writer(home / "log.sqlite"):
        assert "already using" in regulars.run(iter([])).complaint
        assert (len(slapref("history", "--json").lines), slapref("export").out.count("\n")) == (1, 2)


def test_a_damaged_log_is_announced_even_if_the_port_then_cannot_be_had(regulars, slapref, home):
    (home / "log.sqlite").write_bytes(b"not a database" * 500)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "cannot be served" in slapref("play", "--port", taken.getsockname()[1]).complaint
    assert any("set-aside" in line for line in regulars.said)


def test_a_recording_that_stops_says_so_during_the_game(regulars, tmp_path, monkeypatch):
    def no_room(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(recorder._Film, "add", no_room)

    def steps():
        yield from one_round(regulars)
        yield from regulars.hears("No space left", within=60)

    assert regulars.run(steps(), "play", "--record", tmp_path / "kept").status == 0


def test_a_stalled_disk_does_not_stop_the_game(regulars, monkeypatch):
    over = threading.Event()
    monkeypatch.setattr(stored, "write_whole", lambda *_: over.wait(60))

    def steps():
        yield from one_round(regulars)
        yield from green_wins(regulars, [20, 16, 16])
        over.set()

    assert regulars.run(steps()).status == 0


def test_a_room_too_dark_to_see_in_is_a_problem_on_the_page_until_it_is_light_again(regulars):
    def steps():
        yield from one_round(regulars)
        regulars.picture = regulars.picture // 40
        yield from regulars.wait(5)
        assert "dark" in " ".join(regulars.status["problems"])
        regulars.picture = None
        yield from regulars.wait(5)
        assert regulars.status["problems"] == []

    assert regulars.run(steps()).status == 0
