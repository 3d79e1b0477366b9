"""The demo in real time, as its own process."""

import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from tests.device.web.table import Table


@pytest.fixture
def demo():
    command = [Path(sys.executable).with_name("slapref"), "demo", "--port", "0", "--players", "3", "--seed", "1"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, encoding="utf-8", env=os.environ | {"BROWSER": "true"}
    ) as it:
        try:
            link = next(found[0] for line in it.stdout if (found := re.search(r"http://\S+", line)))
            with httpx.Client(base_url=link.partition("/pair")[0] + "/api/v1", trust_env=False, timeout=60) as api:
                api.get(link)
                yield api
        finally:
            it.send_signal(signal.SIGINT)
    assert it.returncode == 0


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
    assert "real table" in demo.post("/teach", json={"deck": "ours"}).json()["error"]
    assert demo.put("/settings", json={"count": True}).is_success
    assert (demo.get("/games").json()["games"], home.exists()) == ([], False)
