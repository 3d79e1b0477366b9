"""Each game keeps its own deck and spots, and says what is wrong with its deck."""

import cv2
import numpy as np
import pytest

from device.decks import deck_store, pack
from device.decks.teach import add_picture
from device.games.go_bananas.cards import USUAL_DECK
from device.settings import config
from device.wording.prompts import Prompt
from models.geometry import outline
from tests.device.app.family import remember_three
from tests.device.web.test_decks import DECK, NAME, listed, pictures, send
from tests.device.web.test_table import choose
from tests.snapshots import laid_out
from vision.media.photos import as_jpeg
from vision.teaching.decks import editing

KINDS = list(USUAL_DECK)


def teach(name, faces, to_learn=()):
    own = {face: card for deck in deck_store.OWN_PICTURES for face, _, card in deck_store.own_pictures(deck)}
    with editing(deck_store.folder_of(name)) as deck:
        for face in faces:
            add_picture(deck, face, own[face], outline(own[face]))
        deck.manifest.to_learn = list(to_learn)


def set_up(api, game, deck, *places):
    assert api.put("/settings", json={"game": game}).is_success
    assert api.put("/settings", json={"deck": deck}).is_success
    assert api.put("/spots", json={"spots": [{"x": x, "y": y} for x, y in places]}).is_success


def turn_to(table, api, game):
    deck = api.put("/settings", json={"game": game}).json()["deck"]
    table.do(table.wait(0.3))
    return deck, [(spot["x"], spot["y"]) for spot in api.get("/state").json()["spots"]]


def test_a_deck_and_spots_are_kept_for_each_game_even_through_a_restart(new_table):
    remember_three()
    for name, faces in (("ours", KINDS[:3]), ("red", pack.FACES[:3]), ("blue", pack.FACES[:2]), ("newer", KINDS[:2])):
        teach(name, faces)
    api = (table := new_table.start()).client()
    three = [(0.2, 0.2), (0.8, 0.2), (0.5, 0.8)]
    set_up(api, "go-bananas", "ours", *three)
    set_up(api, "snap", "red", (0.4, 0.4))
    assert turn_to(table, api, "slapjack") == ("red", [(0.4, 0.4)])
    set_up(api, "slapjack", "slapref-pack", (0.6, 0.6))
    for _ in range(2):
        assert turn_to(table, api, "go-bananas") == ("ours", three)
        assert turn_to(table, api, "slapjack") == ("slapref-pack", [(0.6, 0.6)])
        assert turn_to(table, api, "snap") == ("red", [(0.4, 0.4)])
        table.stop()
        api = table.start().client()


def test_the_deck_that_the_owner_wrote_down_outlasts_a_choice_for_another_game(new_table, home):
    teach("ours", KINDS[:3])
    teach("newer", KINDS[:2])
    (home / "config.toml").write_text('deck = "ours"\n[decks]\ngo-bananas = "newer"\n')
    remember_three()
    teach("red", pack.FACES[:3])
    api = (table := new_table.start()).client()
    assert api.get("/settings").json()["deck"] == "ours"
    set_up(api, "snap", "slapref-pack", (0.4, 0.4))
    assert turn_to(table, api, "go-bananas")[0] == "ours"
    assert (config.load().deck, config.load().decks) == (None, {"go-bananas": "ours", "snap": "slapref-pack"})


def test_a_finished_pack_comes_before_a_newer_half_taught_one_and_the_check_up_passes_it(slapref, home):
    teach("whole", pack.FACES[:13])
    teach("half", pack.FACES[:2], to_learn=pack.FACES[2:])
    (home / "config.toml").write_text('game = "snap"\n')
    found = next(line for line in slapref("doctor", "--json").lines if line["subject"] == "deck")
    assert found["text"] == "whole, with 13 kinds of card."


@pytest.mark.parametrize("unfinished", [False, True])
def test_no_game_starts_without_saying_which_kinds_are_missing(new_table, home, unfinished):
    remember_three()
    teach("ours", KINDS[:8], KINDS[8:] * unfinished)
    (home / "config.toml").write_text('deck = "ours"\n')
    api = (table := new_table.start()).client()
    assert api.post("/start", json={}).is_success
    table.do(table.hears(Prompt.FLIP), table.wait(0.3))
    missing = "gator 1, gator 2, gator 3, gator 4, wild gator, fresh banana, rotten banana."
    assert api.get("/state").json()["prompt"]["text"].startswith(f"{Prompt.NOT_TAUGHT} {missing} Shuffle")


def test_at_the_table_an_unfinished_deck_is_offered_its_lesson(new_table, home):
    remember_three()
    teach("ours", KINDS[:8], KINDS[8:])
    (home / "config.toml").write_text('deck = "ours"\n')
    table = new_table.start()
    table.do(table.tap(), table.hears(Prompt.TEACH_THE_REST), table.press(1), table.hears("gator 1"))


def test_a_deck_from_a_photo_is_chosen_and_marked_unfinished(api):
    assert send(api, as_jpeg(laid_out([KINDS[:3]])), faces="red-1..red-3").is_success
    assert (api.get("/decks").json()["in_use"], listed(api)["to_learn"]) == (NAME, KINDS[3:])


def test_deleting_an_unfinished_games_deck_is_warned_of_and_ends_the_question(new_table, home):
    remember_three()
    teach("ours", KINDS)
    (home / "config.toml").write_text('deck = "ours"\n')
    table = new_table.start()
    table.begin()
    table.green_wins()
    table.stop()
    api = table.start().client()
    table.do(table.hears(Prompt.RESUME))
    assert api.get("/decks").json()["unfinished_game"] == "ours"
    assert api.delete("/decks/ours").is_success
    choose(table, api, "yes")
    table.do(table.hears(Prompt.DECK_GONE), table.hears(Prompt.REMATCH))
    assert api.get("/decks").json()["unfinished_game"] is None


@pytest.mark.parametrize("turns", range(4))
def test_learnt_pictures_are_the_right_way_up_and_can_be_turned(table, api, turns):
    def upright():
        def error(face, picture):
            card = cv2.imdecode(np.frombuffer(api.get(table.url + picture["url"]).content, np.uint8), cv2.IMREAD_COLOR)
            drawn = cv2.resize(own[face], card.shape[1::-1], interpolation=cv2.INTER_AREA).astype(float)
            return np.abs(card - drawn).mean(), np.abs(card[::-1, ::-1] - drawn).mean()

        return [bool(np.less(*error(face, learnt[0]))) for face, learnt in pictures(api).items()]

    own = {face: card for face, _, card in deck_store.own_pictures()}
    photo = np.rot90(laid_out([KINDS[:4], KINDS[4:8]]), turns).copy()
    assert send(api, as_jpeg(photo), faces="red-1..blue-4").is_success
    assert upright() == [True] * 8
    assert api.post(f"{DECK}/turn", json={}).is_success
    assert api.post(f"{DECK}/turn", json={"picture": pictures(api)["red-1"][0]["id"]}).is_success
    assert upright() == [True] + [False] * 7
    assert api.post(f"{DECK}/turn", json={"picture": "gone"}).status_code == 404
