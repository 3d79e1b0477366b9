"""An event at the real table: its routes, the voice and the referee's button."""

import pytest

from device.settings import config
from device.wording.club import Club
from device.wording.prompts import Prompt
from tests.device.app.family import remember_three
from tests.device.records.club import TWELVE
from tests.device.web.club import finish, open_club, playing, race, said_since, seat_by_button, start_by_button
from tests.device.web.table import correct

FIVE = TWELVE[:5]
CUP = {"name": "Spring cup", "game": "snap", "seats": [1, 2, 4], "games_each": 1, "present": FIVE}


@pytest.fixture
def table(new_table):
    return open_club(new_table, TWELVE)


def ok(response):
    assert response.status_code == 200, response.text
    return response.json()


def latest(api):
    return ok(api.get("/club-events"))["latest"]


def change(api, **changes):
    event = latest(api)
    return api.patch(f"/club-events/{event['id']}", json={"revision": event["revision"], **changes})


def called(api):
    return [player["name"] for player in latest(api)["call"]["players"]]


def hears(table, since, heading, names):
    table.do(table.hears(heading, within=60))
    table.until(lambda: all(name in said_since(table, since).partition(heading)[2] for name in names))


def test_with_the_phone_in_a_pocket_the_voice_and_the_button_run_it_to_a_champion(table, api):
    since, winners = len(table.said), []
    ok(api.post("/club-events", json=CUP))
    for heading, seats in ((Club.NEXT_HEAT, [1, 2, 4]), (Club.LAST_HEAT, [1, 2]), (Club.THE_FINAL, [1, 2, 4])):
        table.until(lambda: len(latest(api)["heats"]) == len(winners))
        hears(table, since, heading, names := called(api))
        seat_by_button(table, names)
        assert list(playing(table)) == seats
        start_by_button(table)
        race(table, names[-1])
        since = len(table.said)
        winners.append(names[-1])
        finish(table)
    hears(table, since, Club.CHAMPION, winners[-1:])
    assert said_since(table, 0).partition(Club.NEXT_HEAT)[2].count(Prompt.REMATCH) == 0
    event = latest(api)
    assert (event["champions"], event["over"], Club.FRIENDLY in said_since(table, 0)) == (winners[-1:], True, False)
    assert [row["points"] for row in event["table"]] == [12, 12, 3, 3, 0]
    assert (event["tie"]["by"], event["tie"]["through"] in names) == ("lot", True)
    assert "is over" in change(api, games_each=2).json()["error"]


def test_with_a_camera_seating_a_heat_chooses_its_game_and_the_cards_decide_the_points(new_table):
    remember_three()
    api = new_table.start().client()
    ok(api.put("/settings", json={"game": "snap"}))
    for name in FIVE:
        ok(api.post("/people", json={"name": name}))
    ok(api.post("/club-events", json=CUP | {"game": "go-bananas", "seats": [1, 2, 3]}))
    ok(api.post("/rota", json={"next": (names := called(api))}))
    start_by_button(new_table)
    new_table.green_wins()
    new_table.do(new_table.take(1, 2), new_table.wait(2))
    ok(correct(api, "end"))
    new_table.until(lambda: latest(api)["heats"])
    assert [row["name"] for row in latest(api)["table"] if row["points"] == 12] == names[:1]


def test_a_heat_counts_though_a_player_leaves_during_it_and_its_rematch_is_a_friendly(table, api):
    ok(api.post("/club-events", json=CUP | {"games_each": 2}))
    ok(api.post("/rota", json={"next": (names := called(api))}))
    start_by_button(table)
    race(table, names[0])
    assert ok(change(api, present=[name for name in FIVE if name != names[0]]))["on_table"] == "heat"
    finish(table)
    table.until(lambda: latest(api)["heats"])
    (leaver,) = (row for row in latest(api)["table"] if not row["here"])
    assert (leaver["name"], leaver["points"], names[0] in called(api)) == (names[0], 12, False)

    start_by_button(table)
    table.do(table.hears(Club.FRIENDLY))
    assert latest(api)["on_table"] == "friendly"
    race(table, names[1])
    finish(table)
    ok(api.post("/rota", json={"next": called(api)}))
    assert len(latest(api)["heats"]) == 1


def test_the_second_of_two_phones_is_refused(table, api):
    other, event = table.client(), ok(api.post("/club-events", json=CUP))
    assert "Spring cup is still on" in other.post("/club-events", json=CUP).json()["error"]
    names = called(api)
    after = ok(change(api, present=[name for name in FIVE if name != names[0]]))
    stale = other.patch("/club-events/1", json={"revision": event["revision"], "present": [*FIVE, "Zed"]})
    assert (stale.status_code, "another screen" in stale.json()["error"]) == (409, True)
    assert other.post("/rota", json={"next": names}).json()["reason"] == "stale-players"
    assert latest(other) == after


def test_mistakes_are_refused_with_nothing_begun(api):
    for mistake, says in (
        ({"name": " "}, "name must be"),
        ({"game": "chess"}, "no game called"),
        ({"seats": [1, 6]}, "5 seats"),
        ({"games_each": 9}, "games_each"),
        ({"present": ["Ada", "ADA"]}, "at least 2 people"),
        ({"present": ["Ada", "Nobody"]}, "renamed or removed"),
    ):
        assert says in api.post("/club-events", json=CUP | mistake).json()["error"]
    assert (latest(api), api.get(f"/club-events/{10**30}").status_code) == (None, 404)


def test_fewer_heats_bring_on_the_final_and_an_ended_event_can_be_carried_on_or_deleted(table, api):
    ok(api.patch("/people?name=Ada", json={"away": True}))
    ok(api.post("/club-events", json=CUP | {"present": FIVE[:3], "games_each": 3}))
    assert not any(person.away for person in config.load().roster)
    ok(api.post("/games", json={"players": FIVE[:3], "places": [1, 2, 3], "rules": "snap"}))  # At another table.
    table.until(lambda: latest(api)["heats"])
    assert ok(change(api, games_each=1))["call"]["final"]
    table.until(lambda: Club.THE_FINAL in table.status["prompt"]["text"])
    assert (ok(change(api, ended=True))["call"], len(ok(api.get("/rota"))["waiting"])) == (None, 7)
    table.until(lambda: Club.THE_FINAL not in table.status["prompt"]["text"])
    assert ok(change(api, ended=False))["call"]["final"]
    ok(api.delete("/club-events/1"))
    assert (latest(api), len(ok(api.get("/games"))["games"])) == (None, 1)
