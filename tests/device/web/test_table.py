import json

import cv2
import numpy as np
import pytest

from device.decks import deck_store
from device.wording.prompts import Prompt
from tests.device.app.family import PLACES, SIZE
from tests.device.web.table import correct


def game(api):
    return api.get("/state").json()["game"]


def counts(api):
    return [player["draw_cards"] for player in game(api)["players"]]


def choose(table, api, choice):
    def offered():
        prompt = api.get("/state").json()["prompt"]
        return any(its["id"] == choice for its in prompt["choices"]) and prompt

    table.until(
        lambda: (
            (prompt := offered()) and api.post("/answer", json={"prompt": prompt["id"], "choice": choice}).is_success
        )
    )


def events(response):
    lines = response.iter_lines()
    return ((line[7:], json.loads(next(lines)[6:])) for line in lines if line.startswith("event: "))


def test_the_state_names_and_outlines_each_pile_and_then_gives_the_verdict(table, api):
    assert api.post("/start", json={}).is_success
    table.do(table.hears(Prompt.FLIP))
    table.green_wins()
    live = game(api)
    assert [(pile["top"]["kind"], pile["take"]) for pile in live["piles"]] == [
        ("red-3", True),
        ("blue-3", True),
        ("gator-1", False),
    ]
    assert np.mean(live["piles"][2]["top"]["corners"], 0) * SIZE == pytest.approx(PLACES[3], abs=12)
    assert (live["verdict"]["headline"], live["verdict"]["gap_ms"], counts(api)) == ("Green wins!", 26, [19, 17, 17])
    table.do(table.take(1, 2), table.wait(1))
    assert [(pile["top"], pile["take"]) for pile in game(api)["piles"][:2]] == [(None, False)] * 2


def test_a_match_that_is_showing_leaves_no_trace_in_the_state(table, api):
    def bare_of_cards():
        state = api.get("/state").json()
        for pile in state["game"]["piles"]:
            pile.update(top=sorted(pile["top"]), x=0, y=0, cards=0)
        for player in state["game"]["players"]:
            player["draw_cards"] = 0
        return state | {"game": state["game"] | {"round": 0}}

    table.begin()
    table.do(table.flip("red-1", "red-2", "red-4"))
    no_match, said = bare_of_cards(), len(table.said)
    table.do(table.flip("red-3", "blue-3", "gator-1"), table.wait(3))
    assert (bare_of_cards(), table.said[said:]) == (no_match, [])


def test_the_prompt_says_what_the_referee_is_waiting_for_until_it_is_seen_to(table, api):
    def prompt():
        return api.get("/state").json()["prompt"]["text"]

    table.begin()
    table.do(table.flip("red-3", "back", "gator-1"), table.hears("  I cannot read the card"))
    assert prompt() == "I cannot read the card next to Yellow. Lay it face up on its pile."
    correct(api, "name-card", card=game(api)["piles"][1]["top"]["card"], kind="blue-3")
    assert prompt() == ""
    table.now(table.claim, 1, "bananas")
    table.do(table.hears("  Green. Pick up", within=10), table.take(1), table.wait(1))
    assert prompt() == "Green. Pick up the piles you won."
    table.do(table.take(2), table.wait(1))
    assert prompt() == ""
    table.do(table.flip("red-1", "red-2", places=(1, 2)), table.wait(4))
    assert "Purple" in prompt()
    table.do(table.flip("red-4", places=[3]))
    assert prompt() == ""
    correct(api, "pause")
    assert prompt() == Prompt.PAUSED


def test_the_stream_carries_the_state_and_the_speech(table, api):
    with api.stream("GET", "/events") as response:
        stream = events(response)
        assert next(stream)[1]["phase"] == "lobby"
        table.begin()
        table.green_wins()
        said = next(data for name, data in stream if name == "said" and "wins" in data["text"])
    sound = api.get(table.url + said["audio"]).content
    assert (sound[:4], len(sound) > 100_000, said["cut"]) == (b"RIFF", True, True)


def test_the_view_is_the_cameras_once_or_as_a_stream(table, api):
    assert cv2.imdecode(np.frombuffer(api.get("/view.jpg").content, np.uint8), 1).shape[1::-1] == SIZE
    with api.stream("GET", "/view.mjpeg") as response:
        film = b""
        assert any((film := film + piece).count(b"image/jpeg") >= 3 for piece in response.iter_bytes())


def test_streams_that_are_closed_make_room_for_more(table, api, monkeypatch):
    def opens():
        with api.stream("GET", "/events") as response:
            return response.is_success

    monkeypatch.setattr("device.web.streams.MOST_STREAMS", 1)
    with api.stream("GET", "/events"):
        assert not opens()
    assert table.until(opens)


def test_corrections_change_the_counts_and_are_logged_as_such(table, api, slapref):
    table.begin()
    table.green_wins()
    for correction, after in (
        ({"type": "give", "seat": 3}, [17, 17, 19]),
        ({"type": "undo", "verdict": 1}, [17, 17, 17]),
        ({"type": "counts", "draw_cards": [{"seat": 1, "cards": 10}]}, [10, 17, 17]),
        ({"type": "counts", "draw_cards": [{"seat": 2, "cards": 21}]}, [10, 21, 17]),
    ):
        assert (correct(api, correction.pop("type"), **correction).status_code, counts(api)) == (200, after)
    assert correct(api, "counts", piles=[{"spot": 3, "cards": 4}]).is_success
    assert correct(api, "pause").is_success
    assert (game(api)["paused"], game(api)["piles"][2]["cards"], game(api)["verdict"]["status"]) == (True, 4, "undone")
    assert correct(api, "resume").is_success
    assert correct(api, "end").is_success
    assert game(api)["result"] == {"winners": [2], "text": "Yellow wins the game!"}
    *rulings, replay = slapref("replay", 1, "--json").lines
    assert ({"amended", "undone", "recounted"} < {line["type"] for line in rulings}, replay["match"]) == (True, True)


def test_a_correction_that_makes_no_sense_says_why(table, api):
    assert "No game" in correct(api, "undo").json()["error"]
    table.begin()
    for correction, status in (
        ({"type": "undo"}, 409),
        ({"type": "give", "seat": 6}, 409),
        ({"type": "counts", "piles": [{"spot": 5, "cards": 1}]}, 409),
        ({"type": "counts", "draw_cards": [{"seat": 1, "cards": 99}]}, 409),
        ({"type": "name-card", "card": 10**8, "kind": "red-1"}, 409),
        ({"type": "name-card", "card": 1, "kind": "zebra"}, 400),
        ({"type": "give", "seat": True}, 400),
        ({"type": "shuffle"}, 400),
        ({"type": "pause", "revision": None}, 400),
        ({"type": "pause", "game": None}, 400),
    ):
        response = correct(api, correction.pop("type"), **correction)
        assert (correction, response.status_code, ": " in response.json()["error"]) == (correction, status, True)
    assert counts(api) == [18, 18, 18]
    assert api.post("/teach", json={"deck": "ours"}).status_code == 409


def test_a_card_named_by_hand_counts_and_can_be_added_to_the_deck_afterwards(table, api):
    table.begin()
    table.do(table.flip("red-3", "red-1", "gator-2"))
    assert correct(api, "name-card", card=game(api)["piles"][1]["top"]["card"], kind="blue-3").is_success
    table.now(table.claim, 2, "bananas")
    table.do(table.hears("Yellow wins"))
    assert api.post("/new-pictures", json={"keep": True}).status_code == 409
    correct(api, "end")
    (picture,) = api.get("/state").json()["new_pictures"]
    assert api.get(table.url + picture["picture"]).content[:2] == b"\xff\xd8"
    deck = api.post("/new-pictures", json={"keep": True}).json()["deck"]
    assert (len(deck_store.load(deck).pictures["blue-3"]), api.get("/settings").json()["deck"]) == (2, deck)
    assert api.get("/state").json()["new_pictures"] == []


def test_a_first_game_can_be_set_up_from_the_page_alone(new_table):
    table = new_table.start()
    api = table.client()
    stale = api.get("/state").json()["prompt"]["id"]
    choose(table, api, "no")
    assert api.post("/answer", json={"prompt": stale, "choice": "yes"}).status_code == 409
    assert "takes two" in api.post("/start", json={}).json()["error"]
    assert api.put("/seats", json={"seats": [1, 6]}).status_code == 409
    assert api.put("/seats", json={"seats": [5, 1, 3]}).is_success
    spots = [{"x": x / SIZE[0], "y": y / SIZE[1]} for x, y in PLACES.values()]
    for wrong in (spots[:2], [spots[0]] * 3):
        assert "3 spots" in api.put("/spots", json={"spots": wrong}).json()["error"]
    assert api.put("/spots", json={"spots": spots[:3]}).is_success
    assert api.post("/start", json={}).is_success
    table.do(table.hears(Prompt.FLIP), table.flip("red-3", "blue-3", "gator-1"))
    table.now(table.claim, 5, "bananas")
    table.do(table.hears("White wins"))
    assert game(api)["players"][2] | {"colour": "white", "seat": 3, "draw_cards": 19} == game(api)["players"][2]


def test_a_deck_can_be_taught_from_the_page(table, api):
    def teaching():
        return api.get("/state").json()["teaching"] or {}

    assert api.post("/teach", json={"deck": "../x"}).status_code == 400
    assert api.post("/teach", json={"deck": "Ours"}).is_success
    table.until(lambda: teaching().get("asking") == "red-1")
    table.do(table.wait(0.4))
    table.now(table.lay, 3, "red-1")
    table.until(lambda: teaching()["asking"] == "red-2")
    assert (teaching()["deck"], teaching()["learnt"], teaching()["last"]["face"]) == ("Ours", ["red-1"], "red-1")
    choose(table, api, "skip")
    table.until(lambda: teaching()["asking"] == "red-3")
    choose(table, api, "no")
    table.do(table.hears(Prompt.RUN_THROUGH))
    choose(table, api, "no")
    table.do(table.hears(Prompt.UNFINISHED))
    assert (list(deck_store.load("ours").kinds), api.get("/settings").json()["deck"]) == (["red-1"], "Ours")


def test_the_button_test_counts_presses_that_then_mean_nothing(table, api):
    assert api.post("/button-test", json={}).is_success
    table.do(table.press(4), table.press(2, "gator"), table.press(2, "gator"), table.tap(), table.wait(1))
    buttons = api.get("/state").json()["buttons"]
    pressed = {(its["seat"], its["button"]): its["presses"] for its in buttons if its["presses"]}
    assert pressed == {(4, "slap"): 1, (2, "gator"): 2, (0, "slap"): 1}
    table.do(table.tap(), table.wait(1))
    state = api.get("/state").json()
    assert (state["phase"], [its["seat"] for its in state["seats"] if its["joined"]]) == ("lobby", [1, 2, 3])
