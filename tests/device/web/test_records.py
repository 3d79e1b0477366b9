import base64
import csv
import io
import random
from collections import Counter

import numpy as np
import soundfile
from openskill.models import PlackettLuce

from device.settings import config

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
    for _ in range(20):
        names = [its["name"] for its in ok(api.get("/rota"))["next"]]
        assert [
            its["name"] for its in ok(api.put("/settings", json={"seats": [{"name": its} for its in names]}))["seats"]
        ] == names
        places = chance.sample(range(1, 6), 5)
        game = ok(api.post("/games", json={"players": [name.upper() for name in names], "places": places}))
        played[game["id"]] = dict(zip(names, places, strict=True))
    assert set(Counter(name for game in played.values() for name in game).values()) == {8, 9}

    ok(api.patch("/games/3", json={"struck": True}))
    del played[3]
    one, two, *rest = played[7]  # They sat in each other's seats.
    ok(api.patch("/games/7", json={"players": [two, one, *rest]}))
    played[7] |= {one: played[7][two], two: played[7][one]}
    ok(api.patch("/games/9", json={"winners": [1, 2]}))
    played[9] |= dict.fromkeys(list(played[9])[:2], 0)

    model, games, wins = PlackettLuce(), Counter(), Counter()
    ratings = {name: model.rating() for name in CLUB}
    for game in played.values():
        rated = model.rate([[ratings[name]] for name in game], ranks=list(game.values()))
        ratings |= {name: rating for name, (rating,) in zip(game, rated, strict=True)}
        games.update(list(game))
        wins.update(name for name in game if game[name] == min(game.values()))
    order = sorted(CLUB, key=lambda name: -ratings[name].ordinal())
    table = ok(api.get("/standings"))
    assert [(its["name"], its["games"], its["wins"], its["rating"]) for its in table["standings"]] == [
        (name, games[name], wins[name], round(ratings[name].ordinal(), 2)) for name in order
    ]
    assert (table["games"], table["standings"]) == (19, slapref("standings", "--json").lines)
    rows = csv.DictReader(io.StringIO(api.get("/export/standings.csv").content.decode("utf-8-sig")))
    assert [row["name"].lstrip("'") for row in rows] == order
    lines = ok(api.get("/standings/progress"))["players"]
    assert [(len(its["points"]), its["points"][-1]["rating"]) for its in lines] == [
        (its["games"], its["rating"]) for its in table["standings"]
    ]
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
    assert api.patch("/games/20", json={"players": ["A", "B", "C", "D", "E"], "winners": [9]}).status_code == 400
    assert api.patch(f"/games/{10**30}", json={"struck": True}).status_code == 404
    assert ok(api.get("/games")) == before
    assert [api.post("/games", json=entry).status_code for _ in range(2)] == [200, 409]
    season = ok(api.post("/seasons", json={"name": "Spring", "since": "2020-03-01", "until": "2020-05-01"}))
    assert (ok(api.get("/seasons"))["seasons"], ok(api.get("/standings?season=spring"))["games"]) == ([season], 1)
    assert [api.delete(f"/seasons/{season['id']}").status_code for _ in range(2)] == [200, 404]


def test_a_refereed_game_and_its_people_are_put_right(table, api, home):
    table.begin()
    table.green_wins()
    ok(api.post("/corrections", json={"type": "end"}))
    assert api.patch("/games/1", json={"winners": [2]}).status_code == 409
    assert api.delete("/people?name=Green").status_code == 409
    table.do(table.take())
    ok(api.put("/seats", json={"seats": [1, 2, 3]}))  # Back to the lobby.
    game = ok(api.patch("/games/1", json={"players": ["Maia", "Ben", "王"], "winners": [2]}))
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
