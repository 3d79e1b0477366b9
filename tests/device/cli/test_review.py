import pytest

from device.core.events import Button, Press
from device.core.rulings import Ruling
from device.core.time import SECOND
from device.pipeline.pipeline import Frame, Pipeline
from device.records.json_lines import json_line
from device.records.recording import Recording
from device.records.store import open_log
from device.settings.home import log_file
from tests.device.records.games import played, verdicts

UNFINISHED = {"type": "result", "winners": [], "draw_cards": [10, 10, 10], "ending": None}


def logged_lines():
    with open_log(log_file()) as log:
        return log.lines(1)


@pytest.fixture
def whole_game(blank_recording, monkeypatch):
    """Puts a simulated game's events in place of what the camera and buttons would report. Gives its lines."""
    setup, lines = played()

    def feed(game, inputs):
        for line in lines:
            if not isinstance(line, Ruling):
                game.referee.hear(line)
        return map(game.referee.advance, range(0, lines[-1].at_ns + SECOND, SECOND))

    sheet = blank_recording / "recording.toml"
    sheet.write_text(sheet.read_text().replace("cards = 30", f"cards = {setup.cards}"))
    monkeypatch.setattr(Pipeline, "feed", feed)
    return lines


def test_a_recording_that_stops_before_the_game_does(slapref, blank_recording, home):
    done = slapref("review", blank_recording)
    assert done.status == 0
    assert "Ada, Ben and Cy have 10 cards each" in done.out
    assert "The game was not finished" in done.out
    (hint,) = done.err.splitlines()  # And no progress bar, since this is no terminal.
    assert "--deck" in hint
    assert not home.exists()


def test_log_keeps_the_presses_and_the_rules_and_marks_the_game(slapref, blank_recording):
    with (blank_recording / "recording.toml").open("a") as sheet:
        sheet.write("[rules]\ntie_window_ms = 25\n")
    done = slapref("review", blank_recording, "--log", "--json")
    assert (done.status, done.lines) == (0, [UNFINISHED])
    assert "Logged as game 1." in done.err
    assert [game["source"] for game in slapref("history", "--json").lines] == ["review"]
    assert logged_lines() == [Press(100000001, 2, Button.SLAP), Press(150000004, 3, Button.GATOR)]
    with open_log(log_file()) as log:
        assert log.game(1).setup.rules.tie_window_ms == 25
    assert slapref("replay", 1).status == 0


def test_frames_csv_moves_the_clock_and_earlier_presses_are_no_part_of_the_game(slapref, blank_recording):
    (blank_recording / "frames.csv").write_text("time_ns\n" + "\n".join(f"{12 + n}0000000" for n in range(10)))
    assert slapref("review", blank_recording, "--log").status == 0
    assert logged_lines() == [Press(30000004, 3, Button.GATOR)]


def test_a_whole_game_as_json_is_what_the_log_holds(slapref, blank_recording, whole_game):
    done = slapref("review", blank_recording, "--json", "--log")
    assert done.lines == [line for its in whole_game if isinstance(its, Ruling) and (line := json_line(its))]
    assert done.lines[-1]["winners"]
    assert tuple(logged_lines()) == whole_game


def test_a_whole_game_in_words(slapref, blank_recording, whole_game):
    out = slapref("review", blank_recording).out
    assert all(str(list(verdict.draw_cards)) in out for verdict in verdicts(whole_game))
    assert "wins the game!" in out.splitlines()[-1]


def test_a_ruling_is_in_the_log_before_it_is_announced(slapref, blank_recording, whole_game, monkeypatch):
    def interrupt(line):
        raise KeyboardInterrupt

    monkeypatch.setattr("device.cli.commentary.print_json", interrupt)
    assert slapref("review", blank_recording, "--json", "--log").status == 130
    assert verdicts(logged_lines()) == verdicts(whole_game)[:1]


def test_ctrl_c_stops_quietly_and_the_log_keeps_what_had_happened(slapref, blank_recording, monkeypatch):
    inputs = Recording.inputs

    def interrupted(recording):
        for item in inputs(recording):
            if isinstance(item, Frame) and item.at_ns > 150_000_000:
                raise KeyboardInterrupt
            yield item

    monkeypatch.setattr(Recording, "inputs", interrupted)
    done = slapref("review", blank_recording, "--log", "--json")
    assert (done.status, done.out, done.err.strip()) == (130, "", "")
    assert logged_lines() == [Press(100000001, 2, Button.SLAP)]


@pytest.mark.parametrize("name", ["recording.toml", "buttons.csv", "table.mp4"])
def test_a_missing_or_unreadable_file_gets_one_line_and_logs_nothing(slapref, blank_recording, home, name):
    (blank_recording / name).write_bytes(b"\xff\x00" * 500)
    unreadable = slapref("review", blank_recording, "--json", "--log")
    (blank_recording / name).unlink()
    missing = slapref("review", blank_recording, "--json", "--log")
    assert f"{name} is not" in unreadable.complaint
    assert missing.complaint.startswith("There is no ")
    assert name in missing.complaint
    assert (unreadable.out, missing.out, home.exists()) == ("", "", False)


def test_a_missing_recording_or_deck_gets_one_line(slapref, blank_recording):
    assert "give the folder that holds recording.toml" in slapref("review", blank_recording / "table.mp4").complaint
    assert "There is no recording at" in slapref("review", "two\nlines").complaint
    assert "slapref teach" in slapref("review", blank_recording, "--deck", "absent").complaint


def test_a_file_where_the_data_folder_should_be_gets_one_line(slapref, blank_recording, home):
    home.touch()
    assert f"{home} cannot be used" in slapref("review", blank_recording, "--log").complaint
