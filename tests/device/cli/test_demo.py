from dataclasses import replace

import pytest

from device.decks import deck_store


@pytest.fixture
def cards(monkeypatch):
    """Sets the size of the deck. `tests.benchmarks.rendered_games` plays with the whole of it."""
    load = deck_store.load
    return lambda count: monkeypatch.setattr(deck_store, "load", lambda *its: replace(load(*its), cards=count))


@pytest.mark.parametrize(("players", "spots"), [(2, 4), (6, 6)])
def test_a_rendered_game_is_ruled_as_the_players_played_it_to_its_end(slapref, cards, players, spots):
    cards(2 * spots)
    done = slapref("demo", "--headless", "--json", "--said", "--players", players, "--seed", players)
    assert (done.status, "parted" in done.err) == (0, False)
    assert any(line.get("outcome") == "win" for line in done.lines)
    result, said = [line for line in done.lines if line["type"] in ("result", "said")][-2:]
    assert (len(result["winners"]) > 0, "the game" in said["text"], 0.5 < said["seconds"] < 4) == (True, True, True)


def test_a_demo_is_logged_only_when_asked_and_then_replays(slapref, cards):
    cards(3)
    assert "Every verdict agrees" in slapref("demo", "--headless", "--players", 3, "--seed", 3).out
    assert slapref("history", "--json").lines == []
    slapref("demo", "--headless", "--players", 3, "--seed", 3, "--log")
    assert [game["source"] for game in slapref("history", "--json").lines] == ["demo"]
    assert slapref("replay", 1, "--json").lines[-1]["match"]


def test_too_many_players_or_an_unknown_game_get_one_line(slapref):
    assert "--players" in slapref("demo", "--players", 7).complaint
    assert "go-bananas" in slapref("demo", "--game", "whist").complaint
