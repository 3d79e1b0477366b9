"""Referees with a camera whose stamps are late: first as if they were true, and then told only the most they can be.

moments    One slap, at every 10 ms round a card's landing. The truth is which cards were really down.
games      Whole rough games, marked against what the players really did.
recording  A video through the whole pipeline, as it is and with every winning slap moved to just after its card.
"""

import os
import subprocess
import tempfile
from collections import Counter
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from device.core.events import Press
from device.core.rulings import Outcome, Verdict
from device.core.time import MS, SECOND
from device.decks import deck_store
from device.pipeline.pipeline import EdgesReported, Pipeline
from device.records.recordings.recording import Recording
from device.sim.players import usual_setup
from device.tracking.evidence import GRACE_NS
from tests.benchmarks.rooms import SLAPREF, gist, refereed
from tests.benchmarks.rough_pile_play import rough_game
from tests.benchmarks.rough_play import MOST_VOID, as_events
from tests.device.games.go_bananas.play import HAND_MS, Table
from tests.device.games.one_pile.play import Play
from tests.sim.late_camera import LateCamera
from vision.reading.reader import Reader

GRACE_MS = GRACE_NS // MS  # Inside this the rules allow either verdict.
QUICK_NS = 20 * MS
MORE_WRONG, MORE_VOID = 0.002, 0.005  # Of verdicts, than with true stamps.
Lates = Annotated[list[int], typer.Option("--late-ms", help="It may be given many times.")]
app = typer.Typer(help=__doc__)


def bananas_slap(before, landing, after_ms, make_referee):
    """The outcome of calling bananas so long after these cards land on those."""
    table = Table()
    table.make_referee = make_referee
    landed_ns = table.wait(1000).flip(before).wait(2500).now_ns + HAND_MS * MS
    table.flip(landing).now_ns = landed_ns + after_ms * MS
    verdicts = [line for line in table.claim(1, "bananas").wait(2500).rulings if isinstance(line, Verdict)]
    return verdicts[0].outcome.value if verdicts else "free"


def slapjack_slap(before, landing, after_ms, make_referee):
    play = Play("slapjack")
    play.referee = make_referee(play.referee.setup)
    verdicts = play.lay("2", "5", before, landing).slap(1, after=after_ms).wait(2500).verdicts
    return verdicts[0][0] if verdicts else "free"


PAIR, NO_PAIR = "red-1 blue-1 red-3", "red-2 red-4 blue-3"
SCENES = {
    "a pair lands": partial(bananas_slap, NO_PAIR, PAIR),
    "a jack lands": partial(slapjack_slap, "9", "jack"),
    "a pair is covered": partial(bananas_slap, PAIR, NO_PAIR),
    "a jack is covered": partial(slapjack_slap, "jack", "9"),
    "no pair lands": partial(bananas_slap, "red-1 red-3 blue-4", NO_PAIR),
}


def judged(scene, after_ms, outcome):
    """A fault is in capitals. The others are the price of not knowing the delay."""
    landed, surely = after_ms >= 0, abs(after_ms) > GRACE_MS
    if scene == "no pair lands":
        return "FINED WHILE CARDS LANDED" if outcome == "slip" and -HAND_MS < after_ms < GRACE_MS else "right"
    deserved = landed if scene.endswith("lands") else not landed
    if outcome == "void":
        return "VOID FOR A QUICK WIN" if deserved and landed else "void"
    if deserved:
        return "right" if outcome == "win" else "WIN REFUSED"
    if outcome == "win" and surely:
        return "WON ON COVERED CARDS" if landed else "won before the card"
    return "right"


def sweep(late_ms, doubt_ms, step_ms=10):
    camera = partial(LateCamera, late_ms=late_ms, doubt_ms=doubt_ms)
    afters_ms = range(-395, 400, step_ms)
    return Counter(judged(scene, ms, slap(ms, camera)) for scene, slap in SCENES.items() for ms in afters_ms)


@app.command()
def moments(lates_ms: Lates = (0, 50, 100, 150, 200), doubt_ms: int = 200):
    faults = 0
    for late_ms in lates_ms:
        for told_ms in (0, doubt_ms):
            tally = sweep(late_ms, told_ms)
            print(f"{late_ms} ms late, doubt {told_ms} ms: {dict(tally.most_common())}")
        faults += sum(count for what, count in tally.items() if what.isupper())
    raise typer.Exit(faults > 0)


def marked(game, seeds, late_ms, doubt_ms):
    camera, tally = partial(LateCamera, late_ms=late_ms, doubt_ms=doubt_ms), Counter()
    for seed in seeds:
        if game == "go-bananas":
            for mark in as_events(usual_setup(2 + seed % 5), seed, make_referee=camera).marks:
                tally.update({mark.grade.value: 1, "innocent": mark.innocents})
                tally.update([mark.why] * (mark.grade == "wrong"))
        else:
            tally += rough_game(game, seed, make_referee=camera)[0]
    print(f"{game}, {late_ms} ms late, doubt {doubt_ms} ms: {dict((+tally).most_common())}", flush=True)
    verdicts = tally["right"] + tally["void"] + tally["wrong"]
    return tally["wrong"] / verdicts, tally["void"] / verdicts


@app.command()
def games(
    game: str = "go-bananas",
    games: int = 300,
    first_seed: int = 0,
    lates_ms: Lates = (0, 100, 200),
    doubt_ms: int = 200,
):
    seeds, met = range(first_seed, first_seed + games), True
    usual_wrong, usual_void = marked(game, seeds, 0, 0)
    for late_ms in lates_ms:
        if late_ms:
            marked(game, seeds, late_ms, 0)
        wrong, void = marked(game, seeds, late_ms, doubt_ms)
        met &= wrong <= usual_wrong + MORE_WRONG and void <= max(MOST_VOID, usual_void + MORE_VOID)
    raise typer.Exit(not met)


def quickened(lines):
    """The presses, with each race that was won moved so that its first slap comes just after the card."""
    wins = [line.slaps[0] for line in lines if isinstance(line, Verdict) and line.slaps[0].reaction_ns]

    def moved(press):
        race = next((slap for slap in wins if -SECOND // 2 <= press.at_ns - slap.at_ns <= SECOND), None)
        return replace(press, at_ns=press.at_ns - race.reaction_ns + QUICK_NS) if race else press

    return [moved(line) for line in lines if isinstance(line, Press)]


def reviewed(folder, deck, presses, late_ms, doubt_ms):
    """Each verdict, by its first slap."""
    video, lines = Recording(folder, deck.cards), []
    game = Pipeline(video.setup, video.homes, Reader(deck.pictures, deck.kinds), deck.kinds)
    waiting = sorted(presses, key=lambda press: -press.at_ns)
    for frame in video.frames():
        stamp_ns = frame.at_ns + late_ms * MS
        while waiting and waiting[-1].at_ns <= stamp_ns:
            lines += game.take(waiting.pop())
        lines += game.take(EdgesReported(stamp_ns))
        if (at_ns := stamp_ns - doubt_ms * MS) >= 0:
            lines += game.take(replace(frame, at_ns=at_ns, doubt_ns=doubt_ms * MS))
    return {(line.slaps[0].seat, line.slaps[0].at_ns): line for line in lines if isinstance(line, Verdict)}


def difference(true, verdict):
    if true and verdict and gist(true) == gist(verdict):
        return "same"
    return f"{verdict.outcome if verdict else 'nothing'} for {true.outcome if true else 'nothing'}"


@app.command()
def recording(
    teach: Annotated[Path, typer.Argument(help="The folder of the deck's photos.")],
    folder: Path,
    quick: Annotated[bool, typer.Option(help="Move every winning slap to 20 ms after its card.")] = False,
    lates_ms: Lates = (0, 100, 200),
    doubt_ms: int = 200,
):
    with tempfile.TemporaryDirectory() as os.environ["SLAPREF_HOME"]:
        subprocess.run([SLAPREF, "teach", "scored", "--from", teach], check=True, capture_output=True)
        deck = deck_store.load("scored")
    lines = refereed(folder, deck, "")
    presses = quickened(lines) if quick else [line for line in lines if isinstance(line, Press)]
    true, robbed = reviewed(folder, deck, presses, 0, 0), 0
    for late_ms in lates_ms:
        for told_ms in (0, doubt_ms) if late_ms else (doubt_ms,):
            found = reviewed(folder, deck, presses, late_ms, told_ms)
            tally = Counter(difference(true.get(slap), found.get(slap)) for slap in true | found)
            print(f"{late_ms} ms late, doubt {told_ms} ms: {dict(tally.most_common())}", flush=True)
        owed = (f"for {Outcome.WIN}", f"for {Outcome.TIE}", "slip for early", "slip for nothing")
        robbed += sum(count for what, count in tally.items() if what.endswith(owed))
    raise typer.Exit(robbed > 0)


if __name__ == "__main__":
    app()
