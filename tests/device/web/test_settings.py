import pytest

from device.settings import config
from device.settings.config_edit import save_changes

OWN_FILE = """\
\ufeff# Our table.\r
Buttons = "gpio"\r
\r
[Rules]\r
Tie-Window-ms = 20 # Gran's idea.\r
time_limit_s = 300\r
\r
[[seats]] # By the window.\r
name = "Ada"\r
[[seats]]\r
"""


def test_settings_are_saved_and_hold_from_the_next_game(table, api):
    table.begin()
    seats = api.get("/settings").json()["seats"]
    seats[0] |= {"name": " <b>x</b> ", "said_as": "Ex", "head_start_ms": 400}
    seats[2] |= {"needs_callout": False}
    saved = api.put("/settings", json={"seats": seats, "rules": {"time_limit_s": 60}, "count": True}).json()
    assert (saved["seats"][0]["name"], saved["rules"]["tie_window_ms"], saved["count"]) == ("<b>x</b>", 10, True)
    stored = config.load()
    assert (stored.player(1).head_start_ms, stored.said_as, stored.seats[1].name) == (400, {1: "Ex"}, None)
    table.green_wins()
    api.post("/corrections", json={"type": "end"})
    table.do(table.take())
    assert api.post("/start", json={}).is_success
    table.do(table.hears("Flip!"), table.wait(0.2))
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
        ({"deck": "../x"}, "no such deck"),
    ):
        assert cause in api.put("/settings", json=changes).json()["error"]
    assert (api.get("/settings").json(), (home / "config.toml").exists()) == (before, False)


@pytest.mark.parametrize("text", [OWN_FILE, "seats = [{name = 'Ada'}, {}]\nrules.time_limit_s = 300"])
def test_the_owners_file_keeps_its_comments_and_spelling(tmp_path, text):
    (path := tmp_path / "config.toml").write_bytes(text.encode())
    fields = (before := config.load(path)).model_dump()
    fields["rules"] |= {"tie_window_ms": 0, "time_limit_s": None}
    fields["seats"][1]["name"] = '"; x = 1'
    fields["sound"]["count"] = True
    save_changes(path, before, after := config.Config.model_validate(fields))
    assert config.load(path) == after
    assert path.read_text().count("#") == text.count("#")
