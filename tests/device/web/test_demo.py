"""The demo and its server on another thread, in time that passes as fast as the table can be drawn."""

import re
import threading
from concurrent.futures import Future

import httpx
import pytest

from device.app import opening
from device.app.loop import ShutDown
from device.cli import page
from device.cli.demo import demo as run_demo
from device.core.time import MS, SECOND
from device.demo import virtual
from device.demo.mode import INVITATION, LINGER_NS
from device.games.catalog import GAMES
from tests.device.web.table import PATIENCE_S, Table, correct
from tests.device.web.test_table import counts, game
from tests.executors import AtOnce


class Demo:
    def __init__(self, monkeypatch):
        self.now_ns, self._link, self._ended, self._stopping = 1000 * SECOND, Future(), Future(), False
        self._until_ns, self._stirred = self.now_ns, threading.Event()
        monkeypatch.setattr(virtual.Virtual, "now_ns", lambda _: self.now_ns)
        monkeypatch.setattr(virtual.Virtual, "nap", self._nap)
        monkeypatch.setattr(virtual.Virtual, "wake", lambda _: self._stirred.set())
        monkeypatch.setattr(opening, "watching_thread", AtOnce)
        monkeypatch.setattr(opening.signal, "signal", lambda *_: None)  # Only the main thread may set them.
        monkeypatch.setattr(page, "open_browser", self._link.set_result)

    def _nap(self, _):
        if self._stopping:
            raise ShutDown
        if self.now_ns < self._until_ns:
            self.now_ns += 66 * MS
        else:
            self._stirred.wait(0.05)
            self._stirred.clear()

    def start(self, **options):
        def run():
            try:
                self._ended.set_result(run_demo(port=0, **options))
            except BaseException as error:
                self._ended.set_exception(error)

        threading.Thread(target=run, daemon=True).start()
        link = self._link.result(PATIENCE_S)
        self.api = httpx.Client(base_url=re.sub("/pair.*", "/api/v1", link), trust_env=False, timeout=PATIENCE_S)
        self.api.get(link)
        with self.api.stream("GET", "/events") as stream:  # As the page does.
            next(line for line in stream.iter_lines() if line == "event: state")
        return self.api

    def wait(self, seconds):
        self._until_ns = self.now_ns + seconds * SECOND
        Table.until(lambda: self.now_ns >= self._until_ns or self._ended.done())
        assert not self._ended.done(), self._ended.result()
        return self.api.get("/state").json()

    def play_until(self, check, within):
        return next(state for _ in range(within) if check((state := self.wait(1))["game"]))

    def stop(self):
        self._stopping = True
        self.api.close()
        self._ended.result(PATIENCE_S)


@pytest.fixture
def demo(monkeypatch):
    yield (demo := Demo(monkeypatch))
    demo.stop()


def test_a_visitor_takes_a_seat_and_is_refereed_and_nothing_is_kept(demo, home):
    api = demo.start(players=3, seed=11)
    assert api.post("/demo/press", json={"button": "slap"}).json()["reason"] == "not-seated"
    assert api.post("/demo/game", json={"seat": 4}).status_code == 409
    assert api.post("/demo/game", json={"seat": 2}).is_success
    state = demo.play_until(lambda game: game["round"] == 2, within=20)
    assert (state["visitor"], state["problems"]) == (2, [])
    api.post("/demo/press", json={"button": "slap"})  # With no callout.
    demo.wait(3)
    (outcome,) = (its["outcome"] for its in api.get("/games/live").json()["verdicts"] if 2 in its["seats"])
    assert outcome in ("slip", "early")
    assert correct(api, "pause").is_success
    assert api.post("/demo/press", json={"button": "slap"}).status_code == 409  # It would be fined on resuming.
    assert "button" not in demo.wait(0.2)["prompt"]["text"]
    assert correct(api, "resume").is_success
    assert correct(api, "end").is_success
    assert "real table" in api.post("/teach", json={"deck": "ours"}).json()["error"]
    assert api.put("/settings", json={"sound": {"count": True}}).is_success
    assert (api.get("/games").json()["games"], home.exists()) == ([], False)


def test_the_players_follow_corrections_to_the_end_and_another_game_stays_on_offer(demo):
    api = demo.start(players=3, seed=1)
    verdict = demo.play_until(lambda game: game["verdict"], within=60)["game"]["verdict"]
    assert correct(api, "give", seat=verdict["seats"][0] % 3 + 1).is_success
    demo.wait(3)
    held = [{"seat": seat, "cards": cards} for seat, cards in enumerate((40, 1, 1), 1)]
    assert correct(api, "counts", draw_cards=held).is_success
    over = demo.play_until(lambda game: game["result"] and game["result"]["winners"], within=120)
    assert [seat for seat, cards in enumerate(counts(api), 1) if cards] == over["game"]["result"]["winners"]
    demo.now_ns += 2 * LINGER_NS
    assert demo.wait(0.2)["prompt"]["text"] == INVITATION
    assert api.post("/demo/game", json={"seat": None}).is_success
    assert (game(api)["key"] != over["game"]["key"], game(api)["result"]) == (True, None)


def test_every_game_with_cards_can_be_chosen_on_the_page(demo):
    api = demo.start(players=2, seed=1)
    for name, its in GAMES.items():
        assert api.post("/demo/game", json={"seat": 1, "game": name}).is_success == bool(its.kinds)
        if its.kinds:
            playing = demo.play_until(lambda game: any(pile["top"] for pile in game["piles"]), within=8)["game"]
            assert (playing["rules"], playing["deck"]) == (name, api.get("/settings").json()["deck"])
