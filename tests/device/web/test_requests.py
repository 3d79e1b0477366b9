"""Every request is answered by its own outcome, and happens whole or not at all."""

import errno
from concurrent.futures import ThreadPoolExecutor

from device.app.box import Box
from device.decks import deck_store
from device.decks.teach import add_cards
from device.settings import stored
from device.settings.saved_table import SavedTable
from device.wording.prompts import Prompt
from models.geometry import outline
from tests.device.app.family import PLACES, SIZE
from tests.device.web.table import correct
from tests.device.web.test_table import choose, counts, game


def test_of_two_phones_that_undo_one_verdict_one_is_told_yes_and_it_can_be_redone(table, api):
    table.begin()
    table.green_wins()
    with ThreadPoolExecutor() as both:
        answers = list(both.map(lambda phone: correct(phone, "undo", verdict=1), (api, table.client())))
    done, refused = sorted(answers, key=lambda answer: answer.status_code)
    assert (done.status_code, refused.status_code, counts(api)) == (200, 409, [17, 17, 17])
    assert (done.json()["text"], done.json()["saved"]) == ("Took back: Green wins!", True)
    assert (game(api)["undo"], game(api)["redo"]) == (None, {"verdict": 1, "text": "Green wins!"})
    assert [correct(api, "redo", verdict=1).status_code for _ in range(2)] == [200, 409]
    assert counts(api) == [19, 17, 17]


def test_counts_are_all_or_nothing_and_stale_ones_are_refused(table, api):
    def count(*cards, was=(None,) * 3):
        each = [{"seat": seat, "cards": cards[seat - 1], "was": was[seat - 1]} for seat in (1, 2, 3)]
        return correct(api, "counts", draw_cards=each).status_code

    table.begin()
    table.do(table.flip("red-1", "red-2", "red-4"))
    assert (count(7, 60, 9), count(55, 55, 55), counts(api)) == (409, 409, [17, 17, 17])
    table.do(table.wait(1), table.flip("red-3", "red-1", "red-2"))
    assert (count(18, 17, 16, was=(17, 17, 17)), counts(api)) == (409, [16, 16, 16])
    assert (count(17, 16, 15, was=(16, 16, 16)), counts(api)) == (200, [17, 16, 15])


def test_a_game_ended_before_its_first_card_leaves_no_record_and_its_end_cannot_hit_the_next(table, api, slapref):
    table.begin()
    first = game(api)["key"]
    assert correct(api, "end", game=first).is_success
    assert (api.get("/state").json()["phase"], slapref("history", "--json").lines) == ("lobby", [])
    table.now(table.forget)
    table.begin()
    table.green_wins()
    assert (correct(api, "end", game=first).status_code, game(api)["result"]) == (409, None)
    assert correct(api, "end", revision=0).status_code == 409
    assert [correct(api, "end", game=game(api)["key"]).status_code for _ in range(2)] == [200, 409]


def test_a_game_can_be_corrected_and_ended_while_the_box_is_asking_something(table, api):
    table.begin()
    table.green_wins()
    table.do(table.hold(0.6, with_callout=2), table.hears(Prompt.END_GAME))
    assert correct(api, "resume").json()["reason"] == "waiting"
    assert (correct(api, "give", seat=3).status_code, api.get("/state").json()["prompt"]["text"]) == (
        200,
        Prompt.END_GAME,
    )
    assert correct(api, "end").is_success
    state = api.get("/state").json()
    assert (state["game"]["result"]["winners"], state["prompt"]["choices"]) == ([3], [])


def test_a_slip_stays_in_view_beside_the_win_that_follows(table, api):
    table.begin()
    table.do(table.flip("red-3", "blue-3", "gator-1"))
    table.now(lambda: (table.claim(2, "splat"), table.claim(1, "bananas", after_ms=300)))
    table.do(table.hears("Green wins"))
    assert [its["outcome"] for its in (*game(api)["recent"], game(api)["verdict"])] == ["slip", "win"]


def test_giving_a_slip_moves_it_once_however_often_it_is_asked(table, api):
    table.begin()
    table.do(table.flip("red-1", "red-2", "red-4"))
    table.now(table.claim, 2, "splat")
    table.do(table.hears("  Oops, Yellow!"))
    assert [correct(api, "give", seat=3, verdict=1, revision=1).status_code for _ in range(2)] == [200, 409]
    assert (game(api)["verdict"]["outcome"], counts(api)) == ("slip", [17, 17, 16])


def test_a_rule_is_explained_on_request(table, api):
    table.begin()
    assert api.post("/explain", json={}).json()["reason"] == "nothing-to-explain"
    table.green_wins()
    table.now(table.forget)
    text = api.post("/explain", json={}).json()["text"]
    spoken = [line.removeprefix("(aloud) ") for line in table.said]
    assert (text, spoken[0].startswith("Green"), len(spoken) > 1) == (" ".join(spoken), True, True)


def test_naming_a_card_that_has_been_covered_says_that_the_game_is_unchanged(table, api):
    table.begin()
    table.do(table.flip("red-3", "red-1", "gator-2"))
    covered = game(api)["piles"][1]["top"]["card"]
    table.do(table.wait(1), table.flip("red-1", "red-2", "red-4"))
    reply = correct(api, "name-card", card=covered, kind="blue-3").json()
    assert (reply["on_top"], "unchanged" in reply["text"], game(api)["piles"][1]["top"]["kind"]) == (
        False,
        True,
        "red-2",
    )


def test_a_player_ticked_by_mistake_costs_no_spots_and_a_start_for_other_players_is_refused(table, api):
    spots = api.get("/state").json()["spots"]
    api.put("/seats", json={"seats": [1, 2, 3, 4]})
    assert api.post("/start", json={"seats": [1, 2, 3]}).status_code == 409
    api.put("/seats", json={"seats": [1, 2, 3]})
    assert api.get("/state").json()["spots"] == spots != []
    table.begin()


def test_placing_the_piles_can_be_cancelled(table, api):
    api.put("/seats", json={"seats": [1, 2]})
    api.post("/start", json={})
    table.do(table.hears(Prompt.LAY_CARD))
    choose(table, api, "cancel")
    assert api.get("/state").json()["phase"] == "lobby"


def test_spots_are_called_saved_only_once_they_are_on_the_disk(table, api, monkeypatch):
    def no_room(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    spots = [{"x": x / SIZE[0], "y": y / SIZE[1]} for x, y in PLACES.values()]
    monkeypatch.setattr(Box.save_table, "__defaults__", (30,))  # A busy machine may miss the usual deadline.
    assert api.put("/spots", json={"spots": spots[2:]}).json() == {"saved": True}
    assert SavedTable.usual().homes[0] == (spots[2]["x"], spots[2]["y"])
    monkeypatch.setattr(stored, "write_whole", no_room)
    assert api.put("/spots", json={"spots": spots[:3]}).json() == {"saved": False}


def test_a_request_that_the_loop_was_too_late_for_is_never_carried_out(table, api, monkeypatch):
    answers = []
    monkeypatch.setattr("device.web.site.ANSWER_S", 0.05)
    table.now(lambda: answers.append(api.put("/seats", json={"seats": [4, 5]})))  # The loop stands still meanwhile.
    table.do(table.wait(0.2))
    joined = [its["seat"] for its in api.get("/state").json()["seats"] if its["joined"]]
    assert (answers[0].status_code, joined) == (503, [1, 2, 3])


def test_a_game_with_buttons_only_has_a_tally_corrections_and_a_winner(new_table, slapref):
    table = new_table.start(buttons_only=True)
    api = table.client()
    api.put("/seats", json={"seats": [1, 2]})
    api.post("/start", json={})
    for seat in (1, 1, 2):
        table.do(table.press(seat), table.wait(2.2))
    assert correct(api, "give", seat=2, verdict=1).is_success
    assert correct(api, "undo", verdict=2).is_success
    assert [(its["tally"], its["draw_cards"]) for its in game(api)["players"]] == [(0, None), (2, None)]
    assert correct(api, "pause").is_success
    choose(table, api, "no")
    assert game(api)["result"]["winners"] == slapref("history", "--json").lines[0]["winners"] == [2]


def test_a_deck_chosen_during_a_game_is_kept_over_a_restart_and_the_game_goes_on_with_its_own(table, api):
    add_cards("slapref", [("red-1", picture := deck_store.load("slapref").pictures["red-1"][0], outline(picture))])
    other = deck_store.names()[1]
    table.begin()
    table.green_wins()
    assert api.put("/settings", json={"deck": other}).is_success
    table.stop()
    api = table.start().client()
    choose(table, api, "yes")
    table.until(lambda: game(api))
    assert (api.get("/settings").json()["deck"], game(api)["deck"], counts(api)) == (other, "slapref", [19, 17, 17])


def test_a_rename_shows_on_every_screen_in_the_game_on_the_table(table, api):
    table.begin()
    table.green_wins()
    before, (green,) = (
        api.get("/state").json(),
        (its for its in api.get("/players").json()["players"] if its["slaps_won"]),
    )
    assert api.patch(f"/people?name={green['name']}", json={"name": "Ada"}).is_success
    after = api.get("/state").json()
    assert (after["game"]["verdict"]["headline"], after["revisions"] != before["revisions"]) == ("Ada wins!", True)
