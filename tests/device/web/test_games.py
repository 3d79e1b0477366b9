import csv
import io

import cv2
import numpy as np
import pytest

from device.settings import config
from tests.device.web.table import correct


def finish_game(table, api):
    correct(api, "end")
    table.do(table.take())
    api.put("/seats", json={"seats": [1, 2, 3]})  # Back to the lobby.


def test_a_photo_finish_has_the_frame_the_pair_and_every_seats_times(table, api):
    api.put("/settings", json={"seats": [{}, {}, {"head_start_ms": 100}, {}, {}]})
    table.begin()
    table.do(table.flip("red-3", "gator-1", "blue-3"))
    table.now(lambda: (table.claim(1, "bananas"), table.claim(3, "bananas", 74), table.claim(2, "splat", 300)))
    table.do(table.hears("ms behind"), table.take(1, 3), table.wait(1))
    finish = api.get("/games/live/verdicts/1").json()
    keys = ("name", "part", "slap_ms", "head_start_ms", "counts_ms", "callout", "callout_ms")
    assert [[lane[key] for key in keys] for lane in finish["lanes"]] == [
        ["Purple", "won", 100, 100, 0, "bananas", 130],
        ["Green", "runner-up", 26, 0, 26, "bananas", 56],
        ["Yellow", "other", 326, 0, 326, "splat", 356],
    ]
    assert (finish["tie_window_ms"], finish["cards_ms"]) == (10, pytest.approx(-1200, abs=150))
    assert "A head start comes off" in finish["rule"]
    assert [(its["kind"], its["marked"]) for its in finish["picture"]["piles"]] == [
        ("red-3", True),
        ("gator-1", False),
        ("blue-3", True),
    ]
    jpeg = api.get(table.url + finish["picture"]["url"]).content
    at_slap, now = (cv2.imdecode(np.frombuffer(its, np.uint8), 1) for its in (jpeg, api.get("/view.jpg").content))
    x, y = (np.mean(finish["picture"]["piles"][0]["corners"], 0) * now.shape[1::-1]).astype(int)
    assert cv2.absdiff(at_slap, now)[y - 20 : y + 20, x - 20 : x + 20].mean() > 20  # The pile has since been taken.

    correct(api, "give", seat=1)
    table.stop()
    api = table.start().client()
    stored = api.get("/games/1/verdicts/1").json()
    assert (stored["headline"], stored["gap_ms"], stored["announced"]["seats"]) == ("Green wins!", None, [3])
    assert [(lane["seat"], lane["part"]) for lane in stored["lanes"]] == [(3, "overruled"), (1, "won"), (2, "other")]
    assert [its["corrected"] for its in api.get("/games/1").json()["counts"]] == [False, False, True]
    assert api.get(table.url + stored["picture"]["url"]).content == jpeg


def test_slips_and_buttons_only_races_have_a_finish_too(table, api):
    table.begin()
    table.do(table.flip("red-1", "red-2", "red-4"), table.press(2), table.hears("  Oops, Yellow!"))
    slip = api.get("/games/live/verdicts/1").json()
    assert (
        "No callout" in slip["detail"] and "press the button" in slip["rule"],
        [its["marked"] for its in slip["picture"]["piles"]],
    ) == (True, [False] * 3)
    table.camera_problem = "The cable is out."
    table.do(table.hears("Buttons only"), table.press(3), table.hears("Purple slapped first"))
    first, state = api.get("/games/live/verdicts/1").json(), api.get("/state").json()
    assert (first["picture"], [lane["part"] for lane in first["lanes"]]) == (None, ["first", "none", "none"])
    assert (state["problems"], state["camera"], api.get("/view.jpg").status_code) == (["The cable is out."], None, 404)


def test_records_follow_a_game_through_renaming_export_and_deletion(table, api, home):
    table.begin()
    table.green_wins()
    assert api.delete("/games/1").status_code == 409
    finish_game(table, api)
    assert [its["draw_cards"] for its in api.get("/games/1").json()["counts"]] == [[18] * 3, *[[19, 17, 17]] * 2]
    green = api.get("/players").json()["players"][0]
    assert (green["name"], green["wins"]) == ("Green", 1)
    assert api.get(f"/players/{green['id']}").json()["closest"][0]["gap_ms"] == 26

    for name, status in (("", 400), ("yellow", 409), ("Pink" * 11, 400), ("white", 409)):
        assert api.patch("/people?name=Green", json={"name": name}).status_code == status
    assert api.patch("/people?name=Green", json={"name": "=1+1"}).is_success
    assert api.get("/games").json()["games"][0]["players"][0] == config.load().names[1] == "=1+1"
    assert api.get("/games/1/verdicts/1").json()["headline"] == "=1+1 wins!"
    (row,) = csv.DictReader(io.StringIO(api.get("/export/verdicts.csv").content.decode("utf-8-sig")))
    assert (row["names"], api.get("/export/games.json").json()[0]["winners"]) == ("'=1+1", [1])

    table.until(lambda: list(home.glob("pictures/*/*.jpg")))
    assert api.delete("/games/1").is_success
    assert (api.get("/games").json()["games"], list(home.glob("pictures/*/*"))) == ([], [])
    assert api.get("/games/1/verdicts/1/picture.jpg").status_code == 404


def test_what_is_not_there_is_a_plain_error(api):
    huge = "9" * 30
    for path in (
        "games/live",
        "games/x",
        f"games/{huge}",
        "games/1/verdicts/1",
        f"players/{huge}",
        "speech/99.wav",
        "x",
    ):
        assert (path, api.get(f"/{path}").status_code, "error" in api.get(f"/{path}").json()) == (path, 404, True)
    for path in ("games?limit=0", f"games?before={huge}", "games?player=x", "export/games.xls"):
        assert (path, api.get(f"/{path}").status_code) == (path, 400)
    assert (
        api.delete(f"/games/{huge}").status_code
        == api.patch("/people?name=Nobody", json={"name": "A"}).status_code
        == 404
    )


def test_a_late_press_of_any_button_is_in_the_finish_of_a_player_for_whom_one_is_enough(table, api):
    api.put("/settings", json={"seats": [{}, {"needs_callout": False}, {}, {}, {}]}).raise_for_status()
    table.begin()
    table.do(table.flip("red-3", "blue-3", "gator-1"))
    table.now(lambda: (table.claim(1, "bananas"), table.push(2, "splat", after_ms=1200)))
    table.do(table.wait(1.5))
    lane = api.get("/games/live/verdicts/1").json()["lanes"][1]
    assert (lane["name"], lane["part"], lane["slap_ms"], lane["callout"]) == ("Yellow", "other", 1200, None)
