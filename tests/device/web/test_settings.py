from device.settings import config
from device.wording.prompts import Prompt
from tests.device.web.table import correct


def test_settings_are_saved_and_hold_from_the_next_game(table, api):
    table.begin()
    seats = api.get("/settings").json()["seats"]
    seats[0] |= {"name": " <b>x</b> ", "said_as": "Ex", "head_start_ms": 400}
    seats[2] |= {"needs_callout": False}
    saved = api.put("/settings", json={"seats": seats, "rules": {"time_limit_s": 60}, "sound": {"count": True}}).json()
    assert (saved["seats"][0]["name"], saved["rules"]["tie_window_ms"], saved["sound"]["count"]) == (
        "<b>x</b>",
        10,
        True,
    )
    stored = config.load()
    assert (stored.player(1).head_start_ms, stored.said_as, stored.seats[1].name) == (400, {1: "Ex"}, None)
    table.green_wins()
    correct(api, "end")
    table.do(table.take())
    assert api.post("/start", json={}).is_success
    table.do(table.hears(Prompt.FLIP), table.wait(0.2))
    game = api.get("/state").json()["game"]
    assert (game["players"][0]["name"], game["seconds_left"]) == ("<b>x</b>", 60)


def test_bad_settings_name_the_cause_and_change_nothing(api, home):
    before = api.get("/settings").json()
    for changes, cause in (
        ({"rules": {"tie_window_ms": 900}}, "from 0 to 200"),
        ({"rules": {"tie_window": 9}}, "unknown key"),
        ({"seats": [{}]}, "5 seats"),
        ({"seats": [{"name": "Al"}, {"name": "al"}, {}, {}, {}]}, "used twice"),
        ({"seats": [{"name": "a\nb"}, {}, {}, {}, {}]}, "printable"),
        ({"seats": [{"slap": 4}, {}, {}, {}, {}]}, "unknown key"),
        ({"game": "whist"}, "no game called"),
        ({"deck": "../x"}, "no such deck"),
    ):
        assert cause in api.put("/settings", json=changes).json()["error"]
    assert (api.get("/settings").json(), (home / "config.toml").exists()) == (before, False)


def test_two_phones_keep_each_others_changes_and_a_clash_is_refused(api):
    def save(**rules):
        return api.put("/settings", json={**seen, "rules": seen["rules"] | rules})

    seen = {key: value for key, value in api.get("/settings").json().items() if key != "decks"}
    assert [save(tie_window_ms=20).status_code, save(cool_off=True).status_code] == [200, 200]
    assert save(tie_window_ms=30).status_code == 409
    assert (config.load().rules.tie_window_ms, config.load().rules.cool_off) == (20, True)


def test_with_the_switch_off_no_picture_reaches_the_disk(table, api, home):
    assert api.put("/settings", json={"records": {"keep_pictures": False}}).is_success
    table.begin()
    table.green_wins()
    assert api.get("/games/1/verdicts/1/picture.jpg").is_success  # From memory, to settle an argument.
    table.stop()
    assert list(home.rglob("*.jpg")) == []
