import base64
import csv
import io
import random
import threading
from collections import Counter

import numpy as np
import pytest
import soundfile
from openskill.models import BradleyTerryFull

from device.core.names import name_key
from device.records.club.people import People
from device.records.log import backups
from device.settings import config
from device.settings.home import log_file
from device.settings.store import SettingsStore
from tests.device.records.games import game_of, result, slap, tamper, verdict
from tests.device.web.table import correct

CLUB = [
    "Ada",
    "Ben",
    "Zoë",
    "山田\u3000太郎",
    "علی\u200cنقی",
    "Дима",
    "דן\u200f",
    "=1+1",
    "Mary/Jo",
    "..",
    "🩷",
    "O'Neil",
]


def ok(response):
    assert response.is_success, response.text
    return response.json()


def test_twelve_people_play_twenty_games_and_the_standings_match_openskills(api, slapref):
    for name in CLUB:
        ok(api.post("/people", json={"name": name}))
    chance, played = random.Random(4), {}
    for day in range(1, 21):
        names = [its["name"] for its in ok(api.get("/rota"))["next"]]
        assert [
            its["name"] for its in ok(api.put("/settings", json={"seats": [{"name": its} for its in names]}))["seats"]
        ] == names
        places = chance.sample(range(1, 6), 5)
        game = ok(
            api.post(
                "/games", json={"players": [name.upper() for name in names], "places": places, "date": f"2026-05-{day}"}
            )
        )
        played[game["id"]] = dict(zip(names, places, strict=True))
    assert set(Counter(name for game in played.values() for name in game).values()) == {8, 9}

    ok(api.patch("/games/3", json={"struck": True}))
    del played[3]
    one, two, *rest = played[7]  # They sat in each other's seats.
    ok(api.patch("/games/7", json={"players": [two, one, *rest]}))
    played[7] |= {one: played[7][two], two: played[7][one]}
    ok(api.patch("/games/9", json={"winners": [1, 2]}))
    played[9] |= dict.fromkeys(list(played[9])[:2], 0)

    model, games, wins, points = BradleyTerryFull(), Counter(), Counter(), Counter()
    ratings = {name: model.rating() for name in CLUB}
    for game in played.values():
        rated = model.rate([[ratings[name]] for name in game], ranks=list(game.values()))
        ratings |= {name: rating for name, (rating,) in zip(game, rated, strict=True)}
        games.update(list(game))
        wins.update(name for name in game if game[name] == min(game.values()))
        points.update(name for name in game for other in game if game[name] < game[other])
    order = sorted(CLUB, key=lambda name: (-wins[name], -points[name], name_key(name)))
    table = ok(api.get("/standings"))
    assert [(its["name"], its["games"], its["wins"], its["points"], its["rating"]) for its in table["standings"]] == [
        (name, games[name], wins[name], points[name], round(1000 + 10 * ratings[name].ordinal())) for name in order
    ]
    assert (table["games"], table["standings"]) == (19, slapref("standings", "--json").lines)
    rows = csv.DictReader(io.StringIO(api.get("/export/standings.csv").content.decode("utf-8-sig")))
    assert [row["name"].lstrip("'") for row in rows] == order
    lines = ok(api.get("/standings/progress"))["players"]
    assert [(len(its["points"]), its["points"][-1]["rating"]) for its in lines] == [
        (its["games"], its["rating"]) for its in table["standings"]
    ]
    assert ok(api.get("/standings?charts=2")) == table | {"players": lines[:2]}
    assert {its["name"]: its["wins"] for its in ok(api.get("/players"))["players"]} == {its: wins[its] for its in CLUB}

    entry, before = {"players": CLUB[:2], "winners": [1], "date": "2020-05-01", "key": "k"}, ok(api.get("/games"))
    for wrong in (
        {"players": ["Ada", "ADA"]},
        {"players": ["Ada"]},
        {"winners": [3]},
        {"winners": []},
        {"places": [2, 1]},
        {"places": [1]},
        {"date": "1/5/20"},
        {"rules": "whist"},
    ):
        assert api.post("/games", json=entry | wrong).status_code == 400
    assert api.patch("/games/20", json={"players": CLUB[:5], "winners": [9]}).status_code == 400
    assert api.patch(f"/games/{10**30}", json={"struck": True}).status_code == 404
    assert ok(api.get("/games")) == before
    assert [api.post("/games", json=entry).status_code for _ in range(2)] == [200, 409]
    season = ok(api.post("/seasons", json={"name": "Spring", "since": "2020-03-01", "until": "2020-05-01"}))
    assert (ok(api.get("/seasons"))["seasons"], ok(api.get("/standings?season=spring"))["games"]) == ([season], 1)
    assert [api.delete(f"/seasons/{season['id']}").status_code for _ in range(2)] == [200, 404]


def test_a_refereed_game_and_its_people_are_put_right(table, api, home):
    table.begin()
    table.green_wins()
    ok(correct(api, "end"))
    assert api.patch("/games/1", json={"winners": [2]}).status_code == 409
    assert api.delete("/people?name=Green").status_code == 409
    table.do(table.take())
    ok(api.put("/seats", json={"seats": [1, 2, 3]}))  # Back to the lobby.
    revision = ok(api.get("/games/1"))["revision"]
    game = ok(api.patch("/games/1", json={"players": ["Maia", "Ben", "王"], "winners": [2], "revision": revision}))
    assert (game["places"], game["settled"], game["verdicts"][0]["headline"]) == ([2, 1, 3], True, "Maia wins!")
    game = ok(api.patch("/games/1", json={"winners": None}))
    assert (game["winners"], game["settled"]) == ([1], False)
    assert ok(api.get("/head-starts?seat=1&seat=2"))["seats"][0]["suggested_ms"] is None

    assert [(its["name"], its["sayable"]) for its in ok(api.get("/people"))["people"]][-1] == ("王", False)
    soundfile.write(
        sound := io.BytesIO(), np.sin(np.arange(160_000) / 5) * (np.arange(160_000) < 8000), 16_000, format="WAV"
    )
    for audio, status in ((b"not a sound", 400), (sound.getvalue(), 200)):
        body = {"audio": base64.b64encode(audio).decode()}
        assert api.put("/people/recording?name=王", json=body).status_code == status
    assert ok(api.put("/settings", json={"seats": [{}, {"name": "王"}, {}, {}, {}]}))["seats"][1]["sayable"]
    assert config.load().recordings[2].read_bytes() == api.get("/people/recording?name=王").content
    assert not ok(api.delete("/people/recording?name=王"))["recorded"]
    assert list((home / "recorded-names").iterdir()) == []

    ok(api.post("/people", json={"name": "Maya", "head_start_ms": 300}))
    assert api.post("/people", json={"name": "MAYA"}).status_code == 409
    assert api.patch("/people?name=Maia", json={"name": "maya"}).status_code == 409
    asked = ok(api.post("/merges", json={"name": "Maia", "into": "Maya"}))
    assert ("1 game played as Maia" in asked["question"], ok(api.get("/people"))["merges"]) == (True, [])
    merge = ok(api.post("/merges", json={"name": "Maia", "into": "Maya", "confirm": True}))["id"]
    assert ok(api.get("/standings"))["standings"][0]["name"] == "Maya"
    assert ok(api.post(f"/merges/{merge}/undo", json={}))["name"] == "Maia"
    ok(api.delete("/people?name=maia"))
    for route in ("/games/1", "/games/live", "/games", "/people", "/players", "/standings", "/export/verdicts.csv"):
        assert "Maia" not in api.get(route).text
    ok(api.delete("/pictures"))
    assert list((home / "pictures").iterdir()) == []


def people(api):
    return [person["name"] for person in ok(api.get("/people"))["people"]]


@pytest.mark.parametrize("meanwhile", ["erased", "renamed"])
def test_a_stale_phone_cannot_bring_a_name_back(api, meanwhile):
    game = ok(api.post("/games", json={"players": ["Maya", "Ben"], "winners": [1]}))
    ok(
        api.delete("/people?name=Maya")
        if meanwhile == "erased"
        else api.patch("/people?name=Maya", json={"name": "Mia"})
    )
    before, swapped = people(api), {"players": ["Ben", "Maya"]}
    now = ok(api.get("/games/1"))["revision"]
    for sent in (swapped, swapped | {"revision": game["revision"]}, swapped | {"revision": now, "known": ["Maya"]}):
        assert api.patch("/games/1", json=sent).status_code == 409
    assert api.post("/games", json=swapped | {"winners": [1], "known": ["Maya"]}).status_code == 409
    assert (
        api.put("/settings", json={"seats": [{"name": "Maya"}, {}, {}, {}, {}], "known": ["Maya"]}).status_code == 409
    )
    assert people(api) == before


def test_a_seated_player_who_is_away_is_not_in_the_next_game(table, api):
    ok(api.put("/settings", json={"seats": [{"name": "Ada"}, {"name": "Ben"}, {"name": "Cy"}, {}, {}]}))
    ok(api.patch("/people?name=Ben", json={"away": True}))
    assert api.post("/rota", json={"next": ["Ada", "Ben", "Cy"]}).json()["reason"] == "stale-players"
    assert ok(api.get("/rota?seat=1&seat=2&seat=3"))["emptied"] == [2]
    ok(api.post("/rota", json={"next": ["Ada", "Cy"]}))
    seats = ok(api.get("/state"))["seats"]
    assert ([seat["name"] for seat in seats if seat["joined"]], seats[1]["name"]) == (["Ada", "Cy"], "Yellow")


def test_the_verdicts_of_a_game_that_is_struck_out_are_marked(new_table):
    game_of(("Ada", "Ben", "Cy"), verdict(1, slap(1)), result(1))
    api = new_table.start().client()
    ok(api.patch("/games/1", json={"struck": True}))
    assert [(row["status"], row["struck"]) for row in ok(api.get("/export/verdicts.json"))] == [("struck", True)]


def test_a_changed_result_is_never_shown_and_is_mended_from_the_backup(new_table):
    game_of(("Ada", "Ben"), result(1)), game_of(("Ada", "Ben"), result(1))
    backups.back_up(log_file())
    api = new_table.start().client()
    tamper("UPDATE games SET winners = '[2]' WHERE id = 1")
    assert "is being mended" in api.get("/games").json()["error"]
    games = new_table.until(lambda: api.get("/games").json().get("games"))
    assert [game["winners"] for game in games] == [[1], [1]]


def test_long_work_shows_its_progress_keeps_games_off_and_ends_with_its_outcome(table, api, monkeypatch):
    def slowly(self, name, progress, labels, erase=People.erase):
        progress(0.4)
        go_on.wait(60)
        return erase(self, name, progress, labels)

    def work():
        return {its["kind"]: its for its in ok(api.get("/state"))["work"]}

    ok(api.post("/games", json={"players": ["Maya", "Ben"], "winners": [1]}))
    ok(api.patch("/pairings/1", json={"name": "Maya's tablet"}))
    monkeypatch.setattr(People, "erase", slowly)
    go_on = threading.Event()
    (erasing := threading.Thread(target=table.client().delete, args=["/people?name=Maya"])).start()
    table.until(lambda: work().get("erase", {}).get("done") == 0.4)
    table.until(lambda: api.put("/settings", json={}).json().get("reason") == "occupied")
    assert (api.post("/start", json={}).json()["reason"], work()["erase"]["outcome"]) == ("occupied", None)
    go_on.set()
    erasing.join()
    assert (work()["erase"]["outcome"]["ok"], people(api)) == (True, ["Ben"])
    assert work()["erase"]["outcome"]["text"] in table.said
    assert ok(api.get("/me"))["name"] == "...'s tablet"
    assert api.delete("/people?name=Maya").status_code == 404
    assert "nobody called" in work()["erase"]["outcome"]["text"]
    ok(api.get("/export/games.json"))
    assert table.until(lambda: work().get("export", {}).get("outcome"))["ok"]


def test_every_change_to_the_settings_is_made_on_the_loops_thread_for_changes(table, api, monkeypatch):
    threads, changing = set(), SettingsStore.changing
    monkeypatch.setattr(
        SettingsStore, "changing", lambda *its: (threads.add(threading.current_thread().name), changing(*its))[1]
    )
    ok(api.put("/settings", json={"game": "snap"}))
    ok(api.put("/box", json={"volume": 0.5}))
    for name in ("Ada", "Ben", "Cy"):
        ok(api.post("/people", json={"name": name}))
    ok(api.post("/merges", json={"name": "Ada", "into": "Ben", "confirm": True}))
    ok(api.post("/rota", json={"next": ["Ben", "Cy"]}))
    ok(api.delete("/people?name=Ben"))
    table.do(table.tap(3), table.wait(1))
    assert (threads, config.load().game) == ({"changes_0"}, "slapjack")
