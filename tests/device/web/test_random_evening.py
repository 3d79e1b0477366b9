"""Two phones and the buttons do random things. Every answer must be true, and every view of the game must agree."""

import csv
import io
import os
from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest

from device.settings import config
from device.wording.prompts import Prompt
from tests.device.web.table import correct
from tests.device.web.test_table import choose

PAIRS = (("red-3", "blue-3", "gator-1"), ("blue-2", "red-2", "gator-4"))
NO_PAIRS = (("red-1", "red-4", "gator-2"), ("blue-4", "blue-1", "gator-3"))
NAMES = ("Ada", "ada", "Ben", "Cleo", "Dev", "Eve")


def facts(state):
    """What a correction can change."""
    game = state["game"]
    return game and (
        [its["draw_cards"] for its in game["players"]],
        [its["cards"] for its in game["piles"]],
        *(game[key] for key in ("key", "paused", "result", "revision")),
    )


class Phone:
    """It acts on what it last looked at, which may be out of date."""

    def __init__(self, table):
        self.api = table.client()
        self.look()

    def look(self):
        self.game, self.settings = self.api.get("/state").json()["game"], self.api.get("/settings").json()


class Evening:
    def __init__(self, table, slapref, rng):
        self.table, self.slapref, self.rng, self.flips = table, slapref, rng, 0
        self.outcomes = set()
        self.connect()

    def connect(self):
        self.phones = [Phone(self.table), Phone(self.table)]
        self.api = self.phones[0].api

    @property
    def state(self):
        return self.api.get("/state").json()

    def verdicts(self):
        return self.api.get("/games/live").json()["verdicts"]

    def get_playing(self):
        if self.state["phase"] == "over":
            self.table.do(self.table.take())
        while (state := self.state)["phase"] != "playing" or state["prompt"]["choices"]:
            if state["game"] and state["game"]["question"]:
                self.answer(state)
            elif state["prompt"]["choices"]:
                choose(self.table, self.api, "no" if state["prompt"]["text"] == Prompt.PRACTISE else "yes")
            elif state["phase"] != "spots":
                self.table.do(self.table.take())
                assert self.api.post("/start", json={}).is_success
            self.table.do(self.table.wait(0.5))

    def answer(self, asked):
        seat = self.rng.randint(1, 3)
        sent = {"prompt": asked["prompt"]["id"], "choice": f"seat-{seat}"}
        assert [phone.api.post("/answer", json=sent).status_code for phone in self.phones] == [200, 409]
        assert self.state["game"]["result"]["winners"] == [seat]
        self.check()

    # The steps.

    def play_a_round(self):
        table, self.flips, pair = self.table, self.flips + 1, self.rng.random() < 0.6
        correct(self.api, "resume")
        table.do(table.wait(0.5), table.flip(*(PAIRS if pair else NO_PAIRS)[self.flips % 2]))
        table.now(table.claim, self.rng.randint(1, 3), "bananas")
        table.do(table.wait(0.5), *[table.take(1, 2)] * pair, table.wait(1))

    def use_the_referees_button(self):
        table, rng = self.table, self.rng
        table.do(
            rng.choice([table.tap(2), table.tap(3), table.hold(0.6, with_slap=rng.randint(1, 3))]), table.wait(0.6)
        )

    def look_again(self):
        self.rng.choice(self.phones).look()

    def correction_from(self, phone):
        rng, game = self.rng, phone.game or self.state["game"]
        verdict, seat = rng.choice([game["undo"], game["redo"], None]), rng.randint(1, 3)
        number, held = verdict["verdict"] if verdict else 1, game["players"][seat - 1]["draw_cards"]
        counts = [{"seat": seat, "cards": rng.choice([max(4, held - 1), 60]), "was": held}]
        kinds = {
            "undo": {"verdict": number},
            "redo": {"verdict": number},
            "give": {"verdict": number, "seat": seat},
            "counts": {"draw_cards": counts, "piles": [{"spot": 3, "cards": 1}] * rng.randint(0, 1)},
            "pause": {},
            "resume": {},
            "end": {},
        }
        (kind,) = rng.choices(list(kinds), [4, 4, 4, 4, 1, 1, 0.7])
        return {"type": kind, "game": game["key"], "revision": game["revision"], **kinds[kind]}

    def correct(self):
        """Half the time both phones send the same thing at once, and then only one may be granted."""
        sent, before = self.correction_from(self.rng.choice(self.phones)), self.state
        with ThreadPoolExecutor() as together:
            phones = self.phones[: self.rng.randint(1, 2)]
            answers = list(together.map(lambda phone: phone.api.post("/corrections", json=sent), phones))
        statuses, after = sorted(answer.status_code for answer in answers), self.state
        self.outcomes.add((sent["type"], statuses[0]))
        assert statuses[0] in (200, 409), answers[0].text
        if statuses[0] == 409:
            assert facts(after) == facts(before), (sent, answers[0].text)
            return
        assert sent["game"] == before["game"]["key"]
        if sent["type"] == "counts":
            (count,) = sent["draw_cards"]
            seen = [state["game"]["players"][count["seat"] - 1]["draw_cards"] for state in (before, after)]
            assert seen == [count["was"], count["cards"]]
            return
        assert statuses[1:] in ([], [409]), sent
        if "verdict" in sent:
            verdict = self.verdicts()[sent["verdict"] - 1]
            assert (verdict["status"] == "undone") == (sent["type"] == "undo")
            assert verdict["seats"] == [sent.get("seat", verdict["seats"][0])]
        elif sent["type"] == "end":
            assert after["phase"] == ("over" if before["game"]["id"] else "lobby")
        else:
            assert after["game"]["paused"] == (sent["type"] == "pause")

    def change_a_setting(self):
        """The phone sends all the settings as it last saw them, with one changed. Only that one may change."""
        phone, before = self.rng.choice(self.phones), self.api.get("/settings").json()
        key, value = self.rng.choice(["tie_window_ms", "callout_window_ms"]), self.rng.randrange(100, 150)
        sent = {"revision": phone.settings["revision"], "rules": phone.settings["rules"] | {key: value}}
        status = phone.api.put("/settings", json=sent).status_code
        self.outcomes.add(("settings", status))
        changed = status == 200 and value != phone.settings["rules"][key]
        assert self.api.get("/settings").json()["rules"] == before["rules"] | ({key: value} if changed else {})

    def rename(self):
        def names():
            players = self.api.get("/players").json()["players"]
            return {its["id"]: its["name"] for its in players}, self.api.get("/settings").json()["seats"]

        (before, seats), name = names(), self.rng.choice(NAMES)
        if before:
            player = self.rng.choice(sorted(before))
            answer = self.rng.choice(self.phones).api.patch(f"/people?name={before[player]}", json={"name": name})
            self.outcomes.add(("rename", answer.status_code))
            assert names()[0] == before | {player: name} if answer.is_success else names() == (before, seats)

    def restart(self):
        before, settings = self.state, self.api.get("/settings").json()
        verdicts = before["game"] and self.verdicts()
        self.table.stop()
        self.table.start()
        self.connect()
        assert self.api.get("/settings").json() == settings
        if before["phase"] == "playing" and before["game"]["id"]:
            self.get_playing()
            assert self.state["game"]["id"] == before["game"]["id"]
            assert facts(self.state)[:2] == facts(before)[:2]
            assert [its["status"] for its in self.verdicts()] == [its["status"] for its in verdicts]

    # What must always hold.

    def check(self):
        state, settings = self.state, self.api.get("/settings").json()
        assert state["revisions"]["settings"] == settings["revision"]
        assert config.load().rules.tie_window_ms == settings["rules"]["tie_window_ms"]
        if not (game := state["game"]) or not game["id"]:
            return
        *rulings, replayed = self.slapref("replay", game["id"], "--json").lines
        assert replayed["match"]
        live, logged = self.verdicts(), self.slapref("history", "--json").lines[0]
        assert (logged["game"], logged["verdicts"]) == (game["id"], len(live))
        assert logged["winners"] == (game["result"]["winners"] if game["result"] else [])
        rows = csv.DictReader(io.StringIO(self.api.get("/export/verdicts.csv").text.lstrip("\ufeff")))
        exported = [(row["outcome"], row["status"]) for row in rows if int(row["game"]) == game["id"]]
        assert exported == [(its["outcome"], its["status"]) for its in live]
        if game["fresh"]:
            counts = next(line["draw_cards"] for line in reversed(rulings) if "draw_cards" in line)
            assert counts == logged["draw_cards"] == [its["draw_cards"] for its in game["players"]]


def run(table, slapref, seed, steps):
    evening = Evening(table, slapref, rng := Random(seed))
    weights = {
        evening.play_a_round: 3,
        evening.use_the_referees_button: 2,
        evening.correct: 9,
        evening.look_again: 6,
        evening.change_a_setting: 3,
        evening.rename: 2,
        evening.restart: 0.7,
    }
    for step in rng.choices(list(weights), list(weights.values()), k=steps):
        evening.get_playing()
        step()
        if step != evening.look_again:
            evening.check()
    return evening.outcomes


@pytest.mark.parametrize("seed", range(int(os.environ.get("SLAPREF_SEEDS", "1"))))
def test_every_answer_is_true_and_state_log_replay_and_export_agree(table, slapref, monkeypatch, seed):
    monkeypatch.setattr("device.web.guard.PAIRED_RATE", (10_000, 10_000))
    outcomes = run(table, slapref, seed, steps=70)
    assert {status for _, status in outcomes} >= {200, 409}
