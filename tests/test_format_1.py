"""What a family stored in format 1. Every later release must open it whole, so never change the fixture.

It holds a finished game and a demo, both packed; a buttons-only race; and an unfinished game with corrections, played
with a taught deck and recorded.
"""

import json
import shutil
from collections import Counter
from contextlib import closing
from pathlib import Path

import pytest

from device.core.events import GiveTo, SetCounts, Undo
from device.decks import deck_store
from device.records.log.database import open_as_stored
from device.records.log.schema import FORMAT, format_of
from device.records.log.store import open_log
from device.records.log.writer import open_writer
from device.settings import config
from device.settings.home import config_file, log_file
from device.settings.store import SettingsStore
from device.wording.prompts import Prompt
from tests.device.web.table import Table
from tests.snapshots import photo_folder, save, snapshot

FIXTURE = Path(__file__).parent / "fixtures" / "format-1"
FAMILY = ["Ada", "Ben", "Zoë"]


@pytest.fixture(autouse=True)
def _stored(home):
    shutil.copytree(FIXTURE / "home", home)


def test_every_game_is_listed(slapref):
    keys = ("game", "source", "rules", "players", "winners", "draw_cards", "verdicts")
    assert [[game[key] for key in keys] for game in slapref("history", "--json").lines] == [
        [4, "play", "go-bananas", FAMILY, [], [6, 5, 8], 2],
        [3, "play", "first-slap", FAMILY, [], None, 1],
        [2, "demo", "go-bananas", FAMILY[:2], [2], [0, 15], 6],
        [1, "play", "go-bananas", FAMILY, [2], [0, 21, 0], 12],
    ]


def test_every_line_is_read():
    with open_log(log_file()) as log:
        log.check()
        games = [log.lines(game) for game in (1, 2, 3, 4)]
    assert [len(lines) for lines in games] == [313, 118, 4, 35]
    assert [type(line) for line in games[3] if isinstance(line, Undo | GiveTo | SetCounts)] == [
        Undo,
        GiveTo,
        SetCounts,
    ]


@pytest.mark.parametrize(("game", "verdicts"), [(1, 12), (2, 6), (3, 1), (4, 2)])
def test_every_game_is_replayed_to_the_same_verdicts(slapref, game, verdicts):
    done = slapref("replay", game, "--json")
    assert (done.status, done.lines[-1]["verdicts"], done.lines[-1]["match"]) == (0, verdicts, True)


def test_reading_leaves_the_log_as_it_is_and_migrating_changes_no_game(slapref):
    def games():
        with open_log(log_file()) as log:
            return [log.stored(game) for game in (1, 2, 3, 4)]

    before = games()
    assert log_file().read_bytes() == (FIXTURE / "home/log.sqlite").read_bytes()
    with open_writer(log_file()) as writer:
        assert (writer.flush(), writer.take_notes()) == (True, [])
    with closing(open_as_stored(log_file())) as db:
        assert format_of(db) == FORMAT
    assert games() == before
    assert [game.places for game in before] == [[2, 1, 3], [2, 1], [], []]  # Zoë went out before Ada.


def test_verdicts_stand_as_they_were_left(slapref):
    verdicts = json.loads(slapref("export", "--verdicts", "--format", "json").out)
    assert [(its["outcome"], its["status"], its["names"], its["gap_ms"]) for its in verdicts[:3]] == [
        ("win", "amended", ["Zoë"], 26),
        ("slip", "undone", ["Ben"], None),
        ("first", "stands", ["Ada"], 40),
    ]
    assert Counter(its["outcome"] for its in verdicts[3:]) == {"win": 10, "tie": 1, "slip": 1}


def test_the_deck_names_cards_and_can_be_added_to(slapref, tmp_path):
    assert slapref("teach", "ours", "--from", photo_folder(tmp_path / "more", ["red-1"])).status == 0
    deck = deck_store.load("ours")
    assert (deck.cards, deck.kinds["Crocodile"]) == (24, "gator-1")
    photos = [
        save(tmp_path / f"{kind}.png", snapshot(kind, seed=1)) for kind in ("red-3", "blue-3", "gator-1", "red-1")
    ]
    seen = slapref("identify", *photos, "--deck", "ours", "--json").lines
    assert [line["cards"][0]["face"] for line in seen] == ["red-3", "blue-3", "Crocodile", "red-1"]


def test_the_recording_is_reviewed(slapref):
    verdicts = [line for line in slapref("review", FIXTURE / "recording", "--json").lines if line["type"] == "verdict"]
    assert [(its["outcome"], its["seats"]) for its in verdicts] == [("win", [1]), ("slip", [2])]


def test_play_has_the_same_settings_pairings_and_pictures_and_resumes_the_unfinished_game(monkeypatch, slapref):
    table = Table(monkeypatch)
    try:
        api = table.start().client()
        table.until(lambda: api.get("/state").json()["prompt"]["text"] == Prompt.RESUME)
        settings = api.get("/settings").json()
        assert (settings["deck"], settings["rules"]["tie_window_ms"]) == ("ours", 15)
        assert (settings["seats"][1]["head_start_ms"], settings["seats"][2]["said_as"]) == (200, "Zo-ee")
        assert sorted(its["id"] for its in api.get("/pairings").json()["pairings"]) == [1, 2, 3]
        wins = {its["name"]: its["wins"] for its in api.get("/players").json()["players"]}
        assert wins == {"Ada": 0, "Ben": 1, "Zoë": 0}
        assert api.get("/games/4/verdicts/1/picture.jpg").content == (FIXTURE / "home/pictures/4/1.jpg").read_bytes()

        announced = api.get("/games/4").json()["verdicts"]
        for place, card in enumerate(("red-3", "gator-1", "gator-1"), 1):
            table.now(table.lay, place, card)
        table.do(table.press(1), table.hears(Prompt.AS_IT_WAS), table.hears(Prompt.PLAY_ON), table.wait(1))
        game = api.get("/games/live").json()
        assert (game["id"], game["verdicts"], game["counts"][-1]["draw_cards"]) == (4, announced, [6, 5, 8])
        table.do(table.flip("red-3", "blue-3", "gator-1"))
        table.now(table.claim, 2, "bananas")
        table.do(table.hears("Ben wins"))
        won = api.get("/games/live").json()["verdicts"][-1]
        assert (won["number"], won["draw_cards"]) == (3, [5, 8, 7])
    finally:
        table.stop()
    assert slapref("replay", 4, "--json").lines[-1]["match"]


def test_a_seats_settings_go_with_its_person():
    store = SettingsStore(config.load(), config_file())
    store.change({"seats": [{"name": "Zoë"}, {"name": "Dee"}, {"name": "Ben"}, {}, {}]})
    moved = config.load()
    assert (moved.said_as, [moved.player(seat).head_start_ms for seat in (1, 2, 3)]) == ({1: "Zo-ee"}, [0, 0, 200])
