"""How long the voice's lines are in simulated games: `python -m tests.benchmarks.voice`."""

import os
import shutil
import tempfile
from contextlib import contextmanager
from dataclasses import replace
from statistics import median

import typer

from device.core.rulings import Ruling
from device.games.catalog import BUTTONS_ONLY, GAMES
from device.referee.referee import referee_for
from device.settings.home import data_folder
from device.sim.players import play
from device.speech.kokoro import files
from device.speech.transcript import Transcript
from tests.benchmarks import many_games, pile_games
from tests.sim.pile_players import PILE_GAMES, PilePlayers
from tests.sim.shortcut import events_of

NAMES = ("Ben", "Alexandra", "Christopher", "Maya", "Mohammed", "Zoë")


class Recorder(Transcript):
    def __init__(self, setup, full_lines):
        self.sounds = []
        super().__init__(setup, full_lines)

    def play(self, samples, cut=True):
        self.sounds.append(samples)
        super().play(samples, cut)


@contextmanager
def as_installed():
    """A data folder that has the fetched voice and nothing else."""
    files.require()
    fetched = files.path_of(files.MODEL).parent
    with tempfile.TemporaryDirectory() as os.environ["SLAPREF_HOME"]:
        shutil.copytree(fetched, data_folder() / fetched.name)
        yield


def spoken(game, seed, names=None, full_lines=False):
    return [line for line, _ in heard_in(game, seed, names, full_lines)]


def heard_in(game, seed, names=None, full_lines=False):
    """Every line of one game, with its sound. With buttons only, the players slap as they would in Go Bananas!."""
    if game in PILE_GAMES:
        script = PilePlayers(pile_games.setup_for(game, seed), seed).script
    else:
        script = play(many_games.setup_for(seed), seed)
    setup = BUTTONS_ONLY.setup(script.setup.players) if game == BUTTONS_ONLY.name else script.setup
    if names:
        setup = replace(setup, players=tuple(replace(one, name=names[n]) for n, one in enumerate(setup.players)))
    referee, transcript = referee_for(setup), Recorder(setup, full_lines)
    for event in events_of(script, seed):
        referee.hear(event)
    rulings = (line for line in referee.advance(script.end_ns) if isinstance(line, Ruling))
    lines = [line for ruling in rulings for line in transcript.hear(ruling)]
    return list(zip(lines, transcript.sounds, strict=True))


def main(games: int = 20, full_lines: bool = False):
    missed = False
    with as_installed():
        for game in GAMES:
            seconds = [line.seconds for seed in range(1, games + 1) for line in spoken(game, seed, NAMES, full_lines)]
            short = sum(length <= 2.5 for length in seconds) / len(seconds)
            missed |= short < 0.5 or max(seconds) > 4
            print(
                f"{game}: {len(seconds)} lines, median {median(seconds):.1f} s, longest {max(seconds):.2f} s,",
                f"{short:.0%} within 2.5 s",
            )
    raise typer.Exit(missed and not full_lines)


if __name__ == "__main__":
    typer.run(main)
