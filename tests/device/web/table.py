"""The real `slapref play` and its server on another thread, with a family that does as the test says."""

import re
import threading
import time
from concurrent.futures import Future
from queue import Empty, SimpleQueue

import httpx

from device.app import opening
from device.cli.play import play
from device.wording.prompts import Prompt
from tests.device.app.family import FRAME_NS, Family

PATIENCE_S = 60


def correct(api, kind, /, **more):
    """Asks for a correction to the game as it now is."""
    game = api.get("/state").json()["game"] or {"key": "none", "revision": 0}
    return api.post("/corrections", json={"type": kind, "game": game["key"], "revision": game["revision"], **more})


class Table(Family):
    """`do(table.flip(...))` runs any of the family's steps. Between them, time passes at about its real pace."""

    def __init__(self, monkeypatch):
        super().__init__(None, monkeypatch)
        monkeypatch.setattr(opening.signal, "signal", lambda *_: None)  # Only the main thread may set them.
        monkeypatch.setattr("gc.freeze", lambda: None)
        self._orders, self._stirred, self._clients = SimpleQueue(), threading.Event(), []
        self._ended = None

    def start(self, **options):
        self._steps, self._ended, before = self._obey(), Future(), len(self.said)
        threading.Thread(target=self._play, kwargs={"port": 0} | options, daemon=True).start()
        self.do(self.wait(0.1))
        self.link = re.findall(r"http://\S+code=\S+", "\n".join(self.said[before:]))[0]
        self.url = self.link.partition("/pair")[0]
        return self

    def stop(self):
        for client in self._clients:
            client.close()
        if self._ended:
            self._orders.put(None)
            ended, self._ended = self._ended, None
            ended.result(PATIENCE_S)

    def _play(self, **options):
        ended = self._ended
        try:
            ended.set_result(play(**options))
        except BaseException as error:
            ended.set_exception(error)

    def wake(self):
        self._stirred.set()

    def _obey(self):
        while True:
            try:
                order = self._orders.get_nowait()
            except Empty:
                self._stirred.wait(FRAME_NS / 1e9)
                self._stirred.clear()
                yield
                continue
            if order is None:
                return
            steps, done = order
            try:
                yield from steps
                done.set_result(None)
            except AssertionError as error:
                done.set_exception(error)

    def do(self, *steps):
        for its in steps:
            self._orders.put((its, done := Future()))
            self._stirred.set()
            self.until(lambda: done.done() or self._ended.done())
            (done if done.done() else self._ended).result()

    def now(self, deed, *arguments, **more):
        """One of the family's deeds that takes no time, such as `claim` or `lay`."""
        self.do(deed(*arguments, **more) for _ in [0])

    @staticmethod
    def until(check):
        deadline = time.monotonic() + PATIENCE_S
        while not (found := check()):
            assert time.monotonic() < deadline, "it never happened"
            time.sleep(0.03)
        return found

    def client(self, paired=True):
        self._clients.append(client := httpx.Client(base_url=f"{self.url}/api/v1", trust_env=False, timeout=PATIENCE_S))
        if paired:
            client.get(self.link)
        return client

    def begin(self):
        self.do(self.tap(), self.hears(Prompt.FLIP), self.wait(0.2))

    def green_wins(self):
        """Piles 1 and 2, by 26 ms from Purple."""
        self.do(self.flip("red-3", "blue-3", "gator-1"))
        self.now(lambda: (self.claim(1, "bananas"), self.claim(3, "bananas", after_ms=26)))
        self.do(self.hears("ms behind"))
