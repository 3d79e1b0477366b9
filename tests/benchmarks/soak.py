"""Plays a recording through `slapref play` over and over, with the page open, and watches what the process holds."""

import os
import re
import tempfile
import threading
from dataclasses import replace
from pathlib import Path
from random import Random

import httpx
import pytest
import typer

from device.cli.play import play
from device.core.time import SECOND
from device.decks import deck_store
from device.records.log.store import open_log
from device.records.recordings.recording import Recording
from device.settings.home import log_file, table_file
from device.settings.saved_table import SavedTable
from device.sim import players
from device.wording.prompts import Prompt
from tests.device.app.family import FRAME_NS, Family
from tests.live import ROUGH_CARD
from tests.sim.recorded import record_simulated

EVERY_NS = 300 * SECOND
CARDS = 24
MOST_GROWTH_MB = 25  # From the first half's peak to the second's.


def held():
    """The resident megabytes, and a line that tells all."""
    status = Path("/proc/self/status").read_text()
    resident, threads = (int(re.search(rf"{key}:\s+(\d+)", status)[1]) for key in ("VmRSS", "Threads"))
    files = len(list(Path("/proc/self/fd").iterdir()))
    return resident / 1024, f"{resident / 1024:.0f} MB resident, {threads} threads, {files} open files"


def browse(link, game_ended):
    """As a phone would: it watches a game, looks at the photo finish and the records, and connects again."""
    with httpx.Client(base_url=link.partition("/pair")[0] + "/api/v1", trust_env=False, timeout=60) as api:
        api.get(link)
        for stream in ("/events", "/view.mjpeg") * 1000:
            with api.stream("GET", stream) as response:
                for _ in response.iter_bytes():
                    if game_ended.is_set():
                        break
                    if stream == "/events":
                        api.get("/view.jpg")
            game_ended.clear()
            for path in ("/games/live/verdicts/1", "/games", "/players", "/export/verdicts.csv"):
                api.get(path)


def evening(family, recording, hours, sizes_mb):
    began_ns, game_ended = family.now_ns(), threading.Event()
    link, due_ns = re.search(r"http://\S+", "\n".join(family.said))[0], began_ns + EVERY_NS
    threading.excepthook = lambda _: None  # The browser is cut off at the end.
    threading.Thread(target=browse, args=(link, game_ended), daemon=True).start()
    bare = family.picture
    while family.now_ns() - began_ns < hours * 3600 * SECOND:
        family.picture = bare
        yield from family.wait(2)
        yield from family.tap()
        yield from family.hears(Prompt.FLIP)
        origin_ns = family.now_ns()
        family.add_edges(replace(edge, at_ns=edge.at_ns + origin_ns) for edge in recording.edges)
        for number, family.picture in enumerate(recording.video.frames()):
            if origin_ns + number * SECOND / recording.video.fps >= family.now_ns() + FRAME_NS / 2:
                yield
        yield from family.hears(Prompt.REMATCH, within=10)
        family.forget()
        game_ended.set()
        size_mb, line = held()
        sizes_mb.append(size_mb)
        if family.now_ns() >= due_ns:
            print(f"{(family.now_ns() - began_ns) // (60 * SECOND):4} min: {line}", flush=True)
            due_ns += EVERY_NS


def main(hours: float = 2, seed: int = 0):
    """Time passes as fast as the machine can go. The camera's thread and the sound card are the tests' fakes."""
    with tempfile.TemporaryDirectory() as os.environ["SLAPREF_HOME"], pytest.MonkeyPatch.context() as patch:
        setup = replace(players.usual_setup(4), cards=CARDS)
        folder = Path(os.environ["SLAPREF_HOME"], "recording")
        if not (child := os.fork()):  # So that the memory it takes is not counted.
            record_simulated(players.play(setup, Random(seed).randrange(1000)), seed, folder)
            os._exit(0)
        os.waitpid(child, 0)
        recording, family = Recording(folder, CARDS), Family(lambda *_: play(port=0), patch)
        patch.setattr(deck_store, "load_for_play", lambda *its: replace(deck_store.load(*its), cards=CARDS))
        family.picture = next(recording.video.frames())
        height, width = family.picture.shape[:2]
        spots = {"homes": recording.homes, "card_length": ROUGH_CARD * height, "frame_size": (width, height)}
        SavedTable(deck="slapref", seats=[*setup.seats], **spots).kept_in(table_file()).save()
        family.run(evening(family, recording, hours, sizes_mb := []))
        with open_log(log_file()) as log:
            games = [log.game(number) for number in range(1, log.last_number() + 1)]
        results = {(game.verdicts, tuple(game.draw_cards)) for game in games if game.winners}
        print(f"{len(games)} games, {sum(game.verdicts for game in games)} verdicts, different results: {len(results)}")
    half = len(sizes_mb) // 2
    growth_mb = max(sizes_mb[half:]) - max(sizes_mb[: half or 1])
    print(f"Memory after a game: at most {max(sizes_mb):.0f} MB, and {growth_mb:+.0f} MB in the second half")
    raise typer.Exit(len(results) != 1 or growth_mb > MOST_GROWTH_MB)


if __name__ == "__main__":
    typer.run(main)
