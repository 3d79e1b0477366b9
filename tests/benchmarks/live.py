"""Plays recordings through `slapref play` in real time: how soon wins are told, in how much memory, and how rightly.

It fails if a target is missed, if a log does not replay, or if a verdict is not the one that `review` gives.
"""

import json
import os
import pty
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from difflib import unified_diff
from itertools import cycle
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from device.decks import deck_store
from device.games.house_rules import HouseRules
from device.records.recordings.recording import Recording, game_and_deck
from tests.sim.brisk import brisk_game
from tests.sim.recorded import record_simulated

SLAPREF = Path(sys.executable).with_name("slapref")
COMPARED = ("type", "outcome", "seats", "seat", "callout", "spots", "draw_cards", "behind_ms", "winners")
TABLES = [
    ("go-bananas", 4),
    ("snap", 3),
    ("go-bananas", 2),
    ("go-bananas", 5),
    ("slapjack", 4),
    ("go-bananas", 3),
    ("go-bananas", 6),
]
WINS_A_GAME, FEWEST_WINS = 25, 300
MOST_MS, MOST_MS_IF_SLOWED, MOST_MB, MOST_READY_S = 60, 100, 250, 3


def generated(games, folder):
    """Those that are there already are used again."""
    for seed, (game, players) in zip(range(games), cycle(TABLES)):
        if not (recording := folder / f"{seed}-{game}-{players}").exists():
            record_simulated(brisk_game(game, players, WINS_A_GAME, seed), seed, recording)
        yield recording


def played(folder, deck, **options):
    """In a home of its own, which has the decks of this one."""
    game, own_deck = game_and_deck(folder)
    deck, decks = deck or own_deck, Path(os.environ["SLAPREF_HOME"], "decks")
    job = {"folder": str(folder), "deck": deck, "cards": deck_store.load_for_play(deck, game).cards, **options}
    with tempfile.TemporaryDirectory() as home:
        if decks.exists():
            shutil.copytree(decks, Path(home, "decks"))
        command = [sys.executable, "-m", "tests.benchmarks.live_game", json.dumps(job)]
        return json.loads(subprocess.check_output(command, env=os.environ | {"SLAPREF_HOME": home}))


def gist(lines):
    ruled = (line for line in lines if line and line.get("ending", True))  # `review` adds a result to a game with none.
    return [json.dumps({key: line[key] for key in COMPARED if key in line}) for line in ruled]


def differences(folder, deck, rulings):
    """From `review`, as the lines of a diff."""
    command = [SLAPREF, "review", folder, "--json", *(["--deck", deck] if deck else [])]
    reviewed = gist(map(json.loads, subprocess.check_output(command).splitlines()))
    changes = [line for line in unified_diff(reviewed, gist(rulings), n=0) if line[:2] in ("+{", "-{")]
    print(
        f"{folder.name}: {len(reviewed)} rulings, {'NOT as' if changes else 'the same as'} in review",
        *changes,
        sep="\n",
    )
    return changes


def seconds_to_ready(video):
    """From starting the program to its telling systemd that it is ready."""
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(address := f"{os.environ['SLAPREF_HOME']}/notify")
        systemd.settimeout(30)
        command = [SLAPREF, "play", "--keys", "--port", "0", "--no-browser", "--camera", video]
        began, keyboard = time.monotonic(), pty.openpty()[1]
        with subprocess.Popen(
            command, stdin=keyboard, stdout=keyboard, env=os.environ | {"NOTIFY_SOCKET": address}
        ) as program:
            while systemd.recv(100) != b"READY=1":
                pass
            seconds = time.monotonic() - began
            program.terminate()
    return seconds


def summarise(title, delays_ms):
    """Gives the 99th percentile."""
    median, high, worst = np.percentile(delays_ms or [np.nan], [50, 99, 100])
    print(f"{title}, {len(delays_ms)} wins, ms: median {median:.0f}, 99% {high:.0f}, worst {worst:.0f}")
    return high


def main(
    recordings: Annotated[list[Path] | None, typer.Argument(help="With none, brisk games are generated.")] = None,
    games: Annotated[int, typer.Option(help=f"How many to generate. Each has {WINS_A_GAME} wins, in 80 s.")] = 14,
    keep: Annotated[Path | None, typer.Option(help="A folder to keep them in, for the next run.")] = None,
    teach: Annotated[Path | None, typer.Option(help="The folder of the recordings' deck's photos.")] = None,
    slower: Annotated[int, typer.Option(help="All vision takes this many times as long.")] = 1,
    at_once: Annotated[int, typer.Option(help="How many games to play side by side.")] = 1,
    default_rules: bool = False,
    browsers: int = 0,
):
    deck, options = teach and "scored", {"slower": slower, "default_rules": default_rules, "browsers": browsers}
    with tempfile.TemporaryDirectory() as os.environ["SLAPREF_HOME"], tempfile.TemporaryDirectory() as scratch:
        if teach:
            subprocess.run([SLAPREF, "teach", deck, "--from", teach], check=True, capture_output=True)
        folders = recordings or list(generated(games, keep or Path(scratch)))
        with ThreadPoolExecutor(at_once) as pool:
            results = list(pool.map(lambda folder: played(folder, deck, **options), folders))
        ready_s = seconds_to_ready(Recording(folders[0], 55).video.path)

        wins = [win for result in results for win in result["wins"]]
        prompt = [win for win in wins if win["allowed"] <= HouseRules.tie_window_ms + 1]
        print(f"Wins that the rules held back, ms: {[round(win['allowed']) for win in wins if win not in prompt]}")
        summarise("Press to voice, with those", [win["voice"] for win in wins])
        summarise("Press to lamp", [win["lamp"] for win in prompt])
        summarise("Press to voice, if its cards had been read", [win["voice"] for win in prompt if win["read"] < 0])
        high_ms = summarise("Press to voice", [win["voice"] for win in prompt])
        peak_mb = max(result["peak_mb"] for result in results)
        print(f"Peak resident memory: {peak_mb:.0f} MB. Ready in {ready_s:.2f} s.", flush=True)

        compared = [] if default_rules else zip(folders, results, strict=True)
        changes = [line for folder, result in compared for line in differences(folder, deck, result["rulings"])]
    met = {
        "the number of wins": bool(recordings) or len(prompt) >= FEWEST_WINS,
        "press to voice": high_ms <= (MOST_MS if slower == 1 else MOST_MS_IF_SLOWED),
        "memory": peak_mb < MOST_MB,
        "starting": ready_s <= MOST_READY_S,
        "replay": all(result["replays"] for result in results),
        "the rulings of review": not changes,
    }
    if missed := [target for target, is_met in met.items() if not is_met]:
        print(f"MISSED: {', '.join(missed)}")
    raise typer.Exit(bool(missed))


if __name__ == "__main__":
    typer.run(main)
