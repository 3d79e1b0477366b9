import pytest

from device.app import pairing
from device.speech.prompts import Prompt


@pytest.fixture
def stranger(table):
    return table.client(paired=False)


def ask(stranger):
    asked = stranger.post("/pairing", json={}).json()
    return f"/pairing/{asked['ticket']}", [(its["seat"], its["button"]) for its in asked["presses"]]


def test_the_right_buttons_let_in_the_browser_that_asked_and_start_nothing(table, stranger):
    ticket, presses = ask(stranger)
    table.do(table.hears(Prompt.PAIRING), *(table.press(*press) for press in presses[:-1]))
    assert stranger.get(ticket).json() == {"status": "waiting", "pressed": 4}
    assert stranger.get("/state").status_code == 401
    table.do(table.press(*presses[-1]), table.hears(Prompt.PAIRED))
    onlooker = table.client(paired=False)
    assert onlooker.get("/pairing/guess").json()["status"] == "failed"
    assert stranger.get(ticket).json()["status"] == "paired"
    assert onlooker.get(ticket).json()["status"] == "failed"
    assert (stranger.get("/state").json()["phase"], onlooker.get("/state").status_code) == ("lobby", 401)


@pytest.mark.parametrize("instead", ["slap", "tap", "wrong callout", "nothing"])
def test_no_ordinary_press_lets_a_stranger_in(table, stranger, instead):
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
        assert "Another phone" in stranger.post("/pairing", json={}).json()["error"]
        table.do(table.press(1))
    assert "too many" in stranger.post("/pairing", json={}).json()["error"]
    table.begin()
    assert "between games" in stranger.post("/pairing", json={}).json()["error"]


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
