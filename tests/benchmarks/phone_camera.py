"""Chromium films a shared recording for `slapref play`, over TLS and a bad network, in real time.

The page, the server, the loop and the button code are real. It fails unless the rulings are the answer sheet's.
After a drop, it fails unless play stopped and went on, and every ruling is the sheet's or is left to the table.
With both machines starved, it fails on any wrong ruling.
"""

import json
import os
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from functools import partial
from pathlib import Path

import httpx
import numpy as np
import pytest
import typer
from gpiozero.pins.mock import MockFactory
from playwright.sync_api import sync_playwright

from device.app import opening
from device.cli import terminal
from device.cli.play import play
from device.core.rulings import Outcome, Verdict
from device.core.time import MS, SECOND
from device.decks import deck_store
from device.io.panel import open_panel
from device.records.export.json_lines import json_line
from device.records.recordings.recording import Recording
from device.settings.config import Config
from device.settings.home import table_file
from device.settings.saved_table import SavedTable
from device.sim.switches import StampedPin
from device.speech.announcer import Announcer
from device.web.addresses import LOOPBACK, Listeners
from device.wording.prompts import Prompt
from tests.benchmarks.live import slow_down
from tests.conftest import SHARED
from tests.device.app.family import _Silence
from tests.device.web.browser.chromium import CHROMIUM, FLAGS, MISSING, SMALL_PHONE
from tests.filmed import FPS, SPY, FilmClock, camera_flags, number_of, write_film
from tests.relay import Delay, relaying
from tests.waiting import until
from vision.cameras.phone.feed import PhoneFeed
from vision.cameras.phone.stamps import SENSOR_NS
from vision.watching.watcher import Watcher

DECK, LEAD_S, TAIL_S, DROP_S = "scored", 9, 4, 3
APART_NS = 1200 * MS  # Edges that are closer than this keep their spacing to the nanosecond, however the film slips.
EARLY_NS = 20 * MS  # Pins are driven this soon, with their true stamps, as this thread is not as prompt as a kernel.
MOST_SLIP = 0.03  # Of the film's length.
GAP_TOLERANCE_MS = 0.01
UNDECIDED = ("void", "play-on")
THREADS = {"page": "receiving", "phone": "decoding", "MainThread": "refereeing"}


@dataclass(frozen=True)
class Network:
    up: Delay = field(default_factory=Delay)
    down: Delay = field(default_factory=Delay)
    drops: bool = False
    slower: int = 1  # The phone's page and the watcher take this many times as long. The camera keeps its pace.


NETWORKS = {
    "good": Network(),
    "jitter": Network(Delay(0, 300), Delay(0, 300)),
    "slow": Network(Delay(150, 300), Delay(150, 300)),
    "lopsided": Network(Delay(300, 300)),
    "drop": Network(drops=True),
    "starved": Network(Delay(0, 300), Delay(0, 300), slower=12),
}


class Game:
    """One recording, played once."""

    def __init__(self, recording, film, network, drop_at, seed):
        self._recording, self._film, self._network, self._seed = recording, film, network, seed
        self._config = Config(buttons="gpio", rules=recording.setup.rules, seats=[{}] * len(recording.setup.players))
        self._factory, self._clock, self._over = MockFactory(pin_class=StampedPin), FilmClock(), threading.Event()
        slaps = [edge.at_ns for edge in recording.edges if edge.button == "slap" and edge.closed]
        self._drop_ns = slaps[round(drop_at * (len(slaps) - 1))] - SECOND // 2 if network.drops else None
        self._site = self._box = self._patch = None
        self.rulings, self.shots, self.said = [], [], []  # Each ruling with when it was told and its game's origin.
        self.processor_s, self.slip_ms, self.megabits = {}, 0, 0
        self.before_drop = self.seconds = 0

    def play(self):
        SavedTable(deck=DECK, seats=[*self._recording.setup.seats]).kept_in(table_file()).save()
        with pytest.MonkeyPatch.context() as self._patch, ThreadPoolExecutor(1) as family:
            self._wire_up(self._patch)
            playing = family.submit(self._play_along)
            play(port=0, browser=False)
            playing.result()

    def _wire_up(self, patch):
        @contextmanager
        def listen_with_tls(*_):
            with closing(Listeners(*(socket.create_server((LOOPBACK, 0)) for _ in range(2)))) as listeners:
                for listener in (listeners.plain, listeners.tls):
                    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                yield listeners

        def announce(announcer, ruling, announce=Announcer.announce):
            announce(announcer, ruling)
            self.rulings.append((ruling, time.monotonic_ns(), self._site.state.session.origin_ns))

        def take(feed, take=PhoneFeed.take):
            if shot := take(feed):
                self.shots.append((number_of(shot.picture), shot.at_ns, shot.doubt_ns))
            return shot

        def open_camera(box, open_camera=opening.open_camera):
            self._box = box
            box.mailbox.listeners.append(lambda line: self.said.append(line.text))
            open_camera(box)

        cards = self._recording.setup.cards
        self._config.camera.source = "phone"
        patch.setattr("device.settings.config.load", lambda: self._config)
        patch.setattr("device.web.addresses.listen", listen_with_tls)
        patch.setattr("device.cli.page.invitation", lambda site: setattr(self, "_site", site))
        patch.setattr(deck_store, "load_for_play", lambda *named: replace(deck_store.load(*named), cards=cards))
        patch.setattr(opening, "open_panel", partial(open_panel, factory=self._factory))
        patch.setattr(opening, "open_camera", open_camera)
        patch.setattr(opening, "Speaker", lambda *_: _Silence())
        patch.setattr(Announcer, "announce", announce)
        patch.setattr(PhoneFeed, "take", take)

    def _play_along(self):
        try:
            until(lambda: self._site)
            network, addresses = self._network, self._site.addresses
            with (
                relaying(addresses.tls_port, network.up, network.down, self._seed) as relay,
                httpx.Client(base_url=f"{addresses.local}/api/v1", trust_env=False, timeout=30) as laptop,
                sync_playwright() as playwright,
                playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS + camera_flags(self._film)) as browser,
            ):
                laptop.get(self._site.local_link)
                page = browser.new_context(**SMALL_PHONE, ignore_https_errors=True).new_page()
                page.set_default_timeout(120_000)
                page.add_init_script(SPY)
                page.on("console", self._clock.overhear)
                page.goto(self._site.link().replace(f":{addresses.tls_port}", f":{relay.port}") + "&to=camera")
                page.get_by_role("button", name="Use this camera").click()
                self._follow_the_film(page, laptop, relay)
        finally:
            self._over.set()
            if self._box:
                self._box.stopping = True

    def _follow_the_film(self, page, laptop, relay):
        recording, state, clock = self._recording, self._site.state, self._clock
        give_up_s = time.monotonic() + 2 * (LEAD_S + recording.video.length / FPS)

        def wait_for(condition):
            while not condition():
                assert time.monotonic() < give_up_s, "the film stopped"
                if Prompt.AS_THEY_LIE in (prompt := state.prompt).text:  # The recording's players did not wait.
                    laptop.post("/answer", json={"prompt": prompt.id, "choice": "yes"})
                page.wait_for_timeout(50)

        wait_for(lambda: state.shot and clock.start_ns)
        laptop.put("/spots", json={"spots": [{"x": x, "y": y} for x, y in recording.homes]}).raise_for_status()
        wait_for(lambda: clock.number > (LEAD_S - 3) * FPS)
        laptop.post("/start", json={}).raise_for_status()
        wait_for(lambda: state.session)
        assert clock.number < LEAD_S * FPS, "the machine is too busy: the film began before the game did"
        start_ns, began_s, sent, used_s, shots = (
            clock.start_ns,
            time.monotonic(),
            relay.bytes_up,
            _used_s(),
            len(self.shots),
        )
        if (slower := self._network.slower) > 1:
            page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": slower})
            self._patch.setattr(Watcher, "see", slow_down(Watcher.see, slower))
        threading.Thread(target=self._press_buttons, daemon=True).start()
        if self._drop_ns:
            wait_for(lambda: time.monotonic_ns() >= clock.start_ns + LEAD_S * SECOND + self._drop_ns)
            self.before_drop = len(self.rulings)
            relay.drop(DROP_S)
        wait_for(lambda: clock.number > recording.video.length + (LEAD_S + TAIL_S - 1) * FPS)
        self.shots, self.seconds = self.shots[shots:], time.monotonic() - began_s
        self.processor_s = {name: now_s - used_s[name] for name, now_s in _used_s().items()}
        self.slip_ms, self.megabits = (clock.start_ns - start_ns) / MS, 8 * (relay.bytes_up - sent) / self.seconds / 1e6

    def _press_buttons(self):
        last_ns, start_ns = -APART_NS, None
        for edge in self._recording.edges:
            follows_film, last_ns = edge.at_ns - last_ns >= APART_NS, edge.at_ns
            while not self._over.is_set():
                start_ns = self._clock.start_ns if follows_film else start_ns
                at_ns = start_ns + LEAD_S * SECOND + edge.at_ns
                if (left_ns := at_ns - EARLY_NS - time.monotonic_ns()) <= 0:
                    self._factory.pin(self._config.button_pins[edge.seat, edge.button]).drive(edge.closed, at_ns)
                    break
                time.sleep(min(left_ns / SECOND, 0.05))

    def lines(self, since=0):
        lines = (json_line(ruling) for ruling, *_ in self.rulings[since:])
        return [line for line in lines if line and line["type"] in ("verdict", "runner-up", "result")]

    def waits_ms(self):
        """From the press that completed each win to its being told."""
        for verdict, told_ns, origin_ns in self.rulings:
            if isinstance(verdict, Verdict) and verdict.outcome in (Outcome.WIN, Outcome.TIE):
                yield (told_ns - origin_ns - max(max(slap.at_ns, slap.callout_ns or 0) for slap in verdict.slaps)) / MS

    def dated_after_drawing(self):
        """The frames whose earliest date, less what is allowed for a sensor that is not there, is impossibly late."""
        drawn_ns = self._clock.drawn_ns
        return sum(
            at - doubt + SENSOR_NS > drawn_ns[number] + MS for number, at, doubt in self.shots if number in drawn_ns
        )


def _used_s():
    threads = (thread for thread in threading.enumerate() if thread.name in THREADS)
    return {THREADS[thread.name]: time.clock_gettime(time.pthread_getcpuclockid(thread.ident)) for thread in threads}


def _ruling(line):
    """What identifies it, apart from its figures."""
    keys = ["type", "outcome", "seats", "seat", "winners"] + ["callout", "spots"] * (
        line.get("outcome") in ("win", "tie")
    )
    return json.dumps({key: line[key] for key in keys if key in line})


def _figures_agree(wanted, got):
    if wanted["type"] == "runner-up":
        return abs(wanted["behind_ms"] - got["behind_ms"]) <= GAP_TOLERANCE_MS
    return "draw_cards" not in wanted or wanted["draw_cards"] == got.get("draw_cards")


def score(wanted, got):
    tally = Counter()
    matcher = SequenceMatcher(None, [*map(_ruling, wanted)], [*map(_ruling, got)], autojunk=False)
    for change, wanted_from, wanted_to, got_from, got_to in matcher.get_opcodes():
        sheet, told = wanted[wanted_from:wanted_to], got[got_from:got_to]
        if change == "equal":
            tally.update(right=len(sheet), off=sum(not _figures_agree(*pair) for pair in zip(sheet, told, strict=True)))
        else:
            void = sum(line.get("outcome") in UNDECIDED or line.get("winners") == [] for line in told)
            tally.update(void=void, wrong=len(told) - void)
            print(f"    line {wanted_from + 1}: wanted {[*map(_ruling, sheet)]}, got {[*map(_ruling, told)]}")
    return tally


def report(game, wanted, network):
    """Gives whether it passed."""
    tally, waits, frames = score(wanted, game.lines()), list(game.waits_ms()), len(game.shots)
    doubts_ms, impossible = [doubt_ns / MS for *_, doubt_ns in game.shots], game.dated_after_drawing()
    print(
        f"    {tally['right']}/{len(wanted)} rulings right, {tally['void']} void, {tally['wrong']} wrong, "
        f"{tally['off']} with a count or gap off"
    )
    if waits:
        print(f"    press to verdict in {len(waits)} wins: median {np.median(waits):.0f} ms, worst {max(waits):.0f}")
    print(f"    {frames} frames at {game.megabits:.1f} Mbit/s, and the film slipped by {game.slip_ms:.0f} ms")
    print(f"    doubt: median {np.median(doubts_ms):.0f} ms, worst {max(doubts_ms):.0f}. Dated too late: {impossible}")
    print(
        "    processor, ms a frame:", ", ".join(f"{job} {1000 * s / frames:.1f}" for job, s in game.processor_s.items())
    )
    if game.slip_ms > MOST_SLIP * 1000 * game.seconds:
        print(
            "    The machine was too busy for Chromium to play the film at its pace, so this was not the recorded game."
        )
        return False
    if tally["wrong"] or impossible:
        return False
    if network.slower > 1:
        return tally["right"] > 0
    if not network.drops:
        return tally["right"] == len(wanted) and not (tally["void"] or tally["off"])
    decided_since = [line for line in game.lines(game.before_drop) if line.get("outcome") in ("win", "tie", "slip")]
    return bool(Prompt.PHONE_GONE in game.said and Prompt.PLAY_ON in game.said and tally["void"] and decided_since)


def main(
    recordings: list[Path] = typer.Argument(None),  # noqa: B008
    network: list[str] = typer.Option([], help=f"Any of {', '.join(NETWORKS)}. Unset, each in turn."),  # noqa: B008
    drop_at: float = typer.Option(0.5, help="How far through the slaps the drop comes, from 0 to 1."),
    seed: int = 0,
    keep: Path | None = typer.Option(None, help="Keep the films and the deck in this folder, for the next run."),  # noqa: B008
    said: bool = typer.Option(False, help="Also print all that was spoken."),
):
    if not (SHARED.is_dir() and CHROMIUM):
        print(f"Skipped: it {MISSING if SHARED.is_dir() else 'needs the recordings in ../shared'}.")
        return
    terminal.out.quiet, failed = True, 0
    with tempfile.TemporaryDirectory() as scratch:
        kept = keep or Path(scratch)
        os.environ["SLAPREF_HOME"] = str(kept / "home")
        if not deck_store.find(DECK):
            teach = ["teach", DECK, "--from", SHARED / "photos/pinochle/teach"]
            subprocess.run([Path(sys.executable).with_name("slapref"), *teach], check=True, capture_output=True)
        for folder in recordings or sorted((SHARED / "recordings").iterdir()):
            recording, film = Recording(folder, deck_store.load(DECK).cards), kept / f"{folder.name}.mjpeg"
            if not film.exists():
                write_film(film, recording.video.frames(), LEAD_S * FPS, TAIL_S * FPS)
            wanted = [json.loads(line) for line in (folder / "expected.jsonl").read_text().splitlines()]
            for name in network or NETWORKS:
                print(f"{folder.name}, {name}:", flush=True)
                (game := Game(recording, film, NETWORKS[name], drop_at, seed)).play()
                print(*(f"    {line}\n" for line in game.said if said), sep="", end="")
                failed += not report(game, wanted, NETWORKS[name])
    print(f"{failed} failed")
    raise typer.Exit(bool(failed))


if __name__ == "__main__":
    typer.run(main)
