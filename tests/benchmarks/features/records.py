"""The routes for records, people and the box, on a real `slapref play`."""

import base64
import io
import os
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import soundfile

from tests.benchmarks.features.api import Api, saving
from tests.benchmarks.features.timings import Job, processor_s, wait_until_idle
from tests.benchmarks.long_log import FAMILY, SIZES, names
from tests.benchmarks.real_play import playing

LISTS, EDITS = Job(1, grows=True), Job(1, grows=True)  # A change to a person rewrites the roster.
DISCARD = saving(Path(os.devnull))
SLOW = ("/standings/progress?game=go-bananas&since=2024-02-01", "/players", "/export/verdicts.csv", "/backup")
WATCHED_S, HELD_UP = 2, Job(0.1)


def time_records(timings, home):
    size = SIZES[timings.size]
    with playing(home, "--buttons-only") as (process, link), Api(timings, link, process) as api:
        _time_first_check(timings, api, process)
        for part in (_read, _export, _correct, _people, _events, _set_up):
            part(api, size)
        _time_waits(timings, api, link)
        _whole_box(api, home, timings)


def _time_first_check(timings, api, process):
    """A change to the records brings it forward."""
    season = api.timed("POST /seasons", json={"name": "Spring", "since": "2024-03-01", "until": "2024-05-31"})
    before_s = processor_s(process)
    wait_until_idle(process)
    timings.add("checking the log, in the background", Job(8, grows=True), processor_s(process) - before_s)
    api.timed("GET /seasons")
    api.timed("GET /standings", params={"season": "Spring"}, job=LISTS, note="for a season")
    api.timed("DELETE /seasons/{season}", season["id"])


def _read(api, size):
    api.timed("GET /games")
    api.timed("GET /games", params={"before": 200, "limit": 100, "player": 1}, note="one player's oldest")
    api.timed("GET /games/{game}", size.games // 2)
    api.timed("GET /games/{game}/verdicts/{number}", size.games - 1, 1)
    api.timed("GET /players", job=LISTS)
    api.timed("GET /players/{player}", 1, job=LISTS)
    api.timed("GET /standings", job=LISTS)
    api.timed("GET /standings", job=LISTS, note="again")
    api.timed("GET /standings/progress", params={"player": 1}, job=LISTS, note="one player's")
    api.timed("GET /standings/progress", job=LISTS)
    api.timed("GET /people", job=LISTS)
    api.timed("GET /rota", job=LISTS)


def _export(api, _):
    api.timed("GET /export/standings.csv", job=LISTS)
    api.timed("GET /export/standings.json", job=LISTS)
    api.timed("GET /export/{what}.{form}", "games", "csv", job=Job(2, grows=True), note="games", read=DISCARD)
    api.timed("GET /export/{what}.{form}", "verdicts", "json", job=Job(25, grows=True), note="verdicts", read=DISCARD)


def _correct(api, size):
    game = api.timed("POST /games", json={"players": FAMILY, "known": FAMILY, "winners": [1]}, job=EDITS)
    api.timed("GET /standings", job=LISTS, note="after another game")
    api.timed("PATCH /games/{game}", game["id"], json={"players": FAMILY[::-1], "date": "2025-05-01"}, job=EDITS)
    api.timed("DELETE /games/{game}", size.games // 2, job=EDITS)


def _people(api, _):
    soundfile.write(sound := io.BytesIO(), np.sin(np.arange(8000) / 5), 16_000, format="WAV")
    recording, ada = {"audio": base64.b64encode(sound.getvalue()).decode()}, {"name": "Ada"}
    api.timed("POST /people", json={"name": "Newcomer"}, job=EDITS)
    api.timed("PATCH /people", params={"name": "Finn"}, json={"name": "Finlay"}, job=EDITS)
    api.timed("PUT /people/recording", params=ada, json=recording, job=EDITS)
    api.timed("GET /people/recording", params=ada)
    api.timed("DELETE /people/recording", params=ada, job=EDITS)
    merge = api.timed("POST /merges", json={"name": "Finlay", "into": "Newcomer", "confirm": True}, job=EDITS)
    api.timed("POST /merges/{merge}/undo", merge["id"], json={"name": "Finn"}, job=EDITS)
    api.timed("PUT /seats", json={"seats": [1, 2, 3]})
    api.timed("POST /rota", job=EDITS)


def _events(api, size):
    wanted = {"name": "Cup", "game": "snap", "seats": [1, 2, 3], "games_each": 3, "present": names(size.people)[:30]}
    event = api.timed("POST /club-events", json=wanted, job=EDITS)
    api.timed("GET /club-events")
    api.timed("GET /club-events/{event}", event["id"])
    api.timed("PATCH /club-events/{event}", event["id"], json={"revision": event["revision"], "games_each": 4})
    api.timed("DELETE /club-events/{event}", event["id"])


def _set_up(api, _):
    for route in ("GET /state", "GET /rules", "GET /settings", "GET /box", "GET /me", "GET /pairings"):
        api.timed(route)
    api.timed("PUT /settings", json={"seats": [{"name": name} for name in FAMILY[:5]]}, job=EDITS)
    api.timed("PUT /box", json={"volume": 0.5}, job=EDITS)
    api.timed("POST /box/buttons", status=409)  # None is plugged in.
    api.timed("DELETE /box/buttons")
    api.timed("GET /pairings/link.svg")
    api.timed("GET /pairings/certificate.pem", status=404)  # Only this machine is served.
    api.timed("PUT /pairings/network", json={"open": False})
    token = api.timed("POST /pairings", json={"name": "Lamp"})
    api.timed("PATCH /pairings/{number}", token["id"], json={"name": "Bell"})
    api.timed("DELETE /pairings/{number}", token["id"])


def _time_waits(timings, api, link):
    """During a game, the longest that the loop takes to refuse a stale answer while something slow is fetched."""

    def fetch(path, until_s):
        with Api(timings, link) as other, other.stream("GET", path) as response:
            for _ in response.raise_for_status().iter_raw():
                if time.monotonic() > until_s:
                    return

    api.put("/seats", json={"seats": [1, 2, 3]}).raise_for_status()
    api.post("/start", json={}).raise_for_status()
    for path in SLOW:
        if timings.wants(feature := f"the loop's worst answer beside GET {path.partition('?')[0]}"):
            with ThreadPoolExecutor() as threads:
                waits_s, fetching = [], threads.submit(fetch, path, time.monotonic() + WATCHED_S)
                while not (waits_s and fetching.done()):
                    waits_s.append(api.post("/answer", json={"prompt": -1, "choice": "no"}).elapsed.total_seconds())
                    time.sleep(0.05)
                fetching.result()
            timings.add(feature, HELD_UP, max(waits_s), f"median {np.median(waits_s):.3f} s")
    game = api.get("/state").json()["game"]
    api.post("/corrections", json={"type": "end", "game": game["key"], "revision": game["revision"]}).raise_for_status()


def _whole_box(api, home, timings):
    file, whole = home.with_name("box.zip"), Job(25, grows=True)
    if timings.wants("POST /box/check"):
        api.timed("POST /box/check", job=Job(8, grows=True))
    api.timed("GET /backup", job=whole, read=saving(file))
    if timings.wants("DELETE /people"):
        api.timed("DELETE /people", params={"name": "Ada"}, job=Job(10, grows=True))
    api.timed("DELETE /pictures", job=Job(3, grows=True))
    if file.exists() and timings.wants("PUT /backup"):
        with file.open("rb") as content:
            api.timed("PUT /backup", content=content, headers={"content-type": "application/zip"}, job=whole)
