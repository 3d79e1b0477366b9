"""A client written for the first release: with the steps in CHANGELOG.md, it uses every route that it had."""

import re
from collections import defaultdict

from device.wording.prompts import Prompt
from tests.device.web.test_table import choose, events


def keys_of(value, path=""):
    """Every key's path, with the type of its value. Null is left out, since it may stand for any type."""
    if isinstance(value, dict):
        return {its for key in value for its in keys_of(value[key], f"{path}.{key}")} | {f"{path} object"}
    if isinstance(value, list):
        return {its for item in value for its in keys_of(item, f"{path}[]")} | {f"{path} list"}
    kinds = {bool: "boolean", int: "number", float: "number", str: "text"}
    return {path} if value is None else {path, f"{path} {kinds[type(value)]}"}


class FirstClient:
    def __init__(self, table):
        self.table, self.api, self.given = table, table.client(), defaultdict(set)

    def ask(self, method, path, body=None, api=None):
        response = (api or self.api).request(method, path, json=body)
        route = re.sub(r"/(\d+|[\w-]{22})(?=$|[/.])", "/N", path.partition("?")[0])
        given = self.given[f"{method} {route}" + (f" {body['type']}" if "type" in (body or {}) else "")]
        kind = response.headers["content-type"].partition(";")[0]
        given.add(f"{response.status_code} {kind}")
        if kind == "text/csv":
            given |= {f"column {its}" for its in response.text.lstrip("\ufeff").splitlines()[0].split(",")}
        elif kind == "application/json":
            given |= keys_of(reply := response.json())
            return reply
        return None

    def get(self, *paths):
        return [self.ask("GET", path) for path in paths][-1]

    def correct(self, kind, /, **more):
        game = self.api.get("/state").json()["game"]
        self.ask("POST", "/corrections", {"type": kind, "game": game["key"], "revision": game["revision"], **more})
        return self.get("/state")

    def use_everything(self):
        for part in (self.set_up, self.play, self.read_the_records, self.teach, self.pair):
            part()
        return {route: sorted(given) for route, given in sorted(self.given.items())}

    def set_up(self):
        spots = [{"x": its["x"], "y": its["y"]} for its in self.get("/view.jpg", "/settings", "/state")["spots"]]
        seats = [{"name": None, "said_as": None, "head_start_ms": 0, "needs_callout": True} for _ in range(5)]
        seats[4] |= {"name": "Eve", "said_as": "Eev"}
        rules = {"tie_window_ms": 5, "time_limit_s": 600}
        self.ask("PUT", "/settings", {"seats": seats, "rules": rules, "sound": {"count": False}, "deck": "slapref"})
        self.ask("PUT", "/seats", {"seats": [1, 2, 3]})
        self.ask("PUT", "/spots", {"spots": spots})
        with self.api.stream("GET", "/events") as stream:
            for name, data in events(stream):
                self.given[f"event {name}"] |= keys_of(data) if name != "ping" else set()
                if name == "said":
                    break
                self.ask("POST", "/say-name", {"seat": 1})
        self.get(data["audio"].removeprefix("/api/v1"))
        with self.api.stream("GET", "/view.mjpeg") as stream:
            self.given["GET /view.mjpeg"].add(f"{stream.status_code} {stream.headers['content-type']}")
        self.ask("POST", "/button-test", {})
        self.table.do(self.table.wait(0.2))
        prompt = self.get("/state")["prompt"]
        self.ask("POST", "/answer", {"prompt": prompt["id"], "choice": "yes"})

    def play(self):
        table = self.table
        self.ask("POST", "/start", {})
        table.do(table.hears(Prompt.FLIP), table.wait(0.2))
        table.green_wins()
        self.get("/state", "/games/live", "/games/live/verdicts/1", "/games/live/verdicts/1/picture.jpg")
        self.correct("give", seat=2)
        self.get("/games/live/verdicts/1")
        self.correct("give", seat=1, verdict=1)
        table.do(table.take(1, 2), table.wait(1), table.flip("red-2", "blue-2", "gator-3"))
        table.now(lambda: (table.claim(1, "bananas"), table.claim(3, "bananas", after_ms=26)))
        table.do(table.hears("ms behind"))
        self.correct("counts", draw_cards=[{"seat": 2, "cards": 16}])
        piles = self.correct("counts", piles=[{"spot": 3, "cards": 2}])["game"]["piles"]
        (picture,) = self.correct("name-card", card=piles[2]["top"]["card"], kind="gator-4")["new_pictures"]
        self.get(picture["picture"].removeprefix("/api/v1"))
        for kind in ("pause", "pause", "resume", "end", "undo"):
            self.correct(kind)
        self.ask("POST", "/new-pictures", {"keep": False})

    def read_the_records(self):
        self.table.until(lambda: any(its["winners"] for its in self.api.get("/games").json()["games"]))
        player = self.get("/games/1", "/games/1/verdicts/2", "/players")["players"][0]["id"]
        self.get(f"/games?before=2&limit=5&player={player}", f"/players/{player}")
        self.get(*(f"/export/{what}.{kind}" for what in ("games", "verdicts") for kind in ("csv", "json")))
        self.ask("DELETE", "/games/1")
        self.get("/games/1")

    def teach(self):
        self.ask("POST", "/teach", {"deck": "ours"})
        self.table.until(lambda: (self.get("/state")["teaching"] or {}).get("asking"))
        choose(self.table, self.api, "no")
        self.table.until(lambda: self.get("/state")["phase"] == "lobby")

    def pair(self):
        stranger = self.table.client(paired=False)
        self.ask("GET", f"/pairing/{self.ask('POST', '/pairing', {}, stranger)['ticket']}", api=stranger)
        self.ask("DELETE", f"/pairings/{self.get('/pairings/link.svg', '/pairings')['pairings'][0]['id']}")
        self.get("/state")
