from pathlib import Path
from urllib.parse import quote

import pytest

from device.decks import deck_store
from device.settings import config
from device.web import decks as routes
from device.wording.prompts import Prompt
from tests.snapshots import laid_out, snapshot
from vision.media.photos import as_jpeg

HEIC = Path(__file__).parents[2] / "fixtures/photos/red-1.heic"
NAME = "Go Bananas! 100%?"
DECK = f"/decks/{quote(NAME, safe='')}"


def send(api, photo, deck=DECK, **query):
    return api.post(f"{deck}/photos", params=query, content=photo, headers={"content-type": "application/octet-stream"})


def listed(api, name=NAME):
    return next((deck for deck in api.get("/decks").json()["decks"] if deck["name"] == name), None)


def pictures(api):
    return {face["face"]: face["pictures"] for face in listed(api)["faces"]}


@pytest.fixture
def taught(api):
    done = send(api, as_jpeg(laid_out([["red-1", "red-2", "red-3"]])), faces="red-1..red-3")
    assert (done.json()["deck"], done.json()["learnt"]) == (NAME, ["red-1", "red-2", "red-3"])


def test_every_learnt_picture_can_be_seen_retaken_and_removed(table, api, taught):
    before = pictures(api)
    assert api.get(table.url + before["red-2"][0]["url"]).headers["content-type"] == "image/jpeg"
    assert api.get(f"{DECK}/sheet.jpg").content[:2] == b"\xff\xd8"

    assert send(api, HEIC.read_bytes(), retake=before["red-1"][0]["id"]).json()["learnt"] == ["red-1"]
    assert send(api, HEIC.read_bytes(), retake=before["red-1"][0]["id"]).status_code == 404
    assert api.post("/teach", json={"deck": NAME, "retake": before["red-2"][0]["id"]}).is_success
    table.do(table.hears("red 2"), table.wait(0.4))
    assert api.delete(DECK).json()["reason"] == "busy"
    table.now(table.lay, 3, "red-2")
    table.do(table.hears(Prompt.UNFINISHED, within=20))
    after = pictures(api)
    assert [(len(after[face]), after[face] == before[face]) for face in before] == [(1, False), (1, False), (1, True)]

    assert api.delete(table.url + after["red-3"][0]["url"]).is_success
    assert api.delete(table.url + after["red-3"][0]["url"]).status_code == 404
    assert (list(pictures(api)), listed(api)["to_learn"][-1]) == (["red-1", "red-2"], "red-3")


def test_the_deck_in_use_follows_a_rename_and_a_deletion(api, taught):
    assert api.put("/settings", json={"deck": NAME}).is_success
    assert api.put(DECK, json={"name": "Slapref"}).status_code == 400
    assert config.load().decks == {"go-bananas": NAME}
    assert api.put(DECK, json={"name": " Our  Cards "}).json() == {"name": "Our Cards"}
    assert (api.get("/decks").json()["in_use"], config.load().decks["go-bananas"], listed(api)) == (
        "Our Cards",
        "Our Cards",
        None,
    )
    assert api.delete("/decks/slapref").status_code == 400
    assert api.delete("/decks/our cards").is_success
    assert api.delete("/decks/our cards").status_code == 404
    assert (api.get("/settings").json()["deck"], deck_store.names()) == ("slapref", ["slapref"])


def test_a_photo_that_cannot_be_used_says_why_and_makes_no_deck(api, home, monkeypatch):
    one, two = as_jpeg(snapshot("red-1")), as_jpeg(laid_out([["red-1", "red-2"]]))
    for photo, faces, why in (
        (b"", "red-1", "The photo is not a picture"),
        (HEIC.read_bytes()[:900], "red-1", "The photo "),
        (two, "red-1..red-3", "The photo should show 3 cards, and 2 can be seen"),
        (two, "red-1", "The photo shows 2 cards"),
        (one, "", "Say which cards"),
        (one, "pack,pack,pack", "over 120 cards"),
    ):
        refused = send(api, photo, faces=faces)
        assert (refused.status_code, why in refused.json()["error"]) == (400, True), refused.text
    assert api.post(f"{DECK}/photos?faces=red-1", files={"photo": one}).status_code == 415
    monkeypatch.setattr(routes, "MOST_PHOTO_BYTES", 1000)
    assert [send(api, body, faces="red-1").status_code for body in (one, iter([one]))] == [413, 413]
    assert (listed(api), list(home.glob("decks/*/*")), list(home.glob("transfer-*"))) == (None, [], [])
