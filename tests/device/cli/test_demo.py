from dataclasses import replace

import pytest

from device.sim import players


@pytest.fixture
def short_games(monkeypatch):
    """Three cards a spot. `tests.benchmarks.rendered_games` plays with the whole deck."""
    usual = players.usual_setup
    monkeypatch.setattr(players, "usual_setup", lambda count: replace(usual(count), cards=3 * len(usual(count).spots)))


@pytest.mark.usefixtures("short_games")
@pytest.mark.parametrize("count", range(2, 7))
def test_a_rendered_game_is_ruled_as_the_players_played_it(slapref, count):
    done = slapref("demo", "--headless", "--json", "--players", count, "--seed", count)
    script = players.play(players.usual_setup(count), count)
    assert any(line.get("outcome") == "win" for line in script.record)
    assert (done.status, script.disagreement(done.lines)) == (0, None)


@pytest.mark.usefixtures("short_games")
def test_a_demo_is_logged_only_when_asked_and_then_replays(slapref):
    assert "Every verdict agrees" in slapref("demo", "--headless", "--players", 3, "--seed", 3).out
    assert slapref("history", "--json").lines == []
    slapref("demo", "--headless", "--players", 3, "--seed", 3, "--log")
    assert [game["source"] for game in slapref("history", "--json").lines] == ["demo"]
    assert slapref("replay", 1, "--json").lines[-1]["match"]


def test_too_many_players_get_one_line(slapref):
    assert "--players" in slapref("demo", "--players", 7).complaint
