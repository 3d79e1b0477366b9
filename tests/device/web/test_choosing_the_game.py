"""The games on one pile, at the real loop: choosing one, setting it up, and carrying it on."""

import pytest

from device.settings import config
from device.wording.prompts import Prompt
from tests.device.app.family import remember_three
from tests.device.web.table import correct
from tests.device.web.test_table import choose, counts, game

MIDDLE = 3


def show_the_pile(table):
    table.do(table.tap(), table.hears(Prompt.LAY_CARD), table.wait(0.2))
    table.now(table.lay, MIDDLE, "2-clubs")
    table.do(table.hears(Prompt.GOT_IT), table.take(), table.hears(Prompt.FLIP), table.wait(0.2))


def lay(table, *cards):
    for card in cards:
        table.do(table.flip(card, places=[MIDDLE]))


@pytest.mark.parametrize("by", ["flag", "configuration", "page", "buttons"])
def test_the_game_is_chosen_and_brings_a_deck_that_suits_it(new_table, home, by):
    remember_three()
    if by == "configuration":
        (home / "config.toml").write_text('game = "Snap"')
    table = new_table.start(**{"game": "snap"} if by == "flag" else {})
    api = table.client()
    if by == "page":
        assert api.put("/settings", json={"game": "snap", "deck": "slapref"}).is_success
    elif by == "buttons":
        table.do(table.tap(times=3), table.hears("Snap"))
    settings = api.get("/settings").json()
    assert (api.get("/state").json()["rules"], settings["game"], settings["deck"]) == ("snap", "snap", "slapref-pack")
    assert config.load().game == ("go-bananas" if by == "flag" else "snap")
    assert api.put("/settings", json={"game": "go-bananas"}).json()["deck"] == "slapref"


def test_ratscrew_is_set_up_refereed_corrected_resumed_and_ranked(new_table, slapref):
    remember_three()
    table = new_table.start(game="ratscrew")
    api = table.client()
    show_the_pile(table)
    lay(table, "5-hearts", "queen-spades")
    assert (game(api)["turn"], game(api)["chances"], counts(api)) == (3, 2, [17, 16, 17])
    lay(table, "5-clubs")
    table.now(lambda: (table.push(2), table.push(3, after_ms=40)))
    table.do(table.hears("Yellow wins"), table.wait(1))
    assert api.get("/games/live/verdicts/1").json()["cards"] == ["5", "queen", "5"]
    assert api.get("/games/live").json()["counts"][0]["draw_cards"] == [18, 17, 17]
    assert correct(api, "give", seat=3).is_success
    assert counts(api) == [17, 16, 19]
    table.do(table.take(), table.wait(1))
    lay(table, "7-hearts")

    table.stop()
    api = table.start().client()  # With Go Bananas! chosen.
    choose(table, api, "yes")
    table.do(table.hears(Prompt.AS_IT_WAS), table.hears(Prompt.PLAY_ON), table.wait(1))
    assert (game(api)["rules"], game(api)["turn"], counts(api)) == ("ratscrew", 1, [17, 16, 18])
    assert correct(api, "end").is_success
    assert game(api)["result"]["winners"] == [3]
    assert slapref("replay", 1, "--json").lines[-1]["match"]
    assert api.get("/standings?game=ratscrew").json()["standings"][0]["name"] == "Purple"


def test_a_recording_says_which_game_it_was_and_a_stuck_callout_button_is_no_excuse(new_table, slapref, tmp_path):
    remember_three()
    new_table.stick((2, "splat"))
    table = new_table.start(game="slapjack", record=tmp_path / "kept")
    show_the_pile(table)
    for card, seat, words in (("5-hearts", 2, "  Oops, Yellow!"), ("jack-spades", 3, "Purple wins")):
        lay(table, card)
        table.do(table.press(seat), table.hears(words), table.wait(1))
    table.stop()
    verdicts = [line for line in slapref("review", tmp_path / "kept", "--json").lines if line["type"] == "verdict"]
    assert [(its["outcome"], its["seats"]) for its in verdicts] == [("slip", [2]), ("win", [3])]
