import re

import pytest

from device.app.mailbox import Mailbox
from device.app.modes import pairing
from device.app.state import State
from device.records.log.store import Source
from device.settings.config import Config
from device.settings.home import data_folder
from device.settings.saved_table import SavedTable
from device.settings.store import SettingsStore
from device.web.app import make_app
from device.web.pairings import Pairings
from device.web.site import Site
from device.wording.prompts import Prompt


@pytest.fixture
def stranger(table):
    return table.client(paired=False)


def ask(stranger):
    asked = stranger.post("/pairing", json={}).json()
    return f"/pairing/{asked['ticket']}", [(its["seat"], its["button"]) for its in asked["presses"]]


def test_the_right_buttons_let_in_the_browser_that_asked_and_start_nothing(table, stranger):
    ticket, presses = ask(stranger)
    table.do(table.hears(Prompt.PAIRING), *(table.press(*press) for press in presses[:-1]))
    assert stranger.get(ticket).json()["pressed"] == 4
    assert stranger.get("/state").status_code == 401
    table.do(table.press(*presses[-1]))
    onlooker = table.client(paired=False)
    assert onlooker.get("/pairing/guess").json()["status"] == "failed"
    assert stranger.get(ticket).json()["status"] == "paired"
    table.do(table.hears(Prompt.PAIRED))
    assert onlooker.get(ticket).json()["status"] == "failed"
    assert (stranger.get("/state").json()["phase"], onlooker.get("/state").status_code) == ("lobby", 401)


@pytest.mark.parametrize("instead", ["slap", "tap", "wrong callout", "nothing"])
def test_no_ordinary_press_lets_a_stranger_in(table, stranger, instead, monkeypatch):
    if instead == "nothing":
        monkeypatch.setattr(pairing, "SECONDS", 10)
    ticket, presses = ask(stranger)
    steps = {
        "slap": table.press(presses[0][0]),
        "tap": table.tap(),
        "wrong callout": table.press(*presses[1]),
        "nothing": table.wait(pairing.SECONDS),
    }
    table.do(steps[instead], table.hears(Prompt.NOT_PAIRED), *(table.press(*press) for press in presses))
    assert (stranger.get(ticket).json()["status"], stranger.get("/state").status_code) == ("failed", 401)


def test_asking_is_refused_during_a_game_during_another_try_and_too_often(table, stranger):
    for _ in range(pairing.MOST_TRIES):
        ask(stranger)
        assert "Another phone" in table.client(paired=False).post("/pairing", json={}).json()["error"]
        table.do(table.press(1))
    assert "too many" in stranger.post("/pairing", json={}).json()["error"]
    table.begin()
    assert "between games" in stranger.post("/pairing", json={}).json()["error"]


def test_a_reload_carries_on_and_a_phone_that_has_gone_is_not_called_paired(table, stranger):
    ticket, presses = ask(stranger)
    table.do(table.press(*presses[0]))
    assert ask(stranger) == (ticket, presses)
    table.do(*(table.press(*press) for press in presses[1:]), table.hears(Prompt.NOT_PAIRED, within=7))
    assert (Prompt.PAIRED in table.said, stranger.get(ticket).json()["status"]) == (False, "failed")


def test_browsers_can_be_told_apart_and_an_old_link_says_so(table, api):
    table.client()
    first, second = api.get("/pairings").json()["pairings"]
    assert first["name"] != second["name"]
    assert api.patch(f"/pairings/{second['id']}", json={"name": " Nana's tablet "}).is_success
    assert api.patch(f"/pairings/{second['id']}", json={"name": " "}).status_code == 400
    assert [its.name for its in Pairings.load(data_folder() / "pairings.json").everyone][1] == "Nana's tablet"
    assert table.client(paired=False).get(table.link + "x").headers["location"] == "/?link=expired"


def test_a_view_only_browser_is_refused_by_every_route_that_changes_anything(table, api, monkeypatch):
    monkeypatch.setattr("device.web.guard.PAIRED_RATE", (1000, 1000))
    links, viewer = api.get("/pairings").json(), table.client(paired=False)
    viewer.get(links["view_link"])
    site = Site(State(Source.DEMO, SettingsStore(Config()), SavedTable()), Mailbox(lambda: None), None, Pairings())
    routes = next(its for its in make_app(site, []).routes if its.path == "/api/v1").routes
    changes = [(how, re.sub(r"{.*?}", "1", its.path)) for its in routes for how in its.methods - {"GET", "HEAD"}]
    assert len(changes) > 15
    assert {viewer.request(*change, json={}).status_code for change in changes} == {403}
    assert [viewer.get(path).status_code for path in ("/state", "/pairings", "/pairings/link.svg")] == [200, 403, 403]
    assert viewer.get("/me").json()["view_only"]
    api.get(links["view_link"])
    viewer.get(links["link"])
    assert [client.get("/me").json()["view_only"] for client in (api, viewer)] == [False, False]


def test_a_revoked_browser_loses_its_stream_and_the_link_that_it_knew(table, api):
    other = table.client()
    number = next(its["id"] for its in other.get("/pairings").json()["pairings"] if its["this"])
    with other.stream("GET", "/view.mjpeg") as film, other.stream("GET", "/events") as events:
        assert api.delete(f"/pairings/{number}").is_success
        film.read(), events.read()  # Each comes to an end.
    other.get(table.link)
    assert (other.get("/state").status_code, api.delete(f"/pairings/{number}").status_code) == (401, 404)
    other.get(api.get("/pairings").json()["link"])
    assert (other.get("/state").status_code, api.get("/pairings/link.svg").text[:5]) == (200, "<?xml")


def test_a_pairing_outlasts_a_restart(table, api):
    cookies, port = api.cookies, int(table.url.rpartition(":")[2])
    table.stop()
    again = table.start(port=port).client(paired=False)
    again.cookies = cookies
    assert again.get("/state").status_code == 200


def test_stored_view_only_pairings_stay_view_only(request):
    stored = Pairings.load(request.config.rootpath / "tests/fixtures/view-only-1/pairings.json")
    assert ([stored.find("tablet")], [stored.find("television")]) == (stored.pairings, stored.viewers)
