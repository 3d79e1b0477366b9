"""The routes that need a camera, buttons or a game. They are timed by the clock, since frames are always coming."""

import json

import pytest

from device.wording.prompts import Prompt
from tests.benchmarks.features.api import Api, first_line_with
from tests.benchmarks.features.timings import Job
from tests.benchmarks.real_play import playing
from tests.device.app.family import remember_three
from tests.device.web.table import Table
from tests.phones import jpeg_of
from tests.snapshots import lay
from tests.snapshots import table as bare_table
from tests.vision.cameras.found import webcams

SAVES, PICTURES = Job(1, grows=True), Job(2)  # Saving the settings rewrites the roster.
BYTES = {"content-type": "application/octet-stream"}


def time_table(timings, home):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SLAPREF_HOME", str(home))
        webcams(patch, dict.fromkeys((0, 1), bare_table((640, 400))))
        remember_three()
        table = Table(patch).start()
        try:
            with Api(timings, table.link) as api:
                for part in (_lobby, _game, _decks, _cameras):
                    part(api, table)
                api.timed("POST /box/shut-down")
        finally:
            table.stop()
    with playing(home, command="demo") as (_, link), Api(timings, link) as api:
        api.timed("POST /demo/game", json={"seat": 1}, job=PICTURES)
        Table.until(lambda: api.get("/state").json()["phase"] == "playing")
        api.timed("POST /demo/press", json={"button": "slap"}, job=PICTURES)  # The demo draws its table on the loop.


def _state(api):
    return api.get("/state").json()


def _choose(api, table, choice):
    table.until(lambda: choice in [offered["id"] for offered in _state(api)["prompt"]["choices"]])
    api.timed("POST /answer", json={"prompt": _state(api)["prompt"]["id"], "choice": choice})
    table.until(lambda: _state(api)["phase"] == "lobby")


def _lobby(api, table):
    api.timed("GET /events", read=first_line_with("phase"))
    api.timed("GET /head-starts", job=Job(0.5))
    api.timed("GET /view.jpg")
    api.timed("GET /view.mjpeg", read=first_line_with("image/jpeg"))
    api.timed("PUT /spots", json={"spots": [{"x": spot["x"], "y": spot["y"]} for spot in _state(api)["spots"]]})
    with api.stream("GET", "/events") as events:
        lines = events.iter_lines()
        next(line for line in lines if "phase" in line)
        api.timed("POST /say-name", json={"seat": 1})
        audio = json.loads(next(line for line in lines if '"audio"' in line).removeprefix("data: "))["audio"]
    api.timed("GET /speech/{number}.wav", audio.rpartition("/")[2].removesuffix(".wav"))
    api.timed("POST /button-test")
    _choose(api, table, "yes")


def _game(api, table):
    def correct(kind, /, **more):
        game = _state(api)["game"]
        body = {"type": kind, "game": game["key"], "revision": game["revision"], **more}
        api.timed("POST /corrections", json=body, note=kind)

    api.timed("POST /start")
    table.do(table.hears(Prompt.FLIP), table.wait(0.2))
    table.green_wins()
    table.do(table.wait(1.2))
    table.until(lambda: api.get("/box").json()["reports"])
    api.timed("GET /games/{game}/verdicts/{number}/picture.jpg", "live", 1)
    api.timed("GET /box/reports/{game}/{verdict}.zip", _state(api)["game"]["key"], 1, job=PICTURES)
    api.timed("POST /explain")
    correct("give", seat=2)
    correct("name-card", card=(card := _state(api)["game"]["piles"][2]["top"]["card"]), kind="gator-4")
    api.timed("GET /new-pictures/{card}.jpg", card)
    correct("end")
    api.timed("POST /new-pictures", json={"keep": True}, job=PICTURES)


def _decks(api, table):
    (deck,) = (deck for deck in api.get("/decks").json()["decks"] if deck["name"] == "ours")
    api.timed("GET /decks", job=SAVES)
    picture, photo = deck["faces"][0]["pictures"][0]["id"], bare_table((1200, 900))
    lay(photo, "blue-4", 600, 450, 0, 500)
    api.timed("GET /decks/{name}/sheet.jpg", "ours", job=PICTURES)
    api.timed("GET /decks/{name}/pictures/{picture}", "ours", picture)
    api.timed("DELETE /decks/{name}/pictures/{picture}", "ours", picture)
    api.timed("POST /decks/{name}/turn", "ours", job=PICTURES)
    upload = {"params": {"faces": "blue-4"}, "content": jpeg_of(photo), "headers": BYTES}
    api.timed("POST /decks/{name}/photos", "ours", job=PICTURES, **upload)
    api.timed("PUT /decks/{name}", "ours", json={"name": "theirs"}, job=SAVES)
    api.timed("DELETE /decks/{name}", "theirs", job=SAVES)
    api.timed("POST /teach", json={"deck": "new"})
    _choose(api, table, "no")


def _cameras(api, table):
    api.timed("GET /pairing/{ticket}", api.timed("POST /pairing")["ticket"])
    api.timed("POST /cameras", job=PICTURES)
    api.timed("GET /cameras/{source}.jpg", 1)
    api.timed("PUT /cameras/chosen", json={"source": 1}, job=SAVES)
    table.until(lambda: _state(api)["camera"])
    api.timed("POST /box/camera")
    api.timed("POST /phone", json={"sender": (sender := "kitchen-phone")}, job=SAVES)
    jpeg = jpeg_of(bare_table((1280, 720)))
    heading = {"sent_ms": 2, "frames": [{"earliest_ms": 1, "latest_ms": 1, "bytes": len(jpeg)}]}
    batch = f"{json.dumps(heading)}\n".encode() + jpeg
    api.timed("POST /phone/{sender}/frames", sender, content=batch, headers=BYTES, status=202)
    api.timed("DELETE /phone/{sender}", sender)
