"""Referees recordings under the effects of ../shared/room.py, at any strength, and compares with a calm room.

The effects are applied to each frame as it is read, so the frames are not compressed a second time.
"""

import os
import runpy
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from device.core.events import InputLost
from device.core.rulings import Outcome, Result, Verdict
from device.core.time import SECOND
from device.decks import deck_store
from device.pipeline.pipeline import Frame, Pipeline
from device.records.recordings.recording import Recording
from vision.reading.reader import Reader

SLAPREF = Path(sys.executable).with_name("slapref")
ROOM_PY = Path(__file__).resolve().parents[3] / "shared" / "room.py"


def in_room(folder, recording, room, seed=0):
    """The spots, and the recording's inputs. `room` is such as "shadows=2,dim"."""
    source, steps = runpy.run_path(str(ROOM_PY)), []
    height, width = next(recording.frames()).picture.shape[:2]
    homes = recording.homes
    for name, _, strength in (effect.partition("=") for effect in filter(None, room.split(","))):
        scene = source["Scene"](folder, width, height, float(strength or 1), seed)
        scene.spots = homes
        steps.append(source["EFFECTS"][name](scene))
        homes = scene.spots

    def inputs():
        for item in recording.inputs():
            for step in steps if isinstance(item, Frame) else ():
                item = replace(item, picture=step(item.at_ns / SECOND, item.picture))
            yield item

    return homes, inputs()


def refereed(folder, deck, room, seed=0):
    recording = Recording(folder, deck.cards)
    homes, inputs = in_room(folder, recording, room, seed)
    game = Pipeline(recording.setup, homes, Reader(deck.pictures, deck.kinds), deck.kinds)
    return [line for lines in game.feed(inputs) for line in lines]


def gist(verdict):
    won = verdict.outcome in (Outcome.WIN, Outcome.TIE)
    return verdict.outcome, verdict.seats, *(verdict.callout, verdict.spots) * won


def compare(calm, lines):
    """Verdicts are paired by their slaps. A count or a winner is wrong only if the referee gave it as sure."""
    right = {(slap.seat, slap.at_ns): line for line in calm if isinstance(line, Verdict) for slap in line.slaps}
    winners = [line.winners for line in calm if isinstance(line, Result)][-1:]
    tally = Counter()
    for line in lines:
        if isinstance(line, Verdict):
            wanted = right.get((line.slaps[0].seat, line.slaps[0].at_ns))
            same = wanted is not None and gist(wanted) == gist(line)
            tally["right" if same else "void" if line.outcome is Outcome.VOID else "WRONG"] += 1
            if same and wanted.draw_cards != line.draw_cards:
                tally["count off"] += 1
        elif isinstance(line, Result):
            tally["winner right" if [line.winners] == winners else "WRONG WINNER"] += 1
        elif isinstance(line, InputLost) and line.room:
            tally[f"seconds {line.room}"] += (line.until_ns - line.at_ns) / SECOND
    return ", ".join(f"{what} {count:.0f}" for what, count in sorted(tally.items()))


def main(
    teach: Annotated[Path, typer.Argument(help="The folder of the deck's photos.")],
    recordings: list[Path],
    room: Annotated[list[str], typer.Option(help='Such as "shadows=2" or "dim,shake=3". It may be given many times.')],
    seed: int = 0,
):
    with tempfile.TemporaryDirectory() as os.environ["SLAPREF_HOME"]:
        subprocess.run([SLAPREF, "teach", "scored", "--from", teach], check=True, capture_output=True)
        deck = deck_store.load("scored")
    for folder in recordings:
        calm = refereed(folder, deck, "")
        print(f"{folder.name}, calm: {compare(calm, calm)}")
        for its in room:
            print(f"{folder.name}, {its}: {compare(calm, refereed(folder, deck, its, seed))}", flush=True)


if __name__ == "__main__":
    typer.run(main)
