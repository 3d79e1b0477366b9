import httpx
import pytest

from tests.device.web.table import PATIENCE_S, Table


@pytest.fixture
def demo(demo_link):
    with httpx.Client(base_url=demo_link.partition("/pair")[0] + "/api/v1", trust_env=False, timeout=PATIENCE_S) as api:
        api.get(demo_link)
        yield api


def test_a_visitor_takes_a_seat_and_is_refereed_and_nothing_is_kept(demo, home):
    def verdicts():
        return [its for its in demo.get("/games/live").json()["verdicts"] if 2 in its["seats"]]

    assert "no seat" in demo.post("/demo/press", json={"button": "slap"}).json()["error"]
    assert demo.post("/demo/game", json={"seat": 4}).status_code == 409
    assert demo.post("/demo/game", json={"seat": 2}).is_success
    Table.until(
        lambda: (state := demo.get("/state").json())["visitor"] == 2 and state["game"] and state["game"]["round"]
    )
    demo.post("/demo/press", json={"button": "slap"})
    assert Table.until(verdicts)[0]["outcome"] in ("slip", "early", "void")  # It had no callout.
    assert demo.post("/corrections", json={"type": "pause"}).is_success
    assert demo.post("/demo/press", json={"button": "slap"}).status_code == 409  # It would be fined on resuming.
    assert "button" not in demo.get("/state").json()["prompt"]["text"]
    assert demo.post("/corrections", json={"type": "end"}).is_success
    assert (state := demo.get("/state").json())["phase"] == "over"
    assert demo.post("/demo/game", json={"seat": None}).is_success
    assert demo.get("/state").json()["game"]["key"] != state["game"]["key"]
    assert "real table" in demo.post("/teach", json={"deck": "ours"}).json()["error"]
    assert demo.put("/settings", json={"count": True}).is_success
    assert (demo.get("/games").json()["games"], home.exists()) == ([], False)
