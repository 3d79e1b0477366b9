"""Entered games, people who were removed, and the order of names."""

from device.records.log import backups
from device.records.log.copies import log_copies, read_from
from device.settings.home import log_file
from tests.device.web.table import correct


def enter(api, *players, **more):
    return api.post("/games", json={"players": players, "winners": [1], **more}).raise_for_status().json()


def games_in(api, **query):
    return api.get("/standings", params=query).json()["games"]


def test_an_entered_game_moves_to_another_kind_and_day_whole_or_not_at_all(api, slapref):
    before = enter(api, "Ada", "Ben", date="2026-05-01")
    for bad in ({"date": "soon"}, {"rules": "whist"}, {"date": "2026-04-30", "rules": "snap", "places": [1]}):
        assert api.patch("/games/1", json=bad).status_code == 400
    assert api.get("/games/1").json() == before

    now = api.patch("/games/1", json={"rules": "snap", "date": "2026-04-30", "revision": before["revision"]}).json()
    assert (now["rules"], now["players"], now["places"]) == ("snap", before["players"], [1, 2])
    assert [games_in(api, game=game) for game in ("snap", "go-bananas")] == [1, 0]
    assert [games_in(api, since=day, until=day) for day in ("2026-04-30", "2026-05-01")] == [1, 0]
    assert api.patch("/games/1", json={"date": "2026-01-01", "revision": before["revision"]}).status_code == 409
    assert slapref("history", "--json").lines[0]["rules"] == "snap"


def test_a_game_whose_date_was_changed_is_still_deleted_from_the_backups(table, api):
    def copies_with_it():
        return [copy for copy in log_copies(log_file()) if read_from(copy, "SELECT 1 FROM games WHERE id = 1")]

    enter(api, "Ada", "Ben", date="2026-05-01")
    table.until(lambda: backups.backups(log_file()) and copies_with_it())
    api.patch("/games/1", json={"date": "2026-04-30"}).raise_for_status()
    api.delete("/games/1").raise_for_status()
    assert copies_with_it() == []


def test_a_refereed_game_keeps_its_date_and_kind(table, api):
    table.begin()
    table.green_wins()
    correct(api, "end").raise_for_status()
    for change in ({"rules": "snap"}, {"date": "2026-04-30"}):
        assert "only an entered one" in api.patch("/games/1", json=change).json()["error"]


def test_no_route_gives_a_name_to_someone_who_was_removed(api):
    enter(api, "Ada", "Ben")
    enter(api, "Ada", "Cy")
    api.delete("/people", params={"name": "Ben"}).raise_for_status()
    for former in ("Former player 2", "former  PLAYER 2"):
        for answer in (
            api.patch("/people", params={"name": former}, json={"name": "Ben"}),
            api.post("/people", json={"name": former}),
            api.post("/merges", json={"name": former, "into": "Cy", "confirm": True}),
            api.put("/settings", json={"seats": [{"name": former}, {}, {}, {}, {}]}),
        ):
            assert answer.status_code in (400, 404), answer.text
    assert [player["name"] for player in api.get("/games/1").json()["players"]] == ["Ada", "Former player 2"]


def test_every_list_of_people_is_in_the_order_of_a_dictionary(api):
    names = ["adam", "Élodie", "Emma", "Øyvind", "Zed"]
    enter(api, "Winner", *reversed(names))

    def listed(path, key):
        return [person["name"] for person in api.get(path).json()[key] if person["name"] != "Winner"]

    assert [listed("/people", "people"), listed("/players", "players"), listed("/players/1", "head_to_head")] == [
        names
    ] * 3


def test_a_refused_merge_says_which_game_to_look_for(api):
    enter(api, "Maya", "Maia", date="2026-05-01")
    assert "game 1, on 1 May 2026" in api.post("/merges", json={"name": "Maia", "into": "Maya"}).json()["error"]
